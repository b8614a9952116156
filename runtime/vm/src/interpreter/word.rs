//! Between the bare bits in words, what they stand for, and values with their tags.

use std::mem;

use gamelang_runtime::__private::Value;
use gamelang_runtime::values::Arithmetic;
use gamelang_runtime::{Cause, EntityId, Vec2, Vec3};

/// A type that is kept in words.
pub(super) trait Bits: Copy + Send + Sync + 'static {
    /// How many of the three count.
    const WIDTH: u32 = 1;
    const IS_FLOAT: bool = false;

    fn of(bits: &[u32; 3]) -> Self;
    fn bits(self) -> [u32; 3];
}

/// One that a value can hold too.
pub(super) trait Tagged: Bits {
    fn tag(self) -> Value;
    fn untag(value: &Value) -> Self;
    fn within(value: &mut Value) -> &mut Self;
}

/// One that has a `+=`.
pub(super) trait Summand {
    fn add_to(&mut self, amount: Self) -> Result<(), Cause>;
}

/// Evaluates the expression with `$type` as the Rust type of the kind.
macro_rules! with_kind {
    ($kind:expr, $type:ident => $then:expr) => {
        with_kind!($kind, $type, [Int i32, Float f32, Boolean bool, Vec2 gamelang_runtime::Vec2, Vec3 gamelang_runtime::Vec3] $then)
    };
    ($kind:expr, $type:ident: Summand => $then:expr) => {
        with_kind!($kind, $type, [Int i32, Float f32, Vec2 gamelang_runtime::Vec2, Vec3 gamelang_runtime::Vec3] $then)
    };
    ($kind:expr, $type:ident, [$($name:ident $rust:ty),*] $then:expr) => {
        match $kind {
            $(gamelang_bytecode::Kind::$name => {
                type $type = $rust;
                $then
            })*
            #[allow(unreachable_patterns, reason = "the list may be whole")]
            other => unreachable!("the instruction takes no {other:?}"),
        }
    };
}

pub(super) use with_kind;

macro_rules! bits {
    ($($ty:ty $([$fact:ident: $of_type:ty = $value:literal])?: |$bits:ident| $of:expr, |$own:ident| $into:expr;)*) => {$(
        impl Bits for $ty {
            $(const $fact: $of_type = $value;)?

            #[inline(always)]
            fn of($bits: &[u32; 3]) -> Self {
                $of
            }

            #[inline(always)]
            fn bits(self) -> [u32; 3] {
                let $own = self;
                $into
            }
        }
    )*};
}

bits! {
    i32: |bits| bits[0] as i32, |own| [own as u32, 0, 0];
    f32[IS_FLOAT: bool = true]: |bits| f32::from_bits(bits[0]), |own| [own.to_bits(), 0, 0];
    bool: |bits| bits[0] != 0, |own| [own as u32, 0, 0];
    // An action's position in the table of input.
    usize: |bits| bits[0] as usize, |own| [own as u32, 0, 0];
    Vec2[WIDTH: u32 = 2]:
        |bits| Vec2::new(f32::from_bits(bits[0]), f32::from_bits(bits[1])),
        |own| [own.x.to_bits(), own.y.to_bits(), 0];
    Vec3[WIDTH: u32 = 3]:
        |bits| Vec3::new(f32::from_bits(bits[0]), f32::from_bits(bits[1]), f32::from_bits(bits[2])),
        |own| [own.x.to_bits(), own.y.to_bits(), own.z.to_bits()];
}

macro_rules! tagged {
    ($($variant:ident: $ty:ty),*) => {$(
        impl Tagged for $ty {
            #[inline(always)]
            fn tag(self) -> Value {
                Value::$variant(self)
            }

            #[inline(always)]
            fn untag(value: &Value) -> Self {
                match value {
                    Value::$variant(held) => *held,
                    _ => mistyped(),
                }
            }

            #[inline(always)]
            fn within(value: &mut Value) -> &mut Self {
                match value {
                    Value::$variant(held) => held,
                    _ => mistyped(),
                }
            }
        }
    )*};
}

