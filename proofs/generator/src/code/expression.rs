//! Expressions of any type. Each can stand before a `.`, and in the head of an `if`.

use crate::Generator;
use crate::scope::{Power, Scope};
use crate::types::Type;

impl Generator {
    /// For where the type is expected, so that it may need a conversion or have no type of its own.
    pub(crate) fn expected(&mut self, scope: &Scope, ty: &Type) -> String {
        match ty {
            _ if let Some(from) = self.narrower(ty) => self.operand(scope, &from),
            _ if self.dice.percent(8) || scope.power == Power::Constant => self.loose(scope, ty),
            Type::Optional(held) if self.dice.percent(40) => self.operand(scope, held),
            _ => self.operand(scope, ty),
        }
    }

    /// Exactly of the type, one level further down.
    pub(crate) fn operand(&mut self, scope: &Scope, ty: &Type) -> String {
        let inner = scope.deeper();
        let compound = match scope.depth {
            0 => None,
            _ if self.dice.percent(if self.is_crowd { 40 } else { 50 }) => None,
            _ => self.attempt(3, |it| it.compound(&inner, ty)),
        };
        (compound.or_else(|| self.dice.percent(85).then(|| self.leaf(&inner, ty))?))
            .unwrap_or_else(|| self.literal(&inner, ty))
    }

    fn leaf(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        if scope.power > Power::Constant && self.dice.percent(10) {
            let readings = self.model.readings.iter().filter(|it| it.ty == *ty);
            return self.dice.pick(readings).map(|it| it.name);
        }
        let place = self.readable(scope, ty)?;
        Some(match ty {
            // Its own type may list components, and a list of it would not convert.
            Type::Entity => format!("anyone({place})"),
            _ => place,
        })
    }

    fn compound(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        if scope.may_wait && scope.rounds <= 4 && self.dice.percent(12) {
            return self.waiting_for(scope, ty);
        }
        if scope.power == Power::Constant {
            return match self.dice.below(10) {
                _ if ty.needs_game() => None,
                0 => Some(self.choice(scope, ty)),
                1 => self.match_expression(scope, ty),
                2 => self.call_giving(scope, ty),
                3 | 4 => self.method(scope, ty),
                _ => self.arithmetic(scope, ty),
            };
        }
        if self.is_crowd && self.dice.percent(88) {
            return self.computation(scope, ty);
        }
        match self.dice.below(25) {
            20.. => self.method(scope, ty),
            0 => Some(self.choice(scope, ty)),
            1 => self.match_expression(scope, ty),
            2..=4 => self.call_giving(scope, ty),
            5 if !matches!(ty, Type::Optional(_)) => {
                let optional = self.operand(scope, &ty.optional());
                Some(format!("({optional} ?? {})", self.operand(scope, ty)))
            }
            6..=12 => self.arithmetic(scope, ty),
            13..=15 => self.operation(scope, ty),
            _ => self.out_of_collection(scope, ty),
        }
    }

    /// An `if` or an `if let`, whose branches may have statements.
    pub(super) fn choice(&mut self, scope: &Scope, ty: &Type) -> String {
        let (head, inner) = self.condition(scope);
        let (then, otherwise) = (self.block_giving(&inner, ty), self.block_giving(scope, ty));
        format!("(if {head} {then} else {otherwise})")
    }

    /// What follows `if`, and the scope of its block.
    pub(crate) fn condition(&mut self, scope: &Scope) -> (String, Scope) {
        let binding = match self.dice.below(8) {
            0 | 1 => self.unwrapping(scope),
            2 | 3 => self.binding_test(scope),
            _ => None,
        };
        binding.unwrap_or_else(|| (self.operand(scope, &Type::Boolean), scope.clone()))
    }

    pub(crate) fn block_giving(&mut self, scope: &Scope, ty: &Type) -> String {
        let mut inner = scope.deeper();
        inner.is_in_expression = true;
        let mut parts = Vec::new();
        if !scope.is_read_only && self.dice.percent(50) {
            parts.push(self.statement(&mut inner));
        }
        parts.push(self.operand(&inner, ty));
        format!("{{ {} }}", parts.join("; "))
    }

    pub(crate) fn new_local(&self, scope: &Scope) -> String {
        self.names.local(&self.dice, scope.names())
    }
}
