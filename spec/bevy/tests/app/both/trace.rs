//! The trace of a program in an app.

use bevy::input::ButtonState;
use bevy::input::mouse::MouseButtonInput;
use bevy::window::WindowEvent;

use super::harness::*;
use super::porch::{Event, Knock, Program as Porch};

fn take_trace(world: &mut World) {
    let trace = world.game::<Porch>().take_trace().unwrap();
    (world.resource_mut::<Seen>().0).extend(trace.iter().map(ToString::to_string));
}

#[test]
fn a_system_takes_each_entry_once_from_start_up_on() {
    let mut app = app_with(GamePlugin::new(1));
    app.add_plugins(GamePlugin::<Porch>::new(1));
    app.add_systems(Update, take_trace).frame(0);
    assert_eq!(
        app.seen(),
        [
            "[0] event ring(0) (porch.gl:14)",
            "[0] unheard ring: no handler or machine listens (porch.gl:5)"
        ]
    );

    let click = MouseButtonInput {
        button: MouseButton::Left,
        state: ButtonState::Pressed,
        window: Entity::PLACEHOLDER,
    };
    app.world_mut().write_message(click);
    app.world_mut().write_message(WindowEvent::from(click));
    app.world_mut().write_message(ToGame::<Event>::all(Knock));
    for length in [0, 3 * TICK, TICK] {
        app.frame(length);
    }
    assert_eq!(
        app.seen(),
        [
            "[1] input MOUSE_LEFT = 1.0 for ring (porch.gl:5)",
            "[1] ignored MOUSE_LEFT: `ring` is in `context Door.Open`, but the state is `Door.Shut` (porch.gl:7)",
            "[1] event Knock (the host)",
            "[1] transition Door.Shut -> Door.Open (porch.gl:10)"
        ]
    );
    assert!(app.game().take_trace().is_err());
}
