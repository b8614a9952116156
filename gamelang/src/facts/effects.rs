//! The things that code can do, besides giving a value.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::program::*;
use crate::source::Span;

/// All that a function or a unit does, each with the first place that does it. That place may lie
/// in a callee. `x += 1`, `xs.push(1)` and a `mut` argument both read and write.
#[derive(Clone, Debug, Default)]
pub struct Effects(BTreeMap<Effect, Span>);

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
    /// Reached through `self`.
    Own,
    /// Reached through a handle other than `self`, or by `near`, though it may be the same entity.
    Other,
}

impl Effects {
    /// Every effect with its place, in the order of [`Effect`].
    pub fn iter(&self) -> impl Iterator<Item = (&Effect, Span)> {
        self.0.iter().map(|(effect, span)| (effect, *span))
    }

    /// Whether it has an effect of this kind.
    pub fn any(&self, is_it: impl FnMut(&Effect) -> bool) -> bool {
        self.0.keys().any(is_it)
    }

    pub fn has(&self, effect: &Effect) -> bool {
        self.0.contains_key(effect)
    }

    pub fn writes(&self, owner: Owner, column: Column) -> bool {
        self.has(&Effect::Write(owner, column))
    }

    /// The resources that it reads or writes.
    pub fn resources(&self) -> BTreeSet<ResourceId> {
        BTreeSet::from_iter(self.0.keys().filter_map(|effect| match effect {
            Effect::ReadResource(id) | Effect::WriteResource(id) => Some(*id),
            _ => None,
        }))
    }

    /// The columns that it reads or writes through `self`.
    pub fn own_columns(&self) -> BTreeSet<Column> {
        BTreeSet::from_iter(self.0.keys().filter_map(|effect| match effect {
            Effect::Read(Owner::Own, it) | Effect::Write(Owner::Own, it) => Some(*it),
            _ => None,
        }))
    }

    pub fn queries(&self) -> impl Iterator<Item = FilterId> {
        self.0.keys().filter_map(|effect| match effect {
            Effect::Query(filter) => Some(*filter),
            _ => None,
        })
    }

    /// Whether a callee that has them could read or write what the place is part of.
    pub fn reach(&self, place: &Place) -> bool {
        match place.root {
            Root::Local(_) => false,
            _ if self.has(&Effect::DriveGame) => true,
            Root::Resource(resource) => self.resources().contains(&resource),
            Root::Component { component, buffer, .. } => self.any(|effect| {
                matches!(*effect, Effect::Read(_, it) | Effect::Write(_, it) if it == (component, buffer))
            }),
            _ => true,
        }
    }

    /// Notes an effect, unless an earlier place has it.
    pub(super) fn record(&mut self, effect: Effect, span: Span) {
        self.0.entry(effect).or_insert(span);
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
