//! Blocks, `if`, and the statements that leave a block.

use super::convert::{forget_gone, is_complete};
use super::warning::Binder;
use super::{Body, CodeKind, ReadOnly, invalid};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{Arm, Block, Expr, ExprKind, Pattern, Statement, StatementKind, Type};
use crate::source::Span;
use crate::syntax::tree::{self, Expression, ExpressionKind};

/// What encloses the code that is being checked.
#[derive(Default)]
pub(super) struct Surroundings {
    /// The innermost loop, if `break` can reach it.
    pub innermost_loop: Option<Loop>,
    pub in_rule: bool,
    /// The elements of the enclosing loops over traits, the innermost last.
    pub elements: Vec<super::implementations::Element>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Loop {
    pub has_break: bool,
}

/// A checked block, and whether it always leaves before its end.
pub(super) struct Flow {
    pub block: Block,
    pub diverges: bool,
}

/// What becomes of the values of a choice's branches.
pub(super) enum Outcome {
    Dropped,
    /// With the hint for the next branch.
    Used(Option<Type>),
}

/// How one branch of an `if` is chosen.
enum Head {
    Condition(Expr),
    Present(Expr, Pattern),
}

impl Body<'_, '_> {
    /// A block whose value is dropped.
    pub(in crate::check) fn block(&mut self, block: &tree::Block) -> Block {
        self.flow(block, &mut Outcome::Dropped).block
    }

    /// The whole code of a function or a unit, which gives the context's result.
    pub(in crate::check) fn function_body(&mut self, block: &tree::Block) -> Block {
        let result = self.context.result.clone();
        if matches!(result, Type::Nothing | Type::Invalid) {
            return self.block(block);
        }
        let mut block = self
            .flow(block, &mut Outcome::Used(Some(result.clone())))
            .block;
        block.value = block
            .value
            .map(|value| Box::new(self.convert_against(*value, &result, self.context.result_span)));
        block
    }

    pub(super) fn flow(&mut self, block: &tree::Block, outcome: &mut Outcome) -> Flow {
        let scope = self.scopes.open();
        let (statements, last) = match (block.statements.split_last(), &outcome) {
            (Some((last, rest)), Outcome::Used(_)) => match &last.kind {
                tree::StatementKind::Expression(last) if !lacks_else(last) => (rest, Some(last)),
                _ => (&block.statements[..], None),
            },
            _ => (&block.statements[..], None),
        };
        let mut flow = Flow {
            block: Block::default(),
            diverges: false,
        };
        let mut has_left = false;
        for statement in statements {
            // What can never run is checked, and left out.
            let mut unreachable = Vec::new();
            let into = if has_left {
                &mut unreachable
            } else {
                &mut flow.block.statements
            };
            let leaves = self.statement(statement, into);
            flow.diverges |= leaves;
            has_left |= leaves && !matches!(statement.kind, tree::StatementKind::Invalid { .. });
        }
        self.warn_of_lost_events(&flow.block.statements);
        if let Outcome::Used(hint) = outcome {
            self.end_with_value(&mut flow, block, last, hint);
        }
        self.scopes.close(scope);
        flow
    }

