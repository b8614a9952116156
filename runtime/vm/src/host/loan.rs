//! Borrowing the host's values where they lie.
//!
//! A value that is `Clone`, `Send` and `Sync` sits in a [`HostValue`], and is copied on write. Any
//! other is confined to its thread, and the VM's value is a [`Loan`] that leads to it. Reading one
//! that is not `Clone` out of a field or the world gives a loan too, where native code borrows.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gamelang_runtime::__private::{HostValue, Value};
use gamelang_runtime::{Cause, EntityId};

use super::Boxed;
use super::glue::Argument;
use crate::{Context, Script};

thread_local! {
    /// Each holds an `Option` of its type, which is empty once the value has moved on.
    static CONFINED: RefCell<HashMap<u64, Rc<RefCell<dyn Any>>>> = RefCell::default();
}

/// The way to one of the host's values.
#[derive(Clone)]
pub(crate) struct Loan {
    pub(crate) base: Base,
    pub(crate) hops: Vec<Hop>,
}

#[derive(Clone)]
pub(crate) enum Base {
    Resource(usize),
    Column(usize, Option<EntityId>),
    Shared(HostValue),
    Confined(Arc<Ticket>),
}

/// From a value to a field of it, or into an optional.
#[derive(Clone, Copy)]
pub struct Hop {
    pub get: fn(&dyn Any) -> Option<&dyn Any>,
    pub get_mut: fn(&mut dyn Any) -> Option<&mut dyn Any>,
    pub is_unwrap: bool,
}

/// Keeps a confined value alive.
pub(crate) struct Ticket(u64);

/// What one argument is borrowed from.
pub(crate) enum Source {
    Temporary(Boxed),
    Read(Loan),
    Written(Loan),
}

/// What is left to lend of the game.
pub(crate) enum Lender<'a, 'g> {
    Whole(&'a mut Context<'g>),
    Shared(&'a Context<'g>),
    Spent,
}

impl Lender<'_, '_> {
    /// Once something in the world has been lent to read, nothing there can be lent to write.
    fn shared_for(self, base: &Base) -> Self {
        match (self, base) {
            (Self::Whole(game), Base::Resource(_) | Base::Column(..)) => Self::Shared(game),
            (lender, _) => lender,
        }
    }
}

impl Hop {
    pub(super) fn unwrap<T: 'static>() -> Self {
        Self {
            get: |it| Some(it.downcast_ref::<Option<T>>()?.as_ref()?),
            get_mut: |it| Some(it.downcast_mut::<Option<T>>()?.as_mut()?),
            is_unwrap: true,
        }
    }
}

impl Loan {
    pub(crate) fn at(base: Base) -> Self {
        let hops = Vec::new();
        Self { base, hops }
    }

    pub(crate) fn of(value: HostValue) -> Self {
        let loan = value.get().downcast_ref::<Self>().cloned();
        loan.unwrap_or_else(|| Self::at(Base::Shared(value)))
    }

    pub(crate) fn into_value(self) -> Value {
        Value::Host(HostValue::new(self))
    }

    pub(super) fn confine<T: 'static>(value: T) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        CONFINED.with_borrow_mut(|all| all.insert(number, Rc::new(RefCell::new(Some(value)))));
        Self {
            base: Base::Confined(Arc::new(Ticket(number))),
            hops: vec![Hop::unwrap::<T>()],
        }
    }

    /// A clone of a whole confined value, or else the value itself.
    pub(super) fn withdraw<T: 'static>(&self, clone: Option<fn(&T) -> T>) -> Option<T> {
        let (Base::Confined(ticket), [_]) = (&self.base, &self.hops[..]) else {
            return None;
        };
        let cell = ticket.cell()?;
        let mut held = cell.try_borrow_mut().ok()?;
        let held = held.downcast_mut::<Option<T>>()?;
        match clone {
            Some(clone) => held.as_ref().map(clone),
            None => held.take(),
        }
    }
}

impl Ticket {
    fn cell(&self) -> Option<Rc<RefCell<dyn Any>>> {
        CONFINED.with_borrow(|all| all.get(&self.0).cloned())
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        // The value is dropped after the table has been let go.
        drop(CONFINED.try_with(|all| all.borrow_mut().remove(&self.0)));
    }
}

