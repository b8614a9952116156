//! Statements, branches and calls.

use super::value::Value;
use super::{Ended, Flattener, Flow, Frame, Path};
use crate::facts::lanes::graph::{Op, TermId, fits_no_lane};
use crate::program::*;
use crate::source::Span;

const UNLIKE: &str = "it chooses between strings, collections or enums that have fields";

impl<'a> Flattener<'a> {
    pub(super) fn block(&mut self, block: &'a Block) -> Flow {
        self.statements(&block.statements)?;
        (block.value.as_deref()).map_or(Ok(Value::Nothing), |value| self.expr(value))
    }

    pub(super) fn statements(&mut self, statements: &'a [Statement]) -> Flow<()> {
        (statements.iter()).try_for_each(|it| self.descend(it.span, |this| this.statement(it)))
    }

    fn statement(&mut self, statement: &'a Statement) -> Flow<()> {
        let (span, is_in_loop) = (statement.span, self.frame().is_in_loop);
        let clause = match &statement.kind {
            StatementKind::Let { local, value } => {
                let value = self.expr(value)?;
                self.bind(*local, value);
                return Ok(());
            }
            StatementKind::Assign {
                place,
                operator,
                value,
            } => return self.assign(place, *operator, value),
            StatementKind::Evaluate(expr) => return self.expr(expr).map(drop),
            StatementKind::For { walk, body } => return self.for_loop(walk, body, span),
            StatementKind::Borrow(borrow) => return self.borrow(borrow),
            StatementKind::Spend(spend) => return self.spend(spend, span),
            StatementKind::Continue(LoopLabel { depth: 0, .. }) => {
                return self.exit(Value::Nothing);
            }
            StatementKind::Return(value) | StatementKind::Leave(value) if !is_in_loop => {
                let value = value.as_ref().map(|it| self.expr(it));
                return self.exit(value.unwrap_or(Ok(Value::Nothing))?);
            }
            // A fault anywhere sends the whole turn to the plain code.
            StatementKind::Contain(call, _) => return self.call(call, span).map(drop),
            StatementKind::Return(_)
            | StatementKind::Leave(_)
            | StatementKind::Break(_)
            | StatementKind::Continue(_) => "it leaves a loop early",
            StatementKind::While { .. } => "it has a `while`",
            StatementKind::Raise { .. } => "it raises an event",
            StatementKind::Despawn { .. } => "it despawns",
            StatementKind::Add { .. } => "it adds a component",
            StatementKind::Remove { .. } => "it removes a component",
            StatementKind::Defer { .. } | StatementKind::Install { .. } => "it changes a state",
            StatementKind::Fail(..) => "it faults",
            StatementKind::Trace(..) => "it is traced",
            StatementKind::Settle => "it runs the rest of the game",
            StatementKind::Sugar(never) => match *never {},
        };
        self.give_up(span, clause)
    }

    fn exit(&mut self, value: Value) -> Flow<()> {
        self.exits.push((self.path.clone(), value));
        Err(Ended)
    }

    /// Runs a function's or a loop's body, and merges the paths that leave it early into the rest.
    pub(super) fn rejoining(&mut self, body: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let (guard, outermost, outer) = (self.path.guard, self.path.outermost, self.exits.len());
        let last = body(self).ok().map(|value| (self.path.clone(), value));
        let mut ends = self.exits.split_off(outer).into_iter().chain(last).rev();
        (self.path.guard, self.path.outermost) = (guard, outermost);
        let mut merged = ends.next().ok_or(Ended)?;
        for end in ends {
            merged = self.merge(end.0.guard, end, merged, self.frame().function.header.span)?;
        }
        self.path.slots = merged.0.slots;
        Ok(merged.1)
    }

    fn merge(
        &mut self,
        condition: TermId,
        (mut yes, value): (Path, Value),
        (no, other): (Path, Value),
        span: Span,
    ) -> Flow<(Path, Value)> {
        yes.slots.retain(|slot, _| no.slots.contains_key(slot));
        for (slot, value) in &mut yes.slots {
            let Some(chosen) = self.select(condition, value, &no.slots[slot]) else {
                return self.give_up(span, UNLIKE);
            };
            *value = chosen;
        }
        match (value, other) {
            (Value::Nothing, _) | (_, Value::Nothing) => Ok((yes, Value::Nothing)),
            (value, other) => match self.select(condition, &value, &other) {
                Some(value) => Ok((yes, value)),
                None => self.give_up(span, UNLIKE),
            },
        }
    }

