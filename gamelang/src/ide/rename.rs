//! Renaming, which is tried on a copy of the program before it is offered.

use std::collections::{BTreeSet, HashSet};

use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

use super::{Analysis, Cursor};
use crate::check::binding_name;
use crate::check::recording::Referent;
use crate::source::{Origin, Sources, Span};
use crate::syntax;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Analysis {
    /// The name at the cursor, or why it cannot be renamed.
    pub fn renamable(&self, cursor: Cursor) -> Result<Span, String> {
        self.subject(cursor).map(|(span, ..)| span)
    }

    /// The edits in the order of the source, or why the program would not stay the same.
    pub fn rename(&self, cursor: Cursor, new: &str) -> Result<Vec<Edit>, String> {
        let (_, referent, declaration) = self.subject(cursor)?;
        let mut new: String = new.nfc().collect();
        require_name(&new)?;
        // Whoever renames `health` to `life` means `Health` to become `Life`.
        let old = self.sources.slice(declaration);
        if matches!(referent, Referent::Bound(_)) && old.starts_with(char::is_uppercase) {
            let mut letters = new.chars();
            let first = letters.next().into_iter().flat_map(char::to_uppercase);
            new = first.chain(letters).collect();
        }
        let bound = binding_name(&new);
        let mut edits = Vec::new();
        for (span, known) in self.index().mentions_of(declaration) {
            let text = match known.referent {
                Referent::Bound(_) => require_name(&bound).map(|()| bound.clone())?,
                _ => new.clone(),
            };
            edits.push(Edit { span: *span, text });
        }
        edits.dedup_by_key(|edit| edit.span);
        self.require_all_found(&edits)?;
        self.require_same_meaning(&edits)?;
        Ok(edits)
    }

    /// The name at the cursor, what it stands for, and where that is declared.
    fn subject(&self, cursor: Cursor) -> Result<(Span, Referent, Span), String> {
        let index = self.index();
        let (span, known) = (index.mention_at(cursor)).ok_or("there is no known name here")?;
        let name = &known.name;
        let declaration = (known.referent.declaration()).ok_or(format!("`{name}` is built in"))?;
        let mentions = index.mentions_of(declaration).map(|it| it.0);
        for place in [declaration].into_iter().chain(mentions) {
            match self.sources.origin(self.sources.library(place.file)) {
                Origin::Local => {}
                Origin::Crate(package) => {
                    return Err(format!("`{name}` stands in the crate `{package}`"));
                }
                Origin::BuiltIn => return Err(format!("`{name}` belongs to a standard library")),
            }
        }
        if index
            .item(declaration)
            .is_some_and(|item| item.is_extern_member)
        {
            return Err(format!(
                "`{name}` is the name of something in the host's Rust"
            ));
        }
        Ok((*span, known.referent, declaration))
    }

    /// Code with an error may hold a use that the checker has not understood.
    fn require_all_found(&self, edits: &[Edit]) -> Result<(), String> {
        if self.compilation().program.is_some() {
            return Ok(());
        }
        let index = self.index();
        let known: HashSet<_> = index.mentions.iter().map(|(span, _)| *span).collect();
        let spellings = BTreeSet::from_iter(edits.iter().map(|it| self.sources.slice(it.span)));
        let is_comment = |span: Span| {
            let next = index.comments.partition_point(|comment| *comment < span);
            (index.comments[..next].last())
                .is_some_and(|it| it.file == span.file && it.end >= span.end)
        };
        for file in self.sources.files() {
            let text = self.sources.text(file);
            for (start, word) in spellings.iter().flat_map(|it| text.match_indices(it)) {
                let end = start + word.len();
                let span = Span::new(file, start..end);
                let is_part = text[..start].ends_with(is_xid_continue)
                    || text[end..].starts_with(is_xid_continue);
                if !is_part && !known.contains(&span) && !is_comment(span) {
                    let place = self.place(span);
                    return Err(format!(
                        "fix the errors first: the `{word}` at {place} may be a use"
                    ));
                }
            }
        }
        Ok(())
    }

    fn require_same_meaning(&self, edits: &[Edit]) -> Result<(), String> {
        let renamed = Analysis::new(apply(&self.sources, edits));
        let moved = Shift::new(edits);
        let errors = self.diagnostics().iter().filter(|it| it.is_error());
        let errors: HashSet<_> = errors.map(|it| (it.code, moved.span(it.span))).collect();
        let mut found = renamed.diagnostics().iter().filter(|it| it.is_error());
        if let Some(error) = found.find(|it| !errors.contains(&(it.code, it.span))) {
            let (place, message) = (renamed.place(error.span), &error.message);
            return Err(format!("that would be an error at {place}: {message}"));
        }
        let after = renamed.index().mentions.iter();
        let after = HashSet::<_>::from_iter(after.map(|it| (it.0, it.1.referent.declaration())));
        for (span, known) in &self.index().mentions {
            let declaration = known.referent.declaration().map(|it| moved.span(it));
            if !after.contains(&(moved.span(*span), declaration)) {
                let (name, place) = (&known.name, self.place(*span));
                return Err(format!(
                    "the `{name}` at {place} would then mean something else"
                ));
            }
        }
        Ok(())
    }

    fn place(&self, span: Span) -> String {
        let (file, line) = (self.sources.name(span.file), self.sources.line(span));
        format!("{file}:{line}")
    }
}

/// The program after edits that are in the order of the source.
pub(super) fn apply(sources: &Sources, edits: &[Edit]) -> Sources {
    let mut edited = sources.clone();
    for edits in edits.chunk_by(|one, other| one.span.file == other.span.file) {
        let file = edits[0].span.file;
        let (old, mut new, mut done) = (sources.text(file), String::new(), 0);
        for edit in edits {
            new.extend([&old[done..edit.span.start as usize], &edit.text]);
            done = edit.span.end as usize;
        }
        edited.rewrite(file, new + &old[done..]);
    }
    edited
}

