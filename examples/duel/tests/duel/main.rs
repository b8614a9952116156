//! The command, and the runtime's netplay under it. The rules are tested in `game/duel.gl`.

mod command;
mod netplay;
mod replay;
mod rollback;
