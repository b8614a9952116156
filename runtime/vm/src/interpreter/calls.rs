//! Calls, returns and faults.
//!
//! A call is no Rust call, so a program's recursion needs no stack of the host's. It leaves the
//! place of its own op in the word before the callee's, and a return finds all else in that op.

#![expect(
    unsafe_code,
    reason = "a call moves the registers and leaves its function"
)]

use std::mem::take;
use std::ptr::NonNull;

use gamelang_bytecode::{
    self as bytecode, Account, FunctionId, Instruction, Line, Register, Slot, Word,
};
use gamelang_runtime::__private::{Filter, Outcome, RowCache, Unit, Value, held};
use gamelang_runtime::Text;

use super::linker::Linker;
use super::registers::{OUTERMOST, Room, SlotAt, WordAt, Words};
use super::threading::{Action, Cursor, LIGHT, Offset, Step, Trap};
use super::word::{self, Bits, Tagged, with_kind};
use super::{Entry, Frame, Op};

/// The operands of a call's op.
#[derive(Clone, Copy)]
struct Call {
    caller: FunctionId,
    callee: FunctionId,
    entry: Offset,
    /// The caller's registers below the callee's, which include the word for the way back.
    below: Room,
    /// Those, and the callee's.
    room: Room,
    result: Wanted,
    /// What the callee's first instruction pays, if the call does that for it.
    steps: u16,
    is_recursive: bool,
}

/// Where the caller wants a result.
#[derive(Clone, Copy)]
enum Wanted {
    Nowhere,
    Word(WordAt<()>),
    Slot(SlotAt),
}

/// The positions of the two outermost calls.
const FOR_WORDS: usize = 0;
const FOR_SLOT: usize = 2;

impl Linker<'_> {
    pub(super) fn call(&self, call: &bytecode::Call) -> Op {
        let callee = self.module.function(call.function);
        assert!(call.words.0 > 0, "a call needs a word for its way back");
        let below = Room::below(call.words, call.slots);
        let entry = self.code.entries[call.function.0 as usize].position;
        Op::of::<LIGHT, _>(Call {
            caller: self.id,
            callee: call.function,
            // SAFETY: The op makes the callee's room, and enters it, before it jumps there.
            entry: unsafe { Offset::between(self.code.ops.len() as u32, entry) },
            below,
            room: below.plus(Room::of(callee)),
            result: match call.result {
                None => Wanted::Nowhere,
                Some(Register::Word(to, _)) => Wanted::Word(self.word(to)),
                Some(Register::Slot(to)) => Wanted::Slot(self.slot(to)),
            },
            steps: match callee.code[0] {
                Instruction::Spend {
                    account: Account::Steps,
                    amount,
                } => amount.try_into().unwrap_or(0),
                _ => 0,
            },
            is_recursive: call.is_recursive,
        })
    }
}

impl Op {
    /// The first ops of all code: two calls that a turn's first function may return to, each followed
    /// by the end.
    pub(super) fn outermost_calls() -> [Self; 4] {
        let call = |result| {
            Self::of::<LIGHT, _>(Call {
                caller: FunctionId(0),
                callee: FunctionId(0),
                // SAFETY: The op never runs.
                entry: unsafe { Offset::between(0, 1) },
                below: OUTERMOST,
                room: OUTERMOST,
                result,
                steps: 0,
                is_recursive: false,
            })
        };
        let (word, slot) = (OUTERMOST.word(Word(0)), OUTERMOST.slot(Slot(0)));
        [
            call(Wanted::Word(word)),
            Self::HALT,
            call(Wanted::Slot(slot)),
            Self::HALT,
        ]
    }

    pub(super) fn plain_return() -> Self {
        Self::light(|cursor, frame| {
            frame.resume(cursor);
            Ok(())
        })
    }

    pub(super) fn return_words<T: Bits>(from: WordAt<T>) -> Self {
        Self::light(move |cursor, frame| {
            let result = cursor.words.get(from);
            match frame.resume(cursor) {
                Wanted::Word(to) => cursor.set(to.cast(), result),
                _ => Ok(()),
            }
        })
    }

    pub(super) fn return_slot(from: SlotAt) -> Self {
        Self::heavy(move |cursor, frame| {
            let result = take(frame.slots.at_mut(from));
            if let Wanted::Slot(to) = frame.resume(cursor) {
                word::replace(frame.slots.at_mut(to), result);
            }
            Ok(())
        })
    }
}

