//! Conversions to a wider number or vector.
//!
//! A literal is checked as an `Int` or a `Float`. If it turns out that a `Long` or a `Double` is
//! expected, it is read again at that width, and the arithmetic around it widens too.

use std::collections::BTreeMap;

use gamelang_builtins::Plain;
use gamelang_builtins::table::Ty;

use crate::check::prelude::*;

/// The literals in one piece of code that may be read again.
#[derive(Default)]
pub(super) struct Literals {
    /// By where each starts, with whether a minus has been folded into it.
    open: BTreeMap<u32, (Span, bool)>,
}

impl Literals {
    pub fn note(&mut self, literal: Span) {
        self.open.insert(literal.start, (literal, false));
    }

    pub fn negate(&mut self, within: Span) {
        for (_, (_, is_negated)) in self.open.range_mut(within.start..within.end) {
            *is_negated ^= true;
        }
    }

    /// `float(0.1)` is a `Float`, wherever it goes afterwards.
    pub fn settle(&mut self, within: Span) {
        (self.open.extract_if(within.start..within.end, |_, _| true)).for_each(drop);
    }

    fn of(&self, value: &Expr) -> Option<(Span, bool)> {
        let is_literal = matches!(
            value.kind,
            ExprKind::Int(_)
                | ExprKind::Float(_)
                | ExprKind::Builtin(Builtin::Pi | Builtin::Tau, _)
        );
        let mut within = self.open.range(value.span.start..value.span.end);
        Some(*within.next().filter(|_| is_literal)?.1)
    }

    /// Whether it is one of them, or arithmetic whose width one of them has a say in.
    fn decide(&self, value: &Expr) -> bool {
        match &value.kind {
            _ if !has_wide_twin(value) => self.of(value).is_some(),
            ExprKind::Binary(Binary::ShiftLeft | Binary::ShiftRight, left, _) => self.decide(left),
            ExprKind::Binary(_, left, right) => self.decide(right) || self.decide(left),
            ExprKind::Unary(_, operand) => self.decide(operand),
            ExprKind::Builtin(_, arguments) => arguments.iter().any(|it| self.decide(it)),
            _ => false,
        }
    }
}

impl Body<'_, '_> {
    /// The value as a type that its own [widens to](Type::widens_to).
    pub(super) fn widen(&mut self, value: Expr, to: &Type) -> Expr {
        if value.ty.is_whole() && !to.is_whole() {
            (self.quotients).warn(&value, &format!("it becomes a `{to:?}`"), self.checker);
        }
        match to {
            Type::Long | Type::Double => self.widen_fully(value, to),
            _ => converted(value, to),
        }
    }

    fn widen_fully(&mut self, mut value: Expr, to: &Type) -> Expr {
        if let Some(number) = self.reread(&value) {
            return converted(build::plain(number, value.span), to);
        }
        match &mut value.kind {
            // Unless it is written out, it was only to meet a `Float`.
            ExprKind::Unary(Unary::IntToFloat, whole) if whole.span == value.span => {
                return self.widen_fully(build::take(whole), to);
            }
            ExprKind::If(..) | ExprKind::Match(..) => return self.convert(value, to),
            _ => {}
        }
        if let Some(wide) = wide_twin(&value.ty).filter(|_| self.literals.decide(&value)) {
            let operands = match &mut value.kind {
                ExprKind::Binary(_, left, right) => vec![&mut **left, right],
                ExprKind::Unary(_, operand) => vec![&mut **operand],
                ExprKind::Builtin(_, arguments) => arguments.iter_mut().collect(),
                _ => return converted(value, to),
            };
            for operand in operands {
                *operand = self.widen_fully(build::take(operand), &wide);
            }
            value.ty = wide;
        }
        converted(value, to)
    }

    /// A literal's value in 64 bits.
    pub(super) fn reread(&self, value: &Expr) -> Option<Plain> {
        let (span, is_negated) = self.literals.of(value)?;
        let text = self.checker.sources.slice(span).replace('_', "");
        let sign = if is_negated { -1 } else { 1 };
        Some(match (&value.kind, text.strip_prefix("0x")) {
            (ExprKind::Builtin(Builtin::Pi, _), _) => std::f64::consts::PI.into(),
            (ExprKind::Builtin(..), _) => std::f64::consts::TAU.into(),
            (_, Some(digits)) => (i64::from_str_radix(digits, 16).ok()? * i64::from(sign)).into(),
            (&ExprKind::Int(number), _) => i64::from(number).into(),
            _ => (text.parse::<f64>().ok()? * f64::from(sign)).into(),
        })
    }
}

/// The same value in a type that is no narrower.
fn converted(value: Expr, to: &Type) -> Expr {
    let known = value.plain().zip(to.numeric());
    match (&value.ty, to) {
        _ if value.ty == *to => value,
        _ if let Some(wide) = known.and_then(|(it, to)| it.widened(to)) => {
            build::plain(wide, value.span)
        }
        (Type::Int, Type::Float) => build::unary(Unary::IntToFloat, value, Type::Float),
        (_, Type::Long) => build::method(Builtin::ToLong, value, Type::Long),
        (_, Type::Double) => build::method(Builtin::ToDouble, value, Type::Double),
        _ => build::method(Builtin::ToFloat, value, to.clone()),
    }
}

fn wide_twin(ty: &Type) -> Option<Type> {
    match ty {
        Type::Int => Some(Type::Long),
        Type::Float => Some(Type::Double),
        _ => None,
    }
}

/// Whether it is an operation within its type that means the same in 64 bits.
fn has_wide_twin(value: &Expr) -> bool {
    use Binary::{WrappingAdd, WrappingMultiply, WrappingSubtract};
    match (&value.kind, wide_twin(&value.ty)) {
        (_, None)
        | (ExprKind::Binary(WrappingAdd | WrappingSubtract | WrappingMultiply, ..), _) => false,
        (ExprKind::Binary(..) | ExprKind::Unary(Unary::Negate | Unary::Not, _), _) => true,
        (ExprKind::Builtin(builtin, arguments), Some(wide)) => {
            let twin =
                find_overload(*builtin, &vec![&wide; arguments.len()]).map(|it| it.signature());
            arguments.iter().all(|it| it.ty == value.ty)
                && twin.is_some_and(|it| {
                    it.is_const && Some(it.result) == wide.numeric().map(Ty::Numeric)
                })
        }
        _ => false,
    }
}
