use std::{env, fs, path::PathBuf};
fn main() {
    println!("cargo::rerun-if-changed=cases/run");
    let out = PathBuf::from(env::var("OUT_DIR").unwrap());
    fs::create_dir_all(out.join("gamelang")).unwrap();
    let mut names = vec![];
    for entry in fs::read_dir("cases/run").unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let mut sources = gamelang::source::Sources::new();
        sources.add(format!("{name}.gl"), fs::read_to_string(&path).unwrap());
        let c = gamelang::compile(&sources);
        for d in &c.diagnostics {
            println!(
                "cargo::warning={name}:{} {}",
                sources.line(d.span),
                d.message
            );
        }
        if let Some(p) = c.program {
            fs::write(out.join(format!("gamelang/{name}.rs")), p.rust(&sources)).unwrap();
            names.push(name);
        }
    }
    names.sort();
    fs::write(
        out.join("cases.rs"),
        format!("cases!({});\n", names.join(", ")),
    )
    .unwrap();
}
