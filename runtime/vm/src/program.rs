//! The types by which the runtime knows the VM.

use gamelang_runtime::__private::Value;

/// Runs whichever [`Script`](crate::Script) its game was started from.
#[derive(Clone, Copy, Debug)]
pub struct Vm;

/// One of a script's events.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Its position among the schema's events.
    pub number: usize,
    pub fields: Value,
}

pub(crate) type Context<'a> = gamelang_runtime::__private::Context<'a, Vm>;
