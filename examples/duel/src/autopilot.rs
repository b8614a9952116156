//! A player who wanders, fires and makes its special move at random, and so is often mispredicted.

use fastrand::Rng;
use gamelang_runtime::{Controls, Input};

const STICK: [(Input, Input); 2] = [
    (Input::CONTROLLER_LS_X_MINUS, Input::CONTROLLER_LS_X_PLUS),
    (Input::CONTROLLER_LS_Y_MINUS, Input::CONTROLLER_LS_Y_PLUS),
];

const SPECIAL: [Input; 3] = [Input::KEY_DOWN, Input::KEY_UP, Input::KEY_SPACE];

pub struct Autopilot(Rng);

impl Autopilot {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// Plays for the length of one tick.
    pub fn play(&mut self, controls: &mut Controls) {
        for (minus, plus) in STICK {
            if self.0.u8(..25) == 0 {
                let tilt = self.0.f32() * 2.0 - 1.0;
                controls.set_level(minus, -tilt);
                controls.set_level(plus, tilt);
            }
        }
        if self.0.u8(..15) == 0 {
            controls.tap(Input::CONTROLLER_A);
        }
        if self.0.u8(..200) == 0 {
            SPECIAL.into_iter().for_each(|input| controls.tap(input));
        }
    }
}
