//! Starting, ticks, `alpha` and pausing.

use std::time::Duration;

use super::harness::*;

#[test]
fn start_up_systems_see_what_the_apps_own_have_inserted() {
    assert_eq!(app().read::<yard::Start>().wind, 7);
}

#[test]
fn the_program_sets_the_fixed_timestep() {
    let mut app = app();
    assert_eq!(app.read::<Time<Fixed>>().timestep().as_millis(), 20);
    for (length, tick) in [(19, 0), (1, 1), (3 * TICK, 4), (0, 4)] {
        app.frame(length);
        assert_eq!(app.game().tick(), tick);
    }
}

#[test]
fn render_systems_run_in_each_frame_with_its_alpha() {
    let mut app = app();
    app.ball();
    [25, 5, 15].into_iter().for_each(|it| app.frame(it));
    let drawn = [(0.25, 0.25), (0.5, 0.5), (1.25, 0.25)];
    assert_eq!(app.read::<Canvas>().0.len(), 3);
    for ((at, alpha), (x, expected)) in app.read::<Canvas>().0.iter().zip(drawn) {
        assert!((at.x - x).abs() < 1e-5 && (alpha - expected).abs() < 1e-5);
    }
}

#[test]
fn a_paused_game_is_drawn_standing_still() {
    let mut app = app();
    app.configure_sets(FixedUpdate, GameSystems::Tick.run_if(unpaused));
    app.ball();
    app.frame(TICK);
    app.insert_resource(Paused)
        .insert_resource(Canvas::default());
    [25, 5, 15].into_iter().for_each(|it| app.frame(it));
    assert_eq!(app.read::<Canvas>().0, [(Vec2::X, 1.0); 3]);
    app.world_mut().remove_resource::<Paused>();
    app.frame(TICK);
    assert_eq!(app.game().tick(), 2);
}

#[test]
fn the_game_keeps_its_rate_under_another_timestep() {
    let mut app = app();
    let step = Duration::from_millis(8);
    app.insert_resource(Time::<Fixed>::from_duration(step));
    (0..10).for_each(|_| app.frame(101));
    assert_eq!(app.read::<Time<Fixed>>().timestep(), step);
    let game = app.game();
    assert_eq!(game.tick(), 50);
    assert!((game.alpha() - 0.5).abs() < 1e-5);
}

#[test]
fn systems_run_on_either_side_of_each_tick() {
    let note = |side: &'static str| {
        move |game: GameView<Yard>, mut seen: ResMut<Seen>| {
            seen.0.push(format!("{side} {}", game.tick()));
        }
    };
    let mut app = app();
    app.add_systems(FixedUpdate, note("after").after(GameSystems::Tick));
    app.add_systems(FixedUpdate, note("before").before(GameSystems::Tick));
    app.frame(2 * TICK);
    assert_eq!(app.seen(), ["before 0", "after 1", "before 1", "after 2"]);
}

#[test]
fn work_from_before_the_start_follows_the_setup() {
    let mut app = app_with(GamePlugin::new(1).with_setup(|game| {
        game.resource_mut::<yard::Score>().points = game.resource::<yard::Start>().wind;
    }));
    app.add_systems(PreStartup, |mut commands: Commands| {
        commands.game::<Yard>(|game| game.resource_mut::<yard::Score>().points *= 2);
    });
    app.frame(0);
    assert_eq!(app.read::<yard::Score>().points, 14);
}
