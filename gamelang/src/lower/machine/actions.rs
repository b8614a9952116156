//! The ways out of a member's block, `->` and `return`, in the function that holds its code.

use std::mem;

use super::emitter::Emitter;
use crate::lower::import::duplicate;
use crate::program::checked::*;
use crate::program::visit::{Rewrite, rewrite};
use crate::source::Span;

/// Writes out the transitions in a member's code, each followed by a `return`.
pub struct Actions<'a, 'program> {
    emitter: &'a mut Emitter<'program>,
    state: StateId,
    turn: Turn,
}

/// The function that a member's code stands in.
#[derive(Clone, Copy)]
pub enum Turn {
    Event,
    Step,
    /// The member's own, which a step calls. It gives whether it made a transition.
    Member {
        /// Whether a member has asked for the pending transition in this step, where another could
        /// replace it. Two that went on replacing each other would never arrive.
        is_settled: Option<LocalId>,
    },
}

impl<'a, 'program> Actions<'a, 'program> {
    pub fn expand(
        emitter: &'a mut Emitter<'program>,
        state: StateId,
        turn: Turn,
        statements: Vec<Statement>,
    ) -> Vec<Statement> {
        let mut block = build::block(statements);
        Self {
            emitter,
            state,
            turn,
        }
        .block(&mut block);
        block.statements
    }

    /// Ends the member's block.
    fn end(&self, has_moved: bool, span: Span) -> Statement {
        let result = match self.turn {
            Turn::Event => self.emitter.site.is_value().then_some(true),
            Turn::Step => None,
            Turn::Member { .. } => Some(has_moved),
        };
        build::return_with(result.map(|it| build::boolean(it, span)), span)
    }

    /// Ends the member's block if this timed transition is to leave the pending one running.
    fn keep_pending(&mut self, target: &Target, span: Span) -> Vec<Statement> {
        let pending = self.emitter.already_pending(self.state, target).into_iter();
        let (mut body, mut settled) = (vec![self.end(false, span)], None);
        match self.turn {
            Turn::Event if !target.values.is_empty() => {
                let branches = pending.map(|(outermost, test)| {
                    let mut target = target.clone();
                    for (_, _, value) in &mut target.values {
                        *value = duplicate(value, &mut self.emitter.draft.locals);
                    }
                    let renewal = self.emitter.renew_pending(outermost, target);
                    (test, reachable([renewal, body.clone()].concat()))
                });
                return build::choose(branches.collect(), Vec::new());
            }
            Turn::Member {
                is_settled: Some(local),
            } => {
                let place = self.emitter.local(local, span);
                body.insert(0, build::assign(place.clone(), build::boolean(true, span)));
                settled = Some(place.read());
            }
            _ => {}
        }
        let test = build::join(Binary::Or, pending.map(|(_, test)| test).chain(settled));
        Vec::from_iter(test.map(|test| build::when(test, body)))
    }
}

impl Rewrite<Checked> for Actions<'_, '_> {
    fn block(&mut self, block: &mut Block) {
        rewrite::walk_block(self, block);
        let mut statements = Vec::new();
        for Statement { kind, span } in mem::take(&mut block.statements) {
            match kind {
                StatementKind::Sugar(SugarStatement::Transition(transition)) => {
                    if let Transition::To { target, over } = &transition
                        && over.is_some()
                    {
                        statements.extend(self.keep_pending(target, span));
                    }
                    statements.extend(self.emitter.transition(self.state, transition, span));
                    statements.push(self.end(true, span));
                }
                StatementKind::Return(None) => statements.push(self.end(false, span)),
                kind => statements.push(Statement { kind, span }),
            }
        }
        block.statements = reachable(statements);
        if block.statements.last().is_some_and(ends_function) {
            block.value = None;
        }
    }
}

fn ends_function(Statement { kind, .. }: &Statement) -> bool {
    matches!(kind, StatementKind::Return(_) | StatementKind::Fail(..))
}

/// The statements up to the first that ends the function.
pub fn reachable(mut statements: Vec<Statement>) -> Vec<Statement> {
    if let Some(last) = statements.iter().position(ends_function) {
        statements.truncate(last + 1);
    }
    statements
}

/// The body of a function that gives `false` unless it returns.
pub fn or_else_false(mut statements: Vec<Statement>, span: Span) -> Block {
    let last = statements.pop_if(|last| matches!(last.kind, StatementKind::Return(_)));
    let value = match last.map(|it| it.kind) {
        Some(StatementKind::Return(value)) => value,
        _ if statements.last().is_some_and(ends_function) => None,
        _ => Some(build::boolean(false, span)),
    };
    let value = value.map(Box::new);
    Block { statements, value }
}

/// Removes each `return` after which a function that gives nothing would have ended anyway.
pub fn drop_last_return(statements: &mut Vec<Statement>) {
    let Some(last) = statements.last_mut() else {
        return;
    };
    match &mut last.kind {
        StatementKind::Return(None) => {
            statements.pop();
            drop_last_return(statements);
        }
        StatementKind::Borrow(borrow) => {
            (borrow.blocks_mut()).for_each(|block| drop_last_return(&mut block.statements));
        }
        StatementKind::Evaluate(choice)
            if matches!(choice.ty, Type::Nothing | Type::Never)
                && matches!(choice.kind, ExprKind::If(..) | ExprKind::Match(..)) =>
        {
            choice.ty = Type::Nothing;
            let blocks = NodeMut::Expr(choice).blocks();
            for block in blocks.into_iter().filter(|block| block.value.is_none()) {
                drop_last_return(&mut block.statements);
            }
            // What is left of `if taken { return }`.
            if let ExprKind::If(branches, None) = &choice.kind
                && let [(condition, block)] = &branches[..]
                && matches!(condition.kind, ExprKind::Call(_))
                && block.nodes().count() == 1
            {
                *last = build::evaluate(condition.clone());
            }
        }
        _ => {}
    }
}
