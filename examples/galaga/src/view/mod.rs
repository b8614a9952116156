//! Draws the game, straight from the world that its systems write. Nothing here changes it.

mod art;
mod effects;
mod palette;
mod scene;
mod screens;

use galaga::Galaga;
use galaga::game::{App, AppState, HEIGHT, Program, Score, WIDTH};
use gamelang_macroquad::ReloadOverlay;
use gamelang_runtime::Replay;
use macroquad::prelude::*;
use pixels::{Font, letterboxed};

use self::art::Art;
use self::palette::PIXEL;
use self::scene::Scene;
use self::screens::Screens;

const FIELD: Vec2 = vec2(WIDTH, HEIGHT);
const SPACE: Color = Color::from_hex(0x05061a);
const NOTICE_SECONDS: f64 = 1.5;

pub struct View {
    art: Art,
    font: Font,
    scene: Scene,
    /// The game's time at the last frame.
    seconds: f64,
    star_distance: f32,
    star_speed: f32,
    /// A few words, and the real time at which they go.
    notice: (&'static str, f64),
    reloads: ReloadOverlay,
}

impl View {
    pub fn new(game: &mut Galaga) -> Self {
        let (art, font, scene) = (Art::new(), Font::new(PIXEL), Scene::new(game));
        Self {
            art,
            font,
            scene,
            seconds: 0.0,
            star_distance: 0.0,
            star_speed: 0.0,
            notice: ("", 0.0),
            reloads: ReloadOverlay::default(),
        }
    }

    /// Shows a few words for a moment.
    pub fn announce(&mut self, notice: &'static str) {
        self.notice = (notice, get_time() + NOTICE_SECONDS);
    }

    pub fn draw(&mut self, game: &Galaga) {
        let (notice, until) = self.notice;
        self.draw_under(game, |screens| {
            if get_time() < until {
                screens.notice(notice);
            }
        });
    }

    pub fn draw_replay(&mut self, replay: &Replay<Program>) {
        self.draw_under(replay.game(), |screens| screens.replay(replay));
    }

    fn draw_under(&mut self, game: &Galaga, overlay: impl Fn(&Screens<'_>)) {
        let state = &game.resource::<App>().state;
        let now = (f64::from(game.tick()) + f64::from(game.alpha())) / f64::from(game.tick_rate());
        self.fly(state, (now - self.seconds).clamp(0.0, 0.2) as f32);
        self.seconds = now;

        let (seconds, score) = (now as f32, game.resource::<Score>());
        let screens = Screens {
            art: &self.art,
            font: &self.font,
            score,
            seconds,
        };
        letterboxed(FIELD, SPACE, || {
            effects::stars(self.star_distance, self.star_speed, seconds);
            self.scene.draw(game, &self.art, &self.font);
            match state {
                AppState::Title(_) => screens.title(),
                AppState::Playing(playing) => {
                    screens.fleet();
                    if !playing.in_battle {
                        screens.ready();
                    }
                }
                AppState::Paused(_) => {
                    screens.fleet();
                    screens.paused();
                }
                AppState::GameOver(_) => screens.game_over(),
            }
            screens.scores();
            overlay(&screens);
        });
        self.reloads.draw(game.last_reload());
    }

    /// The stars rush by between waves, and stand still in a pause.
    fn fly(&mut self, state: &AppState, elapsed: f32) {
        let goal = match state {
            AppState::Playing(playing) if playing.in_battle => 130.0,
            AppState::Playing(_) => 1400.0,
            AppState::Paused(_) => return,
            AppState::Title(_) | AppState::GameOver(_) => 50.0,
        };
        self.star_speed += (goal - self.star_speed) * 3.0 * elapsed;
        self.star_distance += self.star_speed * elapsed;
    }
}
