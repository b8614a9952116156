//! Conversions, and the common type of several values.
//!
//! Until something tells their type, `null`, `[]` and `[:]` hold [`Type::Never`]. Converting
//! reaches into literals and branches to fill that in.

use super::{Body, invalid};
use crate::diagnostic::{Code, Diagnostic, Related};
use crate::program::checked::{
    Arm, Binary, Block, Builtin, Expr, ExprKind, Part, Pattern, RuleKind, Sugar, Type, Unary,
};
use crate::source::Span;

impl Body<'_, '_> {
    /// The value as an `expected`, with each conversion written out.
    pub(in crate::check) fn convert(&mut self, mut value: Expr, expected: &Type) -> Expr {
        if value.ty == *expected || is_invalid(&value.ty) || is_invalid(expected) {
            return value;
        }
        if value.ty == Type::Never {
            value.ty = expected.clone();
            return value;
        }
        if !could_convert(&value.ty, expected) {
            return self.mismatch(&value, expected);
        }
        if self.convert_inside(&mut value, expected) {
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
        let earlier = self.checker.diagnostics.len();
        let value = self.convert(value, expected);
        for index in earlier..self.checker.diagnostics.len() {
            let label = format!("`{}` is expected because of this", self.type_name(expected));
            let diagnostic = &mut self.checker.diagnostics[index];
            if let Some(span) = declared.filter(|_| diagnostic.code == Code::TYPE_MISMATCH) {
                diagnostic.related.push(Related { span, label });
            }
        }
        value
    }

    /// The narrowest type to which both could convert.
    pub(super) fn join(&mut self, left: &Type, right: &Type) -> Option<Type> {
        Some(match (left, right) {
            _ if left == right => left.clone(),
            (Type::Invalid, _) | (_, Type::Invalid) => Type::Invalid,
            (Type::Never, other) | (other, Type::Never) => other.clone(),
            (Type::Int, Type::Float) | (Type::Float, Type::Int) => Type::Float,
            (Type::Entity(parts), Type::Entity(_)) | (Type::Entity(_), Type::Entity(parts))
                if self.checker.is_partly_known(parts) =>
            {
                Type::Invalid
            }
            (Type::Entity(left), Type::Entity(right)) => {
                let mut common = self.implied(left, &self.checker.with_bases(right));
                common.extend(self.implied(right, left));
                self.checker.handle_type(&common)
            }
            (Type::Optional(left), Type::Optional(right)) => self.join(left, right)?.optional(),
            (Type::Optional(inner), other) | (other, Type::Optional(inner)) => {
                self.join(inner, other)?.optional()
            }
            (Type::List(left), Type::List(right)) => self.join(left, right)?.list(),
            (Type::Map(left_key, left), Type::Map(right_key, right)) => Type::Map(
                Box::new(self.join(left_key, right_key)?),
                Box::new(self.join(left, right)?),
            ),
            _ => return None,
        })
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
            if let Some(joined) = self.join(&common, &value.ty) {
                common = joined;
                continue;
            }
            // Where a type is expected, blame a value that is not of that type.
            let culprit = hint.and_then(|hint| {
                let wrong = values
                    .iter()
                    .find(|value| !could_convert(&value.ty, hint))?;
                Some((wrong, hint))
            });
            if let Some((wrong, hint)) = culprit {
                self.mismatch(wrong, hint);
            } else {
                let (earlier, found) = (self.type_name(&common), self.type_name(&value.ty));
                let message = format!("expected `{earlier}`, found `{found}`");
                let diagnostic = Diagnostic::new(Code::TYPE_MISMATCH, value.span, message)
                    .related(
                        values[0].span,
                        format!("this is `{}`", self.type_name(&values[0].ty)),
                    )
                    .note(format!("{what} must have one type"))
                    .help(self.conversion_advice(value, &common));
                self.report(diagnostic);
            }
            return Type::Invalid;
        }
        for value in &mut values {
            self.convert_in_place(value, &common);
        }
        common
    }

