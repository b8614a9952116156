//! What a game of scripts means, by the manual. It runs the tree as it stands, and a waiting script
//! is a Rust future. So it has nothing in common with the compiler's frames.

mod code;
mod machines;
mod waiting;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use self::code::{Exit, Scope, Variable};
use self::machines::Instance;
use self::waiting::{Signal, Task};
use super::tree::*;

/// The lines that the game's test prints.
pub fn play(game: &Game) -> Vec<String> {
    let world = Rc::new(World {
        declarations: &game.declarations,
        cells: [1, 2, 3].map(Variable::of).into(),
        ..World::default()
    });
    let mut scope = Scope::new(world.clone());
    if let Some(machine) = world.machine(Kind::Stage) {
        world.stage.replace(Some(Instance::new(machine, &scope)));
    }
    scope.is_test = true;
    scope.at_once(&game.test).expect("a test cannot fault");
    // Their futures hold the world.
    drop((world.stage.take(), world.entities.take()));
    world.lines.take()
}

#[derive(Default)]
struct World<'a> {
    declarations: &'a [Declaration],
    lines: RefCell<Vec<String>>,
    faults: Cell<u32>,
    globals: Globals,
    cells: Vec<Variable>,
    stage: RefCell<Option<Instance<'a>>>,
    /// A handle is a position here, from 1. An optional holds 0 for null.
    entities: RefCell<Vec<Rc<Entity<'a>>>>,
    /// Each gives an entity a new `Brain`, or takes it away.
    changes: RefCell<VecDeque<(i32, bool)>>,
    queue: RefCell<VecDeque<Job>>,
    /// Counts the events, so that a wait can tell the one during which it began.
    delivery: Cell<u32>,
    /// Counts the pieces of code that have run.
    work: Cell<u32>,
}

struct Globals(Vec<(&'static str, Variable)>);

#[derive(Default)]
struct Entity<'a> {
    is_dead: Cell<bool>,
    is_gone: Cell<bool>,
    mood: Option<Variable>,
    brain: RefCell<Option<Instance<'a>>>,
    started: Option<Started<'a>>,
}

struct Started<'a> {
    script: &'a str,
    owner: Option<i32>,
    tick: i32,
    task: Task<'a>,
}

enum Job {
    Event(Event, i32, Option<i32>),
    Goto(State, Option<i32>),
    Notice(i32),
}

impl Default for Globals {
    fn default() -> Self {
        let zeros = [
            "tick",
            "Board.skip",
            "Cast.hero",
            "Cast.foe",
            "Cast.job",
            "Cast.chore",
        ];
        let others = [("true", 1), ("Board.gold", 1), ("Board.credit", 40)];
        let all = zeros.map(|it| (it, 0)).into_iter().chain(others);
        Self(
            all.map(|(name, value)| (name, Variable::of(value)))
                .collect(),
        )
    }
}

impl<'a> World<'a> {
    fn clock(&self) -> &Variable {
        &self.globals.0[0].1
    }

    fn fault(&self) -> Exit {
        self.faults.update(|it| it + 1);
        Exit::Fault
    }

