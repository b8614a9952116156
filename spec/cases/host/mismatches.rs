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

mod sealed {
    struct Hidden;

    pub struct Pen {
        secret: i32,
        pub ink: i32,
    }
}

pub use sealed::Pen;

impl Pen {
    pub fn draw(&self, length: i32) -> i32 {
        length
    }

    pub fn too_many(&self) {}

    pub fn thickness(&self, at: f32) -> f32 {
        at
    }

    pub fn colour(&self) -> u32 {
        0
    }

    pub fn melt(self) {}

    pub fn fresh() {}
}

#[derive(Component)]
pub struct Hull {
    pub plates: i32,
    pub mass: f32,
}

impl Hull {
    pub fn dent(&mut self) {}

    pub fn paint(&mut self, _: i32) {}

    pub fn holds(&self, load: f32) -> bool {
        load < self.mass
    }

    pub fn draught(&self) -> f32 {
        self.mass
    }
}

#[derive(Resource)]
pub struct Mixer {
    pub channels: i32,
    pub volume: f32,
}

impl Mixer {
    pub fn mute(&mut self) {}

    pub fn play(&mut self, _: &str) {}

    pub fn stop(&mut self, _: i32) {}

    pub fn level(&self) -> f32 {
        self.volume
    }
}

#[derive(Clone, Copy)]
pub enum Joint {
    Hinge { angle: f32 },
    Weld,
    Rope { length: f32 },
    Spring { rest: f32, stiffness: f32 },
    Slider { length: f32 },
    Motor(f32),
    Pin(f32),
}

#[derive(Clone, Copy)]
pub struct Flags(u8);

impl Flags {
    pub const Solid: Self = Self(1);
}

#[derive(Component)]
#[component(immutable)]
pub struct Frozen;

#[derive(Resource)]
#[component(immutable)]
pub struct Constants;

#[derive(Resource)]
pub struct Mixing;

pub fn double(number: i32) -> i32 {
    2 * number
}

pub fn fail_mutely() -> Result<i32, ()> {
    Err(())
}

pub unsafe fn risky(number: i32) -> i32 {
    number
}

#[derive(Clone, PartialEq)]
pub struct Silent;

#[derive(Clone, Copy)]
pub enum Side {
    Left,
}

pub struct Given;
