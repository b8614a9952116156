//! The walk over a body, and what its branches and loops pay.

use std::mem::{replace, take};

use gamelang_builtins::table::Work;

use super::memory::is_moved;
use super::survey::{self, Frequency};
use super::{Meter, flat, open_with};
use crate::lower::script;
use crate::program::checked::*;
use crate::program::visit::{Rewrite, rewrite};
use crate::source::Span;

/// The steps of a round, besides its body's.
const ROUND: u32 = 4;
/// The same for a call that pays for itself.
pub const CALL: u32 = 16;
/// A branch of so many steps pays for itself. A shorter one counts as taken one time in four.
const LONG_BRANCH: u32 = 64;

/// The runtime counts each turn in a queue as a short one, so a long one pays for the rest.
pub fn is_long_listener(frequency: Frequency, steps: u32) -> bool {
    frequency == Frequency::Queued && steps >= 2 * LONG_BRANCH
}

/// How far the visited code may jump out of the code around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    None,
    /// To the loop at this depth, and whether it is a `break`.
    Loop(usize, bool),
    Return,
}

impl Rewrite<Checked> for Meter<'_> {
    /// What follows a statement that may leave the block is a branch too.
    fn block(&mut self, block: &mut Block) {
        let (mut parts, mut stored) = (Vec::<(Vec<_>, _, _)>::new(), None::<usize>);
        for mut statement in take(&mut block.statements) {
            let (mut statements, steps, may_leave) = self.part(|it| it.statement(&mut statement));
            // A copy that is stored ahead of its changes must get all of them or none.
            if let Some(part) = stored {
                parts[part].0.splice(..0, take(&mut statements));
            } else if matches!(&statement.kind, StatementKind::Assign { value, .. } if is_moved(value))
            {
                stored = Some(parts.len());
            }
            statements.push(statement);
            parts.push((statements, steps, may_leave));
        }
        if let Some(value) = &mut block.value {
            parts.push(self.part(|meter| meter.expr(value)));
        }
        let mut rest = 0;
        for (statements, steps, may_leave) in parts.iter_mut().rev() {
            if let Some(span) = statements.last().map(|it| it.span).filter(|_| *may_leave) {
                statements.extend(self.price_branch(&mut rest, span));
            }
            rest = rest.saturating_add(*steps);
        }
        self.count(rest);
        block.statements = parts.into_iter().flat_map(|part| part.0).collect();
    }

    fn statement(&mut self, statement: &mut Statement) {
        let span = statement.span;
        self.count(1);
        match &mut statement.kind {
            // A loop that waits in each round costs no more than straight code.
            StatementKind::While { condition, body } if script::surely_waits(body) => {
                let (steps, _) = self.round(self.frequency, |meter| {
                    meter.apart(condition);
                    meter.block(body);
                });
                self.count(steps);
            }
            StatementKind::While { condition, body } => {
                let (steps, _) = self.round(Frequency::Unbounded, |meter| {
                    meter.apart(condition);
                    meter.block(body);
                });
                open_with(body, Account::Round, steps, span);
            }
            StatementKind::For { walk, body } => self.for_loop(walk, body, span),
            StatementKind::Sugar(SugarStatement::Wait(Wait::Until(test))) => self.apart(test),
            kind => {
                self.exit = self.exit.max(match kind {
                    StatementKind::Continue(label) => Exit::Loop(label.depth, false),
                    StatementKind::Break(label) => Exit::Loop(label.depth, true),
                    StatementKind::Return(_)
                    | StatementKind::Sugar(SugarStatement::Transition(_)) => Exit::Return,
                    _ => Exit::None,
                });
                rewrite::walk_statement(self, statement);
                self.pay_for_statement(statement);
            }
        }
        self.has_acted = true;
    }

    fn expr(&mut self, expr: &mut Expr) {
        let span = expr.span;
        if self.frequency >= Frequency::Looped {
            self.stop_at_the_first(expr);
        }
        match &mut expr.kind {
            ExprKind::If(branches, otherwise) => {
                for (position, (condition, block)) in branches.iter_mut().enumerate() {
                    match position {
                        0 => self.expr(condition),
                        _ => self.apart(condition),
                    }
                    self.branch(block, span);
                }
                otherwise.iter_mut().for_each(|it| self.branch(it, span));
            }
            ExprKind::Match(subject, arms) => {
                self.expr(subject);
                for arm in arms {
                    arm.guard.iter_mut().for_each(|guard| self.apart(guard));
                    self.branch(&mut arm.body, span);
                }
            }
            ExprKind::Binary(Binary::And | Binary::Or, left, right)
            | ExprKind::Coalesce(left, right) => {
                self.expr(left);
                self.apart(right);
            }
            ExprKind::Rule(rule) => self.rule(rule, span),
            ExprKind::Sugar(Sugar::Script(sugar)) => match &mut **sugar {
                ScriptSugar::Hurry(condition, body) => {
                    let frequency = replace(&mut self.frequency, Frequency::Unbounded);
                    let outer = replace(&mut self.steps, ROUND);
                    self.apart(condition);
                    self.block(body);
                    // The condition is tested for each round, which runs only to the next wait.
                    let steps = replace(&mut self.steps, outer).min(4 * LONG_BRANCH);
                    let payment = vec![flat(Account::Steps, steps, span)];
                    *condition = build::after(payment, build::take(condition));
                    self.frequency = frequency;
                }
                ScriptSugar::Hear { guard, .. } => guard.iter_mut().for_each(|it| self.apart(it)),
                _ => rewrite::walk_expr(self, expr),
            },
            _ => rewrite::walk_expr(self, expr),
        }
        self.pay_for_operation(expr);
    }
}

