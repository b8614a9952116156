//! Carries the host's changes over, so that each reaches what its field or component has become.

use std::slice;

use gamelang_builtins::schema::{Body, Shape};

use super::{Migration, UNDECLARED, named, names};
use crate::FileError;
use crate::data::{Change, EntityImage, Patch, Splice, present};
use crate::saving::text::Member;

/// Nothing if it is lost.
type Carried<T> = Result<Option<T>, FileError>;

impl Migration<'_> {
    pub(super) fn changes(&mut self, ticks: &[&[Change]]) -> Result<Vec<Vec<Change>>, FileError> {
        let (old, new) = (self.old, self.new);
        let [components, resources] = [
            (&old.components, &new.components),
            (&old.resources, &new.resources),
        ]
        .map(|(from, to)| names::successors(&named(old, from), &named(new, to)));
        let mut carry = |change: &Change| -> Carried<Change> {
            Ok(match *change {
                Change::Counted(_) | Change::Despawned(_) | Change::Disabled(..) => {
                    Some(change.clone())
                }
                Change::Spawned(number, ref components) => {
                    let components = components.clone();
                    let entity = self
                        .entities(&[EntityImage::new(number, components)])?
                        .pop();
                    entity.map(|it| Change::Spawned(number, it.components))
                }
                Change::Component(number, from, ref patch) => {
                    let to = components[from].filter(|it| self.destination.keeps_component(*it));
                    let ty = to.map(|to| new.components[to]);
                    let carried = to.zip(self.stored(patch, old.components[from], ty)?);
                    carried.map(|(to, patch)| Change::Component(number, to, patch))
                }
                Change::Resource(from, ref patch) => {
                    let to = resources[from].filter(|it| self.destination.keeps_resource(*it));
                    let ty = to.map(|to| new.resources[to]);
                    let carried = to.zip(self.stored(patch, old.resources[from], ty)?);
                    carried.map(|(to, patch)| Change::Resource(to, patch))
                }
                Change::Delivered(ref raised) => {
                    let carried = self.inbox(slice::from_ref(raised))?.pop();
                    carried.map(Change::Delivered)
                }
            })
        };
        (ticks.iter())
            .map(|tick| tick.iter().filter_map(|it| carry(it).transpose()).collect())
            .collect()
    }

    /// A patch of a component or a resource, or its removal.
    fn stored(
        &mut self,
        patch: &Option<Patch>,
        from: usize,
        to: Option<usize>,
    ) -> Carried<Option<Patch>> {
        let name = &self.old.types[from].name.current;
        let Some(to) = to else {
            self.lose(name, UNDECLARED);
            return Ok(None);
        };
        self.slot(patch, [&Shape::Named(from), &Shape::Named(to)], name)
    }

    fn slot(
        &mut self,
        patch: &Option<Patch>,
        shapes: [&Shape; 2],
        place: &str,
    ) -> Carried<Option<Patch>> {
        match patch {
            Some(patch) => Ok(self.patch(patch, shapes, place)?.map(Some)),
            None => Ok(Some(None)),
        }
    }

    fn patch(&mut self, patch: &Patch, [from, to]: [&Shape; 2], place: &str) -> Carried<Patch> {
        let (old, new) = (self.old, self.new);
        Ok(match (patch, present(from), present(to)) {
            (Patch::Whole(value), ..) => self.value(value, from, to, &place)?.map(Patch::Whole),
            (Patch::Fields(variant, patches), &Shape::Named(from), &Shape::Named(to)) => {
                let variant = *variant as usize;
                let successor = match (&old.types[from].body, &new.types[to].body) {
                    (Body::Record(_), Body::Record(_)) => Some(0),
                    (Body::Choice { .. }, _) => self.successors(from, to)[variant],
                    _ => None,
                };
                let Some(successor) = successor else {
                    self.lose(Member(old, (from, variant), None), UNDECLARED);
                    return Ok(None);
                };
                let plan = self.plan((from, variant), (to, successor));
                let mut carried = Vec::new();
                for (source, patch) in patches {
                    let place = Member(old, (from, variant), Some(*source)).to_string();
                    let Some(index) = plan.iter().position(|it| *it == Some(*source)) else {
                        self.lose(place, UNDECLARED);
                        continue;
                    };
                    let shapes = [
                        &old.fields(from, variant)[*source].shape,
                        &new.fields(to, successor)[index].shape,
                    ];
                    carried.extend(self.patch(patch, shapes, &place)?.map(|it| (index, it)));
                }
                Some(Patch::Fields(successor as u32, carried))
            }
            (Patch::List(patches, splice), Shape::List(from), Shape::List(to)) => {
                let (mut carried, mut inserted) = (Vec::new(), Vec::new());
                for (index, patch) in patches {
                    carried.extend(self.patch(patch, [from, to], place)?.map(|it| (*index, it)));
                }
                for value in &splice.inserted {
                    inserted.extend(self.value(value, from, to, &place)?);
                }
                Some(Patch::List(
                    carried,
                    Splice {
                        inserted,
                        ..*splice
                    },
                ))
            }
            (Patch::Map(patches), Shape::Map(old_key, from), Shape::Map(new_key, to)) => {
                let mut carried = Vec::new();
                for (key, patch) in patches {
                    let key = self.value(key, old_key, new_key, &place)?;
                    carried.extend(key.zip(self.slot(patch, [from, to], place)?));
                }
                Some(Patch::Map(carried))
            }
            // It holds the hash of the bytes that it is for.
            (Patch::Bytes(..), ..) => Some(patch.clone()),
            _ => self.retyped(from, to, &place)?.map(Patch::Whole),
        })
    }
}
