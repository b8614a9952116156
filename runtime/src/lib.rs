//! Runs GameLang programs on [`bevy_ecs`].
//!
//! A game's build script compiles its `.gl` files with `gamelang-build`. The crate includes the
//! result with [`include_program!`], and runs it as a [`Game`]: feed it input and time, then read
//! the world and draw.
//!
//! ```
//! use std::time::Duration;
//!
//! use gamelang_runtime::{Game, Input, Program};
//!
//! // After `include_program!(mod game);`, `P` is `game::Program`.
//! fn play_a_second<P: Program>() -> Game<P> {
//!     let mut game = Game::<P>::new(7); // the seed
//!     game.controls().press(Input::KEY_SPACE);
//!     for _frame in 0..50 {
//!         game.advance(Duration::from_millis(20));
//!         // Draw `game.world()` here, and play a sound for each of `game.events()`.
//!     }
//!     game
//! }
//! ```
//!
//! # What stays the same
//!
//! Later versions keep all that these pages show, and read the saves, recordings and bindings of
//! earlier ones. Hidden items, the wording of messages and traces, and `Debug` output may change.

mod data;
mod externs;
mod generated;
mod history;
mod host;
pub mod input;
mod inspection;
#[cfg(feature = "ggrs")]
pub mod netplay;
mod output;
mod saving;
mod simd;
mod suggestion;
mod tick;
pub mod values;
mod world;

pub use bevy_ecs;
pub use gamelang_builtins::Cause;
pub use glam::{IVec2, IVec3, Quat, Vec2, Vec3, ivec2, ivec3, quat, vec2, vec3};
pub use history::{Difference, Recording, Restored, Snapshot};
pub use host::{Argument, Divergence, Game, Replay, Rewind, SpawnError};
pub use input::{Controls, Direction, Input};
pub use inspection::{
    ArchetypeInfo, DataInfo, FieldInfo, ParameterInfo, ScriptInfo, StateInfo, TransitionInfo,
};
pub use saving::{FileError, Loss, Problem, save_to_json};
pub use tick::{
    Archetype, EventType, Fault, Global, KeepsPrevious, NotTraced, Previous, Profile, Program,
    Raised, Reload, ScriptError, Stored, TraceEntry, TraceKind, UnitTime,
};
pub use values::{EntityId, List, Map, Set, Text};
pub use world::Spawned;

/// What only generated code and GameLang's own tools call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use std::default::Default;
    pub use std::hint::select_unpredictable;
    pub use std::option::Option::{self, None, Some};
    pub use std::result::Result::{Err, Ok};

    pub use bevy_ecs::world::World;
    pub use gamelang_builtins::random::scaled;
    pub use gamelang_builtins::{Note, Retention, schema};

    pub use self::prelude::*;
    pub use crate::data::{Codecs, Data, Fields, HostValue, Value, held};
    pub use crate::externs::{
        Called, HasDefault, HasNoDefault, Probe, Same, each_element, each_value, edit, edit_boxed,
        edit_field, from_host, give, hold, named, require, require_resource, spare, take,
    };
    pub use crate::generated::{
        Field, Mark, Part, Recipe, StopOf, Type, Usage, Variant, describe_types, field_default,
        is_own_version, refuted, spawner,
    };
    pub use crate::history::reload_game;
    pub use crate::host::{Embedding, Test, TestCommands, run_test};
    pub use crate::inspection::{ExternNames, Printed, Printer};
    pub use crate::output::{Streams, redirect};
    pub use crate::saving::Translator;
    pub use crate::saving::read_save;
    pub use crate::tick::{
        Absent, Addresses, Backend, CellKey, Child, Code, Conditions, Context, Death, Description,
        Direct, ExternType, Item, Kernels, Lane, Lanes, LivePrevious, MachineState, Metered,
        Overdraft, Parent, PreviousValue, Res, ResMut, RowCache, Searches, Settings, Stop, Typed,
        Unit, attempt, fail, filler, group_of, loans, probes, random, slot,
    };
    pub use crate::values::{Compared, Packed, Show, missing_key, show_fields};
    pub use crate::world::{
        CellRow, Components, Erased, Filter, Members, Source, SpawnedBy, largest_square,
    };
    pub use crate::{
        __archetypes as archetypes, __assert as assert, __choice as choice,
        __component as component, __data as data, __event as event,
        __event_conversions as event_conversions, __format as format, __frame as frame,
        __generated_by as generated_by, __host_type as host_type,
        __keeps_previous as keeps_previous, __key as key, __record as record,
        __require_table as require_table, __resource as resource, __run as run, __states as states,
        __table as table, __tests as tests, __types as types, __variants as variants, Archetype,
        Cause, Previous, Program,
    };

    /// What generated code uses without a path, unless the program has taken the name.
    pub mod prelude {
        pub use std::convert::identity as typed;
        pub use std::sync::LazyLock;

        pub use gamelang_builtins::schema::Period;
        pub use gamelang_builtins::{guess, input, ivec, maths};

        pub use crate::host::TestCommands as _;
        pub use crate::tick::{
            At as _, Outcome, Parent as _, Require as _, UnlessGone as _, constant, infallible,
        };
        pub use crate::values::{Arithmetic as _, Shown, quat, vector};
        pub use crate::{Direction, EntityId, Input, List, Map, Set, Text, Vec2, Vec3, vec2, vec3};
        pub use crate::{IVec2, IVec3, Quat, ivec2, ivec3, quat};
    }
}
