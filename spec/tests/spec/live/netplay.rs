//! An edit during a match, which no peer would have.

use std::thread::sleep;
use std::time::Duration;

use gamelang_runtime::netplay::{self, Netplay, NetplayError};

use super::{Session, pond};

const FASTER: &[(&str, &str)] = &[("SPEED = 60", "SPEED = 600")];

fn start_match(pond: &Session) -> Netplay<pond::Program> {
    let builder = netplay::builder(&pond.game).with_check_distance(2);
    Netplay::new(pond, builder.start_synctest_session().unwrap()).unwrap()
}

#[test]
fn an_edit_waits_for_the_end_of_a_match() {
    let mut pond = Session::new();
    let mut netplay = start_match(&pond);
    pond.write(FASTER);
    // The watcher has a thread of its own.
    for _ in 0..6000 {
        netplay.advance(&mut pond, Duration::ZERO).unwrap();
        if pond.last_reload().is_some() {
            break;
        }
        sleep(Duration::from_millis(10));
    }
    for _ in 0..5 {
        netplay.step(&mut pond).unwrap();
    }
    let reload = pond.last_reload().unwrap();
    assert!(reload.errors[0].contains("waits for the match"), "{reload}");
    assert_eq!((reload.number, pond.x()), (1, 6));
    pond.step();
    assert!(pond.last_reload().unwrap().is_taken());
    assert_eq!(pond.x(), 16);
}

#[test]
fn a_reload_by_the_host_ends_a_match() {
    let mut pond = Session::new();
    let mut netplay = start_match(&pond);
    netplay.step(&mut pond).unwrap();
    pond.edit(FASTER);
    assert_eq!(netplay.step(&mut pond).err(), Some(NetplayError::Edited));
}
