//! Takes the waits out of expressions, and keeps the operands that come before them in locals.
//!
//! Afterwards whatever waits is a whole statement, or the value of a `let`. In a condition it stands
//! in a block, which is one of the terms of an `&&`. No other block that waits has a value: each
//! of its ways ends by declaring the same local instead, which `resume` sets right again.

use std::mem;

use super::survey::{is_divided, is_wait, waits};
use crate::program::checked::*;
use crate::source::Span;

pub struct Operands<'a> {
    pub program: &'a Program,
    pub locals: &'a mut Locals,
    /// That the code is a member of.
    pub machine: Option<MachineId>,
}

pub fn unreachable(span: Span) -> Statement {
    build::fail(Failure::Assertion, "this is never reached", span)
}

impl Operands<'_> {
    /// Leaves the block's value in `result`.
    pub fn block(&mut self, block: &mut Block, result: Option<LocalId>) {
        let mut out = Vec::new();
        for statement in mem::take(&mut block.statements) {
            self.statement(statement, &mut out);
        }
        let gives = block.value.as_ref().is_some_and(|it| it.ty != Type::Never);
        if let Some(value) = block.value.take() {
            self.evaluate(*value, result, &mut out);
        }
        // No way may seem to go on without the result.
        if let Some(result) = result.filter(|_| !gives) {
            out.push(unreachable(self.locals[result].span));
        }
        block.statements = out;
    }

    fn statement(&mut self, mut statement: Statement, out: &mut Vec<Statement>) {
        match &mut statement.kind {
            StatementKind::Evaluate(value) => return self.evaluate(build::take(value), None, out),
            StatementKind::Let { local, value } if is_divided(self.program, value) => {
                return self.evaluate(build::take(value), Some(*local), out);
            }
            StatementKind::While { condition, body } => {
                self.condition(condition);
                self.block(body, None);
            }
            StatementKind::For { walk, body } => {
                self.operands(walk, out);
                self.block(body, None);
            }
            StatementKind::Sugar(SugarStatement::Assert { condition, .. }) => {
                self.operands(condition, out);
            }
            StatementKind::Sugar(
                SugarStatement::Cleanup(_) | SugarStatement::Wait(Wait::Until(_)),
            ) => {}
            kind => self.change(kind, out),
        }
        out.push(statement);
    }

    /// Evaluates the expression, and declares `result` with its value.
    fn evaluate(&mut self, mut expr: Expr, result: Option<LocalId>, out: &mut Vec<Statement>) {
        let result = result.filter(|_| !matches!(expr.ty, Type::Nothing | Type::Never));
        if is_divided(self.program, &expr) {
            self.spell_out(&mut expr);
        }
        if let ExprKind::Match(subject, _) = &mut expr.kind {
            self.operands(subject, out);
        }
        if let Some(result) = result.filter(|_| !is_divided(self.program, &expr)) {
            return out.push(build::bind(result, expr));
        }
        let blocks = match &mut expr.kind {
            ExprKind::Block(block) => vec![block],
            ExprKind::If(branches, otherwise) => {
                (branches.iter_mut()).for_each(|(condition, _)| self.condition(condition));
                (branches.iter_mut().map(|it| &mut it.1).chain(otherwise)).collect()
            }
            ExprKind::Match(_, arms) => arms.iter_mut().map(|arm| &mut arm.body).collect(),
            ExprKind::Sugar(Sugar::Script(sugar)) => match &mut **sugar {
                ScriptSugar::Together(all) | ScriptSugar::Race(all) => all.iter_mut().collect(),
                ScriptSugar::Hurry(_, body) => vec![body],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        if blocks.is_empty() {
            self.inside(&mut expr, out);
            return out.push(match result {
                Some(result) => build::bind(result, expr),
                None => build::evaluate(expr),
            });
        }
        blocks.into_iter().for_each(|it| self.block(it, result));
        expr.ty = Type::Nothing;
        out.push(build::evaluate(expr));
    }

    /// Makes a choice of an operator whose second operand may not be evaluated.
    fn spell_out(&mut self, expr: &mut Expr) {
        let (span, truth) = (expr.span, |it| build::boolean(it, expr.span));
        let (yes, no) = (truth(true), truth(false));
        match &mut expr.kind {
            ExprKind::Binary(Binary::And, ..) => *expr = build::either(build::take(expr), yes, no),
            ExprKind::Binary(Binary::Or, left, right) => {
                let branches = vec![(build::take(left), build::giving(yes))];
                expr.kind = ExprKind::If(branches, Some(build::ending_in(build::take(right))));
            }
            ExprKind::Coalesce(left, right) if let Type::Optional(ty) = left.ty.clone() => {
                let (local, mut found) = build::fresh(self.locals, "found", *ty, span);
                if matches!(expr.ty, Type::Optional(_)) {
                    found = build::some(found);
                }
                let present = Pattern::Present(Box::new(Pattern::Bind(local)));
                let arms = vec![
                    build::arm(present, build::giving(found)),
                    build::arm(Pattern::Any, build::ending_in(build::take(right))),
                ];
                expr.kind = ExprKind::Match(Box::new(build::take(left)), arms);
            }
            _ => {}
        }
    }

    fn condition(&mut self, condition: &mut Expr) {
        if !is_divided(self.program, condition) {
            return;
        }
        match &mut condition.kind {
            ExprKind::Binary(Binary::And, left, right) => {
                self.condition(left);
                self.condition(right);
            }
            ExprKind::Block(block) => {
                let mut value = block.value.take();
                self.block(block, None);
                value.iter_mut().for_each(|it| self.condition(it));
                block.value = value;
            }
            _ => {
                let mut ahead = Vec::new();
                self.lift(condition, &mut ahead);
                *condition = build::after(ahead, build::take(condition));
            }
        }
    }

    /// Leaves an expression that does not wait.
    fn lift(&mut self, expr: &mut Expr, out: &mut Vec<Statement>) {
        use crate::program::ExprKind::{Block, Coalesce, If, Match};
        let stays = match &mut expr.kind {
            // What an `is` binds must stay in its condition.
            Match(_, arms) => !arms.iter().any(|arm| is_divided(self.program, &arm.body)),
            Block(_) | If(..) | Coalesce(..) | ExprKind::Binary(Binary::And | Binary::Or, ..) => {
                false
            }
            _ => !is_wait(self.program, Node::Expr(expr)),
        };
        match stays {
            true => self.inside(expr, out),
            false => self.keep(expr, out),
        }
    }

    /// Leaves no wait in the operands of an expression that has no blocks to divide.
    fn inside(&mut self, expr: &mut Expr, out: &mut Vec<Statement>) {
        match &mut expr.kind {
            ExprKind::Rule(rule) => self.operands(&mut rule.list, out),
            ExprKind::Match(subject, _) => self.operands(subject, out),
            ExprKind::Sugar(Sugar::Script(it)) if matches!(**it, ScriptSugar::Hear { .. }) => {}
            ExprKind::Read(place) => {
                self.read_ahead(place);
                self.operands(place, out);
            }
            kind @ ExprKind::Mutate(..) => self.change(kind, out),
            kind => self.operands(kind, out),
        }
    }

    /// A read has reached a value by the time that it waits for an index.
    fn read_ahead(&mut self, place: &mut Place) {
        let Some(last) = place
            .steps
            .iter()
            .rposition(|it| is_divided(self.program, it))
        else {
            return;
        };
        let root = match (&place.root, self.machine) {
            (Root::Sugar(_), Some(machine)) => {
                self.program.state_type(self.program.machines[machine].root)
            }
            _ => self.program.root_type(self.locals, place),
        };
        let ty = (place.steps[..last].iter()).fold(root, |ty, it| self.program.step_type(&ty, it));
        let rest = place.steps.split_off(last);
        let reached = Place {
            ty,
            ..place.clone()
        };
        (place.root, place.steps) = (Root::Value(Box::new(reached.read())), rest);
    }

    fn operands(&mut self, code: &mut impl Tree<Checked>, out: &mut Vec<Statement>) {
        self.in_order(operands_of(code).into_iter().map(|it| it.0).collect(), out);
    }

    /// An assignment or a method finds the place that it changes after its values have waited.
    fn change(&mut self, code: &mut impl Tree<Checked>, out: &mut Vec<Statement>) {
        let (program, mut all) = (self.program, operands_of(code));
        all.retain(|it| !it.0.is_inert(self.locals));
        let is_late = |it: &(&mut Expr, bool)| it.1 && !is_divided(program, &*it.0);
        if all.iter().any(is_late) && all.iter().any(|it| !it.1 && waits(program, &*it.0)) {
            let early = all.into_iter().filter(|it| !is_late(it));
            return early.for_each(|it| self.keep(it.0, out));
        }
        self.in_order(all.into_iter().map(|it| it.0).collect(), out);
    }

    /// Evaluates the operands up to the last that waits.
    fn in_order(&mut self, mut all: Vec<&mut Expr>, out: &mut Vec<Statement>) {
        let last = all.iter().rposition(|it| is_divided(self.program, &**it));
        all.truncate(last.map_or(0, |last| last + 1));
        let last = all.pop();
        for operand in all {
            if is_divided(self.program, operand) || !operand.is_inert(self.locals) {
                self.keep(operand, out);
            }
        }
        last.into_iter().for_each(|it| self.lift(it, out));
    }

    /// Evaluates it now, and leaves a read of its value.
    fn keep(&mut self, expr: &mut Expr, out: &mut Vec<Statement>) {
        let (ty, span) = (expr.ty.clone(), expr.span);
        let (local, rest) = match ty {
            Type::Nothing => (None, build::failing(Vec::new(), ty, span)),
            Type::Never => (None, build::failing(vec![unreachable(span)], ty, span)),
            _ => {
                let (local, read) = build::fresh(self.locals, "kept value", ty, span);
                (Some(local), read)
            }
        };
        self.evaluate(mem::replace(expr, rest), local, out);
    }
}

/// Each with whether it is a handle or an index of a place that is written.
fn operands_of(code: &mut impl Tree<Checked>) -> Vec<(&mut Expr, bool)> {
    fn gather<'a>(
        node: NodeMut<'a, Checked>,
        is_of_place: bool,
        all: &mut Vec<(&'a mut Expr, bool)>,
    ) {
        let is_of_place = is_of_place || matches!(node, NodeMut::Place(_, Usage::Write));
        match node {
            NodeMut::Expr(operand) => all.push((operand, is_of_place)),
            _ => node.children(&mut |child| gather(child, is_of_place, all)),
        }
    }

    let mut all = Vec::new();
    code.each_node_mut(&mut |node| gather(node, false, &mut all));
    all
}
