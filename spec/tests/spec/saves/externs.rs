//! Saves with the host's own state: the host of `cases/host/studio.gl`.

use gamelang_runtime::bevy_ecs::{self, prelude::*};
use gamelang_runtime::{Game, Problem};
use serde::{Deserialize, Serialize};

gamelang_runtime::include_program!(mod studio);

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
fn what_no_tick_uses_is_saved_where_the_host_asks() {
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
    opt_in(&mut game);
    let (file, mut loaded) = (game.save().unwrap(), Game::<studio::Program>::new(0));
    let error = loaded.load(&file).unwrap_err();
    assert!(
        matches!(error.problem(), Problem::Losses(losses) if losses.len() == 2),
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
        let mut world = World::new();
        world.init_resource::<Camera>();
        world
    };
    crate::externs::vm::agree("studio", &studio::externs(), studio::tests::ALL, world);
}
