//! Makes a function of a rule that is passed to a function. What the rule uses of the code around it
//! becomes further parameters, so no value ever holds code.

use super::specialise::Specialiser;
use crate::check::prelude::*;

/// The function of each rule in a template, by its place, the template's types and all that it
/// calls. So a function that passes a new rule to itself has only one more instance.
pub(super) type Lifted = HashMap<(Span, Vec<Type>, Vec<FunctionId>), FunctionId>;

#[derive(Clone)]
pub(super) struct Closure {
    pub function: FunctionId,
    /// The arguments that follow the rule's own.
    pub captures: Vec<Argument>,
}

impl Closure {
    /// A variable is passed as `mut`, since it may change while the rule is held.
    pub fn capture(locals: &Locals, local: LocalId) -> Argument {
        let place = build::local(locals, local, locals[local].span);
        match locals[local].mutable {
            true => Argument::Place(place),
            false => Argument::Value(place.read()),
        }
    }
}

impl Specialiser<'_, '_, '_> {
    pub fn lift(&mut self, name: String, parameters: &[LocalId], mut value: Expr) -> Closure {
        let mut states = self.detach_from_machine(&mut value);
        let outer = &self.body.scopes.locals;
        let mut draft = build::Draft::new(name, value.span);
        draft.has_self = value.expressions().any(Expr::is_self);
        let declared = HashSet::<_>::from_iter(value.nodes().flat_map(Node::declared));
        let (mut renamed, mut captures) = (HashMap::new(), Vec::new());
        for local in parameters.iter().copied().chain(value.locals()) {
            renamed.entry(local).or_insert_with(|| {
                let own = draft.locals.push(outer[local].clone());
                if !declared.contains(&local) {
                    draft.parameters.push(own);
                }
                if draft.parameters.len() > parameters.len() + captures.len() {
                    let state = states.remove(&local);
                    captures.push(state.unwrap_or_else(|| Closure::capture(outer, local)));
                }
                own
            });
        }
        value.edit(|node| {
            if let NodeMut::Local(local) = node {
                *local = renamed[local];
            }
        });
        let checker = &mut *self.body.checker;
        let called = value.calls().map(|it| it.function).collect();
        let key = (value.span, self.with.arguments.clone(), called);
        let define = || match value.ty.clone() {
            Type::Nothing => draft.define(&mut checker.program, vec![build::evaluate(value)]),
            ty => draft.define_giving(&mut checker.program, ty, build::giving(value)),
        };
        let function = *(checker.generics.functions.lifted.entry(key)).or_insert_with(define);
        checker.program.functions[function].is_rule = true;
        Closure { function, captures }
    }

    /// Only a machine's own code can name its fields. So each that the rule uses becomes a local,
    /// and this gives the argument for it.
    fn detach_from_machine(&mut self, value: &mut Expr) -> HashMap<LocalId, Argument> {
        let is_own = |place: &Place| matches!(place.root, Root::Sugar(OwnMachine));
        let begins = |place: &Place, start: &Place| {
            let mut pairs = place.steps.iter().zip(&start.steps);
            is_own(place) && start.steps.len() <= place.steps.len() && pairs.all(is_same)
        };
        let (scopes, program) = (&mut self.body.scopes, &self.body.checker.program);
        let mut named = Vec::from_iter(
            scopes
                .places()
                .filter(|it| is_own(&it.1.place))
                .map(|(name, it)| (name.to_owned(), it.clone())),
        );
        // A field comes before its state, and of two names for one place the order is fixed.
        named.sort_by_key(|(name, it)| (std::cmp::Reverse(it.place.steps.len()), name.clone()));
        let mut arguments = HashMap::new();
        for (
            name,
            PlaceExpr {
                place: start,
                read_only,
            },
        ) in named
        {
            let uses = Vec::from_iter(
                value
                    .places()
                    .filter(|it| begins(it.0, &start))
                    .map(|it| it.1),
            );
            if uses.is_empty() {
                continue;
            }
            let may_change = self.body.context.kind == CodeKind::Unit
                && read_only.is_none()
                && program.state_of(&start.ty).is_none();
            let local = scopes.hidden_local(&name, start.ty.clone(), start.span);
            scopes.locals[local].mutable = may_change || uses.contains(&Usage::Write);
            value.edit(|node| match node {
                NodeMut::Place(place, _) if begins(place, &start) => {
                    place.root = Root::Local(local);
                    place.steps.drain(..start.steps.len());
                }
                _ => {}
            });
            let argument = match scopes.locals[local].mutable {
                true => Argument::Place(start),
                false => Argument::Value(start.read()),
            };
            arguments.insert(local, argument);
        }
        // What has no name is the `age` in an `elapsed`.
        value.edit(|node| match node {
            NodeMut::Place(place, _) if is_own(place) => {
                let local = scopes.hidden_local("age", place.ty.clone(), place.span);
                let own = std::mem::replace(place, scopes.local_place(local, place.span));
                arguments.insert(local, Argument::Value(own.read()));
            }
            _ => {}
        });
        arguments
    }
}

fn is_same(steps: (&Step, &Step)) -> bool {
    match steps {
        (Step::Field(one), Step::Field(other))
        | (Step::Variant(one), Step::Variant(other))
        | (Step::Kept(one), Step::Kept(other)) => one == other,
        _ => false,
    }
}
