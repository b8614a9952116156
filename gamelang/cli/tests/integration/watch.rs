//! `gamelang run --watch`

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::Folder;

const COUNTER: &str = r#"resource Count { ticks: Int }
system count {
    Count.ticks += 1
    print("old {Count.ticks} {tick}")
}"#;

#[test]
fn an_edit_keeps_the_game_and_a_bad_one_costs_nothing() {
    let folder = Folder::with(&[("game/a.gl", COUNTER)]);
    let save = |text: &str| {
        let draft = folder.0.path().join("draft");
        fs::write(&draft, text).unwrap();
        fs::rename(draft, folder.0.path().join("game/a.gl")).unwrap();
    };
    // The limit only ends a test that would otherwise hang.
    let mut command = folder.command(&["run", "game", "--watch", "--ticks", "3600"]);
    let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = Running(command.spawn().unwrap());
    let mut output = lines(child.0.stdout.take());
    let mut errors = lines(child.0.stderr.take());
    assert_eq!(output.next().unwrap(), "old 1 1");

    for (bad, cause) in [
        ("const LIVES = 3 and 4", "game/a.gl:1:17"),
        (
            "extern type Image = \"crate::Image\"\ncomponent Look(Image)",
            "cargo test",
        ),
    ] {
        save(bad);
        let shown = errors
            .by_ref()
            .take_while(|it| !it.starts_with("the edit was not taken"));
        let shown = String::from_iter(shown);
        assert!(shown.contains(cause), "{shown}");
    }

    let edited =
        (COUNTER.replace("Int }", "Int, word: String = \"new\" }")).replace("old", "{Count.word}");
    save(&edited);
    let told = errors.next().unwrap();
    let last_old: i32 = (told.strip_prefix("reloaded after tick ").expect(&told))
        .parse()
        .unwrap();
    for tick in 2..=last_old + 2 {
        let word = if tick <= last_old { "old" } else { "new" };
        assert_eq!(output.next().unwrap(), format!("{word} {tick} {tick}"));
    }
}

#[test]
fn a_save_that_is_half_done_is_not_taken_for_the_program() {
    let folder = Folder::with(&[("a.gl", COUNTER)]);
    let file = folder.0.path().join("a.gl");
    let mut command = folder.command(&["run", "a.gl", "--watch", "--ticks", "3600"]);
    let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = Running(command.spawn().unwrap());
    let mut output = lines(child.0.stdout.take());
    let mut errors = lines(child.0.stderr.take());
    assert_eq!(output.next().unwrap(), "old 1 1");

    fs::write(&file, "").unwrap();
    assert_eq!(errors.next().unwrap(), "error: the program is empty");
    fs::write(&file, COUNTER.lines().next().unwrap()).unwrap();
    std::thread::sleep(Duration::from_millis(60));
    fs::write(&file, COUNTER.replace("old", "new")).unwrap();
    let line = output.find(|line| line.starts_with("new")).unwrap();
    let words = Vec::from_iter(line.split(' '));
    assert_eq!(words[1], words[2], "the system has missed some ticks");
}

#[test]
fn it_keeps_to_the_tick_rate_and_changes_nothing_else() {
    let slow = format!("settings {{ tickRate = 10 }}\n{COUNTER}");
    let folder = Folder::with(&[("a.gl", &slow)]);
    let call = ["run", "a.gl", "--ticks", "3", "--checksums", "--seed", "5"];
    let start = Instant::now();
    let watched = folder.run(&[&call[..], &["--watch"]].concat());
    assert!(start.elapsed() >= Duration::from_millis(300));
    assert_eq!(watched, folder.run(&call));
}

fn lines(pipe: Option<impl Read>) -> impl Iterator<Item = String> {
    BufReader::new(pipe.unwrap()).lines().map(Result::unwrap)
}

/// Ends with the test, whether that passes or not.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
