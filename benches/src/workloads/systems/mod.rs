//! Thirty small systems on sixty entities, where the cost of starting a system counts most.

mod bevy;

use bevy_ecs::prelude::*;
use gamelang_runtime::Game;

use self::bevy::Scheduled;
use crate::harness::{Peer, Workload, same};
use crate::simulation::{Position, Simulation, Velocity, components, new_game};

gamelang_runtime::include_program!(mod systems);

pub const WORKLOAD: Workload = Workload {
    name: "systems",
    turns: 60 * TICKS,
    gamelang: || compiled().sampler(TICKS),
    peers: &[Peer::new("bevy `Schedule`", Some(0.35), || {
        Scheduled::new().sampler(TICKS)
    })],
    check,
};

/// A game too small to gain from threads must not pay for being allowed them.
pub const WITH_THREADS: Workload = Workload {
    name: "threads-small",
    turns: 60 * TICKS,
    gamelang: || with_threads().sampler(TICKS),
    peers: &[Peer::new("one thread", Some(1.0), || {
        compiled().sampler(TICKS)
    })],
    check: || {
        let checksum = |game: Game<_>| [game.after(TICKS).checksum()];
        same(
            "one thread",
            &checksum(with_threads()),
            &checksum(compiled()),
        )
    },
};

const TICKS: usize = 600;

fn compiled() -> Game<systems::Program> {
    new_game(0)
}

fn with_threads() -> Game<systems::Program> {
    let mut game = compiled();
    game.set_thread_limit(2);
    game
}

fn check() -> Result<(), String> {
    let (mut game, mut world) = (compiled().after(TICKS), Scheduled::new().after(TICKS).world);
    macro_rules! compare {
        ($($own:ident == $theirs:ty),*) => {$(
            let own = components(&mut game, |it: &systems::$own| it.0);
            let mut query = world.query::<(Entity, &$theirs)>();
            let mut rows: Vec<_> = query.iter(&world).collect();
            rows.sort_by_key(|(entity, _)| entity.index_u32());
            let theirs: Vec<_> = rows.iter().map(|(_, it)| it.0).collect();
            same(concat!("bevy's ", stringify!($own)), &own, &theirs)?;
        )*};
    }
    compare!(
        Position == Position,
        Velocity == Velocity,
        Angle == bevy::Angle,
        Health == bevy::Health
    );
    compare!(
        Shield == bevy::Shield,
        Energy == bevy::Energy,
        Heat == bevy::Heat,
        Ammo == bevy::Ammo
    );
    compare!(Cooldown == bevy::Cooldown, Opacity == bevy::Opacity);
    let (own, theirs) = (
        game.resource::<systems::Score>(),
        world.resource::<bevy::Score>(),
    );
    same(
        "bevy's score",
        &[own.points, own.shots, own.best],
        &[theirs.points, theirs.shots, theirs.best],
    )
}
