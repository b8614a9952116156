//! The window's events: keyboard, mouse and focus.

use std::collections::BTreeSet;

use gamelang_runtime::input::adapter::is_text;
use gamelang_runtime::input::{Controls, Input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

use crate::keys;
use crate::layout::Layout;
use crate::platform::Platform;

/// What has to be remembered from one event to the next.
#[derive(Default)]
pub struct Window {
    pub shared_keyboard: bool,
    pub in_background: bool,
    pub layout: Layout,
    platform: Platform,
    keys: BTreeSet<Input>,
    buttons: Vec<MouseButton>,
    /// Whether a button has changed in this frame.
    was_clicked: bool,
    pointer: Option<[f32; 2]>,
}

/// Takes one frame's events.
pub struct Feed<'a> {
    pub window: &'a mut Window,
    pub controls: &'a mut Controls,
    /// Physical pixels for each logical one.
    pub scale: f32,
    /// Whether macroquad has a button as down after the frame's last event.
    pub ends_down: fn(MouseButton) -> bool,
}

impl Feed<'_> {
    /// Makes up for what no event tells, from the mouse's present state.
    pub fn finish(&mut self, pointer: [f32; 2], is_held: impl Fn(MouseButton) -> bool) {
        if std::mem::take(&mut self.window.was_clicked)
            && self.window.pointer.replace(pointer) != Some(pointer)
        {
            self.controls.set_pointer(pointer.into());
        }
        for button in self.window.buttons.clone() {
            if !is_held(button) {
                self.release_button(button);
            }
        }
    }

    fn key_event(&mut self, code: KeyCode, is_down: bool) {
        let Window {
            layout, platform, ..
        } = &*self.window;
        let Some(key) = platform.key(code).map(|key| layout.position(key)) else {
            for (key, is_down) in layout.nameless() {
                self.set_key(key, is_down);
            }
            return;
        };
        if !is_down {
            // Windows tells only of this key's release.
            if key == Input::KEY_PRINT_SCREEN {
                self.set_key(key, true);
            }
            for held in self.window.keys.clone() {
                if self.window.platform.also_releases(key, held) {
                    self.set_key(held, false);
                }
            }
        }
        self.set_key(key, is_down);
    }

    // The repeat flag is no guide: on X11 it is set on a real press if the key's last release went
    // to another window.
    fn set_key(&mut self, key: Input, is_down: bool) {
        let keys = &mut self.window.keys;
        let is_news = if is_down {
            keys.insert(key)
        } else {
            keys.remove(&key)
        };
        let players = if self.window.shared_keyboard {
            self.controls.players()
        } else {
            1
        };
        if is_news {
            (0..players).for_each(|it| self.controls.set_level_for(key, is_down.into(), it));
        }
    }

    fn release_button(&mut self, button: MouseButton) {
        self.window.was_clicked = true;
        if let Some(input) = keys::mouse_button(button)
            && self.window.buttons.contains(&button)
        {
            self.window.buttons.retain(|&held| held != button);
            self.controls.release(input);
        }
    }
}

impl EventHandler for Feed<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, _repeat: bool) {
        self.key_event(code, true);
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.key_event(code, false);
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

    // With a grabbed cursor a click comes with the real position, and motion with one that adds up
    // without bounds. So a click's is left to `finish`.
    fn mouse_button_down_event(&mut self, button: MouseButton, _: f32, _: f32) {
        // If it is down already, its release went unseen.
        self.release_button(button);
        if let Some(input) = keys::mouse_button(button) {
            self.window.buttons.push(button);
            self.controls.press(input);
        }
    }

    // A drag that comes back into the window is reported as a release too. A real one of a button
    // that ends down has a press after it, which makes up for it.
    fn mouse_button_up_event(&mut self, button: MouseButton, _: f32, _: f32) {
        if !(self.ends_down)(button) {
            self.release_button(button);
        }
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.controls.scroll(self.window.platform.notches(y));
    }

    /// miniquad calls this for any loss of focus.
    fn window_minimized_event(&mut self) {
        self.window.in_background = true;
        self.window.keys.clear();
        self.window.buttons.clear();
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
            ends_down: |_| false,
        });
        (controls.sample(&[]).to_vec(), controls)
    }

    fn on(platform: Platform) -> Window {
        Window {
            platform,
            ..Window::default()
        }
    }

    #[test]
    fn a_click_with_a_grabbed_cursor_is_no_motion() {
        let (_, controls) = frame(Window::default(), |feed| {
            feed.mouse_motion_event(5000.0, 0.0);
            feed.mouse_button_down_event(MouseButton::Left, 400.0, 300.0);
            feed.mouse_button_up_event(MouseButton::Left, 400.0, 300.0);
            feed.mouse_motion_event(5002.0, 0.0);
            feed.finish([2501.0, 0.0], |_| false);
        });
        assert_eq!(controls.mouse_delta().to_array(), [1.0, 0.0]);
    }

    #[test]
    fn a_button_that_is_let_go_outside_the_window_goes_up() {
        let (_, mut controls) = frame(Window::default(), |feed| {
            feed.mouse_button_down_event(MouseButton::Left, 20.0, 10.0);
            feed.finish([10.0, 5.0], |_| false);
        });
        assert_eq!(controls.mouse_position().to_array(), [10.0, 5.0]);
        controls.sample(&[]);
        assert!(!controls.action(1).down());

        let (raised, _) = frame(Window::default(), |feed| {
            for _ in 0..2 {
                feed.mouse_button_down_event(MouseButton::Left, 0.0, 0.0);
                feed.finish([0.0; 2], |_| true);
            }
        });
        assert_eq!(raised, [(1, 0); 2]);
    }

    #[test]
    fn a_drag_lasts_when_it_leaves_the_window_and_comes_back() {
        let (raised, mut controls) = frame(Window::default(), |feed| {
            feed.ends_down = |_| true;
            feed.mouse_button_down_event(MouseButton::Left, 0.0, 0.0);
            feed.mouse_button_up_event(MouseButton::Left, 0.0, 0.0);
            feed.finish([0.0; 2], |_| true);
        });
        controls.sample(&[]);
        assert_eq!((raised.len(), controls.action(1).down()), (1, true));
    }

    #[test]
    fn a_key_pressed_with_command_goes_up_with_it() {
        for (platform, presses) in [(Platform::MacOs, 2), (Platform::Linux, 1)] {
            let (raised, _) = frame(on(platform), |feed| {
                feed.key_down_event(KeyCode::LeftSuper, PLAIN, false);
                feed.key_down_event(KeyCode::A, PLAIN, false);
                feed.key_up_event(KeyCode::LeftSuper, PLAIN);
                feed.key_down_event(KeyCode::A, PLAIN, false);
            });
            assert_eq!(raised.len(), presses);
        }
    }

    #[test]
    fn taps_within_a_frame_arrive_in_order() {
        let (raised, controls) = frame(on(Platform::Windows), |feed| {
            feed.mouse_motion_event(100.0, 100.0);
            feed.key_down_event(KeyCode::A, PLAIN, false);
            feed.key_down_event(KeyCode::A, PLAIN, true);
            feed.key_up_event(KeyCode::A, PLAIN);
            feed.mouse_wheel_event(0.0, -120.0);
            feed.mouse_motion_event(120.0, 90.0);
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
