//! A started script is an entity that holds a frame. This gives it its components and its passes,
//! and makes a call of each `start`.

use std::collections::HashMap;

use gamelang_builtins::Note;

use super::sleep::Sleeps;
use super::trace::Subject;
use super::{Context, Cue, ENDED, START, Scripts, contain, frames, is_at};
use crate::lower::import::Import;
use crate::lower::passes::Passes;
use crate::lower::trace::say;
use crate::lower::{add_field, selection};
use crate::program::build::Draft;
use crate::program::checked::*;
use crate::source::Span;

/// The fields of a script's component. The age counts the steps that it is sleeping through too.
const AGE: usize = 0;
const FRAME: usize = 1;

/// What the later steps of lowering need of the scripts that are started.
#[derive(Default)]
pub struct Started {
    passes: HashMap<UnitId, Passes>,
    stretches: HashMap<FunctionId, FirstStretch>,
    /// The functions for `start`, by script and by whether they take an owner.
    starters: HashMap<(FunctionId, bool), FunctionId>,
}

/// What a `start` does once it has spawned the entity.
struct FirstStretch {
    component: ComponentId,
    locals: Locals,
    parameters: Vec<LocalId>,
    entity: LocalId,
    code: Vec<Statement>,
}

/// The places that a turn of a started script has.
struct Own {
    script: FunctionId,
    age: Place,
    frame: Place,
    sleep: Place,
}

