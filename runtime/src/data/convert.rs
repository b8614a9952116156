//! Between generated Rust types and plain values.

use gamelang_builtins::random::absorb;

use super::{Codecs, Value, digest};
use crate::values::SortKey;
use crate::values::with_tuples;
use crate::{Direction, EntityId, List, Map, Set, Text};

/// A type that the program `P` stores. The parameter lets it be a type of another crate.
pub trait Data<P>: Sized {
    fn to_value(&self) -> Value;

    /// Returns `None` for a value of another type.
    fn from_value(value: &Value) -> Option<Self>;

    /// Adds it to a checksum's hash, as its plain value would be added.
    #[inline]
    fn digest(&self, hash: u64, codecs: &Codecs) -> u64 {
        digest(hash, &self.to_value(), codecs)
    }
}

/// Hands out the fields of a record or a variant, in order.
pub struct Fields<'a>(std::slice::Iter<'a, Value>);

impl<'a> Fields<'a> {
    pub fn of_record(value: &'a Value) -> Option<Self> {
        if let Value::Record(fields) = value {
            Some(Self(fields.iter()))
        } else {
            None
        }
    }

    pub fn of_variant(value: &'a Value) -> Option<(u32, Self)> {
        if let Value::Variant(variant, fields) = value {
            Some((*variant, Self(fields.iter())))
        } else {
            None
        }
    }

    /// Adds the start of a record to a checksum's hash. Its fields follow.
    #[inline]
    pub fn digest_count(hash: u64, names: &[&str]) -> u64 {
        absorb(hash, names.len() as u64)
    }

    pub fn take<P, T: Data<P>>(&mut self) -> Option<T> {
        T::from_value(self.0.next()?)
    }
}

macro_rules! plain {
    ($($type:ty: $variant:ident),*) => {$(
        impl<P> Data<P> for $type {
            fn to_value(&self) -> Value {
                Value::$variant(self.clone().into())
            }

            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant(value) = value { Some(value.clone().into()) } else { None }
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
plain!(bool: Boolean, Text: Text, EntityId: Entity);

impl<P, T: Data<P>> Data<P> for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        if matches!(value, Value::Null) {
            Some(None)
        } else {
            T::from_value(value).map(Some)
        }
    }
}

impl<P, T: Data<P>> Data<P> for List<T> {
    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(values) = value else {
            return None;
        };
        values.iter().map(T::from_value).collect()
    }
}

impl<P, K: Data<P> + SortKey + Clone, V: Data<P>> Data<P> for Map<K, V> {
    fn to_value(&self) -> Value {
        Value::Map(
            self.iter()
                .map(|(key, value)| (key.to_value(), value.to_value()))
                .collect(),
        )
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Map(entries) = value else {
            return None;
        };
        entries
            .iter()
            .map(|(key, value)| Some((K::from_value(key)?, V::from_value(value)?)))
            .collect()
    }
}

impl<P, K: Data<P> + SortKey + Clone> Data<P> for Set<K> {
    fn to_value(&self) -> Value {
        Value::Map(self.iter().map(|it| (it.to_value(), Value::Null)).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Map(entries) = value else {
            return None;
        };
        entries.keys().map(K::from_value).collect()
    }
}

macro_rules! tuple {
    ($($at:tt $part:ident $_other:ident),*) => {
        impl<P, $($part: Data<P>),*> Data<P> for ($($part),*) {
            fn to_value(&self) -> Value {
                Value::record(&[$(self.$at.to_value()),*])
            }

            fn from_value(value: &Value) -> Option<Self> {
                let mut parts = Fields::of_record(value)?;
                Some(($(parts.take::<P, $part>()?),*))
            }
        }
    };
}

with_tuples!(tuple);

impl<P> Data<P> for Direction {
    fn to_value(&self) -> Value {
        Value::variant(*self as u32, &[])
    }

    fn from_value(value: &Value) -> Option<Self> {
        use Direction::{Down, DownLeft, DownRight, Left, Right, Up, UpLeft, UpRight};
        let all = [
            Self::None,
            Up,
            UpRight,
            Right,
            DownRight,
            Down,
            DownLeft,
            Left,
            UpLeft,
        ];
        all.get(Fields::of_variant(value)?.0 as usize).copied()
    }
}

/// Implements [`Data`] for a generated struct or enum, or for a type of the host.
#[doc(hidden)]
#[macro_export]
macro_rules! __data {
    ($program:ty, extern $type:ty) => {
        impl $crate::__private::Data<$program> for $type {
            fn to_value(&self) -> $crate::__private::Value {
                $crate::__private::HostValue::wrap(self)
            }

            fn from_value(__value: &$crate::__private::Value) -> ::core::option::Option<Self> {
                $crate::__private::HostValue::unwrap(__value)
            }
        }
    };
    ($program:ty, $type:path [$($field:tt),* $(,)?]) => {
        impl $crate::__private::Data<$program> for $type {
            fn to_value(&self) -> $crate::__private::Value {
                let __fields = [$($crate::__private::Data::<$program>::to_value(&self.$field)),*];
                $crate::__private::Value::record(&__fields)
            }

            fn from_value(__value: &$crate::__private::Value) -> ::core::option::Option<Self> {
                let mut __fields = $crate::__private::Fields::of_record(__value)?;
                ::core::option::Option::Some(Self { $($field: __fields.take::<$program, _>()?),* })
            }

            fn digest(&self, __hash: ::core::primitive::u64, __codecs: &$crate::__private::Codecs) -> ::core::primitive::u64 {
                let __hash = $crate::__private::Fields::digest_count(__hash, &[$(::core::stringify!($field)),*]);
                $(let __hash = $crate::__private::Data::<$program>::digest(&self.$field, __hash, __codecs);)*
                __hash
            }
        }
    };
    ($program:ty, $type:ident { $($variant:ident [$($field:tt $(as $_held:ty)?),*]),* }) => {
        const _: () = {
            enum __Variant { $($variant),* }

            impl $crate::__private::Data<$program> for $type {
                fn to_value(&self) -> $crate::__private::Value {
                    match *self {
                        // A field's own name could be that of a constant, so it cannot be bound.
                        $(Self::$variant { .. } => $crate::__private::Value::variant(__Variant::$variant as u32, &[$(
                            match self {
                                Self::$variant { $field: __field, .. } => $crate::__private::Data::<$program>::to_value(__field),
                                _ => $crate::__private::Value::Null,
                            }
                        ),*]),)*
                    }
                }

                fn from_value(__value: &$crate::__private::Value) -> ::core::option::Option<Self> {
                    let (__variant, mut __fields) = $crate::__private::Fields::of_variant(__value)?;
                    $(if __variant == __Variant::$variant as u32 {
                        return ::core::option::Option::Some(Self::$variant { $($field: __fields.take::<$program, _>()?),* });
                    })*
                    ::core::option::Option::None
                }
            }
        };
    };
}
