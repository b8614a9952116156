//! Works out one player's actions and events for one tick.
//!
//! A tick starts from what was held, without edges, which is why a change of context or of bindings
//! presses and releases nothing. Each change of level is then followed through the actions.

mod gestures;

use self::gestures::{Gesture, Step};
use super::state::{PlayerState, Reading, Timer};
use super::stick::Stick;
use super::{Action, Binding, Chord, Input, Kind, Origin, Source, Table};

/// One player's bindings, and what follows from them.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub table: Table,
    /// Each action after those that it is made from.
    pub order: Vec<usize>,
    /// For each action, the inputs that it is made from, directly or through other actions.
    inputs: Vec<Inputs>,
    /// For each action.
    gestures: Vec<Vec<Gesture>>,
}

/// An event, and what decides whether a chord swallows it.
pub(super) struct Firing {
    pub action: usize,
    /// The input whose rise raised it.
    trigger: Option<Input>,
    /// How many inputs it took.
    size: u32,
}

/// Working memory. Nothing in it outlasts a tick but its allocations.
#[derive(Default)]
pub(super) struct Sampler {
    actions: Vec<ActionState>,
    /// The inputs of each chord that went down in this tick, and its action.
    chords: Vec<(Inputs, usize)>,
}

impl Layout {
    pub fn new(table: Table, tick_rate: u32) -> Self {
        let order = table.evaluation_order();
        let mut inputs = vec![Inputs::default(); order.len()];
        for &index in &order {
            for source in table.actions[index]
                .bindings
                .iter()
                .flat_map(Binding::sources)
            {
                inputs[index] = inputs[index].union(match source.origin {
                    Origin::Input(input) => Inputs::only(input),
                    other => other.action().map_or_else(Inputs::default, |it| inputs[it]),
                });
            }
        }
        Self {
            gestures: Gesture::all(&table, tick_rate),
            table,
            order,
            inputs,
        }
    }
}

/// A player's tick in progress.
pub(super) struct Sampling<'a> {
    pub sampler: &'a mut Sampler,
    pub layout: &'a Layout,
    pub active: &'a [bool],
    pub state: &'a mut PlayerState,
}

