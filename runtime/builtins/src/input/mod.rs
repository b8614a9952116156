//! The names of inputs, and a program's actions as plain data.
//!
//! ```
//! use gamelang_builtins::input::{Action, Context, Input, Kind, Source, StatePath, Table};
//!
//! let table = Table::new(
//!     1,
//!     [Context::any_of([StatePath::new("App").state("Playing")])],
//!     [
//!         Action::new("jump", Kind::Button)
//!             .bind(Input::KEY_C)
//!             .bind(Input::CONTROLLER_RT.above(0.3))
//!             .within([0]),
//!         Action::new("doJump", Kind::Event).bind(Source::pressed(0)),
//!         Action::new("move", Kind::FullAxis).bind((Input::KEY_LEFT, Input::KEY_RIGHT)),
//!         Action::new("bomb", Kind::Event).bind(Input::KEY_DOWN + Input::KEY_LEFT),
//!     ],
//! );
//! assert!(table.cycles().is_empty() && table.conflicts().is_empty());
//! ```

mod binding;
mod context;
mod names;
mod rules;
mod table;

pub use binding::{Binding, Chord, Lead, Origin, Sequence, Source, Time};
pub use context::{Context, StatePath, Step};
pub use names::{Device, Input};
pub use rules::{Conflict, Position};
pub use table::{Action, Direct, Kind, Table};
