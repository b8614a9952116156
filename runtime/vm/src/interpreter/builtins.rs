//! The table of built-ins, compiled for the VM's words and values.

use std::marker::PhantomData;

use gamelang_builtins::{Builtin, Overload, if_overload_is};
use gamelang_bytecode::{Input, Word};
use gamelang_runtime::__private::prelude::*;
use gamelang_runtime::__private::{RowCache, Value};
use gamelang_runtime::Cause;

use super::linker::Linker;
use super::operand::Operand;
use super::operand::names::{Set, *};
use super::registers::{Latest, Room, Source, with_source};
use super::word::{self, Bits, mistyped};
use super::{Fallible, Frame, Op, Plain, Script};
use crate::Vm;

/// An overload on values, which has the game if it needs that. It takes its operands out of the
/// slots, after the place if it changes one, and leaves its result in the first slot.
pub(super) type OnValues =
    fn(&Script, Option<&mut RowCache<'_, '_, Vm>>, Option<&mut Value>, &mut [Value]) -> Fallible;

// Each function has an arm for every row, and leaves out the overloads that are not its own.
macro_rules! define {
    (|$game:ident, $tick_rate:ident, $dt:ident| $(
        $(#[$docs:meta])+
        $name:ident = $row:expr $(,
            $($keyword:ident)+ ($($parameter:ident: $ty:ty),*) $(-> $result:ty)? { $body:expr }
        )*;
    )*) => {
        impl Linker<'_> {
            /// The op for an overload that takes words and gives some.
            #[allow(unused_parens, unused_variables, reason = "a missing result becomes `()`")]
            #[allow(clippy::unit_arg, clippy::needless_question_mark, reason = "the bodies are quoted")]
            pub(super) fn maths(&self, function: Overload, to: Word, left: Word, right: Input) -> Op {
                let operands = Operands { room: self.room, latest: self.latest, to, left, right };
                let mut indices = 0..;
                match function.builtin {
                    $(Builtin::$name => {$(
                        if indices.next() == Some(function.index) {
                            return OnWords::<($($ty,)*), ($($result)?)>::op(
                                operands,
                                #[inline(always)]
                                |frame: &mut Frame<'_, '_>, ($($parameter,)*): ($($ty,)*)| {
                                    let ($tick_rate, $dt) = (frame.script.module.settings.tick_rate, frame.script.dt);
                                    let $game = &mut frame.game;
                                    Ok::<($($result)?), Cause>($body)
                                },
                            );
                        }
                    )*})*
                }
                mistyped()
            }
        }

        /// Any other overload.
        #[allow(unused_parens, unused_variables, unused_mut, reason = "a row need not use all")]
        #[allow(clippy::unit_arg, reason = "a missing result becomes `()`")]
        pub(super) fn on_values(function: Overload) -> OnValues {
            let mut indices = 0..;
            match function.builtin {
                $(Builtin::$name => {$(
                    let is_wanted = indices.next() == Some(function.index);
                    if const { !OnWords::<($($ty,)*), ($($result)?)>::IS_SO } && is_wanted {
                        return |script, context, mut place, slots| {
                            let ($tick_rate, $dt) = (script.module.settings.tick_rate, script.dt);
                            let mut operands = slots.iter_mut();
                            $(let $parameter = <$ty as Operand>::of(
                                if <$ty>::IS_PLACE { place.take() } else { operands.next() }
                                    .unwrap_or_else(|| mistyped()),
                            );)*
                            let result = <($($result)?)>::into_value(if_overload_is!(game, [$($keyword)+] {
                                let $game = context.unwrap_or_else(|| mistyped());
                                $body
                            } else {
                                $body
                            }));
                            word::replace(&mut slots[0], result);
                            word::clear(&mut slots[1..]);
                            Ok(())
                        };
                    }
                )*})*
            }
            mistyped()
        }
    };
}

gamelang_builtins::with_table!(define);

