//! How types relate to each other.

use super::prelude::*;

/// The narrowest type to which both could convert.
pub(super) fn join(checker: &Checker, left: &Type, right: &Type) -> Option<Type> {
    Some(match (left, right) {
        _ if left == right => left.clone(),
        (Type::Invalid, _) | (_, Type::Invalid) => Type::Invalid,
        (Type::Never, other) | (other, Type::Never) => other.clone(),
        (numeric!(), numeric!()) => (Numeric::ALL.iter().map(|it| Type::from(*it)))
            .find(|it| could_convert(left, it) && could_convert(right, it))?,
        (Type::Entity(parts), Type::Entity(_)) | (Type::Entity(_), Type::Entity(parts))
            if checker.archetypes.is_partly_known(parts) =>
        {
            Type::Invalid
        }
        (Type::Entity(left), Type::Entity(right)) => {
            let (archetypes, program) = (&checker.archetypes, &checker.program);
            let mut common =
                archetypes.implied(left, &archetypes.with_bases(right, program), program);
            common.extend(archetypes.implied(right, left, program));
            handle_type(&common)
        }
        (Type::Optional(left), Type::Optional(right)) => join(checker, left, right)?.optional(),
        (Type::Optional(inner), other) | (other, Type::Optional(inner)) => {
            join(checker, inner, other)?.optional()
        }
        (Type::List(left), Type::List(right)) => join(checker, left, right)?.list(),
        (Type::Map(..), Type::Map(..)) if left.is_set() != right.is_set() => return None,
        (Type::Map(left_key, left), Type::Map(right_key, right)) => Type::Map(
            Box::new(join(checker, left_key, right_key)?),
            Box::new(join(checker, left, right)?),
        ),
        (Type::Tuple(left), Type::Tuple(right)) if left.len() == right.len() => {
            let parts = left
                .iter()
                .zip(right)
                .map(|(left, right)| join(checker, left, right));
            Type::Tuple(parts.collect::<Option<_>>()?)
        }
        (Type::Int, number) | (number, Type::Int) if number.is_bound_by(Bound::Number) => {
            number.clone()
        }
        (Type::Record(_) | Type::Enum(_), _) if fits(checker, left, right) => right.clone(),
        (Type::Record(_) | Type::Enum(_), _) if fits(checker, right, left) => left.clone(),
        _ => return None,
    })
}

/// Whether a `from` is a `to` as it stands, with no more than parts of handles forgotten.
pub(super) fn fits(checker: &Checker, from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Invalid, _) | (_, Type::Invalid) => true,
        (Type::Entity(known), Type::Entity(wanted)) => {
            (checker.archetypes.implied(known, wanted, &checker.program)).len() == wanted.len()
        }
        _ if from == to => true,
        _ => {
            let generics = &checker.generics;
            let mut pairs = generics.arguments(from).zip(generics.arguments(to));
            !matches!(from, Type::Parameter(_) | Type::Never)
                && checker.outermost(from) == checker.outermost(to)
                && pairs.all(|(from, to)| fits(checker, from, to))
        }
    }
}

/// Whether some value of type `from` converts. A collection does only if it is a literal.
pub(super) fn could_convert(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Never | Type::Invalid, _) | (_, Type::Invalid) => true,
        (Type::Entity(_), Type::Entity(_)) => true,
        _ if from.widens_to(to) => true,
        (Type::List(from), Type::List(to)) => could_convert(from, to),
        (Type::Map(from_key, _), Type::Map(to_key, _)) if from.is_set() || to.is_set() => {
            from.is_set() == to.is_set() && could_convert(from_key, to_key)
        }
        (Type::Map(from_key, from), Type::Map(to_key, to)) => {
            could_convert(from_key, to_key) && could_convert(from, to)
        }
        (Type::Tuple(from), Type::Tuple(to)) => {
            from.len() == to.len()
                && from
                    .iter()
                    .zip(to)
                    .all(|(from, to)| could_convert(from, to))
        }
        (Type::Int, to) if to.is_bound_by(Bound::Number) => true,
        (Type::Nothing, _) => false,
        (_, Type::Optional(to)) => could_convert(present(from), to),
        _ => from == to,
    }
}

/// The type itself, or what an optional holds.
pub(super) fn present(ty: &Type) -> &Type {
    match ty {
        Type::Optional(inner) => inner,
        other => other,
    }
}

pub(super) fn is_invalid(ty: &Type) -> bool {
    holds(ty, &Type::Invalid)
}

/// Whether no `null`, `[]` or `[:]` has left a gap in the type.
pub(super) fn is_complete(ty: &Type) -> bool {
    !holds(ty, &Type::Never)
}

fn holds(ty: &Type, leaf: &Type) -> bool {
    ty == leaf || ty.inner().any(|it| holds(it, leaf))
}

impl Checker<'_> {
    /// The type without what stands in its brackets. Functions of one name differ in this.
    pub(super) fn outermost(&self, ty: &Type) -> Type {
        let hidden = |it: &Type| match it {
            Type::Nothing => Type::Nothing,
            _ => Type::Never,
        };
        match ty {
            Type::Entity(_) => Type::ENTITY,
            Type::Parameter(_) => Type::Never,
            _ => self.generics.template(ty).map(hidden),
        }
    }
}
