//! The instruction set.
//!
//! An instruction with `at` takes its operands out of the slots from there on, and leaves its
//! result in the first. Taking them, rather than reading, keeps a list from staying shared.

use std::any::Any;
use std::fmt;

use gamelang_builtins::table::Ty;
use gamelang_builtins::{Note, Numeric, Overload, Plain};

use super::{Account, Death, Failure, FunctionId, LookId, Moment, TestCommand, Timing};

/// A register for 32 bare bits. A wider value has several, and goes by the first.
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

/// A word, or a number that stands in the instruction itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    Word(Word),
    Int(i32),
    Float(f32),
    Boolean(bool),
}

macro_rules! define_kind {
    ($([$($name:ident)*])*) => {
        /// The types that are kept in words.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            Boolean,
            $($($name,)*)*
        }

        impl Kind {
            pub fn numeric(self) -> Option<Numeric> {
                match self {
                    Self::Boolean => None,
                    $($(Self::$name => Some(Numeric::$name),)*)*
                }
            }
        }

        impl From<Numeric> for Kind {
            fn from(numeric: Numeric) -> Self {
                match numeric {
                    $($(Numeric::$name => Self::$name,)*)*
                }
            }
        }
    };
}

gamelang_builtins::with_numeric_names!(define_kind);

/// A set of the ways in which two numbers can compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Outcomes(u8);

/// Any of an instruction's fields.
pub(crate) trait Operand: Any + fmt::Debug {}

impl<T: Any + fmt::Debug> Operand for T {}

