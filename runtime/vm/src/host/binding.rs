//! Matching a program's externs with those that its host was built with.

use std::collections::HashMap;
use std::fmt;

use gamelang_bytecode::{Declaration, ExternType, Externs};

use super::{Column, Field, Function, Global, Host, Type, Variant};
use crate::Script;

/// A declaration for which the game must be rebuilt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unbound {
    declaration: String,
    reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    New,
    Changed,
    Lacks(&'static str),
    ReadOnly,
}

/// The host's items, in the order of a module's [`Externs`].
#[derive(Default)]
pub(crate) struct Binding {
    pub(crate) types: Vec<Bound>,
    pub(crate) functions: Vec<Function>,
}

pub(crate) struct Bound {
    pub(crate) ty: Type,
    pub(crate) fields: Vec<Field>,
    pub(crate) variants: Vec<Variant>,
}

impl Host {
    pub(crate) fn bind(&self, externs: &Externs) -> Result<Binding, Unbound> {
        let types = externs.types.iter().map(|it| self.bind_type(it));
        let functions = externs.functions.iter();
        let binding = Binding {
            types: types.collect::<Result<_, _>>()?,
            functions: (functions.map(|it| find(&self.functions, it))).collect::<Result<_, _>>()?,
        };
        match (externs.crossing.iter()).find(|it| !self.crossing.contains(it)) {
            Some(changed) => Err(Unbound::new(changed, Reason::Changed)),
            None => Ok(binding),
        }
    }

    fn bind_type(&self, declared: &ExternType) -> Result<Bound, Unbound> {
        let ty = find(&self.types, &declared.declaration)?;
        let (facts, is_stored) = (&ty.facts, declared.is_stored);
        let lacking = [
            ("`Clone`", is_stored || declared.is_copied, facts.is_clone),
            (
                "`PartialEq`",
                is_stored || declared.is_compared,
                facts.is_comparable,
            ),
            ("`Send` and `Sync`", is_stored, facts.is_shared),
        ];
        if let Some((name, ..)) = lacking.iter().find(|(_, needs, has)| *needs && !has) {
            return Err(Unbound::new(&declared.declaration, Reason::Lacks(name)));
        }
        let fields =
            declared
                .fields
                .iter()
                .map(|(field, is_written)| match find(&self.fields, field)? {
                    found if found.is_writable || !is_written => Ok(found),
                    _ => Err(Unbound::new(field, Reason::ReadOnly)),
                });
        let variants = (declared.variants.iter()).map(|(it, _)| find(&self.variants, it));
        Ok(Bound {
            ty,
            fields: fields.collect::<Result<_, _>>()?,
            variants: variants.collect::<Result<_, _>>()?,
        })
    }
}

impl Script {
    pub(crate) fn hosted_type(&self, ty: Option<usize>) -> Option<&Type> {
        Some(&self.binding.types[ty?].ty)
    }

    pub(crate) fn hosted_column(&self, column: usize) -> Option<Column> {
        self.hosted_type(self.module.externs.components[column / 2])?
            .columns[column % 2]
    }

    pub(crate) fn hosted_global(&self, resource: usize) -> Option<Global> {
        self.hosted_type(self.module.externs.resources[resource])?
            .global
    }
}

fn find<T: Clone>(built: &HashMap<Declaration, T>, wanted: &Declaration) -> Result<T, Unbound> {
    built.get(wanted).cloned().ok_or_else(|| {
        let is_known = built.keys().any(|it| it.name == wanted.name);
        Unbound::new(
            wanted,
            if is_known {
                Reason::Changed
            } else {
                Reason::New
            },
        )
    })
}

impl Unbound {
    fn new(declaration: &Declaration, reason: Reason) -> Self {
        let declaration = declaration.name.clone();
        Self {
            declaration,
            reason,
        }
    }
}

impl fmt::Display for Unbound {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` ", self.declaration)?;
        match self.reason {
            Reason::New => out.write_str("is new since the host was built"),
            Reason::Changed => out.write_str("has changed since the host was built"),
            Reason::Lacks(name) => write!(out, "now needs {name}, which its Rust type lacks"),
            Reason::ReadOnly => out.write_str("is now written, and the host was built to read it"),
        }
    }
}

impl std::error::Error for Unbound {}
