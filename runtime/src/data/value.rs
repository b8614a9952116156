//! One value of any of a program's types.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use crate::values::SortKey;
use gamelang_builtins::schema::Shape;
use gamelang_builtins::{Plain, types};

use super::HostValue;
use super::shared_slice::SharedSlice;
use crate::{EntityId, List, Map, Text};

/// How a value holds each vector.
pub mod held {
    pub use glam::{IVec2, IVec3, Vec2, Vec3};

    /// glam's own is aligned to 16 bytes, which would make every record longer.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Quat(pub [f32; 4]);

    macro_rules! convert {
        ($($from:ty => $to:ty: |$it:ident| $result:expr;)*) => {$(
            impl From<$from> for $to {
                #[inline]
                fn from($it: $from) -> Self {
                    $result
                }
            }
        )*};
    }

    convert! {
        [f32; 4] => Quat: |it| Self(it);
        Quat => [f32; 4]: |it| it.0;
        glam::Quat => Quat: |it| Self(it.to_array());
        Quat => glam::Quat: |it| Self::from_array(it.0);
    }
}

macro_rules! define_value {
    ([$($number:ident)*] [$($vector:ident)*]) => {
        /// It holds no names: a `Schema` says what its fields and variants are.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub enum Value {
            /// An optional is this, or else simply the value that it holds.
            #[default]
            Null,
            $($number(types::$number),)*
            Boolean(bool),
            Text(Text),
            $($vector(held::$vector),)*
            Entity(EntityId),
            List(List<Value>),
            Map(Map<Value, Value>),
            Record(Parts),
            Variant(u32, Parts),
            Host(HostValue),
        }

        /// The fields of a record or a variant.
        pub type Parts = SharedSlice<Value>;

        /// A pattern for a vector of any type.
        macro_rules! vector {
            () => { $(Value::$vector(_))|* };
        }

        impl Value {
            #[inline]
            pub fn as_plain(&self) -> Option<Plain> {
                match *self {
                    Self::Boolean(truth) => Some(Plain::Boolean(truth)),
                    $(Self::$number(number) => Some(Plain::$number(number)),)*
                    $(Self::$vector(vector) => Some(Plain::$vector(vector.into())),)*
                    _ => None,
                }
            }
        }

        impl From<Plain> for Value {
            #[inline]
            fn from(plain: Plain) -> Self {
                match plain {
                    Plain::Boolean(truth) => Self::Boolean(truth),
                    $(Plain::$number(number) => Self::$number(number),)*
                    $(Plain::$vector(vector) => Self::$vector(vector.into()),)*
                }
            }
        }
    };
}

gamelang_builtins::with_numeric_names!(define_value);
#[allow(
    clippy::single_component_path_imports,
    reason = "it gives the macro a path"
)]
pub(crate) use vector;

impl Value {
    pub fn record(fields: &[Self]) -> Self {
        Self::Record(fields.into())
    }

    pub fn variant(variant: u32, fields: &[Self]) -> Self {
        Self::Variant(variant, fields.into())
    }

    /// A vector's numbers. Anything else has none.
    #[inline]
    pub(crate) fn axes(&self) -> impl Iterator<Item = Self> {
        (self.as_plain().into_iter()).flat_map(|it| it.axes().map(Self::from))
    }

    /// Becomes a copy whose records are its own, so that a write to the original copies nothing.
    #[inline(always)]
    pub(crate) fn overwrite(&mut self, original: &Self) {
        // Most components that keep previous values wrap one number or vector.
        if let (Self::Record(own), Self::Record(fields)) = (&mut *self, original)
            && let ([field], 1) = (&fields[..], own.len())
            && let Some(own) = own.field_mut(0)
        {
            match (own, field) {
                (Self::Float(own), Self::Float(number)) => return *own = *number,
                (Self::Vec2(own), Self::Vec2(vector)) => return *own = *vector,
                (Self::Vec3(own), Self::Vec3(vector)) => return *own = *vector,
                _ => {}
            }
        }
        self.overwrite_any(original);
    }

    #[inline(never)]
    fn overwrite_any(&mut self, original: &Self) {
        match (&mut *self, original) {
            (Self::Record(own), Self::Record(fields)) if own.len() == fields.len() => {
                let pairs = own.make_mut().iter_mut().zip(fields);
                pairs.for_each(|(own, field)| own.overwrite_any(field));
            }
            _ => *self = original.clone(),
        }
    }

