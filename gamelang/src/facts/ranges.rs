//! Bounds on the values of `Int` expressions, which show where arithmetic needs no check.

use std::collections::HashMap;

use crate::program::*;

/// Looking deeper at each node of a long sum would take quadratic time.
const DEPTH: u32 = 8;

/// The least and the greatest value, which may lie outside an `Int`.
#[derive(Clone, Copy)]
struct Range(i64, i64);

const ANY: Range = Range(i32::MIN as i64, i32::MAX as i64);
/// The host can make a collection that is longer than a program may.
const LENGTH: Range = Range(0, ANY.1);

/// What is known of the `Int`s in one function.
pub struct Ranges<'a> {
    program: &'a Program,
    /// Only those that never change, so each range holds wherever its local is in scope.
    locals: HashMap<LocalId, Range>,
}

impl<'a> Ranges<'a> {
    /// Without a function, it serves for expressions that have no locals.
    pub fn new(program: &'a Program, function: Option<&Function>) -> Self {
        let locals = HashMap::new();
        let mut ranges = Self { program, locals };
        if let Some(function) = function {
            for statement in function.body.statements() {
                let declared = ranges.declared_by(statement);
                (ranges.locals).extend(declared.filter(|it| !function.locals[it.0].mutable));
            }
        }
        ranges
    }

    /// Whether the operation on `Int`s surely does not fault. Without `left`, that is any `Int`.
    pub fn is_safe(&self, left: Option<&Expr>, operator: Binary, right: &Expr) -> bool {
        let left = left.map_or(ANY, |left| self.of(left, DEPTH));
        let right = self.of(right, DEPTH);
        match operator {
            Binary::Add | Binary::Subtract | Binary::Multiply => {
                exact(left, operator, right).is_some_and(Range::fits)
            }
            Binary::Divide | Binary::Remainder => {
                !(right.holds(0) || right.holds(-1) && left.holds(ANY.0))
            }
            _ => true,
        }
    }

    /// Whether the `Int` surely has a negation and an absolute value.
    pub fn can_negate(&self, operand: &Expr) -> bool {
        !self.of(operand, DEPTH).holds(ANY.0)
    }

    /// The range of a `let`, or of a loop's counter.
    fn declared_by(&self, statement: &Statement) -> Option<(LocalId, Range)> {
        let of = |expr| self.of(expr, DEPTH);
        match &statement.kind {
            StatementKind::Let { local, value } if value.ty == Type::Int => {
                Some((*local, of(value)))
            }
            StatementKind::For { walk, .. } => match walk {
                Walk::Range {
                    local,
                    start,
                    end,
                    inclusive,
                } => {
                    let (first, last) = (of(start).0, of(end).1 - i64::from(!inclusive));
                    Some((*local, Range(first, last.max(first))))
                }
                Walk::List { index, .. } | Walk::Entities { index, .. } => {
                    index.map(|index| (index, Range(0, LENGTH.1 - 1)))
                }
                Walk::Map { .. } => None,
            },
            _ => None,
        }
    }

    /// The values that it can give when it does not fault.
    fn of(&self, expr: &Expr, depth: u32) -> Range {
        let found = depth.checked_sub(1).and_then(|it| self.find(expr, it));
        found.map_or(ANY, |Range(low, high)| {
            Range(low.clamp(ANY.0, ANY.1), high.clamp(ANY.0, ANY.1))
        })
    }

