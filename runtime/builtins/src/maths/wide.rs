//! The namesakes of [`maths`](super) for `Long` and `Double`.

#[path = "formulas.rs"]
#[allow(
    clippy::duplicate_mod,
    clippy::unnecessary_cast,
    reason = "it is written once for both widths"
)]
mod formulas;

use std::f64::consts::PI;
use std::hint::cold_path;

pub use formulas::*;
pub use libm::{cos, sin};

use crate::Cause;

type Int = i64;
type Float = f64;
type Exact = i128;

#[inline(always)]
fn overflow(_: Exact) -> Cause {
    cold_path();
    Cause::LongOverflow
}

/// The nearest `Long`, halves away from zero; saturating, and 0 for NaN.
#[inline]
pub fn round(x: f64) -> i64 {
    int(libm::round(x))
}

/// The rounds of a loop over this range. A loop counts them in an `Int`, and may well leave early.
#[inline]
pub fn rounds(start: i64, end: i64, has_end: bool) -> i32 {
    let count = end.saturating_sub(start).saturating_add(has_end.into());
    count.clamp(0, i32::MAX.into()) as i32
}

/// Its number in this round; a fault in the last that can be counted, so that none is cut short.
#[inline]
pub fn in_round(start: i64, round: i32) -> Result<i64, Cause> {
    if round == i32::MAX - 1 {
        cold_path();
        return Err(Cause::OverBudget);
    }
    Ok(start + i64::from(round))
}
