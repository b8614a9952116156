//! Systems, handlers and tests.

use std::collections::HashMap;

use super::Groups;
use crate::check::body::{Body, CodeKind, Context, Located};
use crate::check::machines::joined;
use crate::check::parts::binding_name;
use crate::check::recording::Referent;
use crate::check::{Checker, Symbol, suggest};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Binary, Block, EventId, Expr, ExprKind, Function, FunctionId, LocalId, Part, Selection, Signal,
    Statement, StatementKind, Type, Unary, UnitId, UnitKind,
};
use crate::source::Span;
use crate::syntax::tree::{self, Access};

/// The component list of a unit that runs for entities.
pub(in crate::check) struct Parameters {
    pub selection: Selection,
    pub self_type: Type,
    bindings: Vec<Binding>,
}

struct Binding {
    name: String,
    /// Missing where an error has been reported.
    part: Option<Part>,
    mutable: bool,
    span: Span,
    referent: Referent,
}

impl Checker<'_> {
    pub(super) fn check_system(&mut self, unit: UnitId, written: &tree::System, groups: &Groups) {
        let UnitKind::System(_, function) = self.program.units[unit].kind else {
            return;
        };
        let parameters = self.unit_parameters(unit, written.parameters.as_deref());
        let conditions = self.check_clauses(unit, &written.clauses, groups);
        let mut body = self.unit_body(parameters.as_ref());
        if let Some(parameters) = &parameters {
            body.bind_parameters(parameters);
        }
        self.program.functions[function] =
            body.finish_turn(function, None, &conditions, &written.body);
    }

    pub(super) fn check_handlers(&mut self, handlers: &[(UnitId, &tree::Handler, Groups)]) {
        let mut counts = HashMap::<&str, usize>::new();
        for &(unit, written, ref groups) in handlers {
            let UnitKind::Handler(_, function) = self.program.units[unit].kind else {
                continue;
            };
            let (signal, name, span) = match &written.trigger {
                tree::Trigger::Event(name) => {
                    let signal = self.resolve_event(name).map(Signal::Event);
                    (signal, name.text.as_str(), name.span)
                }
                tree::Trigger::Despawn(span) => (Some(Signal::Despawn), "despawn", *span),
                tree::Trigger::Cleanup(span) => (Some(Signal::Cleanup), "cleanup", *span),
            };
            let position = counts.entry(name).or_default();
            *position += 1;
            let handler = &mut self.program.units[unit];
            handler.header.name = format!("on {name} {position}");
            handler.header.span = span;
            self.program.functions[function].header = handler.header.clone();
            if let Some(signal) = signal {
                handler.kind = UnitKind::Handler(signal, function);
            }

            let parameters = self.unit_parameters(unit, written.parameters.as_deref());
            let conditions = self.check_clauses(unit, &written.clauses, groups);
            let mut body = self.unit_body(parameters.as_ref());
            let event = match signal {
                Some(Signal::Event(event)) => Some(event),
                _ => None,
            };
            let bind = |body: &mut Body| {
                if let Some(parameters) = &parameters {
                    body.bind_parameters(parameters);
                }
            };
            let local = match &written.trigger {
                tree::Trigger::Event(name) => Some(body.bind_event(event, name, bind)),
                _ => {
                    bind(&mut body);
                    None
                }
            };
            self.program.functions[function] =
                body.finish_turn(function, local, &conditions, &written.body);
        }
    }

    pub(super) fn check_test(&mut self, unit: UnitId, written: &tree::Test) {
        let UnitKind::Test(function) = self.program.units[unit].kind else {
            return;
        };
        let body = Body::new(self, Context::new(CodeKind::Test));
        self.program.functions[function] = body.finish_turn(function, None, &[], &written.body);
    }

    /// Checks a component list. A machine component's also has the machine itself, as `own`.
    pub(in crate::check) fn parameters(
        &mut self,
        written: &[tree::ComponentParameter],
        own: Option<(Part, Span)>,
    ) -> Parameters {
        let mut items = Vec::from_iter(own.map(|(part, span)| (part, true, span)));
        let mut bindings = Vec::new();
        let mut taken = HashMap::new();
        for parameter in written {
            let (span, last) = (parameter.component.span, parameter.component.last());
            let part = self.resolve_part(&parameter.component.segments);
            items.extend(part.map(|part| (part, parameter.access != Access::Without, span)));
            if parameter.access == Access::Without {
                if let Some(alias) = &parameter.alias {
                    let message = "a component that the entity lacks cannot have a name";
                    self.report(
                        Diagnostic::new(Code::INVALID_DECLARATION, alias.span, message)
                            .help("remove the name and its parentheses, or the `!`"),
                    );
                }
                continue;
            }
            let name = match &parameter.alias {
                Some(alias) => alias.text.clone(),
                None => binding_name(&last.text),
            };
            if let Some(first) = taken.insert(name.clone(), span) {
                let message = format!("two components are bound as `{name}`");
                self.report(
                    Diagnostic::new(Code::DUPLICATE_NAME, span, message)
                        .related(first, "the other one")
                        .help(format!("give one a name, as in `{} (other)`", last.text)),
                );
            }
            let mutable = parameter.access == Access::Write;
            let referent = match (&parameter.alias, part) {
                (Some(alias), _) => Referent::Declared(alias.span),
                (None, Some(part)) => self.part_referent(part),
                (None, None) => Referent::Bound(last.span),
            };
            let binding = |name| Binding {
                name,
                part,
                mutable,
                span,
                referent,
            };
            if part.is_none() {
                // The code probably spells the name as it was meant.
                let known = self.names(|symbol| self.symbol_part(symbol).is_some());
                bindings.extend(suggest(&last.text, known).map(binding_name).map(binding));
            }
            bindings.push(binding(name));
        }
        let selection = self.selection(&items);
        let self_type = match bindings.iter().all(|binding| binding.part.is_some()) {
            true => self.handle_type(&selection.with),
            false => Type::Invalid,
        };
        Parameters {
            selection,
            self_type,
            bindings,
        }
    }

    fn unit_parameters(
        &mut self,
        unit: UnitId,
        written: Option<&[tree::ComponentParameter]>,
    ) -> Option<Parameters> {
        let parameters = self.parameters(written?, None);
        self.program.units[unit].selection = Some(parameters.selection.clone());
        Some(parameters)
    }
}

