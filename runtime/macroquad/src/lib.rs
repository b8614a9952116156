//! Feeds a GameLang game its keyboard, mouse and controllers from macroquad.
//!
//! ```no_run
//! # async fn play(controls: &mut gamelang_runtime::input::Controls) {
//! let mut adapter = gamelang_macroquad::Adapter::new();
//! loop {
//!     adapter.feed(controls);
//!     // Advance the game by `frame_time()`, and draw it here.
//!     macroquad::window::next_frame().await;
//! }
//! # }
//! ```
//!
//! In live mode, [`ReloadOverlay`] draws what came of each edit.
//!
//! With the feature `gamepad`, each controller goes to the lowest player who has none, and stays
//! theirs until it is unplugged.

#![warn(missing_debug_implementations, missing_docs)]

mod display;
#[cfg(feature = "gamepad")]
mod gamepads;
mod keys;
mod layout;
mod overlay;
mod platform;
mod window;

use std::fmt;
use std::time::Duration;

use gamelang_runtime::input::Controls;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};

pub use display::has_display;
pub use overlay::ReloadOverlay;

/// How long the last frame took, for `Game::advance`. macroquad measures by the system's clock, so
/// its own figure is negative when that is set back. This is then zero.
pub fn frame_time() -> Duration {
    Duration::try_from_secs_f32(macroquad::time::get_frame_time()).unwrap_or_default()
}

/// Passes a window's input to a game. Make one for the window's whole life, and feed it in every
/// frame: macroquad keeps events for it until they are taken.
pub struct Adapter {
    subscriber: usize,
    window: window::Window,
    #[cfg(feature = "gamepad")]
    gamepads: Option<gamepads::Gamepads>,
}

impl Adapter {
    /// Starts listening. The keyboard and the mouse go to player 0.
    ///
    /// # Panics
    ///
    /// Like macroquad's own functions, if its window is not open yet.
    pub fn new() -> Self {
        let mut window = window::Window::default();
        window.layout = layout::Layout::open();
        Self {
            subscriber: register_input_subscriber(),
            window,
            #[cfg(feature = "gamepad")]
            gamepads: gamepads::Gamepads::open(),
        }
    }

    /// Gives the keyboard to every player, for games in which they bind different keys of it.
    #[must_use]
    pub fn with_shared_keyboard(mut self) -> Self {
        self.window.shared_keyboard = true;
        self
    }

    /// Passes on all that has happened since the last call, in order. `Mouse.position` is in the
    /// coordinates of macroquad's `mouse_position`.
    pub fn feed(&mut self, controls: &mut Controls) {
        let scale = macroquad::miniquad::window::dpi_scale();
        self.window.layout.refresh();
        let mut feed = window::Feed {
            window: &mut self.window,
            controls,
            scale,
            ends_down: macroquad::input::is_mouse_button_down,
        };
        repeat_all_miniquad_input(&mut feed, self.subscriber);
        feed.finish(macroquad::input::mouse_position().into(), platform::is_held);
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.feed(
                controls,
                !self.window.in_background || platform::has_focus(),
            );
        }
    }
}

impl Default for Adapter {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Adapter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Adapter")
            .field("shares_keyboard", &self.window.shared_keyboard)
            .finish_non_exhaustive()
    }
}
