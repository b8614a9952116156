//! The whole of a [`Game`]'s API, in an app.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use gamelang_runtime::__private::Embedding;
use gamelang_runtime::{FileError, Game, Program, Recording, Replay};

use crate::link::{self, Link, Running};
use crate::{FromGame, ToGame, clock};

/// Reaches a game from an exclusive system, or from outside the schedules. Only [`World`] has it.
pub trait WorldGameExt: Sealed {
    /// Lends the world to the game until the result is dropped. A game that has not started yet
    /// starts now.
    ///
    /// # Panics
    ///
    /// If the app has no [`GamePlugin`](crate::GamePlugin) for `P`, or if the game has the world
    /// already, as in an observer during a tick. [`CommandsGameExt::game`] works there too.
    fn game<P: Program>(&mut self) -> GameMut<'_, P>;
}

/// Reaches a game from any system or observer. Only [`Commands`] has it.
pub trait CommandsGameExt: Sealed {
    /// Does something to the game when the commands are applied. If the game is yet to start, or is
    /// in the middle of a tick, the work waits for that to end.
    fn game<P: Program>(&mut self, work: impl FnOnce(&mut GameMut<P>) + Send + 'static);
}

/// A [`Game`] that has the app's world, and gives it back when dropped.
///
/// The events of any ticks that are run through it then become messages.
pub struct GameMut<'w, P: Program> {
    /// Holds an empty world meanwhile.
    home: &'w mut World,
    /// Always there, except while it is being moved.
    running: Option<Running<P>>,
}

pub type Job<P> = Box<dyn FnOnce(&mut GameMut<P>) + Send>;

/// What waits for the game to start, or to end the call that it is in. The lock is never taken: it
/// only spares the jobs from being `Sync`.
#[derive(Resource)]
pub(crate) struct Jobs<P: Program>(pub Mutex<Vec<Job<P>>>);

impl<P: Program> Jobs<P> {
    fn of(world: &mut World) -> &mut Vec<Job<P>> {
        let Some(jobs) = world.get_resource_mut::<Self>() else {
            link::no_plugin::<P>()
        };
        (jobs.into_inner().0.get_mut()).unwrap_or_else(PoisonError::into_inner)
    }
}

/// No other crate can name it, so the traits above may gain methods.
pub trait Sealed {}

impl Sealed for World {}

impl Sealed for Commands<'_, '_> {}

impl WorldGameExt for World {
    #[track_caller]
    fn game<P: Program>(&mut self) -> GameMut<'_, P> {
        let mut link = Link::<P>::of(self);
        if let Some(seed) = link.seed.take() {
            let (script, is_guest) = (link.script.take(), link.is_guest);
            let game = Embedding::new_game::<P>(self, seed, script.as_deref(), is_guest);
            clock::check_clock(self);
            Embedding::start(&mut GameMut::lend(self, Running::Playing(Box::new(game))));
        }
        let mail = link::collect_mail::<P>(self);
        let Some(mut game) = GameMut::take(self) else {
            panic!("the game has the world already: in an observer, use `commands.game(…)`")
        };
        deliver(&mut game, mail);
        game
    }
}

impl CommandsGameExt for Commands<'_, '_> {
    fn game<P: Program>(&mut self, work: impl FnOnce(&mut GameMut<P>) + Send + 'static) {
        self.queue(move |world: &mut World| {
            if world.contains_resource::<Running<P>>() {
                work(&mut world.game());
            } else {
                Jobs::<P>::of(world).push(Box::new(work));
            }
        });
    }
}

impl<'w, P: Program> GameMut<'w, P> {
    /// Loads the recording's first state. From then on the ticks come from the recording, and input
    /// and messages are dropped. At its end the game stands still until [`Self::stop_replay`].
    ///
    /// # Errors
    ///
    /// As [`Replay::new`] has. The game then plays on.
    pub fn start_replay(&mut self, recording: Recording) -> Result<(), FileError> {
        self.stop_replay();
        let replay = Replay::prepare(self, recording)?;
        self.running = self.running.take().map(|running| match running {
            Running::Playing(game) => Running::Replaying(Box::new(replay(*game))),
            replaying => replaying,
        });
        Ok(())
    }

    /// Hands the game back to the players, as it is at this point of the replay and with nothing
    /// held. It keeps the recording's bindings.
    pub fn stop_replay(&mut self) {
        self.running = self.running.take().map(|running| match running {
            Running::Replaying(replay) => {
                let mut game = replay.into_game();
                game.controls().release_all();
                Running::Playing(Box::new(game))
            }
            playing => playing,
        });
    }

    /// The replay that is under way, to seek in.
    pub fn replay(&mut self) -> Option<&mut Replay<P>> {
        match self.running.as_mut()? {
            Running::Playing(_) => None,
            Running::Replaying(replay) => Some(replay),
        }
    }

    /// The game, if it has started and is not in a call.
    pub(crate) fn take(world: &'w mut World) -> Option<Self> {
        let running = world.remove_resource()?;
        Some(Self::lend(world, running))
    }

    fn lend(home: &'w mut World, mut running: Running<P>) -> Self {
        let clock = Link::<P>::of(home).clock;
        let game = running.game_mut();
        Embedding::set_alpha(game, clock.alpha(home.get_resource::<Time<Fixed>>()));
        Embedding::swap_world(game, home);
        let running = Some(running);
        Self { home, running }
    }
}

impl<P: Program> Deref for GameMut<'_, P> {
    type Target = Game<P>;

    fn deref(&self) -> &Game<P> {
        self.running.as_ref().expect("it is put back").game()
    }
}

impl<P: Program> DerefMut for GameMut<'_, P> {
    fn deref_mut(&mut self) -> &mut Game<P> {
        self.running.as_mut().expect("it is put back").game_mut()
    }
}

impl<P: Program> fmt::Debug for GameMut<'_, P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("GameMut").field(&**self).finish()
    }
}

impl<P: Program> Drop for GameMut<'_, P> {
    fn drop(&mut self) {
        let Some(mut running) = self.running.take() else {
            return;
        };
        if std::thread::panicking() {
            Embedding::swap_world(running.game_mut(), self.home);
            return self.home.insert_resource(running);
        }
        let events = take_events(running.game_mut());
        Embedding::swap_world(running.game_mut(), self.home);
        self.home.write_message_batch(events);
        link::follow_time(self.home, running.game());
        self.home.insert_resource(running);
        let jobs = std::mem::take(Jobs::<P>::of(self.home));
        if !jobs.is_empty() {
            let mut game = self.home.game();
            jobs.into_iter().for_each(|job| job(&mut game));
        }
    }
}

fn deliver<P: Program>(game: &mut GameMut<P>, mail: Vec<ToGame<P::Event>>) {
    if game.replay().is_some() {
        return;
    }
    for ToGame { event, entity } in mail {
        match entity.map(|entity| game.handle(entity)) {
            None => game.raise(event),
            Some(Some(target)) => game.raise_to(event, target),
            Some(None) => {}
        }
    }
}

fn take_events<P: Program>(game: &mut Game<P>) -> Vec<FromGame<P::Event>> {
    let own = Embedding::take_events(game).filter(|raised| !raised.is_from_host);
    let mut messages = Vec::from_iter(own.map(|raised| FromGame {
        event: raised.event,
        entity: None,
        target: raised.target,
        tick: raised.tick,
    }));
    for message in &mut messages {
        message.entity = message.target.and_then(|target| game.entity(target));
    }
    messages
}
