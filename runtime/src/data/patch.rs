//! The difference between two values, in proportion to what differs.

use gamelang_builtins::MAX_LENGTH;
use gamelang_builtins::random::absorb;
use gamelang_builtins::schema::{Field, Role, Schema, Shape};

use super::outline::present;
use super::{Codecs, Value};
use crate::Text;
use crate::values::double_bits;

/// A string or an extern value of up to this many bytes is not worth taking apart.
const SHORT: usize = 48;
/// Changed bytes with fewer than this many between them make one splice.
const GAP: usize = 4;

/// Turns a value into another of the same shape.
#[derive(Clone, Debug)]
pub(crate) enum Patch {
    Whole(Value),
    /// The fields of one variant, which is 0 for a record.
    Fields(u32, Vec<(usize, Patch)>),
    /// The elements by their indices, and then the splice.
    List(Vec<(usize, Patch)>, Splice<Value>),
    /// A key without a patch is removed.
    Map(Vec<(Value, Option<Patch>)>),
    /// The bytes of a string or an extern value, which must have this hash.
    Bytes(u32, Vec<Splice<u8>>),
}

#[derive(Clone, Debug)]
pub(crate) struct Splice<T> {
    pub(crate) at: usize,
    pub(crate) removed: usize,
    pub(crate) inserted: Vec<T>,
}

/// What one program's values mean.
#[derive(Clone, Copy)]
pub(crate) struct Patcher<'a> {
    pub(crate) schema: &'a Schema,
    pub(crate) codecs: &'a Codecs,
    /// Whether patches take strings and extern values apart, which makes a file smaller.
    pub(crate) splices_bytes: bool,
}

impl<'a> Patcher<'a> {
    pub(crate) fn new(schema: &'a Schema, codecs: &'a Codecs) -> Self {
        Self {
            schema,
            codecs,
            splices_bytes: false,
        }
    }

    /// For a value that may come or go: nothing if it is the same, and `Some(None)` if it has gone.
    pub(crate) fn between_slots(
        self,
        sides: [Option<&Value>; 2],
        shape: &Shape,
    ) -> Option<Option<Patch>> {
        match sides {
            [None, None] => None,
            [Some(_), None] => Some(None),
            [None, Some(new)] => Some(Some(Patch::Whole(new.clone()))),
            [Some(old), Some(new)] => self.between(old, new, shape).map(Some),
        }
    }

    /// Returns `None` if the two are the same to the bit.
    fn between(self, old: &Value, new: &Value, shape: &Shape) -> Option<Patch> {
        let whole = || Patch::Whole(new.clone());
        let bytes = |old: &[u8], new: &[u8]| {
            let is_long = self.splices_bytes && new.len() > SHORT;
            (old != new).then(|| {
                if is_long {
                    between_bytes(old, new)
                } else {
                    whole()
                }
            })
        };
        match (old, new, present(shape)) {
            _ if let (Some(old), Some(new)) = (old.as_plain(), new.as_plain()) => {
                (!old.is_same(new, double_bits)).then(whole)
            }
            (Value::Text(old), Value::Text(new), _) => bytes(old.as_bytes(), new.as_bytes()),
            (Value::Host(old), Value::Host(new), _) => {
                match [old, new].map(|it| self.codecs.encode(it)) {
                    [Some(Ok(old)), Some(Ok(new))] => bytes(&old, &new),
                    _ => (!self.codecs.are_equal(old, new)).then(whole),
                }
            }
            (Value::List(old), Value::List(new), Shape::List(element)) => {
                self.between_lists(old, new, element)
            }
            (Value::Map(old), Value::Map(new), Shape::Map(_, values)) => {
                if old.shares_entries_with(new) {
                    return None;
                }
                let added = new.keys().filter(|key| old.get(*key).is_none());
                let entries = Vec::from_iter(old.keys().chain(added).filter_map(|key| {
                    let patch = self.between_slots([old.get(key), new.get(key)], values)?;
                    Some((key.clone(), patch))
                }));
                (!entries.is_empty()).then_some(Patch::Map(entries))
            }
            (Value::Record(old), Value::Record(fields), Shape::Named(ty)) => {
                self.between_fields([old, fields], (*ty, 0), new)
            }
            (Value::Variant(was, old), Value::Variant(variant, fields), Shape::Named(ty))
                if was == variant =>
            {
                self.between_fields([old, fields], (*ty, *variant), new)
            }
            _ => (old != new).then(whole),
        }
    }

    fn between_fields(
        self,
        [old, new]: [&[Value]; 2],
        (ty, variant): (usize, u32),
        whole: &Value,
    ) -> Option<Patch> {
        let mut patches = Vec::new();
        for (index, field) in self.schema.fields(ty, variant as usize).iter().enumerate() {
            match self.between(&old[index], &new[index], &field.shape) {
                Some(patch) if patch.may_stand_for(field) => patches.push((index, patch)),
                Some(_) => return Some(Patch::Whole(whole.clone())),
                None => {}
            }
        }
        (!patches.is_empty()).then_some(Patch::Fields(variant, patches))
    }

