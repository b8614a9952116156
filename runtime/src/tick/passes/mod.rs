//! Passes whose turns borrow their components, over columns or in spawn order.

mod batch;
mod columns;
mod effects;
mod grouping;
mod lane;
mod lanes;
mod marking;
mod near;
mod ordered;
mod previous;
mod rows;
mod sleep;
mod sweep;
mod undo;
mod walkers;

pub use self::grouping::group_of;
pub use self::lane::{Lane, filler, random, slot};
pub use self::lanes::{Item, Kernels, Lanes};
pub use self::near::Searches;
pub use self::rows::{Res, ResMut, loans};
pub use self::undo::Metered;
