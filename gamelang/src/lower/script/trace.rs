//! What a traced program says of a script that no other calls. Unless it is traced, these write nothing.
//!
//! It only looks at the frame, before and after each turn, and tells of the waits that are new. So
//! the code that resumes a script is the same, and nothing is remembered from turn to turn.

use std::collections::HashMap;

use gamelang_builtins::Note;

use super::survey::Needs;
use super::{Context, ENDED, START, Scripts, frames, invoke, is_at, on_variants};
use crate::lower::trace::{note, text};
use crate::program::build::Draft;
use crate::program::checked::*;
use crate::source::{Sources, Span};

/// Odd, so that different ways through calls keep different keys.
const MIXER: i32 = 0x2545_F491;

pub struct Tracer<'a> {
    sources: &'a Sources,
    walks: HashMap<(EnumId, Purpose), FunctionId>,
}

impl<'a> Tracer<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let walks = HashMap::new();
        Self { sources, walks }
    }
}

/// The script that is told of.
pub struct Subject {
    pub name: String,
    /// That it belongs to, or is.
    pub entity: Option<Expr>,
    pub frame: Place,
    pub span: Span,
}

/// What a walk of a frame does at each wait. A wait's *key* stands for it and the calls around it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    /// Lists its key, or only that of a wait for this event.
    List(Option<EventId>),
    /// Tells of it unless its key is listed. The flag is whether the subject names its entity.
    Tell(bool),
    /// If it is for the event, which has not been taken, says why.
    Refuse(EventId),
}

/// The parameters of a walk, but for the frame.
#[derive(Clone)]
struct Walker {
    name: Expr,
    now: Expr,
    key: Expr,
    keys: Place,
}

impl Subject {
    fn title(&self) -> Vec<Expr> {
        let word = |it: &str| build::string(it, self.span);
        let entity = self
            .entity
            .iter()
            .flat_map(|it| [word(" for "), it.clone()]);
        [word(&self.name)].into_iter().chain(entity).collect()
    }

    fn say(&self, what: &str) -> Statement {
        let what = build::string(&format!(": {what}"), self.span);
        let pieces = [self.title(), vec![what]].concat();
        note(note_for(self.entity.is_some()), pieces, self.span)
    }
}

fn note_for(names_entity: bool) -> Note {
    if names_entity {
        Note::ScriptOf
    } else {
        Note::Script
    }
}

