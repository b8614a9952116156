//! What the host uses beside the program's own types: `Program`, `Event`, archetypes and tests.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Generator;
use super::names::{Case, distinct};
use super::print::{Printer, docs, listed};
use crate::program::{Archetype, ArchetypeId, ResourceKind};

impl Generator<'_> {
    pub(super) fn host_interface(&self, out: &mut Printer) {
        let names = &self.names;
        let (program, event, previous) = (&names.program, &names.event, &names.previous);
        let events = self.event_names();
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
        if !self.program.archetypes.is_empty() {
            out.line("/// Each archetype's arguments, for `Game::spawn`.");
            out.block("pub mod archetypes", |out| {
                for (id, archetype) in self.program.archetypes.iter() {
                    out.marked(archetype.header.span, self.archetype(id));
                }
            });
        }
        self.tests(out);
    }

    pub(super) fn event_names(&self) -> impl Iterator<Item = &Ident> {
        (self.program.events.values()).map(|event| &self.names.records[event.record].name)
    }

    fn tests(&self, out: &mut Printer) {
        let resources = self.program.resources.iter();
        let hosted = resources.filter(|(_, it)| it.kind == ResourceKind::Host);
        let hosted = listed(hosted.map(|(id, _)| self.resource_type(id)));
        let runners: Vec<_> = distinct(self.program.tests().map(|it| it.name), Case::Snake);
        let rows = self.program.tests().zip(runners).map(|(test, runner)| {
            let body = &self.instances[&(test.function, None)].name;
            let place = self.place_text(test.unit.header.span);
            format!("{runner} = {body}, {:?}, {place}", test.name)
        });
        let heading = format!("{}, [{hosted}]", self.names.program);
        out.rows("tests", &heading, rows);
    }

    fn archetype(&self, id: ArchetypeId) -> TokenStream {
        let (archetype, name) = (&self.program.archetypes[id], &self.names.archetypes[id]);
        let locals = archetype.parameter_locals();
        let types = locals.map(|local| self.type_under(&quote!(super::), &local.ty));
        let (docs, fields) = (docs(&archetype.header.docs), parameter_names(archetype));
        let shape = if fields.is_empty() {
            quote!(;)
        } else {
            quote!({ #(pub #fields: #types),* })
        };
        quote! { #docs #[derive(Clone, Debug, PartialEq)] pub struct #name #shape }
    }

    /// The call that spawns an archetype from the struct of its arguments, and gives an `Outcome`.
    pub(super) fn spawn_call(&self, archetype: &Archetype) -> TokenStream {
        let spawn = archetype
            .spawn
            .expect("lowering gives each archetype a function");
        let (instance, it) = (&self.instances[&(spawn, None)], self.free_local("it"));
        let arguments = archetype.parameter_locals().zip(parameter_names(archetype));
        let arguments = arguments.map(|(local, name)| {
            let borrow = (!self.traits.is_copy(&local.ty)).then(|| quote!(&));
            quote!(#borrow #it.#name)
        });
        self.turn_call(instance, &Vec::from_iter(arguments), &TokenStream::new())
    }
}

pub(super) fn parameter_names(archetype: &Archetype) -> Vec<Ident> {
    distinct(archetype.parameter_locals().map(|it| &it.name), Case::Snake)
}
