//! State means the same under a later program, whether it gets there by a save or by a live edit.

use gamelang_runtime::__private::reload_game;
use std::sync::Arc;

use gamelang::source::Sources;
use gamelang_runtime::bevy_ecs::world::World;
use gamelang_runtime::{Game, Input, Program, save_to_json};
use gamelang_vm::{Script, Vm};

gamelang_runtime::include_program!(mod siege);

const LOG: &str = "resource Log { lines: List[String] }\n";

pub(super) fn script(source: &str) -> Arc<Script> {
    let mut sources = Sources::new();
    let log = if source.contains(LOG) { "" } else { LOG };
    sources.add("game.gl", format!("{log}{source}"));
    let compilation = gamelang::compile(&sources);
    let program = (compilation.program).unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
    Script::new(program.bytecode(&sources))
}

pub(super) fn played(source: &str, ticks: i32) -> Game<Vm> {
    let mut game = script(source).start(World::new(), 0);
    play(&mut game, ticks);
    game
}

pub(super) fn play<P: Program>(game: &mut Game<P>, ticks: i32) {
    (0..ticks).for_each(|_| game.step());
}

pub(super) fn edit(game: &mut Game<Vm>, source: &str) -> Vec<String> {
    reload_game(&mut game.context(), Some(script(source))).unwrap()
}

/// What follows a key in the game's JSON, to the end of its line.
pub(super) fn shown<P: Program>(game: &mut Game<P>, key: &str) -> String {
    let json = save_to_json(&game.save().unwrap()).unwrap();
    let (_, rest) = json.split_once(&format!("\"{key}\": ")).expect(&json);
    let line = rest.lines().next().unwrap().trim_end_matches(',');
    line.replace('"', "")
}

/// Carries a game over in both ways, which must agree. Gives the losses too.
pub(super) fn carried(mut old: Game<Vm>, source: &str) -> (Game<Vm>, Vec<String>) {
    let new = script(source);
    let mut loaded = new.clone().start(World::new(), 0);
    let (_, losses) = loaded.load_lossy(&old.save().unwrap()).unwrap();
    let notices = reload_game(&mut old.context(), Some(new)).unwrap();
    assert_eq!(
        Vec::from_iter(losses.iter().map(ToString::to_string)),
        notices
    );
    assert_eq!(loaded.checksum(), old.checksum());
    (old, notices)
}

/// `80:boom` is a timer that logs `boom` and the tick after 80 ticks.
fn bomb(timers: &str) -> String {
    let members = timers.split_whitespace().map(|timer| {
        let (ticks, word) = timer.split_once(':').unwrap();
        format!("after {ticks} ticks {{ Log.lines.push(\"{word} {{tick}}\") }}\n")
    });
    let members = String::from_iter(members);
    format!("machine Bomb {{ default state Lit {{\n{members}}} }}")
}

#[test]
fn a_timer_is_found_by_what_it_says() {
    for (old, new, lines, losses) in [
        ("80:boom", "90:dud 80:boom", "boom 80, dud 90", 0),
        ("30:a 60:b", "60:b", "b 60", 0),
        ("5:a 60:b", "60:b 5:a", "a 5, b 60", 0),
        ("30:a 60:b", "70:b 30:c", "c 30, b 60", 0),
        ("30:a 60:b", "60:a", "a 60", 1),
    ] {
        let (mut game, notices) = carried(played(&bomb(old), 10), &bomb(new));
        play(&mut game, 90);
        let found = (shown(&mut game, "lines"), notices.len());
        assert_eq!(found, (format!("[{lines}]}}"), losses), "{old} to {new}");
    }
}

#[test]
fn a_constant_period_changes_at_once_and_a_computed_one_on_entry() {
    let clock = |period: &str| {
        format!(
            "machine Clock {{ default state On(gap: Int = 30) {{
                every {period} ticks {{ Log.lines.push(\"{{tick}}\") }}
            }} }}"
        )
    };
    for (old, new, lines) in [
        ("30", "20", "20, 40"),
        ("3 * 10", "2 * 10", "20, 40"),
        ("gap", "2 * 10", "20, 40"),
        ("gap", "gap / 3", "30"),
    ] {
        let (mut game, notices) = carried(played(&clock(old), 10), &clock(new));
        play(&mut game, 35);
        let found = (shown(&mut game, "lines"), notices.len());
        assert_eq!(found, (format!("[{lines}]}}"), 0), "{old} to {new}");
    }
}

