//! Save files, and loading them into a later build of the game.
//!
//! | Module | Job |
//! | --- | --- |
//! | `container` | the header and checksum of any file, and writing one safely |
//! | `wire`, `outline`, `values`, `image`, `input`, `appendix`, `changes` | a body's bytes, which are never trusted |
//! | `machines`, `scripts` | what must hold in a machine's states and a script's frames |
//! | `migration` | from one program's image to another's |
//! | `text`, `json` | views for people |

mod appendix;
mod changes;
mod container;
mod error;
mod image;
mod input;
mod json;
pub(crate) mod machines;
mod migration;
mod outline;
mod scripts;
#[cfg(test)]
mod tests;
mod text;
mod values;
mod wire;

pub(crate) use container::{Format, write_atomically};
pub use error::{FileError, Loss, Problem};
pub use json::save_to_json;
pub use migration::Translator;
pub(crate) use text::TypeName;
pub(crate) use wire::{Reader, Writer};

use crate::data::Outline;
use crate::data::{Codecs, Image};
pub(crate) use migration::{Destination, migrate, migrate_changes};
pub(crate) use text::{Member, Printed, is_wrapper, label};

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
    out.input_timers(&image.input);
    SAVE.seal(&out.bytes)
}

/// Reads a whole save file, in the terms of the program that wrote it.
pub(crate) fn decode(file: &[u8]) -> Result<(Outline, Image), FileError> {
    let mut from = Reader::new(SAVE.open(file)?);
    let mut outline = from.outline()?;
    let mut image = from.image(&outline)?;
    if Format::version_of(file) >= 2 {
        from.appendix(&mut outline, &mut image)?;
        from.input_timers(&mut image.input)?;
    }
    from.finish()?;
    Ok((outline, image))
}

/// The bytes of a save file, and no more of another file than shows that it is none.
pub fn read_save(path: &std::path::Path) -> Result<Vec<u8>, FileError> {
    SAVE.read(path)
}