    /// An expression whose value, if it has one, is dropped.
    pub(super) fn effect(&mut self, expression: &Expression) -> Expr {
        let span = expression.span;
        match &expression.kind {
            ExpressionKind::Parenthesized(inner) => self.effect(inner),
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
                    value
                } else {
                    self.warn_of_unused_value(&value);
                    self.complete(value)
                }
            }
        }
    }

    pub(super) fn if_value(
        &mut self,
        branches: &[tree::Branch],
        otherwise: Option<&tree::Block>,
        hint: Option<&Type>,
        span: Span,
    ) -> Expr {
        if otherwise.is_none() {
            self.choice(branches, None, &mut Outcome::Dropped, span);
            let diagnostic = Diagnostic::new(
                Code::NO_VALUE,
                span,
                "an `if` that gives a value needs an `else`",
            );
            return self
                .fail(diagnostic.help("add `else { … }` with the value for all other cases"));
        }
        self.choice(branches, otherwise, &mut Outcome::Used(hint.cloned()), span)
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

    pub(super) fn return_statement(
        &mut self,
        value: Option<&Expression>,
        span: Span,
    ) -> Option<StatementKind> {
        let result = self.context.result.clone();
        if self.surroundings.in_rule || self.context.kind == CodeKind::Value {
            value.map(|value| self.expression(value, Some(&Type::Invalid)));
            self.misplaced("return", span);
            return None;
        }
        match (value, &result) {
            (None, Type::Nothing | Type::Invalid) => Some(StatementKind::Return(None)),
            (None, _) => {
                let message = format!("this `return` must give a `{}`", self.type_name(&result));
                self.report(
                    Diagnostic::new(Code::MISSING_VALUE, span, message)
                        .help("write the value after `return`, on the same line"),
                );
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
                self.report(Diagnostic::new(Code::TYPE_MISMATCH, value.span, message).help(help));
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
        let Some(innermost) = &mut self.surroundings.innermost_loop else {
            let word = if is_break { "break" } else { "continue" };
            let mut diagnostic = Diagnostic::new(
                Code::MISPLACED_STATEMENT,
                span,
                format!("`{word}` is not in the body of a loop"),
            )
            .help("put it inside a `for` or a `while`, or leave a function with `return`");
            if self.context.kind == CodeKind::Unit && !self.surroundings.in_rule {
                diagnostic = diagnostic.help("to end this turn, write `return`");
            }
            self.report(diagnostic);
            return None;
        };
        innermost.has_break |= is_break;
        Some(jump)
    }

    /// Reports a statement that would leave a rule or a lone expression.
    pub(super) fn misplaced(&mut self, word: &str, span: Span) {
        let inside = if self.surroundings.in_rule {
            "a rule"
        } else {
            "a declaration's value"
        };
        let diagnostic = Diagnostic::new(
            Code::MISPLACED_STATEMENT,
            span,
            format!("`{word}` cannot stand in {inside}"),
        );
        self.report(
            diagnostic.help(
                "choose the value with `if` and `else`: a block's last expression is its value",
            ),
        );
    }

    fn end_with_value(
        &mut self,
        flow: &mut Flow,
        block: &tree::Block,
        last: Option<&Expression>,
        hint: &mut Option<Type>,
    ) {
        let value = last.map(|last| self.expression(last, hint.as_ref()));
        let value = match value {
            _ if flow.diverges => return,
            Some(value) if value.ty == Type::Never => {
                let span = value.span;
                flow.block.statements.push(Statement {
                    kind: StatementKind::Evaluate(value),
                    span,
                });
                flow.diverges = true;
                return;
            }
            Some(value) if value.ty == Type::Nothing => self.no_value(value.span),
            Some(value) => value,
            None => self.missing_value(block, hint.as_ref()),
        };
        if hint.is_none() && is_complete(&value.ty) {
            *hint = Some(value.ty.clone());
        }
        flow.block.value = Some(Box::new(value));
    }

    fn missing_value(&mut self, block: &tree::Block, expected: Option<&Type>) -> Expr {
        let last = block.statements.last();
        let span = last.map_or(block.span, |last| last.span);
        let message = match expected {
            Some(Type::Invalid) => return invalid(span),
            Some(ty) => format!(
                "this block can end without giving its `{}`",
                self.type_name(ty)
            ),
            None => "this block can end without giving a value".to_owned(),
        };
        let help = match last.map(|last| &last.kind) {
            Some(tree::StatementKind::Expression(_)) => "add an `else`, or a value after the `if`",
            _ => "end it with the value, or `return` one",
        };
        self.fail(Diagnostic::new(Code::MISSING_VALUE, span, message).help(help))
    }

    fn choice(
        &mut self,
        branches: &[tree::Branch],
        otherwise: Option<&tree::Block>,
        outcome: &mut Outcome,
        span: Span,
    ) -> Expr {
        let mut heads = Vec::new();
        let mut flows = Vec::new();
        for branch in branches {
            let scope = self.scopes.open();
            heads.push(self.head(branch));
            flows.push(self.flow(&branch.body, outcome));
            self.scopes.close(scope);
        }
        flows.push(match otherwise {
            Some(block) => self.flow(block, outcome),
            None => Flow {
                block: Block::default(),
                diverges: false,
            },
        });
        let ty = self.merge(&mut flows, outcome, "the branches of an `if`");
        let otherwise = flows
            .pop()
            .filter(|_| otherwise.is_some())
            .map(|flow| flow.block);
        assemble(heads, flows, otherwise, &ty, span)
    }

    fn head(&mut self, branch: &tree::Branch) -> Head {
        let Some(name) = &branch.binding else {
            return Head::Condition(self.condition(&branch.condition));
        };
        let subject = self.infer(&branch.condition);
        let ty = match &subject.ty {
            Type::Optional(inner) => (**inner).clone(),
            other => self.not_optional("if let", other, subject.span).ty,
        };
        let read_only =
            ReadOnly::Because("`if let` binds a copy; put that in a `var` and store it back");
        let local = self.declare_local(&name.text, ty, Some(read_only), name.span);
        self.usage.expect_use(local, Binder::IfLet);
        Head::Present(
            forget_gone(subject),
            Pattern::Present(Box::new(Pattern::Bind(local))),
        )
    }
}

/// Builds a chain from its end. Each `if let` is a match that holds the rest.
fn assemble(
    heads: Vec<Head>,
    flows: Vec<Flow>,
    mut otherwise: Option<Block>,
    ty: &Type,
    span: Span,
) -> Expr {
    let expr = |kind| Expr::new(kind, ty.clone(), span);
    let block = |kind| match ty {
        Type::Nothing | Type::Never => Block {
            statements: vec![Statement {
                kind: StatementKind::Evaluate(expr(kind)),
                span,
            }],
            value: None,
        },
        _ => super::convert::giving(expr(kind)),
    };
    let mut conditions = Vec::new();
    for (index, (head, flow)) in heads.into_iter().zip(flows).enumerate().rev() {
        match head {
            Head::Condition(condition) => conditions.push((condition, flow.block)),
            Head::Present(subject, pattern) => {
                if !conditions.is_empty() {
                    otherwise = Some(block(ExprKind::If(
                        conditions.drain(..).rev().collect(),
                        otherwise,
                    )));
                }
                let arms = vec![
                    Arm {
                        pattern,
                        guard: None,
                        body: flow.block,
                    },
                    Arm {
                        pattern: Pattern::Null,
                        guard: None,
                        body: otherwise.unwrap_or_default(),
                    },
                ];
                let kind = ExprKind::Match(Box::new(subject), arms);
                if index == 0 {
                    return expr(kind);
                }
                otherwise = Some(block(kind));
            }
        }
    }
    conditions.reverse();
    expr(ExprKind::If(conditions, otherwise))
}

fn lacks_else(expression: &Expression) -> bool {
    matches!(
        expression.kind,
        ExpressionKind::If {
            otherwise: None,
            ..
        }
    )
}
