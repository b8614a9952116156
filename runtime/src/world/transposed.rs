//! Plain values in chunks, each of which has their first words side by side, then their second
//! words, and so on. Vectors can then load one field of many values at once.
//!
//! The benchmark `nested-plain` takes a third less time than with the values in a row.

#![expect(
    unsafe_code,
    reason = "values are taken apart into words, with their padding"
)]

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr;

use triomphe::Arc;

pub(crate) const CHUNK: usize = 32;

type Words = [MaybeUninit<u32>; CHUNK];

/// The last chunk is filled up with the last value.
#[derive(Clone)]
pub(crate) struct Transposed<T>(Arc<[Words]>, PhantomData<T>);

/// As many words as a `T` has.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a, T>(&'a [Words], PhantomData<T>);

impl<T: Copy> Transposed<T> {
    const WORDS: usize = 1 + size_of::<T>().saturating_sub(1) / 4;

    pub(crate) fn new<R>(rows: &[R], value: impl Fn(&R) -> T) -> Self {
        let length = rows.len().div_ceil(CHUNK) * Self::WORDS;
        let mut all: Vec<Words> = vec![[MaybeUninit::uninit(); CHUNK]; length];
        for (rows, chunk) in rows.chunks(CHUNK).zip(all.chunks_exact_mut(Self::WORDS)) {
            for position in 0..CHUNK {
                let value = value(&rows[position.min(rows.len() - 1)]);
                for (word, words) in chunk.iter_mut().enumerate() {
                    let (from, to) = (
                        (&raw const value).cast::<u8>(),
                        words[position].as_mut_ptr(),
                    );
                    // SAFETY: The bytes lie in the value, and fit in a word.
                    unsafe {
                        ptr::copy_nonoverlapping(from.add(4 * word), to.cast(), bytes::<T>(word))
                    };
                }
            }
        }
        Self(all.into(), PhantomData)
    }

    /// From the one with this number on.
    #[inline(always)]
    pub(crate) fn chunks(&self, first: usize) -> impl Iterator<Item = Chunk<'_, T>> {
        let rest = self.0.get(first * Self::WORDS..).unwrap_or_default();
        (rest.chunks_exact(Self::WORDS)).map(|words| Chunk(words, PhantomData))
    }
}

impl<T: Copy> Chunk<'_, T> {
    #[inline(always)]
    pub(crate) fn get(self, position: usize) -> T {
        let mut value = MaybeUninit::<T>::uninit();
        for word in 0..Transposed::<T>::WORDS {
            let (from, to) = (
                self.0[word][position].as_ptr(),
                value.as_mut_ptr().cast::<u8>(),
            );
            // SAFETY: As in `new`.
            unsafe { ptr::copy_nonoverlapping(from.cast(), to.add(4 * word), bytes::<T>(word)) };
        }
        // SAFETY: These are all the bytes of a `T`, which is `Copy`.
        unsafe { value.assume_init() }
    }
}

/// How many of a word's bytes belong to a `T`.
#[inline(always)]
fn bytes<T>(word: usize) -> usize {
    (size_of::<T>() - 4 * word).min(4)
}

#[test]
fn values_of_any_size_come_back_whole() {
    fn check<T: Copy + PartialEq + std::fmt::Debug>(value: fn(&u8) -> T) {
        let rows = Vec::from_iter(0..70);
        let transposed = Transposed::new(&rows, value);
        let values =
            (transposed.chunks(1)).flat_map(|chunk| (0..CHUNK).map(move |it| chunk.get(it)));
        let expected = (32..96).map(|row| value(&row.min(69)));
        assert_eq!(Vec::from_iter(values), Vec::from_iter(expected));
    }
    check(|_| ());
    check(|row| [*row; 3]);
    check(|row| {
        (
            *row,
            u64::MAX / (1 + u64::from(*row)),
            (row % 2 == 0).then_some(0.5_f32),
        )
    });
}
