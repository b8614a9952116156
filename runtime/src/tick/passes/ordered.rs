//! Turns in spawn order that borrow their own components and the resources, where those of
//! `turns.rs` look each one up at each use. The benchmarks `ordered` and `events` measure the gain
//! over bevy's safe way to that order.

#![expect(unsafe_code, reason = "references into storage beside the world")]

use bevy_ecs::entity::EntityLocation;
use bevy_ecs::storage::TableId;

use super::rows::{Loans, Row};
use crate::EntityId;
use crate::tick::context::{Access, Context, Work};
use crate::tick::fault::Outcome;
use crate::tick::program::Program;
use crate::tick::state::Unit;
use crate::world::{Filter, Loan};

/// How many entities are located ahead of their turns.
const BLOCK: usize = 64;

impl<P: Program> Context<'_, P> {
    /// As [`Self::once`], for a system that borrows resources.
    #[inline]
    pub fn once_with<R: Row<P>>(
        &mut self,
        unit: Unit,
        _: Loans<R>,
        turn: impl Fn(R::Item<'_>, &mut Context<'_, P>) -> Outcome + Send + Sync + 'static,
    ) {
        R::loans(&mut |loan| assert!(matches!(loan, Loan::Resource(..)), "a system has no row"));
        self.begin_run(unit);
        if self.waits_beside_others(unit) {
            // SAFETY: A batch takes the loans.
            let work = move |game: &mut Context<'_, P>| unsafe { game.take_only_turn::<R>(&turn) };
            return self.join_batch::<R>(Work::InOrder(Box::new(work)));
        }
        // SAFETY: `lending` takes the loans.
        self.lending::<R>(
            None,
            #[inline(always)]
            |game| unsafe { game.take_only_turn::<R>(&turn) },
        );
        self.end_run();
    }

    /// # Safety
    ///
    /// As for [`Self::walk`], and `R` must borrow only resources.
    #[inline(always)]
    unsafe fn take_only_turn<R: Row<P>>(
        &mut self,
        turn: &impl Fn(R::Item<'_>, &mut Context<'_, P>) -> Outcome,
    ) {
        if let Some(start) = self.start_of::<R>(TableId::empty()) {
            (self.turn).begin(EntityId::NONE, self.state().declarations.settings.fuel);
            // SAFETY: Upheld by the caller.
            if let Err(stop) = turn(unsafe { R::item(start, 0) }, self) {
                self.reborrow().report(stop);
            }
            self.turn.meter.end_turn();
        }
    }

    /// As [`Self::each`].
    #[inline]
    pub fn each_with<R: Row<P>>(
        &mut self,
        unit: Unit,
        filter: Filter,
        _: Loans<R>,
        turn: impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome + Send + Sync + 'static,
    ) {
        self.prepare_query(filter);
        self.mark_pass::<R>(filter);
        // SAFETY: A batch takes the loans, and so does `lending`.
        let work = move |game: &mut Context<'_, P>| unsafe {
            let entities = game.query(filter);
            game.walk::<R>(&entities, &turn);
        };
        self.begin_run(unit);
        if self.waits_beside_others(unit) {
            return self.join_batch::<R>(Work::InOrder(Box::new(work)));
        }
        self.lending::<R>(None, &work);
        self.end_run();
    }

    /// As [`Self::reach`].
    #[inline]
    pub fn reach_with<R: Row<P>>(
        &mut self,
        target: Option<EntityId>,
        unit: Unit,
        filter: Filter,
        _: Loans<R>,
        turn: impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        self.begin_run(unit);
        if let Some(entity) = target {
            let (world, storage) = self.storage();
            let at = storage.registry.locate_living(world, entity);
            return self.visit::<R>(entity, at, filter, &turn);
        }
        self.mark_pass::<R>(filter);
        let entities = self.query(filter);
        self.turn.meter.count_turns(entities.len());
        // SAFETY: `lending` takes the loans.
        self.lending::<R>(None, |game| unsafe { game.walk::<R>(&entities, &turn) });
        self.end_run();
    }

    /// As [`Self::single`].
    #[inline]
    pub fn single_with<R: Row<P>>(
        &mut self,
        entity: EntityId,
        unit: Unit,
        filter: Filter,
        _: Loans<R>,
        turn: impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        self.begin_run(unit);
        let (world, storage) = self.storage();
        self.visit::<R>(
            entity,
            storage.registry.locate(world, entity),
            filter,
            &turn,
        );
    }

    /// The rest of a run for one entity, if it is there and passes the filter.
    #[inline]
    fn visit<R: Row<P>>(
        &mut self,
        entity: EntityId,
        at: Option<EntityLocation>,
        filter: Filter,
        turn: &impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        let (world, storage) = self.storage();
        let game = (world, &storage.registry);
        let Some(at) = at.filter(|at| storage.indexes.reaches(filter, game, (entity, *at))) else {
            return;
        };
        self.mark_row::<R>(at);
        self.lending::<R>(Some(entity), |game| {
            if let Some(start) = game.start_of::<R>(at.table_id) {
                // SAFETY: `lending` has taken the loans, and the place is the entity's.
                let item = unsafe { R::item(start, at.table_row.index()) };
                game.take_turn(entity, |game| turn(item, entity, game));
            }
        });
        self.end_run();
    }

    /// Whether the run that has begun is to take its turns frozen, beside the passes around it.
    #[inline(always)]
    fn waits_beside_others(&self, unit: Unit) -> bool {
        self.state().wants_in_batch(unit) && self.state().scheduler.is_batch_open
    }

    /// `entity` is the only one whose row `work` borrows, if there is just one.
    #[inline(always)]
    pub(super) fn lending<R: Row<P>>(
        &mut self,
        entity: Option<EntityId>,
        work: impl FnOnce(&mut Context<'_, P>),
    ) {
        let turn = self.turn;
        let (world, state) = self.parts_mut();
        R::loans(&mut |loan| state.storage.lend(world, loan));
        let access = Access::Lending { world, state };
        let mut lent = Context { access, turn };
        work(&mut lent);
        self.turn.meter = lent.turn.meter;
        let state = self.state_mut();
        R::loans(&mut |loan| state.storage.take_back(loan, entity));
    }

    /// # Safety
    ///
    /// `R`'s loans must have been taken for this context alone, which must not be whole.
    #[inline]
    pub(super) unsafe fn walk<R: Row<P>>(
        &mut self,
        entities: &[EntityId],
        turn: &impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        let mut places = [(TableId::empty(), 0); BLOCK];
        // With the places at hand, the turns' loads need not wait for each other's stores.
        for block in entities.chunks(BLOCK) {
            let (world, storage) = self.storage();
            let is_one_table = storage.registry.locate_all(world, block, &mut places);
            let mut first = 0;
            while first < block.len() {
                let table = places[first].0;
                let find_end = || (first..block.len()).find(|it| places[*it].0 != table);
                let end = (!is_one_table).then(find_end).flatten();
                let run = first..end.unwrap_or(block.len());
                first = run.end;
                let (places, entities) = (&places[run.clone()], &block[run]);
                let Some(start) = self
                    .start_of::<R>(table)
                    .filter(|_| table != TableId::empty())
                else {
                    continue;
                };
                // SAFETY: Upheld by the caller.
                unsafe {
                    R::at_hand(
                        start,
                        #[inline(always)]
                        |start| self.take_turns_at::<R>(start, places, entities, turn),
                    );
                }
            }
        }
    }

    /// # Safety
    ///
    /// As for [`Self::walk`]. The places must be the entities', and `start` that of their table.
    #[inline(always)]
    unsafe fn take_turns_at<R: Row<P>>(
        &mut self,
        start: R::Start,
        places: &[(TableId, u32)],
        entities: &[EntityId],
        turn: &impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        let fuel = self.state().declarations.settings.fuel;
        // A context of its own, which stays in registers where the turn is inlined.
        let mut game = self.reborrow();
        for (&(table, row), &entity) in places.iter().zip(entities) {
            let ((world, state), row) = (game.parts(), row as usize);
            if !state.queue.dead.is_empty() && state.storage.registry.is_dead_at(world, table, row)
            {
                continue;
            }
            game.turn.begin(entity, fuel);
            // SAFETY: Upheld by the caller. A context that is not whole moves no storage, and keeps
            // away from what is lent. Each item is gone before the next is made.
            if let Err(stop) = turn(unsafe { R::item(start, row) }, entity, &mut game) {
                game.reborrow().report(stop);
            }
            game.turn.meter.end_turn();
        }
        self.turn.meter = game.turn.meter;
    }

    #[inline(always)]
    fn start_of<R: Row<P>>(&self, table: TableId) -> Option<R::Start> {
        let (world, storage) = self.storage();
        R::start(
            R::keys(storage),
            &world.storages().tables[table],
            world,
            storage,
        )
    }

    /// The same access, with a copy of the turn.
    #[inline(always)]
    fn reborrow(&mut self) -> Context<'_, P> {
        let access = match &mut self.access {
            Access::Whole { world, state } => Access::Whole { world, state },
            Access::Lending { world, state } => Access::Lending { world, state },
            Access::Frozen {
                world,
                state,
                outbox,
            } => Access::Frozen {
                world,
                state,
                outbox,
            },
        };
        Context {
            access,
            turn: self.turn,
        }
    }
}
