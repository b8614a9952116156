//! How an interpreter declares and reaches its data: by number, and not by type.

mod access;
mod describe;
mod hosted;
mod row_cache;

pub use self::hosted::{LivePrevious, PreviousValue};
pub use self::row_cache::{Addresses, CellKey, RowCache};
