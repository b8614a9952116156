//! rapier, as `game/physics.gl` declares it. Nothing here knows a rule of the game.

mod error;
mod simulation;

pub use error::PhysicsError;

use std::collections::BTreeMap;

use bevy_ecs::resource::Resource;
use gamelang_runtime::{EntityId, Vec2, vec2};
use rapier2d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::{Contact, Motion, Shape};
use simulation::Simulation;

type Result<T = ()> = std::result::Result<T, PhysicsError>;

/// The bodies of a game's entities.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Physics {
    simulation: Simulation,
    bodies: BTreeMap<EntityId, RigidBodyHandle>,
}

impl Physics {
    pub fn add_body(
        &mut self,
        body: EntityId,
        kind: RigidBodyType,
        at: Vec2,
        heading: f32,
        velocity: Vec2,
    ) {
        self.remove_body(body);
        let builder = RigidBodyBuilder::new(kind)
            .translation(vector(at))
            .rotation(heading)
            .linvel(vector(velocity))
            .can_sleep(false);
        self.bodies
            .insert(body, self.simulation.bodies.insert(builder));
    }

    pub fn add_fixture(&mut self, body: EntityId, shape: &Shape, mass: f32) -> Result {
        let parent = self.handle(body)?;
        let collider = (collider(shape).ok_or(PhysicsError::BadShape)?)
            .mass(mass)
            .active_events(ActiveEvents::COLLISION_EVENTS);
        let Simulation {
            bodies, colliders, ..
        } = &mut self.simulation;
        colliders.insert_with_parent(collider, parent, bodies);
        Ok(())
    }

    /// Frees a body, with its fixtures and joints. rapier lets go of them in the next step.
    pub fn remove_body(&mut self, body: EntityId) {
        if let Some(handle) = self.bodies.remove(&body) {
            self.simulation.remove_later(handle);
        }
    }

    pub fn set_body_type(&mut self, body: EntityId, kind: RigidBodyType) -> Result {
        self.body_mut(body)?.set_body_type(kind, true);
        Ok(())
    }

    pub fn set_spin(&mut self, body: EntityId, radians_per_second: f32) -> Result {
        self.body_mut(body)?.set_angvel(radians_per_second, true);
        Ok(())
    }

    /// Pushes a body's centre of mass, in the next step only.
    pub fn apply_force(&mut self, body: EntityId, force: Vec2) -> Result {
        self.body_mut(body)?.add_force(vector(force), true);
        Ok(())
    }

    /// Holds two bodies' origins at a distance, from the next step on.
    pub fn join(&mut self, first: EntityId, second: EntityId, distance: f32) -> Result {
        let (first, second) = (self.handle(first)?, self.handle(second)?);
        self.simulation.join_later(first, second, distance);
        Ok(())
    }

    /// Moves the bodies, and gives the pairs that began to touch, in spawn order.
    pub fn step(&mut self, seconds: f32) -> Vec<Contact> {
        let touching = self.simulation.step(seconds).into_iter();
        let mut pairs: Vec<_> = touching
            .filter_map(|(one, other)| Some((self.owner(one)?, self.owner(other)?)))
            .map(|(one, other)| (one.min(other), one.max(other)))
            .collect();
        pairs.sort();
        pairs.dedup();
        Vec::from_iter(
            pairs
                .into_iter()
                .map(|(first, second)| Contact { first, second }),
        )
    }

    pub fn motion(&self, body: EntityId) -> Result<Motion> {
        let body = &self.simulation.bodies[self.handle(body)?];
        let (position, velocity) = (body.translation(), body.linvel());
        Ok(Motion {
            position: vec2(position.x, position.y),
            heading: body.rotation().angle(),
            velocity: vec2(velocity.x, velocity.y),
        })
    }

    /// The first other body on the line from a body's centre of mass to a point.
    pub fn cast_ray(&self, from: EntityId, toward: Vec2) -> Result<Option<EntityId>> {
        let handle = self.handle(from)?;
        let origin = self.simulation.bodies[handle].center_of_mass();
        let is_in_the_way =
            |collider, _: &Collider| self.owner(collider).is_some_and(|it| it != from);
        let filter = QueryFilter::new().predicate(&is_in_the_way);
        let ray = Ray::new(origin, vector(toward) - origin);
        let hit = self.simulation.queries(filter).cast_ray(&ray, 1.0, true);
        Ok(hit.and_then(|(collider, _)| self.owner(collider)))
    }

    /// How many bodies rapier holds.
    pub fn body_count(&self) -> i32 {
        self.simulation.bodies.len() as i32
    }

    /// How many joints rapier holds.
    pub fn joint_count(&self) -> i32 {
        self.simulation.joints.len() as i32
    }

    fn handle(&self, body: EntityId) -> Result<RigidBodyHandle> {
        (self.bodies.get(&body).copied()).ok_or(PhysicsError::NoBody(body))
    }

    fn body_mut(&mut self, body: EntityId) -> Result<&mut RigidBody> {
        let handle = self.handle(body)?;
        Ok(&mut self.simulation.bodies[handle])
    }

    /// A search, since a level has about a dozen bodies.
    fn owner(&self, collider: ColliderHandle) -> Option<EntityId> {
        let parent = self.simulation.colliders.get(collider)?.parent()?;
        let (&owner, _) = self.bodies.iter().find(|(_, body)| **body == parent)?;
        Some(owner)
    }
}

/// Nothing for a shape that rapier would panic on.
fn collider(shape: &Shape) -> Option<ColliderBuilder> {
    let vectors = |points: &[Vec2], least: usize| {
        let is_sound = points.len() >= least && points.iter().all(|it| it.is_finite());
        is_sound.then(|| Vec::from_iter(points.iter().copied().map(vector)))
    };
    match shape {
        Shape::Ball { radius } => {
            (radius.is_finite() && *radius > 0.0).then(|| ColliderBuilder::ball(*radius))
        }
        Shape::Polygon { corners } => ColliderBuilder::convex_polyline(vectors(corners, 3)?),
        Shape::Chain { points } => Some(ColliderBuilder::polyline(vectors(points, 2)?, None)),
    }
}

/// rapier and Bevy are on different versions of glam.
fn vector(from: Vec2) -> Vector {
    Vector::new(from.x, from.y)
}
