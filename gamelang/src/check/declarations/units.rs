//! Systems, handlers and tests.

use super::functions::finish_function;
use super::{Groups, check_clauses};
use crate::check::binding_name;
use crate::check::prelude::*;
use crate::check::suggest::suggest;
use crate::syntax::tree::Access;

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

/// What a system and a handler have in common.
struct Turn<'t> {
    parameters: Option<&'t [tree::ComponentParameter]>,
    clauses: &'t [tree::Clause],
    /// The name after a handler's `on`, and the event if there is one of that name.
    event: Option<(&'t Name, Option<EventId>)>,
    code: &'t tree::Block,
}

pub(super) fn check_system(
    checker: &mut Checker,
    unit: UnitId,
    written: &tree::System,
    groups: &Groups,
) {
    let turn = Turn {
        parameters: written.parameters.as_deref(),
        clauses: &written.clauses,
        event: None,
        code: &written.body,
    };
    if let UnitKind::System(_, function) = checker.program.units[unit].kind {
        turn.check(checker, unit, function, groups);
    }
}

pub(super) fn check_handlers(checker: &mut Checker, handlers: &[(UnitId, &tree::Handler, Groups)]) {
    let mut counts = HashMap::<_, usize>::new();
    for &(unit, written, ref groups) in handlers {
        let UnitKind::Handler(_, function) = checker.program.units[unit].kind else {
            continue;
        };
        let mut event = None;
        let (signal, name, span) = match &written.trigger {
            tree::Trigger::Event(name) => {
                let id = event.insert((name, checker.resolve_event(name))).1;
                (id.map(Signal::Event), name.text.as_str(), name.span)
            }
            tree::Trigger::Despawn(span) => (Some(Signal::Despawn), "despawn", *span),
            tree::Trigger::Cleanup(span) => (Some(Signal::Cleanup), "cleanup", *span),
        };
        let origin = match signal {
            Some(Signal::Event(event)) => checker.program.event_header(event).clone(),
            _ => Header::new(name, span),
        };
        let handler = &mut checker.program.units[unit];
        // So far its key is only its library's name with `::`, if it stands in one.
        let library = handler.header.identity.key.clone();
        let position = (counts.entry((library.clone(), origin.identity.key.clone()))).or_default();
        *position += 1;
        let header = Header {
            span,
            ..handler.header.clone()
        };
        handler.header = header.named_after(&origin, |it| format!("on {it} {position}"));
        handler.header.identity.key.insert_str(0, &library);
        checker.program.functions[function].header = handler.header.clone();
        if let Some(signal) = signal {
            handler.kind = UnitKind::Handler(signal, function);
        }
        let turn = Turn {
            parameters: written.parameters.as_deref(),
            clauses: &written.clauses,
            event,
            code: &written.body,
        };
        turn.check(checker, unit, function, groups);
    }
}

/// The clauses, which apply to those that are started.
pub(super) fn check_script(
    checker: &mut Checker,
    unit: UnitId,
    clauses: &[tree::Clause],
    groups: &Groups,
) {
    let written = check_clauses(checker, unit, clauses, groups);
    let mut body = Body::new(checker, CodeKind::Value);
    let condition = conditions(&mut body, &written).map(|it| body.finish_fragment(it));
    checker.program.units[unit].condition = condition;
}

pub(super) fn check_test(checker: &mut Checker, unit: UnitId, written: &tree::Test) {
    if let UnitKind::Test(function) = checker.program.units[unit].kind {
        let mut body = Body::new(checker, CodeKind::Test);
        let code = body.function_body(&written.body);
        finish_function(body, function, Vec::new(), code);
    }
}

impl Turn<'_> {
    fn check(self, checker: &mut Checker, unit: UnitId, function: FunctionId, groups: &Groups) {
        let parameters = (self.parameters).map(|it| Parameters::check(checker, it, None));
        checker.program.units[unit].selection = parameters.as_ref().map(|it| it.selection.clone());
        let written = check_clauses(checker, unit, self.clauses, groups);
        let mut body = Body::new(checker, CodeKind::Unit);
        body.context.self_type = parameters.as_ref().map(|it| it.self_type.clone());
        let bind = |body: &mut Body| parameters.iter().for_each(|it| it.bind(body));
        let event = (self.event).map(|(name, event)| bind_event(&mut body, event, name, bind));
        if event.is_none() {
            bind(&mut body);
        }
        let return_unless = |it| build::jump_if(build::not(it), StatementKind::Return(None));
        let guard = conditions(&mut body, &written).map(return_unless);
        let mut code = body.function_body(self.code);
        code.statements.splice(0..0, guard);
        finish_function(body, function, Vec::from_iter(event), code);
    }
}

