//! Matching a program's externs with those that its host was built with.

use std::collections::HashMap;
use std::fmt;

use gamelang_bytecode::{Declaration, ExternType, Module};

use super::{Column, Field, Function, Global, Host, Type, Variant};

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

/// The host's items, in the order of a module's tables.
#[derive(Default)]
pub(crate) struct Binding {
    pub(crate) types: Vec<Bound>,
    pub(crate) functions: Vec<Function>,
    pub(super) components: Vec<Storage>,
    pub(super) resources: Vec<Storage>,
}

/// A component or a resource.
pub(super) struct Storage {
    pub(super) name: String,
    /// Its position among the types, if it is an extern one.
    ty: Option<usize>,
}

pub(crate) struct Bound {
    pub(crate) ty: Type,
    pub(crate) fields: Vec<Field>,
    pub(crate) variants: Vec<Variant>,
}

impl Host {
    pub(crate) fn bind(&self, module: &Module) -> Result<Binding, Unbound> {
        let externs = &module.externs;
        let storage = |(name, &ty): (&String, _)| Storage {
            name: name.clone(),
            ty,
        };
        let components = module.components.iter().map(|it| &it.name);
        let resources = module.resources.iter().map(|it| &it.name);
        let types = externs.types.iter().map(|it| self.bind_type(it));
        let functions = externs.functions.iter();
        let binding = Binding {
            types: types.collect::<Result<_, _>>()?,
            functions: (functions.map(|it| find(&self.functions, it))).collect::<Result<_, _>>()?,
            components: components.zip(&externs.components).map(storage).collect(),
            resources: resources.zip(&externs.resources).map(storage).collect(),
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
            (declared.fields.iter()).map(|(field, is_written)| match find(&self.fields, field)? {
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

impl Binding {
    /// The type of a component, if that is the host's.
    pub(crate) fn component(&self, component: usize) -> Option<&Type> {
        Some(&self.types[self.components[component].ty?].ty)
    }

    pub(crate) fn column(&self, column: usize) -> Option<Column> {
        self.component(column / 2)?.columns[column % 2]
    }

    pub(crate) fn global(&self, resource: usize) -> Option<Global> {
        self.types[self.resources[resource].ty?].ty.global
    }
}

fn find<T: Clone>(built: &HashMap<Declaration, T>, wanted: &Declaration) -> Result<T, Unbound> {
    built.get(wanted).cloned().ok_or_else(|| {
        let is_known = built.keys().any(|it| it.name == wanted.name);
        let reason = if is_known {
            Reason::Changed
        } else {
            Reason::New
        };
        Unbound::new(wanted, reason)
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
