//! What a strand does when it is resumed at each kind of stop.

use std::collections::BTreeMap;

use super::graph::{Group, Kind, PointId};
use super::resume::Writer;
use super::{Cue, ENDED, end_loop, endless, frames, invoke, is_at, on_variants, tidy};
use crate::program::build::Draft;
use crate::program::checked::*;
use crate::source::Span;

/// The waits that may go on by hurry in one step.
const MOST_HURRIED: i32 = 10_000;

fn all(tests: impl IntoIterator<Item = Option<Expr>>) -> Option<Expr> {
    build::join(Binary::And, tests.into_iter().flatten())
}

fn has_hurry_left(passed: Place) -> Expr {
    let most = build::int(MOST_HURRIED, passed.span);
    build::compare(passed.read(), Binary::Less, most)
}

/// Runs the code if the test holds, or if there is none.
fn provided(test: Option<Expr>, code: Vec<Statement>) -> Vec<Statement> {
    match test {
        Some(test) => vec![build::when(test, code)],
        None => code,
    }
}

impl Writer<'_, '_> {
    /// The arm for a stop that is no exit.
    pub fn stop(&mut self, stop: PointId) -> Vec<Statement> {
        let point = &self.plan.points[stop];
        let (span, is_ready) = (point.span, self.scope.is_ready.clone().map(Place::read));
        if let Kind::Edited(line) = point.kind {
            let strand = (point.strand, self.scope.frame.clone());
            let call = self.outline("resume edited", strand, |it, frame| {
                it.edited(stop, line, frame)
            });
            self.scripts.program.functions[call.function].is_cold = true;
            let goes_on = Expr::new(ExprKind::Call(call), Type::Boolean, span);
            return provided(
                all([is_ready, Some(goes_on)]),
                vec![self.leave_arm(true, span)],
            );
        }
        let pins = self.pin(stop);
        let arm = match &point.kind {
            Kind::Start | Kind::Join => self.code(&point.code),
            Kind::Step => self.timed(is_ready, stop),
            Kind::Ticks(due) => {
                let [now, due] = [self.plan.context.now, *due].map(|it| self.read(it, span));
                let late = build::binary(now, Binary::WrappingSubtract, due);
                let is_due = build::compare(late, Binary::GreaterOrEqual, build::int(0, span));
                self.timed(all([is_ready, Some(is_due)]), stop)
            }
            Kind::Round { step, steps } => self.round(*step, *steps, stop),
            Kind::Until(condition) => self.until(condition, stop),
            Kind::Hear {
                event,
                binding,
                guard,
                result,
            } => {
                let (_, variant) = self.scripts.cue_variant(Cue::Event(*event), span);
                let bound = Pattern::Bind(self.declare(*binding));
                let (guard, heard) = (self.translate(guard), self.read(*binding, span));
                let mut code = vec![self.count_passed(span)];
                match *result {
                    Some(it) if !self.locals[it].mutable => {
                        self.scope.homes.insert(it, self.home(*binding, span));
                    }
                    _ => code.extend(result.map(|it| build::bind(self.declare(it), heard))),
                }
                code.extend(self.code(&point.code));
                let taken = Arm {
                    pattern: Pattern::Variant(variant, vec![(0, bound)]),
                    guard,
                    body: build::block(code),
                };
                let arms = vec![taken, build::arm(Pattern::Any, Block::default())];
                let choice =
                    ExprKind::Match(Box::new(self.read(self.plan.context.cue, span)), arms);
                vec![build::evaluate(Expr::new(choice, Type::Nothing, span))]
            }
            Kind::Call {
                script,
                handle,
                frame,
                result,
            } => self.call_script(*script, handle.as_ref(), *frame, *result, stop),
            Kind::Group(Group::Hurry(condition), _) => self.hurry(condition, stop),
            Kind::Group(..) => self.group(stop),
            Kind::Cold | Kind::Exit | Kind::Edited(_) => unreachable!("it has no arm"),
        };
        [pins, arm].concat()
    }

    fn count_passed(&self, span: Span) -> Statement {
        build::count(self.home(self.plan.context.passed, span), Binary::Add)
    }

