//! Choosing the width of vectors at run time.

/// Code that is compiled once for each width. Rust never fuses or reorders operations on floats, so
/// all give the same bits.
pub(crate) trait Vectorised {
    type Output;

    /// It must be `#[inline(always)]`, to be compiled with its caller's instructions. `W` gives each
    /// width closures of its own, which then have one caller and are inlined too.
    fn run<W>(self) -> Self::Output;
}

/// Runs it with AVX2 where there is that, and otherwise with what the target always has.
#[inline(always)]
pub(crate) fn widest<V: Vectorised>(code: V) -> V::Output {
    widest_if(true, code)
}

/// The same, if there is enough work to pay for a call.
#[inline(always)]
pub(crate) fn widest_if<V: Vectorised>(is_long: bool, code: V) -> V::Output {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if is_long && let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(
            avx2,
            #[inline(always)]
            || code.run::<fearless_simd::Avx2>(),
        );
    }
    _ = is_long;
    code.run::<()>()
}
