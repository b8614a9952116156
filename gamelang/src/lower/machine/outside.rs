//! How the rest of the game reaches a machine: its passes, its start, `goto` and `add`.

use gamelang_builtins::Note;

use super::construct::take_parameters;
use super::emitter::{Emitter, Purpose};
use crate::lower::import::Import;
use crate::lower::passes::Passes;
use crate::lower::{Lowering, selection};
use crate::program::checked::*;

impl Lowering<'_> {
    pub(in crate::lower) fn machine_passes(&mut self, unit: UnitId, machine: MachineId) -> Passes {
        let declared = self.program.units[unit].clone();
        let parameters = self.parameters_of(machine);
        let mut emitter = self.emitter(machine);
        let (root, span) = (emitter.site.root, emitter.site.place.span);

        let (mut audience, mut install, mut enter) = (Audience::GameWide, None, None);
        let (mut before_step, mut before_event) = (Vec::new(), Vec::new());
        if let MachineKind::GameWide(resource, _) = emitter.site.kind {
            install = Some(emitter.install_function(resource));
            enter = emitter.boot_function();
        } else if let MachineKind::Component(component, _) = emitter.site.kind {
            emitter.program.components[component].start = Some(emitter.start_function(&parameters));
            let (filter, rest) = selection::split(emitter.program, &parameters);
            audience = Audience::Entities(filter);
            before_step
                .extend(selection::test(&rest, &build::self_entity(span)).map(build::require));
            before_event = [before_step.clone(), emitter.start_before_event()].concat();
        }
        let step = emitter.step_function(|it| {
            before_step.extend(declared.condition.as_ref().map(|condition| {
                let import = &mut Import::new(&condition.locals);
                build::require(it.member_code(root, import, &condition.value))
            }));
            before_step
        });
        let events = emitter.machines.hearing.events(root).into_iter();
        let hear = |event| (event, emitter.hear_function(event, before_event.clone()));
        let listeners = Vec::from_iter(events.map(hear));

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
            cancel: None,
            step: pass(step, declared.gate.clone()),
            listeners: (listeners.into_iter())
                .map(|(event, function)| (event, pass(function, declared.gate.clone())))
                .collect(),
        }
    }

    /// Queues a transition.
    pub(in crate::lower) fn goto(&mut self, target: Target, entity: Option<Expr>) -> StatementKind {
        let state = &self.program.states[target.state];
        let (machine, span) = (state.machine, state.header.span);
        let parameters = self.parameters_of(machine);
        let dropped = self.trace_dropped(machine, &parameters);
        let mut emitter = self.emitter(machine);
        let call = emitter.request("goto", target, entity, |it, target| {
            let mut body = dropped;
            if let Some(matches) = selection::test(&parameters, &build::self_entity(span)) {
                body.push(build::require(matches));
                body.extend(it.start());
            }
            let transition = Transition::To { target, over: None };
            [body, it.transition(it.site.root, transition, span)].concat()
        });
        let (moment, unit) = (Moment::Queue, self.unit_of(machine));
        StatementKind::Defer { moment, unit, call }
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
            let machine = self.program.states[target.state].machine;
            let (moment, unit) = (Moment::AfterUnit, self.unit_of(machine));
            let call = self.add_machine_now(component, target, entity);
            return StatementKind::Defer { moment, unit, call };
        }
        StatementKind::Add {
            component,
            value: self.constructor(locals).new_machine(target),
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
        let mut emitter = self.emitter(self.program.states[target.state].machine);
        emitter.request("add", target, Some(entity), |it, target| {
            let span = target.span;
            let add = StatementKind::Add {
                component,
                value: it.constructor().new_machine(target),
                entity: build::self_entity(span),
                timing: Timing::Now,
            };
            vec![build::statement(add, span)]
        })
    }

    /// A machine component's parameters, after the component itself. Other machines have none.
    pub(in crate::lower) fn parameters_of(&self, machine: MachineId) -> Selection {
        let MachineKind::Component(component, unit) = self.program.machines[machine].kind else {
            return Selection::default();
        };
        let mut selection = (self.program.units[unit].selection.clone()).unwrap_or_default();
        let own = Part::Component(component);
        selection.with.retain(|part| *part != own);
        selection.with.insert(0, own);
        selection
    }

    fn unit_of(&self, machine: MachineId) -> UnitId {
        let unit = self.program.machines[machine].kind.unit();
        unit.expect("a value is no unit")
    }
}

impl Emitter<'_> {
    /// A call, with the target's values, of the function whose body `write` gives. Requests that
    /// are alike but for their values share it.
    fn request(
        &mut self,
        verb: &'static str,
        mut target: Target,
        entity: Option<Expr>,
        write: impl FnOnce(&mut Self, Target) -> Vec<Statement>,
    ) -> Call {
        // So its faults point at the state, rather than at one caller.
        let (state, span) = (target.state, self.program.states[target.state].header.span);
        target.span = span;
        let (purpose, arguments) = Purpose::request(verb, &target);
        let function = self.once(purpose, state, |it| {
            it.define(it.name(verb, state), span, |it| {
                take_parameters(it.program, &mut it.draft, &mut target);
                write(it, target)
            })
        });
        build::call(function, arguments, entity)
    }

    /// The start that a `spawn` or an `add` queues.
    fn start_function(&mut self, parameters: &Selection) -> FunctionId {
        let span = self.site.place.span;
        self.define(self.name("try start", self.site.root), span, |it| {
            let matches = selection::test(parameters, &build::self_entity(span));
            Vec::from_iter(matches.map(|test| build::when(test, it.start())))
        })
    }

    /// A component hears nothing from before its queued start. None is queued for one that came
    /// from the host or a load, which starts here.
    fn start_before_event(&mut self) -> Vec<Statement> {
        let (name, span) = (self.program.path_name(self.site.root), self.site.place.span);
        let reason = format!("`machine {name}` has not started yet");
        let mut refusal = self.trace_plainly(Note::Refusal, &reason, span);
        refusal.push(build::return_with(None, span));
        let own = vec![build::self_entity(span)];
        let is_early = build::builtin(Builtin::StartQueued, own, Type::Boolean, span);
        [vec![build::when(is_early, refusal)], self.start()].concat()
    }

    fn install_function(&mut self, resource: ResourceId) -> FunctionId {
        let (root, span) = (self.site.root, self.site.place.span);
        self.define(self.name("install", root), span, |it| {
            let value = it.constructor().new_machine(Target::plain(root, span));
            let install = StatementKind::Install { resource, value };
            vec![build::statement(install, span)]
        })
    }

    fn boot_function(&mut self) -> Option<FunctionId> {
        let (root, span) = (self.site.root, self.site.place.span);
        let (draft, body) = self.write(self.name("start", root), span, |it| {
            let path = it.program.path_through(root).into_iter();
            Vec::from_iter(path.flat_map(|state| it.enter_alone(state)))
        });
        (!body.is_empty()).then(|| draft.define(self.program, body))
    }
}