tagged!(Int: i32, Float: f32, Boolean: bool, Vec2: Vec2, Vec3: Vec3);

impl Summand for i32 {
    #[inline(always)]
    fn add_to(&mut self, amount: Self) -> Result<(), Cause> {
        self.increase(amount)
    }
}

macro_rules! summands {
    ($($ty:ty),*) => {$(
        impl Summand for $ty {
            #[inline(always)]
            fn add_to(&mut self, amount: Self) -> Result<(), Cause> {
                *self += amount;
                Ok(())
            }
        }
    )*};
}

summands!(f32, Vec2, Vec3);

#[inline(always)]
pub(super) fn axes(vector: &Value) -> &[f32] {
    match vector {
        Value::Vec2(vector) => vector.as_ref(),
        Value::Vec3(vector) => vector.as_ref(),
        _ => mistyped(),
    }
}

#[inline(always)]
pub(super) fn axes_mut(vector: &mut Value) -> &mut [f32] {
    match vector {
        Value::Vec2(vector) => vector.as_mut(),
        Value::Vec3(vector) => vector.as_mut(),
        _ => mistyped(),
    }
}

#[inline(always)]
pub(super) fn variant_of(value: &Value) -> u32 {
    match value {
        Value::Variant(variant, _) => *variant,
        _ => mistyped(),
    }
}

#[inline(always)]
pub(super) fn entity(value: &Value) -> EntityId {
    match value {
        Value::Entity(entity) => *entity,
        _ => mistyped(),
    }
}

#[inline]
pub(super) fn optional_entity(value: &Value) -> Option<EntityId> {
    (!matches!(value, Value::Null)).then(|| entity(value))
}

/// Whether dropping it may be work.
#[inline(always)]
pub(super) fn owns_memory(value: &Value) -> bool {
    use Value::{Boolean, Entity, Float, Int, Null, Vec2, Vec3};
    !matches!(
        value,
        Null | Int(_) | Float(_) | Boolean(_) | Vec2(_) | Vec3(_) | Entity(_)
    )
}

/// An assignment that calls nothing to drop a number.
#[inline(always)]
pub(super) fn replace(place: &mut Value, value: Value) {
    if owns_memory(place) {
        *place = value;
    } else {
        mem::forget(mem::replace(place, value));
    }
}

/// Sets `to` to a clone. Each type is written by itself, since the processor stalls if it moves a
/// whole value that it has just built in parts.
#[inline(never)]
pub(super) fn copy(from: &Value, to: &mut Value) {
    clear(std::slice::from_mut(to));
    let mut put = |value| mem::forget(mem::replace(to, value));
    match from {
        Value::Null => {}
        Value::Int(number) => put(Value::Int(*number)),
        Value::Float(number) => put(Value::Float(*number)),
        Value::Entity(entity) => put(Value::Entity(*entity)),
        Value::Text(text) => put(Value::Text(text.clone())),
        Value::List(list) => put(Value::List(list.clone())),
        Value::Record(fields) => put(Value::Record(fields.clone())),
        _ => put(from.clone()),
    }
}

/// Moves a value, with the same care for a number.
#[inline(always)]
pub(super) fn transfer(from: &mut Value, to: &mut Value) {
    match (from, to) {
        (Value::Int(number), Value::Int(own)) => *own = *number,
        (Value::Float(number), Value::Float(own)) => *own = *number,
        (from, to) => replace(to, mem::take(from)),
    }
}

/// A stale copy of a list would make the next write to the original copy every element.
#[inline(always)]
pub(super) fn clear(slots: &mut [Value]) {
    for slot in slots {
        replace(slot, Value::Null);
    }
}

#[cold]
#[track_caller]
pub(super) fn mistyped() -> ! {
    unreachable!("the checker has given every value its type")
}
