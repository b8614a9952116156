//! What a host can do to a running game.

use std::time::Duration;

use gamelang_runtime::bevy_ecs::prelude::*;
use gamelang_runtime::{Cause, EntityId, Game, Input, vec2};

use self::arena::{Died, Event, Health, Hit, Position, Previous, Tally, Velocity, archetypes};

gamelang_runtime::include_program!(pub mod arena);
gamelang_runtime::include_program!(mod brood);

type Arena = Game<arena::Program>;

fn ball(game: &mut Arena, health: i32) -> EntityId {
    game.spawn(archetypes::Ball {
        at: vec2(0.0, 0.0),
        health,
    })
    .unwrap()
}

#[test]
fn the_host_queries_current_and_previous_values() {
    let mut game = Arena::new(0);
    let ball = ball(&mut game, 1);
    assert_eq!(game.advance(Duration::from_millis(75)), 4);
    assert_eq!(game.alpha(), 0.5);
    let mut query = game.query::<(Entity, &Position, &Previous<Position>)>();
    let (entity, position, previous) = query.single(game.world()).unwrap();
    assert_eq!((position.0.x, previous.0.0.x), (4.0, 3.0));
    assert_eq!(game.handle(entity), Some(ball));
    assert_eq!(
        game.previous::<Position>(ball),
        Some(&Position(vec2(3.0, 0.0)))
    );
}

#[test]
fn events_cross_both_ways_stamped_with_their_tick() {
    let mut game = Arena::new(0);
    let (hit, spared) = (ball(&mut game, 100), ball(&mut game, 100));
    game.step();
    game.raise_to(Hit { damage: 1 }, hit);
    game.step();
    let events: Vec<_> = game
        .events()
        .iter()
        .map(|it| (it.event.clone(), it.target, it.tick))
        .collect();
    let died = Event::Died(Died { at: vec2(1.0, 0.0) });
    assert_eq!(
        events,
        [(Hit { damage: 1 }.into(), Some(hit), 2), (died, None, 2)]
    );
    assert!(!game.is_alive(hit) && game.is_alive(spared));
    game.step();
    assert!(game.events().is_empty());
}

#[test]
fn only_what_the_host_raised_is_from_the_host() {
    let mut game = Arena::new(0);
    let hit = ball(&mut game, 100);
    game.controls().tap(Input::KEY_SPACE);
    game.raise_to(Hit { damage: 1 }, hit);
    game.raise(Died { at: vec2(0.0, 0.0) });
    game.step();
    // The two above, the press, and the handler's `Died`.
    let marks = Vec::from_iter(game.events().iter().map(|it| it.is_from_host));
    assert_eq!(marks, [true, true, false, false]);
}

#[test]
fn a_press_waits_for_a_frame_that_runs_a_tick_and_counts_once() {
    let mut game = Arena::new(0);
    game.controls().tap(Input::KEY_SPACE);
    assert_eq!(game.advance(Duration::from_millis(1)), 0);
    assert_eq!(game.advance(Duration::from_millis(50)), 3);
    assert_eq!(game.resource::<Tally>().shots, 1);
}

#[test]
fn a_fault_in_an_archetype_comes_back_to_the_host() {
    let mut game = Arena::new(0);
    let fault = game
        .spawn(archetypes::Ball {
            at: vec2(0.0, 0.0),
            health: 0,
        })
        .unwrap_err();
    assert_eq!(
        (fault.cause, &*fault.file, fault.line),
        (Cause::DivisionByZero, "arena.gl", 13)
    );
    assert_eq!(ball(&mut game, 1).number(), 1);
}

#[test]
fn the_hosts_own_entities_are_not_the_games() {
    let mut game = Arena::new(0);
    let parts = (
        Position(vec2(0.0, 0.0)),
        Velocity(vec2(60.0, 0.0)),
        Health(7),
    );
    let own = game.world_mut().spawn(parts).id();
    ball(&mut game, 1);
    game.step();
    assert_eq!(game.resource::<Tally>().order, [100]);
    assert_eq!(game.world().get::<Position>(own).unwrap().0.x, 0.0);
    assert_eq!(game.handle(own), None);
}

