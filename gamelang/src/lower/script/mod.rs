//! Scripts become plain data and plain functions.
//!
//! A script's *frame* is an enum of the places at which it waits, each with the variables that live
//! across it. One function resumes the frame, and goes on until the script waits again. A call's
//! place holds the frame of the callee, so each script is compiled once.
//!
//! | Module | Job |
//! | --- | --- |
//! | `survey` | finds what waits, and what each script needs to be told |
//! | `own` | finds the parameters that are `self` |
//! | `operands` | makes a statement of each wait |
//! | `graph`, `cut`, `loops` | cuts the code into the stretches between waits |
//! | `plan`, `frames` | chooses the places that are stored and their variables, and declares the types |
//! | `resume`, `stops` | writes the code that goes on from them |
//! | `cancel` | writes the code that runs the `defer`s of a frame |
//! | `outline`, `tidy` | makes functions of that code, one for each strand |
//! | `members`, `testing` | runs a frame that a state or a test holds |
//! | `started`, `sleep` | runs one that an entity of its own holds, and skips its idle steps |
//! | `trace` | has a traced program tell where they wait |

mod cancel;
mod cut;
mod frames;
mod graph;
mod loops;
mod members;
mod operands;
mod outline;
mod own;
mod plan;
mod resume;
mod sleep;
mod started;
mod stops;
mod survey;
mod testing;
mod tidy;
mod trace;

use std::collections::HashMap;
use std::mem;

pub use members::finished;
pub use started::Started;
pub use survey::{is_divided, surely_waits, waits};

use self::frames::on_variants;
use self::own::Own;
use self::plan::Plan;
use self::survey::Needs;
use self::trace::Tracer;
use crate::program::checked::*;
use crate::source::{Sources, Span};

/// The variants with which every frame begins.
const START: usize = 0;
const ENDED: usize = 1;

/// Rewrites the checked program.
pub fn lower(program: &mut Program, sources: &Sources) -> Started {
    let surveyed = survey::scripts(program);
    let own = own::parameters(program, &Vec::from_iter(surveyed.iter().map(|it| it.0)));
    let mut scripts = Scripts {
        program,
        compiled: HashMap::new(),
        cues: None,
        is_hurried: None,
        owner: Owner::default(),
        tracer: Tracer::new(sources),
    };
    for (script, needs) in surveyed {
        scripts.declared(script, needs, own.get(&script).copied());
    }
    scripts.members();
    scripts.tests();
    scripts.started()
}

struct Scripts<'a> {
    program: &'a mut Program,
    compiled: HashMap<FunctionId, Compiled>,
    /// The enum of the [`Cue`]s, and its variants so far.
    cues: Option<(EnumId, Vec<Cue>)>,
    /// The function that all timed waits ask.
    is_hurried: Option<FunctionId>,
    owner: Owner,
    tracer: Tracer<'a>,
}

/// Whose code is being lowered.
#[derive(Default)]
struct Owner {
    header: Header,
    machine: Option<MachineId>,
    /// Only tests reach it.
    is_test: bool,
    /// It is one expression of a test, and so a `return` does not end it alone.
    is_in_test: bool,
    /// The parameter that is `self`.
    own: Option<LocalId>,
    needs: Needs,
}

/// A declared script, whose own function now resumes its frame.
struct Compiled {
    frame: EnumId,
    /// The variant that holds its result, if it has one, and else [`ENDED`].
    end: usize,
    /// There if it can reach a `defer`.
    cancel: Option<FunctionId>,
    /// The position of a parameter, and the function that resumes the frame if that is `self`.
    as_self: Option<(usize, FunctionId)>,
    needs: Needs,
}

/// Why a script is resumed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cue {
    Step,
    /// A round of a `hurry`.
    Hurry,
    Event(EventId),
}

/// The locals that hold what a script is told. It has only those that it [`Needs`].
#[derive(Clone, Copy)]
struct Context {
    /// The steps that the outermost script has been given.
    now: LocalId,
    cue: LocalId,
    hurrying: LocalId,
    /// Counts the waits that go on by an event or by hurry.
    passed: LocalId,
}

