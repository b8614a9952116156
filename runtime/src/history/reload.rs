//! Going from one version of an interpreted program to another, with the game kept.

use std::collections::HashMap;
use std::mem::{replace, swap};
use std::sync::Arc;

use gamelang_builtins::schema::Schema;

use super::capture::Capture;
use super::restore::Restored;
use super::save::Losses;
use crate::data::Image;
use crate::tick::{Code, Context, Program, State};
use crate::{FileError, Loss, output};

impl<P: Program> Context<'_, P> {
    /// Runs other code from now on. Gives a line for each thing that the game could not keep.
    /// Entities keep their bevy ids and the host's components.
    ///
    /// # Errors
    ///
    /// If the game cannot be carried over at all. It is then as it was.
    pub fn reload(&mut self, code: Code) -> Result<Vec<String>, FileError> {
        let before = self.snapshot();
        // The new program computes its defaults in this world, and must not meet the old values.
        self.strip_cells();
        let (world, state) = self.parts_mut();
        let new = State::beside(world, state.seed, code, state.registry.guest);
        let mut old = replace(state, new);
        state.inherit_choices(&old);
        swap(&mut state.registry, &mut old.registry);
        self.catch_up_with_host();

        let image = before.image();
        let migrated = self.migrated(&before.outline, &image, Losses::Accept);
        let carried = migrated.and_then(|(mut now, losses)| {
            let mut added = added_resources(&before.outline.schema, &self.state().schema);
            let fresh = now.resources.clone();
            let whole = (before.outline.clone(), image);
            self.state_mut().shelves = self.unshelve(&old.shelves, whole, (&mut now, &losses));
            // A machine that has come back goes on, and is not entered again.
            added.retain(|it| now.resources[*it] == fresh[*it]);
            Ok((self.in_place_of(&before, &now)?, losses, added))
        });
        let (after, losses, added) = match carried {
            Ok(carried) => carried,
            Err(error) => {
                self.strip_cells();
                swap(&mut self.state_mut().registry, &mut old.registry);
                *self.state_mut() = old;
                self.catch_up_with_host();
                self.restore(&before);
                return Err(error);
            }
        };
        let state = self.state_mut();
        let mut notices: Vec<_> = losses.iter().map(ToString::to_string).collect();
        if let Err(error) = state.controls.inherit(&old.controls) {
            notices.push(format!(
                "the changed bindings are back to their defaults: {error}"
            ));
        }
        state.faults = old.faults;
        state.faults.forget_places();
        state.trace = old.trace;
        state.recorder = old.recorder;
        if let Some(recorder) = &mut state.recorder {
            recorder.is_outdated = true;
            notices.push("the recording begins afresh".to_owned());
        }
        self.restore(&after);
        self.catch_up_with_host();
        P::start_added(self, &added);
        Ok(notices)
    }

    pub(crate) fn restore_any_version(&mut self, capture: &Capture) -> Restored {
        let state = self.state();
        if state.code.is_none() || Arc::ptr_eq(&state.outline, &capture.outline) {
            return self.restore(capture);
        }
        match self.carry_over(capture) {
            Ok((carried, _)) => {
                let restored = self.restore(&carried);
                self.catch_up_with_host();
                restored
            }
            Err(error) => {
                let message =
                    format_args!("a snapshot from before an edit no longer fits: {error}");
                output::log(log::Level::Error, message);
                Restored::default()
            }
        }
    }

    /// Another version's capture as one of this program, whose entities are where they were.
    pub(crate) fn carry_over(&mut self, old: &Capture) -> Result<(Capture, Vec<Loss>), FileError> {
        let (image, losses) = self.migrated(&old.outline, &old.image(), Losses::Accept)?;
        Ok((self.in_place_of(old, &image)?, losses))
    }

    fn in_place_of(&self, old: &Capture, image: &Image) -> Result<Capture, FileError> {
        let mut new = self.capture_of(image)?;
        if old.world == Some(self.state().world) {
            let members = old.groups.iter().map(|group| &group.members);
            let entities: HashMap<_, _> =
                (members.flat_map(|it| it.numbers.iter().zip(&it.entities))).collect();
            for members in (new.groups.iter_mut()).filter_map(|it| Arc::get_mut(&mut it.members)) {
                members.entities = members.numbers.iter().map(|it| *entities[it]).collect();
            }
            (new.world, new.codecs) = (old.world, old.codecs.clone());
        }
        Ok(new)
    }
}

impl<P: Program> State<P> {
    /// Takes over what the host has chosen for the game.
    fn inherit_choices(&mut self, old: &Self) {
        (self.tick, self.alpha) = (old.tick, old.alpha);
        (self.is_repeating, self.thread_policy) = (old.is_repeating, old.thread_policy);
        (self.is_embedded, self.is_watched) = (old.is_embedded, old.is_watched);
        // The units are other ones now.
        self.profiler = old.profiler.as_ref().map(|_| Box::default());
        Arc::make_mut(&mut self.codecs).inherit(&old.codecs);
        for column in (self.columns.iter_mut()).filter(|it| old.codecs.is_chosen(it.type_id)) {
            let same = old.columns.iter().find(|it| it.type_id == column.type_id);
            column.store = same.and_then(|it| Some(it.store.as_ref()?.fresh()));
        }
        for global in (self.globals.iter_mut()).filter(|it| old.codecs.is_chosen(it.type_id)) {
            let same = old.globals.iter().find(|it| it.type_id == global.type_id);
            global.copier = same.and_then(|it| it.copier.clone());
        }
    }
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
