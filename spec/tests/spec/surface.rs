//! The traits that a host may count on, which a change to a private field could take away.

use std::error::Error;
use std::fmt::Debug;

use gamelang_runtime::input::{Action, Binding, BindingError, Chord, Device, Kind, Origin, Source};
use gamelang_runtime::netplay::{Config, Confirmed, NetplayError, PlayerInput, Report};
use gamelang_runtime::values::{Entries, Values};
use gamelang_runtime::*;

use crate::host::arena::{Event, Position, Program as Arena};

macro_rules! all_are {
    ($trait:path: $($type:ty),* $(,)?) => {
        const _: () = {
            const fn is<T: $trait + Send + Sync + 'static>() {}
            $(is::<$type>();)*
        };
    };
}

all_are!(Error:
    BindingError, Cause, Divergence, Fault, FileError, NetplayError, NotTraced, ScriptError,
    SpawnError,
);

all_are!(Debug:
    Action, ArchetypeInfo, Argument, Binding, Chord, Config, Confirmed, Controls, DataInfo, Device,
    Difference, Direction, EntityId, Entries<'static, i32, Text>, FieldInfo, Game<Arena>, Input,
    Kind, List<i32>, Loss, Map<i32, Text>, Origin, ParameterInfo, PlayerInput,
    Previous<Position, Arena>, Problem, Profile, Raised<Event>, Recording, Reload, Replay<Arena>,
    Report<Event>, Restored, Rewind<Arena>, ScriptInfo, Snapshot<Arena>, Set<i32>, Source, Spawned, StateInfo, Text,
    TraceEntry, TraceKind, TransitionInfo, UnitTime, Values<i32>,
);

#[test]
fn a_game_and_a_match_show_where_they_are() {
    let mut game = Game::<Arena>::new(7);
    let session = netplay::builder(&game).start_synctest_session().unwrap();
    let mut netplay = netplay::Netplay::<_>::new(&game, session).unwrap();
    netplay.step(&mut game).unwrap();
    assert_eq!(
        format!("{game:?}"),
        "Game { seed: 7, tick: 1, fault_count: 0, .. }"
    );
    assert_eq!(
        format!("{netplay:?}"),
        "Netplay { session: SyncTest { players: 1, frame: 1, .. }, is_stalled: false, .. }"
    );
}