impl Scripts<'_> {
    pub(super) fn started(&mut self) -> Started {
        let (mut started, mut sleeps) = (Started::default(), Sleeps::default());
        for unit in self.program.units.ids() {
            let UnitKind::Script(script) = self.program.units[unit].kind else {
                continue;
            };
            let component = self.component(unit, script);
            let passes = self.passes(unit, script, component, &mut sleeps);
            let stretch = self.first_stretch(script, component);
            started.passes.insert(unit, passes);
            started.stretches.insert(script, stretch);
        }
        started
    }

    fn component(&mut self, unit: UnitId, script: FunctionId) -> ComponentId {
        let program = &mut *self.program;
        let mut header = program.units[unit].header.clone();
        (header.synthetic, header.is_public, header.docs) = (true, false, Vec::new());
        let (span, record) = (header.span, program.new_record(header));
        let ended = frames::variant(
            program,
            self.compiled[&script].frame,
            ENDED,
            Vec::new(),
            span,
        );
        for (name, default) in [("age", build::int(0, span)), ("frame", ended)] {
            add_field(
                &mut program.records[record],
                Header::synthetic(name, span),
                default,
            );
        }
        if program.schedule.sleep.is_none() {
            let none = Some(build::int(0, span));
            program.schedule.sleep = Some(wrapper(program, "Script sleep", Type::Int, none, span));
        }
        let component = component_of(program, record);
        program.schedule.started.push((unit, component));
        component
    }

    fn passes(
        &mut self,
        unit: UnitId,
        script: FunctionId,
        component: ComponentId,
        sleeps: &mut Sleeps,
    ) -> Passes {
        let Unit {
            header,
            gate,
            condition,
            ..
        } = self.program.units[unit].clone();
        let (span, sleep) = (header.span, sleep_of(self.program));
        let field = |of, index| field(self.program, build::self_entity(span), of, index);
        let own = Own {
            script,
            age: field(component, AGE),
            frame: field(component, FRAME),
            sleep: field(sleep, 0),
        };
        let all = vec![component, sleep];
        let filter = selection::intern(
            self.program,
            Filter {
                all,
                ..Filter::default()
            },
        );
        let draft = |name| Draft {
            has_self: true,
            ..Draft::new(name, span)
        };
        let pass = |program: &mut Program, draft: Draft, body, audience, gate: Option<&Expr>| {
            let function = draft.define(program, body);
            program.passes.push(Pass {
                unit,
                gate: gate.cloned(),
                audience,
                function,
            })
        };

        let mut step = draft(format!("step {}", header.name));
        let condition =
            condition.map(|it| Import::new(&it.locals).copy(&it.value, &mut step.locals));
        let mut body = Vec::from_iter(condition.map(build::require));
        body.extend(self.step(&own, sleeps, &mut step.locals));
        let step = pass(
            self.program,
            step,
            body,
            Audience::Entities(filter),
            gate.as_ref(),
        );

        let events = self.compiled[&script].needs.events.clone().into_iter();
        let listeners = Vec::from_iter(events.map(|event| {
            let heard = &self.program.event_header(event).name;
            let mut hear = draft(format!("{} on {heard}", header.name));
            let body = self.hear(&own, event, &mut hear);
            (
                event,
                pass(
                    self.program,
                    hear,
                    body,
                    Audience::Owned(filter),
                    gate.as_ref(),
                ),
            )
        }));

        let subject = self.subject(script, &own.frame, build::self_entity(span));
        let told = self.trace_cancel(&subject, "its entity has died");
        let cancel = self.cancel(script, own.frame.clone());
        let cancel = cancel.or_else(|| told.is_some().then(|| frames::end(own.frame)));
        let cancel = cancel.map(|cancel| {
            let end = draft(format!("end {}", header.name));
            pass(
                self.program,
                end,
                told.into_iter().chain([cancel]).collect(),
                Audience::Entities(filter),
                None,
            )
        });
        Passes {
            install: None,
            enter: None,
            step,
            listeners,
            cancel,
        }
    }

    fn step(&mut self, own: &Own, sleeps: &mut Sleeps, locals: &mut Locals) -> Vec<Statement> {
        let (span, mut code) = (own.frame.span, Vec::new());
        let is_positive = |value| build::compare(value, Binary::Greater, build::int(0, span));
        let rest = sleeps.steps(self, own.script, own.frame.clone(), own.age.clone().read());
        if rest.is_some() {
            let asleep = vec![
                build::count(own.sleep.clone(), Binary::Subtract),
                build::return_with(None, span),
            ];
            code.push(build::when(is_positive(own.sleep.clone().read()), asleep));
        }
        code.push(skip_if(Builtin::NewInTick, span));
        code.push(build::count(own.age.clone(), Binary::Add));
        let subject = self.subject(own.script, &own.frame, build::self_entity(span));
        code.extend(
            self.go_on(own.script, &subject, own.age.clone().read(), None, locals)
                .1,
        );

        let mut doze = Vec::new();
        if let Some(mut rest) = rest {
            build::hoist(&mut rest, "rest", locals, &mut doze);
            let skip = build::update(own.age.clone(), Binary::WrappingAdd, rest.clone());
            let fall_asleep = vec![skip, build::assign(own.sleep.clone(), rest.clone())];
            doze.push(build::when(is_positive(rest), fall_asleep));
        }
        code.extend(self.end_or(own.script, &own.frame, build::self_entity(span), doze));
        code
    }

    /// A script that takes an event wakes, and its next step finds out how long it may sleep.
    fn hear(&mut self, own: &Own, event: EventId, draft: &mut Draft) -> Vec<Statement> {
        let span = own.frame.span;
        let heard = draft.parameter("event", Type::Record(self.program.events[event].record));
        let heard = Some((event, build::read(&draft.locals, heard, span)));
        let subject = self.subject(own.script, &own.frame, build::self_entity(span));
        let now = build::binary(
            own.age.clone().read(),
            Binary::WrappingSubtract,
            own.sleep.clone().read(),
        );
        let (context, offer) =
            self.go_on(own.script, &subject, now.clone(), heard, &mut draft.locals);

        let passed = build::read(&draft.locals, context.passed, span);
        let mut taken = vec![
            build::assign(own.age.clone(), now),
            build::assign(own.sleep.clone(), build::int(0, span)),
        ];
        taken.extend(self.program.is_traced.then(|| say(Note::Taken, "", span)));
        let wake = build::when(
            build::compare(passed, Binary::Greater, build::int(0, span)),
            taken,
        );
        let end = self.end_or(own.script, &own.frame, build::self_entity(span), Vec::new());
        [
            vec![skip_if(Builtin::NewInEvent, span)],
            offer,
            vec![wake],
            end,
        ]
        .concat()
    }

    /// It runs on a frame of its own, since it may start the same script again.
    fn first_stretch(&mut self, script: FunctionId, component: ComponentId) -> FirstStretch {
        let (mut locals, span) = (
            Locals::default(),
            self.program.functions[script].header.span,
        );
        let start = &self.program.enums[self.compiled[&script].frame].variants[START];
        let declared = start
            .fields
            .iter()
            .flat_map(|it| self.program.fields_of(&it.ty));
        let declare = |it: &Field| {
            build::declare(&mut locals, &it.header.name, it.ty.clone(), it.header.span)
        };
        let parameters = Vec::from_iter(declared.map(declare));
        let arguments = parameters.iter().map(|it| build::read(&locals, *it, span));
        let first = self.begin(build::call(script, arguments.collect(), None), span);
        let (entity, handle) = build::fresh(&mut locals, "entity", Type::ENTITY, span);
        let (local, frame) = build::variable(&mut locals, "frame", first.ty.clone(), span);

        // A spawn beyond `maxEntities` gives an entity that is gone.
        let refused = vec![build::return_with(Some(handle.clone()), span)];
        let mut code = vec![
            build::when(is_dead(handle.clone()), refused),
            build::bind(local, first),
        ];
        let subject = self.subject(script, &frame, handle.clone());
        code.extend(
            self.go_on(script, &subject, build::int(0, span), None, &mut locals)
                .1,
        );
        let stored = field(self.program, handle.clone(), component, FRAME);
        let store = vec![build::assign(stored, frame.clone().read())];
        code.extend(self.end_or(script, &frame, handle, store));
        FirstStretch {
            component,
            locals,
            parameters,
            entity,
            code,
        }
    }

    fn subject(&self, script: FunctionId, frame: &Place, entity: Expr) -> Subject {
        Subject {
            name: self.program.functions[script].header.name.clone(),
            entity: Some(entity),
            frame: frame.clone(),
            span: frame.span,
        }
    }

    /// Resumes a script that no other calls, which a fault ends. Without an event it is a step.
    fn go_on(
        &mut self,
        script: FunctionId,
        subject: &Subject,
        now: Expr,
        heard: Option<(EventId, Expr)>,
        locals: &mut Locals,
    ) -> (Context, Vec<Statement>) {
        let (frame, (event, value)) = (&subject.frame, heard.unzip());
        let cue = self.cue(event.map_or(Cue::Step, Cue::Event), value, frame.span);
        let (context, needs) = (
            self.context(locals, frame.span),
            self.compiled[&script].needs.clone(),
        );
        let mut code = self.open(context, &needs, now.clone(), cue);
        let recovery = self
            .cancel(script, frame.clone())
            .unwrap_or_else(|| frames::end(frame.clone()));
        let recovery = self.trace(subject, "faults").into_iter().chain([recovery]);
        let resume = self.resume(script, frame.clone(), context, locals);
        let turn = contain(resume, recovery.collect(), frame.span);
        code.extend(self.trace_turn(subject, (context, &needs), (now, event), turn, locals));
        (context, code)
    }

    /// Ends the entity if its script has ended, and otherwise runs the code.
    fn end_or(
        &self,
        script: FunctionId,
        frame: &Place,
        entity: Expr,
        code: Vec<Statement>,
    ) -> Vec<Statement> {
        let gave = Some(self.compiled[&script].end).filter(|it| *it != ENDED);
        let has_ended = is_at(frame.clone(), [ENDED].into_iter().chain(gave));
        build::choose(vec![(has_ended, vec![end(entity)])], code)
    }
}

