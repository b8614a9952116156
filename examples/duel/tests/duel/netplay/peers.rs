//! The ends of a match, and a wire between them that needs no socket.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use gamelang_runtime::Raised;
use gamelang_runtime::netplay::ggrs::{Message, NonBlockingSocket, PlayerType, SessionBuilder};
use gamelang_runtime::netplay::{self, Config, Netplay, NetplayError, Report, Session};

use super::Probe;
use super::probe::{self, Event};

/// A peer, with all that its host has been told.
pub struct End {
    pub game: Probe,
    pub netplay: Netplay<probe::Program, usize>,
    pub heard: Vec<Raised<Event>>,
    pub confirmed: Vec<Raised<Event>>,
    pub withdrawn: Vec<Raised<Event>>,
    pub rollbacks: u32,
}

impl End {
    fn new(game: Probe, session: impl Into<Session<usize>>) -> Self {
        Self {
            netplay: Netplay::new(&game, session).unwrap(),
            game,
            heard: Vec::new(),
            confirmed: Vec::new(),
            withdrawn: Vec::new(),
            rollbacks: 0,
        }
    }

    /// Both players, in a sync test.
    pub fn alone() -> Self {
        let game = Probe::new(0);
        let session = netplay::builder(&game).with_check_distance(3);
        Self::new(game, session.start_synctest_session().unwrap())
    }

    pub fn step(&mut self) -> Result<Report<Event>, NetplayError> {
        let report = self.netplay.step(&mut self.game)?;
        self.note(&report);
        Ok(report)
    }

    fn note(&mut self, report: &Report<Event>) {
        self.heard.extend_from_slice(self.game.events());
        self.confirmed.extend_from_slice(&report.confirmed_events);
        self.withdrawn.extend_from_slice(&report.withdrawn_events);
        self.rollbacks += report.rollbacks;
    }
}

pub struct Pair {
    pub ends: [End; 2],
}

pub type Builder = SessionBuilder<Config<usize>>;

impl Pair {
    pub fn new() -> Self {
        Self::with([0; 2].map(Probe::new), |it| it)
    }

    /// Connects them, without running a tick.
    pub fn with(games: [Probe; 2], adjust: impl Fn(Builder) -> Builder) -> Self {
        let (wire, mut sides) = (Wire::default(), 0..);
        let mut ends = games.map(|game| {
            let side = sides.next().unwrap();
            let session = adjust(netplay::builder(&game))
                .with_disconnect_timeout(Duration::from_secs(600))
                .add_player(PlayerType::Local, side)
                .and_then(|it| it.add_player(PlayerType::Remote(1 - side), 1 - side))
                .and_then(|it| it.start_p2p_session(wire.end(side)));
            End::new(game, session.unwrap())
        });
        for _ in 0..20 {
            for end in &mut ends {
                let report = end.netplay.advance(&mut end.game, Duration::ZERO).unwrap();
                end.note(&report);
            }
        }
        assert!(ends.iter().all(|end| end.netplay.has_started()));
        Self { ends }
    }

    pub fn run(&mut self, ticks: u32) -> Result<(), NetplayError> {
        (0..ticks).try_for_each(|_| {
            self.ends
                .iter_mut()
                .try_for_each(|end| end.step().map(drop))
        })
    }
}

#[derive(Default)]
pub struct Wire {
    side: usize,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    inboxes: [Vec<(usize, Message)>; 3],
    cuts: Vec<(usize, usize)>,
}

impl Wire {
    pub fn end(&self, side: usize) -> Self {
        let shared = Arc::clone(&self.shared);
        Self { side, shared }
    }

    /// Loses all that goes one way between two sides.
    pub fn cut(&self, from: usize, to: usize) {
        self.shared.lock().unwrap().cuts.push((from, to));
    }
}

impl NonBlockingSocket<usize> for Wire {
    fn send_to(&mut self, message: &Message, &side: &usize) {
        let mut shared = self.shared.lock().unwrap();
        if !shared.cuts.contains(&(self.side, side)) {
            shared.inboxes[side].push((self.side, message.clone()));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        std::mem::take(&mut self.shared.lock().unwrap().inboxes[self.side])
    }
}
