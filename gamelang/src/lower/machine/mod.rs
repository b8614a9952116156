//! Machines become plain functions over their records.
//!
//! A step or an event goes down the active states in nested [`Borrow`]s, and each state's members
//! stand in its arm. The functions of a game-wide machine name its resource, and those of a
//! component name `self`. Those of a `machine type` are written once, and take the value as a `mut`
//! parameter. Where one can reach its value in another way, `aliasing` makes a copy that names it.
//!
//! | Module | Writes |
//! | --- | --- |
//! | `storage` | the hidden fields |
//! | `emitter` | the places of states, and functions and their calls |
//! | `construct` | the value of states that are about to be entered |
//! | `routines` | entering, leaving, suspending and resuming |
//! | `transition`, `stack` | `->` |
//! | `turns`, `actions`, `hearing` | a step, and hearing an event |
//! | `outside` | the passes, the start, `goto` and `add` |
//! | `trace` | what a traced program tells of its transitions, and of what it does not take |
//!
//! [`Borrow`]: crate::program::Borrow

mod actions;
mod construct;
mod dependence;
mod emitter;
mod hearing;
mod outside;
mod redirect;
mod routines;
mod stack;
mod storage;
mod trace;
mod transition;
mod turns;

use std::collections::{HashMap, HashSet};

pub use self::construct::at_least_one;
use crate::program::checked::*;

/// What lowering knows about the machines, and the functions that it has made for them so far.
pub struct Machines {
    hidden: Arena<StateId, storage::Hidden>,
    /// The defaults and durations that can be computed only once the entity exists.
    need_entity: HashSet<dependence::Slot>,
    hearing: hearing::Hearing,
    /// The tags of the archetypes that are `in` each state.
    ending_tags: HashMap<StateId, Vec<ComponentId>>,
    routines: HashMap<(routines::Routine, StateId), routines::Form>,
    functions: HashMap<(emitter::Purpose, StateId), FunctionId>,
}

impl Machines {
    /// Adds the hidden fields to the program, whose code must not have been lowered yet.
    pub fn prepare(program: &mut Program) -> Self {
        let mut ending_tags = HashMap::<_, Vec<_>>::new();
        for archetype in program.archetypes.values() {
            for &state in &archetype.ends_with {
                ending_tags.entry(state).or_default().push(archetype.tag);
            }
        }
        Self {
            hearing: hearing::Hearing::of(program),
            ending_tags,
            need_entity: dependence::on_entity(program),
            hidden: storage::add_hidden_fields(program),
            routines: HashMap::new(),
            functions: HashMap::new(),
        }
    }
}

/// A state's path without its machine's name, as in `.Options`.
fn path_below_root(program: &Program, state: StateId) -> &str {
    let machine = &program.machines[program.states[state].machine];
    &program.path_name(state)[machine.header.name.len()..]
}

fn parent_of(program: &Program, child: StateId) -> StateId {
    program.states[child].parent.expect("it is not a root")
}

/// A state and all those inside it.
fn subtree(program: &Program, state: StateId) -> Vec<StateId> {
    let children = program.states[state].children.iter();
    let below = children.flat_map(|child| subtree(program, *child));
    std::iter::once(state).chain(below).collect()
}

fn transition_of(statement: &Statement) -> Option<&Transition> {
    match &statement.kind {
        StatementKind::Sugar(SugarStatement::Transition(transition)) => Some(transition),
        _ => None,
    }
}

/// The targets of a member's timed transitions.
fn timed_targets(member: &Member) -> impl Iterator<Item = &Target> {
    (member.action.statements()).filter_map(|it| match transition_of(it)? {
        Transition::To { target, over } => over.is_some().then_some(target),
        Transition::Back(_) => None,
    })
}
