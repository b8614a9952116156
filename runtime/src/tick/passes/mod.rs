//! Passes whose turns borrow their components, over columns or in spawn order.

mod batch;
mod columns;
mod grouping;
mod ordered;
mod rows;
mod undo;

pub(crate) use self::batch::Batch;
pub use self::grouping::group_of;
pub use self::rows::{Res, ResMut, Row, loans};
pub use self::undo::Metered;
