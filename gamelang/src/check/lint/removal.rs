//! `removeAt(i)` in a loop that goes on to `i + 1`, although the later elements have moved down.

use std::collections::BTreeSet;

use crate::check::prelude::*;
use crate::program::visit::{Usage, Visit, read};

/// Takes a `for` or a `while`.
pub fn stale_indices(body: &mut Body, whole: &Statement) {
    let (counter, code) = match &whole.kind {
        StatementKind::While { body, .. } => (None, body),
        StatementKind::For {
            walk: Walk::Range { local, .. },
            body,
        } => (Some(*local), body),
        StatementKind::For {
            walk: Walk::List { index, .. } | Walk::Entities { index, .. },
            body,
        } if index.is_some() => (*index, body),
        _ => return,
    };
    let mut summary = Summary {
        sources: body.checker.sources,
        removes: false,
        read: HashSet::new(),
        varying: HashSet::new(),
        refilled: HashSet::new(),
    };
    summary.statement(whole);
    if !summary.removes {
        return;
    }
    let mut round = Round {
        summary,
        counter,
        pending: BTreeSet::new(),
        inner_exits: None,
        stale: BTreeSet::new(),
    };
    round.block(code);
    round.advance(counter);
    for Removal { call, list, index } in round.stale {
        let (index, list) = (&body.scopes.locals[index].name, body.quote(list));
        let message = format!(
            "the loop goes on to the next `{index}`, but this moves the later elements down"
        );
        let help = format!(
            "keep the others with `{list} = {list}.filter(x => …)`, or `break` after removing one"
        );
        body.emit(Code::STALE_INDEX, call, message).help(help);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Removal {
    call: Span,
    list: Span,
    index: LocalId,
}

/// What a whole loop does, on any path.
struct Summary<'a> {
    sources: &'a Sources,
    removes: bool,
    read: HashSet<LocalId>,
    /// The locals that may differ from one round to the next.
    varying: HashSet<LocalId>,
    /// The text of the places that are assigned or inserted into, which may make up for a removal.
    refilled: HashSet<&'a str>,
}

impl Summary<'_> {
    /// Whether each round finds here the list that the last one left.
    fn is_one_list(&self, list: &Place) -> bool {
        let varies = |local| self.varying.contains(&local);
        !self.refilled.contains(self.sources.slice(list.span)) && !list.locals().any(varies)
    }
}

impl Visit<Checked> for Summary<'_> {
    fn statement(&mut self, statement: &Statement) {
        if let StatementKind::Assign { place, .. } = &statement.kind {
            self.refilled.insert(self.sources.slice(place.span));
            self.varying.extend(plain_local(place));
        }
        read::walk_statement(self, statement);
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Mutate(Builtin::RemoveAt, ..) => self.removes = true,
            ExprKind::Mutate(Builtin::Insert, list, _) => {
                self.refilled.insert(self.sources.slice(list.span));
            }
            _ => {}
        }
        read::walk_expr(self, expr);
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        let Root::Local(local) = place.root else {
            return read::walk_place(self, place, usage);
        };
        if usage == Usage::Read {
            self.read.insert(local);
        }
        for step in &place.steps {
            if let Step::Index(index) = step {
                self.expr(index);
            }
        }
    }

    /// Only declarations get here, since `place` keeps the other mentions.
    fn local(&mut self, local: &LocalId) {
        self.varying.insert(*local);
    }
}

/// Follows the paths through one round.
struct Round<'a> {
    summary: Summary<'a>,
    /// The index of a `for`. That of a `while` is any variable that it counts up.
    counter: Option<LocalId>,
    /// The removals on the paths that lead here.
    pending: BTreeSet<Removal>,
    /// Inside an inner loop: those on the paths that jump out of its round.
    inner_exits: Option<BTreeSet<Removal>>,
    stale: BTreeSet<Removal>,
}

impl Round<'_> {
    fn advance(&mut self, index: Option<LocalId>) {
        let passed = self.pending.iter().filter(|it| Some(it.index) == index);
        self.stale.extend(passed);
    }

    fn branches<'b>(&mut self, blocks: impl Iterator<Item = &'b Block>, may_skip: bool) {
        let before = self.pending.clone();
        let mut after = BTreeSet::new();
        for block in blocks {
            self.block(block);
            after.append(&mut self.pending);
            self.pending.clone_from(&before);
        }
        if may_skip {
            after.extend(before);
        }
        self.pending = after;
    }

    /// `done = true`, where the loop reads `done` and so may remove no more.
    fn sets_flag(&self, statement: &Statement) -> bool {
        matches!(&statement.kind, StatementKind::Assign { place, value, .. }
            if matches!(value.kind, ExprKind::Boolean(_))
                && plain_local(place).is_some_and(|flag| self.summary.read.contains(&flag)))
    }
}

impl Visit<Checked> for Round<'_> {
    fn block(&mut self, block: &Block) {
        let before = self.pending.clone();
        read::walk_block(self, block);
        if block.statements.iter().any(|it| self.sets_flag(it)) {
            self.pending.retain(|it| before.contains(it));
        }
    }

    fn statement(&mut self, statement: &Statement) {
        if let StatementKind::While { .. } | StatementKind::For { .. } = statement.kind {
            let outer = self.inner_exits.replace(self.pending.clone());
            read::walk_statement(self, statement);
            let exits = std::mem::replace(&mut self.inner_exits, outer);
            return self.pending.extend(exits.unwrap_or_default());
        }
        read::walk_statement(self, statement);
        match &statement.kind {
            StatementKind::Break | StatementKind::Continue
                if let Some(exits) = &mut self.inner_exits =>
            {
                exits.append(&mut self.pending)
            }
            StatementKind::Continue => {
                self.advance(self.counter);
                self.pending.clear();
            }
            StatementKind::Break
            | StatementKind::Return(_)
            | StatementKind::Sugar(SugarStatement::Transition(_))
            | StatementKind::Fail(..) => self.pending.clear(),
            StatementKind::Assign {
                place,
                operator,
                value,
            } => {
                let local = plain_local(place);
                let counts_up = match (operator, &value.kind) {
                    (Some(Binary::Add), ExprKind::Int(1..)) => true,
                    (None, ExprKind::Binary(Binary::Add, left, right)) => {
                        read_local(left) == local && matches!(right.kind, ExprKind::Int(1..))
                    }
                    _ => false,
                };
                if counts_up {
                    self.advance(local);
                }
                self.pending.retain(|it| Some(it.index) != local);
            }
            _ => {}
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::If(branches, otherwise) => {
                branches.iter().for_each(|(test, _)| self.expr(test));
                let blocks = branches.iter().map(|(_, block)| block).chain(otherwise);
                self.branches(blocks, otherwise.is_none());
            }
            ExprKind::Match(subject, arms) => {
                self.expr(subject);
                self.branches(arms.iter().map(|arm| &arm.body), false);
            }
            ExprKind::Mutate(Builtin::RemoveAt, list, arguments) => {
                if let Some(index) = arguments.first().and_then(read_local)
                    && self.counter.is_none_or(|counter| counter == index)
                    && self.summary.is_one_list(list)
                {
                    let (call, list) = (expr.span, list.span);
                    self.pending.insert(Removal { call, list, index });
                }
            }
            _ => read::walk_expr(self, expr),
        }
    }
}

fn plain_local(place: &Place) -> Option<LocalId> {
    match place.root {
        Root::Local(local) if place.steps.is_empty() => Some(local),
        _ => None,
    }
}

fn read_local(value: &Expr) -> Option<LocalId> {
    match &value.kind {
        ExprKind::Read(place) => plain_local(place),
        _ => None,
    }
}
