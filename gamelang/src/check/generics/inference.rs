//! Finds what a template's type parameters stand for at one use.

use std::mem::discriminant;
use std::rc::Rc;

use super::Substitution;
use crate::check::prelude::*;

pub(in crate::check) struct Inference {
    parameters: Rc<[Type]>,
    /// What the arguments so far say of each. It is `Never` while they say nothing.
    found: Vec<(Type, Firmness)>,
    /// What the expected type says of each, and whether that wins over a narrower argument.
    expected: Vec<Option<(Type, bool)>>,
    at: Span,
}

/// How far a later argument may still widen a type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::check) enum Firmness {
    /// That of a value, which converts.
    Loose,
    /// That of the elements of something stored, of which only handles' parts can be forgotten.
    Stored,
    Exact,
}

impl Inference {
    pub fn new(parameters: Rc<[Type]>, at: Span) -> Self {
        Self {
            found: vec![(Type::Never, Firmness::Loose); parameters.len()],
            expected: vec![None; parameters.len()],
            parameters,
            at,
        }
    }

    /// The use gives a `result` where the surroundings expect a `hint`.
    pub fn expect(&mut self, checker: &Checker, result: &Type, hint: &Type) {
        for (index, ty, is_inside) in self.pairs(checker, result, present(hint)) {
            self.expected[index] = Some((ty, is_inside)).filter(|it| is_complete(&it.0));
        }
    }

    /// A rule of these types is given. What it both takes and gives is a running total, whose first
    /// value may be narrower than the result that is expected.
    pub fn expect_rule(&mut self, types: &[Type]) {
        for (parameter, expected) in self.parameters.iter().zip(&mut self.expected) {
            if let (Some((_, is_decisive)), [taken @ .., result]) = (expected, types) {
                *is_decisive |= result == parameter && taken.contains(parameter);
            }
        }
    }

    /// Something of type `actual` is given where the template has `declared`.
    pub fn learn(&mut self, checker: &Checker, declared: &Type, actual: &Type, firmness: Firmness) {
        for (index, ty, is_inside) in self.pairs(checker, declared, actual) {
            let firmness = match firmness {
                Firmness::Stored if !is_inside => Firmness::Loose,
                _ => firmness,
            };
            let (known, held) = &self.found[index];
            let joined = join(checker, known, &ty).unwrap_or_else(|| known.clone());
            let allows = |ty: &Type, firmness| match firmness {
                Firmness::Loose => true,
                Firmness::Stored => fits(checker, ty, &joined),
                Firmness::Exact => false,
            };
            let merged = match (allows(known, *held), allows(&ty, firmness)) {
                (true, true) => joined,
                _ if *held >= firmness => known.clone(),
                _ => ty,
            };
            self.found[index] = (merged, firmness.max(*held));
        }
    }

    /// The type to expect of an argument, as far as it is known.
    pub fn hint(&self, checker: &mut Checker, declared: &Type) -> Option<Type> {
        // The template of an enum still lets a variant be written plain.
        let template = checker.generics.template(present(declared)).clone();
        let is_enum = matches!(template, Type::Enum(_));
        (self.resolve(checker, declared).ok()).or(is_enum.then_some(template))
    }

    /// The type with its parameters replaced, or else the first of them that is not known.
    pub fn resolve(&self, checker: &mut Checker, declared: &Type) -> Result<Type, Type> {
        let with = self.substitution(checker);
        for (parameter, ty) in with.parameters.iter().zip(&with.arguments) {
            if !is_complete(ty) && checker.generics.mentions(declared, &|it| it == parameter) {
                return Err(parameter.clone());
            }
        }
        Ok(checker.substitute(declared, &with))
    }

    /// A parameter that is not known has an incomplete type here.
    pub fn substitution(&self, checker: &Checker) -> Substitution {
        let arguments = (0..self.parameters.len()).map(|index| self.argument(checker, index));
        Substitution {
            parameters: self.parameters.clone(),
            arguments: arguments.collect(),
            at: self.at,
        }
    }

    /// A result that is only a `T` converts afterwards. So the expected type decides only where that
    /// would be too late, as for a `Heap[T]`, or for a literal that is to be read at 64 bits.
    fn argument(&self, checker: &Checker, index: usize) -> Type {
        let (found, firmness) = &self.found[index];
        // As for `lerp`, whole numbers are blended as floats.
        let must_blend =
            self.parameters[index].is_bound_by(Bound::Blend) && found.number().is_whole();
        let blended = [Type::Float, Type::Double, Type::Vec2, Type::Vec3].into_iter();
        let blended = blended.filter(|it| must_blend && found.widens_to(it));
        let expected = self.expected[index]
            .iter()
            .filter(|(expected, is_decisive)| {
                let is_wider = matches!(
                    (found, expected),
                    (Type::Int, Type::Long) | (Type::Float, Type::Double)
                );
                let decides = if must_blend {
                    !expected.number().is_whole()
                } else {
                    *is_decisive || is_wider || !is_complete(found)
                };
                decides && join(checker, found, expected).as_ref() == Some(expected)
            });
        let mut wider = expected.map(|it| it.0.clone()).chain(blended);
        (wider
            .next()
            .filter(|_| *firmness == Firmness::Loose || !is_complete(found)))
        .unwrap_or_else(|| found.clone())
    }

    /// Each parameter in `declared`, the part of `actual` in its place, and whether that is inside
    /// more than an optional.
    fn pairs(&self, checker: &Checker, declared: &Type, actual: &Type) -> Vec<(usize, Type, bool)> {
        let generics = &checker.generics;
        let (mut pairs, mut pending) = (Vec::new(), vec![(declared, actual, false)]);
        while let Some((declared, actual, is_inside)) = pending.pop() {
            if let Some(index) = self.parameters.iter().position(|it| it == declared) {
                pairs.push((index, actual.clone(), is_inside));
                continue;
            }
            let is_optional = matches!(declared, Type::Optional(_));
            let (declared, actual) = (present(declared), present(actual));
            if is_optional {
                pending.push((declared, actual, is_inside));
            } else if *actual == Type::Invalid {
                pending.extend(generics.arguments(declared).map(|it| (it, actual, true)));
            } else if discriminant(declared) == discriminant(actual)
                && (declared.inner().next().is_some()
                    || generics.template(declared) == generics.template(actual))
            {
                let inside = generics.arguments(declared).zip(generics.arguments(actual));
                // A set is no map whose values could be a `T`.
                let inside = inside.filter(|(_, actual)| **actual != Type::Nothing);
                pending.extend(inside.map(|(declared, actual)| (declared, actual, true)));
            }
        }
        pairs.reverse();
        pairs
    }
}

impl Firmness {
    /// That of an argument that is passed by value. A literal converts part by part.
    pub fn of(value: &Expr) -> Self {
        match &value.kind {
            ExprKind::Rule(rule) if rule.kind == RuleKind::Map => Self::Loose,
            ExprKind::List(_) | ExprKind::Map(_) | ExprKind::Builtin(Builtin::Repeat, _) => {
                Self::Loose
            }
            ExprKind::Record(_) if matches!(value.ty, Type::Tuple(_)) => Self::Loose,
            ExprKind::Builtin(Builtin::SetOf, list) => Self::of(&list[0]),
            ExprKind::If(..) | ExprKind::Match(..) => {
                let ends = Node::Expr(value)
                    .blocks()
                    .into_iter()
                    .flat_map(|it| &it.value);
                ends.map(|it| Self::of(it)).max().unwrap_or(Self::Loose)
            }
            _ => Self::Stored,
        }
    }
}
