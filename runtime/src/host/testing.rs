//! Running a program's `test` blocks.

use bevy_ecs::world::World;
use gamelang_builtins::Cause;
use gamelang_builtins::input::Input;

use crate::history::Losses;
use crate::output;
use crate::saving::{FileError, decode};
use crate::tick::{Code, Context, Outcome, Program, State};

/// A `test` block.
pub struct Test<P: Program> {
    pub name: &'static str,
    pub file: &'static str,
    pub line: u32,
    /// Puts the host's extern resources into a new world.
    pub prepare: fn(&mut World),
    pub body: fn(&mut Context<'_, P>) -> Outcome,
}

/// How to run a test.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub seed: u64,
    /// What a host does to the world before each tick. It must not change any result.
    pub host: Option<fn(&mut World)>,
    /// Whether `saveAndLoad()` follows each tick. It must not change any result either.
    pub saves_each_tick: bool,
    /// All that can go to threads goes to this many, whether that pays or not.
    pub threads: Option<usize>,
    /// Hears all that two back ends must agree on: each printed line, which then goes nowhere else,
    /// each fault that the test takes, and the checksum after each tick and at the end.
    pub witness: Option<fn(&str)>,
}

impl<P: Program> Test<P> {
    /// Runs the test in a fresh game.
    ///
    /// # Errors
    ///
    /// Says what failed: the test's own code, and each fault that it did not take.
    pub fn run(&self, conditions: Conditions) -> Result<(), String> {
        let mut world = World::new();
        (self.prepare)(&mut world);
        let place = (self.name, self.file, self.line);
        run_test(world, None, place, conditions, self.body)
    }

    /// Runs the test under `cargo test`.
    ///
    /// # Panics
    ///
    /// If it fails.
    #[track_caller]
    pub fn check(&self) {
        if let Err(problems) = self.run(Conditions::default()) {
            panic!("{problems}");
        }
    }
}

/// Runs the body of a test, which has this name, file and line, in a fresh game.
///
/// # Errors
///
/// As [`Test::run`].
pub fn run_test<P: Program>(
    mut world: World,
    code: Code,
    (name, file, line): (&str, &str, u32),
    conditions: Conditions,
    body: impl FnOnce(&mut Context<'_, P>) -> Outcome,
) -> Result<(), String> {
    let mut state = State::<P>::new(&mut world, conditions.seed, code);
    state.faults.is_silent = true;
    state.test_conditions = conditions;
    if let Some(threads) = conditions.threads {
        state.thread_policy.force(threads);
    }
    let unit = state.add_unit(format!("test {name}").into(), file, line);
    let mut game = Context::new(&mut world, &mut state);
    P::start(&mut game);
    let own = game.outside_turn(unit, body).err();
    game.witness_checksum();
    // An earlier fault in the game is often why the test's own code failed.
    let untaken = state
        .faults
        .list
        .iter()
        .map(|fault| format!("fault: {fault}"));
    let own = own.map(|fault| format!("{}:{}: {}", fault.file, fault.line, fault.cause));
    let problems: Vec<_> = untaken.chain(own).collect();
    if problems.is_empty() {
        Ok(())
    } else {
        Err(problems.join("\n"))
    }
}

/// Runs the tests whose names contain `filter`, printing a line for each. Gives how many passed
/// and how many failed.
pub fn run_tests<P: Program>(
    label: &str,
    tests: &[Test<P>],
    filter: &str,
    seed: u64,
) -> (usize, usize) {
    let conditions = Conditions {
        seed,
        ..Conditions::default()
    };
    let chosen = tests.iter().filter(|test| test.name.contains(filter));
    report_tests(label, chosen.map(|test| (test.name, test.run(conditions))))
}

/// Prints a line for each test's name and result. Gives how many passed and how many failed.
pub fn report_tests<'a>(
    label: &str,
    results: impl Iterator<Item = (&'a str, Result<(), String>)>,
) -> (usize, usize) {
    output::act_as_command();
    let (mut passed, mut failed) = (0, 0);
    for (name, result) in results {
        match result {
            Ok(()) => {
                passed += 1;
                output::print(&format!("ok    {label}: {name}"));
            }
            Err(problems) => {
                failed += 1;
                output::print(&format!("FAIL  {label}: {name}"));
                (problems.lines()).for_each(|line| output::print(&format!("      {line}")));
            }
        }
    }
    (passed, failed)
}

/// What only a test may do.
impl<P: Program> Context<'_, P> {
    pub fn step(&mut self, ticks: i32) {
        self.interrupt(|game| {
            for _ in 0..ticks {
                if let Some(host) = game.state().test_conditions.host {
                    game.restructure(host);
                    game.catch_up_with_host();
                }
                game.run_tick();
                game.state_mut().delivered.clear();
                game.keep_world_up();
                game.witness_checksum();
                if game.state().test_conditions.saves_each_tick
                    && let Err(cause) = game.save_and_load()
                {
                    game.report_limit(cause);
                }
            }
        });
    }

    pub fn set_level(&mut self, input: Input, level: f32, player: i32) -> Result<(), Cause> {
        let player = self.input().check_player(player)?;
        self.state_mut()
            .controls
            .set_level_for(input, level, player);
        Ok(())
    }

    pub fn tap(&mut self, input: Input, player: i32) -> Result<(), Cause> {
        let player = self.input().check_player(player)?;
        self.state_mut().controls.tap_for(input, player);
        Ok(())
    }

    pub fn save_and_load(&mut self) -> Result<(), Cause> {
        let fault = |error: FileError| Cause::Host(error.to_string().into());
        let (outline, image) = decode(&self.save().map_err(fault)?).map_err(fault)?;
        let (snapshot, _) = self
            .adopt(&outline, &image, Losses::Refuse)
            .map_err(fault)?;
        self.start_afresh();
        self.restore(&snapshot);
        Ok(())
    }

    pub fn take_faults(&mut self) -> i32 {
        let witness = self.state().test_conditions.witness;
        let faults = &mut self.state_mut().faults;
        if let Some(witness) = witness {
            (faults.list.iter()).for_each(|fault| witness(&format!("fault: {fault}")));
        }
        let total = i32::try_from(faults.total()).unwrap_or(i32::MAX);
        faults.clear();
        total
    }

    fn witness_checksum(&mut self) {
        if let Some(witness) = self.state().test_conditions.witness {
            let checksum = self.snapshot().checksum();
            witness(&format!("tick {}: {checksum:016x}", self.tick()));
        }
    }
}
