//! The size and colours of the art's pixels.

use macroquad::prelude::*;

/// The side of one pixel of art, in the field's units.
pub const PIXEL: f32 = 3.0;

pub const PAPER: Color = Color::from_hex(0xf2f4ff);
pub const STEEL: Color = Color::from_hex(0x8c98bd);
pub const SCARLET: Color = Color::from_hex(0xff3b4e);
pub const EMBER: Color = Color::from_hex(0xff8a2b);
pub const HONEY: Color = Color::from_hex(0xffdd3c);
pub const AQUA: Color = Color::from_hex(0x52e8ff);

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

/// The colour that a letter stands for in a grid.
pub fn colour(letter: char) -> Option<Color> {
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
