//! Entities that Bevy despawns or clones, and those that a restore brings back or takes away.

use std::sync::{Arc, Mutex};

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::RunSystemOnce;
use gamelang_runtime::{Game, Replay};

use super::wards::*;

#[derive(Component)]
#[relationship(relationship_target = Carries)]
struct CarriedBy(Entity);

#[derive(Component)]
#[relationship_target(relationship = CarriedBy, linked_spawn)]
struct Carries(Vec<Entity>);

fn cleaned(game: &Game<Ward>) -> &str {
    assert_eq!(game.faults(), []);
    &game.resource::<ward::Register>().cleaned
}

#[test]
fn cleanup_hears_of_what_the_host_despawns() {
    let (mut game, [first, second, _]) = ward(World::new());
    let handles = [first, second].map(|it| handle(&game, it));
    game.raise_to(ward::Prescribe { strength: 4 }, handles[0]);
    game.step();
    let world = game.world_mut();
    world.get_mut::<Health>(second).unwrap().0 = 8;
    world.resource_mut::<ward::Register>().cleaned = "so: ".into();
    world.despawn(second);
    world.despawn(first);
    assert!(!game.is_alive(handles[0]));

    assert_eq!(round(&mut game), "3");
    assert_eq!(
        cleaned(&game),
        "so: patient 2: 8 false; patient 1: 1 false; "
    );
    let register = game.resource::<ward::Register>();
    assert_eq!((register.despawned, &*register.doses), (0, "5 "));
    let left = game.events().iter().filter_map(|it| match &it.event {
        ward::Event::Left(left) => Some(left.health),
        _ => None,
    });
    assert_eq!(Vec::from_iter(left), [8, 1]);
    assert_eq!(handles.map(|it| game.entity(it)), [None; 2]);
}

#[test]
fn cleanup_reads_an_extern_component_and_observers_hear_once() {
    let (mut app, []) = ward_app();
    let mut game = app.world_mut().game::<Ward>();
    let trolley = game.spawn(archetypes::Trolley {}).unwrap();
    let trolley = game.entity(trolley).unwrap();
    drop(game);
    let heard = Arc::new(Mutex::new(Vec::new()));
    let [added, removed] = [heard.clone(), heard.clone()];
    app.add_observer(move |_: On<Add, Health>| added.lock().unwrap().push("add"))
        .add_observer(move |_: On<Remove, Health>| removed.lock().unwrap().push("remove"))
        .add_systems(Update, move |mut commands: Commands| {
            commands.entity(trolley).try_despawn();
        });
    let entities = app.world().entities().count_spawned();
    [TICK; 3].into_iter().for_each(|it| app.frame(it));
    assert_eq!(app.read::<ward::Register>().heights, 7.0);
    assert_eq!(*heard.lock().unwrap(), ["remove"]);
    assert_eq!(app.world().entities().count_spawned(), entities - 1);
}

#[test]
fn cleanup_hears_once_of_each_that_goes_with_a_parent() {
    let (mut game, [parent, child, doomed, _]) = ward(World::new());
    game.world_mut().entity_mut(child).insert(ChildOf(parent));
    game.world_mut()
        .entity_mut(doomed)
        .insert(CarriedBy(parent));
    for entity in [parent, doomed] {
        game.raise_to(ward::Dismiss {}, handle(&game, entity));
    }
    assert_eq!(round(&mut game), "4");
    let all = "patient 1: 1 false; patient 3: 3 false; patient 2: 2 false; ";
    assert_eq!(cleaned(&game), all);
    assert_eq!(round(&mut game), "4");
    assert_eq!(cleaned(&game), all);
}

#[test]
fn observers_find_whole_entities_after_a_spawn_a_restore_and_a_load() {
    type Whole<'a> = (
        &'a Health,
        &'a ward::Name,
        &'a ward::Position,
        &'a ward::Patient,
    );

    let (mut game, [_, _]) = ward(World::new());
    let seen = Arc::new(Mutex::new(Vec::new()));
    let dressed = seen.clone();
    let dress = move |added: On<Add, (Health, ward::Position, ward::Patient)>,
                      all: Query<Whole>| {
        let health = all.get(added.entity).map(|it| it.0.0);
        dressed.lock().unwrap().push(health.ok());
    };
    game.world_mut().add_observer(dress);
    let (snapshot, save) = (game.snapshot(), game.save().unwrap());
    game.raise(ward::Dismiss {});
    game.raise(ward::Admit {});
    game.step();
    game.restore(&snapshot);
    game.load(&save).unwrap();
    assert_eq!(*seen.lock().unwrap(), [9, 1, 2, 1, 2].map(Some));
    assert_eq!(cleaned(&game), "");
}

