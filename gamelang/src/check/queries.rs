//! What the checker asks of the program so far, and needs no other table for.

use super::prelude::*;

impl Program {
    /// The whole component that the symbol names, if it names one.
    pub(super) fn symbol_component(&self, symbol: Symbol) -> Option<ComponentId> {
        match symbol {
            Symbol::Component(component) => Some(component),
            Symbol::Machine(id) => self.part_component(Part::State(self.machines[id].root)),
            _ => None,
        }
    }

    pub(super) fn symbol_part(&self, symbol: Symbol) -> Option<Part> {
        match symbol {
            Symbol::Variant(switch, variant) => Some(Part::Variant(switch, variant)),
            Symbol::Trait(id) => Some(Part::Trait(id)),
            _ => self.symbol_component(symbol).map(Part::Component),
        }
    }

    /// The component that stores the part. A trait has none.
    pub(super) fn part_component(&self, part: Part) -> Option<ComponentId> {
        match part {
            Part::Component(id) | Part::Variant(id, _) => Some(id),
            Part::State(id) => match self.machine_kind(id) {
                MachineKind::Component(component, _) => Some(component),
                _ => None,
            },
            Part::Trait(_) => None,
        }
    }

    /// The record with the part's fields. A trait or a whole switch has none.
    pub(super) fn part_record(&self, part: Part) -> Option<RecordId> {
        let ty = match part {
            Part::Component(id) => &self.components[id].ty,
            Part::Variant(id, variant) => match self.components[id].ty {
                Type::Enum(switch) => &self.enums[switch].variants[variant].fields[0].ty,
                _ => return None,
            },
            Part::State(id) => return Some(self.states[id].record),
            Part::Trait(_) => return None,
        };
        match ty {
            Type::Record(record) => Some(*record),
            _ => None,
        }
    }

    /// `entity[part]`, which for a wrapper is the value that it wraps.
    pub(super) fn part_place(&self, entity: Expr, part: Part, span: Span) -> Place {
        let Some(component) = self.part_component(part) else {
            return Place::new(Root::Value(Box::new(entity)), Type::Invalid, span);
        };
        let mut place = build::component(self, entity, component);
        place.span = span;
        let Some(record) = self.part_record(part) else {
            return place;
        };
        match part {
            Part::Variant(_, index) => {
                place = place.then(Step::Variant(index), Type::Record(record))
            }
            Part::State(state) => place = self.state_place(place, state, Presence::Active),
            Part::Component(_) | Part::Trait(_) => {}
        }
        match self.wrapped_type(&Type::Record(record)) {
            Some(ty) => place.then(Step::Field(0), ty),
            None => place,
        }
    }

    /// The name under which a unit binds the part.
    pub(super) fn bound_name(&self, part: Part) -> String {
        binding_name(self.part_name(part))
    }

    /// The state that the part is. That of a whole machine is its root.
    pub(super) fn part_state(&self, part: Part) -> Option<StateId> {
        self.state_of(&Type::Record(self.part_record(part)?))
    }

    /// The switch of a variant, or the parent of a state.
    pub(super) fn outer_part(&self, part: Part) -> Option<Part> {
        match part {
            Part::Variant(switch, _) => Some(Part::Component(switch)),
            Part::State(state) => match self.states[state].parent {
                Some(parent) if self.states[parent].parent.is_some() => Some(Part::State(parent)),
                _ => self.part_component(part).map(Part::Component),
            },
            Part::Component(_) | Part::Trait(_) => None,
        }
    }

    /// The part and those around it, innermost first.
    pub(super) fn enclosing_parts(&self, part: Part) -> Vec<Part> {
        std::iter::successors(Some(part), |part| self.outer_part(*part)).collect()
    }

    /// What the name stands for under which a unit binds the part.
    pub(super) fn part_referent(&self, part: Part) -> Referent {
        Referent::Bound(match (part, self.part_record(part)) {
            (Part::Component(id), _) | (Part::Variant(id, _), None) => {
                self.components[id].header.span
            }
            (Part::Variant(..), Some(record)) => self.records[record].header.span,
            (Part::State(id), _) => self.states[id].header.span,
            (Part::Trait(id), _) => self.traits[id].header.span,
        })
    }

