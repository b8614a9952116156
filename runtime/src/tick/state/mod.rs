//! The parts of a game's state. None of them knows the program, or the context that holds them.

mod conditions;
mod declarations;
mod inquiry;
mod mailbox;
mod meter;
mod outbox;
mod past;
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
pub(crate) use self::declarations::{Declarations, Holder, Unfit};
pub(crate) use self::inquiry::JobOrigin;
pub(crate) use self::mailbox::Mailbox;
pub use self::mailbox::Raised;
pub(crate) use self::meter::{Budget, Meter};
pub(crate) use self::outbox::Outbox;
pub(crate) use self::past::{Past, Shelf};
pub use self::profile::{Profile, UnitTime};
pub use self::queue::Death;
pub(crate) use self::queue::{Job, Queue};
pub(crate) use self::reports::{Reports, SourceLine};
pub(crate) use self::scheduler::{Pass, Scheduler};
pub use self::trace::{NotTraced, TraceEntry, TraceKind};
pub(crate) use self::turn::Turn;
pub use self::units::Unit;
pub(crate) use self::units::{UnitEntry, Units};
