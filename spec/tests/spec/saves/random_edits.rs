//! Random edits of random scripts. No statement runs twice, and none is skipped without a loss.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use fastrand::Rng;
use gamelang_runtime::bevy_ecs::world::World;
use gamelang_runtime::{Game, Loss};
use gamelang_vm::Vm;

use super::evolution::{play, script};
use super::scripts::logged;

const SEEDS: u64 = 32;

/// Each effect has a number of its own, and each choice is made the same way in every run.
#[derive(Clone)]
enum Code {
    Note(u32),
    Say(u32),
    Wait(u32),
    Defer(u32),
    /// One of [`WRAPPERS`].
    Wrap(usize, Vec<Code>),
    Loop(Vec<Code>),
    Together(Vec<Vec<Code>>),
}

/// What stands before and after statements that run once.
const WRAPPERS: [[&str; 2]; 5] = [
    ["if tick >= 0 {", "} else { note(0) }"],
    ["if tick < 0 { wait } else {", "}"],
    ["hurry if tick < 0 {", "}"],
    ["do {", "}"],
    ["race { wait until tick < 0; do {", "} }"],
];

struct Block<'a>(&'a [Code]);

impl Display for Block<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|code| match code {
            Code::Note(id) => writeln!(out, "note({id})"),
            Code::Say(id) => writeln!(out, "say({id})"),
            Code::Wait(1) => writeln!(out, "wait"),
            Code::Wait(ticks) => writeln!(out, "wait {ticks} ticks"),
            Code::Defer(id) => writeln!(out, "defer {{ note({id}) }}"),
            Code::Wrap(kind, body) => {
                let [open, close] = WRAPPERS[*kind];
                writeln!(out, "{open}\n{}{close}", Block(body))
            }
            Code::Loop(body) => writeln!(out, "for i in 0..2 {{\n{}}}", Block(body)),
            Code::Together(branches) => {
                writeln!(out, "together {{")?;
                (branches.iter()).try_for_each(|it| writeln!(out, "do {{\n{}}}", Block(it)))?;
                writeln!(out, "}}")
            }
        })
    }
}

fn source(body: &[Code]) -> String {
    format!(
        "fn note(id: Int) {{ Log.lines.push(\"{{id}}\") }}
        script say(id: Int) {{ note(id); wait 2 ticks; note(-id) }}
        machine Scene {{ script {{\n{}}} }}",
        Block(body)
    )
}

struct Author {
    random: Rng,
    last_id: u32,
}

impl Author {
    fn id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    fn block(&mut self, depth: u32) -> Vec<Code> {
        (0..self.random.u32(2..=3 + depth))
            .map(|_| self.code(depth))
            .collect()
    }

    fn code(&mut self, depth: u32) -> Code {
        match self.random.u32(..if depth == 0 { 8 } else { 12 }) {
            0..3 => Code::Note(self.id()),
            3..6 => Code::Wait(self.random.u32(1..3)),
            6 => Code::Say(self.id()),
            7 => Code::Defer(self.id()),
            8 | 9 => Code::Wrap(self.random.usize(..WRAPPERS.len()), self.block(depth - 1)),
            10 => Code::Loop(self.block(depth - 1)),
            _ => Code::Together(vec![self.block(depth - 1), self.block(depth - 1)]),
        }
    }

