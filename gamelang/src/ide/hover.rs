//! What to say of the name under the pointer.

use super::unfinished::Nesting;
use super::{Analysis, Cursor, Kind, built_ins, keywords};
use crate::check::recording::{Known, Referent};
use crate::inspect;
use crate::source::Span;
use crate::stack::with_room;

#[derive(Clone, Debug, Default)]
pub struct Hover {
    pub span: Span,
    /// Its type or its declaration, in GameLang.
    pub code: String,
    /// The `///` comment, which may be empty.
    pub docs: String,
    /// What `gamelang inspect` says of a system, a machine, a script or a handler, if the program compiles.
    pub plan: Option<String>,
}

impl Analysis {
    pub fn hover(&self, cursor: Cursor) -> Option<Hover> {
        let index = self.index();
        let mut handlers = index.items.iter().filter(|it| it.kind == Kind::Handler);
        let handler = handlers.find(|it| cursor.touches(it.span));
        let mut hover = match (index.mention_at(cursor), handler) {
            (Some((span, known)), _) => self.describe(*span, known),
            (None, Some(handler)) => Hover {
                span: handler.span,
                code: handler.declaration(&self.sources),
                docs: handler.docs.join("\n"),
                plan: None,
            },
            (None, None) => self.keyword(cursor)?,
        };
        if let Some(handler) = handler {
            hover.plan = self.plan(handler.span);
        }
        Some(hover)
    }

    fn keyword(&self, cursor: Cursor) -> Option<Hover> {
        let (before, word) = self.word_at(cursor);
        let code = self.sources.slice(word);
        let docs = keywords::docs(code).filter(|_| !Nesting::after(before).is_in_prose())?;
        Some(Hover {
            span: word,
            code: code.to_owned(),
            docs: docs.to_owned(),
            plan: None,
        })
    }

    fn describe(&self, span: Span, known: &Known) -> Hover {
        if let Some(built_in) = built_ins::describe(known) {
            let forms = built_in.signatures.iter();
            return Hover {
                span,
                code: Vec::from_iter(forms.map(|it| format!("{}{it}", known.name))).join("\n"),
                docs: built_in.docs.to_owned(),
                plan: None,
            };
        }
        let index = self.index();
        let declarations = (known.referent.declaration()).map(|it| index.declarations(it));
        let items = (declarations.into_iter().flatten()).filter_map(|it| index.item(it));
        let items = Vec::from_iter(items);
        let mut code = Vec::from_iter(items.iter().map(|it| it.declaration(&self.sources)));
        let typed = format!("{}{}", known.name, known.signature);
        let mut plan = None;
        match (known.referent, items.first().map(|it| (it.kind, it.span))) {
            (Referent::Bound(_), _) | (_, None) => code.insert(0, typed),
            (_, Some((Kind::System | Kind::Machine | Kind::Script, name))) => {
                plan = self.plan(name)
            }
            // Their declarations need not show their types.
            (_, Some((Kind::Constant | Kind::Action, _))) if !known.signature.is_empty() => {
                code.insert(0, typed);
            }
            _ => {}
        }
        let docs = items.iter().flat_map(|it| &it.docs).map(String::as_str);
        Hover {
            span,
            code: code.join("\n"),
            docs: Vec::from_iter(docs).join("\n"),
            plan,
        }
    }

    fn plan(&self, name: Span) -> Option<String> {
        let compiled = self.compilation().program.as_ref()?;
        let (core, facts) = (&compiled.core, &compiled.facts);
        let entries = with_room(|| inspect::describe_at(core, facts, &self.sources, name));
        let lines = (entries.lines()).map(|line| line.strip_prefix("  ").unwrap_or(line));
        Some(Vec::from_iter(lines).join("\n")).filter(|plan| !plan.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::tests::at_cursor;

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        let (analysis, cursor) = at_cursor(text);
        let hover = analysis.hover(cursor).unwrap_or_default();
        let parts = [hover.code, hover.docs, hover.plan.unwrap_or_default()];
        assert_eq!(
            Vec::from_iter(parts.iter().filter(|it| !it.is_empty())),
            expected
        );
    }

    #[test]
    fn values_show_their_types() {
        check("system s { let $xs = [1.5] }", &["xs: List[Float]"]);
        check(
            "component A\nentity system s(A) { despawn $self }",
            &["self: Entity[A]", "The entity whose turn it is."],
        );
        check(
            "const N = 2 * 3\nconst M = $N",
            &["N: Int\nconst N = 2 * 3"],
        );
        check("system s { print($1) }", &[]);
    }

    #[test]
    fn built_ins_show_their_signatures_and_a_line_of_docs() {
        check(
            "system s { print($sqrt(1)) }",
            &[
                "sqrt(x: Float) -> Float\nsqrt(x: Double) -> Double",
                "The square root.",
            ],
        );
        check(
            "system s { print([1].$first()) }",
            &["first() -> Int?", "The first element, or `null`."],
        );
        check(
            "system s { print($dt) }",
            &["dt: Float", "The tick's length in seconds."],
        );
        check("fn abs() {}\nsystem s { $abs() }", &["fn abs()"]);
    }

    #[test]
    fn declarations_show_their_docs() {
        check(
            "/// Doubles.\nfn f(n: Int) -> Int { n * 2 }\nsystem s { print($f(1)) }",
            &["fn f(n: Int) -> Int", "Doubles."],
        );
        check(
            "/// Hit points.\ncomponent Life(Int)\nentity system s(Life) { print($life) }",
            &["life: Int\ncomponent Life(Int)", "Hit points."],
        );
        check(
            "resource R {\n/// So far.\nn: Int = 1 }\nsystem s { R.$n = 2 }",
            &["n: Int = 1", "So far."],
        );
        check(
            "machine M {\ndefault state A(n: Int) { after 1 ticks -> $A } }",
            &["default state A(n: Int)"],
        );
    }

    #[test]
    fn a_script_shows_its_waits_and_its_words_their_docs() {
        check(
            "/// Rests.\nscript nap(n: Int) {\nwait\nprint(n) }\ntest \"t\" { $nap(1) }",
            &[
                "script nap(n: Int)",
                "Rests.",
                "script nap  (0.gl:2)\n  waits     0.gl:3: wait\n  keeps     n",
            ],
        );
        let docs = super::keywords::docs("wait").unwrap();
        check("script s() { wa$it }", &["wait", docs]);
        check("script s(wait: Int) { print($wait) }", &["wait: Int"]);
        check("// $wait", &[]);
    }

    #[test]
    fn a_unit_shows_its_effects_and_its_plan() {
        check(
            "component A(Int)\nentity system $s(mut A) { a = 1 }",
            &[
                "entity system s(mut A)",
                "s  (0.gl:2)\n  for       A\n  writes    A\n  plan      columns\n            \
                 not lanes, because it has too little arithmetic to gain",
            ],
        );
        check(
            "event e\non $e { print(1) }",
            &[
                "event e",
                "on e  (0.gl:2)\n  uses      print\n  plan      once",
            ],
        );
        check("system $s { oops }", &["system s"]);
    }
}
