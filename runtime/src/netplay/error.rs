//! Why a match cannot start or go on.

use std::fmt;

/// Why a match cannot start or go on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetplayError {
    /// The session and the game's `settings` have different numbers of players.
    #[non_exhaustive]
    Players {
        /// The game's number.
        game: usize,
        /// The session's.
        session: usize,
    },
    /// The session had run before it was handed over.
    UsedSession,
    /// A peer's GameLang speaks another version of the protocol.
    #[non_exhaustive]
    Version {
        /// This game's.
        ours: u32,
        /// The peer's.
        theirs: u32,
    },
    /// A peer had another checksum at this confirmed tick.
    #[non_exhaustive]
    Desync {
        /// The states may have parted in any tick since the last comparison.
        tick: i32,
        /// This game's checksum.
        ours: u64,
        /// The peer's.
        theirs: u64,
    },
    /// A peer started with other bindings.
    Bindings,
    /// In a sync test, running this tick again gave another state.
    #[non_exhaustive]
    Unrepeatable {
        /// The first that did.
        tick: i32,
    },
    /// The host raised an event during the match. It has been dropped, and the match can go on.
    HostEvent,
    /// Something else stepped, restored or loaded the game.
    #[non_exhaustive]
    Moved {
        /// The tick at which the match left the game.
        expected: i32,
        /// The tick at which it is now.
        found: i32,
    },
    /// The host made a live game take an edit, which its peers have not.
    Edited,
    /// A player left a match of three or more peers, and GGRS cannot bring this one to the tick at
    /// which another saw them go. The others may go on without this one.
    Stranded,
    /// GGRS refused a call.
    Ggrs(ggrs::GgrsError),
}

impl fmt::Display for NetplayError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Players { game, session } => write!(
                out,
                "the game has `players = {game}`, but the session has {session}"
            ),
            Self::UsedSession => out.write_str("the session has already run; start a new one"),
            Self::Version { ours, theirs } => write!(
                out,
                "a peer's netplay has version {theirs}, and this game's has version {ours}; all peers need the same build"
            ),
            Self::Desync { tick, ours, theirs } => write!(
                out,
                "out of sync at tick {tick}: the checksum is {ours:016x} here and {theirs:016x} at a peer"
            ),
            Self::Bindings => out.write_str("a peer started the match with other bindings"),
            Self::Unrepeatable { tick } => write!(
                out,
                "tick {tick} gave another state when it ran again, so something outside the snapshot affects the game"
            ),
            Self::HostEvent => out.write_str(
                "the host raised an event during a match; it was dropped, since no peer would hear it",
            ),
            Self::Moved { expected, found } => write!(
                out,
                "the game is at tick {found}, but the match left it at tick {expected}"
            ),
            Self::Edited => out.write_str("the program was reloaded during the match"),
            Self::Stranded => out.write_str(
                "a player left, and this peer cannot go back to the last of their input that the others have",
            ),
            Self::Ggrs(error) => write!(out, "GGRS: {error}"),
        }
    }
}

impl std::error::Error for NetplayError {}

impl From<ggrs::GgrsError> for NetplayError {
    fn from(error: ggrs::GgrsError) -> Self {
        Self::Ggrs(error)
    }
}
