//! Systems, handlers, machines and tests as things that run, and the order in which they do.

use gamelang_builtins::schema::Period;

use super::checked::Fragment;
use super::*;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Unit<S: Stage = Core> {
    /// Keys are like `travel`, `machine Brain`, `test …`, and `on Hit 2`, which has its position
    /// among that event's handlers, from 1.
    pub header: Header,
    pub kind: UnitKind,
    /// Its `in`s, as one `Boolean` without locals that cannot fault. Lowering adds `periods` to it.
    pub gate: Option<Expr<S>>,
    /// One for each `every`.
    pub periods: Vec<Period>,
    /// The component list of a unit that runs for entities.
    pub selection: Option<Selection>,
    /// A machine's `if`. That of a system or a handler is the first statement of its function.
    pub condition: S::Written<Option<Fragment>>,
    pub before: Vec<(UnitId, Span)>,
    pub after: Vec<(UnitId, Span)>,
    pub raises: Option<Declared<EventId>>,
    pub adds: Option<Declared<ComponentId>>,
    pub removes: Option<Declared<ComponentId>>,
}

impl Unit<Checked> {
    /// A unit without clauses.
    pub fn new(header: Header, kind: UnitKind) -> Self {
        Self {
            header,
            kind,
            gate: None,
            periods: Vec::new(),
            selection: None,
            condition: None,
            before: Vec::new(),
            after: Vec::new(),
            raises: None,
            adds: None,
            removes: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    System(Phase, FunctionId),
    /// The function of an event's handler takes the event.
    Handler(Signal, FunctionId),
    Machine(MachineId),
    /// Those that `start` has made of this script.
    Script(FunctionId),
    Test(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Startup,
    Tick,
    Render,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    Event(EventId),
    /// Added by lowering, to cancel scripts. It runs ahead of the next two, and so may run twice.
    Cancel,
    Despawn,
    Cleanup,
}

/// A written `raises`, `adds` or `removes` clause. A variant stands for its switch.
#[derive(Clone, Debug)]
pub struct Declared<T> {
    pub items: Vec<T>,
    pub span: Span,
}

/// A component list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub with: Vec<Part>,
    pub without: Vec<Part>,
}

/// What of a [`Selection`] depends only on which components an entity stores. Lowering tests
/// variants and states in code. Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Filter {
    pub all: Vec<ComponentId>,
    pub none: Vec<ComponentId>,
    /// At least one of each list.
    pub any: Vec<Vec<ComponentId>>,
}

/// One way in which a unit runs. A machine has one to step and one for each event that it hears.
/// It counts as a run of the unit whenever its gate holds.
#[derive(Clone, Debug)]
pub struct Pass<S: Stage = Core> {
    pub unit: UnitId,
    pub gate: Option<Expr<S>>,
    pub audience: Audience,
    /// One turn. It gives nothing, and takes the event if the pass hears one.
    pub function: FunctionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// One turn without `self`, whoever an event is addressed to.
    Once,
    /// One turn without `self`, unless an event is addressed to an entity.
    GameWide,
    /// A turn for each living entity that passes the filter. For an addressed event or a death,
    /// only for that entity.
    Entities(FilterId),
    /// The same for an event, but one that is addressed also reaches those whose
    /// [`Schedule::owner`] is its target.
    Owned(FilterId),
}

impl Audience {
    pub fn filter(self) -> Option<FilterId> {
        match self {
            Self::Entities(filter) | Self::Owned(filter) => Some(filter),
            Self::Once | Self::GameWide => None,
        }
    }
}

/// The passes in running order. After each, its `add`s and `remove`s are applied.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// Installs each game-wide machine, then enters each. The queue waits for the last of them.
    pub boot: Vec<PassId>,
    /// The queue is worked off after each of these and of `tick`.
    pub startup: Vec<PassId>,
    pub tick: Vec<PassId>,
    pub render: Vec<PassId>,
    /// For each event, its handlers and then its machines. All gates are judged first.
    pub listeners: Arena<EventId, Vec<PassId>>,
    pub despawn: Vec<PassId>,
    pub cleanup: Vec<PassId>,
    /// Has a field for each system with an `in` and an `every`: the ticks in which the `in` failed.
    pub idle_ticks: Option<ResourceId>,
    /// Each script's unit, with the component that holds the `age` and the `frame` of one that is
    /// started.
    pub started: Vec<(UnitId, ComponentId)>,
    /// Wraps how many steps an entity will sleep through. A step that uses it first does so in
    /// `if sleep > 0 { sleep -= 1; return }`, and no code reaches another entity's.
    pub sleep: Option<ComponentId>,
    /// Wraps a handle, and is only ever spawned. Its entity is [`Death::Ended`] in the moment that
    /// the other dies, and has the earlier notice of death.
    pub owner: Option<ComponentId>,
}

/// A `test` block.
#[derive(Clone, Copy, Debug)]
pub struct Test<'a, S: Stage = Core> {
    pub name: &'a str,
    pub unit: &'a Unit<S>,
    pub function: FunctionId,
}

impl<S: Stage> Program<S> {
    /// The items of a component list, as a program would write them.
    pub fn selection_names(&self, selection: &Selection) -> Vec<String> {
        let name = |part: &Part| self.part_name(*part).to_owned();
        let barred = selection.without.iter().map(|it| format!("!{}", name(it)));
        selection.with.iter().map(name).chain(barred).collect()
    }

    /// In the order declared.
    pub fn tests(&self) -> impl Iterator<Item = Test<'_, S>> {
        self.units.values().filter_map(|unit| {
            let UnitKind::Test(function) = unit.kind else {
                return None;
            };
            let name = unit.header.name.strip_prefix("test ")?;
            Some(Test {
                name,
                unit,
                function,
            })
        })
    }
}
