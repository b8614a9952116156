//! Double buffering: what a component was when the tick began.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bevy_ecs::component::{Component, ComponentCloneBehavior, Mutable, StorageType};

use super::program::{Program, Stored};
use crate::world::{Components, Erased, Source};

/// The value that the component `T` had at the start of this tick, in a column of its own.
///
/// A generated module has the alias `Previous<T>`, so a host queries
/// `(&Position, &Previous<Position>)` and draws between the two by
/// [`Game::alpha`](crate::Game::alpha).
#[repr(transparent)]
pub struct Previous<T: KeepsPrevious<P>, P: Program>(pub T, PhantomData<fn() -> P>);

/// A component of the program `P` whose previous value is kept. Only generated code implements
/// this trait.
#[diagnostic::on_unimplemented(
    message = "the game keeps no previous value of `{Self}`",
    label = "this needs the previous value",
    note = "write `@previous` before the component's declaration in its .gl file"
)]
pub trait KeepsPrevious<P: Program>: Stored<P> + Clone {
    #[doc(hidden)]
    const PREVIOUS_COLUMN: usize;
}

impl<T: KeepsPrevious<P>, P: Program> Previous<T, P> {
    pub(crate) fn new(value: T) -> Self {
        Self(value, PhantomData)
    }

    /// A component and its first previous value, to spawn or add together.
    #[doc(hidden)]
    #[inline]
    pub fn with(value: T) -> (T, Self) {
        (value.clone(), Self::new(value))
    }
}

impl<T: KeepsPrevious<P>, P: Program> Component for Previous<T, P> {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

impl<T: KeepsPrevious<P>, P: Program> Stored<P> for Previous<T, P> {
    const COLUMN: usize = T::PREVIOUS_COLUMN;
    const NAME: &'static str = T::NAME;
}

impl<T: KeepsPrevious<P>, P: Program> Components<P> for Previous<T, P> {
    const HAS_PACKED: bool = T::MAY_BE_PACKED;

    fn columns(visit: &mut impl FnMut(usize)) {
        visit(T::PREVIOUS_COLUMN);
    }

    fn erase(self, take: &mut impl FnMut(usize, Erased)) {
        take(T::PREVIOUS_COLUMN, Erased::new(self));
    }

    fn copies(source: &Source<'_>) -> impl Iterator<Item = Self> {
        source.values(T::PREVIOUS_COLUMN)
    }
}

impl<T: KeepsPrevious<P>, P: Program> Deref for Previous<T, P> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: KeepsPrevious<P>, P: Program> DerefMut for Previous<T, P> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: KeepsPrevious<P> + fmt::Debug, P: Program> fmt::Debug for Previous<T, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Previous").field(&self.0).finish()
    }
}

impl<T: KeepsPrevious<P> + Copy, P: Program> Copy for Previous<T, P> {}

impl<T: KeepsPrevious<P>, P: Program> Clone for Previous<T, P> {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}
