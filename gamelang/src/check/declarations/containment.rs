//! Finds the types that contain themselves, nest too deeply or are too large, and makes the field
//! that does it `Invalid`. Afterwards, a walk through any type's fields ends soon.

use crate::check::prelude::*;
use crate::check::types::contains_itself;

const DEEPEST: usize = 64;
/// A value is copied whole, and lies on the stack on its way.
const MOST_VALUES: usize = 32_768;

/// A record or an enum whose fields are being walked.
struct Visit {
    ty: Type,
    /// The fields that are left, the next one last.
    fields: Vec<(Owner, usize)>,
    depth: usize,
    /// The values so far in each of its variants or states.
    sizes: HashMap<Owner, usize>,
}

pub(super) fn check(checker: &mut Checker) {
    // A type has no depth while it is being walked.
    let mut depths = HashMap::<Type, Option<usize>>::new();
    let mut sizes = HashMap::<Type, usize>::new();
    for start in Vec::from_iter(checker.program.declared_types()) {
        if depths.contains_key(&start) {
            continue;
        }
        depths.insert(start.clone(), None);
        let mut path = vec![enter(checker, start)];
        while let Some(visit) = path.last_mut() {
            let Some(&(owner, index)) = visit.fields.last() else {
                depths.insert(visit.ty.clone(), Some(visit.depth));
                let largest = visit.sizes.values().copied().max();
                sizes.insert(visit.ty.clone(), largest.unwrap_or(1));
                path.pop();
                continue;
            };
            let slots = checker.slots.of(owner);
            let mut held = Vec::new();
            declared_types(&slots[index].ty, &mut held);
            if let Some(&unseen) = held.iter().find(|ty| !depths.contains_key(**ty)) {
                depths.insert(unseen.clone(), None);
                path.push(enter(checker, unseen.clone()));
                continue;
            }
            visit.fields.pop();
            let span = slots[index].span;
            let depth = held.iter().filter_map(|ty| depths[*ty]).max().unwrap_or(0) + 1;
            let inline = present(&slots[index].ty);
            let size = visit.sizes.entry(owner).or_default();
            let grown = *size + sizes.get(inline).unwrap_or(&1);
            let too_deep =
                |message: String| Diagnostic::new(Code::DECLARATIONS_TOO_DEEP, span, message);
            let error = if let Some(open) = held.iter().find(|ty| depths[**ty].is_none()) {
                contains_itself(&checker.program.type_name(open), span).label("through this field")
            } else if depth > DEEPEST {
                too_deep(format!("types nest more than {DEEPEST} deep here"))
                    .help("move the fields of an inner type up into the one that holds it")
            } else if grown > MOST_VALUES {
                // What holds this type is not at fault.
                *size = 0;
                let message =
                    format!("with this field, one value holds more than {MOST_VALUES} others");
                too_deep(message).help("keep them in a `List`")
            } else {
                (*size, visit.depth) = (grown, visit.depth.max(depth));
                continue;
            };
            checker.report(error);
            checker.slots.invalidate(owner, index);
            if let Some(field) = checker.program.field_mut(owner, index) {
                field.ty = Type::Invalid;
            }
        }
    }
}

fn enter(checker: &Checker, ty: Type) -> Visit {
    let mut owners = Vec::new();
    owners_within(&checker.program, &ty, &mut owners);
    let fields = |owner| (0..checker.slots.of(owner).len()).map(move |index| (owner, index));
    Visit {
        fields: owners.into_iter().flat_map(fields).rev().collect(),
        ty,
        depth: 0,
        sizes: HashMap::new(),
    }
}

/// Those whose written fields count as the type's own: its variants, or its states.
fn owners_within(program: &Program, ty: &Type, owners: &mut Vec<Owner>) {
    match ty {
        Type::Record(record) => {
            owners.push(Owner::Record(*record));
            let state = program.state_of(ty).map(|state| &program.states[state]);
            if let Some((_, children)) = state.and_then(|state| state.layout.children) {
                owners_within(program, &Type::Enum(children), owners);
            }
        }
        Type::Enum(id) => {
            let declared = &program.enums[*id];
            for (index, variant) in declared.variants.iter().enumerate() {
                match declared.kind {
                    EnumKind::Wrapping => owners_within(program, &variant.fields[0].ty, owners),
                    _ => owners.push(Owner::Variant(*id, index)),
                }
            }
        }
        _ => {}
    }
}

/// The records and enums that a value of this type holds directly, or in collections.
fn declared_types<'t>(ty: &'t Type, found: &mut Vec<&'t Type>) {
    match ty {
        Type::Record(_) | Type::Enum(_) => found.push(ty),
        Type::Optional(inner) | Type::List(inner) => declared_types(inner, found),
        Type::Map(key, value) => {
            declared_types(key, found);
            declared_types(value, found);
        }
        _ => {}
    }
}
