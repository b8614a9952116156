//! The fastest that safe bevy can be: whole columns, no marking of changes, and no `Schedule`.

use bevy_ecs::prelude::*;

use super::rules::{self, Damage, Data, Frame, Glyph, Health, Kind, Position, Velocity};
use crate::simulation::Bevy;

#[derive(Component)]
struct Part<T: Send + Sync + 'static>(T);

#[derive(Resource)]
pub struct Screen(pub Frame);

const DENSE: &str = "all are in tables";

pub fn new(count: usize) -> Bevy {
    let mut world = World::new();
    world.insert_resource(Screen(rules::blank_frame()));
    for ((position, velocity, data), fighter) in rules::roster(count) {
        let mover = (Part(position), Part(velocity), Part(data));
        match fighter {
            Some((kind, health, damage, sprite)) => {
                world.spawn((mover, Part(kind), Part(health), Part(damage), Part(sprite)))
            }
            None => world.spawn(mover),
        };
    }
    let moving = Bevy::new(world).with(travel).with(churn).with(steer);
    moving.with(live).with(hurt).with(dress).with(draw)
}

fn travel(mut query: Query<(&mut Part<Position>, &Part<Velocity>)>) {
    for (mut positions, velocities) in query.contiguous_iter_mut().expect(DENSE) {
        let rows = (positions.bypass_change_detection().iter_mut()).zip(velocities);
        rows.for_each(|(position, velocity)| rules::travel(&mut position.0, &velocity.0));
    }
}

fn churn(mut query: Query<&mut Part<Data>>) {
    for mut data in query.contiguous_iter_mut().expect(DENSE) {
        (data.bypass_change_detection().iter_mut()).for_each(|data| rules::churn(&mut data.0));
    }
}

fn steer(mut query: Query<(&Part<Position>, &mut Part<Velocity>, &mut Part<Data>)>) {
    for (positions, mut velocities, mut data) in query.contiguous_iter_mut().expect(DENSE) {
        let rows = positions.iter().zip(velocities.bypass_change_detection());
        for ((position, velocity), data) in rows.zip(data.bypass_change_detection()) {
            rules::steer(&position.0, &mut velocity.0, &mut data.0);
        }
    }
}

fn live(mut query: Query<&mut Part<Health>>) {
    for mut healths in query.contiguous_iter_mut().expect(DENSE) {
        (healths.bypass_change_detection().iter_mut()).for_each(|it| rules::live(&mut it.0));
    }
}

fn hurt(mut query: Query<(&mut Part<Health>, &Part<Damage>)>) {
    for (mut healths, damages) in query.contiguous_iter_mut().expect(DENSE) {
        let rows = healths.bypass_change_detection().iter_mut().zip(damages);
        rows.for_each(|(health, damage)| rules::hurt(&mut health.0, &damage.0));
    }
}

fn dress(mut query: Query<(&mut Part<Glyph>, &Part<Kind>, &Part<Health>)>) {
    for (mut sprites, kinds, healths) in query.contiguous_iter_mut().expect(DENSE) {
        let rows = sprites.bypass_change_detection().iter_mut().zip(kinds);
        for ((sprite, kind), health) in rows.zip(healths) {
            rules::dress(&mut sprite.0, &kind.0, &health.0);
        }
    }
}

fn draw(query: Query<(&Part<Position>, &Part<Glyph>)>, screen: ResMut<Screen>) {
    let frame = &mut screen.into_inner().0;
    for (positions, sprites) in query.contiguous_iter().expect(DENSE) {
        let rows = positions.iter().zip(sprites);
        rows.for_each(|(position, sprite)| rules::draw(frame, &position.0, &sprite.0));
    }
}
