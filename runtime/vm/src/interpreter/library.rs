//! The functions of values, and the methods that change a collection.

use std::convert::Infallible;
use std::mem::take;

use gamelang_builtins::{Builtin, Overload};
use gamelang_bytecode::{Library, PathId, Slot};
use gamelang_runtime::__private::{Value, infallible};
use gamelang_runtime::Cause;

use super::builtins::{MOST_ARGUMENTS, call};
use super::frame::{Fallible, Frame};
use super::operand::Operand;
use super::queries::members;
use super::word::{self, mistyped};

impl Frame<'_, '_> {
    #[inline(never)]
    pub(super) fn library(
        &mut self,
        function: Library,
        at: Slot,
        count: usize,
    ) -> Result<Value, Cause> {
        Ok(match function {
            Library::Builtin(function) => return self.builtin(function, at, count),
            Library::Null => Value::Null,
            Library::Record => Value::Record(self.drain(at, count).collect()),
            Library::List => Value::List(self.drain(at, count).collect()),
            Library::Map => {
                let mut parts = self.drain(at, count);
                Value::Map(std::iter::from_fn(|| parts.next().zip(parts.next())).collect())
            }
            _ => binary(function, self.operands(at)),
        })
    }

    #[inline(never)]
    pub(super) fn mutate(&mut self, method: Overload, path: PathId, at: Slot) -> Fallible {
        let (script, signature) = (self.script, method.signature());
        let mut arguments: [Value; MOST_ARGUMENTS] = match signature.parameters.len() {
            ..=MOST_ARGUMENTS => [take(self.slot(at)), Value::Null],
            _ => self.operands(at),
        };
        let result = if signature.uses_game {
            self.mutate_with_game(method, path, &mut arguments)?
        } else {
            self.write(path, |place| {
                call::<true>(
                    method,
                    script,
                    None,
                    [place].into_iter().chain(&mut arguments),
                )
            })??
        };
        *self.slot(at) = result;
        Ok(())
    }

    /// The collection leaves its place meanwhile, since that may be in the game.
    #[inline(never)]
    fn mutate_with_game(
        &mut self,
        method: Overload,
        path: PathId,
        arguments: &mut [Value],
    ) -> Fallible<Value> {
        let mut taken = self.write(path, take)?;
        let operands = [&mut taken].into_iter().chain(arguments);
        let result = call::<true>(method, self.script, Some(&mut self.game), operands);
        self.write(path, |place| *place = taken)?;
        Ok(result?)
    }

    #[inline(always)]
    fn builtin(&mut self, function: Overload, at: Slot, count: usize) -> Result<Value, Cause> {
        let operands = &mut self.slots[at.0 as usize..][..count];
        // Lowering leaves a query as a view only for these methods.
        let result = match (function.builtin, &*operands) {
            (Builtin::First, [Value::Host(view)]) => {
                Ok(members(view).first().copied().into_value())
            }
            (Builtin::Last, [Value::Host(view)]) => Ok(members(view).last().copied().into_value()),
            (Builtin::Pick, [Value::Host(view)]) => {
                Ok(members(view).pick(|| self.game.draw()).into_value())
            }
            (Builtin::Contains, [Value::Host(view), it]) => {
                Ok(members(view).contains(&word::entity(it)).into_value())
            }
            (Builtin::IndexOf, [Value::Host(view), it]) => {
                Ok(members(view).index_of(&word::entity(it)).into_value())
            }
            _ => call::<false>(
                function,
                self.script,
                Some(&mut self.game),
                operands.iter_mut(),
            ),
        };
        operands.fill_with(Value::default);
        result
    }
}

fn binary(function: Library, operands: [Value; 2]) -> Value {
    let found = match (function, &operands) {
        (Library::Order, [left, right]) => Some(Value::Int(left.cmp(right) as i32)),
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
