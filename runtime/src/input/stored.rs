//! Bindings as TOML.

use std::collections::BTreeMap;
use std::ops::Range;

use gamelang_builtins::encoding::{DecodeError, decode};
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Value};

use super::{Action, Binding, BindingError, Chord, Controls, Table};

const VERSION: i64 = 1;

impl Controls {
    /// Every player's bindings as TOML, for [`Controls::load_bindings`].
    ///
    /// Those that are still the defaults are written as comments, so that they follow later
    /// versions of the game.
    ///
    /// ```toml
    /// version = 1
    ///
    /// [player.0]
    /// jump = ["KEY_SPACE", "CONTROLLER_RT > 0.3"]
    /// move = [["KEY_A", "KEY_D"]]
    /// # bomb = ["KEY_DOWN + KEY_LEFT"]
    /// ```
    pub fn bindings_to_toml(&self) -> String {
        self.to_toml("# ")
    }

    /// The bindings with the defaults written out, for a recording or a match.
    pub(crate) fn all_bindings_to_toml(&self) -> String {
        self.to_toml("")
    }

    fn to_toml(&self, before_default: &str) -> String {
        let mut text = format!("version = {VERSION}\n");
        for player in 0..self.players() {
            text += &format!("\n[player.{player}]\n");
            for (action, default) in self
                .actions(player)
                .iter()
                .zip(&self.defaults.table.actions)
            {
                if action == default {
                    text += before_default;
                }
                text += &self.entry(action);
            }
        }
        text
    }

    /// Replaces every player's bindings. An action that the text leaves out gets its defaults.
    ///
    /// `file` is the text, or a file's bytes as [`std::fs::read`] gives them: UTF-8, or UTF-16 with a
    /// byte-order mark.
    ///
    /// # Errors
    ///
    /// If the text is faulty or of a later version. The error names the line, and nothing has changed.
    pub fn load_bindings(&mut self, file: impl AsRef<[u8]>) -> Result<(), BindingError> {
        let mut tables = self.read_bindings(file.as_ref())?;
        for player in 0..self.players() {
            match tables.remove(&player) {
                Some(table) => self.install(table, player),
                None => self.reset_bindings(player),
            }
        }
        Ok(())
    }

    /// Checks stored bindings, and gives those of each player that they name.
    pub(crate) fn read_bindings(
        &self,
        file: &[u8],
    ) -> Result<BTreeMap<usize, Table>, BindingError> {
        let reader = Reader {
            controls: self,
            text: &text(file)?,
        };
        reader.document()
    }

    fn entry(&self, action: &Action) -> String {
        let chord = |chord| Value::String(self.describe_chord(chord));
        let bindings = action
            .bindings
            .iter()
            .map(|binding| match &binding.parts[..] {
                [only] => chord(only),
                parts => Value::Array(parts.iter().map(chord).collect()),
            });
        toml::Table::from_iter([(action.name.clone(), Value::Array(bindings.collect()))])
            .to_string()
    }
}

/// TOML knows only spaces and tabs. No name has a space in it, so the other kinds can mean nothing else.
fn text(file: &[u8]) -> Result<String, BindingError> {
    let text = decode(file).map_err(|error| match error {
        DecodeError::NotUtf8 { line } => {
            BindingError::new("this is in an encoding other than UTF-8; save the file as UTF-8")
                .on_line(Some(line))
        }
        _ => BindingError::new(format!("cannot read the bindings: {error}")),
    })?;
    let is_space = |character: char| character.is_whitespace() && character != '\n';
    Ok(text.replace(is_space, " "))
}

struct Reader<'a> {
    controls: &'a Controls,
    text: &'a str,
}

