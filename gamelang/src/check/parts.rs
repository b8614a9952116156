//! Components, variants, states and traits as things that an entity has.

use super::prelude::*;

/// What each archetype tells of the entities that have its tag.
#[derive(Default)]
pub(super) struct Archetypes {
    by_tag: HashMap<ComponentId, ArchetypeId>,
    /// The tags that only an archetype declares.
    pub bare_tags: HashSet<ComponentId>,
    parts: HashMap<ArchetypeId, Vec<Part>>,
    /// Those of which a component or a base is unknown.
    partial: HashSet<ArchetypeId>,
}

impl Archetypes {
    pub fn declare(&mut self, id: ArchetypeId, tag: ComponentId) {
        self.by_tag.insert(tag, id);
    }

    pub fn define(&mut self, id: ArchetypeId, parts: Vec<Part>, is_partial: bool) {
        self.parts.insert(id, parts);
        self.partial.extend(is_partial.then_some(id));
    }

    /// The archetype whose tag this is.
    pub fn of(&self, tag: ComponentId) -> Option<ArchetypeId> {
        self.by_tag.get(&tag).copied()
    }

    /// All that it gives an entity, once it is defined.
    pub fn parts(&self, id: ArchetypeId) -> Option<&[Part]> {
        self.parts.get(&id).map(Vec::as_slice)
    }

    /// Whether a handle with these parts would be known to have more, but for an error.
    pub fn is_partly_known(&self, parts: &[Part]) -> bool {
        self.among(parts).any(|id| self.partial.contains(&id))
    }

    /// All that a handle with these parts is known to have, the parts themselves first.
    pub fn known_parts(&self, parts: &[Part], program: &Program) -> Vec<Part> {
        let given = self.among(parts).filter_map(|id| self.parts(id)).flatten();
        let implied = (parts.iter().chain(given)).flat_map(|part| program.enclosing_parts(*part));
        let mut seen = HashSet::new();
        let all = parts.iter().copied().chain(implied);
        all.filter(|part| seen.insert(*part)).collect()
    }

    /// The parts, and the tags of all that the archetypes among them extend.
    pub fn with_bases(&self, parts: &[Part], program: &Program) -> Vec<Part> {
        let bases = self.among(parts).flat_map(|id| program.bases(id));
        let tags = bases.map(|base| Part::Component(program.archetypes[base].tag));
        parts.iter().copied().chain(tags).collect()
    }

    /// Those of `wanted` that a handle with the `known` parts is sure to have been given.
    pub fn implied(&self, known: &[Part], wanted: &[Part], program: &Program) -> Vec<Part> {
        let implies = |known: Part, wanted: Part| match (known, wanted) {
            _ if known == wanted => true,
            (Part::State(inner), Part::State(outer)) => program.state_path(inner).contains(&outer),
            (_, Part::Component(component)) => program.part_component(known) == Some(component),
            (_, Part::Trait(id)) => program.traits[id].implementations.contains(&known),
            _ => false,
        };
        let known = self.with_bases(known, program);
        let is_implied = |wanted: &Part| known.iter().any(|known| implies(*known, *wanted));
        wanted.iter().copied().filter(is_implied).collect()
    }

    fn among(&self, parts: &[Part]) -> impl Iterator<Item = ArchetypeId> {
        parts.iter().filter_map(|part| match part {
            Part::Component(tag) => self.of(*tag),
            _ => None,
        })
    }
}

impl Checker<'_> {
    /// A component list, from its items and whether each is wanted or marked `!`.
    pub(super) fn selection(&mut self, items: &[(Part, bool, Span)]) -> Selection {
        let mut selection = Selection::default();
        let mut implied = HashMap::new();
        let mut chosen = HashMap::new();
        for &(part, _, span) in items.iter().filter(|(_, is_wanted, _)| *is_wanted) {
            let mut rival = None;
            for step in self.program.enclosing_parts(part) {
                implied.entry(step).or_insert((part, span));
                if let Some(outer) = self.program.outer_part(step) {
                    let (sibling, item) = *chosen.entry(outer).or_insert((step, (part, span)));
                    rival = rival.or((sibling != step).then_some(item));
                }
            }
            if let Some((other, other_span)) = rival {
                let [other, name] = [other, part].map(|part| self.program.part_name(part));
                let message = format!("no entity has both `{other}` and `{name}`");
                self.report(impossible(message, span, other_span));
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
                self.report(impossible(message, span, other_span));
            }
            if !selection.without.contains(&part) {
                selection.without.push(part);
            }
        }
        selection
    }
}

fn impossible(message: String, span: Span, other: Span) -> Diagnostic {
    Diagnostic::new(Code::IMPOSSIBLE_COMPONENT_LIST, span, message)
        .help("take one of the two out of the list")
        .related(other, "this rules it out")
}
