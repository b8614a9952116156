//! A program's externs by name and signature. The bytecode asks for these, and the table that is
//! generated for live mode offers them.

use gamelang_bytecode::{Declaration, ExternType, Externs};

pub(crate) mod loans;
pub(crate) mod requirements;
pub(crate) mod retention;

use std::collections::HashSet;

use self::requirements::Requirements;
use self::retention::Retentions;
use crate::program::visit::{Usage, Visit, read};
use crate::program::{
    Callee, EnumKind, ExternFunction, Field, Function, Place, Program, Root, Stage, Step, Type,
};

/// The declarations, and what their positions stand for in the core.
pub(crate) struct Declared {
    pub(crate) externs: Externs,
    pub(crate) types: Vec<Type>,
    pub(crate) crossing: Vec<Type>,
}

impl Declared {
    /// `stored` are the types of the schema.
    pub(crate) fn of(program: &Program, stored: &[Type]) -> Self {
        let all =
            (program.records.ids().map(Type::Record)).chain(program.enums.ids().map(Type::Enum));
        let types: Vec<_> = all.filter(|ty| path(program, ty).is_some()).collect();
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
            let (requirements, written) = (Requirements::of(program), written_fields(program));
            let retentions = Retentions::of(program);
            let describe =
                |ty| extern_type(program, ty, stored, &requirements, &retentions, &written);
            externs.types = types.iter().map(describe).collect();
        }
        Self {
            externs,
            types,
            crossing,
        }
    }
}

/// The Rust path of an extern type, enum, component or resource.
pub(crate) fn path<'p, S: Stage>(program: &'p Program<S>, ty: &Type) -> Option<&'p str> {
    match ty {
        Type::Record(id) => program.records[*id].host_path.as_deref(),
        Type::Enum(id) if let EnumKind::Host(path) = &program.enums[*id].kind => Some(path),
        _ => None,
    }
}

/// One spelling for the ways to write a Rust path.
pub(crate) fn normalized(path: &str) -> String {
    let path = path.replace(' ', "").replace("r#", "").replace("::<", "<");
    let path = path.replace("<::", "<").replace(",::", ",");
    path.trim_start_matches("::").to_owned()
}

/// Whether the host may keep a value of this type as one of the standard library's.
pub(crate) fn may_differ(ty: &Type) -> bool {
    match ty {
        Type::String | Type::List(_) | Type::Map(..) => true,
        Type::Optional(inner) => may_differ(inner),
        _ => false,
    }
}

fn extern_type(
    program: &Program,
    ty: &Type,
    stored: &[Type],
    requirements: &Requirements,
    retentions: &Retentions<'_>,
    written: &HashSet<(Type, usize)>,
) -> ExternType {
    let owner = label(program, ty);
    let member = |name: &str, signature| Declaration {
        name: format!("{owner}.{name}"),
        signature,
    };
    let (mut fields, mut variants) = (Vec::new(), Vec::new());
    match ty {
        Type::Record(id) => {
            fields.extend(
                program.records[*id]
                    .fields
                    .iter()
                    .enumerate()
                    .map(|(index, it)| {
                        let is_written = written.contains(&(ty.clone(), index));
                        (
                            member(&it.header.name, spelled(program, &it.ty)),
                            is_written,
                        )
                    }),
            );
        }
        Type::Enum(id) => variants.extend(program.enums[*id].variants.iter().map(|it| {
            let name = &it.header.name;
            (member(name, listed(program, &it.fields)), name.clone())
        })),
        _ => unreachable!("a {ty:?} is not declared"),
    }
    let needs = |wanted| requirements.functions(ty).any(|it| it == wanted);
    ExternType {
        declaration: Declaration {
            name: owner.clone(),
            signature: normalized(path(program, ty).unwrap_or_default()),
        },
        name: program.type_name(ty),
        fields,
        variants,
        position: stored.iter().position(|it| it == ty),
        retention: retentions.get(ty),
        is_copied: needs("clone"),
        is_compared: needs("partial_eq"),
        is_stored: needs("storable"),
    }
}

fn function(program: &Program, declared: &ExternFunction) -> Declaration {
    let own = &declared.header.name;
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
    let signature = format!(
        "{callee}({parameters}) -> {}",
        spelled(program, &declared.result)
    );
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
    let name = format!("{keyword} {}", program.type_name(ty));
    Declaration { name, signature }
}

fn label(program: &Program, ty: &Type) -> String {
    let mut resources = program.resources.values();
    let kind = match ty {
        Type::Enum(_) => "enum",
        _ if program.components.values().any(|it| it.ty == *ty) => "component",
        _ if resources.any(|it| Type::Record(it.record) == *ty) => "resource",
        _ => "type",
    };
    format!("extern {kind} {}", program.type_name(ty))
}

fn listed(program: &Program, fields: &[Field]) -> String {
    let field = |it: &Field| format!("{}: {}", it.header.name, spelled(program, &it.ty));
    Vec::from_iter(fields.iter().map(field)).join(", ")
}

/// Without the parts of handles, which Rust does not see.
fn spelled(program: &Program, ty: &Type) -> String {
    match ty {
        Type::Entity(_) => "Entity".to_owned(),
        Type::Optional(held) => format!("{}?", spelled(program, held)),
        Type::List(element) => format!("List[{}]", spelled(program, element)),
        Type::Map(key, value) => {
            format!(
                "Map[{}, {}]",
                spelled(program, key),
                spelled(program, value)
            )
        }
        _ if path(program, ty).is_some() => format!("extern {}", program.type_name(ty)),
        _ => program.type_name(ty),
    }
}

/// The program's own records and enums that the externs name, directly or through fields.
fn crossing(program: &Program, hosted: &[Type]) -> Vec<Type> {
    let signatures = program.externs.values();
    let mut pending: Vec<_> = signatures
        .flat_map(|it| it.parameters.iter().map(|it| &it.ty).chain([&it.result]))
        .chain(
            hosted
                .iter()
                .flat_map(|ty| program.fields_of(ty))
                .map(|it| &it.ty),
        )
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

/// The extern fields that a write goes to or through, by owner and position.
fn written_fields(program: &Program) -> HashSet<(Type, usize)> {
    struct Search<'p>(&'p Program, &'p Function, &'p mut HashSet<(Type, usize)>);

    impl Visit for Search<'_> {
        fn place(&mut self, place: &Place, usage: Usage) {
            if usage == Usage::Write {
                let mut ty = match place.root {
                    Root::Local(id) => self.1.locals[id].ty.clone(),
                    _ => self.0.shared_root_type(place),
                };
                for step in &place.steps {
                    if let (Step::Field(field), Some(_)) = (step, path(self.0, &ty)) {
                        self.2.insert((ty.clone(), *field));
                    }
                    ty = self.0.step_type(&ty, step);
                }
            }
            read::walk_place(self, place, usage);
        }
    }

    let mut written = HashSet::new();
    for function in program.functions.values() {
        Search(program, function, &mut written).block(&function.body);
    }
    written
}
