//! The instruction set.
//!
//! An instruction with `at` takes its operands out of the slots from there on, and leaves its
//! result in the first. Taking them, rather than reading, keeps a list from staying shared.

use std::fmt;

use gamelang_builtins::input::Input;
use gamelang_builtins::{Note, Overload};

use super::{Account, Death, Failure, FunctionId, LookId, Moment, Timing};

/// A register for bare bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Word(pub u32);

/// A register for a value with its tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Slot(pub u32);

/// A position in a function's code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(pub u32);

/// A position in a function's paths.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PathId(pub u32);

/// The types that fit in a word. A `Vec2` has `x` in the low half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Float,
    Boolean,
    Vec2,
}

/// A set of the ways in which two numbers can compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Outcomes(u8);

#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Instruction {
    /// Only the listing needs the kind.
    Set { kind: Kind, to: Word, bits: u64 },
    Move { to: Word, from: Word },
    AddInt { to: Word, left: Word, right: Word },
    SubtractInt { to: Word, left: Word, right: Word },
    MultiplyInt { to: Word, left: Word, right: Word },
    AddIntConstant { to: Word, left: Word, right: i32 },
    AddFloat { to: Word, left: Word, right: Word },
    SubtractFloat { to: Word, left: Word, right: Word },
    MultiplyFloat { to: Word, left: Word, right: Word },
    DivideFloat { to: Word, left: Word, right: Word },
    AddFloatConstant { to: Word, left: Word, right: f32 },
    MultiplyFloatConstant { to: Word, left: Word, right: f32 },
    DivideFloatConstant { to: Word, left: Word, right: f32 },
    /// An `Int` times a `Float`, as from ticks to seconds.
    ScaleIntConstant { to: Word, left: Word, right: f32 },
    AddVec2 { to: Word, left: Word, right: Word },
    SubtractVec2 { to: Word, left: Word, right: Word },
    ScaleVec2 { to: Word, left: Word, right: Word },
    ScaleVec2Constant { to: Word, left: Word, right: f32 },
    MakeVec2 { to: Word, left: Word, right: Word },
    Axis { to: Word, from: Word, axis: u8 },
    /// A built-in from words to a word. Further operands are in the words after `right`.
    Maths { function: Overload, to: Word, left: Word, right: Word },

    Jump { target: Label },
    JumpInt { when: Outcomes, left: Word, right: Word, target: Label },
    JumpIntConstant { when: Outcomes, left: Word, right: i32, target: Label },
    JumpFloat { when: Outcomes, left: Word, right: Word, target: Label },
    JumpFloatConstant { when: Outcomes, left: Word, right: f32, target: Label },
    /// Jumps if whether the path leads anywhere is `when`.
    JumpFound { when: bool, path: PathId, target: Label },
    JumpNull { when: bool, path: PathId, target: Label },
    /// Of an `Int`, or of a `Boolean`, which is zero when it is false.
    JumpZero { when: bool, path: PathId, target: Label },
    JumpUnlessVariant { path: PathId, variant: u32, target: Label },
    Switch { path: PathId, table: u32 },
    /// Goes to `otherwise` if the path leads nowhere, or to a variant beyond the table.
    Select { path: PathId, table: u32, otherwise: Label },
    /// Unless the counter has reached `last`, adds one to it and jumps.
    Next { counter: Word, last: Word, target: Label },
    Spend { account: Account, amount: i32 },
    /// Pays the amount for each `Int` from `start` up to `end`.
    SpendEach { account: Account, amount: Word, start: Word, end: Word },
    Call { call: u32 },
    /// Slots that may share memory have been cleared, apart from this one and the kept ones.
    Return { from: Option<Slot> },
    ReturnWord { from: Word },
    /// Goes on with the fault that a call's `on_fault` has held up.
    Rethrow,
    /// Logs that fault, and so ends it.
    Report,
    Fail { failure: Failure, at: Slot },

    Load { to: Word, path: PathId },
    LoadAxis { to: Word, path: PathId, axis: u8 },
    LoadLength { to: Word, path: PathId },
    Store { kind: Kind, path: PathId, from: Word },
    StoreAxis { path: PathId, axis: u8, from: Word },
    /// `+=`.
    Increase { path: PathId, from: Word },
    IncreaseInt { path: PathId, by: i32 },
    IncreaseWrapping { path: PathId, by: i32 },
    Copy { to: Slot, path: PathId },
    Put { path: PathId, at: Slot },
    /// Empties a place whose value a callee has, and will give back.
    Vacate { path: PathId },
    Mutate { change: Overload, path: PathId, at: Slot },

    Tag { kind: Kind, to: Slot, from: Word },
    Untag { to: Word, at: Slot },
    Take { to: Slot, at: Slot },
    Clear { at: Slot, count: u32 },
    SelfEntity { to: Slot },
    Variant { variant: u32, at: Slot, count: u32 },
    Library { function: Library, at: Slot, count: u32 },
    Format { template: u32, at: Slot },
    Print { look: LookId, at: Slot },

    Spawn { bundle: u32, at: Slot },
    Despawn { death: Death, at: Slot },
    /// Takes the value and the entity.
    Add { timing: Timing, component: u32, at: Slot },
    Remove { component: u32, at: Slot },
    RemoveVariant { component: u32, variant: u32, at: Slot },
    Query { filter: u32, to: Slot },
    /// A query whose answer may be no list. Its length and its members can be read, and the
    /// library can search it, pick from it and give its ends.
    View { filter: u32, to: Slot },
    /// An element of a list of entities, or of a view.
    Member { to: Slot, list: Slot, index: Word },
    /// Takes the centre and the radius.
    Near { filter: u32, component: u32, at: Slot },
    /// Takes the event, and its target or null.
    Raise { event: u32, at: Slot },
    /// Takes the arguments, and the entity or null.
    Defer { moment: Moment, unit: u32, function: FunctionId, at: Slot },
    Install { resource: u32, at: Slot },
    Command { command: Command, at: Slot },
    /// One of the operations of the module's externs.
    Host { operation: u32, at: Slot },
}

