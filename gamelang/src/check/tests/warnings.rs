//! The warnings about what is never used, entered or heard.

use super::check;
use crate::diagnostic::Code;

#[test]
fn a_local_that_was_named_by_choice_must_be_used() {
    check(
        r#"
        enum Kind { Bee, Boss(hp: Int), Queen(hp: Int) }
        fn locals(kind: Kind, maybe: Int?, xs: List[Int]) {
            let spare = 1 //~ W0202 `_spare`
            var idle = 1 //~ W0202
            let hidden = 1 //~ W0202
            let hidden = 2
            let shown = 3
            print("{hidden + shown}")
            if let there = maybe { } //~ W0202 != null
            match kind {
                Boss(hp) if hp > 1 => print(1)
                Boss(hp) | Queen(hp) => print(2) //~ W0202 `_`
                bee => print(3) //~ W0202
            }
            for i, x in xs { print(x) } //~ W0202 index
            var ys = xs
            for i, mut y in ys { y += 1 } //~ W0202 index
            let _ = 1
            let _kept = 2
        }
        "#,
    );
}

#[test]
fn a_value_in_place_of_a_statement_is_pointed_out() {
    check(
        r#"
        event Hit(damage: Int)
        component Poison { timer: Int }
        fn slips(mut n: Int) -> Boolean {
            Hit(3) //~ W0203 raise
            if n > 1 { Poison(5) } //~ W0203 add
            n == 2 //~ W0203 `=`
            n == 3
        }
        "#,
    );
}

#[test]
fn a_name_that_the_form_demands_may_go_unused() {
    check(
        r#"
        component Health(Int)
        event Hit(damage: Int)
        archetype Wall(height: Int) { Health(1) }
        on Hit for (Health (life)) { }
        fn forced(count: Int, xs: List[Int]) {
            for i in 0..3 { }
            for x in xs { }
            for key, value in ["a": 1] { }
            print(xs.map(x => 0))
        }
        "#,
    );
}

#[test]
fn an_error_may_hide_a_use() {
    let rest = "machine Door { default state Shut, state Open }\nfn f() { let x = 1\n";
    check(&format!("{rest} missing() }} //~ E0150"));
    check(&format!("{rest} x x }} //~ E0001"));
}

#[test]
fn every_way_into_a_state_counts() {
    check(
        "
        machine type Round { default state Ready, state Late }
        machine component Brain() { default state Idle, state Added, state Spawned, state Sent }
        machine Menu {
            default state Main { after 1 ticks -> Options.Keys }
            state Options { default state Top, state Keys }
            state Play { round: Round = Round.Late(), run round }
            stack state Pause
        }
        extend Menu.Options { when true { -> Pause } }
        test \"ways\" {
            let e = spawn { Brain.Spawned }
            add Brain.Added to e
            goto Brain.Sent for e
            goto Menu.Play
        }
        ",
    );
}

#[test]
fn a_lost_part_of_a_machine_gets_one_warning() {
    check(
        "
        machine Menu {
            default state Main { when Menu is Asked { } }
            state Beyond
            state Asked { //~ W0402 `Menu.Asked`
                default state Inner { after 1 ticks -> Next }
                state Next { after 1 ticks -> Beyond }
            }
            state Again { after 1 ticks -> Again } //~ W0402
            state Ping { after 1 ticks -> Pong } //~ W0402
            state Pong { after 1 ticks -> Ping }
        }
        ",
    );
}

#[test]
fn a_state_hears_only_the_actions_that_are_active_there() {
    check(
        "
        event start = KEY_ENTER
        event quit = KEY_Q
        event always = KEY_A
        event raised = KEY_R
        event strike = KEY_S
        button fire = KEY_F
        event shot = fire.pressed
        context Menu.Main { start, raised }
        context Menu.Play { quit, fire }
        context Menu.Play.round.Fight { strike }
        system sender { raise raised }
        machine Menu {
            event quit { }
            default state Main {
                shared: Shared
                run shared
                event start -> Play
                event quit { } //~ W0500 `Menu.Main` waits for `quit`
                event shot { } //~ W0500
            }
            state Play {
                round: Round, shared: Shared
                run round, run shared
                event always { }, event raised { }, event strike { }
            }
        }
        machine type Round {
            default state Ready {
                event quit -> Fight
                event strike { } //~ W0500
            }
            state Fight {
                event strike { }
                event start { } //~ W0500
            }
        }
        machine type Shared { event start { }, event quit { } }
        machine Sky { event start { } }
        machine component Free() { event start { } }
        machine component Pilot() in Menu.Play {
            event shot { }
            event start { } //~ W0500
        }
        in Menu.Main { machine Music { event quit { } } } //~ W0500
        ",
    );
}

#[test]
fn allow_silences_each_warning() {
    for code in Code::all() {
        let Some(name) = code.name() else { continue };
        let sample = code.explanation().split("```").nth(1).unwrap();
        let lines = sample.lines().skip(1).map(|line| {
            if line.ends_with(&format!("// {code}")) {
                format!("@allow({name}) {line}\n")
            } else {
                format!("{line}\n")
            }
        });
        check(&String::from_iter(lines));
    }
}

#[test]
fn allow_covers_one_statement_or_member() {
    check(
        "
        event start = KEY_ENTER
        context Menu.Main { start }
        fn half(n: Int) -> Float {
            @allow(unused_local)
            let spare = 1
            let other = 2 //~ W0202
            @allow(lost_write) @allow(integer_division, unused_local) if n > 0 {
                var lost = 1.0
                lost = n / 2
            }
            @allow(integer_division) n / 2
        }
        machine Menu {
            default state Main { event start -> Play }
            state Play {
                @allow(inactive_event)
                event start { }
                event start { } //~ W0500
                @allow(unused_local) update { let spare = 1 }
            }
            @allow(unreachable_state) state Debug { after 1 ticks -> Log }
            state Log
        }
        ",
    );
    check(
        "
        fn f() {
            @allow(unused_locals) print(1) //~ E0161 did you mean `unused_local`
            @alow(unused_local) print(1) //~ E0161 did you mean `allow`
            @previous print(1) //~ E0161 only `@allow`
            @allow(unused_local)
            let x = = 1 //~ E0001
            print(x)
        }
        machine Menu { @was(\"old\") update { } } //~ E0161
        ",
    );
}
