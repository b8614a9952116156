//! What metering needs to know of code before it rewrites it.

use std::collections::HashSet;

use crate::graph;
use crate::lower::script;
use crate::program::checked::*;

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
pub struct CallGraph {
    /// Each with whether it is recursive.
    pub callees_first: Vec<(usize, bool)>,
    pub frequencies: Vec<Frequency>,
}

impl CallGraph {
    pub fn of(program: &Program) -> Self {
        let functions = (program.functions.values()).map(|it| calls(program, &it.body));
        let archetypes = program.archetypes.values().map(|it| {
            let base = (it.base.iter()).map(|base| (node_of(program, base.0), Frequency::ONCE));
            let own = [calls(program, &it.base), calls(program, &it.attachments)];
            base.chain(own.concat()).collect()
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
            let callees = calls(program, &member.action);
            hand_on(&mut frequencies, Frequency::of(&member.trigger), &callees);
        }
        let callees = |node: usize| edges[node].iter().map(|(callee, _)| *callee);
        let mut callees_first = Vec::new();
        for group in graph::strongly_connected(edges.len(), callees) {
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

pub fn node_of(program: &Program, archetype: ArchetypeId) -> usize {
    program.functions.len() + archetype.index()
}

/// The functions and archetypes that the code calls, each with how often.
fn calls(program: &Program, code: &impl Tree<Checked>) -> Vec<(usize, Frequency)> {
    type Found = Vec<(usize, Frequency)>;

    fn search(program: &Program, node: Node<Checked>, mut frequency: Frequency, found: &mut Found) {
        match node {
            Node::Statement(it) => match &it.kind {
                StatementKind::While { body, .. } | StatementKind::For { body, .. }
                    if script::surely_waits(body) => {}
                StatementKind::While { .. } => frequency = Frequency::Unbounded,
                StatementKind::For { walk, .. } => {
                    frequency = frequency.times(constant_rounds(program, walk))
                }
                _ => {}
            },
            Node::Expr(it) => match &it.kind {
                ExprKind::Rule(_) => frequency = frequency.times(None),
                ExprKind::Sugar(Sugar::Script(it)) if matches!(**it, ScriptSugar::Hurry(..)) => {
                    frequency = Frequency::Unbounded;
                }
                ExprKind::Sugar(Sugar::SpawnWith {
                    archetype: Some((id, _)),
                    ..
                }) => found.push((node_of(program, *id), frequency)),
                _ => {}
            },
            Node::Call(call) => found.push((call.function.index(), frequency)),
            _ => {}
        }
        node.children(&mut |child| search(program, child, frequency, found));
    }

    let mut found = Vec::new();
    code.each_node(&mut |node| search(program, node, Frequency::ONCE, &mut found));
    found
}

/// What the code changes in place, which copies it if it is shared.
pub fn edits(code: &impl Tree<Checked>) -> HashSet<Origin> {
    /// The new value, if the node replaces all of a root.
    fn replacement(node: Node<'_, Checked>) -> Option<&Expr> {
        let (place, operator, value) = node.assignment()?;
        (operator.is_none() && place.steps.is_empty()).then_some(value)
    }

    let mut found = HashSet::new();
    for node in code.nodes_outside(|it| replacement(it).is_some()) {
        match node {
            Node::Place(place, Usage::Write) => found.extend(place.origin()),
            _ => found.extend(replacement(node).into_iter().flat_map(edits)),
        }
    }
    found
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
        ExprKind::Read(place) if let (Root::Constant(id), []) = (&place.root, &place.steps[..]) => {
            &program.constants[*id].value
        }
        _ => expr,
    }
}

/// Whether a second evaluation is cheap, declares nothing and gives the same.
pub fn is_repeatable(expr: &Expr) -> bool {
    use Builtin::{Abs, Ceil, Clamp, Floor, Len, Max, Min, Round, Truncate};
    expr.expressions().all(|expr| match &expr.kind {
        ExprKind::Int(_) | ExprKind::Long(_) | ExprKind::Float(_) | ExprKind::Double(_) => true,
        ExprKind::String(_) => true,
        ExprKind::SelfEntity | ExprKind::Read(_) | ExprKind::Unary(..) => true,
        ExprKind::Binary(Binary::Add, ..) => !expr.ty.has_length(),
        ExprKind::Binary(..) | ExprKind::Variant(..) | ExprKind::Record(_) => true,
        ExprKind::Builtin(Len | Abs | Min | Max | Clamp | Floor | Ceil | Round | Truncate, _) => {
            true
        }
        _ => false,
    })
}
