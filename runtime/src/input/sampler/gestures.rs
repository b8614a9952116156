//! Follows `held` and `then` through a tick. Between ticks their progress is the player's timers.

use gamelang_builtins::random::{absorb, name_hash};

use super::{Firing, Sampling, Signal, chords};
use crate::input::state::Timer;
use crate::input::{Chord, Origin, Table};

/// A part of a binding that is a gesture, with its times in ticks.
#[derive(Clone, Debug)]
pub(super) struct Gesture {
    /// Among its action's chords.
    position: usize,
    /// A hash of that and of its inputs, so that another gesture never inherits its timers.
    key: u64,
    /// For each step, how long it must be held.
    holds: Vec<Option<u32>>,
    within: u32,
    /// How many sources only its earlier steps have.
    earlier: u32,
}

/// One step of a gesture, at one moment within a tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    is_down: bool,
    /// The ticks since its press, if it must be held and still is.
    held: Option<u32>,
    /// It has just been held for long enough.
    ripens: bool,
    /// The ticks since it last followed all the steps before it, while the next may still follow.
    matched: Option<u32>,
}

impl Gesture {
    /// Those of each action.
    pub fn all(table: &Table, tick_rate: u32) -> Vec<Vec<Self>> {
        let of_action = |action| {
            let gestures = chords(action).enumerate().filter(|it| it.1.1.is_gesture());
            let new = |(position, (_, chord))| Self::new(position, chord, table, tick_rate);
            gestures.map(new).collect()
        };
        table.actions.iter().map(of_action).collect()
    }

    fn new(position: usize, chord: &Chord, table: &Table, tick_rate: u32) -> Self {
        let name = |action: usize| name_hash(&table.actions[action].name);
        let mut key = position as u64;
        let mut earlier = Vec::new();
        for step in chord.steps() {
            key = absorb(key, step.held.is_some().into());
            for origin in step.members.iter().map(|source| source.origin) {
                key = absorb(
                    key,
                    match origin {
                        Origin::Input(input) => name_hash(input.name()),
                        Origin::Released(action) => !name(action),
                        other => other.action().map_or(0, name),
                    },
                );
                if !earlier.contains(&origin) && chord.members.iter().all(|it| it.origin != origin)
                {
                    earlier.push(origin);
                }
            }
        }
        let hold = |step: &Chord| step.held.map(|time| time.ticks(tick_rate));
        Self {
            position,
            key,
            holds: chord.steps().map(hold).collect(),
            within: (chord.lead.as_ref()).map_or(0, |lead| lead.within.ticks(tick_rate)),
            earlier: earlier.len() as u32,
        }
    }

    /// The keys of a step's two timers, `held` and `matched`.
    fn keys(&self, step: usize) -> [u64; 2] {
        [0, 1].map(|timer| absorb(self.key, 2 * step as u64 + timer))
    }
}

impl Step {
    /// Gives whether this presses the step.
    fn follow(&mut self, now: Signal, must_be_held: bool) -> bool {
        let rises = now.down && (now.tap || !self.is_down);
        self.is_down = now.down;
        if !must_be_held {
            return rises;
        }
        if rises || !now.down {
            self.held = rises.then_some(0);
        }
        std::mem::take(&mut self.ripens) && self.held == Some(Timer::DONE)
    }
}

