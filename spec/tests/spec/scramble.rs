//! A host that makes storage order as unlike spawn order as it can.

use gamelang_runtime::bevy_ecs::prelude::*;
use gamelang_runtime::{Spawned, bevy_ecs};

#[derive(Component)]
struct Left;

#[derive(Component)]
struct Right;

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Loose;

/// Marks the host's own entities, which take up ids and then give them back.
#[derive(Component)]
struct Bystander;

#[derive(Resource, Default)]
struct Dice(u64);

/// Moves each of the game's entities to one of four tables, in a random order.
pub fn storage(world: &mut World) {
    let mut state = world.get_resource_or_init::<Dice>().0;
    let mut roll = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        state >> 33
    };
    let mut own = world.query_filtered::<Entity, With<Spawned>>();
    let mut entities: Vec<_> = own.iter(world).map(|entity| (roll(), entity)).collect();
    entities.sort_unstable();
    for (bits, entity) in entities {
        let mut entity = world.entity_mut(entity);
        entity.remove::<(Left, Right, Loose)>();
        if bits & 1 != 0 {
            entity.insert(Left);
        }
        if bits & 2 != 0 {
            entity.insert(Right);
        }
        if bits & 4 != 0 {
            entity.insert(Loose);
        }
    }
    let mut bystanders = world.query_filtered::<Entity, With<Bystander>>();
    for bystander in bystanders.iter(world).collect::<Vec<_>>() {
        world.despawn(bystander);
    }
    for _ in 0..roll() % 4 {
        world.spawn(Bystander);
    }
    world.resource_mut::<Dice>().0 = state;
}
