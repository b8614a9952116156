//! Tests of the real game, from where its host stands.

mod flight;
mod freezing;
mod planets;

use lander::game::{App, AppPlayingState, AppState};
use lander::{Autopilot, Lander};

/// A game on its first planet.
fn on_aster() -> Lander {
    let mut game = lander::new_game();
    game.spawn_by_name("Aster", &[]).unwrap();
    game
}

/// Lets the autopilot play one tick.
fn fly(game: &mut Lander) {
    Autopilot::decide(game.world()).press(game.controls());
    game.step();
    assert_eq!(game.faults(), []);
}

#[track_caller]
fn fly_until(game: &mut Lander, is_there: impl Fn(&Lander) -> bool) {
    while !is_there(game) {
        assert!(game.tick() < 3000, "the autopilot never got there");
        fly(game);
    }
}

fn has_escaped(game: &Lander) -> bool {
    matches!(&game.resource::<App>().state,
        AppState::Playing(playing) if matches!(playing.state, AppPlayingState::Escaped(_)))
}
