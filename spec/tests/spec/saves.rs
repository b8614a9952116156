//! Save files: older ones, damaged ones, and those with the host's own state.

use std::fs;
use std::path::{Path, PathBuf};

use gamelang_builtins::random::absorb;
use gamelang_runtime::bevy_ecs::{self, prelude::*};
use gamelang_runtime::{EntityId, Game, Input, Loss, Problem, save_to_json, vec2};
use serde::{Deserialize, Serialize};

use self::quest::{Bag, DayState, Health, Look, Menu, MenuState, Position, Purse, Stats, Thing};

gamelang_runtime::include_program!(mod quest);
gamelang_runtime::include_program!(mod quest_old);
gamelang_runtime::include_program!(mod studio);

type Old = Game<quest_old::Program>;
type New = Game<quest::Program>;

const SAMPLE: &[u8] = include_bytes!("../../cases/saves/quest.save");

/// Paused after a walk, with keys held and an event on its way.
fn played() -> Old {
    let mut game = Old::new(7);
    game.controls().press(Input::KEY_RIGHT);
    game.controls().press(Input::KEY_B);
    game.step();
    game.controls().tap(Input::KEY_P);
    game.step();
    game.raise(quest_old::Heal { amount: 2 });
    game
}

fn hero<P: gamelang_runtime::Program>(game: &mut Game<P>) -> EntityId {
    let mut entities = game.query::<Entity>();
    let handles = entities
        .iter(game.world())
        .filter_map(|entity| game.handle(entity));
    handles.max().unwrap()
}

fn listed(losses: &[Loss]) -> Vec<String> {
    losses.iter().map(Loss::to_string).collect()
}

#[test]
fn a_loaded_game_goes_on_as_the_saved_one_does() {
    let (mut saved, mut loaded) = (played(), Old::new(1));
    let file = saved.save().unwrap();
    let restored = loaded.load(&file).unwrap();
    assert_eq!((restored.went.len(), restored.returned.len()), (2, 2));
    assert_eq!(loaded.save().unwrap(), file);
    for _ in 0..20 {
        saved.step();
        loaded.step();
        assert_eq!(saved.checksum(), loaded.checksum());
    }
}

#[test]
fn the_committed_sample_opens() {
    let mut game = Old::new(0);
    game.load(SAMPLE).unwrap();
    assert_eq!(game.snapshot().diff(&played().snapshot()), []);
    assert_eq!(
        save_to_json(SAMPLE).unwrap(),
        include_str!("../../cases/saves/quest.json")
    );
}

#[test]
fn a_later_build_loads_by_name() {
    let mut game = New::new(0);
    game.load(SAMPLE).unwrap();
    let hero = hero(&mut game);
    let stats = game.get::<Stats>(hero).unwrap();
    assert_eq!(
        (stats.speed, stats.name.as_deref(), &*stats.title),
        (2.0, Some("the \"Bold\""), "none")
    );
    assert_eq!(
        game.get::<Position>(stats.friend.unwrap()).unwrap().0,
        vec2(5.0, 0.0)
    );
    let bag = game
        .get::<Bag>(hero)
        .unwrap()
        .0
        .iter()
        .map(|it| (it.item, it.count));
    assert_eq!(
        Vec::from_iter(bag),
        [(Thing::Flask { size: 9, doses: 2 }, 1), (Thing::Sword, 3)]
    );
    assert!(matches!(game.get(hero), Some(Look::Flashing(look)) if look.rate == 4.0));
    assert_eq!(
        (
            game.resource::<Purse>().gems,
            game.resource::<quest::Weather>().rain
        ),
        (5, 0.5)
    );
    assert!(matches!(
        game.resource::<Menu>().state,
        MenuState::Options(_)
    ));

    game.controls().tap(Input::KEY_P);
    (0..5).for_each(|_| game.step());
    assert_eq!(game.get::<Health>(hero).unwrap().0, 9);
    assert!(
        matches!(&game.resource::<Menu>().state, MenuState::Play(it) if (it.level, it.next) == (3, 8))
    );
    assert!(matches!(
        game.resource::<quest::Day>().state,
        DayState::Noon(_)
    ));
    game.step();
    assert!(matches!(
        game.resource::<quest::Day>().state,
        DayState::Night(_)
    ));
    (game.tick()..10).for_each(|_| game.step());
    assert_eq!(game.resource::<Purse>().coins, 1);
    game.step();
    assert_eq!(
        game.resource::<Purse>().coins,
        2,
        "the renamed `repeat` keeps its rhythm"
    );
}

