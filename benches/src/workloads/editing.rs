//! How soon `gamelang lsp` answers an edit, beside `gamelang check` on the same text.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::growth::shapes;
use crate::{Fallible, Report};

pub const NAME: &str = "editing";

const LINES: usize = 20_000;
const ROUNDS: usize = 5;
const GOAL: f64 = 1.5;

/// Each edit writes the program's last line anew: its name, that line, and whether it compiles.
const EDITS: [(&str, &str, bool); 3] = [
    ("sound", "system last { Score.points = # }", true),
    (
        "with a type error",
        "system last { Score.points = \"#\" }",
        false,
    ),
    (
        "half written",
        "system last { Score.points += max(#, ",
        false,
    ),
];

/// A column of those lines at which to complete and hover.
const COLUMN: usize = "system last { Score.p".len();

/// A Markdown table.
pub fn measure() -> Report {
    let command = command()?;
    let folder = std::env::current_exe()?.with_file_name("editing");
    fs::create_dir_all(&folder)?;
    let path = folder.join("game.gl");
    let text = shapes::ALL[0].text(LINES);
    let line = text.lines().count();
    let mut server = Server::start(&command, &text)?;

    let mut table = format!(
        "The medians of {ROUNDS} edits at {LINES} lines, over the time of `check`. The goal is {GOAL}.\n\n\
         | Edit | `check`, seconds | Diagnostics | Completion | First hover |\n\
         | --- | --- | --- | --- | --- |"
    );
    for (name, last, compiles) in EDITS {
        let mut samples: [Vec<f64>; 4] = Default::default();
        for round in 0..ROUNDS {
            let last = last.replace('#', &round.to_string());
            fs::write(&path, format!("{text}{last}"))?;
            let at = json!({ "line": line, "character": COLUMN });
            let times = [
                timed(|| check(&command, &path, compiles))?,
                timed(|| server.edit(line, &last, compiles))?,
                timed(|| server.ask("textDocument/completion", &at))?,
                timed(|| server.ask("textDocument/hover", &at))?,
            ];
            (samples.iter_mut().zip(times)).for_each(|(column, time)| column.push(time));
        }
        let [check, rest @ ..] = samples.map(|mut column| {
            column.sort_by(f64::total_cmp);
            column[ROUNDS / 2]
        });
        let ratios = rest.map(|time| format!("{:.2}", time / check)).join(" | ");
        table += &format!("\n| {name} | {check:.2} | {ratios} |");
    }
    Ok(table)
}

/// The command that `GAMELANG` names, or else a fresh build with this program's profile.
fn command() -> Fallible<PathBuf> {
    if let Some(path) = std::env::var_os("GAMELANG") {
        return Ok(path.into());
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    cargo.args(["build", "--package=gamelang-cli"]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    if !cargo.status()?.success() {
        return Err("cannot build the command".into());
    }
    Ok(std::env::current_exe()?.with_file_name(format!("gamelang{EXE_SUFFIX}")))
}

fn check(command: &Path, program: &Path, compiles: bool) -> Fallible<()> {
    let output = Command::new(command).arg("check").arg(program).output()?;
    if output.status.success() != compiles {
        return Err(format!(
            "unexpected verdict: {}",
            String::from_utf8_lossy(&output.stderr)
        )
        .into());
    }
    Ok(())
}

fn timed(work: impl FnOnce() -> Fallible<()>) -> Fallible<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

struct Server {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// Numbers both the versions and the requests.
    count: i32,
}

const URI: &str = "untitled:game.gl";

impl Server {
    fn start(command: &Path, text: &str) -> Fallible<Self> {
        let mut process = (Command::new(command).arg("lsp"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut server = Self {
            input: process.stdin.take().ok_or("no input")?,
            output: BufReader::new(process.stdout.take().ok_or("no output")?),
            process,
            count: 0,
        };
        server.ask("initialize", &Value::Null)?;
        let document = json!({ "uri": URI, "languageId": "gamelang", "version": 0, "text": text });
        server.tell(
            "textDocument/didOpen",
            json!({ "textDocument": document }),
            true,
        )?;
        Ok(server)
    }

    fn edit(&mut self, line: usize, text: &str, compiles: bool) -> Fallible<()> {
        self.count += 1;
        let [start, end] = [0, 1000].map(|column| json!({ "line": line, "character": column }));
        let change = json!({
            "textDocument": { "uri": URI, "version": self.count },
            "contentChanges": [{ "range": { "start": start, "end": end }, "text": text }],
        });
        self.tell("textDocument/didChange", change, compiles)
    }

    /// Waits for the diagnostics that follow.
    fn tell(&mut self, method: &str, parameters: Value, compiles: bool) -> Fallible<()> {
        Message::from(Notification::new(method.to_owned(), parameters)).write(&mut self.input)?;
        let answer = json!(Message::read(&mut self.output)?);
        let found = answer["params"]["diagnostics"].as_array();
        match found.map(|found| found.iter().all(|it| it["severity"] != 1)) == Some(compiles) {
            true => Ok(()),
            false => Err(format!("unexpected answer: {answer}").into()),
        }
    }

    fn ask(&mut self, method: &str, position: &Value) -> Fallible<()> {
        self.count += 1;
        let parameters = json!({ "textDocument": { "uri": URI }, "position": position });
        let request = Request::new(self.count.into(), method.to_owned(), parameters);
        Message::from(request).write(&mut self.input)?;
        match Message::read(&mut self.output)? {
            Some(Message::Response(answer)) if answer.response_result.is_ok() => Ok(()),
            other => Err(format!("unexpected answer: {other:?}").into()),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
