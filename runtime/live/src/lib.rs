//! Live editing for GameLang: save a `.gl` file, and the running game changes.
//!
//! A game only depends on this crate, behind a feature, and calls nothing in it:
//!
//! ```toml
//! [features]
//! live = ["dep:gamelang-live"]
//! ```
//!
//! Its program then runs on the VM, and the host goes on reading the generated types. What came of
//! each edit is in [`Game::last_reload`](gamelang_runtime::Game::last_reload).
//!
//! ```
//! use gamelang_runtime::{Game, Program};
//!
//! fn show_errors<P: Program>(game: &Game<P>) {
//!     for error in game.last_reload().iter().flat_map(|it| &it.errors) {
//!         eprintln!("{error}");
//!     }
//! }
//! ```

mod backend;
mod edit;
mod fit;
mod libraries;
mod mirror;
mod translation;
mod watcher;

/// What only generated code and GameLang's own tools call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use gamelang_vm::*;

    pub use crate::backend::{Built, Live};
    pub use crate::edit::{Compiler, Edit, Read};
    pub use crate::libraries::{File, Use};
    pub use crate::watcher::Watcher;
}

type Context<'a> = gamelang_runtime::__private::Context<'a, gamelang_vm::Vm>;
