//! The host that mismatches.gl describes wrongly.

use gamelang_runtime::Vec2;
use gamelang_runtime::bevy_ecs::{self, prelude::*};

pub mod game;

pub struct Texture {
    pub size: Vec2,
    pub width: f64,
    pub label: String,
}

impl Texture {
    pub fn area(&self) -> f32 {
        self.size.element_product()
    }

    pub fn grow(&mut self) {
        self.size *= 2.0;
    }
}

#[derive(Clone, Copy)]
pub enum Body {
    Static,
    Ball { radius: f32 },
}

pub enum Heavy {
    Lead,
}

pub struct Plain;

#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Sparse;

#[derive(Component)]
pub struct Unique;

#[derive(Component)]
pub struct Table;

#[derive(Clone, Debug)]
pub struct Stored;

pub struct Lent;

#[derive(Resource)]
pub struct Shelf {
    pub item: Lent,
}

impl Shelf {
    pub fn weigh(&mut self, _: &Lent) {}
}

pub struct Compared;

pub fn compared() -> Compared {
    Compared
}

pub fn length(text: &str) -> i32 {
    text.len() as i32
}

pub fn fill(list: &mut Vec<i32>) {
    list.push(1);
}
