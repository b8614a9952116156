//! A component's value outside bevy's tables, whose type the code around it need not know.

#![expect(
    unsafe_code,
    reason = "turns write it through a shared world, as they do bevy's own columns"
)]

use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

type Contents = UnsafeCell<dyn Any + Send + Sync>;

pub struct Erased {
    value: Box<Contents>,
    type_id: TypeId,
    copy: fn(&Self) -> Option<Self>,
}

// SAFETY: The value is `Sync`. Whoever writes it through `address` must have exclusive access to
// it.
unsafe impl Sync for Erased {}

/// The memory of a value that someone else is to move out. Dropping it frees that memory alone.
pub(crate) struct Released(Box<ManuallyDrop<Contents>>);

impl Erased {
    pub fn new<T: Any + Send + Sync + Clone>(value: T) -> Self {
        Self {
            copy: |it| it.get::<T>().cloned().map(Self::new),
            ..Self::unique(value)
        }
    }

    /// For a type that may not be `Clone`.
    pub fn unique<T: Any + Send + Sync>(value: T) -> Self {
        Self {
            value: Box::new(UnsafeCell::new(value)),
            type_id: TypeId::of::<T>(),
            copy: |_| None,
        }
    }

    pub(crate) fn copy(&self) -> Option<Self> {
        (self.copy)(self)
    }

    pub(super) fn value_type(&self) -> TypeId {
        self.type_id
    }

    /// It stays valid while the `Erased` moves.
    #[inline]
    pub(crate) fn address<T: Any>(&self) -> Option<NonNull<T>> {
        NonNull::new(self.value.get().cast()).filter(|_| self.type_id == TypeId::of::<T>())
    }

    #[inline]
    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        // SAFETY: `address` checks the type, and nobody who writes through it shares the value.
        Some(unsafe { self.address()?.as_ref() })
    }

    pub(crate) fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.value.get_mut().downcast_mut()
    }

    pub(crate) fn release(self) -> Released {
        // SAFETY: `ManuallyDrop` is transparent.
        Released(unsafe { Box::from_raw(Box::into_raw(self.value) as *mut ManuallyDrop<Contents>) })
    }
}

impl Released {
    pub(crate) fn address(&mut self) -> NonNull<u8> {
        NonNull::from(&mut *self.0).cast()
    }
}
