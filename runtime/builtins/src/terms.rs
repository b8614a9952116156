//! The small types that a checked program, the core and the bytecode all hold.

use crate::input::Input;

/// The values of the `settings` declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub tick_rate: i32,
    pub players: i32,
    pub fuel: i32,
    /// In thousands of steps.
    pub budget: i32,
    pub max_entities: i32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tick_rate: 60,
            players: 1,
            fuel: 10_000_000,
            budget: 1_000_000,
            max_entities: 4_000_000,
        }
    }
}

/// What a turn pays for from its budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Account {
    Steps,
    /// Steps, and one unit of fuel for a round of a `while`. It has no `rounds`.
    Round,
    /// Bytes that are copied.
    Moved,
    /// Bytes that may outlast the turn.
    Kept,
    /// The same in a `while` or a recursion, which may be endless.
    Accumulated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    /// By a `despawn` statement.
    Despawned,
    /// With the state that its archetype is `in`. Only `on cleanup` hears of it.
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Now,
    /// When the unit has visited all its entities.
    AfterUnit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Among the unit's `add`s and `remove`s.
    AfterUnit,
    /// When it reaches the head of the queue.
    Queue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Assertion,
    /// The string names the part that a handle lacks.
    MissingComponent,
    /// The string names a state that is not active and cannot be entered without values.
    InactiveState,
    /// The string names an extern that was used without a host.
    NoHost,
    /// The string says how one place was reached in two ways that do not go together.
    Overlap,
    /// The string says what a test has waited for too long.
    Timeout,
}

/// What only a test may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestCommand {
    /// Takes the number of ticks.
    Step,
    /// Takes the level and the player. `press` and `release` are the levels 1 and 0.
    SetLevel(Input),
    /// Takes the player.
    Tap(Input),
    /// Takes the motion.
    MovePointer,
    /// Takes the position.
    SetPointer,
    /// Takes the text.
    TypeText,
    TakeFaults,
    SaveAndLoad,
    /// Moves the test's cursor behind all events so far. Until the first, no events are kept.
    SkipEvents,
    /// Moves it to the next event that has been delivered, and gives whether there is one.
    NextEvent,
    /// Gives the event at the cursor if it has this number, and otherwise null.
    Heard(usize),
}
