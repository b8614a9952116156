//! The Rust items that `cases/host/lending.gl` names.

use std::marker::PhantomData;
use std::rc::Rc;
use std::time::Duration;

use gamelang_runtime::Vec3;
use gamelang_runtime::bevy_ecs::{self, prelude::*};

use super::lending::{Job, Tool};

pub struct Pen {
    pub ink: i32,
    thread: PhantomData<Rc<()>>,
}

#[derive(Clone, Default)]
pub struct Note {
    pub words: Vec<String>,
    thread: PhantomData<Rc<()>>,
}

pub struct Rules {
    pub limit: i32,
    pub title: String,
}

#[derive(Default)]
pub struct Key {
    pub teeth: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Calm,
    Cross { about: Tool, heat: f32 },
    Tired,
    Secretive,
}

#[derive(Component)]
pub struct Lock {
    pub key: Key,
    pub at: Vec3,
}

#[derive(Component, Clone, Default)]
pub struct Wheel {
    pub angle: f32,
}

#[derive(Resource)]
pub struct Desk {
    pub key: Key,
    pub spare: Option<Key>,
    pub spans: Vec<Duration>,
    pub mood: Mood,
    pub job: Job,
    pub visits: i32,
}

impl Default for Desk {
    fn default() -> Self {
        let (tool, span, mood) = (Tool::Saw, None, None);
        Self {
            key: Key::default(),
            spare: None,
            spans: Vec::new(),
            mood: Mood::Calm,
            job: Job { tool, span, mood },
            visits: 0,
        }
    }
}

impl Pen {
    pub fn spend(&mut self, amount: i32) -> i32 {
        self.ink -= amount;
        self.ink
    }
}

impl Note {
    pub fn say(&mut self, word: String) {
        self.words.push(word);
    }
}

impl Key {
    pub fn file(&mut self) {
        self.teeth -= 1;
    }
}

impl Lock {
    pub fn turn(&mut self) {
        self.key.file();
    }
}

impl Desk {
    pub fn visit(&mut self) -> i32 {
        self.visits += 1;
        self.visits
    }
}

pub fn pen(ink: i32) -> Pen {
    let thread = PhantomData;
    Pen { ink, thread }
}

pub fn rules() -> Rc<Rules> {
    let title = "house".to_owned();
    Rc::new(Rules { limit: 3, title })
}

pub fn key(teeth: i32) -> Key {
    Key { teeth }
}

pub fn maybe_key(teeth: i32) -> Option<Key> {
    Some(Key { teeth })
}

pub fn teeth(key: Option<&Key>) -> i32 {
    key.map_or(0, |key| key.teeth)
}

pub fn toggle(key: &mut Option<Key>) {
    *key = key.is_none().then_some(Key { teeth: 7 });
}

pub fn total(numbers: &[i32]) -> i32 {
    numbers.iter().sum()
}

pub fn add_to(total: &mut i32, amount: i32) {
    *total += amount;
}

pub fn lock(teeth: i32) -> Lock {
    let (key, at) = (Key { teeth }, Vec3::ZERO);
    Lock { key, at }
}

pub fn unlisted() -> Mood {
    Mood::Secretive
}
