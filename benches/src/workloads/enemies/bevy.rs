//! The enemies as bevy systems, with the arithmetic and the random numbers of `peers/enemies.c`.

use std::f32::consts::TAU;
use std::time::Duration;

use bevy_ecs::prelude::*;
use gamelang_runtime::{Vec2, vec2};

use super::mixed::TOUR_TICKS;
use super::{Crowd, FIGHTER};
use crate::harness::time;
use crate::simulation::{Bevy, DT, Position, PreviousPosition, Simulation};

const WIDTH: f32 = 720.0;
const HEIGHT: f32 = 960.0;
const DIVE_RATE: f32 = 0.04;
const ROUTE_SECONDS: f32 = 2.6;
const STRIDE: usize = 7919;

#[derive(Clone, Copy)]
struct Breed {
    weave: f32,
    lead: f32,
    trigger: f32,
}

const fn breed(weave: f32, lead: f32, trigger: f32) -> Breed {
    Breed {
        weave,
        lead,
        trigger,
    }
}

const BEE: Breed = breed(130.0, 0.2, 1.5);
const BUTTERFLY: Breed = breed(260.0, 0.1, 2.0);
const BOSS: Breed = breed(60.0, 0.9, 1.5);
const FORMATION: [(Breed, u8); 5] = [
    (BOSS, 4),
    (BUTTERFLY, 8),
    (BUTTERFLY, 8),
    (BEE, 10),
    (BEE, 10),
];

/// The gate and two control points.
static ROUTES: [[Vec2; 3]; 4] = [
    [vec2(250., -40.), vec2(1200., 700.), vec2(-400., 950.)],
    [vec2(-40., 720.), vec2(900., 760.), vec2(700., 330.)],
    [vec2(470., -40.), vec2(-480., 700.), vec2(1120., 950.)],
    [vec2(760., 720.), vec2(-180., 760.), vec2(20., 330.)],
];

#[derive(Component)]
struct Enemy {
    breed: Breed,
    home: Vec2,
    route: u8,
    delay: f32,
}

#[derive(Clone, Copy)]
enum State {
    Waiting,
    Entering,
    Homing,
    Formation,
    Peeling,
    Diving,
}

#[derive(Component)]
struct Brain {
    state: State,
    age: i32,
    deadline: i32,
}

impl Brain {
    fn new(state: State, seconds: f32) -> Self {
        Self {
            state,
            age: 0,
            deadline: ((seconds * 60.0 + 0.5) as i32).max(1),
        }
    }
}

#[derive(Resource)]
struct Swarm {
    target: Option<Vec2>,
    fury: f32,
    clock: f32,
    generator: u64,
    bombs: i32,
}

impl Swarm {
    fn chance(&mut self, probability: f32) -> bool {
        self.generator = (self.generator.wrapping_mul(6_364_136_223_846_793_005))
            .wrapping_add(1_442_695_040_888_963_407);
        (self.generator >> 40) as f32 / 16_777_216.0 < probability
    }

    fn place(&self, home: Vec2) -> Vec2 {
        let sway = (1.7 * self.clock + home.y / 150.0).sin() * 16.0;
        vec2(home.x + sway, home.y)
    }
}

#[derive(Resource, Default)]
struct Roster {
    members: Vec<Entity>,
    next: usize,
    owed: usize,
}

fn launch_squadron(world: &mut World, members: &mut Vec<Entity>) {
    let mut delay = 0.0;
    for (line, (breed, count)) in (0u8..).zip(FORMATION) {
        for column in 0..count {
            let across = f32::from(column) - f32::from(count - 1) / 2.0;
            let home = vec2(WIDTH / 2.0 + across * 57.0, 140.0 + f32::from(line) * 54.0);
            let route = line % 4;
            let gate = ROUTES[usize::from(route)][0];
            let enemy = Enemy {
                breed,
                home,
                route,
                delay,
            };
            let brain = Brain::new(State::Waiting, delay);
            members.push(
                world
                    .spawn((enemy, brain, Position(gate), PreviousPosition(gate)))
                    .id(),
            );
            delay += 0.08;
        }
        delay += 0.5;
    }
}

fn recall(roster: ResMut<Roster>, mut enemies: Query<(&mut Brain, &Enemy)>) {
    let roster = roster.into_inner();
    roster.owed += roster.members.len();
    while roster.owed >= TOUR_TICKS {
        roster.owed -= TOUR_TICKS;
        roster.next = (roster.next + STRIDE) % roster.members.len();
        if let Ok((mut brain, enemy)) = enemies.get_mut(roster.members[roster.next]) {
            *brain = Brain::new(State::Waiting, enemy.delay);
        }
    }
}

