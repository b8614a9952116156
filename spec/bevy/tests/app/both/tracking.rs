//! Bevy's change detection in a game that owns its world.

use super::wards::*;
use ward::Position;

#[test]
fn a_query_sees_each_frames_writes_and_no_others() {
    let (mut game, [_, frozen]) = ward(World::new());
    let mut moved = game.query_filtered::<(), Changed<Position>>();
    let mut healed = game.query_filtered::<(), Changed<Health>>();
    assert_eq!(healed.iter(game.world()).count(), 2);
    game.world_mut().entity_mut(frozen).insert(Frozen);
    // The game does bevy's upkeep along the way.
    for _ in 0..70 {
        game.step();
        let world = game.world();
        assert_eq!(
            [moved.iter(world).count(), healed.iter(world).count()],
            [1, 0]
        );
        assert!(world.is_resource_changed::<ward::Round>());
    }
}

#[test]
fn a_change_waits_until_the_host_has_looked() {
    let (mut game, [_]) = ward(World::new());
    let mut added = game.query_filtered::<&Health, Added<Health>>();
    let mut new = |world: &World| Vec::from_iter(added.iter(world).map(|it| it.0));
    assert_eq!(new(game.world()), [1]);
    game.spawn(archetypes::Patient { health: 2 }).unwrap();
    (0..70).for_each(|_| game.step());
    assert_eq!(new(game.world()), [2]);
    game.spawn(archetypes::Patient { health: 3 }).unwrap();
    assert_eq!(new(game.world()), [2, 3]);
    game.step();
    assert_eq!(new(game.world()), [0; 0]);
}

#[test]
fn a_row_that_joins_a_loop_is_marked_like_the_others() {
    let (mut game, [_, thawed]) = ward(World::new());
    let mut moved = game.query_filtered::<(), Changed<Position>>();
    game.world_mut().entity_mut(thawed).insert(Frozen);
    assert_eq!(moved.iter(game.world()).count(), 2);
    game.step();
    game.world_mut().entity_mut(thawed).remove::<Frozen>();
    game.step();
    assert_eq!(moved.iter(game.world()).count(), 2);
}
