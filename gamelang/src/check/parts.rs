//! Components, variants, states and traits as things that an entity has.

use std::collections::HashMap;

use super::machines::Presence;
use super::{Checker, Symbol, one_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Buffer, ComponentId, Expr, MachineKind, Part, Place, RecordId, Root, Selection, StateId, Step,
    Type,
};
use crate::source::Span;
use crate::syntax::tree;

impl Checker<'_> {
    /// The part that `Health`, `Look.Still` or `Brain.Diving` names.
    pub(super) fn resolve_part(&mut self, path: &[tree::Name]) -> Option<Part> {
        let (first, rest) = path.split_first()?;
        let mut part = self.find(first, "component", Self::symbol_part)?;
        for name in rest {
            self.note(name, |search| match self.part_state(part) {
 Some(state) => search.children(state),
 None => search.declarations(|symbol| matches!(symbol, Symbol::Variant(id, _) if part == Part::Component(id))),
});
            part = match (self.inner_part(part, &name.text), self.part_state(part)) {
                (Some(inner), _) => inner,
                (None, Some(state)) => {
                    self.report_unknown_child(state, name);
                    return None;
                }
                (None, None) => {
                    let owner = self.program.part_name(part);
                    let message = format!("`{owner}` has no variant `{}`", name.text);
                    let error = Diagnostic::new(Code::UNKNOWN_NAME, name.span, message)
                        .help(format!("only a switch has variants: write plain `{owner}`"));
                    let mut variants = self.names(|symbol| {
                        matches!(symbol, Symbol::Variant(id, _) if part == Part::Component(id))
                    });
                    variants.sort_unstable();
                    self.report(one_of(error, &name.text, &variants));
                    return None;
                }
            };
        }
        Some(part)
    }

    pub(super) fn symbol_part(&self, symbol: Symbol) -> Option<Part> {
        match symbol {
            Symbol::Variant(switch, variant) => Some(Part::Variant(switch, variant)),
            Symbol::Trait(id) => Some(Part::Trait(id)),
            _ => self.symbol_component(symbol).map(Part::Component),
        }
    }

    /// A variant of a switch, or a child of a machine or state.
    pub(super) fn inner_part(&self, outer: Part, name: &str) -> Option<Part> {
        if let Some(state) = self.part_state(outer) {
            return self.child_state(state, name).map(Part::State);
        }
        match self.lookup(name)? {
            Symbol::Variant(switch, variant) if outer == Part::Component(switch) => {
                Some(Part::Variant(switch, variant))
            }
            _ => None,
        }
    }

    /// A component list, from its items and whether each is wanted or marked `!`.
    pub(super) fn selection(&mut self, items: &[(Part, bool, Span)]) -> Selection {
        let mut selection = Selection::default();
        let mut implied = HashMap::new();
        let mut chosen = HashMap::new();
        for &(part, _, span) in items.iter().filter(|(_, is_wanted, _)| *is_wanted) {
            let mut rival = None;
            for step in self.enclosing_parts(part) {
                implied.entry(step).or_insert((part, span));
                if let Some(outer) = self.outer_part(step) {
                    let (sibling, item) = *chosen.entry(outer).or_insert((step, (part, span)));
                    rival = rival.or((sibling != step).then_some(item));
                }
            }
            if let Some((other, other_span)) = rival {
                let [other, name] = [other, part].map(|part| self.program.part_name(part));
                let message = format!("no entity has both `{other}` and `{name}`");
                self.report_impossible(message, span, other_span);
            }
            if !selection.with.contains(&part) {
                selection.with.push(part);
            }
        }
        for &(part, _, span) in items.iter().filter(|(_, is_wanted, _)| !is_wanted) {
            let implementations = match part {
                Part::Trait(id) => &self.program.traits[id].implementations[..],
                _ => &[],
            };
            let mut excluded = std::iter::once(&part).chain(implementations);
            if let Some(&(other, other_span)) = excluded.find_map(|part| implied.get(part)) {
                let [other, name] = [other, part].map(|part| self.program.part_name(part));
                let message = format!("no entity has `{other}` and lacks `{name}`");
                self.report_impossible(message, span, other_span);
            }
            if !selection.without.contains(&part) {
                selection.without.push(part);
            }
        }
        selection
    }

    /// The type of a handle that has these parts.
    pub(super) fn handle_type(&self, parts: &[Part]) -> Type {
        let mut parts = parts.to_vec();
        parts.sort();
        parts.dedup();
        Type::Entity(parts)
    }

    /// All that a handle with these parts is known to have, the parts themselves first.
    pub(super) fn known_parts(&self, parts: &[Part]) -> Vec<Part> {
        let from_archetypes = parts.iter().filter_map(|part| match part {
            Part::Component(tag) => self.archetype_parts.get(&self.archetype_of(*tag)?),
            _ => None,
        });
        let given = parts.iter().chain(from_archetypes.flatten());
        let implied = given.flat_map(|part| self.enclosing_parts(*part));
        let mut seen = std::collections::HashSet::new();
        let all = parts.iter().copied().chain(implied);
        all.filter(|part| seen.insert(*part)).collect()
    }

    /// The component that stores the part. A trait has none.
    pub(super) fn part_component(&self, part: Part) -> Option<ComponentId> {
        match part {
            Part::Component(id) | Part::Variant(id, _) => Some(id),
            Part::State(id) => match self.program.machines[self.program.states[id].machine].kind {
                MachineKind::Component(component, _) => Some(component),
                _ => None,
            },
            Part::Trait(_) => None,
        }
    }

    /// The record with the part's fields. A trait or a whole switch has none.
    pub(super) fn part_record(&self, part: Part) -> Option<RecordId> {
        let ty = match part {
            Part::Component(id) => &self.program.components[id].ty,
            Part::Variant(id, variant) => match self.program.components[id].ty {
                Type::Enum(switch) => &self.program.enums[switch].variants[variant].fields[0].ty,
                _ => return None,
            },
            Part::State(id) => return Some(self.program.states[id].record),
            Part::Trait(_) => return None,
        };
        match ty {
            Type::Record(record) => Some(*record),
            _ => None,
        }
    }

    /// `entity[part]`, which for a wrapper is the value that it wraps.
    pub(super) fn part_place(&self, entity: Expr, part: Part, buffer: Buffer, span: Span) -> Place {
        let entity = Box::new(entity);
        let Some(component) = self.part_component(part) else {
            return Place::new(Root::Value(entity), Type::Invalid, span);
        };
        let root = Root::Component {
            entity,
            component,
            buffer,
        };
        let mut place = Place::new(root, self.program.components[component].ty.clone(), span);
        let Some(record) = self.part_record(part) else {
            return place;
        };
        match part {
            Part::Variant(_, index) => {
                place = place.then(Step::Variant(index), Type::Record(record))
            }
            Part::State(state) => place = self.descend(place, state, Presence::Active),
            Part::Component(_) | Part::Trait(_) => {}
        }
        let record = &self.program.records[record];
        match record.fields.first() {
            Some(value) if record.is_wrapper => place.then(Step::Field(0), value.ty.clone()),
            _ => place,
        }
    }

    /// The name under which a unit binds the part.
    pub(super) fn bound_name(&self, part: Part) -> String {
        binding_name(self.program.part_name(part))
    }

    /// The state that the part is. That of a whole machine is its root.
    fn part_state(&self, part: Part) -> Option<StateId> {
        self.state_of(&Type::Record(self.part_record(part)?))
    }

    /// The switch of a variant, or the parent of a state.
    fn outer_part(&self, part: Part) -> Option<Part> {
        match part {
            Part::Variant(switch, _) => Some(Part::Component(switch)),
            Part::State(state) => match self.program.states[state].parent {
                Some(parent) if self.program.states[parent].parent.is_some() => {
                    Some(Part::State(parent))
                }
                _ => self.part_component(part).map(Part::Component),
            },
            Part::Component(_) | Part::Trait(_) => None,
        }
    }

    /// The part and those around it, innermost first.
    fn enclosing_parts(&self, part: Part) -> Vec<Part> {
        std::iter::successors(Some(part), |part| self.outer_part(*part)).collect()
    }

    fn report_impossible(&mut self, message: String, span: Span, other: Span) {
        self.report(
            Diagnostic::new(Code::IMPOSSIBLE_COMPONENT_LIST, span, message)
                .help("take one of the two out of the list")
                .related(other, "this rules it out"),
        );
    }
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
