//! miniquad's names for keys and mouse buttons, as the language's.

use gamelang_runtime::input::Input;
use macroquad::miniquad::{KeyCode, MouseButton};

pub fn key(code: KeyCode) -> Option<Input> {
    KEYS.iter()
        .find(|(known, _)| *known == code)
        .map(|&(_, input)| input)
}

pub fn mouse_button(button: MouseButton) -> Option<Input> {
    match button {
        MouseButton::Left => Some(Input::MOUSE_LEFT),
        MouseButton::Right => Some(Input::MOUSE_RIGHT),
        MouseButton::Middle => Some(Input::MOUSE_MIDDLE),
        MouseButton::Unknown => None,
    }
}

const KEYS: &[(KeyCode, Input)] = &[
    (KeyCode::A, Input::KEY_A),
    (KeyCode::B, Input::KEY_B),
    (KeyCode::C, Input::KEY_C),
    (KeyCode::D, Input::KEY_D),
    (KeyCode::E, Input::KEY_E),
    (KeyCode::F, Input::KEY_F),
    (KeyCode::G, Input::KEY_G),
    (KeyCode::H, Input::KEY_H),
    (KeyCode::I, Input::KEY_I),
    (KeyCode::J, Input::KEY_J),
    (KeyCode::K, Input::KEY_K),
    (KeyCode::L, Input::KEY_L),
    (KeyCode::M, Input::KEY_M),
    (KeyCode::N, Input::KEY_N),
    (KeyCode::O, Input::KEY_O),
    (KeyCode::P, Input::KEY_P),
    (KeyCode::Q, Input::KEY_Q),
    (KeyCode::R, Input::KEY_R),
    (KeyCode::S, Input::KEY_S),
    (KeyCode::T, Input::KEY_T),
    (KeyCode::U, Input::KEY_U),
    (KeyCode::V, Input::KEY_V),
    (KeyCode::W, Input::KEY_W),
    (KeyCode::X, Input::KEY_X),
    (KeyCode::Y, Input::KEY_Y),
    (KeyCode::Z, Input::KEY_Z),
    (KeyCode::Key0, Input::KEY_0),
    (KeyCode::Key1, Input::KEY_1),
    (KeyCode::Key2, Input::KEY_2),
    (KeyCode::Key3, Input::KEY_3),
    (KeyCode::Key4, Input::KEY_4),
    (KeyCode::Key5, Input::KEY_5),
    (KeyCode::Key6, Input::KEY_6),
    (KeyCode::Key7, Input::KEY_7),
    (KeyCode::Key8, Input::KEY_8),
    (KeyCode::Key9, Input::KEY_9),
    (KeyCode::F1, Input::KEY_F1),
    (KeyCode::F2, Input::KEY_F2),
    (KeyCode::F3, Input::KEY_F3),
    (KeyCode::F4, Input::KEY_F4),
    (KeyCode::F5, Input::KEY_F5),
    (KeyCode::F6, Input::KEY_F6),
    (KeyCode::F7, Input::KEY_F7),
    (KeyCode::F8, Input::KEY_F8),
    (KeyCode::F9, Input::KEY_F9),
    (KeyCode::F10, Input::KEY_F10),
    (KeyCode::F11, Input::KEY_F11),
    (KeyCode::F12, Input::KEY_F12),
    (KeyCode::F13, Input::KEY_F13),
    (KeyCode::F14, Input::KEY_F14),
    (KeyCode::F15, Input::KEY_F15),
    (KeyCode::F16, Input::KEY_F16),
    (KeyCode::F17, Input::KEY_F17),
    (KeyCode::F18, Input::KEY_F18),
    (KeyCode::F19, Input::KEY_F19),
    (KeyCode::F20, Input::KEY_F20),
    (KeyCode::F21, Input::KEY_F21),
    (KeyCode::F22, Input::KEY_F22),
    (KeyCode::F23, Input::KEY_F23),
    (KeyCode::F24, Input::KEY_F24),
    (KeyCode::Up, Input::KEY_UP),
    (KeyCode::Down, Input::KEY_DOWN),
    (KeyCode::Left, Input::KEY_LEFT),
    (KeyCode::Right, Input::KEY_RIGHT),
    (KeyCode::Space, Input::KEY_SPACE),
    (KeyCode::Enter, Input::KEY_ENTER),
    (KeyCode::Escape, Input::KEY_ESCAPE),
    (KeyCode::Tab, Input::KEY_TAB),
    (KeyCode::Backspace, Input::KEY_BACKSPACE),
    (KeyCode::Insert, Input::KEY_INSERT),
    (KeyCode::Delete, Input::KEY_DELETE),
    (KeyCode::Home, Input::KEY_HOME),
    (KeyCode::End, Input::KEY_END),
    (KeyCode::PageUp, Input::KEY_PAGE_UP),
    (KeyCode::PageDown, Input::KEY_PAGE_DOWN),
    (KeyCode::LeftShift, Input::KEY_LEFT_SHIFT),
    (KeyCode::RightShift, Input::KEY_RIGHT_SHIFT),
    (KeyCode::LeftControl, Input::KEY_LEFT_CONTROL),
    (KeyCode::RightControl, Input::KEY_RIGHT_CONTROL),
    (KeyCode::LeftAlt, Input::KEY_LEFT_ALT),
    (KeyCode::RightAlt, Input::KEY_RIGHT_ALT),
    (KeyCode::LeftSuper, Input::KEY_LEFT_SUPER),
    (KeyCode::RightSuper, Input::KEY_RIGHT_SUPER),
    (KeyCode::Menu, Input::KEY_MENU),
    (KeyCode::CapsLock, Input::KEY_CAPS_LOCK),
    (KeyCode::NumLock, Input::KEY_NUM_LOCK),
    (KeyCode::ScrollLock, Input::KEY_SCROLL_LOCK),
    (KeyCode::PrintScreen, Input::KEY_PRINT_SCREEN),
    (KeyCode::Pause, Input::KEY_PAUSE),
    (KeyCode::GraveAccent, Input::KEY_GRAVE),
    (KeyCode::Minus, Input::KEY_MINUS),
    (KeyCode::Equal, Input::KEY_EQUAL),
    (KeyCode::LeftBracket, Input::KEY_LEFT_BRACKET),
    (KeyCode::RightBracket, Input::KEY_RIGHT_BRACKET),
    (KeyCode::Backslash, Input::KEY_BACKSLASH),
    (KeyCode::Semicolon, Input::KEY_SEMICOLON),
    (KeyCode::Apostrophe, Input::KEY_APOSTROPHE),
    (KeyCode::Comma, Input::KEY_COMMA),
    (KeyCode::Period, Input::KEY_PERIOD),
    (KeyCode::Slash, Input::KEY_SLASH),
    (KeyCode::World1, Input::KEY_WORLD_1),
    (KeyCode::World2, Input::KEY_WORLD_2),
    (KeyCode::Kp0, Input::KEY_NUMPAD_0),
    (KeyCode::Kp1, Input::KEY_NUMPAD_1),
    (KeyCode::Kp2, Input::KEY_NUMPAD_2),
    (KeyCode::Kp3, Input::KEY_NUMPAD_3),
    (KeyCode::Kp4, Input::KEY_NUMPAD_4),
    (KeyCode::Kp5, Input::KEY_NUMPAD_5),
    (KeyCode::Kp6, Input::KEY_NUMPAD_6),
    (KeyCode::Kp7, Input::KEY_NUMPAD_7),
    (KeyCode::Kp8, Input::KEY_NUMPAD_8),
    (KeyCode::Kp9, Input::KEY_NUMPAD_9),
    (KeyCode::KpDecimal, Input::KEY_NUMPAD_DECIMAL),
    (KeyCode::KpDivide, Input::KEY_NUMPAD_DIVIDE),
    (KeyCode::KpMultiply, Input::KEY_NUMPAD_MULTIPLY),
    (KeyCode::KpSubtract, Input::KEY_NUMPAD_SUBTRACT),
    (KeyCode::KpAdd, Input::KEY_NUMPAD_ADD),
    (KeyCode::KpEnter, Input::KEY_NUMPAD_ENTER),
    (KeyCode::KpEqual, Input::KEY_NUMPAD_EQUAL),
];

#[cfg(test)]
mod tests {
    use gamelang_runtime::input::Device;

    use super::*;

    #[test]
    fn every_key_of_the_language_can_be_pressed() {
        let reached = KEYS.iter().filter_map(|&(code, _)| key(code));
        let keyboard = Input::ALL
            .iter()
            .copied()
            .filter(|input| input.device() == Device::Keyboard);
        assert_eq!(Vec::from_iter(reached), Vec::from_iter(keyboard));
    }
}
