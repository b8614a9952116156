//! Values that one side changes while the other keeps them: `mut` arguments and extern fields.
//!
//! The value is moved out, converted, and moved back at the end of the statement. Where both sides
//! have one type, that moves a pointer.

use std::collections::BTreeMap;
use std::mem;
use std::ops::{Deref, DerefMut};

use super::take::Take;
use super::{ProgramType, Same};
use crate::values::SortKey;
use crate::{List, Map, Text};

/// One of the host's fields, as the program's type.
#[inline]
pub fn edit_field<S: Hold<H, Own: Default>, H: Default>(field: &mut H) -> Moved<'_, H, S::Own> {
    Moved::new(field, S::take, S::hold)
}

/// [`edit_field`] with the host's type erased: the fields behind a trait's may each have another.
pub fn edit_boxed<'a, S: Hold<H, Own: Default>, H: Default>(
    field: &'a mut H,
) -> Box<dyn DerefMut<Target = S::Own> + 'a> {
    Box::new(edit_field::<S, H>(field))
}

/// The host's value for the program's.
pub fn hold<S: Hold<H>, H>(own: S::Own) -> H {
    S::hold(own)
}

/// A `mut` argument, which `Edited::lend` gives as the host's type.
#[inline]
pub fn edit<S: Edit<H>, H: ?Sized>(own: &mut S::Own) -> Edited<'_, S, H> {
    Edited(Moved::new(own, S::Holder::hold, S::Holder::take))
}

/// A type whose values the host can keep as an `H`.
#[diagnostic::on_unimplemented(
    message = "an extern's field or `mut` parameter is declared as `{Self}`, but Rust has `{H}`",
    label = "the declaration does not match the Rust item"
)]
pub trait Hold<H>: Take<H> {
    fn hold(own: Self::Own) -> H;
}

/// A type whose values the host can change through a `&mut H`.
#[diagnostic::on_unimplemented(
    message = "an extern's `mut` parameter is declared as `{Self}`, but Rust takes `&mut {H}`",
    label = "the declaration does not match the Rust item"
)]
pub trait Edit<H: ?Sized>: ProgramType<Own: Default> {
    type Held: Default;
    type Holder: Hold<Self::Held, Own = Self::Own>;

    fn lend(held: &mut Self::Held) -> &mut H;
}

pub struct Edited<'a, S: Edit<H>, H: ?Sized>(Moved<'a, S::Own, S::Held>);

/// The value of `home` as another type, until this is dropped.
pub struct Moved<'a, Home, Away: Default> {
    home: &'a mut Home,
    away: Away,
    back: fn(Away) -> Home,
}

impl<S: Edit<H>, H: ?Sized> Edited<'_, S, H> {
    #[inline]
    pub fn lend(&mut self) -> &mut H {
        S::lend(&mut self.0)
    }
}

impl<'a, Home: Default, Away: Default> Moved<'a, Home, Away> {
    #[inline]
    fn new(home: &'a mut Home, there: fn(Home) -> Away, back: fn(Away) -> Home) -> Self {
        let away = there(mem::take(home));
        Self { home, away, back }
    }
}

impl<Home, Away: Default> Deref for Moved<'_, Home, Away> {
    type Target = Away;

    fn deref(&self) -> &Away {
        &self.away
    }
}

impl<Home, Away: Default> DerefMut for Moved<'_, Home, Away> {
    fn deref_mut(&mut self) -> &mut Away {
        &mut self.away
    }
}

impl<Home, Away: Default> Drop for Moved<'_, Home, Away> {
    #[inline]
    fn drop(&mut self) {
        *self.home = (self.back)(mem::take(&mut self.away));
    }
}

impl<S: Hold<H, Own: Default>, H: Default> Edit<H> for S {
    type Held = H;
    type Holder = Self;

    fn lend(held: &mut H) -> &mut H {
        held
    }
}

impl<S: Hold<H, Own: Clone>, H> Edit<[H]> for List<S> {
    type Held = Vec<H>;
    type Holder = Self;

    fn lend(held: &mut Vec<H>) -> &mut [H] {
        held
    }
}

/// One line for each of the host's types.
macro_rules! holds {
    ($([$($parameters:tt)*] $shape:ty: |$name:ident| -> $host:ty $body:block)*) => {$(
        impl<$($parameters)*> Hold<$host> for $shape {
            #[inline]
            fn hold($name: Self::Own) -> $host $body
        }
    )*};
}

holds! {
    [T: 'static] Same<T>: |own| -> T { own }
    [] Text: |own| -> Text { own }
    [] Text: |own| -> String { own.into() }
    [S: Hold<H>, H] Option<S>: |own| -> Option<H> { own.map(S::hold) }
    [S: ProgramType] List<S>: |own| -> List<S::Own> { own }
    [S: Hold<H, Own: Clone>, H] List<S>: |own| -> Vec<H> {
        Vec::from(own).into_iter().map(S::hold).collect()
    }
    [K: ProgramType, V: ProgramType] Map<K, V>: |own| -> Map<K::Own, V::Own> { own }
    [K: Hold<A, Own: SortKey + Ord + Clone>, V: Hold<B, Own: Clone>, A: Ord, B] Map<K, V>:
    |own| -> BTreeMap<A, B> {
        let entries = BTreeMap::from(own).into_iter();
        entries.map(|(key, value)| (K::hold(key), V::hold(value))).collect()
    }
}
