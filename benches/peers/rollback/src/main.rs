//! The game of `programs/rollback.gl` under bevy_ggrs, in a process that times itself.
//!
//! It runs the schedules that a session would, on one thread and without checksums. It reads
//! requests by line: `roll` gives the seconds of one rollback, and `units` the state.

use std::time::Instant;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ConfirmedFrameCount, LoadWorld, RollbackFrameCount,
    SaveWorld, SnapshotPlugin,
};

const UNITS: i32 = 10_000;
const LIFETIME: i32 = 100;
const WINDOW: i32 = 8;
const DT: f32 = 1.0 / 60.0;

#[derive(Component, Clone, Copy)]
struct Position(Vec2);

#[derive(Component, Clone, Copy)]
struct Velocity(Vec2);

#[derive(Component, Clone, Copy)]
struct Life(i32);

/// Whether the dead are only disabled until their frame is confirmed.
#[derive(Resource)]
struct KeepsDead(bool);

fn unit(at: Vec2, speed: Vec2, life: i32) -> impl Bundle {
    (Position(at), Velocity(speed), Life(life), Rollback)
}

fn travel(mut units: Query<(&mut Position, &Velocity)>) {
    (units.iter_mut()).for_each(|(mut position, velocity)| position.0 += velocity.0 * DT);
}

fn age(
    mut commands: Commands,
    keeps_dead: Res<KeepsDead>,
    mut units: Query<(Entity, &mut Life, &Position, &Velocity)>,
) {
    (units.iter_mut()).for_each(|(entity, mut life, position, velocity)| {
        life.0 -= 1;
        if life.0 == 0 {
            match keeps_dead.0 {
                true => commands.entity(entity).despawn_rollback(),
                false => commands.entity(entity).despawn(),
            }
            commands.spawn(unit(position.0, -velocity.0, LIFETIME));
        }
    });
}

fn start(keeps_dead: bool) -> World {
    let mut app = App::new();
    app.add_plugins(SnapshotPlugin)
        .insert_resource(KeepsDead(keeps_dead))
        .rollback_component_with_copy::<Position>()
        .rollback_component_with_copy::<Velocity>()
        .rollback_component_with_copy::<Life>()
        .add_systems(
            AdvanceWorld,
            (travel, age).chain().in_set(AdvanceWorldSystems::Main),
        );
    for label in [
        AdvanceWorld.intern(),
        SaveWorld.intern(),
        LoadWorld.intern(),
    ] {
        app.edit_schedule(label, |it| {
            it.set_executor(SingleThreadedExecutor::new());
        });
    }
    let mut world = std::mem::take(app.world_mut());
    for n in 0..UNITS {
        let (at, speed) = (vec2(n as f32, 0.0), vec2((n % 7) as f32, 60.0));
        world.spawn(unit(at, speed, 1 + n % LIFETIME));
    }
    world.run_schedule(SaveWorld);
    (0..WINDOW).for_each(|_| advance(&mut world));
    world
}

fn advance(world: &mut World) {
    world.resource_mut::<RollbackFrameCount>().0 += 1;
    world.run_schedule(AdvanceWorld);
    world.run_schedule(SaveWorld);
}

/// Goes on by a tick, and then times going back by a window and running it again.
fn roll(world: &mut World) -> f64 {
    let past = world.resource::<RollbackFrameCount>().0 + 1 - WINDOW;
    world.insert_resource(ConfirmedFrameCount(past));
    advance(world);
    world.clear_trackers();
    let start = Instant::now();
    world.insert_resource(RollbackFrameCount(past));
    world.run_schedule(LoadWorld);
    (0..WINDOW).for_each(|_| advance(world));
    start.elapsed().as_secs_f64()
}

fn main() -> std::io::Result<()> {
    let mut world = start(std::env::args().any(|it| it == "--keep-dead"));
    for request in std::io::stdin().lines() {
        match request?.as_str() {
            "roll" => println!("{}", roll(&mut world)),
            "units" => {
                let mut units = world.query::<(&Position, &Life)>();
                for (Position(at), Life(life)) in units.iter(&world) {
                    print!("{} {} {life} ", at.x, at.y);
                }
                println!();
            }
            other => return Err(std::io::Error::other(format!("no request is `{other}`"))),
        }
    }
    Ok(())
}
