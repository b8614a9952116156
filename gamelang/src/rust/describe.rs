//! What the program tells the runtime when a game is made, and the tables that number it all.

use std::cell::LazyCell;
use std::collections::HashMap;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Generator;
use super::body::variant;
use super::print::{Printer, listed, type_text, wrapped};
use super::types::tuple;
use crate::externs::retention::{self, Retentions};
use crate::program::{ComponentId, Filter, Id, MachineKind, Type, UnitKind};
use crate::source::Span;

impl Generator<'_> {
    /// The names that all of the game's code uses.
    pub(super) fn aliases(&self, out: &mut Printer) {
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
    }

    pub(super) fn describe(&self) -> TokenStream {
        let settings = &self.program.settings;
        let [tick_rate, fuel, budget, max_entities] = [
            settings.tick_rate,
            settings.fuel,
            settings.budget,
            settings.max_entities,
        ]
        .map(Literal::i32_unsuffixed);
        let [it, units, filters, input] =
            ["program", "units", "filters", "input table"].map(|it| self.free_local(it));
        let [types, archetypes] = self.schema_constants();
        let buffered = (self.program.components.values()).filter(|it| it.keeps_previous);
        let previous = buffered.map(|component| match self.ty(&component.ty) {
            ty if self.is_host_type(&component.ty) => quote!(extern_previous::<#ty>()),
            ty => quote!(previous::<#ty>()),
        });
        let settings = wrapped(quote! {
            #it.settings(gl::Settings { tick_rate: #tick_rate, fuel: #fuel, budget: #budget, max_entities: #max_entities })
        });
        let ownership = self.program.schedule.owner.map(|component| {
            let (ty, it) = (self.component_type(component), self.free_local("it"));
            quote!(ownership::<#ty>(|#it| #it.0))
        });
        let calls = previous.chain(ownership).chain(self.describe_externs());
        quote! {
            fn describe(#it: &mut gl::Description<'_, Self>) {
                #settings
                gl::describe_types(#it, #types, #archetypes);
                #units(#it);
                #filters(#it);
                #it.input(#input());
                #(#it.#calls;)*
            }
        }
    }

    /// The calls on a `Description` that tell of the host's stored types.
    fn describe_externs(&self) -> Vec<TokenStream> {
        let (retentions, mut calls) = (LazyCell::new(|| Retentions::of(self.program)), Vec::new());
        let types = self.stored.types.iter().enumerate();
        for (position, ty) in types.filter(|(_, ty)| self.is_host_type(ty)) {
            let (position, name) = (Literal::usize_unsuffixed(position), self.ty(ty));
            if let Type::Enum(_) = ty {
                let it = self.free_local("it");
                let stand_in = self.stand_in(&quote!(#it), ty);
                calls.push(quote!(extern_enum(#position, |#it: &#name| #stand_in)));
            }
            let retention = variant(&retentions.get(ty));
            calls.push(quote!(extern_type(#position, gl::host_type!(self::#name), gl::Retention::#retention)));
        }
        let unplugged = retention::unplugged(self.program).map(Literal::usize_unsuffixed);
        calls.extend(unplugged.map(|resource| quote!(unplug(#resource))));
        calls
    }

    pub(super) fn tables(&self, out: &mut Printer) {
        let (program, names, it) = (self.program, &self.names, self.free_local("program"));
        for component in program.components.ids() {
            out.item(self.starter_impl(component).unwrap_or_default());
        }
        let heading = |module: &str, ty: &str| {
            let function = self.free_local(&format!("{module}s"));
            let description = format!("gl::Description<'_, {}>", names.program);
            format!("mod {module}: {ty}, fn {function}({it}: &mut {description})")
        };
        let mut heard = HashMap::<_, Vec<_>>::new();
        for (event, passes) in program.schedule.listeners.iter() {
            for unit in passes.iter().map(|pass| program.passes[*pass].unit) {
                if matches!(program.units[unit].kind, UnitKind::Machine(_)) {
                    heard.entry(unit).or_default().push(event.index());
                }
            }
        }
        let units = (program.units.iter()).filter(|(_, it)| !matches!(it.kind, UnitKind::Test(_)));
        let units = units.map(|(id, unit)| {
            let (name, place) = (&unit.header.identity.key, self.place_text(unit.header.span));
            let mut row = format!("{} = {it}.unit({name:?}, {place})", names.units[id]);
            row.extend(self.facts.unit_draws(id).then_some(".draws()"));
            row.extend((self.facts.spawns_in_bulk(program, id)).then_some(".spawns_in_bulk()"));
            row.extend((heard.get(&id)).map(|events| format!(".hears(&[{}])", listed(events))));
            row
        });
        out.rows("table", &heading("unit", "Unit"), units);
        let filters = (program.filters.iter()).map(|(id, filter)| {
            let (name, tests) = (&names.filters[id], self.filter(filter));
            format!("{name} = {it}.filter(){tests}")
        });
        out.rows("table", &heading("filter", "Filter"), filters);
        self.input_table(out);
    }

    /// `FILE, line`, as the runtime takes a place.
    pub(super) fn source_place(&self, span: Span) -> TokenStream {
        let name = self.sources.name(span.file);
        let file =
            (self.names.files.get(span.file.index())).map_or(quote!(#name), |it| quote!(#it));
        let line = Literal::u32_unsuffixed(self.sources.line(span));
        quote!(#file, #line)
    }

    pub(super) fn place_text(&self, span: Span) -> String {
        self.source_place(span).to_string().replace(" ,", ",")
    }

    /// What the runtime calls when an entity gets this component, if it is a machine.
    pub(super) fn starter(&self, component: ComponentId) -> Option<TokenStream> {
        let ty = self.component_type(component);
        (self.program.components[component].start).map(|_| quote!(#ty::queue_start))
    }

    fn starter_impl(&self, id: ComponentId) -> Option<TokenStream> {
        let component = &self.program.components[id];
        let MachineKind::Component(_, unit) = self.program.machines[component.machine?].kind else {
            return None;
        };
        let entity = self.free_local("entity");
        let start = &self.instances[&(component.start?, None)];
        let call = self.turn_call(start, &[], &quote!(#entity));
        let (ty, unit) = (self.component_type(id), self.names.unit(unit));
        let (handle, context) = (self.ty(&Type::ENTITY), &self.names.context);
        let queue = wrapped(quote!(game.queue_start(#unit, #entity, move |game| #call)));
        Some(quote! {
            impl #ty {
                pub(super) fn queue_start(#entity: #handle, game: &mut #context<'_>) {
                    #queue
                }
            }
        })
    }

    fn filter(&self, filter: &Filter) -> String {
        let any = filter.any.iter().map(|group| ("any", group));
        let tests = [("with", &filter.all), ("without", &filter.none)]
            .into_iter()
            .chain(any);
        let tests = tests.filter(|(method, components)| *method == "any" || !components.is_empty());
        String::from_iter(tests.map(|(method, components)| {
            let types = components.iter().map(|it| self.component_type(*it));
            format!(".{method}::<{}>()", type_text(&tuple(types.collect())))
        }))
    }
}
