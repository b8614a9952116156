//! Controllers, through gilrs.

use gamelang_runtime::input::adapter::{Seats, past_dead_zone, set_stick};
use gamelang_runtime::input::{Controls, Input};
use gilrs::{Axis, Button, Event, EventType, Gilrs};

pub struct Gamepads {
    gilrs: Gilrs,
    seats: Seats<usize>,
}

impl Gamepads {
    /// Gives nothing, and logs why, where controllers cannot be read. The game goes on without them.
    pub fn open() -> Option<Self> {
        let gilrs = Gilrs::new()
            .inspect_err(|error| log::warn!("controllers are unavailable: {error}"))
            .ok()?;
        let seats = gilrs.gamepads().map(|(pad, _)| pad.into()).collect();
        Some(Self { gilrs, seats })
    }

    /// Controllers report to windows in the background too, which must not hear them.
    pub fn feed(&mut self, controls: &mut Controls, focused: bool) {
        while let Some(Event { id, event, .. }) = self.gilrs.next_event() {
            let pad = id.into();
            match event {
                EventType::Connected => _ = self.seats.player(pad),
                EventType::Disconnected => controls.release_controller(self.seats.unplug(pad)),
                EventType::ButtonChanged(button, level, _) if focused => {
                    set_button(controls, button, level, self.seats.player(pad));
                }
                EventType::AxisChanged(axis, value, _) if focused => {
                    set_axis(controls, axis, value, self.seats.player(pad));
                }
                _ => {}
            }
        }
    }
}

fn set_button(controls: &mut Controls, button: Button, level: f32, player: usize) {
    let input = match button {
        Button::South => Input::CONTROLLER_A,
        Button::East => Input::CONTROLLER_B,
        Button::West => Input::CONTROLLER_X,
        Button::North => Input::CONTROLLER_Y,
        Button::Start => Input::CONTROLLER_START,
        Button::Select => Input::CONTROLLER_SELECT,
        Button::LeftTrigger => Input::CONTROLLER_LB,
        Button::RightTrigger => Input::CONTROLLER_RB,
        Button::LeftTrigger2 => Input::CONTROLLER_LT,
        Button::RightTrigger2 => Input::CONTROLLER_RT,
        Button::LeftThumb => Input::CONTROLLER_LS,
        Button::RightThumb => Input::CONTROLLER_RS,
        Button::DPadUp => Input::CONTROLLER_DPAD_UP,
        Button::DPadDown => Input::CONTROLLER_DPAD_DOWN,
        Button::DPadLeft => Input::CONTROLLER_DPAD_LEFT,
        Button::DPadRight => Input::CONTROLLER_DPAD_RIGHT,
        _ => return,
    };
    controls.set_level_for(input, past_dead_zone(level), player);
}

fn set_axis(controls: &mut Controls, axis: Axis, value: f32, player: usize) {
    let halves = match axis {
        Axis::LeftStickX => [Input::CONTROLLER_LS_X_MINUS, Input::CONTROLLER_LS_X_PLUS],
        Axis::LeftStickY => [Input::CONTROLLER_LS_Y_MINUS, Input::CONTROLLER_LS_Y_PLUS],
        Axis::RightStickX => [Input::CONTROLLER_RS_X_MINUS, Input::CONTROLLER_RS_X_PLUS],
        Axis::RightStickY => [Input::CONTROLLER_RS_Y_MINUS, Input::CONTROLLER_RS_Y_PLUS],
        _ => return,
    };
    set_stick(controls, halves, value, player);
}

#[cfg(test)]
mod tests {
    use gamelang_runtime::input::{Action, Kind, Table};

    use super::*;

    fn controls() -> Controls {
        let stick = (Input::CONTROLLER_LS_X_MINUS, Input::CONTROLLER_LS_X_PLUS);
        let walk = Action::new("walk", Kind::FullAxis).bind(stick);
        Controls::new(Table::new(
            2,
            [],
            [
                walk,
                Action::new("jump", Kind::Button).bind(Input::CONTROLLER_A),
            ],
        ))
    }

    #[test]
    fn a_stick_has_two_halves_and_a_dead_zone() {
        let mut controls = controls();
        for (value, expected) in [(1.0, 1.0), (-1.0, -1.0), (0.08, 0.0), (0.55, 0.5)] {
            set_axis(&mut controls, Axis::LeftStickX, value, 1);
            controls.sample(&[]);
            assert!(
                (controls.action_for(0, 1).unwrap().axis() - expected).abs() < 1e-6,
                "{value}"
            );
        }
    }

    #[test]
    fn unplugging_releases_and_frees_the_seat() {
        let (mut controls, mut seats) = (controls(), Seats::default());
        for pad in [5, 3, 9] {
            set_button(&mut controls, Button::South, 1.0, seats.player(pad));
        }
        controls.sample(&[]);
        controls.release_controller(seats.unplug(5));
        controls.sample(&[]);
        assert_eq!(
            [0, 1].map(|player| controls.action_for(1, player).unwrap().down()),
            [false, true]
        );
        assert_eq!([3, 8, 9].map(|pad| seats.player(pad)), [1, 0, 2]);
    }
}
