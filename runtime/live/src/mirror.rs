//! Keeps the host's Rust types in step with the VM's values.
//!
//! Each component and resource that the host was built with is in the world twice. After the VM has
//! run, what it changed is copied out. After the host has had the world, what it changed is copied in.

use std::collections::HashMap;

use gamelang_runtime::__private::{Typed, Value};
use gamelang_runtime::EntityId;
use gamelang_runtime::bevy_ecs::entity::Entity;
use gamelang_vm::Script;

use crate::Context;
use crate::fit::Fit;
use crate::translation::{Translation, Types, is_same};

/// Between the built program and one running version.
pub(crate) struct Mirror {
    pub(crate) translation: Translation,
    columns: Vec<Pair>,
    resources: Vec<Pair>,
    /// The VM's values when they were last copied out, in the order of `columns`.
    entities_shown: HashMap<Entity, Shown>,
    resources_shown: Shown,
}

/// Empty before the first copy.
type Shown = Vec<Option<Value>>;

/// A column or a resource, by its numbers.
#[derive(Clone, Copy)]
struct Pair {
    built: usize,
    running: usize,
    types: Types,
}

impl Mirror {
    pub(crate) fn new(typed: &Typed, built: &Script, running: &Script, fit: Fit) -> Self {
        let (own, other) = (built.schema(), running.schema());
        let column = |built: usize| {
            let component = fit.components[built / 2]?;
            Some(Pair {
                built,
                running: 2 * component + built % 2,
                types: (own.components[built / 2], other.components[component]),
            })
        };
        // An extern component is in the world once, and so are its previous values.
        let is_mirrored = |column: &usize| built.module().externs.components[column / 2].is_none();
        let resource = |built: usize| Pair {
            built,
            running: fit.resources[built],
            types: (own.resources[built], other.resources[fit.resources[built]]),
        };
        Self {
            columns: typed
                .columns()
                .filter(is_mirrored)
                .filter_map(column)
                .collect(),
            resources: (typed.resources())
                .filter(|it| !own.counts_idle_ticks(own.resources[*it]))
                .map(resource)
                .collect(),
            translation: Translation::new(own, other, fit.alike),
            entities_shown: HashMap::new(),
            resources_shown: Vec::new(),
        }
    }

    pub(crate) fn publish(&mut self, typed: &Typed, game: &mut Context<'_>) {
        let mut earlier = std::mem::take(&mut self.entities_shown);
        for &entity in game.everyone().iter() {
            let Some(id) = game.bevy_entity(entity) else {
                continue;
            };
            let mut shown = earlier.remove(&id).unwrap_or_default();
            let mut news = Vec::new();
            for (position, pair) in self.columns.iter().enumerate() {
                let value = cell(game, entity, pair.running);
                let copy = (self.translation).news(&mut shown, position, value, pair.types);
                news.extend(copy.map(|copy| (pair.built, copy)));
            }
            if !news.is_empty() {
                typed.write(game, entity, &news);
            }
            self.entities_shown.insert(id, shown);
        }
        for (position, pair) in self.resources.iter().enumerate() {
            let (value, shown) = (game.global_cell(pair.running), &mut self.resources_shown);
            if let Some(copy) = self.translation.news(shown, position, value, pair.types) {
                typed.write_resource(game, pair.built, copy.as_ref());
            }
        }
    }

    pub(crate) fn collect(&mut self, typed: &Typed, game: &mut Context<'_>) {
        for &entity in game
            .everyone()
            .iter()
            .chain(&game.editor().despawned_by_host())
        {
            for position in 0..self.columns.len() {
                self.collect_column(typed, game, entity, position);
            }
        }
        for (position, pair) in self.resources.iter().enumerate() {
            let current = game.global_cell(pair.running).cloned();
            let value = match typed.read_resource(game, pair.built) {
                Some(written) => {
                    (self.translation).changed(game, current.as_ref(), written, pair.types)
                }
                None if self.translation.hides(current.as_ref(), pair.types) => continue,
                // A plain resource that the host removes starts again.
                None => {
                    *game.global_cell_mut(pair.running) =
                        Script::of(game).first_value(pair.running);
                    forget(&mut self.resources_shown, position);
                    continue;
                }
            };
            if let Some(value) = value {
                *game.global_cell_mut(pair.running) = Some(value);
                forget(&mut self.resources_shown, position);
            }
        }
    }

    fn collect_column(
        &mut self,
        typed: &Typed,
        game: &mut Context<'_>,
        entity: EntityId,
        position: usize,
    ) {
        let Pair {
            built,
            running,
            types,
        } = self.columns[position];
        let current = cell(game, entity, running).cloned();
        let is_previous = running % 2 == 1;
        match (typed.read(game, entity, built), &current) {
            (None, None) => return,
            // A previous value comes and goes with its component.
            (None, _) | (_, None) if is_previous => {}
            (None, _) if self.translation.hides(current.as_ref(), types) => return,
            (None, Some(_)) => game.editor().remove_numbered(running / 2, entity),
            (Some(written), _) => {
                let Some(value) =
                    (self.translation).changed(game, current.as_ref(), written, types)
                else {
                    return;
                };
                match game
                    .cell_row(entity)
                    .and_then(|row| game.cell_mut(row, running))
                {
                    Some(cell) => *cell = value,
                    None => drop(game.editor().add_cell(running / 2, value, entity)),
                }
            }
        }
        if let Some(shown) =
            (game.bevy_entity(entity)).and_then(|id| self.entities_shown.get_mut(&id))
        {
            forget(shown, position);
        }
    }
}

impl Translation {
    /// The host cannot have removed what it was never shown.
    fn hides(&mut self, value: Option<&Value>, types: Types) -> bool {
        value.is_some_and(|value| self.shown(value, types).is_none())
    }

    /// What the host should now have, or nothing if it has that already. A value that the host's
    /// types cannot hold at all leaves it with the last one that they could.
    fn news(
        &mut self,
        shown: &mut Shown,
        position: usize,
        value: Option<&Value>,
        types: Types,
    ) -> Option<Option<Value>> {
        match (shown.get_mut(position), value) {
            (Some(None), None) => return None,
            (Some(Some(last)), Some(value)) if is_same(last, value) => return None,
            (Some(last), _) => *last = value.cloned(),
            (None, _) => shown.push(value.cloned()),
        }
        value.map_or(Some(None), |value| self.shown(value, types).map(Some))
    }
}

fn cell<'g>(game: &'g Context<'_>, entity: EntityId, column: usize) -> Option<&'g Value> {
    game.cell(game.cell_row(entity)?, column)
}

/// Has the value copied out again, whatever it is by then: no component or resource is null.
fn forget(shown: &mut Shown, position: usize) {
    if let Some(last) = shown.get_mut(position) {
        *last = Some(Value::Null);
    }
}
