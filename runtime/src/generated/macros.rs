//! The macro that includes a program, and those that keep generated code short.

use crate::{Cause, Text};

/// Declares a module that holds a program compiled by `gamelang-build`.
///
/// The module's name is the program's: the last part of the path given to the build script, unless
/// the builder named it. So `gamelang_build::compile("game")` in `build.rs` goes with
/// `include_program!(pub mod game);` in the crate.
#[macro_export]
macro_rules! include_program {
    ($(#[$attribute:meta])* $visibility:vis mod $name:ident $(;)?) => {
        $(#[$attribute])*
        $visibility mod $name {
            ::core::include!(::core::concat!(
                ::core::env!("OUT_DIR", "a GameLang program needs a build.rs that calls `gamelang_build::compile`"),
                "/gamelang/",
                ::core::stringify!($name),
                ".rs"
            ));
        }
    };
}

/// Whether the compiler that wrote some code is this runtime's own.
pub const fn is_own_version(version: &str) -> bool {
    version.eq_ignore_ascii_case(env!("CARGO_PKG_VERSION"))
}

#[doc(hidden)]
#[macro_export]
macro_rules! __generated_by {
    ($version:literal) => {
        const _: () = ::core::assert!(
            $crate::__private::is_own_version($version),
            "gamelang-build and gamelang-runtime must have the same version"
        );
    };
}

// Bevy's derives look for bevy in the game's own Cargo.toml, so its traits are implemented here.
#[doc(hidden)]
#[macro_export]
macro_rules! __component {
    (@stored $program:ty, $index:literal, $erase:ident, $type:ty, $name:expr) => {
        impl $crate::Stored<$program> for $type {
            const COLUMN: usize = 2 * $index;
            const NAME: &'static str = $name;
        }

        impl $crate::__private::Components<$program> for $type {
            const HAS_PACKED: bool = <Self as $crate::Stored<$program>>::MAY_BE_PACKED;

            fn columns(__visit: &mut impl ::core::ops::FnMut(::core::primitive::usize)) {
                __visit(2 * $index);
            }

            fn erase(self, __take: &mut impl ::core::ops::FnMut(::core::primitive::usize, $crate::__private::Erased)) {
                __take(2 * $index, $crate::__private::Erased::$erase(self));
            }

            fn copies(__source: &$crate::__private::Source<'_>) -> impl ::core::iter::Iterator<Item = Self> {
                __source.values(2 * $index)
            }
        }
    };
    ($program:ty, $index:literal, extern $type:ty, $($rest:tt)*) => {
        $crate::__component!(@stored $program, $index, unique, $type, $($rest)*);
    };
    ($program:ty, $index:literal, $type:ty, $($rest:tt)*) => {
        $crate::__component!(@stored $program, $index, new, $type, $($rest)*);
        impl $crate::bevy_ecs::component::Component for $type {
            const STORAGE_TYPE: $crate::bevy_ecs::component::StorageType = $crate::bevy_ecs::component::StorageType::Table;
            type Mutability = $crate::bevy_ecs::component::Mutable;

            #[inline]
            fn clone_behavior() -> $crate::bevy_ecs::component::ComponentCloneBehavior {
                $crate::bevy_ecs::component::ComponentCloneBehavior::clone::<Self>()
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __resource {
    ($program:ty, $index:literal, extern $type:ty, $name:expr) => {
        impl $crate::Global<$program> for $type {
            const INDEX: usize = $index;
            const NAME: &'static str = $name;
        }
    };
    ($program:ty, $index:literal, $type:ty, $name:expr) => {
        $crate::__resource!($program, $index, extern $type, $name);
        impl $crate::bevy_ecs::resource::Resource for $type {}
        impl $crate::bevy_ecs::component::Component for $type {
            const STORAGE_TYPE: $crate::bevy_ecs::component::StorageType = $crate::bevy_ecs::component::StorageType::SparseSet;
            type Mutability = $crate::bevy_ecs::component::Mutable;

            fn register_required_components(
                __id: $crate::bevy_ecs::component::ComponentId,
                __required: &mut $crate::bevy_ecs::component::RequiredComponentsRegistrator,
            ) {
                $crate::__private::require_resource(__id, __required);
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __event {
    ($events:ident, $event:ident) => {
        impl ::core::convert::From<$event> for $events {
            #[inline]
            fn from(__event: $event) -> Self {
                Self::$event(__event)
            }
        }

        impl $crate::EventType for $event {
            type All = $events;

            #[inline]
            fn pick(__event: &$events) -> ::core::option::Option<&Self> {
                match __event {
                    $events::$event(__event) => ::core::option::Option::Some(__event),
                    _ => ::core::option::Option::None,
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    ($type:ty, $name:expr, [$($field:tt),*]) => {
        impl $crate::values::Show for $type {
            #[inline]
            fn show(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::values::show_fields(__out, $name, &[$(&self.$field),*])
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __choice {
    ($type:ty, [$($variant:ident $name:expr),*]) => {
        impl $crate::values::Show for $type {
            #[inline]
            fn show(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __out.write_str(match *self {
                    $(Self::$variant { .. } => $name,)*
                })
            }
        }
    };
}

/// The `as_` methods of a switch or of a state's children, and the fault for each that is absent.
#[doc(hidden)]
#[macro_export]
macro_rules! __variants {
    (
        $choice:ident, $cause:ident
        $(, $variant:ident($held:ty) $get:ident $get_mut:ident $name:literal)*
    ) => {
        impl $choice {$(
            /// What this variant holds, if it is the one.
            #[inline(always)]
            pub fn $get(&self) -> ::core::option::Option<&$held> {
                match self {
                    Self::$variant(__held) => ::core::option::Option::Some(__held),
                    _ => ::core::option::Option::None,
                }
            }

            /// What this variant holds, to change, if it is the one.
            #[inline(always)]
            pub fn $get_mut(&mut self) -> ::core::option::Option<&mut $held> {
                match self {
                    Self::$variant(__held) => ::core::option::Option::Some(__held),
                    _ => ::core::option::Option::None,
                }
            }
        )*}

        $(impl $crate::__private::Absent for $held {
            const CAUSE: $crate::Cause = $crate::Cause::$cause(::std::borrow::Cow::Borrowed($name));
        })*
    };
}

/// Declares a machine, or the children of a state: its fields for the active child and for any
/// suspended ones, their enum, and a row of `variants!` for each.
#[doc(hidden)]
#[macro_export]
macro_rules! __states {
    ($machine:ident) => {
        impl $crate::__private::MachineState for $machine {
            type Machine = Self;

            #[inline(always)]
            fn within(__it: &Self) -> ::core::result::Result<&Self, $crate::Cause> {
                $crate::__private::Ok(__it)
            }

            #[inline(always)]
            fn within_mut(__it: &mut Self) -> ::core::result::Result<&mut Self, $crate::Cause> {
                $crate::__private::Ok(__it)
            }

            #[inline(always)]
            fn active_within(__it: &Self) -> ::core::option::Option<&Self> {
                $crate::__private::Some(__it)
            }
        }
    };
    (
        $parent:ident.$active:ident $(+ $covered:ident)?: $children:ident
        $(, $variant:ident($state:ty) $get:ident $get_mut:ident $name:literal)*
    ) => {
        $crate::__variants!($children, InactiveState $(, $variant($state) $get $get_mut $name)*);

        impl $crate::__private::Parent for $parent {
            type Children = $children;

            #[inline(always)]
            fn child(&self) -> &$children {
                &self.$active
            }

            #[inline(always)]
            fn child_mut(&mut self) -> &mut $children {
                &mut self.$active
            }

            $(
                #[inline(always)]
                fn covered(&self) -> &[$children] {
                    &self.$covered
                }

                #[inline(always)]
                fn covered_mut(&mut self) -> &mut [$children] {
                    self.$covered.make_mut()
                }
            )?
        }

        $(
            impl $crate::__private::Child for $state {
                type Parent = $parent;

                #[inline(always)]
                fn of(__child: &$children) -> ::core::option::Option<&Self> {
                    __child.$get()
                }

                #[inline(always)]
                fn of_mut(__child: &mut $children) -> ::core::option::Option<&mut Self> {
                    __child.$get_mut()
                }
            }

            impl ::core::convert::From<$state> for $children {
                #[inline(always)]
                fn from(__state: $state) -> Self {
                    Self::$variant(__state)
                }
            }
        )*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __keeps_previous {
    ($program:ty, $type:ty) => {
        impl $crate::KeepsPrevious<$program> for $type {
            const PREVIOUS_COLUMN: usize = <Self as $crate::Stored<$program>>::COLUMN + 1;
        }
    };
}

/// A string with values in it, each as the language shows it. It is a fault if that is too long.
#[doc(hidden)]
#[macro_export]
macro_rules! __format {
    ($template:literal $(, $value:expr)* $(,)?) => {
        $crate::Text::format(::core::format_args!($template $(, $crate::values::Shown(&$value))*))
    };
}

/// The fault of an `assert` that does not hold.
#[cold]
pub fn refuted(message: Result<Text, Cause>) -> Result<(), Cause> {
    Err(Cause::Assertion(message?.as_str().to_owned().into()))
}

/// An `assert`: a fault with this message, unless the claim holds.
#[doc(hidden)]
#[macro_export]
macro_rules! __assert {
    ($claim:expr, $($message:tt)*) => {
        if $claim {
            ::core::result::Result::Ok(())
        } else {
            $crate::__private::refuted($crate::__format!($($message)*))
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __require_table {
    ($component:ty) => {
        const _: () = ::core::assert!(
            $crate::__private::require::is_in_tables::<$component>(),
            "an extern component must use bevy's table storage"
        );
    };
}
