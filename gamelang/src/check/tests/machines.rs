use super::check;
use crate::program::checked::{ExprKind, Step};

#[test]
fn one_ordinary_default() {
    check(
        "machine A { state X } //~ E0400 no default
        machine B { default state X, default state Y } //~ E0400 more than one
        machine C { default stack state X } //~ E0400 stack
        machine D { default state X, state X } //~ E0152 twice
        machine E { X: Int, default state X } //~ E0152 twice",
    );
}

#[test]
fn records_follow_the_layout() {
    let program = check(
        "@allow(unreachable_state)
        machine App { score: Int, default state Main(level: Int), stack state Pause }
        extend App.Main.Inner { lives: Int }
        extend App.Main { default state Inner }",
    );
    let fields = |state: &crate::program::checked::State| {
        let record = &program.records[state.record];
        let names = Vec::from_iter(record.fields.iter().map(|field| field.header.name.as_str()));
        format!("{}: {}", record.header.name, names.join(" "))
    };
    let expected = [
        "App: score age state covered progress",
        "App.Main: level age state",
        "App.Pause: age",
        "App.Main.Inner: lives age",
    ];
    assert_eq!(
        Vec::from_iter(program.states.values().map(fields)),
        expected
    );
}

#[test]
fn only_a_render_system_sees_a_suspended_state() {
    let program = check(
        "system think in App.Main { }
        render system draw in App.Main { }
        machine App { default state Main { when true -> Pause }, stack state Pause }",
    );
    let gates = program.units.values().filter_map(|unit| unit.gate.as_ref());
    let is_kept = gates.map(|gate| {
        matches!(&gate.kind, ExprKind::Exists(place) if matches!(place.steps[..], [Step::Kept(0)]))
    });
    assert_eq!(Vec::from_iter(is_kept), [false, true]);
}

#[test]
fn targets() {
    check(
        "event go
        machine App {
            default state Main {
                event go -> Plya //~ E0401 Play
                event go -> Deep //~ E0401 App.Play.Deep
                event go -> App.Play.Deep
                event go -> App //~ E0401 whole machine
                event go -> back //~ E0403 stack
                enter { -> Play } //~ E0402 update
            }
            state Play { default state Deep }
            stack state Pause {
                event go (Pause) -> back //~ E0403 child
                event go (Ap) -> back //~ E0401 App
                event go (App) -> back
            }
        }
        system outside { -> Main } //~ E0402 goto
        fn send(e: Entity) { goto App.Main for e } //~ E0406 game-wide
        extend App.Mian { } //~ E0401 Main",
    );
}

#[test]
fn an_entered_state_needs_its_values() {
    check(
        "event go
        machine component Brain {
            default state Idle {
                event go -> Chase //~ E0405 prey
                event go -> Chase(self)
                event go -> Flee //~ E0405 threat
            }
            state Chase(prey: Entity) {
                default state Far { event go -> Near }
                state Near { same: Entity = prey }
            }
            state Flee { default state Run(threat: Entity) }
        }
        fn hurry(e: Entity) { goto Brain.Chase.Near for e }
        fn start(e: Entity) { add Brain.Chase.Near to e } //~ E0405 prey
        machine App { default state Main(hero: Entity) } //~ E0164 hero",
    );
}

#[test]
fn what_a_state_sees() {
    check(
        "machine App {
            base: Int = 2
            default state Main {
                first: Int = base + second //~ E0150 second
                second: Int = first
                after second ticks { base += age; print(progress) }
                every age ticks { } //~ E0150 age
                update { age = 0 } //~ E machine keeps
                run base //~ E0407 no field
                run first //~ E0407 machine type
            }
        }
        machine type Loop { n: Int = [Loop()].len() } //~ E0158 itself",
    );
}

#[test]
fn timed_transitions() {
    check(
        "event go
        machine App {
            default state Main {
                event go -> Pause over 1 seconds //~ E0404 Pause
                event go -> Play over 1 seconds
            }
            state Play { default state A, state B }
            stack state Pause { event go -> back over 2 ticks } //~ E0404 Pause
        }
        fn outer() -> Int { match App { Main => 1, Play => 2, Pause => 3 } } //~ E0408 _
        fn careful() -> Int { match App { Main => 1, _ => 2 } }
        fn inner() -> Int { match App.Play { A => 1, B => 2 } }",
    );
}

#[test]
fn a_stack_state_that_restarts_what_it_covers() {
    check(
        "event go
        machine App {
            default state Title { event go -> Play }
            state Play { event go -> Pause }
            stack state Pause {
                event go -> Play //~ W0401 -> back
                event go -> Title
            }
        }",
    );
}

#[test]
fn only_the_machine_itself_is_offered_its_progress() {
    check(
        "machine App { default state Main }
        fn f() {
            print(App.progres) //~ E0150 did you mean `progress`
            print(App.Main.progres) //~ E0150 it has `age`, `elapsed`
        }",
    );
}
