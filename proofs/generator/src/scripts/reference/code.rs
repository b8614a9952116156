//! Statements and expressions. `true` is 1, and a statement gives 0.

use std::cell::Cell;
use std::ops::Deref;
use std::pin::Pin;
use std::rc::Rc;

use super::waiting::{self, Turn};
use super::{Job, World};
use crate::scripts::tree::*;

/// Far more than any grown game needs, though a shrunk one may have an endless loop.
const MOST_WORK: u32 = 2_000_000;

pub type Outcome = Result<i32, Exit>;
pub type Running<'a> = Pin<Box<dyn Future<Output = Outcome> + 'a>>;

/// Why code is left before its end.
#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    Break(Option<String>),
    Continue(Option<String>),
    Return(i32),
    Transition(State, i32),
    Back,
    Fault,
    Cancelled,
}

/// A clone is the same variable.
#[derive(Clone)]
pub struct Variable(Rc<Cell<i32>>);

#[derive(Clone)]
pub struct Scope<'a> {
    pub world: Rc<World<'a>>,
    pub names: Vec<(&'a str, Variable)>,
    /// That of the script, where code may wait.
    pub turn: Option<Rc<Turn>>,
    /// The last result of each `hurry` around it, in its callers too.
    pub hurries: Vec<Variable>,
    pub is_test: bool,
}

impl Variable {
    pub fn of(value: i32) -> Self {
        Self(Rc::new(Cell::new(value)))
    }
}

impl Deref for Variable {
    type Target = Cell<i32>;

    fn deref(&self) -> &Cell<i32> {
        &self.0
    }
}

impl<'a> Scope<'a> {
    pub fn new(world: Rc<World<'a>>) -> Self {
        Self {
            names: world.globals.0.clone(),
            world,
            turn: None,
            hurries: Vec::new(),
            is_test: false,
        }
    }

    pub fn with(mut self, name: &'a str, value: i32) -> Self {
        self.bind(name, value);
        self
    }

    pub fn with_parameters(self, routine: &'a Routine, arguments: Vec<i32>) -> Self {
        let pairs = routine.parameters.iter().zip(arguments);
        pairs.fold(self, |scope, (name, value)| scope.with(name, value))
    }

    pub fn variable(&self, name: &str) -> &Variable {
        let found = self.names.iter().rfind(|it| it.0 == name);
        &found.expect("the name is in scope").1
    }

    /// Runs code that cannot wait.
    pub fn at_once(&self, block: &'a [Code]) -> Outcome {
        let scope = Self {
            turn: None,
            ..self.clone()
        };
        waiting::poll(&mut scope.block(block)).expect("it cannot wait")
    }

    pub fn holds(&self, condition: &'a Code) -> Result<bool, Exit> {
        Ok(self.at_once(std::slice::from_ref(condition))? != 0)
    }

