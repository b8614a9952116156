//! Literals, operators and constructors.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::quote;

use super::Body;
use super::tokens::{ends_with_cast, starts_with_minus};
use super::value::{Form, Needs, Value, group};
use crate::program::{Binary, Builtin, ComponentId, EnumKind, Expr, ExprKind, Piece, Type, Unary};
use crate::rust::types::tuple;
use crate::source::Span;

impl Body<'_> {
    /// One expression that can stand anywhere.
    pub(super) fn expr(&mut self, expr: &Expr) -> Value {
        let mut value = self.scoped(|body| body.open(expr));
        if matches!(
            expr.kind,
            ExprKind::Block(_) | ExprKind::If(..) | ExprKind::Match(..)
        ) {
            value.tokens = group(value.tokens);
        }
        value.needs.shares |= !value.is_copy && value.form == Form::Owned && may_share(expr);
        value.closed()
    }

    /// An expression whose prelude is still to be printed.
    pub(super) fn open(&mut self, expr: &Expr) -> Value {
        let ty = &expr.ty;
        match &expr.kind {
            ExprKind::Read(place) => self.read(place),
            ExprKind::Exists(place) => self.exists(place),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, ty),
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
            ExprKind::Block(block) => {
                let mut needs = Needs::default();
                let block = self.block(block, ty, &mut needs);
                self.value(block, ty, needs).loose_if(true)
            }
            ExprKind::If(branches, otherwise) => self
                .branches(branches, otherwise.as_ref(), ty)
                .loose_if(true),
            ExprKind::Match(subject, arms) => self.matching(subject, arms, ty).loose_if(true),
            ExprKind::Spawn(components) => self.spawn(components),
            ExprKind::Query(filter, near) => self.query(*filter, near.as_deref()),
            ExprKind::Test(command, arguments) => self.test_command(*command, arguments, expr.span),
            _ => self.literal(expr),
        }
    }

    /// An operator on two `Int`s, where the left one can be a receiver.
    pub(super) fn int_operation(
        &self,
        operator: Binary,
        left: &Value,
        (right, divisor): (&Value, &Expr),
        span: Span,
    ) -> Value {
        let (owned, other, mut needs) = (left.owned(), right.owned(), left.needs | right.needs);
        let is_safe = matches!(divisor.kind, ExprKind::Int(number) if number > 0);
        let tokens = match operator {
            Binary::Add => quote!(#left.wrapping_add(#other)),
            Binary::Subtract => quote!(#left.wrapping_sub(#other)),
            Binary::Multiply => quote!(#left.wrapping_mul(#other)),
            Binary::Divide | Binary::Remainder if !is_safe => {
                needs |= Needs::FAULTS;
                let function = if operator == Binary::Divide {
                    quote!(divide)
                } else {
                    quote!(remainder)
                };
                self.or_fault(&quote!(maths::#function(#owned, #other)), span)
            }
            Binary::ShiftLeft => quote!(maths::shift_left(#owned, #other)),
            Binary::ShiftRight => quote!(maths::shift_right(#owned, #other)),
            _ => {
                let sign = sign(operator);
                group(quote!(#owned #sign #other))
            }
        };
        self.value(tokens, &Type::Int, needs)
    }

    fn literal(&self, expr: &Expr) -> Value {
        let mut needs = Needs::default();
        let (tokens, is_loose) = match &expr.kind {
            ExprKind::Int(number) => (suffixed(&number.to_string(), ""), true),
            ExprKind::Float(number) => (float(*number), number.is_finite()),
            ExprKind::Boolean(value) => (quote!(#value), false),
            ExprKind::String(text) => {
                let ty = self.library("Text");
                (quote!(#ty::literal(#text)), false)
            }
            ExprKind::Null => (self.library("None"), true),
            ExprKind::SelfEntity => {
                needs.entity = true;
                let entity = &self.entity;
                (quote!(#entity), false)
            }
            other => unreachable!("{other:?} is not an expression of the core"),
        };
        self.value(tokens, &expr.ty, needs).loose_if(is_loose)
    }

    fn unary(&mut self, operator: Unary, operand: &Expr, ty: &Type) -> Value {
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
            Unary::Negate if *ty == Type::Int => quote!(#value.wrapping_neg()),
            Unary::Negate if starts_with_minus(&owned) => group(quote!(-(#owned))),
            Unary::Negate => group(quote!(-#owned)),
            Unary::Not => group(quote!(!#owned)),
            Unary::IntToFloat => group(quote!(#owned as f32)),
            Unary::ToOptional => {
                let some = self.library("Some");
                quote!(#some(#owned))
            }
            Unary::ForgetGone => {
                return self.asking(value, ty, |handle| quote!(game.unless_gone(#handle)));
            }
        };
        self.value(tokens, ty, value.needs).loose_if(value.is_loose)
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
            _ if left.ty == Type::Float => return None,
            Binary::Less => Binary::GreaterOrEqual,
            Binary::LessOrEqual => Binary::Greater,
            Binary::Greater => Binary::LessOrEqual,
            Binary::GreaterOrEqual => Binary::Less,
            _ => return None,
        };
        Some(self.binary(opposite, left, right, expr))
    }

    /// A method of `game` that only reads it.
    pub(super) fn asking(
        &mut self,
        value: Value,
        ty: &Type,
        call: impl FnOnce(TokenStream) -> TokenStream,
    ) -> Value {
        let mut prelude = TokenStream::new();
        let value = self
            .before_game(vec![(value, "value")], &mut prelude)
            .remove(0);
        self.value(call(value.owned()), ty, value.needs | Needs::SHARED)
            .after(prelude)
    }

    fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr, expr: &Expr) -> Value {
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
            (Binary::Less | Binary::LessOrEqual, ExprKind::Builtin(Builtin::Distance, ends)) => {
                let ends = [self.expr(&ends[0]), self.expr(&ends[1])];
                let points = ends.iter().map(Value::owned);
                Value::new(quote!(vector::gap(#(#points),*)), true, Needs::of(&ends))
            }
            _ => self.expr(left),
        };
        let second = self.expr(right);
        let (needs, sign) = (first.needs | second.needs, sign(operator));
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
            _ if is_comparison => {
                let (mut first, second) = (first.place(), second.place());
                // Rust would read `f32 <` as the start of a generic type.
                if operator == Binary::Less && ends_with_cast(&first) {
                    first = quote!((#first));
                }
                group(quote!(#first #sign #second))
            }
            Type::Int => return self.int_operation(operator, &first, (&second, right), expr.span),
            Type::String | Type::List(_) => {
                let second = second.coerced();
                return self.value(
                    self.or_fault(&quote!(#first.plus(#second)), expr.span),
                    &expr.ty,
                    needs | Needs::FAULTS,
                );
            }
            _ => {
                let (first, second) = (first.owned(), second.owned());
                group(quote!(#first #sign #second))
            }
        };
        let is_loose = matches!(expr.ty, Type::Float) && first.is_loose;
        self.value(tokens, &expr.ty, needs)
            .loose_if(is_loose && !matches!(left.kind, ExprKind::Float(_)))
    }

    fn coalesce(&mut self, left: &Expr, right: &Expr) -> Value {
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
            let (name, some, none) = (
                self.temporary("value"),
                self.library("Some"),
                self.library("None"),
            );
            let present = if stays_optional {
                quote!(#some(#name))
            } else {
                quote!(#name)
            };
            group(quote!(match #optional { #some(#name) => #present, #none => #fallback }))
        };
        let held = if let (Type::Optional(held), false) = (&left.ty, stays_optional) {
            held
        } else {
            &left.ty
        };
        self.value(tokens, held, first.needs | second.needs)
    }

    fn construct(&mut self, variant: Option<usize>, fields: &[(usize, Expr)], ty: &Type) -> Value {
        let (program, names, name) = (
            self.generator.program,
            &self.generator.names,
            self.generator.ty(ty),
        );
        let (path, names, is_positional) = match (ty, variant) {
            (Type::Enum(id), Some(variant)) => {
                let names = &names.enums[*id].variants[variant];
                let variant = &names.name;
                (
                    quote!(#name::#variant),
                    &names.fields,
                    program.enums[*id].kind == EnumKind::Wrapping,
                )
            }
            (Type::Record(id), None) => (
                name,
                &names.records[*id].fields,
                program.records[*id].is_wrapper,
            ),
            _ => unreachable!("a {ty:?} has no such constructor"),
        };
        let values: Vec<_> = fields.iter().map(|(_, value)| self.expr(value)).collect();
        let owned = values.iter().map(Value::owned);
        let tokens = if fields.is_empty() {
            path
        } else if is_positional {
            quote!(#path(#(#owned),*))
        } else {
            let fields = fields
                .iter()
                .zip(owned)
                .map(|((position, _), value)| field(&names[*position], &value));
            group(quote!(#path { #(#fields),* }))
        };
        self.value(tokens, ty, Needs::of(&values))
    }

    fn list(&mut self, exprs: &[Expr], ty: &Type) -> Value {
        let values: Vec<_> = exprs.iter().map(|value| self.expr(value)).collect();
        let (list, owned) = (self.library("List"), values.iter().map(Value::owned));
        let tokens = if values.is_empty() {
            quote!(#list::new())
        } else {
            quote!(#list::of([#(#owned),*]))
        };
        self.value(tokens, ty, Needs::of(&values))
            .loose_if(values.iter().all(|value| value.is_loose))
    }

    fn map(&mut self, entries: &[(Expr, Expr)], ty: &Type) -> Value {
        let values: Vec<_> = entries
            .iter()
            .flat_map(|(key, value)| [key, value])
            .map(|it| self.expr(it))
            .collect();
        let pairs = values
            .chunks(2)
            .map(|pair| tuple(pair.iter().map(Value::owned).collect()));
        let map = self.library("Map");
        let tokens = if values.is_empty() {
            quote!(#map::new())
        } else {
            quote!(#map::from([#(#pairs),*]))
        };
        self.value(tokens, ty, Needs::of(&values)).loose_if(true)
    }

    fn format(&mut self, pieces: &[Piece], span: Span) -> Value {
        let mut template = String::new();
        let mut exprs = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => template.push_str(&text.replace('{', "{{").replace('}', "}}")),
                Piece::Value {
                    value,
                    width,
                    zero_padded,
                    precision,
                } => {
                    let width = width.filter(|width| *width > 0);
                    let zero = if *zero_padded && width.is_some() {
                        "0"
                    } else {
                        ""
                    };
                    let width = width.map(|width| width.to_string()).unwrap_or_default();
                    let precision = precision
                        .map(|digits| format!(".{digits}"))
                        .unwrap_or_default();
                    let format = format!("{zero}{width}{precision}");
                    template.push_str(&if format.is_empty() {
                        "{}".to_owned()
                    } else {
                        format!("{{:{format}}}")
                    });
                    exprs.push(value);
                }
            }
        }
        let values = self.operands(exprs.iter().copied());
        let needs = Needs::of(&values) | Needs::FAULTS;
        let shown: Vec<_> = values
            .into_iter()
            .zip(exprs)
            .map(|(value, expr)| self.shown(value, expr))
            .collect();
        let text = self.library("Text");
        self.value(
            self.or_fault(
                &quote!(#text::format(format_args!(#template #(, #shown)*))),
                span,
            ),
            &Type::String,
            needs,
        )
    }

    pub(super) fn shown(&self, value: Value, expr: &Expr) -> TokenStream {
        let (shown, value) = (self.library("Shown"), self.anchor(value, expr).borrowed());
        if self.generator.wraps_host_type(&expr.ty) {
            let stand_in = self.generator.stand_in(&value, &expr.ty);
            return quote!(#shown(&#stand_in));
        }
        quote!(#shown(#value))
    }

    fn spawn(&mut self, components: &[(ComponentId, Expr)]) -> Value {
        let declared = &self.generator.program.components;
        let named = components
            .iter()
            .map(|(component, value)| (value, declared[*component].header.name.as_str()));
        self.on_game(named, |body, values| {
            let bundles = components
                .iter()
                .zip(values)
                .map(|((component, _), value)| body.bundled(*component, value));
            let bundle = tuple(bundles.collect());
            let starts: Vec<_> = components
                .iter()
                .filter_map(|(component, _)| body.generator.starter(*component))
                .collect();
            if starts.is_empty() {
                quote!(game.spawn(#bundle))
            } else {
                quote!(game.spawn_and_start(#bundle, &[#(#starts),*]))
            }
        })
    }
}

/// The shortest literal that gives the same bits.
pub(in crate::rust) fn float(number: f32) -> TokenStream {
    match number {
        f32::INFINITY => quote!(f32::INFINITY),
        f32::NEG_INFINITY => quote!(f32::NEG_INFINITY),
        _ if number.is_nan() => quote!(f32::NAN),
        _ => suffixed(&format!("{number:?}"), ""),
    }
}

/// A number's literal, with its type after it unless that is empty.
pub(super) fn suffixed(number: &str, ty: &str) -> TokenStream {
    let digits = number.trim_start_matches('-');
    let text = if ty.is_empty() {
        digits.to_owned()
    } else {
        format!("{digits}_{ty}")
    };
    let literal: Literal = text.parse().expect("a finite number prints as a literal");
    if digits.len() < number.len() {
        group(quote!(-#literal))
    } else {
        quote!(#literal)
    }
}

/// `name: value`, or only the name where that says the same.
pub(in crate::rust) fn field(name: &Ident, value: &TokenStream) -> TokenStream {
    let mut trees = value.clone().into_iter();
    if matches!((trees.next(), trees.next()), (Some(TokenTree::Ident(only)), None) if only == *name)
    {
        quote!(#name)
    } else {
        quote!(#name: #value)
    }
}

/// The operator's `+=` form, where Rust's own does the right thing for this type.
pub(super) fn assigning_sign(operator: Binary, ty: &Type) -> Option<TokenStream> {
    Some(match operator {
        Binary::BitAnd => quote!(&=),
        Binary::BitOr => quote!(|=),
        Binary::BitXor => quote!(^=),
        _ if *ty == Type::Int => return None,
        Binary::Add => quote!(+=),
        Binary::Subtract => quote!(-=),
        Binary::Multiply => quote!(*=),
        Binary::Divide => quote!(/=),
        _ => quote!(%=),
    })
}

/// Whether its value can be a copy of one that is stored somewhere.
fn may_share(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Call(_)
            | ExprKind::Builtin(..)
            | ExprKind::Coalesce(..)
            | ExprKind::Block(_)
            | ExprKind::If(..)
            | ExprKind::Match(..)
    )
}

fn sign(operator: Binary) -> TokenStream {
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
    }
}
