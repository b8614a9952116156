//! What metering needs to know of code before it rewrites it.

use std::collections::HashSet;

use crate::graph;
use crate::program::checked::{
    Binary, Block, Builtin, Call, Checked, ComponentId, Expr, ExprKind, Id, LocalId, OwnMachine,
    Place, Program, ResourceId, Root, Statement, StatementKind, Sugar, Trigger, Unary, UnitKind,
    Walk,
};
use crate::program::visit::{Usage, Visit, read};

/// How often code can run for one entity, in one system and its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frequency {
    /// At most so many times.
    Few(u32),
    /// For each event. The runtime bounds their number.
    Queued,
    Looped,
    /// In a `while` or a recursion, which has no set number of rounds.
    Unbounded,
}

impl Frequency {
    const ONCE: Self = Self::Few(1);
    const MOST_FEW: u32 = 64;

    pub fn of(trigger: &Trigger) -> Self {
        match trigger {
            Trigger::Event { .. } => Self::Queued,
            _ => Self::ONCE,
        }
    }

    /// That of a loop's body, given its rounds if they are constant.
    pub fn times(self, rounds: Option<u32>) -> Self {
        match (self, rounds.filter(|it| *it <= Self::MOST_FEW)) {
            (Self::Few(outer), Some(rounds)) if outer * rounds <= Self::MOST_FEW => {
                Self::Few(outer * rounds)
            }
            (Self::Queued, Some(0 | 1)) => self,
            _ => self.max(Self::Looped),
        }
    }

    fn within(self, caller: Self) -> Self {
        match self {
            Self::Few(rounds) => caller.times(Some(rounds)),
            _ => self.max(caller),
        }
    }
}

/// The graph of calls. Its nodes are the functions and then the archetypes.
pub struct Survey {
    /// Each with whether it is recursive.
    pub callees_first: Vec<(usize, bool)>,
    pub frequencies: Vec<Frequency>,
}

impl Survey {
    pub fn of(program: &Program) -> Self {
        let calls = |visit: &dyn Fn(&mut Calls)| {
            let mut calls = Calls {
                program,
                frequency: Frequency::ONCE,
                found: Vec::new(),
            };
            visit(&mut calls);
            calls.found
        };
        let functions =
            (program.functions.values()).map(|it| calls(&|calls| calls.block(&it.body)));
        let archetypes = program.archetypes.values().map(|archetype| {
            calls(&|calls| {
                if let Some((base, arguments)) = &archetype.base {
                    calls.note(program.functions.len() + base.index());
                    arguments.iter().for_each(|(_, value)| calls.expr(value));
                }
                (archetype.attachments.iter()).for_each(|it| read::walk(calls, it));
            })
        });
        let edges = Vec::from_iter(functions.chain(archetypes));

        let mut frequencies = vec![Frequency::ONCE; edges.len()];
        let hand_on = |frequencies: &mut [Frequency], caller, callees: &[(usize, Frequency)]| {
            for &(callee, frequency) in callees {
                frequencies[callee] = frequencies[callee].max(frequency.within(caller));
            }
        };
        for unit in program.units.values() {
            if let UnitKind::Handler(_, function) = unit.kind {
                frequencies[function.index()] = Frequency::Queued;
            }
        }
        for member in program.states.values().flat_map(|state| &state.members) {
            let callees = calls(&|calls| calls.block(&member.action));
            hand_on(&mut frequencies, Frequency::of(&member.trigger), &callees);
        }
        let callees = |node: usize| edges[node].iter().map(|(callee, _)| *callee);
        let mut callees_first = Vec::new();
        for group in graph::groups(edges.len(), callees) {
            let is_cycle = group.len() > 1 || callees(group[0]).any(|it| it == group[0]);
            callees_first.extend(group.into_iter().map(|node| (node, is_cycle)));
        }
        for &(node, is_recursive) in callees_first.iter().rev() {
            if is_recursive {
                frequencies[node] = Frequency::Unbounded;
            }
            let own = frequencies[node];
            hand_on(&mut frequencies, own, &edges[node]);
        }
        Self {
            callees_first,
            frequencies,
        }
    }
}

struct Calls<'a> {
    program: &'a Program,
    frequency: Frequency,
    found: Vec<(usize, Frequency)>,
}

impl Calls<'_> {
    fn note(&mut self, callee: usize) {
        self.found.push((callee, self.frequency));
    }
}

