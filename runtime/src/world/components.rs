//! What generated code spawns, adds and removes.

use std::any::Any;
use std::vec;

use bevy_ecs::bundle::{Bundle, NoBundleEffect};

use super::erased::Erased;
use super::stores::Store;

/// A component of the program `P`, or a tuple of these.
pub trait Components<P>: Bundle<Effect: NoBundleEffect> + Sized {
    /// If one may be packed, these must not reach bevy as a bundle, which would register its type.
    const HAS_PACKED: bool;

    fn columns(visit: &mut impl FnMut(usize));

    /// Hands over each value with its column.
    fn erase(self, take: &mut impl FnMut(usize, Erased));

    /// One for each of the source's rows.
    fn copies(source: &Source<'_>) -> impl Iterator<Item = Self>;
}

/// Some rows of a snapshot's group.
pub struct Source<'a> {
    /// By column.
    pub(crate) stores: &'a [(usize, Box<dyn Store>)],
    /// The spawn number of each of the group's rows.
    pub(crate) numbers: &'a [u64],
    pub(crate) rows: &'a [usize],
}

impl Source<'_> {
    #[inline]
    pub fn values<T: 'static>(&self, column: usize) -> vec::IntoIter<T> {
        let mut values = Vec::new();
        self.copy_to(column, &mut values);
        values.into_iter()
    }

    fn copy_to(&self, column: usize, list: &mut dyn Any) {
        if let Some((_, store)) = self.stores.iter().find(|it| it.0 == column) {
            store.copy_to(self.rows, list);
        }
    }
}

macro_rules! tuple_components {
    ($(($($member:ident $position:tt),*))*) => {$(
        #[allow(unused_variables, unused_mut, clippy::let_unit_value, reason = "the empty tuple")]
        impl<P, $($member: Components<P>),*> Components<P> for ($($member,)*) {
            const HAS_PACKED: bool = false $(|| $member::HAS_PACKED)*;

            fn columns(visit: &mut impl FnMut(usize)) {
                $($member::columns(visit);)*
            }

            fn erase(self, take: &mut impl FnMut(usize, Erased)) {
                $(self.$position.erase(take);)*
            }

            fn copies(source: &Source<'_>) -> impl Iterator<Item = Self> {
                let mut members = ($($member::copies(source),)*);
                std::iter::from_fn(move || Some(($(members.$position.next()?,)*)))
            }
        }
    )*};
}

tuple_components! {
    ()
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
