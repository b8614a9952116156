//! How the rest of the game reaches a machine: its passes, its start, `goto` and `add`.

use gamelang_builtins::Note;

use super::Instance;
use super::routines::Routine;
use crate::lower::build::{self, Draft};
use crate::lower::import::Import;
use crate::lower::{Locals, Lowering, selection};
use crate::program::checked::{
    Audience, Binary, Builtin, Call, ComponentId, EventId, Expr, FunctionId, MachineId,
    MachineKind, Moment, Part, Pass, PassId, ResourceId, Selection, StateId, Statement,
    StatementKind, Target, Timing, Transition, Type, UnitId,
};
use crate::source::Span;

pub struct Passes {
    /// Gives a game-wide machine its first states.
    pub install: Option<PassId>,
    /// Runs their `enter` blocks, if they have any.
    pub enter: Option<PassId>,
    pub step: PassId,
    pub listeners: Vec<(EventId, PassId)>,
}

/// A `goto` or an `add` without its values. Those that are alike share a function.
#[derive(PartialEq, Eq, Hash)]
pub struct Request {
    verb: &'static str,
    state: StateId,
    fresh: Vec<StateId>,
    fields: Vec<(StateId, usize)>,
}

impl Lowering<'_> {
    pub(in crate::lower) fn machine_passes(&mut self, unit: UnitId, machine: MachineId) -> Passes {
        let instance = &Instance::of(self.program, machine);
        let span = self.program.machines[machine].header.span;
        let declared = self.program.units[unit].clone();

        let mut matches = Vec::new();
        let (audience, install, enter) = match self.program.machines[machine].kind {
            MachineKind::Component(component, _) => {
                self.define_start(instance, component, unit);
                let (filter, rest) =
                    selection::split(self.program, &self.parameters(component, unit));
                matches
                    .extend(selection::test(&rest, &build::self_entity(span)).map(build::require));
                (Audience::Entities(filter), None, None)
            }
            MachineKind::GameWide(resource, _) => {
                let install = self.install_function(instance, resource, span);
                (
                    Audience::GameWide,
                    Some(install),
                    self.boot_function(instance, span),
                )
            }
            MachineKind::Value => unreachable!("a value is no unit"),
        };

        let mut draft = instance.draft(format!("step {}", instance.name), span);
        draft.header.docs = self.program.machines[machine].header.docs.clone();
        let mut before_step = matches.clone();
        if let Some(condition) = &declared.condition {
            let import = &mut Import::new(&condition.locals);
            let condition = self.member_expr(
                instance,
                instance.root,
                import,
                &condition.value,
                &mut draft.locals,
            );
            before_step.push(build::require(condition));
        }
        let mut before_event = matches;
        if instance.has_self {
            let mut start = self.routine(instance, Routine::Start, instance.root);
            start.push(build::return_with(None, span));
            before_step.push(build::when(self.is_new(instance, span), start));
            let reason = format!("`machine {}` has not started yet", instance.name);
            let mut refusal = self.trace_plainly(Note::Refusal, &reason, span);
            refusal.push(build::return_with(None, span));
            let own = vec![build::self_entity(span)];
            let is_early = build::builtin(Builtin::StartQueued, own, Type::Boolean, span);
            before_event.push(build::when(is_early, refusal));
            // No start is queued for one that came from the host or a load.
            before_event.push(self.start_if_new(instance, span));
        }
        let step = self.step_function(instance, draft, before_step);
        let events = self
            .machines
            .hearing
            .events(self.program, instance.root)
            .clone();
        let hear = |event| {
            (
                event,
                self.hear_function(instance, event, before_event.clone()),
            )
        };
        let listeners: Vec<_> = events.into_iter().map(hear).collect();

        let mut pass = |function, gate| {
            self.program.passes.push(Pass {
                unit,
                gate,
                audience,
                function,
            })
        };
        Passes {
            install: install.map(|function| pass(function, None)),
            enter: enter.map(|function| pass(function, None)),
            step: pass(step, declared.gate.clone()),
            listeners: listeners
                .into_iter()
                .map(|(event, function)| (event, pass(function, declared.gate.clone())))
                .collect(),
        }
    }

    /// Queues a transition.
    pub(in crate::lower) fn goto(&mut self, target: Target, entity: Option<Expr>) -> StatementKind {
        let machine = self.program.states[target.state].machine;
        let instance = &Instance::of(self.program, machine);
        let unit = self.unit_of(machine);
        let call = self.request("goto", target, entity, |this, locals, target| {
            let span = target.span;
            let mut body = Vec::new();
            if let MachineKind::Component(component, _) = this.program.machines[machine].kind {
                body.extend(this.trace_dropped(instance, &this.parameters(component, unit)));
                body.push(build::require(this.has_and_matches(component, unit, span)));
                body.push(this.start_if_new(instance, span));
            }
            let transition = Transition::To { target, over: None };
            body.extend(this.transition(instance, instance.root, transition, locals, span));
            body
        });
        StatementKind::Defer {
            moment: Moment::Queue,
            unit,
            call,
        }
    }

    /// The `add` of a machine component. Code that is copied from its states still has its sugar.
    pub(in crate::lower) fn add_machine(
        &mut self,
        locals: &mut Locals,
        component: ComponentId,
        target: Target,
        entity: Expr,
    ) -> StatementKind {
        if self.needs_entity(&target) {
            let unit = self.unit_of(self.program.states[target.state].machine);
            let call = self.add_machine_now(component, target, entity);
            return StatementKind::Defer {
                moment: Moment::AfterUnit,
                unit,
                call,
            };
        }
        let value = self.new_machine(locals, target);
        StatementKind::Add {
            component,
            value,
            entity,
            timing: Timing::AfterUnit,
        }
    }

    /// A call that computes a machine component's first states for the entity, and adds it at once.
    pub(in crate::lower) fn add_machine_now(
        &mut self,
        component: ComponentId,
        target: Target,
        entity: Expr,
    ) -> Call {
        self.request("add", target, Some(entity), |this, locals, target| {
            let span = target.span;
            let (value, entity) = (this.new_machine(locals, target), build::self_entity(span));
            vec![build::statement(
                StatementKind::Add {
                    component,
                    value,
                    entity,
                    timing: Timing::Now,
                },
                span,
            )]
        })
    }

    /// A call, with the target's values, of the function whose body `write` gives.
    fn request(
        &mut self,
        verb: &'static str,
        mut target: Target,
        entity: Option<Expr>,
        write: impl FnOnce(&mut Self, &mut Locals, Target) -> Vec<Statement>,
    ) -> Call {
        // The function is shared, so its faults point at the state rather than at one caller.
        let state = &self.program.states[target.state];
        target.span = state.header.span;
        let name = format!("{verb} {}", self.program.records[state.record].header.name);
        let mut draft = Draft {
            has_self: entity.is_some(),
            ..Draft::new(name, target.span)
        };
        let mut arguments = Vec::new();
        for (state, field, value) in &mut target.values {
            let parameter = draft.parameter(self.field_name(*state, *field), value.ty.clone());
            arguments.push(std::mem::replace(
                value,
                build::local(&draft.locals, parameter, target.span).read(),
            ));
        }

        let fields = target
            .values
            .iter()
            .map(|(state, field, _)| (*state, *field))
            .collect();
        let request = Request {
            verb,
            state: target.state,
            fresh: target.fresh.clone(),
            fields,
        };
        let function = self
            .machines
            .requests
            .get(&request)
            .copied()
            .unwrap_or_else(|| {
                let body = write(self, &mut draft.locals, target);
                draft.define(self.program, body)
            });
        self.machines.requests.insert(request, function);
        build::call(function, arguments, entity)
    }

    fn unit_of(&self, machine: MachineId) -> UnitId {
        match self.program.machines[machine].kind {
            MachineKind::GameWide(_, unit) | MachineKind::Component(_, unit) => unit,
            MachineKind::Value => unreachable!("a value is no unit"),
        }
    }

    /// A machine component's parameters, after the component itself.
    pub(in crate::lower) fn parameters(&self, component: ComponentId, unit: UnitId) -> Selection {
        let mut selection = self.program.units[unit]
            .selection
            .clone()
            .unwrap_or_default();
        selection
            .with
            .retain(|part| *part != Part::Component(component));
        selection.with.insert(0, Part::Component(component));
        selection
    }

    fn has_and_matches(&self, component: ComponentId, unit: UnitId, span: Span) -> Expr {
        selection::test(&self.parameters(component, unit), &build::self_entity(span))
            .expect("the list is not empty")
    }

    fn define_start(&mut self, instance: &Instance, component: ComponentId, unit: UnitId) {
        let span = instance.place.span;
        let is_ready = build::binary(
            self.has_and_matches(component, unit, span),
            Binary::And,
            self.is_new(instance, span),
        );
        let body = vec![build::when(
            is_ready,
            self.routine(instance, Routine::Start, instance.root),
        )];
        let draft = instance.draft(format!("try start {}", instance.name), span);
        self.program.components[component].start = Some(draft.define(self.program, body));
    }

    fn install_function(
        &mut self,
        instance: &Instance,
        resource: ResourceId,
        span: Span,
    ) -> FunctionId {
        let mut draft = instance.draft(format!("install {}", instance.name), span);
        let target = Target {
            state: instance.root,
            fresh: Vec::new(),
            values: Vec::new(),
            span,
        };
        let value = self.new_machine(&mut draft.locals, target);
        draft.define(
            self.program,
            vec![build::statement(
                StatementKind::Install { resource, value },
                span,
            )],
        )
    }

    fn boot_function(&mut self, instance: &Instance, span: Span) -> Option<FunctionId> {
        let path = super::path_through(self.program, instance.root);
        let body: Vec<_> = path
            .into_iter()
            .flat_map(|state| self.enter_alone(instance, state))
            .collect();
        let draft = instance.draft(format!("start {}", instance.name), span);
        (!body.is_empty()).then(|| draft.define(self.program, body))
    }
}
