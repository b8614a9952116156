//! A program's or library's declarations and `///` comments as a page of Markdown.

use std::fmt::Write;

use super::{Analysis, Item, Kind};
use crate::source::{FileId, LibraryId, Span};
use crate::syntax;

impl Analysis {
    /// Sources with a `pub` are a library, whose page has only what is public. The `//` comment
    /// that opens a file introduces it.
    pub fn reference(&self, title: &str) -> String {
        let (sources, items) = (&self.sources, self.outline());
        let is_own = |file| sources.library(file) == LibraryId::PROGRAM;
        let is_library = items.iter().any(|it| it.is_public && is_own(it.span.file));
        let mut page = format!("# {}\n\n", text(title));
        for file in sources.files().filter(|it| is_own(*it)) {
            page += &blocks(&self.introduction(file));
        }
        let mut depths: Vec<Option<usize>> = Vec::new();
        let mut members = String::new();
        for item in items {
            let is_listed = match item.kind {
                _ if is_library => item.is_public,
                Kind::Test | Kind::TestFunction => false,
                kind => kind.is_named() || !item.docs.is_empty(),
            };
            let depth = match item.parent {
                Some(parent) => depths[parent].map(|it| it + 1),
                None => (is_listed && is_own(item.span.file)).then_some(0),
            };
            depths.push(depth);
            let owner = item.parent.map(|it| &items[it]);
            match depth {
                None => {}
                Some(0) => {
                    end_list(&mut page, &mut members);
                    let code = fenced("gamelang", &self.signature(item));
                    _ = write!(
                        page,
                        "## {}\n\n{code}\n\n{}",
                        text(&item.name),
                        blocks(&item.docs)
                    );
                }
                // A machine's signature does not show its members.
                Some(depth) if owner.is_some_and(Item::holds_states) => {
                    let own = Vec::from_iter(self.signature(item).split_whitespace()).join(" ");
                    members += &bullet(depth - 1, &own, &item.docs);
                }
                Some(_) if item.docs.is_empty() => {}
                Some(depth) => {
                    let outer = owner
                        .filter(|_| depth > 1)
                        .map(|it| format!("{}.", it.name));
                    members += &bullet(0, &(outer.unwrap_or_default() + &item.name), &item.docs);
                }
            }
        }
        end_list(&mut page, &mut members);
        page.truncate(page.trim_end().len());
        page + "\n"
    }

    fn introduction(&self, file: FileId) -> Vec<String> {
        let lines = self.sources.text(file).trim_start().lines();
        let comments =
            lines.map_while(|it| it.strip_prefix("//").filter(|it| !it.starts_with('/')));
        comments
            .map(|it| it.strip_prefix(' ').unwrap_or(it).to_owned())
            .collect()
    }

    /// The item's own tokens as they are laid out, without code and comments.
    fn signature(&self, item: &Item) -> String {
        if item.kind == Kind::Constant && self.sources.slice(item.head).len() > 400 {
            return format!("const {}", item.name);
        }
        let (mut head, comments) = (item.head, &self.index().comments);
        if item.kind == Kind::Archetype || item.holds_states() {
            head = syntax::before_braces(&self.sources, item.extent);
        }
        let inside = comments[comments.partition_point(|it| *it < head)..].iter();
        let (mut code, mut done) = (String::new(), head.start);
        for comment in inside.take_while(|it| it.file == head.file && it.end <= head.end) {
            code += self.sources.slice(Span {
                start: done,
                end: comment.start,
                ..head
            });
            done = comment.end;
        }
        code += self.sources.slice(Span {
            start: done,
            ..head
        });
        let lines = code.lines().map(str::trim_end).filter(|it| !it.is_empty());
        let indent = &self.sources.text(head.file)
            [self.sources.line_start(head.file, self.sources.line(head))..];
        let indent = &indent[..indent.len() - indent.trim_start().len()];
        let unindented = lines.map(|line| line.strip_prefix(indent).unwrap_or(line));
        Vec::from_iter(unindented).join("\n")
    }
}

fn end_list(page: &mut String, members: &mut String) {
    if !members.is_empty() {
        _ = writeln!(page, "{}", std::mem::take(members));
    }
}

fn bullet(depth: usize, code: &str, docs: &[String]) -> String {
    let ticks = backticks(code, 1);
    let docs = if docs.is_empty() {
        String::new()
    } else {
        format!(": {}", text(&docs.join(" ")))
    };
    format!("{}- {ticks}{code}{ticks}{docs}\n", "  ".repeat(depth))
}

