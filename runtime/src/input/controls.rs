//! What the host feeds.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use glam::Vec2;

use super::BindingError;
use super::sampler::{Firing, Layout, Sampler};
use super::state::{Change, InputState, PlayerState, Reading, TickInput};
use super::{Device, Input, Level, Table};

/// A game's input and bindings.
///
/// Players count from 0. Input for a player that the game does not have is ignored, so a host may
/// pass on every controller that it finds.
pub struct Controls {
    pub(super) defaults: Arc<Layout>,
    pub(super) tick_rate: u32,
    /// For each player.
    pub(super) layouts: Vec<Arc<Layout>>,
    /// For each action, the contexts that make it active, or `None` if it always is.
    pub(super) contexts: Vec<Option<Vec<usize>>>,
    /// Whether a tick without changes would leave every reading as it is.
    pub(super) settled: bool,
    pub(super) state: InputState,
    pub(super) pending: TickInput,
    /// The inputs that the host last put above zero. Unlike `state`, a rollback leaves them alone.
    held: BTreeMap<(usize, Input), Level>,
    last_pressed: Option<(Input, usize)>,
    /// The part of a notch that has been scrolled and not yet counted.
    scrolled: f32,
    /// One for each context. A tick borrows it to work out which hold.
    pub(crate) spare_contexts: Box<[bool]>,
    pub(super) active: Vec<bool>,
    pub(super) samplers: Vec<Sampler>,
    pub(super) firings: Vec<(Firing, usize)>,
    /// Those of the last sample, each as its action and player.
    pub(crate) events: Vec<(usize, i32)>,
}

impl Controls {
    /// The pointer's motion in one tick that takes `MOUSE_X_PLUS` and the like to level 1.
    pub const FULL_MOTION: f32 = 32.0;

    /// Controls with a program's default bindings and nothing held, at 60 ticks a second.
    #[doc(hidden)]
    pub fn new(table: Table) -> Self {
        Self::with_tick_rate(table, 60)
    }

    pub(crate) fn with_tick_rate(table: Table, tick_rate: u32) -> Self {
        let players = table.players.max(1);
        let readings = vec![Reading::default(); table.actions.len()];
        let player = PlayerState {
            readings,
            ..PlayerState::default()
        };
        let defaults = Arc::new(Layout::new(table, tick_rate));
        Self {
            layouts: vec![defaults.clone(); players],
            contexts: defaults.table.effective_contexts(),
            spare_contexts: vec![false; defaults.table.contexts.len()].into(),
            defaults,
            tick_rate,
            settled: false,
            state: InputState {
                players: vec![player; players],
                ..InputState::default()
            },
            pending: TickInput::default(),
            held: BTreeMap::new(),
            last_pressed: None,
            scrolled: 0.0,
            active: Vec::new(),
            samplers: (0..players).map(|_| Sampler::default()).collect(),
            firings: Vec::new(),
            events: Vec::new(),
        }
    }

    /// How many players the game has.
    pub fn players(&self) -> usize {
        self.layouts.len()
    }

    /// Takes one of player 0's inputs to level 1.
    pub fn press(&mut self, input: Input) {
        self.press_for(input, 0);
    }

    /// Takes one of player 0's inputs to level 0.
    pub fn release(&mut self, input: Input) {
        self.release_for(input, 0);
    }

    /// Presses and releases one of player 0's inputs.
    pub fn tap(&mut self, input: Input) {
        self.tap_for(input, 0);
    }

    /// Sets the level of one of player 0's inputs. It is clamped to 0 to 1, and NaN counts as 0.
    pub fn set_level(&mut self, input: Input, level: f32) {
        self.set_level_for(input, level, 0);
    }

    /// [`Controls::press`] for any player.
    pub fn press_for(&mut self, input: Input, player: usize) {
        self.set_level_for(input, 1.0, player);
    }

    /// [`Controls::release`] for any player.
    pub fn release_for(&mut self, input: Input, player: usize) {
        self.set_level_for(input, 0.0, player);
    }

    /// [`Controls::tap`] for any player.
    pub fn tap_for(&mut self, input: Input, player: usize) {
        self.press_for(input, player);
        self.release_for(input, player);
    }

