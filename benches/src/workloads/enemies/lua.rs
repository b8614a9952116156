//! The enemies of `peers/enemies.lua`, in a process that times itself.

use std::fmt::Debug;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::str::FromStr;
use std::time::Duration;

use super::{Crowd, FIGHTER, Swarm, Vec2};
use crate::harness::{Peer, SetUp};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/enemies.lua");

pub type Lua54 = Lua<false>;
pub type LuaJit = Lua<true>;

pub struct Lua<const JIT: bool> {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl<const JIT: bool> Lua<JIT> {
    pub const COMMAND: &str = if JIT { "luajit" } else { "lua5.4" };

    pub const fn peer(goal: Option<f64>, set_up: SetUp) -> Peer {
        Peer {
            name: Self::NAME,
            command: Some(Self::COMMAND),
            goal,
            set_up,
        }
    }

    fn ask<T: FromStr<Err: Debug>>(&mut self, request: &str) -> Vec<T> {
        let requests = self.process.stdin.as_mut().expect("its input is a pipe");
        let mut answer = String::new();
        let read =
            writeln!(requests, "{request}").and_then(|()| self.answers.read_line(&mut answer));
        assert!(
            matches!(read, Ok(1..)),
            "{} did not answer `{request}`",
            Self::COMMAND
        );
        (answer.split_whitespace())
            .map(|word| word.parse().expect("Lua answers in numbers"))
            .collect()
    }
}

impl<const JIT: bool> Swarm for Lua<JIT> {
    const NAME: &str = if JIT { "LuaJIT" } else { "Lua 5.4" };
    /// Lua's numbers have 64 bits.
    const TOLERANCE: f32 = 0.05;

    fn launch(seed: u64, fury: f32) -> Self {
        let mut process = (Command::new(Self::COMMAND).arg(SCRIPT))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("{}: {error}", Self::COMMAND));
        let answers = BufReader::new(process.stdout.take().expect("its output is a pipe"));
        let mut lua = Self { process, answers };
        lua.relaunch(seed, fury);
        lua
    }

    /// The process stays, and with it what LuaJIT has compiled.
    fn relaunch(&mut self, seed: u64, fury: f32) {
        let Vec2 { x, y } = FIGHTER;
        self.ask::<f32>(&format!("launch {seed} {fury:?} {x:?} {y:?}"));
    }

    fn run(&mut self, ticks: usize) -> Duration {
        Duration::from_secs_f64(self.ask(&format!("run {ticks}"))[0])
    }

    fn positions(&mut self) -> Vec<Vec2> {
        let numbers = self.ask("positions");
        numbers.chunks(2).map(Vec2::from_slice).collect()
    }

    fn bombs(&mut self) -> i32 {
        self.ask("bombs")[0]
    }
}

impl<const JIT: bool> Crowd for Lua<JIT> {
    fn muster(squadrons: u16, fury: f32) -> Self {
        let mut lua = Self::launch(0, fury);
        lua.ask::<f32>(&format!("reinforce {}", squadrons - 1));
        lua
    }
}

impl<const JIT: bool> Drop for Lua<JIT> {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        self.process.wait().ok();
    }
}
