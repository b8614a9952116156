//! The level menu's list, which comes from the program itself.

use gamelang_runtime::ArchetypeInfo;

use crate::Lander;

/// Each archetype that extends `Planet` and needs no argument, in the order of their files.
pub fn planets(game: &Lander) -> Vec<ArchetypeInfo> {
    let is_whole = |it: &ArchetypeInfo| it.parameters.iter().all(|it| it.has_default);
    let all = game.archetypes().iter();
    all.filter(|it| it.extends("Planet") && is_whole(it))
        .cloned()
        .collect()
}
