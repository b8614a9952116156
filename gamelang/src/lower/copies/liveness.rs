//! Drops a local where it is used for the last time, if a later change could meet what it shares.
//!
//! The walk goes backward, and keeps the locals that are *live*: those that code may still mention.
//! A drop is a mention too, so no path has two.

use std::collections::{BTreeSet, HashMap};
use std::mem;

use super::holders::Holders;
use super::memory::{Memory, Survey};
use super::{bound_by, hoist, moved};
use crate::program::visit::{Visit, read};
use crate::program::*;
use crate::source::Span;

type Set = BTreeSet<LocalId>;

pub fn drop_dead(survey: &mut Survey, holders: &Holders, body: &mut Block) {
    let changed = survey.changed_by(|it| it.block(body)).found;
    let held = holders.owners.iter().map(|it| (*it, survey.held_by(*it)));
    let held = HashMap::from_iter(held.filter(|(_, held)| held.meets(changed)));
    if !held.is_empty() {
        let mut liveness = Liveness {
            survey,
            holders,
            held,
            depths: HashMap::new(),
            later: Vec::new(),
            floor: 0,
            exits: Vec::new(),
            walked: Vec::new(),
            protected: Set::new(),
        };
        liveness.block(body, &mut Set::new(), &Set::new(), &[]);
    }
}

struct Liveness<'l, 'a> {
    survey: &'l mut Survey<'a>,
    holders: &'l Holders,
    /// What each local that is worth dropping shares.
    held: HashMap<LocalId, Memory>,
    /// Those that are in scope, each with the position of its block in `later`.
    depths: HashMap<LocalId, usize>,
    /// For each block around the code at hand, what the rest of it changes.
    later: Vec<Memory>,
    /// The blocks before this one are left, and so have no rest.
    floor: usize,
    /// For each loop around the code at hand, what is live after it and at its head.
    exits: Vec<[Set; 2]>,
    /// The locals that those loops borrow.
    walked: Vec<LocalId>,
    /// What is live after the block of a `Protect` that the code at hand is in. A fault goes there too.
    protected: Set,
}

/// The locals in scope that code mentions, and whether it has a `break` or a `continue`.
struct Uses<'u> {
    depths: &'u HashMap<LocalId, usize>,
    holders: &'u Holders,
    locals: Set,
    jumps: bool,
}

impl Liveness<'_, '_> {
    /// Turns what is live after the block into what is live before it. `entering` is what is live
    /// on the way to it, and `bound` what its pattern binds.
    fn block(&mut self, block: &mut Block, live: &mut Set, entering: &Set, bound: &[LocalId]) {
        let (depth, floor) = (self.later.len(), self.floor);
        self.later.push(Memory::default());
        let declared = block.statements.iter().filter_map(|it| match it.kind {
            StatementKind::Let { local, .. } => Some(local),
            _ => None,
        });
        let declared = declared.chain(bound.iter().copied());
        let declared = Vec::from_iter(declared.filter(|it| self.held.contains_key(it)));
        self.depths.extend(declared.iter().map(|it| (*it, depth)));

        if let Some(value) = &mut block.value {
            let changed = self.survey.changed_by(|it| it.expr(value)).found;
            self.value(value, live);
            self.later[depth] |= changed;
        }
        let (mut pending, mut done) = (mem::take(&mut block.statements), Vec::new());
        while let Some(mut statement) = pending.pop() {
            let changed = self.survey.changed_by(|it| it.statement(&statement)).found;
            let used = match statement.kind {
                StatementKind::Break(_) | StatementKind::Continue(_) => Set::new(),
                _ => self.uses(|it| it.statement(&statement)),
            };
            if let Some(after) = self.live_after_leaving(&statement) {
                (*live, self.later[depth], self.floor) = (after, Memory::default(), depth);
            }
            let (disturbed, others): (Set, Set) =
                (used.difference(live)).partition(|it| self.held[it].meets(changed));
            let lets = self.hoist_operands(&mut statement, &disturbed);
            if !lets.is_empty() {
                pending.extend(lets.into_iter().chain([statement]));
                continue;
            }
            // A statement with blocks drops those that it disturbs by itself.
            let dying = others.union(&disturbed).copied();
            let has_blocks = has_blocks(&statement);
            for local in dying.filter(|it| !has_blocks || !disturbed.contains(it)) {
                if self.is_worth_dropping(local) {
                    done.push(self.drop(local, statement.span));
                    live.insert(local);
                }
            }
            self.statement(&mut statement, live, used);
            self.later[depth] |= changed;
            done.push(statement);
        }
        for local in entering.iter().chain(bound).copied() {
            if self.held.contains_key(&local)
                && !live.contains(&local)
                && self.is_worth_dropping(local)
            {
                done.push(self.drop(local, self.survey.locals[local].span));
            }
        }
        block.statements = done.into_iter().rev().collect();

        for local in &declared {
            self.depths.remove(local);
            live.remove(local);
        }
        self.later.pop();
        self.floor = floor;
    }

