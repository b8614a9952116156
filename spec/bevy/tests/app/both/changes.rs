//! What Bevy's change detection and transforms make of the program's writes.

use super::harness::*;

type Watched<'w, 's> = Query<'w, 's, (Ref<'static, Position>, Ref<'static, Health>)>;

fn watch(balls: Watched, score: Res<yard::Score>, mut seen: ResMut<Seen>) {
    let mut note = |is_so: bool, what: &str| seen.0.extend(is_so.then(|| what.into()));
    for (position, health) in &balls {
        note(position.is_added(), "added");
        note(position.is_changed(), "position");
        note(health.is_changed(), "health");
    }
    note(score.is_changed(), "score");
}

#[test]
fn each_write_shows_once_wherever_a_system_runs() {
    let places: [fn(&mut App) -> &mut App; 4] = [
        |app| app.add_systems(PreUpdate, watch),
        |app| app.add_systems(FixedUpdate, watch.before(GameSystems::Tick)),
        |app| app.add_systems(FixedUpdate, watch.after(GameSystems::Tick)),
        |app| app.add_systems(Update, watch),
    ];
    for place in places {
        let mut app = app();
        place(&mut app);
        // The second frame is for the systems that come before the tick.
        let after = |app: &mut App, event: yard::Event| {
            app.game().raise(event);
            app.frame(TICK);
            app.frame(TICK);
            let mut seen = app.seen();
            seen.retain(|it| it != "position");
            seen
        };
        let idle = || yard::Note { number: 0 }.into();
        after(&mut app, idle());
        assert_eq!(after(&mut app, yard::Serve {}.into()), ["added", "health"]);
        for _ in 0..2 {
            assert_eq!(after(&mut app, yard::Hit { damage: 1 }.into()), ["health"]);
            assert_eq!(after(&mut app, yard::Share { among: 4 }.into()), ["score"]);
        }
        assert_eq!(after(&mut app, idle()), [""; 0]);
    }
}

#[test]
fn a_column_loop_and_a_restore_mark_their_rows() {
    let mut app = app();
    app.add_systems(Update, watch).ball();
    let before = app.game().snapshot();
    app.frame(TICK);
    app.seen();
    app.frame(TICK);
    assert_eq!(app.seen(), ["position"]);
    app.frame(0);
    assert_eq!(app.seen(), [""; 0]);
    app.game().restore(&before);
    app.frame(0);
    assert_eq!(app.seen()[0], "position");
}

#[test]
fn previous_values_are_components_like_any_other() {
    type Earlier = yard::Previous<Position>;
    let mut app = app();
    app.ball();
    app.frame(TICK);
    app.add_systems(
        Update,
        |moved: Query<&Earlier, Changed<Earlier>>, mut seen: ResMut<Seen>| {
            seen.0.extend(moved.iter().map(|it| it.0.0.x.to_string()));
        },
    );
    [TICK, 0, TICK].into_iter().for_each(|it| app.frame(it));
    assert_eq!(app.seen(), ["1", "2"]);
}

#[test]
fn the_game_leaves_bevys_lists_of_removals_alone() {
    let mut app = app();
    app.add_systems(
        Update,
        |mut gone: RemovedComponents<Health>, mut seen: ResMut<Seen>| {
            seen.0.push(gone.read().count().to_string());
        },
    );
    let mut game = app.game();
    let ball = game.spawn(archetypes::Ball {}).unwrap();
    game.despawn(ball);
    (0..200).for_each(|_| game.step());
    drop(game);
    app.frame(0);
    assert_eq!(app.seen(), ["1"]);
}

#[test]
fn both_sides_write_a_transform_and_bevy_propagates_it() {
    let mut app = app();
    let kite = app.game().spawn(archetypes::Kite {}).unwrap();
    let kite = app.game().entity(kite).unwrap();
    let tail = (Transform::from_xyz(0.0, 0.0, 5.0), ChildOf(kite));
    let tail = app.world_mut().spawn(tail).id();
    app.frame(TICK);
    let mut transform = app.world_mut().get_mut::<Transform>(kite).unwrap();
    transform.translation += Vec3::new(4.0, 10.0, 0.0);
    app.frame(0);
    app.frame(2 * TICK);
    let global = app.world().get::<GlobalTransform>(tail).unwrap();
    assert_eq!(global.translation(), Vec3::new(4.0, 13.0, 5.0));
}
