//! A program's externs by name and signature. The bytecode asks for these, and the table that is
//! generated for live mode offers them.

use gamelang_bytecode::{Declaration, ExternType, Externs};

pub(crate) mod loans;
pub(crate) mod requirements;
pub(crate) mod retention;

use std::collections::HashSet;

use self::requirements::Requirements;
use self::retention::Retentions;
use crate::program::*;

/// The declarations, and what their positions stand for in the core.
pub(crate) struct Declared {
    pub(crate) externs: Externs,
    pub(crate) types: Vec<Type>,
    pub(crate) crossing: Vec<Type>,
}

impl Declared {
    /// `stored` are the types of the schema.
    pub(crate) fn of(program: &Program, stored: &[Type]) -> Self {
        let all = program.declared_types();
        let types: Vec<_> = all.filter(|ty| program.is_extern(ty)).collect();
        let crossing = crossing(program, &types);
        let position = |ty: &Type| types.iter().position(|it| it == ty);
        let mut externs = Externs {
            functions: (program.externs.values().map(|it| function(program, it))).collect(),
            crossing: crossing.iter().map(|ty| own_type(program, ty)).collect(),
            components: (program.components.values().map(|it| position(&it.ty))).collect(),
            resources: (program.resources.values())
                .map(|it| position(&Type::Record(it.record)))
                .collect(),
            unplugged: retention::unplugged(program).collect(),
            ..Externs::default()
        };
        if !types.is_empty() {
            let uses = Uses {
                requirements: Requirements::of(program),
                retentions: Retentions::of(program),
                written: written_fields(program),
            };
            let describe = |ty| extern_type(program, ty, stored, &uses);
            externs.types = types.iter().map(describe).collect();
        }
        Self {
            externs,
            types,
            crossing,
        }
    }
}

/// One spelling for the ways to write a Rust path.
pub(crate) fn normalized(path: &str) -> String {
    let path = path.replace(' ', "").replace("r#", "").replace("::<", "<");
    let path = path.replace("<::", "<").replace(",::", ",");
    path.trim_start_matches("::").to_owned()
}

/// Whether the host may keep a value of this type as one of the standard library's.
pub(crate) fn may_differ(program: &Program, ty: &Type) -> bool {
    match ty {
        Type::Optional(inner) => may_differ(program, inner),
        // To change a converted value, the runtime leaves Rust's default in its place.
        _ if let Some(mut parts) = program.tuple_parts(ty) => {
            has_default(program, ty) && parts.any(|it| may_differ(program, it))
        }
        _ => ty.has_length(),
    }
}

fn has_default(program: &Program, ty: &Type) -> bool {
    match program.tuple_parts(ty) {
        Some(mut parts) => parts.all(|it| has_default(program, it)),
        None => !matches!(ty, Type::Record(_) | Type::Enum(_) | Type::Entity(_)),
    }
}

/// What the program does with its extern types.
struct Uses<'p> {
    requirements: Requirements,
    retentions: Retentions<'p>,
    /// The fields that a write goes to or through, by owner and position.
    written: HashSet<(Type, usize)>,
}

fn extern_type(program: &Program, ty: &Type, stored: &[Type], uses: &Uses<'_>) -> ExternType {
    let owner = label(program, ty);
    let member = |header: &Header, signature| {
        let name = format!("{owner}.{}", header.name);
        Declaration { name, signature }
    };
    let (fields, variants) = match ty {
        Type::Enum(id) => (Vec::new(), &program.enums[*id].variants[..]),
        _ => (program.fields_of(ty), &[][..]),
    };
    let fields = fields.iter().enumerate().map(|(index, it)| {
        let is_written = uses.written.contains(&(ty.clone(), index));
        (member(&it.header, spelled(program, &it.ty)), is_written)
    });
    let variants = variants.iter().map(|Variant { header, fields }| {
        (member(header, listed(program, fields)), header.name.clone())
    });
    let needs = |wanted| uses.requirements.functions(ty).any(|it| it == wanted);
    ExternType {
        declaration: Declaration {
            name: owner.clone(),
            signature: normalized(program.host_path(ty).unwrap_or_default()),
        },
        name: program.type_header(ty).name.clone(),
        fields: fields.collect(),
        variants: variants.collect(),
        position: stored.iter().position(|it| it == ty),
        retention: uses.retentions.get(ty),
        is_copied: needs("clone"),
        is_compared: needs("partial_eq"),
        is_stored: needs("storable"),
    }
}

