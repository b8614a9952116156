//! Keeps collections from being copied where nobody could tell.
//!
//! A string, list or map is changed in place only while nothing else shares it. Otherwise the change
//! copies it first, and in a loop that is quadratic.
//!
//! | Step | Afterwards |
//! | --- | --- |
//! | `inlining` | `x = f(x)` shows what a short `f` does to `x` |
//! | `appends` | `x = x + y` adds to `x` in place |
//! | `write_back` | a copy that is changed and stored again is stored first |
//! | `holders` | what a loop or a `match` holds on to is in a local, where that matters |
//! | `liveness` | a local is dropped after its last use, if a later change could meet it |

mod appends;
mod holders;
mod inlining;
mod liveness;
mod memory;
mod write_back;

use std::collections::BTreeSet;
use std::mem;

pub use self::appends::change_in_place;
use super::{Locals, build};
use crate::program::visit::{Rewrite, Visit, read};
use crate::program::{Block, Expr, ExprKind, LocalId, Pattern, Program, Stage, Statement, Unary};
use crate::source::Span;

pub fn drop_early(program: &mut Program) {
    let summary = memory::Summary::of(program);
    for id in Vec::from_iter(program.functions.ids()) {
        let function = &mut program.functions[id];
        let (mut body, mut locals) = (
            mem::take(&mut function.body),
            mem::take(&mut function.locals),
        );
        let mut survey = memory::Survey::new(program, &summary, &mut locals);
        let holders = holders::expose(&mut survey, &mut body);
        liveness::drop_dead(&mut survey, &holders, &mut body);
        let function = &mut program.functions[id];
        (function.body, function.locals) = (body, locals);
    }
}

/// The local's value, at its last use.
fn moved<S: Stage>(locals: &Locals, local: LocalId, span: Span) -> Expr<S> {
    let read = build::local(locals, local, span).read();
    build::unary(Unary::Move, read, locals[local].ty.clone())
}

/// Evaluates the operand in a `let`, which it then reads.
fn hoist<S: Stage>(
    operand: &mut Expr<S>,
    name: &str,
    locals: &mut Locals,
    lets: &mut Vec<Statement<S>>,
) -> LocalId {
    let local = build::declare(locals, name, operand.ty.clone(), operand.span);
    let read = build::local(locals, local, operand.span).read();
    lets.push(build::bind(local, mem::replace(operand, read)));
    local
}

/// The blocks that an `if`, a `match` or a block may end with.
fn branches<S: Stage>(choice: &mut Expr<S>) -> Vec<&mut Block<S>> {
    match &mut choice.kind {
        ExprKind::Block(block) => vec![block],
        ExprKind::If(all, otherwise) => all
            .iter_mut()
            .map(|it| &mut it.1)
            .chain(otherwise)
            .collect(),
        ExprKind::Match(_, arms) => arms.iter_mut().map(|it| &mut it.body).collect(),
        _ => Vec::new(),
    }
}

fn bound_by(pattern: &Pattern) -> Vec<LocalId> {
    struct Bound(BTreeSet<LocalId>);

    impl Visit for Bound {
        fn local(&mut self, local: &LocalId) {
            self.0.insert(*local);
        }
    }

    let mut bound = Bound(BTreeSet::new());
    read::walk(&mut bound, pattern);
    bound.0.into_iter().collect()
}

/// Visits the operands of the node that it walks, but not theirs.
struct Operands<F>(F);

impl<S: Stage, F: FnMut(&mut Expr<S>)> Rewrite<S> for Operands<F> {
    fn expr(&mut self, operand: &mut Expr<S>) {
        self.0(operand);
    }
}
