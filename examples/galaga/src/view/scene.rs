//! Everything that is on the field, drawn between its last two ticks.

use galaga::Galaga;
use galaga::game::{
    Brain, BrainState, Explosion, Heading, Look, Pilot, PilotFlyingState, PilotState, Position,
    Previous, Sprite, Swarm,
};
use gamelang_runtime::bevy_ecs::prelude::QueryState;
use macroquad::prelude::*;
use pixels::Font;

use super::art::Art;
use super::effects;
use super::palette::{AQUA, HONEY, PIXEL, dot};

/// A component's value now and a tick ago.
type Moving<T> = (&'static T, &'static Previous<T>);

type Body = (
    &'static Look,
    Moving<Position>,
    Option<Moving<Heading>>,
    Option<&'static Brain>,
    Option<&'static Pilot>,
);

pub struct Scene {
    bodies: QueryState<Body>,
    explosions: QueryState<(&'static Explosion, &'static Position)>,
}

impl Scene {
    pub fn new(game: &mut Galaga) -> Self {
        Self {
            bodies: game.query(),
            explosions: game.query(),
        }
    }

    pub fn draw(&mut self, game: &Galaga, art: &Art, font: &Font) {
        let (alpha, clock) = (game.alpha(), game.resource::<Swarm>().clock);

        let mut bodies: Vec<_> = self.bodies.iter(game.world()).collect();
        bodies.sort_by_key(|&(look, _, _, brain, _)| (look.0 == Sprite::Bomb, !is_at_rest(brain)));
        for (look, (position, previous), heading, brain, pilot) in bodies {
            let at = point(&previous.0).lerp(point(position), alpha);
            match pilot.map(|pilot| &pilot.state) {
                Some(PilotState::Wrecked(_)) => continue,
                Some(PilotState::Flying(flying)) => {
                    if let PilotFlyingState::Shielded(_) = flying.state {
                        shield(at, clock);
                    }
                }
                None => {}
            }
            let rotation = heading.map_or(0.0, |(now, before)| before.0.0.lerp(now.0, alpha));
            let frames_a_second = if is_at_rest(brain) { 2.5 } else { 12.0 };
            art.of(look.0)[(clock * frames_a_second) as usize % 2].draw(at, 1.0, rotation, WHITE);
        }

        for (explosion, position) in self.explosions.iter(game.world()) {
            let &Explosion {
                sprite,
                points,
                duration,
                progress,
            } = explosion;
            effects::explosion(
                &art.of(sprite)[0],
                point(position),
                90.0 * duration,
                progress,
            );
            if points >= 100 && progress > 0.25 {
                let at = point(position) - vec2(0.0, 20.0 * progress);
                font.write(
                    &points.to_string(),
                    at,
                    0.8,
                    if points >= 300 { HONEY } else { AQUA },
                );
            }
        }
    }
}

fn is_at_rest(brain: Option<&Brain>) -> bool {
    brain.is_some_and(|brain| matches!(brain.state, BrainState::Formation(_)))
}

fn shield(centre: Vec2, clock: f32) {
    for spark in 0..24 {
        let angle = spark as f32 * std::f32::consts::TAU / 24.0;
        let glow = 0.55 + 0.45 * (angle * 2.0 - clock * 12.0).sin();
        dot(
            centre + Vec2::from_angle(angle) * 38.0,
            PIXEL,
            AQUA.with_alpha(glow),
        );
    }
}

/// macroquad has its own version of glam.
fn point(position: &Position) -> Vec2 {
    vec2(position.0.x, position.0.y)
}
