use super::*;

#[test]
fn a_held_key_repeats() {
    let mut game = Game {
        paused: true,
        ..Game::new()
    };
    game.controls.press(Input::KEY_PAGE_DOWN);
    assert_eq!(game.busy_ticks(42), [1, 25, 31, 37]);
    game.controls.press(Input::KEY_1);
    assert_eq!(game.step(), "one scroll");
    game.controls.release(Input::KEY_PAGE_DOWN);
    game.controls.press(Input::KEY_PAGE_DOWN);
    assert_eq!(game.busy_ticks(30), [1, 25]);
    game.controls.release(Input::KEY_PAGE_DOWN);
    assert_eq!(game.busy_ticks(40), []);
}

#[test]
fn a_key_held_into_its_context_does_not_repeat() {
    let mut game = Game {
        paused: true,
        ..Game::new()
    };
    game.controls.press(Input::KEY_PAGE_DOWN);
    game.step();
    game.paused = false;
    game.step();
    game.paused = true;
    assert_eq!(game.busy_ticks(60), []);
}

#[test]
fn events_keep_the_order_of_the_presses_and_a_chord_swallows_its_members() {
    let mut game = Game::new();
    for key in [Input::KEY_2, Input::KEY_1, Input::KEY_2] {
        game.controls.tap(key);
    }
    assert_eq!(game.step(), "two one two");
    for key in [Input::KEY_1, Input::KEY_ESCAPE, Input::KEY_2] {
        game.controls.press(key);
    }
    assert_eq!(game.step(), "pause bomb");
    game.controls.release(Input::KEY_1);
    game.controls.press(Input::KEY_1);
    assert_eq!(game.step(), "bomb");
}

#[test]
fn a_chord_swallows_smaller_chords_but_not_edges_or_what_is_made_from_it() {
    let mut game = Game::with([
        button("jump", Input::KEY_A),
        event("doJump", Source::pressed(0)),
        event("land", Source::released(0)),
        event("pair", Input::KEY_A + Input::KEY_B),
        button("triple", Source::action(0) + Input::KEY_B + Input::KEY_C),
        event("special", Source::pressed(4)),
    ]);
    for key in [Input::KEY_A, Input::KEY_B, Input::KEY_C] {
        game.controls.press(key);
    }
    game.controls.release(Input::KEY_A);
    assert_eq!(game.step(), "special land");
    assert_eq!(game.edges("jump"), [true; 3]);
}

#[test]
fn an_inactive_chord_swallows_nothing() {
    let mut game = Game::with([
        event("one", Input::KEY_1),
        event("bomb", Input::KEY_1 + Input::KEY_2).within([0]),
    ]);
    game.controls.press(Input::KEY_2);
    game.controls.press(Input::KEY_1);
    assert_eq!(game.step(), "one");
}

#[test]
fn an_event_is_raised_by_the_first_of_its_inputs() {
    let mut game = Game {
        paused: true,
        ..Game::new()
    };
    game.controls.press(Input::KEY_ENTER);
    game.controls.press(Input::KEY_ENTER);
    game.controls.tap(Input::KEY_C);
    assert_eq!(game.step(), "confirm");
}

#[test]
fn an_event_used_as_an_input_is_a_tap() {
    let mut game = Game::with([
        event("either", Source::pressed(1)).bind(Source::released(1)),
        button("blink", Source::action(2)),
        Action::new("pulse", Kind::Repeat { after: 2, every: 1 }).bind(Input::KEY_P),
    ]);
    game.controls.press(Input::KEY_P);
    for fires in [true, false, true, true] {
        assert_eq!(game.step(), if fires { "either pulse either" } else { "" });
        assert_eq!(game.edges("blink"), [fires; 3]);
    }
}

#[test]
fn an_action_in_several_contexts_is_held_across_them() {
    let pulse = Action::new("pulse", Kind::Repeat { after: 3, every: 9 });
    let mut game = Game::with([pulse.bind(Input::KEY_P).within([0, 1])]);
    game.controls.press(Input::KEY_P);
    game.step();
    game.paused = true;
    assert_eq!(game.busy_ticks(5), [3]);
}

#[test]
fn each_notch_of_the_wheel_is_a_press() {
    let mut game = Game::with([
        event("up", Input::MOUSE_SCROLL_UP),
        event("down", Input::MOUSE_SCROLL_DOWN),
    ]);
    for (notches, events) in [(2.0, "up up"), (1.0, "up"), (-0.75, ""), (-0.5, "down")] {
        game.controls.scroll(notches);
        assert_eq!(game.step(), events);
    }
}
