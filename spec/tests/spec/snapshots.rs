//! Snapshots in memory, and checksums.

use gamelang_runtime::bevy_ecs::prelude::*;
use gamelang_runtime::{EntityId, Game, Restored, Spawned, bevy_ecs};

use self::hive::{Gust, Hive, Position};
use crate::scramble;

gamelang_runtime::include_program!(mod hive);

type Bees = Game<hive::Program>;

#[derive(Component)]
struct Sprite;

fn after(ticks: u32) -> Bees {
    let mut game = Bees::new(3);
    checksums(&mut game, ticks);
    game
}

fn checksums(game: &mut Bees, ticks: u32) -> Vec<u64> {
    let step = |_| {
        game.step();
        game.checksum()
    };
    (0..ticks).map(step).collect()
}

fn living(game: &mut Bees) -> Vec<EntityId> {
    let mut own = game.query_filtered::<Entity, With<Spawned>>();
    let mut handles: Vec<_> = own
        .iter(game.world())
        .filter_map(|entity| game.handle(entity))
        .collect();
    handles.sort();
    handles
}

fn only(one: &[EntityId], other: &[EntityId]) -> Vec<EntityId> {
    Vec::from_iter(one.iter().copied().filter(|it| !other.contains(it)))
}

#[test]
fn a_restored_game_has_the_same_future() {
    let mut game = after(150);
    game.raise(Gust { push: 2.0 });
    let snapshot = game.snapshot();
    let future = checksums(&mut game, 60);
    for round in 0..4 {
        if round % 2 == 1 {
            scramble::storage(game.world_mut());
        }
        game.restore(&snapshot);
        assert_eq!((game.tick(), game.checksum()), (150, snapshot.checksum()));
        assert_eq!(checksums(&mut game, 60), future);
    }
    assert_eq!(game.fault_count(), 0);
}

#[test]
fn snapshots_can_be_restored_in_any_order_and_into_another_game() {
    let mut game = Bees::new(3);
    let snapshots: Vec<_> = (0..12)
        .map(|_| (checksums(&mut game, 10), game.snapshot()))
        .collect();
    let mut other = Bees::new(99);
    for position in [3, 0, 10, 4, 4, 9, 1, 7] {
        for game in [&mut game, &mut other] {
            game.restore(&snapshots[position].1.clone());
            assert_eq!(checksums(game, 10), snapshots[position + 1].0);
        }
    }
}

#[test]
fn survivors_keep_the_hosts_components_and_the_host_hears_of_the_rest() {
    let mut game = after(150);
    let (then, mut snapshot) = (living(&mut game), after(5).snapshot());
    game.snapshot_into(&mut snapshot);
    for entity in then
        .iter()
        .filter_map(|handle| game.entity(*handle))
        .collect::<Vec<_>>()
    {
        game.world_mut().entity_mut(entity).insert(Sprite);
    }
    checksums(&mut game, 40);
    let taken = living(&mut game)[0];
    let entity = game.entity(taken).unwrap();
    game.world_mut().despawn(entity);
    let now = living(&mut game);

    let restored = game.restore(&snapshot);
    assert_eq!(
        (&restored.returned, &restored.went),
        (&only(&then, &now), &only(&now, &then))
    );
    assert!(
        restored.returned.len() > 1
            && restored.returned.contains(&taken)
            && !restored.went.is_empty()
    );
    for handle in then {
        let has_sprite = game
            .world()
            .get::<Sprite>(game.entity(handle).unwrap())
            .is_some();
        assert_eq!(has_sprite, now.contains(&handle));
    }
    assert_eq!(game.restore(&snapshot.clone()).went, []);
}

#[test]
fn previous_values_come_back_but_are_no_part_of_the_checksum() {
    let mut game = after(50);
    let bee = living(&mut game)[0];
    let (snapshot, previous) = (game.snapshot(), *game.previous::<Position>(bee).unwrap());
    game.get_mut::<hive::Previous<Position>>(bee).unwrap().0.0.x += 1.0;
    assert_eq!(game.checksum(), snapshot.checksum());
    assert_eq!(game.restore(&snapshot), Restored::default());
    assert_eq!(game.previous::<Position>(bee), Some(&previous));
}

