//! The interpreter. Here are calls, returns and faults; [`frame`] runs the code between them.
//!
//! A call is no Rust call, so a program's recursion needs no stack of the host's.

mod builtins;
mod fast_paths;
mod frame;
mod host;
mod library;
mod operand;
mod paths;
mod queries;
mod requests;
mod sites;
mod text;
mod word;

use std::cell::RefCell;

use gamelang_bytecode::{Call, Function, FunctionId, Register};
use gamelang_runtime::__private::{Outcome, Stop, Unit, Value};
use gamelang_runtime::EntityId;

use self::frame::{Exit, Frame};
use crate::{Context, Script};

thread_local! {
    /// Turns nest, by way of the queue, so there may be several.
    static SPARE: RefCell<Vec<Registers>> = const { RefCell::new(Vec::new()) };
}

/// The registers of all the calls in one turn.
pub(crate) struct Stack(Registers);

#[derive(Default)]
struct Registers {
    words: Vec<u64>,
    slots: Vec<Value>,
    callers: Vec<(Activation, u32)>,
    /// What the first call gave. A turn gives nothing, and so does not pay for moving a value.
    result: Option<Value>,
}

/// A call that has not ended.
#[derive(Clone, Copy)]
struct Activation {
    function: FunctionId,
    /// The instruction to go on with.
    next: usize,
    /// Where its registers begin.
    words: usize,
    slots: usize,
    entity: Option<EntityId>,
}

impl Script {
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
        let mut stack = Stack::borrow();
        stack.run(self, game, function, arguments, entity)?;
        Ok(stack.take_result())
    }

    /// Queues the start of a component that an entity has just got, if it is a machine.
    pub(crate) fn start_machine(&self, game: &mut Context<'_>, component: usize, entity: EntityId) {
        if let Some((unit, start)) = self.module.components[component].start {
            game.queue_start(Unit(unit), entity, move |game| {
                Self::of(game).call(game, start, [], Some(entity)).map(drop)
            });
        }
    }
}

impl Stack {
    pub(crate) fn borrow() -> Self {
        Self(SPARE.with_borrow_mut(Vec::pop).unwrap_or_default())
    }

    /// Arguments beyond the function's parameters are dropped.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        script: &Script,
        game: &mut Context<'_>,
        function: FunctionId,
        arguments: impl IntoIterator<Item = Value>,
        entity: Option<EntityId>,
    ) -> Outcome {
        let (registers, code) = (&mut self.0, script.module.function(function));
        let first = Activation {
            function,
            next: 0,
            words: 0,
            slots: 0,
            entity,
        };
        registers.make_room(first, code);
        for (parameter, argument) in code.parameters.iter().zip(arguments) {
            match *parameter {
                Register::Word(to, _) => registers.words[to.0 as usize] = word::untag(&argument),
                Register::Slot(to) => registers.slots[to.0 as usize] = argument,
            }
        }
        let result = registers.run(script, game, first);
        registers.clear(0..code.kept_slots as usize);
        result
    }

    pub(crate) fn take_result(&mut self) -> Value {
        self.0.result.take().unwrap_or_default()
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // After a panic in the host, the registers may be in any state.
        if !std::thread::panicking() {
            self.0.result = None;
            SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.0)));
        }
    }
}

impl Registers {
    #[inline(always)]
    fn run(&mut self, script: &Script, game: &mut Context<'_>, mut now: Activation) -> Outcome {
        // The fault that a call's `on_fault` holds up.
        let mut held: Option<Stop> = None;
        loop {
            let function = script.module.function(now.function);
            let (words, slots) = (&mut self.words[now.words..], &mut self.slots[now.slots..]);
            let mut frame = Frame::new(script, now.function, words, slots, game, now.entity);
            let exit = frame.run(&mut now.next);
            let fault = |cause| script.stop(cause, function.lines[now.next - 1]);
            let stop = match exit {
                Ok(Exit::Call(number)) => {
                    let call = &function.calls[number as usize];
                    match call.is_recursive.then(|| game.descend()) {
                        Some(Err(cause)) if let Some(handler) = call.on_fault => {
                            (held, now.next) = (Some(fault(cause)), handler.0 as usize);
                            continue;
                        }
                        Some(Err(cause)) => fault(cause),
                        _ => {
                            self.callers.push((now, number));
                            now = self.enter(script, now, call);
                            continue;
                        }
                    }
                }
                Ok(Exit::Word(bits)) => {
                    let Some(call) = self.leave(script, game, &mut now) else {
                        self.result = function.result.map(|it| word::tag(it, bits));
                        return Ok(());
                    };
                    if let Some(Register::Word(to, _)) = call.result {
                        self.words[now.words + to.0 as usize] = bits;
                    }
                    continue;
                }
                Ok(Exit::Value(None)) => match self.leave(script, game, &mut now) {
                    Some(_) => continue,
                    None => return Ok(()),
                },
                Ok(Exit::Value(Some(from))) => {
                    let value = std::mem::take(frame.slot(from));
                    let Some(call) = self.leave(script, game, &mut now) else {
                        self.result = Some(value);
                        return Ok(());
                    };
                    if let Some(Register::Slot(to)) = call.result {
                        self.slots[now.slots + to.0 as usize] = value;
                    }
                    continue;
                }
                Ok(Exit::Report) => {
                    held.take().into_iter().for_each(|stop| game.report(stop));
                    continue;
                }
                Ok(Exit::Rethrow) => held.take().expect("only a call's `on_fault` rethrows"),
                Err(cause) => fault(*cause),
            };
            let handler = loop {
                let abandoned = script.module.function(now.function);
                let (kept, all) = (abandoned.kept_slots as usize, abandoned.slots as usize);
                self.clear(now.slots + kept..now.slots + all);
                match self.leave(script, game, &mut now) {
                    Some(call) if let Some(handler) = call.on_fault => break handler,
                    Some(_) => {}
                    None => return Err(stop),
                }
            };
            (held, now.next) = (Some(stop), handler.0 as usize);
        }
    }

    #[inline]
    fn enter(&mut self, script: &Script, caller: Activation, call: &Call) -> Activation {
        let other = |slot| word::entity(&self.slots[caller.slots + slot]);
        let callee = Activation {
            function: call.function,
            next: 0,
            words: caller.words + call.words.0 as usize,
            slots: caller.slots + call.slots.0 as usize,
            entity: (call.entity).map_or(caller.entity, |slot| Some(other(slot.0 as usize))),
        };
        self.make_room(callee, script.module.function(call.function));
        callee
    }

    /// Goes back to the caller, if there is one, and gives the call that it made.
    #[inline(always)]
    fn leave<'s>(
        &mut self,
        script: &'s Script,
        game: &mut Context<'_>,
        now: &mut Activation,
    ) -> Option<&'s Call> {
        let (caller, call) = self.callers.pop()?;
        *now = caller;
        let call = &script.module.function(caller.function).calls[call as usize];
        if call.is_recursive {
            game.ascend();
        }
        Some(call)
    }

    #[inline]
    fn make_room(&mut self, call: Activation, function: &Function) {
        let words = call.words + function.words as usize;
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
        let slots = call.slots + function.slots as usize;
        if self.slots.len() < slots {
            self.slots.resize(slots, Value::Null);
        }
    }

    /// A stale copy of a list would make the next write to the original copy every element.
    #[inline]
    fn clear(&mut self, slots: std::ops::Range<usize>) {
        self.slots[slots].fill_with(Value::default);
    }
}
