//! Functions and their parameters.

use crate::Generator;
use crate::model::{Function, Parameter, Type};
use crate::scope::{Power, Scope, Variable};

impl Generator {
    pub(super) fn function(&mut self, name: String) -> String {
        let power = [Power::Read, Power::Read, Power::Own, Power::Anything][self.dice.below(4)];
        let power = if self.is_crowd {
            power.min(Power::Own)
        } else {
            power
        };
        let mut scope = Scope::new(power, 3);
        let (parameters, declared) = self.parameters(&mut scope, 45);
        let result = self.dice.percent(75).then(|| self.any_type(&scope));
        scope.exit = Some(result.clone());
        self.work = 1;
        let recursion = match self.dice.percent(15) {
            true => self.recursion(&scope, &name, &parameters),
            false => String::new(),
        };
        let body = self.block_between(&scope, &recursion, 3, |it, scope| match &result {
            Some(ty) => format!("{}{}", it.dice.maybe(50, "return "), it.operand(scope, ty)),
            None => String::new(),
        });
        let arrow = result
            .as_ref()
            .map_or(String::new(), |ty| format!(" -> {ty}"));
        let text = format!("fn {name}({declared}){arrow} {body}");
        let work = self.work * if recursion.is_empty() { 1 } else { 10 };
        (self.model.functions).push(Function {
            name,
            parameters,
            result,
            power,
            work,
        });
        text
    }

    /// They join the scope. Gives them as text too.
    pub(super) fn parameters(
        &mut self,
        scope: &mut Scope,
        mutable: usize,
    ) -> (Vec<Parameter>, String) {
        let (mut parameters, mut declared) = (Vec::<Parameter>::new(), Vec::new());
        for _ in 0..self.dice.between(0, 3) {
            let name = self.new_local(scope);
            let is_mutable = self.dice.percent(mutable);
            let ty = match parameters.last() {
                // The caller can then pass one place twice.
                Some(last) if self.dice.percent(30) => last.ty.clone(),
                _ if mutable > 0 && self.dice.percent(10) => Type::Entity,
                _ => self
                    .type_where(scope, |ty| !ty.is_extern() && *ty != Type::Entity)
                    .unwrap_or(Type::Int),
            };
            let has_default = !is_mutable && ty != Type::Entity && self.dice.percent(25);
            let default = if has_default {
                format!(" = {}", self.constant(&ty))
            } else {
                String::new()
            };
            declared.push(format!(
                "{}{name}: {ty}{default}",
                if is_mutable { "mut " } else { "" }
            ));
            *scope = scope.clone().with(Variable::new(&name, &ty, is_mutable));
            parameters.push(Parameter {
                name,
                ty,
                is_mutable,
                has_default,
            });
        }
        (parameters, declared.join(", "))
    }

    /// The one call of the function by itself, so the fuel bounds it.
    fn recursion(&mut self, scope: &Scope, name: &str, parameters: &[Parameter]) -> String {
        let condition = self.operand(scope, &Type::Boolean);
        let arguments = self.arguments(&scope.deeper(), parameters);
        arguments.map_or(String::new(), |it| {
            format!("if {condition} {{ {name}({it}) }}")
        })
    }
}
