use std::cell::Cell;

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2};

use super::*;
use crate::values::vector;

thread_local! {
    /// How many points searches have looked at.
    pub(super) static LOOKS: Cell<usize> = const { Cell::new(0) };
}

/// The `number`th of `count` points, which are about 10 apart.
type Shape = fn(usize, usize) -> Vec2;

fn scattered(number: usize, count: usize) -> Vec2 {
    let mut dice = Rng::with_seed(number as u64);
    vec2(dice.f32(), dice.f32()) * (count as f32).sqrt() * 10.0
}

fn squared(number: usize, count: usize) -> Vec2 {
    let side = count.isqrt();
    vec2((number % side) as f32, (number / side) as f32) * 16.0
}

fn fill<V: Point>(points: &mut Points, vectors: &[V]) {
    let entities = (0..vectors.len() as u64).map(EntityId::unplaced).collect();
    points.fill::<V>(entities, |_, all| {
        all.extend(vectors.iter().map(|it| it.in_space()))
    });
}

/// Searches from each of the points, and gives how many that has looked at for each.
fn looks(points: &Points, from: &[Vec2], radius: f32) -> usize {
    LOOKS.set(0);
    (from.iter()).for_each(|at| _ = points.near(*at, radius));
    LOOKS.get() / from.len()
}

#[test]
fn the_largest_square_is_the_last_whose_root_is_within() {
    let mut dice = Rng::with_seed(0);
    for _ in 0..100_000 {
        let radius = f32::from_bits(dice.u32(1e-18_f32.to_bits()..=1e18_f32.to_bits()));
        let square = largest_square(radius);
        assert!(
            square.sqrt() <= radius && square.next_up().sqrt() > radius,
            "{radius}"
        );
    }
}

fn check_against_each_point<V: Point>(dice: &mut Rng, points: &mut Points) {
    const WILD: [f32; 8] = [1.0, 10.0, 1e-30, 1e6, 1e25, 3e38, f32::INFINITY, f32::NAN];
    let scales = [
        &[10.0][..],
        &[3.0],
        &[1e3, 2.0],
        &[1e-30],
        &[1e-42],
        &[1e25],
        &WILD,
    ][dice.usize(..7)];
    let offset = [0.0, 0.0, -77.7, 1e7, 1e12][dice.usize(..5)];
    let extent = Vec3::from([(); 3].map(|()| [0.0, 1.0, 1.0, 8.0][dice.usize(..4)]));
    let (count, is_even) = ([0, 30, 150, 300][dice.usize(..4)], dice.bool());
    let point = |dice: &mut Rng| {
        let parts = [(); 3].map(|()| {
            let part = dice.f32() * 40.0 - 20.0;
            scales[dice.usize(..scales.len())] / 20.0 * if is_even { part.round() } else { part }
        });
        V::from_space(Vec3::from(parts) * extent + offset)
    };
    let vectors = Vec::from_iter((0..count).map(|_| point(dice)));
    fill(points, &vectors);
    for _ in 0..3 {
        let radii = [
            0.0,
            -0.0,
            -1.0,
            5e-31,
            0.5,
            7.5,
            scales[0] / 20.0,
            scales[0] / 4.0,
        ];
        let usual = [radii, WILD][usize::from(dice.usize(..4) == 0)][dice.usize(..8)];
        for _ in 0..24 {
            let at = point(dice);
            let radius = if dice.usize(..8) == 0 {
                usual * dice.f32()
            } else {
                usual
            };
            let found = Vec::from_iter(points.near(at, radius).iter().map(|it| it.number as u32));
            let distance =
                |it: u32| vector::distance(vectors[it as usize].in_space(), at.in_space());
            let near = Vec::from_iter((0..count).filter(|it| distance(*it) <= radius));
            assert_eq!(found, near, "{radius} from {}", at.in_space());
        }
    }
}

#[test]
fn a_search_finds_what_looking_at_each_point_does() {
    let (mut dice, mut flat, mut deep) = (Rng::with_seed(0), Points::default(), Points::default());
    for _ in 0..120 {
        check_against_each_point::<Vec2>(&mut dice, &mut flat);
        check_against_each_point::<Vec3>(&mut dice, &mut deep);
    }
}

