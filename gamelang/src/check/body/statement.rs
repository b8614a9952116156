//! Statements.

use super::advice;
use super::operator::core_operator;
use super::waiting::Barrier;
use crate::check::prelude::*;
use crate::syntax::tree::StatementKind as Written;

impl Body<'_, '_> {
    /// Appends what the statement becomes, and tells whether it always leaves its block.
    pub(super) fn statement(
        &mut self,
        statement: &tree::Statement,
        into: &mut Vec<Statement>,
    ) -> bool {
        let span = statement.span;
        match &statement.kind {
            Written::While { label, round } => self.while_loop(label.as_ref(), round, span, into),
            Written::For { label, head } => {
                self.for_loop(label.as_ref(), head, span, into);
                false
            }
            Written::Expression(expression) if !self.is_plain_wait(expression, None) => {
                self.evaluate(expression, span, into)
            }
            Written::Defer(block) => {
                into.push(or_invalid(self.defer(block, span), span));
                false
            }
            Written::Break(_)
            | Written::Continue(_)
            | Written::Return(_)
            | Written::Transition(_)
            | Written::Invalid { .. } => {
                self.leave(statement, into);
                true
            }
            Written::Assert { condition, .. }
                if matches!(condition.kind, ExpressionKind::Boolean(false)) =>
            {
                self.simple_statement(statement, into);
                // Never reached, but it shows later passes that the block ends here.
                into.push(build::fail(Failure::Assertion, "false", span));
                true
            }
            _ => {
                self.simple_statement(statement, into);
                false
            }
        }
    }

    fn evaluate(&mut self, expression: &Expression, span: Span, into: &mut Vec<Statement>) -> bool {
        let value = self.effect(expression);
        let diverges = value.ty == Type::Never;
        let is_choice = matches!(
            expression.kind,
            ExpressionKind::If { .. } | ExpressionKind::Match { .. }
        );
        if let ExprKind::Mutate(_, place, _) = &value.kind {
            self.usage.note_write(place);
        }
        into.push(build::statement(StatementKind::Evaluate(value), span));
        if !is_choice && !diverges {
            self.settle(span, into);
        }
        diverges
    }

    /// A statement that could not be read counts too, since it may have been a `return`.
    fn leave(&mut self, statement: &tree::Statement, into: &mut Vec<Statement>) {
        let span = statement.span;
        let kind = match &statement.kind {
            Written::Break(label) => {
                (self.jump("break", label.as_ref(), span)).map(StatementKind::Break)
            }
            Written::Continue(label) => {
                (self.jump("continue", label.as_ref(), span)).map(StatementKind::Continue)
            }
            Written::Return(value) => self.return_statement(value.as_ref(), span),
            Written::Transition(_) if self.enclosing.in_rule || self.enclosing.apart.is_some() => {
                self.misplaced("->", span);
                None
            }
            Written::Transition(transition) => machines::transition(self, transition),
            other => {
                self.usage.note_unreadable_code();
                if let Written::Invalid { name: Some(name) } = other {
                    let referent = Referent::Declared(name.span);
                    self.alias(&name.text, PlaceExpr::invalid(name.span), referent);
                }
                None
            }
        };
        into.push(or_invalid(kind, span));
    }

