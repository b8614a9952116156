//! A game that is slow enough to take threads by itself, and its profile.

use gamelang_runtime::Game;

gamelang_runtime::include_program!(mod swarm);

fn play(threads: usize) -> (Vec<u64>, Game<swarm::Program>) {
    let mut game = Game::new(3);
    game.set_thread_limit(threads);
    game.start_profile();
    let checksums = (0..8).map(|_| {
        game.step();
        game.checksum()
    });
    (checksums.collect(), game)
}

#[test]
fn checksums_are_the_same_for_any_number_of_threads() {
    let (alone, _) = play(1);
    assert!(alone.is_sorted_by(|one, next| one != next));
    assert_eq!([play(2).0, play(8).0], [alone.clone(), alone]);
}

#[test]
fn a_profile_has_each_unit_that_ran() {
    let (_, mut game) = play(2);
    let profile = game.profile().unwrap();
    let mut runs = Vec::from_iter(profile.units.iter().map(|it| (it.line, &*it.name, it.runs)));
    runs.sort_unstable();
    let stings = game.resource::<swarm::Stings>().count as u64;
    let expected = [
        (16, "wander", 8),
        (20, "feel", 8),
        (26, "on Sting 1", stings),
        (32, "relax", 8),
        (33, "flee", 8),
    ];
    assert!(stings > 0 && profile.ticks == 8);
    assert_eq!(runs, expected);
    assert!(
        profile.to_string().contains("8  wander (swarm.gl:16)"),
        "{profile}"
    );
    game.stop_profile();
    game.step();
    assert_eq!(game.profile(), None);
}