impl Reader<'_> {
    fn document(&self) -> Result<BTreeMap<usize, Table>, BindingError> {
        let document = DeTable::parse(self.text).map_err(|error| {
            self.error(
                error.span().unwrap_or(0..0),
                &format!("this is not TOML: {}", error.message()),
            )
        })?;
        let document = document.get_ref();
        self.version(document.get("version"))?;
        let mut tables = BTreeMap::new();
        for (key, value) in document {
            match key.get_ref().as_ref() {
                "version" => {}
                "player" => {
                    for (number, actions) in self.table(value)? {
                        let player = self.player_number(number.get_ref(), number.span())?;
                        tables.insert(player, self.player(player, self.table(actions)?)?);
                    }
                }
                other => {
                    let error = BindingError::unknown(
                        "section or setting",
                        other,
                        ["version", "player"].into_iter(),
                    );
                    return Err(self.place(key.span(), error));
                }
            }
        }
        Ok(tables)
    }

    fn version(&self, value: Option<&Spanned<DeValue<'_>>>) -> Result<(), BindingError> {
        let expected = format!("bindings start with `version = {VERSION}`");
        let value = value.ok_or_else(|| self.error(0..0, &expected))?;
        let number = value.get_ref().as_integer();
        match number.and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok()) {
            Some(VERSION) => Ok(()),
            Some(newer) if newer > VERSION => {
                let message = format!(
                    "these bindings have version {newer}, and this game reads only version {VERSION}"
                );
                Err(self.error(value.span(), &message))
            }
            _ => Err(self.error(value.span(), &expected)),
        }
    }

    fn player_number(&self, key: &str, span: Range<usize>) -> Result<usize, BindingError> {
        // With `00` beside `0`, one player's section would silently replace the other.
        let player = key
            .parse()
            .ok()
            .filter(|player: &usize| player.to_string() == key);
        let player = player.ok_or_else(|| {
            self.error(
                span.clone(),
                "expected a player's number, as in `[player.0]`",
            )
        })?;
        self.controls
            .table(player)
            .map_err(|error| self.place(span, error))?;
        Ok(player)
    }

    fn player(&self, player: usize, entries: &DeTable<'_>) -> Result<Table, BindingError> {
        let controls = self.controls;
        let mut table = controls.defaults.table.clone();
        let mut written = BTreeMap::new();
        for (name, value) in entries {
            let here = |error| self.place(name.span(), error);
            let action = controls.find_action(name.get_ref()).map_err(here)?;
            let list = value.get_ref().as_array();
            let list = list.ok_or_else(|| {
                self.error(
                    value.span(),
                    "expected a list of bindings, such as [\"KEY_A\"]",
                )
            })?;
            let bindings = list
                .iter()
                .map(|value| self.binding(value))
                .collect::<Result<Vec<_>, _>>()?;
            controls.check_shape(action, &bindings).map_err(here)?;
            table.actions[action].bindings = bindings;
            written.insert(action, name.span().start);
        }
        controls
            .check_rules(&table, player)
            .map_err(|(error, actions)| {
                let last = actions
                    .iter()
                    .filter_map(|action| written.get(action))
                    .max();
                error.on_line(last.map(|&offset| self.line(offset)))
            })?;
        Ok(table)
    }

    fn binding(&self, value: &Spanned<DeValue<'_>>) -> Result<Binding, BindingError> {
        match value.get_ref().as_array() {
            Some(parts) => parts.iter().map(|part| self.chord(part)).collect(),
            None => self.chord(value).map(Binding::from),
        }
    }

    fn chord(&self, value: &Spanned<DeValue<'_>>) -> Result<Chord, BindingError> {
        let text = value.get_ref().as_str();
        let text = text.ok_or_else(|| {
            self.error(
                value.span(),
                "expected an input in quotes, such as \"KEY_A\"",
            )
        })?;
        (self.controls.read_chord(text)).map_err(|error| self.place(value.span(), error))
    }

    fn table<'v, 'i>(
        &self,
        value: &'v Spanned<DeValue<'i>>,
    ) -> Result<&'v DeTable<'i>, BindingError> {
        value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.error(value.span(), "expected a section such as `[player.0]`"))
    }

    fn error(&self, span: Range<usize>, message: &str) -> BindingError {
        self.place(span, BindingError::new(message))
    }

    fn place(&self, span: Range<usize>, error: BindingError) -> BindingError {
        error.on_line(Some(self.line(span.start)))
    }

    fn line(&self, offset: usize) -> usize {
        1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count()
    }
}