/// A row has an instruction's fields, and how a listing writes it.
macro_rules! instructions {
    ($($(#[$docs:meta])* $name:ident $({ $($field:ident: $ty:ty),* })? $text:literal,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub enum Instruction {
            $($(#[$docs])* $name $({ $($field: $ty),* })?,)*
        }

        impl Instruction {
            /// Its name and its text. `show` gets each field with its name, in order.
            #[allow(unused_variables, reason = "a text need not show every field")]
            pub(crate) fn text(
                &self,
                show: &mut dyn FnMut(&str, &dyn Operand) -> String,
            ) -> (&'static str, String) {
                match self {$(
                    Self::$name $({ $($field),* })? => {
                        $($(let $field = show(stringify!($field), $field);)*)?
                        (stringify!($name), format!($text))
                    }
                )*}
            }
        }
    };
}

instructions! {
    Set { to: Word, value: Plain } "{to} = {value}",
    Move { kind: Kind, to: Word, from: Word } "{to} = {from}",
    /// An operator or a built-in from words to words. Further operands come after `right`.
    Maths { function: Overload, to: Word, left: Word, right: Input } "{to} = {function}({left}, {right})",
    /// An `Int` times a `Float`, as from ticks to seconds.
    ScaleInt { to: Word, left: Word, right: f32 } "{to} = {left} * {right}",

    Jump { target: Label } "{target}",
    /// It compares `Boolean`s too.
    JumpInt { when: Outcomes, left: Word, right: Input, target: Label } "{target} if {left} {when} {right}",
    JumpFloat { when: Outcomes, left: Word, right: Input, target: Label } "{target} if {left} {when} {right}",
    JumpLong { when: Outcomes, left: Word, right: Input, target: Label } "{target} if {left} {when} {right}",
    JumpDouble { when: Outcomes, left: Word, right: Input, target: Label } "{target} if {left} {when} {right}",
    /// Jumps if whether the path leads anywhere is `when`.
    JumpFound { when: bool, path: PathId, target: Label } "{target} {when} there is {path}",
    JumpNull { when: bool, path: PathId, target: Label } "{target} {when} {path} is null",
    /// Of an `Int`, or of a `Boolean`, which is zero when it is false.
    JumpZero { when: bool, path: PathId, target: Label } "{target} {when} {path} is zero",
    JumpVariant { when: bool, path: PathId, variant: u32, target: Label } "{target} {when} {path} is {variant}",
    JumpEqual { when: bool, path: PathId, other: Slot, target: Label } "{target} {when} {path} == {other}",
    JumpDead { entity: Slot, target: Label } "{target} unless {entity} is alive",
    Switch { path: PathId, table: u32 } "{path}: {table}",
    /// The same, but it goes to `target` if the path leads nowhere.
    Select { path: PathId, table: u32, target: Label } "{path}: {table}, or {target} if it is not there",
    /// Adds one to the counter and jumps, unless that would take it out of its range.
    Next { counter: Word, end: Word, target: Label } "{target} with the next {counter} below {end}",
    NextInclusive { counter: Word, end: Word, target: Label } "{target} with the next {counter} up to {end}",
    Spend { account: Account, amount: i32 } "{account}({amount})",
    /// Pays the amount for each `Int` from `start` up to `end`.
    SpendEach { account: Account, amount: Input, start: Input, end: Word } "{account}({amount}) for {start}..{end}",
    /// Exchanges `self` with the entity in the slot.
    SwapSelf { at: Slot } "{at}",
    Call { call: u32 } "{call}",
    /// Slots that may share memory have been cleared, apart from this one and the kept ones.
    Return { from: Option<Slot> } "{from}",
    ReturnWord { kind: Kind, from: Word } "{from}",
    /// Goes on with the fault that a call's `on_fault` has held up.
    Rethrow "",
    /// Logs that fault, and so ends it.
    Report "",
    /// Sets aside the fault of the protected code before it, if there is one.
    BeginCleanup "",
    /// Goes on with that fault, or logs it and goes on with one of the cleanup's own.
    EndCleanup "",
    Fail { failure: Failure, at: Slot } "{failure}({at})",

    Load { kind: Kind, to: Word, path: PathId } "{to} = {path}",
    LoadAxis { kind: Kind, to: Word, path: PathId, axis: u8 } "{to} = {path}.{axis}",
    LoadLength { to: Word, path: PathId } "{to} = {path}.len()",
    Store { kind: Kind, path: PathId, from: Input } "{path} = {from}",
    StoreAxis { kind: Kind, path: PathId, axis: u8, from: Word } "{path}.{axis} = {from}",
    Increase { kind: Kind, path: PathId, by: Input } "{path} += {by}",
    IncreaseWrapping { path: PathId, by: i32 } "{path} += {by}",
    Copy { to: Slot, path: PathId } "{to} = {path}",
    Put { path: PathId, at: Slot } "{path} = {at}",
    /// Lends a place's value to a callee, or takes it back.
    Swap { path: PathId, at: Slot } "{path} with {at}",
    /// Only faults, if the path leads nowhere.
    Reach { path: PathId } "{path}",
    /// Gives null for a key that the map lacks.
    Get { to: Slot, path: PathId, key: Slot } "{to} = {path}.get({key})",
    /// Takes the value, and leaves the key.
    SetEntry { path: PathId, key: Slot, at: Slot } "{path}[{key}] = {at}",
    Mutate { change: Overload, path: PathId, at: Slot } "{path}.{change}({at}..)",

    Tag { kind: Kind, to: Slot, from: Input } "{to} = {kind}({from})",
    Untag { kind: Kind, to: Word, at: Slot } "{to} = {at}",
    UntagOr { kind: Kind, to: Word, at: Slot, otherwise: Input } "{to} = {at} ?? {otherwise}",
    Take { to: Slot, at: Slot } "{to} = {at}",
    Clear { at: Slot, count: u32 } "{count} from {at}",
    SelfEntity { to: Slot } "{to} = self",
    Variant { variant: u32, at: Slot, count: u32 } "{at} = {variant}({count} from {at})",
    Library { function: Library, at: Slot, count: u32 } "{at} = {function}({count} from {at})",
    Format { template: u32, at: Slot } "{at} = {template} with {at}..",
    Print { look: LookId, at: Slot } "{at}",

    Spawn { bundle: u32, at: Slot } "{at} = ({bundle}) with {at}..",
    Despawn { death: Death, at: Slot } "{at} as {death}",
    /// Takes the value and the entity.
    Add { timing: Timing, component: u32, at: Slot } "{component} with {at}.., {timing}",
    Remove { component: u32, at: Slot } "{component} from {at}",
    /// Only if the switch holds the variant by then.
    RemoveVariant { component: u32, variant: u32, at: Slot } "{component}.{variant} from {at}",
    Query { filter: u32, to: Slot } "{to} = query({filter})",
    /// A query whose answer may be no list. Its length and its members can be read, and the
    /// library can search it, pick from it and give its ends.
    View { filter: u32, to: Slot } "{to} = query({filter})",
    /// An element of a list of entities, or of a view.
    Member { to: Slot, list: Slot, index: Word } "{to} = {list}[{index}]",
    /// Takes the centre and the radius.
    Near { filter: u32, component: u32, at: Slot } "{at} = query({filter}) by {component} near {at}..",
    /// Takes the event, and its target or null.
    Raise { event: u32, at: Slot } "{event} with {at}..",
    /// Takes the arguments, and the entity or null.
    Defer { moment: Moment, unit: u32, function: FunctionId, at: Slot } "{function} with {at}.., {moment}",
    Install { resource: u32, at: Slot } "{resource} = {at}",
    Command { command: Command, at: Slot } "{command} with {at}..",
    /// One of the operations of the module's externs.
    Host { operation: u32, at: Slot } "{operation} with {at}..",
}

/// A function of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Builtin(Overload),
    Null,
    Record,
    List,
    Map,
    /// Gives -1.0, 0.0 or 1.0, or NaN where a NaN decides.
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
    Test(TestCommand),
    Trace(Note),
}

impl Kind {
    /// How many words it takes.
    pub const fn width(self) -> u32 {
        match self {
            Self::Int | Self::Float | Self::Boolean => 1,
            Self::Long | Self::Double | Self::IVec2 | Self::Vec2 => 2,
            Self::IVec3 | Self::Vec3 => 3,
            Self::Quat => 4,
        }
    }
}

impl Outcomes {
    pub const LESS: Self = Self(1);
    pub const EQUAL: Self = Self(2);
    pub const GREATER: Self = Self(4);
    pub const AT_MOST: Self = Self::LESS.or(Self::EQUAL);
    pub const AT_LEAST: Self = Self::GREATER.or(Self::EQUAL);
    /// One of them is NaN.
    pub const UNORDERED: Self = Self(8);

    pub const fn includes(self, outcome: Self) -> bool {
        self.0 & outcome.0 != 0
    }

    const fn or(self, other: Self) -> Self {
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
    /// The word that it sets to a `Float`, if that is all that it does.
    pub fn float_result(&self) -> Option<Word> {
        match *self {
            Self::Set { to, value } => matches!(value, Plain::Float(_)).then_some(to),
            Self::Move { kind, to, .. }
            | Self::LoadAxis { kind, to, .. }
            | Self::Load { kind, to, .. } => (kind == Kind::Float).then_some(to),
            Self::Maths { function, to, .. } => {
                (function.signature().result == Ty::Numeric(Numeric::Float)).then_some(to)
            }
            Self::ScaleInt { to, .. } => Some(to),
            _ => None,
        }
    }

    /// Where it may jump, apart from the targets in a table.
    pub fn target_mut(&mut self) -> Option<&mut Label> {
        match self {
            Self::Jump { target }
            | Self::JumpInt { target, .. }
            | Self::JumpFloat { target, .. }
            | Self::JumpLong { target, .. }
            | Self::JumpDouble { target, .. }
            | Self::JumpFound { target, .. }
            | Self::JumpNull { target, .. }
            | Self::JumpZero { target, .. }
            | Self::JumpVariant { target, .. }
            | Self::JumpEqual { target, .. }
            | Self::JumpDead { target, .. }
            | Self::Select { target, .. }
            | Self::Next { target, .. }
            | Self::NextInclusive { target, .. } => Some(target),
            _ => None,
        }
    }
}

impl fmt::Debug for Outcomes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_negated = self.includes(Self::UNORDERED);
        let ordered = if is_negated { self.opposite() } else { *self };
        out.write_str(if is_negated { "not " } else { "" })?;
        out.write_str(ordered.sign())
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => word.fmt(out),
            Self::Int(number) => number.fmt(out),
            Self::Float(number) => number.fmt(out),
            Self::Boolean(truth) => truth.fmt(out),
        }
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
