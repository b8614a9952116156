//! Statements and expressions as Rust.
//!
//! Printing a piece of code also finds what it [`Needs`], and that decides where a borrow must
//! become a copy, and what the function around it takes and gives. Lists, maps and strings are
//! copied on write, so the copies made here only count a reference.

mod assignment;
mod borrows;
mod builtin;
mod call;
mod construct;
mod control;
mod expression;
mod fixed;
mod host;
mod lanes;
mod leaving;
mod loops;
mod operands;
mod operator;
mod packed;
mod pattern;
mod place;
mod presence;
mod protect;
mod query;
mod statement;
mod states;
mod terms;
mod testing;
mod text;
mod tokens;
mod value;

use std::collections::{BTreeMap, HashMap};

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use self::control::Ending;
use self::tokens::succeeding;
pub(super) use self::tokens::{field, float, variant};
pub(super) use self::value::{Access, Needs, group};
use self::value::{Form, Value};
use super::Generator;
use super::loans::Key;
use super::names::{Case, Scope, identifier};
use super::print::docs;
use crate::facts::Ranges;
use crate::program::{Column, Expr, Local, LocalId, ResourceId, Type};
use crate::source::Span;

pub(super) struct Body<'a> {
    generator: &'a Generator<'a>,
    /// Absent for an expression that stands outside any function, and so has no locals.
    key: Option<Key>,
    /// The names in scope, and the order in which they came.
    scope: Scope,
    claimed: Vec<String>,
    locals: HashMap<LocalId, (Ident, Form)>,
    ranges: Ranges<'a>,
    /// The columns and resources that a pass has lent to this function.
    row: BTreeMap<Column, Ident>,
    resources: BTreeMap<ResourceId, Ident>,
    references: Vec<borrows::Reference>,
    /// The code at hand is thrown away if it needs `game`.
    is_on_trial: bool,
    gathered: Vec<query::Gathered>,
    entity: Ident,
    /// Whether `return` must give an `Outcome`.
    returns_outcome: bool,
    /// The code stands in a `const`, which cannot call `Default`.
    is_const: bool,
    /// A prelude of the expression at hand would stand before its statement, and need no block.
    is_open: bool,
    /// Operands that have been printed ahead of their operation.
    operands: HashMap<*const Expr, Value>,
    /// False where a test can have queued nothing since it last settled.
    may_have_queued: bool,
    is_test: bool,
    /// A fault only gives `None`, since other code will meet it again and report it.
    is_speculative: bool,
}

impl<'a> Body<'a> {
    pub(super) fn function(generator: &'a Generator<'a>, key: Key) -> (TokenStream, Needs) {
        let assumed = generator.instances[&key].needs;
        let (item, needs) = Self::new(generator, Some(key)).item(key, assumed);
        if needs.faults && needs.returns && !assumed.faults {
            return Self::new(generator, Some(key)).item(key, needs);
        }
        (item, needs)
    }

    /// Every test has one signature, whatever it needs.
    pub(super) fn test(generator: &'a Generator<'a>, key: Key) -> TokenStream {
        let body = Self {
            is_test: true,
            may_have_queued: false,
            ..Self::new(generator, Some(key))
        };
        body.item(key, Needs::EXCLUSIVE | Needs::FAULTS).0
    }

    /// An expression without locals, where `game` is in scope: a gate, an input context or a default.
    pub(super) fn detached(generator: &'a Generator<'a>, condition: &Expr) -> TokenStream {
        Self::new(generator, None).expr(condition).owned()
    }

    /// The value of a Rust `const`.
    pub(super) fn literal_constant(generator: &'a Generator<'a>, value: &Expr) -> TokenStream {
        let mut body = Self::new(generator, None);
        body.is_const = true;
        body.expr(value).owned()
    }

