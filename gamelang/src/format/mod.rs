//! The formatter. The author decides where lines break, and it decides the space around that.
//!
//! It writes the file's own tokens and comments in their order, so it has no way to print a
//! construct wrongly. `spacing` says what stands between two tokens of a line, `layout` indents
//! the lines, `page` collects the text, and `guard` reads the result again.

mod guard;
mod layout;
mod page;
mod spacing;

#[cfg(test)]
mod tests;

use crate::diagnostic::{Code, Diagnostic};
use crate::source::{MAX_FILE_SIZE, Sources, Span};
use crate::stack::with_room;
use crate::syntax;
use crate::syntax::concrete::Concrete;

/// Lays out one file in GameLang's one style. The result has the same tokens, comments and meaning,
/// and its lines end in `\n`.
///
/// ```
/// let tidy = gamelang::format("fn twice( n:Int )->Int{n*2}").unwrap();
/// assert_eq!(tidy, "fn twice(n: Int) -> Int { n * 2 }\n");
/// ```
///
/// # Errors
///
/// The syntax errors, placed in a [`Sources`] that holds just this text. It is also an error if the
/// result would be too large to compile, or would not be read as the same program.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    // As in a file, a lone CR ends a line.
    let with_line_ends = |crlf| text.replace("\r\n", crlf).replace('\r', "\n");
    with_room(|| {
        // The space keeps the errors' offsets.
        check_syntax(&with_line_ends(" \n"))?;
        let text = with_line_ends("\n");
        let file = Concrete::read(&text).ok_or_else(|| vec![guard::refusal(Span::default())])?;
        let formatted = layout::lay_out(&file).ok_or_else(|| vec![too_large()])?;
        if formatted != text
            && let Some(place) = guard::first_change(&file, &formatted)
        {
            return Err(vec![guard::refusal(place)]);
        }
        Ok(formatted)
    })
}

fn check_syntax(text: &str) -> Result<(), Vec<Diagnostic>> {
    let mut sources = Sources::new();
    sources.add("", text);
    let errors_in = |sources: &Sources| syntax::parse(sources).1;
    let errors = errors_in(&sources);
    if errors.is_empty() {
        return Ok(());
    }
    let mut errors = syntax::mend::refine(&sources, errors, errors_in);
    errors.sort_by_key(|error| error.span.start);
    Err(errors)
}

fn too_large() -> Diagnostic {
    let limit = MAX_FILE_SIZE >> 20;
    let message = format!("once formatted, this file would be larger than {limit} MiB");
    Diagnostic::new(Code::FILE_TOO_LARGE, Span::default(), message)
        .help("split it into several files in one folder")
}
