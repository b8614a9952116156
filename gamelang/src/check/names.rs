//! Keeps names apart, in GameLang and in the Rust that it becomes.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use super::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::tree::Name;

/// The names of one kind in one place, such as a struct's fields.
pub(super) struct Namespace<'a> {
    case: Case,
    written: HashMap<&'a str, &'a Name>,
    converted: HashMap<String, &'a Name>,
}

/// How a kind of name is spelled in Rust.
#[derive(Clone, Copy)]
pub(super) enum Case {
    Snake,
    UpperCamel,
    Shouty,
}

impl<'a> Namespace<'a> {
    pub fn new(case: Case) -> Self {
        Self {
            case,
            written: HashMap::new(),
            converted: HashMap::new(),
        }
    }

    /// Takes the name and reports any clash. Gives false if this very name was already taken.
    pub fn claim(&mut self, checker: &mut Checker, name: &'a Name) -> bool {
        if let Some(first) = self.written.get(name.text.as_str()) {
            checker.report(duplicate(name, first.span));
            return false;
        }
        self.written.insert(&name.text, name);
        let converted = match self.case {
            Case::Snake => name.text.to_snake_case(),
            Case::UpperCamel => name.text.to_upper_camel_case(),
            Case::Shouty => name.text.to_shouty_snake_case(),
        };
        match self.converted.entry(converted) {
            Entry::Vacant(entry) => {
                entry.insert(name);
            }
            Entry::Occupied(entry) => {
                let (rust, first) = (entry.key(), entry.get());
                let message = format!(
                    "`{}` and `{}` would both be `{rust}` in Rust",
                    name.text, first.text
                );
                checker.report(
                    Diagnostic::new(Code::ONE_RUST_NAME, name.span, message)
                        .related(first.span, "the other one")
                        .help("rename one of them"),
                );
            }
        }
        true
    }
}

pub(super) fn duplicate(name: &Name, first: crate::source::Span) -> Diagnostic {
    let message = format!("`{}` is declared twice", name.text);
    Diagnostic::new(Code::DUPLICATE_NAME, name.span, message)
        .related(first, "first declared here")
        .help("rename or remove one of them")
}
