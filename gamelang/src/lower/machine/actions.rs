//! The ways out of a member's block, `->` and `return`, in the function that holds its code.

use std::mem;

use super::Instance;
use crate::lower::import::duplicate;
use crate::lower::{Locals, Lowering, build};
use crate::program::checked::{
    Binary, Block, Checked, Expr, ExprKind, LocalId, StateId, Statement, StatementKind,
    SugarStatement, Target, Transition, Type,
};
use crate::program::visit::{Rewrite, Visit, read, rewrite};
use crate::source::Span;

/// Writes out the transitions in a member's code, each followed by a `return`.
pub struct Actions<'a, 'program> {
    pub lowering: &'a mut Lowering<'program>,
    pub instance: &'a Instance,
    pub state: StateId,
    pub locals: &'a mut Locals,
    /// What the function gives where the member says `return`.
    pub returned: Option<Expr>,
    /// What it gives after a transition.
    pub moved: Option<Expr>,
    pub turn: Turn,
}

/// What the member's code is a part of.
#[derive(Clone, Copy)]
pub enum Turn {
    Event,
    Step {
        /// Whether a member has asked for the pending transition in this step, where another could
        /// replace it. Two that went on replacing each other would never arrive.
        is_settled: Option<LocalId>,
    },
}

impl Actions<'_, '_> {
    pub fn expand(mut self, statements: Vec<Statement>) -> Vec<Statement> {
        let mut block = build::block(statements);
        self.block(&mut block);
        block.statements
    }

    /// Ends the member's block if this timed transition is to leave the pending one running.
    fn keep_pending(&mut self, target: &Target, span: Span) -> Vec<Statement> {
        let pending = (self.lowering).already_pending(self.instance, self.state, target);
        let end = build::return_with(self.returned.clone(), span);
        let mut branches = Vec::new();
        match self.turn {
            Turn::Event if !target.values.is_empty() => {
                for (outermost, test) in pending {
                    let mut target = target.clone();
                    for (_, _, value) in &mut target.values {
                        *value = duplicate(value, self.locals);
                    }
                    let mut body = (self.lowering).renew_pending(
                        self.instance,
                        outermost,
                        target,
                        self.locals,
                    );
                    body.push(end.clone());
                    branches.push((test, reachable(body)));
                }
            }
            Turn::Step {
                is_settled: Some(local),
            } => {
                let is_settled = build::local(self.locals, local, span);
                let tests = pending.into_iter().map(|(_, test)| test);
                let test = build::join(Binary::Or, tests.chain([is_settled.clone().read()]));
                let settle = build::assign(is_settled, build::boolean(true, span));
                branches.extend(test.map(|test| (test, vec![settle, end])));
            }
            _ => {
                let test = build::join(Binary::Or, pending.into_iter().map(|(_, test)| test));
                branches.extend(test.map(|test| (test, vec![end])));
            }
        }
        build::choose(branches, Vec::new())
    }
}

impl Rewrite<Checked> for Actions<'_, '_> {
    fn block(&mut self, block: &mut Block) {
        rewrite::walk_block(self, block);
        let mut statements = Vec::new();
        for Statement { kind, span } in mem::take(&mut block.statements) {
            match kind {
                StatementKind::Sugar(SugarStatement::Transition(transition)) => {
                    statements.extend(match timed_target(&transition) {
                        Some(target) => self.keep_pending(target, span),
                        None => Vec::new(),
                    });
                    statements.extend(self.lowering.transition(
                        self.instance,
                        self.state,
                        transition,
                        self.locals,
                        span,
                    ));
                    statements.push(build::return_with(self.moved.clone(), span));
                }
                StatementKind::Return(None) => {
                    statements.push(build::return_with(self.returned.clone(), span))
                }
                kind => statements.push(Statement { kind, span }),
            }
        }
        block.statements = reachable(statements);
        if block.statements.last().is_some_and(ends_function) {
            block.value = None;
        }
    }
}

/// The ways in which a member's block can end early.
#[derive(Default)]
pub struct Exits {
    pub returns: bool,
    pub moves: bool,
    /// The targets of its timed transitions.
    pub timed: Vec<Target>,
}

impl Exits {
    pub fn of(block: &Block) -> Self {
        let mut exits = Self::default();
        exits.block(block);
        exits
    }
}

impl Visit<Checked> for Exits {
    fn statement(&mut self, statement: &Statement) {
        self.returns |= matches!(statement.kind, StatementKind::Return(_));
        if let StatementKind::Sugar(SugarStatement::Transition(transition)) = &statement.kind {
            self.moves = true;
            self.timed.extend(timed_target(transition).cloned());
        }
        read::walk_statement(self, statement);
    }
}

fn timed_target(transition: &Transition) -> Option<&Target> {
    match transition {
        Transition::To { target, over } => over.is_some().then_some(target),
        Transition::Back(_) => None,
    }
}

fn ends_function(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::Return(_) | StatementKind::Fail(..)
    )
}

/// The statements up to the first that ends the function.
pub fn reachable(mut statements: Vec<Statement>) -> Vec<Statement> {
    if let Some(last) = statements.iter().position(ends_function) {
        statements.truncate(last + 1);
    }
    statements
}

pub fn or_else_false(statements: Vec<Statement>, span: Span) -> Block {
    match statements.last() {
        Some(last) if ends_function(last) => build::block(statements),
        _ => build::block_giving(statements, build::boolean(false, span)),
    }
}

/// Removes each `return` after which a function that gives nothing would have ended anyway.
pub fn drop_last_return(statements: &mut Vec<Statement>) {
    match statements.last_mut().map(|last| &mut last.kind) {
        Some(StatementKind::Return(None)) => drop(statements.pop()),
        Some(StatementKind::Evaluate(Expr {
            kind,
            ty: ty @ (Type::Nothing | Type::Never),
            ..
        })) => {
            let blocks: Vec<_> = match kind {
                ExprKind::If(branches, otherwise) => branches
                    .iter_mut()
                    .map(|(_, block)| block)
                    .chain(otherwise)
                    .collect(),
                ExprKind::Match(_, arms) => arms.iter_mut().map(|arm| &mut arm.body).collect(),
                _ => return,
            };
            *ty = Type::Nothing;
            for block in blocks.into_iter().filter(|block| block.value.is_none()) {
                drop_last_return(&mut block.statements);
            }
        }
        _ => {}
    }
}
