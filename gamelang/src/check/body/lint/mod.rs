//! Code that is legal, but gives another result than it seems to.

mod dropped;
mod keys;
mod lines;
mod quotient;
mod removal;

pub(in crate::check) use dropped::Dropped;
pub(super) use quotient::Quotients;

use super::Body;
use crate::check::constants::Survey;
use crate::diagnostic::Code;
use crate::program::checked::Expr;
use crate::source::Span;

impl Body<'_, '_> {
    /// Keeps this code from being reported within the span, earlier or later.
    fn excuse(&mut self, code: Code, span: Span) {
        self.checker.allowed.entry(code).or_default().push(span);
    }

    /// The values in this span are dropped only because of an error that has been reported.
    pub(super) fn excuse_dropped_values(&mut self, span: Span) {
        self.excuse(Code::UNUSED_VALUE, span);
        self.excuse(Code::LOOSE_LINE, span);
    }

    /// The value, if it is a constant that takes little work.
    fn known(&self, value: &Expr) -> Option<Expr> {
        const LARGEST: usize = 64;
        let survey = Survey::of(value);
        if survey.is_invalid || survey.dt.is_some() || survey.size > LARGEST {
            return None;
        }
        self.checker.evaluate(value).ok()
    }
}