impl Parameters {
    /// Checks a component list. A machine component's also has the machine itself, as `own`.
    pub fn check(
        checker: &mut Checker,
        written: &[tree::ComponentParameter],
        own: Option<(Part, Span)>,
    ) -> Self {
        let mut items = Vec::from_iter(own.map(|(part, span)| (part, true, span)));
        let mut bindings = Vec::new();
        let mut taken = HashMap::new();
        for parameter in written {
            let (span, last) = (parameter.component.span, parameter.component.last());
            let part = checker.resolve_part(&parameter.component.segments);
            items.extend(part.map(|part| (part, parameter.access != Access::Without, span)));
            if parameter.access == Access::Without {
                if let Some(alias) = &parameter.alias {
                    let message = "a component that the entity lacks cannot have a name";
                    (checker.emit(Code::INVALID_DECLARATION, alias.span, message))
                        .help("remove the name and its parentheses, or the `!`");
                }
                continue;
            }
            let name = match &parameter.alias {
                Some(alias) => alias.text.clone(),
                None => binding_name(last.plain()),
            };
            if let Some(first) = taken.insert(name.clone(), span) {
                let message = format!("two components are bound as `{name}`");
                (checker.emit(Code::DUPLICATE_NAME, span, message))
                    .related(first, "the other one")
                    .help(format!("give one a name, as in `{last} (other)`"));
            }
            let mutable = parameter.access == Access::Write;
            let referent = match (&parameter.alias, part) {
                (Some(alias), _) => Referent::Declared(alias.span),
                (None, Some(part)) => checker.program.part_referent(part),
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
                let known = checker.candidates(last.span, |symbol| {
                    checker.program.symbol_part(symbol).is_some()
                });
                bindings.extend(suggest(&last.text, known).map(binding_name).map(binding));
            }
            bindings.push(binding(name));
        }
        let selection = checker.selection(&items);
        let self_type = match bindings.iter().all(|binding| binding.part.is_some()) {
            true => handle_type(&selection.with),
            false => Type::Invalid,
        };
        Self {
            selection,
            self_type,
            bindings,
        }
    }

    pub fn bind(&self, body: &mut Body) {
        for it in &self.bindings {
            match it.part {
                Some(part) => body.bind_part(&it.name, part, it.mutable, it.span, it.referent),
                None => body.alias(&it.name, PlaceExpr::invalid(it.span), it.referent),
            }
        }
    }
}

/// Binds an event, and whatever `bind_others` does. Where names clash, an event wins only if
/// it has a field to read.
pub fn bind_event(
    body: &mut Body,
    event: Option<EventId>,
    name: &Name,
    bind_others: impl FnOnce(&mut Body),
) -> LocalId {
    let program = &body.checker.program;
    let record = event.map(|event| program.events[event].record);
    let has_fields = record.is_some_and(|record| !program.records[record].fields.is_empty());
    let ty = record.map_or(Type::Invalid, Type::Record);
    let bound = binding_name(name.plain());
    let referent = Referent::Bound(record.map_or(name.span, |it| program.records[it].header.span));
    if event.is_none() {
        // The code probably spells the name as it was meant.
        let known = body
            .checker
            .candidates(name.span, |it| matches!(it, Symbol::Event(_)));
        if let Some(meant) = suggest(&name.text, known).map(binding_name) {
            body.alias(&meant, PlaceExpr::invalid(name.span), referent);
        }
    }
    let declare = |body: &mut Body| {
        let read_only = Some(ReadOnly::Parameter(name.span));
        body.declare_as(&bound, ty, read_only, name.span, referent)
    };
    if has_fields {
        bind_others(body);
        return declare(body);
    }
    let local = declare(body);
    bind_others(body);
    local
}

/// All of a unit's `if`s, as one condition.
pub fn conditions(body: &mut Body, written: &[&Expression]) -> Option<Expr> {
    let conditions = written.iter().map(|condition| body.condition(condition));
    build::joined(Binary::And, conditions.collect())
}
