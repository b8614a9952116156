//! The numbered lists of a program: its units, filters and actions, its events and its tests.

/// A module with a constant for each row, and a function that evaluates the rows in their order.
#[doc(hidden)]
#[macro_export]
macro_rules! __table {
    (@numbers $module:ident $type:ty, $new:path, $($name:ident)*) => {
        pub(super) mod $module {
            enum __Row { $($name),* }
            $(pub const $name: $type = $new(__Row::$name as usize);)*
        }
    };
    (mod action, fn $function:ident(); $($name:ident = $row:expr;)*) => {
        $crate::__table!(@numbers action usize, ::core::convert::identity, $($name)*);
        fn $function() -> ::std::vec::Vec<$crate::__private::input::Action> {
            use $crate::__private::input::{Action, Chord, Kind::*, Source, Time};
            ::std::vec![$($row),*]
        }
    };
    (mod $module:ident: $type:ident, fn $function:ident($($parameter:tt)*); $($name:ident = $row:expr;)*) => {
        $crate::__table!(@numbers $module $crate::__private::$type, $crate::__private::$type, $($name)*);
        fn $function($($parameter)*) {
            $($row;)*
        }
    };
}

/// The methods of `Program` that turn its events into plain values and back.
#[doc(hidden)]
#[macro_export]
macro_rules! __event_conversions {
    ($events:ident: $($event:ident),*) => {
        fn event_to_value(__event: &$events) -> (usize, $crate::__private::Value) {
            enum __Event { $($event),* }
            match *__event {
                $($events::$event(ref __event) => {
                    (__Event::$event as usize, $crate::__private::Data::<Self>::to_value(__event))
                })*
            }
        }

        fn event_from_value(__event: usize, __value: &$crate::__private::Value) -> ::core::option::Option<$events> {
            enum __Event { $($event),* }
            $(if __event == __Event::$event as usize {
                return ::core::option::Option::Some($events::$event($crate::__private::Data::<Self>::from_value(__value)?));
            })*
            ::core::option::Option::None
        }
    };
}

/// The module `tests`, with a `#[test]` for each `test` block. Each starts with the extern resources
/// that have a default.
#[doc(hidden)]
#[macro_export]
macro_rules! __tests {
    ($program:ident, [$($resource:ident),*]; $($test:ident = $body:ident, $name:literal, $file:ident, $line:literal;)*) => {
        #[cfg(test)]
        pub mod tests {
            enum __Test { $($test),* }

            #[doc(hidden)]
            pub const ALL: &[$crate::__private::Test<super::$program>] = &[$($crate::__private::Test {
                name: $name,
                file: super::$file,
                line: $line,
                prepare: __prepare,
                body: super::$body,
            }),*];

            fn __prepare(__world: &mut $crate::__private::World) {
                use $crate::__private::{HasDefault as _, HasNoDefault as _};
                $((&$crate::__private::Probe::<super::$resource>(::core::marker::PhantomData)).insert_into(__world);)*
            }

            $(#[test]
            fn $test() {
                ALL[__Test::$test as usize].check();
            })*
        }
    };
}
