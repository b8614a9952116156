//! Between the bare bits in words, what they stand for, and values with their tags.

use std::mem;

use gamelang_runtime::__private::{Value, held};
use gamelang_runtime::values::Arithmetic;
use gamelang_runtime::{Cause, EntityId, IVec2, IVec3, Quat, Vec2, Vec3};

/// A type that is kept in words.
pub(super) trait Bits: Copy + Send + Sync + 'static {
    /// How many of the four count.
    const WIDTH: u32 = 1;
    const IS_FLOAT: bool = false;

    fn of(bits: &[u32; 4]) -> Self;
    fn bits(self) -> [u32; 4];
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

/// One that vectors are made of.
pub(super) trait Axis: Bits {
    fn axes(vector: &Value) -> &[Self];
    fn axes_mut(vector: &mut Value) -> &mut [Self];
}

/// Evaluates the expression with `$type` as the Rust type of the kind.
macro_rules! with_kind {
    ($kind:expr, $type:ident => $then:expr) => {
        with_kind!($kind, $type, [
            Boolean bool, Int i32, Long i64, Float f32, Double f64,
            IVec2 held::IVec2, IVec3 held::IVec3, Vec2 held::Vec2, Vec3 held::Vec3, Quat held::Quat
        ] $then)
    };
    ($kind:expr, $type:ident: Summand => $then:expr) => {
        with_kind!($kind, $type, [Int i32, Float f32, Vec2 held::Vec2, Vec3 held::Vec3] $then)
    };
    ($kind:expr, $type:ident: Axis => $then:expr) => {
        with_kind!($kind, $type, [Int i32, Float f32] $then)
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
            fn of($bits: &[u32; 4]) -> Self {
                $of
            }

            #[inline(always)]
            fn bits(self) -> [u32; 4] {
                let $own = self;
                $into
            }
        }
    )*};
}

bits! {
    i32: |bits| bits[0] as i32, |own| [own as u32, 0, 0, 0];
    f32[IS_FLOAT: bool = true]: |bits| f32::from_bits(bits[0]), |own| [own.to_bits(), 0, 0, 0];
    bool: |bits| bits[0] != 0, |own| [own as u32, 0, 0, 0];
    // An action's position in the table of input.
    usize: |bits| bits[0] as usize, |own| [own as u32, 0, 0, 0];
    i64[WIDTH: u32 = 2]:
        |bits| i64::from(bits[0]) | i64::from(bits[1]) << 32,
        |own| [own as u32, (own >> 32) as u32, 0, 0];
    f64[WIDTH: u32 = 2]: |bits| f64::from_bits(i64::of(bits) as u64), |own| (own.to_bits() as i64).bits();
    IVec2[WIDTH: u32 = 2]:
        |bits| IVec2::new(bits[0] as i32, bits[1] as i32),
        |own| [own.x as u32, own.y as u32, 0, 0];
    IVec3[WIDTH: u32 = 3]:
        |bits| IVec3::new(bits[0] as i32, bits[1] as i32, bits[2] as i32),
        |own| [own.x as u32, own.y as u32, own.z as u32, 0];
    Vec2[WIDTH: u32 = 2]:
        |bits| Vec2::new(f32::from_bits(bits[0]), f32::from_bits(bits[1])),
        |own| [own.x.to_bits(), own.y.to_bits(), 0, 0];
    Vec3[WIDTH: u32 = 3]:
        |bits| Vec3::new(f32::from_bits(bits[0]), f32::from_bits(bits[1]), f32::from_bits(bits[2])),
        |own| [own.x.to_bits(), own.y.to_bits(), own.z.to_bits(), 0];
    held::Quat[WIDTH: u32 = 4]: |bits| Self(bits.map(f32::from_bits)), |own| own.0.map(f32::to_bits);
    Quat[WIDTH: u32 = 4]: |bits| held::Quat::of(bits).into(), |own| held::Quat::from(own).bits();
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

tagged!(Int: i32, Float: f32, Boolean: bool, Long: i64, Double: f64);
tagged!(IVec2: IVec2, IVec3: IVec3, Vec2: Vec2, Vec3: Vec3, Quat: held::Quat);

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

macro_rules! axes {
    ($($ty:ty: $($variant:ident $(.$inner:tt)?),*;)*) => {$(
        impl Axis for $ty {
            #[inline(always)]
            fn axes(vector: &Value) -> &[Self] {
                match vector {
                    $(Value::$variant(vector) => vector$(.$inner)?.as_ref(),)*
                    _ => mistyped(),
                }
            }

            #[inline(always)]
            fn axes_mut(vector: &mut Value) -> &mut [Self] {
                match vector {
                    $(Value::$variant(vector) => vector$(.$inner)?.as_mut(),)*
                    _ => mistyped(),
                }
            }
        }
    )*};
}

axes! {
    i32: IVec2, IVec3;
    f32: Vec2, Vec3, Quat.0;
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
    use Value::{Host, List, Map, Record, Text, Variant};
    matches!(
        value,
        Text(_) | List(_) | Map(_) | Record(_) | Variant(..) | Host(_)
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
