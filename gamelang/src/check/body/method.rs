//! Calls of the methods of vectors, strings, lists and maps.

use gamelang_builtins::Overload;
use gamelang_builtins::table::{Kind, Parameter, Passing, Ty};

use super::advice;
use crate::check::prelude::*;

impl Body<'_, '_> {
    pub(super) fn method(
        &mut self,
        receiver: PlaceExpr,
        call: CallSite,
        hint: Option<&Type>,
    ) -> Expr {
        let (ty, name) = (&receiver.place.ty, call.name.text.as_str());
        let rule = rules(ty).find(|(known, _)| *known == name);
        let value = if let Type::Record(record) = ty
            && let Some(function) = self.checker.symbols.method(*record, name)
        {
            Some(self.call_host(function, Some(receiver), call))
        } else if let Some(method) = self.table_method(name, ty) {
            self.built_in_method(method, receiver, call)
        } else if let Some((_, kind)) = rule {
            self.rule_method(kind, receiver, call)
        } else if let Some(value) = self.call_as_method(&receiver, call, hint) {
            Some(value)
        } else {
            advice::unknown_method(self, &receiver.place, call.name).map(|it| self.fail(it));
            Some(self.abandon(call))
        };
        value.unwrap_or(invalid(call.span))
    }

    pub(super) fn method_names(&self, ty: &Type) -> Vec<String> {
        let built_in = Builtin::of_kind(Kind::Method).map(|it| it.row().name);
        let built_in = built_in.filter(|name| self.table_method(name, ty).is_some());
        let externs = self.checker.program.externs.values();
        let host =
            externs.filter(|it| matches!(it.callee, Callee::Method(of) if *ty == Type::Record(of)));
        let names = built_in.chain(rules(ty).map(|it| it.0)).map(str::to_owned);
        names.chain(host.map(|it| it.header.name.clone())).collect()
    }

    /// A built-in method's parameters and result, as they would follow its name.
    pub(super) fn method_signature(&self, name: &str, ty: &Type) -> String {
        let Some(signature) = self.table_method(name, ty).map(Overload::signature) else {
            return "(x => …)".to_owned();
        };
        let type_name = |it| self.type_name(&self.instantiate(it, ty));
        let parameter = |it: &Parameter| format!("{}: {}", it.name, type_name(it.ty));
        let parameters = Vec::from_iter(signature.parameters[1..].iter().map(parameter)).join(", ");
        match signature.result {
            Ty::Nothing => format!("({parameters})"),
            result => format!("({parameters}) -> {}", type_name(result)),
        }
    }

    fn table_method(&self, name: &str, receiver: &Type) -> Option<Overload> {
        let mut overloads = Builtin::named(Kind::Method, name)?.overloads();
        overloads.find(|it| {
            let own = self.instantiate(it.signature().parameters[0].ty, receiver);
            own == *receiver || receiver.widens_to(&own)
        })
    }

    fn built_in_method(
        &mut self,
        method: Overload,
        receiver: PlaceExpr,
        call: CallSite,
    ) -> Option<Expr> {
        let (signature, ty) = (method.signature(), receiver.place.ty.clone());
        let parameters = &signature.parameters[1..];
        let names = Vec::from_iter(parameters.iter().map(|it| it.name));
        let arguments = self.positional(call, &names, names.len())?;
        if matches!(ty, Type::IVec2 | Type::IVec3) {
            // An argument may make it widen.
            let mut values = vec![receiver.read()];
            values.extend(arguments.iter().map(|it| self.value(it, None)));
            return self.apply_builtin(method.builtin, values, call.span);
        }
        let check = |(argument, parameter): (&Expression, &Parameter)| {
            let mut expected = self.instantiate(parameter.ty, &ty);
            // Looking for a handle needs none of its parts, so it must not fault for the lack of one.
            if parameter.passing == Passing::Borrowed {
                expected = without_parts(expected);
            }
            self.check(argument, &expected)
        };
        let mut values: Vec<_> = arguments.into_iter().zip(parameters).map(check).collect();
        if method.builtin == Builtin::Sort {
            let element = self.instantiate(Ty::Element, &ty);
            let help = "use `sortBy(x => …)` with a number";
            self.require_order(&element, call.name.span, help);
        }
        let kind = if signature.mutates() {
            ExprKind::Mutate(method.builtin, Box::new(self.writable(receiver)), values)
        } else {
            values.insert(0, receiver.read());
            ExprKind::Builtin(method.builtin, values)
        };
        let ty = self.instantiate(signature.result, &ty);
        Some(Expr::new(kind, ty, call.span))
    }

    fn rule_method(&mut self, kind: RuleKind, receiver: PlaceExpr, call: CallSite) -> Option<Expr> {
        let argument = self.positional(call, &["x => …"], 1)?[0];
        let list_type = receiver.place.ty.clone();
        let element_type = self.instantiate(Ty::Element, &list_type);
        let (locals, body) = self.rule(
            call.name,
            argument,
            std::slice::from_ref(&element_type),
            None,
        )?;
        let element = locals[0];
        let body = match kind {
            RuleKind::Filter | RuleKind::Any => self.convert(body, &Type::Boolean),
            RuleKind::Map => self.complete(body),
            RuleKind::SortBy | RuleKind::MinBy | RuleKind::MaxBy => {
                self.require_order(&body.ty, body.span, "let the rule give a number");
                body
            }
        };
        let ty = match kind {
            RuleKind::SortBy => Type::Nothing,
            RuleKind::MinBy | RuleKind::MaxBy => element_type.optional(),
            RuleKind::Filter => list_type,
            RuleKind::Map => self.checker.bounded(body.ty.clone().list(), body.span),
            RuleKind::Any => Type::Boolean,
        };
        let list = if kind == RuleKind::SortBy {
            self.usage.note_write(&receiver.place);
            Argument::Place(self.writable(receiver))
        } else {
            Argument::Value(receiver.read())
        };
        let rule = Rule {
            kind,
            list,
            element,
            body,
        };
        Some(Expr::new(ExprKind::Rule(Box::new(rule)), ty, call.span))
    }

    fn require_order(&mut self, ty: &Type, span: Span, help: &str) {
        if !is_invalid(ty) && !self.checker.is_ordered(ty) {
            let message = format!("values of `{}` have no order", self.type_name(ty));
            let help = match ty {
                Type::Parameter(it) => &format!("declare it as `{}: Ordered`", it.name),
                _ => help,
            };
            self.emit(Code::UNORDERED, span, message).help(help);
        }
    }
}

/// The type's methods that take a rule.
fn rules(ty: &Type) -> impl Iterator<Item = (&'static str, RuleKind)> {
    let rules = forms::RULES.iter().map(|(kind, _, form)| (form.0, *kind));
    rules.filter(move |_| matches!(ty, Type::List(_)))
}

fn without_parts(ty: Type) -> Type {
    match ty {
        Type::Entity(_) => Type::ENTITY,
        Type::Optional(inner) => without_parts(*inner).optional(),
        other => other,
    }
}
