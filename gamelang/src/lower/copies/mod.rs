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

pub use self::appends::change_in_place;
use crate::program::build::hoist;
use crate::program::*;
use crate::source::Span;

pub fn drop_early(program: &mut Program) {
    let summary = memory::Summary::of(program);
    for id in program.functions.ids() {
        program.edit_function(id, |program, locals, body| {
            let mut survey = memory::Survey::new(program, &summary, locals);
            let holders = holders::expose(&mut survey, body);
            liveness::drop_dead(&mut survey, &holders, body);
        });
    }
}

/// The local's value, at its last use.
fn moved<S: Stage>(locals: &Locals, local: LocalId, span: Span) -> Expr<S> {
    let read = build::read(locals, local, span);
    build::unary(Unary::Move, read, locals[local].ty.clone())
}

fn bound_by(pattern: &Pattern) -> Vec<LocalId> {
    Vec::from_iter(BTreeSet::from_iter(pattern.locals()))
}
