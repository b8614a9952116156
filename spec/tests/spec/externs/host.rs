//! The Rust items that `cases/host/workshop.gl` names.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::num::ParseIntError;

use gamelang_runtime::bevy_ecs::{self, prelude::*};
use gamelang_runtime::{EntityId, IVec2, IVec3, List, Map, Quat, Text, Vec2, Vec3, vec2};

use super::workshop::Row;

#[derive(Default)]
pub struct Texture {
    pub size: Vec2,
    pub label: String,
}

#[derive(Clone, Copy)]
#[expect(clippy::upper_case_acronyms, reason = "hosts have such names")]
pub enum Shape {
    AABB,
    Ball { radius: f32 },
}

#[derive(Component, Clone)]
pub struct Transform {
    pub translation: Vec2,
    pub name: String,
}

#[derive(Resource, Default)]
pub struct Batch(pub Vec<(f32, String)>);

#[derive(Resource, Default)]
pub struct Store {
    pub count: i32,
    pub title: String,
    pub nickname: Option<String>,
    pub numbers: Vec<i32>,
    pub shared: List<i32>,
    pub words: Vec<String>,
    pub stock: BTreeMap<String, Vec<i32>>,
    pub seen: HashSet<String>,
    pub best: (String, i32),
    pub texture: Texture,
}

#[derive(Resource)]
pub struct Device {
    pub volume: i32,
}

impl Texture {
    pub fn area(&self) -> f32 {
        self.size.element_product()
    }

    pub fn grow(&mut self, by: f32) {
        self.size += by;
    }
}

impl Transform {
    pub fn lift(&mut self, by: f32) {
        self.translation.y += by;
    }
}

impl Batch {
    pub fn put(&mut self, at: Vec2, image: &str) {
        self.0.push((at.x, image.to_owned()));
    }
}

impl Store {
    pub fn plus(&self, amount: i32) -> i32 {
        self.count + amount
    }

    pub fn word(&self, index: i32) -> Option<&str> {
        Some(self.words.get(usize::try_from(index).ok()?)?)
    }

    pub fn next(&mut self) -> i32 {
        self.count += 1;
        self.count
    }

    pub fn note(&mut self, word: String) {
        self.words.push(word);
    }

    pub fn measure(&mut self, texture: &Texture, area: &mut f32) {
        *area = texture.area();
    }
}

pub fn compare(a: i32, b: i32) -> Ordering {
    a.cmp(&b)
}

pub fn load(label: String) -> Texture {
    let size = vec2(2.0, 2.0);
    Texture { size, label }
}

pub fn width(texture: Option<&Texture>) -> f32 {
    texture.map_or(0.0, |texture| texture.size.x)
}

pub fn placed(translation: Vec2) -> Transform {
    let name = String::new();
    Transform { translation, name }
}

pub fn doubled(mut shape: Shape) -> Shape {
    if let Shape::Ball { radius } = &mut shape {
        *radius *= 2.0;
    }
    shape
}

pub fn join(a: String, b: &str, c: &Text, d: Option<&str>) -> String {
    a + b + c + d.unwrap_or("")
}

pub fn lengths(a: &[&str], b: &[String], c: Vec<Vec<i32>>, d: Option<&[i32]>) -> Vec<i32> {
    (a.iter().map(|it| it.len()))
        .chain(b.iter().map(String::len))
        .chain(c.iter().map(Vec::len))
        .chain(d.map(<[i32]>::len))
        .map(|length| length.try_into().unwrap())
        .collect()
}

pub fn invert(map: &BTreeMap<String, i32>) -> BTreeMap<i32, &str> {
    (map.iter().map(|(key, value)| (*value, key.as_str()))).collect()
}

pub fn total(map: &BTreeMap<i32, i32>, own: Map<Text, i32>) -> i32 {
    map.values().chain(own.values()).sum()
}

pub fn is_shared(list: &List<i32>, slice: &[i32]) -> bool {
    std::ptr::eq(list.as_slice(), slice)
}

pub fn promote(mut row: Row, by: &Vec3, owner: EntityId) -> Row {
    row.rank += by.z;
    row.owner = Some(owner);
    row
}

/// Notes the first cell, and whether it holds this much.
pub fn survey(gold: i64, cells: &Map<IVec2, i64>, at: &mut IVec3, turn: Quat) -> Quat {
    if let Some((cell, held)) = cells.iter().next() {
        *at = cell.extend((*held == gold).into());
    }
    turn.inverse()
}

pub fn parse(text: &str) -> Result<i32, ParseIntError> {
    text.parse()
}

pub fn change(
    a: &mut String,
    b: &mut [i32],
    c: &mut Vec<String>,
    d: &mut Option<String>,
    e: &mut BTreeMap<i32, i32>,
    f: &mut Row,
) {
    a.push('!');
    b.sort_unstable();
    c.push(a.clone());
    *d = Some("set".to_owned());
    e.insert(2, 4);
    f.rank = 9.0;
}

pub fn tally(
    words: &BTreeSet<&str>,
    (last, order): (&str, Ordering),
    into: &mut (HashSet<i32>, f32),
) -> Vec<(i32, String)> {
    into.0.insert(words.len().try_into().unwrap());
    let counted = (1..)
        .zip(words.iter().copied())
        .chain([(order as i32, last)]);
    counted.map(|(n, word)| (n, word.to_owned())).collect()
}

pub fn fill_and_fail(list: &mut Vec<i32>) -> Result<(), &'static str> {
    list.push(7);
    Err("the shelf is full")
}
