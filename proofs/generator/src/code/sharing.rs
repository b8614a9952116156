//! Statements in which two values share a collection or an entity, and one of them changes.

use crate::Generator;
use crate::scope::{Scope, Variable};
use crate::types::Type;

impl Generator {
    /// `x = x + y`, in one of its spellings.
    pub(crate) fn extension(&mut self, scope: &Scope) -> Option<String> {
        let (place, ty) = self.target(scope, |ty| matches!(ty, Type::String | Type::List(_)))?;
        let sum = match &ty {
            Type::List(element) => format!("{place} + [{}]", self.operand(scope, element)),
            _ if self.dice.percent(30) => format!("\"{{{place}}}{}", self.fill(scope, &["{$i}\""])),
            _ => format!("{place} + {}", self.fill(scope, &["shortened($s)"])),
        };
        Some(format!("{place} = {sum}"))
    }

    /// Names a copy of a list that then changes. The code after that may use either, or neither.
    pub(crate) fn change_beside_copy(&mut self, scope: &Scope) -> String {
        let (list, ty) = (self.new_local(scope), self.stored_type(1).list());
        let value = self.expected(scope, &ty);
        let inner = scope.clone().with(Variable::new(&list, &ty, true));
        let copy = self.new_local(&inner);
        let inner = inner.with(Variable::new(&copy, &ty, false));
        let change = match self.dice.below(3) {
            0 => format!("if {copy}.len() > 1 {{ {list}.reverse() }}"),
            1 => format!("for _ in {list} {{ {list}.pop(); break }}"),
            _ => format!("{list} = {copy} + {copy}.slice(0, 0)"),
        };
        let first = format!("var {list}: {ty} = {value}; let {copy} = {list}; {change}");
        self.last_root = copy;
        let last = |_: &mut Self, _: &Scope| format!("print({list})");
        format!("if true {}", self.block_between(&inner, &first, 2, last))
    }

    /// Shows optional handles. The entity of a stored one may be gone by now.
    pub(crate) fn stale_handle(&mut self, scope: &Scope) -> String {
        let [one, other] = [(); 2].map(|()| self.operand(scope, &Type::Entity.optional()));
        match self.dice.below(3) {
            0 => format!("print([{one}].indexOf({other}))"),
            1 => format!("print([{one}] == [{other}])"),
            _ => format!("print([{one}, {other}].slice(0, 2))"),
        }
    }
}