    /// Whether this is a step or a round, and so no event.
    fn is_moving(&mut self, span: Span) -> Expr {
        let is_ready = self
            .scope
            .is_ready
            .clone()
            .expect("a `hurry` has cues")
            .read();
        build::binary(is_ready, Binary::Or, self.cue_is(Cue::Hurry, span))
    }

    /// Whether a timed wait is hurried, which it counts.
    fn is_hurried(&mut self, span: Span) -> Option<Expr> {
        if !self.scope.may_hurry {
            return None;
        }
        let context = self.plan.context;
        let is_ready = self.scope.is_ready.clone().expect("a `hurry` has cues");
        let values = [
            self.read(context.hurrying, span),
            is_ready.read(),
            self.read(context.cue, span),
        ];
        let mut call = build::call(self.hurry_test(span), values.into(), None);
        (call.arguments).push((3, Argument::Place(self.home(context.passed, span))));
        Some(Expr::new(ExprKind::Call(call), Type::Boolean, span))
    }

    fn hurry_test(&mut self, span: Span) -> FunctionId {
        if let Some(known) = self.scripts.is_hurried {
            return known;
        }
        let (cues, round) = self.scripts.cue_variant(Cue::Hurry, span);
        let mut draft = Draft::new("is hurried".to_owned(), span);
        draft.header.docs =
            vec![" Whether a timed wait goes on early, which it counts.".to_owned()];
        let [hurrying, is_ready, cue, passed] = [
            ("hurrying", Type::Boolean),
            ("is ready", Type::Boolean),
            ("cue", Type::Enum(cues)),
            ("passed", Type::Int),
        ]
        .map(|(name, ty)| {
            let local = draft.parameter(name, ty);
            draft.locals[local].mutable = name == "passed";
            build::local(&draft.locals, local, span)
        });
        let is_moving = build::binary(is_ready.read(), Binary::Or, is_at(cue, [round]));
        let tests = [hurrying.read(), is_moving, has_hurry_left(passed.clone())];
        let mut goes_on = all(tests.map(Some)).expect("there are tests");
        let mut body = Vec::new();
        build::hoist(&mut goes_on, "goes on", &mut draft.locals, &mut body);
        body.push(build::when(
            goes_on.clone(),
            vec![build::count(passed, Binary::Add)],
        ));
        let body = build::block_giving(body, goes_on);
        let function = draft.define_giving(self.scripts.program, Type::Boolean, body);
        *self.scripts.is_hurried.insert(function)
    }

    fn timed(&mut self, is_due: Option<Expr>, stop: PointId) -> Vec<Statement> {
        let point = &self.plan.points[stop];
        let tests = is_due.into_iter().chain(self.is_hurried(point.span));
        provided(build::join(Binary::Or, tests), self.code(&point.code))
    }

    fn round(&mut self, step: LocalId, steps: LocalId, stop: PointId) -> Vec<Statement> {
        let point = &self.plan.points[stop];
        let (step, span) = (self.home(step, point.span), point.span);
        let last = vec![build::assign(step.clone(), self.read(steps, span))];
        let hurried = self.is_hurried(span).map(|it| (it, last));
        let next = vec![build::count(step, Binary::Add)];
        let mut code = match self.scope.is_ready.clone() {
            None => next,
            Some(is_ready) => {
                let ways = hurried.into_iter().chain([(is_ready.read(), next)]);
                build::choose(ways.collect(), vec![self.leave_arm(false, span)])
            }
        };
        code.extend(self.code(&point.code));
        code
    }

    fn until(&mut self, condition: &Expr, stop: PointId) -> Vec<Statement> {
        let point = &self.plan.points[stop];
        let (mut is_tested, mut code) = (self.scope.is_ready.clone().map(Place::read), Vec::new());
        if let Some(is_ready) = is_tested.take_if(|_| self.asks_for_hurry(condition)) {
            let span = point.span;
            let is_round = build::binary(
                self.cue_is(Cue::Hurry, span),
                Binary::And,
                has_hurry_left(self.home(self.plan.context.passed, span)),
            );
            code.push(build::when(
                build::not(is_ready.clone()),
                vec![self.count_passed(span)],
            ));
            is_tested = Some(build::binary(is_ready, Binary::Or, is_round));
        }
        let holds = self.translate(condition);
        code.extend(self.code(&point.code));
        provided(all([is_tested, Some(holds)]), code)
    }