impl<'a> Checker<'a> {
    fn unit_body(&mut self, parameters: Option<&Parameters>) -> Body<'_, 'a> {
        let context = Context {
            self_type: parameters.map(|parameters| parameters.self_type.clone()),
            ..Context::new(CodeKind::Unit)
        };
        Body::new(self, context)
    }
}

impl Body<'_, '_> {
    pub(in crate::check) fn bind_parameters(&mut self, parameters: &Parameters) {
        for binding in &parameters.bindings {
            match binding.part {
                Some(part) => self.bind_part(
                    &binding.name,
                    part,
                    binding.mutable,
                    binding.span,
                    binding.referent,
                ),
                None => self.alias(
                    &binding.name,
                    Located::invalid(binding.span),
                    binding.referent,
                ),
            }
        }
    }

    /// Binds an event, and whatever `bind_others` does. Where names clash, an event wins only if
    /// it has a field to read.
    pub(in crate::check) fn bind_event(
        &mut self,
        event: Option<EventId>,
        name: &tree::Name,
        bind_others: impl FnOnce(&mut Self),
    ) -> LocalId {
        let program = &self.checker.program;
        let record = event.map(|event| program.events[event].record);
        let has_fields = record.is_some_and(|record| !program.records[record].fields.is_empty());
        let ty = record.map_or(Type::Invalid, Type::Record);
        let bound = binding_name(&name.text);
        let referent =
            Referent::Bound(record.map_or(name.span, |it| program.records[it].header.span));
        if event.is_none() {
            // The code probably spells the name as it was meant.
            let known = (self.checker).names(|symbol| matches!(symbol, Symbol::Event(_)));
            if let Some(meant) = suggest(&name.text, known).map(binding_name) {
                self.alias(&meant, Located::invalid(name.span), referent);
            }
        }
        if has_fields {
            bind_others(self);
            return self.declare_implied(&bound, ty, name.span, referent);
        }
        let local = self.declare_implied(&bound, ty, name.span, referent);
        bind_others(self);
        local
    }

    /// All of a unit's `if`s, as one condition.
    pub(in crate::check) fn conditions(&mut self, written: &[&tree::Expression]) -> Option<Expr> {
        let conditions = written.iter().map(|condition| self.condition(condition));
        joined(Binary::And, conditions.collect())
    }

    fn finish_turn(
        mut self,
        function: FunctionId,
        event: Option<LocalId>,
        conditions: &[&tree::Expression],
        written: &tree::Block,
    ) -> Function {
        let guard = self.conditions(conditions).map(return_unless);
        let mut block = self.function_body(written);
        block.statements.splice(0..0, guard);
        self.finish_function(function, Vec::from_iter(event), block)
    }
}

fn return_unless(condition: Expr) -> Statement {
    let span = condition.span;
    let statement = |kind| Statement { kind, span };
    let fails = ExprKind::Unary(Unary::Not, Box::new(condition));
    let leave = Block {
        statements: vec![statement(StatementKind::Return(None))],
        value: None,
    };
    let test = ExprKind::If(vec![(Expr::new(fails, Type::Boolean, span), leave)], None);
    statement(StatementKind::Evaluate(Expr::new(
        test,
        Type::Nothing,
        span,
    )))
}
