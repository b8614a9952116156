//! The program's archetypes.

use std::sync::Arc;

use gamelang_builtins::schema::{Fallback, Field, Recipe};

use crate::data::Value;
use crate::tick::{Context, Outcome};
use crate::{EntityId, Game, Program};

/// One of the program's archetypes, from [`Game::archetypes`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArchetypeInfo {
    /// As the program declares it.
    pub name: String,
    /// The lines of its `///` comment, without the slashes and the space after them.
    pub doc: String,
    /// In the order declared.
    pub parameters: Vec<ParameterInfo>,
    /// Nearest first.
    bases: Vec<String>,
}

/// A parameter of an archetype.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParameterInfo {
    /// As the program declares it.
    pub name: String,
    /// As the program would write it, such as `List[Vec2]`.
    pub type_name: String,
    /// Whether [`Game::spawn_by_name`] may leave it out.
    pub has_default: bool,
}

impl<P: Program> Game<P> {
    /// The program's archetypes, in the order declared. A live game has those of its last edit.
    pub fn archetypes(&self) -> &[ArchetypeInfo] {
        &self.state.archetypes.listed
    }
}

impl ArchetypeInfo {
    /// The archetype that its `extends` names.
    pub fn parent(&self) -> Option<&str> {
        self.bases.first().map(String::as_str)
    }

    /// Whether `base` is its parent, its parent's parent, and so on. No archetype extends itself.
    pub fn extends(&self, base: &str) -> bool {
        self.bases.iter().any(|it| it == base)
    }
}

/// Spawns the archetype with this number, from a fitting value for each parameter.
pub type Spawner<P> = fn(&mut Context<'_, P>, usize, &[Value]) -> Outcome<EntityId>;

/// A program's archetypes, by their numbers.
pub(crate) struct Catalogue<P: Program> {
    pub(super) listed: Vec<ArchetypeInfo>,
    /// The parameters of each, and what takes their values.
    pub(super) spawners: Vec<(Arc<[Field]>, Spawner<P>)>,
    /// Until the outline takes them.
    pub(crate) kits: Vec<gamelang_builtins::schema::Kit>,
}

impl<P: Program> Catalogue<P> {
    pub(crate) fn add(&mut self, recipe: Recipe, spawner: Spawner<P>) {
        let parameters = recipe.parameters.iter().zip(recipe.type_names);
        let parameters = parameters.map(|(field, type_name)| ParameterInfo {
            name: field.name.current.clone(),
            type_name,
            has_default: field.fallback != Fallback::None,
        });
        self.listed.push(ArchetypeInfo {
            name: recipe.name,
            doc: recipe.doc,
            parameters: parameters.collect(),
            bases: recipe.bases,
        });
        self.kits.push(recipe.kit);
        self.spawners.push((recipe.parameters.into(), spawner));
    }
}

impl<P: Program> Default for Catalogue<P> {
    fn default() -> Self {
        Self {
            listed: Vec::new(),
            spawners: Vec::new(),
            kits: Vec::new(),
        }
    }
}
