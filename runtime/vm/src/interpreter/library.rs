//! The functions of values, and the methods that change a collection.

use std::cmp::Ordering;
use std::convert::Infallible;

use gamelang_bytecode::{Change, Library, Mutation, PathId, Slot};
use gamelang_runtime::__private::{Data, Value, infallible, vector};
use gamelang_runtime::values::SortKey;
use gamelang_runtime::{Cause, Direction, List, Vec3};

use super::frame::{Fallible, Frame};
use super::queries::members;
use super::word::{self, mistyped};
use crate::Vm;

impl Frame<'_, '_> {
    #[inline(never)]
    pub(super) fn library(
        &mut self,
        function: Library,
        at: Slot,
        count: usize,
    ) -> Result<Value, Cause> {
        Ok(match (function, count) {
            (Library::Null, _) => Value::Null,
            (Library::Record, _) => Value::Record(self.drain(at, count).collect()),
            (Library::List, _) => Value::List(self.drain(at, count).collect()),
            (Library::Map, _) => {
                let mut parts = self.drain(at, count);
                Value::Map(std::iter::from_fn(|| parts.next().zip(parts.next())).collect())
            }
            (Library::KeyboardText, _) => Value::Text(self.game.input().text()),
            (Library::Addressee, _) => self.game.addressee().map_or(Value::Null, Value::Entity),
            (_, 1) => {
                let [only] = self.operands(at);
                self.unary(function, only)
            }
            (_, 2) => binary(function, self.operands(at))?,
            _ => ternary(function, self.operands(at))?,
        })
    }

    #[inline(never)]
    pub(super) fn mutate(&mut self, change: Change, path: PathId, at: Slot) -> Fallible {
        let [first, second] = match change {
            Change::Method(Mutation::Shuffle) => return self.shuffle(path),
            Change::Method(Mutation::Insert) | Change::SetEntry => self.operands(at),
            _ => [std::mem::take(self.slot(at)), Value::Null],
        };
        *self.slot(at) = self.write(path, |place| apply(change, place, first, second))??;
        Ok(())
    }

    fn unary(&mut self, function: Library, value: Value) -> Value {
        match (function, value) {
            (Library::Negate, Value::Vec3(v)) => Value::Vec3(-v),
            (Library::Length, Value::Vec3(v)) => Value::Float(vector::length(v)),
            (Library::LengthSquared, Value::Vec3(v)) => Value::Float(vector::length_squared(v)),
            (Library::Normalized, Value::Vec3(v)) => Value::Vec3(vector::normalized(v)),
            (Library::Direction, Value::Int(variant)) => Value::variant(variant as u32, &[]),
            (Library::DirectionVector, direction) => {
                let direction: Option<Direction> = Data::<Vm>::from_value(&direction);
                Value::Vec2(direction.unwrap_or_default().vector())
            }
            (Library::Chars, Value::Text(text)) => texts(text.characters()),
            (Library::First, Value::List(list)) => list.first().cloned().unwrap_or_default(),
            (Library::Last, Value::List(list)) => list.last().cloned().unwrap_or_default(),
            (Library::Keys, Value::Map(map)) => Value::List(map.key_list()),
            (Library::Values, Value::Map(map)) => Value::List(map.value_list()),
            (Library::Pick, Value::List(list)) => {
                list.pick(|| self.game.draw()).unwrap_or_default()
            }
            (Library::First | Library::Last | Library::Pick, Value::Host(view)) => {
                let found = match function {
                    Library::First => members(&view).first().copied(),
                    Library::Last => members(&view).last().copied(),
                    _ => members(&view).pick(|| self.game.draw()),
                };
                found.map_or(Value::Null, Value::Entity)
            }
            (Library::StartQueued, Value::Entity(entity)) => {
                Value::Boolean(self.game.is_start_queued(entity))
            }
            (Library::Alive, Value::Entity(entity)) => Value::Boolean(self.game.is_alive(entity)),
            (Library::ForgetGone, handle) => {
                (self.game.unless_gone(word::optional_entity(&handle)))
                    .map_or(Value::Null, Value::Entity)
            }
            _ => mistyped(),
        }
    }

    /// The list leaves its place meanwhile, since drawing needs the game.
    fn shuffle(&mut self, path: PathId) -> Fallible {
        let Value::List(mut list) = self.write(path, std::mem::take)? else {
            mistyped()
        };
        list.shuffle(|| self.game.draw());
        self.write(path, |place| *place = Value::List(list))
    }
}

