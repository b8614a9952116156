//! What holds the fields of a record or a variant.

use std::ops::Deref;

use triomphe::Arc;

/// Copied on write, as a list is. Its length never changes, which saves an indirection.
#[derive(Clone, Debug, Default)]
pub struct SharedSlice<T>(Option<Arc<[T]>>);

impl<T: Clone> SharedSlice<T> {
    /// The fields, to change. They are copied first if they are shared.
    #[inline]
    pub fn make_mut(&mut self) -> &mut [T] {
        if self.0.as_ref().is_some_and(|it| !it.is_unique()) {
            *self = Self::from(&**self);
        }
        self.unshared().unwrap_or_default()
    }

    /// One field, in fewer machine instructions than by way of the slice.
    #[inline(always)]
    pub fn field(&self, position: usize) -> Option<&T> {
        match &self.0 {
            Some(fields) if position < fields.len() => Some(&fields[position]),
            _ => None,
        }
    }

    /// The same to change, if that takes no copy.
    #[inline(always)]
    pub fn field_mut(&mut self, position: usize) -> Option<&mut T> {
        self.unshared()?.get_mut(position)
    }

    /// The fields, if there are some and changing them takes no copy.
    #[inline(always)]
    fn unshared(&mut self) -> Option<&mut [T]> {
        Arc::get_mut(self.0.as_mut()?)
    }
}

impl<T> Deref for SharedSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.0.as_deref().unwrap_or_default()
    }
}

/// Always field by field, since a record that holds NaN is not equal to itself.
impl<T: PartialEq> PartialEq for SharedSlice<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T> FromIterator<T> for SharedSlice<T> {
    fn from_iter<I: IntoIterator<Item = T>>(fields: I) -> Self {
        let fields = fields.into_iter();
        Self((fields.size_hint().1 != Some(0)).then(|| fields.collect()))
    }
}

impl<T: Clone> From<&[T]> for SharedSlice<T> {
    fn from(fields: &[T]) -> Self {
        fields.iter().cloned().collect()
    }
}

impl<T> From<Vec<T>> for SharedSlice<T> {
    fn from(fields: Vec<T>) -> Self {
        fields.into_iter().collect()
    }
}

impl<'a, T> IntoIterator for &'a SharedSlice<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
