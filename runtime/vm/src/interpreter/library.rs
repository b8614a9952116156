//! The functions of values, and the methods that change a collection.

use std::convert::Infallible;
use std::mem::take;

use gamelang_builtins::{Builtin, Overload};
use gamelang_bytecode::{Library, PathId, Slot};
use gamelang_runtime::__private::{Value, infallible};
use gamelang_runtime::values::SortKey;

use super::builtins::{OnValues, on_values};
use super::linker::Linker;
use super::operand::Operand;
use super::queries::members;
use super::threading::HEAVY;
use super::word::{self, mistyped};
use super::{Fallible, Frame, Op};

impl Linker<'_> {
    pub(super) fn library(&self, function: Library, at: Slot, count: u32) -> Op {
        let (to, count) = (self.slot(at), count as usize);
        match function {
            Library::Builtin(function) => {
                let call = on_values(function);
                Op::heavy(move |_, frame| Ok(frame.builtin(function.builtin, call, at, count)?))
            }
            Library::Null => Op::giving(to, |_| Ok(Value::Null)),
            Library::Record => Op::giving(to, move |frame| {
                Ok(Value::Record(frame.drain(at, count).collect()))
            }),
            Library::List => Op::giving(to, move |frame| {
                Ok(Value::List(frame.drain(at, count).collect()))
            }),
            Library::Map => Op::giving(to, move |frame| {
                let mut parts = frame.drain(at, count);
                Ok(Value::Map(
                    std::iter::from_fn(|| parts.next().zip(parts.next())).collect(),
                ))
            }),
            _ => Op::giving(to, move |frame| Ok(binary(function, frame.operands(at)))),
        }
    }

    pub(super) fn mutate(&self, method: Overload, path: PathId, at: Slot) -> Op {
        let (call, signature) = (on_values(method), method.signature());
        // The result needs a slot too.
        let count = (signature.parameters.len() - 1).max(1);
        if signature.uses_game || count > 1 {
            return Op::heavy(move |_, frame| Ok(frame.mutate_apart(call, path, at, count)?));
        }
        self.exchange::<HEAVY, _, _>(path, [at], move |script, place, [slot]| {
            Ok(call(script, None, Some(place), std::slice::from_mut(slot))?)
        })
    }
}

impl Frame<'_, '_> {
    /// The collection leaves its place meanwhile, which may be in the game or among the slots.
    fn mutate_apart(&mut self, call: OnValues, path: PathId, at: Slot, count: usize) -> Fallible {
        let mut taken = self.write(path, take)?;
        let slots = &mut self.slots[at.0 as usize..][..count];
        let outcome = call(self.script, Some(&mut self.game), Some(&mut taken), slots);
        self.write(path, |place| *place = taken)?;
        outcome
    }

    #[inline(always)]
    fn builtin(&mut self, builtin: Builtin, call: OnValues, at: Slot, count: usize) -> Fallible {
        let operands = &mut self.slots[at.0 as usize..][..count.max(1)];
        // Lowering leaves a query as a view only for these methods.
        let result = match (&*operands, builtin) {
            ([Value::Host(view)], Builtin::First) => members(view).first().copied().into_value(),
            ([Value::Host(view)], Builtin::Last) => members(view).last().copied().into_value(),
            ([Value::Host(view)], Builtin::Pick) => {
                members(view).pick(|| self.game.draw()).into_value()
            }
            ([Value::Host(view), it], Builtin::Contains) => {
                members(view).contains(&word::entity(it)).into_value()
            }
            ([Value::Host(view), it], Builtin::IndexOf) => {
                members(view).index_of(&word::entity(it)).into_value()
            }
            _ => return call(self.script, Some(&mut self.game), None, operands),
        };
        operands[0] = result;
        Ok(())
    }
}

fn binary(function: Library, operands: [Value; 2]) -> Value {
    let found = match (function, &operands) {
        (Library::Order, [left, right]) => Some(Value::Float(
            left.compare(right)
                .map_or(f32::NAN, |it| f32::from(it as i8)),
        )),
        (Library::KeyAfter, [Value::Map(map), Value::Null]) => map.keys().next().cloned(),
        (Library::KeyAfter, [Value::Map(map), key]) => map.key_after(key).cloned(),
        (_, [Value::List(list), Value::List(keys)]) => {
            let mut keys = keys.iter();
            let key = |_: &Value| Ok::<_, Infallible>(keys.next().unwrap_or_else(|| mistyped()));
            match function {
                Library::SortedBy => Some(Value::List(infallible(list.sorted_by_rule(key)))),
                Library::MinBy => infallible(list.min_by(key)),
                _ => infallible(list.max_by(key)),
            }
        }
        _ => mistyped(),
    };
    found.unwrap_or_default()
}
