//! A test that waits steps the game until it can go on. Only what has strands or events needs a frame.

use std::collections::HashSet;
use std::mem;

use super::graph::Source;
use super::plan::Plan;
use super::survey::{Needs, is_wait, sugar, waits};
use super::{Cue, Owner, START, Scripts, end_loop, endless, frames, is_at};
use crate::lower::machine::at_least_one;
use crate::program::checked::*;
use crate::program::visit::{Rewrite, rewrite};
use crate::source::Span;

const MOST_SECONDS: i32 = 10 * 60;

impl Scripts<'_> {
    pub(super) fn tests(&mut self) {
        let tests = self
            .program
            .tests()
            .map(|it| (it.function, it.unit.header.clone()));
        let tests = Vec::from_iter(tests);
        let mut count = 0;
        for (id, header) in tests {
            let function = &mut self.program.functions[id];
            let (mut locals, mut body) = (
                mem::take(&mut function.locals),
                mem::take(&mut function.body),
            );
            let mut test = Test {
                scripts: self,
                locals: &mut locals,
                count: &mut count,
                waited: None,
                heard_at: None,
            };
            test.block(&mut body);
            let never = build::int(-1, header.span);
            (body.statements).splice(..0, test.heard_at.map(|it| build::bind(it, never)));
            let function = &mut self.program.functions[id];
            (function.locals, function.body) = (locals, body);
        }
    }
}

struct Test<'a, 'program> {
    scripts: &'a mut Scripts<'program>,
    locals: &'a mut Locals,
    /// Of the frames so far.
    count: &'a mut usize,
    /// The ticks that the statement at hand has waited. A `while` counts as one statement.
    waited: Option<Place>,
    /// The tick in which the last wait for events ended. The next hears the rest of that tick's.
    heard_at: Option<LocalId>,
}

fn command(command: TestCommand, arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Test(command, arguments), ty, span)
}

impl Test<'_, '_> {
    fn variable(&mut self, name: &str, value: Expr, code: &mut Vec<Statement>) -> Place {
        let (local, place) = build::variable(self.locals, name, value.ty.clone(), value.span);
        code.push(build::bind(local, value));
        place
    }

    /// Has `write` give the code of a statement, which may wait only so long.
    fn limited(
        &mut self,
        span: Span,
        write: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let (outer, mut code) = (self.waited.clone(), Vec::new());
        if outer.is_none() {
            self.waited = Some(self.variable("waited", build::int(0, span), &mut code));
        }
        code.extend(write(self));
        self.waited = outer;
        code
    }

    fn tick(&self, span: Span) -> Vec<Statement> {
        let waited = self.waited.clone().expect("it is limited");
        let most = MOST_SECONDS.saturating_mul(self.scripts.program.settings.tick_rate);
        let is_late = build::compare(waited.clone().read(), Binary::Equal, build::int(most, span));
        let reason = "the test has waited here for ten minutes of game time";
        let step = command(
            TestCommand::Step,
            vec![build::int(1, span)],
            Type::Nothing,
            span,
        );
        vec![
            build::when(is_late, vec![build::fail(Failure::Timeout, reason, span)]),
            build::count(waited, Binary::Add),
            build::evaluate(step),
        ]
    }

    fn wait(&mut self, wait: Wait, span: Span) -> Vec<Statement> {
        let mut tick = self.tick(span);
        match wait {
            Wait::Step => tick,
            Wait::Round { step, .. } => {
                tick.push(build::count(
                    build::local(self.locals, step, span),
                    Binary::Add,
                ));
                tick
            }
            Wait::Until(condition) => {
                tick.insert(0, build::when(condition, vec![end_loop(span)]));
                vec![endless(tick, span)]
            }
            Wait::Ticks(ticks) => {
                let walk = Walk::Range {
                    local: build::declare(self.locals, "_", Type::Int, span),
                    start: build::int(0, span),
                    end: at_least_one(self.scripts.program, ticks),
                    inclusive: false,
                };
                vec![build::for_each(walk, tick, span)]
            }
        }
    }

    /// Runs an expression as a script of its own, and leaves a read of its value.
    fn run(&mut self, expr: &mut Expr) -> Vec<Statement> {
        let (ty, span) = (expr.ty.clone(), expr.span);
        let gives = !matches!(ty, Type::Nothing | Type::Never);
        let declared = expr.nodes().flat_map(Node::declared);
        let bindings = expr.expressions().filter_map(|it| match sugar(it)? {
            ScriptSugar::Hear { binding, .. } => Some(*binding),
            _ => None,
        });
        let declared = HashSet::<_>::from_iter(declared.chain(bindings));
        let needs = Needs::of(expr, |it| Some(&self.scripts.compiled.get(&it)?.needs));
        *self.count += 1;
        self.scripts.owner = Owner {
            header: Header::synthetic(format!("test wait {}", self.count), span),
            is_test: true,
            is_in_test: true,
            needs: needs.clone(),
            ..Owner::default()
        };
        let source = Source {
            around: expr.locals().filter(|it| !declared.contains(it)).collect(),
            result: gives.then(|| build::declare(self.locals, "result", ty.clone(), span)),
            body: build::ending_in(build::take(expr)),
            parameters: Vec::new(),
            lines: None,
        };
        let plan = Plan::of(self.scripts, self.locals, source);
        let (context, root) = (plan.context, &plan.strands[0]);

        let step = self.scripts.cue(Cue::Step, None, span);
        let mut code = (self.scripts).open(context, &needs, build::int(0, span), step);
        (
            self.locals[context.now].mutable,
            self.locals[context.cue].mutable,
        ) = (true, true);
        let start = frames::variant(self.scripts.program, root.frame, START, Vec::new(), span);
        let frame = self.variable("frame", start, &mut code);
        let mut turn = plan.resume(self.scripts, self.locals, frame.clone());
        turn.push(build::statement(StatementKind::Settle, span));
        let has_ended = is_at(frame.clone(), plan.exits(0).map(|it| plan.variant(it)));
        turn.push(build::when(has_ended, vec![end_loop(span)]));

        let [now, cue, passed] = [context.now, context.cue, context.passed]
            .map(|it| build::local(self.locals, it, span));
        turn.extend(
            needs
                .is_cued()
                .then(|| build::assign(passed, build::int(0, span))),
        );
        let step = Vec::from_iter(needs.has_timers.then(|| build::count(now, Binary::Add)));
        if needs.events.is_empty() {
            code.push(endless([turn, self.tick(span), step].concat(), span));
        } else {
            self.listen(&needs, cue, turn, step, &mut code);
        }
        code.extend(plan.leave(self.scripts, self.locals, frame.clone()));
        *expr = match ty {
            _ if gives => {
                frames::field(self.scripts.program, &frame, plan.variant(root.end), 0).read()
            }
            Type::Never => build::failing(
                vec![build::fail(
                    Failure::Assertion,
                    "this is never reached",
                    span,
                )],
                ty,
                span,
            ),
            _ => build::failing(Vec::new(), ty, span),
        };
        code
    }

