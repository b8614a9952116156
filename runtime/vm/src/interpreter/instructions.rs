//! What each instruction does.

use std::mem::{swap, take};
use std::ops::Range;

use gamelang_bytecode::{Account, Input, Instruction, Kind, Label, Line, Outcomes, Word};
use gamelang_runtime::__private::prelude::*;
use gamelang_runtime::__private::{Filter, Value, held};

use super::linker::{Linker, Target};
use super::registers::{Constant, SlotAt, Source, WordAt, Words, with_source};
use super::threading::{HEAVY, LIGHT, Step, Trap};
use super::word::{self, Axis, Bits, Summand, Tagged, mistyped, variant_of, with_kind};
use super::{Frame, Op, Plain, entries, queries};

impl Linker<'_> {
    #[rustfmt::skip]
    pub(super) fn op(&mut self, instruction: Instruction, line: Line) -> Op {
        use Instruction::*;
        match instruction {
            Set { to, value } => {
                let kind = value.numeric().map_or(Kind::Boolean, Kind::from);
                with_kind!(kind, T => assign(self.word(to), Constant(T::untag(&value.into()))))
            }
            Move { kind, to, from } => with_kind!(kind, T => assign(self.word(to), self.word::<T>(from))),
            Maths { function, to, left, right } => self.maths(function, to, left, right),
            ScaleInt { to, left, right } => {
                let (to, left) = (self.word(to), self.word(left));
                Op::light(move |cursor, _| cursor.set(to, maths::float(cursor.words.get(left)) * right))
            }

            Jump { target } => self.branch(target, |_| true),
            JumpInt { when, left, right, target } => self.compare::<i32>(when, left, right, target),
            JumpFloat { when, left, right, target } => self.compare::<f32>(when, left, right, target),
            JumpLong { when, left, right, target } => self.compare::<i64>(when, left, right, target),
            JumpDouble { when, left, right, target } => self.compare::<f64>(when, left, right, target),
            JumpFound { when, path, target } => {
                let target = self.offset(target);
                self.find(path, move |cursor, _, found| cursor.jump_if(found.is_some() == when, target))
            }
            JumpNull { when, path, target } => {
                let target = self.offset(target);
                self.read(path, move |cursor, _, value| cursor.jump_if(matches!(value, Value::Null) == when, target))
            }
            JumpZero { when, path, target } => {
                let target = self.offset(target);
                self.read(path, move |cursor, _, value| {
                    cursor.jump_if(matches!(value, Value::Int(0) | Value::Boolean(false)) == when, target)
                })
            }
            JumpVariant { when, path, variant, target } => {
                let target = self.offset(target);
                self.read(path, move |cursor, _, value| cursor.jump_if((variant_of(value) == variant) == when, target))
            }
            JumpEqual { when, path, other, target } => {
                let (other, target) = (self.slot(other), self.offset(target));
                self.read(path, move |cursor, frame, value| cursor.jump_if(are_equal(value, frame.slots.at(other)) == when, target))
            }
            JumpDead { entity, target } => {
                let (entity, target) = (self.slot(entity), self.offset(target));
                Op::heavy(move |cursor, frame| {
                    cursor.jump_if(!frame.game.is_alive(word::entity(frame.slots.at(entity))), target)
                })
            }
            Switch { path, table } => {
                let table = self.table(table);
                self.read(path, move |cursor, frame, value| cursor.jump(table.target(&frame.script.code, variant_of(value))))
            }
            Select { path, table, target } => {
                let (table, target) = (self.table(table), self.offset(target));
                self.find(path, move |cursor, frame, found| {
                    cursor.jump(found.map_or(target, |value| table.target(&frame.script.code, variant_of(value))))
                })
            }
            // The counter is in its range, so adding one overflows only where the range ends.
            Next { counter, end, target } => self.next(counter, end, target, |counter, end| counter.wrapping_add(1) < end),
            NextInclusive { counter, end, target } => self.next(counter, end, target, |counter, end| counter < end),
            Spend { account, amount } => spend(account, move |_| (0..1, amount)),
            SpendEach { account, amount, start, end } => {
                let (amount, start, end) = (self.room.source(amount), self.room.source(start), self.word::<i32>(end));
                spend(account, move |words| (start.get(words)..end.get(words), amount.get(words)))
            }
            SwapSelf { at } => Op::heavy(move |_, frame| {
                let other = word::optional_entity(frame.slot(at));
                *frame.slot(at) = frame.game.swap_entity(other).map_or(Value::Null, Value::Entity);
                Ok(())
            }),
            Call { call } => self.call(&self.function.calls[call as usize]),
            Return { from: None } => Op::plain_return(),
            Return { from: Some(from) } => Op::return_slot(self.slot(from)),
            ReturnWord { kind, from } => with_kind!(kind, T => Op::return_words(self.word::<T>(from))),
            Rethrow => Op::heavy(|_, _| Err(Trap::Rethrow)),
            BeginCleanup => Op::heavy(|_, frame| frame.begin_cleanup()),
            EndCleanup => Op::heavy(move |_, frame| frame.end_cleanup(line)),
            Report => Op::heavy(|_, frame| {
                frame.held.take().into_iter().for_each(|stop| frame.game.report(stop));
                Ok(())
            }),

            Load { kind, to, path } => with_kind!(kind, T => {
                let to = self.word(to);
                self.read(path, move |cursor, _, value| cursor.set(to, T::untag(value)))
            }),
            LoadAxis { kind, to, path, axis } => with_kind!(kind, T: Axis => {
                let to = self.word(to);
                self.read(path, move |cursor, _, vector| cursor.set(to, T::axes(vector)[usize::from(axis)]))
            }),
            LoadLength { to, path } => {
                let to = self.word(to);
                self.read(path, move |cursor, _, value| cursor.set(to, length(value)))
            }
            Store { kind, path, from } => with_kind!(kind, T => with_source!(self.room, from: T => {
                self.write(path, move |words, place| {
                    *T::within(place) = from.get(words);
                    Ok(())
                })
            })),
            StoreAxis { kind, path, axis, from } => with_kind!(kind, T: Axis => {
                let from = self.word(from);
                self.write(path, move |words, vector| {
                    T::axes_mut(vector)[usize::from(axis)] = words.get(from);
                    Ok(())
                })
            }),
            Increase { kind, path, by } => with_kind!(kind, T: Summand => with_source!(self.room, by: T => {
                self.write(path, move |words, place| Ok(T::within(place).add_to(by.get(words))?))
            })),
            IncreaseWrapping { path, by } => self.write(path, move |_, place| {
                let number = i32::within(place);
                *number = number.wrapping_add(by);
                Ok(())
            }),
            Copy { to, path } => self.fetch(path, [to], |value, [to]| word::copy(value, to)),
            Put { path, at } => self.exchange::<HEAVY, _, _>(path, [at], |_, place, [value]| {
                word::transfer(value, place);
                Ok(())
            }),
            Swap { path, at } => self.exchange::<LIGHT, _, _>(path, [at], |_, place, [value]| {
                swap(place, value);
                Ok(())
            }),
            Reach { path } => self.read(path, |_, _, _| Ok(())),
            Get { to, path, key } => self.fetch(path, [to, key], |map, [to, key]| entries::get(map, key, to)),
            SetEntry { path, key, at } => self.exchange::<HEAVY, _, _>(path, [key, at], |_, map, [key, value]| Ok(entries::set(map, key, value)?)),
            Mutate { change, path, at } => self.mutate(change, path, at),

            Tag { kind, to, from } => with_kind!(kind, T => with_source!(self.room, from: T => {
                let to = self.slot(to);
                Op::light(move |cursor, frame| frame.fill(to, |_| from.get(cursor.words).tag()))
            })),
            Untag { kind, to, at } => with_kind!(kind, T => {
                let (to, at) = (self.word(to), self.slot(at));
                Op::light(move |cursor, frame| cursor.set(to, T::untag(frame.slots.at(at))))
            }),
            UntagOr { kind, to, at, otherwise } => with_kind!(kind, T => {
                let (to, at, otherwise) = (self.word(to), self.slot(at), self.room.source(otherwise));
                Op::light(move |cursor, frame| match frame.slots.at(at) {
                    Value::Null => cursor.set(to, otherwise.get(cursor.words)),
                    value => cursor.set(to, T::untag(value)),
                })
            }),
            Take { to, at } => {
                let (to, at) = (self.slot(to), self.slot(at));
                Op::light(move |_, frame| frame.fill(to, |frame| take(frame.slots.at_mut(at))))
            }
            Clear { at, count: 1 } => {
                let at = self.slot(at);
                Op::heavy(move |_, frame| {
                    word::replace(frame.slots.at_mut(at), Value::Null);
                    Ok(())
                })
            }
            Clear { at, count } => Op::heavy(move |_, frame| {
                word::clear(&mut frame.slots[at.0 as usize..][..count as usize]);
                Ok(())
            }),
            SelfEntity { to } => {
                let to = self.slot(to);
                Op::light(move |_, frame| frame.fill(to, |frame| frame.game.entity().map_or(Value::Null, Value::Entity)))
            }
            Variant { variant, at, count } => Op::giving(self.slot(at), move |frame| {
                Ok(Value::Variant(variant, frame.drain(at, count as usize).collect()))
            }),
            Library { function, at, count } => self.library(function, at, count),
            Format { template, at } => Op::giving(self.slot(at), move |frame| frame.format(template, at).map(Value::Text)),
            View { filter, to } => Op::giving(self.slot(to), move |frame| Ok(queries::view(&mut frame.game, Filter(filter as usize)))),
            Member { to, list, index } => {
                let (list, index) = (self.slot(list), self.word(index));
                Op::giving(self.slot(to), move |frame| queries::member(frame.slots.at(list), frame.words.get(index)))
            }
            _ => Op::heavy(move |_, frame| Ok(frame.request(&instruction, line)?)),
        }
    }

    fn branch(&self, target: Label, test: impl Fn(Words) -> bool + Plain) -> Op {
        fn to(target: impl Target, test: impl Fn(Words) -> bool + Plain) -> Op {
            Op::light(move |cursor, frame| target.take_if(test(cursor.words), cursor, frame))
        }
        match self.round(target) {
            Some(round) => to(round, test),
            None => to(self.offset(target), test),
        }
    }

    #[rustfmt::skip]
    #[expect(clippy::neg_cmp_op_on_partial_ord, reason = "NaN is neither less nor more")]
    fn compare<T: Bits + PartialOrd>(&self, when: Outcomes, left: Word, right: Input, target: Label) -> Op {
        let left = self.word::<T>(left);
        macro_rules! one_of {
            ($($outcomes:ident $sign:tt),*) => {
                with_source!(self.room, right: T => match when {
                    $(Outcomes::$outcomes => self.branch(target, move |words| left.get(words) $sign right.get(words)),)*
                    _ => match when.opposite() {
                        $(Outcomes::$outcomes => self.branch(target, move |words| !(left.get(words) $sign right.get(words))),)*
                        _ => unreachable!("no operator is {when:?}"),
                    },
                })
            };
        }
        one_of!(LESS <, AT_MOST <=, EQUAL ==, AT_LEAST >=, GREATER >)
    }

    fn next(
        &self,
        counter: Word,
        end: Word,
        target: Label,
        goes_on: impl Fn(i32, i32) -> bool + Plain,
    ) -> Op {
        let (counter, end, target) = (self.word(counter), self.word(end), self.offset(target));
        Op::light(move |cursor, _| {
            let reached = cursor.words.get(counter);
            if !goes_on(reached, cursor.words.get(end)) {
                return Ok(());
            }
            cursor.words.set(counter, reached.wrapping_add(1));
            cursor.jump(target)
        })
    }
}

