use super::*;

const SAMPLE: &str = include_str!("bindings-v1.toml");

#[test]
fn rebinding_changes_one_player_and_presses_nothing() {
    let mut game = Game::new();
    game.controls.press(Input::KEY_Z);
    game.busy_ticks(3);
    assert_eq!(game.controls.take_last_pressed(), Some((Input::KEY_Z, 0)));
    game.controls.press(Input::KEY_Z);
    assert_eq!(game.controls.take_last_pressed(), None);
    game.controls.rebind("jump", 0, 1, Input::KEY_Z).unwrap();
    game.controls.tap_for(Input::KEY_Z, 1);
    assert_eq!(
        (game.step(), game.edges("jump")),
        (String::new(), [true, false, false])
    );
    game.controls.reset_bindings(0);
    game.controls.press(Input::KEY_SPACE);
    assert_eq!(game.step(), "doJump");
}

#[test]
fn rebinding_obeys_the_conflict_rule() {
    let Game { mut controls, .. } = Game::new();
    let error = controls.rebind("jump", 1, 3, Input::KEY_LEFT).unwrap_err();
    assert_eq!(error.conflict(), Some((Input::KEY_LEFT, ["jump", "move"])));
    assert_eq!(controls.actions(1), controls.actions(0));
    controls.rebind("confirm", 0, 0, Input::KEY_LEFT).unwrap();
    controls
        .set_bindings(
            0,
            [
                ("one", vec![Input::KEY_2.into()]),
                ("two", vec![Input::KEY_1.into()]),
            ],
        )
        .unwrap();
    let described =
        [0, 7, 10].map(|action| controls.describe(&controls.actions(0)[action].bindings[0]));
    assert_eq!(described, ["KEY_LEFT", "(KEY_LEFT, KEY_RIGHT)", "KEY_2"]);
}

#[test]
fn a_rebound_action_keeps_the_contexts_that_it_followed() {
    let mut game = Game {
        paused: true,
        ..Game::new()
    };
    game.controls
        .rebind("doJump", 0, 0, Input::KEY_ENTER)
        .unwrap();
    game.controls.tap(Input::KEY_ENTER);
    assert_eq!(game.step(), "confirm");
}

#[test]
fn impossible_bindings_are_refused() {
    let Game { mut controls, .. } = Game::new();
    let errors = [
        controls.rebind("jump", 2, 0, Input::KEY_Z),
        controls.rebind("jump", 0, 4, Input::KEY_Z),
        controls.rebind("jump", 0, 0, Source::action(99)),
        controls.rebind("jump", 0, 0, Chord::from_iter([])),
        controls.set_bindings(0, [("jump", vec![Input::KEY_Z.into(); 65])]),
    ];
    let expected = [
        "there is no player 2 in a game with `players = 2`",
        "`jump` has no binding 4; a new one would be number 3",
        "in `button jump`, there is no action number 99",
        "in `button jump`, a chord needs from 1 to 64 members",
        "in `button jump`, there may be at most 64 bindings",
    ];
    assert_eq!(
        errors.map(|result| result.unwrap_err().to_string()),
        expected
    );
}

#[test]
fn the_sample_loads_and_is_written_back_the_same() {
    let sample = SAMPLE.replace('\r', "");
    for text in [
        sample.clone(),
        format!("\u{feff}{}", sample.replace('\n', "\r\n")),
    ] {
        let mut game = Game::new();
        game.controls.rebind("one", 1, 0, Input::KEY_9).unwrap();
        game.controls.load_bindings(&text).unwrap();
        assert_eq!(game.controls.bindings_to_toml(), sample);
        game.controls.set_level(Input::CONTROLLER_LB, 0.3);
        game.controls.press_for(Input::KEY_ESCAPE, 1);
        assert_eq!(game.step(), "doJump");
    }
}

#[test]
fn names_outside_ascii_survive() {
    let new = || Game::with([button("höhe", Input::KEY_A), event("跳", Input::KEY_B)]).controls;
    let (mut first, mut second) = (new(), new());
    first.rebind("跳", 0, 0, Source::pressed(0)).unwrap();
    second.load_bindings(first.bindings_to_toml()).unwrap();
    assert_eq!(second.actions(0), first.actions(0));
}

#[test]
fn gestures_are_rebound_stored_and_keep_their_progress_through_a_load() {
    let actions = || {
        let walk = Action::new("walk", Kind::FullAxis).bind((Input::KEY_L, Input::KEY_R));
        [
            button("held", Input::KEY_A),
            event("then", Input::KEY_B),
            walk,
        ]
    };
    let (mut first, mut game) = (Game::with(actions()).controls, Game::with(actions()));
    let hold = (Source::action(0) + Input::CONTROLLER_LT.above(0.3)).held(Time::Seconds(0.05));
    let sequence = hold.then(Source::released(0)).within(Time::Ticks(2));
    first.rebind("then", 0, 0, sequence).unwrap();
    first
        .rebind(
            "walk",
            0,
            0,
            (Chord::NULL, Input::KEY_A.held(Time::Ticks(1))),
        )
        .unwrap();
    let text = first.bindings_to_toml();
    let expected = r#"version = 1

[player.0]
# held = ["KEY_A"]
then = ["held + CONTROLLER_LT > 0.3 held 0.05 seconds then held.released within 2 ticks"]
walk = [["null", "KEY_A held 1 ticks"]]
"#;
    assert!(text.starts_with(expected), "{text}");
    game.controls.load_bindings(&text).unwrap();
    assert_eq!(game.controls.actions(0), first.actions(0));

    game.controls.press(Input::KEY_A);
    game.controls.set_level(Input::CONTROLLER_LT, 0.4);
    assert_eq!(game.busy_ticks(2), [0; 0]);
    let before = game.controls.state().checksum();
    game.controls.load_bindings(&text).unwrap();
    game.step();
    assert_ne!(game.controls.state().checksum(), before);
    assert_eq!(
        (game.busy_ticks(2), game.read("walk").axis()),
        (vec![], 1.0)
    );
    game.controls.release(Input::KEY_A);
    assert_eq!(game.step(), "then");
}

