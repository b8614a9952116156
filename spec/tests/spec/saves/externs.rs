//! Saves with the host's own state: the host of `studio.gl`, `harbour.gl` and `wharf.gl`.

use gamelang_runtime::bevy_ecs::{self, prelude::*};
use gamelang_runtime::{EntityId, Game, Problem, Program, Replay};
use gamelang_vm::{Host, Vm};
use serde::{Deserialize, Serialize};

gamelang_runtime::include_program!(mod studio);
gamelang_runtime::include_program!(mod harbour);
gamelang_runtime::include_program!(mod wharf);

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

#[derive(Clone, Component, Serialize, Deserialize)]
pub struct Hull {
    pub depth: i32,
}

#[derive(Clone, Default, Resource, Serialize, Deserialize)]
pub struct Tide {
    pub level: i32,
}

#[derive(Clone, Component)]
pub struct Rope {
    pub length: i32,
}

#[derive(Default, Resource)]
pub struct Horn {
    pub blasts: i32,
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

fn coast() -> World {
    let mut world = World::new();
    world.init_resource::<Tide>();
    world.init_resource::<Horn>();
    world
}

fn on_the_vm(name: &str, host: &Host, world: World) -> Game<Vm> {
    let script = crate::externs::vm::edited(name, host, &[]).unwrap();
    Game::with_code(world, 0, Some(script))
}

fn spawn_with<P: Program>(game: &mut Game<P>, archetype: &str, own: impl Bundle) -> EntityId {
    let handle = game.spawn_by_name(archetype, &[]).unwrap();
    let entity = game.entity(handle).unwrap();
    game.world_mut().entity_mut(entity).insert(own);
    handle
}

#[test]
fn what_ticks_use_is_kept_unless_it_is_transient() {
    fn check<P: Program>(new_game: fn() -> Game<P>) {
        let mut game = new_game();
        game.start_recording().unwrap();
        let boat = spawn_with(&mut game, "Boat", Hull { depth: 10 });
        let read = |game: &Game<P>| {
            let world = game.world();
            let hull = world.get::<Hull>(game.entity(boat).unwrap()).unwrap();
            [
                hull.depth,
                world.resource::<Tide>().level,
                world.resource::<Horn>().blasts,
            ]
        };
        game.step();
        let (snapshot, file) = (game.snapshot(), game.save().unwrap());
        game.world_mut().resource_mut::<Tide>().level = 100;
        assert_ne!(game.checksum(), snapshot.checksum());
        game.step();

        let mut replay = Replay::new(new_game(), game.stop_recording().unwrap()).unwrap();
        replay.seek(2);
        assert_eq!(
            (read(replay.game()), replay.divergence()),
            ([112, 101, 2], None)
        );
        assert!(game.restore(&snapshot).left_out.is_empty());
        assert_eq!(read(&game), [11, 1, 2]);
        let mut loaded = new_game();
        loaded.load(&file).unwrap();
        assert_eq!(read(&loaded), [11, 1, 0]);
    }
    check(|| Game::<harbour::Program>::with_world(coast(), 0));
    check(|| on_the_vm("harbour", &harbour::externs(), coast()));
}

#[test]
fn what_cannot_be_kept_is_named() {
    fn check<P: Program>(mut game: Game<P>) {
        assert!(game.save().is_ok());
        assert!(
            game.start_recording()
                .unwrap_err()
                .to_string()
                .contains("`Rope`")
        );

        game.world_mut().init_resource::<Horn>();
        let error = game.save().unwrap_err().to_string();
        assert!(
            error.contains("::Horn` `Clone`") && error.contains("`@transient`"),
            "{error}"
        );
        let post = spawn_with(&mut game, "Post", Rope { length: 9 });
        let error = game.save().unwrap_err().to_string();
        assert!(error.contains("::Rope` serde's"), "{error}");

        let snapshot = game.snapshot();
        game.step();
        assert_eq!(game.restore(&snapshot).left_out, ["horn"]);
        let rope = game.world().get::<Rope>(game.entity(post).unwrap());
        assert_eq!(rope.unwrap().length, 9);
    }
    check(Game::<wharf::Program>::new(0));
    check(on_the_vm("wharf", &wharf::externs(), World::new()));
}
