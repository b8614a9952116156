//! Bounds on what a few lines can build up, by doubling it or by adding to it line after line.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::Type;
use crate::source::Span;

const MOST_COLLECTIONS: usize = 16;
const MOST_DEFAULTS: usize = 250_000;

impl Checker<'_> {
    /// The type of a new list or map, or `Invalid` if it nests too many of them.
    pub(super) fn bounded(&mut self, ty: Type, at: Span) -> Type {
        if ty.collections() <= MOST_COLLECTIONS {
            return ty;
        }
        let message =
            format!("this type has more than {MOST_COLLECTIONS} lists and maps inside one another");
        let help = "keep the values in one flat list, and compute their indices";
        self.report(Diagnostic::new(Code::DECLARATIONS_TOO_DEEP, at, message).help(help));
        Type::Invalid
    }

    /// Counts the values that defaults or a base archetype fill in, and gives whether they may.
    pub(super) fn may_copy(&mut self, values: usize, at: Span) -> bool {
        if self.copied_defaults > MOST_DEFAULTS {
            return false;
        }
        self.copied_defaults += values;
        if self.copied_defaults > MOST_DEFAULTS {
            let message = format!(
                "with this, defaults and bases fill in more than {MOST_DEFAULTS} values in the program"
            );
            let help = "make the value in one function or constant, and use that";
            self.report(Diagnostic::new(Code::TOO_MANY_COPIES, at, message).help(help));
        }
        self.copied_defaults <= MOST_DEFAULTS
    }
}
