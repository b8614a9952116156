//! The text that is being written.

use crate::source::MAX_FILE_SIZE;

const INDENT: &str = "    ";

/// What stands before a token or a comment.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Space,
    LineEnd,
    BlankLine,
}

#[derive(Default)]
pub(super) struct Page {
    text: String,
    /// How often the current line is indented.
    level: usize,
}

impl Page {
    /// `level` is for the new line, if the gap starts one.
    pub fn write(&mut self, gap: Gap, level: usize, text: &str) {
        match gap {
            _ if self.text.is_empty() => {}
            Gap::None => {}
            Gap::Space => self.text.push(' '),
            Gap::LineEnd => self.start_line("\n", level),
            Gap::BlankLine => self.start_line("\n\n", level),
        }
        self.text.push_str(text);
    }

    /// `margin` is what indented the comment, if it started its line. Its further lines move with
    /// the first, unless one of them stood left of it.
    pub fn write_comment(&mut self, gap: Gap, level: usize, text: &str, margin: Option<&str>) {
        let mut lines = text.lines().map(str::trim_end);
        self.write(gap, level, lines.next().unwrap_or_default());
        let margin = margin.filter(|margin| {
            (lines.clone()).all(|line| line.is_empty() || line.starts_with(margin))
        });
        for line in lines {
            self.text.push('\n');
            match margin {
                _ if self.is_too_large() => return,
                Some(margin) if !line.is_empty() => {
                    self.indent();
                    self.text.push_str(&line[margin.len()..]);
                }
                _ => self.text.push_str(line),
            }
        }
    }

    pub fn level(&self) -> usize {
        self.level
    }

    /// Whether the compiler would refuse the finished text.
    pub fn is_too_large(&self) -> bool {
        self.text.len() + "\n".len() > MAX_FILE_SIZE
    }

    pub fn finish(mut self) -> Option<String> {
        if self.is_too_large() {
            return None;
        }
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        Some(self.text)
    }

    fn start_line(&mut self, line_ends: &str, level: usize) {
        self.text.push_str(line_ends);
        self.level = level;
        self.indent();
    }

    fn indent(&mut self) {
        self.text.extend(std::iter::repeat_n(INDENT, self.level));
    }
}
