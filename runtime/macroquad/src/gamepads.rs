//! Controllers, through gilrs.

use gamelang_runtime::input::{Controls, Input};
use gilrs::{Axis, Button, Event, EventType, Gilrs};

pub struct Gamepads {
    gilrs: Gilrs,
    seats: Seats,
}

impl Gamepads {
    /// Gives nothing, and logs why, where controllers cannot be read. The game goes on without them.
    pub fn open() -> Option<Self> {
        let gilrs = Gilrs::new()
            .inspect_err(|error| log::warn!("controllers are unavailable: {error}"))
            .ok()?;
        let seats = Seats(gilrs.gamepads().map(|(pad, _)| Some(pad.into())).collect());
        Some(Self { gilrs, seats })
    }

    /// Controllers report to windows in the background too, which must not hear them.
    pub fn feed(&mut self, controls: &mut Controls, focused: bool) {
        while let Some(Event { id, event, .. }) = self.gilrs.next_event() {
            let pad = id.into();
            match event {
                EventType::Connected => _ = self.seats.player(pad),
                EventType::Disconnected => self.seats.unplug(pad, controls),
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

/// How far a stick or trigger may be from rest and still read as zero. gilrs has a dead zone too,
/// but takes its size from the driver, and many report none.
const DEAD_ZONE: f32 = 0.1;

/// Each player's controller.
struct Seats(Vec<Option<usize>>);

impl Seats {
    /// The controller's player. A new one takes the first free seat.
    fn player(&mut self, pad: usize) -> usize {
        let find = |wanted| self.0.iter().position(|&seat| seat == wanted);
        let player = find(Some(pad))
            .or_else(|| find(None))
            .unwrap_or(self.0.len());
        if player == self.0.len() {
            self.0.push(None);
        }
        self.0[player] = Some(pad);
        player
    }

    fn unplug(&mut self, pad: usize, controls: &mut Controls) {
        let player = self.player(pad);
        self.0[player] = None;
        controls.release_controller(player);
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
    let [minus, plus] = match axis {
        Axis::LeftStickX => [Input::CONTROLLER_LS_X_MINUS, Input::CONTROLLER_LS_X_PLUS],
        Axis::LeftStickY => [Input::CONTROLLER_LS_Y_MINUS, Input::CONTROLLER_LS_Y_PLUS],
        Axis::RightStickX => [Input::CONTROLLER_RS_X_MINUS, Input::CONTROLLER_RS_X_PLUS],
        Axis::RightStickY => [Input::CONTROLLER_RS_Y_MINUS, Input::CONTROLLER_RS_Y_PLUS],
        _ => return,
    };
    // The side that is left goes first, so that both are never down at once.
    let (left, entered) = if value < 0.0 {
        (plus, minus)
    } else {
        (minus, plus)
    };
    controls.release_for(left, player);
    controls.set_level_for(entered, past_dead_zone(value.abs()), player);
}

/// Stretches what lies beyond the dead zone over 0 to 1.
fn past_dead_zone(level: f32) -> f32 {
    ((level - DEAD_ZONE) / (1.0 - DEAD_ZONE)).max(0.0)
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
                (controls.axis(0, 1).unwrap() - expected).abs() < 1e-6,
                "{value}"
            );
        }
    }

    #[test]
    fn unplugging_releases_and_frees_the_seat() {
        let (mut controls, mut seats) = (controls(), Seats(Vec::new()));
        for pad in [5, 3, 9] {
            set_button(&mut controls, Button::South, 1.0, seats.player(pad));
        }
        controls.sample(&[]);
        seats.unplug(5, &mut controls);
        controls.sample(&[]);
        assert_eq!(
            [controls.down(1, 0), controls.down(1, 1)],
            [Ok(false), Ok(true)]
        );
        assert_eq!([3, 8, 9].map(|pad| seats.player(pad)), [1, 0, 2]);
    }
}