fn require_name(name: &str) -> Result<(), String> {
    let starts_well = name.starts_with(|first| is_xid_start(first) || first == '_');
    if !starts_well || name == "_" || !name.chars().all(is_xid_continue) {
        return Err(format!("`{name}` is not a name"));
    }
    match syntax::errors_in(&format!("const {name} = 0")).is_empty() {
        true => Ok(()),
        false => Err(format!("`{name}` is a reserved word, or too long")),
    }
}

/// Where edits move the text to: each edit's place, and how much its file has grown up to its end.
struct Shift(Vec<(Span, i64)>);

impl Shift {
    fn new(edits: &[Edit]) -> Self {
        let mut growths: Vec<(Span, i64)> = Vec::new();
        for Edit { span, text } in edits {
            let earlier = growths.last().filter(|(last, _)| last.file == span.file);
            let own = text.len() as i64 - span.range().len() as i64;
            growths.push((*span, own + earlier.map_or(0, |(_, growth)| *growth)));
        }
        Self(growths)
    }

    fn span(&self, span: Span) -> Span {
        let moved = |offset: u32| {
            let passed =
                (self.0).partition_point(|(it, _)| (it.file, it.end) <= (span.file, offset));
            let last = (self.0[..passed].last()).filter(|(it, _)| it.file == span.file);
            (i64::from(offset) + last.map_or(0, |(_, growth)| *growth)) as u32
        };
        span.with(moved(span.start), moved(span.end))
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::tests::{at_cursor, marked};

    /// `«»` stand around each name that changes. `new` is the name given, and then its binding's.
    #[track_caller]
    fn check(text: &str, new: [&str; 2]) {
        let (analysis, cursor) = at_cursor(&text.replace(['«', '»'], ""));
        let edits = analysis.rename(cursor, new[0]).unwrap();
        let spans = Vec::from_iter(edits.iter().map(|edit| edit.span));
        let shown = marked(analysis.sources(), &spans, |_, name| format!("«{name}»"));
        assert_eq!(shown, text.replace('$', ""));
        assert!(
            new.iter()
                .all(|new| edits.iter().any(|edit| edit.text == *new)),
            "{edits:?}"
        );
    }

    #[track_caller]
    fn refused(text: &str, new: &str, expected: &str) {
        let (analysis, cursor) = at_cursor(text);
        assert_eq!(analysis.rename(cursor, new), Err(expected.to_owned()));
    }

    #[test]
    fn implied_names_follow() {
        let system =
            "entity system s(mut «Health») { «health» += self.«health»\n print(\"{«health»:3}\") }";
        check(
            &format!("component «$Health»(Int)\n---\n{system}"),
            ["AIState", "aiState"],
        );
        check(
            "component «A»(Int)\nentity system s(«A») { print(«$a») }",
            ["life", "Life"],
        );
        check(
            "event «$Hit»(n: Int)\non «Hit» { print(«hit».n) }",
            ["Blow", "blow"],
        );
        check(
            "event «$go» = KEY_A\non «go» { print(«go».player) }",
            ["Run", "run"],
        );
    }

    #[test]
    fn fields_and_states_follow_into_paths_and_labels() {
        check(
            "machine M { default state A { after 1 ticks -> B(«n» = 1) }\nstate B(«$n»: Int) { exit { print(«n» + M.B.«n») } } }",
            ["größe"; 2],
        );
        check(
            "machine M { default state «$A» }\nextend M.«A» { }\nsystem s in M.{«A»} if M is M.«A» { goto M.«A» }",
            ["B"; 2],
        );
        check(
            "component trait T { left: Int }\ncomponent P { «$n»: Int }\nT for P { left = «n» }\narchetype A { P { «n» = 1 } }",
            ["m"; 2],
        );
    }

    #[test]
    fn an_error_stops_it_only_where_it_may_hide_a_use() {
        check(
            "const «$N» = 1 // N\nsystem s { print(«N» + oops) }",
            ["M"; 2],
        );
        refused(
            "struct S { $n: Int }\nsystem s { print(oops.n) }",
            "m",
            "fix the errors first: the `n` at 0.gl:2 may be a use",
        );
    }

    #[test]
    fn what_is_not_the_programs_is_refused() {
        refused("system s { $print(1) }", "say", "`print` is built in");
        refused("$system s { }", "a", "there is no known name here");
        refused(
            "extern type T = \"T\" { $n: Int }",
            "m",
            "`n` is the name of something in the host's Rust",
        );
    }

    #[test]
    fn a_bad_name_is_refused() {
        refused("const $N = 1", "a b", "`a b` is not a name");
        refused("const $N = 1", "", "`` is not a name");
        refused(
            "const $N = 1",
            "spawn",
            "`spawn` is a reserved word, or too long",
        );
        refused(
            "component $A(Int)\nentity system s(A) { print(a) }",
            "Match",
            "`match` is a reserved word, or too long",
        );
    }

    #[test]
    fn a_clash_or_a_capture_is_refused() {
        refused(
            "const $A = 1\nconst B = 2",
            "B",
            "that would be an error at 0.gl:2: `B` is declared twice",
        );
        refused(
            "fn f(a: Int) { let $b = 1\n print(a + b) }",
            "a",
            "the `a` at 0.gl:2 would then mean something else",
        );
        refused(
            "const $N = 0.5\nsystem s { print(dt) }",
            "dt",
            "the `dt` at 0.gl:2 would then mean something else",
        );
    }
}
