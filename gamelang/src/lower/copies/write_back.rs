//! `var copy = x; copy[i] = y; x = copy` stores the copy first, and then changes `x` in place.
//!
//! A fault must leave `x` as it was. So whatever can fault in a change is tried on the copy first.

use std::mem;

use super::appends::{Appends, are_alike, assignment, held};
use super::hoist;
use crate::lower::import;
use crate::program::checked::*;

impl Appends<'_> {
    /// Rewrites each path on which the copy's last use stores it where it came from.
    pub(super) fn store_early(&mut self, statements: &mut Vec<Statement>, copy: LocalId) {
        let uses_copy = |it: &Statement| it.locals().any(|it| it == copy);
        let Some(last) = statements.iter().rposition(uses_copy) else {
            return;
        };
        let Some(place) = self.destination(&mut statements[last], copy) else {
            return last_branches(&mut statements[..=last])
                .for_each(|it| self.store_early(it, copy));
        };
        if self.ends_in_changes(&mut statements[..last], copy) {
            let rest = statements.split_off(last + 1);
            statements.pop();
            self.store_at_the_end(statements, &place, copy);
            statements.extend(rest);
        }
    }

    /// The place, if the statement stores the copy where it came from.
    fn destination(&self, statement: &mut Statement, copy: LocalId) -> Option<Place> {
        let (place, value) = assignment(statement)?;
        (held(value).plain_local()? == copy && are_alike(&self.sources[&copy], place))
            .then(|| place.clone())
    }

    fn ends_in_changes(&self, statements: &mut [Statement], copy: LocalId) -> bool {
        self.first_to_wait(statements, copy).is_some()
            || last_branches(statements).any(|it| self.ends_in_changes(it, copy))
    }

    /// Where the changes at the end begin that can wait, if one of them is to a collection.
    fn first_to_wait(&self, statements: &mut [Statement], copy: LocalId) -> Option<usize> {
        // What later changes use of the copy, each as the fields that lead to it.
        let (mut first, mut needed) = (None, Vec::<Vec<usize>>::new());
        for (position, statement) in statements.iter_mut().enumerate().rev() {
            let Some((place, operands)) = change(statement, copy) else {
                break;
            };
            let is_needed =
                |it: &Vec<usize>| it.iter().zip(place.leading_fields()).all(|(a, b)| *a == b);
            if needed.iter().any(is_needed)
                || operands.iter().any(|it| it.ty == Type::Never)
                || self.holders(place).any(|it| self.program.is_extern(&it))
            {
                break;
            }
            let is_direct = place.has_only_fields();
            if place.ty.has_length() || !is_direct {
                first = Some(position);
            }
            let mut used = Vec::from_iter(operands.iter().flat_map(Tree::places));
            if !place.ty.has_length() || !is_direct {
                used.extend(place.places());
            }
            let used = (used.iter()).filter(|it| it.0.origin() == Some(Origin::Local(copy)));
            needed.extend(used.map(|it| it.0.leading_fields().collect()));
        }
        first
    }

    fn store_at_the_end(&mut self, statements: &mut Vec<Statement>, place: &Place, copy: LocalId) {
        use crate::program::StatementKind::{Break, Continue, Return};
        let first = self.first_to_wait(statements, copy);
        if first.is_none() && self.ends_in_changes(statements, copy) {
            if let Some(StatementKind::Evaluate(choice)) =
                statements.last_mut().map(|it| &mut it.kind)
                && let ExprKind::If(_, otherwise) = &mut choice.kind
            {
                otherwise.get_or_insert_default();
            }
            return last_branches(statements).for_each(|it| self.store_at_the_end(it, place, copy));
        }
        if (statements.last())
            .is_some_and(|it| matches!(it.kind, Break(_) | Continue(_) | Return(_)))
        {
            return;
        }
        let mut changes = statements.split_off(first.unwrap_or(statements.len()));
        let (mut place, mut ahead) = (import::duplicate(place, self.locals), Vec::new());
        (changes.iter_mut()).for_each(|it| self.evaluate_ahead(it, copy, &mut ahead));
        self.settle_indices(&mut place, &mut ahead);
        let stored = self.put_back(&place, copy, &mut ahead);
        for (target, _) in changes.iter_mut().filter_map(|it| change(it, copy)) {
            target.root = stored.root.clone();
            target.steps.splice(..0, stored.steps.iter().cloned());
        }
        ahead.extend(changes);
        statements.push(build::scope(ahead, place.span));
    }

    /// Moves all that may fault or have an effect out of the change.
    fn evaluate_ahead(
        &mut self,
        statement: &mut Statement,
        copy: LocalId,
        ahead: &mut Vec<Statement>,
    ) {
        let (place, operands) = change(statement, copy).expect("it can wait");
        self.settle_indices(place, ahead);
        for operand in operands {
            hoist(operand, "value", self.locals, ahead);
        }
        let (mut reached, span) = (place.clone(), statement.span);
        match &mut statement.kind {
            StatementKind::Assign {
                operator: operator @ Some(_),
                value,
                ..
            } if !reached.ty.has_length() => {
                let mut result = reached.read();
                let local = hoist(&mut result, "result", self.locals, ahead);
                self.locals[local].mutable = true;
                let place = build::local(self.locals, local, result.span);
                let update = build::update(place, operator.take(), mem::replace(value, result));
                return ahead.push(Statement { span, ..update });
            }
            // A map need not have the key yet.
            StatementKind::Assign { operator: None, .. } => {
                let holder = self.holders(&reached).last();
                if let Some(map @ Type::Map(..)) = holder {
                    reached.steps.pop();
                    reached.ty = map;
                }
            }
            _ => {}
        }
        if !reached.has_only_fields() {
            ahead.push(build::evaluate(reached.read()));
        }
    }

    /// The type from which each step of a place in the copy leads.
    fn holders(&self, place: &Place) -> impl Iterator<Item = Type> {
        let steps = self.program.typed_steps(self.locals, place);
        steps.into_iter().map(|(ty, _)| ty)
    }
}

/// The place and the other operands, if the statement changes the copy in a way that can be tried.
fn change(statement: &mut Statement, copy: LocalId) -> Option<(&mut Place, &mut [Expr])> {
    use Builtin::{Clear, Pop, Push, RemoveKey};
    let (place, operands) = match &mut statement.kind {
        StatementKind::Assign {
            place,
            operator,
            value,
        } if operator.is_some() || !place.steps.is_empty() => (place, std::slice::from_mut(value)),
        StatementKind::Evaluate(Expr {
            kind: ExprKind::Mutate(Push | Pop | Clear | RemoveKey, place, values),
            ..
        }) => (&mut **place, &mut values[..]),
        _ => return None,
    };
    matches!(place.root, Root::Local(root) if root == copy).then_some((place, operands))
}

fn last_branches(statements: &mut [Statement]) -> impl Iterator<Item = &mut Vec<Statement>> {
    let blocks = match statements.last_mut().map(|it| &mut it.kind) {
        Some(StatementKind::Evaluate(choice)) => NodeMut::Expr(choice).blocks(),
        _ => Vec::new(),
    };
    let have_values = blocks.iter().any(|it| it.value.is_some());
    (blocks.into_iter().filter(move |_| !have_values)).map(|it| &mut it.statements)
}
