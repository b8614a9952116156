//! Loops that all lanes go through together, and what they pay.

use std::collections::BTreeMap;

use super::value::Value;
use super::{Flattener, Flow, PAYS_FOR_MEMORY, Slot};
use crate::facts::lanes::graph::{LoopId, Op, TermId, words};
use crate::program::*;
use crate::source::Span;

const UNEVEN: &str = "its loop is not the same for all entities";
const NESTED: &str = "it has a loop in a loop";
const METERED: &str = "it has a loop that can end early, or a long branch in a loop";
const NOT_ARITHMETIC: &str = "its loop does more than arithmetic";

#[derive(Clone)]
pub struct Loop {
    pub id: LoopId,
    pub rounds: Rounds,
    /// Where the plain code gets to it.
    pub guard: TermId,
    pub span: Span,
    /// The terms that the loop's head gives.
    pub counter: Option<TermId>,
    pub element: Option<TermId>,
    pub carried: Vec<Carried>,
    /// In a loop over `near`, whether the element is.
    pub is_near: Option<TermId>,
}

/// What a loop walks. Only the terms of a `near` may vary.
#[derive(Clone, Copy)]
pub enum Rounds {
    Range {
        start: TermId,
        end: TermId,
        inclusive: bool,
    },
    List(TermId),
    /// With the function and the variable of the loop.
    Query(FilterId, FunctionId, LocalId),
    /// The graph's search, for the lanes that pass the guard.
    Near {
        radius: TermId,
        guard: TermId,
    },
}

/// A value that a loop changes.
#[derive(Clone, Copy)]
pub struct Carried {
    pub initial: TermId,
    /// As a round begins, and as it ends.
    pub current: TermId,
    pub next: TermId,
    pub result: TermId,
}

impl<'a> Flattener<'a> {
    pub(super) fn spend(&mut self, spend: &'a Spend, span: Span) -> Flow<()> {
        if let (Some(_), Account::Steps, None, ExprKind::Int(steps)) = (
            self.neighbour,
            spend.account,
            &spend.rounds,
            &spend.amount.kind,
        ) {
            self.flat.round_steps = self.flat.round_steps.saturating_add_signed(*steps);
            return Ok(());
        }
        if spend.account != Account::Steps {
            self.except(self.path.guard, span, PAYS_FOR_MEMORY);
            return Ok(());
        }
        if self.is_in_loop() {
            let clause = spend.rounds.as_ref().map_or(METERED, |_| NESTED);
            return self.give_up(span, clause);
        }
        let [start, end] = match &spend.rounds {
            Some([start, end]) => [self.uniform(start)?, self.uniform(end)?],
            None => [0, 1].map(|it| self.graph.int(it)),
        };
        let steps = self.uniform(&spend.amount)?;
        self.flat.spends.push([start, end, steps]);
        Ok(())
    }

    fn is_in_loop(&self) -> bool {
        self.frames.iter().any(|frame| frame.is_in_loop)
    }

    fn uniform(&mut self, expr: &'a Expr) -> Flow<TermId> {
        let term = self.term(expr)?;
        match self.graph.traits(term).varies {
            true => self.give_up(expr.span, UNEVEN),
            false => Ok(term),
        }
    }

    pub(super) fn for_loop(&mut self, walk: &'a Walk, body: &'a Block, span: Span) -> Flow<()> {
        if self.is_in_loop() {
            return self.give_up(span, NESTED);
        }
        let (rounds, counter, element) = self.head(walk, span)?;
        let (id, locals) = (self.graph.new_loop(), &self.frame().function.locals);
        let outside = self.path.slots.clone();
        let [counter, element] =
            [(counter, Op::Counter(id)), (element, Op::Element(id))].map(|(local, op)| {
                let term = self.graph.add(op, &[], &locals[local?].ty);
                self.bind(local?, Value::Term(term));
                Some(term)
            });
        let mut found = Loop {
            id,
            rounds,
            guard: self.path.guard,
            span,
            counter,
            element,
            carried: Vec::new(),
            is_near: None,
        };
        let (before, mut entry) = (self.flat.clone(), self.path.slots.clone());
        // A round shows which values it changes. Those are then unknown, which may show more.
        loop {
            let known = found.carried.len();
            self.set_in_loop(true);
            let round = self.rejoining(|this| match rounds {
                Rounds::Near { radius, .. } => this.near_round(&mut found, radius, body, span),
                _ => this.block(body),
            });
            self.set_in_loop(false);
            if round.is_err() || self.carry(&mut entry, &mut found).is_none() {
                let last = self.flat.exceptions.pop().filter(|_| round.is_err());
                let (span, clause) = last.map_or((span, NOT_ARITHMETIC), |it| (it.span, it.clause));
                self.flat = before;
                return self.give_up(span, clause);
            }
            (self.path.slots).clone_from(&entry);
            if found.carried.len() == known {
                break;
            }
            self.flat = before.clone();
        }
        let conditions = self.flat.exceptions.iter().map(|it| it.condition);
        let roots = (found.carried.iter().map(|it| it.next)).chain(self.flat.checks.clone());
        if let Some(term) = self.scalar_in_loop(roots.chain(conditions).collect(), id) {
            self.flat = before;
            return self.give_up(*self.spans.get(&term).unwrap_or(&span), NOT_ARITHMETIC);
        }
        self.path.slots = (outside.keys())
            .map(|slot| (*slot, self.results(&entry[slot], &found)))
            .collect();
        self.flat.loops.push(found);
        Ok(())
    }