impl Frame<'_, '_> {
    /// Sets a slot in a light op, which cannot drop what it held.
    #[inline(always)]
    fn fill(&mut self, to: SlotAt, value: impl FnOnce(&mut Self) -> Value) -> Step {
        if word::owns_memory(self.slots.at(to)) {
            return Err(Trap::Occupied(to));
        }
        let value = value(self);
        std::mem::forget(std::mem::replace(self.slots.at_mut(to), value));
        Ok(())
    }
}

fn assign<T: Bits>(to: WordAt<T>, from: impl Source<Value = T>) -> Op {
    Op::light(move |cursor, _| cursor.set(to, from.get(cursor.words)))
}

/// `price` gives the rounds, and the amount for each.
fn spend(account: Account, price: impl Fn(Words) -> (Range<i32>, i32) + Plain) -> Op {
    macro_rules! pay {
        (|$game:ident, $rounds:pat_param, $amount:ident| $payment:expr) => {
            Op::light(move |cursor, frame| {
                let ($game, ($rounds, $amount)) = (&mut frame.game, price(cursor.words));
                Ok($payment?)
            })
        };
    }
    match account {
        Account::Round => pay!(|game, _, amount| game.round(amount)),
        Account::Steps => pay!(|game, rounds, amount| game.spend_each(rounds, amount)),
        Account::Moved => pay!(|game, rounds, amount| game.copy_each(rounds, amount)),
        Account::Kept => pay!(|game, rounds, amount| game.keep_each(rounds, amount)),
        Account::Accumulated => pay!(|game, rounds, amount| game.accumulate_each(rounds, amount)),
    }
}

#[inline(always)]
fn length(collection: &Value) -> i32 {
    #[inline(never)]
    fn other(collection: &Value) -> i32 {
        match collection {
            Value::Map(map) => map.count(),
            Value::Host(view) => queries::members(view).count(),
            _ => mistyped(),
        }
    }
    match collection {
        Value::List(list) => list.count(),
        Value::Text(text) => text.count(),
        _ => other(collection),
    }
}

#[inline(never)]
fn are_equal(one: &Value, other: &Value) -> bool {
    one == other
}
