//! The HUD, and the words of each screen.

use galaga::game::{BEE, BOSS, BUTTERFLY, EXTRA_LIFE_EVERY, Program, Score, Sprite};
use gamelang_runtime::Replay;
use macroquad::prelude::*;
use pixels::Font;

use super::art::Art;
use super::palette::{AQUA, HONEY, PAPER, SCARLET, STEEL};
use super::{FIELD, effects};

pub struct Screens<'a> {
    pub art: &'a Art,
    pub font: &'a Font,
    pub score: &'a Score,
    pub seconds: f32,
}

impl Screens<'_> {
    /// The top of the HUD.
    pub fn scores(&self) {
        let Score {
            points, best, wave, ..
        } = self.score;
        let columns = [
            (90.0, "SCORE", format!("{points:06}")),
            (FIELD.x / 2.0, "HIGH SCORE", format!("{best:06}")),
            (FIELD.x - 90.0, "WAVE", format!("{wave:02}")),
        ];
        for (x, label, value) in columns {
            self.font.write(label, vec2(x, 26.0), 1.0, SCARLET);
            self.font.write(&value, vec2(x, 56.0), 1.0, PAPER);
        }
    }

    /// The bottom of the HUD: a fighter for each life, and pennants that add up to the wave.
    pub fn fleet(&self) {
        let y = FIELD.y - 28.0;
        for life in 0..self.score.lives.min(8) {
            let at = vec2(32.0 + 38.0 * life as f32, y);
            self.art.of(Sprite::Fighter)[0].draw(at, 2.0 / 3.0, 0.0, WHITE);
        }
        let fives = (0..self.score.wave / 5).map(|_| &self.art.pennant[1]);
        let ones = (0..self.score.wave % 5).map(|_| &self.art.pennant[0]);
        for (index, pennant) in fives.chain(ones).take(14).enumerate() {
            pennant.draw(
                vec2(FIELD.x - 28.0 - 24.0 * index as f32, y),
                1.0,
                0.0,
                WHITE,
            );
        }
    }

    pub fn title(&self) {
        effects::logo(
            self.font,
            "GALAGA",
            vec2(FIELD.x / 2.0, 220.0),
            self.seconds,
        );
        self.line("WRITTEN IN GAMELANG", 315.0, 1.0, AQUA);

        self.font.write("AT HOME", vec2(340.0, 400.0), 0.8, STEEL);
        self.font.write("DIVING", vec2(490.0, 400.0), 0.8, STEEL);
        for (breed, y) in [(BEE, 450.0), (BUTTERFLY, 510.0), (BOSS, 570.0)] {
            let frame = &self.art.of(breed.sprite)[(self.seconds * 2.5) as usize % 2];
            frame.draw(vec2(215.0, y), 1.0, 0.0, WHITE);
            self.font
                .write(&format!("{:3}", breed.points), vec2(340.0, y), 1.0, PAPER);
            self.font.write(
                &format!("{:3}", breed.points * 2),
                vec2(490.0, y),
                1.0,
                HONEY,
            );
        }
        self.line(
            &format!("A NEW FIGHTER EVERY {EXTRA_LIFE_EVERY}"),
            635.0,
            0.8,
            STEEL,
        );

        self.prompt("PRESS ENTER", 740.0);
        self.line("< > STEER   SPACE FIRE   P PAUSE", 870.0, 1.0, STEEL);
    }

    pub fn ready(&self) {
        self.line(&format!("WAVE {}", self.score.wave), 440.0, 2.0, AQUA);
        self.line("GET READY", 505.0, 1.0, PAPER);
    }

    pub fn paused(&self) {
        draw_rectangle(0.0, 0.0, FIELD.x, FIELD.y, BLACK.with_alpha(0.65));
        self.line("PAUSED", 440.0, 2.0, HONEY);
        self.line("P RESUME   Q GIVE UP", 505.0, 1.0, PAPER);
    }

    pub fn game_over(&self) {
        let &Score {
            points,
            best,
            kills,
            shots,
            ..
        } = self.score;
        self.line("GAME OVER", 290.0, 3.0, SCARLET);
        if points == best && points > 0 {
            self.line("A NEW HIGH SCORE", 375.0, 1.0, HONEY);
        }
        let results = [
            ("SCORE", points),
            ("SHOTS FIRED", shots),
            ("ENEMIES DOWN", kills),
        ];
        for (row, (label, value)) in results.into_iter().enumerate() {
            self.line(
                &format!("{label:14}{value:7}"),
                470.0 + 48.0 * row as f32,
                1.0,
                PAPER,
            );
        }
        self.prompt("PRESS ENTER", 740.0);
    }

    pub fn notice(&self, text: &str) {
        self.line(text, 96.0, 1.0, HONEY);
    }

    /// How far a replay has come, and the keys that move it.
    pub fn replay(&self, replay: &Replay<Program>) {
        let (first, last) = (
            replay.recording().first_tick(),
            replay.recording().last_tick(),
        );
        let tick = replay.game().tick();
        let progress = (tick as f32 - first as f32) / (last as f32 - first as f32).max(1.0);
        draw_rectangle(0.0, 0.0, FIELD.x * progress, 6.0, AQUA);
        self.line(&format!("REPLAY {tick} OF {last}"), 92.0, 0.8, AQUA);
        self.line(
            "SPACE PAUSE   < > SEEK   , . STEP",
            FIELD.y - 64.0,
            2.0 / 3.0,
            STEEL,
        );
        if let Some(divergence) = replay.divergence() {
            self.line(
                &format!("DIVERGED AT {}", divergence.tick),
                122.0,
                0.8,
                SCARLET,
            );
        }
    }

    fn prompt(&self, text: &str, y: f32) {
        if self.seconds.fract() < 0.7 {
            self.line(text, y, 4.0 / 3.0, HONEY);
        }
    }

    fn line(&self, text: &str, y: f32, scale: f32, colour: Color) {
        self.font.write(text, vec2(FIELD.x / 2.0, y), scale, colour);
    }
}
