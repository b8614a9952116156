//! The instructions of one function, up to its next call or its end.

use std::mem::take;
use std::ops::Range;
use std::slice::Iter;

use gamelang_bytecode::{Account, Function, FunctionId, Instruction, Label, Slot, Word};
use gamelang_runtime::__private::prelude::*;
use gamelang_runtime::__private::{Filter, RowCache, Value};
use gamelang_runtime::Cause;

use super::queries;
use super::word::{self, Bits, mistyped};
use crate::fast_path::FastPath;
use crate::{Context, Script, Vm};

pub(super) struct Frame<'a, 'g> {
    pub(super) script: &'a Script,
    pub(super) function: &'a Function,
    pub(super) fast_paths: &'a [FastPath],
    pub(super) words: &'a mut [u64],
    pub(super) slots: &'a mut [Value],
    pub(super) game: RowCache<'a, 'g, Vm>,
    pub(super) entity: Option<EntityId>,
}

/// A fault's cause is boxed, so that results stay in the processor's registers.
pub(super) type Fallible<T = ()> = Result<T, Box<Cause>>;

/// Why a frame stops running.
pub(super) enum Exit {
    Call(u32),
    Word(u64),
    Value(Option<Slot>),
    Rethrow,
    Report,
}

impl<'a, 'g> Frame<'a, 'g> {
    #[inline(always)]
    pub(super) fn new(
        script: &'a Script,
        function: FunctionId,
        words: &'a mut [u64],
        slots: &'a mut [Value],
        game: &'a mut Context<'g>,
        entity: Option<EntityId>,
    ) -> Self {
        Self {
            script,
            function: script.module.function(function),
            fast_paths: &script.fast_paths[function.0 as usize],
            words,
            slots,
            game: RowCache::new(game, entity),
            entity,
        }
    }

    /// Goes on from `next`, and leaves that just past the last instruction that ran.
    #[inline(never)]
    pub(super) fn run(&mut self, next: &mut usize) -> Fallible<Exit> {
        let mut rest = self.function.code[*next..].iter();
        let exit = self.execute(&mut rest);
        *next = self.function.code.len() - rest.len();
        exit
    }

    #[inline(always)]
    pub(super) fn get<T: Bits>(&self, word: Word) -> T {
        T::of(self.words[word.0 as usize])
    }

    #[inline(always)]
    pub(super) fn set(&mut self, word: Word, value: impl Bits) {
        self.words[word.0 as usize] = value.bits();
    }

    #[inline(always)]
    pub(super) fn slot(&mut self, slot: Slot) -> &mut Value {
        &mut self.slots[slot.0 as usize]
    }

    /// Takes the values of the slots from `at` on.
    #[inline]
    pub(super) fn operands<const N: usize>(&mut self, at: Slot) -> [Value; N] {
        std::array::from_fn(|position| take(&mut self.slots[at.0 as usize + position]))
    }

    #[inline]
    pub(super) fn drain(&mut self, at: Slot, count: usize) -> impl Iterator<Item = Value> {
        self.slots[at.0 as usize..][..count].iter_mut().map(take)
    }