/// A function of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Builtin(Overload),
    Null,
    Record,
    List,
    Map,
    /// Gives -1, 0 or 1.
    Order,
    /// Takes a map, and a key or null for the start. Gives the next key, or null at the end.
    KeyAfter,
    /// This and the next two take a list and its elements' keys.
    SortedBy,
    MinBy,
    MaxBy,
}

/// What only a test or a traced program does.
#[derive(Clone, Copy, Debug)]
pub enum Command {
    Settle,
    Step,
    SetLevel(Input),
    Tap(Input),
    TakeFaults,
    SaveAndLoad,
    Trace(Note),
}

impl Outcomes {
    pub const LESS: Self = Self(1);
    pub const EQUAL: Self = Self(2);
    pub const GREATER: Self = Self(4);
    /// One of them is NaN.
    pub const UNORDERED: Self = Self(8);

    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        let is_unordered = left.partial_cmp(&right).is_none();
        let outcome = u8::from(left >= right) + u8::from(left > right) + 3 * u8::from(is_unordered);
        self.0 >> outcome & 1 != 0
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn opposite(self) -> Self {
        Self(self.0 ^ 15)
    }

    /// For numbers that cannot be NaN.
    pub(crate) fn sign(self) -> &'static str {
        ["never", "<", "==", "<=", ">", "!=", ">=", "<=>"][usize::from(self.0 & 7)]
    }
}

impl Instruction {
    /// Where it may jump, if it has one target.
    pub fn target_mut(&mut self) -> Option<&mut Label> {
        match self {
            Self::Jump { target }
            | Self::JumpInt { target, .. }
            | Self::JumpIntConstant { target, .. }
            | Self::JumpFloat { target, .. }
            | Self::JumpFloatConstant { target, .. }
            | Self::JumpFound { target, .. }
            | Self::JumpNull { target, .. }
            | Self::JumpZero { target, .. }
            | Self::JumpUnlessVariant { target, .. }
            | Self::Next { target, .. } => Some(target),
            _ => None,
        }
    }
}

impl fmt::Debug for Outcomes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_negated = self.0 & Self::UNORDERED.0 != 0;
        let ordered = if is_negated { self.opposite() } else { *self };
        out.write_str(if is_negated { "not " } else { "" })?;
        out.write_str(ordered.sign())
    }
}

macro_rules! short_names {
    ($($type:ty: $prefix:literal),*) => {$(
        impl fmt::Debug for $type {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(out, "{}{}", $prefix, self.0)
            }
        }
    )*};
}

short_names!(Word: "w", Slot: "s", Label: "@", PathId: "p");