#[test]
fn a_machine_that_an_entity_gains_hears_before_its_first_step() {
    let old = "event Wake\narchetype Boss {}\nstartup system begin { spawn Boss }";
    let new = r#"
        event Wake
        system alarm { if tick == 2 { raise Wake } }
        machine component Rage {
            enter { Log.lines.push("enter") }
            event Wake { Log.lines.push("heard") }
        }
        archetype Boss { Rage }"#;
    let (mut game, _) = carried(played(old, 1), new);
    play(&mut game, 3);
    assert_eq!(shown(&mut game, "lines"), "[enter, heard]}");
}

#[test]
fn layout_and_comments_are_not_what_a_timer_says() {
    let old = bomb("5:a");
    let new = old.replace("5 ticks { Log", "5  ticks {\n// Once.\nLog");
    let (mut game, notices) = carried(played(&old, 10), &new);
    play(&mut game, 10);
    assert_eq!(
        (shown(&mut game, "lines"), notices),
        ("[a 5]}".into(), vec![])
    );
}

#[test]
fn a_timer_of_version_1_is_found_by_its_deadline() {
    // A save after 10 ticks of `5:a 30:b 60:c`.
    let file = include_bytes!("../../../cases/saves/bomb-v1.save");
    for (new, lines) in [
        ("5:a 30:b 60:c", "a 5, b 30, c 60"),
        ("60:c", "a 5, c 60"),
        ("90:d 60:c 5:a 30:b", "a 5, b 30, c 60, d 90"),
        ("5:a 40:b 60:c", "a 5, b 30, c 60"),
    ] {
        let mut game = played(&bomb(new), 0);
        game.load(file).unwrap();
        play(&mut game, 90);
        assert_eq!(shown(&mut game, "lines"), format!("[{lines}]}}"), "{new}");
    }
    assert!(played(&bomb("45:b"), 0).load(file).is_err());
}

#[test]
fn another_tick_rate_keeps_every_time() {
    let source = r#"
        repeat fire = KEY_F after 1.5 seconds every 9 seconds
        fn note(word: String) { Log.lines.push("{word} {time:.2}") }
        machine Door {
            default state Shut { after 0.5 seconds -> Open over 1.25 seconds }
            state Open { enter { note("open") } }
        }
        machine Clock {
            default state Off { after 0.5 seconds -> On }
            state On(gap: Float = 0.625) {
                after 1.5 seconds { note("after") }
                every gap seconds { if elapsed < 1 { note("every") } }
            }
        }
        system beat in Clock.On every 0.75 seconds { if time < 1.5 { note("beat") } }
        on fire { note("fire") }"#;
    let start = || {
        let mut game = played(&format!("settings {{ tickRate = 40 }}{source}"), 3);
        game.controls().press(Input::KEY_F);
        play(&mut game, 37);
        game
    };
    let mut same = start();
    let (mut faster, losses) = carried(start(), &format!("settings {{ tickRate = 80 }}{source}"));
    assert_eq!((faster.tick(), losses), (80, vec![]));
    play(&mut same, 60);
    play(&mut faster, 120);
    let lines = shown(&mut same, "lines");
    assert_eq!(lines.matches(',').count(), 5, "{lines}");
    assert_eq!(shown(&mut faster, "lines"), lines);
}

#[test]
fn a_gesture_goes_on_under_another_program_unless_its_inputs_change() {
    let source = r#"
        button charge = KEY_J held 1 seconds
        button ready = KEY_J held 0.25 seconds
        event dash = KEY_W then KEY_W within 1 seconds
        event roll = KEY_W then KEY_E within 1 seconds
        on dash { Log.lines.push("dash") }
        on roll { Log.lines.push("roll") }
        system watch {
            if ready.pressed || charge.pressed { Log.lines.push("{ready} {ready.sincePress:.2}") }
        }"#;
    let mut game = played(&format!("settings {{ tickRate = 80 }}{source}"), 0);
    game.controls().press(Input::KEY_J);
    game.controls().tap(Input::KEY_W);
    play(&mut game, 41);
    let source = source.replace("KEY_W then KEY_E", "KEY_Q then KEY_E");
    let source = format!("settings {{ tickRate = 40 }}\nevent first = KEY_1{source}");
    let (mut game, losses) = carried(game, &source);
    assert_eq!(losses, [""; 0]);
    game.controls().press(Input::KEY_J);
    play(&mut game, 19);
    game.controls().tap(Input::KEY_W);
    game.controls().tap(Input::KEY_E);
    play(&mut game, 1);
    assert_eq!(shown(&mut game, "lines"), "[true 0.00, dash, true 0.75]}");
}

