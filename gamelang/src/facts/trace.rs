//! Finds the lines of a unit that lead to an effect, and the calls on the way.

use std::collections::{BTreeSet, HashSet, VecDeque};

use super::sites::{Action, Site};
use super::{Effect, Facts};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{Arena, FunctionId, Program, UnitId, UnitKind};
use crate::source::Span;

/// The shortest way from each function to an effect of some kind.
pub(super) struct Trace<'a, Wanted> {
    program: &'a Program,
    facts: &'a Facts,
    /// Must not depend on whose component an effect is on, since a call may change that.
    wanted: Wanted,
    ways: Arena<FunctionId, Option<Way<'a>>>,
    spawners: HashSet<FunctionId>,
}

/// A line of a unit that has an effect, itself or through calls.
pub(super) struct Finding<'a> {
    pub effect: &'a Effect,
    span: Span,
    /// The first of the calls that lead on from the line, each with the function that it is in.
    calls: Vec<(FunctionId, Span, FunctionId)>,
    /// Where the effect is, if that is not on the line itself.
    end: Option<(FunctionId, Span)>,
}

#[derive(Clone, Copy)]
struct Way<'a> {
    /// The call to follow, unless the function has the effect itself.
    call: Option<(Span, FunctionId)>,
    effect: &'a Effect,
    end: (FunctionId, Span),
}

/// A longer chain of calls is shown by its start and its end.
const MAX_CALLS_SHOWN: usize = 6;

impl<'a, Wanted: Fn(&Effect) -> bool> Trace<'a, Wanted> {
    pub fn new(program: &'a Program, facts: &'a Facts, wanted: Wanted) -> Self {
        let bodies = &facts.bodies;
        let mut ways: Arena<FunctionId, Option<Way>> = bodies.ids().map(|_| None).collect();
        let mut callers: Arena<FunctionId, Vec<_>> = bodies.ids().map(|_| Vec::new()).collect();
        let mut pending = VecDeque::new();
        for (function, body) in bodies.iter() {
            for site in &body.sites {
                match &site.action {
                    Action::Calls { callee, .. } => callers[*callee].push((function, site.span)),
                    Action::Does(effect) if ways[function].is_none() && wanted(effect) => {
                        let way = Way {
                            call: None,
                            effect,
                            end: (function, site.span),
                        };
                        ways[function] = Some(way);
                        pending.push_back((function, way));
                    }
                    Action::Does(_) => {}
                }
            }
        }
        while let Some((callee, way)) = pending.pop_front() {
            for &(caller, span) in &callers[callee] {
                if ways[caller].is_none() {
                    let way = Way {
                        call: Some((span, callee)),
                        ..way
                    };
                    ways[caller] = Some(way);
                    pending.push_back((caller, way));
                }
            }
        }
        Self {
            program,
            facts,
            wanted,
            ways,
            spawners: program
                .archetypes
                .values()
                .filter_map(|archetype| archetype.spawn)
                .collect(),
        }
    }

    /// One for each place in the unit's own code that has a wanted effect.
    pub fn findings(&self, unit: UnitId) -> Vec<Finding<'a>> {
        let own = self.own_code(unit);
        let bodies = own.iter().map(|function| &self.facts.bodies[*function]);
        let sites = bodies
            .chain([&self.facts.entries[unit].gates])
            .flat_map(|body| &body.sites);
        sites.filter_map(|site| self.finding(site, &own)).collect()
    }

    fn finding(&self, site: &'a Site, own: &BTreeSet<FunctionId>) -> Option<Finding<'a>> {
        let span = site.span;
        match site.action {
            Action::Does(ref effect) => (self.wanted)(effect).then(|| Finding {
                effect,
                span,
                calls: Vec::new(),
                end: None,
            }),
            Action::Calls { callee, .. } if own.contains(&callee) => None,
            Action::Calls { callee, .. } => {
                let Way { effect, end, .. } = self.ways[callee]?;
                let call_in = |function| {
                    let (span, callee) = self.ways[function]?.call?;
                    Some((function, span, callee))
                };
                let calls = std::iter::successors(call_in(callee), |(.., next)| call_in(*next));
                let calls = calls.take(MAX_CALLS_SHOWN).collect();
                Some(Finding {
                    effect,
                    span,
                    calls,
                    end: Some(end),
                })
            }
        }
    }

    /// The functions that hold what is written in the unit. Lowering spreads a machine over many.
    fn own_code(&self, unit: UnitId) -> BTreeSet<FunctionId> {
        let mut own = self.facts.entries[unit].turns.clone();
        if let UnitKind::Machine(_) = self.program.units[unit].kind {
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

impl Finding<'_> {
    /// An error at the line, with the way to the effect. `deed` is a verb and its object, such as
    /// "writes `Score`".
    pub fn report(&self, program: &Program, code: Code, message: String, deed: &str) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(code, self.span, message);
        let Some((last, end)) = self.end else {
            return diagnostic.label(format!("this {deed}"));
        };
        let name = |function: FunctionId| &program.functions[function].header.name;
        diagnostic = diagnostic.label(format!("this call {deed}"));
        for &(caller, span, callee) in &self.calls {
            let label = format!("`{}` calls `{}`", name(caller), name(callee));
            diagnostic = diagnostic.related(span, label);
        }
        diagnostic.related(end, format!("`{}` {deed} here", name(last)))
    }
}