    fn between_lists(self, old: &[Value], new: &[Value], shape: &Shape) -> Option<Patch> {
        if std::ptr::eq(old, new) {
            return None;
        }
        let splice = tail_splice(old, new, |old, new| self.between(old, new, shape).is_none());
        let elements = Vec::from_iter(
            (0..splice.at).filter_map(|at| Some((at, self.between(&old[at], &new[at], shape)?))),
        );
        (!elements.is_empty() || old.len() != new.len()).then_some(Patch::List(elements, splice))
    }

    /// Gives the slot's new value. A part of the patch that does not fit what is there does nothing:
    /// the game has diverged then, and its checksums say so.
    pub(crate) fn apply_to_slot(
        self,
        patch: Option<&Patch>,
        mut slot: Option<Value>,
        shape: &Shape,
    ) -> Option<Value> {
        match (patch?, &mut slot) {
            (Patch::Whole(value), _) => return Some(value.clone()),
            (patch, Some(value)) => _ = self.apply(patch, value, shape),
            (_, None) => {}
        }
        slot
    }

    fn apply(self, patch: &Patch, value: &mut Value, shape: &Shape) -> Option<()> {
        let fields = |ty, variant: u32, patches: &[(usize, Patch)], values: &mut [Value]| {
            for (index, patch) in patches {
                let field = &self.schema.fields(ty, variant as usize)[*index];
                self.apply(patch, &mut values[*index], &field.shape);
            }
        };
        match (patch, value, present(shape)) {
            (Patch::Whole(new), value, _) => *value = new.clone(),
            (Patch::Fields(_, patches), Value::Record(values), Shape::Named(ty)) => {
                fields(*ty, 0, patches, values.make_mut());
            }
            (Patch::Fields(variant, patches), Value::Variant(own, values), Shape::Named(ty))
                if variant == own =>
            {
                fields(*ty, *variant, patches, values.make_mut());
            }
            (Patch::List(patches, splice), Value::List(values), Shape::List(element)) => {
                let values = values.make_mut();
                for (index, patch) in patches {
                    self.apply(patch, values.get_mut(*index)?, element);
                }
                let end = splice.at.checked_add(splice.removed)?;
                if end <= values.len()
                    && values.len() - splice.removed + splice.inserted.len() <= MAX_LENGTH
                {
                    values.splice(splice.at..end, splice.inserted.iter().cloned());
                }
            }
            (Patch::Map(patches), Value::Map(entries), Shape::Map(_, values)) => {
                for (key, patch) in patches {
                    let value = self.apply_to_slot(patch.as_ref(), entries.remove(key), values);
                    if let Some(value) = value.filter(|_| entries.len() < MAX_LENGTH) {
                        entries.insert(key.clone(), value);
                    }
                }
            }
            (Patch::Bytes(base, splices), Value::Text(text), _) => {
                let mut new = Text::new();
                let bytes = spliced(text.as_bytes(), *base, splices)?;
                new.append(str::from_utf8(&bytes).ok()?).ok()?;
                *text = new;
            }
            (Patch::Bytes(base, splices), Value::Host(value), Shape::Named(ty)) => {
                let bytes = spliced(&self.codecs.encode(value)?.ok()?, *base, splices)?;
                *value = self.codecs.decode(*ty, &bytes).ok()?;
            }
            _ => {}
        }
        Some(())
    }
}

impl Patch {
    /// What a machine keeps for itself must fit together, so it changes only with the whole state.
    pub(crate) fn may_stand_for(&self, field: &Field) -> bool {
        field.role == Role::Written || field.role == Role::Child && matches!(self, Self::Fields(..))
    }
}

/// What evens out the lengths, placed just before the end that both have. All that comes before
/// it pairs up by index.
fn tail_splice<T: Clone>(old: &[T], new: &[T], is_same: impl Fn(&T, &T) -> bool) -> Splice<T> {
    let pairs = old.iter().rev().zip(new.iter().rev());
    let shared = pairs.take_while(|(old, new)| is_same(old, new)).count();
    let at = old.len().min(new.len()) - shared;
    Splice {
        at,
        removed: old.len() - shared - at,
        inserted: new[at..new.len() - shared].to_vec(),
    }
}

fn between_bytes(old: &[u8], new: &[u8]) -> Patch {
    let tail = tail_splice(old, new, u8::eq);
    let mut splices = Vec::<Splice<u8>>::new();
    for at in (0..tail.at).filter(|at| old[*at] != new[*at]) {
        match splices.last_mut() {
            Some(last) if at < last.at + last.removed + GAP => {
                last.inserted.extend(&new[last.at + last.removed..=at]);
                last.removed = last.inserted.len();
            }
            _ => splices.push(Splice {
                at,
                removed: 1,
                inserted: vec![new[at]],
            }),
        }
    }
    splices.extend((old.len() != new.len()).then_some(tail));
    Patch::Bytes(hash(old), splices)
}

/// Other bytes than those that the splices were made for would become a value that never was.
fn spliced(old: &[u8], base: u32, splices: &[Splice<u8>]) -> Option<Vec<u8>> {
    if hash(old) != base {
        return None;
    }
    let (mut new, mut reached) = (Vec::with_capacity(old.len()), 0);
    for splice in splices {
        new.extend(old.get(reached..splice.at)?);
        new.extend(&splice.inserted);
        reached = splice.at.checked_add(splice.removed)?;
    }
    new.extend(old.get(reached..)?);
    Some(new)
}

fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().copied().map(u64::from).fold(0, absorb) as u32
}
