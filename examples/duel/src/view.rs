//! Draws the game. It keeps nothing from frame to frame, so a rollback needs no care here.

use duel::Duel;
use duel::game::{
    self, Aim, Life, Match, MatchRoundState, MatchState, Owner, Position, Previous, Stance,
};
use gamelang_runtime::bevy_ecs::query::{Has, QueryState};
use macroquad::prelude::*;
use pixels::{Font, Picture};

const FIELD: Vec2 = vec2(game::FIELD.x, game::FIELD.y);
const SPACE: Color = Color::from_hex(0x10142a);
const FAINT: Color = Color::from_hex(0x6c7599);
const TEAMS: [Color; 2] = [Color::from_hex(0x4fd6ff), Color::from_hex(0xff9a4a)];

const SHIP: &str = "
    .####.......
    ..++###.....
    ...++####...
    .+########..
    ++###..#####
    .+########..
    ...++####...
    ..++###.....
    .####.......";

const ROCK: &str = "
    ...####..
    .#######.
    .##+####+
    ########+
    #####+##+
    #######++
    +#+####+.
    .++##+++.
    ..++++...";

type Thing = (
    &'static Position,
    &'static Previous<Position>,
    &'static Owner,
    Option<(&'static Aim, &'static Stance)>,
    Option<&'static Life>,
    Has<game::Shot>,
);

pub struct View {
    things: QueryState<Thing>,
    local: i32,
    font: Font,
    ship: Picture,
    rock: Picture,
}

impl View {
    pub fn new(game: &mut Duel, local: i32) -> Self {
        Self {
            things: game.query(),
            local,
            font: Font::new(1.0),
            ship: picture(SHIP, game::SHIP_RADIUS / 5.0),
            rock: picture(ROCK, game::ROCK_RADIUS / 4.5),
        }
    }

    pub fn draw(&mut self, game: &Duel, notice: Option<&str>, rollbacks: u32) {
        pixels::letterboxed(FIELD, SPACE, || {
            for rock in game::ROCKS.iter() {
                self.rock.draw(vec2(rock.x, rock.y), 1.0, 0.0, FAINT);
            }
            self.draw_things(game);
            self.draw_words(game, notice, rollbacks);
        });
    }

    fn draw_things(&mut self, game: &Duel) {
        for (now, before, owner, ship, life, is_shot) in self.things.iter(game.world()) {
            let at = Vec2::from(before.0.0.lerp(now.0, game.alpha()).to_array());
            let colour = TEAMS[owner.0 as usize];
            if let Some((Aim(way), stance)) = ship {
                if stance.is_busy {
                    let glow = colour.with_alpha(0.2 + 0.8 * stance.charge);
                    draw_poly_lines(at.x, at.y, 32, 18.0 - 9.0 * stance.charge, 0.0, 1.0, glow);
                }
                self.ship.draw(at, 1.0, way.to_angle(), colour);
                if owner.0 == self.local {
                    self.font.write("YOU", at - vec2(0.0, 12.0), 0.67, colour);
                }
            } else if let Some(&Life(ticks)) = life {
                let side = if is_shot { 3.0 } else { 1.5 };
                let colour = colour.with_alpha((ticks as f32 / 12.0).min(1.0));
                draw_rectangle(at.x - side / 2.0, at.y - side / 2.0, side, side, colour);
            }
        }
    }

    fn draw_words(&self, game: &Duel, notice: Option<&str>, rollbacks: u32) {
        let write = |text: &str, across: f32, down: f32, scale: f32, colour: Color| {
            let at = vec2(FIELD.x / 2.0 + across, down);
            self.font.write(text, at, scale, colour);
        };
        let hits = &game.resource::<game::Score>().hits;
        write(&hits[0].to_string(), -16.0, 13.0, 2.0, TEAMS[0]);
        write(&hits[1].to_string(), 16.0, 13.0, 2.0, TEAMS[1]);
        let status = format!("TICK {}   ROLLBACKS {rollbacks}", game.tick());
        write(&status, 0.0, FIELD.y - 6.0, 0.67, FAINT);

        let banner = match &game.resource::<Match>().state {
            MatchState::Won(won) if won.winner == self.local => "YOU WIN!",
            MatchState::Won(_) => "YOU LOSE",
            MatchState::Round(round) if matches!(round.state, MatchRoundState::Ready(_)) => "READY",
            MatchState::Round(_) => "",
        };
        write(notice.unwrap_or(banner), 0.0, 62.0, 1.0, WHITE);
    }
}

/// In greys, to be tinted.
fn picture(grid: &str, pixel: f32) -> Picture {
    let rows: Vec<String> = grid.split_whitespace().map(String::from).collect();
    Picture::new(&rows, pixel, |letter| match letter {
        '#' => Some(WHITE),
        '+' => Some(GRAY),
        _ => None,
    })
}
