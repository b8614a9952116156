//! A whole program. Data comes first, so that all code can use all of it.

mod crowd;
mod data;
mod entities;
mod functions;
mod generics;
mod machines;
mod outside;
mod scripts;
mod units;

use crate::marks::{self, DECLARES};
use crate::scope::Power;
use crate::{Generator, Program};

/// What generated code calls to keep strings short, and to forget what a handle's type lists.
const HELPERS: [&str; 2] = [
    "fn shortened(text: String) -> String { if text.len() > 24 { text.slice(0, 24) } else { text } }",
    "fn anyone(someone: Entity) -> Entity { someone }",
];

/// The names that code has in its fixed text.
const FIXED_NAMES: &[&str] = &[
    "shortened",
    "anyone",
    "Gadget",
    "Phase",
    "Tether",
    "ledger",
    "canvas",
    "gadget",
    "tether",
    "mix",
    "halve",
    "rotate",
    "Heap",
    "Queue",
    "filledGrid",
    "easeInOut",
    "noise",
    "spline",
    "circle",
];

impl Generator {
    pub(crate) fn program(&mut self) -> Program {
        let (rate, players) = (self.dice.word(&["60", "60", "7"]), self.dice.between(1, 2));
        let (budgets, entities) = match self.is_crowd {
            true => (["1000", "1000", "50"], 72),
            false => (["1", "4", "1000"], 16),
        };
        let budget = self.dice.word(&budgets);
        let limits = format!("fuel = 40, budget = {budget}, maxEntities = {entities}");
        let settings = format!("settings {{ tickRate = {rate}, players = {players}, {limits} }}");
        let mut all = Vec::from(HELPERS.map(|it| format!("{DECLARES}{it}")));
        // Locals must not hide these, so they are taken before any local is.
        let callable =
            Vec::from_iter((0..self.amount(2)).map(|_| self.names.lower_case(&self.dice)));
        let scripts = if self.has_scripts { self.amount(2) } else { 0 };
        let scripts = Vec::from_iter((0..scripts).map(|_| self.names.lower_case(&self.dice)));
        let [for_constants, actions @ ..] = [(); 5].map(|()| self.names.lower_case(&self.dice));
        all.extend(self.data(for_constants));
        if self.is_crowd {
            all.extend(self.shared_lists());
        }
        all.extend(self.externs());
        all.extend(self.components());
        self.plan_machines();
        all.extend(self.input(actions, players));
        for name in callable {
            let powers = [Power::Read, Power::Read, Power::Own, Power::Anything];
            let power = powers[self.dice.below(4 - usize::from(self.is_crowd))];
            all.extend(self.functions(name, power));
        }
        all.extend(self.archetypes());
        all.extend(scripts.into_iter().map(|name| self.script(name)));
        let mut units = self.machines();
        units.extend(self.starter());
        units.extend(match self.is_crowd {
            true => self.crowd_units(),
            false => self.units(),
        });
        units.extend(self.caller(&units));
        all.extend(units);
        let marked = |text: &String| marks::with_names(text, FIXED_NAMES);
        let mut kept = vec![settings, self.test(players)];
        if self.has_scripts && self.dice.percent(50) {
            kept[1] = kept[1].replacen("saveAndLoad()", "print(rehearse()); saveAndLoad()", 1);
            kept.push(self.rehearsal());
        }
        self.lay_out(
            kept.iter().map(marked).collect(),
            all.iter().map(marked).collect(),
        )
    }
}
