//! Going from one version of an interpreted program to another, with the game kept.

use std::mem::{replace, swap};
use std::sync::Arc;

use gamelang_builtins::schema::Schema;

use super::capture::Capture;
use super::restore::{Restored, restore_game};
use super::save::{Losses, capture_of, migrated};
use super::stash::unstash;
use crate::data::Image;
use crate::tick::{Code, Context, Program, State};
use crate::{FileError, Loss, output};

/// Runs other code from now on. Gives a line for each thing that the game could not keep.
/// Entities keep their bevy ids and the host's components.
///
/// # Errors
///
/// If the game cannot be carried over at all. It is then as it was.
pub fn reload_game<P: Program>(
    game: &mut Context<'_, P>,
    code: Code,
) -> Result<Vec<String>, FileError> {
    let before = Capture::of(game);
    // The new program computes its defaults in this world, and must not meet the old values.
    game.editor().strip_cells();
    let (world, state) = game.parts_mut();
    let new = State::new(world, state.seed, code, state.storage.registry.guest);
    let mut old = replace(state, new);
    inherit_choices(state, &old);
    swap(&mut state.storage.registry, &mut old.storage.registry);
    game.catch_up_with_host();

    let image = before.image();
    let migrated = migrated(game, &before.outline, &image, Losses::Accept);
    let carried = migrated.and_then(|(mut now, losses)| {
        let mut added = added_resources(&before.outline.schema, &game.state().declarations.schema);
        let fresh = now.resources.clone();
        let whole = (before.outline.clone(), image);
        game.state_mut().history.stashes =
            unstash(game, &old.history.stashes, whole, (&mut now, &losses));
        // A machine that has come back goes on, and is not entered again.
        added.retain(|it| now.resources[*it] == fresh[*it]);
        Ok((in_place_of(game, &before, &now)?, losses, added))
    });
    let (after, losses, added) = match carried {
        Ok(carried) => carried,
        Err(error) => {
            game.editor().strip_cells();
            swap(
                &mut game.state_mut().storage.registry,
                &mut old.storage.registry,
            );
            *game.state_mut() = old;
            game.catch_up_with_host();
            restore_game(game, &before);
            return Err(error);
        }
    };
    let state = game.state_mut();
    let mut notices: Vec<_> = losses.iter().map(ToString::to_string).collect();
    if let Err(error) = state.controls.inherit(&old.controls) {
        notices.push(format!(
            "the changed bindings are back to their defaults: {error}"
        ));
    }
    state.reports.faults = old.reports.faults;
    state.reports.faults.forget_places();
    state.reports.trace = old.reports.trace;
    state.history.is_recorded = old.history.is_recorded;
    if state.history.is_recorded {
        notices.push("the recording begins afresh".to_owned());
    }
    restore_game(game, &after);
    game.catch_up_with_host();
    P::start_added(game, &added);
    Ok(notices)
}

pub(crate) fn restore_any_version<P: Program>(
    game: &mut Context<'_, P>,
    capture: &Capture,
) -> Restored {
    let state = game.state();
    if state.declarations.code.is_none()
        || Arc::ptr_eq(&state.declarations.outline, &capture.outline)
    {
        return restore_game(game, capture);
    }
    match carry_over(game, capture) {
        Ok((carried, _)) => {
            let restored = restore_game(game, &carried);
            game.catch_up_with_host();
            restored
        }
        Err(error) => {
            let message = format_args!("a snapshot from before an edit no longer fits: {error}");
            output::log(log::Level::Error, message);
            Restored::default()
        }
    }
}

/// Another version's capture as one of this program, whose entities are where they were.
pub(crate) fn carry_over<P: Program>(
    game: &mut Context<'_, P>,
    old: &Capture,
) -> Result<(Capture, Vec<Loss>), FileError> {
    let (image, losses) = migrated(game, &old.outline, &old.image(), Losses::Accept)?;
    Ok((in_place_of(game, old, &image)?, losses))
}

fn in_place_of<P: Program>(
    game: &Context<'_, P>,
    old: &Capture,
    image: &Image,
) -> Result<Capture, FileError> {
    let mut new = capture_of(game, image)?;
    if old.world == Some(game.state().storage.world_id) {
        (new.world, new.codecs) = (old.world, old.codecs.clone());
    }
    Ok(new)
}

fn added_resources(old: &Schema, new: &Schema) -> Vec<usize> {
    let is_old =
        |name: &String| (old.resources.iter()).any(|ty| old.types[*ty].name.current == *name);
    let is_added = |resource: &usize| {
        let name = &new.types[new.resources[*resource]].name;
        !is_old(&name.current) && !name.former.iter().any(is_old)
    };
    (0..new.resources.len()).filter(is_added).collect()
}

/// Takes over what the host has chosen for the game.
fn inherit_choices<P: Program>(state: &mut State<P>, old: &State<P>) {
    (state.tick, state.alpha) = (old.tick, old.alpha);
    state.reports.is_repeating = old.reports.is_repeating;

    state.scheduler.inherit(&old.scheduler);
    Arc::make_mut(&mut state.declarations.codecs).inherit(&old.declarations.codecs);
    state
        .storage
        .inherit(&old.storage, |id| old.declarations.codecs.is_chosen(id));
}
