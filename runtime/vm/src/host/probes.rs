//! Finding out which traits one of the host's types has. Method lookup tries each of these on a
//! [`Probe`], with the most references first. Generated code imports all that is here.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use gamelang_runtime::__private::{HostValue, LivePrevious};
use gamelang_runtime::bevy_ecs::component::Component;

use super::form::Probe;
use super::stored::{Column, previous};

macro_rules! probe {
    ($has:ident, $lacks:ident, $method:ident -> $result:ty, [$($bounds:tt)*] $found:expr) => {
        pub trait $has<T> {
            fn $method(&self) -> Option<$result>;
        }

        pub trait $lacks<T> {
            fn $method(&self) -> Option<$result> {
                None
            }
        }

        impl<T: $($bounds)*> $has<T> for &&Probe<T> {
            fn $method(&self) -> Option<$result> {
                $found
            }
        }

        impl<T> $lacks<T> for Probe<T> {}
    };
}

probe!(IsClone, NotClone, cloner -> fn(&T) -> T, [Clone] Some(T::clone));
probe!(IsEqual, NotEqual, comparer -> fn(&T, &T) -> bool, [PartialEq] Some(T::eq));
probe!(IsShared, NotShared, sharer -> fn(T) -> HostValue, [Send + Sync + 'static] Some(HostValue::new));
probe!(IsKept, NotKept, previous -> Column, [Component + Clone] previous::<LivePrevious<T>>());

/// A field of a type such as `Rc<T>` may lie behind a `Deref` that has no `DerefMut`. Code to
/// write it must compile all the same, so that gets a stand-in, which is never there.
pub trait IsWritable<T: 'static> {
    fn is_writable(&self) -> bool {
        true
    }

    fn owner<'a, StandIn>(&self, owner: &'a mut dyn Any) -> Option<&'a mut T> {
        owner.downcast_mut()
    }
}

pub trait IsReadOnly {
    fn is_writable(&self) -> bool {
        false
    }

    fn owner<'a, StandIn>(&self, _: &'a mut dyn Any) -> Option<&'a mut StandIn> {
        None
    }
}

impl<T: DerefMut + 'static> IsWritable<T> for &&Probe<T> {}
impl<T: Deref> IsReadOnly for &Probe<T> {}
impl<T: 'static> IsWritable<T> for Probe<T> {}
