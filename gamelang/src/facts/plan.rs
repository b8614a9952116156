//! Chooses how each pass runs.
//!
//! Under [`Plan::Columns`] the turns run in storage order, perhaps on several threads. Each gets
//! references to its own components among those that the filter requires. The rest of the world
//! is frozen, and readable except for the columns that the pass writes. Raises, spawns, despawns,
//! `add`s, `remove`s, deferred calls, prints and faults wait in an outbox, which is merged by spawn
//! number afterwards. A pass qualifies only if no turn could tell that from running in spawn order.
//! A turn that needs the budget's reserve is undone and taken again in order, so what it writes
//! must be cheap to remember.

use std::collections::HashSet;
use std::fmt;

use super::counters::{self, Counters};
use super::{Effect, Effects, Facts, Owner};
use crate::program::*;
use crate::source::Span;

/// How the turns of a pass are run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Plan {
    /// One turn, without an entity.
    Once,
    /// Over slices of storage, in any order.
    Columns,
    /// One entity after another, in spawn order, unless it only counts.
    Ordered(Reason, Option<Counters>),
}

impl Plan {
    pub fn counters(&self) -> Option<&Counters> {
        match self {
            Self::Ordered(_, counters) => counters.as_ref(),
            Self::Once | Self::Columns => None,
        }
    }
}

/// What keeps a loop from a faster plan. It displays as a clause, such as "it despawns another entity".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The code that causes it.
    pub span: Span,
    clause: String,
}

impl Reason {
    pub(super) fn new(span: Span, clause: &str) -> Self {
        let clause = clause.to_owned();
        Self { span, clause }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.clause)
    }
}

pub(super) fn plans(program: &Program, facts: &Facts) -> Arena<PassId, Plan> {
    let set = HashSet::<&PassId>::from_iter;
    let (startup, tick) = (set(&program.schedule.startup), set(&program.schedule.tick));
    let plans = program.passes.iter().map(|(id, pass)| {
        let Some(filter) = pass.audience.filter() else {
            return Plan::Once;
        };
        if !startup.contains(&id) && !tick.contains(&id) {
            return Plan::Ordered(unscheduled(&program.units[pass.unit]), None);
        }
        let effects = &facts.functions[pass.function];
        let reason = best_reason(program, &program.filters[filter], effects);
        let Some(reason) = reason.or_else(|| facts.unfreezable(program, id)) else {
            return Plan::Columns;
        };
        let counters = (tick.contains(&id) && facts.can_freeze_in_order(program, id))
            .then(|| counters::of(program, &facts.functions, pass.function));
        Plan::Ordered(reason, counters.flatten())
    });
    plans.collect()
}

impl Facts {
    /// What keeps a pass from being frozen, though none of its effects does.
    pub(super) fn unfreezable(&self, program: &Program, id: PassId) -> Option<Reason> {
        let pass = &program.passes[id];
        let span = program.units[pass.unit].header.span;
        if self.sleep(program, id).is_some() {
            return Some(Reason::new(span, "only those that are awake take a turn"));
        }
        let (owner, filter) = (program.schedule.owner?, pass.audience.filter()?);
        let may_be_owned = |component: &ComponentId| {
            self.units.values().any(|effects| {
                effects.any(|it| match it {
                    Effect::Spawn(all) => all.contains(&owner) && all.contains(component),
                    Effect::Add(added) | Effect::AddNow(added) => added == component,
                    _ => false,
                })
            })
        };
        let Filter { all, any, .. } = &program.filters[filter];
        let may_end_others = self.functions[pass.function].has(&Effect::Despawn(Owner::Own))
            && all.iter().all(may_be_owned)
            && any.iter().all(|choices| choices.iter().any(may_be_owned));
        let clause = "it despawns, and may also visit a script that was started for the dead";
        may_end_others.then(|| Reason::new(span, clause))
    }
}

fn unscheduled(unit: &Unit) -> Reason {
    let clause = match unit.kind {
        UnitKind::System(Phase::Render, _) => "it is a render system",
        UnitKind::Handler(Signal::Cancel | Signal::Despawn | Signal::Cleanup, _) => {
            "it hears of one death at a time"
        }
        UnitKind::Script(_) => "it hears an event or a death",
        _ => "it hears an event",
    };
    Reason::new(unit.header.span, clause)
}

