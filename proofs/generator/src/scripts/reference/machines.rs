//! Machines, and the scripts that are their members.

use super::code::{Exit, Scope};
use super::waiting::{Signal, Task};
use crate::scripts::tree::*;

pub struct Instance<'a> {
    machine: &'a Machine,
    root: Entered<'a>,
    /// The last is active, and covers the other.
    children: Vec<(State, Entered<'a>)>,
}

/// A state, or the machine itself.
struct Entered<'a> {
    scope: Scope<'a>,
    /// Each with its task, if it is a script.
    members: Vec<(&'a Member, Option<Task<'a>>)>,
    value: Option<Box<Instance<'a>>>,
}

impl<'a> Instance<'a> {
    pub fn new(machine: &'a Machine, scope: &Scope<'a>) -> Self {
        let mut instance = Self {
            machine,
            root: Entered::new(&machine.members, scope.clone().with("total", 0)),
            children: Vec::new(),
        };
        instance.enter(State::First, 0);
        instance
    }

    /// Gives whether it has taken an event. An error is a fault that ends the turn.
    pub fn turn(&mut self, signal: Signal) -> Result<bool, Exit> {
        let (root, (_, child)) = (
            &mut self.root,
            self.children.last_mut().expect("one is active"),
        );
        let outcome = match signal {
            Signal::Event(event, value) => match child.hear(event, value) {
                Ok(false) => root.hear(event, value),
                outcome => outcome,
            },
            _ => {
                for state in [&root, &child] {
                    state.scope.variable("age").update(|it| it + 1);
                }
                root.step().and_then(|()| child.step()).map(|()| false)
            }
        };
        match outcome {
            Err(Exit::Transition(state, level)) => self.enter(state, level),
            Err(Exit::Back) => {
                self.exit_child();
                if self.children.is_empty() {
                    self.enter(State::First, 0);
                }
            }
            _ => return outcome,
        }
        Ok(true)
    }

    pub fn enter(&mut self, state: State, level: i32) {
        while (self.children.last()).is_some_and(|it| state != State::Paused || it.0 == state) {
            self.exit_child();
        }
        let scope = self.root.scope.clone().with("level", level);
        let entered = Entered::new(&self.machine.states[state as usize], scope);
        self.children.push((state, entered));
    }

    /// For an entity that loses it, so no `exit` block runs.
    pub fn cancel(&mut self) {
        self.children.iter().rev().for_each(|it| it.1.cancel());
        self.root.cancel();
    }

    fn exit_child(&mut self) {
        let (_, state) = self.children.pop().expect("one is active");
        state.cancel();
        for (member, _) in &state.members {
            if let Member::Exit(body) = member {
                _ = state.scope.at_once(body);
            }
        }
    }
}

impl<'a> Entered<'a> {
    fn new(members: &'a [Member], scope: Scope<'a>) -> Self {
        let (mut scope, mut value) = (scope.with("age", 0), None);
        if members.iter().any(|it| matches!(it, Member::Script(_))) {
            scope = scope.with("finished", 0);
        }
        let mut enter = |member: &'a Member| match member {
            Member::Script(body) => Some(Task::new(
                scope.clone(),
                body,
                scope.variable("age").clone(),
            )),
            Member::Run => {
                let machine = scope.world.machine(Kind::Round).expect("it is declared");
                value = Some(Instance::new(machine, &Scope::new(scope.world.clone())).into());
                None
            }
            _ => None,
        };
        let members = members.iter().map(|it| (it, enter(it))).collect();
        Self {
            scope,
            members,
            value,
        }
    }

    fn step(&mut self) -> Result<(), Exit> {
        for (member, task) in &self.members {
            match (member, task, &mut self.value) {
                (_, Some(task), _) => self.resume(task, Signal::Step)?,
                (Member::Update(body), ..) => act(&self.scope, body)?,
                (Member::Run, _, Some(value)) => _ = value.turn(Signal::Step)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn hear(&mut self, event: Event, value: i32) -> Result<bool, Exit> {
        let signal = Signal::Event(event, value);
        if (self.value.as_mut()).map_or(Ok(false), |it| it.turn(signal))? {
            return Ok(true);
        }
        let scope = self.scope.clone().with(event.value(), value);
        for member in &self.members {
            match member {
                (_, Some(task)) => {
                    self.resume(task, signal)?;
                    if task.has_taken() {
                        return Ok(true);
                    }
                }
                (Member::Event(heard, guard, body), _)
                    if *heard == event
                        && guard.as_ref().map_or(Ok(true), |it| scope.holds(it))? =>
                {
                    return act(&scope, body).map(|()| true);
                }
                _ => {}
            }
        }
        Ok(false)
    }

    /// Only a transition gets out of a script.
    fn resume(&self, task: &Task, signal: Signal) -> Result<(), Exit> {
        let outcome = task.resume(signal);
        let is_finished = self.tasks().all(Task::has_ended);
        self.scope.variable("finished").set(is_finished.into());
        match outcome {
            Some(Err(exit @ (Exit::Transition(..) | Exit::Back))) => Err(exit),
            _ => Ok(()),
        }
    }

    fn cancel(&self) {
        self.tasks().for_each(|it| _ = it.resume(Signal::Cancel));
    }

    fn tasks(&self) -> impl Iterator<Item = &Task<'a>> {
        self.members.iter().filter_map(|it| it.1.as_ref())
    }
}

fn act<'a>(scope: &Scope<'a>, body: &'a Block) -> Result<(), Exit> {
    match scope.at_once(body) {
        Ok(_) | Err(Exit::Return(_)) => Ok(()),
        Err(exit) => Err(exit),
    }
}
