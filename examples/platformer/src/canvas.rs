//! The extern resource that the `render` systems draw into.

use gamelang_runtime::Vec2;
use gamelang_runtime::bevy_ecs::{self, resource::Resource};

use crate::game::Sprite;

/// One frame's shapes, back to front. Whoever draws them takes them out.
#[derive(Resource, Default)]
pub struct Canvas {
    pub shapes: Vec<Shape>,
}

/// Something to draw, in the screen's pixels. Colours are `0xRRGGBB`.
#[derive(Debug)]
pub enum Shape {
    Sprite {
        sprite: Sprite,
        frame: i32,
        feet: Vec2,
        mirrored: bool,
    },
    Rectangle {
        corner: Vec2,
        size: Vec2,
        colour: i32,
        opacity: f32,
    },
    Disc {
        centre: Vec2,
        radius: f32,
        colour: i32,
        opacity: f32,
    },
    Text {
        words: String,
        centre: Vec2,
        scale: f32,
        colour: i32,
    },
}

impl Canvas {
    pub fn sprite(&mut self, sprite: Sprite, frame: i32, feet: Vec2, mirrored: bool) {
        self.shapes.push(Shape::Sprite {
            sprite,
            frame,
            feet,
            mirrored,
        });
    }

    pub fn rectangle(&mut self, corner: Vec2, size: Vec2, colour: i32, opacity: f32) {
        self.shapes.push(Shape::Rectangle {
            corner,
            size,
            colour,
            opacity,
        });
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: i32, opacity: f32) {
        self.shapes.push(Shape::Disc {
            centre,
            radius,
            colour,
            opacity,
        });
    }

    /// The font has only capitals.
    pub fn text(&mut self, words: &str, centre: Vec2, scale: f32, colour: i32) {
        let words = words.to_uppercase();
        self.shapes.push(Shape::Text {
            words,
            centre,
            scale,
            colour,
        });
    }
}
