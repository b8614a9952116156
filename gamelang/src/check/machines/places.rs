//! The places of states, as the checker needs them.

use crate::check::prelude::*;

impl Program {
    pub(in crate::check) fn state_owner(&self, state: StateId) -> Owner {
        Owner::Record(self.states[state].record)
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
                Some(PlaceExpr::value(build::binary(age, Binary::Multiply, dt)).place)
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
