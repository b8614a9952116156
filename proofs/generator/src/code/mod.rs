//! Bodies. Each method that gives an `Option` gives nothing where its form does not fit.

mod arithmetic;
mod binding;
mod call;
mod collection;
mod entity;
mod expression;
mod literal;
mod loops;
mod methods;
mod numbers;
mod operation;
mod pattern;
mod place;
mod rule;
mod sharing;
mod standard;
mod statement;
mod types;
mod waiting;

pub(crate) use self::arithmetic::Walk;
pub(crate) use self::standard::LIBRARIES;
use crate::Generator;

impl Generator {
    /// Tries forms at random until one fits.
    fn attempt(
        &mut self,
        tries: usize,
        mut form: impl FnMut(&mut Self) -> Option<String>,
    ) -> Option<String> {
        (0..tries).find_map(|_| form(self))
    }

    /// Between `low` and `high` items, with commas.
    pub(crate) fn several(
        &mut self,
        [low, high]: [usize; 2],
        mut item: impl FnMut(&mut Self) -> String,
    ) -> String {
        let count = self.dice.between(low, high);
        Vec::from_iter((0..count).map(|_| item(self))).join(", ")
    }
}
