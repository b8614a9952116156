//! Live editing in an app.

use std::fs;
use std::time::{Duration, Instant};

use crate::live::harness::*;

const YARD: &str = include_str!("../../programs/yard.gl");

#[test]
fn a_saved_edit_changes_the_running_app() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.gl");
    fs::write(&path, YARD).unwrap();
    let mut app = app_with(GamePlugin::new(1).with_script(&path));
    app.add_systems(Update, |game: GameView<Yard>, mut seen: ResMut<Seen>| {
        let reload = game.last_reload();
        seen.0
            .extend(reload.map(|it| format!("taken: {}", it.is_taken())));
    });
    app.frame(0);
    let ball = app.ball();
    app.world_mut().entity_mut(ball).insert(Name::new("ball"));

    let edited = YARD.replace("tickRate = 50", "tickRate = 25");
    fs::write(&path, edited.replace("position +=", "position -=")).unwrap();
    let began = Instant::now();
    while app.seen().last().is_none_or(|it| it != "taken: true") {
        assert!(
            began.elapsed() < Duration::from_secs(120),
            "the save was never noticed"
        );
        std::thread::sleep(Duration::from_millis(10));
        app.frame(TICK);
    }
    assert_eq!(app.read::<Time<Fixed>>().timestep().as_millis(), 40);
    let x = |app: &App| app.world().get::<Position>(ball).unwrap().0.x;
    let before = x(&app);
    app.frame(40);
    assert_eq!(x(&app), before - 2.0);
    assert!(app.world().entity(ball).contains::<Name>());

    fs::write(&path, "system broken {").unwrap();
    app.game().reload();
    app.frame(40);
    assert_eq!(app.seen().last().unwrap(), "taken: false");
    assert_eq!(x(&app), before - 4.0);
}