    fn simple_statement(&mut self, statement: &tree::Statement, into: &mut Vec<Statement>) {
        let span = statement.span;
        let kind = match &statement.kind {
            Written::Let {
                mutable,
                binder,
                ty,
                value,
            } => {
                self.variable(*mutable, binder, ty.as_ref(), value, span, into);
                return self.settle(span, into);
            }
            Written::Assign {
                place,
                operator: None,
                value,
            } if let ExpressionKind::Tuple(places) = &place.kind => {
                self.assign_parts(places, value, into);
                return self.settle(span, into);
            }
            Written::Assign {
                place,
                operator,
                value,
            } => self.assignment(place, *operator, value),
            Written::Add { component, to } => self.add(component, to.as_ref(), span),
            Written::Remove { component, from } => self.remove(component, from.as_ref(), span),
            Written::Despawn(entity) => Some(StatementKind::Despawn {
                entity: self.entity(entity),
                death: Death::Despawned,
            }),
            Written::Raise { event, to } => self.raise(event, to.as_ref(), span),
            Written::Goto { target, entity } => machines::goto(self, target, entity.as_ref(), span),
            Written::Assert { condition, message } => {
                Some(StatementKind::Sugar(SugarStatement::Assert {
                    text: self.checker.sources.slice(condition.span).to_owned(),
                    condition: self.condition(condition),
                    message: self.behind(Barrier::Message, |body| {
                        message.as_ref().map(|it| body.check(it, &Type::String))
                    }),
                }))
            }
            Written::Expression(_) => self.wait(Wait::Step, span),
            Written::WaitFor(duration) => {
                let ticks = self.duration(duration);
                self.wait(Wait::Ticks(ticks), span)
            }
            Written::WaitUntil(condition) => {
                let condition = self.watched(condition);
                self.wait(Wait::Until(condition), span)
            }
            _ => None,
        };
        into.push(or_invalid(kind, span));
        self.settle(span, into);
    }

    fn settle(&self, span: Span, into: &mut Vec<Statement>) {
        if self.context.kind == CodeKind::Test && !self.enclosing.in_rule {
            into.push(build::statement(StatementKind::Settle, span));
        }
    }

    fn variable(
        &mut self,
        mutable: bool,
        binder: &tree::Binder,
        ty: Option<&tree::Type>,
        value: &Expression,
        span: Span,
        into: &mut Vec<Statement>,
    ) {
        let (ty, value) = match ty {
            Some(written) => {
                let ty = self.checker.resolve_type(written);
                let value = self.check_against(value, &ty, Some(written.span));
                (ty, value)
            }
            None => {
                let value = self.infer(value);
                (value.ty.clone(), value)
            }
        };
        let declare = |body: &mut Self, name: &Name, ty| {
            let read_only = (!mutable).then_some(ReadOnly::Let(name.span));
            let local = body.declare_local(&name.text, ty, read_only, name.span);
            body.usage.expect_use(local, lint::Binder::Statement);
            if mutable {
                body.usage.watch(local);
            }
            local
        };
        let start = into.len();
        let local = self.unpack(binder, ty, &declare, into);
        into.insert(
            start,
            build::statement(StatementKind::Let { local, value }, span),
        );
    }

    fn assignment(
        &mut self,
        place: &Expression,
        operator: Option<tree::BinaryOperator>,
        value: &Expression,
    ) -> Option<StatementKind> {
        let located = self.locate(place);
        let place = self.writable(located);
        self.usage.note_write(&place);
        let declared = self.declaration_of(&place);
        let value = match operator {
            None => self.check_against(value, &place.ty, declared),
            Some(operator) => {
                let is_operation = matches!(value.kind, ExpressionKind::Binary { .. });
                let value = self.value(value, Some(&place.ty));
                let (at, old) = (place.span.to(value.span), place.clone().read());
                let ([left, right], result) = self.overload(operator, at, &old, &value)?;
                // The result must be the place's own type, so only a vector's scale is anything else.
                match left == place.ty && result == place.ty {
                    true => self.convert(value, &right),
                    false if advice::drops_fraction(&place.ty, &result) => {
                        let step = (operator, &value, is_operation);
                        self.fail(advice::fractional_update(self, &old, step))
                    }
                    false => self.convert_against(value, &place.ty, declared),
                }
            }
        };
        let operator = operator.and_then(core_operator);
        Some(StatementKind::Assign {
            place,
            operator,
            value,
        })
    }
}

/// A statement with an error leaves a trace, since it may have had any effect.
fn or_invalid(kind: Option<StatementKind>, span: Span) -> Statement {
    let kind = kind.unwrap_or_else(|| StatementKind::Evaluate(invalid(span)));
    Statement { kind, span }
}
