use gamelang_builtins::{Cause, random};
use glam::{Vec2, vec2};

use super::*;
use crate::values::{show, vector};

#[test]
fn a_press_is_seen_in_one_tick() {
    let mut game = Game::new();
    game.controls.press(Input::KEY_SPACE);
    assert_eq!(game.step(), "doJump");
    assert_eq!(game.edges("jump"), [true, true, false]);
    assert_eq!(game.busy_ticks(5), []);
    assert_eq!(game.edges("jump"), [true, false, false]);
    game.controls.release(Input::KEY_SPACE);
    assert_eq!(game.step(), "endJump");
    assert_eq!(game.edges("jump"), [false, false, true]);
}

#[test]
fn a_tap_between_two_ticks_is_not_lost() {
    let mut game = Game::new();
    game.controls.tap(Input::KEY_SPACE);
    game.controls.tap(Input::KEY_W);
    assert_eq!(game.step(), "doJump endJump");
    assert_eq!(
        (game.edges("jump"), game.read("walk").direction()),
        ([true; 3], Direction::Up)
    );
    game.step();
    assert_eq!(
        (game.edges("jump"), game.read("walk").direction()),
        ([false; 3], Direction::None)
    );
}

#[test]
fn a_button_is_down_while_any_of_its_inputs_is() {
    let mut game = Game::new();
    let changes = [
        (Input::KEY_SPACE, 1.0, "doJump"),
        (Input::CONTROLLER_RT, 0.4, ""),
        (Input::KEY_SPACE, 0.0, ""),
        (Input::CONTROLLER_RT, 0.3, "endJump"),
    ];
    for (input, level, events) in changes {
        game.controls.set_level(input, level);
        assert_eq!(game.step(), events);
    }
}

#[test]
fn axes_directions_and_vectors() {
    let mut game = Game::new();
    game.controls.set_level(Input::CONTROLLER_LT, 0.25);
    game.controls.set_level(Input::CONTROLLER_LS_X_PLUS, 0.75);
    game.controls.set_level(Input::MOUSE_Y_MINUS, 0.5);
    for key in [Input::KEY_LEFT, Input::KEY_W, Input::KEY_A] {
        game.controls.press(key);
    }
    game.step();
    assert_eq!(
        (game.read("throttle").axis(), game.read("move").axis()),
        (0.25, -0.25)
    );
    assert_eq!(game.read("aim").vector(), vec2(0.0, -0.5));
    let walk = game.read("walk").direction();
    assert_eq!(show(&walk).to_string(), "UpLeft");
    assert!((vector::length(walk.vector()) - 1.0).abs() < 1e-7);
    game.controls.press(Input::KEY_D);
    game.step();
    assert_eq!(game.read("walk").direction().vector(), vec2(0.0, 1.0));
}

#[test]
fn a_tap_gives_an_axis_its_peak_but_easing_off_does_not() {
    let mut game = Game::new();
    let ticks: [(&[f32], f32); 5] = [
        (&[0.2, 0.4, 0.0], 0.4),
        (&[0.9, 0.7], 0.7),
        (&[0.8, 0.1], 0.1),
        (&[0.9, 0.1], 0.9),
        (&[0.6], 0.6),
    ];
    for (levels, expected) in ticks {
        levels
            .iter()
            .for_each(|&level| game.controls.set_level(Input::CONTROLLER_LT, level));
        game.step();
        assert_eq!(game.read("throttle").axis(), expected, "{levels:?}");
    }
    game.controls.tap(Input::KEY_T);
    for expected in [1.0, 0.6] {
        game.step();
        assert_eq!(game.read("throttle").axis(), expected);
    }
}

#[test]
fn a_threshold_on_an_axis_is_a_dead_zone() {
    let axis = Action::new("gas", Kind::Axis).bind(Input::CONTROLLER_LT.above(0.2));
    let mut game = Game::with([axis, button("turbo", Source::action(0).above(0.9))]);
    for (level, gas, turbo) in [(0.2, 0.0, false), (0.6, 0.6, false), (0.95, 0.95, true)] {
        game.controls.set_level(Input::CONTROLLER_LT, level);
        game.step();
        assert_eq!(
            (game.read("gas").axis(), game.read("turbo").down()),
            (gas, turbo)
        );
    }
}

#[test]
fn the_adapters_dead_zone_is_round() {
    let [left, right, down, up] = adapter::Stick::Right.halves();
    let mut game = Game::with([Action::new("look", Kind::Vector).bind((left, right, down, up))]);
    let mut seats = adapter::PadAssignments::default();
    for (raw, expected) in [
        (vec2(1.0, 0.0), vec2(1.0, 0.0)),
        (vec2(-0.996, 0.087), vec2(-0.996, 0.087)),
        (vec2(0.33, -0.44), vec2(0.3, -0.4)),
        (vec2(0.07, 0.07), Vec2::ZERO),
        (vec2(1.0, 1.0), vec2(1.0, 1.0)),
        (vec2(f32::NAN, 0.55), vec2(0.0, 0.5)),
    ] {
        for axis in 0..2 {
            let tilt = seats.tilt("pad", (adapter::Stick::Right, axis), raw[axis]);
            tilt.apply(&mut game.controls);
            game.step();
        }
        let look = game.read("look").vector();
        assert!(look.abs_diff_eq(expected, 1e-3), "{raw} gave {look}");
    }
}

