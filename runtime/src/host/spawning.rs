//! Spawning an archetype by its name, and fitting the arguments to its parameters.

use std::fmt;

use gamelang_builtins::schema::{Body, Fallback, Field, Role, Schema, Shape};

use super::argument::{Argument, Given};
use crate::data::{Codecs, Value, present, variant_name};
use crate::saving::TypeName;
use crate::suggestion::unknown;
use crate::tick::{Backend, Engine, Outcome, Stop};
use crate::{EntityId, Fault, Game, Program};

/// Why [`Game::spawn_by_name`] spawned nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SpawnError {
    /// The program has no such archetype. The text suggests the nearest name.
    Name(String),
    /// An argument is missing, unknown, repeated or of the wrong type. The text says which.
    Argument(String),
    /// A default, or one of the archetype's values, had a fault.
    Fault(Fault),
}

impl<P: Program> Game<P> {
    /// Spawns one of the [`archetypes`](Self::archetypes), as [`spawn`](Self::spawn) does.
    /// Parameters that are left out take their defaults.
    ///
    /// # Errors
    ///
    /// If the name or an argument is wrong, in which case none of the program's code has run, or
    /// if that code has a fault.
    pub fn spawn_by_name(
        &mut self,
        name: &str,
        arguments: &[(&str, Argument)],
    ) -> Result<EntityId, SpawnError> {
        let names = || self.archetypes().iter().map(|it| it.name.as_str());
        let number = names().position(|it| it == name).ok_or_else(|| {
            SpawnError::Name(format!("there is no archetype {}", unknown(name, names())))
        })?;
        let (parameters, spawner) = self.sim.state.archetypes.spawners[number].clone();
        let fitting = Fitting(
            &self.sim.state.declarations.schema,
            &self.sim.state.declarations.codecs,
        );
        let owner = Owner {
            name,
            at: [self.sim.state.declarations.schema.types.len() + number, 0],
            fields: &parameters,
            noun: "parameter",
        };
        let arguments = (fitting.fields(&owner, arguments)).map_err(SpawnError::Argument)?;

        self.before_host_change();
        let unit = self.sim.state.units.host();
        let (backend, mut game) = self.sim.parts();
        let spawned = game.outside_turn(unit, |game| {
            let values = complete(arguments, &mut |at| Engine::<P>::field_default(game, at))?;
            spawner(game, number, &values)
        });
        backend.publish(&mut game);
        spawned.map_err(SpawnError::Fault)
    }
}

impl fmt::Display for SpawnError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(text) | Self::Argument(text) => out.write_str(text),
            Self::Fault(fault) => write!(out, "{fault}"),
        }
    }
}

impl std::error::Error for SpawnError {}

/// A value that has its type, but whose defaults the program has yet to compute.
enum Fitted {
    Done(Value),
    Default([usize; 3]),
    List(Vec<Fitted>),
    Map(Vec<(Fitted, Fitted)>),
    Record(Fields),
    Variant(u32, Fields),
}

/// Each with its position, in the order in which a call evaluates them: those given come first.
type Fields = Vec<(usize, Fitted)>;

/// An archetype, a struct or a variant.
struct Owner<'a> {
    name: &'a str,
    /// The first two of the numbers that find a computed default.
    at: [usize; 2],
    fields: &'a [Field],
    noun: &'static str,
}

struct Fitting<'a>(&'a Schema, &'a Codecs);

