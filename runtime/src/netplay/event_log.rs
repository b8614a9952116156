//! Remembers which events the host has been told of, so that a rollback reports only what differs.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use ggrs::Frame;

use super::Report;
use crate::Raised;

pub(super) struct EventLog<E> {
    /// What the host believes of each frame that may still change.
    told: BTreeMap<Frame, Vec<Raised<E>>>,
    /// The latest run of each frame since the host was last told.
    latest: BTreeMap<Frame, Vec<Raised<E>>>,
    /// The frames before this one are closed.
    first_open: Frame,
}

impl<E: Clone + Debug> EventLog<E> {
    pub(super) fn new() -> Self {
        Self {
            told: BTreeMap::new(),
            latest: BTreeMap::new(),
            first_open: 0,
        }
    }

    pub(super) fn record(&mut self, frame: Frame, events: Vec<Raised<E>>) {
        // With sparse saving, GGRS runs even confirmed frames again.
        if frame >= self.first_open {
            self.latest.insert(frame, events);
        }
    }

    /// Gives the events that the host has not heard, and reports the withdrawn and confirmed ones.
    pub(super) fn report(&mut self, final_frames: Frame, report: &mut Report<E>) -> Vec<Raised<E>> {
        let mut news = Vec::new();
        for (frame, events) in std::mem::take(&mut self.latest) {
            let told = self.told.entry(frame).or_default();
            news.extend(without(&events, told));
            report.withdrawn_events.extend(without(told, &events));
            *told = events;
        }
        self.first_open = final_frames;
        let open = self.told.split_off(&final_frames);
        let closed = std::mem::replace(&mut self.told, open);
        (report.confirmed_events).extend(closed.into_values().flatten());
        news
    }
}

/// Each of `others` cancels one equal event. They are compared as text, in which NaN equals itself.
fn without<E: Clone + Debug>(events: &[Raised<E>], others: &[Raised<E>]) -> Vec<Raised<E>> {
    if events.is_empty() || others.is_empty() {
        return events.to_vec();
    }
    let mut counts = HashMap::<String, isize>::new();
    for other in others {
        *counts.entry(format!("{other:?}")).or_default() += 1;
    }
    let is_left = |event: &&Raised<E>| {
        counts.get_mut(&format!("{event:?}")).is_none_or(|count| {
            *count -= 1;
            *count < 0
        })
    };
    events.iter().filter(is_left).cloned().collect()
}
