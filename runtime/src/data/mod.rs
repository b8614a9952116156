//! The game's state as plain values, which mean the same whichever back end made them.

mod change;
mod convert;
mod externs;
mod image;
mod parts;
mod patch;
mod stable;
mod value;

pub(crate) use change::Change;
pub use convert::{Data, Fields};
pub use externs::{Codec, Codecs, Equal, HostValue};
pub(crate) use externs::{Encoded, HostType};
pub(crate) use image::float_bits;
pub use image::{ComponentImage, EntityImage, EventImage, Image};
pub use parts::Parts;
pub(crate) use patch::{Patch, Patcher, Splice};
pub use value::Value;
