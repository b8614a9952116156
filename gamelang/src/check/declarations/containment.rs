//! Finds the types that contain themselves, nest too deeply or are too large, and cuts the field that does it.
//! Afterwards, a walk through any type's fields ends soon.

use std::collections::HashMap;
use std::rc::Rc;

use crate::check::types::contains_itself;
use crate::check::{Checker, Owner};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{EnumKind, Type};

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

impl Checker<'_> {
    pub(super) fn check_containment(&mut self) {
        // A type has no depth while it is being walked.
        let mut depths = HashMap::<Type, Option<usize>>::new();
        let mut sizes = HashMap::<Type, usize>::new();
        let records = self.program.records.ids().map(Type::Record);
        for start in records.chain(self.program.enums.ids().map(Type::Enum)) {
            if depths.contains_key(&start) {
                continue;
            }
            depths.insert(start.clone(), None);
            let mut path = vec![self.visit(start)];
            while let Some(visit) = path.last_mut() {
                let Some(&(owner, index)) = visit.fields.last() else {
                    depths.insert(visit.ty.clone(), Some(visit.depth));
                    let largest = visit.sizes.values().copied().max();
                    sizes.insert(visit.ty.clone(), largest.unwrap_or(1));
                    path.pop();
                    continue;
                };
                let slots = self.slots(owner);
                let mut held = Vec::new();
                declared_types(&slots[index].ty, &mut held);
                if let Some(&unseen) = held.iter().find(|ty| !depths.contains_key(**ty)) {
                    depths.insert(unseen.clone(), None);
                    path.push(self.visit(unseen.clone()));
                    continue;
                }
                visit.fields.pop();
                let span = slots[index].span;
                let depth = held.iter().filter_map(|ty| depths[*ty]).max().unwrap_or(0) + 1;
                let inline = match &slots[index].ty {
                    Type::Optional(inner) => inner,
                    other => other,
                };
                let size = visit.sizes.entry(owner).or_default();
                let grown = *size + sizes.get(inline).unwrap_or(&1);
                if let Some(open) = held.iter().find(|ty| depths[**ty].is_none()) {
                    let error = contains_itself(&self.program.type_name(open), span);
                    self.cut(owner, index, error.label("through this field"));
                } else if depth > DEEPEST {
                    let message = format!("types nest more than {DEEPEST} deep here");
                    let error = Diagnostic::new(Code::DECLARATIONS_TOO_DEEP, span, message)
                        .help("move the fields of an inner type up into the one that holds it");
                    self.cut(owner, index, error);
                } else if grown > MOST_VALUES {
                    let message =
                        format!("with this field, one value holds more than {MOST_VALUES} others");
                    let error = Diagnostic::new(Code::DECLARATIONS_TOO_DEEP, span, message);
                    self.cut(owner, index, error.help("keep them in a `List`"));
                    // What holds this type is not at fault.
                    *size = 0;
                } else {
                    *size = grown;
                    visit.depth = visit.depth.max(depth);
                }
            }
        }
    }

    fn visit(&self, ty: Type) -> Visit {
        let mut owners = Vec::new();
        self.owners_within(&ty, &mut owners);
        let fields = |owner| (0..self.slots(owner).len()).map(move |index| (owner, index));
        Visit {
            fields: owners.into_iter().flat_map(fields).rev().collect(),
            ty,
            depth: 0,
            sizes: HashMap::new(),
        }
    }

    /// Those whose written fields count as the type's own: its variants, or its states.
    fn owners_within(&self, ty: &Type, owners: &mut Vec<Owner>) {
        match ty {
            Type::Record(record) => {
                owners.push(Owner::Record(*record));
                let state = self.state_of(ty).map(|state| &self.program.states[state]);
                if let Some((_, children)) = state.and_then(|state| state.layout.children) {
                    self.owners_within(&Type::Enum(children), owners);
                }
            }
            Type::Enum(id) => {
                let declared = &self.program.enums[*id];
                for (index, variant) in declared.variants.iter().enumerate() {
                    match declared.kind {
                        EnumKind::Wrapping => self.owners_within(&variant.fields[0].ty, owners),
                        _ => owners.push(Owner::Variant(*id, index)),
                    }
                }
            }
            _ => {}
        }
    }

    fn cut(&mut self, owner: Owner, index: usize, error: Diagnostic) {
        self.report(error);
        if let Some(field) = self.field_mut(owner, index) {
            field.ty = Type::Invalid;
        }
        if let Some(slots) = self.owners.get_mut(&owner) {
            Rc::make_mut(&mut slots.list)[index].ty = Type::Invalid;
        }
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
