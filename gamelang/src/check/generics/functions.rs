//! Instances of generic functions: one for each list of types and of rules.

use std::collections::BTreeMap;

use super::Substitution;
use super::closure::{Closure, Lifted};
use super::specialise::Specialiser;
use crate::check::prelude::*;

#[derive(Default)]
pub(super) struct Instances {
    known: HashMap<Request, FunctionId>,
    /// Those without code so far, each with the use that asked for it.
    waiting: BTreeMap<FunctionId, (Request, Span)>,
    pub lifted: Lifted,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub function: Callable,
    /// For each parameter that is a rule, the function of its [`Closure`].
    pub rules: Vec<FunctionId>,
}

impl Instances {
    pub fn next_waiting(&self) -> Option<FunctionId> {
        self.waiting.keys().next().copied()
    }
}

impl Checker<'_> {
    /// The instance takes the parameters that are not rules, and then what each rule captures.
    pub(super) fn function_instance(&mut self, request: Request, at: Span) -> Option<FunctionId> {
        if let Some(known) = self.generics.functions.known.get(&request) {
            return Some(*known);
        }
        let Callable { template, types } = &request.function;
        if is_invalid(&self.bounded(Type::Tuple(types.clone()), at)) {
            return None;
        }
        let header = self.instance_header(&self.program.functions[*template].header, types);
        let has_self = (request.rules.iter()).any(|it| self.program.functions[*it].has_self);
        let template = &self.program.functions[*template];
        let kind = (template.is_test, template.script.clone());
        let id = self.program.new_function(header);
        let instance = &mut self.program.functions[id];
        (instance.has_self, (instance.is_test, instance.script)) = (has_self, kind);
        let instances = &mut self.generics.functions;
        instances.known.insert(request.clone(), id);
        instances.waiting.insert(id, (request, at));
        Some(id)
    }

    /// Gives the function its code if it is an instance without any. False if that cannot be done
    /// yet, because its template is being checked.
    pub(in crate::check) fn fill_function(&mut self, id: FunctionId) -> bool {
        let Some((Request { function, rules }, at)) =
            self.generics.functions.waiting.get(&id).cloned()
        else {
            return true;
        };
        if !self.require_function(function.template, at) {
            return false;
        }
        if self.generics.functions.waiting.remove(&id).is_none() {
            return true;
        }
        let template = &self.program.functions[function.template];
        if !self.may_copy(template.body.nodes().count(), at) {
            self.program.functions[id].body = build::giving(invalid(at));
            return true;
        }
        let mut copy = self.program.functions[function.template].clone();
        let with = Substitution {
            parameters: (self.generics.parameters_at(copy.header.span)).expect("it is a template"),
            arguments: function.types,
            at,
        };
        copy.result = self.substitute(&copy.result, &with);
        let is_rule = |local: &LocalId| matches!(copy.locals[*local].ty, Type::Rule(_));
        let (taken, mut parameters): (Vec<_>, _) =
            copy.parameters.iter().copied().partition(is_rule);
        let mut closures = HashMap::new();
        for (local, function) in taken.into_iter().zip(rules) {
            let rule = &self.program.functions[function];
            // Nothing mentions the local any more.
            let arity = std::mem::replace(&mut copy.locals[local].ty, Type::Boolean)
                .inner()
                .count()
                - 1;
            let captures = rule.parameters[arity..].iter().map(|captured| {
                let own = copy.locals.push(rule.locals[*captured].clone());
                parameters.push(own);
                Closure::capture(&copy.locals, own)
            });
            let captures = captures.collect();
            closures.insert(local, Closure { function, captures });
        }
        let mut body = Body::new(self, CodeKind::Function);
        body.scopes.locals = copy.locals;
        Specialiser::new(&mut body, &with, closures).code(&mut copy.body);
        let locals = std::mem::take(&mut body.scopes.locals);
        let function = &mut self.program.functions[id];
        (function.locals, function.parameters) = (locals, parameters);
        (function.result, function.body) = (copy.result, copy.body);
        true
    }

    /// Code that stands in a template outside its body, as that of an instance.
    pub(in crate::check) fn specialise_for(
        &mut self,
        instance: FunctionId,
        mut code: Fragment,
    ) -> Fragment {
        let at = self.program.functions[instance].header.span;
        let request = (self.generics.functions.known.iter()).find(|it| *it.1 == instance);
        let Some(((request, _), parameters)) = request.zip(self.generics.parameters_at(at)) else {
            return code;
        };
        let arguments = request.function.types.clone();
        let with = Substitution {
            parameters,
            arguments,
            at,
        };
        let mut body = Body::new(self, CodeKind::Value);
        body.scopes.locals = code.locals;
        Specialiser::new(&mut body, &with, HashMap::new()).code(&mut code.value);
        body.finish_fragment(code.value)
    }

    /// A template's default, as that of an instance.
    pub(in crate::check) fn specialise(&mut self, mut default: Expr, with: &Substitution) -> Expr {
        let mut body = Body::new(self, CodeKind::Value);
        Specialiser::new(&mut body, with, HashMap::new()).code(&mut default);
        default
    }
}

impl Body<'_, '_> {
    /// The expression for a node that has just been checked. In a template it waits for its types.
    pub(in crate::check) fn generic(&mut self, node: Generic, ty: Type, span: Span) -> Expr {
        let mut value = build::sugar(Sugar::Generic(Box::new(node)), ty, span);
        if self.checker.generics.parameters_at(span).is_none() {
            Specialiser::without_locals(self, &Substitution::none(span)).expand(&mut value);
        }
        value
    }
}
