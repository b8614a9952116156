//! Calls.

use crate::Generator;
use crate::marks;
use crate::model::{Function, Parameter};
use crate::scope::{Power, Scope, Variable};
use crate::types::{Bindings, Type, listed};

/// The most statements that one call may add to a run of its body.
const MOST_WORK: u32 = 600;

/// The names that a function may have, and that `x.f(a)` may take for a built-in one.
const METHODS: [&str; 3] = ["filter", "remove", "box"];

impl Generator {
    pub(crate) fn call_giving(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        if let Some(call) = self
            .dice
            .percent(50)
            .then(|| self.rule_call(scope, Some(ty)))
            .flatten()
        {
            return Some(call);
        }
        let gives = |function: &Function, bindings: &mut Bindings| {
            (function.result.as_ref()).is_some_and(|it| it.unify(ty, bindings))
        };
        let (function, mut bindings) = (
            self.callable(scope, |it| gives(it, &mut Vec::new()))?,
            Vec::new(),
        );
        gives(&function, &mut bindings);
        let instance = self.function_instance(scope, &function, bindings);
        self.call_with(scope, &instance, false)
    }

    pub(crate) fn any_call(&mut self, scope: &Scope) -> Option<String> {
        let function = self.callable(scope, |_| true)?;
        let instance = self.function_instance(scope, &function, Vec::new());
        self.call_with(scope, &instance, false)
    }

    /// A statement that prints all that the call gives.
    pub(crate) fn shown_call(&mut self, scope: &Scope, function: &Function) -> Option<String> {
        let (mut statements, result) = self.prepared_call(scope, function)?;
        let call = statements.pop()?;
        let lent = statements
            .iter()
            .filter_map(|it| it.split([' ', ':']).nth(1));
        let shown = String::from_iter(lent.map(|it| format!("; print({it})")));
        statements.push(if result.is_some() {
            format!("print({call})")
        } else {
            call
        });
        Some(format!("if true {{ {}{shown} }}", statements.join("; ")))
    }

    /// A variable for each `mut` parameter and then the call, with the type that it gives.
    pub(crate) fn prepared_call(
        &mut self,
        scope: &Scope,
        function: &Function,
    ) -> Option<(Vec<String>, Option<Type>)> {
        let instance = self.function_instance(scope, function, Vec::new());
        let (mut scope, mut statements) = (scope.clone(), Vec::new());
        for Parameter { ty, .. } in instance.parameters.iter().filter(|it| it.is_mutable) {
            let name = self.new_local(&scope);
            statements.push(format!(
                "var {name}: {ty} = {}",
                self.expected(&scope.at_most(1), ty)
            ));
            scope = scope.with(Variable::new(&name, ty, true));
        }
        statements.push(self.call_with(&scope, &instance, false)?);
        Some((statements, instance.result))
    }

    pub(super) fn callable(
        &self,
        scope: &Scope,
        fits: impl Fn(&Function) -> bool,
    ) -> Option<Function> {
        let allowed = |function: &&Function| {
            function.power <= scope.power
                && scope.may_call(function)
                && (function.power <= Power::Read || !scope.is_in_rule)
                && function.work * scope.rounds <= MOST_WORK
                && fits(function)
        };
        self.dice.pick(self.model.functions.iter().filter(allowed))
    }

    /// The function with types for its type parameters. It takes the rule at hand if it can.
    pub(super) fn function_instance(
        &self,
        scope: &Scope,
        function: &Function,
        mut bindings: Bindings,
    ) -> Function {
        for (rule, parameter) in scope
            .rules()
            .flat_map(|rule| function.parameters.iter().map(move |it| (rule, it)))
        {
            let mut more = bindings.clone();
            if parameter.ty.is_alike(&rule.ty) && parameter.ty.unify(&rule.ty, &mut more) {
                bindings = more;
            }
        }
        for parameter in &function.type_parameters {
            self.bind_parameter(parameter, &mut bindings, || self.any_type(scope));
        }
        let mut instance = function.clone();
        let parameters = instance.parameters.iter_mut().map(|it| &mut it.ty);
        let types = parameters
            .chain(&mut instance.result)
            .chain(&mut instance.type_parameters);
        types.for_each(|ty| *ty = ty.with(&bindings));
        instance
    }

