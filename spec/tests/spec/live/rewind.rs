//! Looping the last few seconds under each new version.

use std::time::Duration;

use gamelang_runtime::{Input, Replay, Rewind};

use super::Session;
use super::pond::{Diet, Score, Splash, archetypes::Frog};

#[test]
fn a_loop_repeats_the_input_and_starts_again_on_an_edit() {
    let (mut pond, mut rewind) = (Session::new(), Rewind::new(Duration::from_secs(1)));
    let mut checksums = vec![0, 0];
    for tick in 2..=200 {
        match tick {
            170 => pond.controls().tap(Input::KEY_F),
            180 => pond.raise(Splash { size: 10 }),
            _ => {}
        }
        rewind.step(&mut pond);
        checksums.push(pond.checksum());
    }
    rewind.start_loop(&mut pond);
    let first = pond.tick();
    assert!((125..=140).contains(&first), "{first}");
    for tick in (first + 1..=200).chain(first + 1..=190) {
        pond.controls().tap(Input::KEY_F);
        rewind.step(&mut pond);
        assert_eq!(
            (pond.tick(), pond.checksum()),
            (tick, checksums[tick as usize])
        );
    }

    pond.edit(&[
        ("points += 1", "points += 50"),
        ("{ hops", "{ luck: Int, hops"),
    ]);
    rewind.step(&mut pond);
    assert_eq!((pond.tick(), pond.points()), (first + 1, 5));
    while pond.tick() < 170 {
        rewind.step(&mut pond);
    }
    assert_eq!(pond.points(), 55);

    rewind.stop_loop(&mut pond);
    (0..40).for_each(|_| rewind.step(&mut pond));
    assert_eq!((pond.tick(), rewind.is_looping()), (210, false));
}

#[test]
fn the_changes_of_the_host_follow_an_edit_in_a_loop_and_in_a_replay() {
    let (mut pond, mut rewind) = (Session::new(), Rewind::new(Duration::from_secs(1)));
    pond.start_recording().unwrap();
    for tick in 2..=20 {
        if tick == 10 {
            let (at, diet) = (gamelang_runtime::Vec2::ZERO, Diet { flies: 4 });
            pond.resource_mut::<Score>().points = 70;
            pond.resource_mut::<Score>().diets.make_mut().push(diet);
            pond.spawn(Frog { at, diet }).unwrap();
        }
        rewind.step(&mut pond);
    }
    let mut other = Session::new();
    let edit = [
        ("{ points: Int = 5", "{ luck: Int = 3, points: Int = 5"),
        ("{ flies", "{ gnats: Int = 2, flies"),
        ("{ hops", "{ luck: Int, hops"),
    ];
    let mut replay = Replay::new(Session::new().game, pond.stop_recording().unwrap()).unwrap();
    replay.seek(20);
    assert_eq!(replay.divergence(), None);
    other.edit(&edit);
    let mut replay = Replay::new(other.game, replay.recording().clone()).unwrap();
    replay.seek(20);

    rewind.start_loop(&mut pond);
    pond.edit(&edit);
    (2..=20).for_each(|_| rewind.step(&mut pond));
    assert_eq!(
        (pond.tick(), pond.points(), pond.entities().len()),
        (20, 70, 2)
    );
    assert_eq!(pond.resource::<Score>().diets[0].flies, 4);
    assert_eq!(replay.game_mut().checksum(), pond.checksum());
}
