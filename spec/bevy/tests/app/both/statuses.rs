//! Many components that come and go, of which bevy stores only those that Rust asks for.

use gamelang_runtime::Game;

use super::wards::*;
use ward::{Census, Mark0, Plague};

const PATIENTS: usize = 20;

fn plagued() -> (Game<Ward>, [Entity; PATIENTS]) {
    let (mut game, patients) = ward(World::new());
    game.resource_mut::<Plague>().is_on = true;
    (0..20).for_each(|_| game.step());
    (game, patients)
}

fn size(world: &World) -> (usize, usize) {
    (world.archetypes().len(), world.storages().tables.len())
}

#[test]
fn a_game_needs_no_more_tables_as_time_goes_on() {
    let (mut game, _) = plagued();
    let before = size(game.world());
    (0..60).for_each(|_| game.step());
    assert_eq!(size(game.world()), before);
}

#[test]
fn nor_does_an_app_whose_systems_and_observers_ask_for_some() {
    #[derive(Resource, Default)]
    struct Marked(i32);

    let (mut app, _) = ward_app::<PATIENTS>();
    let check = |with: Query<(), With<Mark0>>,
                 without: Query<&Health, Without<Mark0>>,
                 has: Query<Has<Mark0>, With<Health>>,
                 (census, marked): (Res<Census>, Res<Marked>)| {
        let counts = [
            with.count(),
            PATIENTS - without.count(),
            has.iter().filter(|it| *it).count(),
            marked.0 as usize,
        ];
        assert_eq!(counts, [census.first as usize; 4]);
    };
    app.init_resource::<Marked>()
        .add_systems(Update, check)
        .add_observer(|_: On<Add, Mark0>, mut marked: ResMut<Marked>| marked.0 += 1)
        .add_observer(|_: On<Remove, Mark0>, mut marked: ResMut<Marked>| marked.0 -= 1);
    app.world_mut().resource_mut::<Plague>().is_on = true;
    (0..20).for_each(|_| app.frame(TICK));
    let before = size(app.world());
    (0..60).for_each(|_| app.frame(TICK));
    assert_eq!(size(app.world()), before);
    assert!(app.read::<Marked>().0 > 0);
}

#[test]
fn what_the_package_names_is_in_the_world_without_a_query() {
    let (game, patients) = plagued();
    let marked = patients
        .iter()
        .filter_map(|it| game.world().get::<Mark0>(*it));
    assert_eq!(marked.count(), game.resource::<Census>().first as usize);
}

#[test]
fn what_only_another_crate_names_is_there_once_it_is_asked_for() {
    let [(mut game, patients), (mut unasked, _)] = [plagued(), plagued()];
    let snapshot = game.snapshot();
    let census = *game.resource::<Census>();
    let doses = patients.map(|it| {
        game.get::<HiddenDose>(handle(&game, it))
            .map_or(0, |it| it.0)
    });
    assert_eq!(doses.iter().sum::<i32>(), census.strength);
    assert_eq!(game.world().component_id::<HiddenDose>(), None);

    let mut tagged = game.query_filtered::<(), With<HiddenTag>>();
    let mut dosed = game.query::<&HiddenDose>();
    let mut check = |game: &mut Game<Ward>| {
        let (census, world) = (game.resource::<Census>(), game.world());
        assert_eq!(tagged.iter(world).count(), census.second as usize);
        assert_eq!(
            dosed.iter(world).map(|it| it.0).sum::<i32>(),
            census.strength
        );
    };
    check(&mut game);
    for _ in 0..5 {
        game.step();
        unasked.step();
        check(&mut game);
        assert_eq!(game.checksum(), unasked.checksum());
    }
    game.restore(&snapshot);
    check(&mut game);
    assert_eq!(game.resource::<Census>(), &census);
    assert_eq!(game.checksum(), snapshot.checksum());
}

#[test]
fn the_host_writes_and_inserts_what_is_packed() {
    let (mut game, [first, second]) = ward(World::new());
    game.raise_to(ward::Prescribe { strength: 4 }, handle(&game, first));
    game.step();
    game.get_mut::<HiddenDose>(handle(&game, first)).unwrap().0 = 10;
    game.step();
    assert_eq!(game.resource::<Census>().strength, 11);
    (game.world_mut().entity_mut(second)).insert(HiddenDose { 0: 100 });
    game.step();
    assert_eq!(game.resource::<Census>().strength, 113);
    let previous = game.previous::<HiddenDose>(handle(&game, first));
    assert_eq!(previous.unwrap().0, 11);
}
