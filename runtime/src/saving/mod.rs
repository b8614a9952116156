//! Save files, and loading them into a later build of the game.
//!
//! | Module | Job |
//! | --- | --- |
//! | `container` | the header and checksum of any file, and writing one safely |
//! | `wire`, `outline`, `values`, `image`, `appendix` | a body's bytes, which are never trusted |
//! | `machines` | what must hold in a machine's states |
//! | `migration` | from one program's image to another's |
//! | `text`, `json` | views for people |

mod appendix;
mod container;
mod error;
mod image;
mod json;
pub(crate) mod machines;
mod migration;
mod outline;
#[cfg(test)]
mod tests;
mod text;
mod values;
mod wire;

pub(crate) use container::{Format, write_atomically};
pub use error::{FileError, Problem};
pub(crate) use image::MOST_SPAWNED;
pub use json::save_to_json;
pub use migration::{Loss, Translator};
pub(crate) use outline::Outline;
pub(crate) use text::{TypeName, present, variant_name};
pub(crate) use wire::{Reader, Writer};

use crate::data::{Codecs, Image};
pub(crate) use migration::{Destination, migrate, migrate_changes};
pub(crate) use text::{Member, Printed, is_wrapper};

pub(crate) const SAVE: Format = Format {
    tag: *b"SAVE",
    noun: "save",
    version: 2,
};

/// Makes a whole save file.
pub(crate) fn encode(
    outline: &Outline,
    image: &Image,
    codecs: &Codecs,
) -> Result<Vec<u8>, FileError> {
    let mut out = Writer::default();
    out.outline(outline)?;
    out.image(image, outline, codecs)?;
    out.appendix(outline, image)?;
    SAVE.seal(&out.bytes)
}

/// Reads a whole save file, in the terms of the program that wrote it.
pub(crate) fn decode(file: &[u8]) -> Result<(Outline, Image), FileError> {
    let mut from = Reader::new(SAVE.open(file)?);
    let mut outline = from.outline()?;
    let mut image = from.image(&outline)?;
    if Format::version_of(file) >= 2 {
        from.appendix(&mut outline, &mut image)?;
    }
    from.finish()?;
    Ok((outline, image))
}
