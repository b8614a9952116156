//! The GameLang virtual machine: the second back end, over the same runtime as generated Rust.
//!
//! A game uses it through `gamelang-live`, and a person through the `gamelang` command. Its Rust
//! interface is for GameLang's own tools, and may change in any release.
//!
//! It visits entities in plain spawn order, so it is the measure of the native plans: both back
//! ends must give the same bits.
//!
//! ```
//! use gamelang_runtime::bevy_ecs::world::World;
//!
//! let mut sources = gamelang::source::Sources::new();
//! sources.add("count.gl", "resource Count { n: Int }\nsystem count { Count.n += 1 }");
//! let program = gamelang::compile(&sources).program.unwrap();
//! let mut game = gamelang_vm::Script::new(program.bytecode(&sources)).start(World::new(), 7);
//! game.step();
//! assert_eq!(game.tick(), 1);
//! ```

mod describe;
mod host;
mod interpreter;
mod load;
mod passes;
mod program;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use host::{Host, Unbound, glue};
#[doc(hidden)]
pub use interpreter::Script;
use program::Context;
#[doc(hidden)]
pub use program::{Event, Vm};