/// Of all that keeps a pass in order, what is best to tell.
fn best_reason(program: &Program, filter: &Filter, effects: &Effects) -> Option<Reason> {
    // Spawning a machine component brings three obstacles, and `AddNow` names the cause best.
    let rank = |effect: &Effect| match effect {
        Effect::AddNow(_) => 0,
        Effect::ActAsOther => 2,
        _ => 1,
    };
    let reasons = (effects.iter())
        .filter_map(|(it, span)| Some((rank(it), span, objection(program, filter, effects, it)?)));
    let (_, span, clause) = reasons.min_by_key(|it| (it.0, it.1))?;
    Some(Reason { span, clause })
}

/// How one of a turn's effects would let the order show, if it would. The match names every
/// effect, so that a new one cannot pass unjudged.
pub(super) fn objection(
    program: &Program,
    filter: &Filter,
    effects: &Effects,
    effect: &Effect,
) -> Option<String> {
    let component = |id: ComponentId| &program.components[id].header.name;
    // Despawning another is an obstacle by itself.
    let despawns = effects.has(&Effect::Despawn(Owner::Own));
    Some(match *effect {
        Effect::Write(Owner::Other, column) => {
            let name = program.column_name(column);
            format!("it writes the `{name}` of another entity")
        }
        Effect::Write(Owner::Own, (id, _)) if !filter.all.contains(&id) => {
            let name = component(id);
            format!("it writes `{name}`, which is not among its parameters")
        }
        Effect::Read(Owner::Other, column) if effects.writes(Owner::Own, column) => {
            let name = program.column_name(column);
            format!("it reads the `{name}` of other entities, and writes its own")
        }
        Effect::WriteResource(id) | Effect::Install(id) => {
            let name = &program.resources[id].header.name;
            format!("it writes `{name}`, which all entities share")
        }
        Effect::Query(_) if despawns => "it makes a query, and also despawns".to_owned(),
        Effect::Query(id) if could_find_spawned(&program.filters[id], effects) => {
            "it makes a query that could find what it spawns".to_owned()
        }
        Effect::AskAlive if despawns => "it asks who is alive, and also despawns".to_owned(),
        Effect::Despawn(Owner::Other) => "it despawns another entity".to_owned(),
        Effect::UseSpawned => "it uses the result of a `spawn`".to_owned(),
        Effect::AddNow(id) => format!("it sets up the `{}` of an entity at once", component(id)),
        Effect::ActAsOther => "it runs code with another entity as `self`".to_owned(),
        Effect::CallHost(id) if !program.externs[id].is_pure => {
            let name = &program.externs[id].header.name;
            format!("it calls the host's `{name}`, which is not pure")
        }
        Effect::Spend => {
            let is_hard_to_undo = |&(id, buffer): &Column| {
                effects.writes(Owner::Own, (id, buffer))
                    && (program.is_extern(&program.components[id].ty)
                        || effects.has(&Effect::EditInPlace(id)))
            };
            let name = component(effects.own_columns().into_iter().find(is_hard_to_undo)?.0);
            format!("it may run long, and changes `{name}` in a way that is slow to undo")
        }
        Effect::DriveGame => "it runs the rest of the game".to_owned(),
        // These depend on the turn alone or on what is frozen, or wait in the outbox.
        Effect::Read(..)
        | Effect::Write(..)
        | Effect::Query(_)
        | Effect::AskAlive
        | Effect::CallHost(_)
        | Effect::EditInPlace(_)
        | Effect::Draw
        | Effect::Alpha
        | Effect::ReadResource(_)
        | Effect::Spawn(_)
        | Effect::Despawn(Owner::Own)
        | Effect::Add(_)
        | Effect::Remove(_)
        | Effect::Raise(_)
        | Effect::Defer(_)
        | Effect::Print => return None,
    })
}

/// Whether the filter passes anything that code with these effects spawns.
pub(super) fn could_find_spawned(filter: &Filter, effects: &Effects) -> bool {
    effects.any(|it| matches!(it, Effect::Spawn(spawned) if passes(filter, spawned)))
}

/// Whether an entity with just these components passes the filter.
fn passes(filter: &Filter, components: &[ComponentId]) -> bool {
    let has = |component| components.contains(component);
    filter.all.iter().all(has)
        && !filter.none.iter().any(has)
        && filter.any.iter().all(|choices| choices.iter().any(has))
}
