//! From tokens to text, one item at a time, so that there are blank lines and comments between.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Macro, Token};

use crate::source::{Sources, Span};

/// Without a bound, the text of a long chain would grow with the square of its length.
const DEEPEST_INDENTATION: usize = 120;

pub(super) struct Printer<'a> {
    sources: &'a Sources,
    text: String,
    depth: usize,
}

impl<'a> Printer<'a> {
    pub(super) fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            text: String::new(),
            depth: 0,
        }
    }

    pub(super) fn comment(&mut self, text: &str) {
        self.line(&format!("// {}", one_line(text)));
    }

    pub(super) fn section(&mut self, title: &str) {
        self.comment(&format!("---- {title} ----"));
        self.text.push('\n');
    }

    /// An item under the `.gl` line that it comes from.
    pub(super) fn marked(&mut self, span: Span, item: TokenStream) {
        self.comment(&format!(
            "{}:{}",
            self.sources.name(span.file),
            self.sources.line(span)
        ));
        self.item(item);
    }

    /// An item that the host's code can make wrong. rustc quotes only the line that fails, so each
    /// line that could says what to blame.
    pub(super) fn blamed(&mut self, blame: &str, item: TokenStream) {
        for line in format(item).lines() {
            let code = line.trim_start();
            if code.starts_with(['/', '#']) || !code.contains(char::is_alphanumeric) {
                self.line(line);
            } else {
                self.blamed_line(blame, line);
            }
        }
    }

    pub(super) fn blamed_line(&mut self, blame: &str, line: &str) {
        self.line(&format!("{line} // {}", one_line(blame)));
    }

    pub(super) fn item(&mut self, item: TokenStream) {
        if !item.is_empty() {
            for line in format(item).lines() {
                let indentation = line.len() - line.trim_start_matches(' ').len();
                self.line(&line[indentation.saturating_sub(DEEPEST_INDENTATION)..]);
            }
            self.text.push('\n');
        }
    }

    /// One call of a runtime macro on a line of its own, which prettyplease would space oddly.
    pub(super) fn line(&mut self, line: &str) {
        if !line.is_empty() {
            self.text.extend(std::iter::repeat_n("    ", self.depth));
            self.text.push_str(line);
        }
        self.text.push('\n');
    }

    pub(super) fn module(
        &mut self,
        attributes: TokenStream,
        head: &str,
        items: impl FnOnce(&mut Self),
    ) {
        let empty = format(quote! { #attributes mod placeholder; });
        for line in empty.lines().take_while(|line| *line != "mod placeholder;") {
            self.line(line);
        }
        self.block(head, items);
    }

    pub(super) fn block(&mut self, head: &str, items: impl FnOnce(&mut Self)) {
        self.line(&format!("{head} {{"));
        self.depth += 1;
        items(self);
        self.depth -= 1;
        self.drop_blank_lines();
        self.line("}");
        self.text.push('\n');
    }

    pub(super) fn finish(mut self) -> String {
        self.drop_blank_lines();
        self.text
    }

    fn drop_blank_lines(&mut self) {
        while self.text.ends_with("\n\n") {
            self.text.pop();
        }
    }
}

/// A `///` comment as attributes. Whatever rustdoc would run as a test is fenced as plain text.
pub(super) fn docs(lines: &[String]) -> TokenStream {
    let lines: Vec<_> = (lines.iter())
        .map(|line| one_line(&line.strip_prefix(' ').unwrap_or(line).replace('\t', "    ")))
        .collect();
    let has_code = |line: &String| {
        ["    ", "```", "~~~"]
            .iter()
            .any(|mark| line.contains(mark))
    };
    let mut lines: Vec<_> = if lines.iter().any(has_code) {
        let runs = lines
            .iter()
            .flat_map(|line| line.split(|character| character != '`'));
        let fence = "`".repeat(runs.map(str::len).max().unwrap_or(0).max(2) + 1);
        [format!("{fence}text")]
            .into_iter()
            .chain(lines)
            .chain([fence])
            .collect()
    } else {
        lines
    };
    for line in &mut lines {
        *line = format!(" {line}").trim_end().to_owned();
    }
    quote! { #(#[doc = #lines])* }
}

/// Replaces what would end a comment's line, or make rustc warn of reordered text.
fn one_line(text: &str) -> String {
    let is_unsafe = |character: char| {
        character.is_control()
            || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_unsafe, " ")
}

fn format(items: TokenStream) -> String {
    match syn::parse2(items.clone()) {
        Ok(mut file) => {
            Ungroup.visit_file_mut(&mut file);
            prettyplease::unparse(&file)
        }
        Err(error) => {
            panic!("the Rust back end wrote something that is not Rust ({error}): {items}")
        }
    }
}

/// Takes the invisible groups out, once they have shaped the tree. prettyplease does not look
/// inside one in every place where it decides on parentheses, and would print `a * (b + c) + d`
/// without them.
struct Ungroup;

impl VisitMut for Ungroup {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        while let Expr::Group(group) = expr {
            *expr = std::mem::replace(&mut *group.expr, Expr::Verbatim(TokenStream::new()));
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        if let Ok(mut arguments) =
            call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            arguments
                .iter_mut()
                .for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        }
    }
}