/// A comment keeps its paragraphs, lists and code. Nothing in it can make other markup.
fn blocks(lines: &[String]) -> String {
    let (mut lines, mut written) = (lines.iter(), Vec::new());
    while let Some(line) = lines.next() {
        written.push(match line.trim_start().strip_prefix("```") {
            Some(language) if language.chars().all(|it| it.is_alphanumeric() || it == ',') => {
                let code = lines.by_ref().take_while(|it| it.trim() != "```");
                fenced(
                    language,
                    &Vec::from_iter(code.map(String::as_str)).join("\n"),
                )
            }
            _ => match line.trim().strip_prefix("- ") {
                Some(item) => format!("- {}", text(item)),
                None => text(line),
            },
        });
    }
    match written.join("\n").trim() {
        "" => String::new(),
        all => format!("{all}\n\n"),
    }
}

/// One line, in which only pairs of backticks mean anything.
fn text(line: &str) -> String {
    let line = line.trim().replace(char::is_control, " ");
    let pieces = Vec::from_iter(line.split('`'));
    let (mut escaped, mut pieces) = (String::new(), &pieces[..]);
    while let [piece, rest @ ..] = pieces {
        for character in piece.chars() {
            let starts_block =
                escaped.bytes().all(|it| it.is_ascii_digit()) && "-+=.)".contains(character);
            if starts_block || r"\*_[]<>&#|~".contains(character) {
                escaped.push('\\');
            }
            escaped.push(character);
        }
        pieces = match rest {
            [code, after, ..]
                if !code.is_empty()
                    && (!after.is_empty() || rest.len() == 2)
                    && !escaped.ends_with('`') =>
            {
                _ = write!(escaped, "`{code}`");
                &rest[1..]
            }
            [] => rest,
            _ => {
                escaped += "\\`";
                rest
            }
        };
    }
    escaped
}

/// A block of code, whose fence is longer than any in the text, which so cannot end it.
pub fn fenced(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max();
    "`".repeat(longest.map_or(least, |it| least.max(it + 1)))
}

#[cfg(test)]
mod tests {
    use crate::ide::tests::analyse;

    #[test]
    fn a_library_shows_what_is_public() {
        let text =
            "// Hit points.\n\nuse grid\n/// Kept.\n///\n/// - `T` is any\npub struct Bar[T] {
    /// Now.\n    now: T // private note\n    most: T\n}\nfn hidden() { }
pub fn heal(mut bar: Bar[Int],\n    by: Int) -> Int { 1 }\npub archetype Orc(n: Int) { }
pub machine Life {\n    /// Well.\n    default state Alive { turns: Int\n update { } }\n}";
        let page = "# health\n\nHit points.\n\n## Bar\n\n```gamelang\nstruct Bar[T] {\n    now: T\n    most: T\n}\n```
\nKept.\n\n- `T` is any\n\n- `now`: Now.\n\n## heal\n\n```gamelang\nfn heal(mut bar: Bar[Int],\n    by: Int) -> Int\n```
\n## Orc\n\n```gamelang\narchetype Orc(n: Int)\n```\n\n## Life\n\n```gamelang\nmachine Life\n```
\n- `default state Alive`: Well.\n  - `turns: Int`\n";
        assert_eq!(analyse(text).reference("health"), page);
    }

    #[test]
    fn a_script_shows_its_head_and_a_test_fn_only_if_it_is_public() {
        let text = "/// Waits.\nscript nap(n: Int) if true { wait }\ntest fn play() { }";
        let page = "# p\n\n## nap\n\n```gamelang\nscript nap(n: Int) if true\n```\n\nWaits.\n";
        assert_eq!(analyse(text).reference("p"), page);
        let page = "# p\n\n## play\n\n```gamelang\ntest fn play()\n```\n";
        assert_eq!(analyse("pub test fn play() { }").reference("p"), page);
    }

    #[test]
    fn a_comment_stays_text() {
        let text =
            "/// # <b>[a](b)</b> `<i>` ``x ` &lt;\n/// ===\n/// ```\n/// </pre>\nconst A = \"```\"";
        let page = "# \\<x\\>\n\n## A\n\n````gamelang\nconst A = \"```\"\n````\n
\\# \\<b\\>\\[a\\](b)\\</b\\> `<i>` \\`\\`x \\` \\&lt;\n\\===\n```\n</pre>\n```\n";
        assert_eq!(analyse(text).reference("<x>"), page);
    }
}
