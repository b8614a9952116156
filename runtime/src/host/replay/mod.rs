//! Playing a recording.

mod keyframes;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use gamelang_builtins::schema::Body;

use self::keyframes::Keyframes;
use crate::data::{Change, EventImage, Outline};
use crate::history::{
    Capture, ChangeWatch, Checksums, InputEntry, Losses, Recording, adopt, adopt_changes,
    count_before, entries_at, restore_image,
};
use crate::input::TickInput;
use crate::saving::decode;
use crate::{Controls, FileError, Game, Program, Snapshot};

/// A game that takes its input, its bindings and all that its host did from a [`Recording`].
pub struct Replay<P: Program> {
    game: Game<P>,
    recording: Recording,
    adopted: Adopted,
    /// The version of a live program that `adopted` is for.
    outline: Arc<Outline>,
    /// How many of the recording's ticks have run.
    position: u32,
    /// The furthest position reached. Those up to it need no second check.
    furthest: u32,
    /// Which of the recording's bindings the game has.
    bindings: Option<usize>,
    keyframes: Keyframes<Snapshot<P>>,
    divergence: Option<Divergence>,
}

/// Two of the recording's tracks, as this program has them.
#[derive(Default)]
struct Adopted {
    events: Vec<(u32, EventImage)>,
    changes: Vec<(u32, Vec<Change>)>,
}

/// Where a replay first differed from the game that was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The first tick after which the checksum was wrong.
    pub tick: i32,
    /// The last tick after which it was right. There is none if the game differed from the start.
    pub last_agreed: Option<i32>,
}

impl<P: Program> Replay<P> {
    /// Loads the recording's first state into a game, which has the host's externs.
    ///
    /// # Errors
    ///
    /// If that state, or one of the recording's events, changes or bindings, does not fit the program.
    pub fn new(mut game: Game<P>, recording: Recording) -> Result<Self, FileError> {
        Ok(Self::prepare(&mut game, recording)?(game))
    }

    /// Does all of `new` that can fail, and gives the rest, so that a failure costs no game.
    #[doc(hidden)]
    pub fn prepare(
        game: &mut Game<P>,
        recording: Recording,
    ) -> Result<impl FnOnce(Game<P>) -> Self + use<P>, FileError> {
        let adopted = adopt_tracks(game, &recording, Losses::Refuse)?;
        check_bindings(&game.sim.state.controls, &recording)?;
        game.load(&recording.start)?;
        if recording.changes.is_some()
            && Checksums::now(&mut game.sim).whole != recording.first_checksum
        {
            undo_observers(game, &recording.start)?;
        }
        if let Some((_, first)) = recording.bindings.first() {
            _ = game.controls().load_bindings(&first.toml);
        }
        if !adopted.events.is_empty() || !adopted.changes.is_empty() {
            game.sim.state.storage.registry.expect_unplaced_handles();
        }
        game.events.clear();
        game.sim.state.mailbox.delivered.clear();
        // Without ticks it is only a state to start from, which a later build may have migrated.
        let is_sound = recording.length == 0
            || agrees(game, &recording, |it| it == recording.first_checksum, None);
        let divergence = (!is_sound).then_some(Divergence {
            tick: recording.first_tick,
            last_agreed: None,
        });
        let keyframes = Keyframes::new(game.snapshot());
        watch_host(game, &recording);
        Ok(move |game: Game<P>| Self {
            keyframes,
            outline: game.sim.state.declarations.outline.clone(),
            game,
            recording,
            adopted,
            position: 0,
            furthest: 0,
            bindings: None,
            divergence,
        })
    }

    /// Runs the next tick, and says whether there was one.
    pub fn step(&mut self) -> bool {
        self.play(1) == 1
    }

