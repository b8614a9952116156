//! Which code waits, and what each script must be told when it is resumed.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::graph;
use crate::program::checked::*;

/// What a script does, by itself or in the scripts that it calls.
#[derive(Clone, Default)]
pub struct Needs {
    pub has_timers: bool,
    pub has_cleanup: bool,
    pub hurries: bool,
    pub events: BTreeSet<EventId>,
    /// Something calls it from inside a `hurry`.
    pub is_hurried: bool,
}

impl Needs {
    pub fn of<'a>(
        code: &impl Tree<Checked>,
        callee: impl Fn(FunctionId) -> Option<&'a Self>,
    ) -> Self {
        let mut needs = Self::default();
        for statement in code.statements() {
            if let StatementKind::Sugar(sugar) = &statement.kind {
                needs.has_timers |= matches!(sugar, SugarStatement::Wait(Wait::Ticks(_)));
                needs.has_cleanup |= matches!(sugar, SugarStatement::Cleanup(_));
            }
        }
        for expr in code.expressions() {
            match sugar(expr) {
                Some(ScriptSugar::Hurry(..)) => needs.hurries = true,
                Some(ScriptSugar::Hear { event, .. }) => drop(needs.events.insert(*event)),
                _ => {}
            }
        }
        for inner in callees(code).filter_map(callee) {
            needs.has_timers |= inner.has_timers;
            needs.has_cleanup |= inner.has_cleanup;
            needs.hurries |= inner.hurries;
            needs.events.extend(&inner.events);
        }
        needs
    }

    /// Whether it is resumed for anything but steps.
    pub fn is_cued(&self) -> bool {
        self.hurries || self.is_hurried || !self.events.is_empty()
    }
}

/// The declared scripts, each after those that it calls.
pub fn scripts(program: &Program) -> Vec<(FunctionId, Needs)> {
    let functions = &program.functions;
    if functions.values().all(|it| it.script.is_none()) {
        return Vec::new();
    }
    let called = |id| callees(&functions[FunctionId::new(id)].body).map(Id::index);
    let groups = graph::strongly_connected(functions.len(), called).into_iter();
    let order = groups.flatten().map(FunctionId::new);
    let order = Vec::from_iter(order.filter(|it| functions[*it].script.is_some()));

    let members = program.states.values().flat_map(|it| &it.members);
    let bodies = (functions.values().map(|it| &it.body)).chain(members.map(|it| &it.action));
    let mut hurried = HashSet::new();
    for sugar in bodies.flat_map(Tree::expressions).filter_map(sugar) {
        if let ScriptSugar::Hurry(_, body) = sugar {
            hurried.extend(callees(body));
        }
    }
    for id in order.iter().rev() {
        if hurried.contains(id) {
            hurried.extend(callees(&functions[*id].body));
        }
    }

    let mut known = HashMap::new();
    for &id in &order {
        let mut needs = Needs::of(&functions[id].body, |callee| known.get(&callee));
        needs.is_hurried = hurried.contains(&id);
        known.insert(id, needs);
    }
    (order.into_iter().filter_map(|id| known.remove_entry(&id))).collect()
}

fn callees(code: &impl Tree<Checked>) -> impl Iterator<Item = FunctionId> {
    code.expressions().filter_map(|expr| match &expr.kind {
        ExprKind::Call(call) => Some(call.function),
        _ => None,
    })
}

pub fn sugar(expr: &Expr) -> Option<&ScriptSugar> {
    match &expr.kind {
        ExprKind::Sugar(Sugar::Script(sugar)) => Some(sugar),
        _ => None,
    }
}

/// Whether this very node is a wait, the call of a script, or a construct with strands.
pub fn is_wait(program: &Program, node: Node<Checked>) -> bool {
    use ScriptSugar::{Hear, Hurry, Race, Together};
    match node {
        Node::Statement(it) => matches!(it.kind, StatementKind::Sugar(SugarStatement::Wait(_))),
        Node::Expr(it) => match &it.kind {
            ExprKind::Call(call) => program.functions[call.function].script.is_some(),
            _ => matches!(
                sugar(it),
                Some(Hear { .. } | Together(_) | Race(_) | Hurry(..))
            ),
        },
        _ => false,
    }
}

/// Whether the code may wait.
pub fn waits(program: &Program, code: &impl Tree<Checked>) -> bool {
    code.nodes().any(|node| is_wait(program, node))
}

/// Whether no round of a loop with this body can follow another without a wait, unless it is hurried.
pub fn surely_waits(body: &Block) -> bool {
    let is_sure = |statement: &Statement| match &statement.kind {
        StatementKind::Sugar(SugarStatement::Wait(wait)) => !matches!(wait, Wait::Until(_)),
        StatementKind::Evaluate(value) | StatementKind::Let { value, .. } => {
            matches!(sugar(value), Some(ScriptSugar::Hear { .. }))
        }
        _ => false,
    };
    body.statements
        .iter()
        .position(is_sure)
        .is_some_and(|wait| {
            let mut earlier = body.statements[..wait].iter().flat_map(Tree::statements);
            !earlier.any(|it| matches!(it.kind, StatementKind::Continue(_)))
        })
}

/// Whether a script's code cannot stay in one piece. A `defer` divides it as a wait does.
pub fn is_divided(program: &Program, code: &impl Tree<Checked>) -> bool {
    let mut found = false;
    code.each_node(&mut |node| found = found || divides(program, node));
    found
}

/// A rule, a guard and a message are left whole.
fn divides(program: &Program, node: Node<Checked>) -> bool {
    use SugarStatement::{Assert, Cleanup, Transition};
    let leaves = |it: &Statement| {
        matches!(
            it.kind,
            StatementKind::Return(_) | StatementKind::Sugar(Transition(_))
        )
    };
    match node {
        _ if is_wait(program, node) => return true,
        Node::Statement(statement) => match &statement.kind {
            StatementKind::Sugar(Cleanup(_)) => return true,
            StatementKind::Sugar(Assert { condition, .. }) => {
                return is_divided(program, condition);
            }
            // That becomes a `break`, which may not stand there.
            StatementKind::While { condition, .. } if condition.statements().any(leaves) => {
                return true;
            }
            _ => {}
        },
        Node::Expr(expr) => match &expr.kind {
            ExprKind::Rule(rule) => return is_divided(program, &rule.list),
            ExprKind::Match(subject, arms) => {
                let mut bodies = arms.iter().map(|arm| &arm.body);
                return is_divided(program, subject) || bodies.any(|it| is_divided(program, it));
            }
            _ => {}
        },
        _ => {}
    }
    let mut found = false;
    node.children(&mut |child| found = found || divides(program, child));
    found
}
