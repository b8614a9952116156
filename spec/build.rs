//! Compiles each program of `cases/run`, and each sample that has tests, as a module of the one test
//! crate.

#[path = "tests/spec/pages.rs"]
mod pages;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use gamelang::source::Sources;

const CASES: &str = "cases/run";
/// The standard libraries, whose tests run as the cases' do.
const STANDARD: [&str; 5] = ["collections", "dialog", "grid", "motion", "shapes"];
/// Programs that a test or a guide includes by name, and is the host of.
const HOSTED: &str = "cases/host";
/// The same, for tests that edit them while they run.
const LIVE: &str = "cases/live";
/// The one that is built with tracing.
const TRACED: &str = "cases/traced/vault.gl";
/// A program as the first release took it.
const RELEASED: &str = "released/0.1.0/outpost.gl";
/// The hosted programs that also run on the VM.
const WITH_EXTERNS: [&str; 6] = [
    "workshop", "lending", "studio", "gallery", "harbour", "wharf",
];

fn main() -> io::Result<()> {
    programs(HOSTED)?.iter().for_each(gamelang_build::compile);
    for path in programs(LIVE)? {
        gamelang_build::Builder::new(path).live(true).compile();
    }
    let pageant = gamelang_build::Builder::new(format!("{HOSTED}/pageant.gl"));
    pageant.name("pageant_live").live(true).compile();
    let traced = || gamelang_build::Builder::new(TRACED).trace(true);
    traced().compile();
    traced().name("vault_live").live(true).compile();
    traced().name("vault_untraced").trace(false).compile();
    let released = || gamelang_build::Builder::new(RELEASED);
    released().live(false).compile();
    released().name("outpost_live").live(true).compile();
    gamelang_build::compile("../benches/programs/patrol.gl");
    let mut names = Vec::new();
    for path in programs(CASES)? {
        gamelang_build::Builder::new(&path)
            .deny_warnings(true)
            .compile();
        names.extend(
            path.file_stem()
                .map(|name| name.to_string_lossy().into_owned()),
        );
    }
    for library in STANDARD {
        let name = format!("standard_{library}");
        gamelang_build::Builder::new(format!("../gamelang/src/libraries/{library}.gl"))
            .name(&name)
            .deny_warnings(true)
            .compile();
        names.push(name);
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for name in WITH_EXTERNS {
        add_externs(name, &out)?;
    }
    names.extend(compile_samples(&out)?);
    names.sort();
    // An optimised build of all takes long. Tests outside `run` need `saving`.
    println!("cargo::rerun-if-env-changed=GAMELANG_CASES");
    if let Ok(chosen) = env::var("GAMELANG_CASES") {
        names.retain(|name| name == "saving" || chosen.split(',').any(|it| it == name));
    }
    fs::write(
        out.join("cases.rs"),
        format!("cases!({});\n", names.join(", ")),
    )
}

/// Writes a hosted program's module again, with the table of its externs in it.
fn add_externs(name: &str, out: &Path) -> io::Result<()> {
    let files = gamelang_build::files::read(Path::new(&format!("{HOSTED}/{name}.gl")));
    let sources = files.expect("it has been compiled").sources;
    let program = gamelang::compile(&sources)
        .program
        .expect("it has been compiled");
    let module = program.rust_with_externs(&sources);
    fs::write(out.join(format!("gamelang/{name}.rs")), module)
}

/// The `.gl` files and the folders in a folder.
fn programs(folder: &str) -> io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.is_dir() || path.extension().is_some_and(|extension| extension == "gl")
    });
    Ok(paths)
}

/// Gives the modules' names. A sample with errors is left out, for `samples.rs` to report.
fn compile_samples(out: &Path) -> io::Result<Vec<String>> {
    // A new page of the manual changes its index, so only the guides' folder needs watching.
    println!("cargo::rerun-if-changed=../docs");
    let mut names = Vec::new();
    for page in pages::all() {
        println!("cargo::rerun-if-changed=../{}", page.path);
        for (name, sample) in page.modules() {
            let mut sources = Sources::new();
            sources.add(page.path.clone(), sample.program);
            let program = gamelang::compile(&sources).program;
            if let Some(program) = program.filter(|it| !it.test_names().is_empty()) {
                let file = out.join(format!("gamelang/{name}.rs"));
                fs::write(file, program.rust(&sources))?;
                names.push(name);
            }
        }
    }
    Ok(names)
}
