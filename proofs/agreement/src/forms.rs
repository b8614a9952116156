//! The forms of the language that the quick seeds must have between them.

use gamelang_generator::Program;

/// Each is one of [`Program::forms`], or a piece of a program's text.
const FORMS: &[&[&str]] = &[
    &[
        "several files",
        "render system",
        "render entity system",
        "interpolate(",
        "canvas.draw(",
    ],
    &[
        "use of a folder",
        "use of a file",
        "use with as",
        "use with in",
        "a standard library",
        "a library reached twice",
        "two libraries of one name",
        "pub ",
        "a library's name, in full",
        "a library's name, plain",
        "clashing names",
    ],
    &[
        "fn[T]",
        "fn[T: Ordered]",
        "fn[T: Key]",
        "fn[T: Number]",
        "fn[T: Blend]",
    ],
    &[
        "struct[T]",
        "struct[T: Ordered]",
        "struct[T: Key]",
        "struct[T: Number]",
        "struct[T: Blend]",
    ],
    &[
        "enum[T]",
        "enum[T: Ordered]",
        "enum[T: Key]",
        "enum[T: Number]",
        "enum[T: Blend]",
    ],
    &[
        "a rule's call",
        "a rule of several parameters",
        "a rule that gives nothing",
        "a rule passed on",
        "a rule by a function's name",
        "a rule that reads a local",
        "a rule that writes a local",
        "a rule that reads self",
        "a rule that writes a component",
        "a rule that reads a machine's field",
        "a rule that writes a machine's field",
    ],
    &[
        "a script of a game-wide machine",
        "a script of a machine component",
        "a script of a machine type",
        "a script's call",
        "start with for",
        "test fn ",
    ],
    &[
        "a bare wait",
        "a timed wait",
        "wait until ",
        "wait event ",
        "for … over",
        "together {",
        "a race's value",
        "hurry if ",
        "defer in a script",
        "defer outside scripts",
    ],
    &[" held ", " within ", ".sincePress"],
    &["a shared name", "x.f(a)", "type arguments", "Number + Key"],
    &[
        "Long",
        "Double",
        "IVec2",
        "IVec3",
        "Quat",
        "near by an integer vector",
    ],
    &[
        "a tuple's part",
        "a tuple's pattern",
        "let with a tuple",
        "< part by part",
    ],
    &["Set[", "a set's insert", "a set's remove", "for over a set"],
    &["an enum's all", "a variant's index", ".named("],
    &[
        "let … else",
        "while let",
        "break with a label",
        "continue with a label",
        "a binding is",
        "\"\"\"",
        "a constant that calls a function",
    ],
    &[
        ".toInt(",
        ".toFloat(",
        ".trim(",
        ".replace(",
        ".endsWith(",
        ".indexOf(",
        ".upper(",
        ".lower(",
        ".join(",
    ],
    &[
        ".find(",
        ".all(",
        ".count(",
        ".retain(",
        ".flatMap(",
        ".sum(",
        ".min(",
        ".max(",
        ".swap(",
        "a list's remove",
        ".zip(",
    ],
    &[
        "floorDiv(",
        "lerpAngle(",
        "angleTo(",
        "smoothstep(",
        "inverseLerp(",
    ],
];

/// Those that none of the programs has.
pub fn missing(programs: &[Program]) -> Vec<&'static str> {
    let forms = FORMS.concat().into_iter();
    forms
        .filter(|form| !programs.iter().any(|it| has(it, form)))
        .collect()
}

/// Each form on a line, with the first seeds that have it.
pub fn with_seeds(forms: &[&str]) -> String {
    let programs = Vec::from_iter((0..500).map(gamelang_generator::program));
    String::from_iter(forms.iter().map(|form| {
        let seeds = (0..programs.len()).filter(|&seed| has(&programs[seed], form));
        format!(
            "{form}, as do the seeds {:?}\n",
            Vec::from_iter(seeds.take(8))
        )
    }))
}

fn has(program: &Program, form: &str) -> bool {
    program.forms.contains(form) || program.files.iter().any(|it| it.text.contains(form))
}