#[test]
fn the_game_notices_what_the_host_does_to_the_world() {
    let mut game = Arena::new(0);
    let balls = [1, 2, 4, 5].map(|health| ball(&mut game, health));
    let [first, second, third, _] = balls.map(|ball| game.entity(ball).unwrap());
    game.world_mut()
        .entity_mut(first)
        .remove::<(Health, Position)>();
    game.step();
    assert_eq!(game.resource::<Tally>().order, [50, 25, 20]);
    assert_eq!(game.previous::<Position>(balls[0]), None);

    game.world_mut().despawn(second);
    game.world_mut()
        .entity_mut(first)
        .insert((Health(9), Position(vec2(5.0, 0.0))));
    game.world_mut().remove_resource::<Tally>();
    game.step();
    assert_eq!(game.resource::<Tally>().order, [9, 25, 20]);
    assert_eq!(game.previous::<Position>(balls[0]).unwrap().0.x, 5.0);
    assert!(!game.is_alive(balls[1]));

    game.despawn(game.handle(third).unwrap());
    assert_eq!(
        (game.resource::<Tally>().cleaned, game.fault_count()),
        (2, 0)
    );
}

#[test]
#[should_panic(expected = "Tally` is not in the game's world")]
fn reading_a_missing_resource_names_it() {
    let mut game = Arena::new(0);
    game.world_mut().remove_resource::<Tally>();
    game.resource::<Tally>();
}

#[test]
#[should_panic(expected = "Tally` is not in the game's world")]
fn changing_a_missing_resource_names_it() {
    let mut game = Arena::new(0);
    game.world_mut().remove_resource::<Tally>();
    game.resource_mut::<Tally>();
}

#[test]
fn column_loops_mark_changes() {
    let mut game = Arena::new(0);
    ball(&mut game, 1);
    let mut moved = game.query_filtered::<(), Changed<Position>>();
    let mut pushed = game.query_filtered::<(), Changed<Velocity>>();
    game.world_mut().clear_trackers();
    game.step();
    assert_eq!(
        (
            moved.iter(game.world()).count(),
            pushed.iter(game.world()).count()
        ),
        (1, 0)
    );
}

#[test]
fn a_deserialised_handle_finds_its_entity_for_as_long_as_that_is_there() {
    use serde::de::{Deserialize, value};
    let read = |number| {
        EntityId::deserialize(value::U64Deserializer::<value::Error>::new(number)).unwrap()
    };
    let mut game = Arena::new(0);
    let (first, second) = (ball(&mut game, 1), ball(&mut game, 2));
    assert_eq!(game.get(read(2)), Some(&Health(50)));
    assert!(!game.is_alive(read(0)) && !game.is_alive(read(3)));

    let (before, third) = (game.snapshot(), ball(&mut game, 4));
    assert_eq!(game.get(read(3)), Some(&Health(25)));
    game.raise_to(Hit { damage: 100 }, read(1));
    game.step();
    assert_eq!(game.entities(), [second, third]);
    assert!(!game.is_alive(read(1)));

    let entity = game.entity(second).unwrap();
    game.world_mut().despawn(entity);
    game.step();
    assert_eq!([2, 3].map(|it| game.is_alive(read(it))), [false, true]);

    game.restore(&before);
    assert_eq!(game.entity(read(1)), game.entity(first));
    assert_eq!(
        [1, 2, 3].map(|it| game.is_alive(read(it))),
        [true, true, false]
    );
}

#[test]
fn an_observer_sees_and_changes_the_machine_value_that_spawns() {
    let mut game = Game::<brood::Program>::new(0);
    let count = |_: On<Add, brood::Egg>, mut farm: ResMut<brood::Farm>| {
        let hen = &mut farm.state.as_day_mut().unwrap().hen;
        assert!(hen.state.as_laying().is_some());
        hen.laid *= 10;
    };
    game.world_mut().add_observer(count);
    game.step();
    let farm = game.resource::<brood::Farm>();
    assert_eq!(farm.state.as_day().unwrap().hen.laid, 10);
}
