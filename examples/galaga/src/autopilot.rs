//! A player that looks at the field and presses keys. It has no other way into the game.

use gamelang_runtime::bevy_ecs::prelude::QueryState;
use gamelang_runtime::{Input, Vec2};

use crate::Galaga;
use crate::game::{
    App, AppState, FIGHTER_SPEED, Look, MISSILE_SPEED, Position, Previous, Sprite, Swarm, WIDTH,
};

/// How far ahead it looks for a collision, in ticks.
const FORESIGHT: u16 = 36;

pub struct Autopilot {
    things: QueryState<(
        &'static Position,
        &'static Previous<Position>,
        &'static Look,
    )>,
}

impl Autopilot {
    pub fn new(game: &mut Galaga) -> Self {
        Self {
            things: game.query(),
        }
    }

    /// Sets the keys for the next tick.
    pub fn play(&mut self, game: &mut Galaga) {
        let (way, fire) = match game.resource::<Swarm>().target {
            Some(fighter) => self.decide(game, fighter),
            None => (0.0, false),
        };
        let is_playing = matches!(game.resource::<App>().state, AppState::Playing(_));
        let tick = game.tick();

        let keys = game.controls();
        keys.set_level(Input::KEY_LEFT, f32::from(way < 0.0));
        keys.set_level(Input::KEY_RIGHT, f32::from(way > 0.0));
        if fire && tick % 8 == 0 {
            keys.tap(Input::KEY_SPACE);
        }
        if !is_playing && tick % 60 == 30 {
            keys.tap(Input::KEY_ENTER);
        }
    }

    /// Which way to steer, from -1 to 1, and whether to fire.
    fn decide(&mut self, game: &Galaga, fighter: Vec2) -> (f32, bool) {
        let dt = 1.0 / game.tick_rate() as f32;
        let things: Vec<Thing> = (self.things.iter(game.world()))
            .filter(|(_, _, look)| !matches!(look.0, Sprite::Fighter | Sprite::Missile))
            .map(|(position, previous, look)| Thing {
                at: position.0,
                step: position.0 - previous.0.0,
                is_enemy: look.0 != Sprite::Bomb,
            })
            .collect();

        // How far aside the nearest enemy will be when a missile reaches it. Ties go by value, so
        // that the order in which the world stores them decides nothing.
        let miss = (things.iter())
            .filter(|thing| thing.is_enemy && (0.0..fighter.y).contains(&thing.at.y))
            .map(|enemy| {
                let ticks = (fighter.y - enemy.at.y) / (MISSILE_SPEED * dt + enemy.step.y).max(1.0);
                (enemy.at.x + enemy.step.x * ticks).clamp(0.0, WIDTH) - fighter.x
            })
            .min_by(|a, b| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b)));
        let wanted = miss
            .filter(|miss| miss.abs() > 8.0)
            .map_or(0.0, f32::signum);

        let danger = |way: f32| {
            let step = way * FIGHTER_SPEED * dt;
            things
                .iter()
                .map(|thing| thing.danger(fighter, step))
                .sum::<u32>()
        };
        let way = [wanted, 0.0, -1.0, 1.0]
            .into_iter()
            .min_by_key(|&way| danger(way));
        (
            way.unwrap_or(wanted),
            miss.is_some_and(|miss| miss.abs() < 24.0),
        )
    }
}

/// An enemy or a bomb.
struct Thing {
    at: Vec2,
    /// How far it went in the last tick.
    step: Vec2,
    is_enemy: bool,
}

impl Thing {
    /// Grows with how soon and how long it would touch a fighter that moves by `step` each tick.
    fn danger(&self, fighter: Vec2, step: f32) -> u32 {
        let reach = if self.is_enemy { 46.0 } else { 26.0 };
        if self.at.y + self.step.y * f32::from(FORESIGHT) < fighter.y - reach {
            return 0;
        }
        let touches = |&ticks: &u16| {
            let ticks = f32::from(ticks);
            let x = (fighter.x + step * ticks).clamp(30.0, WIDTH - 30.0);
            (self.at + self.step * ticks).distance(Vec2::new(x, fighter.y)) < reach
        };
        (1..FORESIGHT)
            .filter(touches)
            .map(|ticks| u32::from(FORESIGHT - ticks))
            .sum()
    }
}
