//! Conversions, and the common type of several values.
//!
//! Until something tells their type, `null`, `[]` and `[:]` hold [`Type::Never`]. Converting
//! reaches into literals and branches to fill that in.

use super::advice;
use crate::check::prelude::*;
use crate::diagnostic::Related;

impl Body<'_, '_> {
    /// The value as an `expected`, with each conversion written out.
    pub fn convert(&mut self, mut value: Expr, expected: &Type) -> Expr {
        if value.ty == *expected || is_invalid(&value.ty) || is_invalid(expected) {
            return value;
        }
        if !could_convert(&value.ty, expected)
            && !fits(self.checker, present(&value.ty), present(expected))
        {
            return self.mismatch(&value, expected);
        }
        if value.ty == Type::Never || self.convert_inside(&mut value, expected) {
            value.ty = expected.clone();
            return value;
        }
        self.convert_whole(value, expected)
    }

    /// As [`Self::convert`], where a mismatch also shows the place that has `declared` the type.
    pub(super) fn convert_against(
        &mut self,
        value: Expr,
        expected: &Type,
        declared: Option<Span>,
    ) -> Expr {
        let earlier = self.checker.diagnostics.count();
        let value = self.convert(value, expected);
        for diagnostic in self.checker.diagnostics.since(earlier) {
            if let Some(span) = declared.filter(|_| diagnostic.code == Code::TYPE_MISMATCH) {
                let expected = self.checker.program.shown_type(expected);
                let label = format!("`{expected}` is expected because of this");
                diagnostic.related.push(Related { span, label });
            }
        }
        value
    }

    /// Converts the values to one type, and gives that. `what` names them in an error.
    pub(super) fn unify(
        &mut self,
        mut values: Vec<&mut Expr>,
        hint: Option<&Type>,
        what: &str,
    ) -> Type {
        let mut common = Type::Never;
        for value in &values {
            if let Some(joined) = join(self.checker, &common, &value.ty) {
                common = joined;
                continue;
            }
            // Where a type is expected, blame a value that is not of that type.
            if let Some(hint) = hint
                && let Some(wrong) = values.iter().find(|it| !could_convert(&it.ty, hint))
            {
                self.mismatch(wrong, hint);
            } else {
                let (earlier, found) = (self.type_name(&common), self.type_name(&value.ty));
                let message = format!("expected `{earlier}`, found `{found}`");
                let first = format!("this is `{}`", self.type_name(&values[0].ty));
                let help = advice::conversion(self, value, &common);
                self.emit(Code::TYPE_MISMATCH, value.span, message)
                    .related(values[0].span, first)
                    .note(format!("{what} must have one type"))
                    .help(help);
            }
            return Type::Invalid;
        }
        for value in &mut values {
            self.convert_in_place(value, &common);
        }
        common
    }

    pub fn mismatch(&mut self, value: &Expr, expected: &Type) -> Expr {
        if value.ty == Type::Nothing {
            return self.no_value(value.span);
        }
        if let Some(error) = advice::out_of_range(self, value, present(expected)) {
            return self.fail(error);
        }
        let (wanted, found) = (self.type_name(expected), self.type_name(&value.ty));
        let message = format!("expected `{wanted}`, found `{found}`");
        let diagnostic = Diagnostic::new(Code::TYPE_MISMATCH, value.span, message);
        self.fail(diagnostic.help(advice::conversion(self, value, expected)))
    }

    pub(super) fn convert_in_place(&mut self, value: &mut Expr, expected: &Type) {
        let taken = std::mem::replace(value, invalid(value.span));
        *value = self.convert(taken, expected);
    }

