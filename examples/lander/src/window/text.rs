//! All writing on the screen, and the instruments.

use std::collections::HashMap;

use bevy::camera::ScalingMode;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::text::TextBackgroundColor;
use gamelang_bevy::prelude::*;
use lander::game::{self, AppPlayingState, AppState, FULL_TANK, Program, Score, Ship};

/// A second camera draws this layer, over the scene's lines.
const LAYER: RenderLayers = RenderLayers::layer(1);
const GOLD: Color = Color::srgb(1.0, 0.82, 0.35);
const PALE: Color = Color::srgb(0.85, 0.92, 1.0);
const DIM: Color = Color::srgb(0.5, 0.58, 0.72);
const KEYS: &str = "arrows: turn, thrust, beam   Space: fire   P: pause   \
                    F5: freeze   F9: thaw   R: replay   F3: look inside";

/// A place for text.
#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Label {
    Title,
    Rows,
    Description,
    Score,
    Ship,
    Banner,
    Footer,
    Insides,
    Errors,
}

/// What each label says.
#[derive(Resource, Default)]
pub struct Labels(HashMap<Label, String>);

/// A line that takes the footer's place for a while.
#[derive(Resource, Default)]
pub struct Notice {
    text: String,
    seconds_left: f32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Labels>()
        .init_resource::<Notice>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (instruments, banner, footer))
        .add_systems(PostUpdate, write.before(bevy::text::Text2dUpdateSystems));
}

impl Labels {
    pub fn set(&mut self, label: Label, text: impl Into<String>) {
        self.0.insert(label, text.into());
    }
}

impl Notice {
    pub fn new(text: String) -> Self {
        Self {
            text,
            seconds_left: 3.0,
        }
    }
}

fn spawn(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin {
        min_width: 1280.0,
        min_height: 720.0,
    };
    commands.spawn((
        Camera2d,
        Camera {
            order: 1,
            clear_color: ClearColorConfig::None,
            ..default()
        },
        Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        }),
        LAYER,
    ));
    let (left, middle, right) = (
        (Anchor::TOP_LEFT, Justify::Left),
        (Anchor::TOP_CENTER, Justify::Center),
        (Anchor::TOP_RIGHT, Justify::Right),
    );
    for (label, (anchor, justify), at, size, colour) in [
        (Label::Title, middle, vec3(0.0, 250.0, 0.0), 80.0, PALE),
        (Label::Description, middle, vec3(0.0, 120.0, 0.0), 18.0, DIM),
        (Label::Rows, middle, vec3(0.0, 50.0, 0.0), 34.0, GOLD),
        (Label::Score, left, vec3(-616.0, 342.0, 0.0), 22.0, PALE),
        (Label::Ship, right, vec3(616.0, 342.0, 0.0), 22.0, GOLD),
        (Label::Banner, middle, vec3(0.0, 230.0, 0.0), 40.0, GOLD),
        (Label::Footer, middle, vec3(0.0, -326.0, 0.0), 15.0, DIM),
        (Label::Insides, left, vec3(-616.0, 270.0, 1.0), 14.0, PALE),
        (
            Label::Errors,
            left,
            vec3(-616.0, 200.0, 2.0),
            17.0,
            Color::srgb(1.0, 0.6, 0.55),
        ),
    ] {
        let mut text = commands.spawn((
            (
                label,
                Text2d::default(),
                TextFont::from_font_size(size),
                TextColor(colour),
            ),
            (
                anchor,
                TextLayout::justify(justify),
                Transform::from_translation(at),
                LAYER,
            ),
        ));
        if matches!(label, Label::Insides | Label::Errors) {
            text.insert(TextBackgroundColor(Color::BLACK.with_alpha(0.9)));
        }
    }
}

fn instruments(score: Res<Score>, ship: Query<&Ship>, mut labels: ResMut<Labels>) {
    labels.set(
        Label::Score,
        format!("SCORE {:06}\nBEST  {:06}", score.points, score.best),
    );
    let gauges = ship.single().map(|ship| {
        let bars = "|".repeat((ship.fuel / FULL_TANK * 20.0).ceil().min(20.0) as usize);
        format!("FUEL [{bars:<20}]\nSHIPS {}", score.lives)
    });
    labels.set(Label::Ship, gauges.unwrap_or_default());
}

fn banner(app: Res<game::App>, view: GameView<Program>, mut labels: ResMut<Labels>) {
    let text = match &app.state {
        _ if view.is_replaying() => "ACTION REPLAY",
        AppState::Paused(_) => "PAUSED\nQ gives up",
        AppState::Playing(playing) => match playing.state {
            AppPlayingState::Escaped(_) => "THE ORB IS YOURS",
            AppPlayingState::GameOver(_) => "GAME OVER",
            _ => "",
        },
        AppState::Menu(_) => "",
    };
    labels.set(Label::Banner, text);
}

fn footer(mut notice: ResMut<Notice>, time: Res<Time>, mut labels: ResMut<Labels>) {
    notice.seconds_left -= time.delta_secs();
    labels.set(
        Label::Footer,
        if notice.seconds_left > 0.0 {
            &notice.text
        } else {
            KEYS
        },
    );
}

fn write(labels: Res<Labels>, mut texts: Query<(&Label, &mut Text2d)>) {
    for (label, mut text) in &mut texts {
        // Each change has the text laid out again.
        if let Some(wanted) = labels.0.get(label).filter(|it| **it != text.0) {
            text.0.clone_from(wanted);
        }
    }
}
