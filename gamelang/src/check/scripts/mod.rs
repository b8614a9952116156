//! What is known of scripts and `test fn`s as a whole. `body` checks their code.

mod kept;
mod lines;
mod review;
mod units;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use lines::Outline;

use super::prelude::*;

#[derive(Default)]
pub(super) struct Scripts {
    /// The unit of each declared script, and the text of its clauses.
    units: BTreeMap<FunctionId, (UnitId, Option<Span>)>,
    /// Those of the declared scripts and `test fn`s.
    pub outlines: BTreeMap<FunctionId, Outline>,
    /// The errors that hold if this `test fn` turns out to wait.
    pub unless_it_waits: Vec<(FunctionId, Diagnostic)>,
    /// Instances, and no templates.
    started: BTreeSet<FunctionId>,
}

impl Scripts {
    /// Makes the function a script, and gives the unit for its clauses.
    pub fn declare(
        &mut self,
        id: FunctionId,
        clauses: &[tree::Clause],
        program: &mut Program,
    ) -> UnitId {
        program.functions[id].script = Some(Vec::new());
        let header = units::header(&program.functions[id].header);
        let unit = program.units.push(Unit::new(header, UnitKind::Script(id)));
        let text = clauses.iter().map(|it| it.span).reduce(Span::to);
        self.units.insert(id, (unit, text));
        unit
    }

    pub fn unit(&self, symbol: Symbol) -> Option<UnitId> {
        match symbol {
            Symbol::Function(id) => Some(self.units.get(&id)?.0),
            _ => None,
        }
    }

    /// The `start` of a call of a script that is no template.
    pub fn start(&mut self, call: Expr, owner: Option<Expr>) -> ExprKind {
        let ExprKind::Call(call) = call.kind else {
            return ExprKind::Sugar(Sugar::Invalid);
        };
        self.started.insert(call.function);
        ExprKind::Sugar(Sugar::Script(Box::new(ScriptSugar::Start(call, owner))))
    }
}

/// The function or the template that the expression calls.
pub(super) fn callee(expr: &Expr) -> Option<FunctionId> {
    match &expr.kind {
        ExprKind::Call(call) => Some(call.function),
        ExprKind::Sugar(Sugar::Generic(node)) if let Generic::Call { function, .. } = &**node => {
            Some(function.template)
        }
        _ => None,
    }
}

pub(super) fn is_hurrying(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Sugar(Sugar::Script(it)) if matches!(**it, ScriptSugar::Hurrying))
}

impl Member {
    /// The events that it waits for itself, each with the place of its name.
    pub(super) fn heard(&self) -> Vec<(EventId, Span)> {
        let hears = |expr: &Expr| match &expr.kind {
            ExprKind::Sugar(Sugar::Script(it))
                if let ScriptSugar::Hear { event, binding, .. } = **it =>
            {
                Some((event, self.locals[binding].span))
            }
            _ => None,
        };
        match self.trigger {
            Trigger::Event { event, binding, .. } => vec![(event, self.locals[binding].span)],
            Trigger::Script(_) => self.action.expressions().filter_map(hears).collect(),
            _ => Vec::new(),
        }
    }
}

impl Program {
    /// Whether this very node may wait. A call of a `test fn` counts only after the review.
    pub(crate) fn waits(&self, node: Node<Checked>) -> bool {
        match node {
            Node::Statement(it) => matches!(it.kind, StatementKind::Sugar(SugarStatement::Wait(_))),
            Node::Expr(it) => match &it.kind {
                ExprKind::Sugar(Sugar::Script(it)) => !matches!(
                    **it,
                    ScriptSugar::Start(..) | ScriptSugar::Finished(_) | ScriptSugar::Hurrying
                ),
                _ => callee(it).is_some_and(|it| self.functions[it].script.is_some()),
            },
            _ => false,
        }
    }
}