    /// `used` is what the statement mentions.
    fn statement(&mut self, statement: &mut Statement, live: &mut Set, used: Set) {
        let walked = self.walked.len();
        let body = match &mut statement.kind {
            StatementKind::Let { local, value } => {
                live.remove(local);
                return self.value(value, live);
            }
            StatementKind::Evaluate(value)
            | StatementKind::Return(Some(value))
            | StatementKind::Leave(Some(value)) => {
                return self.value(value, live);
            }
            StatementKind::Borrow(borrow) => {
                let after = live.clone();
                live.extend(used);
                let mut arm = |block| self.block(block, &mut after.clone(), live, &[]);
                return borrow.blocks_mut().for_each(&mut arm);
            }
            StatementKind::While { body, .. } => body,
            StatementKind::For { walk, body } => {
                let head = self.uses(|it| read::walk(it, walk)).into_iter();
                (self.walked).extend(head.filter(|it| !self.holders.walked.contains_key(it)));
                body
            }
            _ => return live.extend(used),
        };
        let after = live.clone();
        live.extend(used);
        self.exits.push([after, live.clone()]);
        self.block(body, &mut live.clone(), live, &[]);
        self.exits.pop();
        self.walked.truncate(walked);
    }

    /// An expression that no other is waiting for, so that nothing borrows a local meanwhile.
    fn value(&mut self, value: &mut Expr, live: &mut Set) {
        let after = live.clone();
        live.extend(self.uses(|it| it.expr(value)));
        match &mut value.kind {
            ExprKind::Block(block) => self.block(block, &mut after.clone(), live, &[]),
            ExprKind::Protect(body, cleanup) => {
                let between = &after | &self.uses(|it| it.block(cleanup));
                let outer = mem::replace(&mut self.protected, after.clone());
                self.block(cleanup, &mut after.clone(), &between, &[]);
                self.protected.clone_from(&between);
                self.block(body, &mut between.clone(), live, &[]);
                self.protected = outer;
            }
            ExprKind::If(branches, otherwise) => {
                for (_, block) in branches {
                    self.block(block, &mut after.clone(), live, &[]);
                }
                let was_absent = otherwise.is_none();
                let block = otherwise.get_or_insert_default();
                self.block(block, &mut after.clone(), live, &[]);
                otherwise.take_if(|it| was_absent && it.statements.is_empty());
            }
            ExprKind::Match(_, arms) => {
                for arm in arms {
                    let bound = bound_by(&arm.pattern);
                    self.block(&mut arm.body, &mut after.clone(), live, &bound);
                }
            }
            _ => {}
        }
    }

    /// What is live where the statement jumps to, if it always does.
    fn live_after_leaving(&self, statement: &Statement) -> Option<Set> {
        let exits = |label: &LoopLabel| self.exits.iter().nth_back(label.depth);
        Some(match &statement.kind {
            StatementKind::Break(label) => exits(label)?[0].clone(),
            StatementKind::Continue(label) => exits(label)?[1].clone(),
            StatementKind::Return(_) | StatementKind::Leave(_) | StatementKind::Fail(..) => {
                self.protected.clone()
            }
            _ => return None,
        })
    }