    /// Repeats the turn for each event of a tick, and then for the step that `step` prepares.
    fn listen(
        &mut self,
        needs: &Needs,
        cue: Place,
        mut turn: Vec<Statement>,
        mut step: Vec<Statement>,
        code: &mut Vec<Statement>,
    ) {
        let (span, truth) = (cue.span, |it| build::boolean(it, cue.span));
        let declare = || build::variable::<Checked>(self.locals, "heard at", Type::Int, span).0;
        let heard_at = *self.heard_at.get_or_insert_with(declare);
        let heard_at = build::local(self.locals, heard_at, span);
        let tick = build::builtin(Builtin::Tick, Vec::new(), Type::Int, span);
        let is_later = build::compare(heard_at.clone().read(), Binary::NotEqual, tick.clone());
        let skip = command(TestCommand::SkipEvents, Vec::new(), Type::Nothing, span);
        code.push(build::when(is_later, vec![build::evaluate(skip)]));
        let is_owed = self.variable("is owed a step", truth(false), code);

        let offers = needs.events.iter().map(|&event| {
            let ty = Type::Record(self.scripts.program.events[event].record);
            let heard = command(
                TestCommand::Heard(event.index()),
                Vec::new(),
                ty.clone().optional(),
                span,
            );
            let (local, read) = build::fresh(self.locals, "event", ty, span);
            let offer = build::assign(
                cue.clone(),
                self.scripts.cue(Cue::Event(event), Some(read), span),
            );
            let present = Pattern::Present(Box::new(Pattern::Bind(local)));
            let arms = vec![
                build::arm(present, build::block(vec![offer, end_loop(span)])),
                build::arm(Pattern::Any, Block::default()),
            ];
            build::evaluate(Expr::new(
                ExprKind::Match(Box::new(heard), arms),
                Type::Nothing,
                span,
            ))
        });
        let offers = offers.collect();
        step.extend([
            build::assign(is_owed.clone(), truth(false)),
            build::assign(cue.clone(), self.scripts.cue(Cue::Step, None, span)),
            end_loop(span),
        ]);
        let has_event = command(TestCommand::NextEvent, Vec::new(), Type::Boolean, span);
        let next_tick = [
            self.tick(span),
            vec![build::assign(is_owed.clone(), truth(true))],
        ]
        .concat();
        let next = build::choose(vec![(has_event, offers), (is_owed.read(), step)], next_tick);
        turn.push(endless(next, span));
        code.extend([endless(turn, span), build::assign(heard_at, tick)]);
    }
}

impl Rewrite<Checked> for Test<'_, '_> {
    fn statement(&mut self, statement: &mut Statement) {
        let (span, mut code) = (statement.span, Vec::new());
        let is_waiting = waits(self.scripts.program, statement);
        match &mut statement.kind {
            StatementKind::Sugar(SugarStatement::Wait(wait)) => {
                rewrite::walk(self, wait);
                code = self.limited(span, |it| it.wait(wait.clone(), span));
            }
            StatementKind::While { .. } if self.waited.is_none() && is_waiting => {
                code = self.limited(span, |it| {
                    rewrite::walk_statement(it, statement);
                    vec![statement.clone()]
                });
            }
            // It finds its place after the wait.
            StatementKind::Assign { value, .. } if waits(self.scripts.program, value) => {
                build::hoist(value, "value", self.locals, &mut code);
                code.push(statement.clone());
                rewrite::walk(self, &mut code);
            }
            _ => return rewrite::walk_statement(self, statement),
        }
        *statement = build::scope(code, span);
    }

    fn expr(&mut self, expr: &mut Expr) {
        if let Some(ScriptSugar::Hurrying) = sugar(expr) {
            expr.kind = ExprKind::Boolean(false);
        } else if is_wait(self.scripts.program, Node::Expr(expr)) {
            let code = self.limited(expr.span, |it| it.run(expr));
            let mut block = build::ending_in(expr.clone());
            block.statements.splice(..0, code);
            expr.kind = ExprKind::Block(block);
        } else {
            rewrite::walk_expr(self, expr);
        }
    }
}