    fn call_script(
        &mut self,
        script: FunctionId,
        handle: Option<&Expr>,
        frame: LocalId,
        result: Option<LocalId>,
        stop: PointId,
    ) -> Vec<Statement> {
        let (point, context) = (&self.plan.points[stop], self.plan.context);
        let (callee, span) = (&self.scripts.compiled[&script], point.span);
        let (end, is_cued) = (callee.end, callee.needs.is_cued());
        let own = self.scripts.owner.own;
        let is_self =
            handle.is_some_and(|it| it.is_self() || own.is_some() && it.plain_local() == own);
        let function = callee.as_self.filter(|_| is_self).map_or(script, |it| it.1);
        let mut turn = Vec::new();
        if is_cued && self.scope.is_ready.is_none() {
            turn.push(build::bind(
                context.cue,
                self.scripts.cue(Cue::Step, None, span),
            ));
            turn.push(build::bind(context.passed, build::int(0, span)));
        }
        let place = build::local(self.locals, frame, span);
        let has_self = self.scripts.program.functions[function].has_self;
        let call = Call {
            function,
            entity: has_self.then(|| Box::new(build::self_entity(span))),
            ..self.scripts.resume(script, place, context, self.locals)
        };
        turn.push(invoke(call, span));
        let is_ready = self.scope.is_ready.clone().filter(|_| !is_cued);
        let mut code = provided(is_ready.map(Place::read), self.scoped(|it| it.code(&turn)));

        let frame = self.home(frame, span);
        let mut after = Vec::from_iter(result.map(|local| {
            let value = frames::field(self.scripts.program, &frame, end, 0).read();
            build::bind(self.declare(local), value)
        }));
        after.extend(self.code(&point.code));
        code.extend(on_variants(frame, [(end, after)]));
        code
    }

    /// Gives each strand its turn, and goes on outside if one leaves.
    fn group(&mut self, stop: PointId) -> Vec<Statement> {
        let (plan, mut code) = (self.plan, Vec::new());
        let point = &plan.points[stop];
        let Kind::Group(group, strands) = &point.kind else {
            unreachable!("it is a group");
        };
        for &(strand, local) in strands {
            let frame = self.home(local, point.span);
            code.push(self.inner_strand(strand, frame.clone()));
            let exits = plan
                .exits(strand)
                .filter(|it| !plan.points[*it].code.is_empty());
            code.extend(self.dispatch(&frame, exits, |it| match group {
                Group::Cleanup(call) => vec![invoke(it.translate(call), point.span)],
                _ => {
                    let others = strands.iter().filter(|other| other.0 != strand);
                    Vec::from_iter(others.flat_map(|other| it.cancel_inner(*other, point.span)))
                }
            }));
        }
        if let Group::Together = group {
            let has_ended = |it: &(_, _)| Some(is_at(self.home(it.1, point.span), [ENDED]));
            let have_ended = all(strands.iter().map(has_ended));
            code.extend(provided(have_ended, self.code(&point.code)));
        }
        code
    }

