//! Which remote players are still in a match. GGRS does not say, nor tell of each who leaves.

use ggrs::{GgrsError, GgrsEvent, P2PSession};

use super::{Address, Config};

pub(super) struct Roster<A> {
    /// Each one's handle, and their address from the handshake on.
    present: Vec<(usize, Option<A>)>,
    at_start: usize,
    /// Whether the host has had the session, and so may have disconnected somebody.
    pub(super) was_lent: bool,
}

impl<A: Address> Roster<A> {
    pub(super) fn new(remote_handles: Vec<usize>) -> Self {
        Self {
            at_start: remote_handles.len(),
            present: remote_handles.into_iter().map(|it| (it, None)).collect(),
            was_lent: true,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.present.is_empty()
    }

    pub(super) fn has_lost_one(&self) -> bool {
        self.present.len() < self.at_start
    }

    pub(super) fn observe(
        &mut self,
        session: &P2PSession<Config<A>>,
        events: &[GgrsEvent<Config<A>>],
    ) {
        if std::mem::take(&mut self.was_lent) {
            let is_cut = |handle| {
                matches!(
                    session.network_stats(handle),
                    Err(GgrsError::NotSynchronized)
                )
            };
            self.present.retain(|&(handle, _)| !is_cut(handle));
        }
        for event in events {
            if let GgrsEvent::Synchronized { addr } | GgrsEvent::Disconnected { addr } = event {
                let handles = session.handles_by_address(addr.clone());
                self.present.retain_mut(|(handle, address)| {
                    if !handles.contains(handle) {
                        return true;
                    }
                    *address = Some(addr.clone());
                    matches!(event, GgrsEvent::Synchronized { .. })
                });
            }
        }
    }

    /// Drops the players whom GGRS has disconnected because another peer reported it, and adds the
    /// event that it leaves out for them.
    pub(super) fn drop_absent(&mut self, absent: &[usize], events: &mut Vec<GgrsEvent<Config<A>>>) {
        for (_, address) in self.present.extract_if(.., |it| absent.contains(&it.0)) {
            let event = address.map(|addr| GgrsEvent::Disconnected { addr });
            events.extend(event.filter(|event| !events.contains(event)));
        }
    }
}