    /// An expression that the checker has evaluated without a fault.
    pub(super) fn constant(generator: &'a Generator<'a>, value: &Expr) -> TokenStream {
        let mut body = Self::new(generator, None);
        if let Some(packed) = body.packed(value) {
            return packed;
        }
        let value = body.expr(value);
        if !value.needs.faults {
            return value.owned();
        }
        let outcome = succeeding(&generator.names.library("Ok"), &value.owned());
        quote!(constant(|| #outcome))
    }

    fn new(generator: &'a Generator<'a>, key: Option<Key>) -> Self {
        let mut scope = Scope::default();
        let entity = generator.free_local("entity");
        let function = key.map(|(function, _)| &generator.program.functions[function]);
        let is_test = function.is_some_and(|function| function.is_test);
        if function.is_some_and(|function| function.has_self) {
            scope.insert(entity.to_string());
        }
        Self {
            generator,
            key,
            scope,
            claimed: Vec::new(),
            locals: HashMap::new(),
            ranges: Ranges::new(generator.program, function),
            row: BTreeMap::new(),
            resources: BTreeMap::new(),
            references: Vec::new(),
            is_on_trial: false,
            gathered: Vec::new(),
            entity,
            returns_outcome: false,
            is_const: false,
            is_open: false,
            operands: HashMap::new(),
            // The arguments of a `test fn` may have.
            may_have_queued: is_test,
            is_test,
            is_speculative: false,
        }
    }

    fn item(mut self, key: Key, assumed: Needs) -> (TokenStream, Needs) {
        let generator = self.generator;
        let function = &generator.program.functions[key.0];
        let instance = &generator.instances[&key];
        self.returns_outcome = assumed.faults;
        let parameters = function.parameters.iter();
        let mut parameters = Vec::from_iter(parameters.map(|it| self.parameter(*it)));
        for borrow in &instance.row {
            let name = self.temporary(&generator.column_name(borrow.0));
            let ty = generator.borrowed_column(*borrow);
            parameters.push(quote!(#name: #ty));
            self.row.insert(borrow.0, name);
        }
        for (resource, is_written) in &instance.resources {
            let name = self.temporary(&generator.program.resources[*resource].header.name);
            let ty = generator.resource_type(*resource);
            let mutable = is_written.then(|| quote!(mut));
            parameters.push(quote!(#name: &#mutable #ty));
            self.resources.insert(*resource, name);
        }
        let block = self.statements(&function.body, function.result != Type::Nothing);
        let needs = block.needs | assumed;

        if needs.entity {
            let (name, ty) = (&self.entity, generator.ty(&Type::ENTITY));
            parameters.push(quote!(#name: #ty));
        }
        let context = &generator.names.context;
        match needs.game {
            Access::None => {}
            Access::Shared => parameters.push(quote!(game: &#context<'_>)),
            Access::Exclusive => parameters.push(quote!(game: &mut #context<'_>)),
        }
        let (ty, outcome) = (generator.ty(&function.result), self.library("Outcome"));
        let result = match (needs.faults, &function.result) {
            (false, Type::Nothing) => TokenStream::new(),
            (false, _) => quote!(-> #ty),
            (true, Type::Nothing) => quote!(-> #outcome),
            (true, _) => quote!(-> #outcome<#ty>),
        };
        let body = block.print(if needs.faults {
            Ending::Outcome(self.library("Ok"))
        } else {
            Ending::Plain
        });
        // A loop is only fast with its turn inside it.
        let inline = match key.1 {
            _ if function.is_cold => quote!(#[cold]),
            _ if instance.is_inlined => quote!(#[inline(always)]),
            Some(_) if !generator.is_run_once(key.0) => quote!(#[inline]),
            _ => TokenStream::new(),
        };
        let (docs, name) = (docs(&function.header.docs), &instance.name);
        let item = quote! { #docs #inline fn #name(#(#parameters),*) #result { #body } };
        (item, needs)
    }

    fn parameter(&mut self, id: LocalId) -> TokenStream {
        let local = self.local(id);
        let (ty, is_copy) = (self.generator.ty(&local.ty), self.is_copy(&local.ty));
        let (form, ty) = match (local.mutable, is_copy) {
            (true, _) => (Form::Reference, quote!(&mut #ty)),
            (false, false) => (Form::Reference, quote!(&#ty)),
            (false, true) => (Form::Place, ty),
        };
        let name = self.declare(id, form);
        quote!(#name: #ty)
    }

    fn local(&self, id: LocalId) -> &'a Local {
        let (function, _) = self.key.expect("only a function has locals");
        &self.generator.program.functions[function].locals[id]
    }

    fn declare(&mut self, id: LocalId, form: Form) -> Ident {
        let name = self.temporary(&self.local(id).name);
        self.locals.insert(id, (name.clone(), form));
        name
    }

    /// A name that hides nothing, until the scope around it ends.
    fn temporary(&mut self, name: &str) -> Ident {
        let name = self
            .scope
            .free_name(name, Case::Local, &self.generator.names.module);
        let claimed = identifier(&name);
        self.scope.insert(name.clone());
        self.claimed.push(name);
        claimed
    }

    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.claimed.len();
        let result = inside(self);
        self.release_names(outer);
        result
    }

    /// Frees all but the first names that were claimed.
    fn release_names(&mut self, kept: usize) {
        for name in self.claimed.drain(kept..) {
            self.scope.remove(&name);
        }
        self.references.retain(|reference| reference.depth <= kept);
    }

    fn library(&self, name: &str) -> TokenStream {
        self.generator.names.library(name)
    }

    fn is_copy(&self, ty: &Type) -> bool {
        self.generator.traits.is_copy(ty)
    }

    /// Takes what a `Result` holds, or ends the turn with a fault at this place.
    fn or_fault(&self, result: &TokenStream, span: Span) -> TokenStream {
        if self.is_speculative {
            return quote!(#result.ok()?);
        }
        let place = self.generator.source_place(span);
        quote!(#result.at(#place)?)
    }

    fn value(&self, tokens: TokenStream, ty: &Type, needs: Needs) -> Value {
        Value::new(tokens, self.is_copy(ty), needs)
    }
}
