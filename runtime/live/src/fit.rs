//! Whether an edited program still has all that the host was built with, and where.

use std::collections::HashMap;

use gamelang_bytecode::{Archetype, Module};
use gamelang_runtime::__private::schema::{Body, Field, Recipe, Role, Schema, Shape};
use gamelang_vm::Script;

/// For each of the built program's declarations, its number in the edited one.
pub(crate) struct Fit {
    /// Those of started scripts have none, since the host has no use for them.
    pub(crate) components: Vec<Option<usize>>,
    pub(crate) resources: Vec<usize>,
    pub(crate) events: Vec<usize>,
    /// For a built type and an edited one, whether their values are laid out alike.
    pub(crate) alike: HashMap<(usize, usize), bool>,
}

/// What a rebuild is needed for.
pub(crate) type Misfit = String;

struct Comparison<'a> {
    built: &'a Schema,
    edited: &'a Schema,
    alike: HashMap<(usize, usize), bool>,
}

impl Fit {
    /// That of a program to itself.
    pub(crate) fn identical(built: &Script) -> Self {
        let schema = built.schema();
        Self {
            components: (schema.components.iter().enumerate())
                .map(|(number, ty)| (!schema.is_of_started_script(*ty)).then_some(number))
                .collect(),
            resources: (0..schema.resources.len()).collect(),
            events: (0..schema.events.len()).collect(),
            alike: (0..schema.types.len()).map(|ty| ((ty, ty), true)).collect(),
        }
    }

    pub(crate) fn of(built: &Script, edited: &Module) -> Result<Self, Misfit> {
        let mut comparison = Comparison {
            built: built.schema(),
            edited: &edited.schema,
            alike: HashMap::new(),
        };
        let components = comparison.declarations("component", |it| &it.components)?;
        let resources = comparison.declarations("resource", |it| &it.resources)?;
        let events = comparison.declarations("event", |it| &it.events)?;
        for archetype in &built.module().archetypes {
            comparison.archetype(&archetype.recipe, &edited.archetypes)?;
        }
        Ok(Self {
            components,
            resources: resources.into_iter().flatten().collect(),
            events: events.into_iter().flatten().collect(),
            alike: comparison.alike,
        })
    }
}

impl Comparison<'_> {
    fn declarations(
        &mut self,
        kind: &str,
        list: fn(&Schema) -> &Vec<usize>,
    ) -> Result<Vec<Option<usize>>, Misfit> {
        let (built, edited) = (self.built, self.edited);
        let names = list(edited).iter().map(|ty| name(edited, *ty));
        let numbers: HashMap<_, usize> = names.zip(0..).collect();
        let number = |&ty: &usize| {
            if built.counts_idle_ticks(ty) || built.is_of_started_script(ty) {
                return Ok(None);
            }
            let name = name(built, ty);
            let number = *numbers.get(name).ok_or_else(|| removed(kind, name))?;
            self.named(ty, list(edited)[number], Role::Written)?;
            Ok(Some(number))
        };
        list(built).iter().map(number).collect()
    }

    fn archetype(&mut self, built: &Recipe, edited: &[Archetype]) -> Result<(), Misfit> {
        let name = &built.name;
        let edited = edited
            .iter()
            .map(|it| &it.recipe)
            .find(|it| it.name == *name);
        let edited = edited.ok_or_else(|| removed("archetype", name))?;
        let names =
            |it: &Recipe| Vec::from_iter(it.parameters.iter().map(|it| it.name.current.clone()));
        if names(built) != names(edited) {
            return Err(format!(
                "the edit changes the parameters of the archetype `{name}`"
            ));
        }
        for (built, edited) in built.parameters.iter().zip(&edited.parameters) {
            let place = format!("{name}.{}", built.name.current);
            self.shape(&built.shape, &edited.shape, Role::Written, &place)?;
        }
        Ok(())
    }

    /// Like those below, it tells whether the two are alike. `role` is that of the field.
    fn shape(
        &mut self,
        built: &Shape,
        edited: &Shape,
        role: Role,
        place: &str,
    ) -> Result<bool, Misfit> {
        match (built, edited) {
            (Shape::Optional(built), Shape::Optional(edited))
            | (Shape::List(built), Shape::List(edited)) => self.shape(built, edited, role, place),
            (Shape::Map(key, value), Shape::Map(edited_key, edited_value)) => Ok(self
                .shape(key, edited_key, role, place)?
                & self.shape(value, edited_value, role, place)?),
            (&Shape::Named(built), &Shape::Named(edited))
                if name(self.built, built) == name(self.edited, edited) =>
            {
                self.named(built, edited, role)
            }
            _ if built == edited && !matches!(built, Shape::Named(_)) => Ok(true),
            _ => Err(retyped(place)),
        }
    }

    fn named(&mut self, built: usize, edited: usize, role: Role) -> Result<bool, Misfit> {
        if let Some(known) = self.alike.get(&(built, edited)) {
            return Ok(*known);
        }
        let owner = name(self.built, built);
        let alike = match (
            &self.built.types[built].body,
            &self.edited.types[edited].body,
        ) {
            (Body::Host, Body::Host) => true,
            (Body::Record(built), Body::Record(edited)) => self.fields(built, edited, owner)?,
            (Body::Choice { variants: own, .. }, Body::Choice { variants, .. }) => {
                let mut alike = own.len() == variants.len();
                for (position, variant) in own.iter().enumerate() {
                    let name = &variant.name.current;
                    let place = format!("{owner}.{name}");
                    match variants.iter().position(|it| it.name.current == *name) {
                        Some(found) => {
                            alike &= found == position;
                            alike &=
                                self.fields(&variant.fields, &variants[found].fields, &place)?;
                        }
                        None if role == Role::Written => return Err(removed("variant", &place)),
                        // A state may go: those that are in it move to the default one.
                        None => alike = false,
                    }
                }
                alike
            }
            _ => return Err(retyped(owner)),
        };
        self.alike.insert((built, edited), alike);
        Ok(alike)
    }

    fn fields(&mut self, built: &[Field], edited: &[Field], owner: &str) -> Result<bool, Misfit> {
        let mut alike = built.len() == edited.len();
        for (position, field) in built.iter().enumerate() {
            let place = format!("{owner}.{}", field.name.current);
            let is_it = |it: &Field| it.name.current == field.name.current && it.role == field.role;
            match edited.iter().position(is_it) {
                Some(found) => {
                    alike &= found == position;
                    alike &=
                        match self.shape(&field.shape, &edited[found].shape, field.role, &place) {
                            // The host cannot look into a frame, so a script may change in any way.
                            Err(_) if field.role == Role::Frame => false,
                            compared => compared?,
                        };
                }
                None if field.role == Role::Written => return Err(removed("field", &place)),
                // What a machine keeps for itself comes and goes with its members.
                None => alike = false,
            }
        }
        Ok(alike)
    }
}

fn name(schema: &Schema, ty: usize) -> &str {
    &schema.types[ty].name.current
}

fn removed(kind: &str, name: &str) -> Misfit {
    format!("the edit removes the {kind} `{name}`, which the game was built with")
}

fn retyped(name: &str) -> Misfit {
    format!("the edit changes the type of `{name}`, which the game was built with")
}
