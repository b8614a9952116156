//! One end of a match: sets up the session, and runs it frame by frame.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use duel::game::{Event, Program};
use duel::{Autopilot, Duel, Lossy, Udp};
use gamelang_runtime::netplay::ggrs::{GgrsEvent, PlayerType};
use gamelang_runtime::netplay::{self, Confirmed, Netplay, NetplayError};

use crate::Options;

/// The ticks by which local input is late. Each spares the peer a tick of prediction.
const INPUT_DELAY: usize = 2;

/// How long to go on after the last tick, since the peer may still lack some of our input.
const LINGER: Duration = Duration::from_secs(2);

pub struct Peer {
    pub game: Duel,
    pub rollbacks: u32,
    netplay: Netplay<Program>,
    autopilot: Option<Autopilot>,
    other: SocketAddr,
    wait: Duration,
    last_tick: i32,
    began: Instant,
    last_frame: Instant,
    finished: Option<Instant>,
    is_interrupted: bool,
    confirmed: Option<Confirmed>,
    hits: u32,
}

impl Peer {
    pub fn connect(options: &Options) -> Result<Self, String> {
        let &Options { listen, peer, .. } = options;
        if peer == listen || peer.ip().is_unspecified() {
            return Err(format!("--peer {peer} is not another player's address"));
        }
        if peer.is_ipv4() != listen.is_ipv4() {
            return Err(format!(
                "{listen} and {peer} must both be IPv4, or both IPv6"
            ));
        }
        let socket = Udp::bind(listen).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => format!("cannot listen on {listen}: the port is in use"),
            _ => format!("cannot listen on {listen}: {error}"),
        })?;
        let own_seed = options.seed.wrapping_add(options.player.into());
        let delay = Duration::from_millis(options.delay.into());
        let socket = Lossy::new(socket, delay, options.loss, own_seed);

        let game = Duel::new(options.seed);
        let local = usize::from(options.player) - 1;
        let start = || {
            let session = netplay::builder(&game)
                .with_input_delay(INPUT_DELAY)
                .with_disconnect_timeout(Duration::from_secs(options.timeout.into()))
                .add_player(PlayerType::Local, local)?
                .add_player(PlayerType::Remote(peer), 1 - local)?
                .start_p2p_session(socket)?;
            Netplay::new(&game, session)
        };
        Ok(Self {
            netplay: start().map_err(|error| error.to_string())?,
            game,
            rollbacks: 0,
            autopilot: (options.autopilot || options.headless).then(|| Autopilot::new(own_seed)),
            other: peer,
            wait: Duration::from_secs(options.wait.into()),
            last_tick: options.ticks.unwrap_or(i32::MAX),
            began: Instant::now(),
            last_frame: Instant::now(),
            finished: None,
            is_interrupted: false,
            confirmed: None,
            hits: 0,
        })
    }

    /// Runs one frame.
    pub fn advance(&mut self) -> Result<(), String> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        let report =
            (self.netplay.advance(&mut self.game, elapsed)).map_err(|error| match error {
                NetplayError::Desync { .. } => format!(
                    "{error}; both players need the same build and --seed, and a different --player"
                ),
                _ => error.to_string(),
            })?;

        self.rollbacks += report.rollbacks;
        for raised in &report.confirmed_events {
            let is_hit = matches!(raised.event, Event::Scored(_));
            self.hits += u32::from(is_hit && raised.tick <= self.last_tick);
        }
        for &confirmed in &report.confirmed {
            if confirmed.tick <= self.last_tick {
                self.confirmed = Some(confirmed);
            }
            if confirmed.tick == self.last_tick {
                self.finished = Some(now);
            }
        }
        if let Some(autopilot) = &mut self.autopilot {
            (0..report.ticks).for_each(|_| autopilot.play(self.game.controls()));
        }
        self.watch_connection()
    }

    pub fn is_done(&self) -> bool {
        self.finished.is_some_and(|at| at.elapsed() >= LINGER)
    }

    /// Why the game stands still, if it does.
    pub fn notice(&self) -> Option<&'static str> {
        if self.netplay.has_started() {
            self.is_interrupted.then_some("THE OTHER PLAYER IS SILENT")
        } else {
            Some("WAITING FOR THE OTHER PLAYER")
        }
    }

    pub fn summary(&self) -> String {
        let Some(Confirmed { tick, checksum, .. }) = self.confirmed else {
            return "duel: no tick was played".to_owned();
        };
        let (hits, faults, rollbacks) = (self.hits, self.game.fault_count(), self.rollbacks);
        format!(
            "duel: tick={tick} checksum={checksum:016x} hits={hits} faults={faults} rollbacks={rollbacks}"
        )
    }

    fn watch_connection(&mut self) -> Result<(), String> {
        let other = self.other;
        for event in self.netplay.network_events() {
            match event {
                GgrsEvent::Synchronized { .. } => eprintln!("duel: playing with {other}"),
                GgrsEvent::NetworkInterrupted { .. } => self.is_interrupted = true,
                GgrsEvent::NetworkResumed { .. } => self.is_interrupted = false,
                GgrsEvent::Disconnected { .. } if self.finished.is_none() => {
                    let tick = self.confirmed.map_or(0, |confirmed| confirmed.tick);
                    return Err(format!("the player at {other} left after tick {tick}"));
                }
                _ => {}
            }
        }
        if !self.netplay.has_started() && self.began.elapsed() > self.wait {
            let seconds = self.wait.as_secs();
            return Err(format!("nobody answered at {other} within {seconds} s"));
        }
        Ok(())
    }
}
