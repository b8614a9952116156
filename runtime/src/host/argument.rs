//! Values that the host gives without the program's Rust types.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use gamelang_builtins::schema::Shape;

use crate::data::{HostValue, Value};
use crate::values::SortKey;
use crate::values::with_tuples;
use crate::{Direction, EntityId, List, Map, Set, Text};

/// A value for [`Game::spawn_by_name`](crate::Game::spawn_by_name).
///
/// Numbers, Booleans, strings, vectors and handles become one with `.into()`, and so do options,
/// lists, maps, sets and tuples of them. Numbers widen as in the language. A list also serves for a
/// set, and an `f64` for a `Float`.
#[derive(Clone, Debug)]
pub struct Argument(pub(super) Given);

#[derive(Clone, Debug)]
pub(super) enum Given {
    Null,
    Plain(Value, Shape),
    List(Vec<Argument>),
    Map(Vec<(Argument, Argument)>),
    Tuple(Vec<Argument>),
    Named(String, Vec<(String, Argument)>),
    /// With the name of its Rust type.
    Host(HostValue, &'static str),
}

impl Argument {
    /// One of the program's structs, or a variant of one of its enums. Fields that are left out
    /// take their defaults.
    pub fn named(name: &str, fields: &[(&str, Self)]) -> Self {
        let fields = (fields.iter()).map(|(name, value)| ((*name).to_owned(), value.clone()));
        Self(Given::Named(name.to_owned(), fields.collect()))
    }

    /// A value of an extern type or an extern enum.
    pub fn host<T: Send + Sync + 'static>(value: T) -> Self {
        Self(Given::Host(HostValue::new(value), type_name::<T>()))
    }
}

macro_rules! plain {
    ($($type:ty: $variant:ident),*) => {$(
        impl From<$type> for Argument {
            fn from(value: $type) -> Self {
                Self(Given::Plain(Value::$variant(value.into()), Shape::$variant))
            }
        }
    )*};
}

macro_rules! numerics {
    ([$($number:ident)*] [$($vector:ident)*]) => {
        plain!($(gamelang_builtins::types::$number: $number,)* $(glam::$vector: $vector),*);
    };
}

gamelang_builtins::with_numeric_names!(numerics);
plain!(bool: Boolean, EntityId: Entity);
plain!(&str: Text, String: Text, Text: Text);

impl From<Direction> for Argument {
    fn from(direction: Direction) -> Self {
        Self::named(&format!("{direction:?}"), &[])
    }
}

impl<T: Into<Self>> From<Option<T>> for Argument {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self(Given::Null), T::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Argument {
    fn from(values: Vec<T>) -> Self {
        Self(Given::List(values.into_iter().map(T::into).collect()))
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Argument {
    fn from(values: [T; N]) -> Self {
        Vec::from(values).into()
    }
}

impl<T: Into<Self> + Clone> From<List<T>> for Argument {
    fn from(values: List<T>) -> Self {
        values.to_vec().into()
    }
}

impl<K: Into<Self>, V: Into<Self>> From<BTreeMap<K, V>> for Argument {
    fn from(entries: BTreeMap<K, V>) -> Self {
        let entries = (entries.into_iter()).map(|(key, value)| (key.into(), value.into()));
        Self(Given::Map(entries.collect()))
    }
}

impl<K: Into<Self> + SortKey + Clone, V: Into<Self> + Clone> From<Map<K, V>> for Argument {
    fn from(entries: Map<K, V>) -> Self {
        let entries = (entries.iter()).map(|(key, value)| (key.clone(), value.clone()));
        Self(Given::Map(
            entries
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
        ))
    }
}

impl<K: Into<Self>> From<BTreeSet<K>> for Argument {
    fn from(elements: BTreeSet<K>) -> Self {
        Vec::from_iter(elements).into()
    }
}

impl<K: Into<Self> + SortKey + Clone> From<Set<K>> for Argument {
    fn from(elements: Set<K>) -> Self {
        Vec::from_iter(elements.iter().cloned()).into()
    }
}

macro_rules! tuple {
    ($($at:tt $part:ident $_other:ident),*) => {
        impl<$($part: Into<Self>),*> From<($($part),*)> for Argument {
            fn from(parts: ($($part),*)) -> Self {
                Self(Given::Tuple(vec![$(parts.$at.into()),*]))
            }
        }
    };
}

with_tuples!(tuple);

/// What was found, for an error.
impl fmt::Display for Given {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Plain(_, Shape::Text) => out.write_str("`String`"),
            Self::Plain(_, shape) => write!(out, "`{shape:?}`"),
            Self::List(_) => out.write_str("a list"),
            Self::Map(_) => out.write_str("a map"),
            Self::Tuple(parts) => write!(out, "a tuple of {}", parts.len()),
            Self::Named(name, _) => write!(out, "`{:.80}`", name.escape_debug().to_string()),
            Self::Host(_, name) => write!(out, "the Rust type `{name}`"),
        }
    }
}