#[test]
fn losses_are_refused_by_name_or_else_listed() {
    let mut old = Old::new(0);
    old.raise(quest_old::Curse);
    old.controls().tap(Input::KEY_Z);
    (0..12).for_each(|_| old.step());
    let (file, mut game) = (old.save().unwrap(), New::new(0));
    let before = game.checksum();
    let error = game.load(&file).unwrap_err();
    let Problem::Losses(refused) = error.problem() else {
        panic!("{error}")
    };
    assert_eq!(
        listed(refused),
        [
            "`Charm`: it is no longer declared",
            "`Item.Cursed`: it is no longer declared (2 values)",
            "`Menu.Dream`: it is no longer declared",
        ]
    );
    assert_eq!(game.checksum(), before);

    assert_eq!(&game.load_lossy(&file).unwrap().1, refused);
    let hero = hero(&mut game);
    assert_eq!(game.get::<Bag>(hero).unwrap().0[0].item, Thing::Shield);
    assert_eq!(game.resource::<Purse>().keys.len(), 1);
    assert!(matches!(&game.resource::<Menu>().state, MenuState::Play(it) if it.level == 1));
}

#[test]
fn a_transition_to_a_lost_state_ends_in_the_default_one() {
    let mut old = Old::new(0);
    old.controls().tap(Input::KEY_Z);
    (0..3).for_each(|_| old.step());
    let mut game = New::new(0);
    let (_, losses) = game.load_lossy(&old.save().unwrap()).unwrap();
    assert_eq!(
        listed(&losses),
        ["`Menu.state`: its timed transition is no longer declared"]
    );
    assert!(matches!(
        game.resource(),
        Menu {
            state: MenuState::Play(_),
            progress: None,
            ..
        }
    ));
}

#[test]
fn nothing_narrows_on_the_way_back_to_an_older_build() {
    let mut game = New::new(0);
    game.load(SAMPLE).unwrap();
    let message = Old::new(0)
        .load(&game.save().unwrap())
        .unwrap_err()
        .to_string();
    for line in [
        "`Stats.speed`: it was saved as `Float`, and is now `Int`",
        "`Purse.gems`",
        "`Weather`",
    ] {
        assert!(message.contains(line), "{message}");
    }
}

#[test]
fn a_diff_names_the_entity_the_component_and_the_field() {
    let mut game = played();
    let (before, hero) = (game.snapshot(), hero(&mut game));
    game.get_mut::<quest_old::Bag>(hero).unwrap().0.make_mut()[1].count = 4;
    game.get_mut::<quest_old::Life>(hero).unwrap().0 = 1;
    game.resource_mut::<quest_old::Purse>().keys.clear();
    let friend = game.get::<quest_old::Stats>(hero).unwrap().friend.unwrap();
    game.despawn(friend);
    let differences = before.diff(&game.snapshot());
    assert_eq!(
        Vec::from_iter(differences.iter().map(ToString::to_string)),
        [
            "#1: { Position((5.0, 0.0)), Still(\"tree\") } -> nothing",
            "#2 Life: 7 -> 1",
            "#2 Bag[1].count: 3 -> 4",
            "Purse.keys[\"gate\"]: Sword -> nothing",
        ]
    );
}

#[test]
fn after_a_resync_only_keys_that_are_really_held_stay_down() {
    let mut game = Old::new(0);
    game.controls().press(Input::KEY_B);
    game.step();
    game.load(SAMPLE).unwrap();
    game.controls().resync();
    (0..9).for_each(|_| game.step());
    let hero = hero(&mut game);
    assert_eq!(game.get::<quest_old::Position>(hero).unwrap().0.x, 4.0);
    assert_eq!(game.resource::<quest_old::Purse>().coins, 2);
}