    /// What the code mentions, and what is live where it may jump to.
    fn uses(&self, visit: impl FnOnce(&mut Uses)) -> Set {
        let mut uses = Uses {
            depths: &self.depths,
            holders: self.holders,
            locals: Set::new(),
            jumps: false,
        };
        visit(&mut uses);
        // That includes what is live at the heads of the outer loops that its loop jumps to.
        if let Some([_, at_head]) = self.exits.last().filter(|_| uses.jumps) {
            uses.locals.extend(at_head);
        }
        uses.locals
    }

    fn is_worth_dropping(&self, local: LocalId) -> bool {
        let later = &self.later[self.depths[&local].max(self.floor)..];
        later.iter().any(|it| it.meets(self.held[&local])) && !self.walked.contains(&local)
    }

    fn drop(&self, local: LocalId, span: Span) -> Statement {
        build::evaluate(moved(self.survey.locals, local, span))
    }

    /// In `list.push(copy.len())` the last use and the change are in one statement. This gives
    /// `let`s for its operands, so that a drop can come between.
    fn hoist_operands(&mut self, statement: &mut Statement, disturbed: &Set) -> Vec<Statement> {
        if disturbed.is_empty() {
            return Vec::new();
        }
        let (operands, mut lets) = (operands(statement), Vec::new());
        let uses = |this: &Self, operand: &Expr| this.uses(|it| it.expr(operand));
        let is_possible = (operands.iter()).all(|it| !matches!(it.ty, Type::Nothing | Type::Never));
        let is_useful =
            |it: &&mut Expr| it.plain_local().is_none() && !uses(self, it).is_disjoint(disturbed);
        if !is_possible || !operands.iter().any(is_useful) {
            return lets;
        }
        for operand in operands {
            let is_kept = operand.is_inert(self.survey.locals)
                && (operand.plain_local().is_some() || uses(self, operand).is_empty());
            if !is_kept {
                let local = hoist(operand, "value", self.survey.locals, &mut lets);
                if self.survey.contents(&operand.ty) != 0 {
                    *operand = moved(self.survey.locals, local, operand.span);
                }
            }
        }
        lets
    }
}

impl Visit for Uses<'_> {
    fn statement(&mut self, statement: &Statement) {
        let jumped = self.jumps;
        read::walk_statement(self, statement);
        self.jumps = match &statement.kind {
            StatementKind::Break(_) | StatementKind::Continue(_) => true,
            StatementKind::While { body, .. } if self.jumps && !jumped => {
                body.exits().iter().any(|it| it.depth > 0)
            }
            _ => self.jumps,
        };
    }

    fn local(&mut self, local: &LocalId) {
        let local = self.holders.walked.get(local).unwrap_or(local);
        if self.depths.contains_key(local) {
            self.locals.insert(*local);
        }
    }
}

/// What a statement evaluates before it changes anything itself.
fn operands(statement: &mut Statement) -> Vec<&mut Expr> {
    match statement.kind {
        StatementKind::Assign { .. } => NodeMut::Statement(statement).operands(),
        StatementKind::Evaluate(ref mut value) | StatementKind::Let { ref mut value, .. } => {
            match &value.kind {
                ExprKind::Call(call) if call.arguments.iter().any(|it| it.1.place().is_some()) => {
                    Vec::new()
                }
                ExprKind::Call(_) | ExprKind::Mutate(..) => value.operands(),
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}

fn has_blocks(statement: &Statement) -> bool {
    use ExprKind::{Block, If, Match, Protect};
    match &statement.kind {
        StatementKind::Evaluate(value) | StatementKind::Let { value, .. } => {
            matches!(value.kind, Block(_) | Protect(..) | If(..) | Match(..))
        }
        StatementKind::Borrow(_) => true,
        _ => Node::Statement(statement).is_loop(),
    }
}
