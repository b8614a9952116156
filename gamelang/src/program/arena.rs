//! Tables whose rows are named by typed indices.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// The index of a row in an [`Arena`].
pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    ArchetypeId ComponentId ConstantId EnumId EventId ExternId FilterId FunctionId LocalId
    MachineId PassId RecordId ResourceId StateId TraitId UnitId
}

/// A list of `T` that only an `I` can index.
#[derive(Clone, Debug)]
pub struct Arena<I, T> {
    rows: Vec<T>,
    id: PhantomData<I>,
}

impl<I: Id, T> Arena<I, T> {
    pub fn push(&mut self, row: T) -> I {
        self.rows.push(row);
        I::new(self.rows.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The ids so far. The iterator does not borrow the arena.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.rows.len()).map(I::new)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        (0..self.rows.len()).map(I::new).zip(&self.rows)
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.rows.iter()
    }

    pub fn into_values(self) -> std::vec::IntoIter<T> {
        self.rows.into_iter()
    }

    /// A table with a default value for each of these rows.
    pub fn beside<U: Default>(&self) -> Arena<I, U> {
        self.rows.iter().map(|_| U::default()).collect()
    }

    /// Drops the other rows, and gives the new id of each that stays.
    pub fn retain(&mut self, keep: impl Fn(I) -> bool) -> Arena<I, Option<I>> {
        let rows = self.ids().zip(std::mem::take(&mut self.rows));
        rows.map(|(id, row)| keep(id).then(|| self.push(row)))
            .collect()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.rows.iter_mut()
    }
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            id: PhantomData,
        }
    }
}

impl<I, T> FromIterator<T> for Arena<I, T> {
    fn from_iter<Rows: IntoIterator<Item = T>>(rows: Rows) -> Self {
        Self {
            rows: rows.into_iter().collect(),
            id: PhantomData,
        }
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.rows[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.rows[id.index()]
    }
}
