//! Lowering: rewrites a checked [`Program`] into the core, which has no sugar.
//!
//! | Step | Afterwards |
//! | --- | --- |
//! | `order` | each phase has its running order |
//! | `machine::storage` | states' records hold their deadlines and pending transitions |
//! | `spawn` | each archetype has a function |
//! | `passes`, `machine` | units are passes, and no function has a `->` or a [`Root::Machine`] |
//! | `desugar` | no function, default, constant or gate has any sugar |
//!
//! The declarations that code was copied from (members, attachments, states' defaults and a
//! machine's `if`) stay as the checker gave them, for tools. A back end does not read them.
//!
//! [`Root::Machine`]: crate::program::Root::Machine

mod assertion;
mod build;
mod desugar;
mod host;
mod import;
mod machine;
mod order;
mod passes;
mod patterns;
mod selection;
mod sequence;
mod spawn;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub use host::without_host;

use crate::diagnostic::Diagnostic;
use crate::program::{Arena, FunctionId, Local, LocalId, Program, Type};
use crate::source::Span;

/// Rewrites a program without errors into the core. The result is the core even if there are
/// diagnostics, but then its systems are in no useful order.
pub fn lower(program: &mut Program) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let order = order::of_systems(program, &mut diagnostics);
    let mut lowering = Lowering {
        machines: machine::Machines::prepare(program),
        outlined: HashMap::new(),
        program,
    };
    lowering.define_archetypes();
    lowering.schedule(&order);
    lowering.desugar();
    diagnostics
}

/// The locals of a function that is being written.
type Locals = Arena<LocalId, Local>;

struct Lowering<'a> {
    program: &'a mut Program,
    machines: machine::Machines,
    /// The functions that stand for expressions nested too deeply to be written out in place.
    outlined: HashMap<(Span, Type), FunctionId>,
}
