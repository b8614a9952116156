//! What the program itself tells of states, and the places at which they are stored.

use crate::check::prelude::*;

/// Which states a path may pass through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Presence {
    Active,
    /// Active or suspended.
    Kept,
}

impl Program {
    /// The state, or the machine's root, whose record this is.
    pub(in crate::check) fn state_of(&self, ty: &Type) -> Option<StateId> {
        let Type::Record(record) = ty else {
            return None;
        };
        // Each state is made together with its record, so their ids ascend alike.
        let states = self.states.values().as_slice();
        let found = states.binary_search_by_key(record, |state| state.record);
        found.ok().map(StateId::new)
    }

    pub(in crate::check) fn machine_kind(&self, state: StateId) -> MachineKind {
        self.machines[self.states[state].machine].kind
    }

    /// The state's whole path, such as `Menu.Options`.
    pub(in crate::check) fn path_name(&self, state: StateId) -> &str {
        self.part_name(Part::State(state))
    }

    pub(in crate::check) fn state_type(&self, state: StateId) -> Type {
        Type::Record(self.states[state].record)
    }

    pub(in crate::check) fn state_owner(&self, state: StateId) -> Owner {
        Owner::Record(self.states[state].record)
    }

    /// From a machine's root to one of its states.
    pub(in crate::check) fn state_place(
        &self,
        root: Place,
        state: StateId,
        presence: Presence,
    ) -> Place {
        let path = self.state_path(state).into_iter().skip(1);
        path.fold(root, |place, child| {
            self.child_place(place, child, presence)
        })
    }

    /// From a state to its child.
    pub(super) fn child_place(&self, place: Place, child: StateId, presence: Presence) -> Place {
        let Some(parent) = self.states[child].parent.map(|it| &self.states[it]) else {
            return place;
        };
        let position = parent.children.partition_point(|it| *it < child);
        match (parent.layout.children, self.state_type(child)) {
            (Some(_), ty) if presence == Presence::Kept && parent.layout.covered.is_some() => {
                place.then(Step::Kept(position), ty)
            }
            (Some((field, children)), ty) => place
                .then(Step::Field(field), Type::Enum(children))
                .then(Step::Variant(position), ty),
            (None, _) => place,
        }
    }

    /// A state's `age` or `elapsed`, or a root's `progress`.
    pub(super) fn clock_place(&self, place: Place, state: StateId, name: &str) -> Option<Place> {
        let (layout, span) = (self.states[state].layout, place.span);
        match name {
            "age" => Some(place.then(Step::Field(layout.age), Type::Int)),
            "progress" => Some(place.then(Step::Field(layout.progress?), Type::Float.optional())),
            "elapsed" => {
                let age = place.then(Step::Field(layout.age), Type::Int).read();
                let age = build::unary(Unary::IntToFloat, age, Type::Float);
                let dt = build::builtin(Builtin::Dt, vec![], Type::Float, span);
                Some(PlaceExpr::value(build::binary(Binary::Multiply, age, dt)).place)
            }
            _ => None,
        }
    }

    /// The same place in a game-wide machine, but only while every state on the way is active.
    pub(super) fn while_active(&self, place: Place) -> Place {
        let Root::Resource(resource) = place.root else {
            return place;
        };
        let ty = Type::Record(self.resources[resource].record);
        let mut active = Place::new(place.root, ty, place.span);
        for step in place.steps {
            let ty = match (&step, &active.ty, self.state_of(&active.ty)) {
                (Step::Kept(position), _, Some(state)) => {
                    let child = self.states[state].children[*position];
                    active = self.child_place(active, child, Presence::Active);
                    continue;
                }
                (Step::Field(_), Type::Record(_), _) | (Step::Variant(_), Type::Enum(_), _) => {
                    self.step_type(&active.ty, &step)
                }
                _ => Type::Invalid,
            };
            active = active.then(step, ty);
        }
        active
    }
}
