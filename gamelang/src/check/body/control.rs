//! Blocks, and the values that they end with.

use super::waiting::Barrier;
use crate::check::prelude::*;

/// What encloses the code that is being checked.
#[derive(Default)]
pub(super) struct Enclosing {
    /// Those that a `break` can reach, the innermost last.
    pub loops: Vec<Loop>,
    pub in_rule: bool,
    /// The innermost part that may not wait.
    pub barrier: Option<Barrier>,
    /// The innermost that no jump may leave, and how many of the loops are outside it.
    pub apart: Option<(Barrier, usize)>,
    /// The call after a `start`.
    pub started: Option<Span>,
    /// The elements of the enclosing loops over traits, the innermost last.
    pub elements: Vec<super::implementations::Element>,
}

pub(super) struct Loop {
    pub label: Option<Name>,
    pub is_label_used: bool,
    pub has_break: bool,
}

/// A checked block, and whether it always leaves before its end.
#[derive(Default)]
pub(super) struct Flow {
    pub block: Block,
    pub diverges: bool,
}

impl Flow {
    pub fn ty(&self) -> Type {
        match &self.block.value {
            Some(value) => value.ty.clone(),
            None if self.diverges => Type::Never,
            None => Type::Nothing,
        }
    }
}

/// What becomes of the values of a choice's branches.
pub(super) enum Outcome {
    Dropped,
    /// With the hint for the next branch.
    Used(Option<Type>),
}

impl Body<'_, '_> {
    /// A block whose value is dropped.
    pub fn block(&mut self, block: &tree::Block) -> Block {
        self.flow(block, &mut Outcome::Dropped).block
    }

    /// The whole code of a function or a unit, which gives the context's result.
    pub fn function_body(&mut self, block: &tree::Block) -> Block {
        let result = self.context.result.clone();
        if result == Type::Invalid {
            lint::excuse_dropped_values(self, block.span);
        }
        if matches!(result, Type::Nothing | Type::Invalid) {
            return self.block(block);
        }
        let mut block = (self.flow(block, &mut Outcome::Used(Some(result.clone())))).block;
        let declared = self.context.result_span;
        block.value =
            (block.value).map(|it| Box::new(self.convert_against(*it, &result, declared)));
        block
    }

    pub(super) fn flow(&mut self, block: &tree::Block, outcome: &mut Outcome) -> Flow {
        if self.context.may_wait {
            self.outline.note(block);
        }
        self.statements(&block.statements, block.span, outcome)
    }

    /// The statements of a block that stands at `span`.
    pub(super) fn statements(
        &mut self,
        all: &[tree::Statement],
        span: Span,
        outcome: &mut Outcome,
    ) -> Flow {
        let scope = self.scopes.open();
        let (mut flow, mut has_left, mut last) = (Flow::default(), false, None);
        let gives_value =
            matches!(outcome, Outcome::Used(_)) && all.last().and_then(value_of).is_some();
        for (index, statement) in all.iter().enumerate() {
            if let Outcome::Used(hint) = outcome
                && index + 1 == all.len()
            {
                last = value_of(statement).filter(|it| !self.is_plain_wait(it, hint.as_ref()));
                if last.is_some() {
                    break;
                }
            }
            // What can never run is checked, and left out.
            let mut unreachable = Vec::new();
            let into = match has_left {
                true => &mut unreachable,
                false => &mut flow.block.statements,
            };
            let leaves = self.statement(statement, into);
            if let Some(next) = all.get(index + 1) {
                lint::loose_line(
                    self,
                    statement,
                    into,
                    next,
                    gives_value && index + 2 == all.len(),
                );
            }
            flow.diverges |= leaves;
            has_left |= leaves && !matches!(statement.kind, tree::StatementKind::Invalid { .. });
        }
        // A test works the queue off between its statements.
        if self.context.kind != CodeKind::Test {
            let (sources, sink) = (self.checker.sources, &mut self.checker.diagnostics);
            let program = &self.checker.program;
            let waits =
                |it: &Statement| self.context.may_wait && it.nodes().any(|it| program.waits(it));
            for stretch in flow.block.statements.split(waits) {
                lint::lost_events(stretch, sources, sink);
            }
        }
        if let Outcome::Used(hint) = outcome {
            self.end_with_value(&mut flow, (all.last(), span), last, hint);
        }
        self.scopes.close(scope);
        flow
    }

