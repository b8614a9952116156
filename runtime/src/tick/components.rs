//! What generated code spawns, adds and removes.

use bevy_ecs::bundle::{Bundle, NoBundleEffect};

use super::previous::{KeepsPrevious, Previous};
use super::program::Program;
use crate::world::Erased;

/// A component of the program `P`, or a tuple of these.
pub trait Components<P>: Bundle<Effect: NoBundleEffect> {
    /// If one may be packed, these must not reach bevy as a bundle, which would register its type.
    const HAS_PACKED: bool;

    fn columns(visit: &mut impl FnMut(usize));

    /// Hands over each value with its column.
    fn erase(self, take: &mut impl FnMut(usize, Erased));
}

impl<T: KeepsPrevious<P>, P: Program> Components<P> for Previous<T, P> {
    const HAS_PACKED: bool = T::MAY_BE_PACKED;

    fn columns(visit: &mut impl FnMut(usize)) {
        visit(T::PREVIOUS_COLUMN);
    }

    fn erase(self, take: &mut impl FnMut(usize, Erased)) {
        take(T::PREVIOUS_COLUMN, Erased::new(self));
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
