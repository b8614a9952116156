//! The codes' pages, which are part of the manual too.
//!
//! A page is a heading `## E0012`, what the code means, a `gl,fails` block in which `// E0012` marks
//! each line that gets it, what to do, and the fixed `gl` block. Where only a huge program or several
//! libraries get the code, a `text` block sketches it, and the tests build it.

use super::Code;

const AREAS: [&str; 10] = [
    include_str!("syntax.md"),
    include_str!("declarations.md"),
    include_str!("types.md"),
    include_str!("entities.md"),
    include_str!("units.md"),
    include_str!("machines.md"),
    include_str!("input.md"),
    include_str!("effects.md"),
    include_str!("libraries.md"),
    include_str!("scripts.md"),
];

impl Code {
    /// What the code means and why, with a sample that gets it and the fixed one, as Markdown.
    pub fn explanation(self) -> &'static str {
        let heading = self.to_string();
        let found = pages().find(|(code, _)| *code == heading);
        found.map_or("", |(_, text)| text)
    }
}

/// Each heading, with the text under it.
fn pages() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = AREAS.iter().flat_map(|area| area.split("\n## ").skip(1));
    let pages = sections.filter_map(|section| section.split_once('\n'));
    pages.map(|(heading, text)| (heading.trim(), text.trim()))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{Code, pages};
    use crate::source::MAX_FILE_SIZE;
    use crate::syntax::MAX_NESTING;

    #[test]
    fn each_code_has_one_page() {
        let mut headings = Vec::from_iter(pages().map(|(heading, _)| heading));
        let mut codes = Vec::from_iter(Code::all().map(|code| code.to_string()));
        headings.sort_unstable();
        codes.sort();
        assert_eq!(headings, codes);
    }

    #[test]
    fn each_failing_sample_gets_its_code_and_each_fixed_one_nothing() {
        let mut problems = Vec::new();
        for code in Code::all() {
            let blocks = code.explanation().split("```").skip(1).step_by(2);
            let blocks = Vec::from_iter(blocks.filter_map(|block| {
                let (kind, text) = block.split_once('\n')?;
                Some((kind.trim(), text))
            }));
            let (is_shown, fixed) = match (&blocks[..], huge_sample(code)) {
                ([("gl,fails", failing), ("gl", fixed)], None) => {
                    let mark = format!("// {code}");
                    let lines = (1..).zip(failing.lines());
                    let marked = lines.filter(|(_, line)| line.ends_with(&mark));
                    let expected = BTreeSet::from_iter(marked.map(|(line, _)| (line, code)));
                    (
                        !expected.is_empty() && found(code, failing) == expected,
                        fixed,
                    )
                }
                ([("text", _), ("gl", fixed)], Some(huge)) => (
                    found(code, &huge).last().is_some_and(|it| it.1 == code),
                    fixed,
                ),
                _ => {
                    problems.push(format!("{code} needs a failing block and a fixed one"));
                    continue;
                }
            };
            if !is_shown {
                problems.push(format!(
                    "the failing sample of {code} does not get just that"
                ));
            }
            for (line, other) in found(code, fixed) {
                problems.push(format!(
                    "the fixed sample of {code} gets {other} on line {line}"
                ));
            }
        }
        assert!(problems.is_empty(), "{problems:#?}");
    }

    /// The program that a page can only sketch.
    fn huge_sample(code: Code) -> Option<String> {
        Some(match code {
            Code::NESTED_TOO_DEEPLY => {
                let [open, close] = ["(", ")"].map(|it| it.repeat(MAX_NESTING + 1));
                format!("const ONE = {open}1{close}")
            }
            Code::FILE_TOO_LARGE => format!("const LEVEL = [{}]", "0,".repeat(MAX_FILE_SIZE / 2)),
            Code::AMBIGUOUS_NAME => {
                let library = |name| format!("\n--- {name}\npub const MOST = 1");
                format!(
                    "use \"a\"; use \"b\"; const START = MOST{}{}",
                    library("a"),
                    library("b")
                )
            }
            Code::TOO_MANY_SYNTAX_ERRORS => "const A 1\n".repeat(300),
            Code::DECLARATIONS_TOO_DEEP => {
                let link = |n| format!("struct S{n} {{ inner: S{} }}\n", n + 1);
                String::from_iter((0..1000).map(link)) + "struct S1000"
            }
            Code::SCRIPT_TOO_LARGE => {
                let link = |n| format!("script s{}() {{ together {{ s{n}(); s{n}() }} }}\n", n + 1);
                String::from_iter((0..40).map(link)) + "script s0() { wait }"
            }
            Code::TOO_MANY_COPIES => {
                let fields = String::from_iter((0..22).map(|n| format!("f{n}: String?, ")));
                let choices = r#""a" | null, "#.repeat(22);
                format!(
                    "enum Line {{ Row({fields}) }}
                    fn f(line: Line) -> Int {{ match line {{ Row({choices}) => 1, _ => 0 }} }}"
                )
            }
            _ => return None,
        })
    }

    /// The lines and codes of what a sample on this code's page gets.
    fn found(page: Code, text: &str) -> BTreeSet<(u32, Code)> {
        let sources = crate::tests::sources_of(text);
        let crate::Compilation {
            mut diagnostics,
            program,
        } = crate::compile(&sources);
        if let Some(program) = program.filter(|_| page == Code::NEEDS_HOST) {
            diagnostics.extend(program.without_host().err().map(|error| *error));
        }
        for diagnostic in &diagnostics {
            if diagnostic.fix.is_some() && huge_sample(page).is_none() {
                crate::tests::assert_helpful(text, diagnostic);
            }
        }
        (diagnostics.iter())
            .map(|it| (sources.line(it.span), it.code))
            .collect()
    }
}
