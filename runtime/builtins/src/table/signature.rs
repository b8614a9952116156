//! The parameters and the result of one overload.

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
}

impl Signature {
    pub fn mutates(&self) -> bool {
        (self.parameters.first()).is_some_and(|it| it.passing == Passing::Mutable)
    }

    /// Whether its last argument becomes an element of the receiver.
    pub fn stores(&self) -> bool {
        let is_element = |it: &Parameter| (it.ty, it.passing) == (Ty::Element, Passing::Owned);
        self.mutates() && self.parameters.last().is_some_and(is_element)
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
        ($($_:ident { $(#[$docs:meta] $name:ident = $of:ident $([$($axes:tt)*])?, tag $tag:literal;)* })*) => {
            markers!($($($name = Ty::Numeric(Numeric::$name);)*)*);
        };
    }

    crate::with_numerics!(numerics);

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
    }

    impl Marker for () {
        const TY: Ty = Ty::Nothing;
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
