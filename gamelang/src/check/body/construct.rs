//! Building records, variants and machine values.

use super::chain::{Link, Operand, split_call};
use super::notes;
use crate::check::prelude::*;

impl Body<'_, '_> {
    /// `Row(Bee, 8)` or plain `Row`. A wrapper gives the value that it wraps.
    pub(super) fn construct(
        &mut self,
        symbol: Symbol,
        call: CallSite,
        hint: Option<&Type>,
    ) -> Expr {
        let program = &self.checker.program;
        let record = match symbol {
            Symbol::Struct(record) => Some(record),
            Symbol::Resource(resource) => Some(program.resources[resource].record),
            Symbol::Event(event) => Some(program.events[event].record),
            Symbol::Variant(switch, variant) => program.part_record(Part::Variant(switch, variant)),
            Symbol::Component(component) => {
                let is_bare_tag = |record: &RecordId| {
                    self.checker.archetypes.of(component).is_some()
                        && program.records[*record].fields.is_empty()
                };
                (program.part_record(Part::Component(component)))
                    .filter(|record| !is_bare_tag(record))
            }
            _ => None,
        };
        let Some(record) = record else {
            self.not_constructible(symbol, call.name);
            return self.abandon(call);
        };
        if self
            .checker
            .type_parameters(&Type::Record(record))
            .is_some()
        {
            let built = self.build(Type::Record(record), 0, call, hint);
            let record = |(ty, fields)| Expr::new(ExprKind::Record(fields), ty, call.span);
            return built.map_or(invalid(call.span), record);
        }
        let (value, span) = (self.record(record, call), call.span);
        match value.kind {
            ExprKind::Record(mut fields) if self.checker.program.records[record].is_wrapper => {
                (fields.pop()).map_or(invalid(span), |(_, wrapped)| Expr { span, ..wrapped })
            }
            _ => value,
        }
    }

    /// The record itself, even of a wrapper.
    pub(super) fn record(&mut self, record: RecordId, call: CallSite) -> Expr {
        if self.checker.program.records[record].host_path.is_some() {
            self.skip_arguments(call.arguments);
            let name = call.name;
            let message = format!("`{name}` belongs to the host, so it cannot be built here");
            let help = "get one from an `extern fn`";
            return self.fail(Diagnostic::new(Code::NOT_CALLABLE, name.span, message).help(help));
        }
        let fields = self.arguments(Owner::Record(record), call);
        Expr::new(ExprKind::Record(fields), Type::Record(record), call.span)
    }

    /// The variant with this name, if an enum that has one is expected.
    pub(super) fn expected_variant(
        &self,
        name: &Name,
        hint: Option<&Type>,
    ) -> Option<(EnumId, usize)> {
        let Type::Enum(id) = *present(hint?) else {
            return None;
        };
        if self.checker.program.enums[id].kind == EnumKind::Wrapping {
            return None;
        }
        Some((id, self.checker.program.variant_index(id, &name.text)?))
    }

    /// The variant's index, or an error that the enum has none of this name.
    pub(super) fn find_variant(&mut self, id: EnumId, name: &Name) -> Option<usize> {
        self.checker.note(name, |search| search.variants(id));
        let found = self.checker.program.variant_index(id, &name.text);
        if found.is_none() {
            let owner = &self.checker.program.enums[id];
            let names = Vec::from_iter(owner.variants.iter().map(|it| &it.header.name));
            let message = format!("`{}` has no variant `{name}`", owner.header.name);
            let diagnostic = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message)
                .help("add it to the declaration");
            let diagnostic = match name.text.as_str() {
                "all" | "named" => {
                    diagnostic.note("only an enum without fields has `all` and `named`")
                }
                _ => diagnostic,
            };
            self.report(diagnostic.one_of(&name.text, &names));
        }
        found
    }

    /// `Kind.Boss(2)`.
    pub(super) fn qualified_variant(&mut self, id: EnumId, call: CallSite) -> Expr {
        if self.has_enum_member(id, &call.name.text) {
            return self.enum_member(id, call).unwrap_or(invalid(call.span));
        }
        match self.find_variant(id, call.name) {
            Some(variant) => self.variant(id, variant, call),
            None => self.abandon(call),
        }
    }

    pub(super) fn variant(&mut self, id: EnumId, variant: usize, call: CallSite) -> Expr {
        let built = self.build(Type::Enum(id), variant, call, None);
        let variant = |(ty, fields)| Expr::new(ExprKind::Variant(variant, fields), ty, call.span);
        built.map_or(invalid(call.span), variant)
    }

    /// `Round(1).Fight(2)`, if the chain is a path that starts at a machine type.
    pub(super) fn machine_value(
        &mut self,
        expression: &Expression,
        hint: Option<&Type>,
    ) -> Option<Operand> {
        let mut path = Vec::new();
        let mut link = expression;
        while let Some((base, Link::Dot(name, false, arguments))) = Link::split(link) {
            path.push((name, arguments));
            link = base;
        }
        let (callee, arguments) = split_call(link);
        let ExpressionKind::Name(first) = &callee.kind else {
            return None;
        };
        path.push((first, arguments));
        let Symbol::Machine(machine) = self.checker.symbols.lookup(first)? else {
            return None;
        };
        if self.checker.program.machines[machine].kind != MachineKind::Value
            || self.scopes.get(&first.text).is_some()
            || (path.len() == 1 && self.expected_variant(first, hint).is_some())
        {
            return None;
        }
        notes::value(self, first, None);
        path.reverse();
        let (program, span) = (&self.checker.program, expression.span);
        let ty = program.state_type(program.machines[machine].root);
        let target = machines::new_machine(self, machine, &path, span);
        let value = target.map(|target| build::sugar(Sugar::NewMachine(target), ty, span));
        Some(value.unwrap_or(invalid(span)).into())
    }

    fn not_constructible(&mut self, symbol: Symbol, name: &Name) {
        let text = &name.text;
        let help = match symbol {
            Symbol::Invalid => return,
            Symbol::Component(tag) if self.checker.archetypes.of(tag).is_some() => {
                format!(
                    "make an entity with `spawn {text}(…)`, or list them all with `query({text})`"
                )
            }
            Symbol::Component(_) | Symbol::Enum(_) => "name one of its variants".to_owned(),
            Symbol::Trait(_) => {
                format!("`entity[{text}]` lists an entity's components that implement it")
            }
            Symbol::Machine(_) => "only a `machine type` is built as a value".to_owned(),
            _ => "leave out the parentheses".to_owned(),
        };
        let kind = self.checker.describe(symbol);
        let message = format!("`{text}` is {kind}, which cannot be called or built as a value");
        self.emit(Code::NOT_CALLABLE, name.span, message).help(help);
    }
}
