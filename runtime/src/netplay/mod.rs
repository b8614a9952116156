//! Rollback netplay on [`ggrs`], behind the feature of that name.
//!
//! GGRS exchanges and predicts input, and decides when to roll back. [`Netplay`] carries out its
//! requests on a [`Game`]. The host feeds [`Game::controls`] and draws as it does alone, and calls
//! [`Netplay::advance`] in place of [`Game::advance`].

mod direct;
mod error;
mod event_log;
mod input;
mod report;
mod roster;
mod session;
mod timeline;

use std::fmt;
use std::net::SocketAddr;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use ggrs::{GgrsEvent, SessionBuilder};

use self::input::Encoder;
use self::roster::Roster;
use self::timeline::Timeline;
use crate::input::Direct;
use crate::tick::Backend;
use crate::{Game, Input, Program};

pub use error::NetplayError;
pub use ggrs;
pub use input::PlayerInput;
pub use report::{Confirmed, Report};
pub use session::{Address, Config, Session};

/// The ticks between two checksums that peers compare, unless the host chooses otherwise.
const TICKS_BETWEEN_CHECKS: u32 = 10;
/// The ticks that a peer may predict at 60 ticks a second, which is GGRS's default.
const WINDOW: usize = 8;
/// GGRS holds 128 inputs of each player: a window behind the present, one ahead, and the delays.
const MAX_WINDOW: usize = 48;
const EDIT_MUST_WAIT: &str =
    "the edit waits for the match to end, since peers must run one program";

/// A session builder with the game's players and tick rate, and with desync detection on.
pub fn builder<P: Program, A: Address>(game: &Game<P>) -> SessionBuilder<Config<A>> {
    let rate = game.tick_rate() as usize;
    SessionBuilder::new()
        .with_max_prediction_window((WINDOW * rate).div_ceil(60).clamp(WINDOW, MAX_WINDOW))
        .with_num_players(game.sim.state.controls.players())
        .and_then(|builder| builder.with_fps(rate))
        .expect("a game has a player and a tick rate")
        .with_desync_detection_mode(ggrs::DesyncDetection::On {
            interval: TICKS_BETWEEN_CHECKS,
        })
}

/// Drives one [`Game`] from a GGRS session whose peers have addresses of the type `A`.
///
/// All peers must start from one build, one state and one set of bindings.
pub struct Netplay<P: Program, A: Address = SocketAddr> {
    session: Session<A>,
    /// One for each local player, by rising handle.
    encoders: Vec<Encoder>,
    timeline: Timeline<P>,
    roster: Roster<A>,
    network_events: Vec<GgrsEvent<Config<A>>>,
    /// Whether the last tick that was due had to wait for a peer.
    is_stalled: bool,
    is_stranded: bool,
}

impl<P: Program, A: Address> Netplay<P, A> {
    /// Starts from the game as it is, which need not be at tick 0.
    ///
    /// # Errors
    ///
    /// If the session has already run, or has another number of players than the game.
    pub fn new(game: &Game<P>, session: impl Into<Session<A>>) -> Result<Self, NetplayError> {
        let (session, controls) = (session.into(), &game.sim.state.controls);
        if session.players() != controls.players() {
            return Err(NetplayError::Players {
                game: controls.players(),
                session: session.players(),
            });
        }
        if session.frame() != 0 {
            return Err(NetplayError::UsedSession);
        }
        let encoder = |(local, handle)| {
            // The keyboard and the mouse are the first local player's, and the motion player 0's.
            let is_own = |value: &Direct| local == 0 && (handle == 0 || *value != Direct::Motion);
            let direct = controls.direct().filter(is_own).collect();
            Encoder::new(handle, controls.actions(handle), direct)
        };
        Ok(Self {
            encoders: (0..).zip(session.local_handles()).map(encoder).collect(),
            timeline: Timeline::new(
                game,
                session.window(),
                matches!(session, Session::SyncTest(_)),
            ),
            roster: Roster::new(session.remote_handles()),
            session,
            network_events: Vec::new(),
            is_stalled: false,
            is_stranded: false,
        })
    }

    /// Lets real time pass: talks to the peers, corrects the past, runs the ticks that are due, and
    /// sets [`Game::alpha`] and [`Game::events`]. Call it in every frame, also while connecting.
    ///
    /// # Errors
    ///
    /// If the peers' versions or states differ, the host has changed the game's tick, reloaded it or
    /// raised an event, another's leaving has stranded this peer, or GGRS refuses a call.
    pub fn advance(
        &mut self,
        game: &mut Game<P>,
        elapsed: Duration,
    ) -> Result<Report<P::Event>, NetplayError> {
        // A peer that leads does all the rolling back, so it slows down until the others catch up.
        let leads = self.session.frames_ahead() > 1 && !self.is_alone();
        let elapsed = elapsed - if leads { elapsed / 10 } else { Duration::ZERO };
        let due = game.clock.advance(elapsed);
        let report = self.run(game, due);
        // A waiting game stands still, where a cycling `alpha` would make it shake.
        game.sim.state.alpha = if self.is_stalled {
            1.0
        } else {
            game.clock.alpha()
        };
        report
    }

    /// As [`advance`](Self::advance), with one tick due whatever the time.
    ///
    /// # Errors
    ///
    /// Those of [`advance`](Self::advance).
    pub fn step(&mut self, game: &mut Game<P>) -> Result<Report<P::Event>, NetplayError> {
        self.run(game, 1)
    }

