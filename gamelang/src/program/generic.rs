//! What stands only in a generic declaration. The checker replaces all of it, in a copy for each use.

use super::checked::*;
use crate::source::Span;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct TypeParameter {
    pub name: String,
    pub span: Span,
    pub bounds: Vec<Bound>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    Ordered,
    Key,
    Number,
    Blend,
}

/// An expression whose meaning depends on a type parameter or on a rule.
#[derive(Clone, Debug)]
pub enum Generic {
    /// `rules` has one for each parameter that is a rule, and `arguments` one for each other.
    Call {
        function: Callable,
        arguments: Vec<(usize, Argument)>,
        rules: Vec<(usize, RuleArgument)>,
    },
    /// The `start` of such a call, with the entity after `for`.
    Start(Expr, Option<Expr>),
    /// A call of the rule in this parameter.
    Apply(LocalId, Vec<Expr>),
    /// A built-in function, whose overload is not known yet.
    Builtin(Builtin, Vec<Expr>),
    /// An `Int`, as a number of this expression's type.
    Widen(Expr),
}

/// A generic function, and a type for each of its type parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Callable {
    pub template: FunctionId,
    pub types: Vec<Type>,
}

#[derive(Clone, Debug)]
pub enum RuleArgument {
    /// The parameters and the body, which share the locals of the code around them.
    Written(Vec<LocalId>, Expr),
    /// A parameter of the caller, which has the very type that is wanted.
    Passed(LocalId),
}

impl Bound {
    pub const ALL: [Self; 4] = [Self::Ordered, Self::Key, Self::Number, Self::Blend];

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    /// The types that meet it.
    pub fn description(self) -> &'static str {
        match self {
            Self::Ordered => "a number, a key, or a tuple of these",
            Self::Key => "a type that can be a map's key",
            Self::Number => "`Int`, `Long`, `Float` or `Double`",
            Self::Blend => "a type that `lerp` and `moveToward` take",
        }
    }
}

impl Type {
    /// Whether it is a type parameter of which the bound is known.
    pub fn is_bound_by(&self, bound: Bound) -> bool {
        let implies = |own: &Bound| {
            *own == bound || bound == Bound::Ordered && matches!(own, Bound::Key | Bound::Number)
        };
        matches!(self, Self::Parameter(parameter) if parameter.bounds.iter().any(implies))
    }
}
