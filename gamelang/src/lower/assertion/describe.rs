//! Values as a failed `assert` shows them. Unlike `print`, it gives a variant's fields, a machine's
//! active state and a string's quotes, so that two values that differ look different.

use std::collections::HashMap;

use crate::program::build::Draft;
use crate::program::checked::*;
use crate::source::Span;

/// A string that is being put together.
#[derive(Default)]
pub(super) struct Report(Vec<Piece>);

impl Report {
    pub fn text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Piece::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push(Piece::Text(text.to_owned())),
        }
    }

    /// As `print` shows it.
    pub fn value(&mut self, value: Expr) {
        match &value.kind {
            ExprKind::String(text) => self.text(text),
            ExprKind::Format(pieces) => self.0.extend_from_slice(pieces),
            _ => self.0.push(Piece::plain(value)),
        }
    }

    pub fn finish(self, span: Span) -> Expr {
        match &self.0[..] {
            [Piece::Text(text)] => build::string(text, span),
            [Piece::Value { value, .. }] if value.ty == Type::String => value.clone(),
            _ => Expr::new(ExprKind::Format(self.0), Type::String, span),
        }
    }
}

/// For each type so far, the function that describes it, unless `print` tells all about it.
pub type Descriptions = HashMap<Type, Option<FunctionId>>;

pub struct Describer<'a> {
    pub program: &'a mut Program,
    pub known: &'a mut Descriptions,
}

