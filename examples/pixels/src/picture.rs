//! Turns text grids into pictures.

use macroquad::prelude::*;

/// Each pixel becomes a square of texels, so that smoothing softens only its edges. Pixels then
/// look even at any size of window and any angle.
const TEXELS: usize = 4;

/// A small grid of colours, and its texture.
pub struct Picture {
    size: Vec2,
    dots: Vec<(Vec2, Color)>,
    texture: Texture2D,
}

impl Picture {
    /// Reads rows of one length, in which a letter is a square of side `pixel`. It is clear if the
    /// palette has no colour for it.
    pub fn new(rows: &[String], pixel: f32, palette: fn(char) -> Option<Color>) -> Self {
        let (width, height) = (rows[0].len(), rows.len());
        // A clear border lets the outermost pixels be smoothed like the others.
        let texels = |pixels: usize| ((pixels + 2) * TEXELS) as u16;
        let mut image = Image::gen_image_color(texels(width), texels(height), BLANK);
        let size = vec2(width as f32, height as f32);
        let mut dots = Vec::new();
        for (y, row) in rows.iter().enumerate() {
            for (x, letter) in row.chars().enumerate() {
                let Some(colour) = palette(letter) else {
                    continue;
                };
                dots.push((
                    (vec2(x as f32, y as f32) + 0.5 - size / 2.0) * pixel,
                    colour,
                ));
                for texel in 0..TEXELS * TEXELS {
                    let across = (x + 1) * TEXELS + texel % TEXELS;
                    let down = (y + 1) * TEXELS + texel / TEXELS;
                    image.set_pixel(across as u32, down as u32, colour);
                }
            }
        }
        let texture = Texture2D::from_image(&image);
        Self {
            size: (size + 2.0) * pixel,
            dots,
            texture,
        }
    }

    /// Turns smoothing off, so that tiles meet without a seam.
    #[must_use]
    pub fn sharp(self) -> Self {
        self.texture.set_filter(FilterMode::Nearest);
        self
    }

    /// Draws it around `centre`, turned clockwise by `rotation` radians.
    pub fn draw(&self, centre: Vec2, scale: f32, rotation: f32, tint: Color) {
        let size = self.size * scale;
        let corner = centre - size / 2.0;
        let shape = DrawTextureParams {
            dest_size: Some(size),
            rotation,
            ..Default::default()
        };
        draw_texture_ex(&self.texture, corner.x, corner.y, tint, shape);
    }

    /// Each coloured pixel, with its offset from the centre.
    pub fn dots(&self) -> &[(Vec2, Color)] {
        &self.dots
    }
}
