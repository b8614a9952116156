//! The registers of all the calls in a turn, and the way to them without a check of bounds.
//!
//! It rests on one rule: a call begins only once the stack has [`Room`] for its function, and an op
//! names only registers that were checked against that same room when it was linked. With a check
//! at each use, an addition would take twice the machine instructions.

#![expect(unsafe_code, reason = "registers are checked once, at load")]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use gamelang_bytecode::{Function, Input, Slot, Word};
use gamelang_runtime::__private::{Outcome, Overdraft, Value};

use super::word::Bits;

/// Beyond a function's own words. Any word can then be read as the first of four, and code that
/// never runs may have left no room for its operands.
const SPARE_WORDS: u32 = 8;

/// Below a turn's first call are the registers for its result, and the way back.
pub(super) const OUTERMOST: Room = Room::below(Word(5), Slot(1));

/// The memory of the registers. It never shrinks, and moves only in [`Self::grow`].
#[derive(Default)]
pub(super) struct Stack {
    words: Vec<u32>,
    slots: Vec<Value>,
    /// For each cleanup that is running, how the code before it ended.
    pub(super) cleanups: Vec<(Outcome, Overdraft)>,
}

/// A call's words.
#[derive(Clone, Copy)]
pub(super) struct Words {
    first: NonNull<u32>,
    /// A copy of the `Float` that an op has set last. The next op need not wait for it to pass
    /// through memory, which takes longer than most arithmetic.
    pub(super) latest: f32,
}

/// A call's slots, and as a slice also those above them.
pub(super) struct Slots {
    first: NonNull<Value>,
    end: NonNull<Value>,
    /// Here so that both ends are at hand.
    words_end: NonNull<u32>,
}

/// An amount of both kinds of register, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Room {
    words: u32,
    slots: u32,
}

/// Words that hold a `T`, within the room of the function whose op has this.
pub(super) struct WordAt<T>(u32, PhantomData<fn() -> T>);

/// The same for a slot, in bytes.
#[derive(Clone, Copy)]
pub(super) struct SlotAt(u32);

/// An op's operand: words, or a constant.
pub(super) trait Source: Copy + Send + Sync + 'static {
    type Value;

    fn get(self, words: Words) -> Self::Value;
}

#[derive(Clone, Copy)]
// An op's operands cannot be aligned as glam's `Quat` is.
#[repr(C, packed(4))]
pub(super) struct Constant<T>(pub(super) T);

/// The `Float` that the op before has set.
#[derive(Clone, Copy)]
pub(super) struct Latest<T>(pub(super) PhantomData<T>);

/// Evaluates the expression with the [`Input`] as a [`Source`] of the type that suits it.
macro_rules! with_source {
    ($room:expr, $input:ident: $type:ty => $then:expr) => {
        match $room.source::<$type>($input) {
            Err($input) if const { <$type>::WIDTH == 1 } => $then,
            Err(_) => unreachable!("only one word is an input"),
            Ok($input) => $then,
        }
    };
}

pub(super) use with_source;

impl Stack {
    #[inline]
    pub(super) fn bottom(&mut self) -> (Words, Slots) {
        let (words, slots) = (self.words.as_mut_ptr_range(), self.slots.as_mut_ptr_range());
        // SAFETY: No pointer into a `Vec` is null.
        unsafe {
            let slots = Slots {
                first: NonNull::new_unchecked(slots.start),
                end: NonNull::new_unchecked(slots.end),
                words_end: NonNull::new_unchecked(words.end),
            };
            let first = NonNull::new_unchecked(words.start);
            (Words { first, latest: 0.0 }, slots)
        }
    }

