//! Every key, button and axis that a program can name.

use std::fmt;

/// A key, a button, or one half of an axis. It has a level from 0 to 1.
///
/// Keys are named by their position on a US keyboard, and controller buttons by theirs on an Xbox
/// controller. Y plus is up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Input(u8);

/// What an [`Input`] belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// The inputs that begin with `KEY_`.
    Keyboard,
    /// Those that begin with `MOUSE_`.
    Mouse,
    /// Those that begin with `CONTROLLER_`.
    Controller,
}

impl Input {
    /// The name that programs and stored files use, such as `KEY_A`.
    pub const fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    /// The input with exactly this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|input| input.name() == name)
    }

    /// Its position in [`Input::ALL`], which may change between versions. Store the name instead.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The device that it belongs to.
    pub const fn device(self) -> Device {
        if self.0 < Self::MOUSE_LEFT.0 {
            Device::Keyboard
        } else if self.0 < Self::CONTROLLER_A.0 {
            Device::Mouse
        } else {
            Device::Controller
        }
    }

    /// Whether it is scrolling or mouse motion, whose level lasts one tick.
    pub const fn is_momentary(self) -> bool {
        Self::MOUSE_SCROLL_UP.0 <= self.0 && self.0 <= Self::MOUSE_Y_PLUS.0
    }
}

impl fmt::Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

macro_rules! inputs {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types, reason = "it only numbers the constants of the same names")]
        enum Number { $($name),* }

        const NAMES: &[&str] = &[$(stringify!($name)),*];

        impl Input {
            /// Every input: the keyboard's, then the mouse's, then a controller's. Later versions may
            /// add more.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            $(
                #[doc = concat!("What a program calls `", stringify!($name), "`.")]
                pub const $name: Self = Self(Number::$name as u8);
            )*
        }
    };
}

inputs! {
    KEY_A KEY_B KEY_C KEY_D KEY_E KEY_F KEY_G KEY_H KEY_I KEY_J KEY_K KEY_L KEY_M KEY_N KEY_O KEY_P
    KEY_Q KEY_R KEY_S KEY_T KEY_U KEY_V KEY_W KEY_X KEY_Y KEY_Z KEY_0 KEY_1 KEY_2 KEY_3 KEY_4 KEY_5
    KEY_6 KEY_7 KEY_8 KEY_9 KEY_F1 KEY_F2 KEY_F3 KEY_F4 KEY_F5 KEY_F6 KEY_F7 KEY_F8 KEY_F9 KEY_F10
    KEY_F11 KEY_F12 KEY_F13 KEY_F14 KEY_F15 KEY_F16 KEY_F17 KEY_F18 KEY_F19 KEY_F20 KEY_F21 KEY_F22
    KEY_F23 KEY_F24 KEY_UP KEY_DOWN KEY_LEFT KEY_RIGHT KEY_SPACE KEY_ENTER KEY_ESCAPE KEY_TAB
    KEY_BACKSPACE KEY_INSERT KEY_DELETE KEY_HOME KEY_END KEY_PAGE_UP KEY_PAGE_DOWN KEY_LEFT_SHIFT
    KEY_RIGHT_SHIFT KEY_LEFT_CONTROL KEY_RIGHT_CONTROL KEY_LEFT_ALT KEY_RIGHT_ALT KEY_LEFT_SUPER
    KEY_RIGHT_SUPER KEY_MENU KEY_CAPS_LOCK KEY_NUM_LOCK KEY_SCROLL_LOCK KEY_PRINT_SCREEN KEY_PAUSE
    KEY_GRAVE KEY_MINUS KEY_EQUAL KEY_LEFT_BRACKET KEY_RIGHT_BRACKET KEY_BACKSLASH KEY_SEMICOLON
    KEY_APOSTROPHE KEY_COMMA KEY_PERIOD KEY_SLASH KEY_WORLD_1 KEY_WORLD_2 KEY_NUMPAD_0 KEY_NUMPAD_1
    KEY_NUMPAD_2 KEY_NUMPAD_3 KEY_NUMPAD_4 KEY_NUMPAD_5 KEY_NUMPAD_6 KEY_NUMPAD_7 KEY_NUMPAD_8
    KEY_NUMPAD_9 KEY_NUMPAD_DECIMAL KEY_NUMPAD_DIVIDE KEY_NUMPAD_MULTIPLY KEY_NUMPAD_SUBTRACT
    KEY_NUMPAD_ADD KEY_NUMPAD_ENTER KEY_NUMPAD_EQUAL

    MOUSE_LEFT MOUSE_RIGHT MOUSE_MIDDLE MOUSE_SCROLL_UP MOUSE_SCROLL_DOWN MOUSE_X_MINUS MOUSE_X_PLUS
    MOUSE_Y_MINUS MOUSE_Y_PLUS

    CONTROLLER_A CONTROLLER_B CONTROLLER_X CONTROLLER_Y CONTROLLER_START CONTROLLER_SELECT
    CONTROLLER_LB CONTROLLER_RB CONTROLLER_LT CONTROLLER_RT CONTROLLER_LS CONTROLLER_RS
    CONTROLLER_DPAD_UP CONTROLLER_DPAD_DOWN CONTROLLER_DPAD_LEFT CONTROLLER_DPAD_RIGHT
    CONTROLLER_LS_X_MINUS CONTROLLER_LS_X_PLUS CONTROLLER_LS_Y_MINUS CONTROLLER_LS_Y_PLUS
    CONTROLLER_RS_X_MINUS CONTROLLER_RS_X_PLUS CONTROLLER_RS_Y_MINUS CONTROLLER_RS_Y_PLUS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_agree_with_positions_and_devices() {
        for (index, &input) in Input::ALL.iter().enumerate() {
            let name = input.name();
            assert_eq!(
                (input.index(), Input::from_name(name)),
                (index, Some(input))
            );
            assert!(name.starts_with(match input.device() {
                Device::Keyboard => "KEY_",
                Device::Mouse => "MOUSE_",
                Device::Controller => "CONTROLLER_",
            }));
            let momentary = ["MOUSE_SCROLL", "MOUSE_X", "MOUSE_Y"];
            assert_eq!(
                input.is_momentary(),
                momentary.iter().any(|start| name.starts_with(start))
            );
        }
        assert_eq!(Input::from_name("key_a"), None);
    }
}
