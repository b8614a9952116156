//! A committed save with scripts in flight.

use fastrand::Rng;
use gamelang_runtime::{Game, Recording, Replay, save_to_json};

use super::evolution::{play, played};
use crate::frame::sealed;

gamelang_runtime::include_program!(mod pageant);

type Pageant = Game<pageant::Program>;

const SOURCE: &str = include_str!("../../../cases/host/pageant.gl");
const SAMPLE: &[u8] = include_bytes!("../../../cases/saves/pageant.save");

fn in_flight() -> Pageant {
    let mut game = Pageant::new(0);
    play(&mut game, 5);
    game
}

#[test]
fn the_sample_goes_on_where_it_waited() {
    let mut game = Pageant::new(0);
    game.load(SAMPLE).unwrap();
    game.raise(pageant::Cheer);
    play(&mut game, 10);
    let lines = game.resource::<pageant::Log>().lines.iter();
    assert!(lines.eq(["boom 11", "silence", "6 steps 13"]));
    assert_eq!(
        save_to_json(SAMPLE).unwrap(),
        include_str!("../../../cases/saves/pageant.json")
    );
}

#[test]
fn both_back_ends_write_the_same_file_and_layout_is_in_no_checksum() {
    let (mut native, mut interpreted) = (in_flight(), played(SOURCE, 5));
    assert_eq!(native.save().unwrap(), interpreted.save().unwrap());
    let mut spread = played(&SOURCE.replace("    ", "\n\t"), 0);
    spread.load(&native.save().unwrap()).unwrap();
    assert_eq!(spread.checksum(), native.checksum());
    assert_eq!(spread.snapshot().diff(&interpreted.snapshot()), []);
}

#[test]
fn the_host_sees_where_scripts_wait() {
    let mut game = in_flight();
    let passing = game.machines().remove(0).child.unwrap();
    assert_eq!(
        passing.scripts[0].to_string(),
        "line 27: together, leader = #1 (line 28: call (line 10 of march: wait ticks, 2 left, \
         who = #1, i = 1); line 29: wait event)"
    );
    let [leader, drum] = game.entities()[..] else {
        panic!("there are two entities");
    };
    let waiting = game.script_of(drum).unwrap();
    assert_eq!((&*waiting.name, waiting.ticks_left), ("drum", Some(6)));
    assert_eq!(
        (game.script_of(leader), game.components(drum)),
        (None, Vec::new())
    );

    let before = game.snapshot();
    play(&mut game, 2);
    let differences = before.diff(&game.snapshot());
    let counter = differences.iter().find(|it| it.field.ends_with(".i"));
    assert!(counter.unwrap().field.contains("at line 10"));
}

#[test]
fn a_recording_replays_under_an_edited_script() {
    let mut game = in_flight();
    game.start_recording().unwrap();
    game.raise(pageant::Cheer);
    play(&mut game, 10);
    let bytes = game.stop_recording().unwrap().to_bytes().unwrap();
    let edited = played(
        &SOURCE.replace("    wait gap", "    let unused = 1\n    wait gap"),
        0,
    );
    let mut replay = Replay::new(edited, Recording::from_bytes(&bytes).unwrap()).unwrap();
    while replay.step() {}
    assert_eq!(replay.game_mut().checksum(), game.checksum());
}

#[test]
fn no_altered_script_does_harm() {
    let edited = SOURCE
        .replace("wait 3", "who.steps += 1; wait 4")
        .replace("together", "race");
    let (mut games, mut random) = ([SOURCE, &edited].map(|it| played(it, 0)), Rng::with_seed(1));
    let mut loaded = 0;
    for _ in 0..300 {
        let mut file = SAMPLE[..SAMPLE.len() - 8].to_vec();
        // The scripts and the game come after the types.
        let at = random.usize(file.len() * 2 / 3..file.len());
        file[at] = random.u8(..16);
        let file = sealed(&file);
        let is_sound = save_to_json(&file).is_ok();
        for game in &mut games {
            if game.load_lossy(&file).is_ok() {
                assert!(is_sound);
                loaded += 1;
                play(game, 2);
                let again = game.save().unwrap();
                game.load(&again).unwrap();
            }
        }
    }
    assert!(loaded > 30, "only {loaded} files reached a game");
}
