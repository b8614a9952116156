//! Messages in both directions, and run conditions.

use super::harness::*;
use yard::{Door, Event, Hit, Hurt, Note};

fn hear_notes(mut notes: GameReader<Note>, mut seen: ResMut<Seen>) {
    let line = |it: FromGame<&Note>| format!("{} at {}", it.event.number, it.tick);
    seen.0.extend(notes.read().map(line));
}

#[test]
fn events_cross_both_ways_with_their_entities() {
    let mut app = app();
    let [weak, strong, _] = [(); 3].map(|()| app.ball());
    let stranger = app.world_mut().spawn(Health(3)).id();
    let strike = move |mut hits: GameWriter<Hit>| {
        hits.raise_to(Hit { damage: 1 }, strong);
        hits.raise_to(Hit { damage: 1 }, stranger);
        hits.raise_to(Hit { damage: 3 }, weak);
    };
    let hear = move |mut hurts: GameReader<Hurt>, mut seen: ResMut<Seen>| {
        for hurt in hurts.read() {
            let (left, target) = (hurt.event.left, hurt.target.unwrap());
            assert_eq!(hurt.entity, (left > 0).then_some(strong));
            seen.0.push(format!("{target} has {left}"));
        }
    };
    app.add_systems(FixedUpdate, strike.before(GameSystems::Tick));
    app.add_systems(Update, hear).frame(TICK);
    assert_eq!(app.seen(), ["#2 has 2", "#1 has 0"]);
}

#[test]
fn each_event_arrives_once_however_frames_and_ticks_fall() {
    let mut app = app();
    app.add_systems(PreUpdate, hear_notes);
    for length in [0, 0, 0, 3 * TICK, 0, TICK, TICK, TICK] {
        app.world_mut()
            .write_message(ToGame::<Event>::all(Note { number: 1 }));
        app.frame(length);
    }
    let expected = [
        "-1 at 0", "2 at 1", "2 at 1", "2 at 1", "2 at 1", "2 at 4", "2 at 4", "2 at 5",
    ];
    assert_eq!(app.seen(), expected);
}

#[test]
fn what_the_app_raises_does_not_come_back() {
    let mut app = app();
    let echo = |mut heard: GameReader<Note>, mut said: GameWriter<Note>| {
        heard.read().for_each(|it| said.raise(*it.event));
    };
    app.add_systems(Update, (echo, hear_notes));
    app.game().raise(Note { number: 1 });
    (0..5).for_each(|_| app.frame(TICK));
    assert_eq!(app.seen(), ["-1 at 0", "2 at 1"]);
}

#[test]
fn messages_wait_out_a_pause() {
    let mut app = app();
    app.configure_sets(FixedUpdate, GameSystems::Tick.run_if(unpaused));
    app.insert_resource(Paused);
    app.world_mut()
        .write_message(ToGame::<Event>::all(yard::Share { among: 2 }));
    (0..5).for_each(|_| app.frame(TICK));
    app.world_mut().remove_resource::<Paused>();
    app.frame(2 * TICK);
    assert_eq!(app.read::<yard::Score>().points, 6);
}

#[test]
fn ticks_that_the_app_runs_itself_give_all_their_messages() {
    let mut app = app();
    app.add_systems(Update, hear_notes);
    let mut game = app.game();
    for _ in 0..2 {
        game.raise(Note { number: 1 });
        game.step();
    }
    drop(game);
    app.frame(0);
    assert_eq!(app.seen(), ["-1 at 0", "2 at 1", "2 at 2"]);
}

#[test]
fn a_machine_gives_run_conditions() {
    let is_open = |door: &Door| door.state.as_open().is_some();
    let note = |what: &'static str| {
        move |game: GameView<Yard>, mut seen: ResMut<Seen>| {
            seen.0.push(format!("{what} {}", game.tick()));
        }
    };
    let systems = (
        note("opens").run_if(on_entering(is_open)),
        note("open").run_if(while_in(is_open)),
        note("closes").run_if(on_leaving(is_open)),
    );
    let mut app = app_with(GamePlugin::new(1));
    app.add_systems(Startup, note("early").run_if(while_in(|_: &Door| true)));
    app.add_systems(FixedUpdate, systems.chain().after(GameSystems::Tick));
    app.frame(0);
    app.frame(TICK);
    app.game().raise(yard::Serve {});
    app.frame(5 * TICK);
    assert_eq!(app.seen(), ["opens 2", "open 2", "closes 3"]);
}