fn function(program: &Program, declared: &ExternFunction) -> Declaration {
    let own = &declared.header.identity.key;
    let (name, callee) = match &declared.callee {
        Callee::Path(path) => (format!("extern fn {own}"), normalized(path)),
        Callee::Method(record) => (
            format!("{}.{own}", label(program, &Type::Record(*record))),
            if declared.is_pure { "fn" } else { "mut fn" }.to_owned(),
        ),
    };
    let parameters = declared.parameters.iter().map(|local| {
        let mutable = if local.mutable { "mut " } else { "" };
        format!("{mutable}{}", spelled(program, &local.ty))
    });
    let parameters = Vec::from_iter(parameters).join(", ");
    let result = spelled(program, &declared.result);
    let signature = format!("{callee}({parameters}) -> {result}");
    Declaration { name, signature }
}

fn own_type(program: &Program, ty: &Type) -> Declaration {
    let (keyword, signature) = match ty {
        Type::Record(id) => ("struct", listed(program, &program.records[*id].fields)),
        Type::Enum(id) => {
            let variants = program.enums[*id].variants.iter();
            let variants =
                variants.map(|it| format!("{}({})", it.header.name, listed(program, &it.fields)));
            ("enum", Vec::from_iter(variants).join(", "))
        }
        _ => unreachable!("a {ty:?} is not declared"),
    };
    let name = format!("{keyword} {}", program.type_header(ty).identity.key);
    Declaration { name, signature }
}

fn label(program: &Program, ty: &Type) -> String {
    let key = &program.type_header(ty).identity.key;
    format!("extern {} {key}", kind_of(program, ty))
}

/// The word after `extern` in its declaration.
pub(crate) fn kind_of(program: &Program, ty: &Type) -> &'static str {
    let mut resources = program.resources.values();
    match ty {
        Type::Enum(_) => "enum",
        _ if program.components.values().any(|it| it.ty == *ty) => "component",
        _ if resources.any(|it| Type::Record(it.record) == *ty) => "resource",
        _ => "type",
    }
}

fn listed(program: &Program, fields: &[Field]) -> String {
    let field = |it: &Field| format!("{}: {}", it.header.name, spelled(program, &it.ty));
    Vec::from_iter(fields.iter().map(field)).join(", ")
}

/// Without the parts of handles, which Rust does not see.
fn spelled(program: &Program, ty: &Type) -> String {
    let part = |ty| spelled(program, ty);
    match ty {
        Type::Entity(_) => "Entity".to_owned(),
        Type::Optional(held) => format!("{}?", part(held)),
        Type::List(element) => format!("List[{}]", part(element)),
        Type::Map(key, _) if ty.is_set() => format!("Set[{}]", part(key)),
        Type::Map(key, value) => format!("Map[{}, {}]", part(key), part(value)),
        _ if program.is_extern(ty) => format!("extern {}", program.type_name(ty)),
        _ => program.type_name(ty),
    }
}

/// The program's own records and enums that the externs name, directly or through fields.
fn crossing(program: &Program, hosted: &[Type]) -> Vec<Type> {
    let fields = hosted.iter().flat_map(|ty| program.fields_of(ty));
    let mut pending: Vec<_> = (program.externs.values())
        .flat_map(|it| it.parameters.iter().map(|it| &it.ty).chain([&it.result]))
        .chain(fields.map(|it| &it.ty))
        .collect();
    let mut found = Vec::new();
    while let Some(ty) = pending.pop() {
        match ty {
            Type::Optional(inner) | Type::List(inner) => pending.push(inner),
            Type::Map(key, value) => pending.extend([&**key, &**value]),
            Type::Enum(id) if program.enums[*id].kind == EnumKind::Direction => {}
            Type::Record(_) | Type::Enum(_) if !hosted.contains(ty) && !found.contains(ty) => {
                found.push(ty.clone());
                pending.extend(program.fields_of(ty).into_iter().map(|it| &it.ty));
            }
            _ => {}
        }
    }
    found
}

fn written_fields(program: &Program) -> HashSet<(Type, usize)> {
    let mut written = HashSet::new();
    for function in program.functions.values() {
        for (place, _) in function.body.places().filter(|it| it.1 == Usage::Write) {
            written.extend(fields_passed(program, &function.locals, place));
        }
    }
    written
}

/// Whether the place is in a field that the host may keep as another type.
pub(crate) fn is_converted(program: &Program, locals: &Locals, place: &Place) -> bool {
    fields_passed(program, locals, place)
        .any(|(ty, at)| may_differ(program, &program.fields_of(&ty)[at].ty))
}

/// The fields of extern types that a place goes to or through, by owner and position.
fn fields_passed(
    program: &Program,
    locals: &Locals,
    place: &Place,
) -> impl Iterator<Item = (Type, usize)> {
    (program.typed_steps(locals, place).into_iter()).filter_map(|(owner, step)| match step {
        Step::Field(field) if program.is_extern(&owner) => Some((owner, *field)),
        _ => None,
    })
}
