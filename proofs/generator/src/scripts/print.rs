//! The tree as GameLang.

use std::fmt::{self, Display, Formatter};

use super::tree::*;
use crate::types::listed;

const PRELUDE: &str = r#"resource Board { gold: Int = 1, skip: Int, credit: Int = 40, cells: List[Int] = [1, 2, 3] }
resource Cast { hero: Entity?, foe: Entity?, job: Entity?, chore: Entity? }
component Mood(Int)
event Ping(value: Int)
event Pong(value: Int)
enum Parity { Odd(value: Int), Even(value: Int) }
fn parity(n: Int) -> Parity { if n % 2 == 0 { Even(n) } else { Odd(n) } }
fn odd(n: Int) -> Int? { if n % 2 == 0 { null } else { n } }
fn note(number: Int, value: Int) -> Int { print("{tick}: {number} = {value}"); value }
"#;

impl Display for Game {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "{PRELUDE}")?;
        for (position, declaration) in self.declarations.iter().enumerate() {
            match declaration {
                Declaration::Routine(routine) => write!(f, "{routine}"),
                Declaration::Machine(machine) => write!(f, "{machine}"),
                Declaration::System(body) => write!(f, "system work{position} {}", braced(body)),
                Declaration::Handler(event, body) => write!(f, "on {event:?} {}", braced(body)),
                Declaration::Mourner(body) => write!(f, "on despawn for (Mood) {}", braced(body)),
            }?;
            writeln!(f, "\n")?;
        }
        let statements = Vec::from_iter(self.test.iter().map(Code::to_string));
        let statements = statements.join("; ").replace("Faults()); ", "Faults())\n");
        writeln!(f, "test \"it plays\" {}", braced([statements]))
    }
}

impl Display for Routine {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let word = if self.is_script { "script" } else { "fn" };
        let parameters = listed(self.parameters.iter().map(|it| format!("{it}: Int")));
        let body = braced(&self.body);
        write!(f, "{word} {}({parameters}) -> Int {body}", self.name)
    }
}

impl Display for Machine {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let head = match self.kind {
            Kind::Stage => "machine Stage",
            Kind::Brain => "machine component Brain(mut Mood)",
            Kind::Round => "machine type Round",
        };
        let mut items = vec!["total: Int".to_owned()];
        items.extend(self.members.iter().map(Member::to_string));
        for (word, state) in ["default ", "", "stack "].iter().zip(State::ALL) {
            let body = braced(&self.states[state as usize]);
            items.push(format!("{word}state {state:?}(level: Int = 0) {body}"));
        }
        write!(f, "{head} {}", braced(items))
    }
}

