//! How an op is made of a closure, and how one op leads to the next.
//!
//! An op's handler is compiled for its closure, whose captures are the op's operands. It ends by
//! calling the next handler, which an optimised build makes a jump. So there is no central switch,
//! and the op and the words stay in the processor's registers. Rust does not promise such a jump,
//! so after [`CHAIN`] ops a handler returns to [`Frame::execute`] instead, which bounds the stack.

#![expect(
    unsafe_code,
    reason = "operands without a tag, and jumps that are checked at load"
)]

use std::hint::cold_path;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::compiler_fence;

use gamelang_runtime::__private::Value;
use gamelang_runtime::Cause;

use super::registers::{Room, SlotAt, WordAt, Words};
use super::word::{Bits, replace};
use super::{Frame, Op, Plain};

/// The most ops that call each other. It is low where the calls may well stay calls.
const CHAIN: u32 = if cfg!(any(debug_assertions, target_family = "wasm")) {
    16
} else {
    512
};

/// What an op has in the processor's registers.
pub(super) struct Cursor {
    pub(super) words: Words,
    /// The op to blame for a fault.
    pub(super) at: NonNull<Op>,
    pub(super) next: NonNull<Op>,
}

/// Why an op cannot go on. It has done nothing, unless it has met a fault.
pub(super) enum Trap {
    Fault(Cause),
    /// A call was too deep, or had no fuel.
    Refused(Cause),
    /// It is to be run again once the stack has this room,
    NoRoom(Room),
    /// or once this slot's value has been dropped.
    Occupied(SlotAt),
    Rethrow,
}

pub(super) type Step<T = ()> = Result<T, Trap>;

/// A jump, in bytes from the op that has it. The linker has checked where it lands.
#[derive(Clone, Copy)]
pub(super) struct Offset(i32);

