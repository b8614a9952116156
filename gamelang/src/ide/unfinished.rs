//! Makes half-written code readable, so that the checker comes to the name at the cursor.

use std::ops::Range;

use crate::syntax;

/// Stands for the name that is being written. With its capital, a pattern does not bind it.
pub(super) const PLACEHOLDER: &str = "Unwritten_";

/// What the grammar may still want after a name.
const TAILS: [&str; 9] = [
    "",
    " { }",
    " {",
    " => 0",
    " = 0",
    " ticks { }",
    " = \"\"",
    " ticks",
    "()",
];

const LINES: char = '\n';

/// What is open at the end of a text.
#[derive(Default)]
pub(super) struct Nesting {
    /// Each bracket's or string's closing character, and where it was opened. That of a string of
    /// several lines is [`LINES`].
    open: Vec<(char, usize)>,
    is_in_comment: bool,
}

impl Nesting {
    pub fn after(text: &str) -> Self {
        let mut nesting = Self::default();
        let open = &mut nesting.open;
        let mut characters = text.char_indices().peekable();
        let (mut is_line_comment, mut comment_depth) = (false, 0);
        while let Some((offset, character)) = characters.next() {
            let is_in_text = matches!(open.last(), Some(('"' | LINES, _)));
            let is_triple = text[offset..].starts_with("\"\"\"");
            let mut skip = |next| characters.next_if(|(_, it)| *it == next).is_some();
            match character {
                '\n' => {
                    is_line_comment = false;
                    let string = open.iter().position(|(closer, _)| *closer == '"');
                    open.truncate(string.unwrap_or(open.len()));
                }
                _ if is_line_comment => {}
                '/' if !is_in_text && skip('*') => comment_depth += 1,
                '*' if comment_depth > 0 && skip('/') => comment_depth -= 1,
                _ if comment_depth > 0 => {}
                '\\' if is_in_text => drop(characters.next_if(|(_, it)| *it != '\n')),
                '"' if matches!(open.last(), Some((LINES, _))) => {
                    while is_triple && skip('"') {}
                    open.pop_if(|_| is_triple);
                }
                '"' if is_in_text => drop(open.pop()),
                '{' => open.push(('}', offset)),
                _ if is_in_text => {}
                '/' if skip('/') => is_line_comment = true,
                '"' if is_triple && skip('"') && skip('"') => open.push((LINES, offset)),
                '"' => open.push(('"', offset)),
                '(' => open.push((')', offset)),
                '[' => open.push((']', offset)),
                '}' => {
                    let brace = open.iter().rposition(|(closer, _)| *closer == '}');
                    open.truncate(brace.unwrap_or(0));
                }
                ')' | ']' => drop(open.pop_if(|(closer, _)| *closer == character)),
                _ => {}
            }
        }
        nesting.is_in_comment = is_line_comment || comment_depth > 0;
        nesting
    }

    /// Whether it ends in a comment, or in a string outside its braces.
    pub fn is_in_prose(&self) -> bool {
        self.is_in_comment || matches!(self.innermost(), Some('"' | LINES))
    }

    /// The character that would close the last opening.
    pub fn innermost(&self) -> Option<char> {
        self.open.last().map(|(closer, _)| *closer)
    }

    /// How many of the open brackets are those of the enclosing blocks.
    fn blocks(&self) -> usize {
        let string = self.open.iter().position(|it| matches!(it.0, '"' | LINES));
        let outside = &self.open[..string.unwrap_or(self.open.len())];
        let brace = outside.iter().rposition(|(closer, _)| *closer == '}');
        brace.map_or(0, |brace| brace + 1)
    }

    fn closers(&self, positions: Range<usize>) -> String {
        let closers = String::from_iter(self.open[positions].iter().rev().map(|it| it.0));
        closers.replace(LINES, "\"\"\"")
    }
}

/// The text with the placeholder for `word`, and what follows it changed as little as will make
/// its declaration parse. All before the word stays as it is.
pub(super) fn finish(text: &str, word: Range<usize>) -> String {
    let (start, end) = declaration_around(text, &word);
    let head = format!("{}{PLACEHOLDER}", &text[start..word.start]);
    let rest = &text[word.end..end];
    let later_lines = &rest[rest.find('\n').unwrap_or(rest.len())..];
    let nesting = Nesting::after(&head);
    let blocks = nesting.blocks();
    let brackets = nesting.closers(blocks..nesting.open.len());
    let line = head.rfind('\n').map_or(0, |end| end + 1);
    let earlier = nesting.open[..blocks].partition_point(|(_, offset)| *offset < line);
    let line_blocks = nesting.closers(earlier..blocks);

    let ways = [
        ("", "", rest),
        (&brackets, "", rest),
        (&brackets, &line_blocks, later_lines),
        (&brackets, "", ""),
    ];
    let mut best = (usize::MAX, String::new());
    'attempts: for (before_tail, after_tail, kept) in ways {
        for tail in TAILS {
            let mut attempt = [&head, before_tail, tail, after_tail, kept].concat();
            let left = Nesting::after(&attempt);
            attempt.extend(["\n", &left.closers(0..left.open.len()), "\n"]);
            let errors = syntax_errors(&attempt, head.len());
            if errors < best.0 {
                best = (errors, attempt);
            }
            if best.0 == 0 {
                break 'attempts;
            }
        }
    }
    [&text[..start], &best.1, &text[end..]].concat()
}

/// From the last line that seems to start a declaration, to the next.
fn declaration_around(text: &str, word: &Range<usize>) -> (usize, usize) {
    let starts = || {
        let lines = text.match_indices('\n').map(|(offset, _)| offset + 1);
        lines.filter(|start| super::keywords::starts_declaration(&text[*start..]))
    };
    let start = starts().take_while(|start| *start <= word.start).last();
    let end = starts().find(|start| *start > word.end);
    (start.unwrap_or(0), end.unwrap_or(text.len()))
}

/// How many there are from the line of `offset` on. No attempt changes those before it.
fn syntax_errors(text: &str, offset: usize) -> usize {
    let line = text[..offset].rfind('\n').unwrap_or(0);
    let errors = syntax::errors_in(text).into_iter();
    errors.filter(|it| it.span.end as usize >= line).count()
}
