//! The plugin, and the systems that it schedules.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use bevy_app::{App, FixedUpdate, Last, Plugin, PostStartup, PreUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_input::InputSystems;
use bevy_time::{Fixed, Time};
use gamelang_runtime::__private::Embedding;
use gamelang_runtime::Program;

use crate::access::{Job, Jobs};
use crate::clock::timestep;
use crate::link::{Link, keep_mail};
use crate::{FromGame, GameMut, GameSystems, ToGame, WorldGameExt, input};

/// Runs the program `P` in the app's own world. The app needs Bevy's `TimePlugin`, which is in
/// `DefaultPlugins` and `MinimalPlugins`.
pub struct GamePlugin<P: Program> {
    seed: u64,
    script: Option<PathBuf>,
    shares_keyboard: bool,
    /// `build` takes them, and has only `&self`.
    set_up: Mutex<Vec<Job<P>>>,
}

/// Inserted once the app has a first program, which gets `Spawned` and sets the fixed timestep.
#[derive(Resource)]
struct HasProgram;

impl<P: Program> GamePlugin<P> {
    /// The seed decides all of the game's random numbers.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            script: None,
            shares_keyboard: false,
            set_up: Mutex::default(),
        }
    }

    /// Does something once, between the start-up systems and the first tick: the place for
    /// `keep_component`, `load_bindings` and the like.
    #[must_use]
    pub fn with_setup(mut self, set_up: impl FnOnce(&mut GameMut<P>) + Send + 'static) -> Self {
        let jobs = self.set_up.get_mut();
        (jobs.unwrap_or_else(PoisonError::into_inner)).push(Box::new(set_up));
        self
    }

    /// In live mode, runs and watches the program at `path` in place of the one that was built. If
    /// that cannot be done, the log says why and the built one runs.
    #[must_use]
    pub fn with_script(mut self, path: impl Into<PathBuf>) -> Self {
        self.script = Some(path.into());
        self
    }

    /// Gives the keyboard to every player, for games in which they bind different keys of it.
    #[must_use]
    pub fn with_shared_keyboard(mut self) -> Self {
        self.shares_keyboard = true;
        self
    }
}

impl<P: Program> Plugin for GamePlugin<P> {
    fn build(&self, app: &mut App) {
        let is_guest = app.world().contains_resource::<HasProgram>();
        if !is_guest {
            app.insert_resource(HasProgram);
            input::add_devices(app);
        }
        let mut set_up = self.set_up.lock().unwrap_or_else(PoisonError::into_inner);
        let jobs = std::mem::take(&mut *set_up);
        app.insert_resource(Link::<P>::new(self.seed, self.script.clone(), is_guest))
            .insert_resource(Jobs(Mutex::new(jobs)))
            .insert_resource(input::Listener::<P>::new(self.shares_keyboard))
            .add_message::<FromGame<P::Event>>()
            .add_message::<ToGame<P::Event>>();

        use GameSystems::{Input, Render, Start, Tick};
        app.configure_sets(PostStartup, Start.of::<P>().in_set(Start))
            .configure_sets(PreUpdate, Input.of::<P>().in_set(Input))
            .configure_sets(PreUpdate, Input.after(InputSystems).after(input::gather))
            .configure_sets(FixedUpdate, Tick.of::<P>().in_set(Tick))
            .configure_sets(Update, Render.of::<P>().in_set(Render))
            .add_systems(PostStartup, start::<P>.in_set(Start.of::<P>()))
            .add_systems(PreUpdate, input::feed::<P>.in_set(Input.of::<P>()))
            .add_systems(PreUpdate, input::release_if_unfed::<P>.after(Input))
            .add_systems(FixedUpdate, tick::<P>.in_set(Tick.of::<P>()))
            .add_systems(Update, render::<P>.in_set(Render.of::<P>()))
            .add_systems(Last, keep_mail::<P>);
    }
}

impl<P: Program> fmt::Debug for GamePlugin<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("GamePlugin")
            .field("seed", &self.seed)
            .field("script", &self.script)
            .field("shares_keyboard", &self.shares_keyboard)
            .finish_non_exhaustive()
    }
}

fn start<P: Program>(world: &mut World) {
    world.game::<P>();
}

/// Runs one tick, or those that are due if the fixed timestep is not the program's.
fn tick<P: Program>(world: &mut World) {
    let time = world.get_resource::<Time<Fixed>>();
    let (step, now) = time.map(|time| (time.timestep(), time.elapsed())).unzip();
    let mut game = world.game::<P>();
    let other_step = step.filter(|step| *step != timestep(game.tick_rate()));
    match (game.replay(), other_step) {
        (Some(replay), _) if replay.is_finished() => return,
        (Some(replay), None) => _ = replay.step(),
        (Some(replay), Some(step)) => _ = replay.advance(step),
        (None, None) => game.step(),
        (None, Some(step)) => _ = game.advance(step),
    }
    let remainder = other_step.map_or(0.0, |_| game.alpha());
    drop(game);
    let clock = &mut Link::<P>::of(world).clock;
    (clock.stepped_at, clock.remainder) = (now, remainder);
}

fn render<P: Program>(world: &mut World) {
    // The game would first look at each entity, to see what the app has changed.
    if Embedding::may_render::<P>()
        && let Some(mut game) = GameMut::<P>::take(world)
    {
        game.render();
    }
}