    /// Runs `side` for `true` and for `false`, as far as lanes may differ in the condition.
    pub(super) fn branch(
        &mut self,
        condition: TermId,
        span: Span,
        mut side: impl FnMut(&mut Self, bool) -> Flow,
    ) -> Flow {
        let opposite = self.graph.not(condition);
        // A negation comes after what it negates.
        let plain = condition.min(opposite);
        let assumed = self.assumptions.get(&plain);
        let assumed = assumed.map(|value| (*value == 1) == (plain == condition));
        if let Some(known) = self.graph.truth(condition).or(assumed) {
            return self.descend(span, |this| side(this, known));
        }
        let (start, exits) = (self.path.clone(), self.exits.len());
        let [yes, no] = [(condition, true), (opposite, false)].map(|(condition, is_met)| {
            self.path = start.clone();
            self.path.guard = self.graph.and(start.guard, condition);
            match self.graph.traits(plain).varies {
                true => self.path.outermost.varying.get_or_insert(plain),
                false => self.path.outermost.shared.get_or_insert(plain),
            };
            let value = self.side(span, |this| side(this, is_met)).ok()?;
            Some((self.path.clone(), value))
        });
        self.path = start;
        let (end, value) = match (yes, no) {
            (Some(yes), Some(no)) => {
                let guard = self.graph.or(yes.0.guard, no.0.guard);
                let (end, value) = self.merge(condition, yes, no, span)?;
                (Path { guard, ..end }, value)
            }
            (yes, no) => yes.or(no).ok_or(Ended)?,
        };
        // A guard may pass the lanes of an exception, whose results are dropped.
        match self.exits.len() == exits {
            true => self.path.slots = end.slots,
            false => self.path = end,
        }
        Ok(value)
    }

    /// If all of a side is given up, one exception stands for it and its work is dropped.
    fn side(&mut self, span: Span, code: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let (guard, exits, flat) = (self.path.guard, self.exits.len(), &self.flat);
        let [exceptions, checks, spends, loops, work] = [
            flat.exceptions.len(),
            flat.checks.len(),
            flat.spends.len(),
            flat.loops.len(),
            flat.work.len(),
        ];
        let value = self.descend(span, code);
        if value.is_err()
            && self.exits.len() == exits
            && let Some(last) = self.flat.exceptions.split_off(exceptions).pop()
        {
            self.except(guard, last.span, last.clause);
            self.flat.checks.truncate(checks);
            self.flat.spends.truncate(spends);
            self.flat.loops.truncate(loops);
            self.flat.work.truncate(work);
        }
        value
    }

    pub(super) fn branches(
        &mut self,
        branches: &'a [(Expr, Block)],
        otherwise: Option<&'a Block>,
    ) -> Flow {
        let Some(((test, block), rest)) = branches.split_first() else {
            return otherwise.map_or(Ok(Value::Nothing), |block| self.block(block));
        };
        let condition = self.term(test)?;
        self.branch(condition, test.span, |this, is_met| match is_met {
            true => this.block(block),
            false => this.branches(rest, otherwise),
        })
    }

    pub(super) fn arms(&mut self, subject: &Value, arms: &'a [Arm], span: Span) -> Flow {
        let Some((arm, rest)) = arms.split_first() else {
            return self.give_up(span, "it has a `match` without arms");
        };
        let mut condition = self.pattern(subject, &arm.pattern, span)?;
        if let Some(guard) = &arm.guard {
            condition = self.short_cut(condition, true, guard)?;
        }
        // A `match` is exhaustive.
        if rest.is_empty() {
            return self.block(&arm.body);
        }
        self.branch(condition, span, |this, is_met| match is_met {
            true => this.block(&arm.body),
            false => this.arms(subject, rest, span),
        })
    }

