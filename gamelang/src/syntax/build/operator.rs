//! Groups an expression's flat row of operands and operators into a tree.
//!
//! It uses stacks of its own rather than recursion, and measures the tree as it grows, so that no
//! tree deeper than [`MAX_EXPRESSION_DEPTH`] ever exists.

use super::*;
use crate::syntax::MAX_EXPRESSION_DEPTH;

/// An expression and its depth.
struct Measured {
    expression: Expression,
    depth: usize,
}

/// A left operand that waits for its right one.
struct Pending {
    left: Measured,
    operator: BinaryOperator,
    at: Span,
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
        let (expression, depth) = match result {
            Ok(Measured { expression, depth }) => (expression, depth),
            Err(TooDeep(place)) => {
                let message =
                    format!("this expression is more than {MAX_EXPRESSION_DEPTH} operations deep");
                let help = "compute a part of it first, with `let`";
                (self.report).error(Code::NESTED_TOO_DEEPLY, place, message, help);
                (node.spanned(ExpressionKind::Invalid), 1)
            }
        };
        self.depth = outer.max(depth);
        expression
    }

    fn row(&mut self, node: &Node) -> Result<Measured, TooDeep> {
        let mut pending = Vec::new();
        let mut children = node.children().skip(1);
        let mut current = self.operand(&node.first())?;
        while let Some(child) = children.next() {
            if child.rule() != Rule::infix {
                let subject = reduce(&mut pending, current, BinaryOperator::Equal.level())?;
                current = self.test(subject, &child)?;
                continue;
            }
            let at = child.span();
            let operator = BinaryOperator::from_symbol(self.text(at))
                .expect("the grammar has the same operators");
            let groups_right = operator == BinaryOperator::Coalesce;
            let lowest = operator.level() + usize::from(groups_right);
            let left = reduce(&mut pending, current, lowest)?;
            pending.push(Pending { left, operator, at });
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
        let prefixes = node.children().take_while(|it| it.rule() != Rule::primary);
        let mut prefixes = Vec::from_iter(prefixes);
        let postfixes = node.children().skip(prefixes.len() + 1);
        self.depth = 0;
        let is_bare = node.last().rule() == Rule::primary;
        let minus = prefixes
            .pop_if(|prefix| is_bare && prefix.rule() == Rule::negate && self.takes_sign(&primary));
        let expression = match minus {
            Some(minus) => self.negative_number(minus.span(), &primary),
            None if primary.has(Rule::type_name) => self.primary(&primary),
            None => self.primary(&primary.first()),
        };
        let mut current = Measured::new(expression, self.depth + 1, primary.span())?;
        for node in postfixes {
            self.depth = current.depth;
            let span = current.expression.span.to(node.span());
            let kind = self.postfix(Box::new(current.expression), &node);
            current = Measured::new(Expression { kind, span }, self.depth + 1, node.span())?;
        }
        prefixes.iter().rev().try_fold(current, prefix)
    }

    fn postfix(&mut self, base: Box<Expression>, node: &Node) -> ExpressionKind {
        match node.rule() {
            Rule::member_access => ExpressionKind::Field {
                base,
                name: self.name(&node.last()),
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
        let kind = kind(Box::new(self.expression));
        Self::new(Expression { kind, span }, self.depth + 1, place)
    }
}

fn prefix(operand: Measured, node: &Node) -> Result<Measured, TooDeep> {
    let operator = match node.rule() {
        Rule::negate => UnaryOperator::Negate,
        Rule::not => UnaryOperator::Not,
        _ => return operand.wrap(node.span(), ExpressionKind::New),
    };
    let unary = |operand| ExpressionKind::Unary { operator, operand };
    operand.wrap(node.span(), unary)
}

/// Applies the pending operators of level `lowest` and tighter.
fn reduce(
    pending: &mut Vec<Pending>,
    mut right: Measured,
    lowest: usize,
) -> Result<Measured, TooDeep> {
    while let Some(Pending { left, operator, at }) =
        pending.pop_if(|last| last.operator.level() >= lowest)
    {
        let depth = left.depth.max(right.depth) + 1;
        let span = left.expression.span.to(right.expression.span);
        let kind = ExpressionKind::Binary {
            operator,
            operator_span: at,
            left: Box::new(left.expression),
            right: Box::new(right.expression),
        };
        right = Measured::new(Expression { kind, span }, depth, at)?;
    }
    Ok(right)
}
