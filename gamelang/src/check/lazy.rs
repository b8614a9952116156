//! What is checked when it is first needed, since a name may be used before it is declared.

use std::cell::RefCell;

use super::prelude::*;

/// How many declarations may each be waiting for the next. Each one costs stack.
const LONGEST_CHAIN: usize = 24;

/// A `Value` that is made from a `Source` at most once.
#[derive(Clone)]
pub(super) enum Lazy<Source, Value> {
    Waiting(Source),
    /// Whoever finds this has gone round a cycle.
    Running,
    Done(Value),
}

/// The declarations that are checked on demand. Defaults are too, and are kept with their slots.
#[derive(Default)]
pub(super) struct OnDemand<'a> {
    /// One for each written constant, whose value goes into the program.
    pub constants: Vec<Lazy<&'a tree::Constant, ()>>,
    /// The written functions, whose bodies go into the program.
    pub functions: HashMap<FunctionId, Lazy<&'a tree::Function, ()>>,
    /// The type that each wrapper wraps.
    pub wrappers: HashMap<RecordId, Lazy<&'a tree::Type, Type>>,
    /// How many declarations are waiting for the one that is being checked.
    pub depth: usize,
    pub is_tick_rate_known: bool,
    pub has_prelude: bool,
    pub folded: RefCell<super::constants::Cache>,
}

impl<Source, Value: Clone> Lazy<Source, Value> {
    /// Gives the present stage. If that is `Waiting`, the caller now has to make the value.
    pub fn start(&mut self) -> Self {
        match self {
            Self::Done(value) => Self::Done(value.clone()),
            _ => std::mem::replace(self, Self::Running),
        }
    }
}

impl Checker<'_> {
    /// Checks one declaration in the middle of another, which needs it `at` this place.
    pub(super) fn on_demand<T>(
        &mut self,
        at: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.on_demand.depth == LONGEST_CHAIN {
            let message =
                format!("more than {LONGEST_CHAIN} declarations in a row each use a later one");
            self.emit(Code::DECLARATIONS_TOO_DEEP, at, message)
                .help("declare them before they are used");
            return None;
        }
        self.on_demand.depth += 1;
        let value = check(self);
        self.on_demand.depth -= 1;
        Some(value)
    }
}

/// The error that `what`, which is `declared` at one place, needs itself `at` another.
pub(super) fn cycle(what: &str, declared: Span, at: Span) -> Diagnostic {
    let message = format!("{what} depends on itself");
    Diagnostic::new(Code::DEFINED_BY_ITSELF, at, message)
        .help("give one of the values on the way a literal instead")
        .related(declared, "declared here")
}