    pub fn block(&self, block: &'a [Code]) -> Running<'a> {
        let mut scope = self.clone();
        Box::pin(async move {
            let (mut outcome, mut defers) = (Ok(0), Vec::new());
            for code in block {
                match code {
                    Code::Defer(body) => defers.push((scope.clone(), body)),
                    _ => outcome = scope.run(code).await,
                }
                if scope.is_test {
                    scope.world.settle();
                }
                if outcome.is_err() {
                    break;
                }
            }
            loop {
                if let (Err(Exit::Fault), Some(turn)) = (&outcome, &scope.turn) {
                    outcome = Err(turn.fail().await);
                }
                let Some((mut scope, body)) = defers.pop() else {
                    return outcome;
                };
                if outcome == Err(Exit::Cancelled) {
                    scope.hurries.clear();
                }
                if scope.at_once(body).is_err() && outcome != Err(Exit::Cancelled) {
                    outcome = Err(Exit::Fault);
                }
            }
        })
    }

    /// The names that it binds join the scope.
    pub async fn run(&mut self, code: &'a Code) -> Outcome {
        self.world.work.update(|it| it + 1);
        assert!(self.world.work.get() < MOST_WORK, "the game does not end");
        Box::pin(self.evaluate(code)).await
    }

    async fn evaluate(&mut self, code: &'a Code) -> Outcome {
        let world = self.world.clone();
        match code {
            Code::Number(number) => Ok(*number),
            Code::Name(name) => Ok(self.variable(name).get()),
            Code::Cell(index) => {
                let cells = Vec::from_iter(world.cells.iter().map(|it| it.get()));
                let index = self.run(index).await? as usize;
                cells.get(index).copied().ok_or_else(|| world.fault())
            }
            Code::Note(number, value) => {
                let value = self.run(value).await?;
                let line = format!("{}: {number} = {value}", world.clock().get());
                world.lines.borrow_mut().push(line);
                Ok(value)
            }
            Code::Binary(left, sign, right) => match (self.run(left).await?, *sign) {
                (left @ 0, "&&") | (left @ 1, "||") => Ok(left),
                (_, "&&" | "||") => self.run(right).await,
                (left, sign) => {
                    calculate(left, sign, self.run(right).await?).ok_or_else(|| world.fault())
                }
            },
            Code::OddOr(value, otherwise) => match self.run(value).await? {
                odd if odd % 2 != 0 => Ok(odd),
                _ => self.run(otherwise).await,
            },
            Code::Odd(_, name, value) => Ok(self.declare(name, value).await? & 1),
            Code::Someone(holder) => {
                let handle = self.variable(holder).get();
                self.bind("someone", handle);
                Ok((handle != 0 && !world.entity(handle).is_gone.get()).into())
            }
            Code::Alive(who) => Ok(world.is_alive(self.variable(who).get()).into()),
            Code::Call(name, arguments) => {
                let (routine, arguments) = (world.routine(name), self.each(arguments).await?);
                let mut scope = Self::new(world).with_parameters(routine, arguments);
                scope.turn = self.turn.clone().filter(|_| routine.is_script);
                scope.hurries.clone_from(&self.hurries);
                match scope.block(&routine.body).await {
                    Err(Exit::Return(value)) => Ok(value),
                    outcome => outcome,
                }
            }
            Code::Var(name, value) => self.declare(name, value).await,
            Code::LetElse(name, value, otherwise) => match self.declare(name, value).await? % 2 {
                0 => self.block(otherwise).await,
                _ => Ok(0),
            },
            Code::Assign(place, sign, value) => self.assign(place, sign, value).await,
            Code::Assert(condition) => match self.run(condition).await? {
                0 => Err(world.fault()),
                _ => Ok(0),
            },
            Code::If(condition, then, otherwise) => {
                let mut inner = self.clone();
                match inner.run(condition).await? {
                    0 => self.block(otherwise).await,
                    _ => inner.block(then).await,
                }
            }
            Code::Match {
                value,
                name,
                guard,
                arms,
            } => {
                let mut inner = self.clone();
                let arm = match inner.declare(name, value).await? % 2 {
                    0 => 1,
                    _ if inner.holds(guard)? => 0,
                    _ => 2,
                };
                inner.block(&arms[arm]).await
            }
            Code::Loop(label, head, body) => self.repeat(label, head, body).await,
            Code::Break(label) => Err(Exit::Break(label.clone())),
            Code::Continue(label) => Err(Exit::Continue(label.clone())),
            Code::Return(None) => Err(Exit::Return(0)),
            Code::Return(Some(value)) => Err(Exit::Return(self.run(value).await?)),
            Code::Transition(state, level) => Err(Exit::Transition(*state, self.run(level).await?)),
            Code::Back => Err(Exit::Back),
            Code::Defer(_) => unreachable!("its block takes it"),
            Code::Wait(None) => self.sleep(1).await,
            Code::Wait(Some(duration)) => {
                let ticks = self.run(&duration.ticks).await?;
                self.sleep(ticks).await
            }
            Code::Until(condition) => self.until(condition).await,
            Code::Hear(event, guard) => self.hear(*event, guard.as_deref()).await,
            Code::Heard(hear) => self.run(hear).await,
            Code::Together(branches) => self.branches(branches, branches.len()).await,
            Code::Race(branches) => self.branches(branches, 1).await,
            Code::Do(body) => self.block(body).await,
            Code::Hurry(condition, body) => self.hurry(condition, body).await,
            Code::Hurrying => Ok(self.is_hurrying().into()),
            Code::Start(script, arguments, owner) => {
                let arguments = self.each(arguments).await?;
                Ok(world.start(script, arguments, self.handle(owner)))
            }
            Code::Raise(event, value, target) => {
                let value = self.run(value).await?;
                self.queue(Job::Event(*event, value, self.handle(target)))
            }
            Code::Goto(state, who) => self.queue(Job::Goto(*state, self.handle(who))),
            Code::Spawn => Ok(world.spawn_actor()),
            Code::Despawn(who) => {
                world.despawn(self.variable(who).get());
                Ok(0)
            }
            Code::AddBrain(who) | Code::RemoveBrain(who) => {
                let change = (self.variable(who).get(), matches!(code, Code::AddBrain(_)));
                world.changes.borrow_mut().push_back(change);
                Ok(0)
            }
            Code::Step => {
                world.tick();
                world
                    .lines
                    .borrow_mut()
                    .push(world.faults.take().to_string());
                Ok(0)
            }
        }
    }

    async fn assign(&mut self, place: &'a Code, sign: &str, value: &'a Code) -> Outcome {
        let (place, value) = match place {
            Code::Name(name) => (self.variable(name).clone(), self.run(value).await?),
            Code::Cell(index) => {
                let (index, value) = if self.world.waits(value) && !self.world.waits(index) {
                    let value = self.run(value).await?;
                    (self.run(index).await?, value)
                } else {
                    (self.run(index).await?, self.run(value).await?)
                };
                let cell = self.world.cells.get(index as usize);
                (cell.ok_or_else(|| self.world.fault())?.clone(), value)
            }
            _ => unreachable!("it is a place"),
        };
        place.set(calculate(place.get(), sign, value).ok_or_else(|| self.world.fault())?);
        Ok(0)
    }

    async fn repeat(&mut self, label: &Option<String>, head: &'a Head, body: &'a Block) -> Outcome {
        let (name, values) = match head {
            Head::While(_) => ("", Vec::new()),
            Head::Range(name, end) => (name.as_str(), Vec::from_iter(0..self.run(end).await?)),
            Head::List(name, elements) => (name.as_str(), self.each(elements).await?),
            Head::Over(duration) => {
                let rounds = self.run(&duration.ticks).await?.max(1);
                (
                    SIXTIETHS,
                    Vec::from_iter((1..=rounds).map(|it| it * 60 / rounds)),
                )
            }
        };
        let mut values = values.into_iter();
        loop {
            let mut inner = self.clone();
            match head {
                Head::While(condition) if inner.run(condition).await? != 0 => {}
                _ if let Some(mut value) = values.next() => {
                    if let Head::Over(_) = head {
                        self.sleep(1).await?;
                        if self.is_hurrying() {
                            value = values.by_ref().last().unwrap_or(value);
                        }
                    }
                    inner.bind(name, value);
                }
                _ => return Ok(0),
            }
            match inner.block(body).await {
                Err(Exit::Break(to)) if to.is_none() || to == *label => return Ok(0),
                Err(Exit::Continue(to)) if to.is_none() || to == *label => {}
                outcome => _ = outcome?,
            }
        }
    }

    async fn each(&mut self, all: &'a [Code]) -> Result<Vec<i32>, Exit> {
        let mut values = Vec::new();
        for code in all {
            values.push(self.run(code).await?);
        }
        Ok(values)
    }

    async fn declare(&mut self, name: &'a str, value: &'a Code) -> Outcome {
        let value = self.run(value).await?;
        self.bind(name, value);
        Ok(value)
    }

    fn bind(&mut self, name: &'a str, value: i32) {
        self.names.push((name, Variable::of(value)));
    }

    fn handle(&self, name: &Option<String>) -> Option<i32> {
        name.as_ref().map(|it| self.variable(it).get())
    }

    fn queue(&self, job: Job) -> Outcome {
        self.world.queue.borrow_mut().push_back(job);
        Ok(0)
    }
}

/// Nothing if it is a fault.
fn calculate(left: i32, sign: &str, right: i32) -> Option<i32> {
    match sign {
        "=" => Some(right),
        "+" | "+=" => left.checked_add(right),
        "-" | "-=" => left.checked_sub(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "&" => Some(left & right),
        "==" => Some((left == right).into()),
        "!=" => Some((left != right).into()),
        ">" => Some((left > right).into()),
        _ => unreachable!("no game has `{sign}`"),
    }
}
