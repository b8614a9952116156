//! Hands each kind of expression to its part of the back end, and prints literals.

use quote::{ToTokens, quote};

use super::Body;
use super::leaving::gives_value;
use super::tokens::{double, float, suffixed};
use super::value::{Form, Needs, Value, group};
use crate::program::{Expr, ExprKind, Type};

impl Body<'_> {
    /// One expression that can stand anywhere.
    pub(super) fn expr(&mut self, expr: &Expr) -> Value {
        if let Some(value) = self.operands.remove(&std::ptr::from_ref(expr)) {
            return value;
        }
        let was_open = std::mem::replace(&mut self.is_open, false);
        let value = self.scoped(|body| body.operand(expr));
        self.is_open = was_open;
        value.closed()
    }

    /// The same, but that its prelude is still to be printed.
    pub(super) fn operand(&mut self, expr: &Expr) -> Value {
        let mut value = self.open(expr);
        if has_blocks(expr) {
            value.tokens = group(value.tokens);
        }
        value.needs.shares |= !value.is_copy && value.form == Form::Owned && may_share(expr);
        value
    }

    /// An expression whose prelude is still to be printed, for a place where it needs no parentheses.
    pub(super) fn open(&mut self, expr: &Expr) -> Value {
        if !self.is_open {
            return self.operation(expr);
        }
        let outer = std::mem::take(&mut self.operands);
        let (prelude, needs) = self.name_operands(expr);
        let mut value = self.operation(expr).after(prelude);
        self.operands = outer;
        value.needs |= needs;
        value
    }

    fn operation(&mut self, expr: &Expr) -> Value {
        let (ty, is_copy) = (&expr.ty, self.is_copy(&expr.ty));
        let literal = |tokens| Value::new(tokens, is_copy, Needs::NONE);
        match &expr.kind {
            ExprKind::Read(place) => self.read(place),
            ExprKind::Exists(place) => self.exists(place),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, expr),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, expr),
            ExprKind::Coalesce(left, right) => self.coalesce(left, right),
            ExprKind::Record(fields) => self.construct(None, fields, ty),
            ExprKind::Variant(variant, fields) => self.construct(Some(*variant), fields, ty),
            ExprKind::List(values) => self.list(values, ty),
            ExprKind::Map(entries) => self.map(entries, ty),
            ExprKind::Format(pieces) => self.format(pieces, expr.span),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, expr),
            ExprKind::Mutate(mutation, place, arguments) => {
                self.mutate(*mutation, place, arguments, expr)
            }
            ExprKind::Rule(rule) => self.rule(rule, ty),
            ExprKind::Call(call) => self.call(call, ty, expr.span),
            ExprKind::CallHost {
                function,
                receiver,
                arguments,
            } => self.call_host(*function, receiver.as_deref(), arguments, expr),
            ExprKind::Block(block) => self.spliced(block).unwrap_or_else(|| {
                let mut needs = Needs::default();
                let block = self.block(block, ty, &mut needs);
                self.value(block, ty, needs).loose_if(self.is_loose(expr))
            }),
            ExprKind::Protect(body, cleanup) => self.protect(body, cleanup, expr),
            ExprKind::If(branches, otherwise) => {
                (self.branches(branches, otherwise.as_ref(), ty)).loose_if(self.is_loose(expr))
            }
            ExprKind::Match(subject, arms) => self
                .matching(subject, arms, ty)
                .loose_if(self.is_loose(expr)),
            ExprKind::Spawn(components) => self.spawn(components),
            ExprKind::Query(filter, near) => self.query(*filter, near.as_deref()),
            ExprKind::Test(command, arguments) => self.test_command(*command, arguments, expr.span),
            ExprKind::Int(number) => literal(suffixed(&number.to_string(), "")).loose_if(true),
            ExprKind::Float(number) => literal(float(*number)).loose_if(number.is_finite()),
            ExprKind::Long(number) => literal(suffixed(&number.to_string(), "i64")),
            ExprKind::Double(number) => literal(double(*number)),
            ExprKind::Boolean(value) => literal(quote!(#value)),
            ExprKind::String(text) => {
                let ty = self.library("Text");
                literal(quote!(#ty::literal(#text)))
            }
            ExprKind::Null => literal(self.library("None")).loose_if(true),
            ExprKind::SelfEntity => self.value(self.entity.to_token_stream(), ty, Needs::ENTITY),
            ExprKind::Sugar(never) => match *never {},
        }
    }

    /// Whether Rust might not know the type of a block, an `if` or a `match` by itself.
    fn is_loose(&self, expr: &Expr) -> bool {
        let is_named = matches!(
            expr.ty,
            Type::Boolean | Type::String | Type::Record(_) | Type::Enum(_)
        );
        !is_named || self.generator.program.is_tuple(&expr.ty) || !gives_value(expr)
    }
}

/// Whether its value can be a copy of one that is stored somewhere.
fn may_share(expr: &Expr) -> bool {
    use ExprKind::{Builtin, Call, Coalesce, Protect};
    has_blocks(expr)
        || matches!(
            expr.kind,
            Call(_) | Builtin(..) | Coalesce(..) | Protect(..)
        )
}

pub(super) fn has_blocks(expr: &Expr) -> bool {
    use ExprKind::{Block, If, Match};
    matches!(expr.kind, Block(_) | If(..) | Match(..))
}
