//! Chooses how each pass runs.
//!
//! Under [`Plan::Columns`] the turns run in storage order, perhaps on several threads. Each gets
//! references to its own components among those that the filter requires. The rest of the world
//! is frozen, and readable except for the columns that the pass writes. Raises, spawns, despawns,
//! `add`s, `remove`s, deferred calls, prints and faults wait in an outbox, which is merged by spawn
//! number afterwards. A pass qualifies only if no turn could tell that from running in spawn order.
//! A turn that needs the budget's reserve is undone and taken again in order, so what it writes
//! must be cheap to remember.

use std::fmt;

use super::{Effect, Effects, Owner};
use crate::program::{
    Arena, Audience, ComponentId, Filter, FunctionId, Pass, PassId, Phase, Program, Signal, Type,
    UnitKind,
};
use crate::source::Span;

/// How the turns of a pass are run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Plan {
    /// One turn, without an entity.
    Once,
    /// Over slices of storage, in any order.
    Columns,
    /// One entity after another, in spawn order.
    Ordered(Reason),
}

/// Why a pass has to run in spawn order. It displays as a clause, such as "it despawns another entity".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The code that causes it.
    pub span: Span,
    clause: String,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.clause)
    }
}

pub(super) fn plans(
    program: &Program,
    functions: &Arena<FunctionId, Effects>,
) -> Arena<PassId, Plan> {
    let mut is_scheduled: Arena<PassId, bool> = program.passes.ids().map(|_| false).collect();
    for pass in program
        .schedule
        .startup
        .iter()
        .chain(&program.schedule.tick)
    {
        is_scheduled[*pass] = true;
    }
    let plans = program.passes.iter().map(|(id, pass)| match pass.audience {
        Audience::Once | Audience::GameWide => Plan::Once,
        Audience::Entities(_) if !is_scheduled[id] => Plan::Ordered(unscheduled(program, pass)),
        Audience::Entities(filter) => {
            let effects = &functions[pass.function];
            let turn = Turn {
                program,
                filter: &program.filters[filter],
                effects,
            };
            turn.obstacle().map_or(Plan::Columns, Plan::Ordered)
        }
    });
    plans.collect()
}

/// The effects that keep turns off the column plan.
pub(super) fn obstacles<'a>(
    program: &'a Program,
    filter: &'a Filter,
    effects: &'a Effects,
) -> impl Iterator<Item = &'a Effect> {
    let turn = Turn {
        program,
        filter,
        effects,
    };
    let all = effects.iter().map(|(effect, _)| effect);
    all.filter(move |effect| turn.objection(effect).is_some())
}

fn unscheduled(program: &Program, pass: &Pass) -> Reason {
    let unit = &program.units[pass.unit];
    let clause = match unit.kind {
        UnitKind::System(Phase::Render, _) => "it is a render system",
        UnitKind::Handler(Signal::Despawn | Signal::Cleanup, _) => {
            "it hears of one death at a time"
        }
        _ => "it hears an event",
    };
    Reason {
        span: unit.header.span,
        clause: clause.to_owned(),
    }
}

/// One turn of a pass over entities.
struct Turn<'a> {
    program: &'a Program,
    filter: &'a Filter,
    effects: &'a Effects,
}

impl Turn<'_> {
    /// Of all that keeps the pass in order, what is best to tell.
    fn obstacle(&self) -> Option<Reason> {
        // Spawning a machine component brings three obstacles, and `AddNow` names the cause best.
        let rank = |effect: &Effect| match effect {
            Effect::AddNow(_) => 0,
            Effect::ActAsOther => 2,
            _ => 1,
        };
        let reasons = self.effects.iter().filter_map(|(effect, span)| {
            Some((
                rank(effect),
                Reason {
                    span,
                    clause: self.objection(effect)?,
                },
            ))
        });
        reasons
            .min_by_key(|(rank, reason)| (*rank, reason.span))
            .map(|(_, reason)| reason)
    }

    /// How the effect would let the order show, if it would. The match names every effect, so that
    /// a new one cannot pass unjudged.
    fn objection(&self, effect: &Effect) -> Option<String> {
        let Self {
            program,
            filter,
            effects,
        } = *self;
        let resource = |id| &program.resources[id].header.name;
        match *effect {
            Effect::Write(Owner::Other, column) => Some(format!(
                "it writes the `{}` of another entity",
                program.column_name(column)
            )),
            Effect::Write(Owner::Own, (component, _)) => {
                (!filter.all.contains(&component)).then(|| {
                    let name = &program.components[component].header.name;
                    format!("it writes `{name}`, which is not among its parameters")
                })
            }
            Effect::Read(Owner::Other, column) => {
                effects.own_writes.contains_key(&column).then(|| {
                    let name = program.column_name(column);
                    format!("it reads the `{name}` of other entities, and writes its own")
                })
            }
            Effect::WriteResource(id) | Effect::Install(id) => Some(format!(
                "it writes `{}`, which all entities share",
                resource(id)
            )),
            Effect::Query(_) if self.despawns() => {
                Some("it makes a query, and also despawns".to_owned())
            }
            Effect::Query(id) => could_find_spawned(&program.filters[id], effects)
                .then(|| "it makes a query that could find what it spawns".to_owned()),
            Effect::AskAlive => self
                .despawns()
                .then(|| "it asks who is alive, and also despawns".to_owned()),
            Effect::Despawn(Owner::Other) => Some("it despawns another entity".to_owned()),
            Effect::UseSpawned => Some("it uses the result of a `spawn`".to_owned()),
            Effect::AddNow(component) => {
                let name = &program.components[component].header.name;
                Some(format!("it sets up the `{name}` of an entity at once"))
            }
            Effect::ActAsOther => Some("it runs code with another entity as `self`".to_owned()),
            Effect::CallHost(id) => (!program.externs[id].is_pure).then(|| {
                let name = &program.externs[id].header.name;
                format!("it calls the host's `{name}`, which is not pure")
            }),
            Effect::Spend => {
                let is_hard_to_undo = |id: &&ComponentId| {
                    let is_extern = matches!(program.components[**id].ty, Type::Record(record)
                        if program.records[record].host_path.is_some());
                    is_extern || effects.has(&Effect::EditInPlace(**id))
                };
                let mut written = effects.own_writes.keys().map(|(component, _)| component);
                written.find(is_hard_to_undo).map(|id| {
                    let name = &program.components[*id].header.name;
                    format!("it may run long, and changes `{name}` in a way that is slow to undo")
                })
            }
            Effect::DriveGame => Some("it runs the rest of the game".to_owned()),
            // These depend on the turn alone, or wait in the outbox.
            Effect::Read(Owner::Own, _)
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
            | Effect::Print => None,
        }
    }

    /// Whether a turn may despawn its own entity. Despawning another is an obstacle by itself.
    fn despawns(&self) -> bool {
        self.effects.has(&Effect::Despawn(Owner::Own))
    }
}

/// Whether the filter passes anything that code with these effects spawns.
pub(super) fn could_find_spawned(filter: &Filter, effects: &Effects) -> bool {
    (effects.iter()).any(|(it, _)| matches!(it, Effect::Spawn(spawned) if passes(filter, spawned)))
}

/// Whether an entity with just these components passes the filter.
fn passes(filter: &Filter, components: &[ComponentId]) -> bool {
    let has = |component| components.contains(component);
    filter.all.iter().all(has)
        && !filter.none.iter().any(has)
        && filter.any.iter().all(|choices| choices.iter().any(has))
}
