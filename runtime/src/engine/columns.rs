//! The column plan: turns that cannot see each other run over table slices, in storage order.
//!
//! A turn gets references into the columns while it reads the rest of the world, which bevy's safe
//! queries cannot express. `docs/performance.md` has the gain over them.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

use bevy_ecs::change_detection::Tick;
use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use super::changes::Change;
use super::context::Context;
use super::description::{Filter, Unit};
use super::rows::{Row, Use};
use super::state::State;
use crate::EntityId;
use crate::fault::Outcome;
use crate::previous::{KeepsPrevious, Previous};
use crate::program::{Global, Program};

/// What the turns of a column loop did to the rest of the game.
pub(super) struct Outbox<P: Program> {
    effects: Vec<(EntityId, Change<P>)>,
    /// A key for each field, its sum so far, and how to add the sum.
    tallies: Vec<((usize, usize), i32, AddSum<P>)>,
}

type AddSum<P> = Box<dyn FnOnce(&mut Context<'_, P>, i32) + Send + Sync>;

impl<P: Program> Context<'_, P> {
    /// Runs a unit whose turns need nothing but their own components.
    #[inline]
    pub fn plain_columns<R: Row<P>>(&mut self, filter: Filter, turn: impl Fn(R::Item<'_>) + Sync) {
        self.lend::<R>(|world, state, now| {
            for table in tables(world, state, filter) {
                // SAFETY: `lend` has the world to itself, and has checked that no column is both
                // written and used twice. Each row is visited once.
                unsafe {
                    let Some(start) = R::start(table, world, state, now) else {
                        continue;
                    };
                    for row in 0..table.entities().len() {
                        turn(R::item(start, row));
                    }
                }
            }
        });
    }

    /// Runs a unit whose turns cannot tell in which order they run.
    #[inline]
    pub fn columns<R: Row<P>>(
        &mut self,
        unit: Unit,
        filter: Filter,
        turn: impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome + Sync,
    ) {
        self.begin_run(unit);
        let run = self.turn;
        let mut outbox = Outbox {
            effects: Vec::new(),
            tallies: Vec::new(),
        };
        self.lend::<R>(|world, state, now| {
            let fuel = state.settings.fuel;
            for table in tables(world, state, filter) {
                // SAFETY: As in `plain_columns`.
                let Some(start) = (unsafe { R::start(table, world, state, now) }) else {
                    continue;
                };
                for (row, entity) in table.entities().iter().enumerate() {
                    let entity = state.registry.handle_of_own(*entity);
                    // A context of its own, which stays in registers where the turn is inlined.
                    let mut game = Context::frozen(world, state, &mut outbox, run);
                    game.turn.begin(entity, fuel);
                    // SAFETY: As in `plain_columns`. The frozen context writes nothing in the
                    // world, and refuses to read a lent column.
                    let item = unsafe { R::item(start, row) };
                    if let Err(stop) = turn(item, entity, &mut game) {
                        let mut game = Context::frozen(world, state, &mut outbox, run);
                        game.turn.entity = entity;
                        game.report(stop);
                    }
                }
            }
        });
        if !outbox.effects.is_empty() || !outbox.tallies.is_empty() {
            self.empty_outbox(outbox);
        }
    }

    pub(super) fn copy_previous<T: KeepsPrevious<P>>(&mut self, paired: Filter) {
        self.plain_columns::<(&T, &mut Previous<T, P>)>(paired, |(current, previous)| {
            previous.0.clone_from(current);
        });
    }

    /// Keeps everything else away from the columns that `R` writes, while `work` runs.
    #[inline]
    fn lend<R: Row<P>>(&mut self, work: impl FnOnce(&World, &State<P>, Tick)) {
        let (world, state) = self.parts_mut();
        R::columns(&mut |column, usage| {
            if usage == Use::Write {
                let was_lent = std::mem::replace(&mut state.columns[column].is_lent, true);
                assert!(!was_lent, "a column loop names a column once");
            }
        });
        R::columns(&mut |column, usage| {
            assert!(
                usage == Use::Write || !state.columns[column].is_lent,
                "a column loop names a column once"
            );
        });
        let now = world.change_tick();
        work(world, state, now);
        R::columns(&mut |column, usage| {
            state.columns[column].is_lent = false;
            if usage == Use::Write && state.columns[column].is_located {
                state
                    .indexes
                    .grids_mut()
                    .filter(|grid| grid.column() == column)
                    .for_each(|grid| grid.discard());
            }
        });
    }

    fn empty_outbox(&mut self, mut outbox: Outbox<P>) {
        for (_, sum, add) in outbox.tallies {
            add(self, sum);
        }
        outbox.effects.sort_by_key(|(entity, _)| *entity);
        for (entity, effect) in outbox.effects {
            self.turn.entity = entity;
            effect(self);
        }
        self.end_run();
    }
}

impl<P: Program> Outbox<P> {
    pub(super) fn post(&mut self, entity: EntityId, effect: Change<P>) {
        self.effects.push((entity, effect));
    }

    #[inline]
    pub(super) fn tally<R: Global<P>>(&mut self, field: fn(&mut R) -> &mut i32, amount: i32) {
        // Accessors of different resources can share their code, and so their address.
        let key = (field as usize, R::INDEX);
        match self.tallies.iter_mut().find(|(known, ..)| *known == key) {
            Some((_, sum, _)) => *sum = sum.wrapping_add(amount),
            None => self.tallies.push((
                key,
                amount,
                Box::new(move |game, sum| game.tally(field, sum)),
            )),
        }
    }
}

#[inline]
fn tables<'a, P: Program>(
    world: &'a World,
    state: &'a State<P>,
    filter: Filter,
) -> impl Iterator<Item = &'a Table> {
    let tables = state.indexes.get(filter).tables.iter();
    tables
        .map(|id| &world.storages().tables[*id])
        .filter(|table| !table.is_empty())
}