    /// Adds that much room, and moves a call's registers along.
    #[cold]
    pub(super) fn grow(&mut self, more: Room, words: &mut Words, slots: &mut Slots) {
        let below = Room {
            words: bytes(words.first.addr().get() - self.words.as_ptr().addr()),
            slots: bytes(slots.first.addr().get() - self.slots.as_ptr().addr()),
        };
        let count = self.words.len() + (more.words as usize).div_ceil(size_of::<u32>());
        self.words.resize(count, 0);
        let count = self.slots.len() + (more.slots as usize).div_ceil(size_of::<Value>());
        self.slots.resize(count, Value::Null);
        (*words, *slots) = self.bottom();
        // SAFETY: They were that far up before, in less memory.
        unsafe { below.enter(words, slots) };
    }
}

impl Room {
    pub(super) fn of(function: &Function) -> Self {
        Self::below(Word(function.words + SPARE_WORDS), Slot(function.slots))
    }

    pub(super) const fn below(word: Word, slot: Slot) -> Self {
        Self {
            words: bytes((word.0 as usize).strict_mul(size_of::<u32>())),
            slots: bytes((slot.0 as usize).strict_mul(size_of::<Value>())),
        }
    }

    #[inline]
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            words: self.words.strict_add(other.words),
            slots: self.slots.strict_add(other.slots),
        }
    }

    /// Whether the stack has this much from a call's first registers on.
    #[inline(always)]
    pub(super) fn fits(self, words: Words, slots: &Slots) -> bool {
        self.words as usize <= slots.words_end.addr().get() - words.first.addr().get()
            && self.slots as usize <= slots.end.addr().get() - slots.first.addr().get()
    }

    /// Moves up by this much.
    ///
    /// # Safety
    ///
    /// It must fit, and so must the room of the function that runs next.
    #[inline(always)]
    pub(super) unsafe fn enter(self, words: &mut Words, slots: &mut Slots) {
        // SAFETY: Upheld by the caller.
        unsafe {
            words.first = words.first.byte_add(self.words as usize);
            slots.first = slots.first.byte_add(self.slots as usize);
        }
    }

    /// # Safety
    ///
    /// It must undo the last [`Self::enter`].
    #[inline(always)]
    pub(super) unsafe fn leave(self, words: &mut Words, slots: &mut Slots) {
        // SAFETY: Upheld by the caller.
        unsafe {
            words.first = words.first.byte_sub(self.words as usize);
            slots.first = slots.first.byte_sub(self.slots as usize);
        }
    }

    /// # Panics
    ///
    /// If it is outside this room.
    #[inline]
    pub(super) fn word<T>(self, word: Word) -> WordAt<T> {
        let end = Self::below(Word(word.0.strict_add(4)), Slot(0));
        assert!(end.words <= self.words, "{word:?} is not the function's");
        WordAt(word.0, PhantomData)
    }

    /// The words, or else the constant.
    pub(super) fn source<T: Bits>(self, input: Input) -> Result<WordAt<T>, Constant<T>> {
        let bits = match input {
            Input::Word(word) => return Ok(self.word(word)),
            Input::Int(number) => number.bits(),
            Input::Float(number) => number.bits(),
            Input::Boolean(truth) => truth.bits(),
        };
        Err(Constant(T::of(&bits)))
    }

    /// # Panics
    ///
    /// If it is outside this room.
    pub(super) fn slot(self, slot: Slot) -> SlotAt {
        let offset = Self::below(Word(0), slot).slots;
        assert!(offset < self.slots, "{slot:?} is not the function's");
        SlotAt(offset)
    }
}

const fn bytes(count: usize) -> u32 {
    assert!(count <= u32::MAX as usize, "the registers are too many");
    count as u32
}

/// # Safety
///
/// It must be valid for writes.
#[inline(always)]
unsafe fn write_pair(to: *mut [f32; 2], [x, y]: [f32; 2]) {
    // SAFETY: Upheld by the caller, and every x86-64 has SSE.
    unsafe {
        // It stalls if it reads at once what it has just written in two halves.
        #[cfg(target_arch = "x86_64")]
        {
            let [both, _]: [u64; 2] =
                std::mem::transmute(std::arch::x86_64::_mm_set_ps(0.0, 0.0, y, x));
            to.cast::<u64>().write_unaligned(both);
        }
        #[cfg(not(target_arch = "x86_64"))]
        to.write([x, y]);
    }
}

