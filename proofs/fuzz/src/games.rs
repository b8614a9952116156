//! One game on both back ends, and sound files of it to start from.

use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use gamelang::source::Sources;
use gamelang_runtime::bevy_ecs::entity::Entity;
use gamelang_runtime::bevy_ecs::world::World;
use gamelang_runtime::{Game, Input, Program, vec2};
use gamelang_vm::{Script, Vm};

gamelang_runtime::include_program!(pub mod castle);

/// Those that the game listens to.
pub const KEYS: [Input; 5] = [
    Input::KEY_A,
    Input::KEY_B,
    Input::KEY_C,
    Input::KEY_D,
    Input::KEY_E,
];

static SCRIPT: LazyLock<Arc<Script>> = LazyLock::new(|| {
    let mut sources = Sources::new();
    sources.add("castle.gl", include_str!("../castle.gl"));
    let program = gamelang::compile(&sources).program;
    Script::new(
        program
            .expect("the build has compiled it")
            .bytecode(&sources),
    )
});

pub fn native(seed: u64) -> Game<castle::Program> {
    // Faults are to be expected. They now go to the logger, and there is none.
    log::set_max_level(log::LevelFilter::Error);
    Game::new(seed)
}

pub fn on_vm(seed: u64) -> Game<Vm> {
    SCRIPT.clone().start(World::new(), seed)
}

pub fn sound_save(random: &mut Rng) -> Vec<u8> {
    let mut game = native(random.u64(..100));
    play(&mut game, random);
    game.save().expect("the game can be saved")
}

pub fn sound_recording(random: &mut Rng) -> Vec<u8> {
    let mut game = native(random.u64(..100));
    play(&mut game, random);
    game.start_recording_with_period(random.u32(1..5))
        .expect("the game can be saved");
    play(&mut game, random);
    let recording = game.stop_recording().expect("it was recording");
    recording.to_bytes().expect("its events can be saved")
}

/// A game must load whatever it saves. It may refuse to save only over its spawn counter.
pub fn save_and_load<P: Program>(game: &mut Game<P>) {
    let checksum = game.checksum();
    match game.save() {
        Ok(file) => drop(game.load(&file).expect("a game loads what it has saved")),
        Err(error) => assert!(error.to_string().contains("spawn"), "{error}"),
    }
    assert_eq!(game.checksum(), checksum);
}

/// Does all that a host can record, and may leave events waiting.
fn play(game: &mut Game<castle::Program>, random: &mut Rng) {
    for _ in 0..random.u32(..20) {
        game.step();
        let mut entities = game.query::<Entity>();
        let handles = Vec::from_iter(entities.iter(game.world()).filter_map(|it| game.handle(it)));
        let (key, someone) = (KEYS[random.usize(..KEYS.len())], random.choice(handles));
        match (random.u32(..14), someone) {
            (0, _) => game
                .controls()
                .set_level_for(Input::CONTROLLER_LT, random.f32(), 1),
            (1, _) => game.controls().set_pointer(vec2(random.f32(), 2.0)),
            (2, _) => game.controls().move_pointer(vec2(1.0, random.f32())),
            (3, _) => game.controls().type_text("é\"{"),
            (4, _) => game.raise(castle::Gift {
                items: vec![castle::Item::Key, castle::Item::Flask { doses: 1 }].into(),
                from: someone,
            }),
            (5, Some(target)) => game.raise_to(castle::Hit { damage: 3 }, target),
            (6, _) => game.controls().reset_bindings(1),
            (7 | 8, _) => game.controls().press(key),
            _ => game.controls().tap(key),
        }
    }
}
