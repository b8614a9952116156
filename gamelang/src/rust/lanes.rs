//! For each pass whose rows are put in groups, the type that tells the runtime how.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Generator;
use super::body::Body;
use super::names::{Case, Names, Scope, identifier};
use super::print::Printer;
use super::types::tuple;
use crate::facts::lanes::{Groups, Lanes};
use crate::facts::{Effect, Facts};
use crate::program::*;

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
            let code = Body::kernel(self, (graph, kernel, span), turn);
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
        let spends_alike = spends_alike.then(|| quote! { const SPENDS_ALIKE: bool = true; });
        let kernels = (bits != 0).then(|| {
            let bits: Literal = format!("{bits:#b}").parse().expect("it is a number");
            quote! { const KERNELS: u32 = #bits; }
        });
        let (program, row) = (&self.names.program, self.row_type(id));
        out.item(quote! {
            impl gl::Kernels for #name {
                type Program = #program;
                type Row = #row;
                #kernels #spends_alike #grouping #run
            }
        });
        if !functions.is_empty() {
            out.block(&format!("impl {name}"), |out| {
                (functions.iter())
                    .for_each(|(name, code)| out.item(function(name, quote!(), code)));
            });
        }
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
        let row = tuple(columns.chain(resources).collect());
        match self.facts.functions[self.program.passes[id].function].has(&Effect::Spend) {
            true => quote!(gl::Metered<#row>),
            false => row,
        }
    }
}