    pub(super) fn field_mut(&mut self, owner: Owner, index: usize) -> Option<&mut Field> {
        match owner {
            Owner::Record(id) => self.records[id].fields.get_mut(index),
            Owner::Variant(id, variant) => self.enums[id].variants[variant].fields.get_mut(index),
            Owner::Function(_) | Owner::Archetype(_) | Owner::Extern(_) => None,
        }
    }

    /// A function that does nothing yet.
    pub(super) fn new_function(&mut self, header: Header) -> FunctionId {
        self.functions.push(Function {
            header,
            has_self: false,
            is_rule: false,
            is_test: false,
            is_cold: false,
            script: None,
            locals: Default::default(),
            parameters: Vec::new(),
            result: Type::Nothing,
            body: Block::default(),
        })
    }

    /// A function of the host, without its signature.
    pub(super) fn new_extern(&mut self, header: Header, callee: Callee, is_pure: bool) -> ExternId {
        self.externs.push(ExternFunction {
            header,
            callee,
            parameters: Vec::new(),
            result: Type::Nothing,
            is_pure,
        })
    }

    pub(super) fn wrapped_type(&self, ty: &Type) -> Option<Type> {
        match ty {
            Type::Record(id) if self.records[*id].is_wrapper => {
                Some(self.records[*id].fields.first()?.ty.clone())
            }
            _ => None,
        }
    }

    pub(super) fn is_whole_switch(&self, place: &Place) -> bool {
        let Type::Enum(id) = place.ty else {
            return false;
        };
        matches!(place.root, Root::Component { .. })
            && place.steps.is_empty()
            && self.enums[id].kind == EnumKind::Wrapping
    }

    pub(super) fn variant_index(&self, id: EnumId, name: &str) -> Option<usize> {
        (self.enums[id].variants.iter()).position(|variant| variant.header.name == name)
    }

    /// The component that a unit would bind under this name.
    pub(super) fn part_bound_as(&self, name: &str) -> Option<Part> {
        let mut parts = self.components.ids().map(Part::Component);
        parts.find(|part| self.bound_name(*part) == name)
    }

    /// Whether the place is a component's current value and no part of it. Machines do not count.
    pub(super) fn is_whole_component(&self, place: &Place) -> bool {
        let Root::Component {
            component,
            buffer: Buffer::Current,
            ..
        } = place.root
        else {
            return false;
        };

        let component = &self.components[component];
        let (ty, steps) = match (&component.ty, &place.steps[..]) {
            (Type::Enum(id), [Step::Variant(variant), rest @ ..])
                if self.enums[*id].kind == EnumKind::Wrapping =>
            {
                (&self.enums[*id].variants[*variant].fields[0].ty, rest)
            }
            (ty, steps) => (ty, steps),
        };
        component.machine.is_none() && steps.len() == usize::from(self.wrapped_type(ty).is_some())
    }

    /// The archetypes that this one extends, nearest first.
    pub(super) fn bases(&self, id: ArchetypeId) -> impl Iterator<Item = ArchetypeId> {
        let base = |id: &ArchetypeId| Some(self.archetypes[*id].base.as_ref()?.0);
        std::iter::successors(base(&id), base)
    }

    /// The type in a message, where an empty literal stands for itself.
    pub(super) fn shown_type(&self, ty: &Type) -> String {
        match ty {
            Type::Optional(inner) if **inner == Type::Never => "null".to_owned(),
            Type::List(element) if **element == Type::Never => "[]".to_owned(),
            _ if *ty == Type::Never.set() => "set([])".to_owned(),
            Type::Map(key, _) if **key == Type::Never => "[:]".to_owned(),
            _ => self.type_name(ty),
        }
    }
}

/// The type of a handle that has these parts.
pub(super) fn handle_type(parts: &[Part]) -> Type {
    let mut parts = parts.to_vec();
    parts.sort();
    parts.dedup();
    Type::Entity(parts)
}

/// The last name of a path, with its leading capitals lowered: `AIState` gives `aiState`.
pub fn binding_name(declared: &str) -> String {
    let name = declared.rsplit('.').next().unwrap_or(declared);
    let capitals = name.chars().take_while(|c| c.is_uppercase()).count();
    let starts_a_word = capitals > 1 && name.chars().nth(capitals).is_some_and(char::is_lowercase);
    let lowered = capitals - usize::from(starts_a_word);
    let head = name.chars().take(lowered).flat_map(char::to_lowercase);
    head.chain(name.chars().skip(lowered)).collect()
}
