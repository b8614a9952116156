//! Externs, as the host sees them. `cases/host/workshop.gl` tests the program's side.

mod builds;
mod host;
mod lender;
pub mod vm;

use std::time::Duration;

use gamelang_runtime::bevy_ecs::prelude::*;
use gamelang_runtime::{Cause, Game, vec2};

use self::host::{Batch, Device, Transform};
use self::workshop::{Fail, Listen, Pause, Program, archetypes};

gamelang_runtime::include_program!(mod workshop);
gamelang_runtime::include_program!(mod lending);

fn drawn(game: &mut Game<Program>) -> Vec<(f32, String)> {
    game.render();
    std::mem::take(&mut game.resource_mut::<Batch>().0)
}

#[test]
fn render_systems_draw_between_ticks_and_under_a_stack_state() {
    let mut world = World::new();
    world.init_resource::<Batch>();
    let mut game = Game::<Program>::with_world(world, 0);
    let (at, image) = (vec2(0.0, 0.0), "ship".into());
    game.spawn(archetypes::Ship { at, image }).unwrap();
    game.advance(Duration::from_millis(25));
    let frame = |x, ahead| [(x, "ship".to_owned()), (ahead, "ahead by 0.5".to_owned())];
    assert_eq!(drawn(&mut game), frame(4.0, 12.0));
    game.raise(Pause);
    game.step();
    assert_eq!(drawn(&mut game), frame(8.0, 8.0));
    assert_eq!(game.faults(), []);
}

#[test]
fn a_write_to_an_extern_component_is_marked() {
    let mut game = Game::<Program>::new(0);
    let at = vec2(1.0, 0.0);
    let rising = game.spawn(archetypes::Crate { at }).unwrap();
    let mut changed = game.query_filtered::<Entity, Changed<Transform>>();
    game.world_mut().clear_trackers();
    assert_eq!(changed.iter(game.world()).count(), 0);
    game.step();
    assert_eq!(changed.single(game.world()).ok(), game.entity(rising));
    assert_eq!(game.previous::<Transform>(rising).unwrap().translation, at);
}

#[test]
fn an_error_is_a_fault_with_its_text() {
    let mut game = Game::<Program>::new(0);
    game.raise(Fail);
    game.step();
    let cause = Cause::Host("the shelf is full".into());
    assert_eq!(game.faults()[0].cause, cause);
}

#[test]
fn a_resource_is_a_fault_until_the_host_inserts_it() {
    let mut game = Game::<Program>::new(0);
    game.raise(Listen);
    game.step();
    assert!(game.faults()[0].to_string().contains("device"));
    game.world_mut().insert_resource(Device { volume: 1 });
    game.raise(Listen);
    game.step();
    assert_eq!(game.resource::<Device>().volume, 2);
    assert_eq!(game.fault_count(), 1);
}
