//! A set crosses as the runtime's own, or as either of the standard library's.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use super::ProgramType;
use super::edit::Hold;
use super::give::{Give, give, spare, unconverted};
use super::take::{Take, takes};
use crate::Set;
use crate::values::SortKey;

impl<K: ProgramType> ProgramType for Set<K> {
    type Own = Set<K::Own>;
}

unconverted!([K: ProgramType] Set<K>, Set<K::Own>);

takes! {
    [K: ProgramType] Set<K>: |host: Set<K::Own>| host;
    [K: ProgramType] Set<K>: |host: &Set<K::Own>| host.clone();
}

impl<K: ProgramType> Hold<Set<K::Own>> for Set<K> {
    fn hold(own: Self::Own) -> Self::Own {
        own
    }
}

macro_rules! standard {
    ($set:ident, $($bound:tt)*) => {
        takes! {
            [K: Take<H, Own: SortKey>, H] Set<K>: |host: $set<H>| host.into_iter().map(K::take).collect();
            ['a, K: Take<&'a H, Own: SortKey>, H] Set<K>: |host: &'a $set<H>| host.iter().map(K::take).collect();
        }

        impl<K: Hold<H, Own: SortKey + Clone>, H: $($bound)*> Hold<$set<H>> for Set<K> {
            fn hold(own: Self::Own) -> $set<H> {
                own.iter().cloned().map(K::hold).collect()
            }
        }

        impl<'a, K: Give<'a, H, Own: SortKey + Clone>, H: $($bound)*> Give<'a, $set<H>> for Set<K> {
            type Spare = Vec<K::Spare>;

            fn give(own: &'a Self::Own, spares: &'a mut Self::Spare) -> $set<H> {
                spares.resize_with(own.len(), spare);
                own.iter().zip(spares).map(|(own, spare)| K::give(own, spare)).collect()
            }
        }

        impl<'a, K: Give<'a, H, Own: SortKey + Clone>, H: $($bound)*> Give<'a, &'a $set<H>> for Set<K> {
            type Spare = (Vec<K::Spare>, $set<H>);

            fn give(own: &'a Self::Own, (spares, converted): &'a mut Self::Spare) -> &'a $set<H> {
                *converted = give::<Self, $set<H>>(own, spares);
                converted
            }
        }
    };
}

standard!(BTreeSet, Ord);
standard!(HashSet, Eq + Hash);
