//! Carries out GGRS's requests: to save, to load, and to run a frame.
//!
//! A frame is GGRS's count of the ticks since the match began.

use super::{Confirmed, Report};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gamelang_builtins::random::name_hash;
use ggrs::{Frame, GameStateCell, GgrsRequest, InputStatus};

use super::event_log::EventLog;
use super::input::VERSION;
use super::{Address, Config, NetplayError, PlayerInput};
use crate::data::Outline;
use crate::input::{Change, Controls};
use crate::tick::Backend;
use crate::{EntityId, Game, Program, Raised, Snapshot};

pub(super) struct Timeline<P: Program> {
    /// The version of the program that the match began under.
    outline: Arc<Outline>,
    first_tick: i32,
    frame: Frame,
    /// The frames before this one have run at least once.
    frontier: Frame,
    /// The frames before this one have run for good.
    final_frames: Frame,
    /// A hash of every player's bindings, which decide the future but are in no snapshot.
    bindings: u64,
    /// Each player's input in the last frame.
    inputs: Vec<PlayerInput>,
    /// The players who had left by the last frame.
    absent: Vec<usize>,
    /// A checksum costs more than a tick and its snapshot, and peers compare only those of final
    /// frames. A sync test compares all.
    checks_all: bool,
    /// A ring, by frame.
    saved: Vec<Option<Saved<P>>>,
    /// The checksums that have been taken of the frames from `first_unreported` on.
    checksums: BTreeMap<Frame, u64>,
    first_unreported: Frame,
    event_log: EventLog<P::Event>,
    /// Events from outside any tick, such as those of start-up, which no rollback repeats.
    early_events: Vec<Raised<P::Event>>,
    returned: BTreeSet<EntityId>,
    went: BTreeSet<EntityId>,
}

struct Saved<P: Program> {
    snapshot: Snapshot<P>,
    inputs: Vec<PlayerInput>,
    fault_counts: Vec<u64>,
    /// Until its checksum is taken: its frame, and where GGRS is to get that.
    unchecked: Option<(Frame, Option<GameStateCell<()>>)>,
}

impl<P: Program> Timeline<P> {
    pub(super) fn new(game: &Game<P>, window: usize, checks_all: bool) -> Self {
        let controls = &game.sim.state.controls;
        Self {
            outline: game.sim.state.declarations.outline.clone(),
            first_tick: game.tick(),
            frame: 0,
            frontier: 0,
            final_frames: 0,
            bindings: name_hash(&controls.all_bindings_to_toml()),
            inputs: vec![PlayerInput::default(); controls.players()],
            absent: Vec::new(),
            checks_all,
            saved: (0..=window).map(|_| None).collect(),
            checksums: BTreeMap::new(),
            first_unreported: 0,
            event_log: EventLog::new(),
            early_events: Vec::new(),
            returned: BTreeSet::new(),
            went: BTreeSet::new(),
        }
    }

    pub(super) fn tick(&self, frame: Frame) -> i32 {
        self.first_tick.wrapping_add(frame)
    }

    pub(super) fn frame(&self) -> Frame {
        self.frame
    }

    pub(super) fn absent(&self) -> &[usize] {
        &self.absent
    }

    /// Catches what the host did that the peers cannot know, where that costs nothing.
    pub(super) fn check(&self, game: &mut Game<P>) -> Result<(), NetplayError> {
        let (expected, found) = (self.tick(self.frame), game.tick());
        if expected != found {
            return Err(NetplayError::Moved { expected, found });
        }
        if !Arc::ptr_eq(&self.outline, &game.sim.state.declarations.outline) {
            return Err(NetplayError::Edited);
        }
        // Before the first tick, they are part of the state that all peers start from.
        if self.frontier > 0 && !game.sim.state.mailbox.inbox.is_empty() {
            game.sim.state.mailbox.inbox.clear();
            return Err(NetplayError::HostEvent);
        }
        Ok(())
    }

