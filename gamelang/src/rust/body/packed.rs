//! A large constant as a string that is read at its first use, since rustc is slow on large literals.

use std::fmt::Write;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Body;
use super::value::{Needs, Value};
use crate::program::*;
use crate::source::Span;

/// A literal of fewer expressions stays as it is.
const FEWEST: usize = 1_000;

impl Body<'_> {
    /// The code for a constant, if it is a large literal.
    pub(super) fn packed(&mut self, value: &Expr) -> Option<TokenStream> {
        value.expressions().nth(FEWEST)?;
        let mut text = String::new();
        pack(value, &mut text)?;
        let (data, mut types) = (self.temporary("data"), Vec::new());
        let value = self.unpack(&value.ty, &data, &mut types);
        let mut functions = Vec::new();
        while let Some((ty, name)) = types.get(functions.len()).cloned() {
            let (result, body) = (
                self.generator.ty(&ty),
                self.unpack_fields(&ty, &data, &mut types),
            );
            functions.push(quote!(fn #name(#data: &mut gl::Packed) -> #result { #body }));
        }
        Some(quote!({ #(#functions)* let #data = &mut gl::Packed(#text); #value }))
    }

    /// `types` are the records and the enums so far, each with the function that reads it.
    fn unpack(&mut self, ty: &Type, data: &Ident, types: &mut Vec<(Type, Ident)>) -> TokenStream {
        let mut part = |ty| self.unpack(ty, data, types);
        match ty {
            Type::String => quote!(#data.text()),
            Type::Optional(held) => {
                let held = part(held);
                quote!(#data.word::<bool>().then(|| #held))
            }
            Type::Map(key, value) if !ty.is_set() => {
                let (key, value) = (part(key), part(value));
                quote!(#data.all(|#data| (#key, #value)))
            }
            Type::List(element) | Type::Map(element, _) => {
                let element = part(element);
                quote!(#data.all(|#data| #element))
            }
            Type::Record(_) | Type::Enum(_) if can_be_built(self.generator.program, ty) => {
                let known = types.iter().position(|it| it.0 == *ty).unwrap_or_else(|| {
                    let name = format!("read {}", self.generator.program.type_name(ty));
                    types.push((ty.clone(), self.temporary(&name)));
                    types.len() - 1
                });
                let name = &types[known].1;
                quote!(#name(#data))
            }
            _ if ty.is_vector() => {
                let (name, axes) = (
                    self.generator.ty(ty),
                    ty.axes().iter().map(|_| quote!(#data.word())),
                );
                quote!(#name::from_array([#(#axes),*]))
            }
            numeric!() | Type::Boolean => quote!(#data.word()),
            // A constant can hold these only as null.
            _ => quote!(unreachable!()),
        }
    }

    fn unpack_fields(
        &mut self,
        ty: &Type,
        data: &Ident,
        types: &mut Vec<(Type, Ident)>,
    ) -> TokenStream {
        let program = self.generator.program;
        let mut build = |variant: Option<usize>| {
            let declared = program.variant_fields(ty, variant.unwrap_or(0));
            // Each stands in for an operand that has been printed.
            let fields = Vec::from_iter(
                (0..declared.len()).map(|at| (at, build::self_entity(Span::default()))),
            );
            for (field, (_, stand_in)) in declared.iter().zip(&fields) {
                let value = Value::new(self.unpack(&field.ty, data, types), false, Needs::NONE);
                self.operands.insert(stand_in, value);
            }
            self.construct(variant, &fields, ty).owned()
        };
        let Type::Enum(id) = ty else {
            return build(None);
        };
        let arms = (0..program.enums[*id].variants.len()).map(|variant| {
            let (number, value) = (
                proc_macro2::Literal::usize_unsuffixed(variant),
                build(Some(variant)),
            );
            quote!(#number => #value,)
        });
        quote!(match #data.word::<usize>() { #(#arms)* _ => unreachable!() })
    }
}

fn can_be_built(program: &Program, ty: &Type) -> bool {
    program.state_of(ty).is_none() && !(matches!(ty, Type::Record(_)) && program.is_extern(ty))
}

/// Writes what the runtime's `Packed` reads, unless the expression is no literal.
fn pack(value: &Expr, out: &mut String) -> Option<()> {
    let mut word = |word: &dyn std::fmt::Debug| write!(out, "{word:?} ").ok();
    let parts = match &value.kind {
        ExprKind::Boolean(it) => return word(it),
        ExprKind::Int(it) => return word(it),
        ExprKind::Long(it) => return word(it),
        ExprKind::Float(it) => return word(it),
        ExprKind::Double(it) => return word(it),
        ExprKind::Null => return word(&false),
        ExprKind::String(text) => return write!(out, "{} {text}", text.len()).ok(),
        ExprKind::Unary(Unary::ToOptional, held) => word(&true).map(|()| vec![&**held])?,
        ExprKind::List(elements) => word(&elements.len()).map(|()| elements.iter().collect())?,
        ExprKind::Map(entries) => word(&entries.len()).map(|()| Node::Expr(value).operands())?,
        ExprKind::Builtin(Builtin::Repeat, parts)
            if let ExprKind::Int(count @ 1..) = parts[1].kind =>
        {
            word(&-count).map(|()| vec![&parts[0]])?
        }
        ExprKind::Builtin(it, parts) if *it == Builtin::SetOf || it.row().is_constructor => {
            parts.iter().collect()
        }
        ExprKind::Record(fields) | ExprKind::Variant(_, fields) => {
            if let ExprKind::Variant(variant, _) = &value.kind {
                word(variant)?;
            }
            let mut fields = Vec::from_iter(fields);
            fields.sort_by_key(|it| it.0);
            fields.into_iter().map(|it| &it.1).collect()
        }
        _ => return None,
    };
    parts.into_iter().try_for_each(|it| pack(it, out))
}
