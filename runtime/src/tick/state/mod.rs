//! The parts of a game's state. None of them knows the program, or the context that holds them.

mod conditions;
mod declarations;
mod history;
mod job_trace;
mod mailbox;
mod meter;
mod outbox;
mod profile;
mod profiler;
mod queue;
mod reports;
mod scheduler;
mod thread_policy;
pub(crate) mod threads;
mod trace;
mod turn;
mod units;

pub use self::conditions::Conditions;
pub use self::declarations::{Code, Settings};
pub(crate) use self::declarations::{Declarations, Holder, UnstorableExtern};
pub(crate) use self::history::{HistoryMarks, Stash};
pub(crate) use self::job_trace::JobOrigin;
pub(crate) use self::mailbox::Mailbox;
pub use self::mailbox::Raised;
pub(crate) use self::meter::{Budget, Meter};
pub(crate) use self::outbox::Outbox;
pub use self::profile::{Profile, UnitTime};
pub use self::queue::Death;
pub(crate) use self::queue::{Job, Queue};
pub(crate) use self::reports::{Reports, SourceLine};
pub(crate) use self::scheduler::{Pass, Scheduler};
pub use self::trace::{NotTraced, TraceEntry, TraceKind};
pub(crate) use self::turn::Turn;
pub use self::units::Unit;
pub(crate) use self::units::{UnitEntry, Units};
