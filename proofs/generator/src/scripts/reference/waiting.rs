//! Waits, branches and hurry. Each poll of a script's future brings it one signal.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::{future, mem, slice};

use super::code::{Exit, Outcome, Running, Scope, Variable};
use crate::scripts::tree::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Signal {
    #[default]
    Step,
    Event(Event, i32),
    /// Of a `hurry`, after its condition has been tested.
    Round,
    Cancel,
}

/// A script with all its callees and branches.
pub struct Task<'a> {
    /// Timers go by it. Whoever gives the steps counts them.
    pub age: Variable,
    turn: Rc<Turn>,
    running: RefCell<Option<Running<'a>>>,
}

/// What all the parts of a task share.
pub struct Turn {
    age: Variable,
    /// Nothing before the first.
    signal: Cell<Option<Signal>>,
    has_failed: Cell<bool>,
    has_taken: Cell<bool>,
    /// Counts the waits that have gone on.
    moves: Cell<u32>,
}

impl<'a> Task<'a> {
    pub fn new(mut scope: Scope<'a>, body: &'a Block, age: Variable) -> Self {
        let turn = Rc::new(Turn {
            age: age.clone(),
            signal: Cell::default(),
            has_failed: Cell::default(),
            has_taken: Cell::default(),
            moves: Cell::default(),
        });
        scope.turn = Some(turn.clone());
        let running = Some(scope.block(body)).into();
        Self { age, turn, running }
    }

    /// Gives how it has ended, if it does now. It begins with a step.
    pub fn resume(&self, signal: Signal) -> Option<Outcome> {
        self.turn.has_taken.set(false);
        if self.turn.signal.get().is_none() && signal != Signal::Step {
            return None;
        }
        let mut running = self.running.take()?;
        self.turn.signal.set(Some(signal));
        let mut outcome = poll(&mut running);
        if self.turn.has_failed.take() {
            outcome = Some(self.turn.cancel(running));
        } else if outcome.is_none() {
            self.running.replace(Some(running));
        }
        outcome
    }

    pub fn has_ended(&self) -> bool {
        self.running.borrow().is_none()
    }

    /// Whether the last signal was an event, and a wait heard it.
    pub fn has_taken(&self) -> bool {
        self.turn.has_taken.get()
    }
}

impl Turn {
    /// After a fault nothing moves until the whole script is cancelled.
    pub async fn fail(&self) -> Exit {
        self.has_failed.set(true);
        self.pause().await.err().expect("it is cancelled next")
    }

    async fn pause(&self) -> Result<Signal, Exit> {
        let mut has_paused = false;
        future::poll_fn(|_| match mem::replace(&mut has_paused, true) {
            true => Poll::Ready(()),
            false => Poll::Pending,
        })
        .await;
        (self.signal.get().filter(|it| *it != Signal::Cancel)).ok_or(Exit::Cancelled)
    }

    fn send(&self, signal: Signal, running: &mut Running) -> Option<Outcome> {
        let outer = self.signal.replace(Some(signal));
        let outcome = poll(running);
        self.signal.set(outer);
        outcome
    }

    fn cancel(&self, mut running: Running) -> Outcome {
        (self.send(Signal::Cancel, &mut running)).expect("a `defer` cannot wait")
    }

    fn go_on(&self, value: i32) -> Outcome {
        self.moves.update(|it| it + 1);
        Ok(value)
    }
}

impl<'a> Scope<'a> {
    pub fn is_hurrying(&self) -> bool {
        self.hurries.iter().any(|it| it.get() != 0)
    }

    pub async fn sleep(&self, ticks: i32) -> Outcome {
        let turn = self.turn();
        let due = turn.age.get() + ticks;
        loop {
            match turn.pause().await? {
                Signal::Step | Signal::Round if self.is_hurrying() => return turn.go_on(0),
                Signal::Step if turn.age.get() >= due => return turn.go_on(0),
                _ => {}
            }
        }
    }

    pub async fn until(&self, condition: &'a Code) -> Outcome {
        let turn = self.turn();
        let asks = condition.to_string().contains("hurrying");
        let mut is_put_off = asks && self.is_hurrying();
        if !is_put_off && self.holds(condition)? {
            return Ok(0);
        }
        loop {
            let is_tested = match turn.pause().await? {
                Signal::Round => mem::take(&mut is_put_off) || asks && self.is_hurrying(),
                signal => signal == Signal::Step,
            };
            if is_tested && self.holds(condition)? {
                return turn.go_on(0);
            }
        }
    }

    pub async fn hear(&self, event: Event, guard: Option<&'a Code>) -> Outcome {
        let (turn, began) = (self.turn(), self.world.delivery.get());
        loop {
            if let Signal::Event(arrived, value) = turn.pause().await?
                && arrived == event
                && self.world.delivery.get() != began
                && guard.map_or(Ok(true), |it| {
                    self.clone().with(event.value(), value).holds(it)
                })?
            {
                turn.has_taken.set(true);
                return turn.go_on(value);
            }
        }
    }

    /// Ends when so many of them have, with the value of the last.
    pub async fn branches(&self, branches: &'a [Code], mut needed: usize) -> Outcome {
        let (turn, mut begun) = (self.turn(), Vec::new());
        let outcome = 'steps: loop {
            for (position, branch) in branches.iter().enumerate() {
                if position == begun.len() {
                    begun.push(Some(self.block(slice::from_ref(branch))));
                }
                if let Some(outcome) = begun[position].as_mut().and_then(poll) {
                    (begun[position], needed) = (None, needed - 1);
                    if needed == 0 || outcome.is_err() {
                        break 'steps outcome;
                    }
                }
                if turn.has_failed.get() {
                    break;
                }
            }
            if let Err(exit) = turn.pause().await {
                break Err(exit);
            }
        };
        begun
            .into_iter()
            .flatten()
            .for_each(|it| _ = turn.cancel(it));
        outcome
    }

    pub async fn hurry(&self, condition: &'a Code, body: &'a Block) -> Outcome {
        let (turn, result) = (self.turn(), Variable::of(self.holds(condition)?.into()));
        let mut inner = self.clone();
        inner.hurries.push(result.clone());
        let mut body = inner.block(body);
        let (mut moves, mut outcome) = (None, poll(&mut body));
        loop {
            if let Some(outcome) = outcome {
                return outcome;
            }
            let has_moved = moves != Some(turn.moves.get()) && !turn.has_failed.get();
            let signal = match has_moved {
                true => Ok(Signal::Round),
                false => turn.pause().await,
            };
            moves = Some(turn.moves.get());
            match signal.and_then(|it| Ok((it, self.holds(condition)?))) {
                Ok((signal, holds)) => {
                    result.set(holds.into());
                    // While a `hurry` around this one holds, that one gives the rounds.
                    if !has_moved || !self.is_hurrying() {
                        outcome = turn.send(signal, &mut body);
                    }
                }
                Err(exit) => {
                    if exit == Exit::Fault {
                        turn.fail().await;
                    }
                    return turn.cancel(body);
                }
            }
        }
    }

    fn turn(&self) -> &Turn {
        self.turn.as_ref().expect("only a script waits")
    }
}

pub fn poll(running: &mut Running) -> Option<Outcome> {
    match running
        .as_mut()
        .poll(&mut Context::from_waker(Waker::noop()))
    {
        Poll::Ready(outcome) => Some(outcome),
        Poll::Pending => None,
    }
}
