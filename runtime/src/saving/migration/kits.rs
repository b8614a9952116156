//! Gives saved entities what their archetypes have gained.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use gamelang_builtins::schema::{Fallback, Kit, Shape};

use super::{Carried, Migration, named, names};
use crate::data::{ComponentImage, EntityImage, Outline};
use crate::saving::FileError;

/// What one archetype has gained.
struct Gain<'a> {
    archetype: usize,
    kit: &'a Kit,
    /// The new program's components that it gave already.
    had: BTreeSet<usize>,
}

impl Migration<'_> {
    /// The entities are in the new program's terms. What their archetype gave already and they
    /// lack, the game has removed.
    pub(super) fn complete(
        &mut self,
        entities: &mut [EntityImage],
        old: &Outline,
        new: &Outline,
    ) -> Result<(), FileError> {
        let gains = gains(old, new);
        if gains.is_empty() {
            return Ok(());
        }
        for entity in entities {
            let has = |component| entity.components.iter().any(|it| it.component == component);
            let mut lacking = BTreeMap::new();
            let mut settled = BTreeSet::new();
            for gain in gains.iter().filter(|gain| has(gain.kit.tag)) {
                for &(component, fallback) in &gain.kit.parts {
                    if settled.insert(component)
                        && !gain.had.contains(&component)
                        && !has(component)
                        && self.destination.keeps_component(component)
                    {
                        lacking.insert(component, (gain, fallback));
                    }
                }
            }
            for (component, (gain, fallback)) in lacking {
                let value = self.gained(gain, component, fallback)?;
                entity.components.extend(value.map(|value| ComponentImage {
                    component,
                    previous: Some(value.clone()),
                    value,
                }));
            }
            entity.components.sort_by_key(|part| part.component);
        }
        Ok(())
    }

    fn gained(&mut self, gain: &Gain<'_>, component: usize, fallback: Fallback) -> Carried {
        let new = self.new;
        let value = match fallback {
            Fallback::Computed => {
                let owner = new.types.len() + gain.archetype;
                Some(self.destination.default(owner, Kit::VARIANT, component)?)
            }
            Fallback::Zero => self.fresh(&Shape::Named(new.components[component]))?,
            Fallback::None => None,
        };
        if value.is_none() {
            let name = |component: usize| &new.types[new.components[component]].name.current;
            self.lose(
                format_args!("{}.{}", name(gain.kit.tag), name(component)),
                "the archetype has gained it, but its value is known only when spawning",
            );
        }
        Ok(value)
    }
}

/// Each archetype comes before its bases, whose values it may replace. Gives none if none has
/// gained anything.
fn gains<'a>(old: &Outline, new: &'a Outline) -> Vec<Gain<'a>> {
    let [olds, news] = [old, new].map(|it| named(&it.schema, &it.schema.components));
    let successors = names::successors(&olds, &news);
    let gain = |(archetype, kit): (usize, &'a Kit)| {
        let had = match old
            .kits
            .iter()
            .find(|it| successors[it.tag] == Some(kit.tag))
        {
            Some(was) => (was.parts.iter().filter_map(|(it, _)| successors[*it])).collect(),
            // If the save does not list the archetype, only a component that is new is surely a
            // gain.
            None => successors.iter().flatten().copied().collect(),
        };
        Gain {
            archetype,
            kit,
            had,
        }
    };
    let mut gains = Vec::from_iter(new.kits.iter().enumerate().map(gain));
    gains.sort_by_key(|gain| Reverse(gain.kit.parts.len()));
    let is_whole = |gain: &Gain<'_>| gain.kit.parts.iter().all(|(it, _)| gain.had.contains(it));
    if gains.iter().all(is_whole) {
        gains.clear();
    }
    gains
}