#[test]
fn a_checksum_sees_each_change_but_not_which_nan() {
    let mut game = after(50);
    let bee = living(&mut game)[0];
    let mut seen = vec![game.checksum()];
    game.resource_mut::<Hive>().born += 1;
    seen.push(game.checksum());
    game.raise(Gust { push: 0.0 });
    seen.push(game.checksum());
    for y in [-0.0, f32::NAN, -f32::NAN] {
        game.get_mut::<Position>(bee).unwrap().0.y = y;
        seen.push(game.checksum());
    }
    assert_eq!(seen.pop(), seen.last().copied());
    seen.sort_unstable();
    seen.dedup();
    assert_eq!(seen.len(), 5);
}

/// Whatever has happened in between, a restore gives the state that was saved, and its future.
#[test]
fn restores_among_random_changes_keep_every_promise() {
    #[derive(Resource, Default)]
    struct Heard(Vec<Entity>);

    for seed in 0..12 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let (mut game, mut past) = (after(dice.u32(20..120)), Vec::new());
        let is_observed = seed % 2 == 0;
        game.world_mut().init_resource::<Heard>();
        if is_observed {
            let hear = |it: On<Add, Position>, mut heard: ResMut<Heard>| heard.0.push(it.entity);
            game.world_mut().add_observer(hear);
        }
        for _ in 0..25 {
            past.push((game.snapshot(), living(&mut game), game.save().unwrap()));
            (0..dice.u32(0..12)).for_each(|_| game.step());
            let someone = dice.choice(living(&mut game)).unwrap();
            let entity = game.entity(someone).unwrap();
            match dice.u32(0..6) {
                0 => game.despawn(someone),
                1 => _ = game.world_mut().entity_mut(entity).insert(Sprite),
                2 => scramble::storage(game.world_mut()),
                _ => {}
            }
            let now = living(&mut game);
            let ids = Vec::from_iter(now.iter().map(|it| game.entity(*it).unwrap()));
            game.world_mut().resource_mut::<Heard>().0.clear();

            let (snapshot, then, save) = dice.choice(&past).unwrap();
            let restored = game.restore(snapshot);
            assert_eq!(&game.save().unwrap(), save);
            assert_eq!(restored.returned, only(then, &now));
            assert_eq!(restored.went, only(&now, then));
            for (handle, id) in now.iter().zip(ids) {
                let stays = then.contains(handle);
                assert_eq!(game.entity(*handle), stays.then_some(id));
                assert_eq!(game.world().get_entity(id).is_ok(), stays);
            }
            assert!(then.iter().all(|it| game.is_alive(*it)));
            if is_observed {
                let heard = game.world().resource::<Heard>().0.iter();
                let heard = Vec::from_iter(heard.filter_map(|it| game.handle(*it)));
                assert_eq!(heard, restored.returned);
            }
            let mut loaded = Bees::new(0);
            loaded.load(save).unwrap();
            assert_eq!(checksums(&mut game, 2), checksums(&mut loaded, 2));
        }
    }
}

#[test]
fn bevy_tells_of_each_of_many_that_go_and_observers_hear_in_spawn_order() {
    #[derive(Resource, Default)]
    struct Heard(Vec<Entity>);

    for is_observed in [false, true] {
        let mut game = after(0);
        let snapshot = game.snapshot();
        checksums(&mut game, 150);
        let bees = living(&mut game).into_iter();
        let ids = Vec::from_iter(bees.filter_map(|it| game.entity(it)));
        assert!(ids.len() > 32);
        let world = game.world_mut();
        world.init_resource::<Heard>();
        if is_observed {
            let hear = |it: On<Remove, Position>, mut heard: ResMut<Heard>| heard.0.push(it.entity);
            world.add_observer(hear);
        }
        game.restore(&snapshot);
        let removed = Vec::from_iter(game.world().removed::<Position>());
        assert!(ids.iter().all(|it| removed.contains(it)));
        if is_observed {
            assert_eq!(game.world().resource::<Heard>().0, ids);
        }
    }
}
