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
