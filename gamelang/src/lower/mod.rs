//! Lowering: turns a [`checked::Program`] into the core, which has no sugar.
//!
//! | Step | Afterwards |
//! | --- | --- |
//! | `shortcuts`, `copies::appends` | no list or string is built only to be indexed, or to replace its own beginning |
//! | `metering` | code that repeats pays from the budget |
//! | `defers` | the rest of a block after a `defer` is protected, and no jump leaves that |
//! | `script` | nothing waits: a script is a frame, and a function that resumes it |
//! | `order` | each phase has its running order |
//! | `machine::storage` | states' records hold their deadlines and pending transitions |
//! | `spawn` | each archetype has a function |
//! | `passes`, `machine` | units are passes, and no function has a `->` or a [`checked::OwnMachine`] |
//! | `listening` | a traced program tells of its events and who takes them, as `machine` has made it tell of transitions |
//! | `desugar` | no function, default, constant or gate has any sugar, and what a pattern binds stays in its arm |
//!
//! Those rewrite the checked program in place. Then it becomes a core, and these rewrite that:
//!
//! | Step | Afterwards |
//! | --- | --- |
//! | `aliasing` | nothing else reaches the place of a `mut` argument during its call |
//! | `gone` | an optional handle that is gone is null wherever the difference could show |
//! | `views` | a query that is only glanced at builds no list |
//! | `copies` | a local lets go of a collection before the original is changed |
//! | `trace` | it also tells where each event and `goto` came from |

mod aliasing;
mod assertion;
mod conditions;
mod copies;
mod defers;
mod desugar;
mod gone;
mod host;
mod import;
mod listening;
mod machine;
mod metering;
mod order;
mod passes;
mod patterns;
mod script;
mod selection;
mod sequence;
mod shortcuts;
mod sketch;
mod spawn;
#[cfg(test)]
mod tests;
mod trace;
mod views;

pub use host::without_host;
pub use sketch::sketch;

use crate::diagnostic::Diagnostic;
use crate::program::*;
use crate::source::Sources;

/// Turns a program without errors into the core. If that finds errors, it is not fit to run.
pub fn lower(
    mut checked: checked::Program,
    sources: &Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Program {
    remove_sugar(&mut checked, sources, diagnostics);
    let mut core = checked.into_core();
    aliasing::resolve(&mut core, diagnostics);
    gone::forget_everywhere(&mut core);
    (core.functions.values_mut()).for_each(|it| views::mark(&mut it.body));
    copies::drop_early(&mut core);
    if core.is_traced {
        trace::mark_origins(&mut core);
    }
    core
}

fn remove_sugar(
    program: &mut checked::Program,
    sources: &Sources,
    diagnostics: &mut Vec<Diagnostic>,
) {
    // These come before metering, so that the cheap form is the one that is paid for.
    for (locals, body) in bodies(program) {
        shortcuts::read_in_place(locals, body);
    }
    copies::change_in_place(program);
    metering::meter(program);
    let started = script::lower(program, sources);
    defers::lower(program, diagnostics);
    let order = order::of_systems(program, diagnostics);
    let mut lowering = Lowering {
        machines: machine::Machines::prepare(program),
        started,
        diagnostics,
        program,
    };
    lowering.define_archetypes();
    lowering.schedule(&order);
    if lowering.program.is_traced {
        lowering.trace_listeners();
    }
    lowering.desugar();
}

/// The checked program's functions and its states' actions.
fn bodies(
    program: &mut checked::Program,
) -> impl Iterator<Item = (&mut Locals, &mut checked::Block)> {
    let functions = (program.functions.values_mut()).map(|it| (&mut it.locals, &mut it.body));
    let members = program.states.values_mut().flat_map(|it| &mut it.members);
    functions.chain(members.map(|it| (&mut it.locals, &mut it.action)))
}

/// What a run of one operator joins, in order.
fn terms(expr: &checked::Expr, joint: Binary) -> Vec<&checked::Expr> {
    match &expr.kind {
        ExprKind::Binary(operator, left, right) if *operator == joint => {
            [terms(left, joint), terms(right, joint)].concat()
        }
        _ => vec![expr],
    }
}

/// Adds a field with the type of its default, and gives its position.
fn add_field(record: &mut Record<Checked>, header: Header, default: checked::Expr) -> usize {
    record.fields.push(Field {
        header,
        ty: default.ty.clone(),
        default: Some(default),
    });
    record.fields.len() - 1
}

/// How many copies one pattern or function may have. They can grow exponentially with the text.
const MOST_COPIES: usize = 1024;

struct Lowering<'a> {
    program: &'a mut checked::Program,
    machines: machine::Machines,
    started: script::Started,
    diagnostics: &'a mut Vec<Diagnostic>,
}
