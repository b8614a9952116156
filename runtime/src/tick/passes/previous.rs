//! Copying a component's values to its previous ones, as a tick begins.

#![expect(
    unsafe_code,
    reason = "two columns as slices, whose copy is then one `memcpy`"
)]

use std::slice;

use super::rows::{Row, Values};
use crate::tick::context::Context;
use crate::tick::previous::{KeepsPrevious, Previous};
use crate::tick::program::Program;
use crate::world::Filter;

impl<P: Program> Context<'_, P> {
    pub(crate) fn copy_previous<T: KeepsPrevious<P>>(&mut self, paired: Filter) {
        type Pair<T, P> = (&'static T, &'static mut Previous<T, P>);

        self.mark_pass::<Pair<T, P>>(paired);
        let (world, storage) = self.storage_mut();
        let keys = <Pair<T, P> as Row<P>>::keys(storage);
        for &table in &storage.indexes.get(paired).tables {
            let table = &world.storages().tables[table];
            let count = table.entities().len();
            // SAFETY: We have exclusive access to the world, the rows are the table's, and the two
            // columns are not the same.
            unsafe {
                match <Pair<T, P> as Row<P>>::start(keys, table, world, storage) {
                    Some((Values::InColumn(from), Values::InColumn(to))) => copy(
                        slice::from_raw_parts(from, count),
                        slice::from_raw_parts_mut(to, count),
                    ),
                    Some(start) if T::MAY_BE_PACKED => {
                        for row in storage.indexes.runs(paired, table, 0..count).flatten() {
                            let (current, previous) = <Pair<T, P> as Row<P>>::item(start, row);
                            previous.0.clone_from(current);
                        }
                    }
                    _ => {}
                }
            }
        }
        storage.note_write(T::PREVIOUS_COLUMN, None);
    }
}

#[inline]
fn copy<P: Program, T: KeepsPrevious<P>>(from: &[T], to: &mut [Previous<T, P>]) {
    for (current, previous) in from.iter().zip(to) {
        previous.0.clone_from(current);
    }
}
