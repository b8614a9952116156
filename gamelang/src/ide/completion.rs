//! What could be written at the cursor.
//!
//! The word there is replaced with a placeholder, and the program is checked. Wherever the checker
//! looks the placeholder up, it lists what it would have accepted.

use std::collections::{HashMap, HashSet};

use unicode_ident::is_xid_continue;

use super::keywords::{self, Place};
use super::unfinished::{self, Nesting, PLACEHOLDER};
use super::{Analysis, Cursor, Item, Kind, built_ins, outline};
use crate::check::recording::{self, Known, Referent};
use crate::source::{LibraryId, Sources, Span};
use crate::stack::with_room;
use crate::syntax;

#[derive(Clone, Debug)]
pub struct Completions {
    /// The word that a choice replaces, which may be empty.
    pub span: Span,
    /// The nearest in scope first. They are not narrowed to the letters so far: editors do that.
    pub choices: Vec<Completion>,
    /// The word follows `use`, so the libraries of crates fit too.
    pub is_library: bool,
}

#[derive(Clone, Debug)]
pub struct Completion {
    pub text: String,
    pub kind: Kind,
    /// Its type or its declaration, on one line. It may be empty, as may the docs.
    pub detail: String,
    pub docs: String,
}

impl Completion {
    /// One of which there is nothing to tell.
    pub fn bare(text: &str, kind: Kind) -> Self {
        let (text, detail, docs) = (text.to_owned(), String::new(), String::new());
        Self {
            text,
            kind,
            detail,
            docs,
        }
    }
}

impl Analysis {
    pub fn complete(&self, cursor: Cursor) -> Completions {
        let text = self.sources.text(cursor.file);
        let (before, span) = self.word_at(cursor);
        let nesting = Nesting::after(before);
        let is_number = text[span.range()].starts_with(|it: char| it.is_ascii_digit());
        let statement = before.rsplit(['\n', ';']).next().unwrap_or_default();
        let is_library =
            statement.trim() == "use" && nesting.innermost().is_none() && !nesting.is_in_prose();
        let choices = match nesting.is_in_prose() || is_number {
            true => Vec::new(),
            false if is_library => (LibraryId::standard_names())
                .map(|it| Completion::bare(it, Kind::Library))
                .collect(),
            false => with_room(|| self.choices(span, before, &nesting)),
        };
        Completions {
            span,
            choices,
            is_library,
        }
    }

    /// The file up to the word at the cursor, and that word, which may be empty.
    pub(super) fn word_at(&self, cursor: Cursor) -> (&str, Span) {
        let text = self.sources.text(cursor.file);
        let (before, after) = text.split_at(cursor.offset as usize);
        let before = before.trim_end_matches(is_xid_continue);
        let end = text.len() - after.trim_start_matches(is_xid_continue).len();
        (before, Span::new(cursor.file, before.len()..end))
    }

    fn choices(&self, word: Span, before: &str, nesting: &Nesting) -> Vec<Completion> {
        let mut sources = self.sources.clone();
        sources.rewrite(
            word.file,
            unfinished::finish(self.sources.text(word.file), word.range()),
        );
        let placeholder = word.prefix(PLACEHOLDER.len() as u32);
        let (tree, _) = syntax::parse(&sources);
        let known = recording::choices(&sources, &tree, placeholder);
        let items = outline::items(
            &sources,
            &tree,
            known.iter().flatten().map(|it| it.referent),
        );

        let (file, offset) = (word.file, word.start);
        let cursor = Cursor { file, offset };
        let is_around =
            |item: &&Item| item.extent.start < word.start && cursor.touches(item.extent);
        let is_value = |known: &Known| known.referent == Referent::BuiltIn(Kind::Constant);
        let is_built_in = |name: &str| {
            let mut known = known.iter().flatten();
            known.any(|it| it.name == name && matches!(it.referent, Referent::BuiltIn(_)))
        };
        let (may_wait, is_test) = (is_built_in("hurrying"), is_built_in("step"));
        let place = match &known {
            Some(known) if known.iter().any(is_value) => Place::Value { may_wait },
            Some(_) => Place::Name,
            None => Place::Unread(items.iter().rfind(is_around).map(|item| item.kind)),
        };
        let items = HashMap::from_iter(items.iter().map(|item| (item.span, item)));
        let names = (known.into_iter().flatten()).map(|known| describe(known, &items, &sources));
        let is_started =
            before.split_whitespace().next_back() == Some("start") && before.ends_with(' ');
        let names = names.filter(|it| match it.kind {
            _ if !matches!(place, Place::Value { .. }) => true,
            Kind::Script => may_wait || is_started,
            // It may be the receiver, as in `start guard.walk()`.
            Kind::Library | Kind::Local | Kind::Field | Kind::Resource => true,
            _ if is_started => false,
            Kind::TestFunction => is_test,
            _ => true,
        });
        let keywords = keywords::fitting(before, nesting.innermost(), place).into_iter();
        let keywords = keywords.map(|keyword| Completion {
            docs: keywords::docs(keyword).unwrap_or_default().to_owned(),
            ..Completion::bare(keyword, Kind::Keyword)
        });
        // The first of a name hides the others.
        let mut seen = HashSet::from([PLACEHOLDER.to_owned()]);
        let all = names.chain(keywords);
        all.filter(|it| seen.insert(it.text.clone())).collect()
    }
}

