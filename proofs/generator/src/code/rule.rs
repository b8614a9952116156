//! Rules: giving one, and calling one that is a parameter.

use std::rc::Rc;

use crate::Generator;
use crate::marks;
use crate::scope::{Power, Scope, Variable};
use crate::types::{Type, listed};

impl Generator {
    /// An argument for a rule.
    pub(super) fn rule(&mut self, scope: &Scope, takes: &[Type], gives: &Type) -> String {
        let (ty, mut inner) = (
            Type::Rule(takes.to_vec(), Rc::new(gives.clone())),
            scope.in_rule(),
        );
        if let Some(own) = scope
            .rules()
            .find(|it| it.ty == ty)
            .filter(|_| self.dice.percent(80))
        {
            return marks::form("a rule passed on", &own.name);
        }
        let function = self.callable(&inner, |it| it.as_rule().as_ref() == Some(&ty));
        if let Some(function) = function.filter(|_| self.dice.percent(70)) {
            self.work += function.work * inner.rounds;
            return marks::form("a rule by a function's name", function.name);
        }
        let mut names = Vec::new();
        for ty in takes {
            self.last_root = self.new_local(&inner);
            inner = inner.with(Variable::new(&self.last_root, ty, false));
            names.push(self.last_root.clone());
        }
        inner.is_in_expression = true;
        let capture = self
            .dice
            .percent(50)
            .then(|| self.capture(scope, &inner))
            .flatten();
        let body = match capture {
            _ if *gives == Type::NOTHING => {
                let block = self.block_between(&inner, &capture.unwrap_or_default(), 1, |_, _| {
                    String::new()
                });
                marks::form("a rule that gives nothing", block)
            }
            Some(statement) => format!("{{ {statement}; {} }}", self.operand(&inner, gives)),
            None => self.operand(&inner, gives),
        };
        match &names[..] {
            [only] => format!("{only} => {body}"),
            _ => marks::form(
                "a rule of several parameters",
                format!("({}) => {body}", listed(names)),
            ),
        }
    }

    /// A statement of a rule that reads or writes a variable from around it.
    fn capture(&mut self, outer: &Scope, inner: &Scope) -> Option<String> {
        let values = outer.variables.iter();
        let Variable {
            name,
            ty,
            is_writable,
            kind,
            ..
        } = self
            .dice
            .pick(values.filter(|it| !matches!(it.ty, Type::Reserved | Type::Rule(..))))?;
        if is_writable && inner.may_change(&ty) && inner.can_make(&ty) && self.dice.percent(70) {
            let text = format!("{name} = {}", self.expected(inner, &ty));
            return Some(marks::form(format_args!("a rule that writes {kind}"), text));
        }
        let text = marks::form(
            format_args!("a rule that reads {kind}"),
            format!("print({name})"),
        );
        (inner.power > Power::Constant).then_some(text)
    }

    /// A call of a parameter that is a rule.
    pub(super) fn rule_call(&mut self, scope: &Scope, result: Option<&Type>) -> Option<String> {
        let rule = scope.rules().next()?;
        let Type::Rule(takes, gives) = &rule.ty else {
            return None;
        };
        if result.is_some_and(|it| *it != **gives) {
            return None;
        }
        let arguments = listed(takes.iter().map(|it| self.expected(scope, it)));
        Some(marks::form(
            "a rule's call",
            format!("{}({arguments})", rule.name),
        ))
    }

    /// A statement for a function that takes a rule, so that it surely runs.
    pub(crate) fn use_of_rule(&mut self, scope: &Scope) -> Option<String> {
        let rule = scope.rules().next()?;
        let scope = scope.deeper();
        let value = match (&rule.ty.arguments()[..], self.dice.below(3)) {
            (_, 0) if let Some(call) = self.call_with_rule(&scope) => return Some(call),
            ([.., gives], _) if **gives == Type::NOTHING => return self.rule_call(&scope, None),
            ([element, _], 1) => {
                let list = self.operand(&scope, &element.list());
                format!(
                    "{list}.map({})",
                    marks::form("a rule passed on", &rule.name)
                )
            }
            _ => self.rule_call(&scope, None)?,
        };
        Some(match scope.power {
            Power::Constant => format!("let _ = {value}"),
            _ => format!("print({value})"),
        })
    }

    /// A statement that calls one of the program's functions with a rule.
    pub(crate) fn call_with_rule(&mut self, scope: &Scope) -> Option<String> {
        let function = self.callable(scope, |function| {
            (function.parameters.iter()).any(|it| matches!(it.ty, Type::Rule(..)))
        });
        self.shown_call(scope, &function.filter(|_| scope.power > Power::Constant)?)
    }
}
