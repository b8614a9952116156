//! Looping the last few seconds under each new version.

use std::time::Duration;

use gamelang_runtime::{Input, Rewind};

use super::Session;
use super::pond::Splash;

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