impl Started {
    pub fn passes(&mut self, unit: UnitId) -> Passes {
        self.passes
            .remove(&unit)
            .expect("each unit is scheduled once")
    }

    /// What a `start` stands for.
    pub fn start(
        &mut self,
        program: &mut Program,
        mut call: Call,
        owner: Option<Expr>,
    ) -> ExprKind {
        let (script, is_owned) = (call.function, owner.is_some());
        let define = || self.stretches[&script].starter(program, script, is_owned);
        call.function = *self
            .starters
            .entry((script, is_owned))
            .or_insert_with(define);
        let position = call.arguments.len();
        (call.arguments).extend(owner.map(|it| (position, Argument::Value(it))));
        ExprKind::Call(call)
    }
}

impl FirstStretch {
    fn starter(&self, program: &mut Program, script: FunctionId, is_owned: bool) -> FunctionId {
        let Header { name, span, .. } = program.functions[script].header.clone();
        let mut draft = Draft::new(
            format!("start {name}{}", if is_owned { " for" } else { "" }),
            span,
        );
        (draft.locals, draft.parameters) = (self.locals.clone(), self.parameters.clone());
        let owner = is_owned.then(|| draft.parameter("owner", Type::ENTITY));
        let owner = owner.map(|it| build::read(&draft.locals, it, span));
        let entity = build::read(&draft.locals, self.entity, span);

        let value = |program: &Program, component: ComponentId, given: Option<Expr>| {
            let ty = program.components[component].ty.clone();
            let defaults = program
                .fields_of(&ty)
                .into_iter()
                .filter_map(|it| it.default.clone());
            let fields = defaults.chain(given).enumerate().collect();
            (component, Expr::new(ExprKind::Record(fields), ty, span))
        };
        let mut components =
            Vec::from([self.component, sleep_of(program)].map(|it| value(program, it, None)));
        let mut code = self.code.clone();
        if let Some(owner) = owner {
            let known = program.schedule.owner;
            let component =
                known.unwrap_or_else(|| wrapper(program, "Script owner", Type::ENTITY, None, span));
            program.schedule.owner = Some(component);
            components.push(value(program, component, Some(owner.clone())));
            code.push(build::when(is_dead(owner), vec![end(entity.clone())]));
        }
        let spawn = Expr::new(ExprKind::Spawn(components), Type::ENTITY, span);
        code.insert(0, build::bind(self.entity, spawn));
        draft.define_giving(program, Type::ENTITY, build::block_giving(code, entity))
    }
}

