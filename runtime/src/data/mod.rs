//! The game's state as plain values, which mean the same whichever back end made them.

mod change;
mod convert;
mod digest;
mod externs;
mod frame;
mod host_value;
mod image;
mod outline;

mod patch;
mod shared_slice;
mod stable;
mod value;

pub(crate) use change::Change;
pub use convert::{Data, Fields};
pub(crate) use digest::{digest, name_hashes};
pub use externs::{Codec, Codecs, Equal};
pub(crate) use externs::{Encoded, HostType};
pub(crate) use frame::{
    Frame, Standing, clock_in, script_in, sleep_of, stop_fields, stop_record, variable_name,
};
pub use host_value::HostValue;

pub use image::{ComponentImage, EntityImage, EventImage, Image};
pub(crate) use image::{EntityDigest, MAX_SPAWNED};
pub(crate) use outline::{Outline, present, variant_name};

pub(crate) use patch::{Patch, Patcher, Splice};
pub(crate) use value::vector;
pub use value::{Parts, Value, held};
