//! `List[T]`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::hint::cold_path;
use std::ops::{Deref, Range};

use gamelang_builtins::{Cause, random};
use triomphe::Arc;

use super::{check_length, check_slice, to_int, unshared};

/// A list that is copied on write. It reads as a slice, and [`make_mut`](Self::make_mut) gives a
/// `Vec` to change.
pub struct List<T>(Option<Arc<Vec<T>>>);

/// Clones of a list's elements, as they were when the walk began.
#[derive(Clone, Debug)]
pub struct Values<T> {
    list: List<T>,
    remaining: Range<usize>,
}

impl<T> List<T> {
    /// An empty list.
    pub const fn new() -> Self {
        Self(None)
    }

    /// The elements.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        self.0.as_ref().map_or(&[], |elements| elements)
    }

    /// Removes all elements.
    pub fn clear(&mut self) {
        match self.0.as_mut().and_then(Arc::get_mut) {
            // A list that is refilled in each tick keeps its allocation.
            Some(elements) => elements.clear(),
            None => self.0 = None,
        }
    }

    #[inline]
    fn into_values(self) -> Values<T> {
        Values {
            remaining: 0..self.len(),
            list: self,
        }
    }
}

impl<T: Clone> List<T> {
    /// The elements, to change freely. They are copied first if another list shares them.
    #[inline(always)]
    pub fn make_mut(&mut self) -> &mut Vec<T> {
        #[cold]
        #[inline(never)]
        fn empty<T>() -> Arc<Vec<T>> {
            Arc::new(Vec::new())
        }

        unshared(self.0.get_or_insert_with(empty))
    }

    /// Removes the last element, and gives it.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        unshared(self.0.as_mut()?).pop()
    }
}

/// What programs call.
#[doc(hidden)]
impl<T> List<T> {
    /// `list.len()`.
    #[inline]
    pub fn count(&self) -> i32 {
        to_int(self.len())
    }

    /// `list[index]`, to read.
    #[inline]
    pub fn item(&self, index: i32) -> Result<&T, Cause> {
        Ok(&self[position(index, self.len(), self)?])
    }

    /// The elements, if there are some and changing them takes no copy.
    #[inline(always)]
    pub fn unshared(&mut self) -> Option<&mut Vec<T>> {
        Arc::get_mut(self.0.as_mut()?)
    }

    /// `list.indexOf(value)`: the first position that holds it.
    pub fn index_of(&self, value: &T) -> Option<i32>
    where
        T: PartialEq,
    {
        self.iter().position(|element| element == value).map(to_int)
    }

    /// Walks the list as it is now, without borrowing it.
    #[inline]
    pub fn values(&self) -> Values<T> {
        self.clone().into_values()
    }
}

/// The index, if it is below `bound`.
#[inline]
fn position<T>(index: i32, bound: usize, elements: &[T]) -> Result<usize, Cause> {
    // A negative index becomes one that no list reaches.
    let position = index as usize;
    if position >= bound {
        cold_path();
        let length = to_int(elements.len());
        return Err(Cause::BadIndex { index, length });
    }
    Ok(position)
}

#[doc(hidden)]
impl<T: Clone> List<T> {
    /// A list of these elements.
    pub fn of<const N: usize>(elements: [T; N]) -> Self {
        Self::from(elements)
    }

    /// `[value; length]`.
    pub fn filled(value: T, length: i32) -> Result<Self, Cause> {
        let size = usize::try_from(length).map_err(|_| Cause::BadLength(length))?;
        check_length(size)?;
        Ok(vec![value; size].into())
    }

    /// `list[index]`, to write.
    #[inline(always)]
    pub fn item_mut(&mut self, index: i32) -> Result<&mut T, Cause> {
        let elements = self.make_mut();
        let position = position(index, elements.len(), elements)?;
        Ok(&mut elements[position])
    }

    /// `list.push(value)`.
    #[inline(always)]
    pub fn push(&mut self, value: T) -> Result<(), Cause> {
        let elements = self.make_mut();
        check_length(elements.len() + 1)?;
        elements.push(value);
        Ok(())
    }