/// All that an op does. A closure is one.
pub(super) trait Action: Plain {
    fn act(&self, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Step;
}

impl<F> Action for F
where
    F: Fn(&mut Cursor, &mut Frame<'_, '_>) -> Step + Plain,
{
    #[inline(always)]
    fn act(&self, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Step {
        self(cursor, frame)
    }
}

/// A quick way to do what an action does, which may give up before it has done anything.
pub(super) trait ShortCut<A>: Plain {
    fn attempt(&self, action: &A, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Option<Step>;
}

/// The action comes first, so that its own handler finds it too.
#[derive(Clone, Copy)]
#[repr(C)]
struct Guarded<A, S>(A, S);

/// Whether an op calls the next one. One that has locals in memory had better return, since its call
/// could not become a jump. That is so for those that drop, clone or build a value.
pub(super) const LIGHT: bool = true;
pub(super) const HEAVY: bool = false;

impl Op {
    /// Ends a turn.
    pub(super) const HALT: Self = Self {
        handler: |_, _, _, _| None,
        operands: MaybeUninit::uninit(),
    };

    pub(super) fn light<F>(action: F) -> Self
    where
        F: Fn(&mut Cursor, &mut Frame<'_, '_>) -> Step + Plain,
    {
        Self::of::<LIGHT, F>(action)
    }

    pub(super) fn heavy<F>(action: F) -> Self
    where
        F: Fn(&mut Cursor, &mut Frame<'_, '_>) -> Step + Plain,
    {
        Self::of::<HEAVY, F>(action)
    }

    /// A heavy one that puts a value in a slot.
    pub(super) fn giving(
        to: SlotAt,
        compute: impl Fn(&mut Frame<'_, '_>) -> Result<Value, Cause> + Plain,
    ) -> Self {
        Self::heavy(move |_, frame| {
            let value = compute(frame)?;
            replace(frame.slots.at_mut(to), value);
            Ok(())
        })
    }

    pub(super) fn of<const IS_LIGHT: bool, A: Action>(action: A) -> Self {
        Self::with(handle::<IS_LIGHT, A>, action)
    }

    pub(super) fn guarded<const IS_LIGHT: bool, A: Action, S: ShortCut<A>>(
        action: A,
        short_cut: S,
    ) -> Self {
        Self::with(attempt::<IS_LIGHT, A, S>, Guarded(action, short_cut))
    }

    fn with<T: Copy>(handler: super::Handler, value: T) -> Self {
        let mut operands = MaybeUninit::<[u64; 5]>::uninit();
        const {
            assert!(size_of::<T>() <= size_of::<[u64; 5]>() && align_of::<T>() <= align_of::<u64>())
        };
        // SAFETY: It fits.
        unsafe { operands.as_mut_ptr().cast::<T>().write(value) };
        Self { handler, operands }
    }

    /// # Safety
    ///
    /// The op must have been made with a `T` first, and its script must outlive the reference.
    #[inline(always)]
    pub(super) unsafe fn operands<'s, T>(op: NonNull<Self>) -> &'s T {
        // SAFETY: Upheld by the caller.
        unsafe { &*(&raw const (*op.as_ptr()).operands).cast() }
    }
}

impl Offset {
    /// # Safety
    ///
    /// Only the op at `from` may use it, and the one at `to` must be fit to run after that.
    pub(super) unsafe fn between(from: u32, to: u32) -> Self {
        let bytes = (i64::from(to) - i64::from(from)) * size_of::<Op>() as i64;
        Self(i32::try_from(bytes).expect("a script has less than 2 GB of code"))
    }
}

impl Cursor {
    #[inline(always)]
    pub(super) fn new(at: NonNull<Op>, words: Words) -> Self {
        // SAFETY: It is at most just past the code. The linker has seen to it that the last op of a
        // function does not go on to it.
        let next = unsafe { at.add(1) };
        Self { words, at, next }
    }

    #[inline(always)]
    pub(super) fn set<T: Bits>(&mut self, to: WordAt<T>, value: T) -> Step {
        self.words.set(to, value);
        if T::IS_FLOAT {
            self.words.latest = f32::of(&value.bits());
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, target: Offset) -> Step {
        // SAFETY: Upheld by the maker of the offset.
        self.next = unsafe { self.at.byte_offset(target.0 as isize) };
        Ok(())
    }

    #[inline(always)]
    pub(super) fn jump_if(&mut self, holds: bool, target: Offset) -> Step {
        if holds {
            // Without these it is a conditional move, and all later ops wait for the test.
            compiler_fence(SeqCst);
            cold_path();
            return self.jump(target);
        }
        Ok(())
    }

    pub(super) fn again(&mut self) -> Step {
        self.next = self.at;
        Ok(())
    }

    /// Goes to the op after the target, whose work the op at hand does in its name.
    #[inline(always)]
    pub(super) fn stand_in_for(&mut self, target: Offset) {
        // SAFETY: As in `jump`.
        *self = Self::new(
            unsafe { self.at.byte_offset(target.0 as isize) },
            self.words,
        );
    }
}

impl Frame<'_, '_> {
    /// # Safety
    ///
    /// The op must be one of the function at hand.
    #[inline(always)]
    pub(super) unsafe fn execute(&mut self, mut op: NonNull<Op>) {
        // SAFETY: Each handler gives an op that is fit to run next.
        while let Some(next) = unsafe { ((*op.as_ptr()).handler)(self, op, self.words, CHAIN) } {
            op = next;
        }
    }
}

/// # Safety
///
/// The op must be fit to run, and have an `A` first.
#[inline(never)]
unsafe fn handle<const IS_LIGHT: bool, A: Action>(
    frame: &mut Frame<'_, '_>,
    op: NonNull<Op>,
    words: Words,
    credit: u32,
) -> Option<NonNull<Op>> {
    let mut cursor = Cursor::new(op, words);
    // SAFETY: Upheld by the caller.
    unsafe {
        let step = Op::operands::<A>(op).act(&mut cursor, frame);
        go_on::<IS_LIGHT>(frame, cursor, step, credit)
    }
}

/// # Safety
///
/// The op must be fit to run, and have these operands.
unsafe fn attempt<const IS_LIGHT: bool, A: Action, S: ShortCut<A>>(
    frame: &mut Frame<'_, '_>,
    op: NonNull<Op>,
    words: Words,
    credit: u32,
) -> Option<NonNull<Op>> {
    let mut cursor = Cursor::new(op, words);
    // SAFETY: Upheld by the caller.
    unsafe {
        let Guarded(action, short_cut) = Op::operands::<Guarded<A, S>>(op);
        let Some(step) = short_cut.attempt(action, &mut cursor, frame) else {
            cold_path();
            return handle::<HEAVY, A>(frame, op, words, credit);
        };
        go_on::<IS_LIGHT>(frame, cursor, step, credit)
    }
}

/// # Safety
///
/// The cursor must be as an op has left it.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn go_on<const IS_LIGHT: bool>(
    frame: &mut Frame<'_, '_>,
    Cursor { words, at, next }: Cursor,
    step: Step,
    credit: u32,
) -> Option<NonNull<Op>> {
    if let Err(trap) = step {
        cold_path();
        return Some(frame.trap(at, trap));
    }
    if IS_LIGHT {
        let credit = credit.wrapping_sub(1);
        if credit != 0 {
            // SAFETY: Upheld by the caller.
            return unsafe { ((*next.as_ptr()).handler)(frame, next, words, credit) };
        }
        cold_path();
    }
    frame.words.latest = words.latest;
    Some(next)
}

impl From<Cause> for Trap {
    #[inline(always)]
    fn from(cause: Cause) -> Self {
        Self::Fault(cause)
    }
}

impl From<Box<Cause>> for Trap {
    #[inline]
    fn from(cause: Box<Cause>) -> Self {
        Self::Fault(*cause)
    }
}
