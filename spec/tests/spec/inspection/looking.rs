//! Entities, components, resources and machines as text.

use std::cmp::Ordering;
use std::time::Duration;

use gamelang::source::Sources;
use gamelang_runtime::bevy_ecs::world::World;
use gamelang_runtime::{Argument, Game, Program, vec2};
use gamelang_vm::Script;

use super::{SOURCE, interpreted, live, museum, native};
use crate::live::pond;
use crate::saves::{Body, Camera};

gamelang_runtime::include_program!(mod gallery);

on_each_back_end!(
    components_are_shown_as_print_shows_them,
    resources_are_shown,
    machines_are_shown_with_what_is_under_way,
);

fn texts(all: Vec<impl ToString>) -> Vec<String> {
    all.iter().map(ToString::to_string).collect()
}

fn components_are_shown_as_print_shows_them<P: Program>(mut game: Game<P>) {
    let arguments = [
        ("title", "Dusk".into()),
        ("style", Argument::named("Carved", &[])),
        ("tags", ["oil", "old"].into()),
    ];
    let gone = game.spawn_by_name("Exhibit", &[]).unwrap();
    let painting = game.spawn_by_name("Painting", &arguments).unwrap();
    game.despawn(gone);
    let guard = game
        .spawn_by_name("Guard", &[("post", painting.into())])
        .unwrap();
    let before = game.checksum();

    assert_eq!(game.entities(), [painting, guard]);
    assert_eq!(game.components(gone), []);
    let mut shown = texts(game.components(painting));
    // In the live game, `Position` is declared in a later file.
    shown.sort();
    let label = "Label(title = Dusk, frame = Frame(4, false), style = Carved, tags = [oil, old], notes = [:])";
    assert_eq!(
        shown,
        [
            "Exhibit",
            label,
            "Light.Lit(0.25)",
            "Painting",
            "Position((1.0, 2.0))"
        ]
    );
    assert_eq!(
        texts(game.components(guard)),
        ["Watching(#2)", "Patrol(laps = 2)", "Guard"]
    );
    assert_eq!(game.checksum(), before);

    game.step();
    let label = (game.components(painting).into_iter())
        .find(|it| it.name == "Label")
        .unwrap();
    let fields = Vec::from_iter(label.fields.iter().map(|it| &*it.text)).join(", ");
    assert_eq!(
        game.resources()[2].fields[0].text,
        format!("[Label({fields})]")
    );
}

fn resources_are_shown<P: Program>(mut game: Game<P>) {
    game.spawn_by_name("Guard", &[]).unwrap();
    assert_eq!(
        texts(game.resources())[..4],
        [
            "Visitors(count = 3, names = [])",
            "Rounds(begun = 1)",
            "Printed(labels = [])",
            "Day"
        ]
    );
}

fn machines_are_shown_with_what_is_under_way<P: Program>(mut game: Game<P>) {
    let guard = game.spawn_by_name("Guard", &[]).unwrap();
    let exhibit = game.spawn_by_name("Exhibit", &[]).unwrap();
    let after = |game: &mut Game<P>, archetype| {
        game.spawn_by_name(archetype, &[]).unwrap();
        game.step();
        game.machines().remove(0)
    };
    assert_eq!(game.machines()[0].to_string(), "Day.Open.Morning");
    assert_eq!(texts(game.machines_of(guard)), ["Patrol.Walking"]);
    assert_eq!(game.machines_of(exhibit), []);

    let day = after(&mut game, "Kettle");
    assert_eq!(day.to_string(), "Day.Open.Break (over Morning)");
    assert_eq!(day.path(), "Day.Open.Break");
    assert_eq!(day.child.unwrap().suspended[0].name, "Morning");

    assert_eq!(after(&mut game, "Bell").path(), "Day");
    game.step();
    let day = game.machines().remove(0);
    assert_eq!(day.to_string(), "Day (25% to Closed.Locked)");
    assert_eq!((day.child, day.transition.unwrap().progress), (None, 0.25));
    (0..2).for_each(|_| game.step());

    assert_eq!(after(&mut game, "Thief").to_string(), "Day.Closed.Locked");
    game.step();
    assert_eq!(
        texts(game.machines_of(guard)),
        ["Patrol.Running (with Whistle.Blowing)"]
    );
}

#[test]
fn both_back_ends_list_components_in_the_order_declared() {
    let (mut native, mut interpreted) = (native(), interpreted(SOURCE));
    let entity = native.spawn(museum::archetypes::Forgery).unwrap();
    let twin = interpreted.spawn_by_name("Forgery", &[]).unwrap();
    let components = native.components(entity);
    assert_eq!(components, interpreted.components(twin));
    assert_eq!(
        Vec::from_iter(components.iter().map(|it| &*it.name)).join(" "),
        "Position Worth Label Light Exhibit Painting Forgery Masterpiece"
    );
}

#[test]
fn a_live_game_shows_the_hosts_writes_and_the_host_sees_its_spawns() {
    let (mut game, _folder) = live();
    let exhibit = game.spawn_by_name("Exhibit", &[]).unwrap();
    let position = game.get_mut::<pond::Position>(exhibit).unwrap();
    assert_eq!(position.0, vec2(1.0, 2.0));
    position.0.x = 5.0;
    assert_eq!(
        texts(game.components(exhibit)),
        ["Position((5.0, 2.0))", "Exhibit"]
    );
}

#[test]
fn externs_are_given_as_the_hosts_values_and_shown_by_name() {
    fn check<P: Program>(mut game: Game<P>) {
        let span = || ("span", Argument::host(Duration::ZERO));
        let orders = [Ordering::Less, Ordering::Greater].map(Argument::host);
        let statue = game
            .spawn_by_name("Statue", &[span(), ("orders", orders.into())])
            .unwrap();
        let plain = game.spawn_by_name("Statue", &[span()]).unwrap();
        let wrong = game.spawn_by_name("Statue", &[("span", Argument::host(1_u8))]);
        assert_eq!(
            wrong.unwrap_err().to_string(),
            "`span` of `Statue`: expected `Span`, found the Rust type `u8`"
        );
        assert_eq!(game.resources(), []);

        let entity = game.entity(statue).unwrap();
        game.world_mut().entity_mut(entity).insert(Body { mass: 1 });
        game.world_mut().insert_resource(Camera { zoom: 1 });
        assert_eq!(
            texts(game.components(statue)),
            [
                "Body",
                "Loan(span = Span, orders = [Less, Order])",
                "Statue"
            ]
        );
        assert_eq!(game.components(plain)[0].fields[1].text, "[Equal]");
        assert_eq!(texts(game.resources()), ["camera"]);
    }

    check(Game::<gallery::Program>::new(0));
    let mut sources = Sources::new();
    sources.add("gallery.gl", include_str!("../../../cases/host/gallery.gl"));
    let module = gamelang::compile(&sources)
        .program
        .unwrap()
        .bytecode(&sources);
    check(
        Script::with_host(module, &gallery::externs())
            .unwrap()
            .start(World::new(), 0),
    );
}
