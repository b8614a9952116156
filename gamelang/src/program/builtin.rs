//! Operators and built-ins. Where one serves several types, its first argument's type tells which.

use gamelang_builtins::terms::Reading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    /// Of a number or a vector; a fault for the lowest `Int`.
    Negate,
    /// Of a `Boolean`, or of an `Int`'s bits.
    Not,
    IntToFloat,
    /// From `T` to `T?`.
    ToOptional,
    /// Makes null of an optional handle whose entity is gone. The checker puts it under `if let`,
    /// `?.`, `??`, `!`, `== null` and a `match` on such a handle, and lowering wherever else the
    /// difference could show.
    ForgetGone,
    /// Added by lowering. Takes a whole local's value, at its last use on this path.
    Move,
    /// Added by lowering, around a `query` whose list need not be built. The value, or a local that
    /// is given it, is only counted, indexed, searched, picked from, walked, or asked for an end.
    View,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    /// Of numbers, vectors, strings or lists. Like the next three, a fault if an `Int` overflows.
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of `Int`s or `Float`s.
    Remainder,
    /// Of `Int`s, modulo 2³². These three cannot fault.
    WrappingAdd,
    WrappingSubtract,
    WrappingMultiply,
    ShiftLeft,
    ShiftRight,
    /// Of `Int`s, or of `Boolean`s without a short cut.
    BitAnd,
    BitXor,
    BitOr,
    Equal,
    NotEqual,
    /// Of numbers, strings or handles.
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

/// A function, or a method whose receiver is the first argument. No argument is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Pi,
    Tau,
    Dt,
    Tick,
    Time,
    /// `interpolate` and `extrapolate` are written out with [`Builtin::Lerp`].
    Alpha,
    /// In a traced program: the entity that the event at hand is addressed to, even if it is gone.
    Addressee,

    Abs,
    Min,
    Max,
    Clamp,
    Sign,
    Wrap,
    Sqrt,
    Pow,
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Radians,
    Degrees,
    Floor,
    Ceil,
    Round,
    /// `int(x)`.
    Truncate,
    Lerp,
    MoveToward,
    /// Of three `Int`s. Those left out are 0.
    Hash,
    /// From seconds, a `Float`, to `round(seconds * tickRate)` ticks, at least 1.
    SecondsToTicks,
    /// From seconds to the `Int` of a `Period`.
    SecondsToPeriod,
    /// Whether the `Period` in the first `Int` ends in the tick that the second counts.
    IsDue,

    Vec2,
    Vec3,
    Length,
    LengthSquared,
    Normalized,
    Limited,
    Distance,
    Dot,
    Angle,
    Rotated,
    Perp,
    Cross,
    /// `direction.vector()`.
    DirectionVector,

    /// `[value; count]`.
    Repeat,
    /// Of a string, a list or a map.
    Len,
    /// Of a string, a list or a map.
    IsEmpty,
    /// Of a string, a list or a map.
    Contains,
    /// Of a string or a list.
    Slice,
    Chars,
    Split,
    StartsWith,
    IndexOf,
    /// Like `Last`, `Get` and `Pick`, gives one optional even where the elements are optional.
    First,
    Last,
    Get,
    Keys,
    Values,

    /// `random()`.
    Random,
    /// `random(low, high)`.
    RandomBetween,
    RandomInt,
    Chance,
    Pick,

    Alive,
    /// Whether the running machine component's start is still queued for this entity.
    StartQueued,
    Print,

    /// Reads the action with this index in the input table. The one argument is the player.
    Action(usize, Reading),
    MousePosition,
    MouseDelta,
    KeyboardText,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    /// Like `MinBy` and `MaxBy`, its rule gives a `Float`, or anything that could be a map's key.
    SortBy,
    MinBy,
    MaxBy,
    Filter,
    Map,
    Any,
}

/// What only a test may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestCommand {
    /// Takes the number of ticks.
    Step,
    /// Takes the level and the player. `press` and `release` are the levels 1 and 0.
    SetLevel(gamelang_builtins::input::Input),
    /// Takes the player.
    Tap(gamelang_builtins::input::Input),
    TakeFaults,
    SaveAndLoad,
}