impl Context {
    fn parameters(self, needs: &Needs) -> impl Iterator<Item = LocalId> + use<> {
        let all = [
            (self.now, needs.has_timers),
            (self.cue, needs.is_cued()),
            (self.hurrying, needs.is_hurried),
            (self.passed, needs.is_cued()),
        ];
        all.into_iter()
            .filter_map(|(it, is_used)| is_used.then_some(it))
    }
}

impl Scripts<'_> {
    fn declared(&mut self, id: FunctionId, needs: Needs, own: Option<Own>) {
        let function = &mut self.program.functions[id];
        let (mut locals, body) = (
            mem::take(&mut function.locals),
            mem::take(&mut function.body),
        );
        let (header, span) = (function.header.clone(), function.header.span);
        let (parameters, lines) = (function.parameters.clone(), function.script.clone());
        let gives = !matches!(function.result, Type::Nothing | Type::Never);
        let result =
            gives.then(|| build::declare(&mut locals, "result", function.result.clone(), span));
        self.owner = Owner {
            header: header.clone(),
            is_test: function.is_test,
            needs: needs.clone(),
            ..Owner::default()
        };
        let own = own.map(|it| (it, parameters[it.position]));
        let source = graph::Source {
            body,
            parameters,
            result,
            lines: lines.filter(|_| !self.owner.is_test),
            around: Vec::new(),
        };
        let plan = Plan::of(self, &mut locals, source);
        let (frame, place) = build::variable(&mut locals, "frame", plan.frame_type(), span);
        let cancel = plan.cancel(self, &mut locals, place.clone());
        let cancel = cancel.map(|it| self.outline("cancel", &locals, build::block(it)).function);
        let mut write = |it: &mut Self, own| {
            it.owner.own = own;
            let body = build::block(plan.resume(it, &mut locals, place.clone()));
            let parameters = [frame].into_iter().chain(plan.context.parameters(&needs));
            it.function(&locals, parameters.collect(), body)
        };
        let resume = write(self, own.filter(|it| it.0.is_always).map(|it| it.1));
        let as_self = own.map(|(own, local)| {
            if own.is_always {
                return (own.position, id);
            }
            let mut function = write(self, Some(local));
            function.header.name = format!("{} as self", header.name);
            (own.position, self.program.functions.push(function))
        });
        self.program.functions[id] = Function { header, ..resume };
        let compiled = Compiled {
            frame: plan.strands[0].frame,
            end: plan.variant(plan.strands[0].end),
            cancel,
            as_self,
            needs,
        };
        self.compiled.insert(id, compiled);
    }

    /// The frame of a script that has yet to take its first step.
    fn begin(&self, call: Call, span: Span) -> Expr {
        let values = call
            .arguments
            .into_iter()
            .map(|(index, argument)| match argument {
                Argument::Value(value) => (index, value),
                Argument::Place(_) => unreachable!("a script has no `mut` parameter"),
            });
        let frame = self.compiled[&call.function].frame;
        frames::variant(self.program, frame, START, values.collect(), span)
    }

    /// The call that lets a declared script go on.
    fn resume(&self, script: FunctionId, frame: Place, context: Context, locals: &Locals) -> Call {
        let span = frame.span;
        let told = context
            .parameters(&self.compiled[&script].needs)
            .map(|local| {
                let place = build::local(locals, local, span);
                match local == context.passed {
                    true => Argument::Place(place),
                    false => Argument::Value(place.read()),
                }
            });
        let arguments = [Argument::Place(frame)].into_iter().chain(told);
        Call {
            function: script,
            arguments: arguments.enumerate().collect(),
            entity: None,
        }
    }

    /// Runs the `defer`s of a declared script and ends it, if it can have any.
    fn cancel(&self, script: FunctionId, frame: Place) -> Option<Statement> {
        let span = frame.span;
        let call = Call {
            function: self.compiled[&script].cancel?,
            arguments: vec![(0, Argument::Place(frame))],
            entity: None,
        };
        Some(invoke(call, span))
    }

    fn context(&mut self, locals: &mut Locals, span: Span) -> Context {
        let mut declare = |name, ty| build::declare(locals, name, ty, span);
        Context {
            now: declare("now", Type::Int),
            cue: declare("cue", Type::Enum(self.cue_variant(Cue::Step, span).0)),
            hurrying: declare("hurrying", Type::Boolean),
            passed: build::variable::<Checked>(locals, "passed", Type::Int, span).0,
        }
    }

    /// Declares the context for a script that no other calls.
    fn open(&mut self, context: Context, needs: &Needs, now: Expr, cue: Expr) -> Vec<Statement> {
        let span = cue.span;
        let values = HashMap::from([
            (context.now, now),
            (context.cue, cue),
            (context.hurrying, build::boolean(false, span)),
            (context.passed, build::int(0, span)),
        ]);
        let bind = |local| build::bind(local, values[&local].clone());
        context.parameters(needs).map(bind).collect()
    }

    /// The value of a cue, with the event if it has one.
    fn cue(&mut self, cue: Cue, event: Option<Expr>, span: Span) -> Expr {
        let (id, variant) = self.cue_variant(cue, span);
        let fields = Vec::from_iter(event.map(|it| (0, it)));
        Expr::new(ExprKind::Variant(variant, fields), Type::Enum(id), span)
    }

    fn cue_variant(&mut self, cue: Cue, span: Span) -> (EnumId, usize) {
        let program = &mut *self.program;
        let (id, known) = self.cues.get_or_insert_with(|| {
            let cues = Enum {
                header: Header::synthetic("Script cue", span),
                variants: Vec::new(),
                kind: EnumKind::Plain,
            };
            (program.enums.push(cues), Vec::new())
        });
        if let Some(variant) = known.iter().position(|it| *it == cue) {
            return (*id, variant);
        }
        let (name, fields) = match cue {
            Cue::Step => ("Step".to_owned(), Vec::new()),
            Cue::Hurry => ("Hurry".to_owned(), Vec::new()),
            Cue::Event(event) => {
                let ty = Type::Record(program.events[event].record);
                let key = &program.event_header(event).identity.key;
                let field = Field::new(Header::synthetic("event", span), ty);
                (format!("On {key}"), vec![field])
            }
        };
        let header = Header::synthetic(name, span);
        program.enums[*id].variants.push(Variant { header, fields });
        known.push(cue);
        (*id, known.len() - 1)
    }
}

