//! The call that has the runtime run one pass.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Generator;
use super::body::Access;
use super::instances::Instance;
use super::names::{Case, Scope, identifier};
use super::types::tuple;
use crate::facts::{Effect, Plan};
use crate::program::{Audience, FunctionId, MachineKind, PassId, UnitKind};

/// Whose turns a pass runs.
#[derive(Clone, Copy)]
pub(super) enum Occasion<'a> {
    Scheduled,
    /// The same, but perhaps frozen on another thread.
    SideBySide,
    /// With the event as the turn's argument.
    Event(&'a TokenStream),
    Death,
}

impl Generator<'_> {
    pub(super) fn pass(&self, id: PassId, occasion: Occasion) -> TokenStream {
        let (pass, instance) = (&self.program.passes[id], self.turn_of(id));
        let takes_event = !self.program.functions[pass.function].parameters.is_empty();
        let leading = match occasion {
            Occasion::Event(event) if takes_event => vec![event.clone()],
            _ => Vec::new(),
        };
        let (unit, target) = (self.names.unit(pass.unit), self.free_local("target"));
        let (method, arguments) = match (pass.audience, occasion) {
            (Audience::Once | Audience::GameWide, _) => ("once", quote!(#unit)),
            (Audience::Entities(filter), _) => {
                let (filter, dead) = (self.names.filter(filter), self.free_local("dead"));
                match occasion {
                    Occasion::Event(_) => ("reach", quote!(#target, #unit, #filter)),
                    Occasion::Death => ("single", quote!(#dead, #unit, #filter)),
                    Occasion::Scheduled | Occasion::SideBySide => ("each", quote!(#unit, #filter)),
                }
            }
        };
        let entity = self.free_local("entity");
        let entity = matches!(pass.audience, Audience::Entities(_)).then(|| quote!(#entity));
        let is_columns = self.facts.plans[id] == Plan::Columns;
        let counters = self.facts.counters(self.program, id);
        let may_freeze =
            is_columns || counters.is_some() || matches!(occasion, Occasion::SideBySide);
        if !may_freeze && instance.row.is_empty() && instance.resources.is_empty() {
            let (method, turn) = (
                identifier(method),
                self.turn(instance, &leading, entity.as_ref()),
            );
            let is_for_all =
                pass.audience == Audience::GameWide && matches!(occasion, Occasion::Event(_));
            return guarded(
                is_for_all.then(|| quote!(#target.is_none())),
                quote! { game.#method(#arguments, #turn); },
            );
        }

        let (names, mut types) = self.loans(instance);
        if is_columns && self.facts.functions[pass.function].has(&Effect::Spend) {
            types = quote!(gl::Metered<#types>);
        }
        let arguments = quote!(#arguments, gl::loans::<#types>());
        let (name, needs, row) = (&instance.name, instance.needs, tuple(names.clone()));
        // Clippy objects to a closure that only hands on its arguments.
        let fits = names.len() == 1 && leading.is_empty();
        let group = self.grouping(id).filter(|_| is_columns);
        // A plain loop is not counted as a run, and the count keys the unit's random numbers.
        let is_plain = needs.game == Access::None
            && !(needs.entity || needs.faults || self.facts.unit_draws(pass.unit));
        if is_columns && is_plain && group.is_none() {
            let turn = if fits {
                quote!(#name)
            } else {
                quote!(|#row| #name(#(#names),*))
            };
            return quote! { game.plain_columns(#arguments, #turn); };
        }
        let is_full =
            needs.entity == entity.is_some() && needs.faults && needs.game == Access::Exclusive;
        let call = self.turn_call(
            instance,
            &[leading, names].concat(),
            &entity.clone().unwrap_or_default(),
        );
        let entity = entity.into_iter();
        let turn = if fits && is_full {
            quote!(#name)
        } else {
            quote!(|#row, #(#entity,)* game| #call)
        };
        let prepared = may_freeze.then(|| self.prepared_queries(pass.function));
        if let Some(counters) = counters {
            let step = Literal::u32_unsuffixed(counters.step);
            let values = counters.fields.iter().map(|&(resource, field)| {
                let record = &self.names.records[self.program.resources[resource].record];
                let (ty, field) = (self.resource_type(resource), &record.fields[field]);
                quote!(game.resource::<#ty>().#field)
            });
            return quote! { #prepared game.counting(#arguments, &[#(#values),*], #step, #turn); };
        }
        match group {
            Some(group) => {
                quote! { #prepared game.grouped_columns(#arguments, #group, #turn); }
            }
            None if is_columns => quote! { #prepared game.columns(#arguments, #turn); },
            None => {
                let method = identifier(&format!("{method}_with"));
                quote! { #prepared game.#method(#arguments, #turn); }
            }
        }
    }

    /// For the step of a machine component with several states, a closure that tells them apart.
    fn grouping(&self, id: PassId) -> Option<TokenStream> {
        let program = self.program;
        let UnitKind::Machine(machine) = program.units[program.passes[id].unit].kind else {
            return None;
        };
        let machine = &program.machines[machine];
        let MachineKind::Component(component, _) = machine.kind else {
            return None;
        };
        let root = &program.states[machine.root];
        let (field, children) = root.layout.children?;
        let is_borrowed = (self.turn_of(id).row.iter()).any(|((it, _), _)| *it == component);
        let (name, ty) = (self.free_local("machine"), self.component_type(component));
        let field = &self.names.records[root.record].fields[field];
        (is_borrowed && program.enums[children].variants.len() > 1)
            .then(|| quote!(|#name: &#ty| gl::group_of(&#name.#field)))
    }

    /// Names for what a turn borrows, and the type by which the runtime knows it all.
    fn loans(&self, instance: &Instance) -> (Vec<TokenStream>, TokenStream) {
        let mut scope = Scope::default();
        for taken in ["entity", "event"] {
            scope.insert(self.free_local(taken).to_string());
        }
        let columns = (instance.row.iter())
            .map(|borrow| (self.column_name(borrow.0), self.borrowed_column(*borrow)));
        let resources = instance.resources.iter().map(|&(resource, is_written)| {
            let ty = self.resource_type(resource);
            let ty = if is_written {
                quote!(gl::ResMut<#ty>)
            } else {
                quote!(gl::Res<#ty>)
            };
            (self.program.resources[resource].header.name.clone(), ty)
        });
        let (names, types) = (columns.chain(resources))
            .map(|(name, ty)| {
                let local = scope.claim_within(&name, Case::Snake, &self.names.module);
                (quote!(#local), ty)
            })
            .unzip();
        (names, tuple(types))
    }

    /// A frozen pass cannot bring an index up to date, so that is done before it.
    fn prepared_queries(&self, function: FunctionId) -> TokenStream {
        let mut prepared = TokenStream::new();
        for id in self.facts.functions[function].queries.keys() {
            let filter = self.names.filter(*id);
            prepared.extend(quote! { game.prepare_query(#filter); });
            for (_, component) in self.instances.searches.iter().filter(|it| it.0 == *id) {
                let component = self.component_type(*component);
                prepared.extend(quote! { game.prepare_near::<#component>(#filter); });
            }
            for columns in self.loops.gathers.get(id).into_iter().flatten() {
                let types = self.gathered_types(columns);
                prepared.extend(quote! { game.prepare_gather::<#types>(#filter); });
            }
        }
        prepared
    }
}

pub(super) fn guarded(condition: Option<TokenStream>, statements: TokenStream) -> TokenStream {
    match condition {
        Some(condition) => quote! { if #condition { #statements } },
        None => statements,
    }
}
