//! What a tick takes from the controls, and what a program then reads.

use std::hint::cold_path;

use gamelang_builtins::Cause;
use glam::Vec2;

use super::controls::clamp_level;
use super::sampler::Sampling;
use super::state::{Change, InputState, PlayerState, Reading, TickInput};
use super::{Controls, Input};
use crate::values::Text;

/// The side that ticks and generated code use. An action is a position in the program's table.
#[doc(hidden)]
impl Controls {
    /// Starts a tick, given which of the table's contexts hold. Gives each event to raise, as its
    /// action and player, in order.
    #[inline(always)]
    pub fn sample(&mut self, active_contexts: &[bool]) -> &[(usize, i32)] {
        self.events.clear();
        let (pending, state) = (&self.pending, &self.state);
        let bits = |motion: Vec2| motion.x.to_bits() | motion.y.to_bits();
        let is_still = self.settled
            && pending.pointer.is_none()
            && pending.changes.is_empty()
            && bits(pending.motion) | bits(state.motion) == 0
            && pending.text.count() | state.text.count() == 0
            && state.contexts.iter().eq(active_contexts);
        if !is_still {
            self.take_pending(active_contexts);
        }
        &self.events
    }

    fn take_pending(&mut self, active_contexts: &[bool]) {
        self.state.pointer = self.pending.pointer.take().unwrap_or(self.state.pointer);
        self.state.motion = std::mem::take(&mut self.pending.motion);
        self.state.text = std::mem::take(&mut self.pending.text);
        let changed = !self.pending.changes.is_empty() || self.state.motion != Vec2::ZERO;
        if changed || !self.settled || !self.state.contexts.iter().eq(active_contexts) {
            self.sample_actions(active_contexts);
        }
    }

    /// Player 0's action, which needs no check.
    #[inline]
    pub fn action(&self, action: usize) -> &Reading {
        &self.state.players[0].readings[action]
    }

    /// Any player's action.
    #[inline]
    pub fn action_for(&self, action: usize, player: i32) -> Result<&Reading, Cause> {
        Ok(&self.state.players[self.check_player(player)?].readings[action])
    }

    /// The ticks since player 0 last pressed a timed action, or infinity.
    #[inline]
    pub fn since_press(&self, action: usize) -> f32 {
        self.state.players[0].since_press(action)
    }

    /// The same for any player.
    #[inline]
    pub fn since_press_for(&self, action: usize, player: i32) -> Result<f32, Cause> {
        Ok(self.state.players[self.check_player(player)?].since_press(action))
    }

    /// A program's number for a player, as the host's.
    #[inline]
    pub fn check_player(&self, player: i32) -> Result<usize, Cause> {
        if player as usize >= self.players() {
            cold_path();
            return Err(Cause::BadPlayer {
                player,
                players: self.players() as i32,
            });
        }
        Ok(player as usize)
    }

    /// `Mouse.position`.
    #[inline]
    pub fn mouse_position(&self) -> Vec2 {
        self.state.pointer
    }

    /// `Mouse.delta`.
    #[inline]
    pub fn mouse_delta(&self) -> Vec2 {
        self.state.motion
    }

    /// `Keyboard.text`.
    #[inline]
    pub fn text(&self) -> Text {
        self.state.text.clone()
    }

    /// What the next tick will see, for a recording to copy or a replay to replace.
    pub fn pending_mut(&mut self) -> &mut TickInput {
        &mut self.pending
    }

    /// Input's part of a snapshot.
    pub fn state(&self) -> &InputState {
        &self.state
    }

    /// Goes back to an earlier [`Controls::state`] of the same program.
    pub fn restore(&mut self, state: &InputState) {
        self.state.clone_from(state);
        self.state
            .players
            .resize_with(self.layouts.len(), PlayerState::default);
        for player in &mut self.state.players {
            player
                .readings
                .resize(self.contexts.len(), Reading::default());
            player.timers.retain(|it| it.action < self.contexts.len());
        }
        self.settled = false;
    }

    fn sample_actions(&mut self, holding: &[bool]) {
        holding.clone_into(&mut self.state.contexts);
        let mut active = std::mem::take(&mut self.active);
        active.clear();
        active.extend(self.activity(holding));
        self.active = active;

        let mut changes = std::mem::take(&mut self.pending.changes);
        changes.extend(motion_changes(self.state.motion));
        let mut firings = std::mem::take(&mut self.firings);
        let (players, was_counting) = (self.players(), self.state.is_counting());
        for player in 0..players {
            self.sampling(player).begin();
        }
        for &Change {
            player,
            input,
            level,
        } in changes.iter().filter(|change| change.player < players)
        {
            self.sampling(player)
                .change(input, clamp_level(level), &mut |firing| {
                    firings.push((firing, player))
                });
        }
        for player in 0..players {
            self.sampling(player)
                .finish(&mut |firing| firings.push((firing, player)));
        }
        for (firing, player) in firings.drain(..) {
            if self.samplers[player].overriding_chord(&firing).is_none() {
                self.events.push((firing.action, player as i32));
            }
        }

        // A `held` that has just gone down counts no longer, but its press must still end.
        self.settled = changes.is_empty() && !was_counting && !self.state.is_counting();
        changes.clear();
        (self.pending.changes, self.firings) = (changes, firings);
    }

    /// Whether each action is active, given which contexts hold.
    pub(super) fn activity(&self, holding: &[bool]) -> impl Iterator<Item = bool> {
        let holds = move |&context: &usize| holding.get(context) == Some(&true);
        (self.contexts.iter()).map(move |own| own.as_ref().is_none_or(|own| own.iter().any(holds)))
    }

    fn sampling(&mut self, player: usize) -> Sampling<'_> {
        Sampling {
            sampler: &mut self.samplers[player],
            layout: &self.layouts[player],
            active: &self.active,
            state: &mut self.state.players[player],
        }
    }
}

pub(crate) fn motion_changes(motion: Vec2) -> impl Iterator<Item = Change> {
    let sides = [
        (Input::MOUSE_X_MINUS, -motion.x),
        (Input::MOUSE_X_PLUS, motion.x),
        (Input::MOUSE_Y_MINUS, motion.y),
        (Input::MOUSE_Y_PLUS, -motion.y),
    ];
    let moved = sides.into_iter().filter(|&(_, distance)| distance > 0.0);
    moved.map(|(input, distance)| Change {
        player: 0,
        input,
        level: distance / Controls::FULL_MOTION,
    })
}
