//! The host's half of the controls page: it changes the bindings, and keeps them in a file.

use std::error::Error;
use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use gamelang_runtime::input::{Binding, BindingError, Device, Origin};
use gamelang_runtime::{Controls, Input};

use crate::game::{
    Event, Item, Menu, MenuOptionsControlsState, MenuOptionsState, MenuState, Rebound,
};
use crate::key_names::shorten;
use crate::{KeyNames, Platformer};

/// Does what the controls page asks for. The default one has no file, so its changes last until
/// the game ends.
#[derive(Default)]
pub struct Rebinder {
    file: Option<PathBuf>,
}

impl Rebinder {
    /// Loads the bindings in `file`, which need not exist yet, and will save changes there.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is faulty. The game then keeps its bindings.
    pub fn open(game: &mut Platformer, file: &Path) -> Result<Self, Box<dyn Error>> {
        match fs::read(file) {
            Ok(bytes) => game.controls().load_bindings(bytes)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        // Saving replaces the file, which must not cut a link to it.
        let file = fs::canonicalize(file).unwrap_or_else(|_| file.into());
        Ok(Self { file: Some(file) })
    }

    /// Call it once a frame, after feeding the controls and before advancing the game.
    pub fn serve(&self, game: &mut Platformer) {
        let pressed = game.controls().take_last_pressed();
        let notice = if let (Some(action), Some((input, 0))) = (awaited_action(game), pressed) {
            match bind(game.controls(), &action, input) {
                Ok(()) => Some(self.save(game.controls())),
                Err(error) => Some(explain(&error, &action)),
            }
        } else if game
            .events()
            .iter()
            .any(|raised| asks_for_defaults(&raised.event))
        {
            game.controls().reset_bindings(0);
            Some(self.save(game.controls()))
        } else {
            None
        };

        if notice.is_some() || game.tick() == 0 {
            *game.resource_mut() = KeyNames::new(game.controls());
        }
        if let Some(notice) = notice {
            game.raise(Rebound {
                notice: notice.into(),
            });
        }
    }

    /// Gives what to tell the player.
    fn save(&self, controls: &Controls) -> String {
        let Some(file) = &self.file else {
            return "Not saved: no usable bindings file".into();
        };
        match write_atomically(file, &controls.bindings_to_toml()) {
            Ok(()) => "Saved".into(),
            Err(error) => {
                eprintln!("warning: cannot write {}: {error}", file.display());
                "Not saved: cannot write the file".into()
            }
        }
    }
}

fn awaited_action(game: &Platformer) -> Option<String> {
    if let MenuState::Options(options) = &game.resource::<Menu>().state
        && let MenuOptionsState::Controls(page) = &options.state
        && let MenuOptionsControlsState::Listening(listening) = &page.state
    {
        return Some(listening.action.to_string());
    }
    None
}

fn asks_for_defaults(event: &Event) -> bool {
    matches!(event, Event::Chose(chose) if chose.item == Item::Defaults)
}

/// Puts `input` first, in place of what the action had on the same kind of device, so that a new
/// key leaves the controller as it was.
fn bind(controls: &mut Controls, action: &str, input: Input) -> Result<(), BindingError> {
    let is_controller = |input: Input| input.device() == Device::Controller;
    let is_replaced = |binding: &Binding| {
        binding.sources().any(|source| {
            matches!(source.origin, Origin::Input(old) if is_controller(old) == is_controller(input))
        })
    };
    let old = controls
        .actions(0)
        .iter()
        .filter(|known| known.name == action)
        .flat_map(|known| &known.bindings);
    let mut bindings = vec![input.into()];
    bindings.extend(old.filter(|binding| !is_replaced(binding)).cloned());
    controls.set_bindings(0, [(action, bindings)])
}

fn explain(error: &BindingError, action: &str) -> String {
    match error.conflict() {
        Some((input, [first, second])) => {
            let other = if first == action { second } else { first };
            format!("{} is taken by {other}", shorten(input.name()))
        }
        None => error.to_string(),
    }
}

/// A crash leaves either the old file or the new one.
fn write_atomically(file: &Path, text: &str) -> io::Result<()> {
    let file = std::path::absolute(file)?;
    let folder = file.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    Ok(())
}
