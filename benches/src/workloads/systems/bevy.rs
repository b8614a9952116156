//! `programs/systems.gl` as a chain of bevy systems.

use std::f32::consts::TAU;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use gamelang_runtime::vec2;

use crate::simulation::{DT, Position, Simulation, Velocity};

macro_rules! wrappers {
    ($type:ty: $($name:ident),*) => {$(
        #[derive(Component)]
        pub struct $name(pub $type);
    )*};
}

wrappers!(f32: Angle, Spin, Health, Shield, Energy, Heat, Opacity);
wrappers!(i32: Cooldown, Ammo, Age);

#[derive(Component)]
struct Debris;

#[derive(Resource, Default)]
struct Weather {
    tick: i32,
    wind: f32,
    daylight: f32,
}

#[derive(Resource, Default)]
pub struct Score {
    pub points: i32,
    pub shots: i32,
    pub best: i32,
}

#[derive(Resource, Default)]
struct Alarm {
    ticks: i32,
    wounded: i32,
}

pub struct Scheduled {
    pub world: World,
    schedule: Schedule,
}

impl Scheduled {
    pub fn new() -> Self {
        let mut world = World::new();
        world.init_resource::<Weather>();
        world.init_resource::<Score>();
        world.init_resource::<Alarm>();
        for n in 0..20 {
            let x = n as f32;
            let placed = || (Position(vec2(30.0 * x, 20.0 * x)), Angle(0.0));
            let hull = (Health(50.0 + x), Shield(x), Energy(x));
            world.spawn((placed(), Velocity(vec2(x, 20.0)), hull));
            let gun = (Heat(0.0), Cooldown(n), Ammo(10));
            world.spawn((placed(), Spin(1.0), Health(100.0), Energy(x), gun));
            let fading = (Debris, Age(n), Opacity(1.0));
            world.spawn((placed(), Velocity(vec2(-x, 0.0)), Spin(x), fading));
        }
        let motion = (fall, blow, thrust, drag, travel, bounce, confine).chain();
        let upkeep = (charge, shelter, leak, scrape, heal, revive, triage).chain();
        let guns = (wait, fire, resupply, cool, scorch).chain();
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new());
        let first = (gust, dawn, calm, motion, turn, bank, unwind).chain();
        schedule.add_systems((first, upkeep, guns, grow, dim, alert, reward, record).chain());
        Self { world, schedule }
    }
}

impl Simulation for Scheduled {
    fn step(&mut self) {
        self.schedule.run(&mut self.world);
    }
}

fn gust(mut weather: ResMut<Weather>) {
    weather.tick += 1;
    weather.wind = (weather.tick % 200 - 100) as f32;
}

fn dawn(mut weather: ResMut<Weather>) {
    weather.daylight = ((weather.tick % 600) as f32 / 300.0).min(1.0);
}

fn calm(mut alarm: ResMut<Alarm>) {
    alarm.ticks = (alarm.ticks - 1).max(0);
    alarm.wounded = 0;
}

fn fall(mut query: Query<&mut Velocity, With<Debris>>) {
    for mut velocity in &mut query {
        velocity.0.y += 98.0 * DT;
    }
}

fn blow(mut query: Query<&mut Velocity>, weather: Res<Weather>) {
    for mut velocity in &mut query {
        velocity.0.x += weather.wind * DT;
    }
}

fn thrust(mut query: Query<(&mut Velocity, &mut Energy)>) {
    for (mut velocity, mut energy) in &mut query {
        if energy.0 > 10.0 {
            velocity.0.y -= 5.0;
            energy.0 -= 1.0;
        }
    }
}

fn drag(mut query: Query<&mut Velocity>) {
    for mut velocity in &mut query {
        velocity.0 *= 0.99;
    }
}

fn travel(mut query: Query<(&mut Position, &Velocity)>) {
    for (mut position, velocity) in &mut query {
        position.0 += velocity.0 * DT;
    }
}

fn bounce(mut query: Query<(&Position, &mut Velocity)>) {
    for (position, mut velocity) in &mut query {
        if position.0.y > 480.0 && velocity.0.y > 0.0 || position.0.y < 0.0 && velocity.0.y < 0.0 {
            velocity.0.y = -velocity.0.y;
        }
    }
}

