//! What the generated table of externs is written with.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use gamelang_runtime::__private::{HostValue, LivePrevious};
pub use gamelang_runtime::__private::{hold, host_type, take};
use gamelang_runtime::bevy_ecs::component::Component;

use super::Boxed;
pub use super::form::{Extern, Lending, ListOf, MapOf, Nothing, OptionOf, plain};
pub use super::loan::Hop;
pub use super::stored::{Column, Global, current, global, previous};
pub use crate::{
    __extern_type as extern_type, __field as field, __probe as probe, __variant as variant,
};

/// One argument of a call, as the Rust type that its parameter's form names.
pub enum Argument<'a> {
    Shared(&'a dyn Any),
    Exclusive(&'a mut dyn Any),
}

/// How a field is reached.
#[derive(Clone, Copy)]
pub enum Access {
    /// The host keeps it as the program's own type.
    Direct(Hop),
    Converted {
        read: fn(&dyn Any) -> Option<Boxed>,
        write: fn(&mut dyn Any, Boxed) -> Option<()>,
    },
}

/// How a variant is built and taken apart.
#[derive(Clone, Copy)]
pub struct VariantGlue {
    pub build: fn(&mut dyn Iterator<Item = Boxed>) -> Option<Boxed>,
    pub open: fn(&dyn Any) -> Option<Vec<Boxed>>,
}

impl<'a> Argument<'a> {
    pub fn read<T: 'static>(&self) -> &T {
        self.any().downcast_ref().expect("the signatures match")
    }

    pub fn write<T: 'static>(self) -> &'a mut T {
        self.any_mut().downcast_mut().expect("the signatures match")
    }

    pub(crate) fn any(&self) -> &dyn Any {
        match self {
            Self::Shared(value) => *value,
            Self::Exclusive(value) => &**value,
        }
    }

    pub(crate) fn any_mut(self) -> &'a mut dyn Any {
        match self {
            Self::Exclusive(value) => value,
            Self::Shared(_) => unreachable!("a `mut` argument is lent to be written"),
        }
    }
}

/// Lets method lookup find out which traits a type has. It tries each of [`probes`] with the most
/// references first.
pub struct Probe<T>(pub PhantomData<T>);

pub mod probes {
    use super::*;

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
}