impl Meter<'_> {
    /// Visits one statement of a block. Gives its payments, its steps, and whether it may leave.
    fn part(&mut self, visit: impl FnOnce(&mut Self)) -> (Vec<Statement>, u32, bool) {
        let (steps, outer) = (take(&mut self.steps), replace(&mut self.exit, Exit::None));
        let payments = self.payments(visit);
        let may_leave = self.exit != Exit::None;
        self.exit = self.exit.max(outer);
        (payments, replace(&mut self.steps, steps), may_leave)
    }

    fn branch(&mut self, block: &mut Block, span: Span) {
        let outer = take(&mut self.steps);
        self.block(block);
        let mut steps = replace(&mut self.steps, outer);
        (block.statements).splice(0..0, self.price_branch(&mut steps, span));
        self.count(steps);
    }

    /// Leaves in `steps` what the code around the branch is to pay.
    fn price_branch(&self, steps: &mut u32, span: Span) -> Option<Statement> {
        if self.frequency >= Frequency::Looped && *steps >= LONG_BRANCH {
            return Some(flat(Account::Steps, take(steps), span));
        }
        *steps /= 4;
        None
    }

    /// Visits the body of a loop. Gives the steps of a round, and whether it can end the loop.
    fn round(&mut self, frequency: Frequency, visit: impl FnOnce(&mut Self)) -> (u32, bool) {
        let outer = (self.frequency, self.steps, self.exit);
        (self.frequency, self.steps, self.exit) = (frequency, ROUND, Exit::None);
        visit(self);
        let (steps, exit) = (self.steps, self.exit);
        (self.frequency, self.steps, self.exit) = outer;
        self.exit = self.exit.max(match exit {
            Exit::Loop(0, _) => Exit::None,
            Exit::Loop(depth, is_break) => Exit::Loop(depth - 1, is_break),
            other => other,
        });
        (steps, exit > Exit::Loop(0, false))
    }

    fn for_loop(&mut self, walk: &mut Walk, body: &mut Block, span: Span) {
        let constant = survey::constant_rounds(self.program, walk);
        let (rounds, is_own) = match walk {
            Walk::Range { start, end, .. } => {
                self.expr(start);
                self.expr(end);
                let is_known = survey::is_repeatable(start) && survey::is_repeatable(end);
                let is_own = matches!(&end.kind, ExprKind::Builtin(Builtin::Len, of) if is_own(&of[0]))
                    && survey::constant(self.program, start).is_some_and(|it| it >= 0);
                (is_known.then(|| [start.clone(), end.clone()]), is_own)
            }
            Walk::List { list, .. } | Walk::Entities { list, .. } | Walk::Map { map: list, .. } => {
                (self.walked(list), is_own(list))
            }
        };
        if script::surely_waits(body) {
            let (steps, _) = self.round(self.frequency, |meter| meter.block(body));
            return self.count(steps);
        }
        let frequency = self.frequency.times(constant);
        let (steps, may_end) = self.round(frequency, |meter| meter.block(body));
        let total = constant.and_then(|rounds| rounds.checked_mul(steps));
        match (total, rounds) {
            (Some(total), _) if total <= 16 * LONG_BRANCH || frequency < Frequency::Looped => {
                self.count(total);
            }
            // One look at the entity's own data takes no longer than the game is large.
            _ if is_own && self.frequency < Frequency::Queued => {}
            (_, Some(rounds)) if !may_end && !script::waits(self.program, body) => {
                self.pay_ahead(Account::Steps, steps, rounds, span)
            }
            _ => open_with(body, Account::Steps, steps, span),
        }
    }

    fn rule(&mut self, rule: &mut Rule, span: Span) {
        let (rounds, is_own) = match &mut rule.list {
            Argument::Value(list) => (self.walked(list), is_own(list)),
            Argument::Place(place) => {
                self.place(place, Usage::Write);
                let list = place.clone().read();
                (self.extent(&list), is_own(&list))
            }
        };
        let frequency = self.frequency.times(None);
        let (mut steps, _) = self.round(frequency, |meter| meter.apart(&mut rule.body));
        if rule.kind == RuleKind::SortBy {
            steps = steps.saturating_add(Work::SORT_STEPS);
            self.has_acted = true;
        }
        match rounds {
            _ if is_own && self.frequency < Frequency::Queued => {}
            Some(rounds) if rule.kind != RuleKind::Any => {
                self.pay_ahead(Account::Steps, steps, rounds, span);
            }
            _ => {
                let payment = vec![flat(Account::Steps, steps, span)];
                rule.body = build::after(payment, build::take(&mut rule.body));
            }
        }
    }
}

fn is_own(collection: &Expr) -> bool {
    matches!(&collection.kind, ExprKind::Read(place) if match &place.root {
        Root::Component { entity, .. } => entity.is_self(),
        root => matches!(root, Root::Sugar(OwnMachine)),
    })
}