    /// A script that is called cannot see the condition. So the body comes to rest at each wait,
    /// and is resumed again for as long as the condition holds and it moves.
    fn hurry(&mut self, condition: &Expr, stop: PointId) -> Vec<Statement> {
        let (context, span) = (self.plan.context, self.plan.points[stop].span);
        let truth = |it| build::boolean(it, span);
        let mut code = Vec::new();
        let first = [
            ("round", self.read(context.cue, span)),
            ("has moved", self.is_moving(span)),
            ("has held", truth(true)),
        ];
        let [cue, has_moved, has_held] = first.map(|(name, value)| {
            let (local, place) = build::variable(self.locals, name, value.ty.clone(), span);
            code.push(build::bind(local, value));
            place
        });
        let outer = self
            .scope
            .may_hurry
            .then(|| self.read(context.hurrying, span));

        let (mut round, mut holds) = (Vec::new(), self.translate(condition));
        let mut before = self.read(context.passed, span);
        build::hoist(&mut holds, "holds", self.locals, &mut round);
        build::hoist(&mut before, "passed before", self.locals, &mut round);
        // One more round tells a `wait until` that it holds no longer.
        let is_over = build::not(build::binary(
            holds.clone(),
            Binary::Or,
            has_held.clone().read(),
        ));
        round.push(build::when(is_over, vec![end_loop(span)]));
        round.push(build::assign(has_held, holds.clone()));
        let hurrying = build::join(Binary::Or, outer.clone().into_iter().chain([holds]));
        round.extend(hurrying.map(|it| build::bind(self.declare(context.hurrying), it)));

        // What follows the `hurry` is written inside this loop, and must not be taken for its body.
        self.scope.loops += 1;
        round.extend(self.hurried_body(cue.clone(), outer.clone(), stop));

        let is_still = build::compare(self.read(context.passed, span), Binary::Equal, before);
        let is_still = build::binary(build::not(has_moved.clone().read()), Binary::And, is_still);
        // A `hurry` around this one makes the next round.
        let is_last = build::join(Binary::Or, outer.into_iter().chain([is_still]));
        round.extend(provided(is_last, vec![end_loop(span)]));
        round.push(build::assign(has_moved, truth(false)));
        round.push(build::assign(cue, self.scripts.cue(Cue::Hurry, None, span)));
        code.push(endless(round, span));
        code
    }

    /// One round of a `hurry`, and the ways on from its body. `outer` is `hurrying` outside it.
    fn hurried_body(&mut self, cue: Place, outer: Option<Expr>, stop: PointId) -> Vec<Statement> {
        let (plan, span) = (self.plan, cue.span);
        let Kind::Group(_, strands) = &plan.points[stop].kind else {
            unreachable!("it is a group");
        };
        let (strand, frame) = (strands[0].0, self.home(strands[0].1, span));
        let mut code = self.scoped(|it| {
            it.scope.homes.insert(plan.context.cue, cue);
            it.scope.may_hurry = true;
            vec![it.inner_strand(strand, frame.clone())]
        });
        match outer.map(|it| it.kind) {
            Some(ExprKind::Read(place)) => {
                drop(self.scope.homes.insert(plan.context.hurrying, *place))
            }
            _ => self.forget_hurry(),
        }
        let exits = plan
            .exits(strand)
            .filter(|it| !plan.points[*it].code.is_empty());
        code.extend(self.dispatch(&frame, exits, |_| Vec::new()));
        code
    }

    /// Runs the cold code from one point to the next, and gives whether the strand goes on.
    fn edited(&mut self, stop: PointId, line: LocalId, frame: Place) -> Block {
        self.enter(stop, &frame);
        let plan = self.plan;
        let (strand, span) = (&plan.strands[plan.points[stop].strand], frame.span);
        (self.scope.is_cold, self.scope.is_ready) = (true, None);
        let mut numbers = BTreeMap::<_, Vec<_>>::new();
        for &(number, point) in &strand.entries {
            let all = numbers.entry(std::cmp::Reverse(point)).or_default();
            all.push(Pattern::Int(number as i64));
        }
        let mut arms = Vec::from_iter(numbers.into_iter().map(|(point, mut patterns)| {
            let (id, point) = (point.0, &plan.points[point.0]);
            let code = self.scoped(|it| match point.kind {
                Kind::Cold => [it.pin(id), it.code(&point.code)].concat(),
                _ => it.jump(id, point.span),
            });
            let pattern = match patterns.len() {
                1 => patterns.remove(0),
                _ => Pattern::Or(patterns),
            };
            build::arm(pattern, build::block(code))
        }));
        let end = match plan.variant(strand.end) {
            ENDED => frames::end(frame.clone()),
            _ => build::fail(
                Failure::Assertion,
                "an edit has left this script without its result",
                span,
            ),
        };
        arms.push(build::arm(Pattern::Any, build::block(vec![end])));
        let choice = ExprKind::Match(Box::new(self.read(line, span)), arms);
        let choice = vec![build::evaluate(Expr::new(choice, Type::Nothing, span))];
        let mut body = Vec::from_iter(on_variants(frame, [(plan.variant(stop), choice)]));
        tidy::drop_last(
            &mut body,
            &|it| matches!(it, StatementKind::Return(Some(it)) if matches!(it.kind, ExprKind::Boolean(true))),
        );
        build::block_giving(body, build::boolean(true, span))
    }
}