impl Sampling<'_> {
    pub fn begin(&mut self) {
        let declared = &self.layout.table.actions;
        self.sampler
            .actions
            .resize_with(declared.len(), ActionState::default);
        for (live, action) in self.sampler.actions.iter_mut().zip(declared) {
            live.chord_states.clear();
            live.chord_states
                .resize(chords(action).count(), ChordState::default());
        }
        self.state.timers.iter_mut().for_each(Timer::tick);
        let held = self
            .state
            .levels
            .keys()
            .copied()
            .map(Inputs::only)
            .fold(Inputs::default(), Inputs::union);
        for &index in &self.layout.order {
            self.sampler.actions[index].now = Signal::default();
            self.resume_gestures(index);
            if self.layout.inputs[index].meets(held) {
                self.measure(index);
            }
            let live = &mut self.sampler.actions[index];
            (live.pressed, live.released) = (false, false);
            for chord_state in &mut live.chord_states {
                *chord_state = ChordState {
                    now: chord_state.now,
                    ..ChordState::default()
                };
            }
            let reading = &mut self.state.readings[index];
            let due = live.now.down.then_some((reading.countdown, reading.phase));
            let (countdown, phase) = due.unwrap_or_default();
            *reading = Reading {
                countdown,
                phase,
                ..Reading::default()
            };
        }
        self.sampler.chords.clear();
    }

    pub fn change(&mut self, input: Input, level: f32, fire: &mut impl FnMut(Firing)) {
        let before = self.state.level(input);
        if level > 0.0 {
            self.state.levels.insert(input, before.moved_to(level));
        } else {
            self.state.levels.remove(&input);
        }
        if level != before.raw {
            self.propagate(
                Inputs::only(input),
                (level > before.raw).then_some(input),
                None,
                fire,
            );
        }
        if level > 0.0 && input.is_momentary() {
            self.change(input, 0.0, fire);
        }
    }

    /// Fires the `held`s and `repeat`s that are due, and stores what the program will read.
    pub fn finish(&mut self, fire: &mut impl FnMut(Firing)) {
        let declared = &self.layout.table.actions;
        for (index, action) in declared.iter().enumerate() {
            self.ripen_gestures(index, fire);
            let reading = &mut self.state.readings[index];
            if let Kind::Repeat { every, .. } = action.kind
                && reading.countdown > 0
                && !reading.pressed
            {
                reading.countdown -= 1;
                if reading.countdown == 0 {
                    (reading.countdown, reading.phase) = (action.period)
                        .map_or((every.max(1), 0), |period| period.next(reading.phase));
                    self.propagate(self.layout.inputs[index], None, Some(index), fire);
                }
            }
        }
        for (index, action) in declared.iter().enumerate() {
            let reading = &mut self.state.readings[index];
            for ((part, _), chord_state) in
                chords(action).zip(&self.sampler.actions[index].chord_states)
            {
                // A lone level is the plus side of an axis that has no minus side.
                let side = if action.kind.parts() == 1 { 1 } else { part };
                reading.levels[side] = reading.levels[side].max(chord_state.tick_level());
                reading.down[part] |= chord_state.now.down || chord_state.pressed;
            }
            if action.kind == Kind::Vector && self.active[index] {
                self.round_dead_zones(index);
            }
        }
        self.store_timers();
    }

    /// Lets a vector have the halves of a stick that are within their own thresholds, if the whole
    /// stick is beyond them. It waits for the tick's end, as a stick's axes arrive one by one.
    fn round_dead_zones(&mut self, index: usize) {
        for binding in &self.layout.table.actions[index].bindings {
            let parts = binding.parts.iter().enumerate();
            for (side, chord) in parts.filter(|(_, chord)| !chord.is_gesture()) {
                let signal = self.chord(chord, |source, signal| {
                    self.tilt(source, binding).unwrap_or(signal.level)
                });
                let level = &mut self.state.readings[index].levels[side];
                *level = level.max(signal.level);
            }
        }
    }

    /// How far a source's stick is from rest along the halves that a binding has, if it has a stick
    /// and a dead zone.
    fn tilt(&self, source: &Source, binding: &Binding) -> Option<f32> {
        let (Origin::Input(input), Some(_)) = (source.origin, source.threshold) else {
            return None;
        };
        let is_bound = |half| binding.sources().any(|it| it.origin == Origin::Input(half));
        let [left, right, down, up] = Stick::of(input)?.halves().map(|half| {
            let level = self.state.level(half).raw;
            if is_bound(half) { level } else { 0.0 }
        });
        let (x, y) = (left.max(right), down.max(up));
        Some((x * x + y * y).sqrt())
    }

    /// Brings the actions made from these inputs up to date. Edges and events are taps to other
    /// actions, so it goes round until all taps have ended; there are no cycles, so they do.
    fn propagate(
        &mut self,
        changed: Inputs,
        trigger: Option<Input>,
        mut due: Option<usize>,
        fire: &mut impl FnMut(Firing),
    ) {
        let declared = &self.layout.table.actions;
        for _ in 0..=declared.len() {
            let mut tapped = false;
            for &index in &self.layout.order {
                if !self.layout.inputs[index].meets(changed) {
                    continue;
                }
                self.measure(index);
                let (live, reading) = (
                    &mut self.sampler.actions[index],
                    &mut self.state.readings[index],
                );
                reading.pressed |= live.pressed;
                reading.released |= live.released;
                match declared[index].kind {
                    Kind::Repeat { after, .. } if live.pressed => {
                        (reading.countdown, reading.phase) = (after.max(1), 0)
                    }
                    _ if !live.now.down => (reading.countdown, reading.phase) = (0, 0),
                    _ => {}
                }
                live.pressed |= due == Some(index);
                tapped |= live.pressed || live.released;
            }
            if !tapped {
                break;
            }
            for (action, live) in self.sampler.actions.iter().enumerate() {
                if live.pressed && declared[action].kind.is_event() {
                    fire(Firing {
                        action,
                        trigger,
                        size: live.now.size(),
                    });
                }
            }
            due = None;
        }
    }

    /// Reads an action's bindings, and notes its edges since it was last measured.
    fn measure(&mut self, index: usize) {
        let mut best = Signal::default();
        let (mut rose, mut fell, mut held) = (false, false, false);
        let action = &self.layout.table.actions[index];
        let is_analog = matches!(action.kind, Kind::Axis | Kind::FullAxis | Kind::Vector);
        for (position, (_, chord)) in chords(action).enumerate() {
            let now = if !self.active[index] {
                Signal::default()
            } else if chord.is_gesture() {
                self.follow_gesture(index, position, chord)
            } else {
                self.chord(chord, |_, it| if is_analog { it.level } else { it.steady })
            };
            let chord_state = &mut self.sampler.actions[index].chord_states[position];
            let stays = chord_state.now.down && now.down && !now.tap;
            let rises = now.down && !stays;
            held |= stays;
            rose |= rises;
            fell |= chord_state.now.down && !stays;
            chord_state.update(now, rises);
            if rises && chord.members.len() > 1 && !chord.is_gesture() {
                self.sampler.chords.push((now.inputs, index));
            }
            best = best.or(now);
        }
        let live = &mut self.sampler.actions[index];
        (live.now, live.pressed, live.released) = (best, rose && !held, fell && !held);
    }

    /// A chord has its lowest member's level while all are down. A lone source has its own, except
    /// that a written threshold is a dead zone. `compared` gives what a member's threshold is held to.
    fn chord(&self, chord: &Chord, compared: impl Fn(&Source, &Signal) -> f32) -> Signal {
        if chord.members.is_empty() {
            return Signal::default();
        }
        let mut all = Signal {
            level: 1.0,
            steady: 1.0,
            down: true,
            ..Signal::default()
        };
        let mut is_gated = chord.members.len() > 1;
        for member in &chord.members {
            let signal = self.origin(member.origin);
            is_gated |= member.threshold.is_some();
            all.down &= member.is_down(compared(member, &signal));
            all.level = all.level.min(signal.level);
            all.steady = if is_gated && !member.is_down(signal.steady) {
                0.0
            } else {
                all.steady.min(signal.steady)
            };
            all.tap |= signal.tap;
            all.inputs = all.inputs.union(signal.inputs);
            all.earlier = all.earlier.max(signal.earlier);
        }
        if is_gated && !all.down {
            return Signal {
                steady: all.steady,
                ..Signal::default()
            };
        }
        all
    }

    fn origin(&self, origin: Origin) -> Signal {
        let live = |action: usize| &self.sampler.actions[action];
        let digital = |is_on: bool| [f32::from(is_on); 2];
        let ([level, steady], tap, behind) = match origin {
            Origin::Input(input) => {
                let level = self.state.level(input);
                let behind = Signal {
                    inputs: Inputs::only(input),
                    ..Signal::default()
                };
                ([level.raw, level.steady], false, behind)
            }
            Origin::Released(action) => (digital(live(action).released), true, Signal::default()),
            Origin::Pressed(action) => (digital(live(action).pressed), true, live(action).now),
            Origin::Action(action) => {
                let now = live(action).now;
                match self.layout.table.actions[action].kind {
                    Kind::Event | Kind::Repeat { .. } => (digital(live(action).pressed), true, now),
                    Kind::Axis => ([now.level, now.steady], now.tap, now),
                    _ => (digital(now.down), now.tap, now),
                }
            }
            other => unreachable!("no binding gives {other:?}"),
        };
        Signal {
            level,
            steady,
            down: false,
            tap: tap && level > 0.0,
            ..behind
        }
    }
}