#[test]
fn entities_get_what_their_archetype_has_gained_on_both_back_ends() {
    let old = r#"
        component Health { hp: Int }
        component Shield
        archetype Boss { Health(1), Shield }
        startup system begin { remove Shield from spawn Boss }
        machine Bomb { default state Lit { after 3 seconds { Log.lines.push("boom at {time:.1}") } } }"#;
    let file = played(old, 150).save().unwrap();
    fn check<P: Program>(mut game: Game<P>, file: &[u8]) {
        let (_, losses) = game.load_lossy(file).unwrap();
        assert_eq!(
            Vec::from_iter(losses.iter().map(ToString::to_string)),
            ["`Boss.Name`: the archetype has gained it, but its value is known only when spawning"]
        );
        let boss = shown(&mut game, "#1");
        for part in ["Health: {hp: 1}", "Armour: 6", "Enemy", "Rage"] {
            assert!(boss.contains(part), "{boss}");
        }
        assert!(!boss.contains("Shield"), "{boss}");
        play(&mut game, 60);
        assert!(shown(&mut game, "lines").ends_with("rage, boom at 3.0]}"));
    }
    check(Game::<siege::Program>::new(0), &file);
    check(
        played(include_str!("../../../cases/host/siege.gl"), 0),
        &file,
    );
}

#[test]
fn an_int_that_a_float_must_round_is_a_loss() {
    let old = "resource Bank { small: Int = 16777216, large: Int = 16777217 }";
    let (_, losses) = carried(played(old, 0), &old.replace("Int", "Float"));
    assert_eq!(
        losses,
        ["`Bank.large`: it was saved as an `Int` that a `Float` must round"]
    );
}

#[test]
fn numbers_and_vectors_widen_wherever_they_lie() {
    let old = "resource Bank {
        gold: Map[Int, List[Int]] = [2: [3], -1: []], rate: Float? = 0.1, at: IVec2 = ivec2(1, -2)
        exact: Long = 1 << 60, odd: Long = (1 << 60) + 1, far: IVec3 = ivec3(0, 16777217, 0)
    }";
    let new = "resource Bank {
        gold: Map[Long, List[Double]], rate: Double, at: Vec2, exact: Double, odd: Double, far: Vec3
        turn: Quat, debt: Long = -5_000_000_000
    }";
    let (mut game, losses) = carried(played(old, 0), new);
    assert_eq!(
        shown(&mut game, "Bank"),
        "{gold: [[-1, []], [2, [3.0]]], rate: 0.10000000149011612, at: [1.0, -2.0], \
         exact: 1.152921504606847e18, odd: 1.152921504606847e18, far: [0.0, 16777216.0, 0.0], \
         turn: [0.0, 0.0, 0.0, 1.0], debt: -5000000000}"
    );
    assert_eq!(
        losses,
        [
            "`Bank.far`: it was saved as an `IVec3` that a `Vec3` must round",
            "`Bank.odd`: it was saved as a `Long` that a `Double` must round",
        ]
    );
}

#[test]
fn a_checksum_tells_a_long_from_null_and_reads_all_its_bits() {
    let checksum =
        |value| played(&format!("resource Bank {{ debt: Long? = {value} }}"), 0).checksum();
    let all = ["null", "-1", "0xFFFFFFFF", "0", "1 << 32"].map(checksum);
    assert_eq!(std::collections::BTreeSet::from(all).len(), all.len());
}

