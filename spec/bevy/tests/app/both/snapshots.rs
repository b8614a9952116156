//! Snapshots, saves, replays and rewinding, in an app.

use std::time::Duration;

use gamelang_runtime::{Game, Input, Rewind};

use super::harness::*;

/// Some ticks with input, a message and a spawn. Gives the checksum after them.
fn play(app: &mut App) -> u64 {
    app.game().controls().tap(Input::KEY_SPACE);
    app.frame(2 * TICK);
    app.world_mut()
        .write_message(ToGame::<yard::Event>::all(yard::Serve {}));
    app.frame(3 * TICK);
    app.game().checksum()
}

#[test]
fn a_game_in_an_app_plays_as_it_does_alone() {
    let mut world = World::new();
    world.insert_resource(Weather { wind: 7 });
    let mut game = Game::<Yard>::with_world(world, 1);
    game.controls().tap(Input::KEY_SPACE);
    game.advance(Duration::from_millis(2 * TICK));
    game.raise(yard::Serve {});
    game.advance(Duration::from_millis(3 * TICK));
    assert_eq!(play(&mut app()), game.checksum());
}

#[test]
fn a_restore_keeps_the_apps_own_things_and_plays_on_the_same() {
    let mut app = app_with(GamePlugin::new(1).with_setup(|game| game.keep_resource::<Weather>()));
    app.frame(0);
    let ball = app.ball();
    let snapshot = app.game().snapshot();
    let end = play(&mut app);
    app.world_mut().entity_mut(ball).insert(Name::new("ball"));
    app.insert_resource(Weather { wind: 0 });
    assert_eq!(app.game().restore(&snapshot).went.len(), 1);
    assert_eq!(app.world().get(ball), Some(&Position(Vec2::ZERO)));
    assert!(app.world().entity(ball).contains::<Name>());
    assert_eq!(app.read::<Weather>().wind, 7);
    assert_eq!(play(&mut app), end);
}

#[test]
fn a_restore_spares_the_children_of_an_entity_that_it_takes_away() {
    let mut app = app();
    let old = app.ball();
    let snapshot = app.game().snapshot();
    let new = app.ball();
    let hook = app.world_mut().spawn(ChildOf(new)).add_child(old).id();
    app.game().restore(&snapshot);
    assert!(app.world().get_entity(hook).is_err());
    assert_eq!(app.world().get(old), Some(&Health(3)));
    assert_eq!(app.game().checksum(), snapshot.checksum());
}

#[test]
fn a_save_goes_on_in_another_app() {
    let (mut first, mut second) = (app(), app());
    play(&mut first);
    second.game().load(&first.game().save().unwrap()).unwrap();
    assert_eq!(play(&mut second), play(&mut first));
}

#[test]
fn a_replay_drives_the_ticks_until_it_is_stopped() {
    let mut app = app();
    app.game().start_recording().unwrap();
    let end = play(&mut app);
    let recording = app.game().stop_recording().unwrap();
    app.game().start_replay(recording).unwrap();
    app.add_systems(Update, |game: GameView<Yard>, mut seen: ResMut<Seen>| {
        let state = [game.is_replaying(), game.is_replay_finished()];
        seen.0.push(format!("{} {state:?}", game.tick()));
    });
    app.world_mut()
        .write_message(ToGame::<yard::Event>::all(yard::Serve {}));
    app.frame(3 * TICK);
    app.frame(4 * TICK);
    assert_eq!(app.game().checksum(), end);
    assert_eq!(app.game().replay().unwrap().divergence(), None);
    app.game().stop_replay();
    app.frame(TICK);
    assert_eq!(
        app.seen(),
        ["3 [true, false]", "5 [true, true]", "6 [false, false]"]
    );
}

#[test]
fn a_recording_that_does_not_fit_leaves_the_game_playing() {
    let mut other = Game::<super::annex::Program>::new(1);
    other.start_recording().unwrap();
    let mut app = app();
    assert!(
        app.game()
            .start_replay(other.stop_recording().unwrap())
            .is_err()
    );
    assert_eq!(play(&mut app), play(&mut super::harness::app()));
}

#[test]
fn the_app_can_run_the_ticks_through_a_rewind() {
    let mut app = app();
    let mut rewind = Rewind::<Yard>::new(Duration::from_secs(1));
    let step = move |world: &mut World| {
        let mut game = world.game::<Yard>();
        if game.tick() == 3 && !rewind.is_looping() {
            rewind.start_loop(&mut game);
        }
        rewind.step(&mut game);
    };
    app.configure_sets(FixedUpdate, GameSystems::Tick.run_if(|| false));
    app.add_systems(FixedUpdate, step).frame(5 * TICK + 5);
    let game = app.game();
    assert_eq!(game.tick(), 2);
    assert!((game.alpha() - 0.25).abs() < 1e-5);
}

#[test]
fn what_the_apps_systems_do_is_recorded_and_they_do_not_disturb_the_replay() {
    let meddle = |mut frame: Local<i32>,
                  mut score: ResMut<yard::Score>,
                  mut weather: ResMut<Weather>,
                  mut balls: Query<(Entity, &mut Health)>,
                  mut commands: Commands| {
        *frame += 1;
        (score.points, weather.wind) = (*frame, -*frame);
        for (ball, mut health) in &mut balls {
            health.0 += *frame;
            if health.0 > 20 {
                commands.entity(ball).despawn();
            }
        }
        commands.game::<Yard>(|game| _ = game.spawn(archetypes::Ball {}));
    };
    let mut app = app();
    app.add_systems(FixedUpdate, meddle.before(GameSystems::Tick));
    app.game().start_recording().unwrap();
    (0..10).for_each(|_| app.frame(TICK));
    let end = app.game().checksum();
    let recording = app.game().stop_recording().unwrap();
    for mut app in [app, super::harness::app()] {
        app.game().start_replay(recording.clone()).unwrap();
        (0..5).for_each(|_| app.frame(2 * TICK));
        assert_eq!(app.game().replay().unwrap().divergence(), None);
        assert_eq!(app.game().checksum(), end);
    }
}
