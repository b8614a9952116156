//! Builds the states that are about to be entered, as one value.

use std::collections::HashMap;

use gamelang_builtins::maths;

use super::redirect::Redirect;
use super::{Machines, Slot, path_name, path_through, variant_of};
use crate::lower::import::Import;
use crate::lower::sequence::Sequence;
use crate::lower::{Locals, Lowering, build};
use crate::program::checked::{
    Builtin, Expr, ExprKind, Failure, Fragment, LocalId, Place, Program, StateId, Statement,
    Target, Trigger, Type,
};
use crate::program::visit::Rewrite;
use crate::source::Span;

/// Writes the values of states.
pub struct Constructor<'a> {
    pub(super) program: &'a Program,
    pub(super) machines: &'a Machines,
}

impl Lowering<'_> {
    pub(in crate::lower) fn constructor(&self) -> Constructor<'_> {
        Constructor {
            program: self.program,
            machines: &self.machines,
        }
    }
}

impl Constructor<'_> {
    /// A whole machine, in the states that the target chooses.
    pub fn new_machine(&self, locals: &mut Locals, target: Target) -> Expr {
        let mut values = Sequence::default();
        let target = self.hold_target(&mut values, locals, target);
        let mut machine = self.first_states(&mut values, locals, &target);
        build::after(values.fold_into(&mut machine, &[], locals), machine)
    }

    /// Evaluates a target's written values, and gives a target that only reads them.
    pub fn hold_target(
        &self,
        values: &mut Sequence,
        locals: &mut Locals,
        mut target: Target,
    ) -> Target {
        for (state, field, value) in &mut target.values {
            *value = values.hold(locals, self.field_name(*state, *field), build::take(value));
        }
        target
    }

    /// Whether a machine component can be built for this target only once its entity is there.
    pub fn needs_entity(&self, target: &Target) -> bool {
        path_through(self.program, target.state)
            .into_iter()
            .any(|state| {
                let defaults = self.unwritten(state, target).map(Slot::Default);
                let mut slots = defaults.chain([Slot::Durations]);
                slots.any(|slot| self.machines.need_entity.contains(&(state, slot)))
            })
    }

    /// The root record of a new machine, for a target that is held.
    pub fn first_states(
        &self,
        values: &mut Sequence,
        locals: &mut Locals,
        target: &Target,
    ) -> Expr {
        let root = self.program.state_path(target.state)[0];
        self.construct(values, locals, None, root, target)
            .unwrap_or_else(|fault| {
                build::failing(
                    vec![*fault],
                    Type::Record(self.program.states[root].record),
                    target.span,
                )
            })
    }

    /// The record of `outermost` with all that is entered inside it, for a target that is held.
    /// `root` is where the states around it are. The error is the fault for a state that lacks a value.
    pub(super) fn construct(
        &self,
        values: &mut Sequence,
        locals: &mut Locals,
        root: Option<&Place>,
        outermost: StateId,
        target: &Target,
    ) -> Result<Expr, Box<Statement>> {
        let program = self.program;
        let path = path_through(program, target.state);
        let stored = program.state_path(outermost).len() - 1;
        for &state in &path[stored..] {
            if self
                .unwritten(state, target)
                .any(|field| program.states[state].defaults[field].is_none())
            {
                let name = path_name(program, state);
                return Err(Box::new(build::fail(
                    Failure::InactiveState,
                    name,
                    target.span,
                )));
            }
        }

        // The fields in the order computed, which lets most of them fold into the records.
        let mut computed: Vec<((StateId, usize), LocalId)> = Vec::new();
        for (state, field, value) in &target.values {
            let local = values.push(locals, self.field_name(*state, *field), value.clone());
            computed.push(((*state, *field), local));
        }
        for &state in &path[stored..] {
            for (field, fragment) in self.computed_fields(state, target) {
                let mut value = Import::new(&fragment.locals).expr(&fragment.value, locals);
                let fields: &HashMap<_, _> = &computed.iter().copied().collect();
                Redirect {
                    program,
                    root,
                    path: &path,
                    stored,
                    fields,
                }
                .expr(&mut value);
                if field >= program.states[state].defaults.len() {
                    value = at_least_one(program, value);
                }
                computed.push((
                    (state, field),
                    values.push(locals, self.field_name(state, field), value),
                ));
            }
        }

        let mut inner = None;
        for &state in path[stored..].iter().rev() {
            let own = computed.iter().filter(|((owner, _), _)| *owner == state);
            let fields = own.map(|((_, field), local)| {
                (*field, build::local(locals, *local, target.span).read())
            });
            inner = Some((
                state,
                self.record(state, fields.collect(), inner, target.span),
            ));
        }
        Ok(inner.expect("a state is entered").1)
    }

    /// A state's record as a variant of its parent's enum.
    pub(super) fn as_child(&self, state: StateId, record: Expr) -> Expr {
        let parent = &self.program.states[super::parent_of(self.program, state)];
        let (_, children) = parent.layout.children.expect("it is a parent");
        let span = record.span;
        let kind = ExprKind::Variant(variant_of(self.program, state), vec![(0, record)]);
        Expr::new(kind, Type::Enum(children), span)
    }

    pub(super) fn field_name(&self, state: StateId, field: usize) -> &str {
        &self.program.records[self.program.states[state].record].fields[field]
            .header
            .name
    }

    /// The state's own fields for which the target has no value.
    fn unwritten(&self, state: StateId, target: &Target) -> impl Iterator<Item = usize> {
        (0..self.program.states[state].defaults.len()).filter(move |field| {
            !target
                .values
                .iter()
                .any(|(owner, written, _)| (*owner, written) == (state, field))
        })
    }

    /// The defaults that the target needs of a state, and then its durations.
    fn computed_fields(&self, id: StateId, target: &Target) -> Vec<(usize, &Fragment)> {
        let state = &self.program.states[id];
        let defaults = self
            .unwritten(id, target)
            .filter_map(|field| Some((field, state.defaults[field].as_ref()?)));
        let durations = state
            .members
            .iter()
            .enumerate()
            .filter_map(|(index, member)| {
                let (Trigger::After(duration) | Trigger::Every(duration)) = &member.trigger else {
                    return None;
                };
                Some((*self.machines.hidden[id].durations.get(&index)?, duration))
            });
        defaults.chain(durations).collect()
    }

    /// Completes a state's record, from its computed fields and its child's record.
    fn record(
        &self,
        id: StateId,
        mut fields: Vec<(usize, Expr)>,
        child: Option<(StateId, Expr)>,
        span: Span,
    ) -> Expr {
        let state = &self.program.states[id];
        if let Some(((field, _), (child, record))) = state.layout.children.zip(child) {
            fields.push((field, self.as_child(child, record)));
        }
        for (index, field) in self.program.records[state.record].fields.iter().enumerate() {
            let kind = match &field.default {
                _ if fields.iter().any(|(given, _)| *given == index) => continue,
                _ if index == state.layout.age => ExprKind::Int(0),
                _ if Some(index) == state.layout.covered => ExprKind::List(Vec::new()),
                _ if Some(index) == state.layout.progress => ExprKind::Null,
                default => default.clone().expect("a hidden field has a default").kind,
            };
            fields.push((index, Expr::new(kind, field.ty.clone(), span)));
        }
        Expr::new(ExprKind::Record(fields), Type::Record(state.record), span)
    }
}

/// A duration is at least one tick.
pub fn at_least_one(program: &Program, ticks: Expr) -> Expr {
    let span = ticks.span;
    let counted = |seconds| {
        let ticks = maths::seconds_to_ticks(seconds, program.settings.tick_rate);
        build::int(ticks, span)
    };
    match &ticks.kind {
        ExprKind::Int(ticks) => build::int(1.max(*ticks), span),
        ExprKind::Builtin(Builtin::SecondsToTicks, seconds) => match &seconds[0].kind {
            ExprKind::Float(seconds) => counted(*seconds),
            _ => ticks,
        },
        ExprKind::Builtin(Builtin::SecondsToPeriod, _) => ticks,
        _ => build::builtin(
            Builtin::Max,
            vec![ticks, build::int(1, span)],
            Type::Int,
            span,
        ),
    }
}
