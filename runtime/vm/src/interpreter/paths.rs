//! Walking a path. The walk only notices that it leads nowhere; a second one finds out why.

use gamelang_bytecode::{Absence, Kept, Path, PathId, Root, Slot, Step};
use gamelang_runtime::__private::{CellKey, Value};
use gamelang_runtime::Cause;

use super::word::{self, mistyped};
use super::{Fallible, Frame, entries};

impl<'a> Frame<'a, '_> {
    #[inline]
    pub(super) fn read(&self, path: PathId) -> Fallible<&Value> {
        self.walk(path).ok_or_else(|| self.fault(path))
    }

    #[inline]
    pub(super) fn write<T>(
        &mut self,
        path: PathId,
        change: impl FnOnce(&mut Value) -> T,
    ) -> Fallible<T> {
        match self.walk_mut(path) {
            Some(place) => Ok(change(place)),
            None => Err(self.fault(path)),
        }
    }

    /// Lets routes begin at the path's root, and tells whether that is new.
    pub(super) fn learn_root(&mut self, path: PathId, writes: bool) -> bool {
        match self.path(path).root {
            Root::Own(column) => self.game.learn(CellKey::column(column, writes)),
            Root::Resource(resource) => self.game.learn(CellKey::resource(resource, writes)),
            _ => false,
        }
    }

    #[inline(always)]
    fn path(&self, path: PathId) -> &'a Path {
        &self.function().paths[path.0 as usize]
    }

    #[inline(always)]
    fn root(&self, root: Root) -> Option<&Value> {
        match root {
            Root::Slot(slot) => Some(&self.slots[slot.0 as usize]),
            Root::Constant(constant) => Some(&self.script.constants[constant as usize]),
            Root::Resource(resource) => self.game.global_cell(resource as usize),
            Root::Own(column) => self.game.own_cell(column),
            Root::Other(column, entity) => {
                let row = self
                    .game
                    .cell_row(word::entity(&self.slots[entity.0 as usize]));
                self.game.cell(row?, column as usize)
            }
        }
    }

    #[inline(never)]
    pub(super) fn walk(&self, path: PathId) -> Option<&Value> {
        let path = self.path(path);
        (path.steps.iter()).try_fold(self.root(path.root)?, |value, step| self.step(value, step))
    }

    #[inline(always)]
    fn step<'v>(&self, from: &'v Value, step: &Step) -> Option<&'v Value> {
        match (step, from) {
            (Step::Field(field), Value::Record(fields) | Value::Variant(_, fields)) => {
                fields.get(*field as usize)
            }
            (Step::Variant(wanted, _), Value::Variant(variant, held)) => {
                held.first().filter(|_| variant == wanted)
            }
            (Step::Index(index), Value::List(list)) => list.get(self.get::<i32>(*index) as usize),
            (Step::Key(key, _), Value::Map(map)) => entries::find(map, &self.slots[key.0 as usize]),
            (Step::Unwrap, Value::Null) => None,
            (Step::Unwrap, _) => Some(from),
            (Step::Kept(kept), Value::Record(fields)) => kept_state(fields, kept),
            _ => mistyped(),
        }
    }

    #[inline(never)]
    fn walk_mut(&mut self, path: PathId) -> Option<&mut Value> {
        let path = self.path(path);
        let (words, room) = (self.words, self.words.room(&self.slots));
        // A key may be in a slot on either side of the root's.
        let (mut value, below, above): (_, &[Value], &[Value]) = match path.root {
            Root::Slot(slot) => {
                let (below, rest) = self.slots.split_at_mut(slot.0 as usize);
                let (root, above) = rest.split_first_mut()?;
                (root, below, above)
            }
            Root::Resource(resource) => (
                self.game.find_mut(CellKey::resource(resource, true))?,
                &self.slots,
                &[],
            ),
            Root::Own(column) => (
                self.game.find_mut(CellKey::column(column, true))?,
                &self.slots,
                &[],
            ),
            Root::Other(column, entity) => {
                let row = self
                    .game
                    .cell_row(word::entity(&self.slots[entity.0 as usize]));
                (
                    self.game.other_cell_mut(row?, column as usize)?,
                    &self.slots,
                    &[],
                )
            }
            Root::Constant(_) => unreachable!("a constant is never written"),
        };
        let slot = |Slot(slot)| {
            (below.get(slot as usize)).unwrap_or_else(|| &above[slot as usize - below.len() - 1])
        };
        for step in &path.steps {
            value = match (step, value) {
                (Step::Field(field), Value::Record(fields) | Value::Variant(_, fields)) => {
                    fields.make_mut().get_mut(*field as usize)
                }
                (Step::Variant(wanted, _), Value::Variant(variant, held)) => {
                    (variant == wanted).then(|| &mut held.make_mut()[0])
                }
                (Step::Index(index), Value::List(list)) => {
                    (list.make_mut()).get_mut(words.get::<i32>(room.word(*index)) as usize)
                }
                (Step::Key(key, _), Value::Map(map)) => entries::find_mut(map, slot(*key)),
                (Step::Unwrap, Value::Null) => None,
                (Step::Unwrap, held) => Some(held),
                (Step::Kept(kept), Value::Record(fields)) => {
                    kept_state_mut(fields.make_mut(), kept)
                }
                _ => mistyped(),
            }?;
        }
        Some(value)
    }

    #[cold]
    #[inline(never)]
    fn fault(&self, path: PathId) -> Box<Cause> {
        Box::new(self.explain(path))
    }

    /// Why a path leads nowhere.
    fn explain(&self, path: PathId) -> Cause {
        let (path, module) = (self.path(path), &self.script.module);
        let Some(mut value) = self.root(path.root) else {
            return match path.root {
                Root::Resource(resource) => {
                    Cause::MissingResource(module.resources[resource as usize].name.clone().into())
                }
                Root::Own(column) | Root::Other(column, _) => {
                    let name = &module.components[column as usize / 2].name;
                    Cause::MissingComponent(name.clone().into())
                }
                Root::Slot(_) | Root::Constant(_) => unreachable!("it is always there"),
            };
        };
        for step in &path.steps {
            value = match (self.step(value, step), step, value) {
                (Some(next), ..) => next,
                (_, Step::Index(index), Value::List(list)) => {
                    let (index, length) = (self.get(*index), list.count());
                    return Cause::BadIndex { index, length };
                }
                (_, Step::Key(key, look), _) => {
                    let key = self.script.shown(&self.slots[key.0 as usize], *look);
                    return gamelang_runtime::__private::missing_key(&key);
                }
                (_, Step::Variant(_, absence), _) => return absent(absence),
                (_, Step::Kept(kept), _) => return absent(&kept.absence),
                _ => break,
            };
        }
        Cause::Null
    }
}

fn absent(absence: &Absence) -> Cause {
    match absence {
        Absence::State(name) => Cause::InactiveState(name.clone().into()),
        Absence::Component(name) => Cause::MissingComponent(name.clone().into()),
    }
}

fn is_kept(child: &Value, kept: &Kept) -> bool {
    matches!(child, Value::Variant(variant, _) if *variant == kept.variant)
}

fn kept_state<'v>(parent: &'v [Value], kept: &Kept) -> Option<&'v Value> {
    let Value::List(covered) = &parent[kept.covered] else {
        mistyped()
    };
    let mut children = [&parent[kept.active]].into_iter().chain(covered);
    match children.find(|child| is_kept(child, kept))? {
        Value::Variant(_, held) => held.first(),
        _ => None,
    }
}

fn kept_state_mut<'v>(parent: &'v mut [Value], kept: &Kept) -> Option<&'v mut Value> {
    let Ok([active, Value::List(covered)]) = parent.get_disjoint_mut([kept.active, kept.covered])
    else {
        mistyped()
    };
    let mut children = [active].into_iter().chain(covered.make_mut());
    match children.find(|child| is_kept(child, kept))? {
        Value::Variant(_, held) => held.make_mut().first_mut(),
        _ => None,
    }
}
