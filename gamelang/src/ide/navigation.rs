//! From a name to its declaration, and to its other uses.

use super::{Analysis, Cursor};
use crate::source::Span;

impl Analysis {
    /// Where the name is declared. For `health`, that is the component `Health`.
    pub fn definitions(&self, cursor: Cursor) -> Vec<Span> {
        let declaration = self.declaration_at(cursor);
        declaration.map_or_else(Vec::new, |it| self.index().declarations(it))
    }

    /// The start of the library, if the cursor is on what a `use` asks for.
    pub fn used_library(&self, cursor: Cursor) -> Option<Span> {
        let mut uses = self.index().uses.iter();
        uses.find(|it| cursor.touches(it.0)).map(|it| it.1)
    }

    /// All names for the same thing, its declarations among them, in the order of the source.
    pub fn references(&self, cursor: Cursor) -> Vec<Span> {
        let declaration = self.declaration_at(cursor).into_iter();
        let mentions = declaration.flat_map(|it| self.index().mentions_of(it));
        mentions.map(|(span, _)| *span).collect()
    }

    fn declaration_at(&self, cursor: Cursor) -> Option<Span> {
        self.index().mention_at(cursor)?.1.referent.declaration()
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::tests::{at_cursor, marked};

    /// `«»` stand around each definition, and `‹›` around each other reference.
    #[track_caller]
    fn check(text: &str) {
        let (analysis, cursor) = at_cursor(&text.replace(['«', '»', '‹', '›'], ""));
        let definitions = analysis.definitions(cursor);
        let references = analysis.references(cursor);
        assert!(definitions.iter().all(|it| references.contains(it)));
        let shown = marked(
            analysis.sources(),
            &references,
            |span, name| match definitions.contains(&span) {
                true => format!("«{name}»"),
                false => format!("‹{name}›"),
            },
        );
        assert_eq!(shown, text.replace('$', ""));
    }

    #[test]
    fn locals_keep_to_their_scopes() {
        check("fn f(a: Int) { let «a» = a\n print(\"é {‹$a›}\") }\nfn g(a: Int) { print(a) }");
        check("fn f(«a»: Int) { print(‹a$›) }\nsystem s { f(‹a› = 1) }");
        check(
            "enum E { A(Int), B(Int) }\nfn f(e: E) -> Int { match e { A(«n») | B(‹n›) => ‹$n› } }",
        );
    }

    #[test]
    fn a_binding_leads_to_its_component() {
        check(
            "component «Life»(Int)\n---\nentity system s(‹Life›) { print(‹li$fe› + self.‹life›) }",
        );
        check("component Life(Int)\nentity system s(Life («hp»)) { print(‹$hp›) }");
    }

    #[test]
    fn an_archetype_shares_its_name_with_its_tag() {
        check("component «Bee»\narchetype «Bee» { }\nsystem s { spawn ‹$Bee› }");
    }

    #[test]
    fn a_system_has_a_namespace_of_its_own() {
        check("system «a» { a() }\nfn a() { }\nsystem b after ‹$a› { }");
    }

    #[test]
    fn a_script_is_named_in_calls_starts_and_clauses() {
        check("script «a»() { wait }\nsystem b after ‹$a› { start ‹a›() }\ntest \"t\" { ‹a›() }");
        check("event «Hit»(n: Int)\nscript s() { wait event ‹Hit› if ‹$hit›.n > 0 }");
        check("script s() { for «t» over 2 ticks { print(‹$t›) } }");
    }

    #[test]
    fn errors_elsewhere_do_not_matter() {
        check("const «N» = 1\nfn (\nsystem s { let = 1\n unknown(‹$N›) }");
    }

    #[test]
    fn a_name_leads_into_its_library() {
        check(
            "use \"a\"\nconst M = a::‹$N› + ‹N›\n--- a\npub const «N» = 1\ntest \"t\" { print(‹N›) }",
        );
        check("use \"a\"\nsystem t after a::‹$s› { }\n--- a\npub system «s» { }");
        let (analysis, cursor) = at_cursor("use collections\nresource R { h: $Heap[Int] }");
        let place = analysis.definitions(cursor)[0];
        assert_eq!(analysis.sources().name(place.file), "<collections>");
        assert_eq!(analysis.sources().slice(place), "Heap");
        assert!(
            analysis
                .hover(cursor)
                .unwrap()
                .code
                .starts_with("struct Heap[")
        );
        assert!(
            analysis
                .rename(cursor, "Pile")
                .unwrap_err()
                .contains("standard library")
        );
    }

    #[test]
    fn a_built_in_has_no_place() {
        check("system s { print($dt) }");
        check("component A(Int)\nsystem s { spawn { A($value = 1) } }");
    }
}
