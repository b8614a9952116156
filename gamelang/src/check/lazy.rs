//! What is checked when it is first needed, since a name may be used before it is declared.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

/// How many declarations may each be waiting for the next. Each one costs stack.
const LONGEST_CHAIN: usize = 24;

/// A `Value` that is made from a `Source` at most once.
#[derive(Clone)]
pub(super) enum Lazy<Source, Value> {
    Waiting(Source),
    /// Whoever finds this has gone round a cycle.
    Running,
    Done(Value),
}

impl<Source, Value: Clone> Lazy<Source, Value> {
    /// Gives the present stage. If that is `Waiting`, the caller now has to make the value.
    pub fn start(&mut self) -> Self {
        match self {
            Self::Done(value) => Self::Done(value.clone()),
            _ => std::mem::replace(self, Self::Running),
        }
    }
}

impl Checker<'_> {
    /// Checks one declaration in the middle of another, which needs it `at` this place.
    pub(super) fn on_demand<T>(
        &mut self,
        at: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.chain_length == LONGEST_CHAIN {
            let message =
                format!("more than {LONGEST_CHAIN} declarations in a row each use a later one");
            self.report(
                Diagnostic::new(Code::DECLARATIONS_TOO_DEEP, at, message)
                    .help("declare them before they are used"),
            );
            return None;
        }
        self.chain_length += 1;
        let value = check(self);
        self.chain_length -= 1;
        Some(value)
    }

    /// Reports that `what`, which is `declared` at one place, needs itself `at` another.
    pub(super) fn report_cycle(&mut self, what: &str, declared: Span, at: Span) {
        let message = format!("{what} depends on itself");
        self.report(
            Diagnostic::new(Code::DEFINED_BY_ITSELF, at, message)
                .help("give one of the values on the way a literal instead")
                .related(declared, "declared here"),
        );
    }
}
