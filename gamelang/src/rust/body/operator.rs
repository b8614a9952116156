//! Operators.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use super::tokens::{ends_with_cast, starts_with_minus};
use super::value::{Form, Needs, Value, group};
use crate::program::{Binary, Builtin, Expr, ExprKind, Type, Unary, overload};
use crate::source::Span;

impl Body<'_> {
    /// An operator that Rust's own does not match, where the left operand can be a receiver.
    pub(super) fn checked_operation(
        &self,
        operator: Binary,
        (ty, left, left_expr): (&Type, &Value, Option<&Expr>),
        (right, right_expr): (&Value, &Expr),
        span: Span,
    ) -> Value {
        if (ty, &right_expr.ty) == (&Type::Int, &Type::Int) {
            return self.int_operation(operator, (left, left_expr), (right, right_expr), span);
        }
        let builtin = operator.builtin().expect("it is arithmetic");
        let left = match (ty, &right_expr.ty) {
            (Type::Quat, Type::Vec3) => {
                let rotation = left.borrowed();
                &Value::new(quote!(quat::numbers(#rotation)), true, left.needs)
            }
            _ => left,
        };
        self.quoted(builtin, &[(left, ty), (right, &right_expr.ty)], span)
    }

    /// An operator as its row in the table has it.
    fn quoted(&self, builtin: Builtin, operands: &[(&Value, &Type)], span: Span) -> Value {
        let overload = overload(builtin, operands.iter().map(|it| it.1));
        let values = Vec::from_iter(operands.iter().map(|it| it.0.clone()));
        // Each gives a number or a vector, so any of their types says how to hold it.
        let result = Expr::new(ExprKind::Null, operands[0].1.clone(), span);
        let mut value = self.apply(overload, &values, &result.ty, &result);
        value.needs |= Needs::of(&values);
        value
    }

    fn int_operation(
        &self,
        operator: Binary,
        (left, left_expr): (&Value, Option<&Expr>),
        (right, right_expr): (&Value, &Expr),
        span: Span,
    ) -> Value {
        let (owned, other, mut needs) = (left.owned(), right.owned(), left.needs | right.needs);
        let tokens = match operator {
            _ if !self.ranges.is_safe(left_expr, operator, right_expr) => {
                needs |= Needs::FAULTS;
                let checked = match operator {
                    Binary::Add => quote!(#left.plus(#other)),
                    Binary::Subtract => quote!(#left.minus(#other)),
                    Binary::Multiply => quote!(#left.times(#other)),
                    Binary::Divide => quote!(maths::divide(#owned, #other)),
                    _ => quote!(maths::remainder(#owned, #other)),
                };
                self.or_fault(&checked, span)
            }
            Binary::WrappingAdd => quote!(#left.wrapping_add(#other)),
            Binary::WrappingSubtract => quote!(#left.wrapping_sub(#other)),
            Binary::WrappingMultiply => quote!(#left.wrapping_mul(#other)),
            Binary::ShiftLeft => quote!(maths::shift_left(#owned, #other)),
            Binary::ShiftRight => quote!(maths::shift_right(#owned, #other)),
            Binary::BitAnd | Binary::BitXor | Binary::BitOr => {
                // Few readers know that `a & b - 1` subtracts first.
                let clear = |tokens, expr: Option<&Expr>| match expr.map(|it| &it.kind) {
                    Some(ExprKind::Binary(inner @ (Binary::Add | Binary::Subtract), a, b))
                        if self.ranges.is_safe(Some(a), *inner, b) =>
                    {
                        quote!((#tokens))
                    }
                    _ => tokens,
                };
                let (owned, other) = (clear(owned, left_expr), clear(other, Some(right_expr)));
                let sign = sign(operator);
                group(quote!(#owned #sign #other))
            }
            _ => {
                let sign = sign(operator);
                group(quote!(#owned #sign #other))
            }
        };
        self.value(tokens, &Type::Int, needs)
    }

    pub(super) fn unary(&mut self, operator: Unary, operand: &Expr, expr: &Expr) -> Value {
        let ty = &expr.ty;
        if operator == Unary::Not
            && let Some(opposite) = self.opposite(operand)
        {
            return opposite;
        }
        let value = if operator == Unary::ToOptional {
            self.expr(operand)
        } else {
            self.anchored(operand)
        };
        let owned = value.owned();
        let tokens = match operator {
            Unary::Negate if *ty == Type::Int && !self.ranges.can_negate(operand) => {
                let negated = self.or_fault(&quote!(maths::negate(#owned)), expr.span);
                return self.value(negated, ty, value.needs | Needs::FAULTS);
            }
            Unary::Negate if *ty != Type::Int && is_checked(ty) => {
                return self.quoted(Builtin::Negate, &[(&value, ty)], expr.span);
            }
            Unary::Negate if starts_with_minus(&owned) => group(quote!(-(#owned))),
            Unary::Negate => group(quote!(-#owned)),
            Unary::Not => group(quote!(!#owned)),
            Unary::IntToFloat => group(quote!(#owned as f32)),
            Unary::ToOptional => {
                let some = self.library("Some");
                quote!(#some(#owned))
            }
            // A loop's variable may be a reference, which has nothing to give up.
            Unary::Move if value.form == Form::Reference => return value,
            Unary::Move => return value.in_form(Form::Owned),
            Unary::View => return self.view(operand),
            Unary::ForgetGone => {
                let handle = quote!(#value.unless_gone(game));
                return self.value(handle, ty, value.needs | Needs::SHARED);
            }
        };
        self.value(tokens, ty, value.needs).loose_if(value.is_loose)
    }

    pub(super) fn binary(
        &mut self,
        operator: Binary,
        left: &Expr,
        right: &Expr,
        expr: &Expr,
    ) -> Value {
        if let (Binary::Equal | Binary::NotEqual, ExprKind::Null) = (operator, &right.kind) {
            let optional = self.anchored(left);
            let test = if operator == Binary::Equal {
                quote!(is_none)
            } else {
                quote!(is_some)
            };
            return self.value(quote!(#optional.#test()), &expr.ty, optional.needs);
        }
        let first = match (operator, &left.kind) {
            (Binary::Less | Binary::LessOrEqual, ExprKind::Builtin(Builtin::Distance, ends))
                if !is_checked(&ends[0].ty) =>
            {
                let ends = [self.expr(&ends[0]), self.expr(&ends[1])];
                let points = ends.iter().map(Value::owned);
                Value::new(quote!(vector::gap(#(#points),*)), true, Needs::of(&ends))
            }
            _ => self.expr(left),
        };
        let second = self.expr(right);
        let needs = first.needs | second.needs;
        let is_comparison = expr.ty == Type::Boolean
            && !matches!(
                operator,
                Binary::And | Binary::Or | Binary::BitAnd | Binary::BitOr | Binary::BitXor
            );
        let is_scalar = matches!(left.ty, Type::Int | Type::Float | Type::Boolean);
        // Between two numbers, one of known type settles the other's.
        let is_settled = is_scalar
            && left.ty == right.ty
            && !second.is_loose
            && (is_comparison || left.ty != Type::Int);
        let first = if is_settled {
            first
        } else {
            self.anchor(first, left)
        };
        let second = if is_scalar && left.ty == right.ty || matches!(right.kind, ExprKind::Float(_))
        {
            second
        } else {
            self.anchor(second, right)
        };
        // Rust borrows the operands of a comparison, but copies those of arithmetic.
        let first = if is_scalar || (first.is_copy && !is_comparison) {
            first
        } else {
            self.shielded(first, &left.ty, second.needs)
        };
        let needs = needs | first.needs;
        let tokens = match left.ty {
            _ if is_comparison
                && !matches!(operator, Binary::Equal | Binary::NotEqual)
                && !self.generator.has_partial_order(&left.ty) =>
            {
                let (first, sign, second) = (first.borrowed(), sign(operator), second.borrowed());
                group(quote!(gl::Compared(#first) #sign gl::Compared(#second)))
            }
            _ if is_comparison => {
                let (mut first, sign, second) = (first.place(), sign(operator), second.place());
                // Rust would read `f32 <` as the start of a generic type.
                if operator == Binary::Less && ends_with_cast(&first) {
                    first = quote!((#first));
                }
                group(quote!(#first #sign #second))
            }
            _ if is_checked(&left.ty) => {
                let (first, second) = ((&left.ty, &first, Some(left)), (&second, right));
                return self.checked_operation(operator, first, second, expr.span);
            }
            Type::String | Type::List(_) => {
                let second = second.coerced();
                let joined = self.or_fault(&quote!(#first.plus(#second)), expr.span);
                return self.value(joined, &expr.ty, needs | Needs::FAULTS);
            }
            _ => {
                let (first, sign, second) = (first.owned(), sign(operator), second.owned());
                group(quote!(#first #sign #second))
            }
        };
        let is_loose = matches!(expr.ty, Type::Float) && first.is_loose;
        self.value(tokens, &expr.ty, needs)
            .loose_if(is_loose && !matches!(left.kind, ExprKind::Float(_)))
    }

    pub(super) fn coalesce(&mut self, left: &Expr, right: &Expr) -> Value {
        let (first, second) = (self.anchored(left), self.expr(right));
        let (optional, fallback) = (group(first.owned()), second.owned());
        let stays_optional = matches!(right.ty, Type::Optional(_));
        let tokens = if second.needs.is_inert() && second.is_copy && right.ty != Type::Never {
            if stays_optional {
                quote!(#optional.or(#fallback))
            } else {
                quote!(#optional.unwrap_or(#fallback))
            }
        } else {
            let name = self.temporary("value");
            let (some, none) = (self.library("Some"), self.library("None"));
            let present = if stays_optional {
                quote!(#some(#name))
            } else {
                quote!(#name)
            };
            group(quote!(match #optional { #some(#name) => #present, #none => #fallback }))
        };
        let held = match &left.ty {
            Type::Optional(held) if !stays_optional => held,
            ty => ty,
        };
        self.value(tokens, held, first.needs | second.needs)
    }

    /// The negation of a comparison, as a comparison. NaN leaves an order of `Float`s without one.
    fn opposite(&mut self, expr: &Expr) -> Option<Value> {
        let (operator, left, right) = match &expr.kind {
            ExprKind::Binary(operator, left, right) => (operator, left, right),
            ExprKind::Unary(Unary::Not, operand) => return Some(self.expr(operand)),
            _ => return None,
        };
        let opposite = match operator {
            Binary::Equal => Binary::NotEqual,
            Binary::NotEqual => Binary::Equal,
            _ if !self.generator.traits.is_ordered(&left.ty) => return None,
            Binary::Less => Binary::GreaterOrEqual,
            Binary::LessOrEqual => Binary::Greater,
            Binary::Greater => Binary::LessOrEqual,
            Binary::GreaterOrEqual => Binary::Less,
            _ => return None,
        };
        Some(self.binary(opposite, left, right, expr))
    }
}

/// Whether Rust's arithmetic on it would miss a fault, or differ between processors.
fn is_checked(ty: &Type) -> bool {
    ty.number().is_whole() || *ty == Type::Quat
}

/// The operator's `+=` form, where Rust's own does the right thing for this type.
pub(super) fn assigning_sign(operator: Binary, ty: &Type) -> Option<TokenStream> {
    Some(match operator {
        Binary::BitAnd => quote!(&=),
        Binary::BitOr => quote!(|=),
        Binary::BitXor => quote!(^=),
        _ if is_checked(ty) => return None,
        Binary::Add => quote!(+=),
        Binary::Subtract => quote!(-=),
        Binary::Multiply => quote!(*=),
        Binary::Divide => quote!(/=),
        _ => quote!(%=),
    })
}

pub(super) fn sign(operator: Binary) -> TokenStream {
    match operator {
        Binary::Add => quote!(+),
        Binary::Subtract => quote!(-),
        Binary::Multiply => quote!(*),
        Binary::Divide => quote!(/),
        Binary::Remainder => quote!(%),
        Binary::ShiftLeft => quote!(<<),
        Binary::ShiftRight => quote!(>>),
        Binary::BitAnd => quote!(&),
        Binary::BitXor => quote!(^),
        Binary::BitOr => quote!(|),
        Binary::Equal => quote!(==),
        Binary::NotEqual => quote!(!=),
        Binary::Less => quote!(<),
        Binary::LessOrEqual => quote!(<=),
        Binary::Greater => quote!(>),
        Binary::GreaterOrEqual => quote!(>=),
        Binary::And => quote!(&&),
        Binary::Or => quote!(||),
        Binary::WrappingAdd | Binary::WrappingSubtract | Binary::WrappingMultiply => {
            unreachable!("{operator:?} is a method")
        }
    }
}
