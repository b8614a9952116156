//! Archetypes.

use std::collections::{HashMap, HashSet};

use super::Groups;
use crate::check::body::{Body, CodeKind, Context};
use crate::check::machines::Presence;
use crate::check::{Checker, Owner};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{ArchetypeId, Attachment, Id, Part, StateId};
use crate::syntax::tree;

/// How many archetypes may stand above one.
const MOST_BASES: usize = 64;

impl<'a> Checker<'a> {
    /// Settles each archetype's parameters and base, and the parts that it gives a handle.
    pub(super) fn define_archetypes(&mut self, all: &[(ArchetypeId, &'a tree::Archetype, Groups)]) {
        for &(id, written, _) in all {
            self.define_parameters(Owner::Archetype(id), &written.parameters);
            let base = written.base.as_ref();
            let base = base.and_then(|base| self.resolve_archetype(&base.name));
            self.program.archetypes[id].base = base.map(|base| (base, Vec::new()));
        }
        for &(id, written, _) in all {
            self.limit_bases(id, written);
        }
        for &(id, ..) in all {
            let lineage = Vec::from_iter(std::iter::once(id).chain(self.bases(id)));
            for id in lineage.into_iter().rev() {
                if !self.archetype_parts.contains_key(&id) {
                    let parts = self.given_parts(id, all[id.index()].1);
                    self.archetype_parts.insert(id, parts);
                    if self.has_unknown_parts(id, all[id.index()].1) {
                        self.partial_archetypes
                            .insert(self.program.archetypes[id].tag);
                    }
                }
            }
        }
    }

    pub(super) fn check_archetype(
        &mut self,
        id: ArchetypeId,
        written: &tree::Archetype,
        groups: &Groups,
    ) {
        if self.is_indexing() {
            // An archetype shares its name with its tag, which may be declared elsewhere.
            self.note(&written.name, |search| search.declarations(|_| true));
        }
        let slots = self.slots(Owner::Archetype(id));
        self.program.archetypes[id].defaults = (slots.iter().enumerate())
            .map(|(index, slot)| self.default(Owner::Archetype(id), index, slot.span))
            .collect();
        let ends_with = self.ending_states(groups.iter().copied().chain(&written.states));
        let (base, tag) = (self.bases(id).next(), self.program.archetypes[id].tag);
        let inherited = base.map_or(&[][..], |base| &self.archetype_parts[&base]);
        let is_tag = |checker: &Checker, part: Part| checker.part_component(part) == Some(tag);
        let mut has_tag = inherited.iter().any(|part| is_tag(self, *part));

        let mut body = Body::new(self, Context::new(CodeKind::Value));
        let parameters = body.declare_parameters(Owner::Archetype(id));
        let base = base.zip(written.base.as_ref()).map(|(base, call)| {
            let owner = Owner::Archetype(base);
            (
                base,
                body.arguments(owner, &call.name.text, &call.arguments, call.span),
            )
        });
        let mut attachments = Vec::<Attachment>::new();
        for construction in &written.components {
            has_tag |= construction.segments[0].name.text == written.name.text;
            if let Some((attachment, part)) = body.attachment(construction) {
                has_tag |= is_tag(body.checker, part);
                attachments.push(attachment);
            }
        }
        if !has_tag {
            let first = body.tag_attachment(tag, &written.name);
            attachments.splice(0..0, first);
        }
        let locals = body.finish();

        let archetype = &mut self.program.archetypes[id];
        archetype.locals = locals;
        archetype.parameters = parameters;
        archetype.base = base;
        archetype.attachments = attachments;
        archetype.ends_with = ends_with;
    }

    /// The parts, and the tags of all that the archetypes among them extend.
    pub(in crate::check) fn with_bases(&self, parts: &[Part]) -> Vec<Part> {
        let archetypes = parts.iter().filter_map(|part| match part {
            Part::Component(tag) => self.archetype_of(*tag),
            _ => None,
        });
        let tags = archetypes
            .flat_map(|id| self.bases(id))
            .map(|base| Part::Component(self.program.archetypes[base].tag));
        parts.iter().copied().chain(tags).collect()
    }

    /// Whether a handle with these parts would be known to have more, but for an error.
    pub(in crate::check) fn is_partly_known(&self, parts: &[Part]) -> bool {
        let is_partial = |part: &Part| matches!(part, Part::Component(tag) if self.partial_archetypes.contains(tag));
        parts.iter().any(is_partial)
    }

    fn has_unknown_parts(&self, id: ArchetypeId, written: &tree::Archetype) -> bool {
        let is_unknown = |construction: &tree::Construction| {
            let symbol = self.lookup(&construction.segments[0].name.text);
            symbol.and_then(|it| self.symbol_part(it)).is_none()
        };
        let inherits_any = match self.bases(id).next() {
            Some(base) => self
                .partial_archetypes
                .contains(&self.program.archetypes[base].tag),
            None => written.base.is_some(),
        };
        inherits_any || written.components.iter().any(is_unknown)
    }

    /// The archetypes that this one extends, nearest first.
    fn bases(&self, id: ArchetypeId) -> impl Iterator<Item = ArchetypeId> {
        let base = |id: &ArchetypeId| Some(self.program.archetypes[*id].base.as_ref()?.0);
        std::iter::successors(base(&id), base)
    }

    /// Drops the archetype's base if that leads back to it, or on for too long.
    fn limit_bases(&mut self, id: ArchetypeId, written: &tree::Archetype) {
        let Some(base) = &written.base else { return };
        let bases: Vec<_> = self.bases(id).take(MOST_BASES + 1).collect();
        let name = &written.name.text;
        let error = if bases.contains(&id) {
            let message = format!("`{name}` extends itself");
            let error = Diagnostic::new(Code::EXTENDS_ITSELF, base.span, message)
                .help("remove one `extends`, or move what they share into a base of its own");
            let others = bases.iter().take_while(|other| **other != id);
            others.fold(error, |error, other| {
                error.related(
                    self.program.archetypes[*other].header.span,
                    "by way of this",
                )
            })
        } else if HashSet::<&ArchetypeId>::from_iter(&bases).len() > MOST_BASES {
            let message = format!("`{name}` extends more than {MOST_BASES} archetypes");
            Diagnostic::new(Code::DECLARATIONS_TOO_DEEP, base.span, message)
                .help("list the components of some of the bases directly")
        } else {
            return;
        };
        self.report(error);
        self.program.archetypes[id].base = None;
    }

    /// The base's parts, the tag and the written ones. Of those of one component, the last stays.
    fn given_parts(&mut self, id: ArchetypeId, written: &tree::Archetype) -> Vec<Part> {
        let base = self.bases(id).next();
        let base =
            base.filter(|base| self.may_copy(self.archetype_parts[base].len(), written.name.span));
        let own = written.components.iter().filter_map(|construction| {
            let (first, rest) = construction.segments.split_first()?;
            let first = self.symbol_part(self.lookup(&first.name.text)?)?;
            let inner = |part, segment: &tree::Segment| self.inner_part(part, &segment.name.text);
            // A machine may leave its first state at any time.
            match rest.iter().try_fold(first, inner) {
                Some(variant @ Part::Variant(..)) => Some(variant),
                _ => Some(first),
            }
        });
        let inherited = base
            .into_iter()
            .flat_map(|base| &self.archetype_parts[&base]);
        let tag = Part::Component(self.program.archetypes[id].tag);
        let all = inherited.copied().chain([tag]).chain(own);
        let by_component: HashMap<_, _> = all
            .filter_map(|part| Some((self.part_component(part)?, part)))
            .collect();
        let mut parts = Vec::from_iter(by_component.into_values());
        parts.sort();
        parts
    }

    fn ending_states<'s>(
        &mut self,
        sets: impl Iterator<Item = &'s tree::StateSet>,
    ) -> Vec<StateId> {
        let mut states = Vec::new();
        for path in sets.flat_map(tree::StateSet::paths) {
            match self.game_state(&path, Presence::Active) {
                Some(found) if found.is_in_value => {
                    let message = "entities cannot end with a state of a machine type";
                    self.report(
                        Diagnostic::new(Code::INVALID_CLAUSE, path.span, message)
                            .help("name the state that holds the machine"),
                    );
                }
                Some(found) if !states.contains(&found.state) => states.push(found.state),
                _ => {}
            }
        }
        states
    }
}

impl Body<'_, '_> {
    /// The tag with its defaults, as if the archetype had listed its own name.
    fn tag_attachment(
        &mut self,
        tag: crate::program::ComponentId,
        name: &tree::Name,
    ) -> Option<Attachment> {
        if self.checker.bare_tags.contains(&tag) {
            let ty = self.checker.program.components[tag].ty.clone();
            return Some(Attachment::Value(
                tag,
                self.checker.zero_value(&ty, name.span)?,
            ));
        }
        let segment = tree::Segment {
            name: name.clone(),
            arguments: None,
            span: name.span,
        };
        let construction = tree::Construction {
            segments: vec![segment],
            span: name.span,
        };
        Some(self.attachment(&construction)?.0)
    }
}
