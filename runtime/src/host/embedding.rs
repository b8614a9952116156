//! A game in a world that is not its own, for `gamelang-bevy`.

use std::path::Path;
use std::vec::Drain;

use bevy_ecs::entity::{Entity, EntityIndex};
use bevy_ecs::world::World;

use crate::tick::{Backend, Engine, State};
use crate::world::Guest;
use crate::{Controls, EntityId, Game, Program, Raised, Spawned, output};

/// An embedded game holds an empty world, and is lent the real one for each piece of work.
pub struct Embedding;

impl Embedding {
    /// Registers the program with the world, and runs nothing. All but a world's first are guests.
    pub fn new_game<P: Program>(
        world: &mut World,
        seed: u64,
        script: Option<&Path>,
        is_guest: bool,
    ) -> Game<P> {
        let scripted = script.and_then(|path| {
            let tell = |error: &_| {
                let message = format_args!("{error}\n\nthe program that was built runs instead");
                output::log(log::Level::Error, message);
            };
            P::Backend::from_script(world, path).inspect_err(tell).ok()
        });
        let (backend, code) = scripted.unwrap_or_else(|| P::Backend::new(world));
        let mut state = State::new(world, seed, code, is_guest.then(Guest::of::<P>));
        state.storage.host.is_watching = true;
        let mut game = Game::unstarted(World::new(), state, backend);
        game.sim.is_embedded = true;
        // The app has a limit of its own.
        game.set_catch_up_limit(u32::MAX);
        game
    }

    /// Lends the world, or takes it back.
    pub fn swap_world<P: Program>(game: &mut Game<P>, world: &mut World) {
        std::mem::swap(game.world_mut(), world);
    }

    pub fn start<P: Program>(game: &mut Game<P>) {
        game.sim.change(Engine::<P>::start);
    }

    pub fn may_render<P: Program>() -> bool {
        Engine::<P>::MAY_RENDER
    }

    pub fn controls<P: Program>(game: &Game<P>) -> &Controls {
        &game.sim.state.controls
    }

    pub fn set_alpha<P: Program>(game: &mut Game<P>, alpha: f32) {
        game.sim.state.alpha = alpha;
    }

    /// An embedded game keeps its events until they are taken.
    pub fn take_events<P: Program>(game: &mut Game<P>) -> Drain<'_, Raised<P::Event>> {
        game.events.drain(..)
    }

    pub fn handle(mark: &Spawned, entity: Entity) -> EntityId {
        mark.handle(entity)
    }

    /// Whether [`Self::slots`] is sure to list the handle's entity.
    pub fn knows_slots<P: Program>(game: Option<&Game<P>>, handle: EntityId) -> bool {
        game.is_some() && handle.slot != EntityId::ANYWHERE
    }

    /// Where a handle's entity is likely to be.
    pub fn slots<P: Program>(
        game: Option<&Game<P>>,
        handle: EntityId,
    ) -> impl Iterator<Item = EntityIndex> {
        let slots = game.map_or([Some(handle.slot), None], |game| {
            game.sim.state.storage.registry.slots(handle)
        });
        (slots.into_iter().flatten()).filter_map(EntityIndex::from_raw_u32)
    }
}
