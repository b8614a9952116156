//! The game's entities and resources in a bevy world: identity, storage and spawn order.

mod erased;
mod grid;
mod indexes;
pub(crate) mod links;
mod loans;
mod marking;
mod merge;
mod notices;
pub(crate) mod pack;
pub(crate) mod parts;
mod registry;
mod spawn_buffer;
mod storage;
mod stores;

pub use self::erased::Erased;
pub use self::grid::Point;
pub(crate) use self::grid::{Cells, Grid, Ranks};
pub use self::indexes::Members;
pub(crate) use self::indexes::{Index, Indexes};
pub(crate) use self::loans::Borrowers;
pub use self::loans::{Loan, Use};
pub(crate) use self::merge::{drop_near_front, merge};
pub(crate) use self::notices::{Despawned, Notice, Notices, note_clone};
pub use self::pack::Pack;
pub(crate) use self::pack::Packs;
pub(crate) use self::parts::Part;
pub(crate) use self::registry::{Guest, Registry};
pub(crate) use self::spawn_buffer::SpawnBuffer;
pub(crate) use self::stores::{Conversion, Copied, Copier, Store, column};