    #[inline(always)]
    #[rustfmt::skip]
    fn execute(&mut self, rest: &mut Iter<'a, Instruction>) -> Fallible<Exit> {
        use Instruction::*;
        let function = self.function;
        loop {
            let instruction = rest.next().expect("a function ends in a return");
            let mut jump_if = |holds: bool, target: Label| {
                if holds {
                    *rest = function.code[target.0 as usize..].iter();
                }
            };
            match *instruction {
                Set { to, bits, .. } => self.set(to, bits),
                Move { to, from } => self.set(to, self.get::<u64>(from)),
                AddInt { to, left, right } => self.set(to, maths::add(self.get(left), self.get(right))?),
                SubtractInt { to, left, right } => self.set(to, maths::subtract(self.get(left), self.get(right))?),
                MultiplyInt { to, left, right } => self.set(to, maths::multiply(self.get(left), self.get(right))?),
                AddIntConstant { to, left, right } => self.set(to, maths::add(self.get(left), right)?),
                AddFloat { to, left, right } => self.combine(to, left, right, |a: f32, b: f32| a + b),
                SubtractFloat { to, left, right } => self.combine(to, left, right, |a: f32, b: f32| a - b),
                MultiplyFloat { to, left, right } => self.combine(to, left, right, |a: f32, b: f32| a * b),
                DivideFloat { to, left, right } => self.combine(to, left, right, |a: f32, b: f32| a / b),
                AddFloatConstant { to, left, right } => self.set(to, self.get::<f32>(left) + right),
                MultiplyFloatConstant { to, left, right } => self.set(to, self.get::<f32>(left) * right),
                DivideFloatConstant { to, left, right } => self.set(to, self.get::<f32>(left) / right),
                ScaleIntConstant { to, left, right } => self.set(to, maths::float(self.get(left)) * right),
                AddVec2 { to, left, right } => self.combine(to, left, right, |a: Vec2, b: Vec2| a + b),
                SubtractVec2 { to, left, right } => self.combine(to, left, right, |a: Vec2, b: Vec2| a - b),
                ScaleVec2 { to, left, right } => self.combine(to, left, right, |a: Vec2, b: f32| a * b),
                ScaleVec2Constant { to, left, right } => self.set(to, self.get::<Vec2>(left) * right),
                MakeVec2 { to, left, right } => self.combine(to, left, right, Vec2::new),
                Axis { to, from, axis } => self.set(to, f32::of(self.get::<u64>(from) >> (32 * axis))),
                Maths { function, to, left, right } => self.maths(function, to, left, right)?,

                Jump { target } => jump_if(true, target),
                JumpInt { when, left, right, target } => jump_if(when.holds::<i32>(self.get(left), self.get(right)), target),
                JumpIntConstant { when, left, right, target } => jump_if(when.holds(self.get(left), right), target),
                JumpFloat { when, left, right, target } => jump_if(when.holds::<f32>(self.get(left), self.get(right)), target),
                JumpFloatConstant { when, left, right, target } => jump_if(when.holds(self.get(left), right), target),
                JumpFound { when, path, target } => jump_if(self.find(path).is_some() == when, target),
                JumpNull { when, path, target } => jump_if(matches!(self.read(path)?, Value::Null) == when, target),
                JumpZero { when, path, target } => {
                    jump_if(matches!(self.read(path)?, Value::Int(0) | Value::Boolean(false)) == when, target);
                }
                JumpUnlessVariant { path, variant, target } => jump_if(variant_of(self.read(path)?) != variant, target),
                Switch { path, table } => {
                    jump_if(true, function.tables[table as usize][variant_of(self.read(path)?) as usize]);
                }
                Select { path, table, target } => {
                    let targets = &function.tables[table as usize];
                    jump_if(true, self.find(path).map_or(target, |found| targets[variant_of(found) as usize]));
                }
                Next { counter, last, target } => {
                    let reached: i32 = self.get(counter);
                    if reached < self.get(last) {
                        self.set(counter, reached + 1);
                        jump_if(true, target);
                    }
                }
                Spend { account, amount } => self.spend(account, 0..1, amount)?,
                SpendEach { account, amount, start, end } => self.spend(account, self.get(start)..self.get(end), self.get(amount))?,
                Call { call } => return Ok(Exit::Call(call)),
                Return { from } => return Ok(Exit::Value(from)),
                ReturnWord { from } => return Ok(Exit::Word(self.get(from))),
                Rethrow => return Ok(Exit::Rethrow),
                Report => return Ok(Exit::Report),

                Load { to, path } => self.set(to, word::untag(self.read(path)?)),
                LoadAxis { to, path, axis } => self.set(to, word::load_axis(self.read(path)?, axis)),
                LoadLength { to, path } => {
                    let length = match self.read(path)? {
                        Value::List(list) => list.count(),
                        Value::Map(map) => map.count(),
                        Value::Text(text) => text.count(),
                        Value::Host(view) => queries::members(view).count(),
                        _ => mistyped(),
                    };
                    self.set(to, length);
                }
                Store { kind, path, from } => {
                    let bits = self.get(from);
                    self.write(path, |place| match place {
                        Value::Int(number) => *number = Bits::of(bits),
                        Value::Float(number) => *number = Bits::of(bits),
                        Value::Vec2(vector) => *vector = Bits::of(bits),
                        _ => *place = word::tag(kind, bits),
                    })?;
                }
                StoreAxis { path, axis, from } => {
                    let along = self.get(from);
                    self.write(path, |place| word::store_axis(place, axis, along))?;
                }
                Increase { path, from } => {
                    let bits = self.get(from);
                    self.write(path, |place| -> Fallible {
                        match place {
                            Value::Int(number) => number.increase(Bits::of(bits))?,
                            Value::Float(number) => *number += f32::of(bits),
                            Value::Vec2(vector) => *vector += Vec2::of(bits),
                            _ => mistyped(),
                        }
                        Ok(())
                    })??;
                }
                IncreaseInt { path, by } => self.write(path, |place| match place {
                    Value::Int(number) => number.increase(by).map_err(Box::new),
                    _ => mistyped(),
                })??,
                IncreaseWrapping { path, by } => self.write(path, |place| match place {
                    Value::Int(number) => *number = number.wrapping_add(by),
                    _ => mistyped(),
                })?,

                Tag { kind, to, from } => *self.slot(to) = word::tag(kind, self.get(from)),
                Untag { to, at } => self.set(to, word::untag(&self.slots[at.0 as usize])),
                _ => self.on_slots(instruction, function.code.len() - rest.len() - 1)?,
            }
        }
    }

