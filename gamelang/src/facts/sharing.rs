//! What a pass that runs in order may borrow or put off, and which passes may run side by side.

use super::{Effect, Effects, Facts, Owner, Plan, Run, plan};
use crate::program::*;

/// With more, handing them from function to function costs more than looking them up.
const MOST_RESOURCES: usize = 12;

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
        let has = |it: &Column, effect| own.contains(&it.0) && effects.has(&effect);
        let is_written = |it: &Column| has(it, Effect::Write(Owner::Own, *it));
        let is_read = |it: &Column| has(it, Effect::Read(Owner::Own, *it));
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
        !effects.any(is_obstacle) && effects.resources().len() <= MOST_RESOURCES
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
        use UnitKind::{Handler, System};
        matches!(program.units[unit].kind, System(..) | Handler(..))
            && effects.any(|it| matches!(it, Effect::Spawn(_)))
            && !effects.any(could_notice)
    }

    /// The runs of a tick, in stages. Those of one stage cannot see each other, and each can run
    /// while the game is frozen. Only the last may leave work behind, which then comes after all.
    pub fn stages(&self, program: &Program) -> Vec<Vec<Run>> {
        let mut stages: Vec<Vec<Run>> = Vec::new();
        // Those of the last stage, while more passes may join it.
        let mut open: Option<Effects> = None;
        for run in self.runs(program) {
            let (mut effects, mut can_freeze) = (Effects::default(), true);
            for &pass in run.passes() {
                effects.absorb(&self.pass_effects(program, pass), Owner::Own);
                can_freeze &=
                    self.plans[pass] == Plan::Columns || self.can_freeze_in_order(program, pass);
            }
            let stays_open = can_freeze && !leaves_work(&effects);
            match (open.take(), stages.last_mut()) {
                (Some(mut others), Some(stage))
                    if can_freeze && !effects.any(|it| clashes(it, &others)) =>
                {
                    stage.push(run);
                    others.absorb(&effects, Owner::Own);
                    effects = others;
                }
                _ => stages.push(vec![run]),
            }
            open = stays_open.then_some(effects);
        }
        stages
    }

    /// Turns that keep their order may also write the resources that they borrow.
    pub(super) fn can_freeze_in_order(&self, program: &Program, id: PassId) -> bool {
        let pass = &program.passes[id];
        let filter = match pass.audience.filter() {
            Some(filter) => &program.filters[filter],
            None => &Filter::default(),
        };
        let effects = &self.functions[pass.function];
        let is_obstacle = |effect: &Effect| match *effect {
            Effect::WriteResource(id) => program.resources[id].kind != ResourceKind::Plain,
            _ => plan::objection(program, filter, effects, effect).is_some(),
        };
        self.borrows(program, id)
            && !effects.any(is_obstacle)
            && self.unfreezable(program, id).is_none()
    }
}

/// Whether the next pass must wait for the queue, or for entities to change.
pub(super) fn leaves_work(effects: &Effects) -> bool {
    use Effect::{Add, Defer, Despawn, Raise, Remove, Spawn};
    let waits = |it: &Effect| matches!(it, Add(_) | Remove(_) | Raise(_) | Defer(_));
    effects.any(|it| waits(it) || matches!(it, Spawn(_) | Despawn(_)))
}

/// Whether the others use what the effect does, and one side writes it.
fn clashes(effect: &Effect, others: &Effects) -> bool {
    use Effect::{Read, ReadResource, Write, WriteResource};
    let of_anyone = |kind: fn(_, _) -> _, it| {
        others.has(&kind(Owner::Own, it)) || others.has(&kind(Owner::Other, it))
    };
    match *effect {
        Read(_, column) => of_anyone(Write, column),
        Write(_, column) => of_anyone(Write, column) || of_anyone(Read, column),
        ReadResource(id) => others.has(&WriteResource(id)),
        WriteResource(id) => others.has(&WriteResource(id)) || others.has(&ReadResource(id)),
        _ => false,
    }
}