    fn find(&self, expr: &Expr, depth: u32) -> Option<Range> {
        let part = |expr| self.of(expr, depth);
        Some(match &expr.kind {
            ExprKind::Int(number) => Range((*number).into(), (*number).into()),
            ExprKind::Read(place) if place.steps.is_empty() => match place.root {
                Root::Local(local) => *self.locals.get(&local)?,
                Root::Constant(id) => part(&self.program.constants[id].value),
                _ => return None,
            },
            ExprKind::Unary(Unary::Negate, operand) => part(operand).negated(),
            ExprKind::Binary(operator, left, right) => exact(part(left), *operator, part(right))?,
            ExprKind::Builtin(Builtin::Len, _) => LENGTH,
            ExprKind::Builtin(builtin, arguments)
                if arguments.iter().all(|it| it.ty == Type::Int) =>
            {
                let arguments: Vec<_> = arguments.iter().map(part).collect();
                match (builtin, arguments.as_slice()) {
                    (Builtin::Abs, [x]) => Range(0, x.magnitude()),
                    (Builtin::Sign, _) => Range(-1, 1),
                    (Builtin::Min, [a, b]) => a.min(*b),
                    (Builtin::Max, [a, b]) => a.max(*b),
                    (Builtin::Clamp, [x, low, high]) => x.max(*low).min(*high),
                    (Builtin::Wrap, [_, size]) => Range(0, size.1.max(1) - 1),
                    (Builtin::RandomInt, [low, high]) => low.or(*high),
                    _ => return None,
                }
            }
            ExprKind::If(_, Some(_)) => {
                let blocks = Node::Expr(expr).blocks();
                let values = blocks.iter().filter_map(|it| it.value.as_deref());
                values.map(part).reduce(Range::or)?
            }
            _ => return None,
        })
    }
}

/// The results of an operator, before any check for overflow.
fn exact(left: Range, operator: Binary, right: Range) -> Option<Range> {
    Some(match operator {
        Binary::Add => Range(left.0 + right.0, left.1 + right.1),
        Binary::Subtract => Range(left.0 - right.1, left.1 - right.0),
        Binary::Multiply => left.corners(right, |a, b| a * b),
        Binary::Divide if !right.holds(0) => left.corners(right, |a, b| a / b),
        Binary::Remainder => {
            let most = right.magnitude().max(1) - 1;
            Range(left.0.clamp(-most, 0), left.1.clamp(0, most))
        }
        Binary::ShiftRight if right.0 >= 0 && right.1 < 32 => left.corners(right, |a, b| a >> b),
        Binary::BitAnd => {
            let masks = [left, right].into_iter().filter(|it| it.0 >= 0);
            Range(0, masks.map(|it| it.1).min()?)
        }
        _ => return None,
    })
}

impl Range {
    fn holds(self, number: i64) -> bool {
        (self.0..=self.1).contains(&number)
    }

    fn fits(self) -> bool {
        ANY.holds(self.0) && ANY.holds(self.1)
    }

    fn magnitude(self) -> i64 {
        self.0.abs().max(self.1.abs())
    }

    fn negated(self) -> Self {
        Self(-self.1, -self.0)
    }

    fn or(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.min(other.1))
    }

    fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.max(other.1))
    }

    /// For an operation that is monotonic in each operand.
    fn corners(self, other: Self, operation: fn(i64, i64) -> i64) -> Self {
        let with = |a| {
            let (one, another) = (operation(a, other.0), operation(a, other.1));
            Self(one.min(another), one.max(another))
        };
        with(self.0).or(with(self.1))
    }
}

#[test]
fn every_result_lies_in_its_range() {
    use Binary::{Add, BitAnd, Divide, Multiply, Remainder, ShiftRight, Subtract};
    let ends = [ANY.0, -70_000, -7, -1, 0, 1, 5, 31, 32, 70_000, ANY.1];
    let ranges = || (0..ends.len()).flat_map(|low| (low..ends.len()).map(move |high| low..=high));
    for (left, right) in ranges().flat_map(|left| ranges().map(move |it| (left.clone(), it))) {
        let (left, right) = (&ends[left], &ends[right]);
        let range = |values: &[i64]| Range(values[0], values[values.len() - 1]);
        for operator in [
            Add, Subtract, Multiply, Divide, Remainder, ShiftRight, BitAnd,
        ] {
            let Some(results) = exact(range(left), operator, range(right)) else {
                continue;
            };
            for (&a, &b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                let result = match operator {
                    Add => Some(a + b),
                    Subtract => Some(a - b),
                    Multiply => Some(a * b),
                    Divide => a.checked_div(b),
                    Remainder => a.checked_rem(b),
                    ShiftRight => Some(a >> (b & 31)),
                    _ => Some(a & b),
                };
                assert!(
                    result.is_none_or(|it| results.holds(it)),
                    "{a} {operator:?} {b}"
                );
            }
        }
    }
}
