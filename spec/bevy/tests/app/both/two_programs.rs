//! Two programs in one world.

use bevy::ecs::system::RunSystemOnce;

use super::annex::{self, Program as Annex};
use super::harness::*;

/// With a kite and a mole, each its program's first entity.
fn both() -> (App, [Entity; 2]) {
    let mut app = app_with(GamePlugin::new(1));
    app.add_plugins(GamePlugin::<Annex>::new(2)).frame(0);
    let kite = app.game().spawn(archetypes::Kite {}).unwrap();
    let kite = app.game().entity(kite).unwrap();
    let mut moles = app
        .world_mut()
        .query_filtered::<Entity, With<annex::Mole>>();
    let mole = moles.single(app.world()).unwrap();
    (app, [kite, mole])
}

fn places(app: &App, entities: [Entity; 2]) -> [[f32; 3]; 2] {
    entities.map(|it| app.world().get::<Transform>(it).unwrap().translation.into())
}

#[test]
fn each_moves_its_own_entities_at_its_own_rate() {
    let (mut app, entities) = both();
    (0..5).for_each(|_| app.frame(200));
    assert_eq!(places(&app, entities), [[0.0, 50.0, 0.0], [20.0, 0.0, 0.0]]);
    app.configure_sets(FixedUpdate, GameSystems::Tick.of::<Yard>().run_if(|| false));
    app.frame(100);
    assert_eq!(places(&app, entities), [[0.0, 50.0, 0.0], [22.0, 0.0, 0.0]]);
}

#[test]
fn neither_has_a_handle_to_the_others_entities() {
    let (mut app, entities) = both();
    let look = move |yard: GameView<Yard>, annex: GameView<Annex>| {
        entities.map(|it| [yard.handle(it).is_some(), annex.handle(it).is_some()])
    };
    let found = app.world_mut().run_system_once(look).unwrap();
    assert_eq!(found, [[true, false], [false, true]]);
    assert_eq!(app.game().handle(entities[1]), None);
}

#[test]
fn each_restores_only_its_own() {
    let (mut app, [kite, mole]) = both();
    let snapshot = app.world_mut().game::<Annex>().snapshot();
    app.world_mut().despawn(mole);
    let alone = app.game().checksum();
    let returned = app.world_mut().game::<Annex>().restore(&snapshot).returned;
    let mole = app.world_mut().game::<Annex>().entity(returned[0]).unwrap();
    assert_eq!(app.game().checksum(), alone);
    assert!(app.world().get_entity(kite).is_ok());
    assert!(app.world().entity(mole).contains::<annex::Mole>());
}
