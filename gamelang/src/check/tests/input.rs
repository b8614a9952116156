use gamelang_builtins::input::Kind;

use super::check;

#[test]
fn bindings_fit_their_actions() {
    check(
        "button a = KEY_SPCE //~ E0150 KEY_SPACE
        fullaxis b = KEY_A //~ E0501 two inputs
        vector c = (KEY_A, KEY_B) //~ E0501 four inputs
        axis d = (KEY_A, KEY_B) //~ E0501 one input
        button e = b //~ E0501 single level
        event f = a.presed //~ E0501 a.pressed
        event g = d.pressed //~ E0501 not a `button`
        button h = CONTROLLER_RT > 1 //~ E0501 threshold
        event plain
        machine App { default state Main }
        context App.Main { plain } //~ E0151 input action",
    );
    check("button a = b //~ E0502 itself\nbutton b = a");
}

#[test]
fn only_sibling_states_keep_actions_apart() {
    check(
        "machine type Round { default state Ready, state Fight }
        machine App { default state Menu, state Play { round: Round, run round } }
        event confirm = KEY_C
        event skip = KEY_C
        button jump = KEY_C
        event pause = KEY_P, KEY_C //~ E0500 skip
        context App.Menu { confirm }
        context App.Play {
            pause
            context App.Play.round.Ready { skip }
            context App.Play.round.Fight { jump }
        }",
    );
}

#[test]
fn the_table_holds_ticks_and_players() {
    let program = check(
        "settings { players = 2 }
        repeat scroll = KEY_DOWN after 0.4 seconds every 3 ticks",
    );
    let table = &program.input.table;
    assert_eq!(table.players, 2);
    assert_eq!(
        table.actions[0].kind,
        Kind::Repeat {
            after: 24,
            every: 3
        }
    );
}
