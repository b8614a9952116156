use std::fs;
use std::path::Path;

use gamelang_runtime::Input;
use platformer::game::Sprite;
use platformer::{Canvas, Platformer, Rebinder, Shape};

#[test]
fn a_new_key_works_at_once_and_in_the_next_game() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/bindings.toml");
    let mut player = Player::new(&file);
    player.rebind_jump(Input::KEY_Z);
    assert!(player.reads("> JUMP: Z <") && player.reads("SAVED"));
    assert!(
        fs::read_to_string(&file)
            .unwrap()
            .contains("\njump = [\"KEY_Z\", \"CONTROLLER_A\"]")
    );

    player.tap(&[Input::KEY_ESCAPE, Input::KEY_ESCAPE, Input::KEY_UP]);
    for mut player in [player, Player::new(&file)] {
        player.tap(&[Input::KEY_ENTER]);
        player.wait(40);
        assert!(player.reads("ESCAPE: SKIP"));
        player.tap(&[Input::KEY_ESCAPE]);
        assert!(!player.jumps_with(Input::KEY_SPACE));
        assert!(player.jumps_with(Input::KEY_Z));
    }
}

#[test]
fn a_conflict_is_shown_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bindings.toml");
    let mut player = Player::new(&file);
    player.rebind_jump(Input::KEY_ESCAPE);
    assert!(player.reads("ESCAPE IS TAKEN BY PAUSE") && player.reads("> JUMP: SPACE <"));
    assert!(!file.exists());
}

#[test]
fn the_defaults_can_be_restored() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bindings.toml");
    let mut player = Player::new(&file);
    player.rebind_jump(Input::KEY_Z);
    player.tap(&[
        Input::KEY_DOWN,
        Input::KEY_DOWN,
        Input::KEY_DOWN,
        Input::KEY_ENTER,
    ]);
    assert!(player.reads("JUMP: SPACE"));
    assert!(!fs::read_to_string(&file).unwrap().contains("KEY_Z"));
}

#[test]
fn a_faulty_file_is_refused_by_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bindings.toml");
    fs::write(&file, "version = 1\n[player.0]\njump = [\"KEY_SPAEC\"]").unwrap();
    let error = Rebinder::open(&mut platformer::new_game(), &file)
        .err()
        .unwrap()
        .to_string();
    assert!(
        error.starts_with("line 3: ") && error.contains("KEY_SPACE"),
        "{error}"
    );
}

#[test]
fn a_failed_save_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bindings.toml");
    let mut player = Player::new(&file);
    fs::create_dir(&file).unwrap();
    player.rebind_jump(Input::KEY_Z);
    assert!(player.reads("NOT SAVED: CANNOT WRITE THE FILE") && player.reads("> JUMP: Z <"));
}

/// Presses keys and reads the screen.
struct Player {
    game: Platformer,
    rebinder: Rebinder,
    screen: Vec<Shape>,
}

impl Player {
    fn new(file: &Path) -> Self {
        let mut game = platformer::new_game();
        let rebinder = Rebinder::open(&mut game, file).unwrap();
        Self {
            game,
            rebinder,
            screen: Vec::new(),
        }
    }

    fn rebind_jump(&mut self, key: Input) {
        let (down, enter) = (Input::KEY_DOWN, Input::KEY_ENTER);
        self.tap(&[down, enter, enter, down, down, enter, key]);
    }

    fn jumps_with(&mut self, key: Input) -> bool {
        self.game.controls().press(key);
        self.wait(3);
        self.screen.iter().any(|shape| {
            matches!(
                shape,
                Shape::Sprite {
                    sprite: Sprite::HeroJumping,
                    ..
                }
            )
        })
    }

    fn reads(&self, line: &str) -> bool {
        self.screen
            .iter()
            .any(|shape| matches!(shape, Shape::Text { words, .. } if words == line))
    }

    fn tap(&mut self, keys: &[Input]) {
        for &key in keys {
            self.game.controls().tap(key);
            self.wait(2);
        }
    }

    fn wait(&mut self, frames: u32) {
        for _ in 0..frames {
            self.rebinder.serve(&mut self.game);
            self.game.step();
            self.game.render();
            self.screen = std::mem::take(&mut self.game.resource_mut::<Canvas>().shapes);
        }
        assert_eq!(self.game.fault_count(), 0, "{:?}", self.game.faults());
    }
}
