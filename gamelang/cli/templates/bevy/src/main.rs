//! A Bevy app that runs the game and draws it. The rules are in `game/`.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::text::TextBounds;
use game::{FIELD, Hud, Position, Previous, Program, Shape};
use gamelang_bevy::prelude::*;

gamelang_runtime::include_program!(mod game);

/// The same seed and the same input always give the same game.
const SEED: u64 = 1;

fn main() -> AppExit {
    let window = WindowPlugin {
        primary_window: Some(Window {
            title: env!("CARGO_PKG_NAME").into(),
            resolution: FIELD.as_uvec2().into(),
            resizable: false,
            ..default()
        }),
        ..default()
    };
    App::new()
        .add_plugins((DefaultPlugins.set(window), GamePlugin::<Program>::new(SEED)))
        .insert_resource(ClearColor(Color::srgb(0.06, 0.07, 0.12)))
        .register_required_components::<Shape, Sprite>()
        .add_systems(Startup, set_up)
        .add_systems(Update, (draw_shapes, write_hud))
        .run()
}

fn set_up(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((
        Text2d::default(),
        TextBounds::new_horizontal(FIELD.x - 32.0),
        Anchor::TOP_LEFT,
        Transform::from_translation(in_scene(vec2(16.0, 16.0)).extend(1.0)),
    ));
}

fn draw_shapes(
    game: GameView<Program>,
    mut shapes: Query<(&Position, &Previous<Position>, &Shape, Drawn)>,
) {
    for (position, previous, Shape { size, colour, .. }, (mut sprite, mut place)) in &mut shapes {
        // A frame falls between two ticks, and so does what it shows.
        let Position(before) = **previous;
        place.translation = in_scene(before.lerp(position.0, game.alpha())).extend(0.0);
        sprite.custom_size = Some(*size);
        sprite.color = Color::srgb(colour.x, colour.y, colour.z);
    }
}

type Drawn<'a> = (&'a mut Sprite, &'a mut Transform);

/// Under the game's own text come the errors of a live edit, until they are mended.
fn write_hud(game: GameView<Program>, hud: Res<Hud>, mut text: Single<&mut Text2d>) {
    let errors = game.last_reload().map(|it| it.errors.join("\n\n"));
    let wanted = format!("{}\n\n{}", hud.text, errors.unwrap_or_default());
    if text.0 != wanted {
        text.0 = wanted;
    }
}

/// Bevy's origin is in the middle, and its y grows upward.
fn in_scene(position: Vec2) -> Vec2 {
    (position - FIELD / 2.0) * vec2(1.0, -1.0)
}
