//! A game for a seed: its declarations, and the test that plays it.

mod code;

use self::code::{Scope, name, on_credit, with_someone};
use super::tree::*;
use crate::dice::Dice;

const TICKS: usize = 16;

/// Those of `Cast` that hold an entity with a `Brain`, and a started script.
const ACTORS: [&str; 2] = ["Cast.hero", "Cast.foe"];
const JOBS: [&str; 2] = ["Cast.job", "Cast.chore"];

/// The same seed always gives the same game.
pub fn game(seed: u64) -> Game {
    let dice = Dice::new(seed);
    let kinds = [(Kind::Round, 20), (Kind::Stage, 50), (Kind::Brain, 35)];
    let kinds = Vec::from_iter(kinds.iter().filter(|it| dice.percent(it.1)).map(|it| it.0));
    let mut grower = Grower {
        has_starts: kinds.iter().all(|it| *it == Kind::Round) || dice.percent(40),
        has_faults: dice.percent(40),
        has_hurries: dice.percent(50),
        kinds,
        dice,
        callees: Vec::new(),
        serial: 0,
        room: 0,
        has_deferred: false,
    };
    grower.game()
}

/// Most games have only some of the features, so that a failing one has few suspects.
struct Grower {
    dice: Dice,
    kinds: Vec<Kind>,
    has_starts: bool,
    has_faults: bool,
    has_hurries: bool,
    /// Code calls and starts only what was made before it.
    callees: Vec<Callee>,
    /// The last number given to a note or a name.
    serial: u32,
    /// How many more statements of the body at hand may hold others.
    room: usize,
    /// Whether the body at hand has reached a `defer`.
    has_deferred: bool,
}

#[derive(Clone)]
struct Callee {
    name: String,
    parameters: usize,
    is_script: bool,
    defers: bool,
}

impl Grower {
    fn game(&mut self) -> Game {
        let mut declarations = Vec::new();
        if self.dice.percent(40) {
            declarations.push(self.routine(false));
        }
        declarations.extend((0..self.dice.between(1, 3)).map(|_| self.routine(true)));
        declarations.extend(self.kinds.clone().iter().map(|it| self.machine(*it)));
        if self.dice.percent(30) {
            declarations.push(Declaration::System(self.body(&Scope::new(), 1)));
        }
        if self.dice.percent(30) {
            let event = self.event();
            let body = self.body(&Scope::new().reading(event.value()), 1);
            declarations.push(Declaration::Handler(event, body));
        }
        if self.kinds.contains(&Kind::Brain) {
            declarations.push(Declaration::Mourner(vec![self.noted(name("mood"))]));
        }
        self.dice.shuffle(&mut declarations);
        let test = self.test();
        Game { declarations, test }
    }

    fn routine(&mut self, is_script: bool) -> Declaration {
        let name = self.fresh(if is_script { "act" } else { "help" });
        let parameters = Vec::from_iter((0..self.dice.below(3)).map(|_| self.fresh("p")));
        let mut scope = (parameters.iter()).fold(Scope::new(), |scope, it| scope.reading(it));
        (scope.may_wait, scope.is_script, scope.returns) = (is_script, is_script, Some(true));
        scope.may_defer = !is_script || self.dice.percent(70);
        (self.room, self.has_deferred) = (self.dice.between(1, 6), false);
        let body = self.block_giving(&scope, 4);
        self.callees.push(Callee {
            name: name.clone(),
            parameters: parameters.len(),
            is_script,
            defers: is_script && self.has_deferred,
        });
        Declaration::Routine(Routine {
            name,
            is_script,
            parameters,
            body,
        })
    }

    fn machine(&mut self, kind: Kind) -> Declaration {
        let mut scope = Scope::new().writing("total").reading("age");
        scope.targets = &State::ALL;
        if kind == Kind::Brain {
            scope = scope.writing("mood");
            scope.has_self = true;
        }
        let members = self.members(kind, &scope, 35);
        let states = State::ALL.map(|state| {
            let mut scope = scope.clone().writing("level");
            scope.may_go_back = state == State::Paused;
            self.members(kind, &scope, if state == State::First { 100 } else { 40 })
        });
        Declaration::Machine(Machine {
            kind,
            members,
            states,
        })
    }

    /// With a script that often.
    fn members(&mut self, kind: Kind, scope: &Scope, chance: usize) -> Vec<Member> {
        let mut members = Vec::new();
        let mut waiting = scope.clone();
        (waiting.may_wait, waiting.is_script) = (true, true);
        waiting.may_defer = kind != Kind::Round;
        for chance in [chance, chance / 5] {
            if self.dice.percent(chance) {
                members.push(Member::Script(self.body(&waiting, 5)));
            }
        }
        if !members.is_empty() && self.dice.percent(50) {
            let action = match self.dice.percent(60) {
                true => self.transition(scope),
                false => self.noted(name("age")),
            };
            let when = Code::If(name("finished").into(), vec![action], Vec::new());
            members.push(Member::Update(vec![when]));
        }
        if self.dice.percent(12) {
            members.push(Member::Update(self.body(scope, 1)));
        }
        if self.dice.percent(if scope.may_go_back { 90 } else { 35 }) {
            let event = self.event();
            let scope = scope.clone().reading(event.value());
            let guard = self
                .dice
                .percent(70)
                .then(|| self.test_of(name(event.value())));
            let mut body = vec![self.noted(name(event.value()))];
            body.extend(self.dice.percent(70).then(|| self.transition(&scope)));
            members.push(Member::Event(event, guard, body));
        }
        if self.dice.percent(40) {
            members.push(Member::Exit(vec![self.noted(name("total"))]));
        }
        if kind != Kind::Round && self.kinds.contains(&Kind::Round) && self.dice.percent(chance) {
            members.push(Member::Run);
        }
        self.dice.shuffle(&mut members);
        members
    }

