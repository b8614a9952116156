//! Three peers: the mouse and text, and one who leaves.

use gamelang_runtime::netplay::ggrs::{GgrsEvent, PlayerType};
use gamelang_runtime::netplay::{self, Netplay, NetplayError, Session};
use gamelang_runtime::{Controls, Game, Input, Vec2, Vec3};
use std::time::Duration;

use self::party::{Program, Seen};
use super::peers::Wire;

gamelang_runtime::include_program!(mod party);

struct Party {
    ends: Vec<(Game<Program>, Netplay<Program, usize>)>,
    wire: Wire,
}

impl Party {
    fn new() -> Self {
        let wire = Wire::default();
        let end = |side| {
            let game = Game::new(0);
            let mut builder =
                netplay::builder(&game).with_disconnect_timeout(Duration::from_secs(600));
            for player in 0..3 {
                let kind = if player == side {
                    PlayerType::Local
                } else {
                    PlayerType::Remote(player)
                };
                builder = builder.add_player(kind, player).unwrap();
            }
            let netplay = Netplay::new(&game, builder.start_p2p_session(wire.end(side)).unwrap());
            (game, netplay.unwrap())
        };
        let mut ends = Vec::from_iter((0..3).map(end));
        for _ in 0..20 {
            for (game, netplay) in &mut ends {
                netplay.advance(game, Duration::ZERO).unwrap();
            }
        }
        Self { ends, wire }
    }

    fn run(&mut self, sides: &[usize], ticks: u32) -> Result<(), NetplayError> {
        for _ in 0..ticks {
            for &side in sides {
                let (game, netplay) = &mut self.ends[side];
                netplay.step(game)?;
            }
        }
        Ok(())
    }

    fn controls(&mut self, side: usize) -> &mut Controls {
        self.ends[side].0.controls()
    }

    fn disconnect(&mut self, side: usize, player: usize) {
        let Session::Peers(session) = self.ends[side].1.session() else {
            unreachable!()
        };
        session.disconnect_player(player).unwrap();
    }

    /// What these peers agree on, once they have run long enough to compare checksums.
    fn seen(&mut self, sides: &[usize]) -> Seen {
        self.run(sides, 40).unwrap();
        let seen = |side: usize| self.ends[side].0.resource::<Seen>().clone();
        for &side in sides {
            assert_eq!(seen(side), seen(sides[0]));
        }
        seen(sides[0])
    }
}

const ALL: &[usize] = &[0, 1, 2];

#[test]
fn the_window_of_prediction_is_a_time() {
    let mut party = Party::new();
    party.run(&[0], 30).unwrap();
    assert_eq!(party.ends[0].0.tick(), 16);
}

#[test]
fn motion_and_text_arrive_whole_through_predictions_and_stalls() {
    let mut party = Party::new();
    for _ in 0..30 {
        party.controls(0).move_pointer(Vec2::new(0.5, -2.0));
        party.controls(0).type_text("ö");
        party.run(&[0], 1).unwrap();
    }
    let seen = party.seen(ALL);
    assert_eq!(
        (seen.travel, &*seen.text),
        (Vec2::new(15.0, -60.0), &*"ö".repeat(30))
    );

    let pasted = "a€".repeat(20);
    party.controls(2).type_text(&pasted);
    party.controls(1).move_pointer(Vec2::new(8.0, 0.0));
    let seen = party.seen(ALL);
    assert_eq!(*seen.text, "ö".repeat(30) + &pasted);
    assert_eq!(
        (seen.travel.x, seen.turns),
        (15.0, Vec3::new(15.0 / 32.0, 0.25, 0.0))
    );
}

#[test]
fn the_pointer_is_the_first_players_unless_another_clicks() {
    let mut party = Party::new();
    for (side, x) in [(0, 0.1), (1, 20.5), (2, 30.5)] {
        party.controls(side).set_pointer(Vec2::splat(x));
    }
    assert_eq!(party.seen(ALL).pointer.x, 0.1);
    party.controls(2).tap(Input::MOUSE_LEFT);
    assert_eq!(party.seen(ALL).pointer.x, 0.1);
    party.controls(1).press(Input::MOUSE_LEFT);
    let seen = party.seen(ALL);
    assert_eq!((seen.pointer.x, &*seen.clicks), (20.5, "2@30.5 1@20.5 "));
}

#[test]
fn two_play_on_when_the_third_leaves_and_both_are_told() {
    let mut party = Party::new();
    party.controls(2).press(Input::KEY_G);
    assert_eq!(party.seen(ALL).guards, 1);
    party.run(&[0, 1], 20).unwrap();
    party.disconnect(0, 2);
    let mut told = Vec::new();
    for _ in 0..5 {
        party.run(&[0, 1], 1).unwrap();
        told.extend_from_slice(party.ends[1].1.network_events());
    }
    told.retain(|event| matches!(event, GgrsEvent::Disconnected { .. }));
    assert_eq!(told, [GgrsEvent::Disconnected { addr: 2 }]);
    assert_eq!(party.seen(&[0, 1]).guards, 0);
}

#[test]
fn a_peer_that_has_more_of_a_leavers_input_than_another_gets_an_error() {
    let mut party = Party::new();
    party.run(ALL, 20).unwrap();
    party.wire.cut(2, 0);
    party.run(ALL, 4).unwrap();
    party.run(&[0, 1], 20).unwrap();
    party.disconnect(0, 2);
    for _ in 0..2 {
        assert_eq!(party.run(&[0, 1], 40), Err(NetplayError::Stranded));
    }
    party.disconnect(0, 1);
    let before = party.ends[0].0.tick();
    party.run(&[0], 40).unwrap();
    assert_eq!(party.ends[0].0.tick(), before + 40);
}

#[test]
fn whenever_one_leaves_the_others_agree_or_get_an_error() {
    for lost in [0, 1, 2, 5] {
        for (lead, kicker) in [0, 1, 2, 20].into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
            let mut party = Party::new();
            party.controls(2).press(Input::KEY_G);
            party.run(ALL, 3).unwrap();
            party.wire.cut(2, 0);
            party.run(ALL, lost).unwrap();
            party.run(&[0, 1], lead).unwrap();
            party.disconnect(kicker, 2);
            match party.run(&[0, 1], 30) {
                Ok(()) => assert_eq!(party.seen(&[0, 1]).guards, 0),
                Err(error) => assert_eq!(error, NetplayError::Stranded),
            }
        }
    }
}

#[test]
fn a_match_can_be_a_resource_of_an_app() {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<Netplay<Program>>();
}
