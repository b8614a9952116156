//! The host reads and writes the generated types, whatever the running program has added to them.

use gamelang_runtime::bevy_ecs::prelude::*;
use gamelang_runtime::{Game, Vec2, vec2};

use super::Session;
use super::pond::{
    Colour, Diet, Position, Previous, Program, Score, Splash, Stats, Tagged, archetypes,
};

#[test]
fn the_built_program_runs_with_the_hosts_resource() {
    let mut world = World::new();
    world.insert_resource(Score {
        points: 101,
        ..Score::default()
    });
    let mut game = Game::<Program>::with_world(world, 0);
    (0..10).for_each(|_| game.step());
    assert!(Game::<Program>::IS_LIVE && game.last_reload().is_none());
    assert_eq!(game.events().len(), 1);
}

#[test]
fn a_query_sees_values_and_only_real_changes() {
    let mut pond = Session::new();
    pond.world_mut().clear_trackers();
    pond.step();
    let mut moved = pond.query_filtered::<(&Position, &Previous<Position>), Changed<Position>>();
    let (now, before) = moved.single(pond.world()).unwrap();
    assert_eq!((now.0.x.round(), before.0.0.x.round()), (2.0, 1.0));
    let mut changed = pond.query_filtered::<(), Changed<Stats>>();
    assert_eq!(changed.iter(pond.world()).count(), 0);
}

#[test]
fn the_host_writes_adds_removes_and_despawns() {
    let mut pond = Session::new();
    pond.edit(&[(
        "",
        "entity system count(Tagged, !Stats) { Score.points += 1 }",
    )]);
    let (frog, entity) = (pond.frog, pond.entity(pond.frog).unwrap());
    pond.get_mut::<Position>(frog).unwrap().0 = vec2(50.0, 0.0);
    pond.resource_mut::<Score>().points = 20;
    assert_eq!((pond.next_points(), pond.x()), (20, 51));
    pond.world_mut()
        .entity_mut(entity)
        .insert(Tagged)
        .remove::<Stats>();
    assert_eq!(pond.next_points(), 21);
    pond.world_mut().despawn(entity);
    assert_eq!(pond.next_points(), 21);
    pond.world_mut().remove_resource::<Score>();
    assert_eq!(pond.next_points(), 5);
}

#[test]
fn a_write_keeps_the_fields_that_the_host_cannot_see() {
    let mut pond = Session::new();
    pond.edit(&[
        ("{ hops", "{ age: Int = 100, hops"),
        ("{ flies", "{ worms: Int = 1000, flies"),
        ("Green, Brown", "Green, Gold, Brown"),
        ("", "entity system grow(mut Stats) { stats.age += 1; stats.colour = Gold }"),
        ("", "system dig { for mut diet in Score.diets { diet.worms += 1000 } }"),
        ("on feed {", "on Splash for (Stats) { Score.points = Score.diets[0].worms + stats.age + stats.hops }\non feed {"),
    ]);
    pond.resource_mut::<Score>()
        .diets
        .push(Diet { flies: 1 })
        .unwrap();
    pond.step();
    let frog = pond.frog;
    assert_eq!(pond.get::<Stats>(frog).unwrap().colour, Colour::Green);
    pond.get_mut::<Stats>(frog).unwrap().hops = 30;
    pond.resource_mut::<Score>().diets.make_mut()[0].flies = 9;
    pond.raise(Splash { size: 1 });
    assert_eq!(pond.next_points(), 2131);
}

#[test]
fn the_hosts_events_and_arguments_take_new_fields() {
    let mut pond = Session::new();
    pond.edit(&[
        ("Splash(size: Int)", "Splash(size: Int, depth: Int = 40)"),
        ("{ flies", "{ worms: Int = 300, flies"),
        ("diet.flies", "diet.flies + diet.worms"),
        (
            "",
            "on Splash { Score.points = splash.size + splash.depth }",
        ),
    ]);
    let (at, diet) = (Vec2::ZERO, Diet { flies: 3 });
    let frog = pond.spawn(archetypes::Frog { at, diet }).unwrap();
    assert_eq!(pond.get::<Stats>(frog).unwrap().hops, 303);
    pond.raise(Splash { size: 2 });
    assert_eq!(pond.next_points(), 42);
    assert_eq!(pond.events()[0].event, Splash { size: 2 }.into());
}
