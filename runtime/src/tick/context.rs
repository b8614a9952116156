//! The one value through which running code reaches the game.

use bevy_ecs::world::World;

use super::program::Program;
use super::state::{Effect, Outbox, State};
use super::turns::Turn;
use crate::EntityId;
use crate::input::Controls;

/// The game, as a turn sees it.
pub struct Context<'a, P: Program> {
    pub(crate) access: Access<'a, P>,
    pub(crate) turn: Turn,
}

// With a fixed layout all variants keep `world` and `state` in one place, so reading needs no branch.
#[repr(usize)]
pub(crate) enum Access<'a, P: Program> {
    /// Turns run in order, and what they do happens at once.
    Whole {
        world: &'a mut World,
        state: &'a mut State<P>,
    },
    /// The same, but turns hold references into storage, which must stay where it is.
    Lending {
        world: &'a mut World,
        state: &'a mut State<P>,
    },
    /// In a column loop or on another thread: the game stands still, and what turns do to it waits
    /// in the outbox.
    Frozen {
        world: &'a World,
        state: &'a State<P>,
        outbox: &'a mut Outbox<P>,
    },
}

impl<'a, P: Program> Context<'a, P> {
    #[inline]
    pub(crate) fn new(world: &'a mut World, state: &'a mut State<P>) -> Self {
        state.assert_own(world);
        let turn = Turn::new(state.host_unit);
        let mut game = Self {
            access: Access::Whole { world, state },
            turn,
        };
        if game.state().host_had_world {
            game.catch_up_with_host();
        }
        game
    }

    #[inline]
    pub(crate) fn frozen(
        world: &'a World,
        state: &'a State<P>,
        outbox: &'a mut Outbox<P>,
        turn: Turn,
    ) -> Self {
        let access = Access::Frozen {
            world,
            state,
            outbox,
        };
        Self { access, turn }
    }

    #[inline]
    pub fn tick(&self) -> i32 {
        self.state().tick
    }

    #[inline]
    pub fn alpha(&self) -> f32 {
        self.state().alpha
    }

    #[inline]
    pub fn input(&self) -> &Controls {
        &self.state().controls
    }

    #[inline]
    pub fn is_alive(&self, entity: EntityId) -> bool {
        let (world, state) = self.parts();
        state.registry.locate_living(world, entity).is_some()
    }

    /// The opposite, for an entity that was alive earlier in a turn that has spawned nothing since.
    #[inline]
    pub fn has_died(&self, entity: EntityId) -> bool {
        !self.state().queue.dead.is_empty() && !self.is_alive(entity)
    }

    /// An optional that holds a gone entity counts as null.
    #[inline]
    pub fn unless_gone(&self, entity: Option<EntityId>) -> Option<EntityId> {
        let (world, state) = self.parts();
        entity.filter(|entity| state.registry.locate(world, *entity).is_some())
    }

    pub fn print(&mut self, line: String) {
        if !self.state().is_repeating {
            let witness = self.state().test_conditions.witness;
            self.in_order(move |_| witness.unwrap_or(crate::output::print)(&line));
        }
    }

    #[inline]
    pub(crate) fn parts(&self) -> (&World, &State<P>) {
        match &self.access {
            Access::Whole { world, state } | Access::Lending { world, state } => (world, state),
            Access::Frozen { world, state, .. } => (world, state),
        }
    }

    #[inline]
    pub(crate) fn state(&self) -> &State<P> {
        self.parts().1
    }

    /// The game to write to, unless it is frozen. Storage must stay where it is.
    #[inline]
    pub(crate) fn unfrozen(&mut self) -> Option<(&mut World, &mut State<P>)> {
        match &mut self.access {
            Access::Whole { world, state } | Access::Lending { world, state } => {
                Some((world, state))
            }
            Access::Frozen { .. } => None,
        }
    }

    /// The same. The compiler plans no frozen pass around code that needs this.
    #[inline]
    pub(crate) fn writable(&mut self) -> (&mut World, &mut State<P>) {
        self.unfrozen()
            .expect("a frozen pass changes the game only through its outbox")
    }

    /// The game to change in any way. The compiler lends nothing to code that needs this.
    #[inline]
    pub(crate) fn parts_mut(&mut self) -> (&mut World, &mut State<P>) {
        match &mut self.access {
            Access::Whole { world, state } => (world, state),
            _ => panic!("a pass that borrows from storage cannot rearrange it"),
        }
    }

    #[inline]
    pub(crate) fn state_mut(&mut self) -> &mut State<P> {
        self.writable().1
    }

    /// Does something whose order can be seen: now, or after a frozen pass by spawn number.
    #[inline]
    pub(crate) fn in_order(
        &mut self,
        effect: impl FnOnce(&mut Context<'_, P>) + Send + Sync + 'static,
    ) {
        match &mut self.access {
            Access::Frozen { outbox, .. } => {
                outbox.post(self.turn.entity, Effect::Other(Box::new(effect)));
            }
            _ => effect(self),
        }
    }
}
