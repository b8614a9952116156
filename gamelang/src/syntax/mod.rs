//! From text to a syntax tree.
//!
//! A file passes through three steps:
//!
//! 1. `scan` settles what a PEG is poor at: comments, which line ends count, unbalanced brackets
//!    and the depth of nesting. It gives an outline of the file, with every offset unchanged.
//! 2. `grammar.pest` parses the outline. It cannot fail, because wherever items stand in a row it
//!    skips one that it cannot read.
//! 3. `build` makes the tree, and has `recover` explain each skipped item.
//!
//! When a program has failed, `mend` reads it again as it was probably meant, for better errors.

mod build;
pub(crate) mod concrete;
mod grammar;
pub(crate) mod mend;
mod recover;
mod report;
mod scan;

pub mod tree;

#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use crate::diagnostic::{Code, Diagnostic};
use crate::source::{BUILT_IN, FileId, MAX_FILE_SIZE, Request, Sources, Span};
use report::Report;
use tree::{Declaration, DeclarationKind, Tree};

/// The most characters in a name, which the output and the messages may repeat often.
const MAX_NAME_LENGTH: usize = 1024;

/// The most brackets that may be open at once.
pub const MAX_NESTING: usize = 128;

/// The most expressions on a way from a tree's root to a leaf. A sum is as deep as it has terms.
pub const MAX_EXPRESSION_DEPTH: usize = 1024;

/// Reads a program. There is always a tree: what could not be read stands in it as an `Invalid`
/// node, for which the list has an error. The errors are in the order of their places.
pub fn parse(sources: &Sources) -> (Tree, Vec<Diagnostic>) {
    parse_files(sources, sources.files())
}

/// The same for a built-in library's file, which is read once.
pub fn built_in(file: FileId) -> &'static (Tree, Vec<Diagnostic>) {
    static PARSED: [OnceLock<(Tree, Vec<Diagnostic>)>; BUILT_IN.len()] =
        [const { OnceLock::new() }; _];
    let index = file.built_in_index().expect("the file is built in");
    PARSED[index].get_or_init(|| parse_files(&Sources::new(), [file]))
}

/// What the `use`s of a text ask for. It reads no more than those.
pub fn requests(text: &str) -> Vec<Request> {
    // Most texts need not be scanned twice, though they may say "because".
    let is_word = |(start, word): (usize, &str)| {
        let is_letter = unicode_ident::is_xid_continue;
        !text[..start].ends_with(is_letter) && !text[start + word.len()..].starts_with(is_letter)
    };
    if text.len() > MAX_FILE_SIZE || !text.match_indices("use").any(is_word) {
        return Vec::new();
    }
    let mut tree = Tree::default();
    for span in scan::uses(text) {
        parse_file(&text[span.range()], &mut tree, &mut Report::new(span.file));
    }
    let uses = tree
        .declarations
        .into_iter()
        .filter_map(|it| match it.kind {
            DeclarationKind::Use(written) => Some(written.request),
            _ => None,
        });
    uses.collect()
}

/// Whether a declaration could have this name.
pub fn is_name(text: &str) -> bool {
    let is_word = text.chars().all(unicode_ident::is_xid_continue);
    is_word && errors_in(&format!("const {text} = 0")).is_empty()
}

fn parse_files(
    sources: &Sources,
    files: impl IntoIterator<Item = FileId>,
) -> (Tree, Vec<Diagnostic>) {
    let mut tree = Tree::default();
    let mut diagnostics = Vec::new();
    for file in files {
        let mut report = Report::new(file);
        parse_file(sources.text(file), &mut tree, &mut report);
        diagnostics.extend(report.finish());
    }
    tree.has_errors = !diagnostics.is_empty();
    (tree, diagnostics)
}

/// The syntax errors of a text that stands alone.
pub fn errors_in(text: &str) -> Vec<Diagnostic> {
    let mut sources = Sources::new();
    sources.add("", text);
    parse(&sources).1
}

/// A hash of the tokens in a stretch of text, which comments and layout do not change.
pub fn fingerprint(sources: &Sources, span: Span) -> u32 {
    combine(token_hashes(sources, span).iter())
}

/// The fingerprint of some of the [`token_hashes`].
pub fn combine<'h>(hashes: impl Iterator<Item = &'h (u32, u64)>) -> u32 {
    (hashes.map(|it| it.1)).fold(0, gamelang_builtins::random::absorb) as u32
}

/// What a fingerprint is made of, each with the offset of its token in the file.
pub fn token_hashes(sources: &Sources, span: Span) -> Vec<(u32, u64)> {
    use gamelang_builtins::random::name_hash;
    let text = sources.text(span.file).get(span.range()).unwrap_or("");
    let tokens = scan::scan(text, &mut Report::new(span.file)).tokens;
    let words = (tokens.iter()).filter_map(|it| Some((it.span.start, text.get(it.span.range())?)));
    let words = words.filter(|(_, word)| !matches!(*word, "," | ";"));
    // The margins in a string of several lines are layout too.
    let hashes = words.flat_map(|(start, word)| {
        let lines = (word.lines()).map(move |it| if it == word { it } else { it.trim() });
        lines.map(move |it| (span.start + start, name_hash(it)))
    });
    hashes.collect()
}

/// A stretch of text without the pair of braces that it ends in, if it does.
pub fn before_braces(sources: &Sources, span: Span) -> Span {
    let outline = scan::scan(sources.slice(span), &mut Report::new(span.file)).outline;
    let mut depth = 0;
    let start = outline.trim_end().rfind(|character| {
        depth += i32::from(character == '}') - i32::from(character == '{');
        depth == 0
    });
    start
        .filter(|_| outline.trim_end().ends_with('}'))
        .map_or(span, |it| span.prefix(it as u32))
}

fn parse_file(text: &str, tree: &mut Tree, report: &mut Report) {
    if text.len() > MAX_FILE_SIZE {
        let span = report.span(0, 0);
        let message = format!("this file is larger than {} MiB", MAX_FILE_SIZE >> 20);
        let help = "split it into several files in one folder";
        report.error(Code::FILE_TOO_LARGE, span, message, help);
        let (header, names) = Default::default();
        let kind = DeclarationKind::Invalid { names };
        return tree.declarations.push(Declaration { header, kind, span });
    }
    let scan = scan::scan(text, report);
    let declarations = build::declarations(&scan, report, &mut tree.marked);
    tree.declarations.extend(declarations);
    tree.comments.extend(scan.comments);
}
