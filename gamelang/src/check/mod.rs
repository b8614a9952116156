//! From a syntax tree to a typed [`Program`].
//!
//! Checking goes on past an error: what was wrong becomes an `Invalid` type or expression, about
//! which nothing more is said. `declarations` has the order of the stages, and `body` checks code.

mod attributes;
mod body;
mod constants;
mod declarations;
mod defaults;
mod input;
mod lazy;
mod limits;
mod machines;
mod names;
mod parts;
pub mod recording;
mod rust_path;
mod suggest;
mod symbols;
#[cfg(test)]
mod tests;
mod types;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::diagnostic::{Code, Diagnostic};
use crate::evaluate;
use crate::program::checked::{
    ArchetypeId, ComponentId, EnumId, EventId, ExternId, Id, Part, Program, RecordId, TraitId,
    Type, UnitId,
};
use crate::source::{Sources, Span};
use crate::syntax::tree::{self, Tree};
use lazy::Lazy;
pub use parts::binding_name;
use suggest::{did_you_mean, meant, one_of, suggest};
use symbols::{Mapping, Owner, Slot, Symbol, TraitField};

/// Resolves and checks a whole program. The diagnostics are in the order of the source.
pub fn check(sources: &Sources, tree: &Tree) -> (Program, Vec<Diagnostic>) {
    let mut checker = Checker::new(sources);
    checker.check_declarations(tree);
    // A use that seems to be missing may be in code with an error.
    if !tree.has_errors && !checker.has_errors() {
        checker.diagnostics.append(&mut checker.unused_locals);
        checker.warn_of_unreachable_states();
        checker.warn_of_inactive_events();
        evaluate::fill_kits(&mut checker.program, sources, &checker.evaluated);
    }
    checker.check_marked(&tree.marked);
    let mut diagnostics = checker.diagnostics;
    attributes::silence(&mut diagnostics, checker.allowed);
    // Some text is checked for each of its uses, such as the states of an `in` block.
    let mut seen = HashSet::new();
    diagnostics.retain(|it| seen.insert((it.span, it.code, it.message.clone())));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    (checker.program, diagnostics)
}

/// The program so far, and what else is known of it.
struct Checker<'a> {
    sources: &'a Sources,
    program: Program,
    diagnostics: Vec<Diagnostic>,
    /// For each warning, the stretches of text in which it is allowed.
    allowed: HashMap<Code, Vec<Span>>,
    has_unreadable_declarations: bool,
    /// There only for an editor.
    recording: Option<RefCell<recording::Recording>>,

    /// With the place of each name that the program declares.
    symbols: HashMap<&'a str, (Symbol, Option<Span>)>,
    /// A system that could not be read has no unit.
    systems: HashMap<&'a str, Option<UnitId>>,
    methods: HashMap<RecordId, HashMap<&'a str, ExternId>>,
    owners: HashMap<Owner, defaults::Slots<'a>>,
    trait_fields: HashMap<TraitId, Rc<[TraitField]>>,
    archetype_tags: HashMap<ComponentId, ArchetypeId>,
    /// The tags that only an archetype declares.
    bare_tags: HashSet<ComponentId>,
    archetype_parts: HashMap<ArchetypeId, Vec<Part>>,
    /// The tags of the archetypes of which a component or a base is unknown.
    partial_archetypes: HashSet<ComponentId>,
    /// The action that raises each input event.
    event_actions: HashMap<EventId, usize>,
    /// The built-in enum of `direction` actions.
    direction: EnumId,
    machines: machines::Machines<'a>,

    /// One for each written constant, whose value goes into the program.
    constants: Vec<Lazy<&'a tree::Constant, ()>>,
    evaluated: evaluate::Cache,
    /// The type that each wrapper wraps.
    wrappers: HashMap<RecordId, Lazy<&'a tree::Type, Type>>,
    /// How many declarations are waiting for the one that is being checked.
    chain_length: usize,
    copied_defaults: usize,
    is_tick_rate_known: bool,

    /// Whether each declared type can be a key, as far as anyone has asked.
    keys: HashMap<Type, bool>,
    required_keys: Vec<(Type, Span)>,
    /// Each `raise` without `to` in code that has a `self`.
    broadcasts: Vec<(EventId, Span)>,
    /// The events that some `raise` names.
    raised: HashSet<EventId>,
    /// Warnings that hold only if the program has no error.
    unused_locals: Vec<Diagnostic>,
    dropped: Vec<body::Dropped>,
}

impl<'a> Checker<'a> {
    fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            program: Program::default(),
            diagnostics: Vec::new(),
            allowed: HashMap::new(),
            has_unreadable_declarations: false,
            recording: None,
            symbols: HashMap::new(),
            systems: HashMap::new(),
            methods: HashMap::new(),
            owners: HashMap::new(),
            trait_fields: HashMap::new(),
            archetype_tags: HashMap::new(),
            bare_tags: HashSet::new(),
            archetype_parts: HashMap::new(),
            partial_archetypes: HashSet::new(),
            event_actions: HashMap::new(),
            direction: EnumId::new(0),
            machines: machines::Machines::default(),
            constants: Vec::new(),
            evaluated: evaluate::Cache::default(),
            wrappers: HashMap::new(),
            chain_length: 0,
            copied_defaults: 0,
            is_tick_rate_known: false,
            keys: HashMap::new(),
            required_keys: Vec::new(),
            broadcasts: Vec::new(),
            raised: HashSet::new(),
            unused_locals: Vec::new(),
            dropped: Vec::new(),
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// The place of this keyword, if it is the last thing before `span`.
    fn keyword_before(&self, span: Span, keyword: &str) -> Option<Span> {
        let before = self.sources.text(span.file)[..span.start as usize].trim_end();
        Some(Span {
            start: before.strip_suffix(keyword)?.len() as u32,
            end: before.len() as u32,
            ..span
        })
    }

    /// Whether any error has been reported, by the parser too as far as the tree shows.
    fn has_errors(&self) -> bool {
        self.has_unreadable_declarations || self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
