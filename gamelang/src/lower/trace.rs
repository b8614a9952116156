//! Tracing of the queue: where each event and `goto` came from, and each event as it is delivered.

use std::mem;

use super::build::{self, Draft};
use crate::program::visit::{Rewrite, rewrite};
use crate::program::{
    Audience, Block, EventId, Expr, ExprKind, Header, Moment, Pass, Piece, Program, Signal,
    Statement, StatementKind, Trace, Type, Unit, UnitKind,
};
use crate::source::Span;

/// Adds to a core all of tracing but the transitions, which are traced as they are written.
pub fn trace_queue(program: &mut Program) {
    for function in program.functions.values_mut() {
        Origins.block(&mut function.body);
    }
    for event in program.events.ids() {
        listen_first(program, event);
    }
}

/// A statement that traces the values, one after another, as text.
pub fn line(kind: fn(Expr) -> Trace, values: Vec<Expr>, span: Span) -> Statement {
    let piece = |value: Expr| match value.kind {
        ExprKind::String(text) => Piece::Text(text),
        _ => Piece::Value {
            value,
            width: None,
            zero_padded: false,
            precision: None,
        },
    };
    let pieces = values.into_iter().map(piece).collect();
    let text = Expr::new(ExprKind::Format(pieces), Type::String, span);
    build::statement(StatementKind::Trace(kind(text)), span)
}

/// Gives an event a handler ahead of all others. It is a unit of its own, so it shifts no other's
/// random numbers.
fn listen_first(program: &mut Program, event: EventId) {
    let record = program.events[event].record;
    let Header { name, span, .. } = &program.records[record].header;
    let (name, span) = (format!("trace {name}"), *span);

    let mut draft = Draft::new(name.clone(), span);
    let parameter = draft.parameter("event", Type::Record(record));
    let value = build::local(&draft.locals, parameter, span).read();
    let function = draft.define(program, vec![line(Trace::Event, vec![value], span)]);
    let unit = program.units.push(Unit {
        header: Header::synthetic(name, span),
        kind: UnitKind::Handler(Signal::Event(event), function),
        gate: None,
        selection: None,
        condition: None,
        before: Vec::new(),
        after: Vec::new(),
        raises: None,
        adds: None,
        removes: None,
    });
    let pass = program.passes.push(Pass {
        unit,
        gate: None,
        audience: Audience::Once,
        function,
    });
    program.schedule.listeners[event].insert(0, pass);
}

/// Follows each `raise` and `goto` with a [`Trace::Origin`].
struct Origins;

impl Rewrite for Origins {
    fn block(&mut self, block: &mut Block) {
        rewrite::walk_block(self, block);
        for statement in mem::take(&mut block.statements) {
            let origin = matches!(
                statement.kind,
                StatementKind::Raise { .. }
                    | StatementKind::Defer {
                        moment: Moment::Queue,
                        ..
                    }
            )
            .then(|| build::statement(StatementKind::Trace(Trace::Origin), statement.span));
            block.statements.push(statement);
            block.statements.extend(origin);
        }
    }
}
