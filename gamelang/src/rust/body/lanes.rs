//! The kernels of a pass that runs in lanes, and the function that puts its rows in groups.

use std::collections::BTreeSet;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Body;
use super::terms::{Terms, current, noun};
use super::value::{Form, Needs};
use crate::facts::lanes::{
    Graph, Groups, Kernel, Loop, Op, Rounds, Search, Sieve, Stage, TermId, words,
};
use crate::program::*;
use crate::rust::Generator;
use crate::rust::instances::Instance;
use crate::rust::types::{LONGEST_FLAT_ROW, row_tuple, tuple};
use crate::source::Span;

impl<'a> Body<'a> {
    fn in_lanes<'g>(
        generator: &'a Generator<'a>,
        graph: &'g Graph,
        span: Span,
    ) -> (Self, Terms<'g>) {
        let mut body = Self::new(generator, None);
        body.is_speculative = true;
        let [_, lane] = ["rows", "lane"].map(|name| body.temporary(name));
        (body, Terms::new(graph, quote!(#lane), span))
    }

    /// The body of a function that tells `rows` each one's group. `numbers` has one for each leaf.
    pub(in crate::rust) fn grouping(
        generator: &'a Generator<'a>,
        (graph, groups, span): (&Graph, &Groups, Span),
        turn: &Instance,
        numbers: &[usize],
    ) -> TokenStream {
        let (mut body, mut terms) = Self::in_lanes(generator, graph, span);
        let (mut tests, mut pending) = (Vec::new(), vec![groups]);
        while let Some(group) = pending.pop() {
            if let Groups::Split(term, inner) = group {
                tests.push(*term);
                pending.extend(inner);
            }
        }
        let needed = graph.cone(&tests);
        let (varying, shared) = needed.iter().partition(|it| graph.traits(**it).varies);
        let inputs = BTreeSet::iter(&varying).flat_map(|it| graph.inputs(*it, false));
        let before = body.define(
            &mut terms,
            (&shared, false),
            &[],
            &inputs.chain(tests).collect(),
        );
        let row = body.row(&mut terms, turn, &varying);
        let (lets, group) = body.decide(&mut terms, groups, &mut numbers.iter());
        let (rows, lane, some) = (
            generator.free_local("rows"),
            &terms.lane,
            body.library("Some"),
        );
        quote! { #before #rows.group(|#row, #lane| { #lets #some(#group) }) }
    }

    /// Statements and an expression that give a row's group. They have no branch unless a state
    /// is nested, since the processor could not predict it.
    fn decide(
        &mut self,
        terms: &mut Terms,
        groups: &Groups,
        numbers: &mut std::slice::Iter<usize>,
    ) -> (TokenStream, TokenStream) {
        let Groups::Split(term, inner) = groups else {
            let number = Literal::usize_unsuffixed(*numbers.next().expect("each leaf has one"));
            return (quote!(), quote!(#number));
        };
        let needed = terms.graph.cone(&[*term]);
        let mut lets = self.define(terms, (&needed, false), &[*term], &BTreeSet::new());
        let (test, mut rest) = (self.term(terms, *term), numbers.clone());
        let arms = Vec::from_iter(
            inner
                .iter()
                .map(|it| self.decide(&mut terms.clone(), it, numbers)),
        );
        let choose =
            |condition, (first, yes): &(TokenStream, TokenStream), no| match first.is_empty() {
                true => quote!(gl::select_unpredictable(#condition, #yes, #no)),
                false => quote!(if #condition { #first #yes } else { #no }),
            };
        if terms.graph[*term].ty == Type::Boolean {
            let (first, no) = &arms[0];
            return match first.is_empty() {
                true => (lets, choose(test.owned(), &arms[1], no.clone())),
                false => {
                    let (holds, (before, yes)) = (test.owned(), &arms[1]);
                    (lets, quote!(if #holds { #before #yes } else { #first #no }))
                }
            };
        }
        let (state, variant) = (self.temporary("state"), test.borrowed());
        let (mut group, mut splits) = (quote!(0), Vec::new());
        for (position, (groups, arm)) in inner.iter().zip(&arms).enumerate() {
            let own = rest.nth(groups.leaves(terms.graph).len() - 1);
            match (groups, own) {
                (Groups::Split(..), _) | (_, None) => splits.push((position, arm)),
                (_, Some(own)) => {
                    let first = Literal::usize_unsuffixed(own - position);
                    group = quote!(#first + #state);
                }
            }
        }
        lets.extend(quote! { let #state = gl::group_of(#variant); });
        for (position, arm) in splits {
            let position = Literal::usize_unsuffixed(position);
            group = choose(quote!(#state == #position), arm, group);
        }
        (lets, group)
    }

    /// The body of a function that takes `rows` and `game`.
    pub(in crate::rust) fn kernel(
        generator: &'a Generator<'a>,
        (graph, kernel, span): (&Graph, &Kernel, Span),
        turn: &Instance,
        search: Option<&Search>,
    ) -> TokenStream {
        let (mut body, mut terms) = Self::in_lanes(generator, graph, span);
        let mut loops = kernel.stages.iter().filter_map(|it| it.repeats.as_ref());
        let search = search.filter(|_| loops.any(|it| it.0.is_near.is_some()));
        terms.search = search.map(|it| (it.centre, generator.others(it)));
        let conditions = kernel.exceptions.iter().map(|it| it.condition);
        let certain = Vec::from_iter(conditions.filter(|it| graph.traits(*it).is_shared()));
        let once = [&certain[..], kernel.spends.as_flattened()].concat();
        let mut kept = BTreeSet::from_iter(kernel.stages.iter().flat_map(|it| inputs(graph, it)));
        kept.extend(kernel.stores.iter().map(|it| it.1));
        let mut code = body.define(&mut terms, (&kernel.uniforms, false), &once, &kept);
        code.extend(body.leave_if(&terms, &certain));
        let lanes = generator.free_local("rows");
        for spend in &kernel.spends {
            let [start, end, steps] = spend.map(|it| body.term(&terms, it).owned());
            code.extend(quote! { #lanes.game().spend_each(#start..#end, #steps).ok()?; });
        }
        for (position, stage) in kernel.stages.iter().enumerate() {
            let stores = (position + 1 == kernel.stages.len()).then_some(&kernel.stores[..]);
            code.extend(
                body.scoped(|body| body.stage(terms.clone(), (kernel, stage), turn, stores)),
            );
        }
        code
    }

    /// The pattern for a row, and the body of a function that gives its search.
    pub(in crate::rust) fn row_search(
        generator: &'a Generator<'a>,
        (graph, search, span): (&Graph, &Search, Span),
        turn: &Instance,
    ) -> (TokenStream, TokenStream) {
        let (mut body, mut terms) = Self::in_lanes(generator, graph, span);
        let mut used = vec![search.condition, search.centre];
        used.extend(&search.radii);
        let needed = graph.cone(&used);
        let row = body.row(&mut terms, turn, &needed);
        let lets = body.define(&mut terms, (&needed, false), &used, &BTreeSet::new());
        let [condition, centre] = [used[0], used[1]].map(|it| body.term(&terms, it));
        let radii = Vec::from_iter(used[2..].iter().map(|it| body.term(&terms, *it).owned()));
        let (centre, some) = (centre.owned(), body.library("Some"));
        let found = match graph[search.condition].op {
            Op::Boolean(true) => quote!(#some((#centre, [#(#radii),*]))),
            _ => quote!(#condition.then_some((#centre, [#(#radii),*]))),
        };
        (row, quote!(#lets #found))
    }

    /// A closure that gives the test of a sieve, with what it needs of the code around it.
    pub(super) fn sieve(
        &mut self,
        sieve: &Sieve,
        gathered: &[Column],
        span: Span,
    ) -> (TokenStream, Needs) {
        let was_speculative = std::mem::replace(&mut self.is_speculative, true);
        let check = self.temporary("check");
        let mut terms = Terms::new(&sieve.graph, quote!(#check), span);
        let (mut code, mut needs) = (TokenStream::new(), Needs::NONE);
        for &term in &sieve.uniforms {
            if let Op::Outer(number) = sieve.graph[term].op {
                let value = self.read(&sieve.outer[number]).closed();
                let (name, ty) = (
                    self.name(&mut terms, term, Form::Owned),
                    self.generator.ty(&sieve.graph[term].ty),
                );
                let read = value.owned();
                code.extend(quote! { let #name: #ty = #read; });
                needs |= Needs {
                    faults: false,
                    ..value.needs
                };
            }
        }
        let kept = BTreeSet::from_iter(
            sieve
                .computes
                .iter()
                .flat_map(|it| sieve.graph.inputs(*it, true)),
        );
        code.extend(self.define(&mut terms, (&sieve.uniforms, false), &[], &kept));
        let names = self.columns(
            &mut terms,
            gathered.iter().copied(),
            &sieve.computes,
            Form::Place,
            Op::Own,
        );
        let lets = self.define(
            &mut terms,
            (&sieve.computes, true),
            &[sieve.test],
            &BTreeSet::new(),
        );
        let (test, names, some) = (
            self.term(&terms, sieve.test).owned(),
            tuple(names),
            self.library("Some"),
        );
        let types = tuple(
            gathered
                .iter()
                .map(|it| self.generator.column_type(*it))
                .collect(),
        );
        self.is_speculative = was_speculative;
        let test =
            quote!(#[inline(always)] move |#names: #types, #check: &guess::Check| { #lets #test });
        (quote!(|| { #code #some(#test) }), needs)
    }

    fn leave_if(&mut self, terms: &Terms, conditions: &[TermId]) -> TokenStream {
        let none = self.library("None");
        TokenStream::from_iter(conditions.iter().map(|condition| {
            let condition = self.term(terms, *condition).owned();
            quote! { if #condition { return #none; } }
        }))
    }

    fn stage(
        &mut self,
        mut terms: Terms,
        (kernel, stage): (&Kernel, &Stage),
        turn: &Instance,
        stores: Option<&[(TermId, TermId)]>,
    ) -> TokenStream {
        let (graph, lane) = (terms.graph, terms.lane.clone());
        let repeats = stage.repeats.as_ref().map(|(found, shared)| {
            let (head, mut kept) = (self.head(&mut terms, found, shared), BTreeSet::new());
            kept.extend(stage.computes.iter().flat_map(|it| graph.inputs(*it, true)));
            kept.extend(stage.puts.values().chain(&stage.exceptions));
            (head, self.define(&mut terms, (shared, false), &[], &kept))
        });
        let (places, new): (Vec<_>, Vec<_>) = stores.unwrap_or(&[]).iter().copied().unzip();
        let reached = &stage.computes | &graph.cone(&places);
        let row = (!stage.is_vector).then(|| self.row(&mut terms, turn, &reached));
        if let Some(&(centre, _)) = terms.search.as_ref().filter(|_| !stage.is_vector) {
            let (ty, name) = (&graph[centre].ty, self.generator.ty(&graph[centre].ty));
            terms.set(
                centre,
                self.value(quote!(#lane.centre::<#name>()), ty, Needs::NONE),
            );
        }
        let mut code = self.takes(&mut terms, kernel, &stage.takes);
        let found = stage.repeats.as_ref().map(|it| &it.0);
        let is_near = found.and_then(|it| it.is_near);
        let puts = Vec::from_iter(stage.puts.values().copied());
        let used = [&puts[..], &stage.exceptions, &new, is_near.as_slice()].concat();
        let defined = (&stage.computes, stage.is_vector);
        code.extend(self.define(&mut terms, defined, &used, &BTreeSet::new()));
        if stage.is_vector {
            let conditions = stage
                .exceptions
                .iter()
                .map(|it| self.term(&terms, *it).owned());
            code.extend(quote!(#(#lane.fail_if(#conditions);)*));
        } else {
            code.extend(self.leave_if(&terms, &stage.exceptions));
        }
        for (word, term) in &stage.puts {
            let (word, value) = (
                Literal::usize_unsuffixed(*word),
                self.anchored_term(&terms, *term).owned(),
            );
            code.extend(quote! { #lane.put(#word, #value); });
        }
        if !places.is_empty() {
            let places = flat_tuple(places.iter().map(|it| self.written(&terms, *it)).collect());
            let new = flat_tuple(
                new.iter()
                    .map(|it| self.term(&terms, *it).owned())
                    .collect(),
            );
            code.extend(quote! { #places = #new; });
        }
        let (lanes, some) = (self.generator.free_local("rows"), self.library("Some"));
        match (row, repeats, stores) {
            (Some(row), _, Some(_)) => quote! { #lanes.scatter(|#row, #lane| { #code #some(()) }) },
            (Some(row), ..) => quote! { #lanes.gather(|#row, #lane| { #code #some(()) }); },
            (None, Some((other, lets)), _) if let Some((found, is_near)) = found.zip(is_near) => {
                let (is_near, walkers) = (
                    self.term(&terms, is_near).owned(),
                    self.temporary("walkers"),
                );
                let carried = found.carried.iter().map(|it| it.current);
                let count = carried.clone().filter_map(|it| words(&graph[it].ty)).sum();
                let first = carried.map(|it| kernel.words[&it]).min().unwrap_or(0);
                let [count, first] = [count, first].map(Literal::usize_unsuffixed);
                let steps = Literal::u32_unsuffixed(kernel.round_steps);
                quote! {
                    #lanes.near::<#first, #count>(#steps, |#other, #walkers| {
                        #lets #walkers.compute(|#lane| { #code #is_near })
                    });
                }
            }
            (None, Some((head, lets)), _) => {
                quote! { for #head { #lets #lanes.update(|#lane| { #code }); } }
            }
            (None, None, _) => quote! { #lanes.compute(|#lane| { #code }); },
        }
    }

    fn takes(
        &mut self,
        terms: &mut Terms,
        kernel: &Kernel,
        takes: &BTreeSet<TermId>,
    ) -> TokenStream {
        let (mut names, mut values, lane) = (Vec::new(), Vec::new(), terms.lane.clone());
        for &term in takes {
            let (name, ty) = (
                self.name(terms, term, Form::Owned),
                self.generator.ty(&terms.graph[term].ty),
            );
            let word = Literal::usize_unsuffixed(kernel.words[&term]);
            names.push(name);
            values.push(quote!(#lane.take::<#ty>(#word)));
        }
        let lets = names
            .chunks(2)
            .zip(values.chunks(2))
            .map(|(names, values)| {
                let [names, values] = [names, values].map(|it| flat_tuple(it.to_vec()));
                quote! { let #names = #values; }
            });
        lets.collect()
    }

    /// A new local for a term that a pattern binds.
    fn name(&mut self, terms: &mut Terms, term: TermId, form: Form) -> TokenStream {
        let (ty, name) = (&terms.graph[term].ty, &terms.graph.traits(term).name);
        let name = self.temporary(name.as_deref().unwrap_or(noun(ty)));
        terms.set(
            term,
            self.value(quote!(#name), ty, Needs::NONE).in_form(form),
        );
        quote!(#name)
    }

    /// The pattern for a row, which names the components that some of the terms are.
    fn row(&mut self, terms: &mut Terms, turn: &Instance, used: &BTreeSet<TermId>) -> TokenStream {
        let columns = turn.row.iter().map(|it| it.0);
        let mut names = self.columns(terms, columns, used, Form::Reference, Op::Own);
        let total = turn.row.len() + turn.resources.len();
        if total > LONGEST_FLAT_ROW {
            names.resize(total, quote!(_));
            return row_tuple(names);
        }
        while names.pop_if(|it| it.to_string() == "_").is_some() {}
        match (total, names.len()) {
            (_, 0) => quote!(_),
            (_, named) if named < total => quote!((#(#names,)* ..)),
            _ => row_tuple(names),
        }
    }

    /// For each column a name, if one of the terms is its `op`, and otherwise `_`.
    fn columns(
        &mut self,
        terms: &mut Terms,
        columns: impl Iterator<Item = Column>,
        used: &BTreeSet<TermId>,
        form: Form,
        op: fn(Column) -> Op,
    ) -> Vec<TokenStream> {
        let graph = terms.graph;
        Vec::from_iter(columns.map(|column| {
            let Some(&term) = used.iter().find(|it| graph[**it].op == op(column)) else {
                return quote!(_);
            };
            let name = self.temporary(&self.generator.column_name(column));
            let stored = self.value(quote!(#name), &graph[term].ty, Needs::NONE);
            terms.set(term, current(stored.in_form(form), column));
            quote!(#name)
        }))
    }

    /// What follows a loop's `for`, or the pattern for a neighbour.
    fn head(&mut self, terms: &mut Terms, found: &Loop, used: &BTreeSet<TermId>) -> TokenStream {
        let (generator, graph) = (self.generator, terms.graph);
        let form = match found.rounds {
            Rounds::List(_) => Form::Reference,
            _ => Form::Owned,
        };
        let counter = found.counter.map(|it| self.name(terms, it, Form::Owned));
        let element = found.element.map(|it| self.name(terms, it, form));
        let mut own = used.clone();
        own.retain(|it| graph[*it].operands.first() == found.element.as_ref());
        let (pattern, walked) = match found.rounds {
            Rounds::Range {
                start,
                end,
                inclusive,
            } => {
                let (start, end) = (
                    self.anchored_term(terms, start).owned(),
                    self.term(terms, end).owned(),
                );
                let dots = if inclusive { quote!(..=) } else { quote!(..) };
                return quote!(#counter in #start #dots #end);
            }
            Rounds::Near { .. } => {
                let others = terms.search.clone().map_or(Vec::new(), |it| it.1);
                let names = tuple(self.columns(
                    terms,
                    others.into_iter(),
                    &own,
                    Form::Place,
                    Op::Component,
                ));
                return quote!((#element, #names));
            }
            Rounds::List(list) => (quote!(#element), self.term(terms, list).tokens),
            Rounds::Query(filter, function, variable) => {
                let (lanes, filter) =
                    (generator.free_local("rows"), generator.names.filter(filter));
                let gathered = &generator.loops.get(function, variable).gathered;
                let names = self.columns(
                    terms,
                    gathered.iter().copied(),
                    &own,
                    Form::Place,
                    Op::Component,
                );
                let (types, is_plain) = (generator.gathered_types(gathered), names.is_empty());
                let names = tuple(names);
                match is_plain {
                    true => (quote!(&#element), quote!(#lanes.game().query(#filter))),
                    false => (
                        quote!(&(#element, #names)),
                        quote!(#lanes.game().gather::<#types>(#filter)),
                    ),
                }
            }
        };
        match counter {
            Some(counter) => quote!((#counter, #pattern) in (0_i32..).zip(#walked.iter())),
            None => quote!(#pattern in #walked.iter()),
        }
    }
}

/// The terms that a stage's own code names.
fn inputs(graph: &Graph, stage: &Stage) -> Vec<TermId> {
    let mut terms = Vec::from_iter(stage.puts.values().chain(&stage.exceptions).copied());
    terms.extend(
        stage
            .computes
            .iter()
            .flat_map(|it| graph.inputs(*it, stage.is_vector)),
    );
    if let Some((found, shared)) = &stage.repeats {
        terms.extend(shared.iter().flat_map(|it| graph.inputs(*it, false)));
        match found.rounds {
            Rounds::Range { start, end, .. } => terms.extend([start, end]),
            Rounds::List(list) => terms.push(list),
            Rounds::Query(..) | Rounds::Near { .. } => {}
        }
    }
    terms
}

fn flat_tuple(items: Vec<TokenStream>) -> TokenStream {
    match items.len() {
        1 => quote!(#(#items)*),
        _ => quote!((#(#items),*)),
    }
}
