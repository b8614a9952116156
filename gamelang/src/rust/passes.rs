//! The implementation of `Program`: a tick as direct calls, and the delivery of events.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Generator;
use super::body::{Access, Body, group};
use super::instances::Instance;
use super::names::{Case, Scope, identifier};
use super::print::{Printer, listed};
use super::runs::Occasion;
use crate::facts::Run;
use crate::program::{Audience, FunctionId, PassId, Type};

impl Generator<'_> {
    pub(super) fn program_impl(&self, out: &mut Printer) {
        let (program, event) = (&self.names.program, &self.names.event);
        let schedule = &self.program.schedule;
        let run = |passes| self.passes(passes, Occasion::Scheduled);
        let boot = run(&schedule.boot);
        let boot = (!boot.is_empty()).then(|| quote! { game.hold_queue(|game| { #boot }); });
        let startup = run(&schedule.startup);
        let methods = [
            self.method("start", &quote!(), quote!(#boot #startup)),
            self.method("systems", &quote!(), self.tick()),
            self.method("render", &quote!(), self.render()),
            self.deliver(),
            self.deliver_death(),
            self.contexts(),
            self.input_event(),
            self.trace_outside(),
            self.describe(),
            self.field_default(),
        ];
        out.block(&format!("impl gl::Program for {program}"), |out| {
            let backend = self.backend();
            let renders =
                (!schedule.render.is_empty()).then(|| quote! { const MAY_RENDER: bool = true; });
            let cleans_up =
                (!schedule.cleanup.is_empty() || schedule.owner.is_some()).then(|| quote! { const MAY_CLEAN_UP: bool = true; });
            let packed = self.facts.packed.iter().map(|it| super::names::number(*it));
            let packed = (!self.facts.packed.is_empty())
                .then(|| quote! { const PACKED: &[usize] = &[#(#packed),*]; });
            out.item(quote! { type Event = #event; type Backend = #backend; #renders #cleans_up #packed });
            methods.into_iter().for_each(|method| out.item(method));
            let events = listed(self.event_names());
            out.wrapped(&format!("gl::event_conversions!({event}: {events});"));
        });
    }

    fn field_default(&self) -> TokenStream {
        let (context, outcome) = (&self.names.context, self.names.library("Outcome"));
        let ([types, archetypes], at) = (self.schema_constants(), self.free_local("at"));
        quote! {
            fn field_default(game: &mut #context<'_>, #at: [usize; 3]) -> #outcome<gl::Value> {
                gl::field_default(game, #at, #types, #archetypes)
            }
        }
    }

    /// A closure's body that makes the call and gives an `Outcome`.
    pub(super) fn turn_call(
        &self,
        instance: &Instance,
        leading: &[TokenStream],
        entity: &TokenStream,
    ) -> TokenStream {
        let (call, ok) = (instance.call(leading, entity), self.names.library("Ok"));
        if instance.needs.faults {
            call
        } else {
            quote!(#ok(#call))
        }
    }

    /// A closure that takes `game`, after `entity` if there is one, or the function itself if it
    /// has just that signature.
    pub(super) fn turn(
        &self,
        instance: &Instance,
        leading: &[TokenStream],
        entity: Option<&TokenStream>,
    ) -> TokenStream {
        let needs = instance.needs;
        if leading.is_empty()
            && needs.faults
            && needs.game == Access::Exclusive
            && needs.entity == entity.is_some()
        {
            let name = &instance.name;
            return quote!(#name);
        }
        let call = self.turn_call(instance, leading, &entity.cloned().unwrap_or_default());
        let entity = entity.into_iter();
        quote!(|#(#entity,)* game| #call)
    }

    /// Whether it is the turn of a pass without entities.
    pub(super) fn is_run_once(&self, function: FunctionId) -> bool {
        let mut passes = self.program.passes.values();
        passes.any(|it| it.function == function && it.audience == Audience::Once)
    }

    /// Left out when it would be empty.
    fn method(&self, name: &str, parameters: &TokenStream, body: TokenStream) -> TokenStream {
        let (name, context) = (identifier(name), &self.names.context);
        if body.is_empty() {
            body
        } else {
            quote! { fn #name(game: &mut #context<'_> #parameters) { #body } }
        }
    }

    fn deliver(&self) -> TokenStream {
        let (events, event) = (&self.names.event, self.free_local("event"));
        let listeners = self.program.schedule.listeners.iter();
        let heard = Vec::from_iter(listeners.filter(|(_, passes)| !passes.is_empty()));
        if heard.is_empty() {
            return TokenStream::new();
        }
        let arms = heard.iter().map(|(id, passes)| {
            let record = self.program.events[*id].record;
            let variant = &self.names.records[record].name;
            let copy = (self.traits.is_copy(&Type::Record(record))).then(|| quote!(*));
            let argument = quote!(#copy #event);
            let occasion = Occasion::Event(&argument);
            let conditions = |pass| self.only_for_all(pass).into_iter().chain(self.gate(pass));
            let (guard, passes) = match passes[..] {
                [only] => (all_of(conditions(only)), self.pass(only, occasion)),
                _ => {
                    let passes = passes.iter().map(|it| (*it, self.only_for_all(*it)));
                    (None, self.listeners(passes, occasion))
                }
            };
            let guard = guard.iter();
            quote! { #events::#variant(#event) #(if #guard)* => { #passes } }
        });
        let (target, handle) = (self.free_local("target"), self.ty(&Type::ENTITY.optional()));
        let parameters = quote!(, #event: &#events, #target: #handle);
        let body = quote! { match #event { #(#arms)* _ => {} } };
        self.method("deliver", &parameters, body)
    }

    fn deliver_death(&self) -> TokenStream {
        let (schedule, handle) = (&self.program.schedule, self.ty(&Type::ENTITY));
        let [dead, death] = ["dead", "death"].map(|it| self.free_local(it));
        let is_despawned = quote!(#death == gl::Death::Despawned);
        let despawn = (schedule.despawn.iter()).map(|it| (*it, Some(is_despawned.clone())));
        let cleanup = schedule.cleanup.iter().map(|it| (*it, None));
        let body = self.listeners(despawn.chain(cleanup), Occasion::Death);
        let parameters = quote!(, #dead: #handle, #death: gl::Death);
        self.method("deliver_death", &parameters, body)
    }

    fn tick(&self) -> TokenStream {
        let stages = self.facts.stages(self.program).into_iter();
        let run = |run: &Run, occasion| match run {
            Run::Single(pass) => self.passes(&[*pass], occasion),
            Run::Sweep(passes) => self.sweep(passes),
        };
        let stages = stages.map(|stage| match &stage[..] {
            [only] => run(only, Occasion::Scheduled),
            runs => {
                let runs = runs.iter().map(|it| run(it, Occasion::SideBySide));
                quote! { game.side_by_side(|game| { #(#runs)* }); }
            }
        });
        stages.collect()
    }

    /// Drawing changes nothing that a gate asks about, so neighbours can share one.
    fn render(&self) -> TokenStream {
        let gate = |pass: &PassId| self.gate(*pass).map(|it| it.to_string());
        let runs = (self.program.schedule.render).chunk_by(|one, next| gate(one) == gate(next));
        TokenStream::from_iter(runs.map(|passes| {
            let run = passes.iter().map(|it| self.pass(*it, Occasion::Scheduled));
            guarded(self.gate(passes[0]), run.collect())
        }))
    }

    fn passes(&self, passes: &[PassId], occasion: Occasion) -> TokenStream {
        let run = |pass: &PassId| guarded(self.gate(*pass), self.pass(*pass, occasion));
        passes.iter().map(run).collect()
    }

    /// Every gate is judged before the first listener runs.
    fn listeners(
        &self,
        passes: impl Iterator<Item = (PassId, Option<TokenStream>)>,
        occasion: Occasion,
    ) -> TokenStream {
        let (mut gates, mut runs) = (TokenStream::new(), TokenStream::new());
        for (position, (pass, condition)) in passes.enumerate() {
            let mut gate = self.gate(pass);
            if let Some(gate) = gate.as_mut().filter(|_| position > 0) {
                let name = self.free_local(&format!("hears {}", position + 1));
                gates.extend(quote! { let #name = #gate; });
                *gate = quote!(#name);
            }
            let condition = all_of(condition.into_iter().chain(gate));
            runs.extend(guarded(condition, self.pass(pass, occasion)));
        }
        quote!(#gates #runs)
    }

    /// A game-wide machine does not hear an event that has a target.
    fn only_for_all(&self, pass: PassId) -> Option<TokenStream> {
        let target = self.free_local("target");
        (self.program.passes[pass].audience == Audience::GameWide)
            .then(|| quote!(#target.is_none()))
    }

    pub(super) fn gate(&self, pass: PassId) -> Option<TokenStream> {
        let gate = self.program.passes[pass].gate.as_ref();
        gate.map(|gate| Body::detached(self, gate))
    }

    /// A local that hides nothing of the module.
    pub(super) fn free_local(&self, name: &str) -> Ident {
        self.free_name(name, Case::Snake)
    }

    pub(super) fn free_name(&self, name: &str, case: Case) -> Ident {
        Scope::default().claim_within(name, case, &self.names.module)
    }
}

impl Instance {
    /// A call with these arguments, and with `entity` and `game` if it needs them.
    pub(super) fn call(&self, leading: &[TokenStream], entity: &TokenStream) -> TokenStream {
        let (name, entity) = (&self.name, self.needs.entity.then(|| entity.clone()));
        let game = (self.needs.game != Access::None).then(|| quote!(game));
        let arguments = leading.iter().cloned().chain(entity).chain(game);
        quote!(#name(#(#arguments),*))
    }
}

fn guarded(condition: Option<TokenStream>, statements: TokenStream) -> TokenStream {
    match condition {
        Some(condition) => quote! { if #condition { #statements } },
        None => statements,
    }
}

fn all_of(conditions: impl Iterator<Item = TokenStream>) -> Option<TokenStream> {
    conditions
        .map(group)
        .reduce(|all, next| quote!(#all && #next))
}
