//! What the program tells the runtime when a game is made, and the tables that number it all.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Generator;
use super::names::number;
use super::print::Printer;
use crate::program::{ComponentId, Filter, MachineKind, ResourceKind, Type, UnitId, UnitKind};
use crate::source::Span;

impl Generator<'_> {
    pub(super) fn describe(&self) -> TokenStream {
        let program = self.program;
        let settings = &program.settings;
        let [tick_rate, fuel, budget, max_entities] = [
            settings.tick_rate,
            settings.fuel,
            settings.budget,
            settings.max_entities,
        ]
        .map(Literal::i32_unsuffixed);
        let components = program.components.iter().map(|(id, component)| {
            let ty = self.component_type(id);
            if self.is_host_type(&component.ty) {
                quote!(extern_component::<#ty>())
            } else {
                quote!(component::<#ty>())
            }
        });
        let resources = program.resources.iter().map(|(id, resource)| {
            let ty = self.resource_type(id);
            match resource.kind {
                ResourceKind::Plain => quote!(resource::<#ty>()),
                _ if self.is_host_type(&Type::Record(resource.record)) => {
                    quote!(extern_resource::<#ty>())
                }
                ResourceKind::Host => {
                    let none = self.names.library("None");
                    quote!(cell_resource(#none))
                }
                ResourceKind::Machine(_) => quote!(machine::<#ty>()),
            }
        });
        let mut heard = std::collections::HashMap::<_, Vec<_>>::new();
        for (event, passes) in program.schedule.listeners.iter() {
            for unit in passes.iter().map(|pass| program.passes[*pass].unit) {
                if matches!(program.units[unit].kind, UnitKind::Machine(_)) {
                    heard.entry(unit).or_default().push(number(event));
                }
            }
        }
        let units = self.game_units().map(|id| {
            let header = &program.units[id].header;
            let (name, place) = (&header.name, self.source_place(header.span));
            let draws = self.facts.unit_draws(id).then(|| quote!(.draws()));
            let bulk = (self.facts.spawns_in_bulk(program, id)).then(|| quote!(.spawns_in_bulk()));
            let heard = heard.get(&id).map(|events| quote!(.hears(&[#(#events),*])));
            quote!(unit(#name, #place) #draws #bulk #heard)
        });
        let filters = program.filters.values().map(|filter| self.filter(filter));
        let previous = program
            .components
            .iter()
            .filter(|(_, it)| it.keeps_previous)
            .map(|(id, component)| {
                let ty = self.component_type(id);
                if self.is_host_type(&component.ty) {
                    quote!(extern_previous::<#ty>())
                } else {
                    quote!(previous::<#ty>())
                }
            });
        let table = self.input_table();
        let calls = (components
            .chain(resources)
            .chain(units)
            .chain(filters)
            .chain(previous))
        .chain(self.describe_extern_enums())
        .chain([quote!(input(#table))]);
        let (it, schema) = (self.free_local("program"), self.describe_schema());
        let archetypes = self.describe_archetypes(&it);
        quote! {
            fn describe(#it: &mut gl::Description<'_, Self>) {
                #it.settings(gl::Settings { tick_rate: #tick_rate, fuel: #fuel, budget: #budget, max_entities: #max_entities });
                #(#it.#calls;)*
                {
                    use gl::schema::*;
                    #(#it.#schema;)*
                    #archetypes
                }
            }
        }
    }

    pub(super) fn tables(&self, out: &mut Printer) {
        self.program
            .components
            .ids()
            .filter_map(|id| self.starter_impl(id))
            .for_each(|item| out.item(item));
        let names = &self.names;
        let (context, program, dt) = (&names.context, &names.program, &names.dt);
        let tick_rate = Literal::i32_unsuffixed(self.program.settings.tick_rate);
        let files = self.sources.files().map(|file| self.sources.name(file));
        let constants = &names.files;
        out.item(quote! {
            type #context<'a> = gl::Context<'a, #program>;
            const #dt: f32 = maths::tick_length(#tick_rate);
            #(const #constants: &str = #files;)*
        });
        let units = self.game_units().enumerate().map(|(position, id)| {
            let (name, position) = (&names.units[id], Literal::usize_unsuffixed(position));
            quote! { pub const #name: gl::Unit = gl::Unit(#position); }
        });
        let filters = names.filters.iter().map(|(id, name)| {
            let position = number(id);
            quote! { pub const #name: gl::Filter = gl::Filter(#position); }
        });
        out.item(quote! { mod unit { use super::gl; #(#units)* } });
        out.item(quote! { mod filter { use super::gl; #(#filters)* } });
        out.item(self.action_table());
    }

    /// `FILE, line`, as the runtime takes a place.
    pub(super) fn source_place(&self, span: Span) -> TokenStream {
        let (file, line) = (
            &self.names.files[span.file.index()],
            Literal::u32_unsuffixed(self.sources.line(span)),
        );
        quote!(#file, #line)
    }

    /// What the runtime calls when an entity gets this component, if it is a machine.
    pub(super) fn starter(&self, component: ComponentId) -> Option<TokenStream> {
        let ty = self.component_type(component);
        self.program.components[component]
            .start
            .map(|_| quote!(#ty::queue_start))
    }

    fn starter_impl(&self, id: ComponentId) -> Option<TokenStream> {
        let component = &self.program.components[id];
        let MachineKind::Component(_, unit) = self.program.machines[component.machine?].kind else {
            return None;
        };
        let entity = self.free_local("entity");
        let call = self.turn_call(
            &self.instances.all[&(component.start?, None)],
            &[],
            &quote!(#entity),
        );
        let (ty, unit, context) = (
            self.component_type(id),
            self.names.unit(unit),
            &self.names.context,
        );
        let handle = self.ty(&Type::ENTITY);
        Some(quote! {
            impl #ty {
                fn queue_start(#entity: #handle, game: &mut #context<'_>) {
                    game.queue_start(#unit, #entity, move |game| #call);
                }
            }
        })
    }

    /// What an entity stores for a component: its value, and perhaps the previous one.
    pub(super) fn bundle_type(&self, component: ComponentId) -> TokenStream {
        let (ty, previous) = (self.component_type(component), &self.names.previous);
        if self.program.components[component].keeps_previous {
            quote!((#ty, #previous<#ty>))
        } else {
            ty
        }
    }

    fn game_units(&self) -> impl Iterator<Item = UnitId> {
        self.program
            .units
            .iter()
            .filter(|(_, unit)| !matches!(unit.kind, UnitKind::Test(_)))
            .map(|(id, _)| id)
    }

    fn filter(&self, filter: &Filter) -> TokenStream {
        let types = |components: &[ComponentId]| -> Vec<_> {
            components
                .iter()
                .map(|component| self.component_type(*component))
                .collect()
        };
        let (all, none) = (types(&filter.all), types(&filter.none));
        let any = filter.any.iter().map(|group| {
            let group = types(group);
            quote!(.either() #(.or::<#group>())*)
        });
        quote!(filter() #(.with::<#all>())* #(.without::<#none>())* #(#any)*)
    }
}
