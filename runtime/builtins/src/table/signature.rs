//! The parameters and the result of one overload.

use std::fmt;

use crate::Numeric;

#[derive(Debug)]
pub struct Signature {
    pub parameters: &'static [Parameter],
    pub result: Ty,
    /// The Rust expression that defines it.
    pub body: &'static str,
    pub is_const: bool,
    pub uses_game: bool,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub ty: Ty,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Owned,
    Borrowed,
    /// A string, as Rust's `&str`.
    Str,
    /// The argument is a place, which the built-in changes.
    Mutable,
}

/// A type in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Nothing,
    Boolean,
    Numeric(Numeric),
    String,
    Entity,
    Direction,
    /// An `Int` that is a position in the table of input.
    Action,
    /// Any type. Where the first argument is a list or a map, that of its elements.
    Element,
    /// That of the first argument's keys.
    Key,
    Optional(&'static Ty),
    List(&'static Ty),
    /// From keys to elements.
    Map,
    /// Of keys.
    Set,
    /// An enum without fields, as its variant's position.
    Variant,
}

impl Signature {
    pub fn faults(&self) -> bool {
        self.body.contains('?')
    }

    /// Whether the body calls a method of the parameter.
    pub fn is_receiver(&self, parameter: &Parameter) -> bool {
        (self.paths()).any(|path| {
            path.split_once('.')
                .is_some_and(|it| it.0 == parameter.name)
        })
    }

    /// The body's words, with dots and colons counted as letters.
    pub(super) fn paths(&self) -> impl Iterator<Item = &'static str> {
        (self.body).split(|it: char| !it.is_alphanumeric() && !"_.:".contains(it))
    }

    pub fn mutates(&self) -> bool {
        (self.parameters.first()).is_some_and(|it| it.passing == Passing::Mutable)
    }

    /// Whether its last argument becomes an element of the receiver.
    pub fn stores(&self) -> bool {
        let is_element = |it: &Parameter| (it.ty, it.passing) == (Ty::Element, Passing::Owned);
        self.mutates() && self.parameters.last().is_some_and(is_element)
    }
}

/// `(a: Int, b: Int) -> Int`.
impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self
            .parameters
            .iter()
            .map(|it| format!("{}: {}", it.name, it.ty));
        write!(out, "({})", Vec::from_iter(parameters).join(", "))?;
        match self.result {
            Ty::Nothing => Ok(()),
            result => write!(out, " -> {result}"),
        }
    }
}

/// As a program would write it.
impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numeric(numeric) => out.write_str(numeric.entry().name),
            Self::Element => out.write_str("T"),
            Self::Key => out.write_str("K"),
            Self::Optional(held) => write!(out, "{held}?"),
            Self::List(element) => write!(out, "List[{element}]"),
            Self::Map => out.write_str("Map[K, T]"),
            Self::Set => out.write_str("Set[K]"),
            named => write!(out, "{named:?}"),
        }
    }
}

/// The names of types that rows use, as Rust types that only know their [`Ty`].
pub(super) mod markers {
    use super::{Numeric, Passing, Ty};

    pub trait Marker {
        const TY: Ty;
        const PASSING: Passing = Passing::Owned;
    }

    macro_rules! markers {
        ($($name:ident $(<$($parameter:ident),*>)? = $ty:expr;)*) => {$(
            pub struct $name $(<$($parameter),*>(std::marker::PhantomData<($($parameter,)*)>))?;

            impl $(<$($parameter: Marker),*>)? Marker for $name $(<$($parameter),*>)? {
                const TY: Ty = $ty;
            }
        )*};
    }

    macro_rules! numerics {
        ($([$($name:ident)*])*) => { markers!($($($name = Ty::Numeric(Numeric::$name);)*)*); };
    }

    crate::with_numeric_names!(numerics);

    markers! {
        Boolean = Ty::Boolean;
        String = Ty::String;
        Entity = Ty::Entity;
        Direction = Ty::Direction;
        Action = Ty::Action;
        T = Ty::Element;
        K = Ty::Key;
        Option<A> = Ty::Optional(&A::TY);
        List<A> = Ty::List(&A::TY);
        Map<A, B> = Ty::Map;
        Set<A> = Ty::Set;
        Variant = Ty::Variant;
    }

    impl Marker for () {
        const TY: Ty = Ty::Nothing;
    }

    impl Marker for &str {
        const TY: Ty = Ty::String;
        const PASSING: Passing = Passing::Str;
    }

    impl<A: Marker> Marker for &A {
        const TY: Ty = A::TY;
        const PASSING: Passing = Passing::Borrowed;
    }

    impl<A: Marker> Marker for &mut A {
        const TY: Ty = A::TY;
        const PASSING: Passing = Passing::Mutable;
    }
}
