//! The GameLang compiler, as a library. It touches no file, environment variable or process.
//! It brings its own stack, so any thread may call it.
//!
//! A game uses it through `gamelang-build`, and a person through the `gamelang` command.
//!
//! ```
//! let mut sources = gamelang::source::Sources::new();
//! sources.add("ball.gl", "component Position(Vec2)");
//! let compilation = gamelang::compile(&sources);
//! assert!(compilation.diagnostics.is_empty());
//! let rust = compilation.program.unwrap().rust(&sources);
//! assert!(rust.contains("pub struct Position(pub Vec2);"));
//! ```

mod bytecode;
mod check;
pub mod diagnostic;
pub mod diagram;
mod externs;
mod facts;
mod format;
mod graph;
#[doc(hidden)]
pub mod ide;
mod inspect;
pub mod load;
mod lower;
mod program;
mod rust;
mod schema;
pub mod source;
mod stack;
mod syntax;
#[cfg(test)]
mod tests;

pub use format::format;

use std::collections::HashSet;

use diagnostic::{Code, Diagnostic};
use facts::Facts;
use program::Program;
use rust::ForVm;
use source::Sources;
use stack::with_room;

/// What [`compile`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The errors and warnings, in the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// There if no diagnostic is an error.
    pub program: Option<Compiled>,
}

/// A program without errors, ready for a back end.
pub struct Compiled {
    core: Program,
    facts: Facts,
}

/// Checks a program, lowers it to the core and plans its loops.
pub fn compile(sources: &Sources) -> Compilation {
    compile_with(sources, false)
}

/// As [`compile`], but the program also keeps a trace as it runs: its input, events, transitions
/// and waits, and why a press or an event did nothing. The game itself is the same, to the bit.
pub fn compile_traced(sources: &Sources) -> Compilation {
    compile_with(sources, true)
}

/// The syntax tree as text, and the places of the comments, if there is no syntax error.
/// The formatter's proof compares them.
#[doc(hidden)]
pub fn printed_tree(sources: &Sources) -> Option<(String, Vec<source::Span>)> {
    with_room(|| {
        let (tree, errors) = syntax::parse(sources);
        errors.is_empty().then(|| {
            let printed = format!("{:?}", (&tree.declarations, &tree.marked));
            (printed, tree.comments.iter().map(|it| it.span).collect())
        })
    })
}

impl Compiled {
    /// The Rust module that a game includes. `sources` are those that were compiled.
    pub fn rust(&self, sources: &Sources) -> String {
        with_room(|| rust::generate(&self.core, &self.facts, sources, ForVm::Nothing))
    }

    /// The same for a game that depends on `gamelang-live`. It watches `path`, which is relative to
    /// the package.
    #[doc(hidden)]
    pub fn live_rust(&self, sources: &Sources, path: &str) -> String {
        with_room(|| rust::generate(&self.core, &self.facts, sources, ForVm::Live(path)))
    }

    /// Keeps the components in bevy's tables whose Rust names the host uses. It is asked only about
    /// those that would be stored elsewhere.
    #[doc(hidden)]
    pub fn keep_in_tables(&mut self, sources: &Sources, is_used: impl Fn(&str) -> bool) {
        if !self.facts.packed.is_empty() {
            let names = with_room(|| rust::component_names(&self.core, sources));
            self.facts.packed.retain(|it| !is_used(&names[*it]));
        }
    }

    /// The same program for `gamelang-vm`.
    #[doc(hidden)]
    pub fn bytecode(&self, sources: &Sources) -> gamelang_bytecode::Module {
        with_room(|| bytecode::compile(&self.core, &self.facts, sources))
    }

    /// That module with a function `externs`, which gives its externs as a `gamelang_vm::Host`.
    /// With it, one crate runs a program on both back ends against one host.
    #[doc(hidden)]
    pub fn rust_with_externs(&self, sources: &Sources) -> String {
        with_room(|| rust::generate(&self.core, &self.facts, sources, ForVm::Externs))
    }

    /// The name of that module's type `Program`, which gives way to a declaration of that name.
    #[doc(hidden)]
    pub fn rust_program_type(&self, sources: &Sources) -> String {
        with_room(|| rust::program_type(&self.core, sources))
    }

    /// The units in running order, each with its effects and its plan.
    pub fn inspect(&self, sources: &Sources) -> String {
        with_room(|| inspect::describe(&self.core, &self.facts, sources))
    }

    /// The program as it runs with no host: nothing is drawn, and using an extern is a fault.
    ///
    /// # Errors
    ///
    /// If the program stores extern values, which only its host can make.
    pub fn without_host(mut self) -> Result<Self, Box<Diagnostic>> {
        with_room(|| {
            lower::without_host(&mut self.core)?;
            self.facts = facts::infer(&self.core);
            Ok(self)
        })
    }

    /// The names of the `test` blocks, in the order declared.
    pub fn test_names(&self) -> Vec<&str> {
        self.core.tests().map(|test| test.name).collect()
    }
}

/// Dropping a tree recurses too.
impl Drop for Compiled {
    fn drop(&mut self) {
        with_room(|| drop(std::mem::take(&mut self.core)));
    }
}

impl std::fmt::Debug for Compiled {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Compiled").finish_non_exhaustive()
    }
}

fn compile_with(sources: &Sources, is_traced: bool) -> Compilation {
    let mut diagnostics = Vec::new();
    let program = with_room(|| run_passes(sources, is_traced, &mut diagnostics));
    if program.is_none() {
        diagnostics = with_room(|| {
            syntax::mend::refine(sources, diagnostics, |mended| {
                let mut found = Vec::new();
                run_passes(mended, is_traced, &mut found);
                found
            })
        });
    }
    // Only its author can act on a library's warnings.
    diagnostics.retain(|it| it.is_error() || sources.is_local(it.span.file));
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
    diagnostic::fold_repeats(&mut diagnostics, sources);
    Compilation {
        diagnostics,
        program,
    }
}

/// Every pass runs whatever the others find, so that one run reports all mistakes.
fn run_passes(
    sources: &Sources,
    is_traced: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Compiled> {
    let has_errors = |found: &[Diagnostic]| found.iter().any(Diagnostic::is_error);
    let (tree, found) = syntax::parse(sources);
    diagnostics.extend(found);
    let (mut checked, found) = check::check(sources, &tree);
    diagnostics.extend(found);
    if has_errors(diagnostics) {
        let found = facts::verify_sketch(&lower::sketch(checked, diagnostics));
        // Asking for `mut` is bad advice where a render system may not write at all.
        let forbidden: HashSet<_> = (found.iter())
            .filter(|it| it.code == Code::RENDER_CHANGES_GAME)
            .map(|it| it.span)
            .collect();
        diagnostics.retain(|it| it.code != Code::READ_ONLY || !forbidden.contains(&it.span));
        diagnostics.extend(found);
        return None;
    }
    checked.is_traced = is_traced;
    let core = lower::lower(checked, sources, diagnostics);
    let facts = facts::infer(&core);
    diagnostics.extend(facts::verify(&core, &facts));
    (!has_errors(diagnostics)).then_some(Compiled { core, facts })
}
