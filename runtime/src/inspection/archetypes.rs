//! The program's archetypes.

use std::sync::Arc;

use gamelang_builtins::schema::{Fallback, Field, Recipe};

/// One of the program's archetypes, from [`Game::archetypes`](crate::Game::archetypes).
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
    /// Whether [`Game::spawn_by_name`](crate::Game::spawn_by_name) may leave it out.
    pub has_default: bool,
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

/// A program's archetypes, by their numbers. `S` spawns one.
pub(crate) struct ArchetypeTable<S> {
    pub(crate) listed: Vec<ArchetypeInfo>,
    /// The parameters of each, and what takes their values.
    pub(crate) spawners: Vec<(Arc<[Field]>, S)>,
    /// Until the outline takes them.
    pub(crate) kits: Vec<gamelang_builtins::schema::Kit>,
}

impl<S> ArchetypeTable<S> {
    pub(crate) fn add(&mut self, recipe: Recipe, spawner: S) {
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

impl<S> Default for ArchetypeTable<S> {
    fn default() -> Self {
        Self {
            listed: Vec::new(),
            spawners: Vec::new(),
            kits: Vec::new(),
        }
    }
}