#[test]
fn each_kind_of_bad_file_has_its_message() {
    let altered = |at: usize, byte| {
        let mut file = SAMPLE.to_vec();
        file[at] = byte;
        file
    };
    for (file, words) in [
        (b"{\"tick\": 1}".to_vec(), "not a GameLang save"),
        (altered(8, b'R'), "not a GameLang save"),
        (
            altered(12, 2),
            "version 2, and this game reads up to version 1",
        ),
        (altered(22, 1), "over the limit"),
        (altered(40, 0xFF), "checksum"),
        (SAMPLE[..100].to_vec(), "cut short: it has 100 bytes"),
        ([SAMPLE, &[0]].concat(), "goes on past"),
    ] {
        let message = Old::new(0).load(&file).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

/// Gives a file the length and the checksum that its content calls for, as `docs/saves.md` says.
fn repair(file: &mut [u8]) {
    let (length, end) = (file.len() as u64, file.len() - 8);
    file[16..24].copy_from_slice(&length.to_le_bytes());
    let word = |bytes: &[u8]| {
        bytes
            .iter()
            .rev()
            .fold(0, |word, byte| word << 8 | u64::from(*byte))
    };
    let checksum = file[..end].chunks(8).map(word).fold(0, absorb);
    file[end..].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn no_cut_or_altered_file_does_harm() {
    let (mut old, mut new) = (played(), New::new(0));
    let before = old.checksum();
    for length in 0..SAMPLE.len() {
        assert!(matches!(
            old.load(&SAMPLE[..length]).unwrap_err().problem(),
            Problem::Cut { .. }
        ));
    }
    let (mut seed, mut loaded) = (4, 0);
    let mut below = |limit: usize| {
        seed = absorb(seed, 1);
        (seed % limit as u64) as usize
    };
    for _ in 0..3000 {
        let mut file = SAMPLE.to_vec();
        for _ in 0..=below(3) {
            // Half of the damage goes to the game itself, which is the smaller part.
            let at = file.len()
                - 1
                - if below(2) == 0 {
                    below(file.len())
                } else {
                    below(200)
                };
            match below(5) {
                0 => _ = file.remove(at),
                1 => file.insert(at, below(256) as u8),
                2 => file[at] = below(4) as u8,
                _ => file[at] ^= 1 << below(8),
            }
        }
        assert!(file == SAMPLE || old.load(&file).is_err());
        repair(&mut file);
        let (is_sound, untouched) = (save_to_json(&file).is_ok(), new.checksum());
        if new.load_lossy(&file).is_ok() {
            assert!(is_sound);
            loaded += 1;
            new.controls().tap(Input::KEY_P);
            new.step();
            let again = new.save().unwrap();
            new.load(&again).unwrap();
        } else {
            assert_eq!(new.checksum(), untouched);
        }
    }
    assert!(
        loaded > 100,
        "only {loaded} repaired files reached the game"
    );
    assert_eq!(old.checksum(), before);
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn a_file_is_replaced_whole_and_errors_name_it() {
    let (folder, mut game) = (empty_folder("saves"), played());
    let path = folder.join("slot.save");
    fs::write(&path, "older").unwrap();
    game.save_to(&path).unwrap();
    assert!(game.save_to(&folder).is_err());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let mut loaded = Old::new(0);
    loaded.load_from(&path).unwrap();
    assert_eq!(loaded.checksum(), game.checksum());

    fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_len(1 << 20)
        .unwrap();
    let message = loaded.load_from(&path).unwrap_err().to_string();
    assert!(
        message.contains("slot.save: the file is corrupt"),
        "{message}"
    );
    let missing = loaded.load_lossy_from(folder.join("none")).unwrap_err();
    assert!(matches!(missing.problem(), Problem::Io(_)));
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tint {
    pub hue: i32,
}

#[derive(Clone, Component, Serialize, Deserialize)]
pub struct Body {
    pub mass: i32,
}

#[derive(Clone, Default, Resource, Serialize, Deserialize)]
pub struct Camera {
    pub zoom: i32,
}

pub fn tint(hue: i32) -> Tint {
    Tint { hue }
}

#[test]
fn extern_state_is_saved_where_the_host_opts_in() {
    let opt_in = |game: &mut Game<studio::Program>| {
        game.keep_type::<Tint>();
        game.keep_component::<Body>();
        game.keep_resource::<Camera>();
    };
    let mut game = Game::<studio::Program>::new(0);
    let handle = game.spawn(studio::archetypes::Crate).unwrap();
    let entity = game.entity(handle).unwrap();
    game.world_mut().entity_mut(entity).insert(Body { mass: 5 });
    game.world_mut().insert_resource(Camera { zoom: 2 });
    assert_eq!(
        game.save().unwrap_err().to_string(),
        "#1: `Paint`: the extern type `Tint` cannot be saved until the host calls `Game::keep_type` for it"
    );
    opt_in(&mut game);
    let (file, mut loaded) = (game.save().unwrap(), Game::<studio::Program>::new(0));
    let error = loaded.load(&file).unwrap_err();
    assert!(
        matches!(error.problem(), Problem::Losses(losses) if losses.len() == 4),
        "{error}"
    );
    opt_in(&mut loaded);
    loaded.load(&file).unwrap();
    assert_eq!(loaded.get::<studio::Paint>(handle).unwrap().0.hue, 40);
    assert_eq!(
        (
            loaded.get::<Body>(handle).unwrap().mass,
            loaded.resource::<Camera>().zoom
        ),
        (5, 2)
    );
}

#[test]
fn an_extern_resource_outlasts_a_load_on_the_vm() {
    let world = || {
        let mut world = gamelang_runtime::__private::World::new();
        world.init_resource::<Camera>();
        world
    };
    crate::externs::vm::agree("studio", &studio::externs(), studio::tests::ALL, world);
}
