//! Calls: telling what is called, and the program's and the host's functions.

use super::chain::Operand;
use super::notes;
use crate::check::prelude::*;

impl Body<'_, '_> {
    /// A call of a host's function, or of a method of `receiver`.
    pub(super) fn call_host(
        &mut self,
        function: ExternId,
        receiver: Option<PlaceExpr>,
        call: CallSite,
    ) -> Expr {
        let is_pure = self.checker.program.externs[function].is_pure;
        let receiver = receiver.map(|receiver| match is_pure {
            true => Box::new(Argument::Value(receiver.read())),
            false => Box::new(Argument::Place(self.writable(receiver))),
        });
        let arguments = self.call_arguments(Owner::Extern(function), call);
        let listed = (receiver.as_deref().into_iter()).chain(arguments.iter().map(|it| &it.1));
        self.refuse_overlaps(call.name, listed.filter_map(Argument::place).collect());
        let result = self.checker.program.externs[function].result.clone();
        let kind = ExprKind::CallHost {
            function,
            receiver,
            arguments,
        };
        Expr::new(kind, result, call.span)
    }

    /// Rust cannot give one place to two `&mut` parameters.
    fn refuse_overlaps(&mut self, name: &Name, places: Vec<&Place>) {
        for (position, second) in places.iter().enumerate() {
            if let Some(first) = (places[..position].iter()).find(|it| it.always_overlaps(second)) {
                let message = format!("two `mut` arguments of the extern `{name}` share a place");
                self.emit(Code::OVERLAPPING_ARGUMENTS, second.span, message)
                    .related(first.span, "the other is this")
                    .help("copy one into a `var`, pass that, and assign it after the call");
            }
        }
    }

    pub(super) fn call_name(&mut self, call: CallSite, hint: Option<&Type>) -> Expr {
        let name = call.name;
        notes::value(self, name, hint);
        match self.checker.symbols.lookup(name) {
            _ if let Some((rule, types)) = self.rule_named(name) => {
                return self.call_rule(rule, types, call);
            }
            _ if self.scopes.hides_function(&name.text) => self.report_local_call(name),
            _ if let Some((id, variant)) = self.expected_variant(name, hint) => {
                return self.variant(id, variant, call);
            }
            Some(symbol) if Owner::called(symbol).is_none() => {
                return self.construct(symbol, call, hint);
            }
            _ if let Some(value) = self.call_function(call, hint) => return value,
            _ if super::name::is_built_in_value(&name.text) => {
                let message = format!("`{name}` is a value, not a function");
                (self.emit(Code::NOT_CALLABLE, name.span, message))
                    .help("leave out the parentheses");
            }
            _ => drop(self.unknown_name(name, hint)),
        }
        self.skip_arguments(call.arguments);
        invalid(name.span)
    }

    /// `name[types](arguments)`
    pub(super) fn call_instance(&mut self, call: CallSite, hint: Option<&Type>) -> Expr {
        let (name, symbols) = (call.name, &self.checker.symbols);
        let is_generic = match symbols.entry(name) {
            _ if self.scopes.get(&name.text).is_some() => false,
            Some((Symbol::Struct(_), Some(span))) => {
                self.checker.generics.parameters_at(span).is_some()
            }
            Some((symbol, _)) => matches!(symbol, Symbol::Function(_) | Symbol::Invalid),
            None => !super::builtin::names().any(|it| it == name.text),
        };
        if is_generic {
            return self.call_name(call, hint);
        }
        notes::value(self, name, None);
        self.usage.note_unreadable_code();
        let message = format!("`{name}` is not a generic function or struct");
        (self.emit(Code::NOT_CALLABLE, name.span, message))
            .help("call a function by its name, or put an operator before the `(`");
        self.abandon(call)
    }

    pub(super) fn call_member(
        &mut self,
        receiver: Operand,
        base: Span,
        call: CallSite,
        hint: Option<&Type>,
    ) -> Expr {
        match receiver {
            Operand::Enum(id) => self.qualified_variant(id, call),
            Operand::Implementations(list) => list.method(self, call),
            receiver => {
                let receiver = self.place_of(receiver, base);
                self.method(receiver, call, hint)
            }
        }
    }

    fn report_local_call(&mut self, name: &Name) {
        if matches!(self.name(name, None), Operand::Place(it) if it.place.ty == Type::Invalid) {
            return;
        }
        let hides = self.checker.symbols.lookup(name).is_some()
            || super::builtin::names().any(|known| known == name.text);
        let help = match hides {
            true => "it hides what else has this name, so rename it",
            false => "leave out the parentheses",
        };
        let message = format!("`{name}` is a value here, not a function");
        self.emit(Code::NOT_CALLABLE, name.span, message).help(help);
    }

    pub(super) fn not_callable(
        &mut self,
        callee: &Expression,
        arguments: &[tree::Argument],
    ) -> Expr {
        let callee = self.infer(callee);
        self.skip_arguments(arguments);
        if callee.ty == Type::Invalid {
            return callee;
        }
        let message = format!("`{}` is not a function", self.quote(callee.span));
        let help = "call a function by its name, or put an operator before the `(`";
        self.fail(Diagnostic::new(Code::NOT_CALLABLE, callee.span, message).help(help))
    }
}
