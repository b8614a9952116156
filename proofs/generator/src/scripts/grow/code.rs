//! Statements and expressions. Loops are short, and what could set off a storm is paid from `Board.credit`.

use super::{Callee, Grower};
use crate::scripts::tree::*;

/// That of a statement outside any expression.
const DEPTH: u32 = 2;

/// What the code at one point can name and may do.
#[derive(Clone)]
pub struct Scope {
    /// Each with whether it may be written.
    names: Vec<(String, bool)>,
    /// How much deeper expressions may nest.
    depth: u32,
    /// The loops around it, with their labels.
    loops: Vec<Option<String>>,
    /// Whether `return` takes a value, where it may stand.
    pub returns: Option<bool>,
    pub targets: &'static [State],
    pub may_go_back: bool,
    pub may_wait: bool,
    pub may_defer: bool,
    pub is_script: bool,
    pub has_self: bool,
}

impl Scope {
    pub fn new() -> Self {
        let scope = Self {
            depth: DEPTH,
            returns: Some(false),
            may_defer: true,
            ..Self::constant()
        };
        scope
            .reading("tick")
            .writing("Board.skip")
            .writing("Board.gold")
    }

    /// Its values are numbers as written.
    pub fn constant() -> Self {
        Self {
            names: Vec::new(),
            depth: 0,
            loops: Vec::new(),
            returns: None,
            targets: &[],
            may_go_back: false,
            may_wait: false,
            may_defer: false,
            is_script: false,
            has_self: false,
        }
    }

    pub fn reading(self, name: &str) -> Self {
        self.with(name, false)
    }

    pub fn writing(self, name: &str) -> Self {
        self.with(name, true)
    }

    pub fn deeper(&self) -> Self {
        Self {
            depth: self.depth.saturating_sub(1),
            ..self.clone()
        }
    }

    fn with(mut self, name: &str, is_writable: bool) -> Self {
        self.names.retain(|it| it.0 != name);
        self.names.push((name.to_owned(), is_writable));
        self
    }

    /// For code that neither waits nor jumps out, such as a guard.
    fn detached(&self) -> Self {
        Self {
            loops: Vec::new(),
            returns: None,
            targets: &[],
            may_go_back: false,
            may_wait: false,
            ..self.clone()
        }
    }
}

impl Grower {
    /// With at most so many statements, and perhaps a jump.
    pub(super) fn block(&mut self, scope: &Scope, most: usize) -> Block {
        let (mut block, scope) = self.statements(scope, most);
        if self.dice.percent(12)
            && let Some(jump) = self.jump(&scope)
        {
            // An operand that surely jumps would have no value.
            block.push(match scope.depth {
                DEPTH => jump,
                _ => Code::If(name("true").into(), vec![jump], Vec::new()),
            });
        }
        block
    }

    pub(super) fn block_giving(&mut self, scope: &Scope, most: usize) -> Block {
        let (mut block, scope) = self.statements(scope, most);
        block.push(self.value(&scope));
        block
    }

    fn statements(&mut self, scope: &Scope, most: usize) -> (Block, Scope) {
        let (mut block, mut scope) = (Vec::new(), scope.clone());
        for _ in 0..self.dice.between(most.div_ceil(2), most) {
            let declaration = match self.dice.below(20) {
                0..=2 => Some(self.variable(&mut scope)),
                3 if self.dice.percent(40) => self.let_else(&mut scope),
                4..=6 if scope.may_defer => Some(self.defer(&scope)),
                _ => None,
            };
            block.push(declaration.unwrap_or_else(|| self.statement(&scope)));
            if scope.may_wait && self.dice.percent(40) {
                let value = self.leaf(&scope);
                block.push(self.noted(value));
            }
        }
        (block, scope)
    }

    /// There are few names, so that one often hides another.
    fn variable(&mut self, scope: &mut Scope) -> Code {
        let (name, value) = (self.dice.word(&["a", "b", "c"]), self.value(scope));
        *scope = scope.clone().writing(name);
        Code::Var(name.to_owned(), value.into())
    }

    fn let_else(&mut self, scope: &mut Scope) -> Option<Code> {
        let (name, value) = (self.fresh("n"), self.value(scope));
        let mut otherwise = Vec::from_iter(self.dice.percent(50).then(|| self.statement(scope)));
        otherwise.push(self.jump(scope)?);
        *scope = scope.clone().reading(&name);
        Some(Code::LetElse(name, value.into(), otherwise))
    }

