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

/// What is known of the types that have been walked.
#[derive(Default)]
pub(in crate::check) struct Containment {
    /// A type has none while it is being walked.
    depths: HashMap<Type, Option<usize>>,
    sizes: HashMap<Type, usize>,
}

impl Checker<'_> {
    pub(in crate::check) fn check_all_containment(&mut self) {
        let mut types = Vec::from_iter(self.program.declared_types());
        // An instance's mistake is then found through the field that asks for it.
        types.sort_by_key(|it| self.generics.template(it) != it);
        for ty in types {
            self.note_type_parameters(self.program.type_header(&ty).span);
            self.check_containment(&ty, self.program.type_header(&ty).span);
        }
    }

    /// A mistake in an instance that no field asks for is reported `at` this place.
    pub(in crate::check) fn check_containment(&mut self, ty: &Type, at: Span) {
        let mut known = std::mem::take(&mut self.containment);
        if !known.depths.contains_key(ty) {
            known.walk(self, ty.clone(), at);
        }
        self.containment = known;
    }
}

impl Containment {
    fn walk(&mut self, checker: &mut Checker, start: Type, at: Span) {
        let Self { depths, sizes } = self;
        depths.insert(start.clone(), None);
        let mut path = vec![enter(checker, start)];
        while let Some((visit, outer)) = path.split_last_mut() {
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
            let is_written = |it: &&Visit| *checker.generics.template(&it.ty) == it.ty;
            let written = Some(&*visit)
                .filter(is_written)
                .or(outer.iter().rfind(is_written));
            let blamed = written.and_then(|it| it.fields.last());
            let span = blamed.map_or(at, |&(owner, index)| checker.slots.of(owner)[index].span);
            visit.fields.pop();
            let depth = held.iter().filter_map(|ty| depths[*ty]).max().unwrap_or(0) + 1;
            let size = visit.sizes.entry(owner).or_default();
            let grown = *size + inline_size(&slots[index].ty, sizes);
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

fn inline_size(ty: &Type, sizes: &HashMap<Type, usize>) -> usize {
    match present(ty) {
        Type::Tuple(parts) => parts.iter().map(|it| inline_size(it, sizes)).sum(),
        ty => sizes.get(ty).copied().unwrap_or(1),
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
        _ => ty.inner().for_each(|it| declared_types(it, found)),
    }
}
