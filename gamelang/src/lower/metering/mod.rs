//! Adds the [`Spend`] statements by which a turn pays for its time and memory.
//!
//! This runs on the checked program, so prices depend on the source alone: not on a back end, on
//! tracing, or on how a machine is lowered. Only code that can repeat pays, and a loop that runs to
//! its end pays once, ahead of its first round. A **step** is about one node of an expression.

mod memory;
mod operations;
mod survey;
mod time;

use std::collections::HashSet;

use crate::program::checked::*;
use crate::program::visit::Rewrite;
use crate::source::Span;
use survey::{CallGraph, Frequency, edits, node_of};

pub fn meter(program: &mut Program) {
    let survey = CallGraph::of(program);
    let mut prices = vec![Price::default(); program.functions.len() + program.archetypes.len()];
    for &(node, is_recursive) in &survey.callees_first {
        let frequency = survey.frequencies[node];
        prices[node] = match node.checked_sub(program.functions.len()) {
            None => program.edit_function(FunctionId::new(node), |program, locals, body| {
                let function = &program.functions[FunctionId::new(node)];
                let mut meter = Meter::new(program, locals, frequency, edits(body), &prices);
                meter.block(body);
                let mut price = meter.price(&function.parameters);
                if is_recursive || time::is_long_listener(frequency, price.steps) {
                    let steps = std::mem::take(&mut price.steps).saturating_add(time::CALL);
                    open_with(body, Account::Steps, steps, function.header.span);
                }
                price
            }),
            Some(index) => archetype(program, ArchetypeId::new(index), frequency, &prices),
        };
    }
    for state in program.states.ids() {
        let mut members = std::mem::take(&mut program.states[state].members);
        for member in &mut members {
            let (frequency, edits) = (Frequency::of(&member.trigger), edits(&member.action));
            let mut meter = Meter::new(program, &mut member.locals, frequency, edits, &prices);
            if let Trigger::When(test)
            | Trigger::Event {
                guard: Some(test), ..
            } = &mut member.trigger
            {
                meter.apart(test);
            }
            meter.block(&mut member.action);
            if time::is_long_listener(frequency, meter.steps) {
                open_with(&mut member.action, Account::Steps, meter.steps, member.span);
            }
        }
        program.states[state].members = members;
    }
}

/// What a caller needs to know of a function or an archetype.
#[derive(Clone, Default)]
struct Price {
    /// What it does not pay for itself.
    steps: u32,
    /// The constant part of the size of an archetype's values.
    bytes: u32,
    /// The parameters that it may store, by position.
    keeps: Vec<bool>,
}

fn archetype(
    program: &mut Program,
    id: ArchetypeId,
    frequency: Frequency,
    prices: &[Price],
) -> Price {
    let mut archetype = program.archetypes[id].clone();
    let locals = &mut archetype.locals;
    let mut meter = Meter::new(program, locals, frequency, HashSet::new(), prices);
    let mut sizes = Vec::new();
    if let Some((base, arguments)) = &mut archetype.base {
        let base = &prices[node_of(program, *base)];
        meter.count(base.steps);
        sizes.push(base.bytes);
        for (position, value) in arguments {
            sizes.push(meter.store_apart(value, base.keeps(*position)));
        }
    }
    let attachments = archetype.attachments.iter_mut();
    for value in attachments.flat_map(Attachment::values) {
        sizes.push(meter.store_apart(value, true));
    }
    let price = Price {
        bytes: sizes.into_iter().fold(0, u32::saturating_add),
        ..meter.price(&archetype.parameters)
    };
    program.archetypes[id] = archetype;
    price
}

impl Price {
    fn keeps(&self, position: usize) -> bool {
        self.keeps.get(position).is_some_and(|it| *it)
    }
}

/// Rewrites one body.
struct Meter<'a> {
    program: &'a Program,
    prices: &'a [Price],
    locals: &'a mut Locals,
    edits: HashSet<Origin>,
    /// Of the code at hand.
    frequency: Frequency,
    /// What has been visited, and that nothing pays for yet.
    steps: u32,
    exit: time::Exit,
    /// The payments to make ahead of the statement at hand.
    ahead: Vec<Statement>,
    /// That statement has had an effect, so a payment ahead of it would see other values.
    has_acted: bool,
    /// The locals that hold a value made here. The others share one that was there before.
    fresh: HashSet<LocalId>,
    /// The locals that are stored and not paid for.
    kept: HashSet<LocalId>,
}

impl<'a> Meter<'a> {
    fn new(
        program: &'a Program,
        locals: &'a mut Locals,
        frequency: Frequency,
        edits: HashSet<Origin>,
        prices: &'a [Price],
    ) -> Self {
        Self {
            program,
            prices,
            locals,
            edits,
            frequency,
            steps: 0,
            exit: time::Exit::None,
            ahead: Vec::new(),
            has_acted: false,
            fresh: HashSet::new(),
            kept: HashSet::new(),
        }
    }

    fn price(&self, parameters: &[LocalId]) -> Price {
        Price {
            steps: self.steps,
            bytes: 0,
            keeps: parameters.iter().map(|it| self.kept.contains(it)).collect(),
        }
    }

    fn count(&mut self, steps: u32) {
        self.steps = self.steps.saturating_add(steps);
    }

    /// Pays for each of the rounds, ahead of the statement at hand.
    fn pay_ahead(&mut self, account: Account, each: u32, rounds: [Expr; 2], span: Span) {
        (self.ahead).push(spend(account, whole(each, span), Some(rounds)));
    }

    /// Gives the payments that must come ahead of what `visit` rewrites.
    fn payments(&mut self, visit: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.ahead);
        let had_acted = std::mem::take(&mut self.has_acted);
        visit(self);
        self.has_acted |= had_acted;
        std::mem::replace(&mut self.ahead, outer)
    }

    /// Rewrites an expression that may not be evaluated, or be evaluated again.
    fn apart(&mut self, expr: &mut Expr) {
        self.store_apart(expr, false);
    }

    /// The same for one that may be stored. Gives the bytes that are left to pay for.
    fn store_apart(&mut self, expr: &mut Expr, is_stored: bool) -> u32 {
        let mut bytes = 0;
        let payments = self.payments(|meter| {
            meter.expr(expr);
            if is_stored {
                bytes = meter.weigh(expr);
            }
        });
        *expr = build::after(payments, build::take(expr));
        bytes
    }
}

fn flat(account: Account, amount: u32, span: Span) -> Statement {
    spend(account, whole(amount, span), None)
}

fn spend(account: Account, amount: Expr, rounds: Option<[Expr; 2]>) -> Statement {
    let span = amount.span;
    let spend = Spend {
        account,
        amount,
        rounds,
    };
    build::statement(StatementKind::Spend(Box::new(spend)), span)
}

fn whole(amount: u32, span: Span) -> Expr {
    build::int(i32::try_from(amount).unwrap_or(i32::MAX), span)
}

/// Puts a payment at the start of a block.
fn open_with(block: &mut Block, account: Account, amount: u32, span: Span) {
    block.statements.insert(0, flat(account, amount, span));
}