    /// An expression whose value, if it has one, is dropped.
    pub(super) fn effect(&mut self, expression: &Expression) -> Expr {
        let span = expression.span;
        match &expression.kind {
            ExpressionKind::Parenthesized(inner) => self.effect(inner),
            ExpressionKind::Block(block) => self.block_value(block, &mut Outcome::Dropped, span),
            ExpressionKind::Race(block) => self.race(block, &mut Outcome::Dropped, span),
            ExpressionKind::Hurry { condition, body } => {
                self.hurry(condition, body, &mut Outcome::Dropped, span)
            }
            ExpressionKind::If {
                branches,
                otherwise,
            } => self.choice(branches, otherwise.as_ref(), &mut Outcome::Dropped, span),
            ExpressionKind::Match { value, arms } => {
                self.matching(value, arms, &mut Outcome::Dropped, span)
            }
            _ => {
                let value = self.expression(expression, None);
                if value.ty == Type::Never {
                    return value;
                }
                lint::unused_value(self, &value);
                self.complete(value)
            }
        }
    }

    /// `do { … }`, or the body of a rule, which has no word before it in `span`.
    pub(super) fn block_value(
        &mut self,
        block: &tree::Block,
        outcome: &mut Outcome,
        span: Span,
    ) -> Expr {
        let flow = self.flow(block, outcome);
        let ty = match flow.ty() {
            // Its way out has been reported, unless that is `assert false`.
            Type::Never if span == block.span => {
                match flow.block.expressions().any(|it| it.ty == Type::Invalid) {
                    true => Type::Invalid,
                    false => Type::Nothing,
                }
            }
            ty => ty,
        };
        Expr::new(ExprKind::Block(flow.block), ty, span)
    }

    /// The type of a choice between these branches, to which their values are converted.
    pub(super) fn merge(&mut self, flows: &mut [Flow], outcome: &Outcome, what: &str) -> Type {
        match outcome {
            _ if flows.iter().all(|flow| flow.diverges) => Type::Never,
            Outcome::Dropped => Type::Nothing,
            Outcome::Used(hint) => {
                let values = flows
                    .iter_mut()
                    .filter_map(|flow| flow.block.value.as_deref_mut());
                self.unify(values.collect(), hint.as_ref(), what)
            }
        }
    }

    fn end_with_value(
        &mut self,
        flow: &mut Flow,
        end: (Option<&tree::Statement>, Span),
        last: Option<&Expression>,
        hint: &mut Option<Type>,
    ) {
        let value = last.map(|last| self.expression(last, hint.as_ref()));
        let value = match value {
            _ if flow.diverges => return,
            Some(value) if value.ty == Type::Never => {
                flow.block.statements.push(build::evaluate(value));
                flow.diverges = true;
                return;
            }
            Some(value) if value.ty == Type::Nothing => self.no_value(value.span),
            Some(value) => value,
            None => self.missing_value(end, hint.as_ref()),
        };
        if hint.is_none() && is_complete(&value.ty) {
            *hint = Some(value.ty.clone());
        }
        flow.block.value = Some(Box::new(value));
    }

    fn missing_value(
        &mut self,
        (last, block): (Option<&tree::Statement>, Span),
        expected: Option<&Type>,
    ) -> Expr {
        let span = last.map_or(block, |last| last.span);
        lint::excuse_dropped_values(self, span);
        let message = match expected {
            Some(Type::Invalid) => return invalid(span),
            Some(ty) => format!(
                "this block can end without giving its `{}`",
                self.type_name(ty)
            ),
            None => "this block can end without giving a value".to_owned(),
        };
        let last_line = self.checker.sources.slice(span).rsplit_once('\n');
        let help = match last.map(|last| &last.kind) {
            _ if last_line.is_some_and(|(_, line)| line.trim_start().starts_with("- ")) => {
                "a line that starts with `- ` is subtracted; for a negative value, remove the space"
            }
            Some(tree::StatementKind::Expression(it)) if lacks_else(it) => {
                "add an `else`, or a value after the `if`"
            }
            Some(_) if span == block && self.context.may_wait => {
                "put it in `do { … }`, and end that with the value"
            }
            _ => "end it with the value, or `return` one",
        };
        self.fail(Diagnostic::new(Code::MISSING_VALUE, span, message).help(help))
    }
}

/// What a block would give if it ended in this statement.
fn value_of(statement: &tree::Statement) -> Option<&Expression> {
    match &statement.kind {
        tree::StatementKind::Expression(value) if !lacks_else(value) => Some(value),
        _ => None,
    }
}

fn lacks_else(expression: &Expression) -> bool {
    matches!(&expression.kind, ExpressionKind::If { otherwise, .. } if otherwise.is_none())
}