fn describe(known: Known, items: &HashMap<Span, &Item>, sources: &Sources) -> Completion {
    let item = known.referent.declaration().and_then(|it| items.get(&it));
    let kind = match (known.referent, item) {
        (Referent::BuiltIn(kind), _) => kind,
        (Referent::Declared(_), Some(item)) => item.kind,
        _ => Kind::Local,
    };
    let built_in = built_ins::describe(&known);
    let (signature, docs) = match (&built_in, item) {
        (Some(it), _) => (&*it.signatures[0], it.docs.to_owned()),
        (None, Some(item)) => (&*known.signature, item.docs.join("\n")),
        (None, None) => (&*known.signature, String::new()),
    };
    let detail = match item {
        Some(item) if signature.is_empty() => {
            let declaration = item.declaration(sources);
            let line = declaration.lines().next().unwrap_or_default();
            line.trim_end_matches([' ', '{']).to_owned()
        }
        _ => signature.trim_start_matches(": ").to_owned(),
    };
    Completion {
        text: known.name,
        kind,
        detail,
        docs,
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::tests::at_cursor;

    const DATA: &str = "component Life(Int)\ncomponent Gun { heat: Int }\nevent Hit(n: Int)
enum Mood { Calm, Wild }\nmachine Menu { default state Top { default state Deep }, state Play }\n";

    /// `expected` is all that is offered, or with `…` some of it. Words with a `!` are not offered.
    #[track_caller]
    fn check(text: &str, expected: &str) {
        // What follows must neither be swallowed nor be needed.
        for text in [format!("{DATA}{text}"), format!("{text}\n{DATA}")] {
            let (analysis, cursor) = at_cursor(&text);
            let choices = analysis.complete(cursor).choices;
            let mut found = Vec::from_iter(choices.iter().map(|it| it.text.replace(' ', "")));
            found.sort();
            let Some(some) = expected.strip_suffix(" …") else {
                assert_eq!(found.join(" "), expected, "{text}");
                continue;
            };
            for word in some.split(' ') {
                let is_found = found.iter().any(|it| it == word.trim_start_matches('!'));
                assert_eq!(
                    is_found,
                    !word.starts_with('!'),
                    "{word} in {found:?} for {text}"
                );
            }
        }
    }

    #[test]
    fn members() {
        check("entity system s(Gun) { gun.$ }", "heat previous");
        check("entity system s(Gun) { self.g$u }", "alive gun");
        check("fn f(g: Gun?) { print(g?.$) }", "f heat");
        check(
            "fn f(v: Vec2) { v.$ }",
            "x y length rotated !z !cross !if …",
        );
        check("system s { [1].$ }", "push sortBy find sum !keys …");
        check("system s { print(Mood.$) }", "Calm Wild all named");
        check("system s { Menu.Top.$ }", "Deep age elapsed");
        check(
            "button jump = KEY_A\nsystem s { jump.$ }",
            "pressed released sincePress",
        );
        check("system s { Mouse.$ }", "delta position");
    }

    #[test]
    fn libraries() {
        check("use $", "collections dialog grid motion shapes");
        check("use grid $", "as in");
        check("pub $", "fn script struct test !use …");
        check("use collections\nsystem s { $ }", "Heap collections:: …");
        check(
            "use collections as c\nsystem s { let n = 1\n c::$ }",
            "Heap push !n !Life !let !abs …",
        );
        check(
            "use collections\nfn f(h: collections::H$) { }",
            "Heap Queue !push !Int …",
        );
    }

    #[test]
    fn unfinished_code() {
        check("on Hit {\n    if hit.$\n}", "n");
        check(
            "on Hit {\n    if max(1, hit.$ {\n        print(1)\n    }\n}",
            "n",
        );
        check("on Hit {\n    print(\"got {hit.$\n}", "n");
        check("on Hit {\n    let = 1\n    for i in [hit.$", "n");
        check("on Hit {\n    hit.$\n    print(2)\n    let = 1\n}", "n");
        check(
            "fn f(m: Mood) {\n    match m {\n        $\n    }\n}",
            "Calm Wild",
        );
        check(
            "machine M {\n    default state A { when $ }\n    n: Int\n}",
            "n age …",
        );
    }

    #[test]
    fn values_in_scope() {
        check(
            "fn f(a: Int) { if true { let b = 1 }\n let c = $\n let d = 1 }",
            "a f sin dt true !b !c !d !let !step …",
        );
        check("test \"t\" { $ }", "step let Menu …");
        check("fn f() -> Mood { $ }", "Calm Wild …");
        check("system s { raise Hit($) }", "n= dt …");
        check("archetype A { Gun { $ } }", "heat");
    }

    #[test]
    fn components_events_and_types() {
        check("entity system s(mut $", "Gun Life");
        check("entity system s(Gun, $) { }", "Gun Life mut");
        check("system s { query(Gun, !$) }", "Gun Life");
        check("archetype A {\n    $\n}", "A Gun Life");
        check("system s { raise $ }", "Hit");
        check("on $", "Hit cleanup despawn");
        check("struct S { n: List[$] }", "Int Mood S !Menu !sin …");
        check("system a { }\nsystem b after $", "Menu a b");
    }

    #[test]
    fn states() {
        check("extend Menu.Play { event Hit -> $ }", "Menu Play Top back");
        check("extend Menu.Play {\n    event $\n}", "Hit");
        check("system s in Menu.$", "Play Top");
        check("system s { goto Menu.Top.$ }", "Deep");
        check("system s { if Menu is $ }", "Play Top");
    }

    #[test]
    fn scripts() {
        let check = |text, expected| {
            check(
                &format!("script nap() {{ wait }}\ntest fn play() {{ }}\n{text}"),
                expected,
            )
        };
        check(
            "script s() {\n    $\n}",
            "nap wait race hurry defer start hurrying !play …",
        );
        check(
            "system s { $ }",
            "start defer !nap !play !wait !race !hurrying …",
        );
        check("test \"t\" { $ }", "nap play wait together …");
        check("system s { start $ }", "nap !play !sin !Life !true …");
        check("system s {\n    let e = start n$\n}", "nap !sin …");
        check("script s() {\n    wait $\n}", "event until dt !race …");
        check("script s() { wait 2 $ }", "seconds ticks …");
        check("script s() { let hit = wait event $ }", "Hit");
        check("script s() { wait event Hit $ }", "if");
        check("script s() { wait event Hit if hit.$ }", "n");
        check("script s() { hurry $ }", "if");
        check("script s() { for t $ }", "over …");
        check("script s() $ { }", "after in !every …");
        check("script s() -> $", "Int !back …");
        check("system s after $", "nap s …");
        check("test $", "fn");
        check("machine M {\n    $\n}", "script …");
        check("machine M { script { }, when $ }", "finished !hurrying …");
        check("machine M { script { $ } }", "nap wait …");
    }

    #[test]
    fn keys() {
        check("button jump = KEY_$", "KEY_SPACE CONTROLLER_A !Life …");
        check("fullaxis walk = (KEY_A, $", "KEY_D …");
        check("event dash = KEY_A $", "held seconds then ticks within");
        check("event dash = KEY_A then $", "KEY_A !dt …");
        check("test \"t\" { press($) }", "KEY_SPACE !dt …");
    }

    #[test]
    fn keywords() {
        check("sys$", "system component !let !Life …");
        check("machine M {\n    $\n}", "state update !system …");
        check("render $", "entity system");
        check(
            "system s $ { }",
            "adds after before every if in raises removes",
        );
        check("settings { $ }", "budget fuel maxEntities players tickRate");
        check("@$", "allow previous transient was");
    }

    #[test]
    fn nothing_for_prose_numbers_and_new_names() {
        check("// a $", "");
        check("system s { print(\"a $\") }", "");
        check("system s { print(1$) }", "");
        check("system s { let $ }", "");
        check("fn $", "");
    }
}
