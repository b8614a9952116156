//! Checks code: statements, expressions and patterns.

mod advice;
mod arguments;
mod builtin;
mod call;
mod chain;
mod choice;
mod condition;
mod construct;
mod control;
mod convert;
mod coverage;
mod entity;
mod expression;
mod field;
mod generic;
mod implementations;
mod indexing;
mod leaving;
mod loops;
mod matching;
mod method;
mod name;
mod notes;
mod operator;
mod overload;
mod pattern;
mod place;
mod query;
mod rule;
mod scope;
mod script;
mod statement;
mod test_command;
#[cfg(test)]
mod tests;
mod tuple;
mod variants;
mod waiting;
mod widening;

pub(super) use arguments::CallSite;
pub(super) use place::{PlaceExpr, ReadOnly};
pub(super) use scope::Meaning;

use machines::MachineContext;

use super::prelude::*;
use super::report::Report;

/// The checker of one piece of code that has locals of its own.
///
/// Its methods check the kinds of statement and expression, which can all contain each other. What
/// has state of its own is a part of it, or borrows it for a while, as a pattern or a loop does.
pub(super) struct Body<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub context: Context,
    pub scopes: scope::Scopes,
    enclosing: control::Enclosing,
    usage: lint::LocalUsage,
    quotients: lint::Quotients,
    literals: widening::Literals,
    /// The blocks of code that may wait.
    pub outline: super::scripts::Outline,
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
    pub machine: MachineContext,
    /// It is a script or a test.
    pub may_wait: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CodeKind {
    /// An expression outside any block, such as a constant, a default or an archetype's
    /// components. It cannot `return`.
    Value,
    /// A function or a script.
    Function,
    /// A system, a handler or a machine's member.
    Unit,
    /// A test or a `test fn`.
    Test,
}

impl<'c, 'a> Body<'c, 'a> {
    /// Its context starts without `self`, without a result, and outside any machine.
    pub fn new(checker: &'c mut Checker<'a>, kind: CodeKind) -> Self {
        let context = Context {
            kind,
            self_type: None,
            result: Type::Nothing,
            result_span: None,
            machine: MachineContext::Outside,
            may_wait: kind == CodeKind::Test,
        };
        Self {
            checker,
            context,
            scopes: Default::default(),
            enclosing: Default::default(),
            usage: Default::default(),
            quotients: Default::default(),
            literals: Default::default(),
            outline: Default::default(),
        }
    }

    /// Reports the warnings about locals, and gives the locals.
    pub fn finish(&mut self) -> Arena<LocalId, Local> {
        self.usage.warn(&self.scopes.locals, self.checker);
        (self.quotients).excuse_those_with_remainders(&mut self.checker.diagnostics);
        std::mem::take(&mut self.scopes.locals)
    }

    pub fn finish_fragment(mut self, value: Expr) -> Fragment {
        let locals = self.finish();
        Fragment { locals, value }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.checker.report(diagnostic);
    }

    pub fn emit(&mut self, code: Code, span: Span, message: impl Into<String>) -> Report<'_> {
        self.checker.emit(code, span, message)
    }

    pub fn quote(&self, span: Span) -> String {
        self.checker.sources.quote(span)
    }

    pub fn type_name(&self, ty: &Type) -> String {
        self.checker.program.shown_type(ty)
    }

    /// Reports an error, and gives the expression that stands for what was wrong.
    pub fn fail(&mut self, diagnostic: Diagnostic) -> Expr {
        let span = diagnostic.span;
        self.report(diagnostic);
        invalid(span)
    }
}
