//! From a syntax tree to a typed [`Program`].
//!
//! Checking goes on past an error: what was wrong becomes an `Invalid` type or expression, about
//! which nothing more is said. `declarations` has the order of the stages, and `body` checks code.

mod attributes;
mod body;
mod build;
mod constants;
mod declarations;
mod defaults;
mod generics;
mod input;
mod lazy;
mod libraries;
mod limits;
mod lint;
mod machines;
mod namespace;
mod parts;
mod prelude;
mod queries;
mod reach;
pub mod recording;
mod relations;
mod report;
mod resolve;
mod rust_path;
mod scripts;
mod slots;
mod suggest;
mod symbols;
#[cfg(test)]
mod tests;
mod types;
mod visibility;

use std::cell::RefCell;
use std::rc::Rc;

use prelude::*;
pub use queries::binding_name;
use report::Report;

/// Resolves and checks a whole program. The diagnostics are in the order of the source.
pub fn check(sources: &Sources, tree: &tree::Tree) -> (Program, Vec<Diagnostic>) {
    let mut checker = Checker::new(sources);
    declarations::check(&mut checker, tree);
    let is_valid = !tree.has_errors && !checker.diagnostics.has_errors();
    if is_valid {
        checker.fill_kits();
        checker.complete_instances();
        checker.settle_scripts();
    }
    if is_valid && !checker.diagnostics.has_errors() {
        reach::keep_reached(&mut checker);
    }
    let (program, mut sink) = (checker.program, checker.diagnostics);
    // A use that seems to be missing may be in code with an error.
    if is_valid {
        let (transitions, raised) = (checker.transitions, &checker.lints.raised);
        transitions.warn_of_unreachable_states(&program, &mut sink);
        transitions.warn_of_inactive_events(&program, &checker.actions, raised, &mut sink);
        checker.lints.warn_of_unused_locals(&mut sink);
    }
    attributes::check_marked(&tree.marked, &mut sink);
    visibility::explain_unknown_names(&checker.symbols, sources, &mut sink);
    (program, sink.finish())
}

/// The program so far, and the tables that say what else is known of it.
///
/// Each table owns its state. The checker's own methods are those that need several, and that may
/// call each other in any order, since a name can be used before it is declared: they resolve
/// names and types, and give constants and defaults.
struct Checker<'a> {
    sources: &'a Sources,
    program: Program,
    diagnostics: Diagnostics,
    symbols: symbols::SymbolTable<'a>,
    slots: slots::Slots<'a>,
    archetypes: parts::Archetypes,
    trait_fields: Arena<TraitId, Rc<[declarations::TraitField]>>,
    actions: input::Actions,
    states: machines::StateTree<'a>,
    transitions: machines::Transitions,
    on_demand: lazy::OnDemand<'a>,
    copies: limits::CopyBudget,
    keys: types::Keys,
    generics: generics::Generics,
    containment: declarations::Containment,
    indexers: declarations::Indexers<'a>,
    scripts: scripts::Scripts,
    lints: lint::Lints,
    /// There only for an editor.
    recording: Option<RefCell<recording::Recording>>,
}

impl<'a> Checker<'a> {
    fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            program: Default::default(),
            diagnostics: Default::default(),
            symbols: symbols::SymbolTable::new(sources),
            slots: Default::default(),
            archetypes: Default::default(),
            trait_fields: Default::default(),
            actions: Default::default(),
            states: Default::default(),
            transitions: Default::default(),
            on_demand: Default::default(),
            copies: Default::default(),
            keys: Default::default(),
            generics: Default::default(),
            containment: Default::default(),
            indexers: Default::default(),
            scripts: Default::default(),
            lints: Default::default(),
            recording: None,
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.report(diagnostic);
    }

    fn emit(&mut self, code: Code, span: Span, message: impl Into<String>) -> Report<'_> {
        self.diagnostics.emit(code, span, message)
    }
}
