//! Values that are computed in one order and then built into a record or an entity in another.

use std::collections::HashMap;

use super::{Locals, build};
use crate::program::visit::Visit;
use crate::program::{
    Builtin, Checked, Expr, ExprKind, LocalId, Root, Stage, Statement, Step, Type, Unary,
};

/// A run of `let`s, of which only those stay that the order of evaluation needs.
#[derive(Default)]
pub struct Sequence {
    bindings: Vec<(LocalId, Expr<Checked>)>,
}

impl Sequence {
    /// Computes the value next, and gives a local that holds it.
    pub fn push(&mut self, locals: &mut Locals, name: &str, value: Expr<Checked>) -> LocalId {
        if let Some(local) = plain_local(&value)
            && !locals[local].mutable
        {
            return local;
        }
        let local = build::declare(locals, name, value.ty.clone(), value.span);
        self.bindings.push((local, value));
        local
    }

    /// Like [`Self::push`], but gives an expression, which may be evaluated any number of times.
    pub fn hold(&mut self, locals: &mut Locals, name: &str, value: Expr<Checked>) -> Expr<Checked> {
        if value.is_self() {
            return value;
        }
        let span = value.span;
        let local = self.push(locals, name, value);
        build::local(locals, local, span).read()
    }

    /// Every `let`.
    pub fn into_statements(self) -> Vec<Statement<Checked>> {
        self.bindings
            .into_iter()
            .map(|(local, value)| build::bind(local, value))
            .collect()
    }

    /// Moves values into `result` where nobody can tell, and gives what must still run before it.
    /// No other code may use the locals, apart from the expressions in `later`.
    pub fn fold_into(
        self,
        result: &mut Expr<Checked>,
        later: &[&Expr<Checked>],
        locals: &Locals,
    ) -> Vec<Statement<Checked>> {
        let mut uses = Uses::default();
        self.bindings.iter().for_each(|(_, value)| uses.expr(value));
        uses.expr(result);
        later.iter().for_each(|value| uses.expr(value));

        let mut statements = Vec::new();
        let mut effects_follow = false;
        for (local, value) in self.bindings.into_iter().rev() {
            let inert = is_inert(&value, locals);
            let count = uses.0.get(&local).copied().unwrap_or(0);
            if count > 1 {
                statements.push(build::bind(local, value));
            } else if count == 0 && inert {
                uses.forget(&value);
            } else if count == 0 {
                statements.push(build::evaluate(value));
            } else {
                let mut leaves = leaves(result);
                let position = leaves
                    .iter()
                    .position(|leaf| plain_local(leaf) == Some(local));
                let is_first = |position: usize| {
                    !effects_follow && leaves[..position].iter().all(|leaf| is_inert(leaf, locals))
                };
                if let Some(position) = position.filter(|position| inert || is_first(*position)) {
                    *leaves[position] = value;
                    continue;
                }
                statements.push(build::bind(local, value));
            }
            effects_follow |= !inert;
        }
        statements.reverse();
        statements
    }
}

/// Whether the expression does nothing, cannot fault, and gives one value whenever it is evaluated.
pub fn is_inert<S: Stage>(expr: &Expr<S>, locals: &Locals) -> bool {
    is_fixed(expr, &|local| !locals[local].mutable)
}

/// Whether the expression is inert, and reads no local.
pub fn is_constant<S: Stage>(expr: &Expr<S>) -> bool {
    is_fixed(expr, &|_| false)
}

fn is_fixed<S: Stage>(expr: &Expr<S>, is_fixed_local: &impl Fn(LocalId) -> bool) -> bool {
    let inert = |expr| is_fixed(expr, is_fixed_local);
    match &expr.kind {
        ExprKind::Int(_)
        | ExprKind::Float(_)
        | ExprKind::Boolean(_)
        | ExprKind::String(_)
        | ExprKind::Null
        | ExprKind::SelfEntity => true,
        ExprKind::Read(place) => {
            let is_fixed = match place.root {
                Root::Local(local) => is_fixed_local(local),
                Root::Constant(_) => true,
                _ => false,
            };
            is_fixed
                && place
                    .steps
                    .iter()
                    .all(|step| matches!(step, Step::Field(_)))
        }
        ExprKind::Unary(Unary::Negate, _) if expr.ty == Type::Int => false,
        ExprKind::Unary(operator, operand) => *operator != Unary::ForgetGone && inert(operand),
        ExprKind::Record(fields) | ExprKind::Variant(_, fields) => {
            fields.iter().all(|(_, value)| inert(value))
        }
        ExprKind::List(values)
        | ExprKind::Builtin(Builtin::Max | Builtin::SecondsToTicks, values) => {
            values.iter().all(inert)
        }
        ExprKind::Builtin(builtin, values) => {
            builtin.row().is_constructor && values.iter().all(inert)
        }
        ExprKind::Map(entries) => entries.is_empty(),
        _ => false,
    }
}

/// The local, if the expression reads all of one.
pub fn plain_local<S: Stage>(expr: &Expr<S>) -> Option<LocalId> {
    match &expr.kind {
        ExprKind::Read(place) if place.steps.is_empty() => match place.root {
            Root::Local(local) => Some(local),
            _ => None,
        },
        _ => None,
    }
}

/// What a spawn or a tree of constructors is built from, in the order of evaluation.
fn leaves(result: &mut Expr<Checked>) -> Vec<&mut Expr<Checked>> {
    fn collect<'a>(expr: &'a mut Expr<Checked>, leaves: &mut Vec<&'a mut Expr<Checked>>) {
        match expr.kind {
            ExprKind::Record(ref mut fields) | ExprKind::Variant(_, ref mut fields) => {
                fields
                    .iter_mut()
                    .for_each(|(_, value)| collect(value, leaves));
            }
            _ => leaves.push(expr),
        }
    }

    let mut leaves = Vec::new();
    match result.kind {
        // A spawn has an effect of its own, so one further down counts as a leaf.
        ExprKind::Spawn(ref mut components) => {
            components
                .iter_mut()
                .for_each(|(_, value)| collect(value, &mut leaves));
        }
        _ => collect(result, &mut leaves),
    }
    leaves
}

/// Counts the mentions of each local.
#[derive(Default)]
pub struct Uses(pub HashMap<LocalId, usize>);

impl Uses {
    fn forget(&mut self, dropped: &Expr<Checked>) {
        let mut within = Self::default();
        within.expr(dropped);
        for (local, count) in within.0 {
            self.0.entry(local).and_modify(|uses| *uses -= count);
        }
    }
}

impl<S: Stage> Visit<S> for Uses {
    fn local(&mut self, local: &LocalId) {
        *self.0.entry(*local).or_default() += 1;
    }
}