#[test]
fn a_trembling_trigger_is_one_press_to_a_controls_page_and_none_to_its_new_action() {
    let mut game = Game::with([event("fire", Input::KEY_X)]);
    let tremble = |game: &mut Game| {
        for level in [0.51, 0.49, 0.51, 0.49] {
            game.controls.set_level(Input::CONTROLLER_RT, level);
            assert_eq!(game.step(), "");
        }
        game.controls.take_last_pressed()
    };
    assert_eq!(tremble(&mut game), Some((Input::CONTROLLER_RT, 0)));
    let rebound = game.controls.rebind("fire", 0, 0, Input::CONTROLLER_RT);
    rebound.unwrap();
    assert_eq!(tremble(&mut game), None);
}

#[test]
fn an_inactive_action_reads_as_zero_and_is_not_released() {
    let mut game = Game::new();
    for key in [Input::KEY_RIGHT, Input::KEY_SPACE, Input::KEY_ESCAPE] {
        game.controls.press(key);
    }
    assert_eq!(game.step(), "doJump pause");
    game.step();
    game.paused = true;
    assert_eq!(game.step(), "");
    assert_eq!(
        (game.read("move").axis(), game.edges("jump")),
        (0.0, [false; 3])
    );
    assert_eq!(game.busy_ticks(10), []);
}

#[test]
fn the_key_that_closes_a_menu_does_not_also_jump() {
    let mut game = Game {
        paused: true,
        ..Game::new()
    };
    game.controls.press(Input::KEY_RIGHT);
    game.controls.press(Input::KEY_C);
    assert_eq!(game.step(), "confirm");
    game.paused = false;
    assert_eq!(game.step(), "");
    assert_eq!(
        (game.read("move").axis(), game.edges("jump")),
        (1.0, [true, false, false])
    );
}

#[test]
fn each_player_has_their_own_input() {
    let mut game = Game::new();
    game.controls.press_for(Input::KEY_SPACE, 1);
    game.controls.press(Input::KEY_1);
    game.controls.press_for(Input::KEY_2, 1);
    game.controls.press_for(Input::KEY_LEFT, 1);
    game.controls.press_for(Input::KEY_ESCAPE, 2);
    assert_eq!(game.step(), "doJump@1 one two@1");
    let moving = |player| game.controls.action_for(7, player).map(Reading::axis);
    assert_eq!([moving(0), moving(1)], [Ok(0.0), Ok(-1.0)]);
    for player in [-1, 2] {
        assert_eq!(moving(player), Err(Cause::BadPlayer { player, players: 2 }));
    }
}

#[test]
fn wild_numbers_are_harmless() {
    let mut game = Game::new();
    for (level, expected) in [
        (7.0, 1.0),
        (f32::NAN, 0.0),
        (f32::INFINITY, 1.0),
        (-0.0, 0.0_f32),
    ] {
        game.controls.set_level(Input::CONTROLLER_LT, level);
        game.controls.scroll(level);
        game.controls.set_pointer(Vec2::NAN);
        game.controls.move_pointer(Vec2::INFINITY);
        game.step();
        assert_eq!(game.read("throttle").axis().to_bits(), expected.to_bits());
    }
    assert_eq!(
        [game.controls.mouse_position(), game.controls.mouse_delta()],
        [Vec2::ZERO; 2]
    );
}

#[test]
fn motion_and_text_last_one_tick_and_the_position_stays() {
    let mut game = Game::new();
    game.controls.set_pointer(vec2(5.0, 6.0));
    for text in ["ö", "k"] {
        game.controls.move_pointer(vec2(40.0, -4.0));
        game.controls.type_text(text);
    }
    for (delta, aim, text) in [
        (vec2(80.0, -8.0), vec2(1.0, 0.25), "ök"),
        (Vec2::ZERO, Vec2::ZERO, ""),
    ] {
        game.step();
        assert_eq!(
            (game.controls.mouse_delta(), game.read("aim").vector()),
            (delta, aim)
        );
        assert_eq!(
            (game.controls.mouse_position(), game.controls.text()),
            (vec2(5.0, 6.0), text.into())
        );
    }
}

#[test]
fn losing_focus_or_a_controller_releases_what_was_held() {
    let mut game = Game::new();
    game.controls.press(Input::CONTROLLER_RT);
    game.controls.press_for(Input::CONTROLLER_RT, 1);
    game.controls.press(Input::KEY_T);
    game.step();
    game.controls.release_controller(0);
    assert_eq!(
        (game.step(), game.read("throttle").axis()),
        ("endJump".into(), 1.0)
    );
    game.controls.press(Input::KEY_SPACE);
    game.controls.release_all();
    assert_eq!(
        (game.step(), game.read("throttle").axis()),
        ("doJump endJump endJump@1".into(), 0.0)
    );
}

#[test]
fn the_state_and_a_ticks_input_decide_the_next_tick() {
    let mut game = Game::new();
    let inputs = [
        Input::KEY_C,
        Input::KEY_PAGE_DOWN,
        Input::KEY_1,
        Input::KEY_2,
        Input::CONTROLLER_RT,
    ];
    let mut draws = 0..;
    let mut below = |count| random::index(random::draw(5, 0, draws.next().unwrap()), count);
    for _ in 0..1500 {
        while below(5) == 0 {
            game.controls
                .set_level_for(inputs[below(5)], below(21) as f32 / 20.0, below(2));
        }
        game.paused ^= below(100) == 0;
        let mut copy = Game {
            paused: game.paused,
            ..Game::new()
        };
        copy.controls.restore(game.controls.state());
        *copy.controls.pending_mut() = game.controls.pending_mut().clone();
        assert_eq!(copy.step(), game.step());
        assert_eq!(copy.controls.state(), game.controls.state());
    }
}
