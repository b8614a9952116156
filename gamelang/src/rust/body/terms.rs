//! The terms of lanes and sieves as Rust.

use std::collections::{BTreeSet, HashMap};

use gamelang_builtins::table::{Kind, Ty};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::Body;
use super::operator::sign;
use super::place::Purpose;
use super::tokens::{float, starts_with_minus, suffixed};
use super::value::{Form, Needs, Value, group};
use crate::facts::lanes::{Graph, Op, TermId};
use crate::program::*;
use crate::source::Span;

/// An expression with more terms than this gets a name, so that lines stay short.
const LONGEST: usize = 8;

/// The terms that are in scope.
#[derive(Clone)]
pub(super) struct Terms<'g> {
    pub(super) graph: &'g Graph,
    /// Each with how many terms its tokens spell out.
    values: HashMap<TermId, (Value, usize)>,
    /// The local through which code reaches its lane.
    pub(super) lane: TokenStream,
    /// In a kernel that searches: from where, and the components that come with each neighbour.
    pub(super) search: Option<(TermId, Vec<Column>)>,
    /// Any place will do, since no fault is reported from here.
    span: Span,
}

impl<'g> Terms<'g> {
    pub(super) fn new(graph: &'g Graph, lane: TokenStream, span: Span) -> Self {
        Self {
            graph,
            values: HashMap::new(),
            lane,
            search: None,
            span,
        }
    }

    pub(super) fn has(&self, term: TermId) -> bool {
        self.values.contains_key(&term)
    }

    pub(super) fn set(&mut self, term: TermId, value: Value) {
        self.values.insert(term, (value, 0));
    }
}