    fn defer(&mut self, scope: &Scope) -> Code {
        self.has_deferred = true;
        let value = self.leaf(scope);
        let mut body = vec![self.noted(value)];
        if self.dice.percent(35) {
            body.extend(self.block(&scope.detached(), 1));
        }
        Code::Defer(body)
    }

    /// One that could be a branch.
    fn statement(&mut self, scope: &Scope) -> Code {
        loop {
            let found = match self.dice.below(20) {
                0..=8 if self.take_room() => self.compound(scope),
                5..=12 if scope.may_wait => Some(self.wait(scope)),
                13 => self.call(scope),
                14 | 15 => Some(self.assignment(scope)),
                16 | 17 => self.request(scope),
                18 if self.has_faults => {
                    let rest = binary(self.leaf(scope), "%", Code::Number(4));
                    Some(Code::Assert(binary(rest, "!=", Code::Number(1)).into()))
                }
                19 => {
                    let value = self.value(scope);
                    Some(self.noted(value))
                }
                _ => None,
            };
            if let Some(statement) = found {
                return statement;
            }
        }
    }

    fn take_room(&mut self) -> bool {
        let has_room = self.room > 0;
        self.room -= usize::from(has_room);
        has_room
    }

    fn compound(&mut self, scope: &Scope) -> Option<Code> {
        Some(match self.dice.below(if scope.may_wait { 16 } else { 7 }) {
            0 | 1 => self.choice(scope, |it, scope| it.block(scope, 2)),
            2 => {
                let (condition, inner) = self.head(scope);
                Code::If(condition.into(), vec![self.jump(&inner)?], Vec::new())
            }
            3..=6 => self.repetition(scope)?,
            7..=9 => Code::Together(self.branches(scope, Self::branch)),
            13.. if self.has_hurries => {
                // It is tested often, so it has no effect.
                let value = match self.dice.percent(50) {
                    true => name("Board.skip"),
                    false => self.leaf(scope),
                };
                Code::Hurry(self.test_of(value).into(), self.block(scope, 4))
            }
            _ => Code::Race(self.branches(scope, Self::branch)),
        })
    }

    fn branches(&mut self, scope: &Scope, branch: fn(&mut Self, &Scope) -> Code) -> Block {
        let count = [1, 2, 2, 2, 2, 3, 3][self.dice.below(7)];
        (0..count).map(|_| branch(self, scope)).collect()
    }

    fn branch(&mut self, scope: &Scope) -> Code {
        match self.dice.percent(65) {
            true => Code::Do(self.block(scope, 3)),
            false => self.statement(scope),
        }
    }

    fn branch_giving(&mut self, scope: &Scope) -> Code {
        match self.dice.percent(65) {
            true => Code::Do(self.block_giving(scope, 2)),
            false => self.value(scope),
        }
    }

    /// An `if` or a `match`.
    fn choice(&mut self, scope: &Scope, arm: fn(&mut Self, &Scope) -> Block) -> Code {
        if self.dice.percent(65) {
            let (condition, inner) = self.head(scope);
            return Code::If(condition.into(), arm(self, &inner), arm(self, scope));
        }
        let (name, value) = (self.fresh("m"), self.value(scope).into());
        let inner = scope.clone().reading(&name);
        Code::Match {
            value,
            name,
            guard: self.condition(&inner.detached()).into(),
            arms: [&inner, &inner, scope].map(|it| arm(self, it)),
        }
    }

