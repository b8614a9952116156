//! The frames of scripts.

/// The variables that a frame holds while it is at one of its stops.
pub trait StopOf<F> {
    fn of(frame: &F) -> Option<&Self>;

    fn of_mut(frame: &mut F) -> Option<&mut Self>;
}

/// Declares a frame, and a struct for each of its stops that has variables.
///
/// ```text
/// WalkFrame: Copy { Start(WalkStart { goal: Vec2 }), Ended, Wait(WalkWait { goal: Vec2 }), }
/// ```
///
/// A frame whose `Start` holds nothing has that as its default.
#[doc(hidden)]
#[macro_export]
macro_rules! __frame {
    ($frame:ident $(: $copy:ident)? { $($stops:tt)* }) => {
        $crate::__frame! { @types $frame #[derive(Clone, $($copy,)? Debug, PartialEq)] $($stops)* }
        $crate::__frame! { @default $frame $($stops)* }
    };
    (@types $frame:ident #[$derive:meta] $(
        $(#[$doc:meta])* $stop:ident $(($held:ident { $($field:ident: $type:ty),* }))?,
    )*) => {
        /// Where a script is, and the variables that it has there.
        #[$derive]
        pub enum $frame {
            $($(#[$doc])* $stop $(($held))?),*
        }

        impl $frame {
            /// The variables of a stop, if it is at that one.
            #[inline(always)]
            pub fn stop<__S: $crate::__private::StopOf<Self>>(&self) -> ::core::option::Option<&__S> {
                __S::of(self)
            }

            /// The same, to change.
            #[inline(always)]
            pub fn stop_mut<__S: $crate::__private::StopOf<Self>>(&mut self) -> ::core::option::Option<&mut __S> {
                __S::of_mut(self)
            }
        }

        $($(
            #[$derive]
            pub struct $held { $(pub $field: $type),* }

            impl ::core::convert::From<$held> for $frame {
                #[inline(always)]
                fn from(__held: $held) -> Self {
                    Self::$stop(__held)
                }
            }

            impl $crate::__private::StopOf<$frame> for $held {
                #[inline(always)]
                fn of(__frame: &$frame) -> ::core::option::Option<&Self> {
                    match __frame {
                        $frame::$stop(__held) => ::core::option::Option::Some(__held),
                        _ => ::core::option::Option::None,
                    }
                }

                #[inline(always)]
                fn of_mut(__frame: &mut $frame) -> ::core::option::Option<&mut Self> {
                    match __frame {
                        $frame::$stop(__held) => ::core::option::Option::Some(__held),
                        _ => ::core::option::Option::None,
                    }
                }
            }

            impl $crate::__private::Absent for $held {
                const CAUSE: $crate::Cause = $crate::Cause::InactiveState(::std::borrow::Cow::Borrowed("script"));
            }
        )?)*
    };
    (@default $frame:ident Start, $($rest:tt)*) => {
        impl ::core::default::Default for $frame {
            fn default() -> Self {
                Self::Start
            }
        }
    };
    (@default $($rest:tt)*) => {};
}
