//! Between byte offsets and the editor's lines and columns.

use gamelang::source::{Sources, Span};
use lsp_types::{Position, Range};

/// What a column counts.
#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    /// The text may have any line ends. A column past the line's end is that end, and one inside a
    /// character is its start. A line past the last has no offset.
    pub fn offset(self, text: &str, position: Position) -> Option<usize> {
        let mut start = 0;
        for _ in 0..position.line {
            let end = start + text[start..].find(['\n', '\r'])?;
            start = end
                + if text[end..].starts_with("\r\n") {
                    2
                } else {
                    1
                };
        }
        let mut column = 0;
        let length = text[start..].find(|character| {
            column += self.width(character);
            column > position.character as usize || matches!(character, '\n' | '\r')
        });
        Some(length.map_or(text.len(), |length| start + length))
    }

    pub fn range(self, sources: &Sources, span: Span) -> Range {
        let [start, end] = [span.start, span.end].map(|start| {
            let line = sources.line(Span { start, ..span }) - 1;
            Position::new(
                line,
                self.column(&sources.text(span.file)[..start as usize]),
            )
        });
        Range { start, end }
    }

    fn column(self, before: &str) -> u32 {
        let line = before.chars().rev().take_while(|it| *it != '\n');
        line.map(|character| self.width(character)).sum::<usize>() as u32
    }

    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
        }
    }
}

#[test]
fn positions_snap_to_characters_and_lines() {
    let offset = |line, column| Encoding::Utf16.offset("a🚀b\r\nc\rd", Position::new(line, column));
    assert_eq!(
        [1, 2, 3, 99].map(|column| offset(0, column)),
        [1, 1, 5, 6].map(Some)
    );
    assert_eq!(
        [1, 2, 3].map(|line| offset(line, 1)),
        [Some(9), Some(11), None]
    );
}
