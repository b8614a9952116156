//! rapier's state, kept so that a copy, or its bytes, go on exactly as the original does.

use std::sync::mpsc::channel;

use rapier2d::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Simulation {
    pub bodies: RigidBodySet,
    pub colliders: ColliderSet,
    pub joints: ImpulseJointSet,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    /// rapier notes a new or removed joint in a list that it does not serialise, and reads it in
    /// the next step. So such changes wait here, and no save falls between the two.
    pending: Vec<Change>,
}

#[derive(Clone, Serialize, Deserialize)]
enum Change {
    Remove(RigidBodyHandle),
    Join(RigidBodyHandle, RigidBodyHandle, f32),
}

impl Simulation {
    pub fn remove_later(&mut self, body: RigidBodyHandle) {
        self.pending.push(Change::Remove(body));
    }

    pub fn join_later(&mut self, first: RigidBodyHandle, second: RigidBodyHandle, distance: f32) {
        self.pending.push(Change::Join(first, second, distance));
    }

    /// Gives the colliders that began to touch, in rapier's order.
    pub fn step(&mut self, seconds: f32) -> Vec<(ColliderHandle, ColliderHandle)> {
        for change in std::mem::take(&mut self.pending) {
            self.apply(change);
        }
        let (sender, collisions) = channel();
        // The pipeline and the CCD solver keep caches that a save lacks, so each step gets new ones.
        PhysicsPipeline::new().step(
            Vector::ZERO, // gravity is a rule
            &IntegrationParameters {
                dt: seconds,
                ..Default::default()
            },
            &mut self.islands,
            &mut self.broad_phase,
            &mut self.narrow_phase,
            &mut self.bodies,
            &mut self.colliders,
            &mut self.joints,
            &mut MultibodyJointSet::new(),
            &mut SoftBodySet::new(),
            &mut CCDSolver::new(),
            &(),
            &ChannelEventCollector::new(sender, channel().0, channel().0),
        );
        for (_, body) in self.bodies.iter_mut() {
            body.reset_forces(false);
        }
        let started = collisions.try_iter().filter(|event| event.started());
        started
            .map(|event| (event.collider1(), event.collider2()))
            .collect()
    }

    pub fn queries<'a>(&'a self, filter: QueryFilter<'a>) -> QueryPipeline<'a> {
        let dispatcher = self.narrow_phase.query_dispatcher();
        (self.broad_phase).as_query_pipeline(dispatcher, &self.bodies, &self.colliders, filter)
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Remove(body) => {
                self.bodies.remove(
                    body,
                    &mut self.islands,
                    &mut self.colliders,
                    &mut self.joints,
                    &mut MultibodyJointSet::new(),
                    &mut SoftBodySet::new(),
                    true,
                );
            }
            Change::Join(first, second, distance) => {
                // rapier limits a distance only from above, so a stiff spring makes the rod.
                let rod = SpringJointBuilder::new(distance, 5000.0, 100.0);
                self.joints.insert(first, second, rod, true);
            }
        }
    }
}