#[test]
fn a_search_looks_at_few_points_whatever_radius_came_first() {
    let shapes: [Shape; 7] = [
        scattered,
        squared,
        |number, _| vec2(number as f32 * 10.0, 3.0),
        |number, count| scattered(number, count) * 1e6,
        |number, count| scattered(number, count) + 1e7,
        |number, count| scattered(number, count) + (number % 2) as f32 * 1e5,
        |number, count| scattered(number, count) + if number < 3 { 1e30 } else { 0.0 },
    ];
    for (position, shape) in shapes.into_iter().enumerate() {
        let vectors = Vec::from_iter((0..1600).map(|it| shape(it, 1600)));
        for first in [0.0, 0.01, 2000.0, 1e30] {
            let mut points = Points::default();
            fill(&mut points, &vectors);
            looks(&points, &vectors[..20], first);
            for radius in [0.0, 1e-9, 0.01, 10.0] {
                let each = looks(&points, &vectors, radius);
                assert!(each < 80, "{each} for {radius} after {first} in {position}");
            }
        }
    }
}

#[test]
fn tiles_are_built_at_once_only_after_they_were_worth_it() {
    let (vectors, mut points) = (
        Vec::from_iter((0..900).map(|it| scattered(it, 900))),
        Points::default(),
    );
    let looks_at_first = [3, 100, 100, 3, 3].map(|searches| {
        fill(&mut points, &vectors);
        let first = looks(&points, &vectors[..1], 10.0);
        looks(&points, &vectors[..searches], 10.0);
        first == vectors.len()
    });
    assert_eq!(looks_at_first, [true, true, false, false, true]);
}

#[test]
fn searches_between_moves_miss_nobody_and_look_up_few() {
    let mut vectors = Vec::from_iter((0..4000).map(|it| scattered(it, 4000)));
    let (mut grid, look_ups) = (Grid::new(0), Cell::new(0));
    for number in 0..vectors.len() {
        vectors[number] = scattered(number + 4000, 4000);
        grid.note(Some(EntityId::unplaced(number as u64)));
        grid.read(&|points| {
            look_ups.set(look_ups.get() + vectors.len());
            fill(points, &vectors);
        });
        let at = vectors[number / 2 + number % 2 * (number / 2)];
        let found = grid.search_patched(at, 10.0, &|entity| {
            look_ups.set(look_ups.get() + 1);
            Some(vectors[entity.number as usize])
        });
        if number % 31 == 0 {
            let near = (0..).zip(&vectors).filter(|it| it.1.is_within(10.0, at));
            assert!(found.iter().map(|it| it.number).eq(near.map(|it| it.0)));
        }
    }
    assert!(look_ups.get() < 50 * vectors.len(), "{}", look_ups.get());
}

#[test]
fn a_crowd_gives_each_row_once_with_all_that_it_may_reach() {
    let (mut dice, mut crowd, mut points) =
        (Rng::with_seed(0), Crowd::default(), Points::default());
    for (count, extent) in [(150, 10.0), (900, 30.0), (900, 1e4), (40, 3.0)].repeat(2) {
        let depth = f32::from(dice.bool());
        let mut point = || Vec3::new(dice.f32(), dice.f32(), dice.f32() * depth) * extent;
        let vectors = Vec::from_iter((0..count).map(|_| point()));
        fill(&mut points, &vectors);
        let reach = crowd.begin(2.0, &points);
        crowd.add_others(|all| {
            *all = Vec::from_iter(0..count);
            true
        });
        let all = Vec::from_iter((0..203).filter_map(bevy_ecs::entity::Entity::from_raw_u32));
        crowd.centres = Vec::from_iter(all.iter().map(|_| point()));
        for rows in [0..3, 3..all.len()] {
            crowd.centres[rows.start + 1] = Vec3::NAN;
            let (entities, centres) = (&all[rows.clone()], crowd.centres[rows].to_vec());
            crowd.add_table(entities);
            let mut rows = Vec::new();
            for searcher in crowd.searchers(entities) {
                let (row, list) = (searcher.row as usize, crowd.list(searcher));
                assert_eq!(
                    (searcher.slot, list.is_none()),
                    (entities[row].index_u32(), row == 1)
                );
                let is_near = |rank: &usize| vectors[*rank].is_within(reach, centres[row]);
                let ranks = list
                    .into_iter()
                    .flatten()
                    .map(|it| crowd.others::<usize>()[*it as usize]);
                assert!(ranks.filter(is_near).eq((0..count).filter(is_near)));
                rows.push(row);
            }
            rows.sort();
            assert!(rows.into_iter().eq(0..entities.len()));
        }
    }
}