impl Action for Call {
    #[inline(always)]
    fn act(&self, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Step {
        if !self.room.fits(cursor.words, &frame.slots) {
            return Err(Trap::NoRoom(self.room));
        }
        if self.is_recursive {
            frame.game.descend().map_err(Trap::Refused)?;
        }
        let way_back = cursor.at.addr().get() - frame.script.code.ops.as_ptr().addr();
        // SAFETY: The room has just been checked, and the linker has seen that it has the link.
        unsafe {
            self.below.enter(&mut cursor.words, &mut frame.slots);
            *cursor.words.link() = way_back as u32;
        }
        (frame.words, frame.function) = (cursor.words, self.callee);
        if self.steps == 0 {
            return cursor.jump(self.entry);
        }
        cursor.stand_in_for(self.entry);
        Ok(frame.game.spend_each(0..1, self.steps.into())?)
    }
}

/// A function for which a frame has room, with its first op.
#[derive(Clone, Copy)]
struct Start(FunctionId, NonNull<Op>);

impl Start {
    /// Arguments beyond the function's parameters are dropped.
    #[inline(always)]
    fn run(
        self,
        frame: &mut Frame<'_, '_>,
        outermost: usize,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Outcome {
        // SAFETY: There is room, and the link leads to a call that has entered by just that much.
        unsafe {
            OUTERMOST.enter(&mut frame.words, &mut frame.slots);
            *frame.words.link() = (outermost * size_of::<Op>()) as u32;
        }
        frame.function = self.0;
        for (position, argument) in arguments.into_iter().enumerate() {
            frame.pass(position, argument);
        }
        // SAFETY: It is the function's first op.
        unsafe { frame.execute(self.1) };
        frame.held.take().map_or(Ok(()), Err)
    }
}

impl Frame<'_, '_> {
    /// Takes a turn. The function may leave out the event.
    pub(crate) fn run(&mut self, function: FunctionId, event: Option<&Value>) -> Outcome {
        self.prepare(function).run(self, FOR_WORDS, event.cloned())
    }

    /// The same for each of the filter's entities.
    pub(crate) fn run_each(
        &mut self,
        (unit, filter): (Unit, Filter),
        function: FunctionId,
        event: Option<&Value>,
    ) {
        let start = self.prepare(function);
        RowCache::each(self, unit, filter, |frame| {
            start.run(frame, FOR_WORDS, event.into_iter().cloned())
        });
    }

    /// Calls a function that has no `mut` parameter.
    pub(super) fn evaluate(
        &mut self,
        function: FunctionId,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Outcome<Value> {
        let kind = self.script.module.function(function).result;
        (self.prepare(function)).run(self, kind.map_or(FOR_SLOT, |_| FOR_WORDS), arguments)?;
        Ok(match kind {
            Some(kind) => with_kind!(kind, T => self.get::<T>(Word(0)).tag()),
            None => take(self.slot(Slot(0))),
        })
    }

    /// Makes room for a turn's first call.
    #[inline]
    fn prepare(&mut self, function: FunctionId) -> Start {
        let Entry { position, room } = self.script.code.entries[function.0 as usize];
        if !room.fits(self.words, &self.slots) {
            self.stack.grow(room, &mut self.words, &mut self.slots);
        }
        // SAFETY: Each function has a first op.
        Start(function, unsafe {
            self.op(position as usize * size_of::<Op>())
        })
    }

    #[inline(never)]
    fn pass(&mut self, position: usize, argument: Value) {
        match self.function().parameters.get(position) {
            Some(&Register::Word(to, kind)) => with_kind!(kind, T => {
                (self.words).set(self.words.room(&self.slots).word(to), T::untag(&argument));
            }),
            Some(&Register::Slot(to)) => *self.slot(to) = argument,
            None => {}
        }
    }

    /// Goes back to the caller, and gives the call that it made with that call's op.
    #[inline(always)]
    fn leave<'s>(&mut self, words: &mut Words) -> (&'s Call, NonNull<Op>) {
        // SAFETY: Only a function's ops come here, and the call that began it has left the link.
        let (call, op) = unsafe {
            let op = self.op(*words.link() as usize);
            let call = Op::operands::<Call>(op);
            call.below.leave(words, &mut self.slots);
            (call, op)
        };
        (self.words, self.function) = (*words, call.caller);
        if call.is_recursive {
            self.game.ascend();
        }
        (call, op)
    }

