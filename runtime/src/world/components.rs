//! What generated code spawns, adds and removes.

use std::any::Any;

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

    fn copied(source: &Source<'_>) -> Option<Self>;
}

/// One row of a snapshot's stores.
pub struct Source<'a> {
    /// By column.
    pub(super) stores: &'a [(usize, Box<dyn Store>)],
    pub(super) row: usize,
}

impl Source<'_> {
    #[inline]
    pub fn get<T: 'static>(&self, column: usize) -> Option<T> {
        let mut value = None;
        self.copy_to(column, &mut value);
        value
    }

    fn copy_to(&self, column: usize, place: &mut dyn Any) {
        if let Some((_, store)) = self.stores.iter().find(|it| it.0 == column) {
            store.copy_to(self.row, place);
        }
    }
}

macro_rules! tuple_components {
    ($(($($member:ident $position:tt),*))*) => {$(
        #[allow(unused_variables, reason = "the empty tuple")]
        impl<P, $($member: Components<P>),*> Components<P> for ($($member,)*) {
            const HAS_PACKED: bool = false $(|| $member::HAS_PACKED)*;

            fn columns(visit: &mut impl FnMut(usize)) {
                $($member::columns(visit);)*
            }

            fn erase(self, take: &mut impl FnMut(usize, Erased)) {
                $(self.$position.erase(take);)*
            }

            fn copied(source: &Source<'_>) -> Option<Self> {
                Some(($($member::copied(source)?,)*))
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
