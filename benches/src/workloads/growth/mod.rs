//! How the compiler's time and memory grow with the length of a program.

pub(super) mod shapes;

use std::hint::black_box;
use std::time::Instant;

use gamelang::diagnostic::{Renderer, Style};
use gamelang::source::Sources;

use crate::Report;
use crate::process::{peak_bytes, sample_apart};

pub const NAME: &str = "growth";
/// The argument with which this program runs itself, so that each sample has its own peak of memory.
pub const SAMPLE: &str = "--growth-sample";

const LINES: [usize; 2] = [2_000, 20_000];
const ROUNDS: usize = 3;

/// The seconds for checking, Rust and bytecode, and the bytes at the peak. What is missing is 0.
type Sample = [f64; 4];

/// A Markdown table.
pub fn measure() -> Report {
    let [few, many] = LINES;
    let mut table = format!(
        "The cost of a line at {many} lines over that at {few}, and the totals at {many}.\n\n\
         | Program             | Check | Rust | Bytecode | Memory | Seconds | MiB |\n\
         | ------------------- | ----- | ---- | -------- | ------ | ------- | --- |"
    );
    for shape in shapes::ALL {
        let mut least = [[f64::MAX; 4]; 2];
        for _ in 0..ROUNDS {
            for (least, lines) in least.iter_mut().zip(LINES) {
                let sample: Sample = sample_apart(&[SAMPLE, shape.name, &lines.to_string()])?;
                *least = std::array::from_fn(|column| least[column].min(sample[column]));
            }
        }
        let [short, long] = least;
        let [check, rust, bytecode, memory] = std::array::from_fn(|column| {
            let ratio = (long[column] / many as f64) / (short[column] / few as f64);
            if ratio.is_finite() {
                format!("{ratio:.2}")
            } else {
                String::new()
            }
        });
        let (name, seconds, mebibytes) = (
            shape.name,
            long[..3].iter().sum::<f64>(),
            long[3] / f64::from(1 << 20),
        );
        table += &format!(
            "\n| {name:19} | {check:5} | {rust:4} | {bytecode:8} | {memory:6} | {seconds:<7.2} | {mebibytes:<3.0} |"
        );
    }
    Ok(table)
}

/// Compiles one program in this process, and gives the figures as a line.
pub fn sample(shape: &str, lines: &str) -> Report {
    let found = shapes::ALL.iter().find(|it| it.name == shape);
    let shape = found.ok_or_else(|| format!("there is no shape `{shape}`"))?;
    let lines = lines
        .parse()
        .map_err(|_| format!("`{lines}` is no number"))?;
    // The compiler's own code is no part of the growth, so a first run brings it into memory.
    compile(shape, 50)?;
    let before = peak_bytes().unwrap_or(0.0);
    let [check, rust, bytecode] = compile(shape, lines)?;
    Ok(format!(
        "{check} {rust} {bytecode} {}",
        peak_bytes().unwrap_or(0.0) - before
    ))
}

fn compile(shape: &shapes::Shape, lines: usize) -> Result<[f64; 3], String> {
    let mut sources = Sources::new();
    sources.add("shape.gl", shape.text(lines));
    let (check, compilation) = timed(|| {
        let compilation = gamelang::compile(&sources);
        for diagnostic in &compilation.diagnostics {
            black_box(Renderer::new(&sources).render(diagnostic, Style::Plain));
        }
        compilation
    });
    match (&compilation.program, shape.is_valid) {
        (Some(program), true) => Ok([
            check,
            timed(|| program.rust(&sources)).0,
            timed(|| program.bytecode(&sources)).0,
        ]),
        (None, false) => Ok([check, 0.0, 0.0]),
        _ => Err(format!(
            "unexpected verdict: {:?}",
            compilation.diagnostics.first()
        )),
    }
}

/// By the processor's time where Linux tells it, since a busy machine interrupts long samples more.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let (clock, start) = (Instant::now(), processor_seconds());
    let value = black_box(work());
    let spent = start
        .zip(processor_seconds())
        .map(|(start, end)| end - start);
    (
        spent.unwrap_or_else(|| clock.elapsed().as_secs_f64()),
        value,
    )
}

fn processor_seconds() -> Option<f64> {
    // The scheduler brings its count up to date when it runs.
    std::thread::yield_now();
    let text = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(text.split(' ').next()?.parse::<f64>().ok()? / 1e9)
}
