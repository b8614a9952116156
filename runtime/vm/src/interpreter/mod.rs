//! The interpreter, which runs threaded code.
//!
//! When a script is loaded, each instruction becomes an [`Op`]: a function that is compiled for
//! just those types and that form of path, with operands that need no more checks. `instructions`
//! says what each one does, and `threading` how one leads to the next.
//!
//! An op takes a frame, which holds the script, which holds the ops. So these types are declared
//! together, and their methods are with the work that they do.

mod builtins;
mod calls;
mod entries;
mod host;
mod instructions;
mod library;
mod linker;
mod operand;
mod paths;
mod queries;
mod registers;
mod requests;
mod routes;
mod script;
mod sites;
mod text;
mod threading;
mod word;

use std::cell::RefCell;
use std::mem::{MaybeUninit, take};
use std::ptr::NonNull;

use gamelang_bytecode::{Function, FunctionId, Slot, Word};
use gamelang_runtime::__private::{Addresses, Outcome, RowCache, Stop, Unit, Value};
use gamelang_runtime::{Cause, EntityId};

use self::registers::{Room, Slots, Stack, Words};
pub use self::script::Script;
use self::threading::Offset;
use self::word::Bits;
use crate::{Context, Vm};

/// One instruction, ready to run.
#[derive(Clone, Copy)]
struct Op {
    handler: Handler,
    /// Only the handler knows their type.
    operands: MaybeUninit<[u64; 5]>,
}

/// Runs an op, and up to that many more. It gives the one to go on with, unless the turn has ended.
type Handler = unsafe fn(&mut Frame<'_, '_>, NonNull<Op>, Words, u32) -> Option<NonNull<Op>>;

/// All of a script's functions, one after another.
#[derive(Default)]
pub(crate) struct Code {
    ops: Vec<Op>,
    /// By function.
    entries: Vec<Entry>,
    /// The jump tables, one after another.
    cases: Vec<(u32, Offset)>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// Of the function's first op.
    position: u32,
    /// What it needs as a turn's first call.
    room: Room,
}

/// What an op may hold.
trait Plain: Copy + Send + Sync + 'static {}

impl<T: Copy + Send + Sync + 'static> Plain for T {}

/// What running code can reach. Its registers are those of the innermost call.
pub(crate) struct Frame<'a, 'g> {
    script: &'a Script,
    game: RowCache<'a, 'g, Vm>,
    function: FunctionId,
    words: Words,
    slots: Slots,
    stack: &'a mut Stack,
    /// The fault that a call's `on_fault` holds up.
    held: Option<Stop>,
}

/// A fault's cause is boxed, so that results stay in the processor's registers.
type Fallible<T = ()> = Result<T, Box<Cause>>;

thread_local! {
    /// Turns nest, by way of the queue, so there may be several.
    #[expect(clippy::vec_box, reason = "each pass moves one out and back")]
    static SPARE: RefCell<Vec<Box<(Stack, Addresses)>>> = const { RefCell::new(Vec::new()) };
}

impl Script {
    /// Lends `work` a frame, in which it may make any number of calls.
    #[inline]
    pub(crate) fn with_frame<'g, T>(
        &self,
        game: &mut Context<'g>,
        entity: Option<EntityId>,
        work: impl FnOnce(&mut Frame<'_, 'g>) -> T,
    ) -> T {
        // A panic in the host may leave it in any state, and so it is not put back then.
        let mut memory = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        let (stack, addresses) = &mut *memory;
        let (words, slots) = stack.bottom();
        let result = work(&mut Frame {
            script: self,
            game: RowCache::new(game, entity, addresses),
            function: FunctionId(0),
            words,
            slots,
            stack,
            held: None,
        });
        SPARE.with_borrow_mut(|spare| spare.push(memory));
        result
    }

    /// Makes a call as part of the turn at hand.
    ///
    /// # Errors
    ///
    /// Gives the fault that ended it.
    pub(crate) fn call(
        &self,
        game: &mut Context<'_>,
        function: FunctionId,
        arguments: impl IntoIterator<Item = Value>,
        entity: Option<EntityId>,
    ) -> Outcome<Value> {
        self.with_frame(game, entity, |frame| frame.evaluate(function, arguments))
    }

    /// Queues the start of a component that an entity has just got, if it is a machine.
    fn start_machine(&self, game: &mut Context<'_>, component: usize, entity: EntityId) {
        if let Some((unit, start)) = self.module.components[component].start {
            game.queue_start(Unit(unit), entity, move |game| {
                Self::of(game).call(game, start, [], Some(entity)).map(drop)
            });
        }
    }
}

impl<'a> Frame<'a, '_> {
    #[inline]
    fn function(&self) -> &'a Function {
        self.script.module.function(self.function)
    }

    #[inline]
    fn get<T: Bits>(&self, word: Word) -> T {
        self.words.get(self.words.room(&self.slots).word(word))
    }

    #[inline]
    fn slot(&mut self, slot: Slot) -> &mut Value {
        &mut self.slots[slot.0 as usize]
    }

    /// Takes the values of the slots from `at` on.
    #[inline]
    fn operands<const N: usize>(&mut self, at: Slot) -> [Value; N] {
        std::array::from_fn(|position| take(&mut self.slots[at.0 as usize + position]))
    }

    #[inline]
    fn drain(&mut self, at: Slot, count: usize) -> impl Iterator<Item = Value> {
        self.slots[at.0 as usize..][..count].iter_mut().map(take)
    }
}

impl<'a, 'g> AsMut<RowCache<'a, 'g, Vm>> for Frame<'a, 'g> {
    #[inline]
    fn as_mut(&mut self) -> &mut RowCache<'a, 'g, Vm> {
        &mut self.game
    }
}
