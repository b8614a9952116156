//! A save of one build, loaded by another.

use gamelang_runtime::{Input, Loss, Problem, vec2};

use super::quest::{
    self, Bag, DayState, Health, Look, Menu, MenuState, Position, Purse, Stats, Thing,
};
use super::{New, Old, SAMPLE, hero, quest_old};

fn listed(losses: &[Loss]) -> Vec<String> {
    losses.iter().map(Loss::to_string).collect()
}

#[test]
fn a_later_build_loads_by_name() {
    let mut game = New::new(0);
    game.load(SAMPLE).unwrap();
    super::hold_the_saved_keys(&mut game);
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
