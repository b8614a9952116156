//! `return`, `break` and `continue`.

use crate::check::prelude::*;

impl Body<'_, '_> {
    pub(super) fn return_statement(
        &mut self,
        value: Option<&Expression>,
        span: Span,
    ) -> Option<StatementKind> {
        let result = self.context.result.clone();
        if self.enclosing.in_rule || self.context.kind == CodeKind::Value {
            value.map(|value| self.expression(value, Some(&Type::Invalid)));
            self.misplaced("return", span);
            return None;
        }
        match (value, &result) {
            (None, Type::Nothing | Type::Invalid) => Some(StatementKind::Return(None)),
            (None, _) => {
                let message = format!("this `return` must give a `{}`", self.type_name(&result));
                self.emit(Code::MISSING_VALUE, span, message)
                    .help("write the value after `return`, on the same line");
                None
            }
            (Some(value), Type::Nothing) => {
                let value = self.expression(value, Some(&Type::Invalid));
                let help = match (self.context.kind, &value.ty) {
                    (CodeKind::Function, Type::Nothing) => {
                        "put `return` on a line of its own".to_owned()
                    }
                    (CodeKind::Function, Type::Invalid) => {
                        "declare the result's type with `->`".to_owned()
                    }
                    (CodeKind::Function, ty) => {
                        format!("declare the result: `-> {}`", self.type_name(ty))
                    }
                    _ => "only a function gives a value; write a plain `return`".to_owned(),
                };
                let message = "`return` has a value, but this code gives none";
                self.emit(Code::TYPE_MISMATCH, value.span, message)
                    .help(help);
                None
            }
            (Some(value), _) => {
                let value = self.check_against(value, &result, self.context.result_span);
                Some(StatementKind::Return(Some(value)))
            }
        }
    }

    /// `break` or `continue`.
    pub(super) fn jump(&mut self, jump: StatementKind, span: Span) -> Option<StatementKind> {
        let is_break = matches!(jump, StatementKind::Break);
        let Some(innermost) = &mut self.enclosing.innermost_loop else {
            let word = if is_break { "break" } else { "continue" };
            let help = match self.context.kind {
                CodeKind::Unit if !self.enclosing.in_rule => "to end this turn, write `return`",
                _ => "put it inside a `for` or a `while`, or leave a function with `return`",
            };
            let message = format!("`{word}` is not in the body of a loop");
            self.emit(Code::MISPLACED_STATEMENT, span, message)
                .help(help);
            return None;
        };
        innermost.has_break |= is_break;
        Some(jump)
    }

    /// Reports a statement that would leave a rule or a lone expression.
    pub(super) fn misplaced(&mut self, word: &str, span: Span) {
        let inside = match self.enclosing.in_rule {
            true => "a rule",
            false => "a declaration's value",
        };
        let message = format!("`{word}` cannot stand in {inside}");
        self.emit(Code::MISPLACED_STATEMENT, span, message)
            .help("choose the value with `if` and `else`: a block's last expression is its value");
    }
}
