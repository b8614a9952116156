//! Copying a component's values to its previous ones, as a tick begins.

#![expect(
    unsafe_code,
    reason = "two columns as slices, whose copy is then one `memcpy`"
)]

use std::slice;

use super::rows::Row;
use crate::tick::context::Context;
use crate::tick::previous::{KeepsPrevious, Previous};
use crate::tick::program::Program;
use crate::world::Filter;

impl<P: Program> Context<'_, P> {
    /// The filter must ask for both columns.
    pub(crate) fn copy_previous<T: KeepsPrevious<P>>(&mut self, paired: Filter) {
        type Pair<T, P> = (&'static T, &'static mut Previous<T, P>);

        const { assert!(T::PREVIOUS_COLUMN == T::COLUMN + 1) };
        self.mark_pass::<Pair<T, P>>(paired);
        let (world, state) = self.parts_mut();
        let storage = &mut state.storage;
        let keys = <Pair<T, P> as Row<P>>::keys(storage);
        for &id in &storage.indexes.get(paired).tables {
            let table = &world.storages().tables[id];
            let count = table.entities().len();
            // SAFETY: We have exclusive access to the world, and the rows are the table's. `keys` has
            // checked the types of the two columns, and `Previous<T>` is transparent.
            unsafe {
                if !T::MAY_BE_PACKED && count > 0 {
                    let addresses = state.scheduler.sweeps.refresh(id, table, storage);
                    let [from, to] = [0, 1].map(|it| addresses.column::<T>(T::COLUMN + it));
                    slice::from_raw_parts_mut(to, count)
                        .clone_from_slice(slice::from_raw_parts(from, count));
                } else if T::MAY_BE_PACKED
                    && let Some(start) = <Pair<T, P> as Row<P>>::start(keys, table, world, storage)
                {
                    for row in storage.indexes.runs(paired, table, 0..count).flatten() {
                        let (current, previous) = <Pair<T, P> as Row<P>>::item(start, row);
                        previous.0.clone_from(current);
                    }
                }
            }
        }
        storage.note_write(T::PREVIOUS_COLUMN, None);
    }
}
