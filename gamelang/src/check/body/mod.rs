//! Checks code: statements, expressions and patterns.

mod advice;
mod arguments;
mod builtin;
mod call;
mod chain;
mod choice;
mod construct;
mod control;
mod convert;
mod coverage;
mod entity;
mod expression;
mod field;
mod habits;
mod implementations;
mod leaving;
mod lint;
mod loops;
mod matching;
mod method;
mod method_table;
mod name;
mod nearby;
mod operator;
mod pattern;
mod place;
mod query;
mod recording;
mod scope;
mod statement;
mod test_command;
#[cfg(test)]
mod tests;
mod warning;

pub(super) use lint::Dropped;
pub(super) use place::{Located, ReadOnly};

use super::Checker;
use super::recording::Referent;
use crate::diagnostic::Diagnostic;
use crate::program::checked::{
    Arena, Block, Expr, ExprKind, Failure, Fragment, Local, LocalId, StateId, Statement,
    StatementKind, Sugar, Type,
};
use crate::source::Span;
use scope::{Meaning, Scopes};

/// The checker of one piece of code that has locals of its own.
pub(super) struct Body<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub context: Context,
    locals: Arena<LocalId, Local>,
    scopes: Scopes,
    surroundings: control::Surroundings,
    usage: warning::Usage,
}

/// Where a piece of code stands.
#[derive(Clone, Debug)]
pub(super) struct Context {
    pub kind: CodeKind,
    /// The type of `self`, where there is one.
    pub self_type: Option<Type>,
    /// What `return` gives.
    pub result: Type,
    /// Where that is written.
    pub result_span: Option<Span>,
    /// The state whose member this is.
    pub state: Option<StateId>,
    /// Whether `-> Target` may stand here.
    pub may_transition: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CodeKind {
    /// An expression outside any block, such as a constant, a default or an archetype's
    /// components. It cannot `return`.
    Value,
    Function,
    /// A system, a handler or a machine's member.
    Unit,
    Test,
}

impl Context {
    /// Code without `self` that gives nothing and belongs to no machine.
    pub fn new(kind: CodeKind) -> Self {
        Self {
            kind,
            self_type: None,
            result: Type::Nothing,
            result_span: None,
            state: None,
            may_transition: false,
        }
    }
}

impl<'c, 'a> Body<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>, context: Context) -> Self {
        Self {
            checker,
            context,
            locals: Arena::default(),
            scopes: Scopes::default(),
            surroundings: control::Surroundings::default(),
            usage: warning::Usage::default(),
        }
    }

    /// Declares a parameter.
    pub fn declare(&mut self, name: &str, ty: Type, mutable: bool, span: Span) -> LocalId {
        let read_only = (!mutable).then_some(ReadOnly::Parameter(span));
        self.declare_local(name, ty, read_only, span)
    }

    /// Declares the binding of an event, which the name at `span` implies.
    pub fn declare_implied(
        &mut self,
        name: &str,
        ty: Type,
        span: Span,
        referent: Referent,
    ) -> LocalId {
        self.declare_as(name, ty, Some(ReadOnly::Parameter(span)), span, referent)
    }

    /// Makes `name` stand for a place. Its handles must be locals or `self`, and its indices locals.
    pub fn alias(&mut self, name: &str, place: Located, referent: Referent) {
        self.bind(name, Meaning::Place(place), referent);
    }

    /// Reports the warnings about locals, and gives the locals.
    pub fn finish(mut self) -> Arena<LocalId, Local> {
        self.warn_of_lost_writes();
        self.warn_of_unused_locals();
        self.excuse_divisions_with_remainders();
        self.locals
    }

    pub fn finish_fragment(self, value: Expr) -> Fragment {
        Fragment {
            locals: self.finish(),
            value,
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.checker.report(diagnostic);
    }

    /// Reports an error, and gives the expression that stands for what was wrong.
    pub fn fail(&mut self, diagnostic: Diagnostic) -> Expr {
        let span = diagnostic.span;
        self.report(diagnostic);
        invalid(span)
    }
}

/// An expression whose error has been reported.
pub(super) fn invalid(span: Span) -> Expr {
    Expr::new(ExprKind::Sugar(Sugar::Invalid), Type::Invalid, span)
}

/// The value, computed after the statements have run.
fn after(statements: Vec<Statement>, value: Expr) -> Expr {
    if statements.is_empty() {
        return value;
    }
    let (ty, span) = (value.ty.clone(), value.span);
    Expr::new(
        ExprKind::Block(Block {
            statements,
            value: Some(Box::new(value)),
        }),
        ty,
        span,
    )
}

/// A statement that always faults.
fn failure(why: String, span: Span) -> Statement {
    let why = Expr::new(ExprKind::String(why), Type::String, span);
    Statement {
        kind: StatementKind::Fail(Failure::Assertion, why),
        span,
    }
}