    /// Whether a `from` is a `to` as it stands, with no more than parts of handles forgotten.
    pub(super) fn fits(&mut self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Invalid, _) | (_, Type::Invalid) => true,
            (Type::Entity(known), Type::Entity(wanted)) => {
                self.implied(known, wanted).len() == wanted.len()
            }
            (Type::Optional(from), Type::Optional(to)) | (Type::List(from), Type::List(to)) => {
                self.fits(from, to)
            }
            (Type::Map(from_key, from), Type::Map(to_key, to)) => {
                self.fits(from_key, to_key) && self.fits(from, to)
            }
            _ => from == to,
        }
    }

    /// Those of `wanted` that a handle with the `known` parts is sure to have been given.
    fn implied(&self, known: &[Part], wanted: &[Part]) -> Vec<Part> {
        let program = &self.checker.program;
        let implies = |known: Part, wanted: Part| match (known, wanted) {
            (Part::State(inner), Part::State(outer)) => program.state_path(inner).contains(&outer),
            (_, Part::Component(component)) => {
                self.checker.part_component(known) == Some(component)
            }
            (_, Part::Trait(id)) => {
                known == wanted || program.traits[id].implementations.contains(&known)
            }
            _ => known == wanted,
        };
        let known = self.checker.with_bases(known);
        let is_implied = |wanted: &Part| known.iter().any(|known| implies(*known, *wanted));
        wanted.iter().copied().filter(is_implied).collect()
    }

    fn convert_in_place(&mut self, value: &mut Expr, expected: &Type) {
        let taken = std::mem::replace(value, invalid(value.span));
        *value = self.convert(taken, expected);
    }

    /// Converts what a literal or a choice is made of, if the value is one.
    fn convert_inside(&mut self, value: &mut Expr, expected: &Type) -> bool {
        let blocks: Vec<&mut Block> = match (&mut value.kind, expected) {
            (ExprKind::Null, Type::Optional(_)) => return true,
            (ExprKind::If(branches, otherwise), _) => branches
                .iter_mut()
                .map(|(_, block)| block)
                .chain(otherwise)
                .collect(),
            (ExprKind::Match(_, arms), _) => arms.iter_mut().map(|arm| &mut arm.body).collect(),
            (ExprKind::Unary(Unary::ToOptional, inner), Type::Optional(wanted)) => {
                self.convert_in_place(inner, wanted);
                return true;
            }
            (ExprKind::List(elements), Type::List(wanted)) => {
                elements
                    .iter_mut()
                    .for_each(|element| self.convert_in_place(element, wanted));
                return true;
            }
            (ExprKind::Rule(rule), Type::List(wanted)) if rule.kind == RuleKind::Map => {
                self.convert_in_place(&mut rule.body, wanted);
                return true;
            }
            (ExprKind::Builtin(Builtin::Repeat, arguments), Type::List(wanted)) => {
                self.convert_in_place(&mut arguments[0], wanted);
                return true;
            }
            (ExprKind::Binary(Binary::Add, left, right), Type::List(_))
                if !is_complete(&value.ty) =>
            {
                self.convert_in_place(left, expected);
                self.convert_in_place(right, expected);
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
        for value in blocks
            .into_iter()
            .filter_map(|block| block.value.as_deref_mut())
        {
            self.convert_in_place(value, expected);
        }
        true
    }

    fn convert_whole(&mut self, value: Expr, expected: &Type) -> Expr {
        let span = value.span;
        if self.fits(&value.ty, expected) {
            return Expr {
                ty: expected.clone(),
                ..value
            };
        }
        let kind = match (&value.ty, expected) {
            (Type::Int, Type::Float) => {
                self.warn_of_division(&value, "it becomes a `Float`");
                return to_float(value);
            }
            (Type::Entity(known), Type::Entity(wanted)) => {
                let implied = self.implied(known, wanted);
                let missing = wanted
                    .iter()
                    .copied()
                    .filter(|part| !implied.contains(part))
                    .collect();
                ExprKind::Sugar(Sugar::Narrow(Box::new(value), missing))
            }
            (Type::Optional(inner), Type::Optional(_)) => {
                let local = self.hidden_local("value", (**inner).clone(), span);
                let converted = self.convert(self.local_place(local, span).read(), expected);
                let arms = vec![
                    arm(Pattern::Present(Box::new(Pattern::Bind(local))), converted),
                    arm(
                        Pattern::Null,
                        Expr::new(ExprKind::Null, expected.clone(), span),
                    ),
                ];
                ExprKind::Match(Box::new(forget_gone(value)), arms)
            }
            (_, Type::Optional(inner)) => {
                ExprKind::Unary(Unary::ToOptional, Box::new(self.convert(value, inner)))
            }
            _ => return self.mismatch(&value, expected),
        };
        Expr::new(kind, expected.clone(), span)
    }
}

/// An `Int` as a `Float`.
pub(super) fn to_float(value: Expr) -> Expr {
    let span = value.span;
    let kind = match value.kind {
        ExprKind::Int(number) => ExprKind::Float(number as f32),
        _ => ExprKind::Unary(Unary::IntToFloat, Box::new(value)),
    };
    Expr::new(kind, Type::Float, span)
}

/// Makes an optional handle null once its entity is gone. Any other value stays as it is.
pub(super) fn forget_gone(value: Expr) -> Expr {
    if !value.ty.is_optional_handle() || matches!(value.kind, ExprKind::Null) {
        return value;
    }
    let (ty, span) = (value.ty.clone(), value.span);
    Expr::new(
        ExprKind::Unary(Unary::ForgetGone, Box::new(value)),
        ty,
        span,
    )
}

/// An arm without a guard that gives `value`.
pub(super) fn arm(pattern: Pattern, value: Expr) -> Arm {
    Arm {
        pattern,
        guard: None,
        body: giving(value),
    }
}

pub(super) fn giving(value: Expr) -> Block {
    Block {
        statements: Vec::new(),
        value: Some(Box::new(value)),
    }
}

/// The type itself, or what an optional holds.
pub(super) fn present(ty: &Type) -> &Type {
    match ty {
        Type::Optional(inner) => inner,
        other => other,
    }
}

pub(super) fn is_invalid(ty: &Type) -> bool {
    holds(ty, &Type::Invalid)
}

/// Whether no `null`, `[]` or `[:]` has left a gap in the type.
pub(super) fn is_complete(ty: &Type) -> bool {
    !holds(ty, &Type::Never)
}

fn holds(ty: &Type, leaf: &Type) -> bool {
    match ty {
        Type::Optional(inner) | Type::List(inner) => holds(inner, leaf),
        Type::Map(key, value) => holds(key, leaf) || holds(value, leaf),
        _ => ty == leaf,
    }
}

/// Whether some value of type `from` converts. A collection does only if it is a literal.
pub(super) fn could_convert(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Never | Type::Invalid, _) | (_, Type::Invalid) => true,
        (Type::Int, Type::Float) | (Type::Entity(_), Type::Entity(_)) => true,
        (Type::List(from), Type::List(to)) => could_convert(from, to),
        (Type::Map(from_key, from), Type::Map(to_key, to)) => {
            could_convert(from_key, to_key) && could_convert(from, to)
        }
        (Type::Nothing, _) => false,
        (_, Type::Optional(to)) => could_convert(present(from), to),
        _ => from == to,
    }
}
