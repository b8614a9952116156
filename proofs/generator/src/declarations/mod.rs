//! A whole program. Data comes first, so that all code can use all of it.

mod crowd;
mod data;
mod entities;
mod functions;
mod machines;
mod outside;
mod units;

use crate::Generator;

/// What generated code calls to keep strings short, and to forget what a handle's type lists.
const HELPERS: &str = "\
fn shortened(text: String) -> String { if text.len() > 24 { text.slice(0, 24) } else { text } }
fn anyone(someone: Entity) -> Entity { someone }";

const COMMENTS: &[&str] = &[
    "/// Ends a comment: */ and opens one: /*\n",
    "/// \"Quotes\", a \\ and {braces} [a link] `code\n///\n///     indented\n",
    "/// ```\n/// panic!()\n",
    "/* A /* nested */ comment. */\n",
];

impl Generator {
    pub(crate) fn declarations(&mut self) -> String {
        let (rate, players) = (self.dice.word(&["60", "60", "7"]), self.dice.between(1, 2));
        let (budgets, entities) = match self.is_crowd {
            true => (["1000", "1000", "50"], 72),
            false => (["1", "4", "1000"], 16),
        };
        let budget = self.dice.word(&budgets);
        let limits = format!("fuel = 40, budget = {budget}, maxEntities = {entities}");
        let mut all = vec![
            format!("settings {{ tickRate = {rate}, players = {players}, {limits} }}"),
            HELPERS.to_owned(),
        ];
        // Locals must not hide these, so they are taken before any local is.
        let callable =
            Vec::from_iter((0..self.amount(2)).map(|_| self.names.lower_case(&self.dice)));
        let actions = std::array::from_fn(|_| self.names.lower_case(&self.dice));
        all.extend(self.data());
        if self.is_crowd {
            all.extend(self.shared_lists());
        }
        all.extend(self.externs());
        all.extend(self.components());
        self.plan_machines();
        all.extend(self.input(actions, players));
        for name in callable {
            all.push(self.function(name));
        }
        all.extend(self.archetypes());
        all.extend(self.machines());
        all.extend(match self.is_crowd {
            true => self.crowd_units(),
            false => self.units(),
        });
        all.push(self.test(players));
        // A name may be used before it is declared.
        self.dice.shuffle(&mut all);
        let commented = all.iter().map(|declaration| {
            let comment = if self.dice.percent(10) {
                self.dice.word(COMMENTS)
            } else {
                ""
            };
            format!("{comment}{declaration}\n")
        });
        Vec::from_iter(commented).join("\n")
    }
}
