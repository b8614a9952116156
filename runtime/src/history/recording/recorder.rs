//! Writing down what a host tells its game.

use glam::Vec2;

use super::tracks::{Bindings, Checksums, Cue, LONGEST_PERIOD, Recording};
use super::watch::Watch;
use crate::input::BindingsMark;
use crate::{FileError, Game, Program, output};

/// A recording under way.
pub(crate) struct Recorder {
    /// A restore or a load has moved the game since the recorder last looked.
    pub(crate) is_displaced: bool,
    /// A live game has taken an edit, under which the ticks so far would play differently.
    pub(crate) is_outdated: bool,
    /// The game went where the recording could not follow.
    has_ended: bool,
    recording: Recording,
    /// Those at position 0 and at each check, to know a restored state by.
    checksums: Vec<Checksums>,
    pub(crate) watch: Watch,
    bindings: BindingsMark,
}

impl<P: Program> Game<P> {
    /// Begins to record the input, the bindings and all that the host raises, writes, spawns and
    /// despawns, in place of any recording under way. It takes a checksum after every tick.
    ///
    /// A restore or load that goes back to a state in the recording cuts off what came after that
    /// state. Any other begins the recording afresh.
    ///
    /// # Errors
    ///
    /// A recording begins with a save, so this fails where [`save`](Self::save) does, or would once
    /// the game had one of its extern components or resources.
    pub fn start_recording(&mut self) -> Result<(), FileError> {
        self.start_recording_with_period(1)
    }

    /// [`start_recording`](Self::start_recording) with one checksum in `period` ticks, from 1 to 600,
    /// for a game too large to take one in each.
    ///
    /// # Errors
    ///
    /// As for [`start_recording`](Self::start_recording).
    pub fn start_recording_with_period(&mut self, period: u32) -> Result<(), FileError> {
        let recorder = Recorder::new(self, period.clamp(1, LONGEST_PERIOD))?;
        self.state.recorder = Some(Box::new(recorder));
        Ok(())
    }

    /// A copy of the recording so far, which goes on.
    pub fn recording(&mut self) -> Option<Recording> {
        let mut recorder = self.state.recorder.take()?;
        recorder.seal(self);
        let recording = recorder.recording.clone();
        self.state.recorder = Some(recorder);
        Some(recording)
    }

    /// Ends the recording, and gives it.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        let mut recorder = self.state.recorder.take()?;
        recorder.seal(self);
        Some(recorder.recording)
    }

    #[cold]
    pub(crate) fn run_recorded_tick(&mut self) {
        let Some(mut recorder) = self.state.recorder.take() else {
            return self.context().run_tick();
        };
        recorder.follow(self);
        if recorder.has_ended {
            self.context().run_tick();
        } else {
            recorder.note_changes(self);
            recorder.note_input(self);
            self.context().run_tick();
            recorder.note_tick(self);
        }
        self.state.recorder = Some(recorder);
    }

    pub(crate) fn checksums(&mut self) -> Checksums {
        Checksums::of(&self.context().snapshot())
    }
}

impl Recorder {
    fn new<P: Program>(game: &mut Game<P>, period: u32) -> Result<Self, FileError> {
        if let Some(unfit) = game.state.unfit_externs(true).next() {
            let advice = unfit.advice;
            return Err(FileError::unfit(format!(
                "a recording cannot hold {advice}"
            )));
        }
        let inbox = std::mem::take(&mut game.state.inbox);
        let start = game.save();
        game.state.inbox = inbox;
        let checksums = game.checksums();
        Ok(Self {
            is_displaced: false,
            is_outdated: false,
            has_ended: false,
            recording: Recording {
                seed: game.seed(),
                first_tick: game.tick(),
                length: 0,
                start: start?,
                first_checksum: checksums.whole,
                last_checksum: checksums.whole,
                period,
                checks: Vec::new(),
                bare_checks: Vec::new(),
                last_bare_check: checksums.bare as u16,
                cues: Vec::new(),
                bindings: Vec::new(),
                events: Vec::new(),
                changes: Some(Vec::new()),
                schema: game.state.schema.clone(),
                codecs: game.state.codecs.clone(),
            },
            checksums: vec![checksums],
            watch: Watch::default(),
            bindings: BindingsMark::default(),
        })
    }

