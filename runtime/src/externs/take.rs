//! From what the host's functions return, and its fields hold, to the program's values.

use std::collections::BTreeMap;
use std::fmt::Display;

use gamelang_builtins::Cause;

use super::{ProgramType, Same};
use crate::values::SortKey;
use crate::{List, Map, Text};

/// What a call of the host gives.
pub type Called<T> = Result<T, Cause>;

/// The program's value for what the host's function has returned.
#[inline]
pub fn from_host<S: ProgramType, Kind>(returned: impl Returned<S, Kind>) -> Called<S::Own> {
    returned.into_called()
}

/// The program's value for the host's.
#[inline]
pub fn take<S: Take<H>, H>(host: H) -> S::Own {
    S::take(host)
}

/// What an extern function may return where the program declares the type `S`.
#[diagnostic::on_unimplemented(
    message = "an extern's result is declared as `{S}`, but Rust gives `{Self}`",
    label = "the declaration does not match the Rust item"
)]
pub trait Returned<S: ProgramType, Kind> {
    fn into_called(self) -> Called<S::Own>;
}

pub struct Plain;
pub struct Fallible;

impl<S: Take<H>, H> Returned<S, Plain> for H {
    #[inline]
    fn into_called(self) -> Called<S::Own> {
        Ok(S::take(self))
    }
}

impl<S: Take<H>, H, E: Display> Returned<S, Fallible> for Result<H, E> {
    #[inline]
    fn into_called(self) -> Called<S::Own> {
        self.map(S::take)
            .map_err(|error| Cause::Host(error.to_string().into()))
    }
}

/// A type whose values can be made from an `H`.
#[diagnostic::on_unimplemented(
    message = "an extern is declared to give `{Self}`, but Rust gives `{H}`",
    label = "the declaration does not match the Rust item"
)]
pub trait Take<H>: ProgramType {
    fn take(host: H) -> Self::Own;
}

/// One line for each of the host's types.
macro_rules! takes {
    ($([$($parameters:tt)*] $shape:ty: |$name:ident: $host:ty| $own:expr;)*) => {$(
        impl<$($parameters)*> Take<$host> for $shape {
            #[inline]
            fn take($name: $host) -> Self::Own {
                $own
            }
        }
    )*};
}

pub(super) use takes;

takes! {
    [T: 'static] Same<T>: |host: T| host;
    [T: Clone + 'static] Same<T>: |host: &T| host.clone();

    [] Text: |host: Text| host;
    [] Text: |host: &Text| host.clone();
    [] Text: |host: String| host.into();
    [] Text: |host: &String| host.as_str().into();
    [] Text: |host: &str| host.into();
    [] Text: |host: &&str| (*host).into();

    [S: Take<H>, H] Option<S>: |host: Option<H>| host.map(S::take);
    ['a, S: Take<&'a H>, H] Option<S>: |host: &'a Option<H>| host.as_ref().map(S::take);

    [S: ProgramType] List<S>: |host: List<S::Own>| host;
    [S: ProgramType] List<S>: |host: &List<S::Own>| host.clone();
    [S: Take<H>, H] List<S>: |host: Vec<H>| host.into_iter().map(S::take).collect();
    [S: Take<H>, H, const N: usize] List<S>: |host: [H; N]| host.map(S::take).into();
    ['a, S: Take<&'a H>, H] List<S>: |host: &'a Vec<H>| host.iter().map(S::take).collect();
    ['a, S: Take<&'a H>, H] List<S>: |host: &'a [H]| host.iter().map(S::take).collect();

    [K: ProgramType, V: ProgramType] Map<K, V>: |host: Map<K::Own, V::Own>| host;
    [K: ProgramType, V: ProgramType] Map<K, V>: |host: &Map<K::Own, V::Own>| host.clone();
    [K: Take<A, Own: SortKey>, V: Take<B>, A, B] Map<K, V>: |host: BTreeMap<A, B>|
        entries::<K, V, _, _>(host);
    ['a, K: Take<&'a A, Own: SortKey>, V: Take<&'a B>, A, B] Map<K, V>: |host: &'a BTreeMap<A, B>|
        entries::<K, V, _, _>(host);
}

fn entries<K: Take<A, Own: SortKey>, V: Take<B>, A, B>(
    host: impl IntoIterator<Item = (A, B)>,
) -> Map<K::Own, V::Own> {
    (host.into_iter())
        .map(|(key, value)| (K::take(key), V::take(value)))
        .collect()
}
