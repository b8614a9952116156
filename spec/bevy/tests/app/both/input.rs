//! Input, sent as bevy_winit and bevy_gilrs send it.

use bevy::input::ButtonState::{self, Pressed, Released};
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
    RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::window::WindowEvent;
use gamelang_runtime::Input;

use super::harness::*;

const WINDOW: Entity = Entity::PLACEHOLDER;

fn send(app: &mut App, message: impl Message + Clone + Into<WindowEvent>) {
    app.world_mut().write_message(message.clone());
    app.world_mut().write_message::<WindowEvent>(message.into());
}

fn key(key_code: KeyCode, state: ButtonState) -> KeyboardInput {
    KeyboardInput {
        key_code,
        logical_key: Key::Dead(None),
        state,
        text: None,
        repeat: false,
        window: WINDOW,
    }
}

fn plug(app: &mut App, pad: Entity, is_in: bool) {
    let connection = match is_in {
        true => GamepadConnection::Connected {
            name: "pad".into(),
            vendor_id: None,
            product_id: None,
        },
        false => GamepadConnection::Disconnected,
    };
    let event = GamepadConnectionEvent::new(pad, connection);
    app.world_mut()
        .write_message(RawGamepadEvent::from(event.clone()));
    app.world_mut().write_message(event);
}

fn push(app: &mut App, pad: Entity, button: GamepadButton, level: f32) {
    let event = RawGamepadButtonChangedEvent::new(pad, button, level);
    app.world_mut().write_message(RawGamepadEvent::from(event));
}

fn pads<const N: usize>(app: &mut App) -> [Entity; N] {
    [(); N].map(|()| {
        let pad = app.world_mut().spawn_empty().id();
        plug(app, pad, true);
        pad
    })
}

/// After one more tick.
fn heard(app: &mut App) -> yard::Heard {
    app.frame(TICK);
    app.read::<yard::Heard>().clone()
}

#[test]
fn no_press_is_lost_or_doubled() {
    let mut app = app();
    for length in [0, 0, 0, 0, 3 * TICK, 1, TICK, 3 * TICK] {
        send(&mut app, key(KeyCode::Space, Pressed));
        send(&mut app, key(KeyCode::Space, Released));
        app.frame(length);
    }
    assert_eq!(*heard(&mut app).presses, "fire0 ".repeat(8));
}

#[test]
fn devices_keep_their_order_and_lone_messages_count_too() {
    let mut app = app();
    let wheel = |unit, y| MouseWheel {
        unit,
        x: 0.0,
        y,
        window: WINDOW,
        phase: TouchPhase::Moved,
    };
    send(&mut app, wheel(MouseScrollUnit::Line, 1.0));
    send(
        &mut app,
        MouseButtonInput {
            button: MouseButton::Left,
            state: Pressed,
            window: WINDOW,
        },
    );
    send(&mut app, wheel(MouseScrollUnit::Pixel, 50.0));
    send(&mut app, key(KeyCode::Space, Pressed));
    app.world_mut()
        .write_message(wheel(MouseScrollUnit::Pixel, 50.0));
    assert_eq!(&*heard(&mut app).presses, "zoom click fire0 zoom ");
}

#[test]
fn a_held_key_types_again_and_shortcuts_type_nothing() {
    let mut app = app();
    let typed = |code, text: &str, repeat| KeyboardInput {
        text: Some(text.into()),
        repeat,
        ..key(code, Pressed)
    };
    send(&mut app, typed(KeyCode::Space, " ", false));
    send(&mut app, typed(KeyCode::Space, " ", true));
    send(&mut app, typed(KeyCode::Enter, "\r", false));
    send(
        &mut app,
        Ime::Commit {
            window: WINDOW,
            value: "月".into(),
        },
    );
    send(&mut app, key(KeyCode::ControlLeft, Pressed));
    send(&mut app, typed(KeyCode::KeyC, "c", false));
    send(&mut app, key(KeyCode::AltRight, Pressed));
    send(&mut app, typed(KeyCode::KeyQ, "@", false));
    let heard = heard(&mut app);
    assert_eq!((&*heard.text, &*heard.presses), ("  月@", "fire0 "));
}

#[test]
fn the_pointer_has_a_place_and_a_motion() {
    let mut app = app();
    for x in [1.0, 2.0] {
        let position = Vec2::new(x, 9.0);
        send(
            &mut app,
            CursorMoved {
                window: WINDOW,
                position,
                delta: None,
            },
        );
        send(&mut app, MouseMotion { delta: position });
        app.frame(0);
    }
    let heard = heard(&mut app);
    assert_eq!(
        [heard.pointer, heard.motion],
        [Vec2::new(2.0, 9.0), Vec2::new(3.0, 18.0)]
    );
}

