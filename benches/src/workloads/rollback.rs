//! What a netplay session does about a wrong guess: it restores, and runs eight ticks again with a
//! snapshot after each. The peer is the program in `peers/rollback/`.

use std::time::Duration;

use gamelang_runtime::{Game, Snapshot};

use self::rollback::{Life, Position, Program};
use crate::harness::{Peer, Sampler, SetUp, Workload, is_installed, same, time};
use crate::process::Dialogue;
use crate::simulation::{Simulation, components, new_game};

gamelang_runtime::include_program!(mod rollback);

pub const WORKLOAD: Workload = Workload {
    name: "rollback",
    turns: UNITS * WINDOW,
    gamelang: || {
        let mut session = Session::start();
        Box::new(move || session.roll())
    },
    peers: &[
        peer("bevy_ggrs", || bevy_ggrs(DESPAWNING)),
        peer("bevy_ggrs, keeping dead", || bevy_ggrs(KEEPING)),
    ],
    check,
};

const UNITS: usize = 10_000;
const WINDOW: usize = 8;

const COMMAND: &str = "bevy-ggrs-rollback";
const DESPAWNING: &[&str] = &[];
const KEEPING: &[&str] = &["--keep-dead"];

const fn peer(name: &'static str, set_up: SetUp) -> Peer {
    Peer {
        command: Some(COMMAND),
        ..Peer::new(name, Some(0.25), set_up)
    }
}

fn bevy_ggrs(arguments: &[&str]) -> Sampler {
    let mut peer = Dialogue::start(COMMAND, arguments);
    Box::new(move || Duration::from_secs_f64(peer.ask("roll")[0]))
}

struct Session {
    game: Game<Program>,
    /// A ring, by tick.
    saved: Vec<Snapshot<Program>>,
}

impl Session {
    fn start() -> Self {
        let mut game = new_game(0);
        let saved = vec![game.snapshot(); WINDOW + 1];
        let mut session = Self { game, saved };
        (0..WINDOW).for_each(|_| session.advance());
        session
    }

    fn advance(&mut self) {
        Simulation::step(&mut self.game);
        let place = self.game.tick() as usize % self.saved.len();
        self.game.snapshot_into(&mut self.saved[place]);
    }

    /// Goes on by a tick, and then times going back by a window and running it again.
    fn roll(&mut self) -> Duration {
        self.advance();
        // A host draws in each frame, and from then on the game marks what it changes.
        self.game.world();
        let past = (self.game.tick() as usize - WINDOW) % self.saved.len();
        time(1, || {
            self.game.restore(&self.saved[past]);
            (0..WINDOW).for_each(|_| self.advance());
        })
    }
}

fn check() -> Result<(), String> {
    const ROLLS: usize = 2;
    let mut session = Session::start();
    (0..ROLLS).for_each(|_| _ = session.roll());
    let own = units(&mut session.game);
    let mut straight = new_game(0).after(WINDOW + ROLLS);
    same("a game that never went back", &own, &units(&mut straight))?;
    if !is_installed(COMMAND) {
        return Ok(());
    }
    [DESPAWNING, KEEPING].into_iter().try_for_each(|arguments| {
        let mut peer = Dialogue::start(COMMAND, arguments);
        (0..ROLLS).for_each(|_| _ = peer.ask::<f64>("roll"));
        let theirs = peer.ask("units").as_chunks().0.to_vec();
        same("bevy_ggrs", &own, &sorted(theirs))
    })
}

fn units(game: &mut Game<Program>) -> Vec<[f32; 3]> {
    let positions = components(game, |it: &Position| it.0);
    let lives = components(game, |it: &Life| it.0 as f32);
    let units = positions.iter().zip(lives);
    sorted(units.map(|(at, life)| [at.x, at.y, life]).collect())
}

fn sorted(mut units: Vec<[f32; 3]>) -> Vec<[f32; 3]> {
    units.sort_by_key(|unit| unit.map(f32::to_bits));
    units
}
