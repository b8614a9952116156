//! The instructions of one function, up to its next call or its end.

use std::mem::take;

use gamelang::bytecode::{Function, Instruction, Slot, Word};
use gamelang_runtime::__private::{Seat, Value};
use gamelang_runtime::{Cause, EntityId, Vec2};

use super::word::{self, Bits, mistyped};
use crate::{Context, Script};

pub(super) struct Frame<'a, 'g> {
    pub(super) script: &'a Script,
    pub(super) function: &'a Function,
    pub(super) words: &'a mut [u64],
    pub(super) slots: &'a mut [Value],
    pub(super) game: &'a mut Context<'g>,
    pub(super) entity: Option<EntityId>,
    /// That of `entity`.
    pub(super) seat: Option<Seat>,
}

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
        function: &'a Function,
        words: &'a mut [u64],
        slots: &'a mut [Value],
        game: &'a mut Context<'g>,
        entity: Option<EntityId>,
    ) -> Self {
        Self {
            seat: entity.and_then(|entity| game.seat(entity)),
            script,
            function,
            words,
            slots,
            game,
            entity,
        }
    }

    /// Goes on from `next`, and leaves that just past the last instruction that ran.
    #[inline(always)]
    pub(super) fn run(&mut self, next: &mut usize) -> Result<Exit, Cause> {
        let code = &self.function.code[..];
        loop {
            let instruction = &code[*next];
            *next += 1;
            if let Some(exit) = self.execute(instruction, next)? {
                return Ok(exit);
            }
        }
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
    fn execute(&mut self, instruction: &Instruction, next: &mut usize) -> Result<Option<Exit>, Cause> {
        use Instruction::*;
        let position = *next - 1;
        let mut jump_if = |holds: bool, target: gamelang::bytecode::Label| {
            if holds {
                *next = target.0 as usize;
            }
        };
        match *instruction {
            Set { to, bits, .. } => self.set(to, bits),
            Move { to, from } => self.set(to, self.get::<u64>(from)),
            AddInt { to, left, right } => self.combine(to, left, right, i32::wrapping_add),
            SubtractInt { to, left, right } => self.combine(to, left, right, i32::wrapping_sub),
            MultiplyInt { to, left, right } => self.combine(to, left, right, i32::wrapping_mul),
            AddIntConstant { to, left, right } => self.set(to, self.get::<i32>(left).wrapping_add(right)),
            AddFloat { to, left, right } => self.combine(to, left, right, |a: f32, b: f32| a + b),
            SubtractFloat { to, left, right } => self.combine(to, left, right, |a: f32, b: f32| a - b),
            MultiplyFloat { to, left, right } => self.combine(to, left, right, |a: f32, b: f32| a * b),
            DivideFloat { to, left, right } => self.combine(to, left, right, |a: f32, b: f32| a / b),
            AddFloatConstant { to, left, right } => self.set(to, self.get::<f32>(left) + right),
            MultiplyFloatConstant { to, left, right } => self.set(to, self.get::<f32>(left) * right),
            DivideFloatConstant { to, left, right } => self.set(to, self.get::<f32>(left) / right),
            AddVec2 { to, left, right } => self.combine(to, left, right, |a: Vec2, b: Vec2| a + b),
            SubtractVec2 { to, left, right } => self.combine(to, left, right, |a: Vec2, b: Vec2| a - b),
            ScaleVec2 { to, left, right } => self.combine(to, left, right, |a: Vec2, b: f32| a * b),
            MakeVec2 { to, left, right } => self.combine(to, left, right, Vec2::new),
            Axis { to, from, axis } => self.set(to, f32::of(self.get::<u64>(from) >> (32 * axis))),
            Maths { function, to, left, right } => self.maths(function, to, left, right)?,
            Action { reading, to, action, right } => self.action(reading, to, action, right)?,

            Jump { target } => jump_if(true, target),
            JumpInt { when, left, right, target } => jump_if(when.holds::<i32>(self.get(left), self.get(right)), target),
            JumpIntConstant { when, left, right, target } => jump_if(when.holds(self.get(left), right), target),
            JumpFloat { when, left, right, target } => jump_if(when.holds::<f32>(self.get(left), self.get(right)), target),
            JumpFloatConstant { when, left, right, target } => jump_if(when.holds(self.get(left), right), target),
            JumpFound { when, path, target } => jump_if(self.find(path).is_some() == when, target),
            JumpNull { when, path, target } => jump_if(matches!(self.read(path)?, Value::Null) == when, target),
            JumpUnlessVariant { path, variant, target } => jump_if(variant_of(self.read(path)?) != variant, target),
            Switch { path, table } => {
                jump_if(true, self.function.tables[table as usize][variant_of(self.read(path)?) as usize]);
            }
            Next { counter, last, target } => {
                let reached: i32 = self.get(counter);
                if reached < self.get(last) {
                    self.set(counter, reached + 1);
                    jump_if(true, target);
                }
            }
            BurnFuel => self.game.burn_fuel()?,
            Call { call } => return Ok(Some(Exit::Call(call))),
            Return { from } => return Ok(Some(Exit::Value(from))),
            ReturnWord { from } => return Ok(Some(Exit::Word(self.get(from)))),
            Rethrow => return Ok(Some(Exit::Rethrow)),
            Report => return Ok(Some(Exit::Report)),

            Load { to, path } => self.set(to, word::untag(self.read(path)?)),
            LoadAxis { to, path, axis } => {
                let along = match self.read(path)? {
                    Value::Vec2(vector) => vector[axis.into()],
                    Value::Vec3(vector) => vector[axis.into()],
                    _ => mistyped(),
                };
                self.set(to, along);
            }
            LoadLength { to, path } => {
                let length = match self.read(path)? {
                    Value::List(list) => list.count(),
                    Value::Map(map) => map.count(),
                    Value::Text(text) => text.count(),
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
                self.write(path, |place| match place {
                    Value::Vec2(vector) => vector[axis.into()] = along,
                    Value::Vec3(vector) => vector[axis.into()] = along,
                    _ => mistyped(),
                })?;
            }
            Increase { path, from } => {
                let bits = self.get(from);
                self.write(path, |place| match place {
                    Value::Int(number) => *number = number.wrapping_add(Bits::of(bits)),
                    Value::Float(number) => *number += f32::of(bits),
                    Value::Vec2(vector) => *vector += Vec2::of(bits),
                    _ => mistyped(),
                })?;
            }
            IncreaseInt { path, by } => self.write(path, |place| match place {
                Value::Int(number) => *number = number.wrapping_add(by),
                _ => mistyped(),
            })?,
            Copy { to, path } => *self.slot(to) = self.read(path)?.clone(),
            Put { path, at } => {
                let value = take(self.slot(at));
                self.write(path, |place| *place = value)?;
            }
            Vacate { path } => self.write(path, |place| *place = Value::Null)?,
            Mutate { change, path, at } => self.mutate(change, path, at)?,

            Tag { kind, to, from } => *self.slot(to) = word::tag(kind, self.get(from)),
            Untag { to, at } => self.set(to, word::untag(&self.slots[at.0 as usize])),
            Take { to, at } => *self.slot(to) = take(self.slot(at)),
            Clear { at, count } => self.drain(at, count as usize).for_each(drop),
            SelfEntity { to } => *self.slot(to) = self.entity.map_or(Value::Null, Value::Entity),
            Variant { variant, at, count } => {
                *self.slot(at) = Value::Variant(variant, self.drain(at, count as usize).collect());
            }
            Library { function, at, count } => *self.slot(at) = self.library(function, at, count as usize)?,
            Format { template, at } => *self.slot(at) = Value::Text(self.format(template, at)?),
            _ => self.request(instruction, self.function.lines[position])?,
        }
        Ok(None)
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
