//! The table of built-ins, compiled for the VM's words and values.

use gamelang_builtins::{Builtin, Overload, if_overload_is};
use gamelang_bytecode::Word;
use gamelang_runtime::__private::prelude::*;
use gamelang_runtime::__private::{RowCache, Value};
use gamelang_runtime::Cause;

use super::frame::{Fallible, Frame};
use super::operand::names::*;
use super::operand::{InWord, NotInWord as _, Operand};
use super::word::mistyped;
use crate::{Script, Vm};

/// The most arguments of a method that changes its receiver.
pub(super) const MOST_ARGUMENTS: usize = 2;

/// Whether an overload with these parameters and this result is one of words.
macro_rules! are_words {
    ($($ty:ty),* => $result:ty) => { InWord::<$result>::FITS $(&& InWord::<$ty>::FITS)* };
}

// Each function has an arm for every row, and leaves out the overloads that are not its own.
macro_rules! define {
    (|$game:ident, $tick_rate:ident, $dt:ident| $(
        $(#[$docs:meta])+
        $name:ident = $row:expr $(,
            $($keyword:ident)+ ($($parameter:ident: $ty:ty),*) $(-> $result:ty)? { $body:expr }
        )*;
    )*) => {
        impl Frame<'_, '_> {
            /// Calls an overload that takes words and gives one.
            #[inline(always)]
            #[allow(unused_parens, clippy::unit_arg, reason = "a missing result becomes `()`")]
            pub(super) fn maths(&mut self, function: Overload, to: Word, left: Word, right: Word) -> Fallible {
                let ($tick_rate, $dt) = (self.script.module.settings.tick_rate, self.script.dt);
                let mut words = [left].into_iter().chain((right.0..).map(Word));
                let mut indices = 0..;
                let bits = 'found: {
                    match function.builtin {
                        $(Builtin::$name => {$(
                            let is_wanted = indices.next() == Some(function.index);
                            if const { are_words!($($ty),* => ($($result)?)) } && is_wanted {
                                $(let $parameter = InWord::<$ty>::of(self.get(next(&mut words)));)*
                                break 'found InWord::<($($result)?)>::bits(if_overload_is!(game, [$($keyword)+] {
                                    let $game = &mut self.game;
                                    $body
                                } else {
                                    $body
                                }));
                            }
                        )*})*
                    }
                    mistyped()
                };
                self.set(to, bits);
                Ok(())
            }
        }

        /// Calls any other overload: one that changes its first operand, or one that does not.
        #[inline(always)]
        #[allow(unused_parens, clippy::unit_arg, reason = "a missing result becomes `()`")]
        pub(super) fn call<'v, const MUTATES: bool>(
            function: Overload,
            script: &Script,
            context: Option<&mut RowCache<'_, '_, Vm>>,
            mut operands: impl Iterator<Item = &'v mut Value>,
        ) -> Result<Value, Cause> {
            let ($tick_rate, $dt) = (script.module.settings.tick_rate, script.dt);
            let mut indices = 0..;
            match function.builtin {
                $(Builtin::$name => {$(
                    let is_wanted = indices.next() == Some(function.index);
                    if const {
                        let places = [$(<$ty>::IS_PLACE),*];
                        let mutates = matches!(places.as_slice(), [true, ..]);
                        assert!(!mutates || places.len() <= 1 + MOST_ARGUMENTS);
                        mutates == MUTATES && !are_words!($($ty),* => ($($result)?))
                    } && is_wanted {
                        $(let $parameter = <$ty>::of(next(&mut operands));)*
                        return Ok(<($($result)?)>::into_value(if_overload_is!(game, [$($keyword)+] {
                            let $game = context.unwrap_or_else(|| mistyped());
                            $body
                        } else {
                            $body
                        })));
                    }
                )*})*
            }
            mistyped()
        }
    };
}

gamelang_builtins::with_table!(define);

#[inline(always)]
fn next<I: Iterator>(operands: &mut I) -> I::Item {
    operands.next().unwrap_or_else(|| mistyped())
}