#[test]
fn a_restore_spares_what_any_relationship_would_take() {
    let (mut game, [carried, child]) = ward(World::new());
    let snapshot = game.snapshot();
    let porter = game.spawn(archetypes::Patient { health: 5 }).unwrap();
    let porter = game.entity(porter).unwrap();
    let world = game.world_mut();
    let bag = world.spawn(CarriedBy(porter)).id();
    world.entity_mut(carried).insert(CarriedBy(porter));
    world.entity_mut(child).insert(ChildOf(bag));

    let restored = game.restore(&snapshot);
    assert_eq!((restored.went.len(), restored.returned.len()), (1, 0));
    let is_there = [carried, child, bag].map(|it| game.world().get_entity(it).is_ok());
    assert_eq!(is_there, [true, true, false]);
    assert_eq!(round(&mut game), "1 2");
    assert_eq!(cleaned(&game), "");
}

#[test]
fn a_clone_is_one_more_of_the_games_entities() {
    let (mut game, [first, _]) = ward(World::new());
    game.raise_to(ward::Prescribe { strength: 4 }, handle(&game, first));
    game.step();
    let clone = game.world_mut().entity_mut(first).clone_and_spawn();
    assert_eq!(game.world().get(clone), Some(&Health(1)));
    assert_eq!(round(&mut game), "1 2 1");
    assert_eq!(handle(&game, clone).number(), 3);
    assert_eq!(game.get::<HiddenDose>(handle(&game, clone)).unwrap().0, 6);

    let mut first = game.world_mut().entity_mut(first);
    let statue =
        first.clone_and_spawn_with_opt_out(|it| _ = it.deny::<gamelang_runtime::Spawned>());
    assert_eq!(round(&mut game), "1 2 1");
    assert_eq!(game.world().get(statue), Some(&Health(1)));
}

#[test]
fn a_disabled_entity_sits_out_until_it_is_enabled() {
    let (mut game, [first, _]) = ward(World::new());
    let resting = handle(&game, first);
    game.world_mut().entity_mut(first).insert(Disabled);
    game.raise_to(ward::Dismiss {}, resting);
    game.raise(ward::Examine {});
    assert_eq!(round(&mut game), "2");
    assert_eq!(game.resource::<ward::Round>().listed.to_vec(), [2]);
    assert_eq!(game.get::<ward::Position>(resting).unwrap().0.x, 1.0);

    let disabled = game.snapshot();
    game.world_mut().entity_mut(first).remove::<Disabled>();
    assert_eq!(round(&mut game), "1 2");
    let enabled = game.snapshot();
    for (snapshot, seen) in [(&disabled, "2"), (&enabled, "1 2"), (&disabled, "2")] {
        game.restore(snapshot);
        assert_eq!(round(&mut game), seen);
    }
    game.despawn(resting);
    assert_eq!(cleaned(&game), "patient 1: 1 false; ");
    game.restore(&disabled);
    assert_eq!(round(&mut game), "2");
}

#[test]
fn a_disabled_entity_keeps_its_handle_in_an_app() {
    let (mut app, [patient]) = ward_app();
    let world = app.world_mut();
    world.entity_mut(patient).insert(Disabled);
    let there_and_back = move |game: GameView<Ward>| game.entity(game.handle(patient)?);
    assert_eq!(
        world.run_system_once(there_and_back).ok(),
        Some(Some(patient))
    );
}

#[test]
fn a_recording_has_what_bevy_despawns_clones_and_disables() {
    let (mut game, [first, second, third]) = ward(World::new());
    game.start_recording().unwrap();
    let world = game.world_mut();
    world.despawn(first);
    world.entity_mut(second).insert(Disabled);
    world.entity_mut(third).clone_and_spawn();
    assert_eq!(round(&mut game), "3 3");

    let recording = game.stop_recording().unwrap();
    let mut replay = Replay::new(Game::<Ward>::new(0), recording).unwrap();
    replay.step();
    let mut again = replay.into_game();
    assert_eq!(cleaned(&again), "patient 1: 1 false; ");
    assert_eq!(again.checksum(), game.checksum());
}
