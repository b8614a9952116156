//! Other processes: peers that are programs of their own, and samples of memory.

use std::fmt::Debug;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::str::FromStr;

use crate::Fallible;

/// A running program that answers each line with a line of numbers.
pub struct Dialogue {
    command: &'static str,
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Dialogue {
    pub fn start(command: &'static str, arguments: &[&str]) -> Self {
        let mut process = (Command::new(command).args(arguments))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("{command}: {error}"));
        let answers = BufReader::new(process.stdout.take().expect("its output is a pipe"));
        Self {
            command,
            process,
            answers,
        }
    }

    pub fn ask<T: FromStr<Err: Debug>>(&mut self, request: &str) -> Vec<T> {
        let requests = self.process.stdin.as_mut().expect("its input is a pipe");
        let mut answer = String::new();
        let read =
            writeln!(requests, "{request}").and_then(|()| self.answers.read_line(&mut answer));
        assert!(
            matches!(read, Ok(1..)),
            "{} did not answer `{request}`",
            self.command
        );
        (answer.split_whitespace())
            .map(|word| word.parse().expect("it answers in numbers"))
            .collect()
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        self.process.wait().ok();
    }
}

/// Runs this program again, and gives the figures that it prints.
pub fn sample_apart<const N: usize>(arguments: &[&str]) -> Fallible<[f64; N]> {
    let output = Command::new(std::env::current_exe()?)
        .args(arguments)
        .output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let figures: Vec<f64> = text.split_whitespace().flat_map(str::parse).collect();
    figures.try_into().map_err(|_| {
        let cause = String::from_utf8_lossy(&output.stderr);
        format!("{}: {cause}", arguments.join(" ")).into()
    })
}

/// The bytes that this process has in memory, where there is Linux to tell.
pub fn resident_bytes() -> Option<f64> {
    bytes_in_status("VmRSS:")
}

/// The most that [`resident_bytes`] has been.
pub fn peak_bytes() -> Option<f64> {
    bytes_in_status("VmHWM:")
}

fn bytes_in_status(label: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let size = status.lines().find_map(|line| line.strip_prefix(label))?;
    Some(size.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0)
}
