//! The keyboard, the mouse and the focus.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_input::keyboard::{KeyboardFocusLost, KeyboardInput};
use bevy_input::mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit, MouseWheel};
use bevy_window::{CursorMoved, Ime, WindowEvent};
use gamelang_runtime::Input;
use gamelang_runtime::input::adapter::is_text;

use super::{Report, keys};

/// bevy_winit writes each event twice: as a message of its own type, and as a `WindowEvent`. Only
/// those have the order across types, and only the former have what tests and other plugins send.
#[derive(SystemParam)]
pub struct WindowMessages<'w, 's> {
    order: MessageReader<'w, 's, WindowEvent>,
    keys: MessageReader<'w, 's, KeyboardInput>,
    composed: MessageReader<'w, 's, Ime>,
    buttons: MessageReader<'w, 's, MouseButtonInput>,
    wheel: MessageReader<'w, 's, MouseWheel>,
    losses: MessageReader<'w, 's, KeyboardFocusLost>,
    cursor: MessageReader<'w, 's, CursorMoved>,
    motion: MessageReader<'w, 's, MouseMotion>,
}

/// The keys that are down.
#[derive(Default)]
pub struct Keyboard(BTreeSet<Input>);

impl WindowMessages<'_, '_> {
    pub(super) fn read(&mut self, keyboard: &mut Keyboard, reports: &mut Vec<Report>) {
        let (mut keys, mut composed) = (self.keys.read(), self.composed.read());
        let (mut buttons, mut wheel) = (self.buttons.read(), self.wheel.read());
        let mut losses = self.losses.read();
        for event in self.order.read() {
            match event {
                WindowEvent::KeyboardInput(_) => keyboard.keys(keys.next(), reports),
                WindowEvent::Ime(_) => reports.extend(composed.next().and_then(commit)),
                WindowEvent::MouseButtonInput(_) => reports.extend(buttons.next().and_then(click)),
                WindowEvent::MouseWheel(_) => reports.extend(wheel.next().map(scroll)),
                WindowEvent::KeyboardFocusLost(_) => keyboard.lose(losses.next(), reports),
                _ => {}
            }
        }
        keyboard.keys(keys, reports);
        reports.extend(composed.filter_map(commit));
        reports.extend(buttons.filter_map(click));
        reports.extend(wheel.map(scroll));
        keyboard.lose(losses.last(), reports);
        // A tick sees only the last position and the sum of the motion, so their order does not
        // matter.
        reports.extend((self.cursor.read().last()).map(|moved| Report::Pointer(moved.position)));
        reports.extend(self.motion.read().map(|moved| Report::Motion(moved.delta)));
    }
}

impl Keyboard {
    fn keys<'a>(
        &mut self,
        messages: impl IntoIterator<Item = &'a KeyboardInput>,
        reports: &mut Vec<Report>,
    ) {
        for message in messages {
            let is_down = message.state.is_pressed();
            // A held key sends more presses, which type again and press nothing.
            match keys::key(message.key_code) {
                Some(key) if is_down && self.0.insert(key) => reports.push(Report::Key(key, 1.0)),
                Some(key) if !is_down && self.0.remove(&key) => reports.push(Report::Key(key, 0.0)),
                _ => {}
            }
            if let Some(text) = message.text.as_ref().filter(|_| is_down) {
                let typed = text.chars().filter(|it| is_text(*it, self.modifiers()));
                reports.push(Report::Text(typed.collect()));
            }
        }
    }

    /// Bevy sends this when no window of the app has the focus any more.
    fn lose(&mut self, loss: Option<&KeyboardFocusLost>, reports: &mut Vec<Report>) {
        if loss.is_some() {
            self.0.clear();
            reports.push(Report::FocusLost);
        }
    }

    fn modifiers(&self) -> [bool; 3] {
        [
            [Input::KEY_LEFT_CONTROL, Input::KEY_RIGHT_CONTROL],
            [Input::KEY_LEFT_ALT, Input::KEY_RIGHT_ALT],
            [Input::KEY_LEFT_SUPER, Input::KEY_RIGHT_SUPER],
        ]
        .map(|sides| sides.iter().any(|key| self.0.contains(key)))
    }
}

fn commit(message: &Ime) -> Option<Report> {
    match message {
        Ime::Commit { value, .. } => Some(Report::Text(value.clone())),
        _ => None,
    }
}

fn click(message: &MouseButtonInput) -> Option<Report> {
    let level = message.state.is_pressed().into();
    keys::mouse_button(message.button).map(|button| Report::Button(button, level, 0))
}

/// Wheels count lines, and touchpads pixels. Up is positive.
fn scroll(message: &MouseWheel) -> Report {
    Report::Scroll(match message.unit {
        MouseScrollUnit::Line => message.y,
        MouseScrollUnit::Pixel => message.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
    })
}
