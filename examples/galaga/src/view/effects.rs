//! Stars, explosions and the logo. Each is a function of time alone.

use std::f32::consts::TAU;

use macroquad::prelude::*;
use pixels::{Font, Picture};

use super::FIELD;
use super::palette::{AQUA, EMBER, HONEY, PAPER, PIXEL, SCARLET, STEEL, dot, scatter};

/// Draws the sky after `distance` of flight. Near stars pass sooner, and `speed` smears them.
pub fn stars(distance: f32, speed: f32, seconds: f32) {
    const COLOURS: [Color; 6] = [PAPER, AQUA, STEEL, HONEY, STEEL, SCARLET];
    for star in 0..150 {
        let nearness = 0.2 + 0.8 * scatter(star, 1).powi(2);
        let x = scatter(star, 2) * FIELD.x;
        let y = (scatter(star, 3) * FIELD.y + distance * nearness) % FIELD.y;
        let twinkle = 0.7 + 0.3 * (seconds * 4.0 + scatter(star, 4) * TAU).sin();
        let colour = COLOURS[star % COLOURS.len()].with_alpha((0.3 + 0.45 * nearness) * twinkle);
        let side = if nearness > 0.6 { PIXEL } else { 2.0 };
        let length = side.max(speed * nearness * 0.035);
        draw_rectangle(x, y - length, side, length, colour);
    }
}

/// Blows a picture into its pixels, inside a ring of sparks. `progress` goes from 0 to 1.
pub fn explosion(picture: &Picture, centre: Vec2, radius: f32, progress: f32) {
    let spread = 1.0 - (1.0 - progress).powi(3);
    let fade = (2.0 - 2.0 * progress).min(1.0);
    for (index, &(offset, colour)) in picture.dots().iter().enumerate() {
        if progress < 0.35 + 0.65 * scatter(index, 5) {
            let way = Vec2::from_angle(scatter(index, 6) - 0.5).rotate(offset.normalize_or_zero());
            let at = centre + offset + way * radius * spread * scatter(index, 7);
            dot(at, PIXEL, colour.with_alpha(fade));
        }
    }
    let heat = [PAPER, HONEY, EMBER, SCARLET].get((progress * 7.0) as usize);
    if let Some(&colour) = heat {
        for spark in 0..20 {
            let reach = radius * spread * if spark % 2 == 0 { 1.0 } else { 0.7 };
            let at = centre + Vec2::from_angle(spark as f32 * TAU / 20.0) * reach;
            dot(at, PIXEL * (2.0 - 2.0 * progress), colour);
        }
        let flash = radius * (0.42 - 2.0 * progress);
        if flash > 0.0 {
            draw_poly(centre.x, centre.y, 8, flash, 0.0, colour);
        }
    }
}

/// Writes large slanted letters in the colours of a flame, with a glint that passes over them.
pub fn logo(font: &Font, text: &str, centre: Vec2, seconds: f32) {
    const SCALE: f32 = 5.0;
    const ROWS: [Color; 7] = [PAPER, HONEY, HONEY, EMBER, EMBER, SCARLET, SCARLET];
    let blocks = || {
        font.lay_out(text, centre, SCALE).flat_map(|(glyph, at)| {
            glyph.dots().iter().map(move |&(offset, _)| {
                let row = (offset.y / PIXEL + 3.0).round() as usize;
                (at + offset * SCALE - vec2(offset.y, 0.0), ROWS[row])
            })
        })
    };
    let side = PIXEL * SCALE;
    for (at, _) in blocks() {
        dot(
            at + PIXEL * 2.0,
            side + PIXEL * 2.0,
            Color::from_hex(0x23308f),
        );
    }
    let glint = seconds % 3.0 * FIELD.x;
    for (at, colour) in blocks() {
        let is_lit = (at.x + at.y - centre.y - glint).abs() < 24.0;
        dot(at, side + PIXEL, if is_lit { WHITE } else { colour });
    }
}
