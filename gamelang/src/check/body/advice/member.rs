//! A field or a method that a value does not have.

use super::habits;
use crate::check::body::builtin;
use crate::check::prelude::*;

pub fn unknown_method(body: &mut Body, receiver: &Place, name: &Name) -> Option<Diagnostic> {
    let (method, text) = (name.text.as_str(), body.quote(receiver.span));
    let mut methods = body.method_names(&receiver.ty);
    if body.checker.can_afford_suggestions() && receiver.ty != Type::Invalid {
        let functions = body.functions_for(receiver, name.span);
        methods.extend(functions.into_iter().map(|(name, _)| name));
    }
    let usual = habits::method(method).filter(|usual| methods.iter().any(|known| known == usual));
    let is_function = builtin::names().any(|known| known == method);
    let help = match (&receiver.ty, method) {
        (Type::Invalid, _) => return None,
        (Type::Optional(_), "unwrap" | "expect") => Some(format!("write `{text}!`")),
        (Type::Optional(_), "unwrap_or") => Some(format!("write `{text} ?? fallback`")),
        (Type::Optional(_), "is_some") => Some(format!("write `{text} != null`")),
        (Type::Optional(_), "is_none") => Some(format!("write `{text} == null`")),
        (Type::Optional(_), _) => Some(format!(
            "it may be null: use `{text}?.{method}(…)`, `if let`, or `{text}!` to fault on null"
        )),
        (Type::Entity(_), "alive") => Some("leave out the parentheses".to_owned()),
        (
            Type::Entity(_),
            "despawn" | "destroy" | "Destroy" | "queue_free" | "free" | "cancel" | "stop",
        ) => Some(format!("write `despawn {text}`")),
        (Type::Entity(_), "get" | "GetComponent") => {
            Some(format!("read a component with `{text}[Component]`"))
        }
        (Type::Entity(_), "insert" | "add" | "AddComponent") => {
            Some(format!("write `add Component to {text}`"))
        }
        (Type::Entity(_), "remove") => Some(format!("write `remove Component from {text}`")),
        (set, "add" | "Add" | "push") if set.is_set() => Some(format!("write `{text}.insert(…)`")),
        (Type::Map(..), "insert" | "set" | "put" | "Add") => {
            Some(format!("write `{text}[key] = value`"))
        }
        (Type::List(_), "get") => Some(format!("write `{text}[index]`")),
        (_, "clone" | "copy" | "duplicate" | "iter" | "collect") => {
            Some("leave it out: every value is copied as needed".to_owned())
        }
        (_, "toString" | "to_string" | "ToString") => {
            Some(format!("put it in a string: `\"{{{text}}}\"`"))
        }
        _ if usual.is_some() => None,
        (Type::Record(record), _) if body.checker.slots.has_field(*record, method) => {
            Some("it is a field: leave out the parentheses".to_owned())
        }
        _ if is_function => Some(format!("it is a function: write `{method}({text}, …)`")),
        _ => None,
    };
    let found = body.type_name(&receiver.ty);
    let message = format!("`{found}` has no method `{method}`");
    let diagnostic = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message);
    Some(match (help, usual) {
        (Some(help), _) => diagnostic.help(help),
        (None, Some(usual)) => diagnostic.meant(usual),
        (None, None) => {
            let help = format!(
                "declare `fn {method}(value: {found})`, which `{text}.{method}()` then calls"
            );
            diagnostic.help(help).one_of(method, &methods)
        }
    })
}

pub fn unknown_field(body: &Body, base: &Place, name: &Name, fields: &[String]) -> Diagnostic {
    let (field, text) = (name.text.as_str(), body.quote(base.span));
    let message = format!("`{}` has no field `{field}`", body.type_name(&base.ty));
    let mut error = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message);
    if let Type::Record(record) = base.ty {
        let declared = body.checker.program.records[record].header.span;
        error = error.related(declared, "declared here");
    }
    let methods = body.method_names(&base.ty);
    let is_method = |name: &str| methods.iter().any(|known| known == name);
    let is_wrapped = matches!(base.root, Root::Component { .. }) && fields.is_empty();
    match (&base.ty, habits::method(field).filter(|it| is_method(it))) {
        (Type::Optional(_), _) => {
            let help = format!(
                "it may be null: use `{text}?.{field}`, `if let`, or `{text}!.{field}` to fault on null"
            );
            error.help(help)
        }
        _ if is_method(field) => error
            .help(format!("it is a method: write `{text}.{field}(…)`"))
            .fix_after(name.span, "()"),
        _ if field == "previous" => {
            error.help("only a whole component has it, as in `position.previous.x`")
        }
        _ if field == "value" && is_wrapped => error
            .help(format!("a wrapper acts as its value: write `{text}`"))
            .fix(base.span.gap_to(name.span).to(name.span), ""),
        (Type::Tuple(parts), _) => {
            error.help(format!("its parts are `.0` to `.{}`", parts.len() - 1))
        }
        (Type::List(_), _) if field.parse::<u32>().is_ok() => {
            error.help(format!("write `{text}[{field}]`"))
        }
        (Type::Enum(_), _) if field == "name" => {
            error.help(format!("put it in a string: `\"{{{text}}}\"`"))
        }
        (Type::Enum(_), _) if field == "index" => error.help("only an enum without fields has it"),
        (Type::Enum(_), _) => error.help("reach a variant's fields with `match`"),
        (_, Some(method)) => error.meant(&format!("{method}()")),
        (Type::Record(_), _) => {
            (error.help("add the field to its declaration")).one_of(field, fields)
        }
        _ => (error.help(format!("it has no fields, so use `{text}` as it is")))
            .one_of(field, fields),
    }
}

/// `parts` are those that the entity is known to have.
pub fn unknown_part(body: &Body, entity: &Expr, parts: &[Part], name: &Name) -> Diagnostic {
    let (program, text) = (&body.checker.program, body.quote(entity.span));
    let ty = body.type_name(&entity.ty);
    let message = format!("`{ty}` is not known to have `{name}`");
    let error = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message);
    let has_field = |record| body.checker.slots.has_field(record, &name.text);
    let holder = (parts.iter()).find(|it| program.part_record(**it).is_some_and(has_field));
    if let Some(part) = program.part_bound_as(&name.text) {
        let part = program.part_name(part);
        let help = format!(
            "write `{text}[{part}]`, which faults if it is missing, or list `{part}` in the query or the handle's type"
        );
        error.help(help)
    } else if let Some(holder) = holder.map(|it| program.bound_name(*it)) {
        error
            .help(format!("did you mean `{text}.{holder}.{name}`?"))
            .fix_before(name.span, holder + ".")
    } else {
        let bound = parts.iter().map(|part| program.bound_name(*part));
        let members = std::collections::BTreeSet::from_iter(bound.chain(["alive".to_owned()]));
        error.one_of(&name.text, &Vec::from_iter(members))
    }
}
