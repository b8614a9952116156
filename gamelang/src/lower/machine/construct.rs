//! Builds the states that are about to be entered, as one value.

use gamelang_builtins::maths;

use super::dependence::first_values;
use super::emitter::Purpose;
use super::redirect::Redirect;
use super::{Machines, parent_of};
use crate::lower::Lowering;
use crate::lower::import::Import;
use crate::lower::sequence::Sequence;
use crate::program::build::Draft;
use crate::program::checked::*;
use crate::program::visit::Rewrite;

/// Writes the values of states, for a function with these locals.
pub struct Constructor<'a> {
    pub(super) program: &'a Program,
    pub(super) machines: &'a Machines,
    pub(super) locals: &'a mut Locals,
    /// Where the machine is, unless all of it is being built.
    pub(super) root: Option<&'a Place>,
}

impl Lowering<'_> {
    pub(in crate::lower) fn constructor<'a>(&'a self, locals: &'a mut Locals) -> Constructor<'a> {
        Constructor {
            program: self.program,
            machines: &self.machines,
            locals,
            root: None,
        }
    }

    /// A call that builds a value of a `machine type`. There is none if its defaults make calls of
    /// their own, which could lead back here, and then count this one as recursion.
    pub(in crate::lower) fn constructor_call(&mut self, target: &Target) -> Option<Call> {
        let (path, mut target) = (self.program.path_through(target.state), target.clone());
        let makes_calls = first_values(self.program, path[0])
            .filter(|((state, _), _)| path.contains(state))
            .flat_map(|(_, value)| value.expressions())
            .any(|it| matches!(it.kind, ExprKind::Call(_) | ExprKind::Sugar(_)));
        if makes_calls || lacking_values(self.program, &path, &target).is_some() {
            return None;
        }
        let (purpose, arguments) = Purpose::request("new", &target);
        let key = (purpose, target.state);
        if !self.machines.functions.contains_key(&key) {
            let name = format!("new {}", self.program.path_name(target.state));
            let mut draft = Draft::new(name, self.program.states[target.state].header.span);
            take_parameters(self.program, &mut draft, &mut target);
            let value = self.constructor(&mut draft.locals).new_machine(target);
            let function =
                draft.define_giving(self.program, value.ty.clone(), build::giving(value));
            self.machines.functions.insert(key.clone(), function);
        }
        Some(build::call(self.machines.functions[&key], arguments, None))
    }

    /// Whether a machine component can be built for this target only once its entity is there.
    pub(in crate::lower) fn needs_entity(&self, target: &Target) -> bool {
        (self.program.path_through(target.state).into_iter()).any(|state| {
            let needs = |field| self.machines.need_entity.contains(&(state, field));
            needs(None) || unwritten(self.program, state, target).map(Some).any(needs)
        })
    }
}