    /// `list.insert(index, value)`, where `index` may be the length.
    pub fn insert(&mut self, index: i32, value: T) -> Result<(), Cause> {
        let position = position(index, self.len() + 1, self)?;
        check_length(self.len() + 1)?;
        self.make_mut().insert(position, value);
        Ok(())
    }

    /// `list.removeAt(index)`, which gives what it removed.
    pub fn remove_at(&mut self, index: i32) -> Result<T, Cause> {
        let position = position(index, self.len(), self)?;
        Ok(self.make_mut().remove(position))
    }

    /// `list += other`.
    pub fn append(&mut self, other: &[T]) -> Result<(), Cause> {
        if !other.is_empty() {
            check_length(self.len() + other.len())?;
            self.make_mut().extend_from_slice(other);
        }
        Ok(())
    }

    /// `list + other`.
    pub fn plus(&self, other: &[T]) -> Result<Self, Cause> {
        check_length(self.len() + other.len())?;
        Ok([self.as_slice(), other].concat().into())
    }

    /// `list.slice(start, end)`, which leaves out `end`.
    pub fn slice(&self, start: i32, end: i32) -> Result<Self, Cause> {
        Ok(self[check_slice(start, end, self.count())?].into())
    }

    /// `list.swap(i, j)`.
    #[inline]
    pub fn swap_at(&mut self, i: i32, j: i32) -> Result<(), Cause> {
        let elements = self.make_mut();
        let i = position(i, elements.len(), elements)?;
        let j = position(j, elements.len(), elements)?;
        elements.swap(i, j);
        Ok(())
    }

    /// `list.reverse()`.
    pub fn reverse(&mut self) {
        if self.len() > 1 {
            self.make_mut().reverse();
        }
    }

    /// `list.pick()`. It draws once, or not at all from an empty list.
    pub fn pick(&self, draw: impl FnOnce() -> u64) -> Option<T> {
        (!self.is_empty()).then(|| self[random::index(draw(), self.len())].clone())
    }

    /// `list.shuffle()`: from the last element down to the second, each swaps with one that is
    /// drawn from those up to and including itself.
    pub fn shuffle(&mut self, mut draw: impl FnMut() -> u64) {
        if self.len() > 1 {
            let elements = self.make_mut();
            for last in (1..elements.len()).rev() {
                elements.swap(last, random::index(draw(), last + 1));
            }
        }
    }
}

impl<T> Clone for List<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T> AsRef<[T]> for List<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(out)
    }
}

/// Always element by element, since a list that holds NaN is not equal to itself.
impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl<T: PartialEq<U>, U, const N: usize> PartialEq<[U; N]> for List<T> {
    fn eq(&self, other: &[U; N]) -> bool {
        self.as_slice() == other
    }
}

impl<T: Eq> Eq for List<T> {}

impl<T: Hash> Hash for List<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_slice().hash(state);
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(elements: Vec<T>) -> Self {
        Self((!elements.is_empty()).then(|| Arc::new(elements)))
    }
}

impl<T, const N: usize> From<[T; N]> for List<T> {
    fn from(elements: [T; N]) -> Self {
        Vec::from(elements).into()
    }
}

impl<T: Clone> From<&[T]> for List<T> {
    fn from(elements: &[T]) -> Self {
        elements.to_vec().into()
    }
}

impl<T: Clone> From<List<T>> for Vec<T> {
    fn from(list: List<T>) -> Self {
        list.0.map(Arc::unwrap_or_clone).unwrap_or_default()
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Vec::from_iter(elements).into()
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Clone> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = Values<T>;

    #[inline]
    fn into_iter(self) -> Values<T> {
        self.into_values()
    }
}

impl<T: Clone> Iterator for Values<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.list.get(self.remaining.next()?).cloned()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.remaining.size_hint()
    }
}

impl<T: Clone> ExactSizeIterator for Values<T> {}
