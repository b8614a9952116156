//! A tuple crosses part by part.

use super::ProgramType;
use super::edit::Hold;
use super::give::{Give, give};
use super::take::Take;
use crate::values::with_tuples;

macro_rules! tuple {
    ($($at:tt $part:ident $host:ident),*) => {
        impl<$($part: ProgramType),*> ProgramType for ($($part),*) {
            type Own = ($($part::Own),*);
        }

        impl<$($part: Take<$host>, $host),*> Take<($($host),*)> for ($($part),*) {
            fn take(host: ($($host),*)) -> Self::Own {
                ($($part::take(host.$at)),*)
            }
        }

        impl<'a, $($part: Take<&'a $host>, $host),*> Take<&'a ($($host),*)> for ($($part),*) {
            fn take(host: &'a ($($host),*)) -> Self::Own {
                ($($part::take(&host.$at)),*)
            }
        }

        impl<$($part: Hold<$host>, $host),*> Hold<($($host),*)> for ($($part),*) {
            fn hold(own: Self::Own) -> ($($host),*) {
                ($($part::hold(own.$at)),*)
            }
        }

        impl<'a, $($part: Give<'a, $host>, $host),*> Give<'a, ($($host),*)> for ($($part),*) {
            type Spare = ($($part::Spare),*);

            fn give(own: &'a Self::Own, spares: &'a mut Self::Spare) -> ($($host),*) {
                ($($part::give(&own.$at, &mut spares.$at)),*)
            }
        }

        impl<'a, $($part: Give<'a, $host>, $host),*> Give<'a, &'a ($($host),*)> for ($($part),*) {
            type Spare = (($($part::Spare),*), Option<($($host),*)>);

            fn give(own: &'a Self::Own, (spares, converted): &'a mut Self::Spare) -> &'a ($($host),*) {
                converted.insert(give::<Self, ($($host),*)>(own, spares))
            }
        }
    };
}

with_tuples!(tuple);