fn sleep_of(program: &Program) -> ComponentId {
    program
        .schedule
        .sleep
        .expect("it comes with the first script's component")
}

fn wrapper(
    program: &mut Program,
    name: &str,
    ty: Type,
    default: Option<Expr>,
    span: Span,
) -> ComponentId {
    let record = program.new_record(Header::synthetic(name, span));
    let header = Header::synthetic("value", span);
    program.records[record].fields.push(Field {
        header,
        ty,
        default,
    });
    program.records[record].is_wrapper = true;
    component_of(program, record)
}

fn component_of(program: &mut Program, record: RecordId) -> ComponentId {
    program.components.push(Component {
        header: program.records[record].header.clone(),
        ty: Type::Record(record),
        keeps_previous: false,
        machine: None,
        start: None,
    })
}

fn field(program: &Program, entity: Expr, component: ComponentId, index: usize) -> Place {
    let whole = build::component(program, entity, component);
    let ty = program.step_type(&whole.ty, &Step::Field(index));
    whole.then(Step::Field(index), ty)
}

/// Ends the turn if the built-in holds of its entity.
fn skip_if(test: Builtin, span: Span) -> Statement {
    let holds = build::method(test, build::self_entity(span), Type::Boolean);
    build::when(holds, vec![build::return_with(None, span)])
}

fn is_dead(entity: Expr) -> Expr {
    build::not(build::method(Builtin::Alive, entity, Type::Boolean))
}

/// No `despawn` has asked for it, so only `on cleanup` hears of it.
fn end(entity: Expr) -> Statement {
    let (span, death) = (entity.span, Death::Ended);
    build::statement(StatementKind::Despawn { entity, death }, span)
}
