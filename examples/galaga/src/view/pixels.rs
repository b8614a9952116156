//! Turns text grids into pictures.

use macroquad::prelude::*;

/// The side of one pixel of art, in the field's units.
pub const PIXEL: f32 = 3.0;

pub const PAPER: Color = Color::from_hex(0xf2f4ff);
pub const STEEL: Color = Color::from_hex(0x8c98bd);
pub const SCARLET: Color = Color::from_hex(0xff3b4e);
pub const EMBER: Color = Color::from_hex(0xff8a2b);
pub const HONEY: Color = Color::from_hex(0xffdd3c);
pub const AQUA: Color = Color::from_hex(0x52e8ff);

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
    /// Reads rows of one length, in which a letter is a colour and `.` is clear.
    pub fn new(rows: &[String]) -> Self {
        let (width, height) = (rows[0].len(), rows.len());
        // A clear border lets the outermost pixels be smoothed like the others.
        let texels = |pixels: usize| ((pixels + 2) * TEXELS) as u16;
        let mut image = Image::gen_image_color(texels(width), texels(height), BLANK);
        let size = vec2(width as f32, height as f32);
        let mut dots = Vec::new();
        for (y, row) in rows.iter().enumerate() {
            for (x, letter) in row.chars().enumerate() {
                let Some(colour) = colour(letter) else {
                    continue;
                };
                dots.push((
                    (vec2(x as f32, y as f32) + 0.5 - size / 2.0) * PIXEL,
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
            size: (size + 2.0) * PIXEL,
            dots,
            texture,
        }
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

/// Draws a square around `centre`.
pub fn dot(centre: Vec2, side: f32, colour: Color) {
    draw_rectangle(
        centre.x - side / 2.0,
        centre.y - side / 2.0,
        side,
        side,
        colour,
    );
}

/// A fixed number in `0..1` for each pair, to scatter things without keeping any state.
pub fn scatter(index: usize, salt: u32) -> f32 {
    let mut bits = (index as u32 + 1).wrapping_mul(0x9e37_79b9) ^ salt.wrapping_mul(0x85eb_ca6b);
    for _ in 0..2 {
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

fn colour(letter: char) -> Option<Color> {
    Some(match letter {
        '#' => WHITE,
        'w' => PAPER,
        's' => STEEL,
        'r' => SCARLET,
        'o' => EMBER,
        'y' => HONEY,
        'c' => AQUA,
        'b' => Color::from_hex(0x2f6bff),
        'n' => Color::from_hex(0x8a4a1c),
        'm' => Color::from_hex(0xff6fc8),
        'g' => Color::from_hex(0x3ee08a),
        'G' => Color::from_hex(0x138a66),
        'p' => Color::from_hex(0xb677ff),
        'P' => Color::from_hex(0x6236b8),
        _ => return None,
    })
}