/// The statement for a call that gives nothing.
fn invoke(call: Call, span: Span) -> Statement {
    build::evaluate(Expr::new(ExprKind::Call(call), Type::Nothing, span))
}

fn contain(call: Call, recovery: Vec<Statement>, span: Span) -> Statement {
    build::statement(StatementKind::Contain(call, build::block(recovery)), span)
}

fn endless(body: Vec<Statement>, span: Span) -> Statement {
    let (condition, body) = (build::boolean(true, span), build::block(body));
    build::statement(StatementKind::While { condition, body }, span)
}

fn end_loop(span: Span) -> Statement {
    build::statement(StatementKind::Break(LoopLabel::default()), span)
}

/// Whether the value fits the pattern.
fn fits(value: Expr, pattern: Pattern) -> Expr {
    let span = value.span;
    let arms = [(pattern, true), (Pattern::Any, false)];
    let arms = arms.map(|(it, truth)| build::arm(it, build::giving(build::boolean(truth, span))));
    Expr::new(
        ExprKind::Match(Box::new(value), arms.into()),
        Type::Boolean,
        span,
    )
}

/// Whether an enum holds one of these variants.
fn is_at(value: Place, variants: impl IntoIterator<Item = usize>) -> Expr {
    let mut patterns = Vec::from_iter(
        variants
            .into_iter()
            .map(|it| Pattern::Variant(it, Vec::new())),
    );
    let pattern = match patterns.len() {
        1 => patterns.remove(0),
        _ => Pattern::Or(patterns),
    };
    fits(value.read(), pattern)
}
