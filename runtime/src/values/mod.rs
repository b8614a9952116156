//! The language's strings, lists, maps and sets.
//!
//! Each is a value, and yet cloning one only counts a reference: the contents are copied when a
//! clone is first changed. An empty one allocates nothing. A string dereferences to a `str` and a
//! list to a slice, and a map has the usual methods of one.

// The hidden methods are those that programs call. They take `i32` positions, and give a `Cause`
// where the language has a fault.

mod entity;
mod list;
mod map;
mod packed;
#[doc(hidden)]
pub mod quat;
mod rules;
mod set;
mod show;
#[cfg(test)]
mod tests;
mod text;
mod tuple;

use std::hint::cold_path;
use std::ops::Range;

use gamelang_builtins::{Cause, MAX_LENGTH, maths};
use triomphe::Arc;

pub use entity::EntityId;
#[doc(hidden)]
pub use gamelang_builtins::vector;
pub use list::{List, Values};
#[doc(hidden)]
pub use map::missing_key;
pub use map::{Entries, Map};
#[doc(hidden)]
pub use packed::Packed;
#[doc(hidden)]
pub use rules::Compared;
pub use rules::SortKey;
pub use set::{Elements, Set};
#[doc(hidden)]
pub use show::{Show, Shown, show, show_fields};
pub use text::Text;
pub(crate) use tuple::with_tuples;

/// The operators of an `Int` that can overflow, as methods, so that they read from left to right.
#[doc(hidden)]
pub trait Arithmetic {
    fn plus(self, other: i32) -> Result<i32, Cause>;
    fn minus(self, other: i32) -> Result<i32, Cause>;
    fn times(self, other: i32) -> Result<i32, Cause>;
    fn increase(&mut self, amount: i32) -> Result<(), Cause>;
    fn decrease(&mut self, amount: i32) -> Result<(), Cause>;
    /// For a counter such as a state's age. It wraps, since nobody could mend a fault.
    fn increment(&mut self);
}

impl Arithmetic for i32 {
    #[inline(always)]
    fn plus(self, other: i32) -> Result<i32, Cause> {
        maths::add(self, other)
    }

    #[inline(always)]
    fn minus(self, other: i32) -> Result<i32, Cause> {
        maths::subtract(self, other)
    }

    #[inline(always)]
    fn times(self, other: i32) -> Result<i32, Cause> {
        maths::multiply(self, other)
    }

    #[inline(always)]
    fn increase(&mut self, amount: i32) -> Result<(), Cause> {
        maths::add(*self, amount).map(|sum| *self = sum)
    }

    #[inline(always)]
    fn decrease(&mut self, amount: i32) -> Result<(), Cause> {
        maths::subtract(*self, amount).map(|rest| *self = rest)
    }

    #[inline(always)]
    fn increment(&mut self) {
        *self = self.wrapping_add(1);
    }
}

/// `Arc::make_mut`, with the copying out of line so that the rest is small enough to inline.
#[inline(always)]
fn unshared<T: Clone>(shared: &mut Arc<T>) -> &mut T {
    #[cold]
    #[inline(never)]
    fn copy<T: Clone>(shared: &mut Arc<T>) -> &mut T {
        Arc::make_mut(shared)
    }

    if !shared.is_unique() {
        return copy(shared);
    }
    Arc::get_mut(shared).expect("nothing else can reach the only reference")
}

#[inline]
fn check_length(length: usize) -> Result<(), Cause> {
    if length > MAX_LENGTH {
        cold_path();
        return Err(Cause::TooLarge);
    }
    Ok(())
}

#[inline]
fn check_slice(start: i32, end: i32, length: i32) -> Result<Range<usize>, Cause> {
    if start < 0 || start > end || end > length {
        cold_path();
        return Err(Cause::BadSlice { start, end, length });
    }
    Ok(start as usize..end as usize)
}

/// A length as an `Int`. Only a host can make one that does not fit.
#[inline]
fn to_int(length: usize) -> i32 {
    i32::try_from(length).unwrap_or(i32::MAX)
}

/// A `Double`'s bits, with all NaNs as one.
pub(crate) fn double_bits(number: f64) -> u64 {
    if number.is_nan() {
        0x7FF8 << 48
    } else {
        number.to_bits()
    }
}

/// A `Float`'s bits, with all NaNs as one.
pub(crate) fn float_bits(number: f32) -> u64 {
    if number.is_nan() {
        0x7FC0_0000
    } else {
        number.to_bits().into()
    }
}
