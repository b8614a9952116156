//! Guards on patrol as scripts, against the same machine written by hand and Lua's coroutines.

use std::time::Duration;

use gamelang_runtime::{Game, Vec2};

use crate::harness::{Peer, Sampler, SetUp, Workload, agree, is_installed, same};
use crate::process::Dialogue;
use crate::simulation::{Simulation, components, new_game};

gamelang_runtime::include_program!(mod patrol);

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/patrol.lua");
const GUARDS: usize = 10_000;
const TICKS: usize = 10;
/// By then the guards are spread over all parts of their routes.
const WARM_TICKS: usize = 300;

/// The ways in which the program has them.
const BY_HAND: i32 = 0;
const INLINE: i32 = 1;
const CALLING: i32 = 2;
const STARTED: i32 = 3;

const MACHINE: &str = "a machine";
const LUA: [Peer; 2] = [
    lua_peer("Lua 5.4", "lua5.4", 0.1, || lua_sampler("lua5.4")),
    lua_peer("LuaJIT", "luajit", 0.5, || lua_sampler("luajit")),
];

pub const CALLS: Workload = Workload {
    name: "patrol",
    turns: GUARDS * TICKS,
    gamelang: || sampler(CALLING),
    peers: &{
        let [lua, jit] = LUA;
        [Peer::new(MACHINE, Some(1.1), || sampler(BY_HAND)), lua, jit]
    },
    check: || {
        let commands = LUA.iter().filter_map(|it| it.command);
        (commands.filter(|it| is_installed(it))).try_for_each(check_lua)?;
        check(CALLING)
    },
};

pub const LOOPS: Workload = Workload {
    name: "patrol-inline",
    gamelang: || sampler(INLINE),
    peers: &[Peer::new(MACHINE, Some(1.1), || sampler(BY_HAND))],
    check: || check(INLINE),
    ..CALLS
};

pub const STARTS: Workload = Workload {
    name: "patrol-started",
    gamelang: || sampler(STARTED),
    peers: &{
        let [lua, jit] = LUA;
        [Peer::new(MACHINE, None, || sampler(BY_HAND)), lua, jit]
    },
    check: || check(STARTED),
    ..CALLS
};

const fn lua_peer(name: &'static str, command: &'static str, goal: f64, set_up: SetUp) -> Peer {
    Peer {
        command: Some(command),
        ..Peer::new(name, Some(goal), set_up)
    }
}

/// All have taken as many steps. A script that is started takes its first at once.
fn compiled(way: i32, count: usize) -> Game<patrol::Program> {
    let (mut game, count) = (new_game(0), count as i32);
    game.raise(patrol::Muster { count, way });
    game.after(WARM_TICKS)
}

fn sampler(way: i32) -> Sampler {
    compiled(way, GUARDS).sampler(TICKS)
}

fn lua(command: &'static str, count: usize) -> Dialogue {
    let mut lua = Dialogue::start(command, &[SCRIPT]);
    lua.ask::<f64>(&format!("muster {count}"));
    lua.ask::<f64>(&format!("run {WARM_TICKS}"));
    lua
}

fn lua_sampler(command: &'static str) -> Sampler {
    let mut lua = lua(command, GUARDS);
    Box::new(move || Duration::from_secs_f64(lua.ask(&format!("run {TICKS}"))[0]))
}

const CHECKED: usize = 70;

fn positions(way: i32) -> Vec<Vec2> {
    components(&mut compiled(way, CHECKED), |it: &patrol::Position| it.0)
}

fn check(way: i32) -> Result<(), String> {
    same(MACHINE, &positions(way), &positions(BY_HAND))
}

fn check_lua(command: &'static str) -> Result<(), String> {
    let numbers = lua(command, CHECKED).ask::<f32>("positions");
    let theirs = Vec::from_iter(numbers.chunks(2).map(Vec2::from_slice));
    // Lua's numbers have 64 bits.
    agree(command, &positions(BY_HAND), &theirs, |a, b| {
        a.distance(*b) < 0.01
    })
}
