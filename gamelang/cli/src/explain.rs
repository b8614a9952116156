//! `gamelang explain`: a code's page, or the list of codes.

use gamelang::diagnostic::{Code, Severity};

use crate::{Failure, print};

pub fn run(wanted: Option<&str>) -> Result<(), Failure> {
    match wanted {
        Some(wanted) => print(&page(find(wanted)?)),
        None => print(&list()),
    }
}

fn list() -> String {
    let mut codes = Vec::from_iter(Code::all());
    codes.sort_by_key(Code::to_string);
    codes.into_iter().map(heading).collect()
}

fn heading(code: Code) -> String {
    match code.name() {
        Some(name) => format!("{code}: {} ({name})\n", code.title()),
        None => format!("{code}: {}\n", code.title()),
    }
}

/// The samples are indented instead of fenced.
fn page(code: Code) -> String {
    let mut text = heading(code) + "\n";
    let mut is_sample = false;
    for line in code.explanation().lines() {
        if line.starts_with("```") {
            is_sample = !is_sample;
        } else {
            text.extend([if is_sample { "    " } else { "" }, line, "\n"]);
        }
    }
    if let Some(name) = code.name() {
        text += &format!(
            "\n`@allow({name})` before a declaration, state, member or statement silences it there.\n"
        );
    }
    text
}

/// A number without its letter means the error, if a warning has it too.
fn find(wanted: &str) -> Result<Code, Failure> {
    let lowered = wanted.trim().to_lowercase().replace('-', "_");
    let (severity, digits) = match lowered.split_at_checked(1) {
        Some(("e", digits)) => (Some(Severity::Error), digits),
        Some(("w", digits)) => (Some(Severity::Warning), digits),
        _ => (None, lowered.as_str()),
    };
    let nearest = if let Ok(number) = digits.parse::<u32>() {
        let nearest = Code::all().min_by_key(|code| {
            let distance = u32::from(code.number()).abs_diff(number);
            (
                distance,
                code.severity() != severity.unwrap_or(Severity::Error),
            )
        });
        if let Some(code) = nearest
            && u32::from(code.number()) == number
            && severity.is_none_or(|severity| severity == code.severity())
        {
            return Ok(code);
        }
        nearest.map(|code| code.to_string())
    } else if let Some(code) = Code::from_name(&lowered) {
        return Ok(code);
    } else {
        nearest_spelling(&lowered)
    };
    let guess = nearest.map_or(String::new(), |it| format!("did you mean `{it}`? "));
    Err(Failure::WrongCall(format!(
        "there is no error or warning `{}`; {guess}`gamelang explain` lists them all",
        wanted.escape_debug()
    )))
}

fn nearest_spelling(lowered: &str) -> Option<String> {
    let names = Code::all().filter_map(Code::name).map(str::to_owned);
    let spellings = Code::all().map(|code| code.to_string()).chain(names);
    spellings
        .map(|it| (strsim::jaro_winkler(lowered, &it.to_lowercase()), it))
        .filter(|(likeness, _)| *likeness > 0.7)
        .max_by(|one, other| one.0.total_cmp(&other.0))
        .map(|(_, spelling)| spelling)
}
