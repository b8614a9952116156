//! The ways in which people and editors change a program's files. Nothing here asks for a reload.

use std::fs;
use std::time::{Duration, Instant};

use gamelang_runtime::bevy_ecs::world::World;
use gamelang_runtime::{Game, Replay};

use super::{SOURCE, Session, pond};

/// Lets frames pass, though no tick, until the game has heard of one more edit and `is_taken` fits.
#[track_caller]
fn wait(pond: &mut Session, is_taken: bool) {
    let (start, known) = (Instant::now(), pond.last_reload().map_or(0, |it| it.number));
    while !(pond.last_reload()).is_some_and(|it| it.number > known && it.is_taken() == is_taken) {
        assert!(start.elapsed() < Duration::from_secs(60), "no edit came");
        std::thread::sleep(Duration::from_millis(5));
        pond.advance(Duration::ZERO);
    }
}

#[test]
fn a_replay_that_stands_still_takes_edits() {
    let stand_still: [fn(&mut Replay<pond::Program>); 2] =
        [|replay| replay.seek(1), |replay| _ = replay.step()];
    for stand_still in stand_still {
        let mut pond = Session::new();
        pond.start_recording().unwrap();
        let (file, recording) = (pond.file(), pond.stop_recording().unwrap());
        let mut replay = Replay::new(pond.game, recording).unwrap();
        fs::write(file, SOURCE.replace("= 60", "= 600")).unwrap();
        let start = Instant::now();
        while !replay.game().last_reload().is_some_and(|it| it.is_taken()) {
            assert!(start.elapsed() < Duration::from_secs(60), "no edit came");
            std::thread::sleep(Duration::from_millis(5));
            stand_still(&mut replay);
        }
        assert_eq!(replay.game().tick(), 1);
    }
}

#[test]
fn saving_in_place_and_by_renaming() {
    let mut pond = Session::new();
    let (file, draft) = (pond.file(), pond.folder.path().join("4913"));
    for (speed, x) in [(600, 11), (6000, 111)] {
        fs::write(&draft, SOURCE.replace("= 60", &format!("= {speed}"))).unwrap();
        fs::rename(&file, pond.folder.path().join("pond.gl~")).unwrap();
        fs::rename(&draft, &file).unwrap();
        wait(&mut pond, true);
        pond.step();
        assert_eq!(pond.x(), x);
    }
    fs::write(&file, SOURCE).unwrap();
    wait(&mut pond, true);
    pond.step();
    assert_eq!(pond.x(), 112);
}

#[test]
fn adding_and_deleting_a_file() {
    let mut pond = Session::new();
    let folder = pond.folder.path().join("more");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("draft"), "system bonus { Score.points += 10 }").unwrap();
    fs::rename(folder.join("draft"), folder.join("bonus.gl")).unwrap();
    wait(&mut pond, true);
    assert_eq!(pond.next_points(), 15);
    fs::remove_dir_all(folder).unwrap();
    wait(&mut pond, true);
    assert_eq!(pond.next_points(), 15);
}

#[test]
fn the_whole_folder_goes_and_comes_back() {
    let mut pond = Session::new();
    fs::remove_dir_all(pond.folder.path()).unwrap();
    wait(&mut pond, false);
    fs::create_dir(pond.folder.path()).unwrap();
    fs::write(pond.file(), SOURCE.replace("= 60", "= 600")).unwrap();
    wait(&mut pond, true);
    pond.step();
    assert_eq!(pond.x(), 11);
}

#[test]
fn a_script_that_cannot_run_says_why() {
    let why = |path: &str| {
        let game = Game::<pond::Program>::from_script(path, World::new(), 0);
        game.err().unwrap().to_string()
    };
    assert!(why("cases/nowhere").contains("does not exist"));
    assert!(why("cases/run/saving.gl").contains("rebuild needed: the edit removes the component"));

    let native = Game::<crate::run::saving::Program>::from_script("cases", World::new(), 0);
    assert!(
        native
            .err()
            .unwrap()
            .to_string()
            .contains("without live mode")
    );
}
