//! The `duel` command.

mod peer;
mod view;

use std::net::SocketAddr;
use std::time::Duration;

use clap::{Parser, value_parser};
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::window::{Conf, next_frame};

use crate::peer::Peer;

/// A game for two over UDP, with rollback.
///
/// Fly with the arrows or W, A, S and D, and fire with Space. Down, up and fire is the special move.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Which player you are; your peer is the other
    #[arg(long, value_name = "1|2", value_parser = value_parser!(u8).range(1..=2))]
    player: u8,

    /// Your own address, such as 127.0.0.1:7001, or 0.0.0.0:7001 for every interface
    #[arg(long, value_name = "IP:PORT", value_parser = address)]
    listen: SocketAddr,

    /// The other player's address
    #[arg(long, value_name = "IP:PORT", value_parser = address)]
    peer: SocketAddr,

    /// Seed the game; both players must give the same
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Let the autopilot play
    #[arg(long)]
    autopilot: bool,

    /// Let the autopilot play without a window
    #[arg(long, requires = "ticks")]
    headless: bool,

    /// Stop once this tick is confirmed
    #[arg(long, value_name = "N", value_parser = value_parser!(i32).range(1..))]
    ticks: Option<i32>,

    /// Hold each outgoing packet back for about this long
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 0)]
    delay: u16,

    /// Drop this share of the outgoing packets
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = value_parser!(u8).range(0..=100))]
    loss: u8,

    /// Give up on a peer who has not come after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u16).range(1..))]
    wait: u16,

    /// Give up on a peer who has been silent for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
    timeout: u16,
}

fn main() {
    let options = Options::parse();
    if !options.headless && !gamelang_macroquad::has_display() {
        fail("there is no display; `--headless --ticks N` plays without one");
    }
    let mut peer = Peer::connect(&options).unwrap_or_else(|message| fail(&message));
    if options.headless {
        while !peer.is_done() {
            peer.advance().unwrap_or_else(|message| fail(&message));
            std::thread::sleep(Duration::from_millis(4));
        }
        println!("{}", peer.summary());
    } else {
        let window = Conf {
            window_title: format!("Duel: player {}", options.player),
            window_width: 720,
            window_height: 480,
            high_dpi: true,
            ..Conf::default()
        };
        macroquad::Window::from_config(window, play_in_window(peer, options));
    }
}

async fn play_in_window(mut peer: Peer, options: Options) {
    let mut devices = gamelang_macroquad::Adapter::new();
    let mut view = view::View::new(&mut peer.game, i32::from(options.player) - 1);
    prevent_quit();
    while !peer.is_done() && !is_quit_requested() {
        devices.feed(peer.game.controls());
        peer.advance().unwrap_or_else(|message| fail(&message));
        view.draw(&peer.game, peer.notice(), peer.rollbacks);
        next_frame().await;
    }
    println!("{}", peer.summary());
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    match text.parse::<SocketAddr>() {
        Ok(address) if address.port() == 0 => Err("the port must be from 1 to 65535"),
        Ok(address) => Ok(address),
        Err(_) => Err("expected an IP address and a port, such as 127.0.0.1:7001"),
    }
}

fn fail(message: &str) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}
