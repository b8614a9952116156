//! The window's events: keyboard, mouse and focus.

use std::collections::BTreeSet;

use gamelang_runtime::input::adapter::is_text;
use gamelang_runtime::input::{Controls, Input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

use crate::keys;

/// What has to be remembered from one event to the next.
#[derive(Default)]
pub struct Window {
    pub shared_keyboard: bool,
    pub in_background: bool,
    keys: BTreeSet<Input>,
    pointer: Option<[f32; 2]>,
}

/// Takes one frame's events.
pub struct Feed<'a> {
    pub window: &'a mut Window,
    pub controls: &'a mut Controls,
    /// Physical pixels for each logical one.
    pub scale: f32,
}

/// What miniquad reports for one notch of the wheel.
const NOTCH: f32 = if cfg!(any(windows, target_arch = "wasm32")) {
    120.0
} else if cfg!(target_os = "macos") {
    10.0
} else {
    1.0
};

impl Feed<'_> {
    fn set_key(&mut self, key: Input, level: f32) {
        let players = if self.window.shared_keyboard {
            self.controls.players()
        } else {
            1
        };
        for player in 0..players {
            self.controls.set_level_for(key, level, player);
        }
    }

    fn set_button(&mut self, button: MouseButton, level: f32, [x, y]: [f32; 2]) {
        self.mouse_motion_event(x, y);
        if let Some(input) = keys::mouse_button(button) {
            self.controls.set_level(input, level);
        }
    }
}

impl EventHandler for Feed<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    // The repeat flag is no guide: on X11 it is set on a real press if the key's last release went
    // to another window.
    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, _repeat: bool) {
        if let Some(key) = keys::key(code)
            && self.window.keys.insert(key)
        {
            self.set_key(key, 1.0);
        }
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        if let Some(key) = keys::key(code) {
            self.window.keys.remove(&key);
            self.set_key(key, 0.0);
        }
    }

    fn char_event(&mut self, character: char, held: KeyMods, _repeat: bool) {
        if is_text(character, [held.ctrl, held.alt, held.logo]) {
            self.controls.type_text(character.encode_utf8(&mut [0; 4]));
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        let [x, y] = [x / self.scale, y / self.scale];
        if let Some([old_x, old_y]) = self.window.pointer.replace([x, y]) {
            self.controls.move_pointer([x - old_x, y - old_y].into());
        }
        self.controls.set_pointer([x, y].into());
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.set_button(button, 1.0, [x, y]);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.set_button(button, 0.0, [x, y]);
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.controls.scroll(y / NOTCH);
    }

    /// miniquad calls this for any loss of focus.
    fn window_minimized_event(&mut self) {
        self.window.in_background = true;
        self.window.keys.clear();
        self.window.pointer = None;
        self.controls.release_all();
    }

    fn window_restored_event(&mut self) {
        self.window.in_background = false;
    }
}

#[cfg(test)]
mod tests {
    use gamelang_runtime::input::{Action, Kind, Table};

    use super::*;

    const PLAIN: KeyMods = KeyMods {
        shift: false,
        ctrl: false,
        alt: false,
        logo: false,
    };

    /// Runs one frame's events in a game whose actions are these three inputs as events.
    fn frame(
        mut window: Window,
        events: impl FnOnce(&mut Feed<'_>),
    ) -> (Vec<(usize, i32)>, Controls) {
        let inputs = [Input::KEY_A, Input::MOUSE_LEFT, Input::MOUSE_SCROLL_DOWN];
        let actions = inputs.map(|input| Action::new(input.name(), Kind::Event).bind(input));
        let mut controls = Controls::new(Table::new(2, [], actions));
        events(&mut Feed {
            window: &mut window,
            controls: &mut controls,
            scale: 2.0,
        });
        (controls.sample(&[]).to_vec(), controls)
    }

    #[test]
    fn taps_within_a_frame_arrive_in_order() {
        let (raised, controls) = frame(Window::default(), |feed| {
            feed.mouse_motion_event(100.0, 100.0);
            feed.key_down_event(KeyCode::A, PLAIN, false);
            feed.key_down_event(KeyCode::A, PLAIN, true);
            feed.key_up_event(KeyCode::A, PLAIN);
            feed.mouse_wheel_event(0.0, -NOTCH);
            feed.mouse_button_down_event(MouseButton::Left, 120.0, 90.0);
            feed.key_down_event(KeyCode::A, PLAIN, false);
        });
        assert_eq!(raised, [(0, 0), (2, 0), (1, 0), (0, 0)]);
        assert_eq!(controls.mouse_position().to_array(), [60.0, 45.0]);
        assert_eq!(controls.mouse_delta().to_array(), [10.0, -5.0]);
    }

    #[test]
    fn a_key_released_in_another_window_can_be_pressed_again() {
        let (raised, _) = frame(
            Window {
                shared_keyboard: true,
                ..Window::default()
            },
            |feed| {
                feed.key_down_event(KeyCode::A, PLAIN, false);
                feed.window_minimized_event();
                feed.window_restored_event();
                feed.key_down_event(KeyCode::A, PLAIN, true);
            },
        );
        assert_eq!(raised, [(0, 0), (0, 1), (0, 0), (0, 1)]);
    }

    #[test]
    fn only_printable_characters_are_text() {
        let (_, controls) = frame(Window::default(), |feed| {
            "ö\r\u{8}\u{f700} "
                .chars()
                .for_each(|typed| feed.char_event(typed, PLAIN, false));
            feed.char_event(
                'c',
                KeyMods {
                    ctrl: true,
                    ..PLAIN
                },
                false,
            );
            feed.char_event(
                '@',
                KeyMods {
                    ctrl: true,
                    alt: true,
                    ..PLAIN
                },
                false,
            );
        });
        assert_eq!(controls.text(), "ö @");
    }
}