    fn repetition(&mut self, scope: &Scope) -> Option<Code> {
        if scope.loops.len() > 1 {
            return None;
        }
        let (counter, mut inner) = (self.fresh("i"), scope.clone());
        let (mut before, mut first) = (None, Vec::new());
        let head = match self.dice.below(8) {
            0 | 1 => Head::Range(counter.clone(), self.small(scope).into()),
            2 => Head::List(counter.clone(), vec![self.value(scope), self.value(scope)]),
            3..=5 if scope.may_wait => {
                inner.may_wait = false;
                Head::Over(self.duration(scope))
            }
            _ => {
                // No jump stands in the condition, where it would be unclear which loop it means.
                let (condition, bound) = self.head(&Scope {
                    loops: Vec::new(),
                    ..scope.clone()
                });
                let condition = match self.dice.percent(30) {
                    true => name("true"),
                    false => {
                        inner.names = bound.names;
                        condition
                    }
                };
                let is_done = binary(name(&counter), ">", Code::Number(3));
                before = Some(Code::Var(counter.clone(), Code::Number(0).into()));
                first = vec![
                    Code::Assign(name(&counter).into(), "+=", Code::Number(1).into()),
                    Code::If(is_done.into(), vec![Code::Break(None)], Vec::new()),
                ];
                Head::While(condition.into())
            }
        };
        let label = self.dice.percent(50).then(|| self.fresh("lap"));
        inner.loops.push(label.clone());
        inner = inner.reading(if let Head::Over(_) = head {
            SIXTIETHS
        } else {
            &counter
        });
        let value = self.leaf(&inner);
        first.push(self.noted(value));
        first.extend(self.block(&inner, 3));
        let repetition = Code::Loop(label, head, first);
        Some(match before {
            Some(before) => Code::If(name("true").into(), vec![before, repetition], Vec::new()),
            None => repetition,
        })
    }

    fn jump(&mut self, scope: &Scope) -> Option<Code> {
        match self
            .dice
            .pick(&scope.loops)
            .filter(|_| self.dice.percent(80))
        {
            Some(label) if self.dice.percent(50) => Some(Code::Break(label)),
            Some(label) => Some(Code::Continue(label)),
            None if !scope.targets.is_empty() && self.dice.percent(70) => {
                Some(self.transition(scope))
            }
            None => Some(Code::Return(
                scope.returns?.then(|| self.value(&scope.deeper()).into()),
            )),
        }
    }

    pub(super) fn transition(&mut self, scope: &Scope) -> Code {
        match self.dice.pick(scope.targets) {
            Some(state) if !scope.may_go_back || self.dice.percent(30) => {
                Code::Transition(state, self.value(&scope.deeper()).into())
            }
            _ => Code::Back,
        }
    }

    fn wait(&mut self, scope: &Scope) -> Code {
        match self.dice.below(12) {
            0..=2 => Code::Wait(None),
            3..=5 => Code::Wait(Some(self.duration(scope))),
            6 if self.has_hurries => {
                let value = self.leaf(scope);
                Code::Until(binary(Code::Hurrying, "||", self.test_of(value)).into())
            }
            6 | 7 => {
                let scope = Scope {
                    is_script: false,
                    ..scope.detached().deeper()
                };
                let value = binary(self.value(&scope), "+", name("tick"));
                Code::Until(self.test_of(value).into())
            }
            8 if let Some(call) = self.call(scope) => call,
            _ => self.hear(scope),
        }
    }

    fn hear(&mut self, scope: &Scope) -> Code {
        let event = self.event();
        let guard = self.dice.percent(40).then(|| {
            let other = self.value(&scope.detached().deeper());
            self.test_of(binary(name(event.value()), "+", other)).into()
        });
        Code::Hear(event, guard)
    }

    fn duration(&mut self, scope: &Scope) -> Duration {
        Duration {
            ticks: self.small(scope).into(),
            is_in_seconds: self.dice.percent(25),
        }
    }

    fn assignment(&mut self, scope: &Scope) -> Code {
        let writable = self.dice.pick(scope.names.iter().filter(|it| it.1));
        let place = match writable.filter(|_| self.dice.percent(80)) {
            Some((variable, _)) => Code::Name(variable),
            None => self.cell(scope),
        };
        let sign = self.dice.word(&["=", "+=", "+="]);
        Code::Assign(place.into(), sign, self.value(scope).into())
    }

