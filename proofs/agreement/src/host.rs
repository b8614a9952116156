//! The Rust items that generated programs declare as externs.

#![allow(dead_code, reason = "a batch may have no program with externs")]

use std::collections::BTreeSet;
use std::sync::Mutex;

use gamelang_runtime::Vec2;
use gamelang_runtime::bevy_ecs::{self, prelude::*};

/// The kinds of fast path that have run. The build script puts the calls in.
pub static RUN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());

pub fn note_run(path: &'static str) {
    RUN.lock().unwrap().insert(path);
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gadget {
    pub power: i32,
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Solid,
    Liquid,
}

#[derive(Component, Clone, Debug, PartialEq)]
pub struct Tether {
    pub slack: i32,
}

#[derive(Resource, Default)]
pub struct Ledger {
    pub total: i32,
    pub entries: Vec<i32>,
}

#[derive(Resource, Default)]
pub struct Canvas(Vec<(Vec2, String)>);

impl Gadget {
    pub fn doubled(&self) -> i32 {
        self.power.wrapping_mul(2)
    }

    pub fn charge(&mut self, amount: i32) {
        self.power = self.power.wrapping_add(amount);
    }
}

impl Ledger {
    /// Its result depends on the order of all the calls so far.
    pub fn note(&mut self, text: &str, values: &[i32]) -> i32 {
        let stir = |total: i32, value: &i32| total.wrapping_mul(31).wrapping_add(*value);
        self.total = values
            .iter()
            .fold(stir(self.total, &(text.len() as i32)), stir);
        self.entries.extend(values.first());
        self.total
    }
}

impl Canvas {
    /// Its result depends on all that has been drawn.
    pub fn draw(&mut self, at: Vec2, text: String) -> i32 {
        self.0.push((at, text));
        let drawn = format!("{:?}", self.0);
        (drawn.bytes()).fold(0, |sum: i32, it| {
            sum.wrapping_mul(31).wrapping_add(it.into())
        })
    }
}

pub fn gadget(power: i32) -> Gadget {
    let label = power.to_string();
    Gadget { power, label }
}

pub fn tether(slack: i32) -> Tether {
    Tether { slack }
}

pub fn mix(count: i32, share: f32) -> f32 {
    count as f32 * share
}

pub fn halve(number: i32) -> Result<i32, &'static str> {
    (number % 2 == 0).then_some(number / 2).ok_or("it is odd")
}

pub fn rotate(values: &mut Vec<i32>, first: &mut i32) {
    values.push(*first);
    *first = values.remove(0);
}
