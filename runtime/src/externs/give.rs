//! From the program's values to the parameters of the host's functions.

use std::collections::BTreeMap;

use super::{ProgramType, Same};
use crate::values::SortKey;
use crate::{List, Map, Text};

/// An argument as the host's function takes it. Pass [`spare`] for the second parameter.
#[inline]
pub fn give<'a, S: Give<'a, H>, H>(own: &'a S::Own, spare: &'a mut S::Spare) -> H {
    S::give(own, spare)
}

/// Room for what a converted argument borrows.
#[inline]
pub fn spare<T: Default>() -> T {
    T::default()
}

/// A type whose values can be passed as an `H`.
#[diagnostic::on_unimplemented(
    message = "an extern's parameter is declared as `{Self}`, but Rust takes `{H}`",
    label = "the declaration does not match the Rust item"
)]
pub trait Give<'a, H>: ProgramType {
    type Spare: Default + 'a;

    fn give(own: &'a Self::Own, spare: &'a mut Self::Spare) -> H;

    /// The elements themselves, if they need no converting.
    #[inline]
    fn unconverted(_: &'a [Self::Own]) -> Option<&'a [H]> {
        None
    }
}

/// The program's own type, by value and by reference.
macro_rules! unconverted {
    ([$($parameters:tt)*] $shape:ty, $own:ty) => {
        impl<'a, $($parameters)*> Give<'a, $own> for $shape where $own: Clone {
            type Spare = ();

            #[inline]
            fn give(own: &'a $own, (): &mut ()) -> $own {
                own.clone()
            }

            #[inline]
            fn unconverted(own: &'a [$own]) -> Option<&'a [$own]> {
                Some(own)
            }
        }

        impl<'a, $($parameters)*> Give<'a, &'a $own> for $shape {
            type Spare = ();

            #[inline]
            fn give(own: &'a $own, (): &mut ()) -> &'a $own {
                own
            }
        }
    };
}

pub(super) use unconverted;

unconverted!([T: 'static] Same<T>, T);
unconverted!([] Text, Text);
unconverted!([S: ProgramType] List<S>, List<S::Own>);
unconverted!([K: ProgramType, V: ProgramType] Map<K, V>, Map<K::Own, V::Own>);

impl<'a> Give<'a, &'a str> for Text {
    type Spare = ();

    #[inline]
    fn give(own: &'a Self, (): &mut ()) -> &'a str {
        own
    }
}

impl Give<'_, String> for Text {
    type Spare = ();

    fn give(own: &Self, (): &mut ()) -> String {
        own.as_str().to_owned()
    }
}

impl<'a> Give<'a, &'a String> for Text {
    type Spare = String;

    fn give(own: &Self, spare: &'a mut String) -> &'a String {
        spare.push_str(own);
        spare
    }
}

impl<'a, S: Give<'a, H>, H> Give<'a, Option<H>> for Option<S> {
    type Spare = S::Spare;

    #[inline]
    fn give(own: &'a Self::Own, spare: &'a mut S::Spare) -> Option<H> {
        own.as_ref().map(|own| S::give(own, spare))
    }
}

impl<'a, S: Give<'a, H>, H> Give<'a, &'a Option<H>> for Option<S> {
    type Spare = (S::Spare, Option<H>);

    #[inline]
    fn give(own: &'a Self::Own, (spare, converted): &'a mut Self::Spare) -> &'a Option<H> {
        *converted = give::<Self, Option<H>>(own, spare);
        converted
    }
}

impl<'a, S: Give<'a, H>, H> Give<'a, Vec<H>> for List<S> {
    type Spare = Vec<S::Spare>;

    fn give(own: &'a Self::Own, spares: &'a mut Self::Spare) -> Vec<H> {
        spares.resize_with(own.len(), spare);
        let pairs = own.iter().zip(spares);
        pairs.map(|(own, spare)| S::give(own, spare)).collect()
    }
}

impl<'a, S: Give<'a, H>, H> Give<'a, &'a Vec<H>> for List<S> {
    type Spare = (Vec<S::Spare>, Vec<H>);

    fn give(own: &'a Self::Own, (spares, converted): &'a mut Self::Spare) -> &'a Vec<H> {
        *converted = give::<Self, Vec<H>>(own, spares);
        converted
    }
}

impl<'a, S: Give<'a, H>, H> Give<'a, &'a [H]> for List<S> {
    type Spare = (Vec<S::Spare>, Vec<H>);

    #[inline]
    fn give(own: &'a Self::Own, spare: &'a mut Self::Spare) -> &'a [H] {
        S::unconverted(own).unwrap_or_else(|| give::<Self, &Vec<H>>(own, spare))
    }
}

impl<'a, K, V, A: Ord, B> Give<'a, BTreeMap<A, B>> for Map<K, V>
where
    K: Give<'a, A, Own: SortKey + Clone>,
    V: Give<'a, B>,
{
    type Spare = Vec<(K::Spare, V::Spare)>;

    fn give(own: &'a Self::Own, spares: &'a mut Self::Spare) -> BTreeMap<A, B> {
        spares.resize_with(own.len(), spare);
        (own.iter().zip(spares))
            .map(|((key, value), spare)| (K::give(key, &mut spare.0), V::give(value, &mut spare.1)))
            .collect()
    }
}

impl<'a, K, V, A, B> Give<'a, &'a BTreeMap<A, B>> for Map<K, V>
where
    K: Give<'a, A, Own: SortKey + Clone>,
    V: Give<'a, B>,
    A: Ord + 'static,
    B: 'static,
{
    type Spare = (Vec<(K::Spare, V::Spare)>, BTreeMap<A, B>);

    fn give(own: &'a Self::Own, (spares, converted): &'a mut Self::Spare) -> &'a BTreeMap<A, B> {
        *converted = give::<Self, BTreeMap<A, B>>(own, spares);
        converted
    }
}
