//! Controllers.
//!
//! bevy_gilrs turns gilrs's filters off, so its raw events have had no dead zone yet. Bevy's
//! processed ones have, but leave out steps below 0.01, which can be the last step back to rest.
//! Triggers and the pad come as buttons with levels, and a stick's y grows upward.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_input::gamepad::{GamepadAxis, GamepadButton, GamepadConnectionEvent, RawGamepadEvent};
use gamelang_runtime::Input;
use gamelang_runtime::input::adapter::{PadAssignments, Stick, past_dead_zone};

use super::Report;

#[derive(SystemParam)]
pub struct GamepadMessages<'w, 's> {
    raw: MessageReader<'w, 's, RawGamepadEvent>,
    connections: MessageReader<'w, 's, GamepadConnectionEvent>,
}

impl GamepadMessages<'_, '_> {
    pub(super) fn read(&mut self, seats: &mut PadAssignments<Entity>, reports: &mut Vec<Report>) {
        let raw = Vec::from_iter(self.raw.read());
        // Controllers that were there when the app started are not among the raw events.
        for connection in self.connections.read() {
            let is_it =
                |event: &&_| matches!(event, RawGamepadEvent::Connection(it) if it == connection);
            if !raw.iter().any(is_it) {
                reports.extend(connect(connection, seats));
            }
        }
        reports.extend(raw.into_iter().filter_map(|event| match event {
            RawGamepadEvent::Connection(connection) => connect(connection, seats),
            RawGamepadEvent::Button(it) => {
                let (level, player) = (past_dead_zone(it.value), seats.player(it.gamepad));
                Some(Report::Button(button(it.button)?, level, player))
            }
            RawGamepadEvent::Axis(it) => Some(Report::Stick(seats.tilt(
                it.gamepad,
                axis(it.axis)?,
                it.value,
            ))),
        }));
    }
}

fn connect(
    connection: &GamepadConnectionEvent,
    seats: &mut PadAssignments<Entity>,
) -> Option<Report> {
    seats.player(connection.gamepad);
    (connection.disconnected()).then(|| Report::Unplugged(seats.unplug(connection.gamepad)))
}

fn button(button: GamepadButton) -> Option<Input> {
    Some(match button {
        GamepadButton::South => Input::CONTROLLER_A,
        GamepadButton::East => Input::CONTROLLER_B,
        GamepadButton::West => Input::CONTROLLER_X,
        GamepadButton::North => Input::CONTROLLER_Y,
        GamepadButton::Start => Input::CONTROLLER_START,
        GamepadButton::Select => Input::CONTROLLER_SELECT,
        GamepadButton::LeftTrigger => Input::CONTROLLER_LB,
        GamepadButton::RightTrigger => Input::CONTROLLER_RB,
        GamepadButton::LeftTrigger2 => Input::CONTROLLER_LT,
        GamepadButton::RightTrigger2 => Input::CONTROLLER_RT,
        GamepadButton::LeftThumb => Input::CONTROLLER_LS,
        GamepadButton::RightThumb => Input::CONTROLLER_RS,
        GamepadButton::DPadUp => Input::CONTROLLER_DPAD_UP,
        GamepadButton::DPadDown => Input::CONTROLLER_DPAD_DOWN,
        GamepadButton::DPadLeft => Input::CONTROLLER_DPAD_LEFT,
        GamepadButton::DPadRight => Input::CONTROLLER_DPAD_RIGHT,
        _ => return None,
    })
}

fn axis(axis: GamepadAxis) -> Option<(Stick, usize)> {
    Some(match axis {
        GamepadAxis::LeftStickX => (Stick::Left, 0),
        GamepadAxis::LeftStickY => (Stick::Left, 1),
        GamepadAxis::RightStickX => (Stick::Right, 0),
        GamepadAxis::RightStickY => (Stick::Right, 1),
        _ => return None,
    })
}
