//! Saves the window's picture. macroquad's own export panics when it cannot write.

use std::path::Path;
use std::{fs, io};

/// Writes what has been drawn in this frame as a PNG.
pub fn save_screenshot(path: &Path) -> io::Result<()> {
    let screen = macroquad::texture::get_screen_data();
    let rows_from_top = screen.get_image_data().chunks(screen.width().max(1)).rev();
    let colours: Vec<u8> = rows_from_top
        .flatten()
        .flat_map(|&[r, g, b, _]| [r, g, b])
        .collect();

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, screen.width.into(), screen.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Best);
    encoder.set_filter(png::FilterType::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&colours)?;
    writer.finish()?;
    fs::write(path, bytes)
}