impl Describer<'_> {
    /// Adds a value that holds nothing of the host's.
    pub(super) fn describe(&mut self, value: Expr, report: &mut Report) {
        let span = value.span;
        if value.ty == Type::String {
            report.text("\"");
            report.value(value);
            report.text("\"");
        } else if let Some(function) = self.describer(&value.ty, span) {
            let call = build::call(function, vec![value], None);
            report.value(Expr::new(ExprKind::Call(call), Type::String, span));
        } else {
            report.value(value);
        }
    }

    /// Adds what became of a machine that was tested for a state.
    pub(super) fn describe_machine(&mut self, machine: Place, report: &mut Report) {
        let span = machine.span;
        let mut found = Report::default();
        found.text("the state is ");
        self.describe(machine.clone().read(), &mut found);
        let mut text = found.finish(span);
        if let Root::Component { component, .. } = machine.root {
            let name = &self.program.components[component].header.name;
            let lacking = build::string(&format!("the entity has no {name}"), span);
            text = build::either(build::exists(machine), text, lacking);
        }
        report.text(", but ");
        report.value(text);
    }

    fn describer(&mut self, ty: &Type, span: Span) -> Option<FunctionId> {
        if let Some(known) = self.known.get(ty) {
            return *known;
        }
        let function = self.has_hidden_parts(ty, span).then(|| {
            let mut draft = Draft::new(format!("describe {}", self.program.type_name(ty)), span);
            let parameter = draft.parameter("value", ty.clone());
            let value = build::local(&draft.locals, parameter, span);
            let locals = &mut draft.locals;
            let text = match (ty, self.program.state_of(ty)) {
                (_, Some(state)) => self.describe_state(state, &value, Vec::new(), locals),
                (Type::Record(id), _) => self.describe_record(*id, &value),
                (Type::Enum(id), _) => self.describe_enum(*id, value, locals),
                (Type::Optional(inner), _) => self.describe_optional(inner, value, locals),
                _ => self.describe_collection(value, locals),
            };
            let body = match text.kind {
                ExprKind::Block(block) => block,
                _ => build::giving(text),
            };
            draft.define_giving(self.program, Type::String, body)
        });
        self.known.insert(ty.clone(), function);
        function
    }

    fn has_hidden_parts(&mut self, ty: &Type, span: Span) -> bool {
        let fields = self.program.fields_of(ty);
        let parts = match ty {
            Type::Enum(_) => return !fields.is_empty(),
            Type::Record(_) if self.program.state_of(ty).is_some() => return true,
            Type::Optional(inner) | Type::List(inner) => vec![(**inner).clone()],
            Type::Map(key, value) => vec![(**key).clone(), (**value).clone()],
            _ => fields.iter().map(|field| field.ty.clone()).collect(),
        };
        (parts.iter()).any(|part| *part == Type::String || self.describer(part, span).is_some())
    }

    fn described(&mut self, value: Expr) -> Expr {
        let (mut report, span) = (Report::default(), value.span);
        self.describe(value, &mut report);
        report.finish(span)
    }

    /// `Name(1, 2)`, with a label before each field.
    fn constructor(&mut self, name: &str, fields: Vec<(String, Place)>) -> Report {
        let mut report = Report::default();
        report.text(name);
        let count = fields.len();
        for (index, (label, field)) in fields.into_iter().enumerate() {
            report.text(if index == 0 { "(" } else { ", " });
            report.text(&label);
            self.describe(field.read(), &mut report);
            report.text(if index + 1 == count { ")" } else { "" });
        }
        report
    }

    fn describe_record(&mut self, id: RecordId, value: &Place) -> Expr {
        let record = &self.program.records[id];
        let fields = record.fields.iter().enumerate().map(|(index, field)| {
            let place = value.clone().then(Step::Field(index), field.ty.clone());
            (String::new(), place)
        });
        let (name, fields) = (record.constructor().to_owned(), fields.collect());
        self.constructor(&name, fields).finish(value.span)
    }

    /// `Menu.Options.Keys(volume = 3, row = 1)`. The `fields` are those of the enclosing states.
    fn describe_state(
        &mut self,
        id: StateId,
        value: &Place,
        mut fields: Vec<(String, Place)>,
        locals: &mut Locals,
    ) -> Expr {
        let state = self.program.states[id].clone();
        let record = self.program.records[state.record].clone();
        for (index, field) in record.fields.iter().enumerate() {
            if !field.header.synthetic {
                let place = value.clone().then(Step::Field(index), field.ty.clone());
                fields.push((format!("{} = ", field.header.name), place));
            }
        }
        let (name, span) = (&record.header.name, value.span);
        let own = self.constructor(name, fields.clone());
        if state.children.is_empty() {
            return own.finish(span);
        }
        let (field, choice) = state.layout.children.expect("it has children");
        let part = |field, ty| value.clone().then(Step::Field(field), ty);
        let mut arms = Vec::new();
        for (variant, &child) in state.children.iter().enumerate() {
            let state = &self.program.states[child];
            let local =
                build::declare(locals, &state.header.name, Type::Record(state.record), span);
            let held = build::local(locals, local, span);
            let text = self.describe_state(child, &held, fields.clone(), locals);
            let is_used = text.locals().any(|it| it == local);
            let binding = Vec::from_iter(is_used.then_some((0, Pattern::Bind(local))));
            arms.push((Pattern::Variant(variant, binding), text));
        }
        // During a timed transition no child is active, and `next` holds its target.
        let is_next = |field: &Field| field.header.synthetic && field.header.name == "next";
        if let Some(next) = record.fields.iter().position(is_next) {
            let next = part(next, Type::Enum(choice).optional());
            let (local, target) = build::fresh(locals, "next", Type::Enum(choice), span);
            let mut coming = self.constructor(name, fields);
            coming.text(&format!(", on its way to {name}."));
            coming.value(target);
            let text = if_let(local, next, coming.finish(span), own.finish(span));
            arms.push((Pattern::Any, text));
        }
        choose(part(field, Type::Enum(choice)), arms)
    }

    fn describe_enum(&mut self, id: EnumId, value: Place, locals: &mut Locals) -> Expr {
        let (declared, span) = (self.program.enums[id].clone(), value.span);
        let mut arms = Vec::new();
        for (index, variant) in declared.variants.iter().enumerate() {
            let (mut patterns, mut fields) = (Vec::new(), Vec::new());
            for (position, field) in variant.fields.iter().enumerate() {
                let local = build::declare(locals, &field.header.name, field.ty.clone(), span);
                patterns.push((position, Pattern::Bind(local)));
                fields.push((String::new(), build::local(locals, local, span)));
            }
            let text = match &fields[..] {
                [] => continue,
                [(_, held)] if declared.kind == EnumKind::Wrapping => {
                    self.described(held.clone().read())
                }
                _ => self.constructor(&variant.header.name, fields).finish(span),
            };
            arms.push((Pattern::Variant(index, patterns), text));
        }
        if arms.len() < declared.variants.len() {
            let mut name = Report::default();
            name.value(value.clone().read());
            arms.push((Pattern::Any, name.finish(span)));
        }
        choose(value, arms)
    }

    fn describe_optional(&mut self, inner: &Type, value: Place, locals: &mut Locals) -> Expr {
        let span = value.span;
        let (local, held) = build::fresh(locals, "held", inner.clone(), span);
        let text = self.described(held);
        if_let(local, value, text, build::string("null", span))
    }

    fn describe_collection(&mut self, value: Place, locals: &mut Locals) -> Expr {
        let span = value.span;
        let mut entry = Report::default();
        let mut part = |name, ty: &Type, entry: &mut Report| {
            let (local, read) = build::fresh(locals, name, ty.clone(), span);
            self.describe(read, entry);
            local
        };
        let (walk, if_empty) = match &value.ty.clone() {
            Type::List(element) => {
                let walk = Walk::List {
                    index: None,
                    element: part("element", element, &mut entry),
                    list: value.read(),
                };
                (walk, None)
            }
            set @ Type::Map(key, _) if set.is_set() => {
                let walk = Walk::List {
                    index: None,
                    element: part("element", key, &mut entry),
                    list: build::method(Builtin::ToList, value.read(), key.clone().list()),
                };
                (walk, None)
            }
            Type::Map(key, element) => {
                let key = part("key", key, &mut entry);
                entry.text(": ");
                let walk = Walk::Map {
                    key,
                    value: part("element", element, &mut entry),
                    map: value.read(),
                };
                (walk, Some(":"))
            }
            other => unreachable!("{other:?} has no parts"),
        };
        let (local, text) = build::variable(locals, "text", Type::String, span);
        let append = |value| build::update(text.clone(), Binary::Add, value);
        let mark = |test, sign| build::when(test, vec![append(build::string(sign, span))]);
        let read = || text.clone().read();
        let is_empty = || build::method(Builtin::IsEmpty, read(), Type::Boolean);
        let body = vec![
            mark(build::not(is_empty()), ", "),
            append(entry.finish(span)),
        ];
        let mut statements = vec![
            build::bind(local, build::string("", span)),
            build::for_each(walk, body, span),
        ];
        statements.extend(if_empty.map(|sign| mark(is_empty(), sign)));
        let mut whole = Report::default();
        whole.text("[");
        whole.value(read());
        whole.text("]");
        build::after(statements, whole.finish(span))
    }
}

fn if_let(local: LocalId, optional: Place, present: Expr, absent: Expr) -> Expr {
    let binding = Pattern::Present(Box::new(Pattern::Bind(local)));
    choose(optional, vec![(binding, present), (Pattern::Null, absent)])
}

fn choose(subject: Place, arms: Vec<(Pattern, Expr)>) -> Expr {
    let span = subject.span;
    let arm = |(pattern, text)| build::arm(pattern, build::giving(text));
    let arms = arms.into_iter().map(arm).collect();
    let kind = ExprKind::Match(Box::new(subject.read()), arms);
    Expr::new(kind, Type::String, span)
}