    /// Tells whether the edit leaves each wait as plain to find as it was.
    fn edit(&mut self, block: &mut Vec<Code>) -> bool {
        let (length, at) = (block.len(), self.random.usize(..=block.len()));
        match (self.random.u32(..16), block.get_mut(at)) {
            (0..7, Some(Code::Wrap(_, body) | Code::Loop(body))) => return self.edit(body),
            (0..7, Some(Code::Together(branches))) => {
                let branch = self.random.usize(..branches.len());
                return self.edit(&mut branches[branch]);
            }
            (7..10, Some(Code::Together(branches))) => {
                match self.random.u32(..3) {
                    0 => branches.reverse(),
                    1 => branches.insert(0, self.block(0)),
                    _ => {
                        let all = branches.concat();
                        block.splice(at..=at, all);
                    }
                }
                return false;
            }
            (7..10, Some(Code::Wrap(_, body))) => {
                let body = body.clone();
                block.splice(at..=at, body);
                return false;
            }
            (0..10, Some(Code::Wait(ticks))) => {
                *ticks += 1;
                return false;
            }
            (0..3, Some(Code::Note(_) | Code::Defer(_))) => _ = block.remove(at),
            (10, Some(_)) => {
                block.remove(at);
                return false;
            }
            (11, Some(_)) => {
                let moved = block.remove(at);
                block.insert(self.random.usize(..length), moved);
                return false;
            }
            (12, _) => {
                block.insert(at, self.code(1));
                return false;
            }
            (13 | 14, Some(_)) => {
                let body = Vec::from_iter(block.drain(at..self.random.usize(at..length) + 1));
                let has_defer = body.iter().any(|it| matches!(it, Code::Defer(_)));
                block.insert(at, Code::Wrap([0, 2, 3][self.random.usize(..3)], body));
                return !has_defer;
            }
            (15, _) => block.insert(at, Code::Defer(self.id())),
            _ => block.insert(at, Code::Note(self.id())),
        }
        true
    }
}

fn is_running(game: &mut Game<Vm>) -> bool {
    game.machines()[0].scripts[0].activity != "ended"
}

/// How often each effect has run, once the script has ended.
fn counts(game: &mut Game<Vm>) -> BTreeMap<String, usize> {
    for _ in 0..100 {
        if is_running(game) {
            play(game, 10);
        }
    }
    assert!(!is_running(game) && game.faults().is_empty());
    let mut counts = BTreeMap::new();
    (logged(game).into_iter()).for_each(|it| *counts.entry(it).or_default() += 1);
    counts
}

/// Gives how many loads had no loss, and how many had some.
pub(super) fn check(seed: u64) -> [usize; 2] {
    let mut author = Author {
        random: Rng::with_seed(seed),
        last_id: 0,
    };
    let old = author.block(2);
    let (mut new, mut is_plain) = (old.clone(), true);
    for _ in 0..author.random.u32(1..4) {
        is_plain &= author.edit(&mut new);
    }
    let sources = [source(&old), source(&new)];
    let scripts = sources.each_ref().map(|it| script(it));
    let [mut saved, mut loaded] = scripts.clone().map(|it| it.start(World::new(), 0));
    let [before, after] = scripts.map(|it| counts(&mut it.start(World::new(), 0)));
    let mut outcomes = [0; 2];
    while saved.tick() < 12 && is_running(&mut saved) {
        saved.step();
        let (_, losses) = loaded.load_lossy(&saved.save().unwrap()).unwrap();
        let context = || {
            let (losses, tick) = (
                Vec::from_iter(losses.iter().map(Loss::to_string)),
                saved.tick(),
            );
            format!(
                "seed {seed}, tick {tick}, {losses:?}\n{}\n\n{}",
                sources[0], sources[1]
            )
        };
        assert!(!is_plain || losses.is_empty(), "{}", context());
        let found = counts(&mut loaded);
        for id in before.keys().chain(found.keys()) {
            let [before, after, found] =
                [&before, &after, &found].map(|it| it.get(id).map_or(0, |it| *it));
            // Nothing can keep a `defer` above the wait from running.
            let is_excused =
                !losses.is_empty() && sources[1].contains(&format!("defer {{ note({id})"));
            assert!(
                found <= before.max(after) || is_excused,
                "{id} is repeated: {}",
                context()
            );
            let is_skipped = losses.is_empty() && found < before.min(after);
            assert!(!is_skipped, "{id} is skipped: {}", context());
        }
        outcomes[usize::from(!losses.is_empty())] += 1;
    }
    outcomes
}

#[test]
fn no_statement_is_repeated_or_silently_skipped() {
    let add = |sum: [usize; 2], it: [usize; 2]| [sum[0] + it[0], sum[1] + it[1]];
    let [kept, lost] = (0..SEEDS).map(check).fold([0; 2], add);
    assert!(kept > 5 * lost && lost > 3, "{kept} and {lost}");
}
