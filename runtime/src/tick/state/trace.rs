//! A game's trace, for its host: what happened, and why nothing did.

use std::collections::VecDeque;
use std::fmt;
use std::sync::LazyLock;

use crate::{Text, output};

/// How many entries wait for the host before the oldest are lost.
const CAPACITY: usize = 10_000;
/// The limit on the bytes of their texts, since one event may hold a list of millions.
const MAX_BYTES: usize = 16 << 20;

/// One line of a trace. It displays as `gamelang run --trace` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceEntry {
    /// The tick in which it happened: 0 for start-up.
    pub tick: i32,
    /// What sort of thing it tells of.
    pub kind: TraceKind,
    /// What stands between the kind and the place. It is for people, and its wording may change.
    pub text: String,
    /// The file and the line there, from 1, unless no line of the program is behind it.
    pub place: Option<(Text, u32)>,
}

/// What a [`TraceEntry`] tells of. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TraceKind {
    /// A key, a button, a stick or the pointer changed.
    Input,
    /// An event is being delivered.
    Event,
    /// A machine changes its state.
    Transition,
    /// A press is bound to nothing, met an inactive action, or was swallowed by a chord.
    Ignored,
    /// One reason why no handler or machine took an event.
    Unheard,
    /// A `goto` did nothing.
    Dropped,
    /// Older entries were not taken in time.
    Lost,
    /// A script begins, comes to a wait, takes an event, is hurried or ends.
    Script,
}

/// The program was built without tracing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotTraced;

/// The entries that wait for the host.
#[derive(Default)]
pub(crate) struct TraceLog {
    entries: VecDeque<TraceEntry>,
    /// In the texts of the entries.
    bytes: usize,
    lost: u64,
    /// The tick has been traced before.
    pub(crate) is_muted: bool,
}

impl TraceLog {
    pub(crate) fn add(&mut self, entry: TraceEntry) {
        static IS_PRINTED: LazyLock<bool> =
            LazyLock::new(|| std::env::var_os("GAMELANG_TRACE").is_some_and(|it| it == "1"));
        if output::is_redirected() || *IS_PRINTED {
            output::print(&entry.to_string());
        }
        self.bytes += entry.text.len();
        while (self.entries.len() == CAPACITY || self.bytes > MAX_BYTES)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes -= oldest.text.len();
            self.lost += 1;
        }
        self.entries.push_back(entry);
    }

    pub(crate) fn take(&mut self) -> Vec<TraceEntry> {
        self.bytes = 0;
        let lost = std::mem::take(&mut self.lost);
        let oldest = self.entries.front().filter(|_| lost > 0);
        let notice = oldest.map(|oldest| TraceEntry {
            tick: oldest.tick,
            kind: TraceKind::Lost,
            text: format!("{lost} of the entries before this one"),
            place: None,
        });
        notice.into_iter().chain(self.entries.drain(..)).collect()
    }
}

/// One line, whatever the strings in it hold.
impl fmt::Display for TraceEntry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = format!("[{}] {} {}", self.tick, self.kind, self.text);
        if let Some((file, number)) = &self.place {
            line += &format!(" ({file}:{number})");
        }
        line.chars().try_for_each(|letter| {
            if letter.is_control() {
                write!(out, "{}", letter.escape_debug())
            } else {
                write!(out, "{letter}")
            }
        })
    }
}

impl fmt::Display for TraceKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Input => "input",
            Self::Event => "event",
            Self::Transition => "transition",
            Self::Ignored => "ignored",
            Self::Unheard => "unheard",
            Self::Dropped => "dropped",
            Self::Lost => "lost",
            Self::Script => "script",
        })
    }
}

impl fmt::Display for NotTraced {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(
            "the program was built without tracing: build it with `GAMELANG_TRACE=1` in the \
             environment, or with `Builder::trace(true)` in build.rs",
        )
    }
}

impl std::error::Error for NotTraced {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_entries_push_out_older_ones_but_never_themselves() {
        let mut log = TraceLog::default();
        let mut ticks_left = |sizes: &[usize]| {
            for (tick, size) in (1..).zip(sizes) {
                log.add(TraceEntry {
                    tick,
                    kind: TraceKind::Event,
                    text: "x".repeat(*size),
                    place: None,
                });
            }
            let kept = log.take().into_iter();
            Vec::from_iter(kept.map(|it| (it.kind != TraceKind::Lost).then_some(it.tick)))
        };
        let half = MAX_BYTES / 2;
        assert_eq!(ticks_left(&[half, half, 1]), [None, Some(2), Some(3)]);
        assert_eq!(ticks_left(&[1, 1, MAX_BYTES + 1]), [None, Some(3)]);
        assert_eq!(ticks_left(&[half, half]), [Some(1), Some(2)]);
    }
}
