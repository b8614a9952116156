//! A running game as a save, and another program's save in the terms of the running one.

use super::capture::Capture;
use super::restore::restore_game;
use crate::Program;
use crate::data::{Change, Encoded, HostValue, Image, Outline, Value};
use crate::saving::{
    Destination, FileError, Loss, Member, Problem, encode, migrate, migrate_changes,
};
use crate::tick::{Context, Holder, UnstorableExtern};

/// What to do about that which a program cannot hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Losses {
    Refuse,
    Accept,
}

pub(crate) fn save_game<P: Program>(game: &mut Context<'_, P>) -> Result<Vec<u8>, FileError> {
    if let Some(unfit) = present_unstorable_externs(game, true).first() {
        return Err(FileError::unfit(format!(
            "a save cannot hold {}",
            unfit.advice
        )));
    }
    let snapshot = Capture::of(game);
    encode(&snapshot.outline, &snapshot.image(), &snapshot.codecs)
}

/// Makes a snapshot of this program from another's image, and leaves the game as it is.
pub(crate) fn adopt<P: Program>(
    game: &mut Context<'_, P>,
    outline: &Outline,
    image: &Image,
    policy: Losses,
) -> Result<(Capture, Vec<Loss>), FileError> {
    let (image, losses) = migrated(game, outline, image, policy)?;
    Ok((capture_of(game, &image)?, losses))
}

pub(crate) fn capture_of<P: Program>(
    game: &Context<'_, P>,
    image: &Image,
) -> Result<Capture, FileError> {
    Capture::of_image(game.state(), image)
        .ok_or_else(|| FileError::unfit("a saved value does not fit its type"))
}

/// Another program's image in the terms of this one. The game stays as it is.
pub(crate) fn migrated<P: Program>(
    game: &mut Context<'_, P>,
    outline: &Outline,
    image: &Image,
    policy: Losses,
) -> Result<(Image, Vec<Loss>), FileError> {
    let (count, most) = (
        image.entities.len(),
        game.state().declarations.settings.max_entities,
    );
    if count > most as usize {
        return Err(FileError::unfit(format!(
            "the save has {count} entities, and `maxEntities` is {most}"
        )));
    }
    migrating(game, policy, |own, to| migrate(image, outline, own, to))
}

/// Migrates what the host changed before each of some ticks.
pub(crate) fn adopt_changes<P: Program>(
    game: &mut Context<'_, P>,
    outline: &Outline,
    ticks: &[&[Change]],
    policy: Losses,
) -> Result<Vec<Vec<Change>>, FileError> {
    Ok(migrating(game, policy, |own, to| {
        migrate_changes(ticks, outline, own, to)
    })?
    .0)
}

fn migrating<P: Program, T>(
    game: &mut Context<'_, P>,
    policy: Losses,
    migrate: impl FnOnce(&Outline, &mut dyn Destination) -> Result<(T, Vec<Loss>), FileError>,
) -> Result<(T, Vec<Loss>), FileError> {
    let own = game.state().declarations.outline.clone();
    let delivered = std::mem::take(&mut game.state_mut().mailbox.delivered);
    let mut running = Running { game, before: None };
    let migrated = migrate(&own, &mut running);
    if let Some(before) = running.before {
        restore_game(game, &before);
    }
    game.state_mut().mailbox.delivered = delivered;
    let (carried, mut losses) = migrated?;
    losses.retain(|loss| !game.state().declarations.is_transient(&loss.name));
    if policy == Losses::Refuse && !losses.is_empty() {
        return Err(Problem::Losses(losses).into());
    }
    Ok((carried, losses))
}

struct Running<'a, 'b, P: Program> {
    game: &'a mut Context<'b, P>,
    /// The game before any default ran, since one may change it.
    before: Option<Capture>,
}

impl<P: Program> Destination for Running<'_, '_, P> {
    fn default(&mut self, ty: usize, variant: usize, field: usize) -> Result<Value, FileError> {
        self.before.get_or_insert_with(|| Capture::of(self.game));
        let spawned = self.game.state().storage.registry.spawned;
        let value = self.game.field_default(ty, variant, field);
        let state = self.game.state();
        let name = Member(&state.declarations.schema, (ty, variant), Some(field));
        match value {
            Err(fault) => Err(FileError::unfit(format!(
                "the default of `{name}` has a fault: {fault}"
            ))),
            // The handle would name some other entity of the loaded game.
            Ok(value) if state.storage.registry.spawned != spawned || holds_handle(&value) => {
                Err(FileError::unfit(format!(
                    "the default of `{name}` spawns or names an entity, so a save without it cannot be loaded"
                )))
            }
            Ok(value) => Ok(value),
        }
    }

    fn host_value(&mut self, ty: usize, value: &Value) -> Result<Value, String> {
        let Some(Encoded(bytes)) = HostValue::unwrap(value) else {
            return Ok(value.clone());
        };
        let state = self.game.state();
        let name = &state.declarations.schema.types[ty].name.current;
        (state
            .declarations
            .codecs
            .decode(ty, &bytes)
            .map(Value::Host))
        .map_err(|why| format!("the host cannot read it as a `{name}`: {why}"))
    }

    fn keeps_component(&self, component: usize) -> bool {
        self.game.state().storage.keeps_component(component)
    }

    fn keeps_resource(&self, resource: usize) -> bool {
        self.game.state().storage.globals.keeps(resource)
    }
}

fn holds_handle(value: &Value) -> bool {
    match value {
        Value::Entity(_) => true,
        Value::List(values) => values.iter().any(holds_handle),
        Value::Record(values) | Value::Variant(_, values) => values.iter().any(holds_handle),
        Value::Map(entries) => entries
            .iter()
            .any(|(key, value)| holds_handle(key) || holds_handle(value)),
        _ => false,
    }
}

/// The extern state that the game has at present, and that snapshots or files cannot hold.
pub(crate) fn present_unstorable_externs<P: Program>(
    game: &mut Context<'_, P>,
    needs_bytes: bool,
) -> Vec<UnstorableExtern> {
    let mut unfit = Vec::from_iter(game.state().declarations.unstorable_externs(needs_bytes));
    unfit.retain(|it| match it.holder {
        Holder::Resource(resource) => {
            let (world, storage) = game.storage();
            storage.globals.value(resource, world).is_some()
        }
        Holder::Component(component) => game.everyone().iter().any(|entity| {
            let (world, state) = game.parts();
            (state.storage)
                .component_value(world, &state.declarations.schema, *entity, component)
                .is_some()
        }),
    });
    unfit
}
