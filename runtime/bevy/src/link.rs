//! What the plugin keeps in the app's world for each program.

use std::path::PathBuf;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use gamelang_runtime::{Game, Program, Replay};

use crate::ToGame;
use crate::clock::{Clock, timestep};

/// It exists from the plugin's `build` on, also while the game has the world.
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
    pub fn new(seed: u64, script: Option<PathBuf>, is_guest: bool) -> Self {
        Self {
            seed: Some(seed),
            script,
            is_guest,
            tick: 0,
            clock: Clock::default(),

            cursor: MessageCursor::default(),
            mail: Vec::new(),
        }
    }

    #[track_caller]
    pub fn of(world: &mut World) -> Mut<'_, Self> {
        let Some(link) = world.get_resource_mut() else {
            no_plugin::<P>()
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

/// Bevy drops a message after two frames that ran a fixed step, whether the game ticked or not.
pub(crate) fn keep_mail<P: Program>(
    mut link: ResMut<Link<P>>,
    sent: Res<Messages<ToGame<P::Event>>>,
) {
    let Link { cursor, mail, .. } = &mut *link;
    mail.extend(cursor.read(&sent).cloned());
}

/// All that has been sent since the last call.
pub(crate) fn collect_mail<P: Program>(world: &mut World) -> Vec<ToGame<P::Event>> {
    let mut link = Link::<P>::of(world);
    let (mut cursor, mut mail) = (link.cursor.clone(), std::mem::take(&mut link.mail));
    if let Some(sent) = world.get_resource() {
        mail.extend(cursor.read(sent).cloned());
    }
    Link::<P>::of(world).cursor = cursor;
    mail
}

/// Takes note of what a call has done to the game's time.
pub fn follow_time<P: Program>(world: &mut World, game: &Game<P>) {
    let now = world.get_resource::<Time<Fixed>>().map(Time::elapsed);
    let mut link = Link::<P>::of(world);
    // The app may be running the ticks itself, as through a `Rewind`.
    if std::mem::replace(&mut link.tick, game.tick()).wrapping_add(1) == game.tick() {
        (link.clock.stepped_at, link.clock.remainder) = (now, 0.0);
    }
    let rate = game.tick_rate();
    if std::mem::replace(&mut link.clock.tick_rate, rate) != rate
        && !link.is_guest
        && let Some(mut time) = world.get_resource_mut::<Time<Fixed>>()
    {
        time.set_timestep(timestep(rate));
    }
}

#[track_caller]
pub fn no_plugin<P>() -> ! {
    let program = std::any::type_name::<P>();
    panic!("the app has no `GamePlugin::<{program}>`")
}