impl Words {
    #[inline(always)]
    pub(super) fn get<T: Bits>(self, at: WordAt<T>) -> T {
        // SAFETY: Four words from there on are within the call's room.
        T::of(unsafe { &*self.first.as_ptr().add(at.0 as usize).cast() })
    }

    #[inline(always)]
    pub(super) fn set<T: Bits>(self, at: WordAt<T>, value: T) {
        let [x, y, z, w] = value.bits();
        // SAFETY: As in `get`, and nothing holds a reference to a word.
        unsafe {
            let first = self.first.as_ptr().add(at.0 as usize);
            if T::WIDTH == 1 {
                return *first = x;
            }
            write_pair(first.cast(), [f32::from_bits(x), f32::from_bits(y)]);
            if T::WIDTH == 3 {
                *first.add(2) = z;
            } else if T::WIDTH == 4 {
                write_pair(first.add(2).cast(), [f32::from_bits(z), f32::from_bits(w)]);
            }
        }
    }

    /// All of them up to the stack's end, against which any word may be checked.
    #[inline]
    pub(super) fn room(self, slots: &Slots) -> Room {
        let words = bytes(slots.words_end.addr().get() - self.first.addr().get());
        Room { words, slots: 0 }
    }

    /// The word before the first, where a call keeps its way back. It is out of the callee's reach.
    ///
    /// # Safety
    ///
    /// These must be the words of a call that has entered by at least one.
    #[inline(always)]
    pub(super) unsafe fn link<'w>(self) -> &'w mut u32 {
        // SAFETY: Upheld by the caller.
        unsafe { &mut *self.first.as_ptr().sub(1) }
    }
}

impl Slots {
    #[inline(always)]
    pub(super) fn at(&self, at: SlotAt) -> &Value {
        // SAFETY: It is within the call's room.
        unsafe { &*self.address(at) }
    }

    #[inline(always)]
    pub(super) fn at_mut(&mut self, at: SlotAt) -> &mut Value {
        // SAFETY: It is within the call's room.
        unsafe { &mut *self.address(at) }
    }

    #[inline(always)]
    pub(super) fn address(&self, at: SlotAt) -> *mut Value {
        // SAFETY: It is within the call's room.
        unsafe { self.first.as_ptr().byte_add(at.0 as usize) }
    }
}

impl Deref for Slots {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        // SAFETY: Both point into the stack, which the frame has borrowed, and in this order.
        unsafe {
            let count = self.end.offset_from_unsigned(self.first);
            std::slice::from_raw_parts(self.first.as_ptr(), count)
        }
    }
}

impl DerefMut for Slots {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Value] {
        // SAFETY: As in `deref`, and there is only one of these for a stack.
        unsafe { std::slice::from_raw_parts_mut(self.first.as_ptr(), self.len()) }
    }
}

impl<T> WordAt<T> {
    /// Every one has room for the widest type.
    #[inline(always)]
    pub(super) fn cast<U>(self) -> WordAt<U> {
        WordAt(self.0, PhantomData)
    }
}

impl<T> Clone for WordAt<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for WordAt<T> {}

impl<T: Bits> Source for WordAt<T> {
    type Value = T;

    #[inline(always)]
    fn get(self, words: Words) -> T {
        words.get(self)
    }
}

impl<T: Bits> Source for Constant<T> {
    type Value = T;

    #[inline(always)]
    fn get(self, _: Words) -> T {
        self.0
    }
}

impl<T: Bits> Source for Latest<T> {
    type Value = T;

    #[inline(always)]
    fn get(self, words: Words) -> T {
        T::of(&words.latest.bits())
    }
}

/// For an op that is too seldom run to be compiled for both.
impl<T: Bits> Source for Result<WordAt<T>, Constant<T>> {
    type Value = T;

    #[inline(always)]
    fn get(self, words: Words) -> T {
        match self {
            Ok(at) => words.get(at),
            Err(constant) => constant.0,
        }
    }
}
