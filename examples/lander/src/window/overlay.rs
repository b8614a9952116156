//! What a developer sees: the program's insides on F3, and the errors of a live edit.

use bevy::input::common_conditions::input_toggle_active;
use bevy::prelude::*;
use gamelang_bevy::prelude::*;
use lander::Physics;
use lander::game::{Program, Ship};

use super::text::{Label, Labels};

pub fn plugin(app: &mut App) {
    let inspect = inspect.run_if(input_toggle_active(false, KeyCode::F3));
    app.add_systems(Update, (show_errors, inspect).chain());
}

fn show_errors(view: GameView<Program>, mut labels: ResMut<Labels>) {
    let errors = view.last_reload().map(|it| it.errors.join("\n\n"));
    labels.set(Label::Errors, errors.unwrap_or_default());
    labels.set(Label::Insides, "");
}

/// Apart from the ship, it names nothing that the program declares.
fn inspect(world: &mut World) {
    let mut game = world.game::<Program>();
    let physics = game.resource::<Physics>();
    let (tick, bodies, joints) = (game.tick(), physics.body_count(), physics.joint_count());
    let mut lines = vec![format!("tick {tick}, bodies {bodies}, joints {joints}")];
    lines.extend(game.machines().iter().map(ToString::to_string));
    for entity in game.entities() {
        let states = game.machines_of(entity);
        lines.extend(states.iter().map(|state| format!("{entity} {state}")));
        if game.get::<Ship>(entity).is_some() {
            let components = game.components(entity);
            lines.extend(
                components
                    .iter()
                    .map(|it| format!("    {:.64}", it.to_string())),
            );
        }
    }
    lines.extend(game.faults().iter().map(|fault| format!("fault: {fault}")));
    drop(game);
    world
        .resource_mut::<Labels>()
        .set(Label::Insides, lines.join("\n"));
}
