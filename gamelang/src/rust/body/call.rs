//! Calls. A `mut` argument is lent where Rust allows it, and otherwise moved out and back.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use super::borrows::are_apart;
use super::fixed::Fixed;
use super::place::{Purpose, index_of};
use super::value::{Access, Needs, Value};
use crate::facts::{Effects, edits_argument};
use crate::program::*;
use crate::source::Span;

/// A call's arguments, ready to be passed.
pub(super) struct Arguments {
    pub(super) prelude: TokenStream,
    /// In the order of the parameters.
    pub(super) passed: Vec<TokenStream>,
    /// Statements that store the `mut` arguments that had to be copied.
    pub(super) stores: TokenStream,
    pub(super) needs: Needs,
}

impl Arguments {
    pub(super) fn new(count: usize, needs: Needs) -> Self {
        Self {
            prelude: TokenStream::new(),
            passed: vec![TokenStream::new(); count],
            stores: TokenStream::new(),
            needs,
        }
    }
}

/// What a callee may do while it holds its arguments.
#[derive(Clone, Copy)]
struct Reach<'e> {
    needs: Needs,
    effects: &'e Effects,
    function: FunctionId,
    /// The call is made in a closure, so arguments that do anything are evaluated before it.
    is_in_closure: bool,
}

impl Body<'_> {
    pub(super) fn call(&mut self, call: &Call, ty: &Type, span: Span) -> Value {
        let (tokens, faults, arguments) = self.invocation(call, span);
        self.finish_call(tokens, faults, arguments, ty)
    }

    /// The bare call, whether it gives an `Outcome`, and what must stand around it.
    pub(super) fn invocation(&mut self, call: &Call, span: Span) -> (TokenStream, bool, Arguments) {
        let generator = self.generator;
        let callee = generator.callee(call, self.key.and_then(|key| key.1));
        let own = Needs {
            game: callee.needs.game,
            acts: callee.needs.acts,
            writes: callee.row.iter().any(|it| it.1) || callee.resources.iter().any(|it| it.1),
            ..Needs::NONE
        };
        let entity = call.entity.as_ref().map(|entity| self.expr(entity));
        let entity = entity.filter(|entity| callee.needs.entity || !entity.needs.is_inert());
        let is_recursive = self
            .key
            .is_some_and(|(caller, _)| generator.facts.is_recursive_call(caller, call.function));
        let effects = &generator.facts.functions[call.function];
        let reach = Reach {
            needs: own | Needs::of(&entity),
            effects,
            function: call.function,
            is_in_closure: is_recursive,
        };
        let mut arguments = self.arguments(&call.arguments, reach);
        let columns = callee.row.iter().map(|(column, _)| &self.row[column]);
        let resources = callee.resources.iter().map(|it| &self.resources[&it.0]);
        (arguments.passed).extend(columns.chain(resources).map(|name| quote!(#name)));
        match entity {
            Some(entity) if callee.needs.entity => arguments.passed.push(entity.owned()),
            Some(entity) => drop(self.hoist(&entity, "handle", &mut arguments.prelude)),
            None => {}
        }
        arguments.needs |= reach.needs;
        let (name, passed) = (&callee.name, &arguments.passed);
        let mut tokens = if is_recursive {
            let place = generator.source_place(span);
            quote!(game.recurse(#place, |game| #name(#(#passed,)* game)))
        } else {
            let game = (own.game != Access::None).then(|| quote!(game));
            quote!(#name(#(#passed,)* #game))
        };
        let is_built_in = generator.program.functions[call.function]
            .header
            .span
            .file
            .is_built_in();
        if callee.needs.faults && is_built_in && !span.file.is_built_in() {
            let place = generator.source_place(span);
            tokens.extend(quote!(.at(#place)));
        }
        (tokens, callee.needs.faults, arguments)
    }

    /// A closure that makes the call later, and owns its arguments. Gives its entity too.
    pub(super) fn deferred(
        &mut self,
        call: &Call,
        prelude: &mut TokenStream,
    ) -> (TokenStream, Option<Value>, Needs) {
        let mut needs = Needs::default();
        let mut kept = |body: &mut Self, expr: &Expr, name: &str| {
            let value = body.expr(expr);
            needs |= value.needs;
            if expr.is_self() {
                value
            } else {
                body.hoist(&value, name, prelude)
            }
        };
        let function = &self.generator.program.functions[call.function];
        let mut passed = vec![TokenStream::new(); call.arguments.len()];
        for (index, argument) in &call.arguments {
            let Argument::Value(expr) = argument else {
                unreachable!("a deferred call has no `mut` argument")
            };
            let name = &function.locals[function.parameters[*index]].name;
            passed[*index] = kept(self, expr, name).argument();
        }
        let entity = call.entity.as_ref().map(|it| kept(self, it, "handle"));
        let handle = entity.as_ref().map(Value::owned).unwrap_or_default();
        let callee = self.generator.callee(call, None);
        let turn = if passed.is_empty() && !callee.needs.entity {
            self.generator.turn(callee, &[], None)
        } else {
            let call = self.generator.turn_call(callee, &passed, &handle);
            quote!(move |game| #call)
        };
        (turn, entity, needs)
    }

    pub(super) fn finish_call(
        &mut self,
        call: TokenStream,
        faults: bool,
        mut arguments: Arguments,
        ty: &Type,
    ) -> Value {
        let (stores, mut needs) = (&arguments.stores, arguments.needs);
        let mut result = if !stores.is_empty() && !faults && *ty == Type::Nothing {
            arguments.prelude.extend(quote! { #call; #stores });
            quote!(())
        } else {
            self.with_stores(call, &mut arguments)
        };
        if faults {
            (result, needs) = (quote!(#result?), needs | Needs::FAULTS);
        }
        self.value(result, ty, needs).after(arguments.prelude)
    }

    /// The call's result, once the `mut` arguments are back in their places.
    pub(super) fn with_stores(
        &mut self,
        call: TokenStream,
        arguments: &mut Arguments,
    ) -> TokenStream {
        let stores = &arguments.stores;
        if stores.is_empty() {
            return call;
        }
        let name = self.temporary("result");
        arguments
            .prelude
            .extend(quote! { let #name = #call; #stores });
        quote!(#name)
    }

    /// The value of an argument that is not `mut`.
    pub(super) fn argument_value(&mut self, argument: &Argument) -> Option<Value> {
        match argument {
            Argument::Value(expr) => Some(self.expr(expr)),
            Argument::Place(_) => None,
        }
    }

    /// `listed` is in the order of evaluation, each with its parameter's position.
    fn arguments(&mut self, listed: &[(usize, Argument)], reach: Reach) -> Arguments {
        let values = Vec::from_iter(listed.iter().map(|it| self.argument_value(&it.1)));
        let needs = Needs::of(values.iter().flatten());
        let places = Vec::from_iter(listed.iter().filter_map(|it| it.1.place()));
        let in_order =
            listed.is_sorted_by_key(|(index, _)| *index) || (needs.is_inert() && places.is_empty());
        let mut arguments = Arguments::new(listed.len(), needs);
        let is_simple =
            |place: &&Place| matches!(place.root, Root::Local(_)) && place.has_only_fields();
        let fits_closure =
            !reach.is_in_closure || (needs.is_inert() && places.iter().all(is_simple));
        let is_lendable = |place: &&Place| {
            self.can_lend(place, listed, &values, reach)
                || self.resumes(listed)
                    && needs.is_inert()
                    && self.can_lend_fields(place, listed, reach)
        };
        if in_order && fits_closure && places.iter().all(is_lendable) {
            let mut later = reach.needs;
            for ((index, argument), value) in listed.iter().zip(values).rev() {
                arguments.passed[*index] = match (argument, value) {
                    (Argument::Value(expr), Some(value)) if !value.is_copy => {
                        let value = self.shielded(value, &expr.ty, later);
                        later |= value.needs;
                        arguments.needs |= value.needs;
                        value.argument()
                    }
                    (Argument::Place(place), _) => {
                        let target = self.write_at_once(place);
                        arguments.prelude.extend(target.prelude.clone());
                        arguments.needs |= target.needs;
                        target.borrowed_mutably()
                    }
                    (_, value) => {
                        later |= Needs::of(&value);
                        value.as_ref().map(Value::argument).unwrap_or_default()
                    }
                };
            }
        } else {
            let copied = self.copy_arguments(listed, values, &mut arguments);
            // While a place shares a list with its copy, the callee's first write copies every element.
            if !copied.is_empty() && edits_argument(self.generator.program, reach.function) {
                for fixed in &copied {
                    let (target, ty) = (self.walk(fixed, Purpose::Write), &fixed.place.ty);
                    let place = match ty {
                        Type::Record(_) | Type::Enum(_) => target.tokens,
                        _ => target.place(),
                    };
                    arguments.prelude.extend(self.generator.release(&place, ty));
                }
            }
        }
        arguments
    }

    /// Whether Rust lets the callee borrow the place beside all else that it takes.
    fn can_lend(
        &self,
        place: &Place,
        listed: &[(usize, Argument)],
        values: &[Option<Value>],
        reach: Reach,
    ) -> bool {
        let is_in_game = self.is_in_game(place);
        let is_simple = !is_in_game && place.has_only_fields();
        let fits = |(argument, value): (&Argument, &Option<Value>)| match argument {
            Argument::Place(other) if std::ptr::eq(other, place) => true,
            Argument::Place(other) => {
                is_simple
                    && other.has_only_fields()
                    && (!place.may_share_root(other) || place.is_other_field_than(other))
                    && matches!(other.root, Root::Local(_))
            }
            Argument::Value(expr) => {
                let needs = Needs::of(value);
                (is_simple || needs.is_inert())
                    && !needs.writes
                    && !(is_in_game && needs.game != Access::None)
                    && !mentions_root(expr, place)
            }
        };
        let others_fit = listed.iter().map(|it| &it.1).zip(values).all(fits);
        let mut indices = (place.steps.iter().filter_map(index_of)).chain(place.root.handle());
        let has_inert_indices = listed.len() == 1 || indices.all(|it| self.is_plain(it, place));
        let callee_fits = match place.root {
            Root::Local(_) => true,
            Root::OneOf { .. } => false,
            _ if is_in_game => reach.needs.game == Access::None,
            _ => !reach.effects.reach(place),
        };
        others_fit && has_inert_indices && callee_fits && !self.is_converted(place)
    }

    /// Whether the call is handed the frame of a script.
    fn resumes(&self, listed: &[(usize, Argument)]) -> bool {
        let mut places = listed.iter().filter_map(|it| it.1.place());
        places.any(|it| self.generator.program.is_frame(&it.ty))
    }

    /// The same as [`Self::can_lend`] for the fields of a stop, and for what is passed beside them.
    fn can_lend_fields(&self, place: &Place, listed: &[(usize, Argument)], reach: Reach) -> bool {
        let fits = |node: Node| match node {
            Node::Place(other, _) => {
                std::ptr::eq(other, place) || self.is_named(other) && are_apart(place, other)
            }
            _ => !matches!(node, Node::Call(_)),
        };
        self.is_named(place)
            && !reach.effects.reach(place)
            && listed.iter().all(|it| it.1.nodes().all(fits))
    }

    /// Evaluates each argument into a `let`, and stores the `mut` ones afterwards.
    fn copy_arguments<'p>(
        &mut self,
        listed: &'p [(usize, Argument)],
        values: Vec<Option<Value>>,
        arguments: &mut Arguments,
    ) -> Vec<Fixed<'p>> {
        let mut copied = Vec::new();
        // Only a frame needs to be moved, and what lies beside it.
        let is_quiet = self.resumes(listed) && arguments.needs.is_inert();
        let is_apart = |local: Option<LocalId>| {
            let mentions = listed.iter().flat_map(|it| it.1.locals());
            is_quiet && mentions.filter(|it| Some(*it) == local).count() == 1
        };
        for ((index, argument), value) in listed.iter().zip(values) {
            if let Some(value) = value {
                let value = match argument {
                    Argument::Value(expr)
                        if self.is_settled(expr) || is_apart(expr.plain_local()) =>
                    {
                        value
                    }
                    _ => self.hoist(&value, "argument", &mut arguments.prelude),
                };
                arguments.passed[*index] = value.argument();
                arguments.needs |= value.needs;
            } else if let Argument::Place(place) = argument {
                if is_apart(place.plain_local()) {
                    let target = self.write_at_once(place);
                    arguments.passed[*index] = target.borrowed_mutably();
                    arguments.needs |= target.needs;
                } else {
                    let fixed = self.copy_argument(*index, place, arguments);
                    copied.extend((!self.generator.program.is_frame(&place.ty)).then_some(fixed));
                }
            }
        }
        copied
    }

    /// Passes a copy of the place, and stores it afterwards.
    pub(super) fn copy_argument<'p>(
        &mut self,
        index: usize,
        place: &'p Place,
        arguments: &mut Arguments,
    ) -> Fixed<'p> {
        let fixed = self.fix(place, Needs::WRITES, &mut arguments.prelude);
        let source = self.walk(&fixed, Purpose::Read);
        let target = self.walk(&fixed, Purpose::Write);
        let is_frame = self.generator.program.is_frame(&place.ty);
        let name = match place.ty {
            _ if is_frame => self.temporary("frame"),
            Type::Record(_) | Type::Enum(_) => self.name_for(&place.ty),
            _ => self.temporary("argument"),
        };
        let (mut value, stored) = (source.owned(), target.place());
        if is_frame && !source.is_copy {
            let (frame, ended) = (target.borrowed_mutably(), self.generator.ended(&place.ty));
            value = quote!(::std::mem::replace(#frame, #ended));
        }
        arguments.prelude.extend(quote! { let mut #name = #value; });
        arguments.stores.extend(quote! { #stored = #name; });
        arguments.passed[index] = quote!(&mut #name);
        arguments.needs |= fixed.needs | source.needs | target.needs;
        fixed
    }
}

/// A callee with `self` borrows the lent columns, and any may borrow a lent resource.
fn mentions_root(expr: &Expr, place: &Place) -> bool {
    let is_resource = matches!(place.root, Root::Resource(_));
    expr.places().any(|(other, _)| place.may_share_root(other))
        || expr.calls().any(|it| it.entity.is_some() || is_resource)
}
