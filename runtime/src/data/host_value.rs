//! A value of one of the host's types, inside a plain value.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// A copy of a value of an extern type.
#[derive(Clone)]
pub struct HostValue(Arc<dyn Any + Send + Sync>);

impl HostValue {
    pub fn new<T: Send + Sync + 'static>(value: T) -> Self {
        Self(Arc::new(value))
    }

    pub fn get(&self) -> &dyn Any {
        &*self.0
    }

    /// `None` if another copy shares it.
    pub fn get_mut(&mut self) -> Option<&mut dyn Any> {
        Some(Arc::get_mut(&mut self.0)?)
    }
}

/// Two are equal only if they are one copy: the host's type need not have an `==`.
impl PartialEq for HostValue {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for HostValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("extern")
    }
}
