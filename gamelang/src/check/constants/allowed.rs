//! What a constant may be made of. This holds for all of it and all that it calls, whether or not a
//! part is reached.

use std::collections::VecDeque;

use super::{Subject, Summary};
use crate::check::lazy::cycle;
use crate::check::prelude::*;

impl Checker<'_> {
    /// Checks the functions that the value calls, and gives whether it can be worked out. If not,
    /// an error has been reported.
    pub(super) fn require_constant(&mut self, value: &Expr, subject: Subject) -> bool {
        // For each function, the caller by which it was first reached, and the place of that call.
        let mut callers = HashMap::<FunctionId, (Option<FunctionId>, Span)>::new();
        let mut pending = VecDeque::from([None]);
        while let Some(next) = pending.pop_front() {
            if let Some(id) = next
                && !self.require_function(id, callers[&id].1)
            {
                let declared = self.program.functions[id].header.span;
                let error = cycle(subject.name, subject.span, value.span);
                self.report(error.related(declared, "by way of this"));
                return false;
            }
            let code = next.map_or(Node::Expr(value), |it| {
                Node::Block(&self.program.functions[it].body)
            });
            let mut nodes = vec![code];
            while let Some(node) = nodes.pop() {
                let rest = nodes.len();
                node.children(&mut |it| nodes.push(it));
                nodes[rest..].reverse();
                if let Node::Expr(expr) = node {
                    if Summary::is_error(expr) {
                        return false;
                    }
                    if let ExprKind::Call(Call { function, .. }) = expr.kind
                        && !self.on_demand.folded.borrow().pure.contains(&function)
                    {
                        callers.entry(function).or_insert_with(|| {
                            pending.push_back(Some(function));
                            (next, expr.span)
                        });
                    }
                }
                if let Some(error) = self.refusal(node, subject) {
                    let way = std::iter::successors(next, |it| callers[it].0);
                    let mut calls = Vec::from_iter(way.map(|it| (it, callers[&it].1)));
                    calls.reverse();
                    self.report(self.through_calls(error, &calls));
                    return false;
                }
            }
        }
        self.on_demand
            .folded
            .get_mut()
            .pure
            .extend(callers.into_keys());
        true
    }

    /// Whether it is constant without running code, and so may stand in the program as it is.
    pub(super) fn is_formula(&self, value: &Expr) -> bool {
        let mut bound = HashSet::new();
        let subject = Subject::unnamed(value);
        value.nodes().all(|node| match node {
            _ if self.refusal(node, subject).is_some() => false,
            Node::Expr(expr) => match &expr.kind {
                ExprKind::If(..) | ExprKind::Rule(_) | ExprKind::Mutate(..) => false,
                ExprKind::Builtin(builtin, _) => {
                    *builtin == Builtin::Repeat
                        || builtin.row().signatures.iter().any(|it| it.is_const)
                }
                _ => true,
            },
            Node::Place(
                Place {
                    root: Root::Local(local),
                    ..
                },
                _,
            ) => bound.contains(local),
            Node::Local(local) => {
                bound.insert(*local);
                true
            }
            Node::Statement(_) | Node::Call(_) => false,
            Node::Place(..) | Node::Block(_) => true,
        })
    }

    fn refusal(&self, node: Node<Checked>, Subject { name, .. }: Subject) -> Option<Diagnostic> {
        let (what, span) = match node {
            Node::Expr(Expr {
                kind: ExprKind::Builtin(Builtin::Dt, _),
                span,
                ..
            }) if !self.on_demand.is_tick_rate_known => {
                let message = "`tickRate` depends on itself, through `dt`";
                let error = Diagnostic::new(Code::DEFINED_BY_ITSELF, *span, message);
                return Some(error.help("write the rate as a number, as in `tickRate = 60`"));
            }
            Node::Expr(expr) => (self.refused_expr(expr)?, expr.span),
            Node::Place(place, _) => (self.refused_root(place)?, place.span),
            Node::Statement(it) => (format!("`{}`", refused_statement(it)?), it.span),
            _ => return None,
        };
        let error = Diagnostic::new(
            Code::NOT_CONSTANT,
            span,
            format!("a constant cannot use {what}"),
        )
        .label("not constant")
        .note(format!(
            "{name} is worked out when the program is compiled, before there is a game"
        ))
        .help("work it out where it is needed, or store it in a resource from a `startup system`");
        Some(error)
    }

    /// A name for the root, if it is not allowed.
    fn refused_root(&self, place: &Place) -> Option<String> {
        Some(match &place.root {
            Root::Constant(_) | Root::Value(_) | Root::Local(_) => return None,
            Root::Resource(id) => {
                let resource = &self.program.resources[*id];
                match resource.kind {
                    ResourceKind::Machine(_) => format!("the machine `{}`", resource.header.name),
                    _ => format!("the resource `{}`", resource.header.name),
                }
            }
            Root::Component { component, .. } => {
                let name = &self.program.components[*component].header.name;
                format!("an entity's `{name}`")
            }
            Root::OneOf { .. } => "an entity's components".to_owned(),
            Root::Sugar(OwnMachine) => "a machine's state".to_owned(),
        })
    }

    /// A name for the expression, if it is not allowed whatever its operands are.
    fn refused_expr(&self, expr: &Expr) -> Option<String> {
        let what = match &expr.kind {
            ExprKind::Builtin(builtin, _) | ExprKind::Mutate(builtin, ..) => {
                let row = builtin.row();
                let needs_game =
                    row.effect.is_some() || row.signatures.iter().any(|it| it.uses_game);
                return needs_game.then(|| row.description());
            }
            ExprKind::CallHost { function, .. } => {
                let name = &self.program.externs[*function].header.name;
                &format!("the extern `{name}`")
            }
            ExprKind::SelfEntity => "`self`",
            ExprKind::Spawn(_) | ExprKind::Sugar(Sugar::SpawnWith { .. }) => "`spawn`",
            ExprKind::Query(_, None) | ExprKind::Sugar(Sugar::Select(_, None)) => "`query`",
            ExprKind::Query(..) | ExprKind::Sugar(Sugar::Select(..)) => "`near`",
            ExprKind::Test(..) => "a test's command",
            ExprKind::Sugar(Sugar::Script(_)) => "a script",
            ExprKind::Sugar(Sugar::Has(..)) => "`has`",
            ExprKind::Sugar(Sugar::Narrow(..)) => "an entity",
            ExprKind::Sugar(Sugar::Generic(_)) => "a type parameter",
            ExprKind::Sugar(Sugar::NewMachine(_)) => "a machine",
            _ => return None,
        };
        Some(what.to_owned())
    }
}

/// The word that it begins with, if it is not allowed.
fn refused_statement(statement: &Statement) -> Option<&'static str> {
    match &statement.kind {
        StatementKind::Raise { .. } => Some("raise"),
        StatementKind::Despawn { .. } => Some("despawn"),
        StatementKind::Sugar(SugarStatement::Attach { .. }) => Some("add"),
        StatementKind::Sugar(SugarStatement::Detach { .. }) => Some("remove"),
        StatementKind::Sugar(SugarStatement::Goto { .. }) => Some("goto"),
        _ => None,
    }
}