    fn set_in_loop(&mut self, is_in_loop: bool) {
        let top = self.frames.len() - 1;
        self.frames[top].is_in_loop = is_in_loop;
    }

    /// What it walks, and its counter and element.
    fn head(
        &mut self,
        walk: &'a Walk,
        span: Span,
    ) -> Flow<(Rounds, Option<LocalId>, Option<LocalId>)> {
        Ok(match walk {
            Walk::Range {
                local,
                start,
                end,
                inclusive,
            } => {
                let rounds = Rounds::Range {
                    start: self.uniform(start)?,
                    end: self.uniform(end)?,
                    inclusive: *inclusive,
                };
                (rounds, Some(*local), None)
            }
            Walk::List {
                index,
                element,
                list,
            } => (Rounds::List(self.uniform(list)?), *index, Some(*element)),
            Walk::Entities {
                index,
                element,
                list,
            } => {
                if let ExprKind::Query(filter, Some(near)) = &list.kind {
                    return match index {
                        None => Ok((self.search(*filter, near, span)?, None, Some(*element))),
                        Some(_) => self.give_up(span, "it numbers its neighbours"),
                    };
                }
                let ExprKind::Query(filter, None) = list.unviewed().kind else {
                    return self.give_up(span, self.objection(&list.unviewed().kind, &list.ty));
                };
                let rounds = Rounds::Query(filter, self.frame().id, *element);
                (rounds, *index, Some(*element))
            }
            Walk::Map { .. } => return self.give_up(span, "it walks a map"),
        })
    }

    /// Makes a carried value of each leaf that a round has changed since `entry`.
    fn carry(&mut self, entry: &mut BTreeMap<Slot, Value>, found: &mut Loop) -> Option<()> {
        found.carried.iter_mut().for_each(|it| it.next = it.current);
        for (slot, value) in entry {
            let end = self.path.slots[slot].clone();
            let is_own = matches!(slot, Slot::Local(depth, _) if *depth == self.frames.len());
            let is_whole = is_own && matches!(value, Value::Term(_));
            *value = self.zip(value, &end, &mut |this, initial, next| {
                if let Some(known) = found.carried.iter_mut().find(|it| it.current == initial) {
                    known.next = next;
                    return Some(initial);
                }
                let (ty, number) = (this.graph[initial].ty.clone(), found.carried.len());
                words(&ty)?;
                let [current, result] = [Op::Carried, Op::Result].map(|op| {
                    let term = this.graph.add(op(found.id, number), &[], &ty);
                    if let (Slot::Local(_, local), true) = (*slot, is_whole) {
                        let function = this.frame().function;
                        this.graph.name(term, &function.locals[local].name);
                    }
                    let names = [next, initial].map(|it| this.graph.traits(it).name.clone());
                    (names.iter().flatten()).for_each(|name| this.graph.name(term, name));
                    term
                });
                found.carried.push(Carried {
                    initial,
                    current,
                    next,
                    result,
                });
                Some(current)
            })?;
        }
        Some(())
    }

    /// The value with what the loop leaves in place of what it carries.
    fn results(&self, value: &Value, found: &Loop) -> Value {
        let result = |term: TermId| {
            let carried = found.carried.iter().find(|it| it.current == term);
            carried.map_or(term, |it| it.result)
        };
        let inner = |value| Box::new(self.results(value, found));
        match value {
            Value::Nothing => Value::Nothing,
            Value::Term(term) => Value::Term(result(*term)),
            Value::Record(fields) => Value::Record(fields.iter().map(|it| *inner(it)).collect()),
            Value::State(variant, state) => Value::State(*variant, inner(state)),
            Value::Optional(present, held) => Value::Optional(result(*present), inner(held)),
        }
    }

    /// A term that differs between both lanes and rounds, and that vectors cannot compute.
    fn scalar_in_loop(&self, mut pending: Vec<TermId>, id: LoopId) -> Option<TermId> {
        let mut seen = std::collections::HashSet::new();
        while let Some(term) = pending.pop() {
            let traits = self.graph.traits(term);
            if traits.varies && traits.round == Some(id) && seen.insert(term) {
                if !traits.is_vector {
                    // A field has no line of its own, but what it is taken from has.
                    let mut cone = self.graph.cone(&[term]).into_iter().rev();
                    return cone.find(|it| self.spans.contains_key(it)).or(Some(term));
                }
                pending.extend(self.graph.inputs(term, true));
            }
        }
        None
    }
}
