//! What a traced program calls to tell of its input, events and transitions. No other program
//! comes here.

use std::fmt;

use super::context::Context;
use super::queue::Job;
use crate::program::Program;
use crate::{EntityId, Text, Vec2, input, output};

/// Where a job of the queue came from.
pub(super) struct Origin {
    source: Source,
    /// The entity that an event is addressed to.
    target: Option<EntityId>,
}

enum Source {
    Line(Text, u32),
    Host,
}

impl<P: Program> Context<'_, P> {
    /// Marks the job that was queued last as coming from this line.
    pub fn trace_origin(&mut self, file: &str, line: u32) {
        let source = Source::Line(file.into(), line);
        self.in_order(move |game| {
            let jobs = &mut game.state_mut().queue.jobs;
            if let Some(job) = jobs.pop_back() {
                jobs.push_back(job.coming_from(source));
            }
        });
    }

    /// An event without an origin is an action's, and the line is that of its declaration.
    pub fn trace_event(&mut self, event: Text, file: &str, line: u32) {
        let Origin { source, target } = self.take_origin(file, line);
        let target = target.map_or(String::new(), |target| format!(" to {target}"));
        self.tell(&format!("event {}{target} ({source})", &*event));
    }

    pub fn trace_transition(&mut self, change: Text, file: &str, line: u32) {
        let owner = Some(self.turn.entity).filter(|entity| *entity != EntityId::NONE);
        let owner = owner.map_or(String::new(), |owner| format!(" for {owner}"));
        let file = Text::from(file);
        self.in_order(move |game| {
            let source = game.take_origin(&file, line).source;
            game.tell(&format!("transition {}{owner} ({source})", &*change));
        });
    }

    /// Tells of the input that is about to be sampled, given each action's line, and marks the
    /// host's events, which are all that the queue holds.
    pub fn trace_outside(&mut self, actions: &[(&str, u32)]) {
        let state = self.state_mut();
        let jobs = state.queue.jobs.drain(..);
        state.queue.jobs = jobs.map(|job| job.coming_from(Source::Host)).collect();

        let pending = state.controls.pending_mut().clone();
        for change in &pending.changes {
            self.trace_change(change, actions);
        }
        if let Some(Vec2 { x, y }) = pending.pointer {
            self.tell(&format!("input Mouse.position = ({x:?}, {y:?})"));
        }
        if pending.motion != Vec2::ZERO {
            let Vec2 { x, y } = pending.motion;
            self.tell(&format!("input Mouse.delta = ({x:?}, {y:?})"));
        }
        if !pending.text.is_empty() {
            self.tell(&format!("input Keyboard.text = {:?}", &*pending.text));
        }
    }

    #[cold]
    pub(super) fn work_traced(&mut self, (origin, job): (Origin, Job<P>)) {
        self.state_mut().queue.origin = Some(origin);
        self.work(job);
        self.state_mut().queue.origin = None;
    }

    fn trace_change(&self, change: &input::Change, lines: &[(&str, u32)]) {
        let mut text = format!("input {} = {:?}", change.input, change.level);
        if self.input().players() > 1 {
            text += &format!(" by player {}", change.player);
        }
        let own = input::Origin::Input(change.input);
        let mut joint = " for";
        for (action, &(file, line)) in self.input().actions(change.player).iter().zip(lines) {
            let mut sources = action.bindings.iter().flat_map(input::Binding::sources);
            if sources.any(|source| source.origin == own) {
                text += &format!("{joint} {} ({file}:{line})", action.name);
                joint = ",";
            }
        }
        self.tell(&text);
    }

    fn take_origin(&mut self, file: &str, line: u32) -> Origin {
        self.state_mut().queue.origin.take().unwrap_or(Origin {
            source: Source::Line(file.into(), line),
            target: None,
        })
    }

    /// One line, whatever the strings in it hold.
    fn tell(&self, text: &str) {
        let mut line = format!("[{}] ", self.tick());
        for letter in text.chars() {
            if letter.is_control() {
                line.extend(letter.escape_debug());
            } else {
                line.push(letter);
            }
        }
        output::print(&line);
    }
}

impl<P: Program> Job<P> {
    fn coming_from(self, source: Source) -> Self {
        let target = match self {
            // A full queue has dropped the job that was meant.
            Self::Traced(_) => return self,
            Self::Event(_, target) => target,
            Self::Death(..) | Self::Call(..) => None,
        };
        Self::Traced(Box::new((Origin { source, target }, self)))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(file, line) => write!(formatter, "{file}:{line}"),
            Self::Host => formatter.write_str("the host"),
        }
    }
}
