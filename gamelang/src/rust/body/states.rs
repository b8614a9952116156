//! Looking up a state of a machine that lies in the game, in one call however deep it is.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use super::place::Purpose;
use super::value::{Access, Form, Needs, Value};
use crate::program::*;

impl Body<'_> {
    /// If the place lies in a machine that must be looked up: the innermost state that it begins
    /// with, and the number of steps to there.
    pub(super) fn leading_state(
        &self,
        place: &Place,
        wanted: Presence,
    ) -> Option<(StateId, usize)> {
        let program = self.generator.program;
        let machine = match place.root {
            Root::Resource(id) => match program.resources[id].kind {
                ResourceKind::Machine(machine) => machine,
                ResourceKind::Plain | ResourceKind::Host => return None,
            },
            Root::Component {
                component,
                buffer: Buffer::Current,
                ..
            } if self.lent(place).is_none() => program.components[component].machine?,
            _ => return None,
        };
        let (mut id, mut taken) = (program.machines[machine].root, 0);
        loop {
            let state = &program.states[id];
            let is_kept = wanted == Presence::Kept && state.layout.covered.is_some();
            let active = state.layout.children.map(|(field, _)| field);
            let (child, steps) = match place.steps[taken..] {
                [Step::Kept(child), ..] if is_kept => (child, 1),
                [Step::Field(field), Step::Variant(child), ..]
                    if !is_kept && active == Some(field) =>
                {
                    (child, 2)
                }
                _ => return Some((id, taken)),
            };
            (id, taken) = (state.children[child], taken + steps);
        }
    }

    /// A `Result` with a reference to the state. `handle` is the entity of a machine component.
    pub(super) fn state_lookup(
        &self,
        state: StateId,
        handle: Option<&Value>,
        purpose: Purpose,
    ) -> (Value, Type) {
        let state = &self.generator.program.states[state];
        let method = purpose.method(match (handle, state.parent) {
            (None, _) => "get_state",
            (_, None) => "get",
            _ => "state_of",
        });
        let access = purpose.pick(Needs::SHARED, Needs::EXCLUSIVE);
        let ty = Type::Record(state.record);
        let (name, entity) = (self.generator.ty(&ty), handle.map(Value::owned));
        let tokens = quote!(game.#method::<#name>(#entity));
        (self.value(tokens, &ty, access | Needs::of(handle)), ty)
    }

    /// Where a stored place begins, and how many of its steps lie behind that. `handle` is its
    /// entity, already evaluated, if it is a component that is not lent.
    pub(super) fn stored_start(
        &mut self,
        place: &Place,
        handle: Option<&Value>,
        purpose: Purpose,
    ) -> (Value, Type, usize) {
        let Some((state, taken)) = self.leading_state(place, Presence::Kept) else {
            let root = self.stored_root(place, handle, purpose);
            return (root, self.root_type(place), 0);
        };
        let (mut value, ty) = self.state_lookup(state, handle, purpose);
        value.tokens = self.or_fault(&value.tokens, place.span);
        value.needs |= Needs::FAULTS;
        (value.in_form(Form::Reference), ty, taken)
    }

    /// The place's entity, if it is a component that is not lent, to give to a method of `game`.
    pub(super) fn handle_of(&mut self, place: &Place, prelude: &mut TokenStream) -> Option<Value> {
        let entity = place.root.handle().filter(|_| self.lent(place).is_none())?;
        let handle = self.expr(entity);
        Some(match handle.needs.game {
            Access::Exclusive => self.hoist(&handle, "handle", prelude),
            _ => handle,
        })
    }
}
