//! What the plugin keeps in the app's world for each program.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use gamelang_runtime::{Game, Program, Replay};

use crate::clock::Clock;
use crate::{GameMut, ToGame};

pub type Job<P> = Box<dyn FnOnce(&mut GameMut<P>) + Send>;

/// There from the plugin's `build` on, also while the game has the world.
#[derive(Resource)]
pub(crate) struct Link<P: Program> {
    /// Gone once the game has started.
    pub seed: Option<u64>,
    pub script: Option<PathBuf>,
    /// Another program was in the app first.
    pub is_guest: bool,
    /// The game's, when it last gave the world back.
    pub tick: i32,
    pub clock: Clock,
    /// What waits for the game to start, or to end the call that it is in.
    jobs: Mutex<Vec<Job<P>>>,
    pub cursor: MessageCursor<ToGame<P::Event>>,
    /// The messages that have been read, and that the game has yet to get.
    pub mail: Vec<ToGame<P::Event>>,
}

/// A game that has started. It leaves the world for as long as it has the world.
#[derive(Resource)]
pub(crate) enum Running<P: Program> {
    Playing(Box<Game<P>>),
    Replaying(Box<Replay<P>>),
}

impl<P: Program> Link<P> {
    pub fn new(seed: u64, script: Option<PathBuf>, is_guest: bool, jobs: Vec<Job<P>>) -> Self {
        Self {
            seed: Some(seed),
            script,
            is_guest,
            tick: 0,
            clock: Clock::default(),
            jobs: Mutex::new(jobs),
            cursor: MessageCursor::default(),
            mail: Vec::new(),
        }
    }

    pub fn jobs(&mut self) -> &mut Vec<Job<P>> {
        // The lock is never taken: it only spares the jobs from being `Sync`.
        self.jobs.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    #[track_caller]
    pub fn of(world: &mut World) -> Mut<'_, Self> {
        let Some(link) = world.get_resource_mut() else {
            let program = std::any::type_name::<P>();
            panic!("the app has no `GamePlugin::<{program}>`")
        };
        link
    }
}

impl<P: Program> Running<P> {
    pub fn game(&self) -> &Game<P> {
        match self {
            Self::Playing(game) => game,
            Self::Replaying(replay) => replay.game(),
        }
    }

    pub fn game_mut(&mut self) -> &mut Game<P> {
        match self {
            Self::Playing(game) => game,
            Self::Replaying(replay) => replay.game_mut(),
        }
    }
}
