//! Calls of the methods of vectors, strings, lists and maps.

use gamelang_builtins::Overload;
use gamelang_builtins::table::{Kind, Parameter, Passing, Ty};

use super::advice;
use super::control::Enclosing;
use crate::check::prelude::*;

impl Body<'_, '_> {
    pub(super) fn method(
        &mut self,
        receiver: PlaceExpr,
        name: &Name,
        arguments: &[tree::Argument],
        span: Span,
    ) -> Expr {
        let ty = &receiver.place.ty;
        if let Type::Record(record) = ty
            && let Some(function) = self.checker.symbols.method(*record, &name.text)
        {
            return self.call_host(function, Some(receiver), name, arguments, span);
        }
        let method = self.table_method(&name.text, ty);
        let rule = rules(ty).find(|(known, _)| *known == name.text);
        let value = match (method, rule) {
            (Some(method), _) => self.built_in_method(method, receiver, name, arguments, span),
            (_, Some((_, kind))) => self.rule_method(kind, receiver, name, arguments, span),
            _ => {
                if let Some(error) = advice::unknown_method(self, &receiver.place, name) {
                    self.report(error);
                }
                self.skip_arguments(arguments);
                None
            }
        };
        value.unwrap_or_else(|| invalid(span))
    }

    pub(super) fn method_names(&self, ty: &Type) -> Vec<String> {
        let built_in = Builtin::of_kind(Kind::Method).map(|it| it.row().name);
        let built_in = built_in.filter(|name| self.table_method(name, ty).is_some());
        let externs = self.checker.program.externs.values();
        let host = externs.filter(|function| matches!(ty, Type::Record(record) if function.callee == Callee::Method(*record)));
        let mut names: Vec<_> = built_in
            .chain(rules(ty).map(|it| it.0))
            .map(str::to_owned)
            .collect();
        names.extend(host.map(|function| function.header.name.clone()));
        names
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

    /// The parameter and the body of `parameter => body`.
    pub(super) fn rule(
        &mut self,
        parameter: &Name,
        body: &Expression,
        element: &Type,
        hint: Option<&Type>,
    ) -> (LocalId, Expr) {
        let scope = self.scopes.open();
        let outer = std::mem::replace(
            &mut self.enclosing,
            Enclosing {
                in_rule: true,
                ..Enclosing::default()
            },
        );
        let read_only = ReadOnly::Because("a rule only reads its element");
        let local = self.declare_local(
            &parameter.text,
            element.clone(),
            Some(read_only),
            parameter.span,
        );
        let body = match hint {
            Some(Type::Invalid) => self.expression(body, hint),
            _ => self.value(body, hint),
        };
        self.enclosing = outer;
        self.scopes.close(scope);
        (local, body)
    }

    fn table_method(&self, name: &str, receiver: &Type) -> Option<Overload> {
        let mut overloads = Builtin::named(Kind::Method, name)?.overloads();
        overloads
            .find(|it| self.instantiate(it.signature().parameters[0].ty, receiver) == *receiver)
    }

    fn built_in_method(
        &mut self,
        method: Overload,
        receiver: PlaceExpr,
        name: &Name,
        arguments: &[tree::Argument],
        span: Span,
    ) -> Option<Expr> {
        let (signature, ty) = (method.signature(), receiver.place.ty.clone());
        let parameters = &signature.parameters[1..];
        let names = Vec::from_iter(parameters.iter().map(|it| it.name));
        let arguments = self.positional(name, &names, names.len(), arguments)?;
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
            self.require_order(&element, name.span, "use `sortBy(x => …)` with a number");
        }
        let kind = if signature.mutates() {
            ExprKind::Mutate(method.builtin, Box::new(self.writable(receiver)), values)
        } else {
            values.insert(0, receiver.read());
            ExprKind::Builtin(method.builtin, values)
        };
        Some(Expr::new(
            kind,
            self.instantiate(signature.result, &ty),
            span,
        ))
    }

    fn rule_method(
        &mut self,
        kind: RuleKind,
        receiver: PlaceExpr,
        name: &Name,
        arguments: &[tree::Argument],
        span: Span,
    ) -> Option<Expr> {
        let argument = self.positional(name, &["x => …"], 1, arguments)?[0];
        let ExpressionKind::Rule { parameter, body } = &argument.kind else {
            self.usage.note_unreadable_code();
            if !matches!(argument.kind, ExpressionKind::Invalid) {
                let diagnostic = Diagnostic::new(
                    Code::WRONG_ARGUMENTS,
                    argument.span,
                    format!("`{name}` takes a rule"),
                );
                self.report(diagnostic.help(format!("write `{name}(x => …)`")));
            }
            return None;
        };
        let list_type = receiver.place.ty.clone();
        let element_type = self.instantiate(Ty::Element, &list_type);
        let (element, body) = self.rule(parameter, body, &element_type, None);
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
        Some(Expr::new(
            ExprKind::Rule(Box::new(Rule {
                kind,
                list,
                element,
                body,
            })),
            ty,
            span,
        ))
    }

    fn require_order(&mut self, ty: &Type, span: Span, help: &str) {
        if *ty != Type::Float
            && !is_invalid(ty)
            && !(is_complete(ty) && self.checker.keys.is_key(ty, &self.checker.program))
        {
            let message = format!("values of `{}` have no order", self.type_name(ty));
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
