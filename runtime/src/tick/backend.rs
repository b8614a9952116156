//! The seam between the types that a host was built with and the code that runs.

use std::path::Path;

use bevy_ecs::component::{Component, Mutable};
use bevy_ecs::world::World;

use super::context::Context;
use super::events::Raised;
use super::fault::Outcome;
use super::program::{Archetype, Code, Program, Stored};
use super::state::State;
use crate::host::{Reload, ScriptError};
use crate::world::parts;
use crate::{EntityId, Game};

/// What really runs in a `Game<P>`.
pub(crate) type Engine<P> = <<P as Program>::Backend as Backend<P>>::Engine;

type EngineEvent<B, P> = <<B as Backend<P>>::Engine as Program>::Event;

/// How a game runs the program `P`. The provided methods suit one that is never edited.
pub trait Backend<P: Program>: Sized + Send + Sync + 'static {
    type Engine: Program;
    /// The host's components and resources are then copies of the engine's own.
    const IS_LIVE: bool = false;

    fn new(world: &mut World) -> (Self, Code);

    fn from_script(_world: &mut World, path: &Path) -> Result<(Self, Code), ScriptError> {
        Err(ScriptError::new(format!(
            "cannot run `{}`: the game was built without live mode",
            path.display()
        )))
    }

    /// Takes in what the host has done to the world.
    #[inline]
    fn collect(&mut self, _game: &mut Context<'_, Self::Engine>) {}

    /// Shows the host what the engine has done.
    #[inline]
    fn publish(&mut self, _game: &mut Context<'_, Self::Engine>) {}

    /// Reads the program's files now, without waiting to hear of a change.
    fn read_files(&mut self) {}

    /// Whether an edit waits for [`Self::reload`].
    #[inline]
    fn has_edit(&mut self) -> bool {
        false
    }

    fn reload(&mut self, _game: &mut Context<'_, Self::Engine>) {}

    /// Tells of a new edit that it cannot be taken yet. It goes on waiting for [`Self::reload`].
    fn postpone_edit(&mut self, _tick: i32, _reason: &str) {}

    fn last_reload(&self) -> Option<&Reload> {
        None
    }

    fn event_in(
        &mut self,
        game: &mut Context<'_, Self::Engine>,
        event: P::Event,
    ) -> Option<EngineEvent<Self, P>>;

    /// Moves those events that the host knows to the end of its list.
    fn events_out(
        &mut self,
        events: &mut Vec<Raised<EngineEvent<Self, P>>>,
        host: &mut Vec<Raised<P::Event>>,
    );

    fn spawn(
        &mut self,
        game: &mut Context<'_, Self::Engine>,
        archetype: impl Archetype<P>,
    ) -> Outcome<EntityId>;

    fn find<'w, T: Stored<P>>(
        state: &State<Self::Engine>,
        world: &'w World,
        entity: EntityId,
    ) -> Option<&'w T> {
        find_by_type(state, world, entity)
    }

    fn find_mut<'w, T: Stored<P>>(
        state: &mut State<Self::Engine>,
        world: &'w mut World,
        entity: EntityId,
    ) -> Option<&'w mut T> {
        state.host_had_world = true;
        find_by_type_mut(state, world, entity)
    }
}

fn find_by_type<'w, T: Component>(
    state: &State<impl Program>,
    world: &'w World,
    entity: EntityId,
) -> Option<&'w T> {
    parts::get(world.entity(state.registry.entity(world, entity)?))
}

fn find_by_type_mut<'w, T: Component<Mutability = Mutable>>(
    state: &State<impl Program>,
    world: &'w mut World,
    entity: EntityId,
) -> Option<&'w mut T> {
    let entity = state.registry.entity(world, entity)?;
    parts::get_mut(world.entity_mut(entity))
}

/// The program runs itself, on the host's own types.
pub struct Direct;

impl<P: Program> Backend<P> for Direct {
    type Engine = P;

    fn new(_: &mut World) -> (Self, Code) {
        (Self, None)
    }

    #[inline]
    fn event_in(&mut self, _: &mut Context<'_, P>, event: P::Event) -> Option<P::Event> {
        Some(event)
    }

    #[inline]
    fn events_out(&mut self, events: &mut Vec<Raised<P::Event>>, host: &mut Vec<Raised<P::Event>>) {
        if host.is_empty() {
            std::mem::swap(events, host);
        } else {
            host.append(events);
        }
    }

    #[inline]
    fn spawn(
        &mut self,
        game: &mut Context<'_, P>,
        archetype: impl Archetype<P>,
    ) -> Outcome<EntityId> {
        archetype.spawn(game)
    }

    #[inline]
    fn find<'w, T: Stored<P>>(
        state: &State<P>,
        world: &'w World,
        entity: EntityId,
    ) -> Option<&'w T> {
        // What the host has just inserted is in a table, even if its column is still packed.
        if T::MAY_BE_PACKED && state.host_had_world {
            return find_by_type(state, world, entity);
        }
        state.find(world, entity)
    }

    #[inline]
    fn find_mut<'w, T: Stored<P>>(
        state: &mut State<P>,
        world: &'w mut World,
        entity: EntityId,
    ) -> Option<&'w mut T> {
        if T::MAY_BE_PACKED && state.host_had_world {
            return find_by_type_mut(state, world, entity);
        }
        state.find_mut(world, entity)
    }
}

impl<P: Program<Backend = Direct>> Game<P> {
    /// Starts a game whose program is an interpreter.
    #[doc(hidden)]
    pub fn with_code(world: World, seed: u64, code: Code) -> Self {
        Self::start(world, seed, Direct, code)
    }
}
