//! The host's functions and fields. What it owns is lent where it lies, since it may not be `Clone`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Body;
use super::call::Arguments;
use super::fixed::Fixed;
use super::place::Purpose;
use super::value::{Access, Form, Needs, Value, group};
use crate::externs;
use crate::externs::loans::{listed, loans};
use crate::program::*;

impl Body<'_> {
    pub(super) fn call_host(
        &mut self,
        function: ExternId,
        receiver: Option<&Argument>,
        arguments: &[(usize, Argument)],
        expr: &Expr,
    ) -> Value {
        let arguments = self.host_arguments(&listed(receiver, arguments));
        let (name, passed) = (&self.generator.names.externs[function], &arguments.passed);
        let place = self.generator.source_place(expr.span);
        let call = quote!(#name(#(#passed),*).at(#place));
        self.finish_call(call, true, arguments, &expr.ty)
    }

    /// Whether the place is in a field that the host may keep as another type. To write there is
    /// to hold a converted value, which goes back when the Rust statement ends.
    pub(super) fn is_converted(&self, place: &Place) -> bool {
        if let Root::OneOf { places, .. } = &place.root
            && places.iter().any(|place| self.is_converted(place))
        {
            return true;
        }
        let (program, none) = (self.generator.program, Locals::default());
        let locals = self.key.map_or(&none, |it| &program.functions[it.0].locals);
        externs::is_converted(program, locals, place)
    }

    /// A trait's field that some extern component implements with a field that may convert.
    pub(super) fn one_of_converted(
        &mut self,
        selector: LocalId,
        places: &[Place],
        ty: &Type,
        purpose: Purpose,
    ) -> Value {
        let (mut needs, shape) = (Needs::ACTS, self.generator.shape(ty));
        let arms: Vec<_> = (places.iter().enumerate())
            .map(|(position, place)| {
                let mut owner = place.clone();
                let Some(Step::Field(field)) = owner.steps.pop() else {
                    unreachable!("a trait's field is implemented by a field")
                };
                owner.ty = (owner.steps.iter())
                    .fold(self.root_type(place), |ty, step| self.step_type(&ty, step));
                let field = self.field_name(&owner.ty, field);
                let (owner, access) = match purpose {
                    Purpose::Read => (self.read(&owner), quote!(take)),
                    Purpose::Write => (self.write_at_once(&owner), quote!(edit_boxed)),
                };
                needs |= owner.needs;
                let mutable = (purpose == Purpose::Write).then(|| quote!(mut));
                let (prelude, position) = (&owner.prelude, Literal::usize_unsuffixed(position));
                quote!(#position => { #prelude gl::#access::<#shape, _>(&#mutable #owner.#field) })
            })
            .collect();
        let selector = &self.locals[&selector].0;
        let chosen = group(quote!(match #selector { #(#arms)* _ => unreachable!() }));
        match purpose {
            Purpose::Read => self.value(chosen, ty, needs),
            Purpose::Write => self
                .value(group(quote!(**#chosen)), ty, needs)
                .in_form(Form::Place),
        }
    }

    /// `listed` is in the order of evaluation, each with its parameter's position.
    fn host_arguments(&mut self, listed: &[(usize, &Argument)]) -> Arguments {
        let mut arguments = Arguments::new(listed.len(), Needs::ACTS);
        let values = Vec::from_iter(listed.iter().map(|it| self.argument_value(it.1)));
        let needs = Needs::of(values.iter().flatten());
        let is_direct = values.iter().all(Option::is_some)
            && !needs.disturbs(needs)
            && (needs.is_inert() || listed.is_sorted_by_key(|(index, _)| *index));
        let (program, is_in_game) = (self.generator.program, |it: &Place| self.is_in_game(it));
        let loans = loans(program, listed, |it| self.is_converted(it), is_in_game);
        // Only what is lent from the game leaves the locals free to be read beside it.
        let can_wait = !needs.writes && loans.iter().all(|loan| is_in_game(loan.place));
        let mut lent: Vec<(usize, Fixed, Purpose)> = Vec::new();
        for (position, (&(index, argument), value)) in listed.iter().zip(values).enumerate() {
            let loan = loans.iter().find(|loan| loan.position == position);
            if let Some(loan) = loan.filter(|_| !is_direct) {
                let fixed = self.fix(loan.place, Needs::WRITES, &mut arguments.prelude);
                lent.push((index, fixed, Purpose::of(loan.is_written)));
            } else if let Argument::Place(place) = argument {
                self.copy_argument(index, place, &mut arguments);
            } else if let (Argument::Value(expr), Some(mut value)) = (argument, value) {
                let is_calm =
                    can_wait && value.needs.is_inert() && value.needs.game == Access::None;
                if !(is_direct || is_calm || self.is_settled(expr)) {
                    value = self.hoist(&value, "argument", &mut arguments.prelude);
                } else if let (0, ExprKind::Read(place)) = (position, &expr.kind) {
                    value = self.named_resource(value, place, &mut arguments.prelude);
                }
                arguments.needs |= value.needs;
                arguments.passed[index] = value.argument();
            }
        }
        for (index, fixed, purpose) in lent {
            let mut value = self.walk(&fixed, purpose);
            if loans.len() == 1 {
                value = self.named_resource(value, fixed.place, &mut arguments.prelude);
            }
            arguments.needs |= fixed.needs | value.needs;
            arguments.passed[index] = value.borrowed_to(purpose);
        }
        arguments
    }

    /// Looks an extern resource up in a `let`, which keeps the call short.
    fn named_resource(&mut self, value: Value, place: &Place, prelude: &mut TokenStream) -> Value {
        let is_lookup = self.is_open && value.needs.faults && value.form == Form::Reference;
        let (&Root::Resource(id), [], true) = (&place.root, &place.steps[..], is_lookup) else {
            return value;
        };
        let name = self.temporary(&self.generator.program.resources[id].header.name);
        prelude.extend(quote! { let #name = #value; });
        Value {
            tokens: quote!(#name),
            ..value
        }
    }
}