    /// These clone and drop values. Inside the loop, their code would slow the others down.
    #[inline(never)]
    #[rustfmt::skip]
    fn on_slots(&mut self, instruction: &Instruction, position: usize) -> Fallible {
        use Instruction::*;
        match *instruction {
            Copy { to, path } => *self.slot(to) = self.read(path)?.clone(),
            Put { path, at } => {
                let value = take(self.slot(at));
                self.write(path, |place| *place = value)?;
            }
            Vacate { path } => self.write(path, |place| *place = Value::Null)?,
            Mutate { change, path, at } => self.mutate(change, path, at)?,
            Take { to, at } => *self.slot(to) = take(self.slot(at)),
            Clear { at, count } => self.drain(at, count as usize).for_each(drop),
            View { filter, to } => *self.slot(to) = queries::view(&mut self.game, Filter(filter as usize)),
            Member { to, list, index } => *self.slot(to) = queries::member(&self.slots[list.0 as usize], self.get(index))?,
            SelfEntity { to } => *self.slot(to) = self.entity.map_or(Value::Null, Value::Entity),
            Variant { variant, at, count } => {
                *self.slot(at) = Value::Variant(variant, self.drain(at, count as usize).collect());
            }
            Library { function, at, count } => *self.slot(at) = self.library(function, at, count as usize)?,
            Format { template, at } => *self.slot(at) = Value::Text(self.format(template, at)?),
            _ => self.request(instruction, self.function.lines[position])?,
        }
        Ok(())
    }

    #[inline(always)]
    fn spend(&mut self, account: Account, rounds: Range<i32>, amount: i32) -> Result<(), Cause> {
        match account {
            Account::Round => self.game.round(amount),
            Account::Steps => self.game.spend_each(rounds, amount),
            Account::Moved => self.game.copy_each(rounds, amount),
            Account::Kept => self.game.keep_each(rounds, amount),
            Account::Accumulated => self.game.accumulate_each(rounds, amount),
        }
    }

    #[inline(always)]
    fn combine<A: Bits, B: Bits, T: Bits>(
        &mut self,
        to: Word,
        left: Word,
        right: Word,
        operation: impl FnOnce(A, B) -> T,
    ) {
        self.set(to, operation(self.get(left), self.get(right)));
    }
}

#[inline(always)]
fn variant_of(value: &Value) -> u32 {
    match value {
        Value::Variant(variant, _) => *variant,
        _ => mistyped(),
    }
}
