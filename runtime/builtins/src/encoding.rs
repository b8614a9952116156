//! From a file's bytes to its text, for programs and for stored bindings.

use std::fmt;

/// Reads UTF-8, or UTF-16 with a byte-order mark. The text has no mark, and its lines end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return Err(DecodeError::Utf32),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => utf8(rest)?,
    };
    Ok(with_plain_line_ends(&text))
}

/// Why bytes are not text that [`decode`] can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeError {
    /// Some other encoding, such as Windows-1252.
    NotUtf8 {
        /// The first line that is not UTF-8, counted from 1.
        line: usize,
    },
    /// There are zero bytes, as in UTF-16 without a byte-order mark.
    ZeroBytes,
    /// The mark says UTF-16, but the rest is not.
    BrokenUtf16,
    /// The mark says UTF-32.
    Utf32,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotUtf8 { line } => {
                write!(formatter, "line {line} is in an encoding other than UTF-8")
            }
            Self::ZeroBytes => write!(
                formatter,
                "it is not text, or is UTF-16 without a byte-order mark"
            ),
            Self::BrokenUtf16 => write!(formatter, "it starts as UTF-16 but is damaged"),
            Self::Utf32 => write!(formatter, "it is UTF-32"),
        }?;
        formatter.write_str("; save the file as UTF-8")
    }
}

impl std::error::Error for DecodeError {}

fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn utf8(bytes: &[u8]) -> Result<String, DecodeError> {
    if bytes.contains(&0) {
        return Err(DecodeError::ZeroBytes);
    }
    str::from_utf8(bytes).map(String::from).map_err(|error| {
        let before = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        let line = with_plain_line_ends(&before).split('\n').count();
        DecodeError::NotUtf8 { line }
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (pairs, []) = bytes.as_chunks() else {
        return Err(DecodeError::BrokenUtf16);
    };
    let characters = char::decode_utf16(pairs.iter().copied().map(unit));
    characters
        .collect::<Result<_, _>>()
        .map_err(|_| DecodeError::BrokenUtf16)
}

#[cfg(test)]
mod tests {
    use super::{DecodeError, decode};

    #[test]
    fn every_way_to_save_gives_the_same_text() {
        let text = "// größe 🚀\nevent a\n";
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), windows.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).as_deref(), Ok(text));
        }
    }

    #[test]
    fn other_encodings_are_named() {
        assert_eq!(
            decode(b"event a\n// gr\xF6\xDFe"),
            Err(DecodeError::NotUtf8 { line: 2 })
        );
        assert_eq!(decode(b"\r\r\x9A"), Err(DecodeError::NotUtf8 { line: 3 }));
        assert_eq!(decode(b"e\0v\0"), Err(DecodeError::ZeroBytes));
        assert_eq!(decode(b"\xFF\xFEe\0v"), Err(DecodeError::BrokenUtf16));
        assert_eq!(decode(b"\xFF\xFE\0\xD8"), Err(DecodeError::BrokenUtf16));
        assert_eq!(decode(b"\xFF\xFE\0\0e\0\0\0"), Err(DecodeError::Utf32));
    }
}
