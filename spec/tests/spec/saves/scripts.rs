//! A waiting script under a later program.

use gamelang_runtime::Game;
use gamelang_vm::Vm;

use super::evolution::{carried, edit, play, played, shown};

const COMMON: &str = "event Go
resource Flags { yes: Boolean = true, list: List[Int] = [7, 8, 9] }
fn log(text: String) { Log.lines.push(\"{text}@{tick}\") }
script say(text: String) { log(text); wait 4 ticks; log(\"/{text}\") }
script shout(text: String) { log(\"{text}!\"); wait 4 ticks }
script ask(answer: Int) -> Int { wait 4 ticks; answer }\n";

/// A word of one capital logs itself, and `/` ends a line.
fn program(members: &str) -> String {
    let word = |word: &str| match word.trim_end_matches(';').as_bytes() {
        [letter @ b'A'..=b'Z'] => format!("log(\"{}\"){}", char::from(*letter), &word[1..]),
        b"/" => "\n".to_owned(),
        _ => word.to_owned(),
    };
    let words = Vec::from_iter(members.split(' ').map(word));
    format!("{COMMON}{}", words.join(" "))
}

fn scene(body: &str) -> String {
    program(&format!("machine Scene {{ script {{ {body} }} }}"))
}

/// What the new program logs after two ticks of the old one, with the tick of each. Then the losses.
fn outcome(old: &str, new: &str) -> String {
    let mut game = played(old, 2);
    let before = logged(&mut game).len();
    let (mut game, losses) = carried(game, new);
    assert_eq!(logged(&mut game).len(), before, "loading has run code");
    // What a load has made can be saved in its turn.
    let (file, checksum) = (game.save().unwrap(), game.checksum());
    game.load(&file).unwrap();
    assert_eq!(game.checksum(), checksum);
    play(&mut game, 24);
    assert_eq!(game.faults(), []);
    let lines = logged(&mut game)[before..].join(" ");
    [lines]
        .into_iter()
        .chain(losses)
        .collect::<Vec<_>>()
        .join(" | ")
}

pub(super) fn logged(game: &mut Game<Vm>) -> Vec<String> {
    let lines = shown(game, "lines");
    let words = lines.trim_matches(['[', ']', '}']).split_terminator(", ");
    words.map(str::to_owned).collect()
}

/// Each row is `old => new => lines | words of each loss`.
#[track_caller]
fn check(wrap: impl Fn(&str) -> String, table: &str) {
    let mut failures = Vec::new();
    for row in table.lines().map(str::trim).filter(|it| !it.is_empty()) {
        let [old, new, expected] = row.split("=>").map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let found = outcome(&wrap(old), &wrap(new));
        let [parts, wanted] =
            [&*found, expected].map(|it| Vec::from_iter(it.split('|').map(str::trim)));
        let has_words = parts
            .iter()
            .zip(&wanted)
            .skip(1)
            .all(|(it, words)| it.contains(words));
        if parts.len() != wanted.len() || parts[0] != wanted[0] || !has_words {
            failures.push(format!("{row}\n    gave {found}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn edits_elsewhere_leave_a_script_at_its_wait() {
    check(
        scene,
        r#"
        A; wait 4 ticks; B => X; A; Y; wait  4 /* more */ ticks; Z => Z@5
        A; wait 4 ticks; B => A; if Flags.yes { hurry if false { wait 4 ticks } } else { X }; B => B@5
        if Flags.yes { A; wait 4 ticks; B } => A; wait 4 ticks; B => B@5
        wait 4 ticks; B => for i in 0..2 { wait 4 ticks; B } => B@5 B@9
        wait; A; wait; B; wait; C => wait; wait; X; wait; C => X@3 C@4
        if !Flags.yes { wait 4 ticks } else { wait 4 ticks }; B => if !Flags.yes { } else { wait 4 ticks }; B => B@5
        A; wait 4 ticks; B => defer { D }; A; wait 4 ticks; B => B@5 D@5
        defer { D }; wait 4 ticks; B => wait 4 ticks; B => B@5
        defer { D }; wait 4 ticks; B => wait 4 ticks; B; D => B@5 D@5
        A => A; wait; B =>
        "#,
    );
}

#[test]
fn a_changed_wait_goes_on_with_what_it_had() {
    check(
        scene,
        r#"
        A; say("helo"); B => A; say("hello"); B => /helo@5 B@5
        A; wait 4 ticks; B => A; X; wait 9 ticks; B => B@5
        wait 4 ticks; wait 4 ticks; B => wait 9 ticks; wait 4 ticks; B => B@9
        A; wait 4 ticks; B => A; wait until tick == 7; B => B@7
        A; wait event Go; B => A; say("x"); B => x@3 /x@7 B@7
        wait; log("{ask(1) + ask(2)}") => wait; log("{ask(5) + ask(6)}") => 7@10
        for t over 4 ticks { log("{t}") } => for u over 8 ticks { log("{u}") } => 0.5@3 0.75@4 1.0@5
        "#,
    );
}

#[test]
fn a_lost_wait_is_named_and_nothing_runs_twice() {
    check(
        scene,
        r#"
        A; wait 4 ticks; B; C => A; X; C => C@3 | at line 8, is gone
        A; say("x"); B => A; shout("x"); B => B@3 | no longer calls
        A; wait 4 ticks; B => A; wait 4 ticks; wait 4 ticks; B => B@3 | cannot be told
        say("a"); say("b"); C => say("c"); say("d"); C => C@3 | changed along with
        A; wait 4 ticks; B; C => wait 4 ticks; B; A; C => C@3 | before a statement that has run
        A; wait 4 ticks; B; C => A; B; wait 4 ticks; C => C@5 | has not run
        if Flags.yes { A; wait 4 ticks } else { X }; B => if Flags.yes { A } else { X }; B => B@3 | is gone
        for i in 0..2 { log("{i}"); wait 4 ticks }; B => for i in 0..2 { log("{i}") }; B => 1@3 B@3 | next round
        do { defer { D }; A; wait 4 ticks }; B => do { defer { D }; A }; B => D@3 B@3 | is gone
        defer { D }; wait 4 ticks; B => do { defer { D } }; wait 4 ticks; B => B@5 | would not run
        defer { D }; wait 4 ticks; B => defer { D }; B => B@3 D@3 | is gone
        "#,
    );
}

#[test]
fn variables_go_by_name() {
    check(
        scene,
        r#"
        var n = 1; n += 1; wait 4 ticks; log("{n}") => var k = 9; var n = 5.5; wait 4 ticks; log("{n} {k}") => 2.0 9@5
        let n = 3; wait 4 ticks; A => let n = 3; wait 4 ticks; log("{n}") => 3@5
        let n = tick; wait 4 ticks; log("{n}") => let n = tick; let n = 8; wait 4 ticks; log("{n}") => 8@5
        wait 4 ticks; var n = 3; log("{n}") => var n = 3; wait 4 ticks; log("{n}") => 3@5
        var n = 1; n += 1; wait 4 ticks; A => var n = 1; n += 1; wait 4 ticks; log("{n}") => 1@5 | `n`, from line 8, was not saved
        let n = tick + 5; let n = tick; wait 4 ticks; log("{n}") => let n = tick + 5; wait 4 ticks; log("{n}") => 0@5 | was not saved
        wait 4 ticks; A => let e = spawn { }; wait 4 ticks; log("{e.alive}") => false@5 | no constant one
        let n = tick; wait 4 ticks; log("{n}") => let n = "x"; wait 4 ticks; log("{n}") => x@5 | saved as `Int`
        for i in 0..3 { wait; log("{i}") } => for j in 0..3 { wait; log("{j}") } => 1@3 2@4
        for x in Flags.list { wait; log("{x}") } => for y in Flags.list { A; wait; log("{y}") } => 8@3 A@3 9@4
        "#,
    );
}

#[test]
fn branches_come_and_go() {
    check(
        scene,
        r#"
        together { do { A; wait 4 ticks; B }; do { wait; C } } => together { do { wait; C }; do { X; A; wait 4 ticks; B }; N } => N@3 B@5
        together { A; wait 4 ticks }; B => together { X; wait 4 ticks }; B => B@5
        together { say("a"); wait 9 ticks }; B => race { say("a"); wait 9 ticks }; B => /a@5 B@5
        together { wait; wait 9 ticks }; B => race { wait; wait 9 ticks }; B => B@3
        A; say("a"); B => together { A; say("a"); B } => B@3 /a@5
        together { say("a"); wait 9 ticks }; B => together { say("a") }; B => /a@5 B@5 | is gone
        together { A; wait 9 ticks }; B => together { A }; B => B@3 | is gone
        together { say("a"); say("b") }; B => say("a"); say("b"); B => /b@5 B@5 | has run
        "#,
    );
}

#[test]
fn a_callee_and_the_scripts_of_a_state_may_change() {
    check(
        program,
        r#"
        script f() { A; wait 4 ticks } / machine Scene { script { f(); f() } } => @was("f") script g() { wait 4 ticks; B } / machine Scene { script { g(); g() } } => B@5 B@9
        script f[T](x: T) { wait 4 ticks; log("{x}") } / machine Scene { script { f(1) } } => script f[T](x: T) { wait 4 ticks; log("{x}!") } / machine Scene { script { f(1.5) } } => 1.0!@5
        script f() -> Int { wait 4 ticks; 5 } / machine Scene { script { log("{f()}") } } => script f() -> Int { tick } / machine Scene { script { log("{f()}") } } => 0@3 | without its result | is gone
        script f(n: Int) { wait 4 ticks } / machine Scene { script { f(1) } } => script f(n: Int) { wait 4 ticks; log("{n}") } / machine Scene { script { f(1) } } => 0@5 | parameter `n` was not saved
        machine Scene { script { say("a") } } => machine Scene { script { N } / script { say("a"); B } } => N@3 /a@5 B@5
        machine Scene { script { A } / script { say("a") } } => machine Scene { script { say("a"); B } } => /a@5 B@5
        machine Scene { script { A } / script { say("a") } } => machine Scene { script { A; B } } => | `Scene.script 2`: it is no longer declared
        "#,
    );
}

#[test]
fn timers_keep_their_seconds() {
    let at = |rate| {
        let body = "together { do { wait 1 seconds; A }; for t over 0.4 seconds { log(\"{t}\") }; do { wait 2147483647 ticks; B } }";
        format!("settings {{ tickRate = {rate} }}\n{}", scene(body))
    };
    assert_eq!(
        outcome(&at(10), &at(20)),
        "0.375@5 0.5@6 0.625@7 0.75@8 0.875@9 1.0@10 A@22"
    );
    assert_eq!(outcome(&at(10), &at(2)), "1.0@1 A@2");
}

#[test]
fn undoing_an_edit_brings_a_script_back() {
    let [whole, cut] = ["script { A; wait 9 ticks; B }", ""]
        .map(|it| program(&format!("machine Scene {{ n: Int / {it} }}")));
    let mut game = played(&whole, 2);
    assert_eq!(edit(&mut game, &cut).len(), 1);
    play(&mut game, 2);
    assert_eq!(edit(&mut game, &whole), [""; 0]);
    play(&mut game, 9);
    assert_eq!(logged(&mut game), ["A@1", "B@10"]);
}

#[test]
fn a_started_script_follows_its_declaration() {
    check(
        program,
        r#"
        script f() { wait 9 ticks; A } / startup system go { start f() } => @was("f") script g() { wait 9 ticks; B } / startup system go { start g() } => B@9
        script f() { wait 9 ticks; A } / startup system go { start f() } => script f() { wait until tick == 4; A } / startup system go { start f() } => A@4
        script f() { wait 9 ticks; A } / startup system go { start f() } => settings { tickRate = 120 } / script f() { wait 9 ticks; A } / startup system go { start f() } => A@18
        script f() { wait 9 ticks } / script g() { wait 9 ticks; A } / startup system go { start g() for start f() } => script g() { wait 9 ticks; A } / startup system go { start g() for spawn { } } => | nothing starts it | for a script that is gone
        script f() { wait 9 ticks; A } / startup system go { start f() for spawn { } } => script f() { wait 9 ticks; A } / startup system go { start f() } => A@9 | outlive its owner
        "#,
    );
    let mut game = played(&program("startup system go { start say(\"a\") }"), 2);
    edit(&mut game, &program(""));
    assert_eq!(game.entities(), []);
}