impl Script {
    /// Borrows each of the sources, after those in `lent`, and gives them all to `work`.
    pub(crate) fn lend<'a, T>(
        &self,
        sources: &'a mut [Source],
        game: Lender<'a, '_>,
        lent: Vec<Argument<'a>>,
        work: impl FnOnce(Vec<Argument<'_>>) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let Some((source, rest)) = sources.split_first_mut() else {
            return work(lent);
        };
        let (cell, reading, mut writing);
        let (argument, game) = match source {
            Source::Temporary(value) => (Argument::Exclusive(&mut **value), game),
            Source::Read(Loan { base, hops }) => {
                let (root, game): (&dyn Any, _) = match (&*base, game.shared_for(base)) {
                    (Base::Shared(value), game) => (value.get(), game),
                    (Base::Confined(ticket), game) => {
                        cell = ticket.cell().ok_or_else(needs_clone)?;
                        reading = cell.try_borrow().map_err(|_| needs_clone())?;
                        (&*reading, game)
                    }
                    (_, Lender::Shared(game)) => (self.in_world(base, game)?, Lender::Shared(game)),
                    _ => return Err(needs_clone()),
                };
                let end = hops.iter().try_fold(root, |from, hop| (hop.get)(from));
                (Argument::Shared(end.ok_or(Cause::Null)?), game)
            }
            Source::Written(Loan { base, hops }) => {
                let (root, game): (&mut dyn Any, _) = match (base, game) {
                    (Base::Shared(value), game) => (value.get_mut().ok_or_else(needs_clone)?, game),
                    (Base::Confined(ticket), game) => {
                        cell = ticket.cell().ok_or_else(needs_clone)?;
                        writing = cell.try_borrow_mut().map_err(|_| needs_clone())?;
                        (&mut *writing, game)
                    }
                    (base, Lender::Whole(game)) => (self.in_world_mut(base, game)?, Lender::Spent),
                    _ => return Err(needs_clone()),
                };
                let end = hops.iter().try_fold(root, |from, hop| (hop.get_mut)(from));
                (Argument::Exclusive(end.ok_or(Cause::Null)?), game)
            }
        };
        let mut lent: Vec<Argument<'_>> = lent;
        lent.push(argument);
        self.lend(rest, game, lent, work)
    }

    /// Borrows one value to read.
    pub(crate) fn look_at<T>(
        &self,
        loan: Loan,
        game: Lender<'_, '_>,
        work: impl FnOnce(&dyn Any) -> T,
    ) -> Result<T, Cause> {
        let work = |lent: Vec<Argument<'_>>| Ok(work(lent[0].any()));
        self.lend(&mut [Source::Read(loan)], game, Vec::new(), work)
    }

    fn in_world<'a>(&self, base: &Base, game: &'a Context<'_>) -> Result<&'a dyn Any, Cause> {
        let found = match *base {
            Base::Resource(resource) => self.hosted_global(resource).and_then(|it| (it.get)(game)),
            Base::Column(column, Some(entity)) => {
                (self.hosted_column(column)).and_then(|it| (it.get)(game, entity))
            }
            _ => None,
        };
        found.ok_or_else(|| self.missing(base))
    }

    fn in_world_mut<'a>(
        &self,
        base: &Base,
        game: &'a mut Context<'_>,
    ) -> Result<&'a mut dyn Any, Cause> {
        let found = match *base {
            Base::Resource(resource) => {
                (self.hosted_global(resource)).and_then(|it| (it.get_mut)(game))
            }
            Base::Column(column, Some(entity)) => {
                (self.hosted_column(column)).and_then(|it| (it.get_mut)(game, entity))
            }
            _ => None,
        };
        found.ok_or_else(|| self.missing(base))
    }

    fn missing(&self, base: &Base) -> Cause {
        match *base {
            Base::Resource(resource) => {
                Cause::MissingResource(self.module.resources[resource].name.clone().into())
            }
            Base::Column(column, _) => {
                Cause::MissingComponent(self.module.components[column / 2].name.clone().into())
            }
            Base::Shared(_) | Base::Confined(_) => unreachable!("it is not in the world"),
        }
    }
}

/// For a copy that the check at binding does not foresee.
pub(crate) fn needs_clone() -> Cause {
    Cause::Host("this copies a value of an extern type, and its Rust type lacks `Clone`".into())
}
