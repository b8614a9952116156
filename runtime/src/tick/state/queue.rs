//! The one queue of events, `goto`s, starts of machines and notices of death.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use gamelang_builtins::MAX_QUEUED;

use super::job_trace::{JobOrigin, JobTrace};
use super::reports::SourceLine;
use super::units::{Unit, Units};
use crate::world::Numbered;
use crate::{EntityId, Text};

/// How an entity died.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    /// By a `despawn` statement.
    Despawned,
    /// With the state that its archetype is `in`.
    Ended,
}

pub(crate) struct Queue<E, C> {
    pub(crate) jobs: VecDeque<Job<E, C>>,
    /// Those that will be gone when the queue is empty.
    pub(crate) dead: Vec<Numbered>,
    /// How many starts are queued, by unit and spawn number, of the machines that hear events.
    pub(crate) starts: HashMap<(usize, u64), usize>,
    /// It is being drained, or must wait.
    pub(crate) is_held: bool,
    /// How many jobs have joined while it was held.
    pub(crate) joined: usize,
    /// What a traced program has said of the job at hand.
    pub(crate) job_trace: JobTrace,
}

/// `E` is one of the program's events, and `C` is the code of a turn.
pub(crate) enum Job<E, C> {
    Event(E, Option<EntityId>),
    HostEvent(E, Option<EntityId>),
    Death(EntityId, Death),
    /// The deaths of these among the queue's `dead`, each by a `despawn` statement.
    Despawns(Range<usize>),
    Call(Unit, EntityId, C),
    /// Only in a traced program.
    Traced(Box<(JobOrigin, Job<E, C>)>),
}

impl<E, C> Queue<E, C> {
    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        !self.jobs.is_empty() && !self.is_held
    }

    /// A full queue drops it. It is made once there is room, as in `Outbox::post`.
    #[inline]
    pub(crate) fn push(&mut self, job: impl FnOnce() -> Job<E, C>) {
        if self.joined < MAX_QUEUED {
            self.joined += usize::from(self.is_held);
            self.jobs.extend(std::iter::once_with(job));
        }
    }

    /// A machine must start before an event that it hears, if that was raised after its `add`. Each
    /// of `overtaken` is where a job is in the queue, and where it would be had its `add` not waited.
    pub(crate) fn start_in_time(
        &mut self,
        overtaken: Vec<(usize, usize)>,
        units: &Units,
        number_of: fn(&E) -> usize,
    ) {
        let jobs = &mut self.jobs;
        let mut last_raised = HashMap::new();
        for (index, job) in jobs.iter().enumerate().skip(overtaken[0].1) {
            if let Job::Event(event, target) = job.untraced() {
                let key = (number_of(event), target.map(EntityId::number));
                last_raised.insert(key, index);
            }
        }
        let is_late = |&(job, position): &(usize, usize)| {
            let Job::Call(unit, entity, _) = jobs[job].untraced() else {
                return false;
            };
            let heard = units[*unit].hears.iter();
            (heard.flat_map(|event| [(*event, None), (*event, Some(entity.number()))]))
                .any(|key| last_raised.get(&key).is_some_and(|last| *last >= position))
        };
        let late: HashMap<_, _> = overtaken.into_iter().filter(is_late).collect();
        if !late.is_empty() {
            let mut all = Vec::from_iter(jobs.drain(..).enumerate());
            all.sort_by_key(|(index, _)| late.get(index).map_or((*index, 1), |it| (*it, 0)));
            jobs.extend(all.into_iter().map(|(_, job)| job));
        }
    }

    /// Notes where the job that joined last came from.
    pub(crate) fn trace_last(&mut self, place: SourceLine, request: Text) {
        if let Some(job) = self.jobs.pop_back() {
            self.jobs.push_back(job.coming_from(Some(place), request));
        }
    }

    /// Marks the host's events, which are all that the queue holds at the start of a tick.
    pub(crate) fn trace_all(&mut self) {
        let marked = self
            .jobs
            .drain(..)
            .map(|job| job.coming_from(None, "".into()));
        self.jobs = marked.collect();
    }
}

impl<E, C> Job<E, C> {
    fn coming_from(self, place: Option<SourceLine>, request: Text) -> Self {
        let target = match self {
            // A full queue has dropped the job that was meant.
            Self::Traced(_) => return self,
            Self::Event(_, target) | Self::HostEvent(_, target) => target,
            Self::Death(..) | Self::Despawns(_) | Self::Call(..) => None,
        };
        let origin = JobOrigin {
            place,
            target,
            request,
        };
        Self::Traced(Box::new((origin, self)))
    }

    fn untraced(&self) -> &Self {
        match self {
            Self::Traced(traced) => &traced.1,
            _ => self,
        }
    }
}

impl<E, C> Default for Queue<E, C> {
    fn default() -> Self {
        Self {
            jobs: VecDeque::new(),
            dead: Vec::new(),
            starts: HashMap::new(),
            is_held: false,
            joined: 0,
            job_trace: JobTrace::default(),
        }
    }
}
