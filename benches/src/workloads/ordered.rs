//! Laying entities out in spawn order, while one in a hundred is replaced in each tick.

use bevy_ecs::prelude::*;
use gamelang_runtime::Game;

use crate::harness::{Peer, Workload, same};
use crate::simulation::{Bevy, Simulation, components, new_game};

gamelang_runtime::include_program!(mod ordered);

pub const WORKLOAD: Workload = Workload {
    name: "ordered",
    turns: BOOKS * TICKS,
    gamelang: || compiled(BOOKS).sampler(TICKS),
    peers: &[Peer::new("bevy, sorted query", Some(0.3), || {
        bevy(BOOKS).sampler(TICKS)
    })],
    check,
};

const BOOKS: usize = 10_000;
const TICKS: usize = 10;
/// After these, most entities have been replaced, and storage is out of order.
const WARM_UP: usize = 200;

fn check() -> Result<(), String> {
    let own = components(&mut compiled(300), |it: &ordered::Offset| it.0);
    let mut world = bevy(300).world;
    let mut query = world.query::<(&Serial, &Offset)>();
    let books = query.iter(&world).sort::<&Serial>();
    same("bevy", &own, &books.map(|(_, it)| it.0).collect::<Vec<_>>())
}

pub fn compiled(count: usize) -> Game<ordered::Program> {
    let mut game = new_game(0);
    game.raise(ordered::Stock {
        count: count as i32,
    });
    game.after(WARM_UP)
}

#[derive(Component, PartialEq, Eq, PartialOrd, Ord)]
struct Serial(u32);

#[derive(Component)]
struct Width(f32);

#[derive(Component)]
struct Offset(f32);

#[derive(Resource)]
struct Shelf {
    books: Vec<Entity>,
    dice: u32,
    next_serial: u32,
}

fn book(serial: u32, slot: usize) -> (Serial, Width, Offset) {
    (Serial(serial), Width((1 + slot % 4) as f32), Offset(0.0))
}

fn bevy(count: usize) -> Bevy {
    let mut world = World::new();
    let books = world
        .spawn_batch((0..count).map(|slot| book(slot as u32, slot)))
        .collect();
    world.insert_resource(Shelf {
        books,
        dice: 0,
        next_serial: count as u32,
    });
    Bevy::new(world).with(replace).with(lay_out).after(WARM_UP)
}

fn replace(mut commands: Commands, shelf: ResMut<Shelf>) {
    let shelf = shelf.into_inner();
    for _ in 0..shelf.books.len() / 100 {
        shelf.dice = shelf
            .dice
            .wrapping_mul(1_664_525)
            .wrapping_add(1_013_904_223);
        let slot = (shelf.dice >> 8) as usize % shelf.books.len();
        commands.entity(shelf.books[slot]).despawn();
        shelf.books[slot] = commands.spawn(book(shelf.next_serial, slot)).id();
        shelf.next_serial += 1;
    }
}

fn lay_out(mut books: Query<(&Serial, &mut Offset, &Width)>) {
    let mut cursor = 0.0;
    for (_, mut offset, width) in books.iter_mut().sort_unstable::<&Serial>() {
        offset.0 = cursor;
        cursor += width.0;
    }
}
