//! The four inputs that make up a controller's stick.

use super::Input;

/// One of a controller's two sticks.
#[derive(Clone, Copy)]
pub enum Stick {
    Left,
    Right,
}

impl Stick {
    pub(super) fn of(input: Input) -> Option<Self> {
        let mut sticks = [Self::Left, Self::Right].into_iter();
        sticks.find(|stick| stick.halves().contains(&input))
    }

    pub(super) fn halves(self) -> [Input; 4] {
        match self {
            Self::Left => [
                Input::CONTROLLER_LS_X_MINUS,
                Input::CONTROLLER_LS_X_PLUS,
                Input::CONTROLLER_LS_Y_MINUS,
                Input::CONTROLLER_LS_Y_PLUS,
            ],
            Self::Right => [
                Input::CONTROLLER_RS_X_MINUS,
                Input::CONTROLLER_RS_X_PLUS,
                Input::CONTROLLER_RS_Y_MINUS,
                Input::CONTROLLER_RS_Y_PLUS,
            ],
        }
    }
}
