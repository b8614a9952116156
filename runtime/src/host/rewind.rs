//! Playing the last few seconds over and over, to see what an edit does to them.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::data::{Change, Outline};
use crate::history::{ChangeWatch, Losses, adopt_changes};
use crate::input::TickInput;
use crate::tick::Backend;
use crate::{Game, Program, Raised, Snapshot};

/// How many snapshots a second it keeps. The loop may be longer than asked for by one such segment.
const SEGMENTS_A_SECOND: u32 = 4;

/// Remembers a game's last few seconds, and can loop them with the same input, and the same events
/// and changes from the host.
///
/// Call its [`advance`](Self::advance) in place of the game's. In live mode each edit starts the
/// loop again, from the same state and under the new code.
pub struct Rewind<P: Program> {
    length: Duration,
    /// The oldest is first.
    segments: VecDeque<Segment<P>>,
    /// The game's tick after the last one that is remembered.
    end: i32,
    playing: Option<Position>,
}

struct Segment<P: Program> {
    start: Snapshot<P>,
    ticks: Vec<HostInput<P>>,
}

/// What the host told the game before one tick.
struct HostInput<P: Program> {
    input: TickInput,
    events: Vec<Raised<P::Event>>,
    changes: Vec<Change>,
    /// The version of the program that the changes are for.
    outline: Arc<Outline>,
}

struct Position {
    segment: usize,
    tick: usize,
    /// The version of the program that this round began under.
    outline: Arc<Outline>,
    /// It is the first round under that version, so a trace has not told of it yet.
    is_new: bool,
}

impl<P: Program> Rewind<P> {
    /// `length` is how much of the game's time it remembers.
    pub fn new(length: Duration) -> Self {
        Self {
            length,
            segments: VecDeque::new(),
            end: 0,
            playing: None,
        }
    }

    /// Does what [`Game::advance`] does. While it loops, the host's input and events are dropped,
    /// and each tick undoes its changes.
    pub fn advance(&mut self, game: &mut Game<P>, elapsed: Duration) -> u32 {
        let ticks = game.clock.advance(elapsed);
        game.sim.state.alpha = game.clock.alpha();
        self.run(game, ticks);
        ticks
    }

    /// Does what [`Game::step`] does.
    pub fn step(&mut self, game: &mut Game<P>) {
        self.run(game, 1);
    }

    /// Goes back to the start of what it remembers, and loops from there. It does nothing before
    /// the first tick.
    pub fn start_loop(&mut self, game: &mut Game<P>) {
        if let Some(first) = self.segments.front() {
            game.restore_exactly(&first.start);
            game.watch = Some(ChangeWatch::default());
            self.playing = Some(Position {
                segment: 0,
                tick: 0,
                outline: game.sim.state.declarations.outline.clone(),
                is_new: false,
            });
        }
    }

    /// Hands the game back to the player, as it is at this point of the loop.
    pub fn stop_loop(&mut self, game: &mut Game<P>) {
        if self.playing.take().is_some() {
            self.segments.clear();
            game.is_input_stale = true;
        }
    }

    /// Whether it is between [`start_loop`](Self::start_loop) and [`stop_loop`](Self::stop_loop).
    pub fn is_looping(&self) -> bool {
        self.playing.is_some()
    }

    fn run(&mut self, game: &mut Game<P>, ticks: u32) {
        game.begin_frame();
        for _ in 0..ticks {
            if self.is_looping() {
                self.feed(game);
            } else {
                self.remember(game);
            }
            game.step_with_trace_muted(self.playing.as_ref().is_some_and(|at| !at.is_new));
            game.watch = Some(ChangeWatch::default());
            self.end = game.tick();
        }
    }

    fn remember(&mut self, game: &mut Game<P>) {
        game.release_stale_input();
        let changes = (game.watch.take()).map(|watch| watch.end(&mut game.sim, false));
        // The host has loaded or restored another state, which the input so far does not lead to.
        if game.tick() != self.end {
            self.segments.clear();
        }
        let length = game.tick_rate().div_ceil(SEGMENTS_A_SECOND) as usize;
        if (self.segments.back()).is_none_or(|last| last.ticks.len() >= length) {
            let whole = self.length.as_secs_f64() * f64::from(game.tick_rate()) / length as f64;
            while self.segments.len() > whole.ceil() as usize {
                self.segments.pop_front();
            }
            self.segments.push_back(Segment {
                start: game.snapshot(),
                ticks: Vec::new(),
            });
        }
        let tick = game.tick();
        let inbox = game.sim.state.mailbox.inbox.iter().cloned();
        let mut raised = Vec::from_iter(inbox.map(|(event, target)| Raised {
            event,
            target,
            tick,
            is_from_host: true,
        }));
        let mut given = HostInput {
            input: game.controls().pending_mut().clone(),
            events: Vec::new(),
            changes: changes.unwrap_or_default(),
            outline: game.sim.state.declarations.outline.clone(),
        };
        game.sim.backend.events_out(&mut raised, &mut given.events);
        if let Some(last) = self.segments.back_mut() {
            last.ticks.push(given);
        }
    }

    fn feed(&mut self, game: &mut Game<P>) {
        let is_edited =
            |at: &Position| !Arc::ptr_eq(&at.outline, &game.sim.state.declarations.outline);
        let is_edited = self.playing.as_ref().is_some_and(is_edited);
        if is_edited || (self.playing.as_ref()).is_some_and(|at| at.segment == self.segments.len())
        {
            self.start_loop(game);
        }
        let Some(at) = &mut self.playing else {
            return;
        };
        at.is_new |= is_edited;
        let ticks = &self.segments[at.segment].ticks;
        let given = &ticks[at.tick];
        // The loop's first snapshot has the changes before its tick already.
        let changes = if (at.segment, at.tick) == (0, 0) {
            &[][..]
        } else {
            &given.changes
        };
        if Arc::ptr_eq(&given.outline, &game.sim.state.declarations.outline) {
            game.redo(changes);
        } else {
            let adopted = adopt_changes(
                &mut game.context(),
                &given.outline,
                &[changes],
                Losses::Accept,
            );
            game.redo(&adopted.unwrap_or_default().concat());
        }
        *game.controls().pending_mut() = given.input.clone();
        game.sim.state.mailbox.inbox.clear();
        for raised in &given.events {
            game.post(raised.event.clone(), raised.target);
        }
        at.tick += 1;
        if at.tick == ticks.len() {
            (at.segment, at.tick) = (at.segment + 1, 0);
        }
    }
}

impl<P: Program> fmt::Debug for Rewind<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Rewind")
            .field("length", &self.length)
            .field("is_looping", &self.is_looping())
            .finish_non_exhaustive()
    }
}
