//! Which types meet which bounds.

use super::Substitution;
use crate::check::prelude::*;

pub(super) fn resolve(name: &Name, sink: &mut Diagnostics) -> Option<Bound> {
    let found = Bound::ALL.into_iter().find(|it| it.name() == name.text);
    if found.is_none() {
        let message = format!("there is no bound named `{name}`");
        let error = Diagnostic::new(Code::UNKNOWN_NAME, name.span, message)
            .note("all types have `==`, and a rule parameter can stand for any other operation");
        let error = error.help("the bounds are `Ordered`, `Key`, `Number` and `Blend`");
        let names = Bound::ALL.map(Bound::name);
        sink.report(error.did_you_mean(&name.text, names.iter().map(String::as_str)));
    }
    found
}

impl Checker<'_> {
    pub(in crate::check) fn meets(&mut self, ty: &Type, bound: Bound) -> bool {
        match bound {
            _ if is_invalid(ty) || ty.is_bound_by(bound) => true,
            Bound::Ordered => self.is_ordered(ty),
            Bound::Key => self.keys.is_key(ty, &self.program),
            Bound::Number => ty.is_number(),
            Bound::Blend => [Builtin::Lerp, Builtin::MoveToward].iter().all(|blend| {
                (blend.overloads()).any(|it| ty.fits(it.signature().parameters[0].ty))
            }),
        }
    }

    /// The first bound of the parameter that the type does not meet.
    pub(in crate::check) fn unmet_bound(&mut self, parameter: &Type, ty: &Type) -> Option<Bound> {
        let Type::Parameter(parameter) = parameter else {
            return None;
        };
        (parameter.bounds.iter().copied()).find(|bound| !self.meets(ty, *bound))
    }

    /// The innermost part or field that keeps a type from being ordered or a key.
    fn part_without(&mut self, ty: &Type, bound: Bound) -> Option<Type> {
        let (parts, bound) = match ty {
            Type::Tuple(parts) => (parts.clone(), bound),
            _ => (
                Vec::from_iter(self.program.fields_of(ty).iter().map(|it| it.ty.clone())),
                Bound::Key,
            ),
        };
        let part = parts.into_iter().find(|it| !self.meets(it, bound))?;
        self.part_without(&part, bound).or(Some(part))
    }

    /// Reports an argument of the template `name` that misses a bound, and gives whether none does.
    pub(in crate::check) fn check_bounds(&mut self, name: &str, with: &Substitution) -> bool {
        for (parameter, ty) in with.parameters.iter().zip(&with.arguments) {
            let (Some(bound), Type::Parameter(declared)) =
                (self.unmet_bound(parameter, ty), parameter)
            else {
                continue;
            };
            let (found, wanted) = (self.program.type_name(ty), bound.name());
            let message = format!(
                "`{name}` needs `{}: {wanted}`, and `{found}` is not `{wanted}`",
                declared.name
            );
            let help = match ty {
                Type::Parameter(_) => format!("declare it as `{found}: {wanted}`"),
                _ if bound != Bound::Number
                    && bound != Bound::Blend
                    && let Some(part) = self.part_without(ty, bound) =>
                {
                    format!(
                        "it holds a `{}`, which is no key; use an index or a handle in its place",
                        self.program.type_name(&part)
                    )
                }
                _ => format!("give it {}", bound.description()),
            };
            self.emit(Code::UNMET_BOUND, with.at, message)
                .related(declared.span, "the bound is here")
                .help(help);
            return false;
        }
        true
    }
}
