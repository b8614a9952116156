//! Fits the field into a window of any shape.

use macroquad::prelude::*;

use super::FIELD;

const SPACE: Color = Color::from_hex(0x05061a);

/// Runs `draw` in the field's units, and covers whatever it draws outside the field.
pub fn letterboxed(draw: impl FnOnce()) {
    let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
    let visible = window / (window / FIELD).min_element();
    set_camera(&Camera2D {
        target: FIELD / 2.0,
        zoom: 2.0 / visible,
        ..Default::default()
    });
    clear_background(SPACE);
    draw();
    let bar = (visible - FIELD) / 2.0;
    draw_rectangle(-bar.x, 0.0, bar.x, FIELD.y, BLACK);
    draw_rectangle(FIELD.x, 0.0, bar.x, FIELD.y, BLACK);
    draw_rectangle(0.0, -bar.y, FIELD.x, bar.y, BLACK);
    draw_rectangle(0.0, FIELD.y, FIELD.x, bar.y, BLACK);
}
