//! The glowing lines, drawn anew in each frame from the game's components.

use std::f32::consts::TAU;

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use gamelang_bevy::prelude::*;
use lander::game::{
    BEAM_REACH, Beam, BeamState, Bullet, Explosion, HULL, Heading, Orb, Planet, Position, Previous,
    Program, Shell, Ship, Tank, Turret,
};

const WHITE: Color = Color::srgb(0.92, 0.97, 1.0);
const CYAN: Color = Color::srgb(0.35, 0.9, 1.0);
const GOLD: Color = Color::srgb(1.0, 0.8, 0.3);
const FLAME: Color = Color::srgb(1.0, 0.45, 0.15);
const RED: Color = Color::srgb(1.0, 0.3, 0.38);
const VIOLET: Color = Color::srgb(0.85, 0.5, 1.0);

pub fn plugin(app: &mut App) {
    let width = |width| GizmoConfig {
        line: GizmoLineConfig { width, ..default() },
        ..default()
    };
    app.insert_gizmo_config(Glow, width(8.0)).add_systems(
        Update,
        (planet, ship, orb, turrets, tanks, bullets, explosions),
    );
}

/// A number from 0 to 1 that looks random, and is the same in a replay.
pub fn scatter(index: i32, salt: i32) -> f32 {
    let angle = f64::from(index) * 12.9898 + f64::from(salt) * 78.233;
    (angle.sin() * 1e4).rem_euclid(1.0) as f32
}

#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
struct Glow;

/// Draws each line twice: wide and faint, and thin and bright.
#[derive(SystemParam)]
struct Pen<'w, 's> {
    core: Gizmos<'w, 's>,
    glow: Gizmos<'w, 's, Glow>,
    view: GameView<'w, 's, Program>,
}

#[derive(QueryData)]
struct Pose {
    position: (&'static Position, &'static Previous<Position>),
    heading: (&'static Heading, &'static Previous<Heading>),
}

impl Pen<'_, '_> {
    /// Where something is, between the last two ticks.
    fn place(&self, pose: PoseItem) -> Isometry2d {
        let (Position(from), Heading(turned)) = (**pose.position.1, **pose.heading.1);
        let alpha = self.view.alpha();
        let rotation = Rot2::radians(turned).slerp(Rot2::radians(pose.heading.0.0), alpha);
        Isometry2d::new(from.lerp(pose.position.0.0, alpha), rotation)
    }

    fn path(&mut self, place: Isometry2d, points: &[Vec2], colour: Color) {
        let points = points.iter().map(|point| place * *point);
        (self.glow).linestrip_2d(points.clone(), colour.with_alpha(colour.alpha() * 0.07));
        self.core.linestrip_2d(points, colour);
    }

    fn arc(&mut self, place: Isometry2d, radius: f32, turns: f32, colour: Color) {
        let point = |step| Vec2::from_angle(step as f32 / 32.0 * turns * TAU) * radius;
        self.path(place, &Vec::from_iter((0..=32).map(point)), colour);
    }

    /// A path that comes back along its mirror image.
    fn symmetric(&mut self, place: Isometry2d, half: &[Vec2], colour: Color) {
        let other = half.iter().rev().map(|it| vec2(-it.x, it.y));
        self.path(
            place,
            &Vec::from_iter(half.iter().copied().chain(other)),
            colour,
        );
    }
}

fn planet(mut pen: Pen, planet: Single<&Planet>) {
    let colour = Color::srgb_from_array(planet.colour.to_array());
    pen.path(Isometry2d::IDENTITY, &planet.surface, colour);
    for dash in -50..50 {
        let place = Isometry2d::from_xy(dash as f32 * 3.0, planet.sky);
        pen.path(place, &[Vec2::ZERO, Vec2::X], VIOLET.with_alpha(0.3));
    }
}

