//! Bounds on what a few lines can build up, by doubling it or by adding to it line after line.

use super::prelude::*;

const MOST_COLLECTIONS: usize = 16;
const MOST_TYPES: usize = 256;
/// Rust's own traits reach no longer tuple.
const MOST_PARTS: usize = 12;
const MOST_DEFAULTS: usize = 250_000;

/// How many values defaults and base archetypes have filled in.
#[derive(Default)]
pub(super) struct CopyBudget(usize);

impl CopyBudget {
    /// Counts more of them, and gives whether they are within the bound.
    pub fn spend(&mut self, values: usize, at: Span, sink: &mut Diagnostics) -> bool {
        if self.0 > MOST_DEFAULTS {
            return false;
        }
        self.0 += values;
        if self.0 > MOST_DEFAULTS {
            let message = format!(
                "with this, defaults and bases fill in more than {MOST_DEFAULTS} values in the program"
            );
            sink.emit(Code::TOO_MANY_COPIES, at, message)
                .help("make the value in one function or constant, and use that");
        }
        self.0 <= MOST_DEFAULTS
    }
}

impl Checker<'_> {
    /// The tuple of these parts, or `Invalid` if it is too large.
    pub(super) fn tuple_type(&mut self, parts: Vec<Type>, at: Span) -> Type {
        if parts.len() > MOST_PARTS {
            let message = format!("this tuple has more than {MOST_PARTS} parts");
            (self.emit(Code::DECLARATIONS_TOO_DEEP, at, message))
                .help("declare a struct, or use a list");
        } else if !parts.contains(&Type::Invalid) {
            return self.bounded(Type::Tuple(parts), at);
        }
        Type::Invalid
    }

    /// A new type, or `Invalid` if it nests too many others.
    pub(super) fn bounded(&mut self, ty: Type, at: Span) -> Type {
        if self.generics.weight(&ty) > MOST_TYPES {
            let message = format!("this type is made of more than {MOST_TYPES} others");
            (self.emit(Code::DECLARATIONS_TOO_DEEP, at, message))
                .help("declare a struct for a part of it");
            return Type::Invalid;
        }
        if ty.collections() <= MOST_COLLECTIONS {
            return ty;
        }
        let message =
            format!("this type has more than {MOST_COLLECTIONS} lists and maps inside one another");
        let help = "keep the values in one flat list, and compute their indices";
        self.emit(Code::DECLARATIONS_TOO_DEEP, at, message)
            .help(help);
        Type::Invalid
    }
}
