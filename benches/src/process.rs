//! Samples of memory, each of which needs a process of its own.

use std::process::Command;

use crate::Fallible;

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
