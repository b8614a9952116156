//! The classic tests of interpreters, on the VM and under Lua 5.4 and Luau.

use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use gamelang::source::Sources;
use gamelang_runtime::__private::{Value, World};
use gamelang_runtime::Game;
use gamelang_vm::{Script, Vm};

use crate::harness::{Mean, Peer, Sampler, Workload, agree, is_installed, time};

/// A job of the program's, and a function in `peers/classics.lua`.
struct Test {
    name: &'static str,
    size: i32,
    /// How far Lua's answer may be off, as a part of it. Its numbers have 64 bits.
    tolerance: f32,
}

struct Lua {
    name: &'static str,
    command: &'static str,
    /// Before the script's name, and after it.
    flags: [&'static [&'static str]; 2],
}

const LUA: Lua = Lua {
    name: "Lua 5.4",
    command: "lua5.4",
    flags: [&[], &[]],
};

const LUAU: Lua = Lua {
    name: "Luau",
    command: "luau",
    flags: [&["-O2"], &["-a"]],
};

/// A row has the workload's name, the test with its size and tolerance, and the turns in it.
macro_rules! workloads {
    ($($constant:ident = $workload:literal: $name:ident($size:expr, $tolerance:expr), $turns:expr;)*) => {
        $(pub const $constant: Workload = {
            const TEST: Test = Test { name: stringify!($name), size: $size, tolerance: $tolerance };
            Workload {
                name: $workload,
                turns: $turns,
                gamelang: || TEST.on_vm(),
                peers: &[LUA.peer(Some(1.2), || TEST.under(&LUA)), LUAU.peer(None, || TEST.under(&LUAU))],
                check: || TEST.check(),
            }
        };)*

        pub const MEANS: &[Mean] = &[
            Mean { name: NAME, of: &[$($workload),*], peer: LUA.name, goal: Some(0.7) },
            Mean { name: NAME, of: &[$($workload),*], peer: LUAU.name, goal: None },
        ];
    };
}

const NAME: &str = "classic, the mean";

workloads! {
    BODIES = "classic-bodies": Bodies(2_000, 1e-3), 2_000;
    SIEVE = "classic-sieve": Sieve(100_000, 0.0), 100_000;
    QUEENS = "classic-queens": Queens(9, 0.0), 352;
    SORTING = "classic-sorting": Sorting(20_000, 0.0), 20_000;
    STRINGS = "classic-strings": Strings(10_000, 0.0), 10_000;
    CALLS = "classic-calls": Calls(24, 0.0), 150_049;
    WORDS = "classic-words": Words(50_000, 0.0), 50_000;
    MANDELBROT = "classic-fractal": Mandelbrot(80, 1e-3), 80 * 80;
}

static SCRIPT: LazyLock<Arc<Script>> = LazyLock::new(|| {
    let mut sources = Sources::new();
    sources.add("classics.gl", include_str!("../../programs/classics.gl"));
    let program = gamelang::compile(&sources).program;
    Script::new((program.expect("the build has compiled it")).bytecode(&sources))
});

impl Test {
    fn start(&self) -> Game<Vm> {
        let mut game = SCRIPT.clone().start(World::new(), 0);
        let job = [
            Value::Text(self.name.into()),
            Value::Int(self.size),
            Value::Float(0.0),
        ];
        *game.context().global_cell_mut(0) = Some(Value::record(&job));
        game
    }

    fn on_vm(&self) -> Sampler {
        let mut game = self.start();
        Box::new(move || time(1, || game.step()))
    }

    /// A new process is slow at first, so each sample is the least of three runs.
    fn under(&'static self, lua: &'static Lua) -> Sampler {
        Box::new(|| Duration::from_secs_f64(lua.run(self, 3)[1]))
    }

    fn check(&self) -> Result<(), String> {
        let mut game = self.start();
        game.step();
        let own = match (game.fault_count(), game.context().global_cell(0)) {
            (0, Some(Value::Record(job))) if let [.., Value::Float(answer @ 1.0..)] = job[..] => {
                answer
            }
            other => return Err(format!("GameLang has no answer: {other:?}")),
        };
        let installed = [LUA, LUAU]
            .into_iter()
            .filter(|it| is_installed(it.command));
        for lua in installed {
            agree(
                lua.name,
                &[own],
                &[lua.run(self, 1)[0] as f32],
                |own, theirs| (own - theirs).abs() <= self.tolerance * theirs,
            )?;
        }
        Ok(())
    }
}

impl Lua {
    const fn peer(&self, goal: Option<f64>, set_up: fn() -> Sampler) -> Peer {
        Peer {
            name: self.name,
            command: Some(self.command),
            goal,
            set_up,
        }
    }

    /// Gives the answer, and the seconds of the quickest run. Luau cannot read its input, so each
    /// time is a process of its own.
    fn run(&self, test: &Test, runs: u32) -> [f64; 2] {
        let output = (Command::new(self.command).args(self.flags[0]))
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/peers/classics.lua"))
            .args(self.flags[1])
            .args([test.name, &test.size.to_string(), &runs.to_string()])
            .output()
            .unwrap_or_else(|error| panic!("{}: {error}", self.command));
        let text = String::from_utf8_lossy(&output.stdout);
        let figures = Vec::from_iter(text.split_whitespace().flat_map(str::parse));
        (figures.try_into()).unwrap_or_else(|_| {
            panic!(
                "{}: {}",
                self.command,
                String::from_utf8_lossy(&output.stderr)
            )
        })
    }
}