#[test]
fn a_hosts_arguments_widen() {
    let source = "component Stock(gold: Long, rate: Double, size: Float, at: Vec2, turn: Quat)
        archetype Shop(gold: Long, rate: Double, size: Float, at: Vec2, turn: Quat) {
            Stock(gold, rate, size, at, turn)
        }";
    let mut game = played(source, 0);
    let arguments = [
        ("gold", 7.into()),
        ("rate", 0.1.into()),
        ("size", 0.1.into()),
        ("at", gamelang_runtime::ivec2(1, 2).into()),
        ("turn", gamelang_runtime::quat(0.0, 1.0, 0.0, 0.0).into()),
    ];
    game.spawn_by_name("Shop", &arguments).unwrap();
    let stock = "{gold: 7, rate: 0.1, size: 0.1, at: [1.0, 2.0], turn: [0.0, 1.0, 0.0, 0.0]}";
    assert!(shown(&mut game, "Stock").starts_with(stock));
}

const CAMP: &str = r#"
    resource Purse { coins: Int, gems: Int }
    resource Chest { keys: Int }
    component Tent
    component Wood(Int)
    archetype Camp { Tent, Wood(1) }
    machine Fire { enter { Log.lines.push("lit") } }
    machine Day {
        default state Dawn { after 1 ticks -> Noon(7) }
        state Noon(heat: Int)
        after 2 ticks { Log.lines.push("bell") }
    }
    startup system pitch { (spawn Camp).wood = 9; Purse.gems = 3; Chest.keys = 4 }
    system earn { Purse.coins += 1 }"#;

const BARE_CAMP: &str = "
    resource Purse { coins: Int }
    component Tent
    archetype Camp { Tent }
    machine Day { default state Dawn }
    system earn { Purse.coins += 1 }";

#[test]
fn what_an_edit_drops_is_there_when_a_later_one_brings_it_back() {
    let mut game = played(CAMP, 5);
    assert_eq!(edit(&mut game, BARE_CAMP).len(), 5);
    play(&mut game, 2);
    edit(&mut game, &BARE_CAMP.replace("+= 1", "+= 10"));
    play(&mut game, 1);
    assert_eq!(edit(&mut game, CAMP), [""; 0]);
    play(&mut game, 1);
    assert_eq!(shown(&mut game, "Purse"), "{coins: 18, gems: 3}");
    assert_eq!(shown(&mut game, "Chest"), "{keys: 4}");
    assert!(shown(&mut game, "#1").contains("Wood: 9"));
    assert!(shown(&mut game, "Day").contains("Noon: {heat: 7, $age: 5}"));
    assert_eq!(shown(&mut game, "lines"), "[lit, bell]}");
}

#[test]
fn nothing_comes_back_over_a_change_or_into_another_game() {
    let (whole, bare) = ("resource A { x: Int, y: Int }", "resource A { x: Float }");
    let start = format!("{whole} \n startup system s {{ A.x = 16777217; A.y = 2 }}");
    let mut game = played(&start, 1);
    edit(
        &mut game,
        "resource A { x: String, y: Int }\nsystem s { A.y = 5 }",
    );
    play(&mut game, 1);
    edit(&mut game, whole);
    assert_eq!(shown(&mut game, "A"), "{x: 16777217, y: 5}");

    edit(&mut game, bare);
    game.load(&played(bare, 1).save().unwrap()).unwrap();
    edit(&mut game, whole);
    assert_eq!(shown(&mut game, "A"), "{x: 0, y: 0}");
}

#[test]
fn sets_and_tuples_follow_their_fields() {
    let check = |old: &str, new: &str, expected: &str, losses: usize| {
        let game = played(&format!("resource A {{ x: {old} }}"), 1);
        let (mut game, lost) = carried(game, &format!("resource A {{ x: {new} }}"));
        assert_eq!(shown(&mut game, "A"), format!("{{x: {expected}}}"));
        assert_eq!(lost.len(), losses, "{lost:?}");
    };
    check("List[Int] = [2, 1]", "Set[Long]", "[1, 2]", 0);
    check("List[Int] = [2, 2]", "Set[Int]", "[2]", 1);
    check("Set[Int] = set([2, 1])", "List[Float]", "[1.0, 2.0]", 0);
    check(
        "Map[Int, Boolean] = [1: true, 2: false]",
        "Set[Int]",
        "[1]",
        1,
    );
    check("Set[Int] = set([1])", "Map[Int, Int?]", "[]", 1);
    check(
        "(Int, String) = (1, \"a\")",
        "(Float, String?, Int)",
        "[1.0, a, 0]",
        0,
    );
    check("(Int, Int, Int) = (1, 2, 3)", "(Int, Int)", "[1, 2]", 1);
}
