//! The host's functions and fields. What it owns is lent where it lies, since it may not be `Clone`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Body;
use super::assignment::Fixed;
use super::call::Arguments;
use super::place::Purpose;
use super::value::{Form, Needs, Value, group};
use crate::facts::overlap::{are_apart, has_only_fields, may_share_root};
use crate::program::{Argument, Expr, ExprKind, ExternId, LocalId, Place, Root, Step, Type};

/// A place that is borrowed once all the arguments have been evaluated.
#[derive(Clone, Copy)]
struct Loan<'p> {
    /// Among the arguments as they are evaluated.
    position: usize,
    place: &'p Place,
    purpose: Purpose,
}

impl Body<'_> {
    pub(super) fn call_host(
        &mut self,
        function: ExternId,
        receiver: Option<&Argument>,
        arguments: &[(usize, Argument)],
        expr: &Expr,
    ) -> Value {
        let skipped = usize::from(receiver.is_some());
        let listed: Vec<_> = (receiver.map(|it| (0, it)).into_iter())
            .chain(arguments.iter().map(|(index, it)| (index + skipped, it)))
            .collect();
        let arguments = self.host_arguments(&listed);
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
        let mut ty = self.root_type(place);
        place.steps.iter().any(|step| {
            let next = self.step_type(&ty, step);
            let owner = std::mem::replace(&mut ty, next);
            matches!(step, Step::Field(field) if self.generator.is_converted_field(&owner, *field))
        })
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
        let mut arguments = Arguments {
            prelude: TokenStream::new(),
            passed: vec![TokenStream::new(); listed.len()],
            stores: TokenStream::new(),
            needs: Needs::ACTS,
        };
        let values: Vec<_> = (listed.iter())
            .map(|(_, argument)| match argument {
                Argument::Value(expr) => Some(self.expr(expr)),
                Argument::Place(_) => None,
            })
            .collect();
        let needs = Needs::of(values.iter().flatten());
        let is_direct = values.iter().all(Option::is_some)
            && !needs.disturbs(needs)
            && (needs.is_inert() || listed.is_sorted_by_key(|(index, _)| *index));
        let loans = self.loans(listed);
        let mut lent: Vec<(usize, Fixed, Purpose)> = Vec::new();
        for (position, (&(index, argument), value)) in listed.iter().zip(values).enumerate() {
            let loan = loans.iter().find(|loan| loan.position == position);
            if let Some(loan) = loan.filter(|_| !is_direct) {
                let fixed = self.fix(loan.place, Needs::WRITES, &mut arguments.prelude);
                lent.push((index, fixed, loan.purpose));
            } else if let Argument::Place(place) = argument {
                self.copy_argument(index, place, &mut arguments);
            } else if let (Argument::Value(expr), Some(mut value)) = (argument, value) {
                if !is_direct && !self.is_settled(expr) {
                    value = self.hoist(&value, "argument", &mut arguments.prelude);
                }
                arguments.needs |= value.needs;
                arguments.passed[index] = value.argument();
            }
        }
        for (index, fixed, purpose) in lent {
            let value = self.walk(&fixed, purpose);
            arguments.needs |= fixed.needs | value.needs;
            arguments.passed[index] = match purpose {
                Purpose::Read => value.borrowed(),
                Purpose::Write => value.borrowed_mutably(),
            };
        }
        arguments
    }

    /// As many of the `mut` arguments and the host's own values as Rust can borrow together. The
    /// host's come first, and the receiver before all.
    fn loans<'p>(&self, listed: &[(usize, &'p Argument)]) -> Vec<Loan<'p>> {
        let is_hosted =
            |place: &Place| self.generator.wraps_host_type(&place.ty) && !self.is_copy(&place.ty);
        let mut wanted: Vec<_> = (listed.iter().enumerate())
            .filter_map(|(position, (_, argument))| {
                let (place, purpose) = match argument {
                    Argument::Place(place) => (place, Purpose::Write),
                    Argument::Value(Expr {
                        kind: ExprKind::Read(place),
                        ..
                    }) if is_hosted(place) => (&**place, Purpose::Read),
                    Argument::Value(_) => return None,
                };
                let is_stored = !matches!(place.root, Root::Value(_) | Root::OneOf { .. });
                (is_stored && !self.is_converted(place)).then_some(Loan {
                    position,
                    place,
                    purpose,
                })
            })
            .collect();
        wanted.sort_by_key(|loan| !is_hosted(loan.place));
        let mut granted: Vec<Loan> = Vec::new();
        for loan in wanted {
            if granted.iter().all(|other| self.go_together(loan, *other)) {
                granted.push(loan);
            }
        }
        granted
    }

    fn go_together(&self, one: Loan, other: Loan) -> bool {
        let only_read = one.purpose == Purpose::Read && other.purpose == Purpose::Read;
        let (one, other) = (one.place, other.place);
        let is_in_game =
            |place: &Place| !matches!(place.root, Root::Local(_)) && self.lent(place).is_none();
        let are_disjoint = !may_share_root(one, other)
            || (are_apart(one, other) && has_only_fields(one) && has_only_fields(other));
        only_read || (are_disjoint && !(is_in_game(one) && is_in_game(other)))
    }
}