impl Body<'_> {
    /// Brings the terms into scope, and gives the `let`s that this takes. Each of `used` is used
    /// once afterwards, and each of `kept` must have a name. In vectors nothing branches or fails.
    pub(super) fn define(
        &mut self,
        terms: &mut Terms,
        (defined, in_vectors): (&BTreeSet<TermId>, bool),
        used: &[TermId],
        kept: &BTreeSet<TermId>,
    ) -> TokenStream {
        let graph = terms.graph;
        let mut uses = HashMap::<_, usize>::new();
        for &term in defined {
            (graph.inputs(term, in_vectors)).for_each(|it| *uses.entry(it).or_default() += 1);
        }
        used.iter()
            .for_each(|it| *uses.entry(*it).or_default() += 1);
        let mut lets = TokenStream::new();
        for &term in defined {
            if terms.has(term) {
                continue;
            }
            let (value, traits) = (self.operate(terms, term, in_vectors), graph.traits(term));
            let sizes = graph[term]
                .operands
                .iter()
                .filter_map(|it| terms.values.get(it));
            let size = sizes.fold(1, |sum, it| sum + it.1);
            let (uses, is_kept) = (uses.get(&term).copied().unwrap_or(0), kept.contains(&term));
            let is_place = value.form != Form::Owned && !value.needs.faults && size == 1;
            let is_named =
                value.needs.faults || uses > 1 || traits.name.is_some() || size > LONGEST;
            if uses == 0 && !is_kept {
                let value = value.argument();
                lets.extend(quote! { _ = #value; });
            } else if is_kept || is_named && !is_place {
                let ty = &graph[term].ty;
                let name = self.temporary(traits.name.as_deref().unwrap_or(noun(ty)));
                let (tokens, form) = match ty {
                    _ if value.form == Form::Owned => (value.owned(), Form::Owned),
                    Type::Record(_) => (value.borrowed(), Form::Reference),
                    _ if self.is_copy(ty) => (value.owned(), Form::Owned),
                    _ => (value.borrowed(), Form::Reference),
                };
                lets.extend(quote! { let #name = #tokens; });
                terms.set(
                    term,
                    self.value(quote!(#name), ty, Needs::NONE).in_form(form),
                );
            } else {
                terms
                    .values
                    .insert(term, (value, if is_place { 0 } else { size }));
            }
        }
        lets
    }

    /// A term that is in scope, or a constant.
    pub(super) fn term(&mut self, terms: &Terms, term: TermId) -> Value {
        match terms.values.get(&term) {
            Some((value, _)) => value.clone(),
            None => self.operate(terms, term, false),
        }
    }

    /// The same with a type that Rust knows by itself.
    pub(super) fn anchored_term(&mut self, terms: &Terms, term: TermId) -> Value {
        let tokens = match terms.graph[term].op {
            Op::Int(number) => suffixed(&number.to_string(), "i32"),
            Op::Float(bits) if f32::from_bits(bits).is_finite() => {
                suffixed(&format!("{:?}", f32::from_bits(bits)), "f32")
            }
            _ => return self.term(terms, term),
        };
        Value::new(tokens, true, Needs::NONE)
    }

    /// The place that a term has read, to write to.
    pub(super) fn written(&mut self, terms: &Terms, term: TermId) -> TokenStream {
        let graph = terms.graph;
        let (step, of) = match (graph[term].op, &graph[term].operands[..]) {
            (Op::Field(field), &[of]) => (Step::Field(field), of),
            (Op::State(variant), &[of]) => (Step::Variant(variant), of),
            _ => return self.term(terms, term).tokens,
        };
        let (from, ty) = (self.written(terms, of), &graph[of].ty);
        if let Step::Field(field) = step {
            let field = self.field_name(ty, field);
            return quote!(#from.#field);
        }
        let state = self.optional_step(&from, ty, &step, Purpose::Write);
        quote!(#state?)
    }

    fn operate(&mut self, terms: &Terms, id: TermId, in_vectors: bool) -> Value {
        let (generator, graph, lane) = (self.generator, terms.graph, &terms.lane);
        let (term, span) = (&graph[id], terms.span);
        let (ty, first) = (&term.ty, term.operands.first().map(|it| &graph[*it].ty));
        let mut values = Vec::from_iter(term.operands.iter().map(|it| self.term(terms, *it)));
        let typed = usize::from(term.op == Op::Select);
        // An operator or a method does not tell a literal its type.
        let is_open = match graph.overload(term) {
            Some(it) if it.builtin.row().kind == Kind::Operator && ty.is_vector() => true,
            Some(it) if it.builtin.row().kind != Kind::Operator => {
                let signature = it.signature();
                (signature.parameters.first()).is_some_and(|it| signature.is_receiver(it))
            }
            _ => values.iter().skip(typed).all(|it| it.is_loose),
        };
        if let Some(operand) = term.operands.get(typed).filter(|_| is_open) {
            values[typed] = self.anchored_term(terms, *operand);
        }
        let owned = Vec::from_iter(values.iter().map(Value::owned));
        let fallible =
            |body: &Self, tokens| (body.value(tokens, ty, Needs::FAULTS)).in_form(Form::Reference);
        let tokens = match (term.op, &values[..], &owned[..]) {
            (Op::Int(number), ..) => {
                let literal = suffixed(&number.to_string(), "");
                return self.value(literal, ty, Needs::NONE).loose_if(true);
            }
            (Op::Float(bits), ..) => {
                return (self.value(float(f32::from_bits(bits)), ty, Needs::NONE)).loose_if(true);
            }
            (Op::Boolean(value), ..) => quote!(#value),
            (Op::Variant(variant), ..) => self.variant_path(ty, variant),
            (Op::Filler, ..) => self.filler(ty),
            (Op::Constant(id), ..) => return self.root(Root::Constant(id), ty, span),
            (Op::Resource(id), ..) => return self.root(Root::Resource(id), ty, span),
            (Op::Count(filter), ..) => {
                let (filter, lanes) =
                    (generator.names.filter(filter), generator.free_local("rows"));
                return self.value(
                    quote!(#lanes.game().members(#filter).count()),
                    ty,
                    Needs::FAULTS,
                );
            }
            (Op::Entity, ..) => quote!(#lane.entity()),
            (Op::Dice(half), ..) => {
                let half = suffixed(&half.to_string(), "");
                quote!(#lane.dice(#half))
            }
            (Op::Draw, _, [low, high, draws]) => quote!(gl::random(#low, #high, #draws)),
            (Op::Between, _, [unit, low, high]) => quote!(gl::scaled(#unit, #low, #high)),
            (Op::Component(column), _, [entity]) => {
                let stored = generator.column_type(column);
                let found = fallible(self, quote!(game.find::<#stored>(#entity)?));
                return current(found, column);
            }
            (Op::Has(column), _, [entity]) => {
                let stored = generator.column_type(column);
                quote!(game.has::<#stored>(#entity))
            }
            (Op::Field(field), [of], _) if let Some(from) = first => {
                let field = self.field_name(from, field);
                return (self.value(quote!(#of.#field), ty, Needs::NONE)).in_form(Form::Place);
            }
            (Op::State(variant), [of], _) if let Some(from) = first => {
                let step = Step::Variant(variant);
                let state = self.optional_step(&of.tokens, from, &step, Purpose::Read);
                return fallible(self, quote!(#state?));
            }
            (Op::Is(variant), [of], _) if let Some(from) = first => {
                let (of, variant) = (of.place(), self.variant_path(from, variant));
                quote!(matches!(#of, #variant { .. }))
            }
            (Op::Index, [collection, key], [_, index]) => {
                let key = if matches!(first, Some(Type::Map(..))) {
                    &key.coerced()
                } else {
                    index
                };
                return fallible(self, quote!(#collection.item(#key).ok()?));
            }
            (Op::Wrap, _, [_, held]) if graph[term.operands[0]].op == Op::Boolean(true) => {
                let some = self.library("Some");
                quote!(#some(#held))
            }
            (Op::Wrap, ..) if graph[term.operands[0]].op == Op::Boolean(false) => self.filler(ty),
            (Op::Wrap, [present, _], [_, _]) => {
                let held = self.anchored_term(terms, term.operands[1]).owned();
                quote!(#present.then_some(#held))
            }
            (Op::IsPresent, [optional], _) => quote!(#optional.is_some()),
            (Op::Unwrap, [optional], _) if self.has_filler(ty) => {
                let filler = self.filler(ty);
                quote!(#optional.unwrap_or(#filler))
            }
            (Op::Unwrap, [optional], _) => return fallible(self, quote!(#optional.as_ref()?)),
            (Op::Compare(operator), _, [a, b]) => {
                let sign = sign(operator);
                group(quote!(#a #sign #b))
            }
            (Op::Select, _, [condition, yes, no]) => {
                quote!(gl::select_unpredictable(#condition, #yes, #no))
            }
            (Op::MayBeWithin, _, [vector, limit]) => quote!(vector::may_be_within(#vector, #limit)),
            (Op::LargestSquare, _, [radius]) => quote!(gl::largest_square(#radius)),
            (Op::Ordinal, _, [variant]) => quote!((#variant as i32)),
            (Op::Slot, _, [entity]) => quote!(gl::slot(#entity)),
            (Op::Apply(_), ..) => return self.application(terms, id, values, in_vectors),
            (op, ..) => unreachable!("the code around it gives a {op:?} its name"),
        };
        self.value(tokens, ty, Needs::NONE)
    }

    fn application(
        &mut self,
        terms: &Terms,
        id: TermId,
        mut values: Vec<Value>,
        in_vectors: bool,
    ) -> Value {
        let (graph, lane) = (terms.graph, &terms.lane);
        let (term, ty) = (&graph[id], &graph[id].ty);
        let overload = graph.overload(term).expect("it is a built-in");
        let (signature, owned) = (
            overload.signature(),
            Vec::from_iter(values.iter().map(Value::owned)),
        );
        let guard = term.guard.filter(|_| in_vectors || signature.faults());
        let guard = guard.map(|it| self.term(terms, it).owned());
        if in_vectors && graph.is_guess(term) {
            let body: TokenStream = (signature.body.parse()).expect("the VM compiles it too");
            let path = body.into_iter().filter_map(|token| match token {
                TokenTree::Ident(name) if name != "maths" => Some(name),
                _ => None,
            });
            let guess = quote!(guess #(::#path)* (#(#owned),*));
            let checked = match guard {
                Some(guard) => quote!(#lane.check_if(#guard, #guess)),
                None => quote!(#lane.check(#guess)),
            };
            return self.value(checked, ty, Needs::NONE);
        }
        let negates = overload.builtin == Builtin::Negate && !signature.faults();
        if negates || overload.builtin.row().kind == Kind::Operator && ty.is_vector() {
            let tokens = match (Binary::defined_by(overload.builtin).map(sign), &owned[..]) {
                (Some(sign), [a, b]) => quote!(#a #sign #b),
                (_, [a]) if starts_with_minus(a) => quote!(-(#a)),
                _ => quote!(-#(#owned)*),
            };
            return self.value(group(tokens), ty, Needs::NONE);
        }
        for (value, parameter) in values.iter_mut().zip(signature.parameters) {
            if parameter.ty == Ty::Action {
                value.tokens = quote!(#value as usize);
            }
        }
        let first = term
            .operands
            .first()
            .map_or(&Type::Nothing, |it| &graph[*it].ty);
        let result = Expr::new(ExprKind::Null, ty.clone(), terms.span);
        let mut value = self.apply(overload, &values, first, &result);
        if let Some(guard) = guard {
            let filler = self.filler(ty);
            value.tokens = group(quote!(if #guard { #value } else { #filler }));
        }
        value
    }

    fn root(&mut self, root: Root, ty: &Type, span: Span) -> Value {
        self.stored_root(&Place::new(root, ty.clone(), span), None, Purpose::Read)
    }

    fn variant_path(&self, ty: &Type, variant: usize) -> TokenStream {
        let Type::Enum(id) = ty else {
            unreachable!("only an enum has variants")
        };
        let (path, names) = (self.generator.ty(ty), &self.generator.names.enums[*id]);
        let variant = &names.variants[variant].name;
        quote!(#path::#variant)
    }

    fn has_filler(&self, ty: &Type) -> bool {
        crate::facts::lanes::is_leaf(self.generator.program, ty)
    }

    /// A value of the type that is never used.
    fn filler(&self, ty: &Type) -> TokenStream {
        let name = self.generator.ty(ty);
        match ty {
            Type::Enum(_) => self.variant_path(ty, 0),
            Type::Optional(_) => self.library("None"),
            _ => quote!(gl::filler::<#name>()),
        }
    }
}

/// A component, from what its column holds.
pub(super) fn current(stored: Value, (_, buffer): Column) -> Value {
    match buffer {
        Buffer::Current => stored,
        Buffer::Previous => Value {
            tokens: quote!(#stored.0),
            ..stored.in_form(Form::Place)
        },
    }
}

/// What to call a value that the source gives no name.
pub(super) fn noun(ty: &Type) -> &'static str {
    match ty {
        Type::Boolean => "holds",
        Type::Int => "count",
        _ => "value",
    }
}
