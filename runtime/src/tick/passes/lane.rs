//! Lanes: the values of many turns side by side, so that one instruction can work on several.
//!
//! Each lane is a few words of 32 bits. The same word of all lanes is one array, and a loop over
//! the lanes that has no branch is one that rustc turns into vector instructions.

use std::cell::Cell;
use std::ops::{Deref, Range};

use gamelang_builtins::guess::Check;
use gamelang_builtins::random;
use glam::{Vec2, Vec3};

use super::grouping::BLOCK;
use crate::EntityId;
use crate::world::Point;

/// As many as the compiler uses at most.
const WORDS: usize = 48;
/// The lanes of the widest vector.
pub(super) const WIDTH: usize = 8;
/// The arrays would compete for the same lines of the cache if their length were a power of two.
const STRIDE: usize = 272;

const _: () = assert!(BLOCK + WIDTH <= 256 && 256 <= STRIDE);

#[repr(align(64))]
pub(super) struct Words {
    /// Not zero for a lane that must take the plain turn. Between kernels all are zero.
    pub(super) exceptions: [Cell<u32>; STRIDE],
    pub(super) values: [[Cell<u32>; STRIDE]; WORDS],
}

impl Words {
    pub(super) const fn new() -> Self {
        Self {
            exceptions: [const { Cell::new(0) }; STRIDE],
            values: [const { [const { Cell::new(0) }; STRIDE] }; WORDS],
        }
    }

    #[inline(always)]
    pub(super) fn clear_exceptions(&self, lanes: Range<usize>) {
        self.exceptions[lanes].iter().for_each(|flag| flag.set(0));
    }
}

/// One turn's part of the words.
pub struct Lane<'a> {
    words: &'a Words,
    position: usize,
    entity: EntityId,
    /// What the run's random numbers have in common.
    key: u64,
    /// Where it searches from, in a pass that goes by tiles.
    pub(super) centre: Vec3,
    /// Joins each word that is put.
    pub(super) zero: u32,
    check: Check,
}

impl<'a> Lane<'a> {
    #[inline(always)]
    pub(super) fn new(words: &'a Words, position: usize, entity: EntityId, key: u64) -> Self {
        Self {
            words,
            position,
            entity,
            key,
            centre: Vec3::ZERO,
            zero: 0,
            check: Check::default(),
        }
    }

    #[inline(always)]
    pub fn entity(&self) -> EntityId {
        self.entity
    }

    #[inline(always)]
    pub fn centre<V: Point>(&self) -> V {
        V::from_space(self.centre)
    }

    /// One half of what this turn's random numbers come from.
    #[inline(always)]
    pub fn dice(&self, half: u32) -> i32 {
        (random::turn_key(self.key, self.entity.number) >> (32 * half)) as i32
    }

    #[inline(always)]
    pub fn take<T: InLane>(&self, word: usize) -> T {
        T::join(|offset| self.words.values[word + offset][self.position].get())
    }

    #[inline(always)]
    pub fn put<T: InLane>(&self, word: usize, value: T) {
        value.split(|offset, bits| {
            self.words.values[word + offset][self.position].set(bits | self.zero)
        });
    }
}

/// If the check fails, the row takes the plain turn.
impl Deref for Lane<'_> {
    type Target = Check;

    #[inline(always)]
    fn deref(&self) -> &Check {
        &self.check
    }
}

/// A value that a lane can hold, in one word or in several.
pub trait InLane: Copy {
    /// What stands in for a value that is never used.
    const FILLER: Self;

    fn split(self, put: impl Fn(usize, u32));

    fn join(take: impl Fn(usize) -> u32) -> Self;
}

macro_rules! in_lane {
    ($($ty:ty = $filler:expr, |$value:ident| [$($word:literal: $bits:expr),*], |$take:ident| $joined:expr;)*) => {$(
        impl InLane for $ty {
            const FILLER: Self = $filler;

            #[inline(always)]
            fn split(self, put: impl Fn(usize, u32)) {
                let $value = self;
                $(put($word, $bits);)*
            }

            #[inline(always)]
            fn join($take: impl Fn(usize) -> u32) -> Self {
                $joined
            }
        }
    )*};
}

in_lane! {
    bool = false, |it| [0: it.into()], |take| take(0) != 0;
    i32 = 0, |it| [0: it as u32], |take| take(0) as i32;
    f32 = 0.0, |it| [0: it.to_bits()], |take| f32::from_bits(take(0));
    Vec2 = Vec2::ZERO, |it| [0: it.x.to_bits(), 1: it.y.to_bits()],
        |take| Vec2::new(f32::from_bits(take(0)), f32::from_bits(take(1)));
    Vec3 = Vec3::ZERO, |it| [0: it.x.to_bits(), 1: it.y.to_bits(), 2: it.z.to_bits()],
        |take| Vec3::new(f32::from_bits(take(0)), f32::from_bits(take(1)), f32::from_bits(take(2)));
    EntityId = EntityId::NONE, |it| [0: it.number as u32, 1: (it.number >> 32) as u32, 2: it.slot],
        |take| EntityId { number: u64::from(take(1)) << 32 | u64::from(take(0)), slot: take(2) };
}

/// What tells an entity from all other living ones, if its handle comes from storage.
#[inline(always)]
pub fn slot(entity: EntityId) -> i32 {
    entity.slot.cast_signed()
}

/// What `random()` gives after so many draws, in a turn with these [dice](Lane::dice).
#[inline(always)]
pub fn random(low: i32, high: i32, draws: i32) -> f32 {
    let key = u64::from(high as u32) << 32 | u64::from(low as u32);
    random::unit(random::draw_in_turn(key, draws as u32))
}

/// What stands in for a value that is never used.
#[inline(always)]
pub const fn filler<T: InLane>() -> T {
    T::FILLER
}
