//! The reasons for a fault.

use std::borrow::Cow;
use std::fmt;

use crate::text::float;

/// The most elements in a list or map, and the most characters in a string.
pub const MAX_LENGTH: usize = 16_000_000;

/// How deep recursion may go.
pub const MAX_DEPTH: u32 = 200;

/// How many items may join the queue while it is being worked off.
pub const MAX_QUEUED: usize = 1_000_000;

/// Why a turn ended early.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// A whole number's `/` or `%` by zero.
    DivisionByZero,
    /// `Int` arithmetic, or `int` of a `Long`, whose result is no `Int`. It holds the exact result.
    Overflow(i64),
    /// `Long` arithmetic whose result is no `Long`.
    LongOverflow,
    /// An index outside a list.
    BadIndex {
        /// As the program gave it.
        index: i32,
        /// The list's.
        length: i32,
    },
    /// A read of a key that the map lacks. It holds the key as text.
    BadKey(Cow<'static, str>),
    /// A `slice` that runs backwards or leaves its list or string.
    BadSlice {
        /// The first position.
        start: i32,
        /// The position after the last.
        end: i32,
        /// The list's or the string's.
        length: i32,
    },
    /// `[value; length]` with a negative length.
    BadLength(i32),
    /// `random` or `randomInt` with ends that are reversed or not finite.
    BadRange {
        /// The first argument.
        low: f64,
        /// The second.
        high: f64,
    },
    /// `wrap` with a size that is not above zero.
    BadWrap(f64),
    /// A read of an action for a player that the game does not have.
    BadPlayer {
        /// As the program gave it.
        player: i32,
        /// The `players` setting.
        players: i32,
    },
    /// The entity lacks this component.
    MissingComponent(Cow<'static, str>),
    /// A use of a field of this state, which is not active.
    InactiveState(Cow<'static, str>),
    /// `!` on null.
    Null,
    /// A failed `assert`, with its message.
    Assertion(Cow<'static, str>),
    /// A host function's error.
    Host(Cow<'static, str>),
    /// More `while` rounds and recursive calls in one turn than the `fuel` setting allows.
    OutOfFuel,
    /// More work or memory in one run of a system, or in one queue, than the `budget` setting allows.
    OverBudget,
    /// Recursion more than 200 calls deep.
    TooDeep,
    /// A list, map or string of more than 16,000,000 elements.
    TooLarge,
    /// More than 1,000,000 items joined the queue while it was being worked off.
    QueueOverflow,
    /// A `spawn` beyond the `maxEntities` setting.
    TooManyEntities,
    /// The host has not put this resource into the world.
    MissingResource(Cow<'static, str>),
    /// A use of this extern in a program that runs without a host.
    NoHost(Cow<'static, str>),
    /// One place for two `mut` parameters of an extern, or a list that its own `sortBy` resizes.
    Overlap(Cow<'static, str>),
    /// A test has waited too long in one statement.
    Timeout(Cow<'static, str>),
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DivisionByZero => out.write_str("division by zero"),
            Self::Overflow(exact) => write!(
                out,
                "overflow: {exact} does not fit in an `Int`; where wrapping is meant, use `wrappingAdd`, `wrappingSub` or `wrappingMul`"
            ),
            Self::LongOverflow => out.write_str(
                "overflow: the result does not fit in a `Long`; where wrapping is meant, use `wrappingAdd`, `wrappingSub` or `wrappingMul`",
            ),
            Self::BadIndex { index, length } => {
                write!(out, "index {index} is outside a list of length {length}")
            }
            Self::BadKey(key) => write!(out, "the map has no key `{key}`"),
            Self::BadSlice { start, end, .. } if start > end => {
                write!(out, "the slice from {start} to {end} runs backwards")
            }
            Self::BadSlice { start, end, length } => {
                write!(out, "the slice from {start} to {end} does not fit in length {length}")
            }
            Self::BadLength(length) => write!(out, "a list cannot have length {length}"),
            Self::BadRange { low, high } => {
                let (low, high) = (number(*low), number(*high));
                write!(out, "cannot draw a random number from {low} up to {high}")
            }
            Self::BadWrap(size) => {
                write!(out, "`wrap` needs a size above zero, not {}", number(*size))
            }
            Self::BadPlayer { player, players } => {
                write!(out, "there is no player {player} in a game with `players = {players}`")
            }
            Self::MissingComponent(name) => write!(out, "the entity has no `{name}`"),
            Self::InactiveState(name) => write!(out, "the state `{name}` is not active"),
            Self::Null => out.write_str("`!` on a value that is null"),
            Self::Assertion(message) if message.is_empty() => out.write_str("assertion failed"),
            Self::Assertion(message) => write!(out, "assertion failed: {message}"),
            Self::Host(message) => write!(out, "a host function failed: {message}"),
            Self::OutOfFuel => out.write_str(
                "out of fuel: more `while` rounds and recursive calls in one turn than the `fuel` setting allows",
            ),
            Self::OverBudget => out.write_str(
                "over budget: this takes more time or memory in one tick than the `budget` setting allows",
            ),
            Self::TooDeep => write!(out, "recursion went more than {MAX_DEPTH} calls deep"),
            Self::TooLarge => {
                write!(out, "a list, map or string would have more than {MAX_LENGTH} elements")
            }
            Self::QueueOverflow => write!(
                out,
                "more than {MAX_QUEUED} items joined the queue while it was being worked off, so the rest were dropped"
            ),
            Self::TooManyEntities => {
                out.write_str("a spawn was refused: the game has reached its `maxEntities` setting")
            }
            Self::MissingResource(name) => {
                write!(out, "the host has not inserted the resource `{name}`")
            }
            Self::NoHost(name) => {
                write!(out, "`{name}` is an extern, and the program is running without a host")
            }
            Self::Overlap(message) | Self::Timeout(message) => out.write_str(message),
        }
    }
}

impl std::error::Error for Cause {}

/// A number that may have been widened, without the digits that widening adds to a fraction.
fn number(value: f64) -> String {
    if f64::from(value as i32) == value || value.is_finite() && f64::from(value as f32) != value {
        value.to_string()
    } else {
        float(value as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_show_the_numbers_as_they_were_written() {
        let range = Cause::BadRange {
            low: 2_147_483_647.0,
            high: f64::from(0.1_f32),
        };
        assert_eq!(
            range.to_string(),
            "cannot draw a random number from 2147483647 up to 0.1"
        );
        let index = Cause::BadIndex {
            index: -1,
            length: 3,
        };
        assert_eq!(index.to_string(), "index -1 is outside a list of length 3");
    }
}
