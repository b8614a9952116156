//! Values at compile time. They share their parts, so that a copy costs nothing.

use std::cmp::Ordering;
use std::sync::Arc;

/// A value without its type. An optional that is not null is just what it holds.
///
/// Values of one type compare as they do in a running game.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(super) enum Value {
    Null,
    Int(i32),
    Float(f32),
    Boolean(bool),
    String(Arc<str>),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Record(Items),
    Variant(u32, Items),
    List(Items),
    /// Keys and values by turns, ordered by key.
    Map(Items),
}

/// A sequence of values, which may be one value many times over.
#[derive(Clone, Debug)]
pub(super) struct Items(Arc<Run>);

#[derive(Debug)]
struct Run {
    /// Repeated as often as it takes to reach `length`.
    pattern: Vec<Value>,
    length: usize,
    weight: u64,
}

/// The most values in a record or variant that is written out as a literal.
const SMALL: u64 = 32;

impl Value {
    /// How many values and bytes of text it would take if nothing were shared.
    pub fn weight(&self) -> u64 {
        match self {
            Self::String(text) => 1 + text.len() as u64,
            Self::Record(items)
            | Self::Variant(_, items)
            | Self::List(items)
            | Self::Map(items) => items.0.weight.saturating_add(1),
            _ => 1,
        }
    }

    /// Whether a literal is the best way to write it.
    pub fn is_small(&self) -> bool {
        let mut room = SMALL;
        self.fits(&mut room)
    }

    fn fits(&self, room: &mut u64) -> bool {
        let Some(left) = room.checked_sub(1) else {
            return false;
        };
        *room = left;
        match self {
            Self::List(_) | Self::Map(_) => false,
            Self::Record(items) | Self::Variant(_, items) => {
                items.iter().all(|item| item.fits(room))
            }
            _ => true,
        }
    }
}

impl Items {
    pub fn repeat(value: Value, length: usize) -> Self {
        let weight = value.weight().saturating_mul(length as u64);
        Self(Arc::new(Run {
            pattern: vec![value],
            length,
            weight,
        }))
    }

    pub fn len(&self) -> usize {
        self.0.length
    }

    pub fn get(&self, index: usize) -> Option<&Value> {
        (index < self.len()).then(|| &self.0.pattern[index % self.0.pattern.len()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.0.pattern.iter().cycle().take(self.len())
    }

    /// The items of a map, as its keys and values.
    pub fn entries(&self) -> &[[Value; 2]] {
        self.0.pattern.as_chunks().0
    }
}

impl FromIterator<Value> for Items {
    fn from_iter<Values: IntoIterator<Item = Value>>(values: Values) -> Self {
        let pattern: Vec<_> = values.into_iter().collect();
        let weight = pattern
            .iter()
            .map(Value::weight)
            .fold(0, u64::saturating_add);
        Self(Arc::new(Run {
            length: pattern.len(),
            pattern,
            weight,
        }))
    }
}

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().eq(other.iter())
    }
}

impl PartialOrd for Items {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.iter().partial_cmp(other.iter())
    }
}

/// The order of a map's keys. They hold no `Float`, so any two compare.
pub(super) fn key_order(a: &Value, b: &Value) -> Ordering {
    a.partial_cmp(b).unwrap_or(Ordering::Equal)
}
