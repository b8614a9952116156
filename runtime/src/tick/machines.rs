//! Looking a machine's states up by their types. Only generated code implements these traits.

use gamelang_builtins::Cause;

use super::{Absent, Context, Global, Program, Stored};
use crate::values::EntityId;

/// A state other than a root.
pub trait Child: Absent + Sized + 'static {
    type Parent: Parent;

    fn of(child: &<Self::Parent as Parent>::Children) -> Option<&Self>;

    fn of_mut(child: &mut <Self::Parent as Parent>::Children) -> Option<&mut Self>;
}

/// A state that has children.
pub trait Parent: 'static {
    type Children;

    /// The active one.
    fn child(&self) -> &Self::Children;

    fn child_mut(&mut self) -> &mut Self::Children;

    /// The suspended ones.
    #[inline(always)]
    fn covered(&self) -> &[Self::Children] {
        &[]
    }

    #[inline(always)]
    fn covered_mut(&mut self) -> &mut [Self::Children] {
        &mut []
    }

    /// A child, whether it is active or suspended.
    #[inline]
    fn kept<S: Child<Parent = Self>>(&self) -> Option<&S> {
        S::of(self.child()).or_else(|| self.covered().iter().find_map(S::of))
    }

    #[inline]
    fn kept_mut<S: Child<Parent = Self>>(&mut self) -> Option<&mut S> {
        match S::of(self.child()) {
            Some(_) => S::of_mut(self.child_mut()),
            None => self.covered_mut().iter_mut().find_map(S::of_mut),
        }
    }
}

/// A game-wide machine or a machine component, or one of its states.
pub trait MachineState: 'static {
    type Machine;

    /// The state, whether it is active or suspended. The cause names the outermost state on the way
    /// that is neither.
    fn within(machine: &Self::Machine) -> Result<&Self, Cause>;

    fn within_mut(machine: &mut Self::Machine) -> Result<&mut Self, Cause>;

    /// The state, if it and all those around it are active.
    fn active_within(machine: &Self::Machine) -> Option<&Self>;
}

impl<S: Child<Parent: MachineState>> MachineState for S {
    type Machine = <S::Parent as MachineState>::Machine;

    #[inline]
    fn within(machine: &Self::Machine) -> Result<&S, Cause> {
        S::Parent::within(machine)?.kept().ok_or_else(absent::<S>)
    }

    #[inline]
    fn within_mut(machine: &mut Self::Machine) -> Result<&mut S, Cause> {
        (S::Parent::within_mut(machine)?.kept_mut()).ok_or_else(absent::<S>)
    }

    #[inline]
    fn active_within(machine: &Self::Machine) -> Option<&S> {
        S::of(S::Parent::active_within(machine)?.child())
    }
}

impl<P: Program> Context<'_, P> {
    /// An active or suspended state of a game-wide machine.
    #[inline]
    pub fn get_state<S: MachineState<Machine: Global<P>>>(&self) -> Result<&S, Cause> {
        S::within(self.try_resource()?)
    }

    #[inline]
    pub fn get_state_mut<S: MachineState<Machine: Global<P>>>(&mut self) -> Result<&mut S, Cause> {
        S::within_mut(self.try_resource_mut()?)
    }

    /// Whether a state of a game-wide machine is active.
    #[inline]
    pub fn in_state<S: MachineState<Machine: Global<P>>>(&self) -> bool {
        self.find_resource().and_then(S::active_within).is_some()
    }

    /// An active or suspended state of an entity's machine.
    #[inline]
    pub fn state_of<S>(&self, entity: EntityId) -> Result<&S, Cause>
    where
        S: MachineState<Machine: Stored<P>>,
    {
        S::within(self.get(entity)?)
    }

    #[inline]
    pub fn state_of_mut<S>(&mut self, entity: EntityId) -> Result<&mut S, Cause>
    where
        S: MachineState<Machine: Stored<P>>,
    {
        S::within_mut(self.get_mut(entity)?)
    }

    /// Whether a state of an entity's machine is active.
    #[inline]
    pub fn has_state<S: MachineState<Machine: Stored<P>>>(&self, entity: EntityId) -> bool {
        self.find(entity).and_then(S::active_within).is_some()
    }
}

/// Building the cause only when it is needed spares the common path a call to drop it.
#[inline]
fn absent<S: Absent>() -> Cause {
    S::CAUSE
}
