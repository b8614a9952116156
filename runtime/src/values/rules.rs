//! Sorting, and the list methods that take a rule such as `e => e.health`.
//!
//! A rule may have effects and may fault, so each method calls it once for each element, in order,
//! and stops at its first error.

use std::cmp::Ordering;

use super::{List, Text};

/// What a list can be sorted by, and what orders the keys of a map or a set.
///
/// It stands in for `Ord`, which floats and glam's integer vectors lack. Where a type has both, they
/// must agree.
pub trait SortKey {
    /// A total order, with NaN last and the two zeros equal.
    fn order(&self, other: &Self) -> Ordering;

    /// Whether it is NaN, which `minBy` and `maxBy` choose only when there is nothing else.
    #[doc(hidden)]
    fn is_unordered(&self) -> bool {
        false
    }

    /// What `<` goes by. There is none if the first parts that are not equal include a NaN.
    #[doc(hidden)]
    #[inline]
    fn compare(&self, other: &Self) -> Option<Ordering> {
        (!self.is_unordered() && !other.is_unordered()).then(|| self.order(other))
    }
}

/// Gives `<` to a value that holds an integer vector.
pub struct Compared<'a, T>(pub &'a T);

impl<T: SortKey> PartialEq for Compared<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl<T: SortKey> PartialOrd for Compared<'_, T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.0.compare(other.0)
    }
}

#[doc(hidden)]
impl<T: Clone> List<T> {
    /// `list.sort()`, which is stable.
    pub fn sort(&mut self)
    where
        T: SortKey,
    {
        if self.len() > 1 {
            self.make_mut().sort_by(T::order);
        }
    }

    /// What `list.sortBy(rule)` leaves, which is stable. It is a new list, since the rule may read
    /// the old one.
    pub fn sorted_by_rule<K: SortKey, E>(
        &self,
        mut rule: impl FnMut(&T) -> Result<K, E>,
    ) -> Result<Self, E> {
        let mut keyed = Vec::with_capacity(self.len());
        for element in self {
            keyed.push((rule(element)?, element));
        }
        keyed.sort_by(|(a, _), (b, _)| a.order(b));
        Ok(keyed
            .into_iter()
            .map(|(_, element)| element.clone())
            .collect())
    }

    /// `list.minBy(rule)`: the first element with the lowest key.
    pub fn min_by<K: SortKey, E>(
        &self,
        rule: impl FnMut(&T) -> Result<K, E>,
    ) -> Result<Option<T>, E> {
        self.best(Ordering::Less, rule)
    }

    /// `list.maxBy(rule)`: the first element with the highest key.
    pub fn max_by<K: SortKey, E>(
        &self,
        rule: impl FnMut(&T) -> Result<K, E>,
    ) -> Result<Option<T>, E> {
        self.best(Ordering::Greater, rule)
    }

    /// `list.filter(rule)`.
    pub fn filter<E>(&self, mut rule: impl FnMut(&T) -> Result<bool, E>) -> Result<Self, E> {
        let mut kept = Vec::new();
        for element in self {
            if rule(element)? {
                kept.push(element.clone());
            }
        }
        Ok(kept.into())
    }

    /// `list.map(rule)`.
    pub fn map<U, E>(&self, mut rule: impl FnMut(&T) -> Result<U, E>) -> Result<List<U>, E> {
        let mut mapped = Vec::with_capacity(self.len());
        for element in self {
            mapped.push(rule(element)?);
        }
        Ok(mapped.into())
    }

    /// `list.any(rule)`, which stops at the first element that passes.
    pub fn any<E>(&self, mut rule: impl FnMut(&T) -> Result<bool, E>) -> Result<bool, E> {
        for element in self {
            if rule(element)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn best<K: SortKey, E>(
        &self,
        better: Ordering,
        mut rule: impl FnMut(&T) -> Result<K, E>,
    ) -> Result<Option<T>, E> {
        let Some((mut best, rest)) = self.split_first() else {
            return Ok(None);
        };
        let mut best_key = rule(best)?;
        for element in rest {
            let key = rule(element)?;
            if !key.is_unordered() && (best_key.is_unordered() || key.order(&best_key) == better) {
                (best, best_key) = (element, key);
            }
        }
        Ok(Some(best.clone()))
    }
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl SortKey for $type {
            #[inline]
            fn order(&self, other: &Self) -> Ordering {
                self.partial_cmp(other)
                    .unwrap_or_else(|| self.is_nan().cmp(&other.is_nan()))
            }

            #[inline]
            fn is_unordered(&self) -> bool {
                self.is_nan()
            }

            #[inline]
            fn compare(&self, other: &Self) -> Option<Ordering> {
                self.partial_cmp(other)
            }
        }
    )*};
}

floats!(f32, f64);

/// glam gives its vectors no order.
macro_rules! vectors {
    ($($type:ty),*) => {$(
        impl SortKey for $type {
            #[inline]
            fn order(&self, other: &Self) -> Ordering {
                self.to_array().cmp(&other.to_array())
            }
        }
    )*};
}

vectors!(glam::IVec2, glam::IVec3);

impl<T: SortKey + ?Sized> SortKey for &T {
    #[inline]
    fn order(&self, other: &Self) -> Ordering {
        T::order(self, other)
    }

    #[inline]
    fn is_unordered(&self) -> bool {
        T::is_unordered(self)
    }
}

/// Sorts types by their `Ord`, or one by its variants and their fields. A struct is its own variant.
#[doc(hidden)]
#[macro_export]
macro_rules! __key {
    ($($type:ty),+) => {$(
        impl $crate::values::SortKey for $type {
            #[inline]
            fn order(&self, __other: &Self) -> ::core::cmp::Ordering {
                ::core::cmp::Ord::cmp(self, __other)
            }
        }
    )+};
    ($type:ty: $($variant:path [$($field:tt),*]),+) => {
        impl $crate::values::SortKey for $type {
            #[inline]
            #[allow(unreachable_patterns, reason = "there may be only one variant")]
            fn order(&self, __other: &Self) -> ::core::cmp::Ordering {
                let __rank = |__it: &Self| [$(!::core::matches!(__it, $variant { .. })),+];
                ::core::cmp::Ord::cmp(&__rank(self), &__rank(__other))
                    $($(.then_with(|| match (self, __other) {
                        ($variant { $field: __a, .. }, $variant { $field: __b, .. }) => $crate::values::SortKey::order(__a, __b),
                        _ => ::core::cmp::Ordering::Equal,
                    }))*)+
            }
        }
    };
}

__key!(i32, i64, bool, Text, str);
// For maps that the host has of its own.
__key!(i8, i16, isize, u8, u16, u32, u64, usize, char, String);