    pub(crate) fn admit_host<P: Program>(&mut self, game: &mut Game<P>) {
        self.follow(game);
        if !self.has_ended {
            self.watch.begin(game);
        }
    }

    /// Makes the recording lead to the game's present state again, after a restore or load.
    fn follow<P: Program>(&mut self, game: &mut Game<P>) {
        if !std::mem::take(&mut self.is_displaced) || self.has_ended {
            return;
        }
        let period = self.recording.period;
        let position = game.tick().wrapping_sub(self.recording.first_tick) as u32;
        let check = (position / period) as usize;
        if !self.is_outdated
            && position.is_multiple_of(period)
            && (self.checksums.get(check)).is_some_and(|it| it.whole == game.checksums().whole)
        {
            return self.go_back_to(check);
        }
        match Self::new(game, period) {
            Ok(fresh) => *self = fresh,
            Err(error) => {
                let message = format_args!(
                    "the recording ends, since the restored game cannot be saved: {error}"
                );
                output::log(log::Level::Warn, message);
                self.go_back_to(self.checksums.len() - 1);
                self.has_ended = true;
            }
        }
    }

    fn go_back_to(&mut self, check: usize) {
        self.checksums.truncate(check + 1);
        self.recording.cut(check as u32 * self.recording.period);
        self.recording.end_on(self.checksums[check]);
        self.watch = Watch::default();
        self.bindings = BindingsMark::default();
    }

    fn note_changes<P: Program>(&mut self, game: &mut Game<P>) {
        let changes = std::mem::take(&mut self.watch).end(game, true);
        if let Some(track) = (self.recording.changes.as_mut()).filter(|_| !changes.is_empty()) {
            track.push((self.recording.length, changes));
        }
    }

    fn note_input<P: Program>(&mut self, game: &mut Game<P>) {
        let recording = &mut self.recording;
        let position = recording.length;
        let controls = &mut game.state.controls;
        if controls.rebound_since(&mut self.bindings) {
            let bindings = Bindings {
                toml: controls.all_bindings_to_toml(),
                are_defaults: controls.has_default_bindings(),
            };
            if recording.bindings.last().map(|(_, last)| last) != Some(&bindings) {
                recording.bindings.push((position, bindings));
            }
        }

        // The tick gets the shortened list too, so that it cannot differ from its replay.
        let changes = std::mem::take(&mut controls.pending_mut().changes);
        controls.pending_mut().changes = controls.effective(&changes);
        let pointer = controls.mouse_position().to_array().map(f32::to_bits);
        let has_moved = |to: &Vec2| to.to_array().map(f32::to_bits) != pointer;
        let input = controls.pending_mut();
        let cues = (input.changes.iter().copied().map(Cue::Level))
            .chain(input.pointer.filter(has_moved).map(Cue::Pointer))
            .chain((input.motion != Vec2::ZERO).then_some(Cue::Motion(input.motion)))
            .chain((!input.text.is_empty()).then(|| Cue::Typed(input.text.clone())));
        recording.cues.extend(cues.map(|cue| (position, cue)));

        let raised = game.state.inbox_image();
        (recording.events).extend(raised.map(|raised| (position, raised)));
    }

    fn note_tick<P: Program>(&mut self, game: &mut Game<P>) {
        let recording = &mut self.recording;
        recording.length += 1;
        if recording.length.is_multiple_of(recording.period) {
            let checksums = game.checksums();
            recording.end_on(checksums);
            recording.checks.push(checksums.whole as u16);
            recording.bare_checks.push(checksums.bare as u16);
            self.checksums.push(checksums);
        }
    }

    /// Brings the last checksum up to date.
    fn seal<P: Program>(&mut self, game: &mut Game<P>) {
        self.follow(game);
        self.recording.codecs = game.state.codecs.clone();
        if !self.recording.length.is_multiple_of(self.recording.period) {
            // What the host has done since the last tick belongs to the next.
            let before = self.watch.before.as_ref();
            (self.recording).end_on(before.map_or_else(|| game.checksums(), Checksums::of));
        }
    }
}
