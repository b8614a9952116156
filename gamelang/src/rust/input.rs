//! The input table as Rust, and the program's answers about contexts and input events.

use gamelang_builtins::input::{
    Action, Binding, Chord, Context, Input, Kind, Origin, Source, StatePath, Step, Time,
};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::Generator;
use super::body::{Body, field, float, variant};
use super::names::identifier;
use super::print::{Printer, text, wrapped};

impl Generator<'_> {
    pub(super) fn input_table(&self, out: &mut Printer) {
        let table = &self.program.input.table;
        let [function, actions, it] =
            ["input table", "actions", "table"].map(|it| self.free_local(it));
        let players = Literal::usize_unsuffixed(table.players);
        let contexts = table.contexts.iter().map(context);
        let contexts = contexts.map(|context| wrapped(quote!(#it.contexts.push(#context))));
        let direct = table.direct.iter().map(variant);
        out.item(quote! {
            fn #function() -> input::Table {
                use gl::input::{Context, Direct, StatePath};
                let mut #it = input::Table::new(#players, [], #actions());
                #(#contexts)*
                #(#it.direct.insert(Direct::#direct);)*
                #it
            }
        });
        let rows = self.names.actions.iter().zip(&table.actions);
        let rows = rows.map(|(name, it)| format!("{name} = {}", text(&self.action(it))));
        out.rows("table", &format!("mod action, fn {actions}()"), rows);
    }

    pub(super) fn action_name(&self, action: usize) -> TokenStream {
        let name = &self.names.actions[action];
        quote!(action::#name)
    }

    pub(super) fn input_name(&self, input: Input) -> TokenStream {
        let (ty, name) = (self.names.library("Input"), identifier(input.name()));
        quote!(#ty::#name)
    }

    pub(super) fn contexts(&self) -> TokenStream {
        let conditions = &self.program.input.conditions;
        if conditions.is_empty() {
            return TokenStream::new();
        }
        let (context, active) = (&self.names.context, self.free_local("active"));
        let positions = (0..conditions.len()).map(Literal::usize_unsuffixed);
        let conditions = conditions
            .iter()
            .map(|condition| Body::detached(self, condition));
        quote! { fn contexts(game: &mut #context<'_>, #active: &mut [bool]) { #(#active[#positions] = #conditions;)* } }
    }

    pub(super) fn trace_outside(&self) -> TokenStream {
        if !self.program.is_traced {
            return TokenStream::new();
        }
        let (context, actions) = (&self.names.context, &self.program.input.actions);
        let places = actions.iter().map(|it| self.source_place(it.header.span));
        let contexts = self.program.input.context_spans();
        let contexts = contexts.map(|span| self.source_place(span));
        quote! {
            fn is_traced(_: &#context<'_>) -> bool { true }

            fn trace_outside(game: &mut #context<'_>) { game.trace_outside(&[#((#places)),*], &[#((#contexts)),*]); }
        }
    }

    pub(super) fn input_event(&self) -> TokenStream {
        let (events, context) = (&self.names.event, &self.names.context);
        let [option, some, none] = ["Option", "Some", "None"].map(|name| self.names.library(name));
        let (action, player) = (self.free_local("action"), self.free_local("player"));
        let arms: Vec<_> = (self.program.input.actions.iter().enumerate())
            .filter_map(|(position, action)| {
                let record = &self.names.records[self.program.events[action.event?].record];
                let (action, name) = (self.action_name(position), &record.name);
                let field = field(&record.fields[0], &quote!(#player));
                Some(quote!(#action => #some(#events::#name(#name { #field })),))
            })
            .collect();
        if arms.is_empty() {
            return TokenStream::new();
        }
        quote! {
            fn input_event(_: &#context<'_>, #action: usize, #player: i32) -> #option<#events> {
                match #action { #(#arms)* _ => #none }
            }
        }
    }

    fn action(&self, action: &Action) -> TokenStream {
        let name = &action.name;
        let kind = match action.kind {
            Kind::Repeat { after, every } => {
                let [after, every] = [after, every].map(Literal::u32_unsuffixed);
                quote!(Repeat { after: #after, every: #every })
            }
            other => variant(&other).into_token_stream(),
        };
        let bindings = action.bindings.iter().map(|binding| self.binding(binding));
        let contexts = (action.contexts.iter().copied()).map(Literal::usize_unsuffixed);
        let within = (!action.contexts.is_empty()).then(|| quote!(.within([#(#contexts),*])));
        let period = action.period.map(|it| Literal::i32_unsuffixed(it.0));
        let period = period.map(|period| quote!(.with_period(#period)));
        let timed = action.is_timed.then(|| quote!(.timed()));
        quote!(Action::new(#name, #kind) #period #timed #(.bind(#bindings))* #within)
    }

    fn binding(&self, binding: &Binding) -> TokenStream {
        super::types::tuple(binding.parts.iter().map(|it| self.gesture(it)).collect())
    }

    fn gesture(&self, chord: &Chord) -> TokenStream {
        if *chord == Chord::NULL {
            return quote!(Chord::NULL);
        }
        let mut steps = chord.steps().enumerate().map(|(index, step)| {
            let members = step.members.iter().map(|source| self.source(source));
            let mut members = quote!(#(#members)+*);
            let has_method = step.held.is_some() || index == 0 && chord.lead.is_some();
            if has_method && step.members.len() > 1 {
                members = quote!((#members));
            }
            let held = step.held.map(time).into_iter();
            quote!(#members #(.held(#held))*)
        });
        let first = steps.next();
        let within = chord.lead.iter().map(|lead| time(lead.within));
        quote!(#first #(.then(#steps))* #(.within(#within))*)
    }

    fn source(&self, source: &Source) -> TokenStream {
        let of = |constructor: &str, action| {
            let (constructor, action) = (identifier(constructor), self.action_name(action));
            quote!(Source::#constructor(#action))
        };
        let origin = match source.origin {
            Origin::Input(input) => self.input_name(input),
            Origin::Action(action) => of("action", action),
            Origin::Pressed(action) => of("pressed", action),
            Origin::Released(action) => of("released", action),
            other => unreachable!("no binding gives {other:?}"),
        };
        let threshold = source.threshold.map(float).into_iter();
        quote!(#origin #(.above(#threshold))*)
    }
}

fn time(time: Time) -> TokenStream {
    match time {
        Time::Seconds(seconds) => {
            let seconds = float(seconds);
            quote!(Time::Seconds(#seconds))
        }
        Time::Ticks(ticks) => {
            let ticks = Literal::i32_unsuffixed(ticks);
            quote!(Time::Ticks(#ticks))
        }
    }
}

fn context(context: &Context) -> TokenStream {
    let levels = context.levels.iter().enumerate().map(|(depth, paths)| {
        let paths = paths.iter().map(state_path);
        if depth == 0 {
            quote!(Context::any_of([#(#paths),*]))
        } else {
            quote!(.and_any_of([#(#paths),*]))
        }
    });
    levels.collect()
}

fn state_path(path: &StatePath) -> TokenStream {
    let machine = &path.machine;
    let steps = path.steps.iter().map(|step| match step {
        Step::State(name) => quote!(.state(#name)),
        Step::Field(name) => quote!(.field(#name)),
    });
    quote!(StatePath::new(#machine) #(#steps)*)
}
