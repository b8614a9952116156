//! The one value through which running code reaches the game.

use bevy_ecs::world::World;

use super::columns::Outbox;
use super::state::State;
use super::turns::Turn;
use crate::EntityId;
use crate::input::Controls;
use crate::program::Program;

/// The game, as a turn sees it.
pub struct Context<'a, P: Program> {
    pub(super) access: Access<'a, P>,
    pub(super) turn: Turn,
}

// With a fixed layout both variants keep `world` and `state` in one place, so reading needs no branch.
#[repr(usize)]
pub(super) enum Access<'a, P: Program> {
    /// Turns run in order, and what they do happens at once.
    Whole {
        world: &'a mut World,
        state: &'a mut State<P>,
    },
    /// Inside a column loop: the game stands still, and what turns do to it waits in the outbox.
    Frozen {
        world: &'a World,
        state: &'a State<P>,
        outbox: &'a mut Outbox<P>,
    },
}

impl<'a, P: Program> Context<'a, P> {
    #[inline]
    pub(crate) fn new(world: &'a mut World, state: &'a mut State<P>) -> Self {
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
    pub(super) fn frozen(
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
    pub(super) fn parts(&self) -> (&World, &State<P>) {
        match &self.access {
            Access::Whole { world, state } => (world, state),
            Access::Frozen { world, state, .. } => (world, state),
        }
    }

    #[inline]
    pub(crate) fn state(&self) -> &State<P> {
        self.parts().1
    }

    /// The game to change, unless this is inside a column loop.
    #[inline]
    pub(super) fn whole(&mut self) -> Option<(&mut World, &mut State<P>)> {
        match &mut self.access {
            Access::Whole { world, state } => Some((world, state)),
            Access::Frozen { .. } => None,
        }
    }

    /// The game to change. The compiler plans no column loop around code that needs this.
    #[inline]
    pub(crate) fn parts_mut(&mut self) -> (&mut World, &mut State<P>) {
        self.whole()
            .expect("a column loop changes the game only through its outbox")
    }

    #[inline]
    pub(crate) fn state_mut(&mut self) -> &mut State<P> {
        self.parts_mut().1
    }

    /// Does something whose order can be seen: now, or after a column loop by spawn number.
    #[inline]
    pub(super) fn in_order(
        &mut self,
        effect: impl FnOnce(&mut Context<'_, P>) + Send + Sync + 'static,
    ) {
        match &mut self.access {
            Access::Whole { .. } => effect(self),
            Access::Frozen { outbox, .. } => outbox.post(self.turn.entity, Box::new(effect)),
        }
    }
}
