//! Bevy code does as it likes with the program's entities.

use bevy::ecs::system::RunSystemOnce;

use super::harness::*;

/// Balls whose health is 1, 2, 3 and so on, which the program has had a tick with.
fn balls<const N: usize>(app: &mut App) -> [Entity; N] {
    let balls = std::array::from_fn(|_| app.ball());
    for (ball, health) in balls.iter().zip(1..) {
        app.world_mut().entity_mut(*ball).insert(Health(health));
    }
    app.frame(TICK);
    balls
}

/// The health that a query and a system have found in one more tick.
fn roll(app: &mut App) -> (Vec<i32>, i32) {
    app.frame(TICK);
    assert_eq!(app.game().faults(), []);
    let roll = app.read::<yard::Roll>();
    (roll.health.to_vec(), roll.turns)
}

#[test]
fn what_bevy_despawns_removes_or_adds_is_simply_so() {
    let mut app = app();
    let [first, second, _] = balls(&mut app);
    let handle = app.game().handle(first).unwrap();
    app.world_mut().despawn(first);
    app.world_mut().entity_mut(second).remove::<Health>();
    app.world_mut().spawn(Health(9));
    assert_eq!(roll(&mut app), (vec![3], 3));
    assert!(!app.game().is_alive(handle));
    app.world_mut().entity_mut(second).insert(Health(5));
    assert_eq!(roll(&mut app), (vec![5, 3], 53));
}

#[test]
fn children_go_with_a_parent_that_the_program_despawns() {
    let mut app = app();
    let [parent, child, _] = balls(&mut app);
    app.world_mut().entity_mut(child).insert(ChildOf(parent));
    app.world_mut().entity_mut(parent).insert(Health(0));
    app.world_mut().resource_mut::<yard::Score>().points = 100;
    assert_eq!(roll(&mut app), (vec![3, 3], 33));
}

#[test]
fn the_rest_of_a_tick_sees_what_an_observer_did() {
    let mut app = app();
    let [first, second, third, _] = balls(&mut app);
    let on_despawn = move |_: On<Despawn, Health>, mut commands: Commands| {
        commands.entity(second).despawn();
        commands.entity(third).insert(Health(7));
    };
    app.world_mut()
        .entity_mut(first)
        .observe(on_despawn)
        .insert(Health(0));
    // In live mode the generated types are copies, which the game reads between ticks.
    if gamelang_runtime::Game::<Yard>::IS_LIVE {
        assert_eq!(roll(&mut app), (vec![3, 4], 34));
    }
    assert_eq!(roll(&mut app), (vec![7, 4], 74));
}

#[test]
fn an_observer_dresses_new_entities_and_reaches_the_game() {
    let mut app = app();
    app.add_observer(
        |added: On<Add, Health>, game: GameView<Yard>, mut commands: Commands| {
            let handle = game.handle(added.entity).unwrap();
            assert_eq!(game.entity(handle), Some(added.entity));
            commands.entity(added.entity).insert(Name::new("ball"));
            commands.game::<Yard>(move |game| game.raise_to(yard::Hit { damage: 2 }, handle));
        },
    );
    app.game().raise(yard::Serve {});
    assert_eq!(roll(&mut app), (vec![3], 3));
    assert_eq!(roll(&mut app), (vec![1], 1));
    let mut named = app.world_mut().query::<(&Name, &Health)>();
    assert_eq!(named.iter(app.world()).count(), 1);
}

#[test]
fn a_view_follows_a_handle_through_a_restore() {
    let mut app = app();
    let [ball] = balls(&mut app);
    let handle = app.game().handle(ball).unwrap();
    let find = |app: &mut App| {
        let system = move |game: GameView<Yard>| game.entity(handle);
        app.world_mut().run_system_once(system).unwrap()
    };
    let snapshot = app.game().snapshot();
    assert_eq!(find(&mut app), Some(ball));
    app.world_mut().despawn(ball);
    assert_eq!(find(&mut app), None);
    app.game().restore(&snapshot);
    let returned = find(&mut app).unwrap();
    assert_eq!(app.world().get(returned), Some(&Health(1)));
}

#[test]
fn a_view_finds_the_entity_of_a_deserialised_handle() {
    use serde::de::{Deserialize, value};
    let mut app = app();
    let [ball] = balls(&mut app);
    let number = app.game().handle(ball).unwrap().number();
    let stored = value::U64Deserializer::<value::Error>::new(number);
    let handle = gamelang_runtime::EntityId::deserialize(stored).unwrap();
    let find = move |game: GameView<Yard>| game.entity(handle);
    assert_eq!(app.world_mut().run_system_once(find).unwrap(), Some(ball));
}

#[test]
fn a_panic_leaves_the_app_its_world() {
    let mut app = app();
    let [_] = balls(&mut app);
    let fail = std::panic::AssertUnwindSafe(|| drop(app.game().world_mut().game::<Yard>()));
    let message = std::panic::catch_unwind(fail).unwrap_err();
    assert!(
        message
            .downcast_ref::<&str>()
            .unwrap()
            .contains("commands.game")
    );
    assert_eq!(roll(&mut app), (vec![1], 1));
}