    fn machine(&self, kind: Kind) -> Option<&'a Machine> {
        self.declarations.iter().find_map(|it| match it {
            Declaration::Machine(machine) if machine.kind == kind => Some(machine),
            _ => None,
        })
    }

    fn routine(&self, name: &str) -> &'a Routine {
        let found = self.declarations.iter().find_map(|it| match it {
            Declaration::Routine(routine) if routine.name == name => Some(routine),
            _ => None,
        });
        found.expect("it is declared")
    }

    /// Whether a wait stands anywhere in it.
    fn waits(&self, code: &Code) -> bool {
        match code {
            Code::Wait(_) | Code::Until(_) | Code::Hear(..) | Code::Loop(_, Head::Over(_), _) => {
                true
            }
            Code::Together(_) | Code::Race(_) | Code::Hurry(..) => true,
            Code::Call(name, _) if self.routine(name).is_script => true,
            _ => (code.clone().parts_mut().into_iter()).any(|part| match part {
                Part::Code(code) => self.waits(code),
                Part::Block(block) => block.iter().any(|it| self.waits(it)),
            }),
        }
    }

    fn entity(&self, handle: i32) -> Rc<Entity<'a>> {
        self.entities.borrow()[handle as usize - 1].clone()
    }

    fn is_alive(&self, handle: i32) -> bool {
        !self.entity(handle).is_dead.get()
    }

    /// Of the entities that are there now. Each is looked at only when its turn comes.
    fn living(&self) -> impl Iterator<Item = (i32, Rc<Entity<'a>>)> {
        let handles = 1..=self.entities.borrow().len() as i32;
        (handles.filter(|it| self.is_alive(*it))).map(|it| (it, self.entity(it)))
    }

    fn spawn(&self, entity: Entity<'a>) -> i32 {
        self.entities.borrow_mut().push(entity.into());
        self.entities.borrow().len() as i32
    }

    fn spawn_actor(self: &Rc<Self>) -> i32 {
        let handle = self.spawn(Entity {
            mood: Some(Variable::of(0)),
            ..Entity::default()
        });
        self.entity(handle)
            .brain
            .replace(Some(self.new_brain(handle)));
        handle
    }

    fn new_brain(self: &Rc<Self>, handle: i32) -> Instance<'a> {
        let machine = self.machine(Kind::Brain).expect("it is declared");
        Instance::new(machine, &self.scope_of(handle))
    }

    fn scope_of(self: &Rc<Self>, actor: i32) -> Scope<'a> {
        let mut scope = Scope::new(self.clone()).with("self", actor);
        scope
            .names
            .extend(self.entity(actor).mood.clone().map(|it| ("mood", it)));
        scope
    }

    fn start(self: &Rc<Self>, script: &'a str, arguments: Vec<i32>, owner: Option<i32>) -> i32 {
        let routine = self.routine(script);
        let scope = Scope::new(self.clone()).with_parameters(routine, arguments);
        let started = Started {
            script,
            owner,
            tick: self.clock().get(),
            task: Task::new(scope, &routine.body, Variable::of(0)),
        };
        let handle = self.spawn(Entity {
            started: Some(started),
            ..Entity::default()
        });
        self.resume(handle, Signal::Step);
        if owner.is_some_and(|it| !self.is_alive(it)) {
            self.despawn(handle);
        }
        handle
    }

    fn resume(&self, handle: i32, signal: Signal) {
        if let Some(Started { task, .. }) = &self.entity(handle).started {
            task.resume(signal);
            if task.has_ended() {
                self.despawn(handle);
            }
        }
    }

    /// The scripts that it owns die with it, and their notices come first.
    fn despawn(&self, handle: i32) {
        if !self.entity(handle).is_dead.replace(true) {
            for (script, other) in self.living() {
                if (other.started.as_ref()).is_some_and(|it| it.owner == Some(handle)) {
                    self.despawn(script);
                }
            }
            self.queue.borrow_mut().push_back(Job::Notice(handle));
        }
    }

    fn tick(self: &Rc<Self>) {
        self.clock().update(|it| it + 1);
        for declaration in self.declarations {
            match declaration {
                Declaration::System(body) => _ = Scope::new(self.clone()).at_once(body),
                _ => self.visit(declaration, Signal::Step, None),
            }
            self.settle();
        }
    }

    /// Gives a step or an event to each instance of a machine or a started script.
    fn visit(&self, declaration: &Declaration, signal: Signal, target: Option<i32>) {
        match declaration {
            Declaration::Machine(machine) if machine.kind == Kind::Stage && target.is_none() => {
                self.stage
                    .borrow_mut()
                    .iter_mut()
                    .for_each(|it| _ = it.turn(signal));
            }
            Declaration::Machine(machine) if machine.kind == Kind::Brain => {
                for (_, entity) in self
                    .living()
                    .filter(|it| target.is_none_or(|to| to == it.0))
                {
                    entity
                        .brain
                        .borrow_mut()
                        .iter_mut()
                        .for_each(|it| _ = it.turn(signal));
                }
            }
            Declaration::Routine(routine) => {
                for (handle, entity) in self.living() {
                    let Some(started) = &entity.started else {
                        continue;
                    };
                    let is_its_own = started.script == routine.name
                        && target.is_none_or(|it| it == handle || Some(it) == started.owner);
                    let is_step = matches!(signal, Signal::Step);
                    if is_its_own && !(is_step && started.tick == self.clock().get()) {
                        started.task.age.update(|it| it + i32::from(is_step));
                        self.resume(handle, signal);
                    }
                }
            }
            _ => {}
        }
    }

    /// What follows each unit, and each statement of a test.
    fn settle(self: &Rc<Self>) {
        self.apply_changes();
        while let Some(job) = next(&self.queue) {
            match job {
                Job::Event(event, value, target) => self.deliver(event, value, target),
                Job::Goto(state, None) => {
                    self.stage
                        .borrow_mut()
                        .iter_mut()
                        .for_each(|it| it.enter(state, 0));
                }
                Job::Goto(state, Some(handle)) if self.is_alive(handle) => {
                    let entity = self.entity(handle);
                    entity
                        .brain
                        .borrow_mut()
                        .iter_mut()
                        .for_each(|it| it.enter(state, 0));
                }
                Job::Goto(..) => {}
                Job::Notice(handle) => self.notice(handle),
            }
            self.apply_changes();
        }
        for entity in self.entities.borrow().iter() {
            entity.is_gone.set(entity.is_dead.get());
        }
    }

    fn deliver(self: &Rc<Self>, event: Event, value: i32, target: Option<i32>) {
        self.delivery.update(|it| it + 1);
        for declaration in self.declarations {
            if let Declaration::Handler(heard, body) = declaration
                && *heard == event
            {
                _ = (Scope::new(self.clone()).with(event.value(), value)).at_once(body);
                self.apply_changes();
            }
        }
        for declaration in self.declarations {
            self.visit(declaration, Signal::Event(event, value), target);
            self.apply_changes();
        }
    }

    fn notice(self: &Rc<Self>, handle: i32) {
        let entity = self.entity(handle);
        entity.brain.take().iter_mut().for_each(Instance::cancel);
        self.resume(handle, Signal::Cancel);
        for declaration in self.declarations {
            if let (Declaration::Mourner(body), Some(_)) = (declaration, &entity.mood) {
                _ = self.scope_of(handle).at_once(body);
            }
        }
    }

    fn apply_changes(self: &Rc<Self>) {
        while let Some((handle, is_added)) = next(&self.changes) {
            if self.is_alive(handle) {
                let new = is_added.then(|| self.new_brain(handle));
                let old = self.entity(handle).brain.replace(new);
                old.into_iter().for_each(|mut it| it.cancel());
            }
        }
    }
}

/// The queue is free to grow again as soon as this returns.
fn next<T>(queue: &RefCell<VecDeque<T>>) -> Option<T> {
    queue.borrow_mut().pop_front()
}