impl Scripts<'_> {
    pub(super) fn trace(&self, subject: &Subject, what: &str) -> Option<Statement> {
        self.program.is_traced.then(|| subject.say(what))
    }

    /// Says that it is cancelled, if it is under way.
    pub(super) fn trace_cancel(&self, subject: &Subject, why: &str) -> Option<Statement> {
        let told = self.trace(subject, &format!("is cancelled, since {why}"))?;
        let is_idle = build::binary(
            is_at(subject.frame.clone(), [START]),
            Binary::Or,
            self.is_over(subject),
        );
        Some(build::when(build::not(is_idle), vec![told]))
    }

    /// The code of a step, or of the offer of an event, and what is said of it.
    pub(super) fn trace_turn(
        &mut self,
        subject: &Subject,
        (context, needs): (Context, &Needs),
        (now, event): (Expr, Option<EventId>),
        turn: Statement,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        if !self.program.is_traced {
            return vec![turn];
        }
        let (span, frame) = (subject.span, &subject.frame);
        let mut code = vec![build::when(
            is_at(frame.clone(), [START]),
            vec![subject.say("begins")],
        )];
        let mut was_over = self.is_over(subject);
        build::hoist(&mut was_over, "was over", locals, &mut code);
        let mut walker = walker(subject, locals, &mut code);
        walker.now = now;
        walker.name = text(subject.title(), span);
        code.push(self.walk(Purpose::List(None), frame.clone(), &walker));

        let (mut after, mut heard) = (Vec::new(), build::int(0, span));
        let passed = build::read(locals, context.passed, span);
        let exceeds = |count| build::compare(passed.clone(), Binary::Greater, count);
        if let Some(event) = event {
            let taken = subject.say(&format!("takes {}", self.program.event_header(event).name));
            let refusal = self.trace_refusal(subject, event, locals);
            after = build::choose(vec![(exceeds(heard.clone()), vec![taken])], refusal);
            if needs.hurries {
                let hearers = self::walker(subject, locals, &mut code);
                code.push(self.walk(Purpose::List(Some(event)), frame.clone(), &hearers));
                heard = build::length(hearers.keys.read());
            }
        }
        if needs.hurries {
            after.push(build::when(exceeds(heard), vec![subject.say("is hurried")]));
        }
        after.push(self.walk(
            Purpose::Tell(subject.entity.is_some()),
            frame.clone(),
            &walker,
        ));
        let has_ended = build::binary(build::not(was_over), Binary::And, self.is_over(subject));
        after.push(build::when(has_ended, vec![subject.say("ends")]));
        // A `machine type` can assign itself away.
        code.extend([turn, build::when(build::exists(frame.clone()), after)]);
        code
    }

    /// Says why it does not take the event.
    pub(super) fn trace_refusal(
        &mut self,
        subject: &Subject,
        event: EventId,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let (span, mut waiting) = (subject.span, Vec::new());
        let refuse = |why| {
            let reason = build::string(&format!("`script {}` {why}", subject.name), span);
            vec![note(Note::Refusal, vec![reason], span)]
        };
        let walker = walker(subject, locals, &mut waiting);
        waiting.push(self.walk(Purpose::Refuse(event), subject.frame.clone(), &walker));
        waiting.push(self.walk(Purpose::List(Some(event)), subject.frame.clone(), &walker));
        let is_deaf = build::method(Builtin::IsEmpty, walker.keys.read(), Type::Boolean);
        waiting.push(build::when(is_deaf, refuse("is not waiting for it")));
        let idle = vec![
            (
                is_at(subject.frame.clone(), [START]),
                refuse("has not begun"),
            ),
            (self.is_over(subject), refuse("has ended")),
        ];
        build::choose(idle, waiting)
    }

    /// It has ended, or left to make a transition.
    fn is_over(&self, subject: &Subject) -> Expr {
        let stops = self.stored_in(&subject.frame.ty).strands[0]
            .stops
            .iter()
            .enumerate();
        let ends = stops
            .skip(ENDED)
            .filter(|it| matches!(it.1.kind, StopKind::Ended | StopKind::Passing));
        is_at(subject.frame.clone(), ends.map(|it| it.0))
    }

    fn stored_in(&self, frame: &Type) -> &Script {
        let mut scripts = self.program.scripts.iter();
        (scripts.find(|it| Type::Enum(it.strands[0].frame) == *frame))
            .expect("no test's frame is traced")
    }

    /// The call of the function that walks a script's frame.
    fn walk(&mut self, purpose: Purpose, frame: Place, walker: &Walker) -> Statement {
        let (span, id) = (frame.span, self.stored_in(&frame.ty).strands[0].frame);
        let known = self.tracer.walks.get(&(id, purpose)).copied();
        let function = known.unwrap_or_else(|| self.define_walk(purpose, &frame.ty));
        self.tracer.walks.insert((id, purpose), function);
        let Walker {
            name,
            now,
            key,
            keys,
        } = walker.clone();
        let values = [name, now, key].map(Argument::Value);
        let arguments = [frame, keys].map(Argument::Place).into_iter().chain(values);
        let call = Call {
            function,
            arguments: arguments.enumerate().collect(),
            entity: None,
        };
        invoke(call, span)
    }

    fn define_walk(&mut self, purpose: Purpose, ty: &Type) -> FunctionId {
        let script = self.stored_in(ty).clone();
        let span = script.header.span;
        let name = format!(
            "trace {} {}",
            script.header.name,
            self.program.functions.len()
        );
        let mut draft = Draft::new(name, span);
        let [frame, keys] =
            [("frame", ty.clone()), ("keys", Type::Int.list())].map(|(name, ty)| {
                let (parameter, place) = build::variable(&mut draft.locals, name, ty, span);
                draft.parameters.push(parameter);
                place
            });
        let [name, now, key] = [
            ("name", Type::String),
            ("now", Type::Int),
            ("key", Type::Int),
        ]
        .map(|(name, ty)| {
            let parameter = draft.parameter(name, ty);
            build::read(&draft.locals, parameter, span)
        });
        let walker = Walker {
            name,
            now,
            key,
            keys,
        };
        let body = self.walk_strand(purpose, (&script, 0), frame, &walker, &mut 0);
        draft.define(self.program, Vec::from_iter(body))
    }

    /// `count` is of the script's stops so far.
    fn walk_strand(
        &mut self,
        purpose: Purpose,
        (script, strand): (&Script, usize),
        frame: Place,
        walker: &Walker,
        count: &mut i32,
    ) -> Option<Statement> {
        let Strand { frame: id, stops } = &script.strands[strand];
        let arms = stops.iter().enumerate().map(|(variant, stop)| {
            let span = self.program.enums[*id].variants[variant].header.span;
            *count += 1;
            let key = build::binary(
                walker.key.clone(),
                Binary::WrappingAdd,
                build::int(*count, span),
            );
            let fields = (stop.fields.iter().enumerate())
                .map(|(index, held)| (*held, frames::field(self.program, &frame, variant, index)));
            let fields = Vec::from_iter(fields);
            let Some(what) = self.describe(stop, &fields, &walker.now, span) else {
                let inner = fields.into_iter().filter_map(|(held, place)| match held {
                    Held::Strand(inner) if !matches!(stop.kind, StopKind::Edited(_)) => {
                        self.walk_strand(purpose, (script, inner), place, walker, count)
                    }
                    _ => None,
                });
                return (variant, inner.collect());
            };
            let mut code = Vec::from_iter(at_wait(purpose, stop, what, key.clone(), walker, span));
            if let Some((_, callee)) = fields.into_iter().find(|it| it.0 == Held::Callee) {
                let key = build::binary(key, Binary::WrappingMultiply, build::int(MIXER, span));
                code.push(self.walk(
                    purpose,
                    callee,
                    &Walker {
                        key,
                        ..walker.clone()
                    },
                ));
            }
            (variant, code)
        });
        let arms = Vec::from_iter(arms);
        on_variants(frame, arms)
    }

    /// What a stop waits for, if it is a wait.
    fn describe(
        &self,
        stop: &Stop,
        fields: &[(Held, Place)],
        now: &Expr,
        span: Span,
    ) -> Option<Vec<Expr>> {
        let word = |it: &str| build::string(it, span);
        let field =
            |is_it: fn(&Held) -> bool| Some(fields.iter().rfind(|it| is_it(&it.0))?.1.clone());
        Some(match &stop.kind {
            StopKind::Step => vec![word("for the next step")],
            StopKind::Ticks => {
                let due = field(|it| *it == Held::Due)?.read();
                let left = build::binary(due, Binary::WrappingSubtract, now.clone());
                vec![word("for "), left, word(" ticks")]
            }
            StopKind::Round => {
                let steps = field(|it| matches!(it, Held::Delay(_)))?.read();
                vec![word("in a loop over "), steps, word(" ticks")]
            }
            StopKind::Until => {
                let words = self.tracer.sources.slice(span).split_whitespace().skip(1);
                vec![word(&Vec::from_iter(words).join(" "))]
            }
            StopKind::Event(event) => {
                vec![word(&format!(
                    "for event {}",
                    self.program.event_header(*event).name
                ))]
            }
            StopKind::Call => {
                let callee = self.stored_in(&field(|it| *it == Held::Callee)?.ty);
                vec![word(&format!("in {}", callee.header.name))]
            }
            _ => return None,
        })
    }
}

