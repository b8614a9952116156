//! Fuses neighbouring column passes into sweeps, in which a block of rows goes through all of them
//! before the next block begins.
//!
//! Nobody can tell while each turn reaches nothing that the sweep writes, except its own row. Only
//! the last pass may queue or change entities, and none may spend from the budget, whose reserve
//! goes to whole passes in turn. The runtime puts prints and faults back in order.

use std::collections::BTreeSet;

use super::sharing::leaves_work;
use super::{Effect, Facts, Owner, Plan};
use crate::program::*;

/// The runtime has one bit for each.
const MOST_PASSES: usize = 32;

/// What a tick runs in one go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Run {
    Single(PassId),
    /// It has one pass or more.
    Sweep(Vec<PassId>),
}

impl Run {
    pub fn passes(&self) -> &[PassId] {
        match self {
            Self::Single(pass) => std::slice::from_ref(pass),
            Self::Sweep(passes) => passes,
        }
    }
}

/// What decides whether passes can share a sweep.
struct Footprint {
    written: BTreeSet<Column>,
    /// Read in another way than through the turn's own row.
    looked_up: BTreeSet<Column>,
    leaves_work: bool,
}

impl Facts {
    /// The passes of a tick, in order, with those fused that can be.
    pub(super) fn runs(&self, program: &Program) -> Vec<Run> {
        let mut runs = Vec::new();
        // That of the last run, if it is a sweep.
        let mut so_far: Option<Footprint> = None;
        for &pass in &program.schedule.tick {
            let own = self.footprint(program, pass);
            match (runs.last_mut(), &mut so_far, own) {
                (Some(Run::Sweep(passes)), Some(so_far), Some(own))
                    if passes.len() < MOST_PASSES && so_far.admits(&own) =>
                {
                    passes.push(pass);
                    so_far.add(own);
                }
                (_, _, own) => {
                    runs.push(match own {
                        Some(_) => Run::Sweep(vec![pass]),
                        None => Run::Single(pass),
                    });
                    so_far = own;
                }
            }
        }
        runs
    }

    /// `None` if the pass can be in no sweep.
    fn footprint(&self, program: &Program, id: PassId) -> Option<Footprint> {
        let pass = &program.passes[id];
        let (Audience::Entities(filter), UnitKind::System(..), Plan::Columns) = (
            pass.audience,
            program.units[pass.unit].kind,
            &self.plans[id],
        ) else {
            return None;
        };
        let filter = &program.filters[filter];
        let mut named = (filter.all.iter().chain(&filter.none)).chain(filter.any.iter().flatten());
        if named.any(|it| self.packed.contains(it)) {
            return None;
        }
        let effects = self.pass_effects(program, id);
        let (mut written, mut looked_up) = (BTreeSet::new(), BTreeSet::new());
        for (effect, _) in effects.iter() {
            match *effect {
                Effect::Spend | Effect::Query(_) => return None,
                Effect::Write(_, column) => _ = written.insert(column),
                Effect::Read(Owner::Own, (id, _)) if filter.all.contains(&id) => {}
                Effect::Read(_, column) => _ = looked_up.insert(column),
                _ => {}
            }
        }
        if self.lanes(program, id).is_some_and(|it| it.has_groups()) {
            return None;
        }
        Some(Footprint {
            written,
            looked_up,
            leaves_work: leaves_work(&effects),
        })
    }
}

impl Footprint {
    fn admits(&self, next: &Self) -> bool {
        !self.leaves_work
            && self.written.is_disjoint(&next.looked_up)
            && self.looked_up.is_disjoint(&next.written)
    }

    fn add(&mut self, next: Self) {
        self.written.extend(next.written);
        self.looked_up.extend(next.looked_up);
        self.leaves_work = next.leaves_work;
    }
}
