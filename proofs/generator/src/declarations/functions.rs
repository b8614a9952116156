//! Functions and their parameters.

use std::rc::Rc;

use crate::Generator;
use crate::marks::{self, DECLARES};
use crate::model::{Function, Parameter};
use crate::scope::{Power, Scope, Variable};
use crate::types::{Type, listed};

impl Generator {
    /// One function, or two that share the name.
    pub(super) fn functions(&mut self, name: String, power: Power) -> Vec<String> {
        if !self.features(20) {
            let name = self.names.or_clashing(&self.dice, "fn", name);
            return vec![self.function(name, power, None)];
        }
        let scope = Scope::new(power, 0);
        let one = self.value_type(&scope);
        let other = self.type_where(&scope, |it| !it.is_alike(&one) && !it.is_extern());
        let Some(other) = other else {
            return vec![self.function(name, power, None)];
        };
        // Across libraries, `x.f(a)` would take a function that needs a conversion.
        let converts =
            |ty: &Type| !ty.is_collection() && !matches!(ty, Type::Record(_) | Type::Enum(_));
        let is_optional = |ty: &Type| matches!(ty, Type::Optional(_));
        let are_close =
            converts(&one) && converts(&other) || is_optional(&one) || is_optional(&other);
        let second = marks::shared(&name);
        let both =
            [(name, one), (second, other)].map(|(name, ty)| self.function(name, power, Some(ty)));
        if are_close {
            vec![both.join("\n")]
        } else {
            both.into()
        }
    }

    /// One that shares its name has a `first` type that is settled.
    fn function(&mut self, name: String, power: Power, first: Option<Type>) -> String {
        let (mut scope, is_shared) = (Scope::new(power, 3), first.is_some());
        let generic = match self.has_generics && self.dice.percent(70) {
            true => self.open_generic("fn"),
            false => String::new(),
        };
        // An argument tells each type parameter, and gives the body a value of it.
        let mut exact = Vec::from_iter(first.into_iter().chain(self.type_parameters.clone()));
        let from_rule = match self.type_parameters.len() > 1 && self.dice.percent(50) {
            true => self.type_parameters.pop(),
            false => None,
        };
        exact.retain(|it| Some(it) != from_rule.as_ref());
        if from_rule.is_some() || self.dice.percent(40) {
            exact.push(self.rule_type(&scope, from_rule.clone()));
        }
        self.type_parameters.extend(from_rule);
        let (parameters, declared) = self.parameters(&mut scope, exact, 45);
        let has_result = self.dice.percent(75) || power == Power::Constant;
        let result = has_result.then(|| self.any_type(&scope));
        scope.exit = Some(result.clone());
        self.work = 1;
        let mut function = Function {
            name,
            is_shared,
            is_script: false,
            defers: false,
            type_parameters: self.type_parameters.clone(),
            parameters,
            result,
            power,
            work: 0,
        };
        let recursion = match self.dice.percent(15) && power > Power::Constant {
            true => self.recursion(&scope, &function),
            false => None,
        };
        let first = Vec::from_iter(
            self.use_of_rule(&scope)
                .into_iter()
                .chain(recursion.clone()),
        );
        let body = self.block_between(&scope, &first.join("\n"), 3, |it, scope| {
            match &function.result {
                Some(ty) => format!("{}{}", it.dice.maybe(50, "return "), it.operand(scope, ty)),
                None => String::new(),
            }
        });
        let arrow = (function.result.as_ref()).map_or(String::new(), |ty| format!(" -> {ty}"));
        let text = format!(
            "{DECLARES}fn {}{generic}({declared}){arrow} {body}",
            function.name
        );
        function.work = self.work * if recursion.is_some() { 10 } else { 1 };
        self.model.functions.push(function);
        self.type_parameters.clear();
        text
    }

    /// Those of the `exact` types, and some more. They join the scope. Gives them as text too.
    pub(super) fn parameters(
        &mut self,
        scope: &mut Scope,
        exact: Vec<Type>,
        mutable: usize,
    ) -> (Vec<Parameter>, String) {
        let (mut parameters, mut declared) = (Vec::<Parameter>::new(), Vec::new());
        for position in 0..self.dice.between(exact.len(), exact.len().max(2) + 1) {
            let (name, is_exact) = (self.new_local(scope), position < exact.len());
            let is_rule = |ty: &Type| matches!(ty, Type::Rule(..));
            let ty = match parameters.last() {
                _ if is_exact => exact[position].clone(),
                // The caller can then pass one place twice.
                Some(last) if self.dice.percent(30) && !is_rule(&last.ty) => last.ty.clone(),
                _ if mutable > 0 && scope.power > Power::Constant && self.dice.percent(10) => {
                    Type::Entity
                }
                _ => self.value_type(scope),
            };
            let is_mutable = self.dice.percent(mutable) && !is_rule(&ty);
            let may_default = !is_mutable && !is_exact && ty != Type::Entity && !ty.is_generic();
            let has_default = may_default && self.dice.percent(25);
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
                is_exact,
            });
        }
        (parameters, listed(declared))
    }

    fn value_type(&self, scope: &Scope) -> Type {
        let fits = |ty: &Type| !ty.is_extern() && *ty != Type::Entity;
        self.type_where(scope, fits).unwrap_or(Type::Int)
    }

    /// Often one that an earlier function has or takes, so that it can be given by name or passed on.
    fn rule_type(&self, scope: &Scope, result: Option<Type>) -> Type {
        let functions = self.model.functions.iter();
        let taken = functions
            .clone()
            .flat_map(|it| &it.parameters)
            .map(|it| it.ty.clone());
        let known = functions.filter_map(Function::as_rule).chain(taken);
        let known =
            Vec::from_iter(known.filter(|it| matches!(it, Type::Rule(..)) && !it.is_generic()));
        let known = self.dice.pick(&known).filter(|_| self.dice.percent(70));
        let (mut parameters, given) = match known {
            Some(Type::Rule(parameters, given)) => (parameters, (*given).clone()),
            _ => {
                let parameters = (0..self.dice.between(1, 2)).map(|_| self.value_type(scope));
                let given = Some(self.value_type(scope)).filter(|_| self.dice.percent(80));
                (parameters.collect(), given.unwrap_or(Type::NOTHING))
            }
        };
        // One tuple would read as several parameters.
        if let [Type::Tuple(parts)] = &parameters[..] {
            parameters = parts.clone();
        }
        Type::Rule(parameters, Rc::new(result.unwrap_or(given)))
    }

    /// The one call of the function by itself, so the fuel bounds it.
    fn recursion(&mut self, scope: &Scope, function: &Function) -> Option<String> {
        let condition = self.operand(scope, &Type::Boolean);
        let call = self.call_with(&scope.deeper(), function, true)?;
        Some(format!("if {condition} {{ {call} }}"))
    }
}