fn ship(mut pen: Pen, ship: Single<(Pose, &Ship, &Beam)>, orb: Query<Pose, With<Orb>>) {
    let (pose, ship, beam) = ship.into_inner();
    let (place, tick) = (pen.place(pose), pen.view.tick());
    let [nose, foot] = [HULL[0], HULL[2]];
    pen.symmetric(
        place,
        &[
            nose,
            vec2(0.45, 0.0),
            foot,
            vec2(0.3, -0.4),
            vec2(0.0, -0.4),
        ],
        WHITE,
    );
    pen.symmetric(
        place,
        &[vec2(0.0, 0.45), vec2(0.16, 0.05), vec2(0.0, -0.05)],
        CYAN,
    );
    if ship.burn > 0.0 {
        let length = ship.burn * (1.5 + scatter(tick, 0));
        pen.symmetric(
            place,
            &[vec2(0.28, -0.5), vec2(0.36, -0.9), vec2(0.0, -0.9 - length)],
            FLAME,
        );
        pen.symmetric(
            place,
            &[vec2(0.14, -0.5), vec2(0.0, -0.6 - length / 2.0)],
            GOLD,
        );
    }
    match (&beam.state, orb.single()) {
        (BeamState::Towing(_), Ok(orb)) => {
            let span = pen.place(orb).translation - place.translation;
            let wave = |step: i32| {
                let along = 0.14 + step as f32 / 40.0 * 0.72;
                span * along + span.perp() * 0.025 * (step as f32 * 0.8 + tick as f32 * 0.5).sin()
            };
            pen.path(
                place.translation.into(),
                &Vec::from_iter((0..=40).map(wave)),
                CYAN,
            );
        }
        (BeamState::Searching(_), _) => {
            for ring in [0, 15, 30] {
                let spread = ((tick + ring) % 45) as f32 / 45.0;
                pen.arc(
                    place,
                    spread * BEAM_REACH,
                    1.0,
                    CYAN.with_alpha(0.7 - spread * 0.6),
                );
            }
        }
        _ => {}
    }
}

fn orb(mut pen: Pen, orb: Single<Pose, With<Orb>>) {
    let at = pen.place(orb.into_inner()).translation;
    pen.arc(at.into(), 0.8, 1.0, VIOLET);
    for (radius, speed) in [(0.55, 0.06), (0.3, -0.11)] {
        let place = Isometry2d::new(at, Rot2::radians(pen.view.tick() as f32 * speed));
        pen.arc(place, radius, 0.7, WHITE);
    }
}

fn turrets(mut pen: Pen, turrets: Query<Pose, With<Turret>>) {
    for pose in &turrets {
        let place = pen.place(pose);
        pen.symmetric(
            place,
            &[vec2(1.25, 0.0), vec2(1.05, 0.4), vec2(0.0, 0.4)],
            RED,
        );
        pen.arc(place * Isometry2d::from_xy(0.0, 0.4), 0.55, 0.5, RED);
        pen.symmetric(place, &[vec2(0.1, 0.95), vec2(0.1, 1.3)], WHITE);
    }
}

fn tanks(mut pen: Pen, tanks: Query<Pose, With<Tank>>) {
    for pose in &tanks {
        let place = pen.place(pose);
        let half = [
            vec2(0.8, 0.0),
            vec2(0.6, 0.35),
            vec2(0.8, 0.55),
            vec2(0.8, 1.25),
            vec2(0.55, 1.5),
        ];
        pen.symmetric(place, &half, GOLD);
        pen.symmetric(place, &[vec2(0.6, 0.35)], GOLD);
        pen.symmetric(
            place,
            &[vec2(0.0, 1.25), vec2(0.22, 0.8), vec2(0.0, 0.6)],
            FLAME,
        );
    }
}

fn bullets(mut pen: Pen, bullets: Query<(Pose, Has<Shell>), With<Bullet>>) {
    for (pose, is_shell) in &bullets {
        let place = pen.place(pose);
        pen.arc(place, 0.13, 1.0, if is_shell { RED } else { WHITE });
    }
}

fn explosions(mut pen: Pen, explosions: Query<(&Position, &Explosion)>) {
    for (&Position(at), explosion) in &explosions {
        let left = 1.0 - explosion.progress;
        let spread = 1.0 - left.powi(3);
        pen.arc(at.into(), spread * 4.0, 1.0, FLAME.with_alpha(left.powi(3)));
        for spark in 0..28 {
            let tip = Vec2::from_angle(scatter(spark, 1) * TAU)
                * (1.5 + 5.0 * scatter(spark, 2))
                * spread;
            let colour = FLAME.mix(&WHITE, scatter(spark, 3) * left).with_alpha(left);
            pen.path(at.into(), &[tip * (1.0 - 0.25 * left), tip], colour);
        }
    }
}
