//! Running a program's `test` blocks.

use bevy_ecs::world::World;
use gamelang_builtins::Cause;
use gamelang_builtins::input::Input;
use glam::Vec2;

use crate::history::{Capture, Losses, adopt, move_to_new_world, restore_game, save_game};
use crate::saving::{FileError, decode};
use crate::tick::{Code, Conditions, Context, EventType, Outcome, Program, State};
use crate::values::Text;

/// A `test` block.
pub struct Test<P: Program> {
    pub name: &'static str,
    pub file: &'static str,
    pub line: u32,
    /// Puts the host's extern resources into a new world.
    pub prepare: fn(&mut World),
    pub body: fn(&mut Context<'_, P>) -> Outcome,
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
    let mut state = State::<P>::new(&mut world, conditions.seed, code, None);
    state.reports.faults.is_silent = true;
    state.test_conditions = conditions;
    if let Some(threads) = conditions.threads {
        state.scheduler.thread_policy.force(threads);
    }
    let unit = state.units.add(format!("test {name}").into(), file, line);
    let mut game = Context::new(&mut world, &mut state);
    P::start(&mut game);
    let own = game.outside_turn(unit, body).err();
    witness_checksum(&mut game);
    // An earlier fault in the game is often why the test's own code failed.
    let untaken = state
        .reports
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

/// What only a test may do.
pub trait TestCommands {
    type Event;

    fn step(&mut self, ticks: i32);
    fn set_level(&mut self, input: Input, level: f32, player: i32) -> Result<(), Cause>;
    fn tap(&mut self, input: Input, player: i32) -> Result<(), Cause>;
    fn move_pointer(&mut self, motion: Vec2);
    fn set_pointer(&mut self, position: Vec2);
    fn type_text(&mut self, text: Text);
    fn save_and_load(&mut self) -> Result<(), Cause>;
    fn take_faults(&mut self) -> i32;
    fn skip_events(&mut self);
    fn next_event(&mut self) -> bool;
    fn event_at_cursor(&self) -> Option<&Self::Event>;

    /// The event at the cursor, if it is an `E`.
    fn heard<E: EventType<All = Self::Event> + Clone>(&self) -> Option<E> {
        E::pick(self.event_at_cursor()?).cloned()
    }
}

impl<P: Program> TestCommands for Context<'_, P> {
    type Event = P::Event;

    fn step(&mut self, ticks: i32) {
        self.interrupt(|game| {
            for _ in 0..ticks {
                if let Some(host) = game.state().test_conditions.host {
                    game.editor().restructure(host);
                    game.catch_up_with_host();
                }
                game.run_tick();
                game.state_mut().mailbox.hand_to_test();
                game.editor().maintain_world();
                if let Some(alpha) = game.state().test_conditions.frame {
                    game.state_mut().alpha = alpha;
                    game.run_render();
                }
                witness_checksum(game);
                if game.state().test_conditions.saves_each_tick
                    && let Err(cause) = game.save_and_load()
                {
                    game.report_limit(cause);
                }
            }
        });
        self.settle();
    }

    fn set_level(&mut self, input: Input, level: f32, player: i32) -> Result<(), Cause> {
        let player = self.input().check_player(player)?;
        self.state_mut()
            .controls
            .set_level_for(input, level, player);
        Ok(())
    }

    fn tap(&mut self, input: Input, player: i32) -> Result<(), Cause> {
        let player = self.input().check_player(player)?;
        self.state_mut().controls.tap_for(input, player);
        Ok(())
    }

    fn move_pointer(&mut self, motion: Vec2) {
        self.state_mut().controls.move_pointer(motion);
    }

    fn set_pointer(&mut self, position: Vec2) {
        self.state_mut().controls.set_pointer(position);
    }

    fn type_text(&mut self, text: Text) {
        self.state_mut().controls.type_text(&text);
    }

    fn save_and_load(&mut self) -> Result<(), Cause> {
        let fault = |error: FileError| Cause::Host(error.to_string().into());
        let (outline, image) = decode(&save_game(self).map_err(fault)?).map_err(fault)?;
        let (snapshot, _) = adopt(self, &outline, &image, Losses::Refuse).map_err(fault)?;
        let mailbox = &mut self.state_mut().mailbox;
        mailbox.hand_to_test();
        let cursor = mailbox.cursor.take();
        move_to_new_world(self);
        restore_game(self, &snapshot);
        self.state_mut().mailbox.cursor = cursor;
        self.settle();
        Ok(())
    }

    fn take_faults(&mut self) -> i32 {
        let witness = self.state().test_conditions.witness;
        let faults = &mut self.state_mut().reports.faults;
        if let Some(witness) = witness {
            (faults.list.iter()).for_each(|fault| witness(&format!("fault: {fault}")));
        }
        let total = i32::try_from(faults.total()).unwrap_or(i32::MAX);
        faults.clear();
        total
    }

    fn skip_events(&mut self) {
        self.state_mut().mailbox.listen_from_now();
    }

    fn next_event(&mut self) -> bool {
        let mailbox = &mut self.state_mut().mailbox;
        mailbox.hand_to_test();
        mailbox.cursor.as_mut().is_some_and(|cursor| {
            cursor.current = cursor.ahead.pop_front();
            cursor.current.is_some()
        })
    }

    fn event_at_cursor(&self) -> Option<&P::Event> {
        self.state().mailbox.cursor.as_ref()?.current.as_ref()
    }
}

fn witness_checksum<P: Program>(game: &mut Context<'_, P>) {
    if let Some(witness) = game.state().test_conditions.witness {
        let checksum = Capture::of(game).checksum();
        witness(&format!("tick {}: {checksum:016x}", game.tick()));
    }
}
