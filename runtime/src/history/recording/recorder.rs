//! Writing down what a host tells its game.

use std::sync::Arc;

use glam::Vec2;

use super::tracks::{Bindings, Checksums, InputEntry, Recording};
use super::watch::ChangeWatch;
use crate::data::Outline;
use crate::history::save::save_game;
use crate::input::BindingsMark;
use crate::tick::Simulation;
use crate::{FileError, Program, output};

/// A recording under way.
pub(crate) struct Recorder {
    /// The version of the program that it began under. After an edit its ticks would play differently.
    outline: Arc<Outline>,
    /// The game went where the recording could not follow.
    has_ended: bool,
    pub(crate) recording: Recording,
    /// Those at position 0 and at each check, to know a restored state by.
    checksums: Vec<Checksums>,
    pub(crate) watch: ChangeWatch,
    bindings: BindingsMark,
}

impl Recorder {
    pub(crate) fn new<P: Program>(sim: &mut Simulation<P>, period: u32) -> Result<Self, FileError> {
        if let Some(unfit) = sim.state.declarations.unstorable_externs(true).next() {
            let advice = unfit.advice;
            return Err(FileError::unfit(format!(
                "a recording cannot hold {advice}"
            )));
        }
        let inbox = std::mem::take(&mut sim.state.mailbox.inbox);
        let start = save_game(&mut sim.context());
        sim.state.mailbox.inbox = inbox;
        let checksums = Checksums::now(sim);
        let start = start?;
        sim.state.history.was_restored = false;
        Ok(Self {
            outline: sim.state.declarations.outline.clone(),
            has_ended: false,
            recording: Recording {
                seed: sim.state.seed,
                first_tick: sim.state.tick,
                length: 0,
                start,
                first_checksum: checksums.whole,
                last_checksum: checksums.whole,
                period,
                checks: Vec::new(),
                bare_checks: Vec::new(),
                last_bare_check: checksums.bare as u16,
                input_entries: Vec::new(),
                bindings: Vec::new(),
                events: Vec::new(),
                changes: Some(Vec::new()),
                schema: sim.state.declarations.schema.clone(),
                codecs: sim.state.declarations.codecs.clone(),
            },
            checksums: vec![checksums],
            watch: ChangeWatch::default(),
            bindings: BindingsMark::default(),
        })
    }

    pub(crate) fn before_host_change<P: Program>(&mut self, sim: &mut Simulation<P>) {
        self.follow(sim);
        if !self.has_ended {
            self.watch.begin(sim);
        }
    }

    /// Runs a tick, and records it.
    #[cold]
    pub(crate) fn run_tick<P: Program>(&mut self, sim: &mut Simulation<P>) {
        self.follow(sim);
        if self.has_ended {
            return sim.context().run_tick();
        }
        self.note_changes(sim);
        self.note_input(sim);
        sim.context().run_tick();
        self.note_tick(sim);
    }

    /// Makes the recording lead to the game's present state again, after a restore or load.
    fn follow<P: Program>(&mut self, sim: &mut Simulation<P>) {
        if !std::mem::take(&mut sim.state.history.was_restored) || self.has_ended {
            return;
        }
        let period = self.recording.period;
        let position = sim.state.tick.wrapping_sub(self.recording.first_tick) as u32;
        let check = (position / period) as usize;
        if Arc::ptr_eq(&self.outline, &sim.state.declarations.outline)
            && position.is_multiple_of(period)
            && (self.checksums.get(check)).is_some_and(|it| it.whole == Checksums::now(sim).whole)
        {
            return self.go_back_to(check);
        }
        match Self::new(sim, period) {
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
        self.watch = ChangeWatch::default();
        self.bindings = BindingsMark::default();
    }

    fn note_changes<P: Program>(&mut self, sim: &mut Simulation<P>) {
        let changes = std::mem::take(&mut self.watch).end(sim, true);
        // Migrating the watch's snapshot may have restored the game, to where it was.
        sim.state.history.was_restored = false;
        if let Some(track) = (self.recording.changes.as_mut()).filter(|_| !changes.is_empty()) {
            track.push((self.recording.length, changes));
        }
    }

    fn note_input<P: Program>(&mut self, sim: &mut Simulation<P>) {
        let recording = &mut self.recording;
        let position = recording.length;
        let controls = &mut sim.state.controls;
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
        let input_entries = (input.changes.iter().copied().map(InputEntry::Level))
            .chain(input.pointer.filter(has_moved).map(InputEntry::Pointer))
            .chain((input.motion != Vec2::ZERO).then_some(InputEntry::Motion(input.motion)))
            .chain((!input.text.is_empty()).then(|| InputEntry::Typed(input.text.clone())));
        recording
            .input_entries
            .extend(input_entries.map(|entry| (position, entry)));

        let raised = sim.state.inbox_image();
        (recording.events).extend(raised.map(|raised| (position, raised)));
    }

    fn note_tick<P: Program>(&mut self, sim: &mut Simulation<P>) {
        let recording = &mut self.recording;
        recording.length += 1;
        if recording.length.is_multiple_of(recording.period) {
            let checksums = Checksums::now(sim);
            recording.end_on(checksums);
            recording.checks.push(checksums.whole as u16);
            recording.bare_checks.push(checksums.bare as u16);
            self.checksums.push(checksums);
        }
    }

    /// Brings the last checksum up to date.
    pub(crate) fn seal<P: Program>(&mut self, sim: &mut Simulation<P>) {
        self.follow(sim);
        self.recording.codecs = sim.state.declarations.codecs.clone();
        if !self.recording.length.is_multiple_of(self.recording.period) {
            // What the host has done since the last tick belongs to the next.
            let before = self.watch.before.as_ref();
            (self.recording).end_on(before.map_or_else(|| Checksums::now(sim), Checksums::of));
        }
    }
}
