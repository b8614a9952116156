//! A module that is ready to run.

use std::sync::Arc;

use gamelang_bytecode::{Constant, Line, Module, Test};
use gamelang_runtime::__private::schema::Schema;
use gamelang_runtime::__private::{Code, Conditions, Stop, Value, World, maths, run_test};
use gamelang_runtime::{Cause, Game, Text};

use crate::host::binding::Binding;
use crate::interpreter::FastPath;
use crate::{Context, Host, Unbound, Vm};

/// A program's bytecode, with its constants worked out.
#[derive(Default)]
pub struct Script {
    pub(crate) module: Module,
    pub(crate) schema: Arc<Schema>,
    pub(crate) constants: Vec<Value>,
    pub(crate) binding: Binding,
    /// By function, those of its paths.
    pub(crate) fast_paths: Vec<Vec<FastPath>>,
    pub(crate) dt: f32,
}

impl Script {
    /// # Panics
    ///
    /// If the module has externs.
    pub fn new(module: Module) -> Arc<Self> {
        Self::with_host(module, &Host::default()).expect("the program has no externs")
    }

    /// # Errors
    ///
    /// Names a declaration that the host was not built for.
    pub fn with_host(mut module: Module, host: &Host) -> Result<Arc<Self>, Unbound> {
        let mut script = Self {
            binding: host.bind(&module.externs)?,
            schema: Arc::new(std::mem::take(&mut module.schema)),
            constants: Vec::with_capacity(module.constants.len()),
            fast_paths: module.functions.iter().map(FastPath::of_paths).collect(),
            dt: maths::tick_length(module.settings.tick_rate),
            module,
        };
        // A constant asks nothing of the game, so an empty one will do.
        let mut game = Arc::new(Self::default()).start(World::new(), 0);
        for position in 0..script.module.constants.len() {
            let value = match &script.module.constants[position] {
                Constant::Text(text) => Value::Text(text.as_str().into()),
                Constant::Computed(function) => {
                    (script.call(&mut game.context(), *function, [], None))
                        .expect("the compiler has evaluated this constant")
                }
            };
            script.constants.push(value);
        }
        Ok(Arc::new(script))
    }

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

    pub fn start(self: Arc<Self>, world: World, seed: u64) -> Game<Vm> {
        Game::with_code(world, seed, Some(self))
    }

    /// Runs one of the module's tests in a fresh game.
    ///
    /// # Errors
    ///
    /// Says what failed: the test's own code, and each fault that it did not take.
    pub fn run_test(
        self: &Arc<Self>,
        test: &Test,
        world: World,
        conditions: Conditions,
    ) -> Result<(), String> {
        let place = (&*test.name, self.file(test.line), test.line.number);
        run_test(world, Some(self.clone()), place, conditions, |game| {
            self.call(game, test.body, [], None).map(drop)
        })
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
