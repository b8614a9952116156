//! Choosing types.

use std::rc::Rc;

use crate::Generator;
use crate::model::Type;
use crate::scope::Scope;

impl Generator {
    /// A type that has a zero value, and that the game can store.
    pub(crate) fn stored_type(&self, depth: u32) -> Type {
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

    pub(crate) fn key_type(&self) -> Type {
        let declared = self.model.types.iter().filter(|ty| ty.is_key());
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
        known.unwrap_or_else(|| self.stored_type(2))
    }

    /// The type itself, or one that a place inside such a value has.
    pub(crate) fn part_of(&self, ty: &Type) -> Type {
        match ty {
            Type::Record(record) if self.dice.percent(85) => {
                (self.dice.pick(&record.fields)).map_or(ty.clone(), |it| self.part_of(&it.ty))
            }
            Type::List(inner) | Type::Map(_, inner) if self.dice.percent(30) => self.part_of(inner),
            Type::Vec2 | Type::Vec3 if self.dice.percent(30) => Type::Float,
            _ => ty.clone(),
        }
    }

    /// One that passes the test, if a few tries find it.
    pub(crate) fn type_where(&self, scope: &Scope, test: impl Fn(&Type) -> bool) -> Option<Type> {
        (0..8).map(|_| self.any_type(scope)).find(test)
    }
}
