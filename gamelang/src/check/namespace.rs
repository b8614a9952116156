//! Keeps names apart, in GameLang and in the Rust that it becomes.

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use super::prelude::*;

/// The names of one kind in one place, such as a struct's fields.
#[derive(Default)]
pub(super) struct Namespace<'a> {
    written: HashMap<&'a str, &'a Name>,
    in_rust: HashMap<String, &'a Name>,
}

/// How a kind of name is spelled in Rust.
#[derive(Clone, Copy)]
pub(super) enum Case {
    Snake,
    UpperCamel,
    Shouty,
}

impl<'a> Namespace<'a> {
    /// Takes the name and reports any clash. Gives false if this very name was already taken.
    pub fn claim(&mut self, name: &'a Name, case: Case, sink: &mut Diagnostics) -> bool {
        if let Some(first) = self.written.get(name.text.as_str()) {
            sink.report(duplicate(name, first.span));
            return false;
        }
        self.written.insert(&name.text, name);
        let rust = match case {
            Case::Snake => name.text.to_snake_case(),
            Case::UpperCamel => name.text.to_upper_camel_case(),
            Case::Shouty => name.text.to_shouty_snake_case(),
        };
        if let Some(first) = self.in_rust.get(&rust) {
            let message = format!("`{name}` and `{first}` would both be `{rust}` in Rust");
            sink.emit(Code::ONE_RUST_NAME, name.span, message)
                .related(first.span, "the other one")
                .help("rename one of them");
        }
        self.in_rust.entry(rust).or_insert(name);
        true
    }
}

pub(super) fn duplicate(name: &Name, first: Span) -> Diagnostic {
    let message = format!("`{name}` is declared twice");
    Diagnostic::new(Code::DUPLICATE_NAME, name.span, message)
        .related(first, "first declared here")
        .help("rename or remove one of them")
}
