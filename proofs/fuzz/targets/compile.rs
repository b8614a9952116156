//! Any bytes give diagnostics that can be shown, or a program that both back ends take.
//! The formatter keeps its promises on them.

#![no_main]

use gamelang::diagnostic::{Diagnostic, Renderer, Style};
use gamelang::source::{LibraryId, Origin, Request, Sources, decode};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    match decode(bytes) {
        Ok(text) => compile(&text),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

/// A form feed starts another file, and a vertical tab the next of the libraries `"a"`, `"b"` and `"c"`.
fn split(text: &str) -> Sources {
    let mut sources = Sources::new();
    let libraries = ["a", "b", "c"].map(|name| (name, sources.add_library(name, Origin::Local)));
    let homes = [("", LibraryId::PROGRAM)].into_iter().chain(libraries);
    for (text, (folder, home)) in text.split('\u{b}').zip(homes) {
        for (number, text) in text.split('\u{c}').enumerate() {
            let file = sources.add_to(home, format!("{folder}{number}.gl"), text);
            for (name, library) in libraries {
                sources.link(file, Request::Path(name.to_owned()), Ok(library));
            }
        }
    }
    sources
}

fn compile(text: &str) {
    let sources = split(text);
    for file in sources.files() {
        gamelang_format_proof::check(sources.text(file), text.len() as u64);
    }
    let compilation = if text.len().is_multiple_of(4) {
        gamelang::compile_traced(&sources)
    } else {
        gamelang::compile(&sources)
    };
    let renderer = Renderer::new(&sources);
    for diagnostic in &compilation.diagnostics {
        renderer.render(diagnostic, Style::Plain);
        renderer.render(diagnostic, Style::Colored);
        let short = renderer.render(diagnostic, Style::Short);
        assert!(!short.contains('\n'), "{short}");
        if let Some(fix) = &diagnostic.fix {
            assert!(
                sources.text(fix.span.file).get(fix.span.range()).is_some(),
                "{short}"
            );
        }
    }
    let has_errors = compilation.diagnostics.iter().any(Diagnostic::is_error);
    assert_eq!(compilation.program.is_none(), has_errors);
    if let Some(program) = compilation.program {
        program.inspect(&sources);
        program.rust(&sources);
        program.bytecode(&sources).to_string();
        if let Ok(program) = program.without_host() {
            program.bytecode(&sources);
        }
    }
}
