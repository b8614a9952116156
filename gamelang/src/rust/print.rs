//! From tokens to text, one item at a time, so that there are blank lines and comments between.

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{File, LitStr};

use super::layout;
use super::tidy::Tidy;
use crate::source::{Sources, Span};

/// Without a bound, the text of a long chain would grow with the square of its length.
const DEEPEST_INDENTATION: usize = 120;

pub(super) struct Printer<'a> {
    sources: &'a Sources,
    text: String,
    depth: usize,
    end_of_short_item: usize,
}

impl<'a> Printer<'a> {
    pub(super) fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            text: String::new(),
            depth: 0,
            end_of_short_item: 0,
        }
    }

    pub(super) fn comment(&mut self, text: &str) {
        self.line(&format!("// {}", one_line(text)));
    }

    pub(super) fn section(&mut self, title: &str) {
        self.comment(&format!("---- {title} ----"));
        self.text.push('\n');
    }

    /// An item with the `.gl` line that it comes from, beside its name or an attribute if there is
    /// room. Items of one line stand together.
    pub(super) fn marked(&mut self, span: Span, item: TokenStream) {
        let (file, line) = (self.sources.name(span.file), self.sources.line(span));
        let (marker, mut lines) = (format!("// {}:{line}", one_line(file)), self.format(item));
        let head = lines.iter().position(|it| !it.starts_with(['/', '#']));
        let has_room = |it: &&mut String| {
            !it.starts_with('/') && layout::fits(it, 4 * self.depth + marker.len() + 1)
        };
        match lines.iter_mut().take(head.unwrap_or(0) + 1).rfind(has_room) {
            Some(head) => *head = format!("{head} {marker}"),
            None => lines.insert(0, marker),
        }
        if lines.len() == 1 && self.text.len() == self.end_of_short_item {
            self.text.pop();
        }
        lines.iter().for_each(|line| self.line(line));
        self.line("");
        if lines.len() == 1 {
            self.end_of_short_item = self.text.len();
        }
    }

    /// An item that the host's code can make wrong. rustc quotes only the line that fails, so each
    /// line that could says what to blame.
    pub(super) fn blamed(&mut self, blame: &str, item: TokenStream) {
        // rustc cuts a long line short, and the comment must be in what it quotes.
        for line in &format(item, 4 * self.depth + 8) {
            let code = line.trim_start();
            if code.starts_with(['/', '#']) || !code.contains(char::is_alphanumeric) {
                self.line(line);
            } else {
                self.commented(line, blame);
            }
        }
    }

    pub(super) fn commented(&mut self, line: &str, comment: &str) {
        self.line(&format!("{line} // {}", one_line(comment)));
    }

    pub(super) fn item(&mut self, item: TokenStream) {
        if !item.is_empty() {
            self.format(item).iter().for_each(|line| self.line(line));
            self.line("");
        }
    }

    pub(super) fn line(&mut self, line: &str) {
        if !line.is_empty() {
            self.text.extend(std::iter::repeat_n("    ", self.depth));
            self.text.push_str(line);
        }
        self.text.push('\n');
    }

    /// Code that prettyplease cannot lay out, such as a macro's.
    pub(super) fn wrapped(&mut self, code: &str) {
        for line in layout::wrap(code, 4 * self.depth) {
            self.line(&line);
        }
    }

    /// A call of a macro that takes a heading and then rows.
    pub(super) fn rows(&mut self, name: &str, heading: &str, rows: impl Iterator<Item = String>) {
        self.block(&format!("gl::{name}!"), |out| {
            out.wrapped(&format!("{heading};"));
            rows.for_each(|row| out.wrapped(&format!("{row};")));
        });
    }

    pub(super) fn block(&mut self, head: &str, items: impl FnOnce(&mut Self)) {
        self.line(&format!("{head} {{"));
        self.depth += 1;
        items(self);
        self.depth -= 1;
        self.drop_blank_lines();
        self.line("}");
        self.line("");
    }

    pub(super) fn finish(mut self) -> String {
        self.drop_blank_lines();
        self.text
    }

    fn format(&self, items: TokenStream) -> Vec<String> {
        format(items, 4 * self.depth)
    }

    fn drop_blank_lines(&mut self) {
        while self.text.ends_with("\n\n") {
            self.text.pop();
        }
    }
}

/// A `///` comment as attributes. Whatever rustdoc would run as a test is fenced as plain text.
pub(super) fn docs(lines: &[String]) -> TokenStream {
    const CODE_MARKS: [&str; 3] = ["    ", "```", "~~~"];
    let mut lines: Vec<_> = (lines.iter())
        .map(|line| one_line(&line.strip_prefix(' ').unwrap_or(line).replace('\t', "    ")))
        .collect();
    let has_code = |line: &String| CODE_MARKS.iter().any(|mark| line.contains(mark));
    if lines.iter().any(has_code) {
        let runs = lines.iter().flat_map(|line| line.split(|it| it != '`'));
        let fence = "`".repeat(runs.map(str::len).max().unwrap_or(0).max(2) + 1);
        lines.insert(0, format!("{fence}text"));
        lines.push(fence);
    }
    for line in &mut lines {
        *line = format!(" {line}").trim_end().to_owned();
    }
    quote! { #(#[doc = #lines])* }
}

/// Replaces what would end a comment's line, or make rustc warn of reordered text.
pub(super) fn one_line(text: &str) -> String {
    let is_unsafe = |character: char| {
        character.is_control()
            || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_unsafe, " ")
}

/// An expression as one line of text.
pub(super) fn text(expr: &TokenStream) -> String {
    let lines = format(quote! { const _: () = #expr; }, 0);
    let item = layout::one_line(lines.iter().map(String::as_str));
    item["const _: () = ".len()..item.len() - 1].to_owned()
}

/// A type as text.
pub(super) fn type_text(ty: &TokenStream) -> String {
    let text = ty.to_string().replace(' ', "");
    text.replace(',', ", ").replace("&mut", "&mut ")
}

pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|it| it.to_string())).join(", ")
}

/// A statement that is printed as [`Printer::wrapped`] does it. It is an expression, or a string
/// with code that is none, perhaps of several lines.
pub(super) fn wrapped(statement: impl quote::ToTokens) -> TokenStream {
    quote! { __wrapped!(#statement); }
}

fn format(items: TokenStream, indentation: usize) -> Vec<String> {
    let mut file: File = syn::parse2(items.clone()).unwrap_or_else(|error| {
        panic!("the Rust back end wrote something that is not Rust ({error}): {items}")
    });
    let mut tidy = Tidy::default();
    tidy.visit_file_mut(&mut file);
    let mut statements = tidy.wrapped.into_iter().map(|tokens| {
        syn::parse2(tokens.clone()).map_or_else(|_| text(&tokens), |code: LitStr| code.value())
            + ";"
    });
    let mut lines = Vec::new();
    for line in layout::join(&prettyplease::unparse(&file), indentation) {
        let code = line.trim_start_matches(' ');
        let margin = &line[..(line.len() - code.len()).min(DEEPEST_INDENTATION)];
        if code == "__wrapped!();"
            && let Some(statement) = statements.next()
        {
            for part in statement.lines() {
                let code = part.trim_start();
                let margin = format!("{margin}{}", &part[..part.len() - code.len()]);
                let wrapped = layout::wrap(code, indentation + margin.len());
                lines.extend(wrapped.iter().map(|line| format!("{margin}{line}")));
            }
        } else {
            lines.push(format!("{margin}{code}"));
        }
    }
    lines
}
