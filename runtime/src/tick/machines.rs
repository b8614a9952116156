//! Looking a machine's states up by their types.

use gamelang_builtins::Cause;

use super::{Context, Global, Program, Stored};
use crate::EntityId;

/// A game-wide machine or a machine component, or one of its states. Only generated code implements
/// this trait.
pub trait MachineState: 'static {
    type Machine;

    /// The state, whether it is active or suspended. The cause names the outermost state on the way
    /// that is neither.
    fn within(machine: &Self::Machine) -> Result<&Self, Cause>;

    fn within_mut(machine: &mut Self::Machine) -> Result<&mut Self, Cause>;

    /// The state, if it and all those around it are active.
    fn active_within(machine: &Self::Machine) -> Option<&Self>;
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

/// Implements [`MachineState`] for a machine, or for a state. A state comes with its parent, the
/// parent's field for the active child, and its `as_` methods. The child of a parent that has stack
/// states ends in `kept`.
#[doc(hidden)]
#[macro_export]
macro_rules! __state {
    ($machine:ty) => {
        $crate::__state!(@impl $machine, Self, |__machine| ::core::result::Result::Ok(__machine),
            ::core::result::Result::Ok(__machine), ::core::option::Option::Some(__machine));
    };
    ($state:ty, $parent:ident.$active:ident, $get:ident, $get_mut:ident) => {
        $crate::__state!(@child $state, $parent.$active, $get, |__parent|
            __parent.$active.$get(), __parent.$active.$get_mut());
    };
    ($state:ty, $parent:ident.$active:ident, $get:ident, $get_mut:ident, kept) => {
        $crate::__state!(@child $state, $parent.$active, $get, |__parent|
            __parent.kept(|__child| __child.$get()),
            __parent.kept_mut(|__child| __child.$get_mut()));
    };
    (@child $state:ty, $parent:ident.$active:ident, $get:ident, |$it:ident| $find:expr, $find_mut:expr) => {
        $crate::__state!(@impl $state, <$parent as $crate::__private::MachineState>::Machine,
            |__machine| {
                let $it = <$parent as $crate::__private::MachineState>::within(__machine)?;
                $find.ok_or_else(|| <Self as $crate::__private::Absent>::CAUSE)
            },
            {
                let $it = <$parent as $crate::__private::MachineState>::within_mut(__machine)?;
                $find_mut.ok_or_else(|| <Self as $crate::__private::Absent>::CAUSE)
            },
            <$parent as $crate::__private::MachineState>::active_within(__machine)?.$active.$get());
    };
    (@impl $state:ty, $machine:ty, |$it:ident| $within:expr, $within_mut:expr, $active:expr) => {
        impl $crate::__private::MachineState for $state {
            type Machine = $machine;

            #[inline]
            fn within($it: &Self::Machine) -> ::core::result::Result<&Self, $crate::Cause> {
                $within
            }

            #[inline]
            fn within_mut(
                $it: &mut Self::Machine,
            ) -> ::core::result::Result<&mut Self, $crate::Cause> {
                $within_mut
            }

            #[inline]
            fn active_within($it: &Self::Machine) -> ::core::option::Option<&Self> {
                $active
            }
        }
    };
}
