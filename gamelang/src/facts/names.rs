//! The names by which messages speak of what an effect concerns.

use crate::program::{Buffer, Column, EventId, Program};

impl Program {
    /// The column as a program would write it.
    pub(crate) fn column_name(&self, (component, buffer): Column) -> String {
        let name = &self.components[component].header.name;
        match buffer {
            Buffer::Current => name.clone(),
            Buffer::Previous => format!("{name}.previous"),
        }
    }

    pub(crate) fn event_name(&self, event: EventId) -> &str {
        &self.records[self.events[event].record].header.name
    }
}
