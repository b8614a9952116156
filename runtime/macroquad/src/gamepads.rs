//! Controllers, through gilrs.

use gamelang_runtime::input::adapter::{PadAssignments, Stick, past_dead_zone};
use gamelang_runtime::input::{Controls, Input};
use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Axis, Button, EventType, Filter, Gilrs, GilrsBuilder};

pub struct Gamepads {
    gilrs: Gilrs,
    seats: PadAssignments<usize>,
}

impl Gamepads {
    /// Returns `None`, and logs why, where controllers cannot be read. The game goes on without
    /// them.
    pub fn open() -> Option<Self> {
        // gilrs's filters would add a dead zone of their own to ours.
        let builder = GilrsBuilder::new().with_default_filters(false);
        let gilrs = (builder.set_update_state(false).build())
            .inspect_err(|error| log::warn!("controllers are unavailable: {error}"))
            .ok()?;
        let mut seats = PadAssignments::default();
        for (pad, _) in gilrs.gamepads() {
            seats.player(pad.into());
        }
        Some(Self { gilrs, seats })
    }

    /// Controllers report to windows in the background too, which must not hear them.
    pub fn feed(&mut self, controls: &mut Controls, focused: bool) {
        let gilrs = &mut self.gilrs;
        while let Some(event) = gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs) {
            gilrs.update(&event);
            let pad = event.id.into();
            match event.event {
                EventType::Connected => _ = self.seats.player(pad),
                EventType::Disconnected => controls.release_controller(self.seats.unplug(pad)),
                EventType::ButtonChanged(button, level, _) if focused => {
                    set_button(controls, button, level, self.seats.player(pad));
                }
                EventType::AxisChanged(axis, value, _) => {
                    let tilt = stick_axis(axis).map(|axis| self.seats.tilt(pad, axis, value));
                    if let Some(tilt) = tilt
                        && focused
                    {
                        tilt.apply(controls);
                    }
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

fn stick_axis(axis: Axis) -> Option<(Stick, usize)> {
    Some(match axis {
        Axis::LeftStickX => (Stick::Left, 0),
        Axis::LeftStickY => (Stick::Left, 1),
        Axis::RightStickX => (Stick::Right, 0),
        Axis::RightStickY => (Stick::Right, 1),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use gamelang_runtime::input::{Action, Kind, Table};

    use super::*;

    #[test]
    fn unplugging_releases_and_frees_the_seat() {
        let jump = Action::new("jump", Kind::Button).bind(Input::CONTROLLER_A);
        let (mut controls, mut seats) = (
            Controls::new(Table::new(2, [], [jump])),
            PadAssignments::default(),
        );
        for pad in [5, 3, 9] {
            set_button(&mut controls, Button::South, 1.0, seats.player(pad));
        }
        controls.sample(&[]);
        controls.release_controller(seats.unplug(5));
        controls.sample(&[]);
        assert_eq!(
            [0, 1].map(|player| controls.action_for(0, player).unwrap().down()),
            [false, true]
        );
        assert_eq!([3, 8, 9].map(|pad| seats.player(pad)), [1, 0, 2]);
    }
}