#[test]
fn a_bad_file_names_its_line_and_changes_nothing() {
    let entries = [
        (
            "jmup = []",
            "there is no action `jmup`; did you mean `jump`?",
        ),
        (
            "jump = ['KEY_SPCE']",
            "there is no input `KEY_SPCE`; did you mean `KEY_SPACE`?",
        ),
        ("jump = ['space']", "did you mean `KEY_SPACE`?"),
        ("jump = ['KEY_Z +']", "there is no input ``"),
        ("jump = 'KEY_Z'", "expected a list of bindings"),
        ("jump = [3]", "expected an input in quotes"),
        ("jump = ['KEY_Z > much']", "expected a number"),
        (
            "jump = ['KEY_Z > NaN']",
            "the threshold NaN is not at least 0 and below 1",
        ),
        (
            "jump = ['KEY_T']",
            "player 1 would have KEY_T for both `jump` and `throttle`",
        ),
        (
            "jump = ['doJump']",
            "made from itself: jump -> doJump -> jump",
        ),
        (
            "jump = ['move']",
            "`move` is a fullaxis, which cannot stand for an input",
        ),
        ("jump = ['throttle.pressed']", "`throttle` is not a button"),
        ("move = ['KEY_J', 'KEY_L']", "each binding has two parts"),
        ("jump = ['KEY_Z then KEY_Z']", "expected `within`"),
        (
            "jump = ['KEY_Z within 1 ticks']",
            "did not expect `within` after `KEY_Z`",
        ),
        ("jump = ['KEY_Z held 1.5 ticks']", "expected a time"),
        (
            "jump = ['KEY_Z held inf seconds']",
            "`inf seconds` is not finite",
        ),
        ("jump = ['one held 1 ticks']", "`one` is only ever a tap"),
        ("jump = ['null']", "a chord needs from 1"),
        (
            "jump = ['doJump then KEY_Z within 1 ticks']",
            "made from itself",
        ),
        ("jump = ['KEY_Z", "this is not TOML"),
        ("[player.2]", "there is no player 2"),
        ("[player.01]", "expected a player's number"),
        ("[players.0]", "did you mean `player`?"),
    ];
    let documents = [
        ("", "start with `version = 1`"),
        ("version = '1'", "start with `version = 1`"),
        ("version = 2", "have version 2"),
        ("player = 3\nversion = 1", "expected a section"),
    ];
    let entries = entries.map(|(entry, why)| {
        (
            format!("version = 1\r\n[player.0]\none = []\n[player.1]\n{entry}"),
            5,
            why,
        )
    });
    let documents = documents.map(|(text, why)| (text.to_owned(), 1, why));
    let Game { mut controls, .. } = Game::new();
    controls.load_bindings(SAMPLE).unwrap();
    let before = controls.bindings_to_toml();
    for (text, line, why) in entries.into_iter().chain(documents) {
        let error = controls.load_bindings(&text).unwrap_err();
        assert!(
            error.line() == Some(line) && error.to_string().contains(why),
            "{text}: {error}"
        );
        assert_eq!(controls.bindings_to_toml(), before);
    }
}

#[test]
fn a_file_loads_however_it_was_saved() {
    let loaded = |file: &[u8]| {
        let Game { mut controls, .. } = Game::new();
        (controls.load_bindings(file)).map(|()| controls.bindings_to_toml())
    };
    let expected = loaded(SAMPLE.as_bytes()).unwrap();
    assert_ne!(expected, Game::new().controls.bindings_to_toml());
    let windows = format!("\u{feff}# größe\n{SAMPLE}").replace('\n', "\r\n");
    let forms: [Vec<u8>; 7] = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
        SAMPLE.replace('\n', "\r").into(),
        SAMPLE.replace(' ', "\t").into(),
        SAMPLE.replace(' ', "\u{a0}").into(),
        SAMPLE.trim_end().into(),
    ];
    for file in forms {
        assert_eq!(loaded(&file).as_ref(), Ok(&expected));
    }
    let refusal = |file| loaded(file).unwrap_err().to_string();
    assert_eq!(
        refusal(b"version = 1\n# gr\xF6\xDFe"),
        "line 2: this is in an encoding other than UTF-8; save the file as UTF-8"
    );
    assert!(refusal(b"v\0e\0").contains("UTF-16 without a byte-order mark"));
}

#[test]
fn a_cut_file_loads_or_names_a_line() {
    let Game { mut controls, .. } = Game::new();
    for end in 0..SAMPLE.len() {
        if let Err(error) = controls.load_bindings(&SAMPLE[..end]) {
            assert!(error.line().is_some(), "{error}");
        }
    }
}
