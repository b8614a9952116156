//! Gives a long operand a `let` of its own ahead of its statement, as a programmer would.

use std::cmp::Reverse;

use proc_macro2::TokenStream;

use super::Body;
use super::control::declares;
use super::value::{Access, Form, Needs, Value};
use crate::program::*;

/// How many characters of a line a call's arguments may take, and those of a method of `game`.
const ROOM: usize = 56;
pub(super) const ROOM_AFTER_GAME: usize = 64;
/// A name would not be much shorter than this.
const SHORT: usize = 28;

impl Body<'_> {
    /// Prints the operands of an expression, which will find them in `self.operands`. Gives their
    /// preludes, and the `let`s of those that are long or must come before these.
    pub(super) fn name_operands(&mut self, expr: &Expr) -> (TokenStream, Needs) {
        let operands = self.operands_of(expr).unwrap_or_default();
        let loan = self.key.and_then(|key| key.1);
        let changes_game = matches!(&expr.kind, ExprKind::Call(call)
            if self.generator.callee(call, loan).needs.game == Access::Exclusive);
        let values = Vec::from_iter(operands.iter().map(|(expr, _)| match self.operand(expr) {
            // Its copies must be gone before the operation begins.
            value if value.needs.shares && !value.is_name => value.closed(),
            // The callee could not borrow it from the game.
            value
                if changes_game
                    && value.needs.game != Access::None
                    && !value.is_copy
                    && value.form != Form::Owned =>
            {
                value.copied_out()
            }
            value => value,
        }));
        let is_call = matches!(
            expr.kind,
            ExprKind::Call(_) | ExprKind::CallHost { .. } | ExprKind::Format(_)
        );
        let chosen = choose(&values, is_call.then_some(ROOM));
        let (mut prelude, mut needs) = (TokenStream::new(), Needs::default());
        for (position, ((operand, name), mut value)) in operands.into_iter().zip(values).enumerate()
        {
            match chosen.as_ref().map(|it| it[position]) {
                Some(true) => {
                    value = self.hoist(&value, &name, &mut prelude);
                    let shares = value.needs.shares || !value.is_copy && operand.ty != Type::String;
                    let left = Needs {
                        shares,
                        ..Needs::NONE
                    };
                    needs |= std::mem::replace(&mut value.needs, left) | left;
                }
                Some(false) => prelude.extend(std::mem::take(&mut value.prelude)),
                None => value = value.closed(),
            }
            self.operands.insert(operand, value);
        }
        (prelude, needs)
    }

    /// A block of `let`s and payments as the prelude of its value, unless a collection in one of its
    /// locals would then live longer.
    pub(super) fn spliced(&mut self, block: &Block) -> Option<Value> {
        let value = block.value.as_deref()?;
        let moved = value.plain_local();
        let fits = |statement: &Statement| match statement.kind {
            StatementKind::Let { local, .. } => {
                self.is_copy(&self.local(local).ty) || moved == Some(local)
            }
            _ => matches!(statement.kind, StatementKind::Spend(_)),
        };
        let fits = self.is_open && block.statements.iter().all(fits);
        if !fits || block.statements.is_empty() || matches!(value.ty, Type::Nothing | Type::Never) {
            return None;
        }
        let (mut prelude, mut needs) = (TokenStream::new(), Needs::default());
        for statement in &block.statements {
            let (tokens, more) = self.statement(statement);
            prelude.extend(tokens);
            needs |= more;
        }
        let mut last = self.last_use(value, block).copied_out();
        last.is_name = moved.is_some_and(|local| declares(block, local));
        last.needs |= needs;
        Some(last.after(prelude))
    }

    /// Those that are always evaluated, in order and before all else, each with a name for its `let`.
    fn operands_of<'e>(&self, expr: &'e Expr) -> Option<Vec<(&'e Expr, String)>> {
        use Binary::{Add, Equal, Multiply, NotEqual, Subtract};
        let program = self.generator.program;
        let called = |name: &str, exprs: Vec<&'e Expr>| {
            Some(exprs.into_iter().map(|it| (it, name.to_owned())).collect())
        };
        let value = |argument: &'e Argument, name: &str| match argument {
            Argument::Value(value) => Some((value, name.to_owned())),
            Argument::Place(_) => None,
        };
        match &expr.kind {
            ExprKind::Call(call) if call.entity.as_ref().is_none_or(|it| it.is_self()) => {
                let callee = &program.functions[call.function];
                let name = |index: usize| &callee.locals[callee.parameters[index]].name;
                let arguments = call.arguments.iter();
                arguments.map(|(at, it)| value(it, name(*at))).collect()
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
            ExprKind::Format(_) => called("part", Node::Expr(expr).operands()),
            ExprKind::Builtin(_, arguments) => called("value", arguments.iter().collect()),
            ExprKind::Match(subject, _) => called("subject", vec![subject]),
            // It is printed as its opposite.
            ExprKind::Unary(Unary::Not, operand)
                if matches!(
                    operand.kind,
                    ExprKind::Binary(..) | ExprKind::Unary(Unary::Not, _)
                ) =>
            {
                self.operands_of(operand)
            }
            ExprKind::Unary(
                Unary::Not | Unary::ForgetGone | Unary::ToOptional | Unary::IntToFloat,
                operand,
            ) => called("value", vec![operand]),
            ExprKind::Binary(Add | Subtract | Multiply | Equal | NotEqual, left, right) => {
                called("value", vec![left, right])
            }
            _ => None,
        }
    }
}

/// Which operands get a name. None does if a borrowed one would have to be cloned for it.
pub(super) fn choose(values: &[Value], room: Option<usize>) -> Option<Vec<bool>> {
    let is_movable = |value: &Value| value.is_copy || value.form == Form::Owned;
    let must_be_named = |it: &Value| it.is_name || room.is_some() && !it.prelude.is_empty();
    let mut is_named = Vec::from_iter(values.iter().map(must_be_named));
    if let Some(room) = room {
        let width = |value: &Value| value.tokens.to_string().replace(' ', "").len();
        let widths = values.iter().map(width).zip(0..);
        let mut widths = Vec::from_iter(widths.filter(|it| !is_named[it.1]));
        widths.sort_by_key(|(width, _)| Reverse(*width));
        let mut total = widths.iter().map(|it| it.0).sum::<usize>() + 4 * values.len();
        for (width, position) in widths {
            let value = &values[position];
            if total > room && width > SHORT && is_movable(value) && values.len() > 1 {
                is_named[position] = true;
                total -= width;
            }
        }
    }
    // A name or a prelude overtakes the operands before it, unless they are named too.
    let mut later: Option<Needs> = None;
    for (value, is_named) in values.iter().zip(&mut is_named).rev() {
        *is_named |=
            later.is_some_and(|later| !value.needs.is_inert() || later.disturbs(value.needs));
        if *is_named || !value.prelude.is_empty() {
            later = Some(later.unwrap_or_default() | value.needs);
        }
    }
    let mut named = values.iter().zip(&is_named).filter(|it| *it.1);
    named
        .all(|(value, _)| is_movable(value))
        .then_some(is_named)
}
