//! Values that are computed in one order and then built into a record or an entity in another.

use std::collections::HashMap;

use crate::program::checked::*;

/// A run of `let`s, of which only those stay that the order of evaluation needs.
#[derive(Default)]
pub struct Sequence {
    bindings: Vec<(LocalId, Expr)>,
}

impl Sequence {
    /// Computes the value next, and gives a local that holds it.
    pub fn push(&mut self, locals: &mut Locals, name: &str, value: Expr) -> LocalId {
        if let Some(local) = value.plain_local()
            && !locals[local].mutable
        {
            return local;
        }
        let local = build::declare(locals, name, value.ty.clone(), value.span);
        self.bindings.push((local, value));
        local
    }

    /// Like [`Self::push`], but gives an expression, which may be evaluated any number of times.
    pub fn hold(&mut self, locals: &mut Locals, name: &str, value: Expr) -> Expr {
        if value.is_self() {
            return value;
        }
        let span = value.span;
        let local = self.push(locals, name, value);
        build::read(locals, local, span)
    }

    /// Every `let`.
    pub fn into_statements(self) -> Vec<Statement> {
        Vec::from_iter((self.bindings.into_iter()).map(|(local, value)| build::bind(local, value)))
    }

    /// Moves values into `result` where nobody can tell, and gives what must still run before it.
    /// No other code may use the locals, apart from the expressions in `later`.
    pub fn fold_into(self, result: &mut Expr, later: &[&Expr], locals: &Locals) -> Vec<Statement> {
        let values = self.bindings.iter().map(|it| &it.1).chain([&*result]);
        let mut uses = HashMap::<LocalId, usize>::new();
        for local in values.chain(later.iter().copied()).flat_map(Tree::locals) {
            *uses.entry(local).or_default() += 1;
        }

        let mut statements = Vec::new();
        let mut effects_follow = false;
        for (local, value) in self.bindings.into_iter().rev() {
            let inert = value.is_inert(locals);
            let count = uses.get(&local).copied().unwrap_or(0);
            if count > 1 {
                statements.push(build::bind(local, value));
            } else if count == 0 && inert {
                (value.locals()).for_each(|it| *uses.entry(it).or_default() -= 1);
            } else if count == 0 {
                statements.push(build::evaluate(value));
            } else {
                let mut leaves = leaves(result, true);
                let position = leaves.iter().position(|it| it.plain_local() == Some(local));
                let is_first = |position: usize| {
                    !effects_follow && leaves[..position].iter().all(|leaf| leaf.is_inert(locals))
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

/// What a spawn or a tree of constructors is built from, in the order of evaluation.
fn leaves(result: &mut Expr, is_outermost: bool) -> Vec<&mut Expr> {
    match result.kind {
        ExprKind::Record(_) | ExprKind::Variant(..) => {}
        // A spawn has an effect of its own, so one further down counts as a leaf.
        ExprKind::Spawn(_) if is_outermost => {}
        _ => return vec![result],
    }
    let operands = result.operands().into_iter();
    operands.flat_map(|it| leaves(it, false)).collect()
}
