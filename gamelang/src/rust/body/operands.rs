//! Gives a long operand a `let` of its own ahead of its statement, as a programmer would.

use std::cmp::Reverse;

use proc_macro2::TokenStream;

use super::Body;
use super::value::{Form, Needs, Value};
use crate::program::{
    Argument, Binary, Block, Expr, ExprKind, Piece, Root, StatementKind, Type, Unary,
};

/// How many characters of a line a call's arguments may take.
const ROOM: usize = 56;
/// A name would not be much shorter than this.
const SHORT: usize = 28;

impl Body<'_> {
    /// Prints the operands of an expression, which will find them in `self.operands`. Gives the `let`s
    /// of those that are long or take several statements.
    pub(super) fn name_operands(&mut self, expr: &Expr) -> (TokenStream, Needs) {
        let operands = self.operands_of(expr).unwrap_or_default();
        let values = Vec::from_iter(operands.iter().map(|(expr, _)| match self.operand(expr) {
            // Its copies must be gone before the operation begins.
            value if value.needs.shares && !value.is_name => value.closed(),
            value => value,
        }));
        let is_call = matches!(
            expr.kind,
            ExprKind::Call(_) | ExprKind::CallHost { .. } | ExprKind::Format(_)
        );
        let is_named = choose(&values, is_call).unwrap_or_else(|| vec![false; values.len()]);
        let (mut prelude, mut needs) = (TokenStream::new(), Needs::default());
        for (((operand, name), value), is_named) in operands.into_iter().zip(values).zip(is_named) {
            let value = if is_named {
                let mut value = self.hoist(&value, &name, &mut prelude);
                value.needs.shares |= !value.is_copy && operand.ty != Type::String;
                needs |= value.needs;
                value.needs = Needs {
                    shares: value.needs.shares,
                    ..Needs::default()
                };
                value
            } else {
                value.closed()
            };
            self.operands.insert(operand, value);
        }
        (prelude, needs)
    }

    /// A block of `let`s and payments as the prelude of its value, unless a collection in one of its
    /// locals would then live longer.
    pub(super) fn spliced(&mut self, block: &Block) -> Option<Value> {
        let value = block
            .value
            .as_deref()
            .filter(|it| self.is_open && it.ty != Type::Never)?;
        let is_moved = |local| matches!(&value.kind, ExprKind::Read(place) if place.steps.is_empty() && matches!(place.root, Root::Local(it) if it == local));
        let fits = block
            .statements
            .iter()
            .all(|statement| match statement.kind {
                StatementKind::Let { local, .. } => {
                    self.is_copy(&self.local(local).ty) || is_moved(local)
                }
                StatementKind::Spend(_) => true,
                _ => false,
            });
        if !fits || block.statements.is_empty() || value.ty == Type::Nothing {
            return None;
        }
        let (mut prelude, mut needs) = (TokenStream::new(), Needs::default());
        for statement in &block.statements {
            let (tokens, more) = self.statement(statement);
            prelude.extend(tokens);
            needs |= more;
        }
        let last = self.last_use(value, block);
        let is_name = (block.statements.iter())
            .any(|it| matches!(it.kind, StatementKind::Let { local, .. } if is_moved(local)));
        let mut last = Value {
            is_name,
            ..last.copied_out()
        };
        last.needs |= needs;
        Some(last.after(prelude))
    }

    /// Those that are always evaluated, in order and before all else, each with a name for its `let`.
    fn operands_of<'e>(&self, expr: &'e Expr) -> Option<Vec<(&'e Expr, String)>> {
        let program = self.generator.program;
        let called = |name: &str, exprs: &mut dyn Iterator<Item = &'e Expr>| {
            Some(exprs.map(|it| (it, name.to_owned())).collect())
        };
        let value = |argument: &'e Argument, name: &str| match argument {
            Argument::Value(value) => Some((value, name.to_owned())),
            Argument::Place(_) => None,
        };
        match &expr.kind {
            ExprKind::Call(call) if call.entity.as_ref().is_none_or(|it| it.is_self()) => {
                let callee = &program.functions[call.function];
                let name = |index: usize| &callee.locals[callee.parameters[index]].name;
                (call
                    .arguments
                    .iter()
                    .map(|(index, it)| value(it, name(*index))))
                .collect()
            }
            ExprKind::CallHost {
                function,
                receiver,
                arguments,
            } => {
                // A resource that is written is looked up last.
                let receiver = match receiver.as_deref() {
                    Some(Argument::Place(place))
                        if place.steps.is_empty() && matches!(place.root, Root::Resource(_)) =>
                    {
                        None
                    }
                    other => other.map(|it| value(it, "receiver")),
                };
                let name = |index: usize| &program.externs[*function].parameters[index].name;
                let arguments = arguments.iter().map(|(index, it)| value(it, name(*index)));
                receiver.into_iter().chain(arguments).collect()
            }
            ExprKind::Format(pieces) => called(
                "part",
                &mut pieces.iter().filter_map(|it| match it {
                    Piece::Value { value, .. } => Some(value),
                    Piece::Text(_) => None,
                }),
            ),
            ExprKind::Builtin(_, arguments) => called("value", &mut arguments.iter()),
            ExprKind::Match(subject, _) => called("subject", &mut [&**subject].into_iter()),
            ExprKind::Unary(Unary::ForgetGone | Unary::ToOptional | Unary::IntToFloat, operand) => {
                called("value", &mut [&**operand].into_iter())
            }
            ExprKind::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, left, right) => {
                called("value", &mut [&**left, right].into_iter())
            }
            _ => None,
        }
    }
}

/// Which operands get a name. None does if a borrowed one would have to be cloned for it.
fn choose(values: &[Value], is_call: bool) -> Option<Vec<bool>> {
    let is_movable = |value: &Value| value.is_copy || value.form == Form::Owned;
    let mut is_named = Vec::from_iter(values.iter().map(|it| !it.prelude.is_empty()));
    if is_call {
        let width = |value: &Value| {
            value
                .tokens
                .to_string()
                .bytes()
                .filter(|it| *it != b' ')
                .count()
        };
        let inline = values.iter().enumerate().filter(|it| !is_named[it.0]);
        let mut widths = Vec::from_iter(inline.map(|(position, it)| (width(it), position)));
        widths.sort_by_key(|(width, _)| Reverse(*width));
        let mut total = widths.iter().map(|it| it.0).sum::<usize>() + 4 * values.len();
        for (width, position) in widths {
            let value = &values[position];
            if total > ROOM && width > SHORT && is_movable(value) && values.len() > 1 {
                is_named[position] = true;
                total -= width;
            }
        }
    }
    // An operand that is named overtakes those before it, unless they are named too.
    let mut later: Option<Needs> = None;
    for (value, is_named) in values.iter().zip(&mut is_named).rev() {
        *is_named |=
            later.is_some_and(|later| !value.needs.is_inert() || later.disturbs(value.needs));
        if *is_named {
            later = Some(later.unwrap_or_default() | value.needs);
        }
    }
    let mut named = values.iter().zip(&is_named).filter(|it| *it.1);
    named
        .all(|(value, _)| is_movable(value))
        .then_some(is_named)
}
