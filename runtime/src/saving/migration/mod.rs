//! Carries a game from one program's schema to another's, by name. It knows nothing of bytes or files.

mod changes;
mod kits;
mod names;
mod rate;
mod scripts;
mod started;
mod timers;
mod translator;
mod values;
mod wording;

use super::Loss;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use gamelang_builtins::schema::{Body, Name, Role, Schema, Shape};

use super::{FileError, machines};
use crate::data::{Change, ComponentImage, EntityImage, EventImage, Image, Outline, Value};
use crate::output;

pub use self::translator::Translator;

/// What migration needs of the new program, besides its outline. Positions are in its schema.
pub(crate) trait Destination {
    /// A default that the program computes.
    fn default(&mut self, ty: usize, variant: usize, field: usize) -> Result<Value, FileError>;

    /// An extern value as one of this type, or why it cannot be.
    fn host_value(&mut self, ty: usize, value: &Value) -> Result<Value, String>;

    fn keeps_component(&self, component: usize) -> bool;

    fn keeps_resource(&self, resource: usize) -> bool;
}

const DEFAULT_TICK_RATE: u32 = 60;

/// Gives the image in the new program's terms, and what that left out, sorted by name.
pub(crate) fn migrate(
    image: &Image,
    old: &Outline,
    new: &Outline,
    destination: &mut dyn Destination,
) -> Result<(Image, Vec<Loss>), FileError> {
    let image = match (old.tick_rate, new.tick_rate) {
        (Some(from), Some(to)) if from != to => &rate::convert(image, &old.schema, [from, to])?,
        // To guess the default would spoil the files of every game that has always had another.
        (None, Some(rate)) if rate != DEFAULT_TICK_RATE => {
            let message = format_args!(
                "a file of version 1 does not hold its tick rate, so this one is taken to have {rate}; \
                 if it was made at another, load it under that `tickRate` and save it again"
            );
            output::log(log::Level::Warn, message);
            image
        }
        _ => image,
    };
    let mut migration = Migration::new(&old.schema, &new.schema, destination);
    let mut image = Image {
        seed: image.seed,
        tick: image.tick,
        spawned: image.spawned,
        entities: migration.entities(&image.entities)?,
        resources: migration.resources(&image.resources)?,
        inbox: migration.inbox(&image.inbox)?,
        input: image.input.rearranged(&pair_actions(old, new)),
        runs: image.runs.clone(),
    };
    migration.complete(&mut image.entities, old, new)?;
    Ok((image, migration.into_losses()))
}

/// Migrates what the host changed before each of some ticks.
pub(crate) fn migrate_changes(
    ticks: &[&[Change]],
    old: &Outline,
    new: &Outline,
    destination: &mut dyn Destination,
) -> Result<(Vec<Vec<Change>>, Vec<Loss>), FileError> {
    let mut migration = Migration::new(&old.schema, &new.schema, destination);
    Ok((migration.changes(ticks)?, migration.into_losses()))
}

const UNDECLARED: &str = "it is no longer declared";
const NOT_KEPT: &str = "this game does not keep it";

/// A value, or nothing if it is lost.
type Carried = Result<Option<Value>, FileError>;
type Pairs = Arc<[Option<usize>]>;

/// What has been worked out of two schemas.
#[derive(Default)]
struct Known {
    /// For an old and a new record or variant, the old field behind each new one.
    plans: HashMap<(values::Owner, values::Owner), Pairs>,
    /// For an old and a new choice, the new variant for each old one.
    successors: HashMap<(usize, usize), Pairs>,
    /// For two versions of a script, and the stops at which the old one stands.
    frames: HashMap<(scripts::Versions, Vec<scripts::Site>), Arc<scripts::Plan>>,
}

struct Migration<'a> {
    old: &'a Schema,
    new: &'a Schema,
    destination: &'a mut dyn Destination,
    known: Known,
    edits: HashMap<scripts::Versions, scripts::Edit<'a>>,
    /// For each old script that another calls, the new one.
    callees: Option<Rc<HashMap<usize, usize>>>,
    /// Whether the present entity has a script that has changed.
    has_edited: bool,
    losses: BTreeMap<(String, String), usize>,
    /// The sum of their counts.
    lost: usize,
    /// A previous value's losses would only repeat those of the current one.
    is_muted: bool,
}

impl<'a> Migration<'a> {
    fn new(old: &'a Schema, new: &'a Schema, destination: &'a mut dyn Destination) -> Self {
        Self {
            old,
            new,
            destination,
            known: Known::default(),
            edits: HashMap::new(),
            callees: None,
            has_edited: false,
            losses: BTreeMap::new(),
            lost: 0,
            is_muted: false,
        }
    }

    fn into_losses(self) -> Vec<Loss> {
        let loss = |((name, reason), count)| Loss {
            name,
            reason,
            count,
        };
        self.losses.into_iter().map(loss).collect()
    }

