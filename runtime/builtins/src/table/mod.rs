//! The table of built-ins, which [`with_table`](crate::with_table) holds, as data and as formulas.

mod row;
mod rows;
mod signature;

use std::fmt;

pub use row::{Effect, InLanes, Kind, Row, Work};
pub use signature::{Parameter, Passing, Signature, Ty};

use crate::{Cause, Numeric, Plain, maths};

/// One of a built-in's overloads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Overload {
    pub builtin: Builtin,
    /// Its position in the row.
    pub index: u8,
}

/// The first part for an overload whose keywords are `$wanted fn`, and otherwise the second.
#[macro_export]
macro_rules! if_overload_is {
    (const, [const fn] $yes:block else $no:block) => {
        $yes
    };
    (game, [game fn] $yes:block else $no:block) => {
        $yes
    };
    ($wanted:ident, [$($keyword:ident)+] $yes:block else $no:block) => {
        $no
    };
}

macro_rules! define {
    (|$game:ident, $tick_rate:ident, $dt:ident| $(
        $(#[doc = $docs:literal])+
        $name:ident = $row:expr $(,
            $($keyword:ident)+ ($($parameter:ident: $ty:ty),*) $(-> $result:ty)? { $body:expr }
        )*;
    )*) => {
        /// A row of the table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($(#[doc = $docs])+ $name,)*
        }

        impl Builtin {
            const ALL: &[Self] = &[$(Self::$name),*];

            #[allow(unused_parens, reason = "a missing result becomes `()`")]
            pub fn row(self) -> &'static Row {
                use {row::*, signature::markers::*};
                static ROWS: &[Row] = &[$(Row {
                    docs: concat!($($docs),+).trim_ascii(),
                    signatures: &[$(Signature {
                        parameters: &[$(Parameter {
                            name: stringify!($parameter),
                            ty: <$ty>::TY,
                            passing: <$ty>::PASSING,
                        }),*],
                        result: <($($result)?)>::TY,
                        body: stringify!($body),
                        is_const: if_overload_is!(const, [$($keyword)+] { true } else { false }),
                        uses_game: if_overload_is!(game, [$($keyword)+] { true } else { false }),
                    }),*],
                    ..$row
                }),*];
                &ROWS[self as usize]
            }

            fn try_fold(self, arguments: &[Plain], $tick_rate: i32) -> Result<Option<Plain>, Cause> {
                use crate::numeric::types::*;
                use std::convert::identity as typed;
                use crate::{ivec, quat, vector};
                let $dt = maths::tick_length($tick_rate);
                match self {
                    $(Self::$name => {
                        $(if_overload_is!(const, [$($keyword)+] {
                            if let [$($parameter),*] = *arguments
                                $(&& let Ok($parameter) = <$ty>::try_from($parameter))*
                            {
                                let result $(: $result)? = $body;
                                return Ok(Some(result.into()));
                            }
                        } else {});)*
                    })*
                }
                Ok(None)
            }
        }
    };
}

crate::with_table!(define);

impl Builtin {
    /// Those that programs name in this way, in the table's order.
    pub fn of_kind(kind: Kind) -> impl Iterator<Item = Self> {
        (Self::ALL.iter().copied()).filter(move |it| it.row().kind == kind)
    }

    pub fn named(kind: Kind, name: &str) -> Option<Self> {
        Self::of_kind(kind).find(|it| it.row().name == name)
    }

    /// The function that builds a vector of this type.
    pub fn constructor(vector: Numeric) -> Option<Self> {
        let builds =
            |row: &Row| row.is_constructor && row.signatures[0].result == Ty::Numeric(vector);
        Self::of_kind(Kind::Function).find(|it| builds(it.row()))
    }

    pub fn overloads(self) -> impl DoubleEndedIterator<Item = Overload> + Clone {
        (0..self.row().signatures.len() as u8).map(move |index| Overload {
            builtin: self,
            index,
        })
    }

    pub fn only_overload(self) -> Overload {
        debug_assert_eq!(self.row().signatures.len(), 1, "{self:?}");
        Overload {
            builtin: self,
            index: 0,
        }
    }

    /// What it gives for these arguments, if a `const fn` of its row takes them.
    pub fn fold(self, arguments: &[Plain], tick_rate: i32) -> Option<Result<Plain, Cause>> {
        self.try_fold(arguments, tick_rate).transpose()
    }
}

impl Overload {
    pub fn signature(self) -> &'static Signature {
        &self.builtin.row().signatures[usize::from(self.index)]
    }
}

impl fmt::Debug for Overload {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.builtin.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Generated Rust evaluates an argument where the body names it.
    #[test]
    fn a_quoted_body_names_each_parameter_once_and_in_order() {
        let rows = Builtin::ALL.iter().map(|it| it.row());
        for signature in (rows.filter(|it| it.kind != Kind::Operator)).flat_map(|it| it.signatures)
        {
            let declared = Vec::from_iter(signature.parameters.iter().map(|it| it.name));
            let heads = signature.paths().filter_map(|path| path.split('.').next());
            let named = Vec::from_iter(heads.filter(|it| declared.contains(it)));
            assert_eq!(named, declared, "{}", signature.body);
        }
    }

    #[test]
    fn the_arguments_choose_the_overload_that_folds() {
        let wrap = |a: Plain, b: Plain| Builtin::Wrap.fold(&[a, b], 60);
        assert_eq!(wrap((-1).into(), 8.into()), Some(Ok(7.into())));
        assert_eq!(wrap(2.5.into(), 2.0.into()), Some(Ok(0.5.into())));
        assert_eq!(
            wrap(1.into(), 0.into()),
            Some(Err(Cause::BadWrap(0.into())))
        );
        assert_eq!(wrap(1.into(), 2.0.into()), None);
        assert_eq!(Builtin::Tick.fold(&[], 60), None);
    }
}
