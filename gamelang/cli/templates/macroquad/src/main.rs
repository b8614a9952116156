//! Opens a window, feeds the game its input and time, and draws it. The rules are in `game/`.

use game::{FIELD, Hud, Position, Previous, Shape};
use gamelang_macroquad::{Adapter, ReloadOverlay, frame_time};
use gamelang_runtime::Game;
use macroquad::prelude::*;

gamelang_runtime::include_program!(mod game);

/// The same seed and the same input always give the same game.
const SEED: u64 = 1;

fn main() {
    let window = Conf {
        window_title: env!("CARGO_PKG_NAME").into(),
        window_width: FIELD.x as i32,
        window_height: FIELD.y as i32,
        window_resizable: false,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, play());
}

async fn play() {
    let mut game = Game::<game::Program>::new(SEED);
    let mut shapes = game.query::<(&Position, &Previous<Position>, &Shape)>();
    let mut input = Adapter::new();
    let mut overlay = ReloadOverlay::default();
    loop {
        input.feed(game.controls());
        game.advance(frame_time());

        clear_background(Color::new(0.06, 0.07, 0.12, 1.0));
        for (position, previous, Shape { size, colour, .. }) in shapes.iter(game.world()) {
            // A frame falls between two ticks, and so does what it shows.
            let Position(before) = **previous;
            let corner = before.lerp(position.0, game.alpha()) - *size / 2.0;
            let colour = Color::new(colour.x, colour.y, colour.z, 1.0);
            draw_rectangle(corner.x, corner.y, size.x, size.y, colour);
        }
        let hud = &game.resource::<Hud>().text;
        draw_multiline_text(hud, 16.0, 36.0, 32.0, Some(1.0), WHITE);
        overlay.draw(game.last_reload());
        next_frame().await;
    }
}
