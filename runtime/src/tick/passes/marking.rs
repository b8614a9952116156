//! Marking what a pass writes, for bevy's change detection.

use bevy_ecs::entity::EntityLocation;

use super::rows::Row;
use crate::tick::context::Context;
use crate::tick::program::Program;
use crate::world::{Filter, Loan, Use};

impl<P: Program> Context<'_, P> {
    /// Marks what `R` writes, for all of the filter's entities.
    #[inline(always)]
    pub(super) fn mark_pass<R: Row<P>>(&mut self, filter: Filter) {
        if self.state().storage.host.is_watching {
            let (world, storage) = self.storage_mut();
            written::<P, R>(|column| storage.mark_column(world, column, filter));
        }
    }

    /// Marks what `R` writes, for one entity.
    #[inline(always)]
    pub(super) fn mark_row<R: Row<P>>(&mut self, at: EntityLocation) {
        if self.state().storage.host.is_watching {
            let (world, storage) = self.storage_mut();

            written::<P, R>(|column| storage.mark_cell(world, column, at));
        }
    }
}

#[inline(always)]
fn written<P: Program, R: Row<P>>(mut visit: impl FnMut(usize)) {
    R::loans(&mut |loan| {
        if let Loan::Column(column, Use::Write) = loan {
            visit(column);
        }
    });
}
