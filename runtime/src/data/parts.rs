//! The fields of a record or a variant.

use std::ops::Deref;

use triomphe::Arc;

use super::Value;

/// Copied on write, as a list is. Their number never changes, so they lie one step nearer.
#[derive(Clone, Debug, Default)]
pub struct Parts(Option<Arc<[Value]>>);

impl Parts {
    /// The fields, to change. They are copied first if they are shared.
    #[inline]
    pub fn make_mut(&mut self) -> &mut [Value] {
        if self.0.as_ref().is_some_and(|it| !it.is_unique()) {
            *self = Self::from(&**self);
        }
        self.unshared().unwrap_or_default()
    }

    /// The fields, if there are some and changing them takes no copy.
    #[inline(always)]
    pub fn unshared(&mut self) -> Option<&mut [Value]> {
        Arc::get_mut(self.0.as_mut()?)
    }
}

impl Deref for Parts {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        self.0.as_deref().unwrap_or_default()
    }
}

/// Always field by field, since a record that holds NaN is not equal to itself.
impl PartialEq for Parts {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl FromIterator<Value> for Parts {
    fn from_iter<I: IntoIterator<Item = Value>>(fields: I) -> Self {
        let fields = fields.into_iter();
        Self((fields.size_hint().1 != Some(0)).then(|| fields.collect()))
    }
}

impl From<&[Value]> for Parts {
    fn from(fields: &[Value]) -> Self {
        fields.iter().cloned().collect()
    }
}

impl From<Vec<Value>> for Parts {
    fn from(fields: Vec<Value>) -> Self {
        fields.into_iter().collect()
    }
}

impl<'a> IntoIterator for &'a Parts {
    type Item = &'a Value;
    type IntoIter = std::slice::Iter<'a, Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
