//! From a module to a script, and from a script to a game.

use std::sync::Arc;

use gamelang_bytecode::{Constant, Module, Test};
use gamelang_runtime::__private::{Conditions, Value, World, maths, run_test};
use gamelang_runtime::Game;

use crate::interpreter::Code;
use crate::{Host, Script, Unbound, Vm};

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
            binding: host.bind(&module)?,
            schema: Arc::new(std::mem::take(&mut module.schema)),
            constants: Vec::with_capacity(module.constants.len()),
            code: Code::link(&module),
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
}
