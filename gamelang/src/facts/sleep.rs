//! Passes whose sleeping entities need no turns: the runtime can count their sleep down in bulk.

use super::{Effect, Facts};
use crate::program::*;

pub struct Sleep<'a> {
    pub component: ComponentId,
    /// A test that makes each turn return before it counts. It has no locals, cannot fault, and
    /// gives the same in all turns of a run.
    pub pause: Option<&'a Expr>,
}

impl Facts {
    /// There if the turns of a tick's pass begin by counting [`Schedule::sleep`] down.
    pub fn sleep<'a>(&self, program: &'a Program, id: PassId) -> Option<Sleep<'a>> {
        let component = program.schedule.sleep?;
        let function = program.passes[id].function;
        let is_count = |test: &Expr| {
            test.places().any(|(place, _)| {
                place.start() == Some((Origin::Component(component), Buffer::Current))
            })
        };
        let statements = program.functions[function].body.statements.iter();
        let pause = match Vec::from_iter(statements.map_while(only_branch).take(2))[..] {
            [(first, _), ..] if is_count(first) => None,
            [(pause, [only]), (second, _)]
                if is_count(second)
                    && matches!(only.kind, StatementKind::Return(None))
                    && self.is_steady(program, function, pause) =>
            {
                Some(pause)
            }
            _ => return None,
        };
        Some(Sleep { component, pause })
    }

    /// Whether the test only compares what the function leaves alone in resources.
    fn is_steady(&self, program: &Program, function: FunctionId, test: &Expr) -> bool {
        let is_left_alone = |id| !self.functions[function].has(&Effect::WriteResource(id));
        test.expressions().all(|expr| match &expr.kind {
            ExprKind::Read(place) if let Root::Resource(id) = place.root => {
                let is_there = program.resources[id].kind == ResourceKind::Plain;
                is_there && place.has_only_fields() && is_left_alone(id)
            }
            ExprKind::Exists(place) if let Root::Resource(id) = place.root => is_left_alone(id),
            ExprKind::Binary(operator, ..) => operator.builtin().is_none(),
            ExprKind::Unary(operator, _) => *operator == Unary::Not,
            _ => expr.is_constant(),
        })
    }
}

/// The condition and the code of an `if` without an `else`.
fn only_branch(statement: &Statement) -> Option<(&Expr, &[Statement])> {
    if let StatementKind::Evaluate(expr) = &statement.kind
        && let ExprKind::If(branches, None) = &expr.kind
        && let [(test, block)] = &branches[..]
    {
        return Some((test, &block.statements));
    }
    None
}
