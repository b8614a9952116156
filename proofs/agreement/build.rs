//! Generates the programs of the seeds in `GAMELANG_SEEDS`, and compiles each to a module.

use std::path::PathBuf;
use std::{env, fs, io};

use gamelang::diagnostic::{Renderer, Style};
use gamelang::source::Sources;

/// The batch that every run of the tests has: small programs with every plan and form between them.
const QUICK: &str =
    "151,154,196,389,716,883,926,1038,1099,1512,1683,1752,1918,1930,2177,2557,2636,2743,2957";

/// What stands on the first line of each kind of fast path, with what the tests call that.
const PROBES: [(&str, &str); 5] = [
    (".scatter(|", "kernel"),
    (".group(|", "groups"),
    (".game().gather::<", "query in lanes"),
    ("walkers|", "near in lanes"),
    ("&guess::Check", "sieve"),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=GAMELANG_SEEDS");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let folder = out.join("gamelang");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir(&folder)?;
    let mut names = Vec::new();
    for seed in seeds(&env::var("GAMELANG_SEEDS").unwrap_or_else(|_| QUICK.to_owned())) {
        let name = format!("seed_{seed}");
        let program = gamelang_generator::program(seed).write(&folder.join(&name))?;
        let sources = (gamelang_build::files::read(&program).map_err(io::Error::other)?).sources;
        fs::write(folder.join(format!("{name}.rs")), module(&sources))?;
        names.push(name);
    }
    fs::write(
        out.join("programs.rs"),
        format!("programs!({});\n", names.join(" ")),
    )
}

/// Numbers and ranges, with commas: `7,100..120`.
fn seeds(list: &str) -> impl Iterator<Item = u64> + '_ {
    let number = |text: &str| {
        text.parse::<u64>()
            .expect("GAMELANG_SEEDS is like `7,100..120`")
    };
    list.split(',')
        .flat_map(move |item| match item.split_once("..") {
            Some((first, end)) => number(first)..number(end),
            None => number(item)..number(item) + 1,
        })
}

/// With the table of externs that the VM needs.
fn module(sources: &Sources) -> String {
    let compilation = gamelang::compile(sources);
    let Some(program) = compilation.program else {
        let errors = compilation.diagnostics.iter().filter(|it| it.is_error());
        let errors = errors.map(|it| Renderer::new(sources).render(it, Style::Plain));
        panic!("{}", Vec::from_iter(errors).join("\n"));
    };
    String::from_iter(program.rust_with_externs(sources).lines().map(probed))
}

/// A fast path that never runs agrees with anything, so each tells the host when it does.
fn probed(line: &str) -> String {
    match PROBES
        .iter()
        .find(|it| line.contains(it.0) && line.ends_with('{'))
    {
        Some((_, path)) => format!("{line} crate::host::note_run({path:?});\n"),
        None => format!("{line}\n"),
    }
}
