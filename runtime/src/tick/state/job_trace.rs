//! What a traced program has said of the job at hand, and the entries that come of it.

use gamelang_builtins::Note;

use super::reports::{SourceLine, Tracer};
use super::trace::TraceKind;
use super::units::Unit;
use crate::{EntityId, Text};

/// Where a job of the queue came from.
pub(crate) struct JobOrigin {
    /// There is none for the host's events.
    pub(crate) place: Option<SourceLine>,
    /// The entity that an event is addressed to.
    pub(crate) target: Option<EntityId>,
    /// A `goto`, without its values.
    pub(crate) request: Text,
}

/// What is known of the job at hand.
#[derive(Default)]
pub(crate) struct JobTrace {
    /// Kept until it has been traced.
    pub(crate) origin: Option<JobOrigin>,
    pub(crate) addressee: Option<EntityId>,
    is_taken: bool,
    /// They are traced only if nothing takes the event.
    reasons: Vec<Reason>,
    /// The turn that made the last refusal.
    refuser: Option<(Unit, EntityId)>,
    /// The last turn of a listener.
    listener: Option<(Unit, EntityId)>,
}

struct Reason {
    text: Text,
    place: SourceLine,
    /// The first entity that it holds for.
    entity: EntityId,
    others: usize,
}

impl JobTrace {
    /// Gives the turn that a full queue is then to be blamed on, if the note changes that.
    pub(crate) fn note(
        &mut self,
        note: Note,
        text: Text,
        place: SourceLine,
        turn: (Unit, EntityId),
        tracer: &mut Tracer<'_>,
    ) -> Option<(Unit, EntityId)> {
        let (_, entity) = turn;
        if matches!(note, Note::Refusal | Note::LastRefusal | Note::Taken) {
            self.listener = Some(turn);
        }
        match note {
            // The queue takes this one.
            Note::Origin => {}
            Note::Transition => {
                let origin = self.origin.take();
                let place = origin.and_then(|origin| origin.place).or(Some(place));
                let text = format!("{text}{}", for_entities(entity, 0));
                tracer.add(TraceKind::Transition, text, place);
            }
            Note::Script => {
                let text = text
                    .to_string()
                    .replacen(": ", &(for_entities(entity, 0) + ": "), 1);
                tracer.add(TraceKind::Script, text, Some(place));
            }
            Note::ScriptOf => tracer.add(TraceKind::Script, text.to_string(), Some(place)),
            Note::Dropped => self.trace_dropped(entity, &text, tracer),
            Note::Event => self.trace_event(&text, place, tracer),
            Note::LastRefusal if self.refuser == Some(turn) => {}
            Note::Obstacle | Note::Refusal | Note::LastRefusal => {
                self.refuser = Some(turn);
                self.add(text, place, entity);
            }
            Note::Taken => self.is_taken = true,
            Note::Delivered => {
                let job_trace = std::mem::take(self);
                let listener = job_trace.listener;
                job_trace.trace_unheard(&text, place, tracer);
                return listener;
            }
        }
        None
    }

    /// An event without an origin is an action's, and its place is that of its declaration.
    fn trace_event(&mut self, event: &str, declared: SourceLine, tracer: &mut Tracer<'_>) {
        let origin = self.origin.take();
        let (place, addressee) = origin.map_or((Some(declared), None), |it| (it.place, it.target));
        *self = Self {
            addressee,
            ..Self::default()
        };
        let to = addressee.map_or(String::new(), |target| format!(" to {target}"));
        let from = if place.is_none() { " (the host)" } else { "" };
        tracer.add(TraceKind::Event, format!("{event}{to}{from}"), place);
    }

    fn trace_unheard(self, event: &str, declared: SourceLine, tracer: &mut Tracer<'_>) {
        if self.is_taken {
            return;
        }
        if self.reasons.is_empty() {
            let text = format!("{event}: a guard or an `if` faulted, or changed who listens");
            tracer.add(TraceKind::Unheard, text, Some(declared));
        }
        for reason in self.reasons {
            let text = format!(
                "{event}{}: {}",
                for_entities(reason.entity, reason.others),
                reason.text
            );
            tracer.add(TraceKind::Unheard, text, Some(reason.place));
        }
    }

    pub(crate) fn trace_dropped(
        &mut self,
        entity: EntityId,
        reason: &str,
        tracer: &mut Tracer<'_>,
    ) {
        if let Some(JobOrigin { place, request, .. }) = self.origin.take() {
            let text = format!("{request}: {entity} {reason}");
            tracer.add(TraceKind::Dropped, text, place);
        }
    }

    fn add(&mut self, text: Text, place: SourceLine, entity: EntityId) {
        let is_same = |it: &&mut Reason| it.place == place && it.text == text;
        match self.reasons.iter_mut().find(is_same) {
            Some(known) => known.others += usize::from(known.entity != entity),
            None => self.reasons.push(Reason {
                text,
                place,
                entity,
                others: 0,
            }),
        }
    }
}

fn for_entities(first: EntityId, others: usize) -> String {
    match others {
        _ if first == EntityId::NONE => String::new(),
        0 => format!(" for {first}"),
        _ => format!(" for {first} and {others} more"),
    }
}
