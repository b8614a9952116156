//! Turns in spawn order that borrow their own components and the resources, where those of
//! `turns.rs` look each one up at each use. The benchmarks `ordered` and `events` measure the gain
//! over bevy's safe way to that order.

#![expect(unsafe_code, reason = "references into storage beside the world")]

use bevy_ecs::entity::EntityLocation;
use bevy_ecs::storage::{TableId, TableRow};

use super::rows::{Loans, Row};
use crate::EntityId;
use crate::tick::context::{Access, Context, Work};
use crate::tick::fault::Outcome;
use crate::tick::program::Program;
use crate::tick::state::Unit;
use crate::world::{Filter, Loan, Registry};

/// How many entities are located ahead of their turns.
const BLOCK: usize = 32;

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
        self.run_scheduled::<R>(unit, move |game| {
            let (world, storage) = game.storage();
            let no_table = &world.storages().tables[TableId::empty()];
            if let Some(start) = R::start(R::keys(storage), no_table, world, storage) {
                // SAFETY: `run_scheduled` has taken the loans, and resources have no rows.
                let resources = unsafe { R::item(start, 0) };
                game.take_turn(EntityId::NONE, |game| turn(resources, game));
            }
        });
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
        // SAFETY: `run_scheduled` takes the loans.
        self.run_scheduled::<R>(unit, move |game| unsafe {
            let entities = game.query(filter);
            game.walk::<R>(&entities, &turn);
        });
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
        // SAFETY: `lending` takes the loans, and the place is the entity's.
        self.lending::<R>(Some(entity), |game| unsafe {
            game.take_turn_at::<R>(entity, (at.table_id, at.table_row), &mut None, turn);
        });
        self.end_run();
    }

    /// Runs `work` with the loans of `R` taken: now, or frozen beside the passes around it.
    #[inline]
    fn run_scheduled<R: Row<P>>(
        &mut self,
        unit: Unit,
        work: impl Fn(&mut Context<'_, P>) + Send + Sync + 'static,
    ) {
        self.begin_run(unit);
        if self.state().wants_in_batch(unit) && self.state().scheduler.is_batch_open {
            return self.join_batch::<R>(Work::InOrder(Box::new(work)));
        }
        self.lending::<R>(None, &work);
        self.end_run();
    }

    /// `entity` is the only one whose row `work` borrows, if there is just one.
    #[inline(always)]
    fn lending<R: Row<P>>(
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
    unsafe fn walk<R: Row<P>>(
        &mut self,
        entities: &[EntityId],
        turn: &impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        let mut last_table = None;
        // With the places at hand, the turns' loads need not wait for each other's stores.
        for block in entities.chunks(BLOCK) {
            let (world, storage) = self.storage();
            let mut places = [None; BLOCK];
            for (place, entity) in places.iter_mut().zip(block) {
                let at = Registry::locate_exact(world, *entity);
                debug_assert_eq!(at, storage.registry.locate(world, *entity));
                *place = at.map(|at| (at.table_id, at.table_row));
            }
            for (place, &entity) in places.iter().zip(block) {
                if let Some(at) = place.filter(|_| !self.has_died(entity)) {
                    // SAFETY: Upheld by the caller.
                    unsafe { self.take_turn_at::<R>(entity, at, &mut last_table, turn) };
                }
            }
        }
    }

    /// # Safety
    ///
    /// As for [`Self::walk`], and the place must be that of an entity.
    #[inline(always)]
    unsafe fn take_turn_at<R: Row<P>>(
        &mut self,
        entity: EntityId,
        (table_id, row): (TableId, TableRow),
        last_table: &mut Option<(TableId, R::Start)>,
        turn: &impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        let (world, storage) = self.storage();
        let (table, row) = (&world.storages().tables[table_id], row.index());
        if last_table.is_none_or(|(last, _)| last != table_id) {
            *last_table =
                R::start(R::keys(storage), table, world, storage).map(|start| (table_id, start));
        }
        let Some((_, start)) = *last_table else {
            return;
        };
        // SAFETY: Upheld by the caller. A context that is not whole moves no storage, and keeps
        // away from what is lent. Each item is gone before the next is made.
        let item = unsafe { R::item(start, row) };
        self.take_turn(entity, |game| turn(item, entity, game));
    }
}
