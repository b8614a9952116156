//! Machines become plain functions over their records.
//!
//! Every function works on absolute places: the resource, or the component of `self`, and steps
//! from there. So a `machine type` gets its functions once for each place that runs it.
//!
//! | Module | Writes |
//! | --- | --- |
//! | `storage` | the hidden fields |
//! | `construct` | the value of states that are about to be entered |
//! | `routines` | entering, leaving, suspending and resuming |
//! | `transition`, `stack` | `->` |
//! | `turns`, `actions`, `hearing` | a step, and hearing an event |
//! | `outside` | the passes, the start, `goto` and `add` |
//! | `trace` | what a traced program tells of its transitions |
//! | `refusals` | and of the events and `goto`s that it does not take |

mod actions;
mod construct;
mod dependence;
mod hearing;
mod limit;
mod outside;
mod redirect;
mod refusals;
mod routines;
mod stack;
mod storage;
mod trace;
mod transition;
mod turns;

use std::collections::{HashMap, HashSet};

pub use limit::limit_runs;

use super::build::{self, Draft};
use crate::program::checked::{
    Arena, Call, ComponentId, Expr, ExprKind, FunctionId, MachineId, MachineKind, Place, Program,
    Root, StateId, Statement, Step, Trigger, Type,
};
use crate::source::Span;

/// What lowering knows about the machines, and the functions that it has made for them so far.
pub struct Machines {
    hidden: Arena<StateId, storage::Hidden>,
    /// The defaults and durations that can be computed only once the entity exists.
    need_entity: HashSet<(StateId, Slot)>,
    routines: HashMap<(Holders, routines::Routine, StateId), Vec<Statement>>,
    hearing: hearing::Hearing,
    /// The tags of the archetypes that are `in` each state.
    ending_tags: HashMap<StateId, Vec<ComponentId>>,
    /// By parent: the function that exits one of its suspended children, if any has an exit.
    covered_exits: HashMap<(Holders, StateId), Option<FunctionId>>,
    requests: HashMap<outside::Request, FunctionId>,
    /// For tracing, by root: the function that names the active state.
    state_names: HashMap<(Holders, StateId), FunctionId>,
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
            covered_exits: HashMap::new(),
            need_entity: dependence::on_entity(program),
            hidden: storage::add_hidden_fields(program),
            routines: HashMap::new(),
            requests: HashMap::new(),
            state_names: HashMap::new(),
        }
    }
}

/// From the place of a state's parent to the state's own, which exists only while it is active.
pub fn active_child(program: &Program, parent: Place, child: StateId) -> Place {
    let (field, children) = program.states[parent_of(program, child)]
        .layout
        .children
        .expect("it has a child");
    let record = Type::Record(program.states[child].record);
    parent
        .then(Step::Field(field), Type::Enum(children))
        .then(Step::Variant(variant_of(program, child)), record)
}

/// The same for a child that a timed transition leads to, if the parent can have one.
pub fn coming_child(program: &Program, parent: Place, child: StateId) -> Option<Place> {
    let state = &program.states[parent_of(program, child)];
    let children = Type::Enum(state.layout.children?.1);
    let mut fields = program.records[state.record].fields.iter();
    let next = fields.position(|it| it.header.synthetic && it.header.name == storage::NEXT)?;
    let record = Type::Record(program.states[child].record);
    let place = parent
        .then(Step::Field(next), children.clone().optional())
        .then(Step::Unwrap, children)
        .then(Step::Variant(variant_of(program, child)), record);
    Some(place)
}

/// Something that is computed when a state is entered.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Default(usize),
    Durations,
}

/// The states and fields that lead to a running value. Other machines have none.
type Holders = Vec<(StateId, usize)>;

/// A machine at one place: a resource, a component of `self`, or a field that a state runs.
#[derive(Clone)]
struct Instance {
    root: StateId,
    place: Place,
    /// The path by which a program would name it.
    name: String,
    holders: Holders,
    has_self: bool,
}

impl Instance {
    /// The game-wide machine, or the machine component of `self`.
    fn of(program: &Program, machine: MachineId) -> Self {
        let machine = &program.machines[machine];
        let span = machine.header.span;
        let place = match machine.kind {
            MachineKind::GameWide(resource, _) => Place::new(
                Root::Resource(resource),
                Type::Record(program.resources[resource].record),
                span,
            ),
            MachineKind::Component(component, _) => {
                build::component(program, build::self_entity(span), component)
            }
            MachineKind::Value => unreachable!("a value is reached through its holder"),
        };
        Self {
            root: machine.root,
            place,
            name: machine.header.name.clone(),
            holders: Vec::new(),
            has_self: matches!(machine.kind, MachineKind::Component(..)),
        }
    }