#[test]
fn losing_the_focus_releases_everything() {
    let mut app = app();
    let window = app.world_mut().spawn(Window::default()).id();
    let [_, pad] = pads(&mut app);
    send(&mut app, key(KeyCode::KeyS, Pressed));
    push(&mut app, pad, GamepadButton::East, 1.0);
    assert_eq!(*heard(&mut app).shields, [true, true]);

    app.world_mut().get_mut::<Window>(window).unwrap().focused = false;
    send(&mut app, KeyboardFocusLost);
    push(&mut app, pad, GamepadButton::South, 1.0);
    let away = heard(&mut app);
    assert_eq!((&*away.shields, &*away.presses), (&[false; 2][..], ""));

    // Bevy tells of a loss a frame late, so a press may follow it in one frame.
    app.world_mut().get_mut::<Window>(window).unwrap().focused = true;
    send(&mut app, KeyboardFocusLost);
    send(&mut app, key(KeyCode::KeyS, Pressed));
    assert_eq!(*heard(&mut app).shields, [true, false]);
}

#[test]
fn a_pulled_cable_releases_its_player_and_frees_the_seat() {
    let mut app = app();
    let [first, second] = pads(&mut app);
    push(&mut app, second, GamepadButton::East, 1.0);
    push(&mut app, first, GamepadButton::East, 1.0);
    assert_eq!(*heard(&mut app).shields, [true, true]);
    plug(&mut app, first, false);
    assert_eq!(*heard(&mut app).shields, [false, true]);
    let [third] = pads(&mut app);
    push(&mut app, third, GamepadButton::South, 1.0);
    app.add_systems(Update, move |game: GameView<Yard>| {
        assert_eq!(
            [0, 1, 2].map(|it| game.gamepad(it)),
            [Some(third), Some(second), None]
        );
    });
    assert_eq!(&*heard(&mut app).presses, "fire0 ");
}

#[test]
fn controllers_that_were_there_at_the_start_are_seated_in_order() {
    let mut app = app_with(GamePlugin::new(1));
    let [_, second] = pads(&mut app);
    app.world_mut()
        .resource_mut::<Messages<RawGamepadEvent>>()
        .clear();
    push(&mut app, second, GamepadButton::South, 1.0);
    app.frame(0);
    assert_eq!(&*heard(&mut app).presses, "fire1 ");
}

#[test]
fn sticks_and_triggers_have_one_dead_zone() {
    let mut app = app();
    let [pad] = pads(&mut app);
    for (raw, level) in [
        (1.0, 1.0),
        (0.55, 0.5),
        (0.105, 0.00556),
        (0.099, 0.0),
        (-1.0, -1.0),
    ] {
        let stick = RawGamepadAxisChangedEvent::new(pad, GamepadAxis::LeftStickY, raw);
        app.world_mut().write_message(RawGamepadEvent::from(stick));
        push(&mut app, pad, GamepadButton::RightTrigger2, raw.abs());
        let heard = heard(&mut app);
        assert!((heard.lift - level).abs() < 1e-4, "{raw}");
        assert!((heard.power - f32::abs(level)).abs() < 1e-4, "{raw}");
    }
}

#[test]
fn a_game_that_is_cut_off_holds_nothing_and_hears_nothing() {
    let mut app = app_with(GamePlugin::new(1).with_shared_keyboard());
    app.configure_sets(PreUpdate, GameSystems::Input.run_if(unpaused))
        .frame(0);
    send(&mut app, key(KeyCode::KeyS, Pressed));
    assert_eq!(*heard(&mut app).shields, [true, true]);
    app.insert_resource(Paused);
    send(&mut app, key(KeyCode::Space, Pressed));
    assert_eq!(*heard(&mut app).shields, [false, false]);
    app.world_mut().remove_resource::<Paused>();
    assert_eq!(&*heard(&mut app).presses, "");
}

#[test]
fn a_system_feeds_the_controls() {
    let mut app = app();
    let tap = |mut controls: GameControls<Yard>| controls.tap(Input::MOUSE_LEFT);
    app.add_systems(PreUpdate, tap.after(GameSystems::Input));
    assert_eq!(&*heard(&mut app).presses, "click ");
}