    /// From now on, sends `meant` when the local player `local` uses `used`. No peer needs to know.
    pub fn remap(&mut self, local: usize, used: Input, meant: Input) {
        if let Some(encoder) = self.encoders.get_mut(local) {
            encoder.remap(used, meant);
        }
    }

    /// Whether the first handshake with every peer is done.
    pub fn has_started(&self) -> bool {
        self.session.is_running()
    }

    /// What GGRS said of the connections during the last `advance` or `step`.
    pub fn network_events(&self) -> &[GgrsEvent<Config<A>>] {
        &self.network_events
    }

    /// GGRS's session, for its statistics and settings. Leave advancing it to `Netplay`.
    pub fn session(&mut self) -> &mut Session<A> {
        self.roster.was_lent = true;
        &mut self.session
    }

    fn run(&mut self, game: &mut Game<P>, due: u32) -> Result<Report<P::Event>, NetplayError> {
        if self.is_stranded {
            return Err(NetplayError::Stranded);
        }
        self.timeline.check(game)?;
        (game.sim.backend).postpone_edit(game.sim.state.tick, EDIT_MUST_WAIT);
        self.network_events.clear();
        self.poll();
        let pending = std::mem::take(game.sim.state.controls.pending_mut());
        for (local, encoder) in self.encoders.iter_mut().enumerate() {
            encoder.observe(&pending, local);
            if !self.session.is_running() {
                encoder.forget();
            }
        }

        // The host hears that a peer has left before the game goes on without them.
        let has_left = |event: &_| matches!(event, GgrsEvent::Disconnected { .. });
        let may_run = self.session.is_running() && !self.network_events.iter().any(has_left);
        let mut report = self.timeline.begin(game);
        for _ in 0..if may_run { due } else { 0 } {
            let before = self.timeline.frame();
            self.run_frame(game, &mut report)?;
            self.is_stalled = self.timeline.frame() == before;
            if self.is_stalled {
                break;
            }
        }
        self.timeline.finish(game, &mut report);

        self.poll();
        (self.roster).drop_absent(self.timeline.absent(), &mut self.network_events);
        let desync = self.network_events.iter().find_map(|event| match *event {
            GgrsEvent::DesyncDetected {
                frame,
                local_checksum,
                remote_checksum,
                ..
            } => Some(self.timeline.desync(frame, local_checksum, remote_checksum)),
            _ => None,
        });
        desync.map_or(Ok(report), Err)
    }

    fn run_frame(
        &mut self,
        game: &mut Game<P>,
        report: &mut Report<P::Event>,
    ) -> Result<(), NetplayError> {
        let frame = self.timeline.frame();
        if !self.is_alone() {
            // With no way to catch the panic below, the match cannot risk another frame.
            if cfg!(panic = "abort") && self.roster.has_lost_one() && !self.roster.is_empty() {
                self.is_stranded = true;
                return Err(NetplayError::Stranded);
            }
            let inputs = self.encoders.iter_mut().map(|it| it.take(frame));
            // GGRS asserts where it cannot roll back to a player's leaving, and shows no sign of
            // that beforehand. It has asked for nothing by then, so the game is whole.
            match panic::catch_unwind(AssertUnwindSafe(|| self.session.advance(inputs))) {
                Ok(requests) => {
                    let requests = requests.map_err(|error| self.explain(error))?;
                    self.timeline.carry_out(game, requests, report);
                    self.timeline.check_versions()?;
                    self.timeline.settle(self.session.final_frames());
                    return Ok(());
                }
                Err(cause) => {
                    self.poll();
                    if !self.is_alone() {
                        if self.session.remote_handles().len() < 2 {
                            panic::resume_unwind(cause);
                        }
                        self.is_stranded = true;
                        return Err(NetplayError::Stranded);
                    }
                }
            }
        }
        let inputs = self.encoders.iter_mut().map(|it| it.take(frame));
        self.timeline.run_alone(game, inputs, report);
        Ok(())
    }

    /// Whether all the peers have left. The game then goes on without GGRS, which would panic if it
    /// had just the last of their input.
    fn is_alone(&self) -> bool {
        self.roster.is_empty()
            && matches!(&self.session, Session::Peers(session)
                if session.num_spectators() == 0 && self.encoders.len() < session.num_players())
    }

    fn poll(&mut self) {
        if let Session::Peers(session) = &mut self.session {
            let known = self.network_events.len();
            session.poll_remote_clients();
            self.network_events.extend(session.events());
            self.roster.observe(session, &self.network_events[known..]);
        }
    }

    fn explain(&self, error: ggrs::GgrsError) -> NetplayError {
        match error {
            ggrs::GgrsError::MismatchedChecksum {
                current_frame,
                mismatched_frames,
            } => {
                let first = mismatched_frames.into_iter().min();
                NetplayError::Unrepeatable {
                    tick: self.timeline.tick(first.unwrap_or(current_frame)),
                }
            }
            other => NetplayError::Ggrs(other),
        }
    }
}

impl<P: Program, A: Address> fmt::Debug for Netplay<P, A> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Netplay")
            .field("session", &self.session)
            .field("is_stalled", &self.is_stalled)
            .finish_non_exhaustive()
    }
}
