//! Random numbers without state.
//!
//! A draw is a hash of where it happens, so entities can be visited in any order, and a snapshot
//! needs only the seed. All arithmetic here is on 64 bits, and wraps.

use std::hint::cold_path;

use crate::Cause;

/// A unit's name as a number: [`absorb`] folded over its UTF-8 bytes, from 0.
pub const fn name_hash(name: &str) -> u64 {
    let bytes = name.as_bytes();
    let (mut hash, mut position) = (0, 0);
    while position < bytes.len() {
        hash = absorb(hash, bytes[position] as u64);
        position += 1;
    }
    hash
}

/// What all draws of one run of a unit share: [`absorb`] folded from 0 over `seed`, `name_hash`
/// and `tick << 32 | runs`, where `runs` is how often the unit has already run in this tick.
#[inline]
pub const fn run_key(seed: u64, tick: i32, name_hash: u64, runs: u32) -> u64 {
    absorb(
        absorb(absorb(0, seed), name_hash),
        (tick as u32 as u64) << 32 | runs as u64,
    )
}

/// The bits of one draw: `mix(key + spawn_number * 0x9E3779B97F4A7C15 + draws * 0xD1B54A32D192ED03)`,
/// where `draws` counts the earlier draws of this turn. A turn without an entity has spawn number 0.
#[inline]
pub const fn draw(key: u64, spawn_number: u64, draws: u32) -> u64 {
    draw_in_turn(turn_key(key, spawn_number), draws)
}

/// The first two terms of that sum.
#[inline]
pub const fn turn_key(key: u64, spawn_number: u64) -> u64 {
    key.wrapping_add(spawn_number.wrapping_mul(GOLDEN))
}

/// The rest of [`draw`].
#[inline]
pub const fn draw_in_turn(turn_key: u64, draws: u32) -> u64 {
    mix(turn_key.wrapping_add((draws as u64).wrapping_mul(0xD1B5_4A32_D192_ED03)))
}

/// `random()`, in [0, 1): `(bits >> 40) / 2^24`.
#[inline]
pub const fn unit(bits: u64) -> f32 {
    (bits >> 40) as i32 as f32 * (1.0 / 16_777_216.0)
}

/// `chance(probability)`: `unit(bits) < probability`.
#[inline]
pub const fn chance(bits: u64, probability: f32) -> bool {
    unit(bits) < probability
}

/// `random(low, high)`: `low + (high - low) * unit(bits)` in double precision, or `low` if that
/// rounds to `high`. A fault if `low > high` or an end is not finite.
#[inline]
pub fn between(bits: u64, low: f32, high: f32) -> Result<f32, Cause> {
    let (start, end) = (f64::from(low), f64::from(high));
    if !(0.0..f64::INFINITY).contains(&(end - start)) {
        cold_path();
        return Err(Cause::BadRange {
            low: start,
            high: end,
        });
    }
    Ok(scaled(unit(bits), low, high))
}

/// [`between`] for ends that make a range.
#[inline]
pub const fn scaled(unit: f32, low: f32, high: f32) -> f32 {
    let value = (low as f64 + (high as f64 - low as f64) * unit as f64) as f32;
    if value < high { value } else { low }
}

/// `randomInt(low, high)`, with both ends: `low + floor(bits * (high - low + 1) / 2^64)`, exactly.
/// A fault if `low > high`.
#[inline]
pub fn integer(bits: u64, low: i32, high: i32) -> Result<i32, Cause> {
    if low > high {
        cold_path();
        return Err(Cause::BadRange {
            low: low.into(),
            high: high.into(),
        });
    }
    Ok(low.wrapping_add(below(bits, u64::from(high.abs_diff(low)) + 1) as i32))
}

/// `random(low, high)` of `Double`s, which has 53 random bits.
#[inline]
pub fn double(bits: u64, low: f64, high: f64) -> Result<f64, Cause> {
    if !(low <= high && low.is_finite() && high.is_finite()) {
        cold_path();
        return Err(Cause::BadRange { low, high });
    }
    let value = crate::maths::wide::lerp(low, high, (bits >> 11) as f64 / (1_u64 << 53) as f64);
    Ok(if value < high { value } else { low })
}

