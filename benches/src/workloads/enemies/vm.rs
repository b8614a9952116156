//! The same `.gl` files on the VM.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use gamelang::source::Sources;
use gamelang_runtime::__private::{Filter, Value, World};
use gamelang_runtime::Game;
use gamelang_vm::{Script, Vm};

use super::{FIGHTER, Swarm, Vec2};
use crate::harness::time;

static SCRIPT: LazyLock<Arc<Script>> = LazyLock::new(|| {
    let mut sources = Sources::new();
    let joined = include_str!(concat!(env!("OUT_DIR"), "/enemies.gl"));
    sources.add("enemies.gl", joined);
    let program = gamelang::compile(&sources).program;
    Script::new(
        program
            .expect("the build has compiled it")
            .bytecode(&sources),
    )
});

pub struct Interpreted(Game<Vm>);

impl Interpreted {
    fn with_resource<T>(&mut self, name: &str, work: impl FnOnce(&mut [Value]) -> T) -> T {
        let number = (SCRIPT.module().resources.iter()).position(|it| it.name == name);
        let mut game = self.0.context();
        match number.and_then(|number| game.global_cell_mut(number).as_mut()) {
            Some(Value::Record(fields)) => work(fields.make_mut()),
            _ => panic!("there is no resource `{name}`"),
        }
    }
}

impl Swarm for Interpreted {
    const NAME: &str = "the VM";
    const TOLERANCE: f32 = 0.0;

    fn launch(seed: u64, fury: f32) -> Self {
        let mut game = Self(SCRIPT.clone().start(World::new(), seed));
        game.0.set_thread_limit(1);
        let target_and_fury = [Value::Vec2(FIGHTER), Value::Float(fury)];
        game.with_resource("Swarm", |swarm| {
            swarm[..2].clone_from_slice(&target_and_fury)
        });
        game
    }

    fn run(&mut self, ticks: usize) -> Duration {
        time(ticks, || self.0.step())
    }

    fn positions(&mut self) -> Vec<Vec2> {
        let (module, mut game) = (SCRIPT.module(), self.0.context());
        let position = (module.components.iter()).position(|it| it.name == "Position");
        let position = position.expect("enemies have a `Position`");
        let filter = (module.filters.iter()).position(|it| it.all.contains(&position));
        let enemies = game.query(Filter(filter.expect("the brain's filter asks for it")));
        let read = |enemy| match game.cell(game.cell_row(enemy)?, 2 * position)? {
            Value::Record(fields) if let [Value::Vec2(point)] = fields[..] => Some(point),
            _ => None,
        };
        enemies.iter().copied().filter_map(read).collect()
    }

    fn bombs(&mut self) -> i32 {
        self.with_resource("Bombs", |bombs| match *bombs {
            [Value::Int(count)] => count,
            _ => panic!("`Bombs` is one count"),
        })
    }
}
