//! Finds the lines of a unit that lead to an effect, and the calls on the way.

use std::collections::{BTreeSet, HashSet, VecDeque};

use super::sites::{Action, Site};
use super::{Effect, Facts};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::*;
use crate::source::Span;

/// The shortest chain of calls from each function to an effect of some kind.
pub(super) struct CallChains<'a, Wanted> {
    program: &'a Program,
    facts: &'a Facts,
    /// Must not depend on whose component an effect is on, since a call may change that.
    wanted: Wanted,
    shortest: Arena<FunctionId, Option<Chain<'a>>>,
    spawners: HashSet<FunctionId>,
}

/// From a function, or from a line of a unit, to an effect.
#[derive(Clone, Copy)]
pub(super) struct Chain<'a> {
    pub effect: &'a Effect,
    /// Where the effect is, or the call that leads on to it.
    span: Span,
    callee: Option<FunctionId>,
    /// The function that has the effect itself, if that is a callee.
    last: Option<FunctionId>,
}

/// A longer chain of calls is shown by its start and its end.
const MAX_CALLS_SHOWN: usize = 6;

impl<'a, Wanted: Fn(&Effect) -> bool> CallChains<'a, Wanted> {
    pub fn new(program: &'a Program, facts: &'a Facts, wanted: Wanted) -> Self {
        let mut chains = Self {
            program,
            facts,
            wanted,
            shortest: facts.bodies.beside(),
            spawners: HashSet::from_iter(program.archetypes.values().filter_map(|it| it.spawn)),
        };
        let mut callers: Arena<FunctionId, Vec<_>> = facts.bodies.beside();
        let mut pending = VecDeque::new();
        for (function, body) in facts.bodies.iter() {
            for site in &body.sites {
                match site.action {
                    Action::Calls { callee, .. } => callers[callee].push((function, site)),
                    Action::Does(_) => pending.push_back((function, site)),
                }
            }
        }
        while let Some((function, site)) = pending.pop_front() {
            if chains.shortest[function].is_none()
                && let Some(chain) = chains.chain(site)
            {
                chains.shortest[function] = Some(chain);
                pending.extend(&callers[function]);
            }
        }
        chains
    }

    /// One for each place in the unit's own code that has a wanted effect, itself or through calls.
    pub fn findings(&self, unit: UnitId) -> Vec<Chain<'a>> {
        let own = self.own_code(unit);
        let bodies = own.iter().map(|function| &self.facts.bodies[*function]);
        let sites = (bodies.chain([&self.facts.entries[unit].gates])).flat_map(|it| &it.sites);
        let shortest = sites.filter_map(|site| self.chain(site));
        (shortest.filter(|chain| chain.callee.is_none_or(|it| !own.contains(&it)))).collect()
    }

    /// An error at the start of the chain. `deed` is a verb and its object, such as "writes `Score`".
    pub fn report(&self, chain: Chain, code: Code, message: String, deed: &str) -> Diagnostic {
        let diagnostic = Diagnostic::new(code, chain.span, message);
        let end_in = |last| Some((last, self.shortest[last]?.span));
        let Some((last, end)) = chain.last.and_then(end_in) else {
            return diagnostic.label(format!("this {deed}"));
        };
        let name = |function: FunctionId| &self.program.functions[function].header.name;
        let mut diagnostic = diagnostic.label(format!("this call {deed}"));
        let call_in =
            |caller| self.shortest[caller].and_then(|it| Some((caller, it.span, it.callee?)));
        let calls = std::iter::successors(chain.callee.and_then(call_in), |it| call_in(it.2));
        for (caller, span, callee) in calls.take(MAX_CALLS_SHOWN) {
            let label = format!("`{}` calls `{}`", name(caller), name(callee));
            diagnostic = diagnostic.related(span, label);
        }
        diagnostic.related(end, format!("`{}` {deed} here", name(last)))
    }

    fn chain(&self, site: &'a Site) -> Option<Chain<'a>> {
        let (effect, callee, last) = match site.action {
            Action::Does(ref effect) => (Some(effect).filter(|it| (self.wanted)(it))?, None, None),
            Action::Calls { callee, .. } => {
                let rest = self.shortest[callee]?;
                (rest.effect, Some(callee), rest.last.or(Some(callee)))
            }
        };
        Some(Chain {
            effect,
            span: site.span,
            callee,
            last,
        })
    }

    /// The functions that hold what is written in the unit. Lowering spreads a machine or a script over many.
    fn own_code(&self, unit: UnitId) -> BTreeSet<FunctionId> {
        let mut own = self.facts.entries[unit].turns.clone();
        if let UnitKind::Machine(_) | UnitKind::Script(_) = self.program.units[unit].kind {
            let mut pending = Vec::from_iter(own.iter().copied());
            while let Some(function) = pending.pop() {
                for callee in self.facts.bodies[function].callees() {
                    let is_made_up = self.program.functions[callee].header.synthetic;
                    if is_made_up && !self.spawners.contains(&callee) && own.insert(callee) {
                        pending.push(callee);
                    }
                }
            }
        }
        own
    }
}
