//! Where code looks its names up, for [`crate::check::recording`].

use gamelang_builtins::table;

use super::builtin;
use super::chain::Operand;
use super::scope::Meaning;
use crate::check::prelude::*;
use crate::check::recording::Search;

/// A name on its own, which is read or called.
pub(super) fn value(body: &Body, name: &Name, hint: Option<&Type>) {
    body.checker.note(name, |search| {
        let in_scope = match search.wanted() {
            Some(name) => vec![name],
            None => body.scopes.names().collect(),
        };
        let is_called =
            body.checker.sources.text(name.span.file)[name.span.end as usize..].starts_with('(');
        for name in in_scope
            .into_iter()
            .filter(|it| !is_called || body.scopes.hides_function(it))
        {
            search_scope(body, search, name);
        }
        if let Some(&Type::Enum(id)) = hint.map(present)
            && body.checker.program.enums[id].kind != EnumKind::Wrapping
        {
            search.variants(id);
        }
        search.declarations(|_| true);
        for value in Builtin::of_kind(table::Kind::Value) {
            let constant = Referent::BuiltIn(Kind::Constant);
            search.value(value.row().name, constant, &body.result_of(value));
        }
        if body.context.may_wait {
            search.value(
                "hurrying",
                Referent::BuiltIn(Kind::Constant),
                &Type::Boolean,
            );
        }
        search.built_in(Kind::Resource, ["Mouse", "Keyboard"]);
        let is_test = body.context.kind == CodeKind::Test;
        let functions = builtin::names().filter(|it| is_test || !forms::is_test_command(it));
        search.built_in(Kind::Function, functions);
        search.prelude();
    });
}

/// The place where a name that has just been bound is declared, for the sake of its type.
pub(super) fn declaration(body: &Body, name: &str, referent: Referent) {
    if let Referent::Declared(span) = referent
        && body.checker.is_indexing()
    {
        (body.checker).note_word(name, span, |search| search_scope(body, search, name));
    }
}

pub(super) fn own_entity(body: &Body, span: Span) {
    if let Some(ty) = &body.context.self_type {
        body.checker.note_word("self", span, |search| {
            search.value("self", Referent::BuiltIn(Kind::Keyword), ty);
        });
    }
}

/// The name after a dot. A field and a method may share it.
pub(super) fn member(
    body: &Body,
    receiver: &Operand,
    name: &Name,
    arguments: Option<&[tree::Argument]>,
) {
    body.checker.note(name, |search| {
        if arguments.is_some() {
            search_methods(body, search, receiver);
        }
        search_fields(body, search, receiver);
        if arguments.is_none() {
            search_methods(body, search, receiver);
        }
    });
}

/// A pattern's path, as far as it names no state and no variant.
pub(super) fn pattern(body: &Body, path: &tree::Path, ty: &Type) {
    let program = &body.checker.program;
    if let [name] = &path.segments[..] {
        let fits = |it| matches!(it, Symbol::Constant(id) if program.constants[id].value.ty == *ty);
        (body.checker).offer(name.span, |search| search.declarations(fits));
    }
    match (ty, &path.segments[..]) {
        (Type::Enum(_), [_]) => {}
        (Type::Record(_), [name]) => body.checker.note(name, |search| {
            search.header(program.type_header(body.checker.generics.template(ty)));
        }),
        (_, [name]) => body.checker.note(name, |search| {
            search.declarations(|symbol| matches!(symbol, Symbol::Constant(_)));
        }),
        (_, [owner, ..]) => body.checker.note(owner, |search| {
            search.declarations(|it| matches!(it, Symbol::Enum(_) | Symbol::Component(_)));
        }),
        (_, []) => {}
    }
}

fn search_scope(body: &Body, search: &mut Search, name: &str) {
    let Some((meaning, referent)) = body.scopes.entry(name) else {
        return;
    };
    let id = match meaning {
        Meaning::Place(located) => return search.value(name, *referent, &located.place.ty),
        Meaning::Implementations(list) => list.id,
        Meaning::Element(element) => element.list.id,
    };
    let traits = &body.checker.program.traits;
    search.add(name, *referent, || format!(": {}", traits[id].header.name));
}

fn search_fields(body: &Body, search: &mut Search, receiver: &Operand) {
    match receiver {
        Operand::Device(device) => {
            for field in Builtin::of_kind(table::Kind::Device(device)) {
                search.built_in_field(field.row().name, &body.result_of(field));
            }
        }
        Operand::Element(element) => search.trait_fields(element.list.id),
        Operand::Action(action, _) => match body.checker.actions.reading(*action) {
            (Builtin::Down, ty) => {
                search.built_in_field("pressed", &ty);
                search.built_in_field("released", &ty);
                search.built_in_field("sincePress", &Type::Float);
            }
            (_, ty) => search_fields_of(body, search, &ty),
        },
        Operand::Place(located) => {
            if body.checker.program.is_whole_component(&located.place) {
                search.built_in_field("previous", &located.place.ty);
            }
            search_fields_of(body, search, &located.place.ty);
        }
        Operand::Enum(id) if body.has_enum_member(*id, "all") => {
            search.built_in_field("all", &Type::Enum(*id).list());
        }
        // A variant is noted where it is found.
        Operand::Enum(_) | Operand::Implementations(_) => {}
    }
}

fn search_fields_of(body: &Body, search: &mut Search, ty: &Type) {
    match ty {
        numeric!() => {
            for axis in ty.axes() {
                search.built_in_field(axis, &ty.number());
            }
        }
        Type::Entity(parts) => {
            search.built_in_field("alive", &Type::Boolean);
            for (part, _) in body.checker.visible_parts(parts, search.at) {
                search.bound(part);
            }
        }
        Type::Tuple(parts) => {
            for (at, part) in parts.iter().enumerate() {
                search.built_in_field(&at.to_string(), part);
            }
        }
        Type::Enum(id) if body.is_fieldless(*id) => search.built_in_field("index", &Type::Int),
        Type::Record(record) => search.slots(Owner::Record(*record)),
        _ => {}
    }
    if let Some(state) = body.checker.program.state_of(ty) {
        search.children(state);
        search.built_in_field("age", &Type::Int);
        search.built_in_field("elapsed", &Type::Float);
        if body.checker.states.has_script(state) {
            search.built_in_field("finished", &Type::Boolean);
        }
        if body.checker.program.states[state].parent.is_none() {
            search.built_in_field("progress", &Type::Float.optional());
        }
    }
}

fn search_methods(body: &Body, search: &mut Search, receiver: &Operand) {
    match receiver {
        Operand::Place(located) => search_methods_of(body, search, &located.place.ty),
        Operand::Action(action, _) => {
            search_methods_of(body, search, &body.checker.actions.reading(*action).1);
        }
        Operand::Enum(id) if body.has_enum_member(*id, "named") => {
            search.add("named", Referent::BuiltIn(Kind::Method), || {
                format!("(text: String) -> {}?", body.type_name(&Type::Enum(*id)))
            });
        }
        Operand::Implementations(_) => search.built_in(Kind::Method, ["len", "isEmpty"]),
        _ => {}
    }
}

fn search_methods_of(body: &Body, search: &mut Search, ty: &Type) {
    if let Type::Record(record) = ty {
        return search.methods(*record);
    }
    for name in body.method_names(ty) {
        search.add(&name, Referent::BuiltIn(Kind::Method), || {
            body.method_signature(&name, ty)
        });
    }
}
