//! For each pass whose rows are put in groups, the type that tells the runtime how.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Generator;
use super::body::Body;
use super::instances::Instance;
use super::loops::MOST_GATHERED;
use super::names::{Case, Names, Scope, identifier};
use super::print::Printer;
use super::types::{row_tuple, tuple};
use crate::facts::lanes::{Graph, Groups, Lanes, Search};
use crate::facts::{Effect, Facts};
use crate::program::*;
use crate::source::Span;

pub(super) type Grouped = BTreeMap<PassId, (Ident, Lanes)>;

pub(super) fn plan(program: &Program, facts: &Facts, names: &mut Names) -> Grouped {
    let planned = program.passes.iter().filter_map(|(id, pass)| {
        let lanes = facts.lanes(program, id).filter(Lanes::has_groups)?;
        let name = format!("{} lanes", program.functions[pass.function].header.name);
        Some((id, (names.module.claim(&name, Case::Camel), lanes)))
    });
    planned.collect()
}

impl Generator<'_> {
    pub(super) fn lanes(&self, out: &mut Printer) {
        if !self.grouped.is_empty() {
            out.section("The same turns, many at a time");
        }
        for (id, (name, lanes)) in &self.grouped {
            let span = self.program.units[self.program.passes[*id].unit]
                .header
                .span;
            out.marked(span, quote! { struct #name; });
            self.kernels(*id, name, lanes, out);
        }
    }

    fn kernels(&self, id: PassId, name: &Ident, lanes: &Lanes, out: &mut Printer) {
        let (pass, turn, graph) = (&self.program.passes[id], self.turn_of(id), &lanes.graph);
        let span = self.program.units[pass.unit].header.span;
        let (leaves, numbers) = (lanes.groups.leaves(graph), lanes.groups.numbers(graph));
        let (context, option) = (&self.names.context, self.names.library("Option"));
        let (width, mut scope) = (self.free_name("W", Case::Camel), Scope::default());
        let [group, all] = ["group", "rows"].map(|it| self.free_local(it));
        let parameters = quote!(#all: &mut gl::Lanes<'_, Self, #width>, game: &#context<'_>);
        let (mut functions, mut arms, mut bits) = (Vec::new(), Vec::new(), 0_u32);
        ["group", "run"]
            .into_iter()
            .for_each(|it| scope.insert(it.to_owned()));
        for ((leaf, state), number) in leaves.iter().zip(&numbers) {
            let Groups::Kernel(kernel) = leaf else {
                continue;
            };
            let title = state.map_or("kernel", |it| lanes.state_name(self.program, it));
            let (title, position) = (
                scope.claim(title, Case::Snake),
                Literal::usize_unsuffixed(*number),
            );
            let code = Body::kernel(self, (graph, kernel, span), turn, lanes.search.as_ref());
            arms.push(quote!(#position => Self::#title(#all, game)));
            functions.push((title, code));
            bits |= 1 << number;
        }
        let function = |name: &Ident, first: TokenStream, code: &TokenStream| {
            quote! { #[inline(always)] fn #name<#width>(#first #parameters) -> #option<()> { #code } }
        };
        let (run, none) = (identifier("run"), self.names.library("None"));
        let run = match &functions[..] {
            [] => TokenStream::new(),
            [_] => function(&run, quote!(_: usize,), &functions.remove(0).1),
            _ => function(
                &run,
                quote!(#group: usize,),
                &quote!(match #group { #(#arms,)* _ => #none }),
            ),
        };
        let count = numbers.iter().max().map_or(1, |last| last + 1);
        let grouping = (count > 1).then(|| {
            let code = Body::grouping(self, (graph, &lanes.groups, span), turn, &numbers);
            let group = function(&identifier("group"), quote!(), &code);
            let count = Literal::usize_unsuffixed(count);
            quote! { const GROUPS: usize = #count; #group }
        });
        let spends_alike = matches!(&lanes.groups, Groups::Kernel(it) if !it.spends.is_empty() && it.exceptions.is_empty());
        let flag = match lanes.search {
            Some(_) => Some(quote! { const IS_TILED: bool = true; }),
            None => spends_alike.then(|| quote! { const SPENDS_ALIKE: bool = true; }),
        };
        let kernels = (bits != 0).then(|| {
            let bits: Literal = format!("{bits:#b}").parse().expect("it is a number");
            quote! { const KERNELS: u32 = #bits; }
        });
        let (program, row) = (&self.names.program, self.row_type(id));
        out.item(quote! {
            impl gl::Kernels for #name {
                type Program = #program;
                type Row = #row;
                #kernels #flag #grouping #run
            }
        });
        if let Some(search) = &lanes.search {
            out.item(self.searches(name, (graph, search, span), turn));
        }
        if !functions.is_empty() {
            out.block(&format!("impl {name}"), |out| {
                (functions.iter())
                    .for_each(|(name, code)| out.item(function(name, quote!(), code)));
            });
        }
    }

    fn searches(
        &self,
        name: &Ident,
        of @ (graph, search, _): (&Graph, &Search, Span),
        turn: &Instance,
    ) -> TokenStream {
        let (filter, component) = (
            self.names.filter(search.filter),
            self.component_type(search.component),
        );
        let others = self
            .others(search)
            .into_iter()
            .map(|it| self.column_type(it));
        let others = tuple(others.map(|ty| quote!(&'static #ty)).collect());
        let (vector, radius) = (self.ty(&graph[search.centre].ty), self.ty(&Type::Float));
        let (context, option) = (&self.names.context, self.names.library("Option"));
        let [it, lane] = ["it", "lane"].map(|it| self.free_local(it));
        let (count, (row, code)) = (
            Literal::usize_unsuffixed(search.radii.len()),
            Body::row_search(self, of, turn),
        );
        quote! {
            impl gl::Searches for #name {
                const FILTER: gl::Filter = #filter;
                type Component = #component;
                type Vector = #vector;
                type Others = #others;
                type Radii = [#radius; #count];
                #[inline(always)]
                fn vector(#it: &#component) -> #vector { #it.0 }
                #[inline(always)]
                fn search(#row: gl::Item<'_, Self>, #lane: &gl::Lane<'_>, game: &#context<'_>)
                    -> #option<(#vector, Self::Radii)> { #code }
            }
        }
    }

    /// The components that come with each neighbour. Any others are looked up.
    pub(super) fn others(&self, search: &Search) -> Vec<Column> {
        let (program, searched) = (self.program, (search.component, Buffer::Current));
        let rest = search.columns.iter().copied().filter(|column| {
            *column != searched
                && program.filters[search.filter].all.contains(&column.0)
                && self.traits.is_copy(&program.components[column.0].ty)
        });
        [searched]
            .into_iter()
            .chain(rest)
            .take(MOST_GATHERED)
            .collect()
    }

    /// The type of the pass's loans, as `run!` builds it.
    fn row_type(&self, id: PassId) -> TokenStream {
        let turn = self.turn_of(id);
        let columns = turn.row.iter().map(|&(column, is_written)| {
            let (ty, mutable) = (self.column_type(column), is_written.then(|| quote!(mut)));
            quote!(&'static #mutable #ty)
        });
        let resources = turn.resources.iter().map(|(resource, _)| {
            let ty = self.resource_type(*resource);
            quote!(gl::Res<#ty>)
        });
        let row = row_tuple(columns.chain(resources).collect());
        match self.facts.functions[self.program.passes[id].function].has(&Effect::Spend) {
            true => quote!(gl::Metered<#row>),
            false => row,
        }
    }
}