    /// The same for a return, which gives where the result is wanted.
    #[inline(always)]
    fn resume(&mut self, cursor: &mut Cursor) -> Wanted {
        let (call, op) = self.leave(&mut cursor.words);
        *cursor = Cursor::new(op, cursor.words);
        call.result
    }

    /// # Safety
    ///
    /// There must be an op that many bytes into the code.
    #[inline(always)]
    unsafe fn op(&self, bytes: usize) -> NonNull<Op> {
        // SAFETY: Upheld by the caller.
        unsafe { NonNull::new_unchecked(self.script.code.ops.as_ptr().byte_add(bytes).cast_mut()) }
    }

    /// Deals with what has stopped the op, and gives the one to go on with.
    #[cold]
    #[inline(never)]
    pub(super) fn trap(&mut self, op: NonNull<Op>, trap: Trap) -> NonNull<Op> {
        let stop = |cause| {
            self.script
                .stop(cause, self.function().lines[self.position(op)])
        };
        let (stop, handler) = match trap {
            Trap::NoRoom(room) => {
                self.stack.grow(room, &mut self.words, &mut self.slots);
                return op;
            }
            Trap::Occupied(slot) => {
                *self.slots.at_mut(slot) = Value::Null;
                return op;
            }
            Trap::Fault(cause) => (stop(cause), None),
            Trap::Refused(cause) => (stop(cause), self.handler(op)),
            Trap::Rethrow => (self.held.take().expect("a fault has been held up"), None),
        };
        self.held = Some(stop);
        (handler.or_else(|| self.after_protected(op))).unwrap_or_else(|| self.unwind())
    }

    /// Ends calls up to the first that has a handler, or else the turn.
    fn unwind(&mut self) -> NonNull<Op> {
        loop {
            let abandoned = self.function();
            word::clear(&mut self.slots[abandoned.kept_slots as usize..abandoned.slots as usize]);
            let (_, op) = self.leave(&mut { self.words });
            if self.index(op) <= FOR_SLOT {
                return Cursor::new(op, self.words).next;
            }
            let line = self.function().lines[self.position(op)];
            let file = Text::from(self.script.file(line));
            self.held = self.held.take().map(|stop| stop.through(file, line.number));
            if let Some(handler) = self.handler(op).or_else(|| self.after_protected(op)) {
                return handler;
            }
        }
    }

    /// The `on_fault` of a call in the function at hand.
    fn handler(&self, op: NonNull<Op>) -> Option<NonNull<Op>> {
        let function = self.function();
        let Instruction::Call { call } = function.code[self.position(op)] else {
            unreachable!("only a call is refused, or returned to")
        };
        Some(self.beside(op, function.calls[call as usize].on_fault?.0))
    }

    /// The end of the innermost protected stretch around an op of the function at hand.
    fn after_protected(&self, op: NonNull<Op>) -> Option<NonNull<Op>> {
        let (position, mut all) = (self.position(op) as u32, self.function().protected.iter());
        Some(self.beside(op, all.find(|it| it.contains(&position))?.end))
    }

    /// The op at another position of the function at hand.
    fn beside(&self, op: NonNull<Op>, position: u32) -> NonNull<Op> {
        assert!((position as usize) < self.function().code.len());
        let index = self.index(op) - self.position(op) + position as usize;
        // SAFETY: It is in the same function.
        unsafe { self.op(index * size_of::<Op>()) }
    }

    pub(super) fn begin_cleanup(&mut self) -> Step {
        let outcome = self.held.take().map_or(Ok(()), Err);
        (self.stack.cleanups).push((outcome, self.game.begin_cleanup()));
        Ok(())
    }

    pub(super) fn end_cleanup(&mut self, line: Line) -> Step {
        let (outcome, overdraft) = self.stack.cleanups.pop().expect("it has begun");
        let own = self.held.take().map_or(Ok(()), Err);
        let stop = |cause| self.script.stop(cause, line);
        self.held = self.game.end_cleanup(overdraft, outcome, own, stop).err();
        self.held.as_ref().map_or(Ok(()), |_| Err(Trap::Rethrow))
    }

    /// Among all ops.
    fn index(&self, op: NonNull<Op>) -> usize {
        (op.addr().get() - self.script.code.ops.as_ptr().addr()) / size_of::<Op>()
    }

    /// Among those of the function at hand.
    fn position(&self, op: NonNull<Op>) -> usize {
        self.index(op) - self.script.code.entries[self.function.0 as usize].position as usize
    }
}
