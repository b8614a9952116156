//! Each version of the format, by a sample that has each shape of value and each part of a machine.

use gamelang_runtime::{Game, Input, save_to_json, vec2};

use super::{Body, Camera, Tint};

gamelang_runtime::include_program!(mod census);

type Census = Game<census::Program>;

const SAMPLE: &[u8] = include_bytes!("../../../cases/saves/census.save");
const SAMPLE_V2: &[u8] = include_bytes!("../../../cases/saves/census-v2.save");

fn opted_in(seed: u64) -> Census {
    let mut game = Census::new(seed);
    game.keep_type::<Tint>();
    game.keep_component::<Body>();
    game.keep_resource::<Camera>();
    game
}

/// As it was when the sample was made.
fn played() -> Census {
    let mut game = opted_in(u64::MAX);
    let [first, second] = game.entities()[..] else {
        panic!("start-up leaves two entities");
    };
    let entity = game.entity(first).unwrap();
    game.world_mut().entity_mut(entity).insert(Body { mass: 5 });
    game.world_mut().insert_resource(Camera { zoom: 2 });
    game.controls().set_level_for(Input::CONTROLLER_RT, 0.25, 1);
    game.controls().press(Input::KEY_B);
    game.raise_to(census::Wake { by: 1.5 }, first);
    (0..3).for_each(|_| game.step());

    game.controls().tap(Input::KEY_P);
    game.controls().press(Input::KEY_W);
    game.controls().set_pointer(vec2(10.0, 20.0));
    game.controls().move_pointer(vec2(-3.0, 4.0));
    game.controls().type_text("é");
    game.step();
    game.raise_to(census::Wake { by: 2.5 }, second);
    game
}

#[test]
fn each_sample_holds_the_game_that_was_played() {
    check_sample(SAMPLE);
    check_sample(SAMPLE_V2);
}

fn check_sample(sample: &[u8]) {
    let (mut played, mut loaded) = (played(), opted_in(0));
    loaded.load(sample).unwrap();
    assert_eq!(loaded.snapshot().diff(&played.snapshot()), []);
    assert_eq!(loaded.checksum(), 0x5129_41f1_52d8_8a0e);
    assert_eq!(
        save_to_json(sample).unwrap(),
        include_str!("../../../cases/saves/census.json")
    );

    loaded
        .controls()
        .set_level_for(Input::CONTROLLER_RT, 0.25, 1);
    loaded.controls().press(Input::KEY_B);
    loaded.controls().press(Input::KEY_W);
    // Long enough for each timer, the timed transitions and the repeat.
    for tick in 0..20 {
        for game in [&mut played, &mut loaded] {
            if tick == 2 {
                game.controls().tap(Input::KEY_P);
            }
            game.step();
        }
        assert_eq!(loaded.checksum(), played.checksum());
    }
    assert_eq!(
        loaded.machines()[0].to_string(),
        "Day.Open (with Shift.Late)"
    );
}

/// Other bytes need another version, so that an older game refuses them.
#[test]
fn the_same_game_gives_the_same_bytes() {
    assert_eq!(played().save().unwrap(), SAMPLE_V2);
}