#[rustfmt::skip]
fn binary(function: Library, [left, right]: [Value; 2]) -> Result<Value, Cause> {
    use Value::{Boolean, Entity, Float, Host, Int, Map, Text, Vec3};
    Ok(match (function, left, right) {
        (Library::Equal, left, right) => Boolean(left == right),
        (Library::Order, left, right) => Int(left.cmp(&right) as i32),
        (Library::Add, Text(text), Text(other)) => Text(text.plus(&other)?),
        (Library::Add, Value::List(list), Value::List(other)) => Value::List(list.plus(&other)?),
        (Library::Add, Vec3(u), Vec3(v)) => Vec3(u + v),
        (Library::Subtract, Vec3(u), Vec3(v)) => Vec3(u - v),
        (Library::Multiply, Vec3(u), Vec3(v)) => Vec3(u * v),
        (Library::Multiply, Vec3(v), Float(x)) | (Library::Multiply, Float(x), Vec3(v)) => Vec3(v * x),
        (Library::Divide, Vec3(u), Vec3(v)) => Vec3(u / v),
        (Library::Divide, Vec3(v), Float(x)) => Vec3(v / x),
        (Library::Divide, Float(x), Vec3(v)) => Vec3(x / v),
        (Library::Limited, Vec3(v), Float(limit)) => Vec3(vector::limited(v, limit)),
        (Library::Distance, Vec3(u), Vec3(v)) => Float(vector::distance(u, v)),
        (Library::Dot, Vec3(u), Vec3(v)) => Float(vector::dot(u, v)),
        (Library::Cross, Vec3(u), Vec3(v)) => Vec3(vector::cross(u, v)),
        (Library::Repeat, value, Int(length)) => Value::List(List::filled(value, length)?),
        (Library::Contains, Text(text), Text(part)) => Boolean(text.contains(part.as_str())),
        (Library::Contains, Value::List(list), value) => Boolean(list.contains(&value)),
        (Library::Contains, Host(view), Entity(entity)) => Boolean(members(&view).contains(&entity)),
        (Library::Contains, Map(map), key) => Boolean(map.contains_key(&key)),
        (Library::Split, Text(text), Text(separator)) => texts(text.pieces(&separator)?),
        (Library::StartsWith, Text(text), Text(start)) => Boolean(text.starts_with(start.as_str())),
        (Library::IndexOf, Value::List(list), value) => list.index_of(&value).map_or(Value::Null, Int),
        (Library::IndexOf, Host(view), Entity(entity)) => members(&view).index_of(&entity).map_or(Value::Null, Int),
        (Library::KeyAfter, Map(map), Value::Null) => map.keys().next().cloned().unwrap_or_default(),
        (Library::KeyAfter, Map(map), key) => map.key_after(&key).cloned().unwrap_or_default(),
        (Library::Get, Map(map), key) => map.get(&key).cloned().unwrap_or_default(),
        (_, Value::List(list), Value::List(keys)) => by_keys(function, &list, &keys),
        _ => mistyped(),
    })
}

#[rustfmt::skip]
fn ternary(function: Library, operands: [Value; 3]) -> Result<Value, Cause> {
    use Value::{Float, Int, Text};
    Ok(match (function, operands) {
        (Library::Vec3, [Float(x), Float(y), Float(z)]) => Value::Vec3(Vec3::new(x, y, z)),
        (Library::Lerp, [Value::Vec3(u), Value::Vec3(v), Float(t)]) => Value::Vec3(vector::lerp(u, v, t)),
        (Library::MoveToward, [Value::Vec3(u), Value::Vec3(v), Float(step)]) => Value::Vec3(vector::move_toward(u, v, step)),
        (Library::Slice, [Text(text), Int(start), Int(end)]) => Text(text.slice(start, end)?),
        (Library::Slice, [Value::List(list), Int(start), Int(end)]) => Value::List(list.slice(start, end)?),
        _ => mistyped(),
    })
}

fn by_keys(function: Library, list: &List<Value>, keys: &[Value]) -> Value {
    let mut keys = keys.iter();
    let key = |_: &Value| Ok::<_, Infallible>(Key(keys.next().unwrap_or_else(|| mistyped())));
    match function {
        Library::SortedBy => Value::List(infallible(list.sorted_by_rule(key))),
        Library::MinBy => infallible(list.min_by(key)).unwrap_or_default(),
        Library::MaxBy => infallible(list.max_by(key)).unwrap_or_default(),
        _ => mistyped(),
    }
}

/// Gives the method's result, or null.
fn apply(change: Change, place: &mut Value, first: Value, second: Value) -> Result<Value, Cause> {
    let method = match (change, &mut *place, &first) {
        (Change::Method(method), ..) => method,
        (Change::Append, Value::Text(text), Value::Text(other)) => {
            return text.append(other).map(|()| Value::Null);
        }
        (Change::Append, Value::List(list), Value::List(other)) => {
            return list.append(other).map(|()| Value::Null);
        }
        (Change::SetEntry, Value::Map(map), _) => {
            return map.set(first, second).map(|()| Value::Null);
        }
        _ => mistyped(),
    };
    match (method, place, first) {
        (Mutation::Pop, Value::List(list), _) => return Ok(list.pop().unwrap_or_default()),
        (Mutation::RemoveAt, Value::List(list), Value::Int(index)) => return list.remove_at(index),
        (Mutation::RemoveKey, Value::Map(map), key) => {
            return Ok(map.remove(&key).unwrap_or_default());
        }
        (Mutation::Push, Value::List(list), value) => list.push(value)?,
        (Mutation::Insert, Value::List(list), Value::Int(index)) => list.insert(index, second)?,
        (Mutation::Clear, Value::List(list), _) => list.clear(),
        (Mutation::Clear, Value::Map(map), _) => map.clear(),
        (Mutation::Reverse, Value::List(list), _) => list.reverse(),
        (Mutation::Sort, Value::List(list), _) => {
            (list.make_mut()).sort_by(|one, other| Key(one).order(&Key(other)));
        }
        _ => mistyped(),
    }
    Ok(Value::Null)
}

fn texts(texts: List<gamelang_runtime::Text>) -> Value {
    Value::List(texts.into_iter().map(Value::Text).collect())
}

/// A `Float`, or anything that could be a map's key.
struct Key<'a>(&'a Value);

impl SortKey for Key<'_> {
    fn order(&self, other: &Self) -> Ordering {
        match (self.0, other.0) {
            (Value::Float(one), Value::Float(other)) => one.order(other),
            (one, other) => one.cmp(other),
        }
    }

    fn is_unordered(&self) -> bool {
        matches!(self.0, Value::Float(number) if number.is_nan())
    }
}
