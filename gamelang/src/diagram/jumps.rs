//! The `->`s and `goto`s in a block, each with the conditions that lead to it.

use super::wording::{Condition, Wording, label};
use crate::program::checked::*;
use crate::program::visit::{Visit, read};
use crate::source::Span;

/// Of the conditions on the way to a jump, only the nearest so many are kept.
const MOST_CONDITIONS: usize = 6;

pub struct Jump {
    pub kind: JumpKind,
    /// In a script, the nearest statement before it that waits.
    pub wait: Option<String>,
    /// Outermost first.
    pub conditions: Vec<Condition>,
    /// Its values and its `over`.
    pub details: Vec<String>,
}

impl Jump {
    pub fn label(&self, trigger: &str) -> Vec<String> {
        let trigger = match &self.wait {
            Some(wait) => format!("{trigger}, past\n{wait}"),
            None => trigger.to_owned(),
        };
        label(&trigger, &self.conditions, &self.details)
    }
}

#[derive(Clone, Copy)]
pub enum JumpKind {
    To(StateId),
    /// Out of this stack state.
    Back(StateId),
    Goto(StateId),
}

pub fn within(block: &Block, wording: Wording) -> Vec<Jump> {
    let mut finder = Finder {
        wording,
        conditions: Vec::new(),
        wait: None,
        jumps: Vec::new(),
    };
    finder.block(block);
    finder.jumps
}

struct Finder<'a> {
    wording: Wording<'a>,
    conditions: Vec<Condition>,
    wait: Option<Span>,
    jumps: Vec<Jump>,
}

impl Visit<Checked> for Finder<'_> {
    fn block(&mut self, block: &Block) {
        let (outer, wait) = (self.conditions.len(), self.wait);
        for statement in &block.statements {
            self.statement(statement);
            if statement.nodes().any(|it| self.wording.program.waits(it)) {
                self.wait = Some(statement.span);
            }
        }
        block.value.iter().for_each(|it| self.expr(it));
        self.conditions.truncate(outer);
        self.wait = wait;
    }

    fn statement(&mut self, statement: &Statement) {
        let (kind, details) = match &statement.kind {
            StatementKind::Sugar(SugarStatement::Transition(Transition::To { target, over })) => (
                JumpKind::To(target.state),
                self.wording.details(target, over.as_deref()),
            ),
            StatementKind::Sugar(SugarStatement::Transition(Transition::Back(stack))) => {
                (JumpKind::Back(*stack), Vec::new())
            }
            StatementKind::Sugar(SugarStatement::Goto { target, .. }) => (
                JumpKind::Goto(target.state),
                self.wording.details(target, None),
            ),
            StatementKind::While { condition, body } => {
                self.expr(condition);
                return self.under(self.wording.loop_condition(condition, body), body);
            }
            _ => return read::walk_statement(self, statement),
        };
        let left_out = self.conditions.len().saturating_sub(MOST_CONDITIONS);
        let mut conditions = Vec::from_iter((left_out > 0).then(Condition::ellipsis));
        conditions.extend_from_slice(&self.conditions[left_out..]);
        self.jumps.push(Jump {
            kind,
            wait: self.wait.map(|it| self.wording.first_line(it)),
            conditions,
            details,
        });
    }

    fn expr(&mut self, expr: &Expr) {
        let mut branches = Vec::new();
        match &expr.kind {
            ExprKind::If(tested, otherwise) => {
                for (condition, block) in tested {
                    self.expr(condition);
                    branches.push((Some(self.wording.condition(condition)), block, true));
                }
                branches.extend(otherwise.iter().map(|block| (None, block, true)));
            }
            ExprKind::Match(subject, arms) => {
                self.expr(subject);
                for arm in arms {
                    let condition = self.wording.arm(subject, arm);
                    branches.push((condition, &arm.body, needs_earlier(arm, arms)));
                }
            }
            _ => return read::walk_expr(self, expr),
        }
        self.branches(branches);
    }
}

impl Finder<'_> {
    /// Each has its condition, and whether it depends on the earlier ones being false.
    fn branches(&mut self, branches: Vec<(Option<Condition>, &Block, bool)>) {
        let outer = self.conditions.len();
        let (mut failed, mut afterwards) = (Vec::new(), Vec::new());
        let mut have_all_left = true;
        for (condition, block, needs_earlier) in branches {
            if needs_earlier {
                let recent = failed.len().saturating_sub(MOST_CONDITIONS + 1);
                self.conditions.extend_from_slice(&failed[recent..]);
            }
            self.under(condition.clone(), block);
            self.conditions.truncate(outer);
            let opposite = condition.map(Condition::negated);
            have_all_left &= leaves(block);
            if have_all_left || (leaves(block) && !needs_earlier) {
                afterwards.extend(opposite.clone());
            }
            failed.extend(opposite);
        }
        // The rest of the block is reached only past the branches that leave it.
        self.conditions.extend(afterwards);
    }

    fn under(&mut self, condition: Option<Condition>, block: &Block) {
        let outer = self.conditions.len();
        self.conditions.extend(condition);
        self.block(block);
        self.conditions.truncate(outer);
    }
}

/// Arms without guards are taken to be apart, but for one that matches anything.
fn needs_earlier(arm: &Arm, arms: &[Arm]) -> bool {
    matches!(arm.pattern, Pattern::Any | Pattern::Bind(_))
        || arms.iter().any(|arm| arm.guard.is_some())
}

fn leaves(block: &Block) -> bool {
    block.statements.last().is_some_and(|last| {
        matches!(
            last.kind,
            StatementKind::Sugar(SugarStatement::Transition(_))
                | StatementKind::Return(_)
                | StatementKind::Break(_)
                | StatementKind::Continue(_)
        )
    })
}
