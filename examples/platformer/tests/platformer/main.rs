//! The host's side. The rules are tested by the `test` blocks in `game/tests.gl`.

mod command;
mod host;
mod replay;
mod sync;
