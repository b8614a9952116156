//! From the symbols by which miniquad names keys on Linux back to their positions.

use gamelang_runtime::input::Input;

/// The keys that a layout moves, in runs of X11's codes: the first code, and each key's symbol on a
/// US keyboard.
const ROWS: [(u8, &str); 6] = [
    (10, "1234567890-="),
    (24, "qwertyuiop[]"),
    (38, "asdfghjkl;'`"),
    (51, "\\"),
    (52, "zxcvbnm,./"),
    (94, "<"),
];

/// Without a server to ask, it leaves each key as it is.
#[derive(Default)]
pub struct Layout {
    /// Each key's code, its position, and what miniquad calls it, if anything.
    keys: Vec<(u8, Input, Option<Input>)>,
    server: Option<server::Server>,
}

impl Layout {
    pub fn open() -> Self {
        let server = server::Server::open();
        let symbols = server.as_ref().and_then(server::Server::symbols);
        Self {
            keys: keys(&symbols.unwrap_or_default()),
            server,
        }
    }

    /// Follows a change of layout.
    pub fn refresh(&mut self) {
        if let Some(server) = self.server.as_ref().filter(|it| it.has_changed()) {
            self.keys = keys(&server.symbols().unwrap_or_default());
        }
    }

    /// The position of the key that miniquad calls so.
    pub fn position(&self, named: Input) -> Input {
        let key = self.keys.iter().find(|key| key.2 == Some(named));
        key.map_or(named, |key| key.1)
    }

    /// The keys that miniquad has no name for, such as `é`, and whether each is down.
    pub fn nameless(&self) -> Vec<(Input, bool)> {
        let Some(down) = self.server.as_ref().and_then(server::Server::keys_down) else {
            return Vec::new();
        };
        let is_down = |code: u8| down[usize::from(code / 8)] >> (code % 8) & 1 == 1;
        let keys = self.keys.iter().filter(|key| key.2.is_none());
        keys.map(|&(code, position, _)| (position, is_down(code)))
            .collect()
    }
}

/// `symbols` has the unshifted symbol of each code.
fn keys(symbols: &[u32]) -> Vec<(u8, Input, Option<Input>)> {
    // A remote server may number its keys in another way, which Return and the space bar would show.
    if symbols.len() <= 94 || (symbols[36], symbols[65]) != (0xff0d, 0x20) {
        return Vec::new();
    }
    let rows = ROWS
        .iter()
        .flat_map(|&(first, row)| (first..).zip(row.chars()));
    let key = |(code, us): (u8, char)| {
        let symbol = char::from_u32(symbols[usize::from(code)]);
        Some((code, named(us)?, symbol.and_then(named)))
    };
    rows.filter_map(key).collect()
}

/// What miniquad calls the key with this symbol.
fn named(symbol: char) -> Option<Input> {
    Some(match symbol {
        'a'..='z' | '0'..='9' => Input::from_name(&format!("KEY_{}", symbol.to_ascii_uppercase()))?,
        '-' => Input::KEY_MINUS,
        '=' => Input::KEY_EQUAL,
        '[' => Input::KEY_LEFT_BRACKET,
        ']' => Input::KEY_RIGHT_BRACKET,
        ';' => Input::KEY_SEMICOLON,
        '\'' => Input::KEY_APOSTROPHE,
        '`' => Input::KEY_GRAVE,
        '\\' => Input::KEY_BACKSLASH,
        ',' => Input::KEY_COMMA,
        '.' => Input::KEY_PERIOD,
        '/' => Input::KEY_SLASH,
        '<' => Input::KEY_WORLD_1,
        _ => return None,
    })
}

#[cfg(target_os = "linux")]
mod server {
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::ConnectionExt;
    use x11rb::rust_connection::RustConnection;

    /// The X server that has the window.
    pub struct Server(RustConnection);

    impl Server {
        pub fn open() -> Option<Self> {
            Some(Self(x11rb::connect(None).ok()?.0))
        }

        pub fn symbols(&self) -> Option<Vec<u32>> {
            let (first, last) = (self.0.setup().min_keycode, self.0.setup().max_keycode);
            let request =
                (self.0).get_keyboard_mapping(first, last.checked_sub(first)?.saturating_add(1));
            let mapping = request.ok()?.reply().ok()?;
            let unshifted = mapping
                .keysyms
                .iter()
                .step_by(mapping.keysyms_per_keycode.max(1).into());
            Some((0..first).map(|_| 0).chain(unshifted.copied()).collect())
        }

        /// A client that has asked for no events gets only those of a new mapping.
        pub fn has_changed(&self) -> bool {
            std::iter::from_fn(|| self.0.poll_for_event().ok()?).count() > 0
        }

        /// A bit for each code.
        pub fn keys_down(&self) -> Option<[u8; 32]> {
            Some(self.0.query_keymap().ok()?.reply().ok()?.keys)
        }
    }
}

/// Elsewhere miniquad names keys by their positions.
#[cfg(not(target_os = "linux"))]
mod server {
    pub enum Server {}

    impl Server {
        pub fn open() -> Option<Self> {
            None
        }

        pub fn symbols(&self) -> Option<Vec<u32>> {
            match *self {}
        }

        pub fn has_changed(&self) -> bool {
            match *self {}
        }

        pub fn keys_down(&self) -> Option<[u8; 32]> {
            match *self {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_french_keyboard_has_its_keys_where_a_us_one_has() {
        let mut symbols = [0; 256];
        for (first, row) in [
            (10, "&é\"'(-"),
            (24, "azerty"),
            (36, "\u{ff0d}"),
            (38, "qsdf"),
            (52, "wxc"),
            (65, " "),
        ] {
            for (symbol, written) in symbols[first..].iter_mut().zip(row.chars()) {
                *symbol = written.into();
            }
        }
        let layout = Layout {
            keys: keys(&symbols),
            server: None,
        };
        let named = [
            Input::KEY_Z,
            Input::KEY_Q,
            Input::KEY_S,
            Input::KEY_MINUS,
            Input::KEY_UP,
        ];
        let positions = [
            Input::KEY_W,
            Input::KEY_A,
            Input::KEY_S,
            Input::KEY_6,
            Input::KEY_UP,
        ];
        assert_eq!(named.map(|key| layout.position(key)), positions);
        assert!(layout.keys.contains(&(11, Input::KEY_2, None)));

        symbols.rotate_right(1);
        assert_eq!(keys(&symbols), []);
    }
}
