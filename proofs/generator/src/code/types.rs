//! Choosing types.

use std::rc::Rc;

use crate::Generator;
use crate::scope::Scope;
use crate::types::{Bound, Type};

impl Generator {
    /// A type that has a zero value, and that the game can store.
    pub(crate) fn stored_type(&self, depth: u32) -> Type {
        if let Some(ty) = self.featured_type(depth) {
            return ty;
        }
        if self.is_crowd && self.dice.percent(96) {
            return self.small_type(depth);
        }
        let inner = || self.stored_type(depth - 1);
        match self.dice.below(if depth == 0 { 12 } else { 20 }) {
            0..=3 => Type::Int,
            4 | 5 => Type::Float,
            6 => Type::Boolean,
            7 => Type::String,
            8 => Type::Vec2,
            9 if self.dice.percent(50) => Type::Vec3,
            9..=11 => self.dice.pick(&self.model.types).unwrap_or(Type::Int),
            12 | 13 => inner().optional(),
            14 => Type::Entity.optional(),
            15 if self.dice.percent(30) => Type::Entity.list(),
            17.. if self.has_maps => Type::Map(Rc::new(self.key_type()), Rc::new(inner())),
            _ => inner().list(),
        }
    }

    /// Now and then, one of those that only some programs or declarations have.
    fn featured_type(&self, depth: u32) -> Option<Type> {
        match self.dice.below(if self.is_crowd { 30 } else { 12 }) {
            0..=2 => self.dice.pick(&self.type_parameters),
            3..=5 => self.dice.pick(&self.rare_types),
            6 | 7 if self.has_tuples && depth > 0 => {
                Some(self.tuple_of(|| self.stored_type(depth - 1)))
            }
            8 | 9 if self.has_sets && depth > 0 => Some(self.key_type().set()),
            10 if depth > 1 => Some(self.instance(&self.dice.pick(&self.model.generics)?)),
            _ => None,
        }
    }

    pub(crate) fn tuple_of(&self, part: impl Fn() -> Type) -> Type {
        Type::Tuple(
            (0..2 + usize::from(self.dice.percent(25)))
                .map(|_| part())
                .collect(),
        )
    }

    pub(crate) fn ordered_type(&self) -> Type {
        if self.has_tuples && self.dice.percent(20) {
            return self.tuple_of(|| self.ordered_type());
        }
        let ty = Some(self.stored_type(0)).filter(|it| it.meets(Bound::Ordered));
        ty.unwrap_or_else(|| self.key_type())
    }

    pub(crate) fn key_type(&self) -> Type {
        if self.has_tuples && self.dice.percent(15) {
            return self.tuple_of(|| self.key_type());
        }
        let featured = self.rare_types.iter().chain(&self.type_parameters);
        let declared = self
            .model
            .types
            .iter()
            .chain(featured)
            .filter(|ty| ty.is_key());
        let plain = [Type::Int, Type::Int, Type::String, Type::Boolean];
        (self.dice.pick(plain.iter().chain(declared))).unwrap_or(Type::Int)
    }

    /// Mostly one that something in scope has, so that there is something to read.
    pub(crate) fn any_type(&self, scope: &Scope) -> Type {
        let known = match self.dice.below(12) {
            0..=4 => self.some_root(scope).map(|root| self.part_of(&root)),
            5 => self.dice.pick(&self.model.extern_types),
            _ => None,
        };
        let ty = known.unwrap_or_else(|| self.stored_type(2));
        if scope.can_make(&ty) { ty } else { Type::Int }
    }

    /// The type itself, or one that a place inside such a value has.
    pub(crate) fn part_of(&self, ty: &Type) -> Type {
        match ty {
            Type::List(inner) | Type::Map(_, inner) if self.dice.percent(30) => self.part_of(inner),
            _ if self.dice.percent(if matches!(ty, Type::Record(_)) {
                85
            } else {
                30
            }) =>
            {
                (self.dice.pick(&ty.fields())).map_or(ty.clone(), |it| self.part_of(&it.ty))
            }
            _ => ty.clone(),
        }
    }

    /// One that passes the test, if a few tries find it.
    pub(crate) fn type_where(&self, scope: &Scope, test: impl Fn(&Type) -> bool) -> Option<Type> {
        (0..8).map(|_| self.any_type(scope)).find(test)
    }
}
