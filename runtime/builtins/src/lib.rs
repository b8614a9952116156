//! What the compiler and the runtime must agree on.
//!
//! Every built-in is a row of [`with_table`], and every number or vector type an entry of
//! [`with_numerics`].
//!
//! The compiler folds constants with the functions that a running game calls, and checks default
//! bindings with the rule that rebinding uses. Every function here gives the same bits on every
//! platform and in every build profile.
//!
//! It is a part of GameLang's other crates, and may change in any release. A game uses what
//! `gamelang-runtime` re-exports.
//!
//! ```
//! use gamelang_builtins::maths;
//!
//! assert_eq!(maths::wrap_int(-1, 8), Ok(7));
//! assert!(maths::divide(1, 0).is_err()); // a fault in a game, and an error in a constant
//! ```

mod cause;
pub mod encoding;
pub mod guess;
pub mod input;
pub mod ivec;
pub mod maths;
mod note;
mod numeric;
pub mod quat;
pub mod random;
mod retention;
pub mod schema;
pub mod strings;
pub mod table;
pub mod terms;
pub mod text;
pub mod vector;

pub use cause::{Cause, MAX_DEPTH, MAX_LENGTH, MAX_QUEUED};
pub use note::Note;
pub use numeric::{Entry, Numeric, Plain, types};
pub use retention::Retention;
pub use table::{Builtin, Overload};
