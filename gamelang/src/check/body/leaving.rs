//! `return`, `break` and `continue`.

use crate::check::prelude::*;

impl Body<'_, '_> {
    pub(super) fn return_statement(
        &mut self,
        value: Option<&Expression>,
        span: Span,
    ) -> Option<StatementKind> {
        let result = self.context.result.clone();
        if self.enclosing.in_rule
            || self.enclosing.apart.is_some()
            || self.context.kind == CodeKind::Value
        {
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

    /// Finds the loop of a `break` or a `continue`, which is the `word`.
    pub(super) fn jump(
        &mut self,
        word: &str,
        label: Option<&Name>,
        span: Span,
    ) -> Option<LoopLabel> {
        if self.enclosing.loops.is_empty() {
            let help = match self.context.kind {
                CodeKind::Unit if !self.enclosing.in_rule => "to end this turn, write `return`",
                _ => "put it inside a `for` or a `while`, or leave a function with `return`",
            };
            let message = format!("`{word}` is not in the body of a loop");
            self.emit(Code::MISPLACED_STATEMENT, span, message)
                .help(help);
            return None;
        }
        let mut found = LoopLabel::default();
        if let Some(label) = label {
            (found.depth, found.name) = (self.labelled_loop(label)?, label.text.clone());
        }
        let index = self.enclosing.loops.len() - 1 - found.depth;
        if (self.enclosing.apart).is_some_and(|(_, outside)| index < outside) {
            self.misplaced(word, span);
            return None;
        }
        let target = &mut self.enclosing.loops[index];
        target.has_break |= word == "break";
        target.is_label_used |= label.is_some();
        Some(found)
    }

    /// How many loops lie inside the one with this label.
    fn labelled_loop(&mut self, label: &Name) -> Option<usize> {
        let labels = || {
            self.enclosing
                .loops
                .iter()
                .rev()
                .map(|it| it.label.as_ref())
        };
        self.checker.note(label, |search| {
            for it in labels().flatten() {
                search.add(&it.text, Referent::Declared(it.span), String::new);
            }
        });
        let depth = labels().position(|it| it.is_some_and(|it| it.text == label.text));
        if depth.is_none() {
            let message = format!("no loop around this has the label `{label}`");
            let help =
                format!("write `{label}:` before its `for` or `while`; a loop gives no value");
            let error = Diagnostic::new(Code::UNKNOWN_NAME, label.span, message).help(help);
            let error = error.did_you_mean(&label.text, labels().flatten().map(|it| &*it.text));
            self.report(error);
        }
        depth
    }

    /// Reports a statement that would leave a rule, a `defer` or a lone expression.
    pub(super) fn misplaced(&mut self, word: &str, span: Span) {
        if let Some((barrier, _)) = self.enclosing.apart {
            let message = format!("`{word}` cannot leave {}", barrier.name());
            let help = "let it run to its end, and skip a part of it with `if`";
            self.emit(Code::MISPLACED_STATEMENT, span, message)
                .help(help);
            return;
        }
        let inside = match self.enclosing.in_rule {
            true => "a rule",
            false => "a declaration's value",
        };
        let message = format!("`{word}` cannot stand in {inside}");
        self.emit(Code::MISPLACED_STATEMENT, span, message)
            .help("choose the value with `if` and `else`: a block's last expression is its value");
    }
}
