//! `removeAt(i)` in a loop that goes on to `i + 1`, although the later elements have moved down.

use std::collections::BTreeSet;

use crate::check::prelude::*;
use crate::program::visit::{Visit, read};

/// Takes a `for` or a `while`.
pub fn stale_indices(body: &mut Body, whole: &Statement) {
    let (counter, code) = match &whole.kind {
        StatementKind::While { body, .. } => (None, body),
        StatementKind::For { walk, body } => match *walk {
            Walk::Range { local, .. } => (Some(local), body),
            Walk::List { index, .. } | Walk::Entities { index, .. } if index.is_some() => {
                (index, body)
            }
            _ => return,
        },
        _ => return,
    };
    let removes = |it: &Expr| matches!(it.kind, ExprKind::Mutate(Builtin::RemoveAt, ..));
    if !whole.expressions().any(removes) {
        return;
    }
    let mut round = Round {
        summary: LoopSummary::of(whole, body.checker.sources),
        counter,
        pending: BTreeSet::new(),
        inner_exits: Vec::new(),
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
struct LoopSummary<'a> {
    sources: &'a Sources,
    read: HashSet<LocalId>,
    /// The locals that may differ from one round to the next.
    varying: HashSet<LocalId>,
    /// The text of the places that are assigned or inserted into, which may make up for a removal.
    refilled: HashSet<&'a str>,
}

impl<'a> LoopSummary<'a> {
    fn of(whole: &Statement, sources: &'a Sources) -> Self {
        let (mut read, mut varying, mut refilled) =
            (HashSet::new(), HashSet::new(), HashSet::new());
        for node in whole.nodes() {
            varying.extend(node.declared());
            match node {
                Node::Statement(it) if let StatementKind::Assign { place, .. } = &it.kind => {
                    refilled.insert(sources.slice(place.span));
                    varying.extend(place.plain_local());
                }
                Node::Expr(it) if let ExprKind::Mutate(Builtin::Insert, list, _) = &it.kind => {
                    refilled.insert(sources.slice(list.span));
                }
                Node::Place(place, usage) => match place.root {
                    Root::Local(local) if usage == Usage::Read => _ = read.insert(local),
                    Root::OneOf { selector, .. } => _ = varying.insert(selector),
                    _ => {}
                },
                _ => {}
            }
        }
        Self {
            sources,
            read,
            varying,
            refilled,
        }
    }

    /// Whether each round finds here the list that the last one left.
    fn is_one_list(&self, list: &Place) -> bool {
        let varies = |local| self.varying.contains(&local);
        !self.refilled.contains(self.sources.slice(list.span)) && !list.locals().any(varies)
    }
}

/// Follows the paths through one round.
struct Round<'a> {
    summary: LoopSummary<'a>,
    /// The index of a `for`. That of a `while` is any variable that it counts up.
    counter: Option<LocalId>,
    /// The removals on the paths that lead here.
    pending: BTreeSet<Removal>,
    /// For each inner loop around the code at hand: those on the paths that jump out of its round.
    inner_exits: Vec<BTreeSet<Removal>>,
    stale: BTreeSet<Removal>,
}

impl Round<'_> {
    fn advance(&mut self, index: Option<LocalId>) {
        let passed = self.pending.iter().filter(|it| Some(it.index) == index);
        self.stale.extend(passed);
    }

    fn branches(&mut self, choice: &Expr, may_skip: bool) {
        let before = self.pending.clone();
        let mut after = BTreeSet::new();
        for block in Node::Expr(choice).blocks() {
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
                && place.plain_local().is_some_and(|flag| self.summary.read.contains(&flag)))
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
        if Node::Statement(statement).is_loop() {
            self.inner_exits.push(self.pending.clone());
            read::walk_statement(self, statement);
            let exits = self.inner_exits.pop();
            return self.pending.extend(exits.unwrap_or_default());
        }
        read::walk_statement(self, statement);
        match &statement.kind {
            StatementKind::Break(label) | StatementKind::Continue(label)
                if let Some(exits) = self.inner_exits.iter_mut().nth_back(label.depth) =>
            {
                exits.append(&mut self.pending)
            }
            StatementKind::Continue(label) if label.depth == self.inner_exits.len() => {
                self.advance(self.counter);
                self.pending.clear();
            }
            StatementKind::Break(_)
            | StatementKind::Continue(_)
            | StatementKind::Return(_)
            | StatementKind::Sugar(SugarStatement::Transition(_))
            | StatementKind::Fail(..) => self.pending.clear(),
            StatementKind::Assign {
                place,
                operator,
                value,
            } => {
                let local = place.plain_local();
                let counts_up = match (operator, &value.kind) {
                    (Some(Binary::Add), ExprKind::Int(1..)) => true,
                    (None, ExprKind::Binary(Binary::Add, left, right)) => {
                        left.plain_local() == local && matches!(right.kind, ExprKind::Int(1..))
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
                self.branches(expr, otherwise.is_none());
            }
            ExprKind::Match(subject, _) => {
                self.expr(subject);
                self.branches(expr, false);
            }
            ExprKind::Mutate(Builtin::RemoveAt, list, arguments) => {
                if let Some(index) = arguments.first().and_then(Expr::plain_local)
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
