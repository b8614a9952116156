//! A module that is ready to run.

use std::sync::Arc;

use gamelang_bytecode::{Line, Module};
use gamelang_runtime::__private::schema::Schema;
use gamelang_runtime::__private::{Code, Stop, Value};
use gamelang_runtime::{Cause, Text};

use crate::Context;
use crate::host::binding::Binding;

/// A program's bytecode, with its constants worked out.
#[derive(Default)]
pub struct Script {
    pub(crate) module: Module,
    pub(crate) schema: Arc<Schema>,
    pub(crate) constants: Vec<Value>,
    pub(crate) binding: Binding,
    pub(crate) code: super::Code,
    pub(crate) dt: f32,
}

impl Script {
    /// The schema is not in there, but in [`Self::schema`].
    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// What a plain resource starts as.
    pub fn first_value(&self, resource: usize) -> Option<Value> {
        let constant = self.module.resources[resource].first?;
        Some(self.constants[constant as usize].clone())
    }

    /// The script that a game runs.
    pub fn of(game: &Context<'_>) -> Arc<Self> {
        Self::in_code(game.code())
    }

    pub(crate) fn in_code(code: &Code) -> Arc<Self> {
        let script = code.clone().and_then(|code| code.downcast().ok());
        script.expect("a game of the VM is started from a script")
    }

    pub(crate) fn file(&self, line: Line) -> &str {
        (self.module.files.get(line.file as usize)).map_or("", String::as_str)
    }

    #[cold]
    pub(crate) fn stop(&self, cause: Cause, line: Line) -> Stop {
        Stop::new(cause, Text::from(self.file(line)), line.number)
    }
}