    /// The value that one of this machine's states runs.
    fn value(&self, program: &Program, holder: StateId, field: usize, machine: MachineId) -> Self {
        let header = &program.records[program.states[holder].record].fields[field].header;
        Self {
            root: program.machines[machine].root,
            place: self.field(program, holder, field, header.span),
            name: format!("{}.{}", self.name_of(program, holder), header.name),
            holders: [&self.holders[..], &[(holder, field)]].concat(),
            has_self: self.has_self,
        }
    }

    /// All the values that a state runs, each with the span of its `run`.
    fn values(&self, program: &Program, holder: StateId) -> Vec<(Self, Span)> {
        let members = program.states[holder].members.iter();
        let values = members.filter_map(|member| match member.trigger {
            Trigger::Run { field, machine } => {
                Some((self.value(program, holder, field, machine), member.span))
            }
            _ => None,
        });
        values.collect()
    }

    fn name_of(&self, program: &Program, state: StateId) -> String {
        let below = program.state_path(state).into_iter().skip(1);
        below.fold(self.name.clone(), |path, state| {
            path + "." + &program.states[state].header.name
        })
    }

    /// The record of a state that is active or suspended.
    fn state(&self, program: &Program, state: StateId, span: Span) -> Place {
        let Some(parent) = program.states[state].parent else {
            return Place {
                span,
                ..self.place.clone()
            };
        };
        let place = self.state(program, parent, span);
        match program.states[parent].layout.covered {
            Some(_) => place.then(
                Step::Kept(variant_of(program, state)),
                Type::Record(program.states[state].record),
            ),
            None => active_child(program, place, state),
        }
    }

    fn field(&self, program: &Program, state: StateId, field: usize, span: Span) -> Place {
        let ty = program.records[program.states[state].record].fields[field]
            .ty
            .clone();
        self.state(program, state, span)
            .then(Step::Field(field), ty)
    }

    /// The enum that holds a parent's active child.
    fn child(&self, program: &Program, parent: StateId, span: Span) -> Place {
        let (field, _) = program.states[parent]
            .layout
            .children
            .expect("it is a parent");
        self.field(program, parent, field, span)
    }

    /// The list of a parent's suspended children, if it can have any.
    fn covered(&self, program: &Program, parent: StateId, span: Span) -> Option<Place> {
        Some(self.field(
            program,
            parent,
            program.states[parent].layout.covered?,
            span,
        ))
    }

    fn progress(&self, program: &Program, span: Span) -> Option<Place> {
        Some(self.field(
            program,
            self.root,
            program.states[self.root].layout.progress?,
            span,
        ))
    }

    /// Whether a state is its parent's active child.
    fn is_active(&self, program: &Program, state: StateId, span: Span) -> Expr {
        build::exists(active_child(
            program,
            self.state(program, parent_of(program, state), span),
            state,
        ))
    }

    fn draft(&self, name: String, span: Span) -> Draft {
        Draft {
            has_self: self.has_self,
            ..Draft::new(name, span)
        }
    }

    /// A call of one of this machine's functions from another.
    fn call(&self, function: FunctionId, arguments: Vec<Expr>, span: Span) -> Call {
        build::call(
            function,
            arguments,
            self.has_self.then(|| build::self_entity(span)),
        )
    }

    fn invoke(&self, function: FunctionId, span: Span) -> Statement {
        let call = self.call(function, Vec::new(), span);
        build::evaluate(Expr::new(ExprKind::Call(call), Type::Nothing, span))
    }
}

fn parent_of(program: &Program, child: StateId) -> StateId {
    program.states[child].parent.expect("it is not a root")
}

/// A child's variant in its parent's enum.
fn variant_of(program: &Program, child: StateId) -> usize {
    let siblings = &program.states[parent_of(program, child)].children;
    siblings
        .binary_search(&child)
        .expect("a parent lists its children")
}

/// The states from the root down to `state`, and on through default children.
fn path_through(program: &Program, state: StateId) -> Vec<StateId> {
    let default = |state: &StateId| program.states[*state].default_child;
    let mut path = program.state_path(state);
    path.extend(std::iter::successors(default(&state), default));
    path
}

/// A state and all those inside it.
fn subtree(program: &Program, state: StateId) -> Vec<StateId> {
    let below = program.states[state]
        .children
        .iter()
        .flat_map(|child| subtree(program, *child));
    std::iter::once(state).chain(below).collect()
}
