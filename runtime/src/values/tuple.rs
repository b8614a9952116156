//! Tuples, which are Rust's own.

use std::cmp::Ordering;
use std::fmt::{self, Formatter};

use super::{Show, SortKey, show_fields};

/// Calls `$then` for each length of tuple, with each part's position and two names for its types.
macro_rules! with_tuples {
    ($then:ident) => {
        $then!(0 A H0, 1 B H1);
        $then!(0 A H0, 1 B H1, 2 C H2);
        $then!(0 A H0, 1 B H1, 2 C H2, 3 D H3);
        $then!(0 A H0, 1 B H1, 2 C H2, 3 D H3, 4 E H4);
        $then!(0 A H0, 1 B H1, 2 C H2, 3 D H3, 4 E H4, 5 F H5);
        $then!(0 A H0, 1 B H1, 2 C H2, 3 D H3, 4 E H4, 5 F H5, 6 G H6);
        $then!(0 A H0, 1 B H1, 2 C H2, 3 D H3, 4 E H4, 5 F H5, 6 G H6, 7 H H7);
        $then!(0 A H0, 1 B H1, 2 C H2, 3 D H3, 4 E H4, 5 F H5, 6 G H6, 7 H H7, 8 I H8);
        $then!(0 A H0, 1 B H1, 2 C H2, 3 D H3, 4 E H4, 5 F H5, 6 G H6, 7 H H7, 8 I H8, 9 J H9);
        $then!(0 A H0, 1 B H1, 2 C H2, 3 D H3, 4 E H4, 5 F H5, 6 G H6, 7 H H7, 8 I H8, 9 J H9, 10 K H10);
        $then!(0 A H0, 1 B H1, 2 C H2, 3 D H3, 4 E H4, 5 F H5, 6 G H6, 7 H H7, 8 I H8, 9 J H9, 10 K H10, 11 L H11);
    };
}

pub(crate) use with_tuples;

macro_rules! tuple {
    ($($at:tt $part:ident $_other:ident),*) => {
        impl<$($part: Show),*> Show for ($($part),*) {
            fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
                show_fields(out, "", &[$(&self.$at),*])
            }
        }

        impl<$($part: SortKey),*> SortKey for ($($part),*) {
            #[inline]
            fn order(&self, other: &Self) -> Ordering {
                Ordering::Equal$(.then_with(|| self.$at.order(&other.$at)))*
            }

            #[inline]
            fn is_unordered(&self) -> bool {
                $(self.$at.is_unordered())||*
            }

            #[inline]
            fn compare(&self, other: &Self) -> Option<Ordering> {
                $(match self.$at.compare(&other.$at) {
                    Some(Ordering::Equal) => {}
                    decided => return decided,
                })*
                Some(Ordering::Equal)
            }
        }
    };
}

with_tuples!(tuple);