    /// Lets real time pass, as [`Game::advance`] does, and gives the number of ticks that ran.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let due = self.game.clock.advance(elapsed);
        let ticks = self.play(due);
        if !self.is_finished() {
            self.game.sim.state.alpha = self.game.clock.alpha();
        }
        ticks
    }

    /// Goes to the state after a tick, or to the nearer end of the recording. The host gets none of
    /// the events on the way.
    pub fn seek(&mut self, tick: i32) {
        self.game.take_edit();
        let goal = i64::from(tick) - i64::from(self.recording.first_tick);
        let goal = goal.clamp(0, self.recording.length.into()) as u32;
        let (position, snapshot) = self.keyframes.before(goal);
        if !(position..=goal).contains(&self.position) {
            self.game.restore_exactly(snapshot);
            watch_host(&mut self.game, &self.recording);
            self.position = position;
        }
        while self.position < goal {
            self.game.events.clear();
            self.run_tick(goal - self.position - 1);
        }
        self.game.events.clear();
        self.game.sim.state.alpha = 1.0;
    }

    /// Goes back one tick, and says whether there was one.
    pub fn step_back(&mut self) -> bool {
        let can_go = self.position > 0;
        self.seek(self.game.tick().saturating_sub(1));
        can_go
    }

    /// Whether the last tick has run.
    pub fn is_finished(&self) -> bool {
        self.position == self.recording.length
    }

    /// The first difference from the recorded game in what has been played. The replay goes on past it.
    pub fn divergence(&self) -> Option<Divergence> {
        self.divergence
    }

    /// What it plays.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// The game, to draw and to take events from.
    pub fn game(&self) -> &Game<P> {
        &self.game
    }

    /// The game, to render, query or save. Input and events given to it are dropped, and the next
    /// tick undoes changes to its state. Changing its bindings, or running it, spoils the replay.
    pub fn game_mut(&mut self) -> &mut Game<P> {
        &mut self.game
    }

    /// Ends the replay, to play on from here. The game keeps the recording's bindings, and its next
    /// tick releases the recorded keys that nobody holds.
    pub fn into_game(mut self) -> Game<P> {
        self.game.watch = None;
        self.game
    }

    /// Ends the replay, and leaves the recorded keys down.
    #[doc(hidden)]
    pub fn into_game_with_keys_down(mut self) -> Game<P> {
        self.game.is_input_stale = false;
        self.into_game()
    }

    /// Runs up to this many ticks, and leaves the events of them all for the host.
    fn play(&mut self, ticks: u32) -> u32 {
        self.game.begin_frame();
        let ticks = ticks.min(self.recording.length - self.position);
        for _ in 0..ticks {
            self.run_tick(0);
        }
        self.game.sim.state.alpha = 1.0;
        ticks
    }

    fn run_tick(&mut self, to_go: u32) {
        self.feed();
        self.game
            .step_with_trace_muted(self.position < self.furthest);
        watch_host(&mut self.game, &self.recording);
        self.position += 1;
        if self.position > self.furthest {
            self.furthest = self.position;
            self.divergence = self.divergence.or_else(|| self.check());
        }
        (self.keyframes).pass(self.position, to_go, || self.game.snapshot());
    }

    /// Tells the game what its host told it before the next tick.
    fn feed(&mut self) {
        if !Arc::ptr_eq(&self.outline, &self.game.sim.state.declarations.outline) {
            self.outline = self.game.sim.state.declarations.outline.clone();
            self.adopted =
                adopt_tracks(&mut self.game, &self.recording, Losses::Accept).unwrap_or_default();
        }
        let changes = entries_at(&self.adopted.changes, self.position).next();
        self.game.redo(changes.map_or(&[], Vec::as_slice));
        let state = &mut self.game.sim.state;
        let bindings = count_before(&self.recording.bindings, self.position + 1).checked_sub(1);
        if let Some(index) = bindings.filter(|_| bindings != self.bindings) {
            // `prepare` has checked each of them.
            _ = (state.controls).load_bindings(&self.recording.bindings[index].1.toml);
            self.bindings = bindings;
        }
        let input = state.controls.pending_mut();
        *input = TickInput::default();
        for entry in entries_at(&self.recording.input_entries, self.position) {
            match entry {
                InputEntry::Level(change) => input.changes.push(*change),
                InputEntry::Pointer(position) => input.pointer = Some(*position),
                InputEntry::Motion(motion) => input.motion = *motion,
                InputEntry::Typed(text) => input.text = text.clone(),
            }
        }
        state.set_inbox(entries_at(&self.adopted.events, self.position));
    }

    fn check(&mut self) -> Option<Divergence> {
        let Recording { period, length, .. } = self.recording;
        let earlier_checks = (self.position - 1) / period;
        let (game, recording) = (&mut self.game, &self.recording);
        let is_sound = if self.position == length {
            agrees(
                game,
                recording,
                |it| it == recording.last_checksum,
                Some(recording.last_bare_check),
            )
        } else if self.position.is_multiple_of(period) {
            let [check, bare] =
                [&recording.checks, &recording.bare_checks].map(|it| it[earlier_checks as usize]);
            agrees(game, recording, |it| it as u16 == check, Some(bare))
        } else {
            true
        };
        (!is_sound).then(|| Divergence {
            tick: self.recording.tick_at(self.position),
            last_agreed: Some(self.recording.tick_at(earlier_checks * period)),
        })
    }
}

