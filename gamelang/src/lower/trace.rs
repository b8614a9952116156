//! The statements of tracing, and where each event and `goto` came from.

use std::mem;

use gamelang_builtins::Note;

use crate::program::*;
use crate::source::Span;

/// Follows each `raise` and `goto` of a core with a [`Note::Origin`].
pub fn mark_origins(program: &mut Program) {
    // The name of a `goto`'s function is the `goto` without its values.
    let names = program.functions.values().map(|it| it.header.name.clone());
    let names = Arena::<FunctionId, _>::from_iter(names);
    for function in program.functions.values_mut() {
        function.body.edit(|node| {
            let NodeMut::Block(block) = node else { return };
            for statement in mem::take(&mut block.statements) {
                let text = match &statement.kind {
                    StatementKind::Raise { .. } => Some(""),
                    StatementKind::Defer { moment, call, .. } => {
                        (*moment == Moment::Queue).then(|| &*names[call.function])
                    }
                    _ => None,
                };
                let origin = text.map(|text| say(Note::Origin, text, statement.span));
                (block.statements).extend([statement].into_iter().chain(origin));
            }
        });
    }
}

/// A statement that traces the values as text.
pub fn note<S: Stage>(note: Note, values: Vec<Expr<S>>, span: Span) -> Statement<S> {
    build::statement(StatementKind::Trace(note, text(values, span)), span)
}

/// The values, one after another, as a `String`.
pub fn text<S: Stage>(values: Vec<Expr<S>>, span: Span) -> Expr<S> {
    let piece = |value: Expr<S>| match value.kind {
        ExprKind::String(text) => Piece::Text(text),
        _ => Piece::plain(value),
    };
    let pieces = values.into_iter().map(piece).collect();
    Expr::new(ExprKind::Format(pieces), Type::String, span)
}

/// The same for a text that never changes.
pub fn say<S: Stage>(note: Note, text: &str, span: Span) -> Statement<S> {
    build::statement(StatementKind::Trace(note, build::string(text, span)), span)
}
