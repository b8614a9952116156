//! Groups an expression's flat row of operands and operators into a tree.
//!
//! It uses stacks of its own rather than recursion, and measures the tree as it grows, so that no
//! tree deeper than [`MAX_EXPRESSION_DEPTH`] ever exists.

use super::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::MAX_EXPRESSION_DEPTH;
use crate::syntax::grammar::{Node, Rule};
use crate::syntax::tree::{BinaryOperator, Expression, ExpressionKind, UnaryOperator};

/// The binary operators, loosest first.
const LEVELS: [&[BinaryOperator]; 10] = {
    use BinaryOperator::*;
    [
        &[Or],
        &[And],
        &[Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual],
        &[Coalesce],
        &[BitOr],
        &[BitXor],
        &[BitAnd],
        &[ShiftLeft, ShiftRight],
        &[Add, Subtract],
        &[Multiply, Divide, Remainder],
    ]
};

pub(super) fn binary_operator(symbol: &str) -> Option<BinaryOperator> {
    LEVELS
        .into_iter()
        .flatten()
        .copied()
        .find(|operator| operator.symbol() == symbol)
}

/// An expression and its depth.
struct Measured {
    expression: Expression,
    depth: usize,
}

/// A left operand that waits for its right one.
struct Pending {
    left: Measured,
    operator: BinaryOperator,
    operator_span: Span,
}

/// The expression passed [`MAX_EXPRESSION_DEPTH`] at this place.
struct TooDeep(Span);

impl Builder<'_> {
    /// Takes an `expression`, or a lone `operand`.
    pub(super) fn expression(&mut self, node: &Node) -> Expression {
        let outer = self.depth;
        let result = match node.rule() {
            Rule::operand => self.operand(node),
            _ => self.row(node),
        };
        let measured = result.unwrap_or_else(|TooDeep(place)| self.too_deep(node, place));
        self.depth = outer.max(measured.depth);
        measured.expression
    }

    fn too_deep(&mut self, node: &Node, place: Span) -> Measured {
        let message =
            format!("this expression is more than {MAX_EXPRESSION_DEPTH} operations deep");
        let error = Diagnostic::new(Code::NESTED_TOO_DEEPLY, place, message);
        self.report
            .push(error.help("compute a part of it first, with `let`"));
        Measured {
            expression: Expression {
                kind: ExpressionKind::Invalid,
                span: node.span(),
            },
            depth: 1,
        }
    }

    fn row(&mut self, node: &Node) -> Result<Measured, TooDeep> {
        let mut pending = Vec::new();
        let mut children = node.children().skip(1);
        let mut current = self.operand(&node.first())?;
        while let Some(child) = children.next() {
            if child.rule() != Rule::infix {
                current = self.test(
                    reduce(&mut pending, current, level(BinaryOperator::Equal))?,
                    &child,
                )?;
                continue;
            }
            let operator_span = child.span();
            let operator = binary_operator(self.text(operator_span))
                .expect("the grammar has the same operators");
            let groups_right = operator == BinaryOperator::Coalesce;
            let left = reduce(
                &mut pending,
                current,
                level(operator) + usize::from(groups_right),
            )?;
            pending.push(Pending {
                left,
                operator,
                operator_span,
            });
            current = self.operand(&children.next().expect("an operand follows an operator"))?;
        }
        reduce(&mut pending, current, 0)
    }

    fn test(&mut self, subject: Measured, node: &Node) -> Result<Measured, TooDeep> {
        subject.wrap(node.span(), |subject| match node.rule() {
            Rule::is_test => ExpressionKind::Is {
                value: subject,
                pattern: Box::new(self.pattern(&node.last())),
            },
            _ => ExpressionKind::Has {
                entity: subject,
                component: self.path(&node.last()),
            },
        })
    }

    fn operand(&mut self, node: &Node) -> Result<Measured, TooDeep> {
        let primary = node.get(Rule::primary);
        let mut prefixes: Vec<_> = node
            .children()
            .take_while(|child| child.rule() != Rule::primary)
            .collect();
        let postfixes = node.children().skip(prefixes.len() + 1);
        self.depth = 0;
        let is_bare = node.last().rule() == Rule::primary;
        let minus = prefixes
            .pop_if(|prefix| is_bare && prefix.rule() == Rule::negate && self.takes_sign(&primary));
        let expression = match minus {
            Some(minus) => self.negative_number(minus.span(), &primary),
            None => self.primary(&primary.first()),
        };
        let current = Measured::new(expression, self.depth + 1, primary.span())?;
        let current = self.postfixes(current, postfixes)?;
        prefixes.iter().rev().try_fold(current, prefix)
    }

    fn postfixes<'n>(
        &mut self,
        mut current: Measured,
        nodes: impl Iterator<Item = Node<'n>>,
    ) -> Result<Measured, TooDeep> {
        for node in nodes {
            self.depth = current.depth;
            let span = current.expression.span.to(node.span());
            let kind = self.postfix(Box::new(current.expression), &node);
            current = Measured::new(Expression { kind, span }, self.depth + 1, node.span())?;
        }
        Ok(current)
    }

    fn postfix(&mut self, base: Box<Expression>, node: &Node) -> ExpressionKind {
        match node.rule() {
            Rule::member_access => ExpressionKind::Field {
                base,
                name: self.name_in(node),
                optional: node.has(Rule::optional_dot),
            },
            Rule::arguments => ExpressionKind::Call {
                callee: base,
                arguments: self.arguments(node),
            },
            Rule::index => ExpressionKind::Index {
                base,
                index: Box::new(self.expression(&node.first())),
            },
            _ => ExpressionKind::Unwrap(base),
        }
    }
}

impl Measured {
    fn new(expression: Expression, depth: usize, place: Span) -> Result<Self, TooDeep> {
        if depth > MAX_EXPRESSION_DEPTH {
            Err(TooDeep(place))
        } else {
            Ok(Self { expression, depth })
        }
    }

    /// Makes this the only operand of an operator that stands at `place`.
    fn wrap(
        self,
        place: Span,
        kind: impl FnOnce(Box<Expression>) -> ExpressionKind,
    ) -> Result<Self, TooDeep> {
        let span = self.expression.span.to(place);
        Self::new(
            Expression {
                kind: kind(Box::new(self.expression)),
                span,
            },
            self.depth + 1,
            place,
        )
    }
}

fn prefix(operand: Measured, node: &Node) -> Result<Measured, TooDeep> {
    operand.wrap(node.span(), |operand| match node.rule() {
        Rule::negate => ExpressionKind::Unary {
            operator: UnaryOperator::Negate,
            operand,
        },
        Rule::not => ExpressionKind::Unary {
            operator: UnaryOperator::Not,
            operand,
        },
        _ => ExpressionKind::New(operand),
    })
}

/// Applies the pending operators of level `lowest` and tighter.
fn reduce(
    pending: &mut Vec<Pending>,
    mut right: Measured,
    lowest: usize,
) -> Result<Measured, TooDeep> {
    while let Some(Pending {
        left,
        operator,
        operator_span,
    }) = pending.pop_if(|last| level(last.operator) >= lowest)
    {
        let depth = left.depth.max(right.depth) + 1;
        let span = left.expression.span.to(right.expression.span);
        let kind = ExpressionKind::Binary {
            operator,
            operator_span,
            left: Box::new(left.expression),
            right: Box::new(right.expression),
        };
        right = Measured::new(Expression { kind, span }, depth, operator_span)?;
    }
    Ok(right)
}

fn level(operator: BinaryOperator) -> usize {
    LEVELS
        .iter()
        .take_while(|level| !level.contains(&operator))
        .count()
}