/// [`integer`] for `Long`s.
#[inline]
pub fn long(bits: u64, low: i64, high: i64) -> Result<i64, Cause> {
    if low > high {
        cold_path();
        let (low, high) = (low as f64, high as f64);
        return Err(Cause::BadRange { low, high });
    }
    let count = high.abs_diff(low).checked_add(1);
    Ok(low.wrapping_add_unsigned(count.map_or(bits, |count| below(bits, count))))
}

/// A position in a list that is not empty: `floor(bits * length / 2^64)`, exactly.
#[inline]
pub const fn index(bits: u64, length: usize) -> usize {
    below(bits, length as u64) as usize
}

/// Adds a word to a hash: `mix((hash ^ word) + 0x9E3779B97F4A7C15)`, where `mix` is SplitMix64's
/// output function.
#[inline]
pub const fn absorb(hash: u64, word: u64) -> u64 {
    mix((hash ^ word).wrapping_add(GOLDEN))
}

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

#[inline]
const fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

#[inline]
const fn below(bits: u64, count: u64) -> u64 {
    ((bits as u128 * count as u128) >> 64) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Recordings depend on these bits.
    #[test]
    fn draws_are_pinned_to_the_bit() {
        assert_eq!(
            draw(run_key(7, 60, name_hash("travel"), 1), 40, 2),
            17_128_018_909_661_301_254
        );
    }

    #[test]
    fn neighbouring_draws_are_uniform_and_independent() {
        let name = name_hash("roll");
        let sequences: [&dyn Fn(u32) -> u64; 5] = [
            &|n| draw(run_key(n.into(), 1, name, 0), 1, 0),
            &|n| draw(run_key(0, n as i32, name, 0), 1, 0),
            &|n| draw(run_key(0, 1, name, n), 1, 0),
            &|n| draw(run_key(0, 1, name, 0), n.into(), 0),
            &|n| draw(run_key(0, 1, name, 0), 1, n),
        ];
        for (which, sequence) in sequences.iter().enumerate() {
            let mut cells = [0.0_f64; 256];
            for n in 0..25_600 {
                cells[index(sequence(2 * n), 16) * 16 + index(sequence(2 * n + 1), 16)] += 1.0;
            }
            let chi_squared: f64 = cells.iter().map(|n| (n - 100.0).powi(2) / 100.0).sum();
            // Four standard deviations around the mean of 255.
            assert!(
                (165.0..345.0).contains(&chi_squared),
                "{which}: {chi_squared}"
            );
        }
    }

    #[test]
    fn ranges_keep_their_ends() {
        assert!(unit(0) == 0.0 && unit(u64::MAX) < 1.0);
        assert!(!chance(0, 0.0) && chance(u64::MAX, 1.0));
        for (low, high) in [
            (100.0, 101.0),
            (f32::MIN, f32::MAX),
            (1.0, 1.0_f32.next_up()),
        ] {
            assert_eq!(between(0, low, high), Ok(low));
            assert!((low..high).contains(&between(u64::MAX, low, high).unwrap()));
        }
        assert_eq!(between(u64::MAX, 2.0, 2.0), Ok(2.0));
        assert_eq!(integer(0, i32::MIN, i32::MAX), Ok(i32::MIN));
        assert_eq!(integer(u64::MAX, i32::MIN, i32::MAX), Ok(i32::MAX));
        assert_eq!(index(u64::MAX, 3), 2);
    }

    #[test]
    fn impossible_ranges_are_faults() {
        assert_eq!(
            integer(0, 2, 1),
            Err(Cause::BadRange {
                low: 2.0,
                high: 1.0
            })
        );
        for high in [-1.0, f32::NAN, f32::INFINITY] {
            assert!(between(0, 0.0, high).is_err());
        }
    }
}
