//! Writes random well-typed programs that use the whole language.
//!
//! It knows the language from its manual, and nothing of the compiler. Each program has one test,
//! which plays it for a few ticks, and it ends in little time and memory whatever its code does.

mod code;
mod declarations;
mod dice;
mod layout;
mod marks;
mod model;
mod names;
mod scope;
pub mod scripts;
mod types;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use dice::Dice;
use model::Model;
use names::Names;
use types::Type;

/// A program, and the libraries that it uses by path.
#[derive(Debug, Default, PartialEq)]
pub struct Program {
    pub files: Vec<File>,
    /// What it uses of the forms that a search of its text could not tell, such as `let … else`.
    pub forms: BTreeSet<String>,
}

#[derive(Debug, PartialEq)]
pub struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    pub text: String,
}

impl Program {
    const FOLDER: &str = "game";

    /// Writes the files under `root`, and gives the folder of the program itself.
    pub fn write(&self, root: &Path) -> io::Result<PathBuf> {
        for file in &self.files {
            let path = root.join(&file.path);
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(path, &file.text)?;
        }
        Ok(root.join(Self::FOLDER))
    }
}

/// The same seed always gives the same program. Its externs name items of `crate::host`.
/// One in sixteen is a [game of scripts](scripts::game).
pub fn program(seed: u64) -> Program {
    if seed % 16 == 6 {
        let (path, text) = (
            format!("{}/game.gl", Program::FOLDER),
            scripts::game(seed).to_string(),
        );
        let (files, forms) = (vec![File { path, text }], BTreeSet::new());
        return Program { files, forms };
    }
    let dice = Dice::new(seed);
    let has_scripts = dice.percent(40);
    let rare = [
        Type::Long,
        Type::Double,
        Type::IVec2,
        Type::IVec3,
        Type::Quat,
    ];
    let mut generator = Generator {
        is_large: dice.percent(8),
        is_crowd: seed % 4 == 3,
        has_maps: dice.percent(30),
        has_sets: dice.percent(25),
        has_tuples: dice.percent(35),
        has_generics: dice.percent(50),
        has_libraries: dice.percent(50),
        rare_types: Vec::from_iter(rare.into_iter().filter(|_| dice.percent(22))),
        has_scripts,
        dice,
        names: Names::new(has_scripts),
        model: Model::default(),
        type_parameters: Vec::new(),
        last_root: String::new(),
        work: 0,
        has_deferred: false,
    };
    generator.program()
}

struct Generator {
    dice: Dice,
    /// Most programs are small and have some of the features, which then meet more often.
    is_large: bool,
    /// Every fourth has many entities and much arithmetic, where the others have few of either.
    is_crowd: bool,
    has_maps: bool,
    has_sets: bool,
    has_tuples: bool,
    has_generics: bool,
    has_libraries: bool,
    has_scripts: bool,
    /// Those that it has of the wide numbers, the integer vectors and `Quat`.
    rare_types: Vec<Type>,
    names: Names,
    model: Model,
    /// Of the declaration at hand.
    type_parameters: Vec<Type>,
    /// The root of the last place. Coming back to it makes borrows overlap.
    last_root: String,
    /// About how many statements one run of the body at hand executes.
    work: u32,
    /// Whether the script at hand has reached a `defer`.
    has_deferred: bool,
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

    #[test]
    fn every_program_passes_the_checker() {
        let mut errors = Vec::new();
        for seed in 0..60 {
            let root = tempfile::tempdir().unwrap();
            let folder = super::program(seed).write(root.path()).unwrap();
            let sources = gamelang_build::files::read(&folder).unwrap().sources;
            let found = gamelang::compile(&sources).diagnostics.into_iter();
            let renderer = Renderer::new(&sources);
            let render = |error| format!("seed {seed}: {}", renderer.render(&error, Style::Short));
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
