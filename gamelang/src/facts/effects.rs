//! The things that code can do, besides giving a value.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::program::{
    Column, ComponentId, EventId, ExternId, FilterId, ResourceId, Timing, UnitId,
};
use crate::source::Span;

/// All that a function or a unit does, each with the first place that does it. That place may lie
/// in a callee. `x += 1`, `xs.push(1)` and a `mut` argument both read and write.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// Through `self`.
    pub own_reads: BTreeMap<Column, Span>,
    pub own_writes: BTreeMap<Column, Span>,
    /// Through any other handle, `near` included.
    pub other_reads: BTreeMap<Column, Span>,
    pub other_writes: BTreeMap<Column, Span>,
    pub resource_reads: BTreeMap<ResourceId, Span>,
    pub resource_writes: BTreeMap<ResourceId, Span>,
    pub queries: BTreeMap<FilterId, Span>,
    /// Everything, what the fields above hold included.
    all: BTreeMap<Effect, Span>,
}

/// One thing that code does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Read(Owner, Column),
    Write(Owner, Column),
    ReadResource(ResourceId),
    WriteResource(ResourceId),
    Install(ResourceId),
    Query(FilterId),
    /// Asks whether an entity is alive, or walks a query's entities, which asks it of each.
    AskAlive,
    /// With the new entity's components, sorted.
    Spawn(Arc<[ComponentId]>),
    /// Does more with the handle of a `spawn` than dropping it or giving it to its caller.
    UseSpawned,
    Despawn(Owner),
    /// An `add` statement, which takes effect after the unit.
    Add(ComponentId),
    /// What lowering adds with [`Timing::Now`].
    AddNow(ComponentId),
    Remove(ComponentId),
    Raise(EventId),
    /// Leaves a call to be made later, as a turn of this unit.
    Defer(UnitId),
    /// Calls a function with another entity as its `self`.
    ActAsOther,
    CallHost(ExternId),
    /// Pays from the budget.
    Spend,
    /// Changes the component in a way that would copy a collection, if another value shared it.
    EditInPlace(ComponentId),
    Draw,
    Print,
    Alpha,
    /// A test's command, in which any of the game may run.
    DriveGame,
}

/// Whose component is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Own,
    /// Reached through a handle other than `self`, though it may name the same entity.
    Other,
}

impl Effects {
    /// Every effect with its place, in the order of [`Effect`].
    pub fn iter(&self) -> impl Iterator<Item = (&Effect, Span)> {
        self.all.iter().map(|(effect, span)| (effect, *span))
    }

    /// The resources that it uses in any way, in order.
    pub fn resources(&self) -> impl Iterator<Item = ResourceId> {
        let uses = [&self.resource_reads, &self.resource_writes];
        BTreeSet::from_iter(uses.into_iter().flat_map(BTreeMap::keys).copied()).into_iter()
    }

    /// Whether the code may do this.
    pub fn has(&self, effect: &Effect) -> bool {
        self.all.contains_key(effect)
    }

    /// Notes an effect, unless an earlier place has it.
    pub(super) fn record(&mut self, effect: Effect, span: Span) {
        if self.has(&effect) {
            return;
        }
        match effect {
            Effect::Read(Owner::Own, column) => self.own_reads.insert(column, span),
            Effect::Write(Owner::Own, column) => self.own_writes.insert(column, span),
            Effect::Read(Owner::Other, column) => self.other_reads.insert(column, span),
            Effect::Write(Owner::Other, column) => self.other_writes.insert(column, span),
            Effect::ReadResource(id) => self.resource_reads.insert(id, span),
            Effect::WriteResource(id) => self.resource_writes.insert(id, span),
            Effect::Query(id) => self.queries.insert(id, span),
            _ => None,
        };
        self.all.insert(effect, span);
    }

    /// Takes on the effects of a callee whose `self` is the entity of `owner`.
    pub(super) fn absorb(&mut self, callee: &Effects, owner: Owner) {
        for (effect, span) in callee.iter() {
            let effect = match (owner, effect) {
                (Owner::Other, Effect::Read(_, column)) => Effect::Read(owner, *column),
                (Owner::Other, Effect::Write(_, column)) => Effect::Write(owner, *column),
                (Owner::Other, Effect::Despawn(_)) => Effect::Despawn(owner),
                _ => effect.clone(),
            };
            self.record(effect, span);
        }
    }
}

impl Effect {
    pub(super) fn add(component: ComponentId, timing: Timing) -> Self {
        match timing {
            Timing::Now => Self::AddNow(component),
            Timing::AfterUnit => Self::Add(component),
        }
    }
}
