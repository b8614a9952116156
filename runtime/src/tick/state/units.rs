//! The program's units, and how often each has run in this tick.

use std::ops;
use std::time::Duration;

use gamelang_builtins::random;

use crate::Text;

/// A system, handler, machine or test, numbered in the order described.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit(pub usize);

#[derive(Default)]
pub(crate) struct Units {
    pub(crate) entries: Vec<UnitEntry>,
    /// Those whose `runs` is not zero.
    counted: Vec<Unit>,
    /// The number of the unit in whose name the host spawns.
    host: usize,
}

pub(crate) struct UnitEntry {
    pub(crate) name: Text,
    pub(crate) file: Text,
    pub(crate) line: u32,
    name_hash: u64,
    pub(crate) draws: bool,
    pub(crate) spawns_in_bulk: bool,
    pub(crate) hears: Vec<usize>,
    /// How often it has run in this tick, if it draws.
    runs: u32,
    /// What the random numbers of its latest run have in common.
    pub(crate) key: u64,
    /// The processor time of its pass, when that was last timed.
    pub(crate) cost: Duration,
}

impl Units {
    /// Adds a unit that the program did not describe. It may draw random numbers.
    pub(crate) fn add(&mut self, name: Text, file: &str, line: u32) -> Unit {
        self.entries.push(UnitEntry {
            draws: true,
            ..UnitEntry::new(name, file, line)
        });
        Unit(self.entries.len() - 1)
    }

    /// Comes after the program's own units.
    pub(crate) fn add_host(&mut self) {
        self.host = self.add(Text::literal("the host"), "", 0).0;
    }

    #[inline]
    pub(crate) fn host(&self) -> Unit {
        Unit(self.host)
    }

    /// If the unit draws random numbers, counts a run of it and gives that run's key.
    #[inline(always)]
    pub(crate) fn count_run(&mut self, unit: Unit, seed: u64, tick: i32) -> Option<u64> {
        (self.entries[unit.0].draws).then(|| self.next_key(unit, seed, tick))
    }

    fn next_key(&mut self, unit: Unit, seed: u64, tick: i32) -> u64 {
        let entry = &mut self.entries[unit.0];
        if entry.runs == 0 {
            self.counted.push(unit);
        }
        entry.key = random::run_key(seed, tick, entry.name_hash, entry.runs);
        entry.runs = entry.runs.saturating_add(1);
        entry.key
    }

    /// Makes it as if no unit had run in this tick.
    #[inline]
    pub(crate) fn forget_runs(&mut self) {
        while let Some(unit) = self.counted.pop() {
            self.entries[unit.0].runs = 0;
        }
    }

    /// The counts that are not zero, by name.
    pub(crate) fn runs(&self) -> Vec<(Text, u32)> {
        let counted = self.counted.iter().map(|unit| &self[*unit]);
        counted.map(|unit| (unit.name.clone(), unit.runs)).collect()
    }

    pub(crate) fn set_runs(&mut self, counts: &[(Text, u32)]) {
        self.forget_runs();
        for (name, runs) in counts {
            if let Some(unit) = self.entries.iter().position(|unit| unit.name == *name) {
                self.entries[unit].runs = *runs;
                self.counted.push(Unit(unit));
            }
        }
    }
}

impl ops::Index<Unit> for Units {
    type Output = UnitEntry;

    #[inline(always)]
    fn index(&self, unit: Unit) -> &UnitEntry {
        &self.entries[unit.0]
    }
}

impl UnitEntry {
    pub(crate) fn new(name: Text, file: &str, line: u32) -> Self {
        Self {
            name_hash: random::name_hash(&name),
            name,
            file: file.into(),
            line,
            draws: false,
            spawns_in_bulk: false,
            hears: Vec::new(),
            runs: 0,
            key: 0,
            cost: Duration::ZERO,
        }
    }
}