    /// Converts what a literal or a choice is made of, if the value is one.
    fn convert_inside(&mut self, value: &mut Expr, expected: &Type) -> bool {
        fn ends<'b>(blocks: impl Iterator<Item = &'b mut Block>) -> Vec<&'b mut Expr> {
            blocks.filter_map(|it| it.value.as_deref_mut()).collect()
        }
        let (parts, wanted): (Vec<&mut Expr>, &Type) = match (&mut value.kind, expected) {
            (ExprKind::Null, Type::Optional(_)) => return true,
            (ExprKind::If(branches, otherwise), _) => {
                let blocks = branches.iter_mut().map(|(_, block)| block);
                (ends(blocks.chain(otherwise)), expected)
            }
            (ExprKind::Match(_, arms), _) => {
                (ends(arms.iter_mut().map(|it| &mut it.body)), expected)
            }
            (ExprKind::Unary(Unary::ToOptional, inner), Type::Optional(ty)) => (vec![inner], ty),
            (ExprKind::List(elements), Type::List(ty)) => (elements.iter_mut().collect(), ty),
            (ExprKind::Rule(rule), Type::List(ty)) if rule.kind == RuleKind::Map => {
                (vec![&mut rule.body], ty)
            }
            (ExprKind::Builtin(Builtin::Repeat, given), Type::List(ty)) => {
                (vec![&mut given[0]], ty)
            }
            (ExprKind::Builtin(Builtin::SetOf, list), Type::Map(key, _)) => {
                (vec![&mut list[0]], &key.clone().list())
            }
            (ExprKind::Binary(Binary::Add, a, b), Type::List(_)) if !is_complete(&value.ty) => {
                (vec![a, b], expected)
            }
            (ExprKind::Record(parts), Type::Tuple(wanted)) => {
                for (at, part) in parts {
                    self.convert_in_place(part, &wanted[*at]);
                }
                return true;
            }
            (ExprKind::Map(entries), Type::Map(wanted_key, wanted)) => {
                for (key, value) in entries {
                    self.convert_in_place(key, wanted_key);
                    self.convert_in_place(value, wanted);
                }
                return true;
            }
            _ => return false,
        };
        for part in parts {
            self.convert_in_place(part, wanted);
        }
        true
    }

    fn convert_whole(&mut self, value: Expr, expected: &Type) -> Expr {
        let span = value.span;
        if fits(self.checker, &value.ty, expected) {
            return Expr::new(value.kind, expected.clone(), span);
        }
        let kind = match (&value.ty, expected) {
            (own, _) if own.widens_to(expected) => return self.widen(value, expected),
            (Type::Int, Type::Parameter(_)) => {
                return self.generic(Generic::Widen(value), expected.clone(), span);
            }
            (Type::Tuple(_), Type::Tuple(_)) => return self.rebuild(value, expected),
            (Type::Entity(known), Type::Entity(wanted)) => {
                let implied =
                    (self.checker.archetypes).implied(known, wanted, &self.checker.program);
                let missing = wanted.iter().filter(|part| !implied.contains(part));
                ExprKind::Sugar(Sugar::Narrow(Box::new(value), missing.copied().collect()))
            }
            (Type::Optional(inner), Type::Optional(_)) => {
                let local = self.scopes.hidden_local("value", (**inner).clone(), span);
                let converted = self.convert(self.scopes.local_place(local, span).read(), expected);
                let null = build::null(expected.clone(), span);
                let [present, absent] = [converted, null].map(build::giving);
                build::if_let(local, forget_gone(value), present, absent)
            }
            (_, Type::Optional(inner)) => {
                ExprKind::Unary(Unary::ToOptional, Box::new(self.convert(value, inner)))
            }
            _ => return self.mismatch(&value, expected),
        };
        Expr::new(kind, expected.clone(), span)
    }
}

/// Makes an optional handle null once its entity is gone. Any other value stays as it is.
pub(super) fn forget_gone(value: Expr) -> Expr {
    if !value.ty.is_optional_handle() || matches!(value.kind, ExprKind::Null) {
        return value;
    }
    let ty = value.ty.clone();
    build::unary(Unary::ForgetGone, value, ty)
}
