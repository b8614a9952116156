//! Code that is legal, but gives another result than it seems to.

mod dropped;
mod events;
mod keys;
mod lines;
mod quotient;
mod removal;
mod usage;

pub(super) use dropped::{excuse_dropped_values, unused_value};
pub(super) use events::lost_events;
pub(super) use keys::repeated_keys;
pub(super) use lines::{loose_line, minuend};
pub(super) use quotient::Quotients;
pub(super) use removal::stale_indices;
pub(super) use usage::{Binder, LocalUsage};

use super::prelude::*;

/// What is gathered from all code, for the warnings that depend on the whole program.
#[derive(Default)]
pub(super) struct Lints {
    /// The events that some `raise` names.
    pub raised: HashSet<EventId>,
    /// Each `raise` without `to` in code that has a `self`.
    pub broadcasts: Vec<(EventId, Span)>,
    /// Warnings that hold only if the program has no error.
    unused_locals: Vec<Diagnostic>,
    /// Warnings that hold unless one of the functions turns out to have an effect.
    dropped: Vec<(Diagnostic, Vec<FunctionId>)>,
}

impl Lints {
    pub fn warn_of_unused_locals(self, sink: &mut Diagnostics) {
        for warning in self.unused_locals {
            sink.report(warning);
        }
    }
}

/// The value, if it is a constant that takes little work.
fn known(checker: &Checker, value: &Expr) -> Option<Expr> {
    const LARGEST: usize = 64;
    (Summary::of(value).size <= LARGEST).then(|| checker.evaluate(value))?
}
