//! Runs of `&&`, in which an `is` binds names for the rest and for the code that they lead to.

use crate::check::prelude::*;
use crate::syntax::tree::BinaryOperator;

/// What takes the optional at the start of a condition, after `if let` or `while let`.
type Binding<'t> = Option<(&'t str, &'t tree::Binder)>;

impl Body<'_, '_> {
    /// Checks a condition, and then the code `inside` that runs only if it holds.
    pub fn under<T>(
        &mut self,
        condition: &Expression,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Expr, T) {
        self.with_bindings(None, condition, inside)
    }

    /// The same where there may be no condition.
    pub fn with_guard<T>(
        &mut self,
        guard: Option<&Expression>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Option<Expr>, T) {
        let Some(guard) = guard else {
            return (None, inside(self));
        };
        let (guard, result) = self.under(guard, inside);
        (Some(guard), result)
    }

    /// The same for the head of an `if` or a `while`, which with a `let` is called `form`.
    pub(super) fn headed<T>(
        &mut self,
        form: &str,
        branch: &tree::Branch,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Expr, T) {
        let binding = branch.binding.as_ref().map(|it| (form, it));
        self.with_bindings(binding, &branch.condition, inside)
    }

    fn with_bindings<T>(
        &mut self,
        binding: Binding,
        condition: &Expression,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Expr, T) {
        let scope = self.scopes.open();
        let mut checked = match binding.is_some() || may_bind(condition) {
            true => self.conjunction(binding, condition),
            false => self.condition(condition),
        };
        let result = inside(self);
        self.scopes.close(scope);
        if may_bind(condition) {
            self.forget_unused(&mut checked);
        }
        (checked, result)
    }

    /// Leaves the names in scope. A long run leans left, so this walks down that side in a loop.
    fn conjunction(&mut self, binding: Binding, condition: &Expression) -> Expr {
        let (mut first, mut rest) = (condition, Vec::new());
        while let ExpressionKind::Binary {
            operator: BinaryOperator::And,
            operator_span,
            left,
            right,
        } = &first.kind
        {
            rest.push((*operator_span, &**right, first.span));
            first = left;
        }
        let mut value = match binding {
            Some((form, name)) => {
                let (subject, pattern) = self.present(form, name, first);
                fits_pattern(subject, pattern, first.span)
            }
            None => self.conjunct(first, None),
        };
        for (at, right, span) in rest.into_iter().rev() {
            let right = self.conjunct(right, Some(&value.ty));
            value = self.apply(BinaryOperator::And, at, value, right, span);
        }
        value
    }

    fn conjunct(&mut self, operand: &Expression, hint: Option<&Type>) -> Expr {
        let span = operand.span;
        match &operand.kind {
            ExpressionKind::Is { value, pattern } => self.is(value, pattern, span),
            ExpressionKind::Parenthesized(inner) if may_bind(inner) => Expr {
                span,
                ..self.conjunction(None, inner)
            },
            _ => self.value(operand, hint),
        }
    }

    /// A name that nothing uses only fits anything.
    fn forget_unused(&self, condition: &mut Expr) {
        let mut pending = vec![condition];
        while let Some(next) = pending.pop() {
            match &mut next.kind {
                ExprKind::Binary(Binary::And, left, right) => pending.extend([&mut **left, right]),
                ExprKind::Match(_, arms) => {
                    arms.iter_mut().for_each(|it| self.unbind(&mut it.pattern))
                }
                _ => {}
            }
        }
    }

    fn unbind(&self, pattern: &mut Pattern) {
        match pattern {
            Pattern::Bind(local) if self.usage.is_only_tested(*local) => *pattern = Pattern::Any,
            Pattern::Present(inner) => self.unbind(inner),
            Pattern::Or(choices) => choices.iter_mut().for_each(|it| self.unbind(it)),
            Pattern::Variant(_, fields) | Pattern::Record(fields) => {
                fields.iter_mut().for_each(|it| self.unbind(&mut it.1));
            }
            _ => {}
        }
    }
}

pub(super) fn fits_pattern(subject: Expr, pattern: Pattern, span: Span) -> Expr {
    let arm = |pattern, truth| build::arm(pattern, build::giving(build::boolean(truth, span)));
    let arms = vec![arm(pattern, true), arm(Pattern::Any, false)];
    build::matching(subject, arms, Type::Boolean, span)
}

pub(super) fn is_conjunction(condition: &Expression) -> bool {
    matches!(
        condition.kind,
        ExpressionKind::Binary {
            operator: BinaryOperator::And,
            ..
        }
    )
}

fn may_bind(condition: &Expression) -> bool {
    match &condition.kind {
        ExpressionKind::Parenthesized(inner) => may_bind(inner),
        kind => matches!(kind, ExpressionKind::Is { .. }) || is_conjunction(condition),
    }
}
