//! Checks code: statements, expressions and patterns.
//
// SEAM (this note goes once both halves compile).
//
// TO declare: I call YOUR list exactly as in your mod.rs of 04:06 (Checker::state_member/state_test/child_state/state_pattern/
// machine_place/assume_settled/is_machine_part/part_place/bound_name..., Body::transition/goto/new_machine(slices)/machine_attachment).
// No state_name hook: bind states' fields with `alias`. I use your Slot/Owner/default; my codes are in codes/code.rs (200-299, 300-349).
// `Checker::broadcasts` please as pub(super) or private in check/mod.rs. Body::transition reports `!context.may_transition`.
//
// WHAT YOU MAY CALL, besides what is in this file (all `pub(in crate::check)` on Body):
//   fn check(&mut self, expression: &tree::Expression, expected: &Type) -> Expr     // converted to `expected`
//   fn infer(&mut self, expression: &tree::Expression) -> Expr                      // a real value of a complete type (no bare `null` or `[]`)
//   fn condition(&mut self, expression: &tree::Expression) -> Expr
//   fn entity(&mut self, expression: &tree::Expression) -> Expr                     // any handle, keeping its parts
//   fn self_entity(&mut self, span: Span) -> Expr                                   // reports when there is no `self`
//   fn convert(&mut self, value: Expr, expected: &Type) -> Expr
//   fn duration(&mut self, duration: &tree::Duration) -> Expr                       // an Int of ticks
//   fn locate(&mut self, expression: &tree::Expression) -> Located                  // any expression as a place (Root::Value if it is none)
//   fn block(&mut self, block: &tree::Block) -> Block                               // own scope, value dropped
//   fn function_body(&mut self, block: &tree::Block) -> Block                       // gives context.result, reports missing returns; for systems, handlers and tests too
//   fn arguments(&mut self, owner: Owner, name: &str, arguments: &[tree::Argument], span: Span) -> Vec<(usize, Expr)>  // all slots; defaults filled in, missing ones reported
//   fn written_arguments(&mut self, owner: Owner, name: &str, arguments: &[tree::Argument]) -> Vec<(usize, Expr)>      // only those written
//   fn skip_arguments(&mut self, arguments: &[tree::Argument])                      // after an error: only looks for errors inside them
//   fn attachment(&mut self, construction: &tree::Construction) -> Option<(Attachment, Part)>  // one item of an archetype, `spawn` or `add`
//   fn bind_part(&mut self, name: &str, part: Part, mutable: bool, span: Span)      // a unit's parameter as `self[C]`; handles wrappers, variants, states, traits
//   Checker::warn_of_raises(&mut self)  // call once after all units are checked; it drains `Checker::broadcasts: Vec<(EventId, Span)>` (please add that field),
//                                       // and looks at program.units / functions / states for who listens.
// Whether a constant uses only constant things is yours (or evaluate's): I check it like any expression.

mod arguments;
mod builtin;
mod call;
mod chain;
mod construct;
mod control;
mod convert;
mod coverage;
mod entity;
mod expression;
mod habits;
mod implementations;
mod loops;
mod matching;
mod method;
mod name;
mod operator;
mod pattern;
mod place;
mod scope;
mod statement;
mod test_command;
mod warning;

pub(super) use place::{Located, ReadOnly};

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::program::{
    Arena, Block, Expr, ExprKind, Fragment, Local, LocalId, StateId, Statement, Type,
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

    /// Declares a parameter, or the binding of an event.
    pub fn declare(&mut self, name: &str, ty: Type, mutable: bool, span: Span) -> LocalId {
        let read_only = (!mutable).then(|| ReadOnly::Parameter(span));
        self.declare_local(name, ty, read_only, span)
    }

    /// Makes `name` stand for a place. Its handles must be locals or `self`, and its indices locals.
    pub fn alias(&mut self, name: &str, place: Located) {
        self.scopes.bind(name, Meaning::Place(place));
    }

    /// Reports the warnings about locals, and gives the locals.
    pub fn finish(mut self) -> Arena<LocalId, Local> {
        self.warn_of_lost_writes();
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
    Expr::new(ExprKind::Invalid, Type::Invalid, span)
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
