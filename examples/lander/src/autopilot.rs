//! A player that presses the same keys as a person.

use bevy_ecs::prelude::{With, World};
use gamelang_runtime::{Controls, Input, Vec2, vec2};

use crate::game::{
    BULLET_SPEED, Beam, BeamState, Heading, Orb, Planet, Position, THRUST, Turret, Velocity,
};

/// How far above the orb it hovers.
const HOVER: f32 = 5.5;

/// The keys that the autopilot wants down in one tick.
///
/// It shoots the turrets as it falls, hovers over the orb, and tows it straight up. It knows
/// nothing of walls, so it wins only on an open planet.
#[derive(Clone, Copy, Default)]
pub struct Autopilot {
    left: bool,
    right: bool,
    thrust: bool,
    grab: bool,
    fire: bool,
}

impl Autopilot {
    /// Decides from the world alone, so it flies on from a restored game as it did the first time.
    pub fn decide(world: &World) -> Self {
        Self::fly(world).unwrap_or_default()
    }

    pub fn press(self, controls: &mut Controls) {
        for (key, is_down) in [
            (Input::KEY_LEFT, self.left),
            (Input::KEY_RIGHT, self.right),
            (Input::KEY_UP, self.thrust),
            (Input::KEY_DOWN, self.grab),
            (Input::KEY_SPACE, self.fire),
        ] {
            controls.set_level(key, f32::from(is_down));
        }
    }

    fn fly(world: &World) -> Option<Self> {
        let mut ships = world.try_query::<(&Position, &Velocity, &Heading, &Beam)>()?;
        let (&Position(at), &Velocity(velocity), &Heading(heading), beam) =
            ships.single(world).ok()?;
        let planet = world.try_query::<&Planet>()?.single(world).ok()?;
        let mut orbs = world.try_query_filtered::<&Position, With<Orb>>()?;
        let &Position(orb) = orbs.single(world).ok()?;
        let is_towing = matches!(beam.state, BeamState::Towing(_));

        let goal = match is_towing {
            true => vec2(orb.x, planet.sky + 10.0),
            // The further off it is, the higher it stays.
            false => orb + Vec2::Y * (HOVER + (at.x - orb.x).abs()),
        };
        let wanted = ((goal - at) * 0.6).clamp_length_max(4.5);
        let push = (wanted - velocity) * 2.0 - planet.gravity;

        let nose = Vec2::Y.rotate(Vec2::from_angle(heading));
        // It turns its engine away from the ground only while it has speed to spare.
        let target = nearest_turret(world, at).filter(|_| !is_towing && velocity.y > -5.5);
        let facing = match target {
            Some(turret) => turret - at - velocity * at.distance(turret) / BULLET_SPEED,
            None => vec2(push.x, push.y.max(2.0)),
        };
        let turn = nose.angle_to(facing);
        Some(Self {
            left: turn > 0.04,
            right: turn < -0.04,
            thrust: target.is_none() && push.dot(nose) > THRUST / 4.0,
            grab: at.distance(orb) < HOVER + 2.0 && (at.x - orb.x).abs() < 2.5,
            fire: target.is_some() && turn.abs() < 0.05,
        })
    }
}

fn nearest_turret(world: &World, ship: Vec2) -> Option<Vec2> {
    let mut turrets = world.try_query_filtered::<&Position, With<Turret>>()?;
    let all = turrets.iter(world).map(|it| it.0 + Vec2::Y * 0.4);
    all.filter(|turret| turret.distance(ship) < 40.0)
        .min_by(|one, other| one.distance(ship).total_cmp(&other.distance(ship)))
}