    /// [`Controls::set_level`] for any player.
    pub fn set_level_for(&mut self, input: Input, level: f32, player: usize) {
        if player >= self.players() {
            return;
        }
        let (key, level) = ((player, input), clamp_level(level));
        self.pending.changes.push(Change {
            player,
            input,
            level,
        });
        let before = self.held.remove(&key).unwrap_or_default();
        let after = before.moved_to(level);
        if level > 0.0 {
            self.held.insert(key, after);
        }
        if after.steady > 0.5 && (before.steady <= 0.5 || input.is_momentary()) {
            self.last_pressed = Some((input, player));
        }
    }

    /// Sets `Mouse.position`, in any coordinates that suit the game. One that is not finite is ignored.
    pub fn set_pointer(&mut self, position: Vec2) {
        if position.is_finite() {
            self.pending.pointer = Some(position);
        }
    }

    /// Adds to the next tick's `Mouse.delta`. As in a window, y grows downward, so a negative y
    /// raises player 0's `MOUSE_Y_PLUS`. Motion that is not finite is ignored.
    pub fn move_pointer(&mut self, motion: Vec2) {
        let total = self.pending.motion + motion;
        if total.is_finite() {
            self.pending.motion = total;
        }
    }

    /// Turns player 0's wheel, upward if positive. Each whole notch, up to 32 a call, is a tap of
    /// `MOUSE_SCROLL_UP` or `MOUSE_SCROLL_DOWN`, and fractions add up from call to call.
    pub fn scroll(&mut self, notches: f32) {
        if notches.is_nan() {
            return;
        }
        let total = self.scrolled + notches.clamp(-32.0, 32.0);
        let input = if total > 0.0 {
            Input::MOUSE_SCROLL_UP
        } else {
            Input::MOUSE_SCROLL_DOWN
        };
        for _ in 0..total.abs() as u32 {
            self.tap(input);
        }
        self.scrolled = total.fract();
    }

    /// Adds to the next tick's `Keyboard.text`, unless that would pass the limit on a string's length.
    pub fn type_text(&mut self, text: &str) {
        _ = self.pending.text.append(text);
    }

    /// Releases everything that any player holds, as when the window loses focus.
    pub fn release_all(&mut self) {
        self.release_where(|_, _| true);
    }

    /// Releases what a player holds on their controller, as when it is unplugged.
    pub fn release_controller(&mut self, player: usize) {
        self.release_where(|owner, input| owner == player && input.device() == Device::Controller);
    }

    /// Releases what the game holds down and the players do not. After a load or a restore it
    /// keeps the keys of that moment from sticking. It presses nothing, so the key that asked for
    /// the load does not ask again.
    pub fn resync(&mut self) {
        let held = self.held.clone();
        self.release_where(|player, input| !held.contains_key(&(player, input)));
    }

    /// The input and player of the latest press since the last call, bound or not, for a page that
    /// asks the player to press something. Moving the pointer does not count.
    pub fn take_last_pressed(&mut self) -> Option<(Input, usize)> {
        self.last_pressed.take()
    }

    /// Takes over all that the host has told the controls of an earlier version of the program.
    /// The state of the actions comes with a snapshot.
    pub(crate) fn inherit(&mut self, old: &Self) -> Result<(), BindingError> {
        let players = self.players();
        self.held = old.held.clone();
        self.held.retain(|&(player, _), _| player < players);
        self.pending = old.pending.clone();
        (self.pending.changes).retain(|change| change.player < players);
        (self.last_pressed, self.scrolled) = (old.last_pressed, old.scrolled);
        if old.has_default_bindings() {
            return Ok(());
        }
        self.load_bindings(old.bindings_to_toml())
    }

    fn release_where(&mut self, chosen: impl Fn(usize, Input) -> bool) {
        // A loaded game may hold inputs that this host never pressed.
        let mut held = BTreeSet::from_iter(self.held.keys().copied());
        for (player, state) in self.state.players.iter().enumerate() {
            held.extend(state.levels.keys().map(|&input| (player, input)));
        }
        for (player, input) in held {
            if chosen(player, input) {
                self.release_for(input, player);
            }
        }
    }
}

impl fmt::Debug for Controls {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Controls")
            .field("state", &self.state)
            .field("pending", &self.pending)
            .finish_non_exhaustive()
    }
}

pub(super) fn clamp_level(level: f32) -> f32 {
    if level > 0.0 { level.min(1.0) } else { 0.0 }
}
