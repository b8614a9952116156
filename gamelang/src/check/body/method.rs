//! Calls of the methods of vectors, strings, lists and maps.

use super::advice;
use super::control::Surroundings;
use super::method_table::{METHODS, Method, Of, Operation, RULES, Receiver};
use crate::check::prelude::*;

impl Body<'_, '_> {
    pub(super) fn method(
        &mut self,
        receiver: Located,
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
        let method = METHODS
            .iter()
            .find(|method| method.1 == name.text && self.accepts(method.0, ty));
        let rule = RULES
            .iter()
            .find(|(known, _)| *known == name.text && matches!(ty, Type::List(_)));
        let value = match (method, rule) {
            (Some(method), _) => self.built_in_method(method, receiver, name, arguments, span),
            (_, Some(&(_, kind))) => self.rule_method(kind, receiver, name, arguments, span),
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
        let built_in = METHODS
            .iter()
            .filter(|method| self.accepts(method.0, ty))
            .map(|method| method.1);
        let rules = RULES
            .iter()
            .filter(|_| matches!(ty, Type::List(_)))
            .map(|(name, _)| *name);
        let externs = self.checker.program.externs.values();
        let host = externs.filter(|function| matches!(ty, Type::Record(record) if function.callee == Callee::Method(*record)));
        let mut names: Vec<_> = built_in.chain(rules).map(str::to_owned).collect();
        names.extend(host.map(|function| function.header.name.clone()));
        names
    }

    /// A built-in method's parameters and result, as they would follow its name.
    pub(super) fn method_signature(&self, name: &str, ty: &Type) -> String {
        let mut methods = METHODS.iter();
        let Some(&(.., parameters, result)) =
            methods.find(|method| method.1 == name && self.accepts(method.0, ty))
        else {
            return "(x => …)".to_owned();
        };
        let parameter =
            |(name, of): &(&str, Of)| format!("{name}: {}", self.type_name(&of.within(ty)));
        let parameters = Vec::from_iter(parameters.iter().map(parameter)).join(", ");
        match result.within(ty) {
            Type::Nothing => format!("({parameters})"),
            result => format!("({parameters}) -> {}", self.type_name(&result)),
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
            &mut self.surroundings,
            Surroundings {
                in_rule: true,
                ..Surroundings::default()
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
        self.surroundings = outer;
        self.scopes.close(scope);
        (local, body)
    }

    fn accepts(&self, receiver: Receiver, ty: &Type) -> bool {
        match ty {
            Type::Vec2 => matches!(receiver, Receiver::Vector | Receiver::Vec2),
            Type::Vec3 => matches!(receiver, Receiver::Vector | Receiver::Vec3),
            Type::String => receiver == Receiver::String,
            Type::List(_) => receiver == Receiver::List,
            Type::Map(..) => receiver == Receiver::Map,
            Type::Enum(id) => {
                receiver == Receiver::Direction
                    && self.checker.program.enums[*id].kind == EnumKind::Direction
            }
            _ => false,
        }
    }

    fn built_in_method(
        &mut self,
        method: &Method,
        receiver: Located,
        name: &Name,
        arguments: &[tree::Argument],
        span: Span,
    ) -> Option<Expr> {
        let &(_, _, operation, parameters, result) = method;
        let ty = receiver.place.ty.clone();
        let names: Vec<_> = parameters.iter().map(|(name, _)| *name).collect();
        let arguments = self.positional(name, &names, names.len(), arguments)?;
        // Looking for a handle needs none of its parts, so it must not fault for the lack of one.
        let only_looks = matches!(
            operation,
            Operation::Read(_) | Operation::Change(Mutation::RemoveKey)
        );
        let check = |(argument, (_, of)): (&Expression, &(&str, Of))| {
            let expected = of.within(&ty);
            self.check(
                argument,
                &if only_looks {
                    without_parts(expected)
                } else {
                    expected
                },
            )
        };
        let mut values: Vec<_> = arguments.into_iter().zip(parameters).map(check).collect();
        let kind = match operation {
            Operation::Read(builtin) => {
                values.insert(0, receiver.read());
                ExprKind::Builtin(builtin, values)
            }
            Operation::Change(mutation) => {
                if mutation == Mutation::Sort {
                    self.require_order(
                        &Of::Element.within(&ty),
                        name.span,
                        "use `sortBy(x => …)` with a number",
                    );
                }
                ExprKind::Mutate(mutation, Box::new(self.writable(receiver)), values)
            }
        };
        Some(Expr::new(kind, result.within(&ty), span))
    }

    fn rule_method(
        &mut self,
        kind: RuleKind,
        receiver: Located,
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
        let element_type = Of::Element.within(&list_type);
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

fn without_parts(ty: Type) -> Type {
    match ty {
        Type::Entity(_) => Type::ENTITY,
        Type::Optional(inner) => without_parts(*inner).optional(),
        other => other,
    }
}
