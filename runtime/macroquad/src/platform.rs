//! What miniquad reports differently, or not at all, on each platform.

use gamelang_runtime::input::Input;
use macroquad::miniquad::KeyCode;

use crate::keys;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Linux,
    MacOs,
    Web,
    Windows,
}

impl Default for Platform {
    fn default() -> Self {
        if cfg!(windows) {
            Self::Windows
        } else if cfg!(target_os = "macos") {
            Self::MacOs
        } else if cfg!(target_family = "wasm") {
            Self::Web
        } else {
            Self::Linux
        }
    }
}

impl Platform {
    pub fn key(self, code: KeyCode) -> Option<Input> {
        keys::key(match (self, code) {
            // The key beside the left shift.
            (Self::Windows, KeyCode::World2) => KeyCode::World1,
            // The real apostrophe comes as `Unknown` there.
            (Self::Web, KeyCode::Apostrophe) => KeyCode::GraveAccent,
            _ => code,
        })
    }

    /// Whether the release of one key must stand for that of another, which will get none.
    pub fn also_releases(self, released: Input, held: Input) -> bool {
        use Input as I;
        let is_shift = |key| matches!(key, I::KEY_LEFT_SHIFT | I::KEY_RIGHT_SHIFT);
        let is_modifier = (I::KEY_LEFT_SHIFT..=I::KEY_RIGHT_SUPER).contains(&held);
        match self {
            Self::Windows => is_shift(released) && is_shift(held),
            Self::MacOs => {
                matches!(released, I::KEY_LEFT_SUPER | I::KEY_RIGHT_SUPER) && !is_modifier
            }
            Self::Linux | Self::Web => false,
        }
    }

    pub fn notches(self, reported: f32) -> f32 {
        // Where the size of a notch varies, half of the usual one or more is a whole notch. What is
        // less comes from a touchpad.
        let about = |usual: f32| match reported / usual {
            notches if notches.abs() >= 0.5 => notches.round(),
            fraction => fraction,
        };
        match self {
            Self::Windows => reported / 120.0,
            Self::MacOs => reported / 10.0,
            Self::Web => about(100.0),
            // X11 counts notches, one at a time, and Wayland measures a distance.
            Self::Linux if reported.abs() == 1.0 => reported,
            Self::Linux => about(15.0),
        }
    }
}

/// Whether a button may still be down. X11 and macOS report a release outside the window, and
/// Windows has to be asked.
#[cfg(not(windows))]
pub fn is_held(_: macroquad::miniquad::MouseButton) -> bool {
    true
}

#[cfg(windows)]
pub use windows::is_held;

/// Whether the window is known to have the focus, whatever miniquad has said. On macOS it reports
/// each move of the window as a loss of focus.
#[cfg(feature = "gamepad")]
pub fn has_focus() -> bool {
    cfg_select! {
        target_os = "macos" => { objc2_app_kit::NSRunningApplication::currentApplication().isActive() }
        _ => { false }
    }
}

#[cfg(windows)]
#[allow(
    unsafe_code,
    reason = "miniquad neither captures the mouse nor tells when it leaves"
)]
mod windows {
    use macroquad::miniquad::MouseButton;

    const SM_SWAPBUTTON: i32 = 23;
    const VK_LBUTTON: i32 = 1;
    const VK_RBUTTON: i32 = 2;
    const VK_MBUTTON: i32 = 4;

    // SAFETY: these are the signatures in `winuser.h`, and both functions take any number.
    #[link(name = "user32")]
    unsafe extern "system" {
        safe fn GetAsyncKeyState(key: i32) -> i16;
        safe fn GetSystemMetrics(index: i32) -> i32;
    }

    pub fn is_held(button: MouseButton) -> bool {
        // This asks for the physical buttons, which a left-handed player has swapped.
        let key = match (button, GetSystemMetrics(SM_SWAPBUTTON) != 0) {
            (MouseButton::Left, false) | (MouseButton::Right, true) => VK_LBUTTON,
            (MouseButton::Left, true) | (MouseButton::Right, false) => VK_RBUTTON,
            _ => VK_MBUTTON,
        };
        GetAsyncKeyState(key) < 0
    }
}

#[cfg(test)]
mod tests {
    use super::Platform::*;
    use super::*;

    #[test]
    fn a_notch_is_a_notch_everywhere() {
        let notches = [
            (Windows, 120.0),
            (MacOs, 10.0),
            (Linux, 1.0),
            (Linux, 10.0),
            (Linux, 15.0),
            (Web, 53.0),
            (Web, 100.0),
            (Web, 120.0),
        ];
        for (platform, notch) in notches {
            assert_eq!(
                [notch, -notch].map(|it| platform.notches(it)),
                [1.0, -1.0],
                "{notch}"
            );
        }
        assert_eq!([Web.notches(25.0), Windows.notches(60.0)], [0.25, 0.5]);
    }

    #[test]
    fn a_key_has_one_name_everywhere() {
        assert_eq!(Windows.key(KeyCode::World2), Linux.key(KeyCode::World1));
        assert_eq!(Web.key(KeyCode::Apostrophe), Some(Input::KEY_GRAVE));
    }
}