    /// GGRS's handshake has no room for a version, so it comes with each input.
    pub(super) fn check_versions(&self) -> Result<(), NetplayError> {
        match self.inputs.iter().find(|input| input.version != VERSION) {
            Some(input) => Err(NetplayError::Version {
                ours: VERSION.into(),
                theirs: input.version.into(),
            }),
            None => Ok(()),
        }
    }

    pub(super) fn begin(&mut self, game: &mut Game<P>) -> Report<P::Event> {
        (game.sim.backend).events_out(
            &mut game.sim.state.mailbox.delivered,
            &mut self.early_events,
        );
        Report {
            ticks: 0,
            rollbacks: 0,
            repeated_ticks: 0,
            withdrawn_events: Vec::new(),
            confirmed_events: self.early_events.clone(),
            confirmed: Vec::new(),
            returned: Vec::new(),
            went: Vec::new(),
        }
    }

    pub(super) fn carry_out<A: Address>(
        &mut self,
        game: &mut Game<P>,
        requests: Vec<GgrsRequest<Config<A>>>,
        report: &mut Report<P::Event>,
    ) {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => self.save(game, frame, Some(cell)),
                GgrsRequest::LoadGameState { frame, .. } => {
                    self.load(game, frame);
                    report.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => self.run(game, &inputs, report),
            }
        }
    }

    /// Runs a frame for good, with the local players alone. No peer is left to correct a guess.
    pub(super) fn run_alone(
        &mut self,
        game: &mut Game<P>,
        local: impl Iterator<Item = (usize, PlayerInput)>,
        report: &mut Report<P::Event>,
    ) {
        let mut inputs =
            vec![(PlayerInput::default(), InputStatus::Disconnected); self.inputs.len()];
        for (handle, input) in local {
            inputs[handle] = (input, InputStatus::Confirmed);
        }
        self.save(game, self.frame, None);
        self.run(game, &inputs, report);
        self.settle(self.frame);
    }

    pub(super) fn settle(&mut self, final_frames: Frame) {
        self.final_frames = self.final_frames.max(final_frames);
        let last = match self.checks_all {
            true => Frame::MAX,
            false => self.final_frames,
        };
        (0..self.saved.len()).for_each(|place| self.take_checksum(place, last));
    }

    /// Hands the host the net result of all the requests since `begin`.
    pub(super) fn finish(&mut self, game: &mut Game<P>, report: &mut Report<P::Event>) {
        game.events = std::mem::take(&mut self.early_events);
        (game.events).extend(self.event_log.report(self.final_frames, report));

        let open = self.checksums.split_off(&(self.final_frames + 1));
        for (frame, checksum) in std::mem::replace(&mut self.checksums, open) {
            self.first_unreported = frame + 1;
            let tick = self.tick(frame);
            report.confirmed.push(Confirmed { tick, checksum });
        }

        let is_alive = |entity: &EntityId| game.is_alive(*entity);
        report.returned = (self.returned.union(&self.went).copied().filter(is_alive)).collect();
        report.went = (self.went.iter().copied().filter(|it| !is_alive(it))).collect();
        self.returned.clear();
        self.went.clear();
    }

    /// Reads two of the checksums that GGRS was given.
    pub(super) fn desync(&self, frame: Frame, ours: u128, theirs: u128) -> NetplayError {
        if ours >> 64 != theirs >> 64 {
            return NetplayError::Bindings;
        }
        NetplayError::Desync {
            tick: self.tick(frame),
            ours: ours as u64,
            theirs: theirs as u64,
        }
    }

    fn save(&mut self, game: &mut Game<P>, frame: Frame, cell: Option<GameStateCell<()>>) {
        let place = frame as usize % self.saved.len();
        self.take_checksum(place, frame - 1);
        let saved = match &mut self.saved[place] {
            Some(saved) => {
                game.snapshot_into(&mut saved.snapshot);
                saved
            }
            empty => empty.insert(Saved {
                snapshot: game.snapshot(),
                inputs: Vec::new(),
                fault_counts: Vec::new(),
                unchecked: None,
            }),
        };
        saved.inputs.clone_from(&self.inputs);
        saved.fault_counts.clear();
        (saved.fault_counts).extend(game.faults().iter().map(|fault| fault.count));
        if let Some(cell) = &cell {
            cell.save(frame, None, None);
        }
        saved.unchecked = Some((frame, cell));
    }

    /// Takes the checksum of a place in the ring, unless it has been taken or its frame is later.
    fn take_checksum(&mut self, place: usize, last: Frame) {
        if let Some(saved) = &mut self.saved[place]
            && let Some((frame, cell)) = saved.unchecked.take_if(|it| it.0 <= last)
        {
            let checksum = saved.snapshot.checksum();
            if frame >= self.first_unreported {
                self.checksums.insert(frame, checksum);
            }
            if let Some(cell) = cell {
                let both = u128::from(self.bindings) << 64 | u128::from(checksum);
                cell.save(frame, None, Some(both));
            }
        }
    }

    fn load(&mut self, game: &mut Game<P>, frame: Frame) {
        let saved = self.saved[frame as usize % self.saved.len()].as_ref();
        let saved = saved.expect("GGRS loads only frames that it had saved");
        let restored = game.restore(&saved.snapshot);
        self.returned.extend(restored.returned);
        self.went.extend(restored.went);
        game.sim.state.reports.faults.rewind(&saved.fault_counts);
        self.inputs.clone_from(&saved.inputs);
        self.checksums.retain(|&other, _| other <= frame);
        for saved in self.saved.iter_mut().flatten() {
            saved.unchecked.take_if(|it| it.0 > frame);
        }
        self.frame = frame;
    }

    fn run(
        &mut self,
        game: &mut Game<P>,
        inputs: &[(PlayerInput, InputStatus)],
        report: &mut Report<P::Event>,
    ) {
        if self.frame < self.frontier {
            report.repeated_ticks += 1;
        } else {
            report.ticks += 1;
        }
        self.feed(&mut game.sim.state.controls, inputs);
        game.sim.state.reports.is_repeating = self.frame < self.frontier;
        game.events.clear();
        game.run_ticks(1);
        game.sim.state.reports.is_repeating = false;
        self.event_log
            .record(self.frame, std::mem::take(&mut game.events));
        self.frame += 1;
        self.frontier = self.frontier.max(self.frame);
    }

    /// Turns each player's input into what the next tick sees.
    fn feed(&mut self, controls: &mut Controls, inputs: &[(PlayerInput, InputStatus)]) {
        let mut pending = std::mem::take(controls.pending_mut());
        // A match may start from a game with keys down, which no input would release.
        if self.frame == 0 {
            for (player, held) in controls.state().held().enumerate() {
                let release = |(input, _)| Change {
                    player,
                    input,
                    level: 0.0,
                };
                pending.changes.extend(held.map(release));
            }
        }
        self.absent.clear();
        let mut clicked_at = None;
        for (player, (last, (input, status))) in self.inputs.iter_mut().zip(inputs).enumerate() {
            // GGRS's blank input would set the counts back, which reads as presses.
            let input = match status {
                InputStatus::Disconnected => {
                    self.absent.push(player);
                    last.released()
                }
                InputStatus::Confirmed | InputStatus::Predicted => *input,
            };
            if clicked_at.is_none() && input.direct.pointer().is_some() && input.clicks_since(last)
            {
                clicked_at = input.direct.pointer();
            }
            if let Some((motion, text)) = input.direct.changes_since(&last.direct) {
                if player == 0 {
                    pending.motion = motion;
                }
                _ = pending.text.append(text);
            }
            if input != *last {
                input.changes_since(last, player, &mut pending.changes);
                *last = input;
            }
        }
        let pointer = clicked_at.or(self.inputs[0].direct.pointer());
        pending.pointer = pointer.filter(|&pointer| pointer != controls.mouse_position());
        *controls.pending_mut() = pending;
    }
}
