//! What a pass that runs in order may borrow or put off, and which passes may run side by side.

use std::collections::BTreeSet;

use super::{Effect, Effects, Facts, Owner, Plan, plan};
use crate::program::{
    Audience, Column, Filter, PassId, Program, ResourceId, ResourceKind, UnitId, UnitKind,
};

/// With more, handing them from function to function costs more than looking them up.
const MOST_RESOURCES: usize = 12;

/// Something that passes can see each other through.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Storage {
    Column(Column),
    Resource(ResourceId),
}

/// What some passes read and write.
#[derive(Default)]
struct Footprint {
    reads: BTreeSet<Storage>,
    writes: BTreeSet<Storage>,
}

impl Facts {
    /// Whether the turns of a pass that is not planned as columns can take references to their own
    /// components and to plain resources: nothing else in them reaches those, or moves storage.
    pub fn borrows(&self, program: &Program, id: PassId) -> bool {
        let pass = &program.passes[id];
        let effects = &self.functions[pass.function];
        let own = match (pass.audience, program.units[pass.unit].kind) {
            (Audience::Entities(filter), _) => &program.filters[filter].all[..],
            (_, UnitKind::System(..)) => &[],
            _ => return false,
        };
        let is_written = |it: &Column| own.contains(&it.0) && effects.own_writes.contains_key(it);
        let is_read = |it: &Column| own.contains(&it.0) && effects.own_reads.contains_key(it);
        let is_obstacle = |effect: &Effect| match effect {
            Effect::Read(Owner::Other, column) => is_written(column),
            Effect::Write(Owner::Other, column) => is_written(column) || is_read(column),
            Effect::Spawn(_)
            | Effect::AddNow(_)
            | Effect::Install(_)
            | Effect::ActAsOther
            | Effect::DriveGame => true,
            _ => false,
        };
        !effects.iter().any(|(effect, _)| is_obstacle(effect))
            && effects.resources().count() <= MOST_RESOURCES
    }

    /// Whether the unit spawns, and its new entities can wait for the end of each run unnoticed.
    pub fn spawns_in_bulk(&self, program: &Program, unit: UnitId) -> bool {
        let effects = &self.units[unit];
        let could_notice = |effect: &Effect| match *effect {
            Effect::Query(id) => plan::could_find_spawned(&program.filters[id], effects),
            Effect::CallHost(id) => !program.externs[id].is_pure,
            Effect::UseSpawned | Effect::AddNow(_) | Effect::ActAsOther | Effect::DriveGame => true,
            _ => false,
        };
        // A machine's turns also run in the middle of other units' runs.
        matches!(
            program.units[unit].kind,
            UnitKind::System(..) | UnitKind::Handler(..)
        ) && effects.iter().any(|(it, _)| matches!(it, Effect::Spawn(_)))
            && !effects.iter().any(|(it, _)| could_notice(it))
    }

    /// The passes of a tick, in stages. Those of one stage cannot see each other, and each can run
    /// while the game is frozen. Only the last may leave work behind, which then comes after all.
    pub fn stages(&self, program: &Program) -> Vec<Vec<PassId>> {
        let mut stages: Vec<Vec<PassId>> = Vec::new();
        // That of the last stage, while more passes may join it.
        let mut open: Option<Footprint> = None;
        for &pass in &program.schedule.tick {
            let effects = self.pass_effects(program, pass);
            let can_freeze = self.can_freeze(program, pass);
            let mut footprint = Footprint::of(&effects);
            match (open.take(), stages.last_mut()) {
                (Some(mut others), Some(stage)) if can_freeze && !footprint.meets(&others) => {
                    stage.push(pass);
                    others.reads.extend(footprint.reads);
                    others.writes.extend(footprint.writes);
                    footprint = others;
                }
                _ => stages.push(vec![pass]),
            }
            open = (can_freeze && !leaves_work(&effects)).then_some(footprint);
        }
        stages
    }

    pub(super) fn can_freeze(&self, program: &Program, id: PassId) -> bool {
        let pass = &program.passes[id];
        let filter = match pass.audience {
            Audience::Entities(filter) => &program.filters[filter],
            Audience::Once | Audience::GameWide => &Filter::default(),
        };
        // Its turns keep their order, so they may write the resources that they borrow.
        let is_lent = |effect: &Effect| match effect {
            Effect::WriteResource(id) => program.resources[*id].kind == ResourceKind::Plain,
            _ => false,
        };
        let obstacles = || plan::obstacles(program, filter, &self.functions[pass.function]);
        self.plans[id] == Plan::Columns || (self.borrows(program, id) && obstacles().all(is_lent))
    }
}

/// Whether the next pass must wait for the queue, or for entities to change.
fn leaves_work(effects: &Effects) -> bool {
    use Effect::{Add, Defer, Despawn, Raise, Remove, Spawn};
    (effects.iter()).any(|(effect, _)| {
        matches!(
            effect,
            Spawn(_) | Despawn(_) | Add(_) | Remove(_) | Raise(_) | Defer(_)
        )
    })
}

impl Footprint {
    fn of(effects: &Effects) -> Self {
        let mut footprint = Self::default();
        for (effect, _) in effects.iter() {
            match *effect {
                Effect::Read(_, column) => footprint.reads.insert(Storage::Column(column)),
                Effect::Write(_, column) => footprint.writes.insert(Storage::Column(column)),
                Effect::ReadResource(id) => footprint.reads.insert(Storage::Resource(id)),
                Effect::WriteResource(id) => footprint.writes.insert(Storage::Resource(id)),
                _ => continue,
            };
        }
        footprint
    }

    fn meets(&self, other: &Self) -> bool {
        !(self.writes.is_disjoint(&other.writes)
            && self.writes.is_disjoint(&other.reads)
            && self.reads.is_disjoint(&other.writes))
    }
}
