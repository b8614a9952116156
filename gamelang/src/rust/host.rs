//! What the host uses beside the program's own types: `Program`, `Event`, archetypes and tests.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Generator;
use super::body::Access;
use super::functions::Functions;
use super::names::{Case, distinct};
use super::print::{Printer, docs};
use crate::program::{Archetype, ArchetypeId, ResourceKind, Type};

impl Generator<'_> {
    pub(super) fn host_interface(&self, out: &mut Printer) {
        let (program, event, previous) =
            (&self.names.program, &self.names.event, &self.names.previous);
        let events = self
            .program
            .events
            .values()
            .map(|event| &self.names.records[event.record].name);
        out.section("For the host");
        out.item(quote! {
            #[doc = " The program, to start with `Game::<Program>::new(seed)`."]
            #[derive(Clone, Copy, Debug)]
            pub struct #program;
        });
        out.item(quote! {
            #[doc = " Any of the program's events."]
            #[derive(Clone, Debug, PartialEq)]
            pub enum #event { #(#events(#events)),* }
        });
        out.item(quote! {
            #[doc = " The value that a component had at the start of the tick."]
            pub type #previous<T> = gl::Previous<T, #program>;
        });
        if self.program.archetypes.is_empty() {
            return;
        }
        out.module(
            quote!(#[doc = " Each archetype's arguments, for `Game::spawn`."]),
            "pub mod archetypes",
            |out| {
                for (id, archetype) in self.program.archetypes.iter() {
                    out.marked(archetype.header.span, self.archetype(id));
                }
            },
        );
        for id in self.program.archetypes.ids() {
            out.item(self.archetype_impl(id));
        }
    }

    pub(super) fn tests(&self, functions: &Functions, out: &mut Printer) {
        let tests: Vec<_> = self.program.tests().collect();
        let program = &self.names.program;
        let entries = tests.iter().map(|test| {
            let (name, span) = (test.name, test.unit.header.span);
            let (file, line) = (&self.names.files[span.file.index()], Literal::u32_unsuffixed(self.sources.line(span)));
            let body = &self.instances.all[&(test.function, None)].name;
            quote!(gl::Test { name: #name, file: super::#file, line: #line, prepare, body: super::#body })
        });
        let hosted = self
            .program
            .resources
            .iter()
            .filter(|(_, it)| it.kind == ResourceKind::Host)
            .map(|(id, _)| {
                self.type_under(
                    &quote!(super::),
                    &Type::Record(self.program.resources[id].record),
                )
            });
        for test in &tests {
            let body = &functions.tests[&test.function];
            out.marked(test.unit.header.span, quote!(#[cfg(test)] #body));
        }
        let runners: Vec<Ident> = distinct(
            ["prepare"]
                .into_iter()
                .chain(tests.iter().map(|test| test.name)),
            Case::Snake,
        );
        out.module(quote!(#[cfg(test)]), "pub mod tests", |out| {
            out.item(quote! { use super::gl; });
            out.item(quote! { #[doc(hidden)] pub const ALL: &[gl::Test<super::#program>] = &[#(#entries),*]; });
            out.item(quote! { fn prepare(world: &mut gl::World) { #(gl::insert_default!(world, #hosted);)* } });
            for (position, runner) in runners[1..].iter().enumerate() {
                let position = Literal::usize_unsuffixed(position);
                out.item(quote! { #[test] fn #runner() { ALL[#position].check(); } });
            }
        });
    }

    fn archetype(&self, id: ArchetypeId) -> TokenStream {
        let (archetype, name) = (&self.program.archetypes[id], &self.names.archetypes[id]);
        let types = archetype
            .parameters
            .iter()
            .map(|local| self.type_under(&quote!(super::), &archetype.locals[*local].ty));
        let (docs, fields) = (docs(&archetype.header.docs), parameter_names(archetype));
        let shape = if fields.is_empty() {
            quote!(;)
        } else {
            quote!({ #(pub #fields: #types),* })
        };
        quote! { #docs #[derive(Clone, Debug, PartialEq)] pub struct #name #shape }
    }

    fn archetype_impl(&self, id: ArchetypeId) -> TokenStream {
        let archetype = &self.program.archetypes[id];
        let Some(spawn) = archetype.spawn else {
            return TokenStream::new();
        };
        let instance = &self.instances.all[&(spawn, None)];
        let arguments = archetype
            .parameters
            .iter()
            .zip(parameter_names(archetype))
            .map(|(local, name)| {
                if self.traits.is_copy(&archetype.locals[*local].ty) {
                    quote!(self.#name)
                } else {
                    quote!(&self.#name)
                }
            });
        let arguments =
            arguments.chain((instance.needs.game != Access::None).then(|| quote!(game)));
        let (function, ok) = (&instance.name, self.names.library("Ok"));
        let call = quote!(#function(#(#arguments),*));
        let call = if instance.needs.faults {
            call
        } else {
            quote!(#ok(#call))
        };
        let (program, context, name) = (
            &self.names.program,
            &self.names.context,
            &self.names.archetypes[id],
        );
        let values = self.archetype_values(archetype);
        let (outcome, handle) = (self.names.library("Outcome"), self.ty(&Type::ENTITY));
        quote! {
            impl gl::Archetype<#program> for archetypes::#name {
                fn spawn(self, game: &mut #context<'_>) -> #outcome<#handle> { #call }
                #values
            }
        }
    }
}

pub(super) fn parameter_names(archetype: &Archetype) -> Vec<Ident> {
    distinct(
        archetype
            .parameters
            .iter()
            .map(|local| &archetype.locals[*local].name),
        Case::Snake,
    )
}
