//! The relationships by which bevy despawns one entity with another.

#![expect(
    unsafe_code,
    reason = "bevy has no safe way to read a relationship by its id"
)]

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::Entity;
use bevy_ecs::relationship::RelationshipAccessor;
use bevy_ecs::world::World;

/// Those that would go with the entity, each with its own side of the relationship.
pub(crate) fn linked(world: &World, entity: Entity) -> Vec<(Entity, ComponentId)> {
    let mut found = Vec::new();
    let entity = world.get_entity(entity).ok();
    let Some(entity) = entity.filter(|it| it.archetype().has_despawn_hook()) else {
        return found;
    };
    for &id in entity.archetype().components() {
        let info = world.components().get_info(id);
        if let Some(RelationshipAccessor::RelationshipTarget {
            iter,
            linked_spawn: true,
            relationship,
            ..
        }) = info.and_then(|it| it.relationship_accessor())
            && let Ok(target) = entity.get_by_id(id)
        {
            // SAFETY: The accessor and the value are those of one component.
            found.extend(unsafe { iter(target) }.map(|source| (source, *relationship)));
        }
    }
    found
}
