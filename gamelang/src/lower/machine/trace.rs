//! Tracing of transitions. Each is told once it can no longer be cancelled, before any `exit` runs.

use gamelang_builtins::Note;

use super::{Instance, active_child, path_through, variant_of};
use crate::lower::{Locals, Lowering, build, trace};
use crate::program::checked::{
    Binary, Builtin, Expr, ExprKind, Place, Program, StateId, Statement, Step, Type,
};
use crate::source::Span;

/// Each of these gives nothing unless the program is traced.
impl Lowering<'_> {
    pub(super) fn trace_move(
        &mut self,
        instance: &Instance,
        target: StateId,
        over: Option<&Expr>,
        span: Span,
    ) -> Option<Statement> {
        if !self.program.is_traced {
            return None;
        }
        let innermost = path_through(self.program, target).pop()?;
        let name = instance.name_of(self.program, innermost);
        let mut to = vec![build::string(&name, span)];
        if let Some(ticks) = over {
            let [over, unit] = [" over ", " ticks"].map(|text| build::string(text, span));
            to.extend([over, ticks.clone(), unit]);
        }
        Some(self.trace_transition(instance, to, span))
    }

    /// `-> back`, to the last of the children of `parent` in `covered`.
    pub(super) fn trace_back(
        &mut self,
        instance: &Instance,
        parent: StateId,
        covered: &Place,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        if !self.program.is_traced {
            return Vec::new();
        }
        let span = covered.span;
        let length = build::builtin(Builtin::Len, vec![covered.clone().read()], Type::Int, span);
        let last = build::binary(length, Binary::Subtract, build::int(1, span));
        let ty = instance.child(self.program, parent, span).ty;
        let top = covered.clone().then(Step::Index(last), ty);
        self.trace_stored(instance, parent, top.read(), locals)
    }

    /// A transition to the child of `parent` that `next` gives, which must have no effect.
    pub(super) fn trace_stored(
        &mut self,
        instance: &Instance,
        parent: StateId,
        next: Expr,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        if !self.program.is_traced {
            return Vec::new();
        }
        let (program, span) = (&*self.program, next.span);
        let local = build::declare(locals, "entered", next.ty.clone(), span);
        let to = innermost_name(program, instance, parent, span, &|child| {
            let record = Type::Record(program.states[child].record);
            build::local(locals, local, span)
                .then(Step::Variant(variant_of(program, child)), record)
        });
        vec![
            build::bind(local, next),
            self.trace_transition(instance, vec![to], span),
        ]
    }

    fn trace_transition(&mut self, instance: &Instance, to: Vec<Expr>, span: Span) -> Statement {
        let from = vec![self.state_name(instance, span), build::string(" -> ", span)];
        trace::note(Note::Transition, [from, to].concat(), span)
    }

    /// A call that gives the path of the machine's innermost active state.
    pub(super) fn state_name(&mut self, instance: &Instance, span: Span) -> Expr {
        let (program, place) = (&mut *self.program, &instance.place);
        let key = (instance.holders.clone(), instance.root);
        let function = *self.machines.state_names.entry(key).or_insert_with(|| {
            let name = innermost_name(program, instance, instance.root, place.span, &|child| {
                active_child(program, place.clone(), child)
            });
            instance
                .draft(format!("state of {}", instance.name), place.span)
                .define_giving(program, Type::String, build::block_giving(Vec::new(), name))
        });
        let call = instance.call(function, Vec::new(), span);
        Expr::new(ExprKind::Call(call), Type::String, span)
    }
}

/// The path of the innermost state in `state`, given the place that each child has if it is there.
fn innermost_name(
    program: &Program,
    instance: &Instance,
    state: StateId,
    span: Span,
    place_of: &dyn Fn(StateId) -> Place,
) -> Expr {
    let giving = |name| build::block_giving(Vec::new(), name);
    let branch = |child: &StateId| {
        let place = place_of(*child);
        let name = innermost_name(program, instance, *child, span, &|inner| {
            active_child(program, place.clone(), inner)
        });
        (build::exists(place), giving(name))
    };
    let branches: Vec<_> = program.states[state].children.iter().map(branch).collect();
    let own = build::string(&instance.name_of(program, state), span);
    if branches.is_empty() {
        return own;
    }
    let choice = ExprKind::If(branches, Some(giving(own)));
    Expr::new(choice, Type::String, span)
}
