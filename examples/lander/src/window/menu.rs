//! The level menu. The rules move its cursor, and the program's archetypes are its rows.

use bevy::prelude::*;
use gamelang_bevy::prelude::*;
use lander::game::{self, AppState, Chosen, Program};
use lander::{Lander, planets};

use super::freezer;
use super::text::{Label, Labels};

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, choose.after(GameSystems::Tick))
        .add_systems(Update, list);
}

/// Spawns a planet, which the rules then notice.
pub fn start(game: &mut Lander, name: &str) {
    match game.spawn_by_name(name, &[]) {
        // A recording would not hold the host's spawn, so it begins after it.
        Ok(_) => freezer::record(game),
        Err(error) => error!("cannot start {name}: {error}"),
    }
}

fn choose(mut chosen: GameReader<Chosen>, mut commands: Commands) {
    if let Some(&Chosen { row }) = chosen.read().last().map(|it| it.event) {
        commands.game::<Program>(move |game| {
            let planets = planets(game);
            let is_awaited = cursor(game).is_some() && game.replay().is_none();
            if let Some(planet) = planets.get(wrap(row, planets.len())).filter(|_| is_awaited) {
                start(game, &planet.name);
            }
        });
    }
}

fn list(world: &mut World) {
    let game = world.game::<Program>();
    let (mut title, mut rows, mut description) = (String::new(), String::new(), String::new());
    if let Some(row) = cursor(&game) {
        title = "L A N D E R".into();
        let planets = planets(&game);
        for (index, planet) in planets.iter().enumerate() {
            let name = planet.name.to_uppercase();
            if index == wrap(row, planets.len()) {
                rows += &format!(">  {name}  <\n");
                description = planet.doc.clone();
            } else {
                rows += &format!("{name}\n");
            }
        }
    }
    drop(game);
    let mut labels = world.resource_mut::<Labels>();
    labels.set(Label::Title, title);
    labels.set(Label::Rows, rows);
    labels.set(Label::Description, description);
}

/// Nothing outside the menu.
fn cursor(game: &Lander) -> Option<i32> {
    match game.resource::<game::App>().state {
        AppState::Menu(menu) => Some(menu.row),
        _ => None,
    }
}

fn wrap(row: i32, rows: usize) -> usize {
    row.rem_euclid(rows.max(1) as i32) as usize
}