/// One with an empty list, which the code declares.
fn walker(subject: &Subject, locals: &mut Locals, code: &mut Vec<Statement>) -> Walker {
    let (span, ty) = (subject.span, Type::Int.list());
    let (local, keys) = build::variable(locals, "keys", ty.clone(), span);
    code.push(build::bind(
        local,
        Expr::new(ExprKind::List(Vec::new()), ty, span),
    ));
    Walker {
        name: build::string(&subject.name, span),
        now: build::int(0, span),
        key: build::int(0, span),
        keys,
    }
}

fn at_wait(
    purpose: Purpose,
    stop: &Stop,
    what: Vec<Expr>,
    key: Expr,
    walker: &Walker,
    span: Span,
) -> Option<Statement> {
    let (word, name) = (|it: &str| build::string(it, span), walker.name.clone());
    let is_for = |event| stop.kind == StopKind::Event(event);
    match purpose {
        Purpose::List(event) => event.is_none_or(is_for).then(|| {
            build::evaluate(build::mutate(
                Builtin::Push,
                walker.keys.clone(),
                vec![key],
                Type::Nothing,
            ))
        }),
        Purpose::Tell(names_entity) => {
            let operands = vec![walker.keys.clone().read(), key];
            let is_known = build::builtin(Builtin::Contains, operands, Type::Boolean, span);
            let pieces = [vec![name, word(": waits ")], what].concat();
            Some(build::when(
                build::not(is_known),
                vec![note(note_for(names_entity), pieces, span)],
            ))
        }
        Purpose::Refuse(event) => is_for(event).then(|| {
            let reason = vec![word("the guard in `script "), name, word("` is false")];
            note(Note::Refusal, reason, span)
        }),
    }
}
