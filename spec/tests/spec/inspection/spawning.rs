//! Listing archetypes, and spawning them by name.

use std::collections::BTreeMap;

use gamelang_runtime::{
    Argument, Cause, Direction, Game, List, Map, Program, Replay, SpawnError, vec2,
};

use super::museum::{self, archetypes};
use super::{SOURCE, interpreted, native};

on_each_back_end!(archetypes_are_listed, a_wrong_call_changes_nothing);

fn archetypes_are_listed<P: Program>(game: Game<P>) {
    let all = game.archetypes();
    let names = Vec::from_iter(all.iter().take(6).map(|it| &*it.name));
    assert_eq!(
        names.join(" "),
        "Exhibit Painting Forgery Masterpiece Lottery Guard"
    );
    assert_eq!(all[0].doc, "Anything on show.");
    assert_eq!(
        all[1].doc,
        "A \"painting\" \\ {of} */ sorts.\n\n    panic!(\"indented\")"
    );
    assert_eq!(all[2].doc, "");
    assert_eq!(
        [0, 2].map(|it| all[it].parent()),
        [None, Some("Masterpiece")]
    );
    let exhibits = all.iter().filter(|it| it.extends("Exhibit"));
    assert_eq!(Vec::from_iter(exhibits.map(|it| &*it.name)), names[1..4]);

    let parameters = [1, 5].iter().flat_map(|it| &all[*it].parameters);
    assert_eq!(
        Vec::from_iter(parameters.map(|it| (&*it.name, &*it.type_name, it.has_default))),
        [
            ("title", "String", false),
            ("frame", "Frame", true),
            ("style", "Style", true),
            ("tags", "List[String]", true),
            ("notes", "Map[String, Float]", true),
            ("post", "Entity[Position]?", true),
            ("facing", "Direction", true),
        ]
    );
}

fn a_wrong_call_changes_nothing<P: Program>(mut game: Game<P>) {
    let before = game.checksum();
    let mut error = |name, arguments: &[_]| game.spawn_by_name(name, arguments).unwrap_err();
    let name = |text: &str| SpawnError::Name(text.to_owned());
    assert_eq!(
        error("gaurd", &[]),
        name("there is no archetype `gaurd`; did you mean `Guard`?")
    );
    assert_eq!(error("a\nb", &[]), name("there is no archetype `a\\nb`"));
    assert_eq!(
        error("Painting", &[]),
        SpawnError::Argument("`Painting` needs a value for `title: String`".to_owned())
    );
    let named = Argument::named;
    for (label, value, expected) in [
        (
            "tgas",
            1.into(),
            "`Painting` has no parameter `tgas`; did you mean `tags`?",
        ),
        ("title", "b".into(), "`title` of `Painting` is given twice"),
        (
            "tags",
            "b".into(),
            "expected `List[String]`, found `String`",
        ),
        (
            "tags",
            [1.5_f32].into(),
            "`tags` of `Painting`: expected `String`, found `Float`",
        ),
        ("frame", None::<i32>.into(), "expected `Frame`, found null"),
        (
            "frame",
            named("Style", &[]),
            "expected `Frame`, found `Style`",
        ),
        (
            "frame",
            Argument::host(1_u8),
            "expected `Frame`, found the Rust type `u8`",
        ),
        (
            "frame",
            named("Frame", &[("x", 1.into())]),
            "`Frame` has no field `x`",
        ),
        (
            "style",
            named("Plane", &[]),
            "`Style` has no variant `Plane`; did you mean `Plain`?",
        ),
    ] {
        let error = error("Painting", &[("title", "a".into()), (label, value)]);
        assert!(matches!(error, SpawnError::Argument(_)), "{error:?}");
        assert!(error.to_string().ends_with(expected), "{error}");
    }
    let SpawnError::Fault(fault) = error("Masterpiece", &[("share", 0.into())]) else {
        panic!("a division by zero is a fault");
    };
    assert_eq!(
        (fault.cause, &*fault.file),
        (Cause::DivisionByZero, "museum.gl")
    );
    assert_eq!((game.checksum(), game.fault_count()), (before, 0));
}

/// Gives the checksums after the spawns and after a tick.
fn furnish<P: Program>(game: &mut Game<P>) -> [u64; 2] {
    let post = game.spawn_by_name("Exhibit", &[]).unwrap();
    let painting = [
        ("notes", BTreeMap::from([("height", 2)]).into()),
        ("title", "Dusk".into()),
        (
            "frame",
            Argument::named("Frame", &[("gilded", true.into())]),
        ),
        ("style", Argument::named("Carved", &[("by", "hand".into())])),
        ("tags", ["oil", "old"].into()),
    ];
    game.spawn_by_name("Painting", &painting).unwrap();
    game.spawn_by_name("Masterpiece", &[]).unwrap();
    let guard = [("post", post.into()), ("facing", Direction::Left.into())];
    game.spawn_by_name("Guard", &guard).unwrap();
    game.spawn_by_name("Guard", &[]).unwrap();
    let spawned = game.checksum();
    game.step();
    [spawned, game.checksum()]
}

#[test]
fn a_spawn_by_name_is_the_typed_one() {
    let mut game = native();
    let post = game.spawn(archetypes::Exhibit { at: vec2(1.0, 2.0) }).ok();
    game.spawn(archetypes::Painting {
        title: "Dusk".into(),
        frame: museum::Frame {
            width: 4,
            gilded: true,
        },
        style: museum::Style::Carved {
            depth: 0.5,
            by: "hand".into(),
        },
        tags: List::from(["oil".into(), "old".into()]),
        notes: Map::from_iter([("height".into(), 2.0)]),
    })
    .unwrap();
    game.spawn(archetypes::Masterpiece { share: 3 }).unwrap();
    for (post, facing) in [(post, Direction::Left), (None, Direction::Up)] {
        game.spawn(archetypes::Guard { post, facing }).unwrap();
    }
    assert_eq!(game.resource::<museum::Rounds>().begun, 2);
    let spawned = game.checksum();
    game.step();
    let typed = [spawned, game.checksum()];
    assert_eq!(furnish(&mut native()), typed);
    assert_eq!(furnish(&mut interpreted(SOURCE)), typed);
}

#[test]
fn defaults_draw_alike_on_both_back_ends() {
    let (mut native, mut interpreted) = (native(), interpreted(SOURCE));
    let worths = [(); 2].map(|()| {
        let entity = native.spawn_by_name("Lottery", &[]).unwrap();
        interpreted.spawn_by_name("Lottery", &[]).unwrap();
        native.get::<museum::Worth>(entity).unwrap().0
    });
    assert_ne!(worths[0], worths[1]);
    assert_eq!(native.checksum(), interpreted.checksum());
}

#[test]
fn a_recording_replays_over_the_same_spawns() {
    let (mut game, mut other) = (native(), interpreted(SOURCE));
    furnish(&mut game);
    furnish(&mut other);
    game.start_recording().unwrap();
    game.raise(museum::Alarm);
    game.step();
    let checksum = game.checksum();
    let mut replay = Replay::new(other, game.stop_recording().unwrap()).unwrap();
    while replay.step() {}
    assert_eq!(replay.divergence(), None);
    assert_eq!(replay.game_mut().checksum(), checksum);
}

#[test]
fn a_save_holds_no_doc_and_no_default_of_a_parameter() {
    let edited = (SOURCE.replace("/// Anything on show.", ""))
        .replace("facing: Direction = Direction.Up", "facing: Direction");
    assert_eq!(
        native().save().unwrap(),
        interpreted(&edited).save().unwrap()
    );
}
