//! A `script` member becomes a field of its state, and the `update`, `event` and `exit` members
//! that run it.

use std::collections::HashMap;
use std::mem;

use super::graph::Source;
use super::outline::{FRAME, lend};
use super::plan::Plan;
use super::survey::Needs;
use super::trace::Subject;
use super::{Cue, ENDED, Owner, START, Scripts, contain, fits, frames, invoke, is_at};
use crate::lower::{add_field, bodies, selection};
use crate::program::build::Draft;
use crate::program::checked::*;

/// The code that cancels a member. Without `defer`s it only tells of that, if the program is traced.
struct Cancellation {
    exit: Option<Member>,
    /// For when its entity dies, or loses the machine.
    loss: Vec<Statement>,
    has_defers: bool,
}

impl Scripts<'_> {
    pub(super) fn members(&mut self) {
        let mut cancellations = HashMap::<_, Vec<_>>::new();
        // A state's id is above those of the states around it.
        for state in self.program.states.ids() {
            let (mut members, mut exits, mut count) = (Vec::new(), Vec::new(), 0);
            let mut losses = [Vec::new(), Vec::new()];
            for member in mem::take(&mut self.program.states[state].members) {
                if !matches!(member.trigger, Trigger::Script(_)) {
                    members.push(member);
                    continue;
                }
                count += 1;
                let cancellation = self.member(state, count, member, &mut members);
                exits.extend(cancellation.exit);
                losses[usize::from(cancellation.has_defers)].extend(cancellation.loss);
            }
            if let MachineKind::Component(..) = self.program.machine_kind(state) {
                let machine = self.program.states[state].machine;
                for (has_defers, code) in [false, true].into_iter().zip(losses) {
                    let states = cancellations.entry((machine, has_defers)).or_default();
                    states.extend((!code.is_empty()).then_some((state, code)));
                }
            }
            members.splice(..0, exits);
            self.program.states[state].members = members;
        }
        for machine in self.program.machines.ids() {
            for has_defers in [false, true] {
                let states = cancellations.remove(&(machine, has_defers));
                if let Some(states) = states.filter(|it| !it.is_empty()) {
                    self.cancel_with_entity(machine, states, has_defers);
                }
            }
        }
    }

    /// Adds the members that run a script.
    fn member(
        &mut self,
        state: StateId,
        number: usize,
        member: Member,
        members: &mut Vec<Member>,
    ) -> Cancellation {
        let (Trigger::Script(lines), mut locals, span) =
            (member.trigger, member.locals, member.span)
        else {
            unreachable!("it is a script");
        };
        let (program, machine) = (&*self.program, self.program.states[state].machine);
        let (record, age) = (
            program.states[state].record,
            program.states[state].layout.age,
        );
        let name = match number {
            1 => "script".to_owned(),
            _ => format!("script {number}"),
        };
        let header = Header::synthetic("", span);
        let needs = Needs::of(&member.action, |it| Some(&self.compiled.get(&it)?.needs));
        self.owner = Owner {
            header: header
                .named_after(&program.records[record].header, |it| format!("{it} {name}")),
            machine: Some(machine),
            needs: needs.clone(),
            ..Owner::default()
        };
        let root = program.state_type(program.machines[machine].root);
        let root = Place::new(Root::Sugar(OwnMachine), root, span);
        let own = program.state_place(root, state, Presence::Kept);
        let source = Source {
            body: member.action,
            parameters: Vec::new(),
            result: None,
            lines: Some(lines),
            around: Vec::new(),
        };
        let plan = Plan::of(self, &mut locals, source);
        let start = frames::variant(self.program, plan.strands[0].frame, START, Vec::new(), span);
        let field = add_field(
            &mut self.program.records[record],
            Header::synthetic(name, span),
            start,
        );
        let frame = own.clone().then(Step::Field(field), plan.frame_type());

        let is_component = matches!(self.program.machine_kind(state), MachineKind::Component(..));
        let subject = Subject {
            name: self.owner.header.name.replace(" script", ""),
            entity: is_component.then(|| build::self_entity(span)),
            frame: frame.clone(),
            span,
        };
        let fault = Vec::from_iter(self.trace(&subject, "faults"));

        let (local, lent) = build::variable(&mut locals, FRAME, plan.frame_type(), span);
        let places = HashMap::from([(local, frame.clone())]);
        let cancel = plan.cancel(self, &mut locals, lent.clone());
        let cancel = cancel.map(|it| self.outline("cancel", &locals, build::block(it)));
        let resume = build::block(plan.resume(self, &mut locals, lent.clone()));
        let resume = self.outline("resume", &locals, resume);
        let resume = if cancel.is_none() && needs.events.is_empty() {
            contain(
                lend(resume, &places),
                [fault, vec![frames::end(frame.clone())]].concat(),
                span,
            )
        } else {
            let recovery =
                (cancel.clone()).map_or_else(|| frames::end(lent), |it| invoke(it, span));
            let run = build::block(vec![contain(
                resume,
                [fault, vec![recovery]].concat(),
                span,
            )]);
            invoke(lend(self.outline("run", &locals, run), &places), span)
        };
        let cancel = cancel.map(|it| invoke(lend(it, &places), span));
        let transitions = Vec::from_iter(plan.leave(self, &mut locals, frame.clone()));
        let now = own.then(Step::Field(age), Type::Int).read();

        let step = self.cue(Cue::Step, None, span);
        let step = self.open(plan.context, &needs, now.clone(), step);
        let told = (plan.context, &needs);
        let turn = self.trace_turn(
            &subject,
            told,
            (now.clone(), None),
            resume.clone(),
            &mut locals,
        );
        let mut ways = vec![(Trigger::Update, [step, turn, transitions.clone()].concat())];
        let mut offers = HashMap::new();
        for &event in &needs.events {
            let ty = Type::Record(self.program.events[event].record);
            let (binding, heard) = build::fresh(&mut locals, "event", ty, span);
            let cue = self.cue(Cue::Event(event), Some(heard), span);
            // All events share one function, unless a trace must name them.
            let key = self.program.is_traced.then_some(event);
            let mut offer = offers.get(&key).cloned().unwrap_or_else(|| {
                let (_, cue) = build::fresh(&mut locals, "heard", cue.ty.clone(), span);
                let mut code = self.open(plan.context, &needs, now.clone(), cue);
                let moment = (now.clone(), Some(event));
                code.extend(self.trace_turn(&subject, told, moment, resume.clone(), &mut locals));
                let mut refusal = Vec::new();
                if self.program.is_traced {
                    refusal = self.trace_refusal(&subject, event, &mut locals);
                }
                refusal.push(build::return_with(Some(build::boolean(false, span)), span));
                code.insert(
                    0,
                    build::when(is_at(frame.clone(), [START, ENDED]), refusal),
                );
                let passed = build::read(&locals, plan.context.passed, span);
                let is_taken = build::compare(passed, Binary::Greater, build::int(0, span));
                self.outline("offer to", &locals, build::block_giving(code, is_taken))
            });
            offers.insert(key, offer.clone());
            for (_, argument) in &mut offer.arguments {
                match argument {
                    Argument::Value(it) if it.ty == cue.ty => *it = cue.clone(),
                    _ => {}
                }
            }
            let guard = Some(Expr::new(ExprKind::Call(offer), Type::Boolean, span));
            let trigger = Trigger::Event {
                event,
                binding,
                guard,
            };
            ways.push((trigger, transitions.clone()));
        }
        let member = |(trigger, action)| Member {
            locals: locals.clone(),
            trigger,
            timer: None,
            action: build::block(action),
            span,
        };
        members.extend(ways.into_iter().map(member));
        let told = |why| Vec::from_iter(self.trace_cancel(&subject, why));
        let exit = [told("its state exits"), Vec::from_iter(cancel.clone())].concat();
        let mut loss = told("its entity has died");
        if !loss.is_empty() {
            let lives = build::method(Builtin::Alive, build::self_entity(span), Type::Boolean);
            loss = build::choose(vec![(lives, told("its entity loses the machine"))], loss);
        }
        loss.extend(cancel.clone());
        Cancellation {
            exit: (!exit.is_empty()).then(|| member((Trigger::Exit, exit))),
            loss,
            has_defers: cancel.is_some(),
        }
    }

    /// Cancels the scripts of a machine component when its entity dies, or loses it.
    fn cancel_with_entity(
        &mut self,
        machine: MachineId,
        states: Vec<(StateId, Vec<Statement>)>,
        has_defers: bool,
    ) {
        let program = &mut *self.program;
        let Machine { header, kind, .. } = program.machines[machine].clone();
        let (MachineKind::Component(component, unit), span) = (kind, header.span) else {
            unreachable!("it is a component");
        };
        // What only tells of it leaves the frames as they are, and so must run just once.
        let (verb, signal) = match has_defers {
            true => ("cancel", Signal::Cancel),
            false => ("trace", Signal::Cleanup),
        };
        let name = |it: &str| format!("{verb} scripts of {it}");
        let own = build::component(program, build::self_entity(span), component);
        let cancel = states.into_iter().rev().map(|(state, mut code)| {
            code.edit(|node| match node {
                NodeMut::Place(place, _) if matches!(place.root, Root::Sugar(OwnMachine)) => {
                    place.root = own.root.clone();
                }
                _ => {}
            });
            let is_there = build::exists(program.state_place(own.clone(), state, Presence::Kept));
            build::when(is_there, code)
        });
        let (mut draft, cancel) = (Draft::new(name(&header.name), span), cancel.collect());
        draft.has_self = true;
        let cancel = draft.define(program, cancel);
        let handler = Header::synthetic("", span).named_after(&header, name);
        program.units.push(Unit {
            selection: Some(Selection {
                with: vec![Part::Component(component)],
                without: Vec::new(),
            }),
            ..Unit::new(handler, UnitKind::Handler(signal, cancel))
        });

        // A turn of the entity's own would be dropped if it were dead by then.
        let mut draft = Draft::new(format!("lose and {verb} {}", header.name), span);
        let entity = draft.parameter("entity", Type::ENTITY);
        let call = build::call(
            cancel,
            Vec::new(),
            Some(build::read(&draft.locals, entity, span)),
        );
        let lose = draft.define(program, vec![invoke(call, span)]);
        let is_it =
            |part: &Part| selection::choices(program, *part).contains(&Part::Component(component));
        let parts = program
            .traits
            .ids()
            .map(Part::Trait)
            .chain([Part::Component(component)]);
        let parts = Vec::from_iter(parts.filter(is_it));
        for (locals, body) in bodies(program) {
            body.edit(|node| {
                let NodeMut::Statement(statement) = node else {
                    return;
                };
                match &statement.kind {
                    StatementKind::Sugar(SugarStatement::Detach { part, .. })
                        if parts.contains(part) => {}
                    StatementKind::Sugar(SugarStatement::Attach { attachment, .. })
                        if attachment.component() == component => {}
                    _ => return,
                }
                let (mut code, span) = (Vec::new(), statement.span);
                let mut operands = NodeMut::Statement(statement).operands();
                for operand in operands.iter_mut().filter(|it| !it.is_self()) {
                    build::hoist(operand, "operand", locals, &mut code);
                }
                let entity = Vec::from_iter(operands.pop().map(|it| it.clone()));
                let (moment, call) = (Moment::AfterUnit, build::call(lose, entity, None));
                code.push(build::statement(
                    StatementKind::Defer { moment, unit, call },
                    span,
                ));
                code.push(statement.clone());
                *statement = build::scope(code, span);
            });
        }
    }
}

/// Whether all the scripts of a state have ended.
pub fn finished(program: &Program, state: Expr) -> Expr {
    let is_frame =
        |ty: &Type| (program.scripts.iter()).any(|it| *ty == Type::Enum(it.strands[0].frame));
    let fields = program.fields_of(&state.ty).into_iter().enumerate();
    let fields = Vec::from_iter(fields.filter(|(_, it)| is_frame(&it.ty)));
    if let (ExprKind::Read(place), [(index, only)]) = (&state.kind, &fields[..]) {
        return is_at(
            place.clone().then(Step::Field(*index), only.ty.clone()),
            [ENDED],
        );
    }
    let ended = fields
        .iter()
        .map(|it| (it.0, Pattern::Variant(ENDED, Vec::new())));
    fits(state, Pattern::Record(ended.collect()))
}