impl Visit<Checked> for Calls<'_> {
    fn statement(&mut self, statement: &Statement) {
        let outer = self.frequency;
        match &statement.kind {
            StatementKind::While { .. } => self.frequency = Frequency::Unbounded,
            StatementKind::For { walk, .. } => {
                self.frequency = outer.times(constant_rounds(self.program, walk));
            }
            _ => {}
        }
        read::walk_statement(self, statement);
        self.frequency = outer;
    }

    fn expr(&mut self, expr: &Expr) {
        let outer = self.frequency;
        match &expr.kind {
            ExprKind::Rule(_) => self.frequency = outer.times(None),
            ExprKind::Sugar(Sugar::SpawnWith {
                archetype: Some((id, _)),
                ..
            }) => self.note(self.program.functions.len() + id.index()),
            _ => {}
        }
        read::walk_expr(self, expr);
        self.frequency = outer;
    }

    fn call(&mut self, call: &Call) {
        self.note(call.function.index());
        read::walk_call(self, call);
    }
}

/// What a place starts at, whichever entity's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Local(LocalId),
    Resource(ResourceId),
    Component(ComponentId),
    Machine,
}

impl Origin {
    pub fn of(place: &Place) -> Option<Self> {
        match place.root {
            Root::Local(local) => Some(Self::Local(local)),
            Root::Resource(resource) => Some(Self::Resource(resource)),
            Root::Component { component, .. } => Some(Self::Component(component)),
            Root::Sugar(OwnMachine) => Some(Self::Machine),
            Root::Constant(_) | Root::Value(_) | Root::OneOf { .. } => None,
        }
    }
}

/// What a body changes in place, which copies it if it is shared.
#[derive(Default)]
pub struct Edits(pub HashSet<Origin>);

impl Edits {
    pub fn of(body: &Block) -> Self {
        let mut edits = Self::default();
        edits.block(body);
        edits
    }
}

impl Visit<Checked> for Edits {
    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Assign {
                place,
                operator: None,
                value,
            } if place.steps.is_empty() => self.expr(value),
            _ => read::walk_statement(self, statement),
        }
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        (self.0).extend(Origin::of(place).filter(|_| usage == Usage::Write));
        read::walk_place(self, place, usage);
    }
}

pub fn constant_rounds(program: &Program, walk: &Walk) -> Option<u32> {
    let rounds = match walk {
        Walk::Range {
            start,
            end,
            inclusive,
            ..
        } => {
            constant(program, end)?.checked_sub(constant(program, start)?)? + i64::from(*inclusive)
        }
        Walk::List { list, .. } => match &resolved(program, list).kind {
            ExprKind::List(elements) => i64::try_from(elements.len()).ok()?,
            _ => return None,
        },
        Walk::Entities { .. } | Walk::Map { .. } => return None,
    };
    u32::try_from(rounds.max(0)).ok()
}

/// The value of a literal or a named constant, or of its negation.
pub fn constant(program: &Program, expr: &Expr) -> Option<i64> {
    match &resolved(program, expr).kind {
        ExprKind::Int(value) => Some(i64::from(*value)),
        ExprKind::Unary(Unary::Negate, operand) => Some(-constant(program, operand)?),
        _ => None,
    }
}

fn resolved<'a>(program: &'a Program, expr: &'a Expr) -> &'a Expr {
    match &expr.kind {
        ExprKind::Read(place) => match place.root {
            Root::Constant(id) if place.steps.is_empty() => &program.constants[id].value,
            _ => expr,
        },
        _ => expr,
    }
}

/// Whether a second evaluation is cheap, declares nothing and gives the same.
pub fn is_repeatable(expr: &Expr) -> bool {
    struct Test(bool);

    impl Visit<Checked> for Test {
        fn expr(&mut self, expr: &Expr) {
            self.0 &= match &expr.kind {
                ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::String(_) => true,
                ExprKind::SelfEntity | ExprKind::Read(_) | ExprKind::Unary(..) => true,
                ExprKind::Binary(Binary::Add, ..) => !expr.ty.has_length(),
                ExprKind::Binary(..) | ExprKind::Variant(..) | ExprKind::Record(_) => true,
                ExprKind::Builtin(builtin, _) => {
                    use Builtin::{Abs, Ceil, Clamp, Floor, Len, Max, Min, Round, Truncate};
                    matches!(
                        builtin,
                        Len | Abs | Min | Max | Clamp | Floor | Ceil | Round | Truncate
                    )
                }
                _ => false,
            };
            read::walk_expr(self, expr);
        }
    }

    let mut test = Test(true);
    test.expr(expr);
    test.0
}
