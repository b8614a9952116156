//! Recordings as `test` blocks.

use gamelang::source::Sources;
use gamelang_runtime::{Input, List, Map, Text, vec2};

use super::relay::{Bell, Deliver, Label, Log, Parcel};
use super::{Relay, play, recorded};

const PROGRAM: &str = include_str!("../../../cases/host/relay.gl");

/// The program's own test, which runs beside this one, must be the recording's text and then
/// assertions of what the recorded game came to.
#[test]
fn the_text_reproduces_the_recorded_game() {
    let mut game = recorded(0);
    let steps = |game: &mut Relay, ticks| (0..ticks).for_each(|_| game.step());
    steps(&mut game, 3);
    game.controls().press(Input::KEY_UP);
    game.controls().set_level_for(Input::CONTROLLER_LT, 0.25, 1);
    steps(&mut game, 10);
    game.controls().release(Input::KEY_UP);
    game.controls().tap(Input::KEY_X);
    game.raise(Bell);
    let label = Label {
        text: "\"}\n{tick}\\".into(),
        at: vec2(-1.5, 1e-7),
    };
    game.raise(Deliver {
        parcel: Parcel::Coins { count: i32::MIN },
        labels: vec![label].into(),
        stock: Map::from_iter([(Text::from("a"), -1)]),
        weight: Some(f32::NEG_INFINITY),
    });
    game.step();
    game.raise(parcel_with(List::new()));
    steps(&mut game, 6);

    let text = game.recording().unwrap().to_test("a \"bug\" {report}");
    let Log {
        height,
        distance,
        shouts,
        luck,
        heard,
    } = game.resource::<Log>();
    let heard = heard
        .join("|")
        .escape_debug()
        .to_string()
        .replace('{', "\\{")
        .replace('}', "\\}");
    let expected = format!(
        "{}    assert Log == Log({height}, {distance}, {shouts}, {luck}, Log.heard)\n    \
         assert Log.heard == \"{heard}\".split(\"|\")\n}}\n",
        text.strip_suffix("}\n").unwrap()
    );
    assert!(PROGRAM.ends_with(&expected), "{expected}");
}

#[test]
fn what_a_test_cannot_do_is_a_comment() {
    let mut game = Relay::new(12);
    game.step();
    game.start_recording().unwrap();
    play(&mut game, 20);
    let label = Label {
        text: "\r}".into(),
        at: vec2(0.0, 0.0),
    };
    game.raise(parcel_with(vec![label].into()));
    game.controls().type_text("{a\n");
    game.step();
    let text = game.recording().unwrap().to_test("line\r\u{202E}end");
    for comment in [
        "// Run this with `--seed 12`.",
        "// A test starts afresh, but the recording began at tick 1.",
        "// Actions were rebound (first in tick 18)",
        "    setPointer(vec2(9.0, 4.0))\n",
        "    movePointer(vec2(-3.0, 8.0))\n",
        "    typeText(\"\\{a\\n\")\n",
        "// A test cannot type \"é\\r\": it holds a character that has no escape.",
        "// A test has no name for this entity: raise Poke(8) to #1",
        "// A test cannot raise this `Point`: it holds an entity.",
        "// A test cannot raise this `Deliver`: it holds a character that has no escape.",
    ] {
        assert!(text.contains(comment), "{comment}\n{text}");
    }
    let mut sources = Sources::new();
    sources.add("relay.gl".to_owned(), format!("{PROGRAM}{text}"));
    let program = gamelang::compile(&sources).program.expect(&text);
    assert_eq!(program.test_names()[1], "line  end");
}

fn parcel_with(labels: List<Label>) -> Deliver {
    Deliver {
        parcel: Parcel::Empty,
        labels,
        stock: Map::new(),
        weight: None,
    }
}
