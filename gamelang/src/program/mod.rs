//! The typed program: what the checker gives, what lowering rewrites, and what a back end reads.
//!
//! The trees are generic over a [`Stage`]. Those in [`checked`] have sugar, and may have errors.
//! The names here mean the **core**, which can hold neither: every name is resolved, every
//! conversion is a node, the [`Schedule`] is filled in, and nothing is left for a back end to decide.

mod arena;
pub mod build;
mod builtin;
pub mod checked;
mod code;
mod data;
mod generic;
mod inert;
mod machine;
mod overlap;
mod place;
mod script;
mod stage;
mod structure;
mod types;
mod unit;
pub mod visit;

pub use arena::*;
pub use builtin::*;
pub use code::*;
pub use data::*;
pub use gamelang_builtins::terms::*;
pub use generic::*;
pub use machine::*;
pub use overlap::*;
pub use place::*;
pub use script::*;
pub use stage::*;
pub use structure::IntoCore;
pub use types::*;
pub use unit::*;
pub use visit::{Node, NodeMut, Tree, Usage};

use crate::source::Span;

/// A whole program. Each table is in the order declared, followed by what the compiler added.
#[derive(Clone, Debug, Default)]
pub struct Program<S: Stage = Core> {
    pub settings: Settings,
    pub records: Arena<RecordId, Record<S>>,
    pub enums: Arena<EnumId, Enum<S>>,
    pub components: Arena<ComponentId, Component>,
    pub traits: Arena<TraitId, Trait>,
    pub archetypes: Arena<ArchetypeId, Archetype<S>>,
    pub resources: Arena<ResourceId, Resource>,
    pub events: Arena<EventId, Event>,
    pub constants: Arena<ConstantId, Constant<S>>,
    pub functions: Arena<FunctionId, Function<S>>,
    pub externs: Arena<ExternId, ExternFunction>,
    pub machines: Arena<MachineId, Machine>,
    pub states: Arena<StateId, State<S>>,
    pub units: Arena<UnitId, Unit<S>>,
    pub input: Input<S>,
    /// Set before lowering, which then adds [`StatementKind::Trace`]s. The runtime traces input.
    pub is_traced: bool,
    /// Filled in by lowering, without repeats.
    pub filters: Arena<FilterId, Filter>,
    pub(crate) filter_ids: std::collections::HashMap<Filter, FilterId>,
    /// Filled in by lowering.
    pub scripts: Vec<Script>,
    /// Filled in by lowering.
    pub passes: Arena<PassId, Pass<S>>,
    /// Filled in by lowering.
    pub schedule: Schedule,
}

impl<S: Stage> Program<S> {
    /// Takes a function's locals and body out of the program while `edit` runs.
    pub fn edit_function<R>(
        &mut self,
        id: FunctionId,
        edit: impl FnOnce(&mut Self, &mut Locals, &mut Block<S>) -> R,
    ) -> R {
        let Function { locals, body, .. } = &mut self.functions[id];
        let (mut locals, mut body) = (std::mem::take(locals), std::mem::take(body));
        let result = edit(self, &mut locals, &mut body);
        (self.functions[id].locals, self.functions[id].body) = (locals, body);
        result
    }

    /// Lets `edit` change each expression that stands outside functions, and add functions.
    pub fn edit_loose(&mut self, mut edit: impl FnMut(&mut Self, &mut Expr<S>)) {
        let mut loose = Vec::from_iter(self.loose_expressions().map(|it| it.clone()));
        loose.iter_mut().for_each(|expr| edit(self, expr));
        (self.loose_expressions().zip(loose)).for_each(|(slot, expr)| *slot = expr);
    }

    pub fn loose_expressions(&mut self) -> impl Iterator<Item = &mut Expr<S>> {
        let variants = self.enums.values_mut().flat_map(|it| &mut it.variants);
        let fields = self.records.values_mut().flat_map(|it| &mut it.fields);
        let fields = fields.chain(variants.flat_map(|it| &mut it.fields));
        let archetypes = self.archetypes.values_mut().flat_map(|it| {
            let kit = it.kit.values_mut().filter_map(|part| match part {
                KitValue::Constant(value) => Some(value),
                KitValue::Unknown | KitValue::Defaults => None,
            });
            it.defaults.iter_mut().flatten().chain(kit)
        });
        (fields.filter_map(|field| field.default.as_mut()))
            .chain(archetypes)
            .chain(self.constants.values_mut().map(|it| &mut it.value))
            .chain(self.units.values_mut().filter_map(|it| it.gate.as_mut()))
            .chain(self.passes.values_mut().filter_map(|it| it.gate.as_mut()))
            .chain(&mut self.input.conditions)
    }
}

/// What the source says about something that it declares.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// For people, and never for looking it up. What the compiler adds has a name that says where it came from, such as
    /// `Brain.Diving` or `enter Brain.Diving`; a back end makes its own identifiers from it.
    pub name: String,
    pub identity: Identity,
    /// Where the name stands.
    pub span: Span,
    /// The lines of the `///` comment, without the slashes.
    pub docs: Vec<String>,
    /// Marked `pub`.
    pub is_public: bool,
    /// Marked `@transient`.
    pub is_transient: bool,
    /// The compiler made this up, so a name that the user wrote wins any clash with it.
    pub synthetic: bool,
}

/// What a declaration is known by outside the compiler. Saves and checksums store it, and a unit's
/// random numbers are seeded with it, so a change to it changes the game.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// No other unit, type, or member of the same type has it.
    pub key: String,
    /// Earlier keys, from `@was`.
    pub former: Vec<String>,
}

impl Header {
    pub fn new(name: impl Into<String>, span: Span) -> Self {
        let mut header = Self::default();
        (header.name, header.span) = (name.into(), span);
        header.identity.key.clone_from(&header.name);
        header
    }

    /// A header for something that the compiler adds.
    pub fn synthetic(name: impl Into<String>, span: Span) -> Self {
        Self {
            synthetic: true,
            ..Self::new(name, span)
        }
    }

    /// The name of the library that declares it, with which its key starts.
    pub fn library(&self) -> Option<&str> {
        let (name, _) = self.identity.key.split_once("::")?;
        name.chars()
            .all(unicode_ident::is_xid_continue)
            .then_some(name)
    }

    /// Makes its name from `origin`'s name, and its key in the same way from `origin`'s key.
    pub fn named_after(mut self, origin: &Self, derive: impl Fn(&str) -> String) -> Self {
        (self.name, self.identity.key) = (derive(&origin.name), derive(&origin.identity.key));
        self
    }
}

/// The program's actions and contexts.
#[derive(Clone, Debug, Default)]
pub struct Input<S: Stage = Core> {
    pub table: gamelang_builtins::input::Table,
    /// For each context of the table, a `Boolean` without locals that cannot fault.
    pub conditions: Vec<Expr<S>>,
    /// One for each action of the table.
    pub actions: Vec<Action>,
}

impl<S: Stage> Input<S> {
    /// Where each context names its own states, which are the last thing that its condition tests.
    pub fn context_spans(&self) -> impl Iterator<Item = Span> {
        self.conditions.iter().map(|mut condition| {
            while let ExprKind::Binary(Binary::And, _, right) = &condition.kind {
                condition = right;
            }
            condition.span
        })
    }
}

/// What the compiler knows of an action, beyond its row in the input table.
#[derive(Clone, Debug)]
pub struct Action {
    pub header: Header,
    /// What an `event` or a `repeat` raises. Its record has the one field `player`.
    pub event: Option<EventId>,
}
