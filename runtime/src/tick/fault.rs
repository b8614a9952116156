//! Faults: mistakes at run time, each of which costs one turn.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::fmt;
use std::mem::{Discriminant, discriminant};

use gamelang_builtins::Cause;

use crate::{EntityId, Text, output};

/// The first fault of one kind at one line, and how often it has happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What went wrong the first time.
    pub cause: Cause,
    /// Relative to the program's folder.
    pub file: Text,
    /// Counted from 1.
    pub line: u32,
    /// The system, handler or machine that was running.
    pub unit: Text,
    /// Whose turn it was.
    pub entity: Option<EntityId>,
    /// The tick of the first time.
    pub tick: i32,
    /// How often it has happened, the first time included.
    pub count: u64,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            cause,
            file,
            line,
            unit,
            tick,
            ..
        } = self;
        write!(formatter, "{file}:{line}: {cause} (in {unit}")?;
        if let Some(entity) = self.entity {
            write!(formatter, ", for {entity}")?;
        }
        write!(formatter, ", at tick {tick}")?;
        if self.count > 1 {
            write!(formatter, ", and {} more times", self.count - 1)?;
        }
        formatter.write_str(")")
    }
}

impl std::error::Error for Fault {}

/// A value, or the fault that ends the turn.
pub type Outcome<T = ()> = Result<T, Stop>;

/// A fault on its way out of a turn. It is boxed so that an [`Outcome`] fits in registers.
#[derive(Debug)]
pub struct Stop(pub(crate) Box<(Cause, Text, u32)>);

impl Stop {
    #[cold]
    #[inline(never)]
    pub fn new(cause: Cause, file: Text, line: u32) -> Self {
        Self(Box::new((cause, file, line)))
    }

    /// Notes that it leaves a call at this place. A fault in a built-in library, whose file has a
    /// name such as `<grid>`, belongs to the program's own call.
    #[cold]
    #[inline(never)]
    #[must_use]
    pub fn through(mut self, file: Text, line: u32) -> Self {
        if self.0.1.ends_with('>') {
            (self.0.1, self.0.2) = (file, line);
        }
        self
    }
}

/// Gives a failure its place in the source.
pub trait At<T> {
    fn at(self, file: &'static str, line: u32) -> Outcome<T>;
}

impl<T> At<T> for Result<T, Cause> {
    #[inline(always)]
    fn at(self, file: &'static str, line: u32) -> Outcome<T> {
        match self {
            Ok(value) => Ok(value),
            Err(cause) => Err(Stop::new(cause, Text::literal(file), line)),
        }
    }
}

impl<T> At<T> for Outcome<T> {
    #[inline(always)]
    fn at(self, file: &'static str, line: u32) -> Self {
        match self {
            Ok(value) => Ok(value),
            Err(stop) => Err(stop.through(Text::literal(file), line)),
        }
    }
}

/// A state or a switch's variant, which knows what fault it is not to find it.
pub trait Absent {
    const CAUSE: Cause;
}

impl<'a, T: Absent> At<&'a T> for Option<&'a T> {
    #[inline(always)]
    fn at(self, file: &'static str, line: u32) -> Outcome<&'a T> {
        self.ok_or_else(|| absent::<T>(file, line))
    }
}

impl<'a, T: Absent> At<&'a mut T> for Option<&'a mut T> {
    #[inline(always)]
    fn at(self, file: &'static str, line: u32) -> Outcome<&'a mut T> {
        self.ok_or_else(|| absent::<T>(file, line))
    }
}

#[cold]
fn absent<T: Absent>(file: &'static str, line: u32) -> Stop {
    Stop::new(T::CAUSE, Text::literal(file), line)
}

/// A fault that the program itself gives the reason for.
#[cold]
pub fn fail(
    cause: fn(Cow<'static, str>) -> Cause,
    reason: &str,
    file: &'static str,
    line: u32,
) -> Stop {
    Stop::new(cause(reason.to_owned().into()), Text::literal(file), line)
}

/// Builds a constant again, which the compiler has already done without a fault.
pub fn constant<T>(build: impl FnOnce() -> Outcome<T>) -> T {
    build().expect("the compiler has evaluated this constant")
}

/// The result of a list method whose rule cannot fault.
#[inline(always)]
pub fn infallible<T>(result: Result<T, Infallible>) -> T {
    let Ok(value) = result;
    value
}

/// Says why an empty optional is a fault.
pub trait Require<T> {
    fn or_null(self) -> Result<T, Cause>;
    fn or_missing(self, component: &'static str) -> Result<T, Cause>;
}

impl<T> Require<T> for Option<T> {
    #[inline(always)]
    fn or_null(self) -> Result<T, Cause> {
        let Some(value) = self else {
            return Err(Cause::Null);
        };
        Ok(value)
    }

    #[inline(always)]
    fn or_missing(self, component: &'static str) -> Result<T, Cause> {
        // Building the cause only when it is needed spares the common path a call to drop it.
        let Some(value) = self else {
            return Err(Cause::MissingComponent(Cow::Borrowed(component)));
        };
        Ok(value)
    }
}

/// The faults so far, in the order in which their places first failed.
#[derive(Default)]
pub(crate) struct Faults {
    pub(crate) list: Vec<Fault>,
    places: HashMap<Place, usize>,
    /// Places that have been logged, though a rollback has since undone their faults.
    undone: HashSet<Place>,
    /// A test reports faults itself.
    pub(crate) is_silent: bool,
}

type Place = (Text, u32, Discriminant<Cause>);

impl Faults {
    pub(crate) fn record(&mut self, fault: Fault) {
        let place = (fault.file.clone(), fault.line, discriminant(&fault.cause));
        if let Some(&known) = self.places.get(&place) {
            self.list[known].count += 1;
            return;
        }
        if !self.is_silent && !self.undone.contains(&place) {
            output::log(log::Level::Error, format_args!("fault: {fault}"));
        }
        self.places.insert(place, self.list.len());
        self.list.push(fault);
    }

    pub(crate) fn total(&self) -> u64 {
        self.list.iter().map(|fault| fault.count).sum()
    }

    /// Goes back to when the list had these counts.
    #[cfg(feature = "ggrs")]
    pub(crate) fn rewind(&mut self, counts: &[u64]) {
        self.list.truncate(counts.len());
        for (fault, &count) in self.list.iter_mut().zip(counts) {
            fault.count = count;
        }
        let later = self.places.extract_if(|_, index| *index >= counts.len());
        self.undone.extend(later.map(|(place, _)| place));
    }

    /// After an edit, a fault at a line that has failed before is news again.
    pub(crate) fn forget_places(&mut self) {
        self.places.clear();
        self.undone.clear();
    }

    pub(crate) fn clear(&mut self) {
        self.list.clear();
        self.places.clear();
    }
}
