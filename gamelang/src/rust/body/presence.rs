//! Asking whether a place is there.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Body;
use super::place::Purpose;
use super::value::{Needs, Value};
use crate::program::*;

impl Body<'_> {
    pub(super) fn exists(&mut self, place: &Place) -> Value {
        let mut prelude = TokenStream::new();
        let is_stored = matches!(place.root, Root::Component { .. } | Root::Resource(_));
        let is_at_hand =
            self.lent(place).is_some() || self.borrowed_start(place, Purpose::Read).is_some();
        let (tokens, needs) = if is_stored && !is_at_hand {
            let handle = self.handle_of(place, &mut prelude);
            let test = self.exists_in_game(place, handle.as_ref());
            (test, Needs::of(&handle) | Needs::SHARED)
        } else {
            let (root, ty, taken) = self.read_start(place);
            let root = root.closed();
            if !root.needs.is_inert() && !place.steps.iter().any(can_be_absent) {
                prelude = quote! { let _ = &#root; };
            }
            let test = self.reaches(root.tokens, &ty, &place.steps[taken..]);
            (test, root.needs)
        };
        self.value(tokens, &Type::Boolean, needs).after(prelude)
    }

    fn exists_in_game(&mut self, place: &Place, handle: Option<&Value>) -> TokenStream {
        let (generator, entity) = (self.generator, handle.map(Value::owned));
        let is_last = |taken: usize| !place.steps[taken..].iter().any(can_be_absent);
        if let Some((state, taken @ 1..)) = self.leading_state(place, Presence::Active)
            && is_last(taken)
        {
            let state = generator.ty(&Type::Record(generator.program.states[state].record));
            return match entity {
                Some(entity) => quote!(game.has_state::<#state>(#entity)),
                None => quote!(game.in_state::<#state>()),
            };
        }
        if let Some((state, taken @ 1..)) = self.leading_state(place, Presence::Kept) {
            let (found, ty) = self.state_lookup(state, handle, Purpose::Read);
            return self.holds(&found.tokens, "ok", &ty, &place.steps[taken..]);
        }
        let ty = self.root_type(place);
        let found = match place.root {
            Root::Component {
                component, buffer, ..
            } => {
                let column = generator.column_type((component, buffer));
                if is_last(0) {
                    return quote!(game.has::<#column>(#entity));
                }
                quote!(game.find::<#column>(#entity))
            }
            _ => {
                let resource = generator.ty(&ty);
                quote!(game.find_resource::<#resource>())
            }
        };
        self.holds(&found, "some", &ty, &place.steps)
    }

    /// Whether an `Option` is `some`, or a `Result` is `ok`, with a `ty` from which the steps lead
    /// somewhere.
    fn holds(&mut self, found: &TokenStream, case: &str, ty: &Type, steps: &[Step]) -> TokenStream {
        if !steps.iter().any(can_be_absent) {
            let test = format_ident!("is_{case}");
            return quote!(#found.#test());
        }
        self.scoped(|body| {
            let name = body.name_for(ty);
            let test = format_ident!("is_{case}_and");
            let rest = body.reaches(quote!(#name), ty, steps);
            quote!(#found.#test(|#name| #rest))
        })
    }

    /// A name for a value of the type, which for a state is the end of its path.
    pub(super) fn name_for(&mut self, ty: &Type) -> Ident {
        let path = self.generator.program.type_name(ty);
        self.temporary(path.rsplit('.').next().unwrap_or(&path))
    }

    fn reaches(&mut self, from: TokenStream, ty: &Type, steps: &[Step]) -> TokenStream {
        let Some((step, rest)) = steps.split_first() else {
            return quote!(true);
        };
        let next = self.step_type(ty, step);
        if let Step::Field(field) = step {
            let field = self.field_name(ty, *field);
            return self.reaches(quote!(#from.#field), &next, rest);
        }
        if let (Step::Unwrap, false) = (step, rest.iter().any(can_be_absent)) {
            return quote!(#from.is_some());
        }
        let found = self.optional_step(&from, ty, step, Purpose::Read);
        self.holds(&found, "some", &next, rest)
    }
}

fn can_be_absent(step: &Step) -> bool {
    !matches!(step, Step::Field(_))
}