fn think(
    swarm: ResMut<Swarm>,
    mut enemies: Query<(&mut Brain, &mut Position, &mut PreviousPosition, &Enemy)>,
) {
    let swarm = swarm.into_inner();
    swarm.clock += DT;
    for (brain, position, mut previous, enemy) in &mut enemies {
        let (brain, Position(position)) = (brain.into_inner(), position.into_inner());
        previous.0 = *position;
        brain.age += 1;
        let (elapsed, is_due) = (brain.age as f32 * DT, brain.age >= brain.deadline);
        match brain.state {
            State::Waiting => {
                if is_due {
                    *brain = Brain::new(State::Entering, ROUTE_SECONDS);
                }
            }
            State::Entering => {
                let route = &ROUTES[usize::from(enemy.route)];
                *position = along(route, swarm.place(enemy.home), elapsed / ROUTE_SECONDS);
                if is_due {
                    *brain = Brain::new(State::Homing, 0.0);
                }
            }
            State::Homing => {
                let goal = swarm.place(enemy.home);
                *position += (goal - *position) * (4.5 * DT);
                if position.distance_squared(goal) < 3.0 * 3.0 {
                    *brain = Brain::new(State::Formation, 0.0);
                }
            }
            State::Formation => {
                *position = swarm.place(enemy.home);
                if swarm.target.is_some() && swarm.chance(DIVE_RATE * swarm.fury * DT) {
                    *brain = Brain::new(State::Peeling, 0.5);
                }
            }
            State::Peeling => {
                let outward = (enemy.home.x - WIDTH / 2.0).signum();
                let (sine, cosine) = (outward * TAU * elapsed).sin_cos();
                *position += vec2(260.0 * sine, -260.0 * cosine) * DT;
                if is_due {
                    *brain = Brain::new(State::Diving, 0.0);
                }
            }
            State::Diving => {
                let weave = (4.0 * elapsed).sin() * enemy.breed.weave;
                *position += vec2(weave, 260.0 + 150.0 * elapsed) * DT;
                if let Some(target) = swarm.target {
                    let gap = target - *position;
                    position.x += gap.x.clamp(-220.0, 220.0) * enemy.breed.lead * DT;
                    if gap.x.abs() < 140.0
                        && gap.y > 240.0
                        && swarm.chance(enemy.breed.trigger * DT)
                    {
                        swarm.bombs += 1;
                    }
                }
                if position.y > HEIGHT + 80.0 {
                    position.y = -90.0;
                    previous.0 = *position;
                    *brain = Brain::new(State::Homing, 0.0);
                }
            }
        }
    }
}

fn along(&[gate, first, second]: &[Vec2; 3], end: Vec2, t: f32) -> Vec2 {
    let u = 1.0 - t;
    gate * (u * u * u) + (first * u + second * t) * (3.0 * u * t) + end * (t * t * t)
}

pub struct Peer(Bevy);

fn populate(seed: u64, squadrons: u16, fury: f32) -> Bevy {
    let (mut world, mut roster) = (World::new(), Roster::default());
    (0..squadrons).for_each(|_| launch_squadron(&mut world, &mut roster.members));
    world.insert_resource(roster);
    world.insert_resource(Swarm {
        target: Some(FIGHTER),
        fury,
        clock: 0.0,
        generator: seed,
        bombs: 0,
    });
    Bevy::new(world)
}

impl super::Swarm for Peer {
    const NAME: &str = "bevy";
    const TOLERANCE: f32 = 0.01;

    fn launch(seed: u64, fury: f32) -> Self {
        Self(populate(seed, 1, fury).with(think))
    }

    fn run(&mut self, ticks: usize) -> Duration {
        time(ticks, || self.0.step())
    }

    fn positions(&mut self) -> Vec<Vec2> {
        self.0.components(|position: &Position| position.0)
    }

    fn bombs(&mut self) -> i32 {
        self.0.world.resource::<Swarm>().bombs
    }
}

impl Crowd for Peer {
    fn muster(squadrons: u16, fury: f32) -> Self {
        Self(populate(0, squadrons, fury).with(recall).with(think))
    }
}

#[test]
fn the_mix_of_states_is_steady() {
    const PERCENTAGES: [usize; 6] = [18, 17, 11, 29, 6, 19];
    let mut bevy = Peer::muster(50, super::mixed::FURY).0.after(TOUR_TICKS);
    for _ in 0..4 {
        let states = bevy.components(|brain: &Brain| brain.state as usize);
        let shares: [usize; 6] = std::array::from_fn(|state| {
            states.iter().filter(|it| **it == state).count() * 100 / states.len()
        });
        let is_close = |(share, usual): (&usize, usize)| share.abs_diff(usual) <= 4;
        assert!(shares.iter().zip(PERCENTAGES).all(is_close), "{shares:?}");
        bevy = bevy.after(130);
    }
}
