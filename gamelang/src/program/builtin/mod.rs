//! Operators and built-ins. Where one serves several types, its arguments' types tell which.

pub mod forms;

pub use gamelang_builtins::Builtin;
use gamelang_builtins::Overload;
use gamelang_builtins::table::Ty;

use super::Type;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    /// Of numbers, vectors, strings or lists. Like the next three, a fault if an `Int` overflows.
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of numbers, or of integer vectors.
    Remainder,
    /// Of whole numbers, modulo their width. These three cannot fault.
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

impl Unary {
    /// The row that defines it, unless it only changes how a value is held.
    pub fn builtin(self) -> Option<Builtin> {
        match self {
            Self::Negate => Some(Builtin::Negate),
            Self::Not => Some(Builtin::Not),
            Self::IntToFloat => Some(Builtin::ToFloat),
            Self::ForgetGone => Some(Builtin::ForgetGone),
            Self::ToOptional | Self::Move | Self::View => None,
        }
    }
}

impl Binary {
    const ROWS: [(Self, Builtin); 13] = [
        (Self::Add, Builtin::Add),
        (Self::Subtract, Builtin::Subtract),
        (Self::Multiply, Builtin::Multiply),
        (Self::Divide, Builtin::Divide),
        (Self::Remainder, Builtin::Remainder),
        (Self::WrappingAdd, Builtin::WrappingAdd),
        (Self::WrappingSubtract, Builtin::WrappingSubtract),
        (Self::WrappingMultiply, Builtin::WrappingMultiply),
        (Self::ShiftLeft, Builtin::ShiftLeft),
        (Self::ShiftRight, Builtin::ShiftRight),
        (Self::BitAnd, Builtin::BitAnd),
        (Self::BitXor, Builtin::BitXor),
        (Self::BitOr, Builtin::BitOr),
    ];

    /// The row that defines it, unless it is a comparison or a short cut.
    pub fn builtin(self) -> Option<Builtin> {
        Self::ROWS.iter().find(|it| it.0 == self).map(|it| it.1)
    }

    pub fn defined_by(builtin: Builtin) -> Option<Self> {
        Self::ROWS.iter().find(|it| it.1 == builtin).map(|it| it.0)
    }
}

impl Type {
    /// Whether a parameter of a built-in takes it with no conversion. Any enum passes for `Direction`.
    pub fn fits(&self, parameter: Ty) -> bool {
        match (self, parameter) {
            (Self::Optional(own), Ty::Optional(wanted)) | (Self::List(own), Ty::List(wanted)) => {
                own.fits(*wanted)
            }
            (Self::Never, _) | (_, Ty::Element | Ty::Key) => true,
            (_, Ty::Numeric(wanted)) => self.numeric() == Some(wanted),
            (Self::Boolean, Ty::Boolean)
            | (Self::String, Ty::String)
            | (Self::Entity(_), Ty::Entity)
            | (Self::Enum(_), Ty::Direction | Ty::Variant)
            | (Self::Int, Ty::Action) => true,
            (Self::Map(..), Ty::Map | Ty::Set) => self.is_set() == (parameter == Ty::Set),
            _ => false,
        }
    }
}

/// The overload that takes arguments of these types as they are.
pub fn find_overload(builtin: Builtin, arguments: &[&Type]) -> Option<Overload> {
    builtin.overloads().find(|overload| {
        let parameters = overload.signature().parameters;
        let mut pairs = arguments.iter().zip(parameters);
        parameters.len() == arguments.len() && pairs.all(|(ty, parameter)| ty.fits(parameter.ty))
    })
}

/// The overload that the checker or lowering chose for a call.
pub fn overload<'t>(builtin: Builtin, arguments: impl IntoIterator<Item = &'t Type>) -> Overload {
    let arguments = Vec::from_iter(arguments);
    find_overload(builtin, &arguments)
        .unwrap_or_else(|| unreachable!("{builtin:?} does not take {arguments:?}"))
}
