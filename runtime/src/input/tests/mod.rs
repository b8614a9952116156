mod actions;
mod bindings;
mod events;

use super::*;

/// Controls, and the one machine that their contexts name.
struct Game {
    controls: Controls,
    paused: bool,
}

impl Game {
    /// A game with every kind of action.
    fn new() -> Self {
        let (paused, playing) = ([0], [1]);
        Self::with([
            event("confirm", Input::KEY_ENTER)
                .bind(Input::KEY_C)
                .within(paused),
            event("pause", Input::KEY_ESCAPE),
            Action::new(
                "scroll",
                Kind::Repeat {
                    after: 24,
                    every: 6,
                },
            )
            .bind(Input::KEY_PAGE_DOWN)
            .within(paused),
            button("jump", Input::KEY_C)
                .bind(Input::KEY_SPACE)
                .bind(Input::CONTROLLER_RT.above(0.3))
                .within(playing),
            event("doJump", Source::pressed(3)),
            event("endJump", Source::released(3)),
            Action::new("throttle", Kind::Axis)
                .bind(Input::KEY_T)
                .bind(Input::CONTROLLER_LT)
                .within(playing),
            Action::new("move", Kind::FullAxis)
                .bind((Input::KEY_LEFT, Input::KEY_RIGHT))
                .bind((Input::CONTROLLER_LS_X_MINUS, Input::CONTROLLER_LS_X_PLUS))
                .within(playing),
            Action::new("walk", Kind::Direction)
                .bind((Input::KEY_A, Input::KEY_D, Input::KEY_S, Input::KEY_W))
                .within(playing),
            Action::new("aim", Kind::Vector)
                .bind((
                    Input::MOUSE_X_MINUS,
                    Input::MOUSE_X_PLUS,
                    Input::MOUSE_Y_MINUS,
                    Input::MOUSE_Y_PLUS,
                ))
                .within(playing),
            event("one", Input::KEY_1),
            event("two", Input::KEY_2),
            event("bomb", Input::KEY_1 + Input::KEY_2),
        ])
    }

    fn with(actions: impl IntoIterator<Item = Action>) -> Self {
        let contexts = ["Paused", "Playing"]
            .map(|state| Context::any_of([StatePath::new("App").state(state)]));
        let table = Table::new(2, contexts, actions);
        assert_eq!(table.conflicts(), []);
        Self {
            controls: Controls::new(table),
            paused: false,
        }
    }

    /// Runs a tick, and gives its events' names, with `@1` for the second player.
    fn step(&mut self) -> String {
        let events = self.controls.sample(&[self.paused, !self.paused]).to_vec();
        let names = events.iter().map(|&(action, player)| {
            self.controls.actions(0)[action].name.clone() + if player == 0 { "" } else { "@1" }
        });
        Vec::from_iter(names).join(" ")
    }

    /// Runs ticks, and gives those that raised something, counted from 1.
    fn busy_ticks(&mut self, ticks: u32) -> Vec<u32> {
        (1..=ticks).filter(|_| !self.step().is_empty()).collect()
    }

    fn read(&self, name: &str) -> &Reading {
        self.controls
            .action(self.controls.find_action(name).unwrap())
    }

    /// Whether a button is down, pressed and released.
    fn edges(&self, name: &str) -> [bool; 3] {
        let button = self.read(name);
        [button.down(), button.pressed(), button.released()]
    }
}

fn event(name: &str, binding: impl Into<Binding>) -> Action {
    Action::new(name, Kind::Event).bind(binding)
}

fn button(name: &str, binding: impl Into<Binding>) -> Action {
    Action::new(name, Kind::Button).bind(binding)
}