impl Sampler {
    /// The action of a larger chord that fired in this tick, if the press behind an event belongs
    /// to one.
    pub fn overriding_chord(&self, firing: &Firing) -> Option<usize> {
        let trigger = firing.trigger?;
        let mut chords = self.chords.iter();
        let larger = chords.find(|(it, _)| it.contains(trigger) && it.count() > firing.size);
        larger.map(|(_, action)| *action)
    }
}

/// An action's chords, each with the part that it stands for.
fn chords(action: &Action) -> impl Iterator<Item = (usize, &Chord)> {
    action
        .bindings
        .iter()
        .flat_map(|binding| binding.parts.iter().enumerate())
}

/// An action at one moment within a tick.
#[derive(Default)]
struct ActionState {
    now: Signal,
    pressed: bool,
    released: bool,
    /// One for each of its chords.
    chord_states: Vec<ChordState>,
    /// The steps of those chords that are gestures.
    steps: Vec<Vec<Step>>,
}

#[derive(Clone, Copy, Default)]
struct Signal {
    level: f32,
    /// The level without jitter, for the actions that are either down or up.
    steady: f32,
    down: bool,
    /// Whether it comes from an edge or an event, and so is a new press each time it is seen.
    tap: bool,
    /// The keys and buttons behind it, through any other actions.
    inputs: Inputs,
    /// How many more were in the earlier steps of a sequence.
    earlier: u32,
}

impl Signal {
    fn size(&self) -> u32 {
        self.inputs.count() + self.earlier
    }

    /// The signal of an action that has both as alternatives.
    fn or(self, other: Self) -> Self {
        let rank = |signal: &Self| (signal.down, signal.level, signal.size());
        let leader = if rank(&other) > rank(&self) {
            other
        } else {
            self
        };
        let held = |signal: &Self| signal.down && !signal.tap;
        let tap = leader.tap && !held(&self) && !held(&other);
        Self {
            level: self.level.max(other.level),
            steady: self.steady.max(other.steady),
            tap,
            ..leader
        }
    }
}

/// What one chord has done so far in this tick.
#[derive(Clone, Copy, Default)]
struct ChordState {
    now: Signal,
    /// The highest level that it has risen to.
    peak: f32,
    pressed: bool,
    left_rest: bool,
}

impl ChordState {
    fn update(&mut self, now: Signal, rises: bool) {
        if now.level > self.now.level {
            self.peak = self.peak.max(now.level);
            self.left_rest |= self.now.level == 0.0;
        }
        self.pressed |= rises;
        self.now = now;
    }

    /// The peak if it came and went within the tick, and otherwise where it ended.
    fn tick_level(&self) -> f32 {
        let tapped = (self.pressed && !self.now.down) || (self.left_rest && self.now.level == 0.0);
        if tapped { self.peak } else { self.now.level }
    }
}

/// A set of inputs.
#[derive(Clone, Copy, Debug, Default)]
struct Inputs([u64; Input::ALL.len().div_ceil(64)]);

impl Inputs {
    fn only(input: Input) -> Self {
        let mut set = Self::default();
        set.0[input.index() / 64] = 1 << (input.index() % 64);
        set
    }

    fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn meets(self, other: Self) -> bool {
        self.0
            .iter()
            .zip(other.0)
            .any(|(ours, theirs)| ours & theirs != 0)
    }

    fn contains(&self, input: Input) -> bool {
        self.0[input.index() / 64] >> (input.index() % 64) & 1 == 1
    }

    fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}