    fn entities(&mut self, entities: &[EntityImage]) -> Result<Vec<EntityImage>, FileError> {
        let (old, new) = (self.old, self.new);
        let successors =
            names::successors(&named(old, &old.components), &named(new, &new.components));
        let mut carried = Vec::with_capacity(entities.len());
        let mut gone = HashSet::new();
        for entity in entities {
            if !old.scripts.is_empty() && self.is_abandoned(entity, &successors, &gone) {
                gone.insert(entity.number);
                continue;
            }
            let mut components = Vec::with_capacity(entity.components.len());
            for part in &entity.components {
                let from = old.components[part.component];
                match successors[part.component] {
                    None if old.is_of_started_script(from) => {}
                    None => self.lose(&old.types[from].name.current, UNDECLARED),
                    Some(component) if !self.destination.keeps_component(component) => {
                        self.lose(&old.types[from].name.current, NOT_KEPT);
                    }
                    Some(component) => components.extend(self.component(part, component)?),
                }
            }
            components.sort_by_key(|part| part.component);
            if std::mem::take(&mut self.has_edited) {
                started::wake(new, &mut components);
            }
            carried.push(EntityImage {
                number: entity.number,
                is_disabled: entity.is_disabled,
                components,
            });
        }
        Ok(carried)
    }

    fn component(
        &mut self,
        part: &ComponentImage,
        component: usize,
    ) -> Result<Option<ComponentImage>, FileError> {
        let (from, to) = (
            self.old.components[part.component],
            self.new.components[component],
        );
        let Some(value) = self.declared(&part.value, from, to)? else {
            return Ok(None);
        };
        self.is_muted = true;
        let previous = part
            .previous
            .as_ref()
            .map(|previous| self.declared(previous, from, to));
        self.is_muted = false;
        Ok(Some(ComponentImage {
            component,
            value,
            previous: previous.transpose()?.flatten(),
        }))
    }

    fn resources(&mut self, values: &[Option<Value>]) -> Result<Vec<Option<Value>>, FileError> {
        let (old, new) = (self.old, self.new);
        let (old_names, new_names) = (named(old, &old.resources), named(new, &new.resources));
        let mut carried = vec![None; new_names.len()];
        // A machine that never started stays so.
        let mut is_unstarted = vec![false; new_names.len()];
        for (index, successor) in names::successors(&old_names, &new_names)
            .into_iter()
            .enumerate()
        {
            let (from, name) = (old.resources[index], &old_names[index].current);
            match (&values[index], successor) {
                (None, None) => {}
                (_, None) if old.counts_idle_ticks(from) => {}
                (None, Some(to)) => {
                    is_unstarted[to] = is_machine(old, from) && is_machine(new, new.resources[to])
                }
                (Some(_), None) => self.lose(name, UNDECLARED),
                (Some(_), Some(to)) if !self.destination.keeps_resource(to) => {
                    self.lose(name, NOT_KEPT)
                }
                (Some(value), Some(to)) => {
                    carried[to] = self.declared(value, from, new.resources[to])?
                }
            }
        }
        for (index, &ty) in new.resources.iter().enumerate() {
            if carried[index].is_none() && !is_unstarted[index] && new.types[ty].body != Body::Host
            {
                let name = &new_names[index].current;
                let lack = || {
                    FileError::unfit(format!(
                        "`{name}` must start afresh, but a field of it has no default"
                    ))
                };
                carried[index] = Some(self.fresh(&Shape::Named(ty))?.ok_or_else(lack)?);
            }
        }
        Ok(carried)
    }

    fn inbox(&mut self, inbox: &[EventImage]) -> Result<Vec<EventImage>, FileError> {
        let (old, new) = (self.old, self.new);
        let successors = names::successors(&named(old, &old.events), &named(new, &new.events));
        let mut carried = Vec::new();
        for raised in inbox {
            let from = old.events[raised.event];
            match successors[raised.event] {
                None => self.lose(&old.types[from].name.current, UNDECLARED),
                Some(event) => {
                    let value = self.declared(&raised.value, from, new.events[event])?;
                    carried.extend(value.map(|value| EventImage {
                        event,
                        value,
                        target: raised.target,
                    }));
                }
            }
        }
        Ok(carried)
    }

    fn declared(&mut self, value: &Value, from: usize, to: usize) -> Carried {
        let old = self.old;
        self.value(
            value,
            &Shape::Named(from),
            &Shape::Named(to),
            &old.types[from].name.current,
        )
    }

    fn lose(&mut self, name: impl fmt::Display, reason: impl fmt::Display) {
        if !self.is_muted {
            *self
                .losses
                .entry((name.to_string(), reason.to_string()))
                .or_default() += 1;
            self.lost += 1;
        }
    }
}

fn named<'a>(schema: &'a Schema, types: &[usize]) -> Vec<&'a Name> {
    types.iter().map(|ty| &schema.types[*ty].name).collect()
}

fn is_machine(schema: &Schema, ty: usize) -> bool {
    matches!(&schema.types[ty].body, Body::Record(fields) if machines::position(fields, Role::Age).is_some())
}

/// Only a `repeat` remembers anything that held keys do not tell again, and it is an event, which
/// has its former names in the schema.
fn pair_actions(old: &Outline, new: &Outline) -> Vec<Option<usize>> {
    let names = |outline: &Outline| -> Vec<Name> {
        let events = named(&outline.schema, &outline.schema.events);
        let mut events: HashMap<_, _> = events
            .into_iter()
            .map(|name| (&name.current, name))
            .collect();
        let name = |action: &String| {
            events
                .remove(action)
                .cloned()
                .unwrap_or_else(|| action.as_str().into())
        };
        outline.actions.iter().map(name).collect()
    };
    names::pair(&Vec::from_iter(&names(old)), &Vec::from_iter(&names(new)))
}
