//! The host's externs, as a table of plain functions that is generated when the game is built.

pub(crate) mod binding;
pub mod glue;
pub(crate) mod lend;
pub(crate) mod loan;
pub mod probes;

mod form;
mod macros;
mod stored;

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gamelang_bytecode::Declaration;
use gamelang_runtime::__private::{Called, ExternType};

pub use self::binding::Unbound;
pub(crate) use self::form::Form;
use self::form::{Cross, Extern};
use self::glue::{Access, Argument, Column, Global, VariantGlue};
pub(crate) use self::stored::Insertion;

/// A value of one of the Rust types that cross.
pub(crate) type Boxed = Box<dyn Any>;

/// What a game was built with, by the declarations' names and signatures. The default has nothing.
#[derive(Clone, Default)]
pub struct Host {
    types: HashMap<Declaration, Type>,
    fields: HashMap<Declaration, Field>,
    variants: HashMap<Declaration, Variant>,
    functions: HashMap<Declaration, Function>,
    crossing: HashSet<Declaration>,
}

#[derive(Clone)]
pub(crate) struct Type {
    pub(crate) form: Arc<dyn Form>,
    pub(crate) facts: form::Facts,
    pub(crate) stored: ExternType,
    /// The current values, and the previous ones if the type allows them.
    pub(crate) columns: [Option<Column>; 2],
    pub(crate) global: Option<Global>,
}

#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) form: Arc<dyn Form>,
    pub(crate) access: Access,
    is_writable: bool,
}

#[derive(Clone)]
pub(crate) struct Variant {
    pub(crate) forms: Vec<Arc<dyn Form>>,
    pub(crate) glue: VariantGlue,
}

#[derive(Clone)]
pub(crate) struct Function {
    /// The receiver comes first.
    pub(crate) parameters: Vec<Arc<dyn Form>>,
    pub(crate) result: Arc<dyn Form>,
    pub(crate) call: Arc<Call>,
}

type Call = dyn Fn(Vec<Argument<'_>>) -> Called<Boxed> + Send + Sync;

/// A declaration's name and signature.
type Key = [&'static str; 2];

/// What generated code calls.
#[doc(hidden)]
impl Host {
    pub fn add_type<T: 'static>(&mut self, key: Key, ty: Extern<T>) {
        self.types.insert(declaration(key), Type::new(ty));
    }

    pub fn add_component<T: 'static>(
        &mut self,
        key: Key,
        ty: Extern<T>,
        columns: [Option<Column>; 2],
    ) {
        let ty = Type::new(ty);
        self.types.insert(declaration(key), Type { columns, ..ty });
    }

    pub fn add_resource<T: 'static>(&mut self, key: Key, ty: Extern<T>, global: Global) {
        let (ty, global) = (Type::new(ty), Some(global));
        self.types.insert(declaration(key), Type { global, ..ty });
    }

    pub fn add_field(&mut self, key: Key, form: impl Cross, (access, is_writable): (Access, bool)) {
        let field = Field {
            form: Arc::new(form),
            access,
            is_writable,
        };
        self.fields.insert(declaration(key), field);
    }

    pub fn add_variant(&mut self, key: Key, fields: &[&dyn Form], glue: VariantGlue) {
        let forms = fields.iter().map(|form| form.shared()).collect();
        (self.variants).insert(declaration(key), Variant { forms, glue });
    }

    pub fn add_function<const N: usize, R: Cross>(
        &mut self,
        key: Key,
        parameters: [&dyn Form; N],
        result: R,
        call: fn([Argument<'_>; N]) -> Called<R::Own>,
    ) {
        let function = Function {
            parameters: parameters.iter().map(|form| form.shared()).collect(),
            result: Arc::new(result),
            call: Arc::new(move |arguments| {
                let arguments = arguments.try_into().ok();
                Ok(Box::new(call(arguments.expect("the signatures match"))?))
            }),
        };
        self.functions.insert(declaration(key), function);
    }

    /// One of the program's own types, whose Rust type an extern takes or gives.
    pub fn add_crossing(&mut self, key: Key) {
        self.crossing.insert(declaration(key));
    }
}

impl Type {
    fn new<T: 'static>(ty: Extern<T>) -> Self {
        Self {
            form: Arc::new(ty),
            facts: ty.facts(),
            stored: ty.stored,
            columns: [None; 2],
            global: None,
        }
    }
}

fn declaration([name, signature]: Key) -> Declaration {
    Declaration {
        name: name.to_owned(),
        signature: signature.to_owned(),
    }
}
