//! Each kind of edit that a running game takes.

use gamelang_runtime::bevy_ecs::{self, prelude::*};
use gamelang_runtime::{Input, Replay};

use super::Session;
use super::pond::{Event, Mood, MoodState, Position, Splash, Weather, WeatherState};

#[test]
fn a_constant_and_a_body() {
    let mut pond = Session::new();
    assert!(pond.edit(&[("SPEED = 60", "SPEED = 600")]).is_empty());
    pond.step();
    assert_eq!((pond.tick(), pond.x()), (2, 11));
    pond.edit(&[("x += SPEED", "x -= 2 * SPEED")]);
    pond.step();
    assert_eq!(pond.x(), -9);
    assert_eq!(
        pond.last_reload().map(|it| (it.number, it.tick)),
        Some((2, 2))
    );
}

#[test]
fn a_comment_changes_nothing() {
    #[derive(Component)]
    struct Sprite;

    let mut pond = Session::new();
    let (frog, checksum) = (pond.frog, pond.checksum());
    let entity = pond.entity(frog).unwrap();
    pond.world_mut().entity_mut(entity).insert(Sprite);
    pond.edit(&[("", "// Ribbit.")]);
    assert_eq!(
        (pond.checksum(), pond.entity(frog)),
        (checksum, Some(entity))
    );
    assert!(pond.world().entity(entity).contains::<Sprite>());
    assert_eq!(pond.previous::<Position>(frog).unwrap().0.x, 0.0);
}

#[test]
fn a_binding() {
    let mut pond = Session::new();
    pond.controls().tap(Input::KEY_G);
    pond.edit(&[("KEY_F", "KEY_G")]);
    assert_eq!(pond.next_points(), 6);
    pond.controls().tap(Input::KEY_F);
    assert_eq!(pond.next_points(), 6);
}

#[test]
fn the_players_own_binding_stays() {
    let mut pond = Session::new();
    pond.controls().rebind("feed", 0, 0, Input::KEY_H).unwrap();
    pond.edit(&[("event feed", "button dive = KEY_D\nevent feed")]);
    pond.controls().tap(Input::KEY_H);
    assert_eq!(pond.next_points(), 6);
    let notices = pond.edit(&[("KEY_D", "KEY_H")]);
    assert!(
        notices[0].starts_with("the changed bindings are back"),
        "{notices:?}"
    );
}

#[test]
fn a_new_system_event_and_handler() {
    let mut pond = Session::new();
    pond.raise(Splash { size: 1 });
    pond.edit(&[
        (
            "event Splash(size",
            "event Croak(loudness: Int)\nevent Splash(size",
        ),
        (
            "",
            "system sing { raise Croak(10) }\non Croak { Score.points += croak.loudness }",
        ),
    ]);
    assert_eq!(pond.next_points(), 15);
    let events: Vec<_> = pond.events().iter().map(|it| it.event.clone()).collect();
    assert_eq!(events, [Event::Splash(Splash { size: 1 })]);
}

#[test]
fn a_new_component_resource_and_machine() {
    let mut pond = Session::new();
    pond.edit(&[
        (
            "@previous",
            "component Wet(Int)\nresource Tide { height: Int = 7 }\n@previous",
        ),
        (
            "",
            "entity system soak(Position, !Wet) { add Wet(Tide.height) }",
        ),
        ("", "entity system drip(Wet) { Score.points += wet }"),
        (
            "",
            "machine Clock { default state Noon { enter { Score.points += 1000 } } }",
        ),
    ]);
    assert_eq!((pond.next_points(), pond.x()), (1012, 2));
}

#[test]
fn a_new_field_takes_its_default() {
    let mut pond = Session::new();
    let notices = pond.edit(&[
        ("{ hops: Int", "{ luck: Int = 20 + 2, hops: Int"),
        (
            "",
            "entity system count(Stats) { Score.points = 10 * stats.luck + stats.hops }",
        ),
    ]);
    assert_eq!((pond.next_points(), notices), (222, Vec::new()));
}

