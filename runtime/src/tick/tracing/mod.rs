//! What a traced program calls to tell of its events, `goto`s and transitions. No other program
//! comes here.

mod input;

use gamelang_builtins::Note;

use super::context::Context;
use super::description::Unit;
use super::events::Job;
use super::program::Program;
use crate::{EntityId, Text, TraceEntry, TraceKind};

/// A file, and a line of it.
pub(crate) type Place = (Text, u32);

/// Where a job of the queue came from.
pub(crate) struct Origin {
    /// There is none for the host's events.
    place: Option<Place>,
    /// The entity that an event is addressed to.
    target: Option<EntityId>,
    /// A `goto`, without its values.
    request: Text,
}

/// What is known of the job at hand.
#[derive(Default)]
pub(crate) struct Inquiry {
    /// Until it has been told.
    origin: Option<Origin>,
    addressee: Option<EntityId>,
    is_taken: bool,
    /// They are told only if nothing takes the event.
    reasons: Vec<Reason>,
    /// The turn that made the last refusal.
    refuser: Option<(usize, EntityId)>,
    /// The last turn of a listener.
    listener: Option<(usize, EntityId)>,
}

struct Reason {
    text: Text,
    place: Place,
    /// The first entity that it holds for.
    entity: EntityId,
    others: usize,
}

impl<P: Program> Context<'_, P> {
    pub fn trace(&mut self, note: Note, text: Text, file: &str, line: u32) {
        let (unit, entity, place) = (self.turn.unit, self.turn.entity, (file.into(), line));
        self.in_order(move |game| game.take_note(note, text, place, (unit, entity)));
    }

    /// The entity that the event at hand is addressed to.
    pub fn addressee(&self) -> Option<EntityId> {
        self.state().queue.inquiry.addressee
    }

    /// Marks the host's events, which are all that the queue holds at the start of a tick.
    pub(crate) fn trace_inbox(&mut self) {
        let jobs = &mut self.state_mut().queue.jobs;
        let marked = jobs.drain(..).map(|job| job.coming_from(None, "".into()));
        *jobs = marked.collect();
    }

    #[cold]
    pub(crate) fn work_traced(&mut self, (origin, job): (Origin, Job<P>)) {
        self.inquiry().origin = Some(origin);
        if let Job::Call(_, entity, _) = job
            && entity != EntityId::NONE
            && !self.is_alive(entity)
        {
            self.tell_dropped(entity, "is dead");
        }
        self.work(job);
        self.inquiry().origin = None;
    }

    pub(crate) fn tell(&mut self, kind: TraceKind, text: String, place: Option<Place>) {
        let state = self.state_mut();
        if !state.is_repeating && !state.trace.is_muted {
            let tick = state.tick;
            state.trace.add(TraceEntry {
                tick,
                kind,
                text,
                place,
            });
        }
    }

    fn take_note(&mut self, note: Note, text: Text, place: Place, turn: (Unit, EntityId)) {
        let (Unit(unit), entity) = turn;
        if matches!(note, Note::Refusal | Note::LastRefusal | Note::Taken) {
            self.inquiry().listener = Some((unit, entity));
        }
        match note {
            Note::Origin => {
                let jobs = &mut self.state_mut().queue.jobs;
                if let Some(job) = jobs.pop_back() {
                    jobs.push_back(job.coming_from(Some(place), text));
                }
            }
            Note::Transition => {
                let origin = self.inquiry().origin.take();
                let place = origin.and_then(|origin| origin.place).or(Some(place));
                let text = format!("{text}{}", whom(entity, 0));
                self.tell(TraceKind::Transition, text, place);
            }
            Note::Dropped => self.tell_dropped(entity, &text),
            Note::Event => self.tell_event(&text, place),
            Note::LastRefusal if self.inquiry().refuser == Some((unit, entity)) => {}
            Note::Obstacle | Note::Refusal | Note::LastRefusal => {
                self.inquiry().refuser = Some((unit, entity));
                self.inquiry().add(text, place, entity);
            }
            Note::Taken => self.inquiry().is_taken = true,
            Note::Delivered => self.tell_unheard(&text, place),
        }
    }

    /// An event without an origin is an action's, and its place is that of its declaration.
    fn tell_event(&mut self, event: &str, declared: Place) {
        let origin = self.inquiry().origin.take();
        let (place, addressee) = origin.map_or((Some(declared), None), |it| (it.place, it.target));
        *self.inquiry() = Inquiry {
            addressee,
            ..Inquiry::default()
        };
        let to = addressee.map_or(String::new(), |target| format!(" to {target}"));
        let from = if place.is_none() { " (the host)" } else { "" };
        self.tell(TraceKind::Event, format!("{event}{to}{from}"), place);
    }

    fn tell_unheard(&mut self, event: &str, declared: Place) {
        let inquiry = std::mem::take(self.inquiry());
        // A full queue is blamed on the last turn, which must not be tracing's own.
        if let Some((unit, entity)) = inquiry.listener {
            (self.turn.unit, self.turn.entity) = (Unit(unit), entity);
        }
        if inquiry.is_taken {
            return;
        }
        if inquiry.reasons.is_empty() {
            let text = format!("{event}: a guard or an `if` faulted, or changed who listens");
            self.tell(TraceKind::Unheard, text, Some(declared));
        }
        for reason in inquiry.reasons {
            let text = format!(
                "{event}{}: {}",
                whom(reason.entity, reason.others),
                reason.text
            );
            self.tell(TraceKind::Unheard, text, Some(reason.place));
        }
    }

    fn tell_dropped(&mut self, entity: EntityId, reason: &str) {
        if let Some(Origin { place, request, .. }) = self.inquiry().origin.take() {
            let text = format!("{request}: {entity} {reason}");
            self.tell(TraceKind::Dropped, text, place);
        }
    }

    fn inquiry(&mut self) -> &mut Inquiry {
        &mut self.state_mut().queue.inquiry
    }
}

impl Inquiry {
    fn add(&mut self, text: Text, place: Place, entity: EntityId) {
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

impl<P: Program> Job<P> {
    fn coming_from(self, place: Option<Place>, request: Text) -> Self {
        let target = match self {
            // A full queue has dropped the job that was meant.
            Self::Traced(_) => return self,
            Self::Event(_, target) | Self::HostEvent(_, target) => target,
            Self::Death(..) | Self::Call(..) => None,
        };
        let origin = Origin {
            place,
            target,
            request,
        };
        Self::Traced(Box::new((origin, self)))
    }
}

fn whom(first: EntityId, others: usize) -> String {
    match others {
        _ if first == EntityId::NONE => String::new(),
        0 => format!(" for {first}"),
        _ => format!(" for {first} and {others} more"),
    }
}
