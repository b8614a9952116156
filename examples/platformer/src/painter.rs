//! Puts the canvas's shapes on the screen.

use std::collections::HashMap;

use macroquad::prelude::*;
use pixels::{Font, Picture, letterboxed};
use platformer::Shape;
use platformer::game::{SCREEN, Sprite};

use crate::art;

pub struct Painter {
    font: Font,
    /// The frames of each sprite that has been drawn, plain or mirrored.
    sprites: HashMap<(Sprite, bool), Vec<Picture>>,
}

impl Painter {
    pub fn new() -> Self {
        Self {
            font: Font::new(1.0),
            sprites: HashMap::new(),
        }
    }

    pub fn paint(&mut self, shapes: impl Iterator<Item = Shape>) {
        letterboxed(point(SCREEN), BLACK, || {
            shapes.for_each(|shape| self.draw(shape))
        });
    }

    /// Frames the picture that has just been painted, to tell a loop from play.
    pub fn mark_loop(&self) {
        draw_rectangle_lines(0.0, 0.0, SCREEN.x, SCREEN.y, 2.0, GOLD);
        let centre = vec2(SCREEN.x / 2.0, SCREEN.y - 5.5);
        draw_rectangle(centre.x - 48.0, centre.y - 5.5, 96.0, 11.0, GOLD);
        self.font.write("LOOP - F2 STOPS", centre, 1.0, BLACK);
    }

    fn draw(&mut self, shape: Shape) {
        match shape {
            Shape::Sprite {
                sprite,
                frame,
                feet,
                mirrored,
            } => {
                let frames = self
                    .sprites
                    .entry((sprite, mirrored))
                    .or_insert_with(|| art::frames(sprite, mirrored));
                let centre = point(feet) - vec2(0.0, art::height(sprite) / 2.0);
                frames[frame as usize % frames.len()].draw(centre, 1.0, 0.0, WHITE);
            }
            Shape::Rectangle {
                corner,
                size,
                colour,
                opacity,
            } => {
                draw_rectangle(corner.x, corner.y, size.x, size.y, tint(colour, opacity));
            }
            Shape::Disc {
                centre,
                radius,
                colour,
                opacity,
            } => {
                draw_poly(centre.x, centre.y, 48, radius, 0.0, tint(colour, opacity));
            }
            Shape::Text {
                words,
                centre,
                scale,
                colour,
            } => {
                self.font
                    .write(&words, point(centre), scale, tint(colour, 1.0));
            }
        }
    }
}

fn tint(colour: i32, opacity: f32) -> Color {
    Color::from_hex(colour as u32).with_alpha(opacity)
}

/// macroquad has its own version of glam.
fn point(at: gamelang_runtime::Vec2) -> Vec2 {
    vec2(at.x, at.y)
}
