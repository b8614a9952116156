//! The host's commands, hooks and observers, which run in the middle of the game's own changes.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use gamelang_runtime::Game;

use super::wards::*;

/// Whom the hooks below act on.
#[derive(Resource)]
struct Victim(Entity);

fn freeze_victim(mut world: DeferredWorld, _: HookContext) {
    let victim = world.resource::<Victim>().0;
    world.commands().entity(victim).insert(Frozen);
}

/// In live mode the generated types are copies, which the game writes and reads between ticks.
fn after_copying(game: &mut Game<Ward>) {
    if Game::<Ward>::IS_LIVE {
        game.step();
    }
}

#[test]
fn a_queued_command_counts_before_the_next_tick() {
    let (mut game, [first, second, _]) = ward(World::new());
    game.world_mut().commands().entity(first).insert(Frozen);
    assert_eq!(round(&mut game), "2 3");
    game.world_mut().commands().entity(second).despawn();
    game.raise(ward::Admit {});
    assert_eq!(round(&mut game), "3 9");
}

#[test]
fn a_hook_on_one_of_the_programs_components_is_noticed() {
    let mut world = World::new();
    (world.register_component_hooks::<Sick>()).on_add(freeze_victim);
    let (mut game, [first, second, _]) = ward(world);
    game.world_mut().insert_resource(Victim(second));
    game.raise_to(ward::Infect {}, handle(&game, first));
    after_copying(&mut game);
    assert_eq!(round(&mut game), "1 3");
}

#[test]
fn a_hook_on_one_of_the_hosts_components_is_noticed() {
    #[derive(Component)]
    #[component(storage = "SparseSet", on_despawn = freeze_victim)]
    struct Contagious;

    let (mut game, [first, second, _]) = ward(World::new());
    game.world_mut().insert_resource(Victim(second));
    game.world_mut().entity_mut(first).insert(Contagious);
    game.raise_to(ward::Dismiss {}, handle(&game, first));
    after_copying(&mut game);
    assert_eq!(round(&mut game), "3");
}

#[test]
fn the_next_handler_sees_what_an_observer_did() {
    let (mut game, [first, second, _]) = ward(World::new());
    (game.world_mut()).add_observer(move |_: On<Add, Sick>, mut commands: Commands| {
        commands.entity(second).insert(Frozen);
    });
    game.raise_to(ward::Infect {}, handle(&game, first));
    if Game::<Ward>::IS_LIVE {
        game.step();
        game.raise(ward::Examine {});
    }
    game.step();
    assert_eq!(game.resource::<ward::Round>().listed.to_vec(), [1, 3]);
}

/// Swaps the world for one whose ids mean other things. Dropping it would pull bevy's own queue of
/// commands from under it.
fn swap_world(world: &mut World) {
    #[derive(Component)]
    struct Stranger<const N: usize>([u8; N]);

    let mut other = World::new();
    for _ in 0..20 {
        other.spawn((Stranger([1]), Stranger([2; 2]), Stranger([3; 3])));
    }
    std::mem::swap(world, &mut other);
    world.insert_non_send(other);
}

#[track_caller]
fn assert_refuses(game: &mut Game<Ward>, call: impl Fn(&mut Game<Ward>)) {
    // The second call finds a game that the first has left halfway.
    for _ in 0..2 {
        let message = catch_unwind(AssertUnwindSafe(|| call(game))).unwrap_err();
        let message = message.downcast_ref::<&str>().unwrap();
        assert_eq!(*message, "a game's world cannot be replaced by another");
    }
}

#[test]
fn a_queued_command_cannot_swap_the_world() {
    let (mut game, [_, _]) = ward(World::new());
    game.raise(ward::Admit {});
    game.world_mut().commands().queue(swap_world);
    assert_refuses(&mut game, Game::step);
}

#[test]
fn an_observer_cannot_swap_the_world() {
    fn swap<E: Event>(_: On<E, Health>, mut commands: Commands) {
        commands.queue(swap_world);
    }

    let (mut game, [_, _]) = ward(World::new());
    game.world_mut().add_observer(swap::<Add>);
    game.raise(ward::Admit {});
    assert_refuses(&mut game, Game::step);

    let (mut game, [_, _]) = ward(World::new());
    game.world_mut().add_observer(swap::<Despawn>);
    game.raise(ward::Dismiss {});
    assert_refuses(&mut game, Game::step);

    let (mut game, [_, _]) = ward(World::new());
    let snapshot = game.snapshot();
    game.raise(ward::Dismiss {});
    game.step();
    game.world_mut().add_observer(swap::<Add>);
    assert_refuses(&mut game, |game| drop(game.restore(&snapshot)));
}