    /// A call of an instance. One that is recursive passes on its rule, as a new one would make instances without end.
    pub(crate) fn call_with(
        &mut self,
        scope: &Scope,
        function: &Function,
        is_recursive: bool,
    ) -> Option<String> {
        let Function {
            name, parameters, ..
        } = function;
        self.work += function.work * scope.rounds;
        let may_receive = parameters
            .first()
            .is_some_and(|it| !matches!(it.ty, Type::Rule(..)));
        let is_method =
            may_receive && self.dice.percent(30) && !METHODS.contains(&marks::spelling(name));
        let mut parameters = parameters.clone();
        if is_method {
            parameters[0].is_exact = true;
        }
        let ordered = usize::from(is_method || function.is_shared);
        let arguments = self.argument_list(scope, &parameters, ordered, is_recursive)?;
        let text = match is_method {
            true => marks::form(
                "x.f(a)",
                format!("{}.{name}({})", arguments[0], listed(&arguments[1..])),
            ),
            false => {
                let told = if function.is_shared {
                    &[]
                } else {
                    &function.type_parameters[..]
                };
                format!("{name}{}({})", self.type_arguments(told), listed(arguments))
            }
        };
        Some(if function.is_shared {
            marks::form("a shared name", text)
        } else {
            text
        })
    }

    /// Now and then they are written out.
    pub(super) fn type_arguments(&self, types: &[Type]) -> String {
        match !types.is_empty() && self.dice.percent(15) {
            true => marks::form("type arguments", format!("[{}]", listed(types))),
            false => String::new(),
        }
    }

    pub(crate) fn arguments(&mut self, scope: &Scope, parameters: &[Parameter]) -> Option<String> {
        self.argument_list(scope, parameters, 0, false).map(listed)
    }

    /// At `least` so many in order, and the rest by name in any order.
    fn argument_list(
        &mut self,
        scope: &Scope,
        parameters: &[Parameter],
        least: usize,
        is_recursive: bool,
    ) -> Option<Vec<String>> {
        let ordered = match self.dice.percent(70) {
            true => parameters.len(),
            false => self.dice.between(least, parameters.len()),
        };
        let mut listed: Vec<_> = parameters.iter().collect();
        self.dice.shuffle(&mut listed[ordered..]);
        let (mut arguments, mut lent) = (Vec::new(), Vec::new());
        for (position, parameter) in listed.into_iter().enumerate() {
            if position >= ordered && parameter.has_default && self.dice.percent(60) {
                continue;
            }
            let value = match &parameter.ty {
                Type::Rule(..) if is_recursive => parameter.name.clone(),
                Type::Rule(takes, gives) => self.rule(scope, takes, gives),
                ty if parameter.is_mutable => self.lend(scope, ty, &mut lent)?,
                ty if parameter.is_exact => self.operand(scope, ty),
                ty => self.expected(scope, ty),
            };
            arguments.push(match position < ordered {
                true => value,
                false => format!("{} = {value}", parameter.name),
            });
        }
        Some(arguments)
    }

    /// A place for a `mut` parameter. It is often one of those that the call has `lent` already.
    fn lend(&mut self, scope: &Scope, ty: &Type, lent: &mut Vec<(Type, String)>) -> Option<String> {
        let place = match self.dice.pick(lent.iter().filter(|it| it.0 == *ty)) {
            Some((_, again)) if self.dice.percent(40) => again,
            _ => self.writable(scope, ty)?,
        };
        lent.push((ty.clone(), place.clone()));
        Some(place)
    }

    /// A call of the host that changes something.
    pub(crate) fn host_call(&mut self, scope: &Scope) -> Option<String> {
        let gadget = self.model.extern_types.first()?.clone();
        Some(match self.dice.below(3) {
            _ if scope.is_render => self.fill(scope, &["print(canvas.draw($v, $s))"]),
            _ if scope.power < Power::Anything => return None,
            0 => format!(
                "{}.charge({})",
                self.writable(scope, &gadget)?,
                self.operand(scope, &Type::Int)
            ),
            1 => {
                // A new variable, since an extern's `mut` arguments may not share a place.
                let (list, name) = (
                    self.writable(scope, &Type::Int.list())?,
                    self.new_local(scope),
                );
                let start = self.operand(scope, &Type::Int);
                format!("if true {{ var {name} = {start}; rotate({list}, {name}); print({name}) }}")
            }
            _ => format!(
                "ledger.note({}, {})",
                self.operand(scope, &Type::String),
                self.operand(scope, &Type::Int.list())
            ),
        })
    }
}
