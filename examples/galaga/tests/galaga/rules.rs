use std::time::Duration;

use galaga::Galaga;
use galaga::game::{
    BEE, BOSS, Bomb, Brain, BrainDiving, BrainState, Breed, Enemy, Fighter, Health, Hit, Look,
    Position, Previous, Score, Sprite, Swarm, archetypes,
};
use gamelang_runtime::bevy_ecs::prelude::{Entity, With};
use gamelang_runtime::{EntityId, Input, Vec2};

#[test]
fn a_bee_in_formation_sways_in_the_memory_that_the_renderer_reads() {
    let mut game = started(0);
    // With no fighter to attack, it stays at home.
    let fighter = game
        .query_filtered::<Entity, With<Fighter>>()
        .single(game.world())
        .unwrap();
    game.despawn(game.handle(fighter).unwrap());
    game.resource_mut::<Swarm>().target = None;
    let home = Vec2::new(200.0, 500.0);
    let bee = spawn(&mut game, BEE, home);
    step_until(&mut game, |game| {
        matches!(state(game, bee), BrainState::Formation(_))
    });
    game.step();

    let mut drawn = game.query::<(&Position, &Previous<Position>)>();
    let entity = game.entity(bee).unwrap();
    let (mut left, mut right) = (0.0_f32, 0.0_f32);
    for _ in 0..240 {
        let before = game.get::<Position>(bee).unwrap().0;
        game.step();
        let (position, previous) = drawn.get(game.world(), entity).unwrap();
        assert_eq!((previous.0.0, position.0.y), (before, home.y));
        left = left.min(position.0.x - home.x);
        right = right.max(position.0.x - home.x);
    }
    assert!(
        (left + 16.0).abs() < 0.1 && (right - 16.0).abs() < 0.1,
        "{left} to {right}"
    );
}

#[test]
fn a_diving_bee_above_the_player_fires() {
    assert!(bombs_from(Vec2::new(0.0, -400.0)) > 0);
    assert_eq!(
        bombs_from(Vec2::new(200.0, -400.0)),
        0,
        "it is too far aside"
    );
    assert_eq!(
        bombs_from(Vec2::new(0.0, 80.0)),
        0,
        "it has passed the player"
    );
}

#[test]
fn a_boss_at_one_hit_point_looks_hurt() {
    let mut game = started(0);
    let boss = spawn(&mut game, BOSS, Vec2::new(360.0, 140.0));
    assert_eq!(game.get::<Look>(boss).unwrap().0, Sprite::Boss);
    game.raise_to(Hit, boss);
    game.step();
    assert_eq!(game.get::<Health>(boss).unwrap().0, 1);
    assert_eq!(game.get::<Look>(boss).unwrap().0, Sprite::HurtBoss);
}

#[test]
fn twenty_four_thousand_updates_pass_without_a_fault() {
    let mut game = in_battle();
    let (mut updates, mut dives) = (0, 0);
    while updates < 24_000 {
        game.step();
        let enemies = enemies(&mut game);
        assert!(enemies.len() > 30);
        updates += enemies.len();
        dives += enemies
            .iter()
            .filter(|&&enemy| is_diving(&game, enemy))
            .count();
    }
    assert!(dives > 0);
    assert_eq!(game.faults(), []);
}

#[test]
fn a_faulting_enemy_leaves_the_other_39_thinking() {
    let mut game = in_battle();
    let mut others = enemies(&mut game);
    let lost = others.remove(0);
    game.get_mut::<Enemy>(lost).unwrap().route = 99;
    step_until(&mut game, |game| game.fault_count() > 0);

    let mut at_home = vec![false; others.len()];
    for _ in 0..600 {
        game.step();
        for (&enemy, at_home) in others.iter().zip(&mut at_home) {
            *at_home |=
                game.is_alive(enemy) && matches!(state(&game, enemy), BrainState::Formation(_));
        }
    }
    assert_eq!(at_home, [true; 39]);
    assert!(matches!(state(&game, lost), BrainState::Entering(_)));
    let [fault] = game.faults() else {
        panic!("not one entry: {:?}", game.faults())
    };
    assert_eq!(
        (&*fault.file, fault.entity, fault.count),
        ("enemy.gl", Some(lost), 601)
    );
}