impl Constructor<'_> {
    /// A whole machine, in the states that the target chooses.
    pub fn new_machine(&mut self, target: Target) -> Expr {
        let mut values = Sequence::default();
        let target = self.hold_target(&mut values, target);
        let mut machine = self.first_states(&mut values, &target);
        build::after(values.fold_into(&mut machine, &[], self.locals), machine)
    }

    /// Evaluates a target's written values, and gives a target that only reads them.
    pub fn hold_target(&mut self, values: &mut Sequence, mut target: Target) -> Target {
        for (state, field, value) in &mut target.values {
            let name = field_name(self.program, *state, *field);
            *value = values.hold(self.locals, name, build::take(value));
        }
        target
    }

    /// The root record of a new machine, for a target that is held.
    pub fn first_states(&mut self, values: &mut Sequence, target: &Target) -> Expr {
        let root = self.program.state_path(target.state)[0];
        let ty = self.program.state_type(root);
        (self.construct(values, root, target))
            .unwrap_or_else(|fault| build::failing(fault, ty, target.span))
    }

    /// `outermost` with all that is entered inside it, for a target that is held. Unless it is the
    /// root, it comes as a variant of its parent's enum. The error is the fault for a state that
    /// lacks a value.
    pub(super) fn construct(
        &mut self,
        values: &mut Sequence,
        outermost: StateId,
        target: &Target,
    ) -> Result<Expr, Vec<Statement>> {
        let (program, span) = (self.program, target.span);
        let path = &program.path_through(target.state);
        let stored = program.state_path(outermost).len() - 1;
        if let Some(state) = lacking_values(program, &path[stored..], target) {
            let name = program.path_name(state);
            return Err(vec![build::fail(Failure::InactiveState, name, span)]);
        }

        // The fields in the order computed, which lets most of them fold into the records.
        let mut computed = Vec::new();
        for (state, field, value) in &target.values {
            let name = field_name(program, *state, *field);
            let local = values.push(self.locals, name, value.clone());
            computed.push((*state, *field, local));
        }
        for &id in &path[stored..] {
            let state = &program.states[id];
            let defaults =
                unwritten(program, id, target).map(|it| (it, state.defaults[it].as_ref()));
            let durations = self.machines.hidden[id].durations.iter();
            let durations =
                durations.map(|(at, field)| (*field, state.members[*at].trigger.duration()));
            for (field, fragment) in defaults.chain(durations) {
                let fragment = fragment.expect("the field has a value");
                let mut value = Import::new(&fragment.locals).copy(&fragment.value, self.locals);
                let mut redirect = Redirect {
                    program,
                    root: self.root,
                    path,
                    stored,
                    computed: &computed,
                };
                redirect.expr(&mut value);
                if field >= state.defaults.len() {
                    value = at_least_one(program, value);
                }
                let name = field_name(program, id, field);
                computed.push((id, field, values.push(self.locals, name, value)));
            }
        }

        let nest = |child: Option<Expr>, id: &StateId| {
            let state = &program.states[*id];
            let own = computed.iter().filter(|(owner, ..)| owner == id);
            let read = |local| build::read(self.locals, local, span);
            let mut fields = Vec::from_iter(own.map(|(_, field, local)| (*field, read(*local))));
            fields.extend(state.layout.children.map(|(field, _)| field).zip(child));
            for (index, field) in program.records[state.record].fields.iter().enumerate() {
                if fields.iter().all(|(given, _)| *given != index) {
                    let default = field.default.clone().expect("a hidden field has a default");
                    fields.push((index, Expr { span, ..default }));
                }
            }
            let record = Expr::new(ExprKind::Record(fields), Type::Record(state.record), span);
            if state.parent.is_none() {
                return Some(record);
            }
            let (_, children) = program.states[parent_of(program, *id)].layout.children?;
            let child = ExprKind::Variant(program.variant_of(*id), vec![(0, record)]);
            Some(Expr::new(child, Type::Enum(children), span))
        };
        let outermost = path[stored..].iter().rev().fold(None, nest);
        Ok(outermost.expect("a state is entered"))
    }
}

/// Makes a parameter of each of the target's values.
pub fn take_parameters(program: &Program, draft: &mut Draft, target: &mut Target) {
    for (state, field, value) in &mut target.values {
        let parameter = draft.parameter(field_name(program, *state, *field), value.ty.clone());
        *value = build::read(&draft.locals, parameter, draft.header.span);
    }
}

pub fn field_name(program: &Program, state: StateId, field: usize) -> &str {
    &program.state_field(state, field).header.name
}

/// The first of the states with a field that gets no value from the target or from a default.
fn lacking_values(program: &Program, states: &[StateId], target: &Target) -> Option<StateId> {
    states.iter().copied().find(|state| {
        unwritten(program, *state, target).any(|it| program.states[*state].defaults[it].is_none())
    })
}

/// The state's own fields for which the target has no value.
fn unwritten(program: &Program, state: StateId, target: &Target) -> impl Iterator<Item = usize> {
    (0..program.states[state].defaults.len()).filter(move |field| !target.gives(state, *field))
}

/// A duration is at least one tick.
pub fn at_least_one(program: &Program, ticks: Expr) -> Expr {
    let (span, rate) = (ticks.span, program.settings.tick_rate);
    match &ticks.kind {
        ExprKind::Int(ticks) => build::int(1.max(*ticks), span),
        ExprKind::Builtin(Builtin::SecondsToTicks, seconds) => match seconds[0].kind {
            ExprKind::Float(seconds) => build::int(maths::seconds_to_ticks(seconds, rate), span),
            _ => ticks,
        },
        ExprKind::Builtin(Builtin::SecondsToPeriod, _) => ticks,
        _ => {
            let operands = vec![ticks, build::int(1, span)];
            build::builtin(Builtin::Max, operands, Type::Int, span)
        }
    }
}
