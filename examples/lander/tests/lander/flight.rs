//! A whole mission.

use lander::Physics;
use lander::game::{App, AppState, Score};

use crate::{fly_until, has_escaped, on_aster};

#[test]
fn the_autopilot_shoots_both_turrets_and_wins_and_no_body_is_left() {
    let mut game = on_aster();
    fly_until(&mut game, has_escaped);
    let score = game.resource::<Score>();
    assert_eq!((score.lives, score.points), (3, 2 * 750 + 3 * 2000));

    fly_until(&mut game, |game| {
        matches!(game.resource::<App>().state, AppState::Menu(_))
    });
    let physics = game.resource::<Physics>();
    assert_eq!((physics.body_count(), physics.joint_count()), (0, 0));
}
