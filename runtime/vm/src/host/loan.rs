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

/// One argument of a call, as the Rust type that its parameter's form names.
pub enum Argument<'a> {
    Shared(&'a dyn Any),
    Exclusive(&'a mut dyn Any),
}

impl<'a> Argument<'a> {
    pub fn read<T: 'static>(&self) -> &T {
        self.any().downcast_ref().expect("the signatures match")
    }

    pub fn write<T: 'static>(self) -> &'a mut T {
        self.any_mut().downcast_mut().expect("the signatures match")
    }

    pub(crate) fn any(&self) -> &dyn Any {
        match self {
            Self::Shared(value) => *value,
            Self::Exclusive(value) => &**value,
        }
    }

    pub(crate) fn any_mut(self) -> &'a mut dyn Any {
        match self {
            Self::Exclusive(value) => value,
            Self::Shared(_) => unreachable!("a `mut` argument is lent to be written"),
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
    pub(super) fn cell(&self) -> Option<Rc<RefCell<dyn Any>>> {
        CONFINED.with_borrow(|all| all.get(&self.0).cloned())
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        // The value is dropped after the table has been let go.
        drop(CONFINED.try_with(|all| all.borrow_mut().remove(&self.0)));
    }
}

/// For a copy that the check at binding does not foresee.
pub(crate) fn needs_clone() -> Cause {
    Cause::Host("this copies a value of an extern type, and its Rust type lacks `Clone`".into())
}