#[test]
fn a_new_state_shows_to_the_host_as_the_default_one() {
    let mut pond = Session::new();
    pond.edit(&[(
        "default state Sunny {",
        "state Snowy { update { Score.points += 1 } }\ndefault state Sunny { after 1 ticks -> Snowy,",
    )]);
    pond.step();
    // Looking at the world must not be taken for putting the machine back.
    pond.world_mut();
    assert_eq!([pond.next_points(), pond.next_points()], [6, 7]);
    assert!(matches!(
        pond.resource::<Weather>().state,
        WeatherState::Sunny(_)
    ));
}

#[test]
fn an_entity_whose_state_is_gone_goes_to_the_default_one() {
    let mut pond = Session::new();
    pond.raise(Splash { size: 1 });
    pond.step();
    let is_calm = |pond: &Session| {
        matches!(
            pond.get::<Mood>(pond.frog).unwrap().state,
            MoodState::Calm(_)
        )
    };
    assert!(!is_calm(&pond));
    let notices = pond.edit(&[("Startled", "Scared")]);
    assert!(is_calm(&pond));
    assert!(
        notices.len() == 1 && notices[0].contains("Startled"),
        "{notices:?}"
    );
}

#[test]
fn a_renamed_state_keeps_its_entities() {
    let mut pond = Session::new();
    pond.raise(Splash { size: 1 });
    pond.step();
    let notices = pond.edit(&[
        ("Startled", "Scared"),
        ("state Scared", "@was(\"Startled\") state Scared"),
        (
            "",
            "entity system count(Mood.Scared) { Score.points = scared.fright }",
        ),
    ]);
    assert_eq!((pond.next_points(), notices), (3, Vec::new()));
}

#[test]
fn what_an_edit_added_another_may_take_away() {
    let mut pond = Session::new();
    let checksum = pond.checksum();
    pond.edit(&[("{ hops", "{ luck: Int = 4, hops")]);
    let notices = pond.edit(&[("luck: Int = 4, ", "")]);
    assert_eq!(notices, ["`Stats.luck`: it is no longer declared"]);
    assert_eq!(pond.checksum(), checksum);
}

#[test]
fn the_tick_rate() {
    let mut pond = Session::new();
    pond.edit(&[("", "settings { tickRate = 20 }")]);
    assert_eq!(pond.advance(std::time::Duration::from_millis(100)), 2);
    assert_eq!(pond.x(), 7);
}

#[test]
fn a_snapshot_and_a_save_outlast_an_edit() {
    let mut pond = Session::new();
    let (snapshot, save) = (pond.snapshot(), pond.save().unwrap());
    let entity = pond.entity(pond.frog);
    pond.step();
    pond.edit(&[
        ("{ hops", "{ luck: Int = 4, hops"),
        (
            "",
            "entity system count(Stats) { Score.points += stats.luck }",
        ),
    ]);
    assert_eq!(pond.restore(&snapshot), Default::default());
    assert_eq!(
        (pond.tick(), pond.x(), pond.entity(pond.frog)),
        (1, 1, entity)
    );
    assert_eq!(pond.next_points(), 9);
    pond.load(&save).unwrap();
    assert_eq!((pond.next_points(), pond.x()), (9, 2));
}

#[test]
fn a_recording_begins_afresh_and_replays() {
    let mut pond = Session::new();
    pond.start_recording().unwrap();
    pond.step();
    assert_eq!(
        pond.edit(&[("SPEED = 60", "SPEED = 120")]),
        ["the recording begins afresh"]
    );
    pond.raise(Splash { size: 10 });
    pond.step();
    let recording = pond.stop_recording().unwrap();
    assert_eq!(recording.first_tick(), 2);
    let mut replay = Replay::new(pond.game, recording).unwrap();
    assert!(replay.step() && replay.is_finished() && replay.divergence().is_none());
}

#[test]
fn a_new_tick_rate_keeps_the_hosts_catch_up_limit() {
    let mut pond = Session::new();
    pond.set_catch_up_limit(20);
    pond.edit(&[("", "settings { tickRate = 30 }")]);
    let mut advance = |milliseconds| pond.advance(std::time::Duration::from_millis(milliseconds));
    assert_eq!([advance(500), advance(5000)], [15, 20]);
}
