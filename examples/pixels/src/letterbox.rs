//! Fits a field into a window of any shape.

use macroquad::prelude::*;

/// Runs `draw` in the field's units, and covers whatever it draws outside the field.
pub fn letterboxed(field: Vec2, background: Color, draw: impl FnOnce()) {
    let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
    let visible = window / (window / field).min_element();
    set_camera(&Camera2D {
        target: field / 2.0,
        zoom: 2.0 / visible,
        ..Default::default()
    });
    clear_background(background);
    draw();
    let bar = (visible - field) / 2.0;
    draw_rectangle(-bar.x, 0.0, bar.x, field.y, BLACK);
    draw_rectangle(field.x, 0.0, bar.x, field.y, BLACK);
    draw_rectangle(0.0, -bar.y, field.x, bar.y, BLACK);
    draw_rectangle(0.0, field.y, field.x, bar.y, BLACK);
}