#[test]
fn the_frame_rate_does_not_change_the_game() {
    let at_60 = play_at(60);
    assert!(at_60.iter().any(|line| line.contains("Kill")));
    assert_eq!(play_at(30), at_60);
    assert_eq!(play_at(144), at_60);
}

/// Holds a diving bee at an offset from the fighter, and counts the bombs that appear there.
fn bombs_from(offset: Vec2) -> usize {
    let mut game = started(0);
    let bee = spawn(&mut game, BEE, Vec2::new(200.0, 500.0));
    let at = game.resource::<Swarm>().target.unwrap() + offset;
    game.get_mut::<Brain>(bee).unwrap().state = BrainState::Diving(BrainDiving { age: 0 });
    let mut bombs = game.query_filtered::<&Previous<Position>, With<Bomb>>();
    let mut count = 0;
    for _ in 0..120 {
        game.get_mut::<Position>(bee).unwrap().0 = at;
        game.step();
        let now = game.get::<Position>(bee).unwrap().0;
        count += bombs
            .iter(game.world())
            .filter(|previous| previous.0.0 == now)
            .count();
    }
    count
}

/// Plays twenty seconds with the same keys, and lists each event and where everything ends up.
fn play_at(frame_rate: u64) -> Vec<String> {
    let mut game = started(7);
    let mut story = Vec::new();
    let end_of = |frame: u64| Duration::from_nanos((frame * 1_000_000_000).div_ceil(frame_rate));
    game.controls().press(Input::KEY_Z);
    for frame in 0..20 * frame_rate {
        let goes_left = (frame / frame_rate + 1) % 4 < 2;
        game.controls()
            .set_level(Input::KEY_LEFT, f32::from(goes_left));
        game.controls()
            .set_level(Input::KEY_RIGHT, f32::from(!goes_left));
        game.advance(end_of(frame + 1) - end_of(frame));
        story.extend(game.events().iter().map(|raised| format!("{raised:?}")));
    }
    story.extend(
        game.query::<&Position>()
            .iter(game.world())
            .map(|at| format!("{at:?}")),
    );
    story.push(format!(
        "{:?} at tick {}",
        game.resource::<Score>(),
        game.tick()
    ));
    story
}

fn started(seed: u64) -> Galaga {
    let mut game = Galaga::new(seed);
    game.controls().tap(Input::KEY_ENTER);
    game.step();
    game
}

/// A game whose first wave has just been launched.
fn in_battle() -> Galaga {
    let mut game = started(0);
    step_until(&mut game, |game| !enemies(game).is_empty());
    assert_eq!(enemies(&mut game).len(), 40);
    game
}

fn step_until(game: &mut Galaga, mut holds: impl FnMut(&mut Galaga) -> bool) {
    for _ in 0..3000 {
        if holds(game) {
            return;
        }
        game.step();
    }
    panic!("still waiting at tick {}", game.tick());
}

fn spawn(game: &mut Galaga, breed: Breed, home: Vec2) -> EntityId {
    game.spawn(archetypes::Enemy {
        breed,
        home,
        route: 0,
        delay: 0.0,
    })
    .unwrap()
}

/// In spawn order.
fn enemies(game: &mut Galaga) -> Vec<EntityId> {
    let mut query = game.query_filtered::<Entity, With<Enemy>>();
    let mut found: Vec<_> = query
        .iter(game.world())
        .filter_map(|id| game.handle(id))
        .collect();
    found.sort();
    found
}

fn state(game: &Galaga, enemy: EntityId) -> &BrainState {
    &game.get::<Brain>(enemy).unwrap().state
}

fn is_diving(game: &Galaga, enemy: EntityId) -> bool {
    state(game, enemy).as_diving().is_some()
}