    fn body(&mut self, scope: &Scope, most: usize) -> Block {
        self.room = self.dice.between(1, most + 1);
        self.block(scope, most)
    }

    /// Its own code cannot fault.
    fn test(&mut self) -> Block {
        let mut test = Vec::new();
        for tick in 0..TICKS {
            let (begins, is_late) = (if tick == 0 { 100 } else { 15 }, tick > 1);
            if self.kinds.contains(&Kind::Brain) && self.dice.percent(begins) {
                let holder = name(self.dice.word(&ACTORS));
                test.push(Code::Assign(holder.into(), "=", Code::Spawn.into()));
            }
            if self.has_starts && self.dice.percent(begins) {
                test.extend(self.start(&Scope::constant()));
            }
            if is_late && self.dice.percent(20) {
                test.extend(self.request(&Scope::constant()));
            }
            if is_late && self.kinds.contains(&Kind::Brain) && self.dice.percent(6) {
                let add = Code::AddBrain("someone".to_owned());
                test.push(with_someone(self.dice.word(&ACTORS), add));
            }
            if is_late && self.has_hurries && self.dice.percent(20) {
                let value = self.number().into();
                test.push(Code::Assign(name("Board.skip").into(), "=", value));
            }
            if self.dice.percent(60) {
                test.push(Code::Raise(self.event(), self.number().into(), None));
            }
            test.push(Code::Step);
        }
        test
    }

    /// A statement that does something to the rest of the game.
    fn request(&mut self, scope: &Scope) -> Option<Code> {
        let has_brain = self.kinds.contains(&Kind::Brain);
        let state = State::ALL[self.dice.below(3)];
        let (holders, request): (_, fn(String) -> Code) = match self.dice.below(12) {
            0 | 1 if has_brain => (ACTORS, Code::Despawn),
            2 if has_brain => (ACTORS, Code::RemoveBrain),
            3 | 4 if self.has_starts => (JOBS, Code::Despawn),
            5 | 6 if self.has_starts => return self.start(scope),
            7 if self.kinds.contains(&Kind::Stage) => {
                return Some(on_credit(Code::Goto(state, None)));
            }
            8 if has_brain => {
                return Some(
                    self.aimed(scope, ACTORS, |who| on_credit(Code::Goto(state, Some(who)))),
                );
            }
            _ => {
                let (event, value) = (self.event(), self.value(&scope.deeper()).into());
                let raise = |who| on_credit(Code::Raise(event, value, who));
                return Some(match self.dice.percent(50) {
                    true => raise(None),
                    false => self.aimed(scope, self.holders(), |who| raise(Some(who))),
                });
            }
        };
        Some(self.aimed(scope, holders, request))
    }

    fn start(&mut self, scope: &Scope) -> Option<Code> {
        let callee = (self.dice).pick(self.callees.iter().filter(|it| it.is_script))?;
        let arguments = self.arguments(scope, &callee);
        let holder = name(self.dice.word(&JOBS)).into();
        let start = |owner| {
            let start = Code::Start(callee.name, arguments, owner);
            on_credit(Code::Assign(holder, "=", start.into()))
        };
        Some(match self.dice.percent(60) {
            true => start(None),
            false => self.aimed(scope, self.holders(), |who| start(Some(who))),
        })
    }

    /// A statement about `self`, or about the entity in one of the holders.
    fn aimed(
        &self,
        scope: &Scope,
        holders: [&'static str; 2],
        about: impl FnOnce(String) -> Code,
    ) -> Code {
        match scope.has_self && self.dice.percent(40) {
            true => about("self".to_owned()),
            false => with_someone(self.dice.word(&holders), about("someone".to_owned())),
        }
    }

    fn holders(&self) -> [&'static str; 2] {
        let has_actors = self.kinds.contains(&Kind::Brain);
        if has_actors && self.dice.percent(70) {
            ACTORS
        } else {
            JOBS
        }
    }

    fn event(&self) -> Event {
        if self.dice.percent(65) {
            Event::Ping
        } else {
            Event::Pong
        }
    }

    fn number(&self) -> Code {
        Code::Number(self.dice.below(8) as i32)
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.serial += 1;
        format!("{prefix}{}", self.serial)
    }

    fn noted(&mut self, value: Code) -> Code {
        self.serial += 1;
        Code::Note(self.serial, value.into())
    }
}
