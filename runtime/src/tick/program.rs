//! What a compiled program tells the runtime about itself, and the back end that runs it.

use std::fmt::Debug;
use std::path::Path;

use bevy_ecs::component::{Component, Mutable};
use bevy_ecs::resource::Resource;
use bevy_ecs::world::World;

use super::context::{Context, HasEvents, State};
use super::fault::Outcome;
use super::live::{Reload, ScriptError};
use super::state::{Code, Death, Raised};
use crate::EntityId;
use crate::data::Value;
use crate::world::Storage;

/// A compiled GameLang program. Each generated module has one, named `Program`.
///
/// Only generated code implements this trait.
pub trait Program: Sized + Send + Sync + 'static {
    /// An enum with a variant for each of the program's events.
    type Event: Clone + Debug + Send + Sync + 'static;

    #[doc(hidden)]
    type Backend: Backend<Self>;

    /// False if `render` does nothing.
    #[doc(hidden)]
    const MAY_RENDER: bool = false;

    /// False if nothing follows from a death that the host causes.
    #[doc(hidden)]
    const MAY_CLEAN_UP: bool = false;

    /// The numbers of the components that stay out of bevy's tables until the host asks for them.
    #[doc(hidden)]
    const PACKED: &[usize] = &[];

    #[doc(hidden)]
    fn describe(program: &mut Description<'_, Self>);

    /// The event's position in the schema, and its fields.
    #[doc(hidden)]
    fn event_to_value(event: &Self::Event) -> (usize, Value);

    #[doc(hidden)]
    fn event_from_value(event: usize, value: &Value) -> Option<Self::Event>;

    /// A computed default, by the positions of its type, variant and field in the schema.
    /// Archetypes come after the types, with their parameters as fields.
    #[doc(hidden)]
    fn field_default(_game: &mut Context<'_, Self>, _at: [usize; 3]) -> Outcome<Value> {
        Ok(Value::Null)
    }

    /// Enters the game-wide machines and runs the start-up systems.
    #[doc(hidden)]
    fn start(_game: &mut Context<'_, Self>) {}

    /// Enters the game-wide machines that an edit has added, which are among these resources.
    #[doc(hidden)]
    fn start_added(_game: &mut Context<'_, Self>, _resources: &[usize]) {}

    /// Runs the systems and machines of one tick.
    #[doc(hidden)]
    fn systems(_game: &mut Context<'_, Self>) {}

    #[doc(hidden)]
    fn render(_game: &mut Context<'_, Self>) {}

    /// Says of each input context whether it holds.
    #[doc(hidden)]
    fn contexts(_game: &mut Context<'_, Self>, _active: &mut [bool]) {}

    #[doc(hidden)]
    fn input_event(_game: &Context<'_, Self>, _action: usize, _player: i32) -> Option<Self::Event> {
        None
    }

    #[doc(hidden)]
    fn is_traced(_game: &Context<'_, Self>) -> bool {
        false
    }

    /// A traced program tells here of what has come from the host for this tick.
    #[doc(hidden)]
    fn trace_outside(_game: &mut Context<'_, Self>) {}

    #[doc(hidden)]
    fn deliver(_game: &mut Context<'_, Self>, _event: &Self::Event, _target: Option<EntityId>) {}

    /// Runs the handlers that hear of a death.
    #[doc(hidden)]
    fn deliver_death(_game: &mut Context<'_, Self>, _entity: EntityId, _death: Death) {}
}

impl<P: Program> HasEvents for P {
    type Event = <P as Program>::Event;
}

/// A component of the program `P`. Only generated code implements this trait.
pub trait Stored<P: Program>: Component<Mutability = Mutable> {
    /// Twice the component's number. The odd column after it holds its previous values.
    #[doc(hidden)]
    const COLUMN: usize;
    #[doc(hidden)]
    const NAME: &'static str;
    #[doc(hidden)]
    const MAY_BE_PACKED: bool = is_among(P::PACKED, Self::COLUMN / 2);
}

const fn is_among(mut numbers: &[usize], sought: usize) -> bool {
    while let [first, rest @ ..] = numbers {
        if *first == sought {
            return true;
        }
        numbers = rest;
    }
    false
}

/// A resource or a game-wide machine of the program `P`. Only generated code implements this trait.
pub trait Global<P: Program>: Resource<Mutability = Mutable> {
    #[doc(hidden)]
    const INDEX: usize;
    #[doc(hidden)]
    const NAME: &'static str;
}

/// One of a program's events, as a type of its own. Only generated code implements this trait.
pub trait EventType: Into<Self::All> + Send + Sync + 'static {
    /// The enum of all of the program's events.
    type All: Send + Sync + 'static;

    /// The event, if it is of this type.
    #[doc(hidden)]
    fn pick(event: &Self::All) -> Option<&Self>;
}

/// The arguments of one of the program's archetypes, for [`Game::spawn`](crate::Game::spawn).
/// Only generated code implements this trait.
pub trait Archetype<P: Program> {
    #[doc(hidden)]
    fn spawn(self, game: &mut Context<'_, P>) -> Outcome<EntityId>;

    /// The archetype's name and the arguments. Only a live program gives them.
    #[doc(hidden)]
    fn values(&self) -> (&'static str, Vec<Value>) {
        ("", Vec::new())
    }
}

/// Takes a program's declarations. Each kind must come in the order of its numbers.
pub struct Description<'a, P: Program> {
    pub(crate) world: &'a mut World,
    pub(crate) state: &'a mut State<P>,
}

/// What really runs in a `Game<P>`.
pub(crate) type Engine<P> = <<P as Program>::Backend as Backend<P>>::Engine;

type EngineEvent<B, P> = <<B as Backend<P>>::Engine as Program>::Event;

/// How a game runs the program `P`. The provided methods suit one that is never edited.
pub trait Backend<P: Program>: Sized + Send + Sync + 'static {
    type Engine: Program;
    /// The host's components and resources are then copies of the engine's own.
    const IS_LIVE: bool = false;

    fn new(world: &mut World) -> (Self, Code);

    fn from_script(_world: &mut World, path: &Path) -> Result<(Self, Code), ScriptError> {
        Err(ScriptError::new(format!(
            "cannot run `{}`: the game was built without live mode",
            path.display()
        )))
    }

    /// Takes in what the host has done to the world.
    #[inline]
    fn collect(&mut self, _game: &mut Context<'_, Self::Engine>) {}

    /// Shows the host what the engine has done.
    #[inline]
    fn publish(&mut self, _game: &mut Context<'_, Self::Engine>) {}

    /// Reads the program's files now, without waiting to hear of a change.
    fn read_files(&mut self) {}

    /// Whether an edit waits for [`Self::reload`].
    #[inline]
    fn has_edit(&mut self) -> bool {
        false
    }

    fn reload(&mut self, _game: &mut Context<'_, Self::Engine>) {}

    /// Tells of a new edit that it cannot be taken yet. It goes on waiting for [`Self::reload`].
    fn postpone_edit(&mut self, _tick: i32, _reason: &str) {}

    fn last_reload(&self) -> Option<&Reload> {
        None
    }

    fn event_in(
        &mut self,
        game: &mut Context<'_, Self::Engine>,
        event: P::Event,
    ) -> Option<EngineEvent<Self, P>>;

    /// Moves those events that the host knows to the end of its list.
    fn events_out(
        &mut self,
        events: &mut Vec<Raised<EngineEvent<Self, P>>>,
        host: &mut Vec<Raised<P::Event>>,
    );

    fn spawn(
        &mut self,
        game: &mut Context<'_, Self::Engine>,
        archetype: impl Archetype<P>,
    ) -> Outcome<EntityId>;

    fn find<'w, T: Stored<P>>(
        storage: &Storage,
        world: &'w World,
        entity: EntityId,
    ) -> Option<&'w T> {
        storage.find_by_type(world, entity)
    }

    fn find_mut<'w, T: Stored<P>>(
        storage: &mut Storage,
        world: &'w mut World,
        entity: EntityId,
    ) -> Option<&'w mut T> {
        storage.host.had_world = true;
        storage.find_by_type_mut(world, entity)
    }
}