    /// Where this key is among the map's entries. The common types of key have code of their own.
    pub fn position_in(&self, map: &Map<Self, Self>) -> Option<usize> {
        match self {
            Self::Int(number) => map.position_by(number, |other| match other {
                Self::Int(other) => other.cmp(number),
                _ => other.cmp(self),
            }),
            Self::Text(text) => {
                let text = text.as_str();
                map.position_by(&text, |other| match other {
                    Self::Text(other) if std::ptr::eq(other.as_str(), text) => Ordering::Equal,
                    Self::Text(other) => other.as_str().cmp(text),
                    _ => other.cmp(self),
                })
            }
            _ => map.position_by(self, |other| other.cmp(self)),
        }
    }

    /// Keeps the order total, as sorting needs, even among the keys of a damaged save.
    fn key_kind(&self) -> u8 {
        match self {
            Self::Int(_) => 1,
            Self::Boolean(_) => 2,
            Self::Text(_) => 3,
            Self::Entity(_) => 4,
            Self::Record(_) => 5,
            Self::Variant(..) => 6,
            Self::Long(_) => 7,
            Self::IVec2(_) => 8,
            Self::IVec3(_) => 9,
            _ => 0,
        }
    }

    /// Zero, false, null or empty, for the shapes that have such a value.
    pub fn zero(shape: &Shape) -> Option<Self> {
        Some(match shape {
            Shape::Boolean => Self::Boolean(false),
            Shape::Text => Self::Text(Text::new()),
            Shape::Optional(_) => Self::Null,
            Shape::List(_) => Self::List(List::new()),
            Shape::Map(..) => Self::Map(Map::new()),
            other => other.numeric()?.zero().into(),
        })
    }
}

// `Map` needs these of its keys. They hold among the values of one key type, which has no `Float`.
impl Eq for Value {}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(one), Self::Int(other)) => one.cmp(other),
            (Self::Long(one), Self::Long(other)) => one.cmp(other),
            (Self::IVec2(one), Self::IVec2(other)) => one.order(other),
            (Self::IVec3(one), Self::IVec3(other)) => one.order(other),
            (Self::Boolean(one), Self::Boolean(other)) => one.cmp(other),
            (Self::Text(one), Self::Text(other)) => one.cmp(other),
            (Self::Entity(one), Self::Entity(other)) => one.cmp(other),
            (Self::Record(one), Self::Record(other)) => one[..].cmp(other),
            (Self::Variant(one, fields), Self::Variant(other, others)) => {
                one.cmp(other).then_with(|| fields[..].cmp(others))
            }
            _ => self.key_kind().cmp(&other.key_kind()),
        }
    }
}

impl SortKey for Value {
    #[inline]
    fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Float(one), Self::Float(other)) => one.order(other),
            (Self::Double(one), Self::Double(other)) => one.order(other),
            (Self::Record(one), Self::Record(other)) => {
                let mut parts = one.iter().zip(other).map(|(one, other)| one.order(other));
                parts.find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
            }
            _ => self.cmp(other),
        }
    }

    #[inline]
    fn is_unordered(&self) -> bool {
        match self {
            Self::Float(number) => number.is_nan(),
            Self::Double(number) => number.is_nan(),
            Self::Record(parts) => parts.iter().any(Self::is_unordered),
            _ => false,
        }
    }

    fn compare(&self, other: &Self) -> Option<Ordering> {
        let (Self::Record(one), Self::Record(other)) = (self, other) else {
            return (!self.is_unordered() && !other.is_unordered()).then(|| self.order(other));
        };
        let mut parts = one.iter().zip(other).map(|(one, other)| one.compare(other));
        (parts.find(|it| *it != Some(Ordering::Equal))).unwrap_or(Some(Ordering::Equal))
    }
}

/// A number or a string hashes as it would without its tag, which [`Value::position_in`] relies on.
impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(number) => number.hash(state),
            Self::Long(number) => number.hash(state),
            Self::IVec2(vector) => vector.hash(state),
            Self::IVec3(vector) => vector.hash(state),
            Self::Boolean(truth) => truth.hash(state),
            Self::Text(text) => text.hash(state),
            Self::Entity(entity) => entity.hash(state),
            Self::Record(fields) => fields[..].hash(state),
            Self::Variant(variant, fields) => (variant, &fields[..]).hash(state),
            _ => {}
        }
    }
}