    pub(super) fn value(&mut self, scope: &Scope) -> Code {
        if scope.depth == 0 {
            return self.leaf(scope);
        }
        let inner = scope.deeper();
        match self.dice.below(22) {
            0..=3 => binary(
                self.value(&inner),
                self.dice.word(&["+", "+", "-"]),
                self.value(&inner),
            ),
            4 | 5 => {
                let value = self.value(&inner);
                self.noted(value)
            }
            6..=8 if let Some(call) = self.call(scope) => call,
            9 if scope.may_wait => Code::Heard(self.hear(scope).into()),
            10 if scope.may_wait && self.take_room() => {
                Code::Race(self.branches(&inner, Self::branch_giving))
            }
            11 if self.take_room() => self.choice(&inner, |it, scope| it.block_giving(scope, 1)),
            12 => Code::OddOr(self.value(&inner).into(), self.value(&inner).into()),
            13 => self.cell(scope),
            14 if self.has_faults => {
                let divisor = binary(self.variable_read(scope), "%", Code::Number(5));
                binary(self.value(&inner), "/", divisor)
            }
            15 if scope.is_script && self.has_hurries => Code::If(
                Code::Hurrying.into(),
                vec![Code::Number(1)],
                vec![Code::Number(0)],
            ),
            _ => self.leaf(scope),
        }
    }

    fn call(&mut self, scope: &Scope) -> Option<Code> {
        let fits =
            |it: &&Callee| (scope.may_wait || !it.is_script) && (scope.may_defer || !it.defers);
        let callee = self.dice.pick(self.callees.iter().filter(fits))?;
        self.has_deferred |= callee.defers;
        let arguments = self.arguments(scope, &callee);
        Some(Code::Call(callee.name, arguments))
    }

    pub(super) fn arguments(&mut self, scope: &Scope, callee: &Callee) -> Vec<Code> {
        Vec::from_iter((0..callee.parameters).map(|_| self.value(&scope.deeper())))
    }

    /// One in four is not there, in a game with faults.
    fn cell(&mut self, scope: &Scope) -> Code {
        let mask = Code::Number(if self.has_faults { 3 } else { 1 });
        Code::Cell(binary(self.value(&scope.deeper()), "&", mask).into())
    }

    /// From -4 to 4.
    fn small(&mut self, scope: &Scope) -> Code {
        match self.dice.percent(60) {
            true => Code::Number(self.dice.between(1, 3) as i32),
            false => binary(self.value(scope), "%", Code::Number(5)),
        }
    }

    fn leaf(&self, scope: &Scope) -> Code {
        match scope.names.is_empty() || self.dice.percent(15) {
            true => self.number(),
            false => self.variable_read(scope),
        }
    }

    /// More often a late one.
    fn variable_read(&self, scope: &Scope) -> Code {
        let count = scope.names.len();
        name(&scope.names[self.dice.below(count).max(self.dice.below(count))].0)
    }

    /// A condition that may bind a name, and the scope in which it has held.
    fn head(&mut self, scope: &Scope) -> (Code, Scope) {
        if self.dice.percent(60) {
            return (self.condition(scope), scope.clone());
        }
        let name = self.fresh("n");
        let inner = scope.clone().reading(&name);
        let binding = [Binding::Is, Binding::Let][self.dice.below(2)];
        let test = Code::Odd(binding, name, self.value(scope).into());
        match self.dice.percent(50) {
            true => (binary(test, "&&", self.condition(&inner)), inner),
            false => (test, inner),
        }
    }

    fn condition(&mut self, scope: &Scope) -> Code {
        match self.dice.below(12) {
            0..=2 if scope.depth > 0 => {
                let (inner, sign) = (scope.deeper(), self.dice.word(&["&&", "||"]));
                binary(self.condition(&inner), sign, self.condition(&inner))
            }
            3 if scope.has_self => Code::Alive("self".to_owned()),
            _ => {
                let value = self.value(scope);
                self.test_of(value)
            }
        }
    }

    pub(super) fn test_of(&self, value: Code) -> Code {
        let rest = binary(value, "%", Code::Number(self.dice.between(2, 3) as i32));
        binary(rest, self.dice.word(&["==", "!="]), Code::Number(0))
    }
}

pub fn name(name: &str) -> Code {
    Code::Name(name.to_owned())
}

pub fn with_someone(holder: &str, statement: Code) -> Code {
    Code::If(
        Code::Someone(holder.to_owned()).into(),
        vec![statement],
        Vec::new(),
    )
}

pub fn on_credit(statement: Code) -> Code {
    let credit = || name("Board.credit");
    let pay = Code::Assign(credit().into(), "-=", Code::Number(1).into());
    Code::If(
        binary(credit(), ">", Code::Number(0)).into(),
        vec![pay, statement],
        Vec::new(),
    )
}

fn binary(left: Code, sign: &'static str, right: Code) -> Code {
    Code::Binary(left.into(), sign, right.into())
}