impl Display for Member {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Script(body) => write!(f, "script {}", braced(body)),
            Self::Update(body) => write!(f, "update {}", braced(body)),
            Self::Event(event, guard, body) => {
                write!(
                    f,
                    "event {event:?}{} {}",
                    after(" if ", guard),
                    braced(body)
                )
            }
            Self::Exit(body) => write!(f, "exit {}", braced(body)),
            Self::Run => write!(f, "inner: Round = Round()\nrun inner"),
        }
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => write!(f, "{name}"),
            Self::Cell(index) => write!(f, "Board.cells[{index}]"),
            Self::Note(number, value) => write!(f, "note({number}, {value})"),
            Self::Binary(left, sign, right) => {
                write!(f, "{} {sign} {}", operand(left), operand(right))
            }
            Self::OddOr(value, otherwise) => write!(f, "odd({value}) ?? {}", operand(otherwise)),
            Self::Odd(Binding::Is, name, value) => write!(f, "parity({value}) is Odd({name})"),
            Self::Odd(Binding::Let, name, value) => write!(f, "let {name} = odd({value})"),
            Self::Someone(holder) => write!(f, "let someone = {holder}"),
            Self::Alive(who) => write!(f, "{who}.alive"),
            Self::Call(name, arguments) => write!(f, "{name}({})", listed(arguments)),
            Self::Var(name, value) => write!(f, "var {name} = {value}"),
            Self::LetElse(name, value, body) => {
                write!(f, "let {name} = odd({value}) else {}", braced(body))
            }
            Self::Assign(place, sign, value) => write!(f, "{place} {sign} {value}"),
            Self::Assert(condition) => write!(f, "assert {condition}"),
            Self::If(condition, then, otherwise) => {
                let otherwise = (!otherwise.is_empty()).then(|| braced(otherwise));
                write!(
                    f,
                    "if {condition} {}{}",
                    braced(then),
                    after(" else ", &otherwise)
                )
            }
            Self::Match {
                value,
                name,
                guard,
                arms,
            } => {
                let patterns = [
                    &format!("Odd({name}) if {guard}"),
                    &format!("Even({name})"),
                    "_",
                ];
                let arm = |(pattern, body)| format!("{pattern} => {}", braced(body));
                let arms = braced(patterns.iter().zip(arms).map(arm));
                write!(f, "match parity({value}) {arms}")
            }
            Self::Loop(Some(label), head, body) => write!(f, "{label}: {head} {}", braced(body)),
            Self::Loop(None, head, body) => write!(f, "{head} {}", braced(body)),
            Self::Break(label) => write!(f, "break{}", after(" ", label)),
            Self::Continue(label) => write!(f, "continue{}", after(" ", label)),
            Self::Return(value) => write!(f, "return{}", after(" ", value)),
            Self::Transition(state, level) => write!(f, "-> {state:?}({level})"),
            Self::Back => write!(f, "-> back"),
            Self::Defer(body) => write!(f, "defer {}", braced(body)),
            Self::Wait(duration) => write!(f, "wait{}", after(" ", duration)),
            Self::Until(condition) => write!(f, "wait until {condition}"),
            Self::Hear(event, guard) => write!(f, "wait event {event:?}{}", after(" if ", guard)),
            Self::Heard(hear) => write!(f, "({hear}).value"),
            Self::Together(branches) => write!(f, "together {}", braced(branches)),
            Self::Race(branches) => write!(f, "race {}", braced(branches)),
            Self::Do(body) => write!(f, "do {}", braced(body)),
            Self::Hurry(condition, body) => write!(f, "hurry if {condition} {}", braced(body)),
            Self::Hurrying => write!(f, "hurrying"),
            Self::Start(name, arguments, owner) => {
                write!(
                    f,
                    "start {name}({}){}",
                    listed(arguments),
                    after(" for ", owner)
                )
            }
            Self::Raise(event, value, who) => {
                write!(
                    f,
                    "raise {event:?}({value}) to {}",
                    who.as_deref().unwrap_or("all")
                )
            }
            Self::Spawn => write!(f, "spawn {{ Mood(0), Brain }}"),
            Self::Despawn(who) => write!(f, "despawn {who}"),
            Self::AddBrain(who) => write!(f, "add Brain to {who}"),
            Self::RemoveBrain(who) => write!(f, "remove Brain from {who}"),
            Self::Goto(state, Some(who)) => write!(f, "goto Brain.{state:?} for {who}"),
            Self::Goto(state, None) => write!(f, "goto Stage.{state:?}"),
            Self::Step => write!(f, "step(); print(takeFaults())"),
        }
    }
}

impl Display for Head {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::While(condition) => write!(f, "while {condition}"),
            Self::Range(name, end) => write!(f, "for {name} in 0..{}", operand(end)),
            Self::List(name, elements) => write!(f, "for {name} in [{}]", listed(elements)),
            Self::Over(duration) => write!(f, "for t over {duration}"),
        }
    }
}

impl Display for Duration {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.is_in_seconds {
            true => write!(f, "{} * dt seconds", operand(&self.ticks)),
            false => write!(f, "{} ticks", self.ticks),
        }
    }
}

fn operand(code: &Code) -> String {
    match code {
        Code::Binary(..) | Code::OddOr(..) | Code::If(..) | Code::Match { .. } | Code::Race(_) => {
            format!("({code})")
        }
        _ => code.to_string(),
    }
}

fn after(prefix: &str, item: &Option<impl Display>) -> String {
    (item.as_ref()).map_or(String::new(), |it| format!("{prefix}{it}"))
}

fn braced(lines: impl IntoIterator<Item = impl Display>) -> String {
    let lines = Vec::from_iter(lines.into_iter().map(|it| it.to_string())).join("\n");
    match lines.contains('\n') {
        true => format!("{{\n    {}\n}}", lines.replace('\n', "\n    ")),
        false => format!("{{ {lines} }}"),
    }
}
