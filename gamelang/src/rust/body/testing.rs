//! What only tests have, or mostly: `assert`, and settling after each statement.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use super::value::Needs;
use crate::facts::Effect;
use crate::program::*;
use crate::rust::Generator;
use crate::rust::print::wrapped;
use crate::source::Span;

impl Body<'_> {
    /// The statement as `assert!`, if it is an `if` that only fails an assertion.
    pub(super) fn assertion(&mut self, statement: &Statement) -> Option<(TokenStream, Needs)> {
        let (condition, reason, span) = as_assertion(statement)?;
        let pieces = match &reason.kind {
            ExprKind::Format(pieces) => pieces,
            ExprKind::String(text) => &vec![Piece::Text(text.clone())],
            _ => return None,
        };
        let print = |body: &mut Self| {
            let claim = build::unary(Unary::Not, condition.clone(), condition.ty.clone());
            let claim = match body.open(&claim) {
                claim if claim.needs.shares => claim.closed(),
                claim => claim,
            };
            let ((message, needs), owned) = (body.template(pieces), claim.owned());
            let test = wrapped(body.or_fault(&quote!(gl::assert!(#owned, #message)), span));
            let prelude = &claim.prelude;
            (quote!(#prelude #test), claim.needs | needs | Needs::FAULTS)
        };
        Some(self.with_borrows(statement, |body| body.scoped(print)))
    }

    /// Whether the statement is a `Settle` that would find nothing to do. It must see each statement.
    pub(super) fn is_idle_settle(&mut self, statement: &Statement) -> bool {
        if let StatementKind::Settle = statement.kind {
            return self.is_test && !std::mem::take(&mut self.may_have_queued);
        }
        if self.is_test && !self.may_have_queued {
            let Generator { program, facts, .. } = self.generator;
            let effects = facts.block_effects(program, &build::block(vec![statement.clone()]));
            self.may_have_queued = effects.iter().any(|(effect, _)| {
                use Effect::{Add, AddNow, Defer, Despawn, Raise, Remove, Spawn};
                matches!(
                    effect,
                    Spawn(_) | Despawn(_) | Add(_) | AddNow(_) | Remove(_) | Raise(_) | Defer(_)
                )
            });
        }
        false
    }
}

/// The condition under which it fails, the reason that it gives, and the place of the fault.
fn as_assertion(statement: &Statement) -> Option<(&Expr, &Expr, Span)> {
    if let StatementKind::Evaluate(expr) = &statement.kind
        && let ExprKind::If(branches, None) = &expr.kind
        && let [(condition, block)] = &branches[..]
        && let [only] = &block.statements[..]
        && let StatementKind::Fail(Failure::Assertion, reason) = &only.kind
    {
        return Some((condition, reason, only.span));
    }
    None
}
