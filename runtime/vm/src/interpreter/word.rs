//! Between a word's bare bits and what they stand for.

use gamelang_bytecode::Kind;
use gamelang_runtime::__private::Value;
use gamelang_runtime::{EntityId, Vec2};

/// A type that fits in a word.
pub(super) trait Bits: Copy {
    fn of(bits: u64) -> Self;
    fn bits(self) -> u64;
}

impl Bits for u64 {
    #[inline(always)]
    fn of(bits: u64) -> Self {
        bits
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self
    }
}

/// An action's position in the table of input.
impl Bits for usize {
    #[inline(always)]
    fn of(bits: u64) -> Self {
        bits as usize
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self as u64
    }
}

impl Bits for i32 {
    #[inline(always)]
    fn of(bits: u64) -> Self {
        bits as i32
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self.cast_unsigned().into()
    }
}

impl Bits for f32 {
    #[inline(always)]
    fn of(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self.to_bits().into()
    }
}

impl Bits for bool {
    #[inline(always)]
    fn of(bits: u64) -> Self {
        bits != 0
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self.into()
    }
}

impl Bits for Vec2 {
    #[inline(always)]
    fn of(bits: u64) -> Self {
        Self::new(f32::of(bits), f32::of(bits >> 32))
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self.x.bits() | self.y.bits() << 32
    }
}

#[inline(always)]
pub(super) fn tag(kind: Kind, bits: u64) -> Value {
    match kind {
        Kind::Int => Value::Int(Bits::of(bits)),
        Kind::Float => Value::Float(Bits::of(bits)),
        Kind::Boolean => Value::Boolean(Bits::of(bits)),
        Kind::Vec2 => Value::Vec2(Bits::of(bits)),
    }
}

#[inline(always)]
pub(super) fn untag(value: &Value) -> u64 {
    match *value {
        Value::Int(number) => number.bits(),
        Value::Float(number) => number.bits(),
        Value::Boolean(truth) => truth.bits(),
        Value::Vec2(vector) => vector.bits(),
        _ => mistyped(),
    }
}

macro_rules! axes {
    ($numbers:tt [$($vector:ident)*]) => {
        #[inline(always)]
        pub(super) fn load_axis(vector: &Value, axis: u8) -> u64 {
            match vector {
                $(Value::$vector(vector) => vector.as_ref()[usize::from(axis)].bits(),)*
                _ => mistyped(),
            }
        }

        #[inline(always)]
        pub(super) fn store_axis(vector: &mut Value, axis: u8, bits: u64) {
            match vector {
                $(Value::$vector(vector) => vector.as_mut()[usize::from(axis)] = Bits::of(bits),)*
                _ => mistyped(),
            }
        }
    };
}

gamelang_builtins::with_numeric_names!(axes);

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

#[cold]
#[track_caller]
pub(super) fn mistyped() -> ! {
    unreachable!("the checker has given every value its type")
}