impl Fitting<'_> {
    fn fields(
        &self,
        owner: &Owner,
        given: &[(impl AsRef<str>, Argument)],
    ) -> Result<Fields, String> {
        let Owner { name, noun, .. } = owner;
        let names = || owner.fields.iter().map(|it| it.name.current.as_str());
        let is_in = |fitted: &Fields, position| fitted.iter().any(|(it, _)| *it == position);
        let mut fitted = Fields::new();
        for (label, argument) in given {
            let label = label.as_ref();
            let position = (names().position(|it| it == label))
                .ok_or_else(|| format!("`{name}` has no {noun} {}", unknown(label, names())))?;
            if is_in(&fitted, position) {
                return Err(format!("`{label}` of `{name}` is given twice"));
            }
            let value = (self.value(&argument.0, &owner.fields[position].shape))
                .map_err(|problem| format!("`{label}` of `{name}`: {problem}"))?;
            fitted.push((position, value));
        }
        for (position, field) in owner.fields.iter().enumerate() {
            if is_in(&fitted, position) {
                continue;
            }
            let default = match field.fallback {
                Fallback::None => None,
                Fallback::Zero => Value::zero(&field.shape).map(Fitted::Done),
                Fallback::Computed => Some(Fitted::Default([owner.at[0], owner.at[1], position])),
            };
            let (label, ty) = (&field.name.current, TypeName(&field.shape, self.0));
            let missing = || format!("`{name}` needs a value for `{label}: {ty}`");
            fitted.push((position, default.ok_or_else(missing)?));
        }
        Ok(fitted)
    }

    fn value(&self, given: &Given, shape: &Shape) -> Result<Fitted, String> {
        Ok(match (given, present(shape)) {
            (Given::Null, _) if matches!(shape, Shape::Optional(_)) => Fitted::Done(Value::Null),
            (Given::Plain(value, own), wanted) if own == wanted => Fitted::Done(value.clone()),
            (Given::Plain(value, _), wanted)
                if let Some(wide) = value
                    .as_plain()
                    .and_then(|it| it.widened(wanted.numeric()?)) =>
            {
                Fitted::Done(wide.into())
            }
            // Rust takes the literal in `2.5.into()` for an `f64`.
            (Given::Plain(Value::Double(number), _), Shape::Float) => {
                Fitted::Done(Value::Float(*number as f32))
            }
            (Given::List(values), Shape::List(element)) => {
                let values = values.iter().map(|it| self.value(&it.0, element));
                Fitted::List(values.collect::<Result<_, _>>()?)
            }
            (Given::List(values), set) if let Some(element) = set.of_set() => {
                let entry =
                    |it: &Argument| Ok((self.value(&it.0, element)?, Fitted::Done(Value::Null)));
                Fitted::Map(values.iter().map(entry).collect::<Result<_, String>>()?)
            }
            (Given::Tuple(parts), &Shape::Named(ty))
                if self.0.is_tuple(ty) && self.0.fields(ty, 0).len() == parts.len() =>
            {
                let parts = parts.iter().zip(self.0.fields(ty, 0)).enumerate();
                let parts =
                    parts.map(|(at, (it, field))| Ok((at, self.value(&it.0, &field.shape)?)));
                Fitted::Record(parts.collect::<Result<_, String>>()?)
            }
            (Given::Map(entries), Shape::Map(keys, values)) if **values != Shape::Nothing => {
                let entries = (entries.iter())
                    .map(|(key, it)| Ok((self.value(&key.0, keys)?, self.value(&it.0, values)?)));
                Fitted::Map(entries.collect::<Result<_, String>>()?)
            }
            (Given::Host(value, _), Shape::Named(ty)) if self.1.is_of(*ty, value) => {
                Fitted::Done(Value::Host(value.clone()))
            }
            (Given::Named(name, fields), Shape::Named(ty)) => self.named(name, fields, *ty)?,
            _ => {
                return Err(format!(
                    "expected `{}`, found {given}",
                    TypeName(shape, self.0)
                ));
            }
        })
    }

    fn named(&self, name: &str, given: &[(String, Argument)], ty: usize) -> Result<Fitted, String> {
        let (schema, definition) = (self.0, &self.0.types[ty]);
        let own = &definition.name.current;
        let fields = |variant| {
            let owner = Owner {
                name: variant_name(schema, ty, variant),
                at: [ty, variant],
                fields: schema.fields(ty, variant),
                noun: "field",
            };
            self.fields(&owner, given)
        };
        match &definition.body {
            Body::Host => Err(format!("`{own}` is extern, so it needs `Argument::host`")),
            Body::Record(fields) if fields.iter().any(|it| it.role != Role::Written) => Err(
                format!("`{own}` is a machine, which only the program can make"),
            ),
            Body::Record(_) if name == own || own.ends_with(&format!("::{name}")) => {
                fields(0).map(Fitted::Record)
            }
            Body::Record(_) => {
                let found = unknown(name, std::iter::empty());
                Err(format!("expected `{own}`, found {found}"))
            }
            Body::Choice { variants, .. } => {
                let names = || variants.iter().map(|it| it.name.current.as_str());
                let variant = (names().position(|it| it == name))
                    .ok_or_else(|| format!("`{own}` has no variant {}", unknown(name, names())))?;
                Ok(Fitted::Variant(variant as u32, fields(variant)?))
            }
        }
    }
}

type Defaults<'a> = dyn FnMut([usize; 3]) -> Outcome<Value> + 'a;

fn complete(fields: Fields, defaults: &mut Defaults) -> Outcome<Vec<Value>> {
    let mut values = vec![Value::Null; fields.len()];
    for (position, field) in fields {
        values[position] = field.complete(defaults)?;
    }
    Ok(values)
}

impl Fitted {
    fn complete(self, defaults: &mut Defaults) -> Outcome<Value> {
        Ok(match self {
            Self::Done(value) => value,
            Self::Default(at) => defaults(at)?,
            Self::List(values) => {
                let values = values.into_iter().map(|it| it.complete(defaults));
                Value::List(values.collect::<Outcome<_>>()?)
            }
            Self::Map(entries) => {
                let entries = (entries.into_iter())
                    .map(|(key, value)| Ok((key.complete(defaults)?, value.complete(defaults)?)));
                Value::Map(entries.collect::<Result<_, Stop>>()?)
            }
            Self::Record(fields) => Value::record(&complete(fields, defaults)?),
            Self::Variant(variant, fields) => Value::variant(variant, &complete(fields, defaults)?),
        })
    }
}