    /// Binds the pattern's locals, and gives whether it matches.
    fn pattern(&mut self, value: &Value, pattern: &Pattern, span: Span) -> Flow<TermId> {
        let opened = self.open(value);
        Ok(match (pattern, &opened) {
            (Pattern::Any, _) => self.graph.boolean(true),
            (Pattern::Bind(local), _) => {
                self.bind(*local, value.clone());
                self.graph.boolean(true)
            }
            (_, Value::Term(term)) if fits_no_lane(&self.graph[*term].ty) => {
                return self.give_up(span, super::NO_LANE);
            }
            (Pattern::Int(number), Value::Term(term)) => {
                let operands = [*term, self.graph.int(*number as i32)];
                self.operate(Op::Compare(Binary::Equal), &operands, &Type::Boolean)
            }
            (Pattern::Boolean(true), Value::Term(term)) => *term,
            (Pattern::Boolean(false), Value::Term(term))
            | (Pattern::Null, Value::Optional(term, _)) => self.graph.not(*term),
            (Pattern::Present(inner), Value::Optional(present, held)) => {
                let matches = self.pattern(held, inner, span)?;
                self.graph.and(*present, matches)
            }
            (Pattern::Variant(variant, fields), _)
                if fields.iter().all(|it| matches!(it.1, Pattern::Any))
                    && let Some(test) = self.is_variant(value, *variant) =>
            {
                test
            }
            (Pattern::Record(fields), Value::Record(values)) => {
                let mut all = self.graph.boolean(true);
                for (field, pattern) in fields {
                    let matches = self.pattern(&values[*field], pattern, span)?;
                    all = self.graph.and(all, matches);
                }
                all
            }
            (Pattern::Or(patterns), _) if pattern.bound().is_empty() => {
                let mut any = self.graph.boolean(false);
                for pattern in patterns {
                    let matches = self.pattern(value, pattern, span)?;
                    any = self.graph.or(any, matches);
                }
                any
            }
            _ => return self.give_up(span, "it matches on the fields of a variant"),
        })
    }

    fn borrow(&mut self, borrow: &'a Borrow) -> Flow<()> {
        let children = self.read(&borrow.place)?;
        let variant = match children {
            Value::State(variant, _) => variant,
            Value::Term(term) if let Some(variant) = self.assumptions.get(&term) => *variant,
            _ => {
                if let Value::Term(term) = children
                    && self.graph.traits(term).is_early
                {
                    self.open_state.get_or_insert(term);
                }
                return self.give_up(borrow.place.span, "the machine has too many states");
            }
        };
        let arm = borrow.arms.iter().find(|arm| arm.0 == variant);
        self.block(arm.map_or(&borrow.otherwise, |arm| &arm.1))
            .map(drop)
    }

    pub(super) fn call(&mut self, call: &'a Call, span: Span) -> Flow {
        if self.facts.is_recursive(call.function) {
            return self.give_up(span, "it calls a recursive function");
        }
        if call.entity.as_ref().is_some_and(|it| !it.is_self()) {
            return self.give_up(span, "it runs code with another entity as `self`");
        }
        let mut arguments = Vec::new();
        for (_, argument) in &call.arguments {
            arguments.push(match argument {
                Argument::Value(value) => self.expr(value)?,
                Argument::Place(place) => self.read(place)?,
            });
        }
        let function = &self.program.functions[call.function];
        self.frames.push(Frame {
            id: call.function,
            function,
            is_in_loop: false,
        });
        let parameters = call.arguments.iter().map(|it| function.parameters[it.0]);
        let slots = Vec::from_iter(parameters.clone().map(|it| self.slot(it)));
        (parameters.zip(arguments.clone())).for_each(|(local, value)| self.bind(local, value));
        let result = self.rejoining(|this| this.block(&function.body));
        let depth = self.frames.len();
        self.frames.pop();
        let result = result?;
        for (((_, argument), slot), before) in call.arguments.iter().zip(slots).zip(arguments) {
            let after = self.path.slots[&slot].clone();
            if let Some(place) = argument.place().filter(|_| after != before) {
                self.write(place, after)?;
            }
        }
        (self.path.slots)
            .retain(|slot, _| !matches!(slot, super::Slot::Local(it, _) if *it == depth));
        Ok(result)
    }
}
