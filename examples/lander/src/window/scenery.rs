//! The camera, the stars and the rock.

use bevy::asset::RenderAssetUsages;
use bevy::camera::ScalingMode;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use gamelang_bevy::prelude::*;
use lander::game::{Planet, Position, Previous, Program, Ship};
use rapier2d::math::Vector;
use rapier2d::parry::shape::TriMesh;

use super::art::scatter;

/// Metres.
const VIEW_HEIGHT: f32 = 40.0;
/// How far the rock is drawn below the lowest point of its surface.
const DEPTH: f32 = 40.0;

#[derive(Component)]
struct Eye;

#[derive(Component)]
struct Stars;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.015, 0.02, 0.05)))
        .add_systems(Startup, spawn)
        .add_systems(Update, (follow, dress));
}

fn spawn(mut commands: Commands) {
    let scaling_mode = ScalingMode::FixedVertical {
        viewport_height: VIEW_HEIGHT,
    };
    let projection = OrthographicProjection {
        scaling_mode,
        ..OrthographicProjection::default_2d()
    };
    commands.spawn((Eye, Camera2d, Projection::from(projection)));
    let stars = (0..260).map(|star| {
        let [x, y, size] = [1, 2, 3].map(|salt| scatter(star, salt));
        let colour = Color::srgba(0.75, 0.85, 1.0, 0.15 + 0.7 * size * size);
        (
            Sprite::from_color(colour, Vec2::splat(0.07 + 0.08 * size)),
            Transform::from_xyz((x - 0.5) * 110.0, (y - 0.5) * 70.0, -10.0),
        )
    });
    let stars = Children::spawn(SpawnIter(stars));
    commands.spawn((Stars, Transform::default(), Visibility::default(), stars));
}

/// Keeps the ship a little above the middle, since the danger is below. The stars lag behind.
fn follow(
    view: GameView<Program>,
    ship: Single<(&Position, &Previous<Position>), With<Ship>>,
    mut eye: Single<&mut Transform, With<Eye>>,
    mut stars: Single<&mut Transform, (With<Stars>, Without<Eye>)>,
) {
    let (now, before) = *ship;
    let Position(before) = **before;
    let at = before.lerp(now.0, view.alpha()) - Vec2::Y * 4.0;
    eye.translation = at.extend(0.0);
    stars.translation = (at * 0.9).extend(0.0);
}

/// A surface that gives no mesh is tried again only when it changes.
type Undressed = (Changed<Planet>, Without<Mesh2d>);

/// The mesh sits on the game's own entity, and goes with it. A thawed planet gets a new one.
fn dress(
    planets: Query<(Entity, &Planet), Undressed>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    for (entity, planet) in &planets {
        if let Some(rock) = rock(planet) {
            let material = MeshMaterial2d(materials.add(Color::WHITE));
            commands
                .entity(entity)
                .try_insert((Mesh2d(meshes.add(rock)), material));
        }
    }
}

/// Nothing for a surface that crosses itself.
fn rock(planet: &Planet) -> Option<Mesh> {
    let surface = &planet.surface;
    let floor = surface.iter().map(|it| it.y).reduce(f32::min)? - DEPTH;
    let top = surface.iter().map(|it| it.y).reduce(f32::max)?;
    let base = [
        surface.first()?.with_y(floor),
        surface.last()?.with_y(floor),
    ];
    let outline = base.iter().chain(surface.iter().rev());
    let triangles = TriMesh::from_polygon(outline.map(|it| Vector::new(it.x, it.y)).collect())?;

    let corners = triangles.vertices().iter();
    let positions = Vec::from_iter(corners.clone().map(|it| [it.x, it.y, 0.0]));
    // It darkens with depth, and has gone black well above the floor.
    let shade = |y: f32| 0.06 * (y - floor - DEPTH / 2.0) / (top - floor - DEPTH / 2.0);
    let tint = planet.colour * planet.colour;
    let colours = Vec::from_iter(corners.map(|it| (tint * shade(it.y)).extend(1.0)));
    let mesh = Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
    .with_inserted_indices(Indices::U32(triangles.indices().concat()));
    Some(mesh)
}
