//! What gives values names: `let`, `var`, and the conditions that bind.

use super::pattern::has_patterns;
use crate::Generator;
use crate::marks;
use crate::scope::{Power, Scope, Variable};
use crate::types::{Type, listed};

impl Generator {
    /// Its names join the scope.
    pub(super) fn declaration(&mut self, scope: &mut Scope) -> String {
        let found = match self.dice.below(20) {
            0 | 1 if scope.power == Power::Anything => self.new_entity(scope),
            2..=5 => self.let_else(scope),
            6 | 7 if !scope.is_in_expression => Some(self.long_string(scope)),
            _ => None,
        };
        let (text, inner) = found.unwrap_or_else(|| self.variable(scope));
        *scope = inner;
        text
    }

    /// `let`, with an optional on its right, and the scope in which it has a value.
    pub(super) fn unwrapping(&mut self, scope: &Scope) -> Option<(String, Scope)> {
        let ty = self.type_where(scope, |ty| matches!(ty, Type::Optional(_)))?;
        let (value, mut inner) = (self.operand(scope, &ty), scope.clone());
        let names = self.binder(&mut inner, ty.arguments()[0], false);
        Some((format!("let {names} = {value}"), inner))
    }

    /// An `is` that binds, perhaps with more tests, and the scope in which they have held.
    pub(super) fn binding_test(&mut self, scope: &Scope) -> Option<(String, Scope)> {
        let has_parts = |ty: &Type| matches!(ty, Type::Enum(_) | Type::Record(_) | Type::Tuple(_));
        let ty = self.type_where(scope, |ty| has_patterns(ty) && ty.holds(&has_parts))?;
        let mut inner = Some(scope.clone());
        let pattern = self.pattern(&ty, &mut inner);
        let inner = inner.filter(|it| it.variables.len() > scope.variables.len())?;
        let mut text = format!("{} is {pattern}", self.operand(scope, &ty));
        self.last_root.clone_from(inner.names().last()?);
        if self.dice.percent(60) {
            text += &format!(" && {}", self.operand(&inner, &Type::Boolean));
        }
        Some((marks::form("a binding is", text), inner))
    }

    /// A name, or names for the parts of a tuple. They join the scope.
    pub(super) fn binder(&mut self, scope: &mut Scope, ty: &Type, is_writable: bool) -> String {
        if let Type::Tuple(parts) = ty
            && self.dice.percent(60)
        {
            let names = listed(parts.iter().map(|it| self.binder(scope, it, is_writable)));
            return marks::form("let with a tuple", format!("({names})"));
        }
        let name = self.new_local(scope);
        *scope = scope.clone().with(Variable::new(&name, ty, is_writable));
        self.last_root.clone_from(&name);
        name
    }

    fn variable(&mut self, scope: &Scope) -> (String, Scope) {
        let (ty, keyword) = (self.any_type(scope), self.dice.word(&["let", "var", "var"]));
        let value = match self.dice.percent(40) {
            true => format!(": {ty} = {}", self.expected(scope, &ty)),
            false => format!(" = {}", self.operand(scope, &ty)),
        };
        let mut inner = scope.clone();
        let names = self.binder(&mut inner, &ty, keyword == "var");
        (format!("{keyword} {names}{value}"), inner)
    }

    fn new_entity(&mut self, scope: &Scope) -> Option<(String, Scope)> {
        let (name, (spawn, parts)) = (self.new_local(scope), self.spawned(scope)?);
        let inner = scope.clone().with(Variable::handle(&name, parts));
        Some((format!("let {name} = {spawn}"), inner))
    }

    fn let_else(&mut self, scope: &Scope) -> Option<(String, Scope)> {
        let way = self.way_out(scope)?;
        let (head, inner) = self.unwrapping(scope)?;
        Some((
            marks::form("let … else", format!("{head} else {{ {way} }}")),
            inner,
        ))
    }

    fn long_string(&mut self, scope: &Scope) -> (String, Scope) {
        let lines = &[
            "\"\"\"\n    \"{$i}\" is \\{one\\}\n      // {$s}\n\n    \\t敵 \"\" /*\n    \"\"\"",
            "\"\"\"\n  {$f:.1}\n  \"\"\"",
        ];
        let (value, mut inner) = (self.fill(&scope.at_most(1), lines), scope.clone());
        let name = self.binder(&mut inner, &Type::String, false);
        let shown = if scope.power > Power::Constant {
            format!("\nprint({name})")
        } else {
            String::new()
        };
        (format!("let {name} = shortened({value}){shown}"), inner)
    }
}
