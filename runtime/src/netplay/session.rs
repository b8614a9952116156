//! GGRS's kinds of session, as one type.

use std::fmt::{self, Debug};
use std::hash::Hash;
use std::marker::PhantomData;
use std::net::SocketAddr;

use ggrs::{Frame, GgrsError, GgrsRequest, P2PSession, SessionState, SyncTestSession};

use super::PlayerInput;

/// What names a peer: a [`SocketAddr`], or whatever another transport uses.
pub trait Address: Clone + Eq + Hash + Debug + Send + Sync + 'static {}

impl<A: Clone + Eq + Hash + Debug + Send + Sync + 'static> Address for A {}

/// The types that a GGRS session for any GameLang game uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config<A = SocketAddr>(PhantomData<A>);

impl<A: Address> ggrs::Config for Config<A> {
    type Input = PlayerInput;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// GGRS gets only checksums. The snapshots stay in `Netplay`, which reuses their memory.
    type State = ();
    type Address = A;
}

/// A GGRS session. Both kinds convert to it.
#[non_exhaustive]
pub enum Session<A: Address = SocketAddr> {
    /// Plays with peers over a socket.
    Peers(Box<P2PSession<Config<A>>>),
    /// Rolls back in every tick, without a network, and compares the checksums.
    SyncTest(Box<SyncTestSession<Config<A>>>),
}

impl<A: Address> From<P2PSession<Config<A>>> for Session<A> {
    fn from(session: P2PSession<Config<A>>) -> Self {
        Self::Peers(Box::new(session))
    }
}

impl<A: Address> From<SyncTestSession<Config<A>>> for Session<A> {
    fn from(session: SyncTestSession<Config<A>>) -> Self {
        Self::SyncTest(Box::new(session))
    }
}

impl<A: Address> Debug for Session<A> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self {
            Self::Peers(_) => "Peers",
            Self::SyncTest(_) => "SyncTest",
        };
        out.debug_struct(kind)
            .field("players", &self.players())
            .field("frame", &self.frame())
            .finish_non_exhaustive()
    }
}

impl<A: Address> Session<A> {
    pub(super) fn players(&self) -> usize {
        match self {
            Self::Peers(session) => session.num_players(),
            Self::SyncTest(session) => session.num_players(),
        }
    }

    pub(super) fn local_handles(&self) -> Vec<usize> {
        let mut handles = match self {
            Self::Peers(session) => session.local_player_handles(),
            Self::SyncTest(session) => (0..session.num_players()).collect(),
        };
        handles.sort_unstable();
        handles
    }

    pub(super) fn remote_handles(&self) -> Vec<usize> {
        match self {
            Self::Peers(session) => session.remote_player_handles(),
            Self::SyncTest(_) => Vec::new(),
        }
    }

    /// How many frames have run.
    pub(super) fn frame(&self) -> Frame {
        match self {
            Self::Peers(session) => session.current_frame(),
            Self::SyncTest(session) => session.current_frame(),
        }
    }

    /// How many frames have run for good. It holds right after the requests of an `advance` have
    /// been carried out: a later poll may confirm input that has yet to cause its rollback.
    pub(super) fn final_frames(&self) -> Frame {
        match self {
            Self::Peers(session) => session.current_frame().min(session.confirmed_frame() + 1),
            Self::SyncTest(session) => session.current_frame() - session.check_distance() as Frame,
        }
    }

    /// The most frames that a rollback goes back.
    pub(super) fn window(&self) -> usize {
        match self {
            Self::Peers(session) => session.max_prediction(),
            Self::SyncTest(session) => session.check_distance(),
        }
    }

    pub(super) fn frames_ahead(&self) -> i32 {
        match self {
            Self::Peers(session) => session.frames_ahead(),
            Self::SyncTest(_) => 0,
        }
    }

    pub(super) fn is_running(&self) -> bool {
        match self {
            Self::Peers(session) => session.current_state() == SessionState::Running,
            Self::SyncTest(_) => true,
        }
    }

    pub(super) fn advance(
        &mut self,
        inputs: impl Iterator<Item = (usize, PlayerInput)>,
    ) -> Result<Vec<GgrsRequest<Config<A>>>, GgrsError> {
        for (handle, input) in inputs {
            match self {
                Self::Peers(session) => session.add_local_input(handle, input)?,
                Self::SyncTest(session) => session.add_local_input(handle, input)?,
            }
        }
        match self {
            Self::Peers(session) => session.advance_frame(),
            Self::SyncTest(session) => session.advance_frame(),
        }
    }
}