fn confine(mut query: Query<&mut Position, With<Velocity>>) {
    for mut position in &mut query {
        position.0.x = position.0.x.clamp(0.0, 640.0);
    }
}

fn turn(mut query: Query<(&mut Angle, &Spin)>) {
    for (mut angle, spin) in &mut query {
        angle.0 += spin.0 * DT;
    }
}

fn bank(mut query: Query<(&mut Angle, &Velocity), Without<Spin>>) {
    for (mut angle, velocity) in &mut query {
        angle.0 = velocity.0.x * 0.01;
    }
}

fn unwind(mut query: Query<&mut Angle>) {
    for mut angle in &mut query {
        if angle.0 > TAU {
            angle.0 -= TAU;
        }
    }
}

fn charge(mut query: Query<&mut Energy>, weather: Res<Weather>) {
    for mut energy in &mut query {
        energy.0 = (energy.0 + weather.daylight).min(100.0);
    }
}

fn shelter(mut query: Query<(&mut Shield, &mut Energy)>) {
    for (mut shield, mut energy) in &mut query {
        if shield.0 < 50.0 && energy.0 > 5.0 {
            shield.0 += 1.0;
            energy.0 -= 0.5;
        }
    }
}

fn leak(mut query: Query<&mut Shield>) {
    for mut shield in &mut query {
        shield.0 = (shield.0 - 6.0 * DT).max(0.0);
    }
}

fn scrape(mut query: Query<(&mut Health, &Position)>) {
    for (mut health, position) in &mut query {
        if position.0.y > 300.0 {
            health.0 -= 0.25;
        }
    }
}

fn heal(mut query: Query<&mut Health>) {
    for mut health in &mut query {
        health.0 = (health.0 + 3.0 * DT).min(100.0);
    }
}

fn revive(mut query: Query<&mut Health>) {
    for mut health in &mut query {
        if health.0 <= 0.0 {
            health.0 = 100.0;
        }
    }
}

fn triage(query: Query<&Health>, mut alarm: ResMut<Alarm>) {
    alarm.wounded += query.iter().filter(|health| health.0 < 60.0).count() as i32;
}

fn wait(mut query: Query<&mut Cooldown>) {
    for mut cooldown in &mut query {
        if cooldown.0 > 0 {
            cooldown.0 -= 1;
        }
    }
}

fn fire(mut query: Query<(&mut Cooldown, &mut Ammo, &mut Heat)>, mut score: ResMut<Score>) {
    for (mut cooldown, mut ammo, mut heat) in &mut query {
        if cooldown.0 == 0 && ammo.0 > 0 {
            cooldown.0 = 12;
            ammo.0 -= 1;
            heat.0 += 8.0;
            score.shots += 1;
        }
    }
}

fn resupply(mut query: Query<(&mut Ammo, &mut Energy)>) {
    for (mut ammo, mut energy) in &mut query {
        if ammo.0 == 0 && energy.0 > 20.0 {
            ammo.0 = 10;
            energy.0 -= 20.0;
        }
    }
}

fn cool(mut query: Query<&mut Heat>) {
    for mut heat in &mut query {
        heat.0 = (heat.0 - 20.0 * DT).max(0.0);
    }
}

fn scorch(mut query: Query<(&mut Health, &Heat)>) {
    for (mut health, heat) in &mut query {
        if heat.0 > 30.0 {
            health.0 -= heat.0 * DT;
        }
    }
}

fn grow(mut query: Query<&mut Age>) {
    for mut age in &mut query {
        age.0 = (age.0 + 1) % 240;
    }
}

fn dim(mut query: Query<(&mut Opacity, &Age)>) {
    for (mut opacity, age) in &mut query {
        opacity.0 = 1.0 - age.0 as f32 / 240.0;
    }
}

fn alert(mut alarm: ResMut<Alarm>) {
    if alarm.wounded > 5 {
        alarm.ticks = 120;
    }
}

fn reward(mut score: ResMut<Score>, alarm: Res<Alarm>) {
    score.points += if alarm.ticks > 0 { 2 } else { 1 };
}

fn record(mut score: ResMut<Score>) {
    score.best = score.best.max(score.points - score.shots);
}
