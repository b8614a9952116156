//! What a game tells people: its faults and its trace.

use super::trace::{TraceEntry, TraceKind, TraceLog};
use crate::Text;
use crate::tick::fault::Faults;

/// A file, and a line of it.
pub(crate) type SourceLine = (Text, u32);

#[derive(Default)]
pub(crate) struct Reports {
    pub(crate) faults: Faults,
    pub(crate) trace: TraceLog,
    /// The tick has run before, so it prints nothing.
    pub(crate) is_repeating: bool,
}

/// Adds entries to the trace in one tick.
pub(crate) struct Tracer<'a> {
    reports: &'a mut Reports,
    tick: i32,
}

impl Reports {
    pub(crate) fn tracer(&mut self, tick: i32) -> Tracer<'_> {
        Tracer {
            reports: self,
            tick,
        }
    }
}

impl Tracer<'_> {
    pub(crate) fn add(&mut self, kind: TraceKind, text: String, place: Option<SourceLine>) {
        let tick = self.tick;
        if !self.reports.is_repeating && !self.reports.trace.is_muted {
            self.reports.trace.add(TraceEntry {
                tick,
                kind,
                text,
                place,
            });
        }
    }
}
