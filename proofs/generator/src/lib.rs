//! Writes random well-typed programs that use the whole language.
//!
//! It knows the language from its manual, and nothing of the compiler. Each program has one test,
//! which plays it for a few ticks, and it ends in little time and memory whatever its code does.

mod code;
mod declarations;
mod dice;
mod model;
mod names;
mod scope;

use dice::Dice;
use model::Model;
use names::Names;

/// The same seed always gives the same text. Its externs name items of `crate::host`.
pub fn program(seed: u64) -> String {
    let dice = Dice::new(seed);
    let mut generator = Generator {
        is_large: dice.percent(8),
        is_crowd: seed % 4 == 3,
        has_maps: dice.percent(30),
        dice,
        names: Names::default(),
        model: Model::default(),
        last_root: String::new(),
        work: 0,
    };
    generator.declarations()
}

struct Generator {
    dice: Dice,
    /// Most programs are small and have some of the features, which then meet more often.
    is_large: bool,
    /// Every fourth has many entities and much arithmetic, where the others have few of either.
    is_crowd: bool,
    has_maps: bool,
    names: Names,
    model: Model,
    /// The root of the last place. Coming back to it makes borrows overlap.
    last_root: String,
    /// About how many statements one run of the body at hand executes.
    work: u32,
}

impl Generator {
    /// How many there are of some kind of declaration.
    fn amount(&self, most: usize) -> usize {
        self.dice.between(1, most) + usize::from(self.is_large)
    }

    /// Whether the program has a feature.
    fn features(&self, chance: usize) -> bool {
        self.dice
            .percent(if self.is_large { 2 * chance } else { chance })
    }
}

#[cfg(test)]
mod tests {
    use gamelang::diagnostic::{Renderer, Style};
    use gamelang::source::Sources;

    #[test]
    fn every_program_passes_the_checker() {
        let mut errors = Vec::new();
        for seed in 0..60 {
            let mut sources = Sources::new();
            sources.add(format!("{seed}.gl"), super::program(seed));
            let found = gamelang::compile(&sources).diagnostics.into_iter();
            let render = |error| Renderer::new(&sources).render(&error, Style::Short);
            errors.extend(found.filter(|it| it.is_error()).map(render));
        }
        assert!(errors.is_empty(), "{}", errors.join("\n"));
    }

    #[test]
    fn a_seed_has_one_program() {
        assert_eq!(super::program(7), super::program(7));
        assert_ne!(super::program(7), super::program(8));
    }
}