/// Those of a `Maths` instruction.
#[derive(Clone, Copy)]
struct Operands {
    room: Room,
    latest: Option<Word>,
    to: Word,
    left: Word,
    right: Input,
}

/// What an overload computes from its parameters `P`.
trait Formula<P, R>: Fn(&mut Frame<'_, '_>, P) -> Result<R, Cause> + Plain {}

impl<P, R, F: Fn(&mut Frame<'_, '_>, P) -> Result<R, Cause> + Plain> Formula<P, R> for F {}

/// A tuple of parameters that are all kept in words.
trait Parameters: Sized {
    fn op<R: Bits>(operands: Operands, formula: impl Formula<Self, R>) -> Op;
}

/// Tells whether an overload is one of words. Rust prefers its own items to those of [`Otherwise`].
struct OnWords<P, R>(PhantomData<(P, R)>);

impl<P: Parameters, R: Bits> OnWords<P, R> {
    const IS_SO: bool = true;

    fn op(operands: Operands, formula: impl Formula<P, R>) -> Op {
        P::op(operands, formula)
    }
}

trait Otherwise {
    const IS_SO: bool = false;

    fn op<F>(_: Operands, _: F) -> Op {
        mistyped()
    }
}

impl<P, R> Otherwise for OnWords<P, R> {}

/// An op that sets `to` to what the formula makes of these sources.
macro_rules! apply {
    ($operands:ident, $formula:ident($($source:ident),*)) => {{
        let to = $operands.room.word($operands.to);
        Op::light(move |cursor, frame| {
            let result = $formula(frame, ($($source.get(cursor.words),)*))?;
            cursor.set(to, result)
        })
    }};
}

impl Parameters for () {
    fn op<R: Bits>(operands: Operands, formula: impl Formula<Self, R>) -> Op {
        apply!(operands, formula())
    }
}

impl<A: Bits> Parameters for (A,) {
    fn op<R: Bits>(operands: Operands, formula: impl Formula<Self, R>) -> Op {
        if const { A::IS_FLOAT } && operands.latest == Some(operands.left) {
            let a = Latest::<A>(PhantomData);
            return apply!(operands, formula(a));
        }
        let a = operands.room.word::<A>(operands.left);
        apply!(operands, formula(a))
    }
}

impl<A: Bits, B: Bits> Parameters for (A, B) {
    fn op<R: Bits>(operands: Operands, formula: impl Formula<Self, R>) -> Op {
        let (a, b) = (operands.room.word::<A>(operands.left), operands.right);
        if const { A::IS_FLOAT } && operands.latest == Some(operands.left) {
            let a = Latest::<A>(PhantomData);
            return with_source!(operands.room, b: B => apply!(operands, formula(a, b)));
        }
        if const { B::IS_FLOAT } && operands.latest.map(Input::Word) == Some(b) {
            let b = Latest::<B>(PhantomData);
            return apply!(operands, formula(a, b));
        }
        with_source!(operands.room, b: B => apply!(operands, formula(a, b)))
    }
}

impl<A: Bits, B: Bits, C: Bits> Parameters for (A, B, C) {
    fn op<R: Bits>(operands: Operands, formula: impl Formula<Self, R>) -> Op {
        let (room, Input::Word(second)) = (operands.room, operands.right) else {
            mistyped()
        };
        let (a, b) = (room.word::<A>(operands.left), room.word::<B>(second));
        let c = room.word::<C>(Word(second.0 + B::WIDTH));
        apply!(operands, formula(a, b, c))
    }
}

impl<A: Bits> Parameters for (A, A, A, A) {
    fn op<R: Bits>(operands: Operands, formula: impl Formula<Self, R>) -> Op {
        let (room, Input::Word(second)) = (operands.room, operands.right) else {
            mistyped()
        };
        let a = room.word::<A>(operands.left);
        let [b, c, d] = [0, 1, 2].map(|it| room.word::<A>(Word(second.0 + it * A::WIDTH)));
        apply!(operands, formula(a, b, c, d))
    }
}