impl Sampling<'_> {
    /// Takes up an action's gestures where the last tick left them. An inactive one's start afresh.
    pub(super) fn resume_gestures(&mut self, action: usize) {
        let layout = self.layout;
        for gesture in &layout.gestures[action] {
            let chord = chords(&layout.table.actions[action]).nth(gesture.position);
            let mut steps = std::mem::take(self.steps(action, gesture));
            steps.clear();
            for (index, step) in chord.iter().flat_map(|it| it.1.steps()).enumerate() {
                let is_down = self.step_signal(step).down;
                let age = |key| self.state.age(action, key).filter(|_| self.active[action]);
                let [held, matched] = gesture.keys(index).map(age);
                steps.push(Step {
                    is_down,
                    held: held.filter(|_| is_down),
                    ripens: false,
                    matched: matched.filter(|&age| age <= gesture.within),
                });
            }
            *self.steps(action, gesture) = steps;
        }
    }

    /// Brings a gesture up to date with its inputs, and gives its own signal.
    pub(super) fn follow_gesture(
        &mut self,
        action: usize,
        position: usize,
        chord: &Chord,
    ) -> Signal {
        let gestures = &self.layout.gestures[action];
        let gesture = &gestures[gestures.partition_point(|it| it.position < position)];
        let last = gesture.holds.len() - 1;
        let mut signal = Signal::default();
        // From the last step to the first, so that one press takes it no further than one step.
        for (index, step) in (0..=last).rev().zip(chord.steps().rev()) {
            let now = self.step_signal(step);
            let steps = self.steps(action, gesture);
            let is_pressed = steps[index].follow(now, step.held.is_some());
            if last == 0 && steps[index].held == Some(Timer::DONE) {
                signal = now;
            } else if is_pressed && (index == 0 || steps[index - 1].matched.is_some()) {
                steps[index].matched = Some(0);
                if index == last {
                    (signal.level, signal.steady) = (1.0, 1.0);
                    (signal.down, signal.tap) = (true, true);
                    (signal.inputs, signal.earlier) = (now.inputs, gesture.earlier);
                }
            }
        }
        // A press serves one match.
        if signal.tap {
            (self.steps(action, gesture).iter_mut()).for_each(|step| step.matched = None);
        }
        signal
    }

    /// Presses an action's steps that have now been held for long enough.
    pub(super) fn ripen_gestures(&mut self, action: usize, fire: &mut impl FnMut(Firing)) {
        let layout = self.layout;
        for gesture in &layout.gestures[action] {
            for (index, hold) in gesture.holds.iter().enumerate() {
                let step = &mut self.steps(action, gesture)[index];
                if let (Some(age), Some(ticks)) = (step.held, *hold)
                    && (ticks..Timer::DONE).contains(&age)
                {
                    (step.held, step.ripens) = (Some(Timer::DONE), true);
                    self.propagate(layout.inputs[action], None, None, fire);
                }
            }
        }
    }

    /// Leaves the next tick the gestures' progress, and the presses that `sincePress` counts from.
    pub(super) fn store_timers(&mut self) {
        let layout = self.layout;
        let (timers, readings) = (&mut self.state.timers, &self.state.readings);
        let is_timed = |action: usize| layout.table.actions[action].is_timed;
        timers.retain(|it| {
            it.key == Timer::PRESS && is_timed(it.action) && !readings[it.action].pressed
        });
        for (action, gestures) in layout.gestures.iter().enumerate() {
            let mut keep = |key, age: Option<u32>| {
                timers.extend(age.map(|age| Timer { action, key, age }));
            };
            let is_pressed = is_timed(action) && readings[action].pressed;
            keep(Timer::PRESS, is_pressed.then_some(0));
            for gesture in gestures {
                let steps = &self.sampler.actions[action].steps[gesture.position];
                for (index, step) in steps.iter().enumerate() {
                    let [held, matched] = gesture.keys(index);
                    keep(held, step.held);
                    keep(matched, step.matched);
                }
            }
        }
        timers.sort_unstable();
    }

    fn step_signal(&self, step: &Chord) -> Signal {
        self.chord(step, |_, signal| signal.steady)
    }

    fn steps(&mut self, action: usize, gesture: &Gesture) -> &mut Vec<Step> {
        let steps = &mut self.sampler.actions[action].steps;
        if steps.len() <= gesture.position {
            steps.resize_with(gesture.position + 1, Vec::new);
        }
        &mut steps[gesture.position]
    }
}
