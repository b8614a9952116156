//! The typed program: what the checker gives, what lowering rewrites, and what a back end reads.
//!
//! One set of trees serves both stages. A node marked **Sugar** stands only in a checked program.
//! The **core** is a program after `lower`: it has no sugar, and its [`Schedule`] is
//! filled in. Every name is resolved, every conversion is a node, and nothing is left for a back
//! end to decide.

mod arena;
mod builtin;
mod code;
mod data;
mod machine;
mod place;
mod types;
mod unit;
pub mod visit;

pub use arena::*;
pub use builtin::*;
pub use code::*;
pub use data::*;
pub use gamelang_builtins::terms::*;
pub use machine::*;
pub use place::*;
pub use types::*;
pub use unit::*;

use crate::source::Span;

/// A whole program. Each table is in the order declared, followed by what the compiler added.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub settings: Settings,
    pub records: Arena<RecordId, Record>,
    pub enums: Arena<EnumId, Enum>,
    pub components: Arena<ComponentId, Component>,
    pub traits: Arena<TraitId, Trait>,
    pub archetypes: Arena<ArchetypeId, Archetype>,
    pub resources: Arena<ResourceId, Resource>,
    pub events: Arena<EventId, Event>,
    pub constants: Arena<ConstantId, Constant>,
    pub functions: Arena<FunctionId, Function>,
    pub externs: Arena<ExternId, ExternFunction>,
    pub machines: Arena<MachineId, Machine>,
    pub states: Arena<StateId, State>,
    pub units: Arena<UnitId, Unit>,
    pub input: Input,
    /// Set before lowering, which then adds [`StatementKind::Trace`]s. The runtime traces input.
    pub is_traced: bool,
    /// Filled in by lowering, without repeats.
    pub filters: Arena<FilterId, Filter>,
    pub(crate) filter_ids: std::collections::HashMap<Filter, FilterId>,
    /// Filled in by lowering.
    pub passes: Arena<PassId, Pass>,
    /// Filled in by lowering.
    pub schedule: Schedule,
}

/// What the source says about something that it declares.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// As written. What the compiler adds has a name that says where it came from, such as
    /// `Brain.Diving` or `enter Brain.Diving`; a back end makes its own identifiers from it.
    pub name: String,
    /// Where the name stands.
    pub span: Span,
    /// The lines of the `///` comment, without the slashes.
    pub docs: Vec<String>,
    /// Earlier names, from `@was`.
    pub former_names: Vec<String>,
    /// Marked `@transient`.
    pub is_transient: bool,
    /// The compiler made this up, so a name that the user wrote wins any clash with it.
    pub synthetic: bool,
}

impl Header {
    /// A header for something that the compiler adds.
    pub fn synthetic(name: impl Into<String>, span: Span) -> Self {
        Self {
            name: name.into(),
            span,
            synthetic: true,
            ..Self::default()
        }
    }
}

/// The program's actions and contexts.
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub table: gamelang_builtins::input::Table,
    /// For each context of the table, a `Boolean` without locals that cannot fault.
    pub conditions: Vec<Expr>,
    /// One for each action of the table.
    pub actions: Vec<Action>,
}

impl Input {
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
