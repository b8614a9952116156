//! What ordinary systems may have of a game, without the whole world.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_ecs::entity::Entities;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use gamelang_runtime::__private::{Embedding, SpawnedBy};
use gamelang_runtime::{Controls, EntityId, Fault, Program, Reload, Spawned};

use crate::input::Devices;
use crate::link::{Link, Running};

/// Reads what a game knows beyond its components and resources. It works in any system or observer.
///
/// Before the game starts, and in an observer that the game sets off, it has no faults, reload or
/// replay to show, and the tick is the last that has ended.
#[derive(SystemParam)]
pub struct GameView<'w, 's, P: Program> {
    #[system_param(validation_message = "the app has no `GamePlugin` for this program")]
    link: Res<'w, Link<P>>,
    running: Option<Res<'w, Running<P>>>,
    time: Option<Res<'w, Time<Fixed>>>,
    devices: Res<'w, Devices>,
    entities: &'w Entities,
    marks: Query<'w, 's, (Entity, Marks<P>), Allow<Disabled>>,
}

type Marks<P> = AnyOf<(&'static Spawned, &'static SpawnedBy<P>)>;

/// A game's [`Controls`], to rebind or to feed input of the app's own.
///
/// They are not there before the game starts, or in an observer that the game sets off. A system
/// that may run then takes an `Option` of this.
#[derive(SystemParam)]
pub struct GameControls<'w, P: Program> {
    #[system_param(validation_message = "the game has not started, or is in the middle of a tick")]
    running: ResMut<'w, Running<P>>,
}

impl<P: Program> GameView<'_, '_, P> {
    /// The number of the last tick: 0 after start-up.
    pub fn tick(&self) -> i32 {
        self.link.tick
    }

    /// How far time has gone into the next tick, from 0 to 1. It is 1 while the game stands still.
    pub fn alpha(&self) -> f32 {
        self.link.clock.alpha(self.time.as_deref())
    }

    /// The handle of one of the game's entities.
    pub fn handle(&self, entity: Entity) -> Option<EntityId> {
        let (_, (first, guest)) = self.marks.get(entity).ok()?;
        let mark = if self.link.is_guest {
            &guest?.0
        } else {
            first?
        };
        Some(Embedding::handle(mark, entity))
    }

    /// Bevy's id of an entity, unless it is gone.
    pub fn entity(&self, handle: EntityId) -> Option<Entity> {
        let game = self.running.as_deref().map(Running::game);
        let likely = Embedding::slots(game, handle).map(|it| self.entities.resolve_from_index(it));
        let is_known = Embedding::knows_slots(game, handle);
        let others = (!is_known).then(|| self.marks.iter().map(|it| it.0));
        (likely.chain(others.into_iter().flatten())).find(|it| self.handle(*it) == Some(handle))
    }

    /// The entity of a player's controller, for its name or to rumble it.
    pub fn gamepad(&self, player: usize) -> Option<Entity> {
        self.devices.seats.pad(player)
    }

    /// The first fault at each place, with its count.
    pub fn faults(&self) -> &[Fault] {
        self.running.as_ref().map_or(&[], |it| it.game().faults())
    }

    /// What came of the latest edit, in live mode.
    pub fn last_reload(&self) -> Option<&Reload> {
        self.running.as_ref()?.game().last_reload()
    }

    /// Whether the ticks come from a recording, or did until it ran out.
    pub fn is_replaying(&self) -> bool {
        matches!(self.running.as_deref(), Some(Running::Replaying(_)))
    }

    /// Whether a replay has run its last tick, and waits to be stopped.
    pub fn is_replay_finished(&self) -> bool {
        matches!(self.running.as_deref(), Some(Running::Replaying(it)) if it.is_finished())
    }
}

impl<P: Program> fmt::Debug for GameView<'_, '_, P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("GameView")
            .field("tick", &self.tick())
            .field("alpha", &self.alpha())
            .finish_non_exhaustive()
    }
}

impl<P: Program> Deref for GameControls<'_, P> {
    type Target = Controls;

    fn deref(&self) -> &Controls {
        Embedding::controls(self.running.game())
    }
}

impl<P: Program> DerefMut for GameControls<'_, P> {
    fn deref_mut(&mut self) -> &mut Controls {
        self.running.game_mut().controls()
    }
}

impl<P: Program> fmt::Debug for GameControls<'_, P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("GameControls").field(&**self).finish()
    }
}
