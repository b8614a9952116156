//! The call that has the runtime run one pass.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::body::{Access, Body};
use super::instances::Instance;
use super::names::identifier;
use super::print::{listed, text, type_text, wrapped};
use crate::facts::{Effect, Plan};
use crate::program::{Audience, FunctionId, PassId};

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
        let event = match occasion {
            Occasion::Event(event) if takes_event => Some(event.clone()),
            _ => None,
        };
        let [target, dead, entity] = ["target", "dead", "entity"].map(|it| self.free_local(it));
        let unit = self.names.unit(pass.unit);
        let sleep = self.sleep(id);
        let (method, arguments, entity) = match pass.audience {
            Audience::Once | Audience::GameWide => ("once", quote!(#unit), None),
            Audience::Entities(filter) | Audience::Owned(filter) => {
                let (method, whom) = match occasion {
                    _ if pass.audience == Audience::Owned(filter) => {
                        ("reach_owned", quote!(#target,))
                    }
                    _ if sleep.is_some() => ("awake", quote!()),
                    Occasion::Event(_) => ("reach", quote!(#target,)),
                    Occasion::Death => ("single", quote!(#dead,)),
                    Occasion::Scheduled | Occasion::SideBySide => ("each", quote!()),
                };
                let filter = self.names.filter(filter);
                (method, quote!(#whom #unit, #filter), Some(quote!(#entity)))
            }
        };
        let may_freeze = self.facts.plans[id] == Plan::Columns
            || self.facts.plans[id].counters().is_some()
            || matches!(occasion, Occasion::SideBySide);
        if may_freeze || !instance.row.is_empty() || !instance.resources.is_empty() {
            let prepared = may_freeze.then(|| self.prepared_queries(pass.function));
            let method = self.lending(id, method, &arguments);
            let turn = self.lent_turn(instance, event);
            let run = wrapped(format!("gl::run!({method}, {turn})"));
            return quote!(#prepared #run);
        }
        let method = identifier(method);
        let turn = self.turn(instance, event.as_slice(), entity.as_ref());
        let sleep = sleep.iter().flatten();
        wrapped(quote!(game.#method(#arguments, #(#sleep,)* #turn)))
    }

    /// The further arguments of a pass whose entities may sleep.
    fn sleep(&self, id: PassId) -> Option<[TokenStream; 2]> {
        let sleep = self.facts.sleep(self.program, id)?;
        let is_paused = (sleep.pause).map_or(quote!(false), |it| Body::detached(self, it));
        let (ty, it) = (self.component_type(sleep.component), self.free_local("it"));
        Some([is_paused, quote!(|#it: &mut #ty| &mut #it.0)])
    }

    /// The method that runs a pass by its plan, as `run!` takes it. `ordered` is the one that lends nothing.
    fn lending(&self, id: PassId, ordered: &str, arguments: &TokenStream) -> String {
        let pass = &self.program.passes[id];
        let is_columns = self.facts.plans[id] == Plan::Columns;
        let (method, more) = match (self.facts.plans[id].counters(), self.grouped.get(&id)) {
            (Some(counters), _) => {
                let values = counters.fields.iter().map(|&(resource, field)| {
                    let record = &self.names.records[self.program.resources[resource].record];
                    let (ty, field) = (&record.name, &record.fields[field]);
                    format!("game.resource::<{ty}>().{field}")
                });
                let more = format!("; &[{}], {}", listed(values), counters.step);
                ("counting".to_owned(), more)
            }
            (_, Some((name, lanes))) => {
                let method = if lanes.search.is_some() {
                    "tiles"
                } else {
                    "lanes"
                };
                (method.to_owned(), format!("; {name}"))
            }
            _ if is_columns => ("columns".to_owned(), String::new()),
            _ => {
                let sleep = self
                    .sleep(id)
                    .map(|it| format!("; {}", listed(it.iter().map(text))));
                (format!("{ordered}_with"), sleep.unwrap_or_default())
            }
        };
        let is_metered = is_columns && self.facts.functions[pass.function].has(&Effect::Spend);
        let metered = if is_metered { " as Metered" } else { "" };
        format!("game.{method}({}{more}){metered}", type_text(arguments))
    }

    /// The call of a turn that borrows, as `run!` takes it.
    pub(super) fn lent_turn(&self, instance: &Instance, event: Option<TokenStream>) -> String {
        let columns = (instance.row.iter()).map(|it| type_text(&self.borrowed_column(*it)));
        let resources = instance.resources.iter().map(|&(resource, is_written)| {
            let loan = if is_written { "ResMut" } else { "Res" };
            format!("gl::{loan}<{}>", self.resource_type(resource))
        });
        let (name, needs) = (&instance.name, instance.needs);
        let loans = listed(columns.chain(resources));
        let event = event.map_or(String::new(), |it| format!("({})", text(&it)));
        let game = (needs.game != Access::None).then_some("game");
        let last = listed(needs.entity.then_some("entity").into_iter().chain(game));
        let question = if needs.faults { "?" } else { "" };
        format!("{name}{event}[{loans}]({last}){question}")
    }

    /// A frozen pass cannot bring an index up to date, so that is done before it.
    fn prepared_queries(&self, function: FunctionId) -> TokenStream {
        let mut prepared = TokenStream::new();
        for id in self.facts.functions[function].queries() {
            let filter = self.names.filter(id);
            prepared.extend(quote! { game.prepare_query(#filter); });
            for (_, component) in self.found.searches.iter().filter(|it| it.0 == id) {
                let component = self.component_type(*component);
                prepared.extend(quote! { game.prepare_near::<#component>(#filter); });
            }
            for columns in self.loops.gathers.get(&id).into_iter().flatten() {
                let types = self.gathered_types(columns);
                prepared.extend(quote! { game.prepare_gather::<#types>(#filter); });
            }
        }
        prepared
    }
}