impl<P: Program> fmt::Debug for Replay<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Replay")
            .field("game", &self.game)
            .field("recording", &self.recording)
            .field("divergence", &self.divergence)
            .finish_non_exhaustive()
    }
}

/// The host's observers have run for each loaded entity, but the save has their effects already.
fn undo_observers<P: Program>(game: &mut Game<P>, save: &[u8]) -> Result<(), FileError> {
    let (outline, image) = decode(save)?;
    let mut image = adopt(&mut game.context(), &outline, &image, Losses::Refuse)?
        .0
        .image();
    // A load leaves the extern resources that the save lacks.
    let present = Capture::of(&mut game.context()).image().resources;
    for (saved, present) in image.resources.iter_mut().zip(present) {
        *saved = saved.take().or(present);
    }
    game.sim.change(|game| restore_image(game, &image));
    Ok(())
}

/// An app's systems go on writing during a replay. Version 1 has nothing to put in the place of that.
fn watch_host<P: Program>(game: &mut Game<P>, recording: &Recording) {
    game.watch = recording.changes.is_some().then(ChangeWatch::default);
}

/// Whether the game has a recorded checksum, or the low bits of one and of its bare form.
fn agrees<P: Program>(
    game: &mut Game<P>,
    recording: &Recording,
    is_right: impl Fn(u64) -> bool,
    bare: Option<u16>,
) -> bool {
    let now = game.snapshot().capture;
    let checksums = Checksums::of(&now);
    let (schema, codecs) = (&now.outline.schema, &now.codecs);
    let is_unplugged =
        |ty: &usize| schema.types[*ty].body == Body::Host && codecs.declared(*ty).is_none();
    is_right(checksums.whole)
        || match recording.changes {
            Some(_) => {
                bare == Some(checksums.bare as u16) && schema.resources.iter().any(is_unplugged)
            }
            // Version 1 left out the extern state that its host had not asked for.
            None => is_right(now.checksum_by(&codecs.chosen_only())),
        }
}

/// Matches the events and the changes to the program by name, as loading does a save.
fn adopt_tracks<P: Program>(
    game: &mut Game<P>,
    recording: &Recording,
    losses: Losses,
) -> Result<Adopted, FileError> {
    if recording.events.is_empty() && recording.changes.as_ref().is_none_or(Vec::is_empty) {
        return Ok(Adopted::default());
    }
    // Extern values must be in the form that a file gives them.
    let stored = Recording::from_bytes(&recording.to_bytes()?)?;
    let (outline, mut image) = decode(&stored.start)?;
    let changes = stored.changes.unwrap_or_default();
    let ticks = Vec::from_iter(changes.iter().map(|(_, changes)| &changes[..]));
    let ticks = adopt_changes(&mut game.context(), &outline, &ticks, losses)?;
    let (positions, inbox): (Vec<u32>, _) = stored.events.into_iter().unzip();
    image.inbox = inbox;
    let (snapshot, _) = adopt(&mut game.context(), &outline, &image, losses)?;
    // A lost event would put the others out of step with their positions.
    let events = positions
        .iter()
        .copied()
        .zip(snapshot.inbox.iter().cloned());
    Ok(Adopted {
        events: events
            .filter(|_| snapshot.inbox.len() == positions.len())
            .collect(),
        changes: changes
            .iter()
            .map(|(position, _)| *position)
            .zip(ticks)
            .collect(),
    })
}

fn check_bindings(controls: &Controls, recording: &Recording) -> Result<(), FileError> {
    for (position, bindings) in &recording.bindings {
        controls
            .read_bindings(bindings.toml.as_bytes())
            .map_err(|error| {
                let tick = recording.tick_at(position + 1);
                FileError::unfit(format!(
                    "the bindings recorded for tick {tick} do not fit this game: {error}"
                ))
            })?;
    }
    Ok(())
}

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tick = self.tick;
        out.write_str("the replay diverges from the recording ")?;
        match self.last_agreed.map(|agreed| agreed.wrapping_add(1)) {
            None => write!(out, "at tick {tick}, where it starts"),
            Some(first) if first == tick => write!(out, "at tick {tick}"),
            Some(first) => write!(out, "in one of the ticks {first} to {tick}"),
        }
    }
}

impl std::error::Error for Divergence {}
