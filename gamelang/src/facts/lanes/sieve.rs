//! Plans loops over a query in which most rounds only test and do nothing, as in a search for
//! collisions. Vectors make the tests, and the loop skips to the rounds that may pass.

use std::collections::BTreeSet;

use super::bounds::{bound, is_computable};
use super::flatten::{Assumptions, Flattener};
use super::graph::{Graph, TermId};
use crate::facts::Facts;
use crate::facts::plan::Reason;
use crate::program::*;
use crate::source::Span;

/// The instructions that a test must take.
const WORTH_A_SIEVE: u32 = 4;

/// Finds the rounds of a loop that may do something.
pub struct Sieve {
    pub graph: Graph,
    /// The place of each [`Op::Outer`](super::Op::Outer). They are read again after each round that runs.
    pub outer: Vec<Place>,
    /// What all rounds share until then, and what differs between them, in order.
    pub uniforms: BTreeSet<TermId>,
    pub computes: BTreeSet<TermId>,
    /// False only for a round that does nothing.
    pub test: TermId,
    /// The steps that a round pays even so, in a loop that may end early, and where.
    pub price: Option<(i32, Span)>,
}

impl Facts {
    /// The sieve for a loop in the function that takes these components along, or why it has none.
    pub fn sieve(
        &self,
        program: &Program,
        (function, span): (FunctionId, Span),
        (index, element, body): (Option<LocalId>, LocalId, &Block),
        (filter, gathered): (FilterId, &[Column]),
    ) -> Result<Sieve, Reason> {
        let price = body.statements.first().and_then(flat_price);
        let round = (
            index,
            element,
            &body.statements[usize::from(price.is_some())..],
        );
        let (mut graph, assumptions) = (Graph::default(), Assumptions::new());
        let (flat, outer) = Flattener::new((program, self), function, &mut graph, &assumptions)
            .round(round, (&program.filters[filter], gathered));
        let mut test = graph.boolean(false);
        for exception in &flat.exceptions {
            let condition = bound(&mut graph, exception.condition, true);
            if !graph.traits(condition).varies {
                let clause = format!("{}, with no simple test before it", exception.clause);
                return Err(Reason::new(exception.span, &clause));
            }
            test = graph.or(test, condition);
        }
        let mut sieve = Sieve {
            graph,
            outer,
            uniforms: BTreeSet::new(),
            computes: BTreeSet::new(),
            test,
            price,
        };
        for &check in &flat.checks {
            if is_computable(&sieve.graph, check) {
                sieve.need(check);
                continue;
            }
            // Any round that gets to it may fault.
            let guard = sieve.graph[check].guard;
            let guard = guard
                .ok_or_else(|| Reason::new(span, "it may fault, with no simple test before it"))?;
            sieve.test = sieve.graph.or(sieve.test, guard);
        }
        sieve.need(sieve.test);
        let cost: u32 = sieve
            .computes
            .iter()
            .map(|it| sieve.graph.traits(*it).cost)
            .sum();
        match sieve.graph.traits(sieve.test).varies && cost >= WORTH_A_SIEVE {
            true => Ok(sieve),
            false => Err(Reason::new(span, super::TOO_LIGHT)),
        }
    }
}

impl Sieve {
    fn need(&mut self, term: TermId) {
        let traits = self.graph.traits(term);
        let is_new = match traits.varies {
            _ if traits.is_constant => false,
            true => self.computes.insert(term),
            false => self.uniforms.insert(term),
        };
        if is_new {
            (self.graph.inputs(term, traits.varies)).for_each(|input| self.need(input));
        }
    }
}

fn flat_price(statement: &Statement) -> Option<(i32, Span)> {
    match &statement.kind {
        StatementKind::Spend(spend)
            if let (Account::Steps, None, ExprKind::Int(steps)) =
                (spend.account, &spend.rounds, &spend.amount.kind) =>
        {
            Some((*steps, statement.span))
        }
        _ => None,
    }
}
