//! What a program declares outside code, read from its syntax alone.

use std::collections::BTreeSet;

use super::Kind;
use crate::check::recording::Referent;
use crate::source::{Sources, Span};
use crate::syntax;
use crate::syntax::tree::{
    self, Contents, DeclarationKind, ExternKind, FunctionKind, Header, MemberKind, Name, Tree,
    Trigger,
};

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    pub kind: Kind,
    /// Where its name stands.
    pub span: Span,
    /// All of its text.
    pub extent: Span,
    /// The position in the outline of the item that holds it.
    pub parent: Option<usize>,
    /// Its text without its code.
    pub(super) head: Span,
    pub(super) docs: Vec<String>,
    pub(super) is_public: bool,
    /// A member of an extern, whose name is that of something in Rust.
    pub(super) is_extern_member: bool,
}

impl Kind {
    /// Whether an item of this kind declares a name.
    pub(super) fn is_named(self) -> bool {
        !matches!(self, Self::Extension | Self::Handler | Self::Test)
    }
}

/// Those of the tree, and of each built-in library in which one of the `referents` is declared.
pub(super) fn items(
    sources: &Sources,
    tree: &Tree,
    referents: impl Iterator<Item = Referent>,
) -> Vec<Item> {
    let files = BTreeSet::from_iter(referents.filter_map(|it| Some(it.declaration()?.file)));
    let built_in = files.into_iter().filter(|it| it.is_built_in());
    let mut outline = Outline {
        sources,
        items: Vec::new(),
        parent: None,
        is_in_extern: false,
    };
    for tree in [tree]
        .into_iter()
        .chain(built_in.map(|it| &syntax::built_in(it).0))
    {
        (tree.declarations.iter()).for_each(|it| outline.declaration(it));
    }
    outline.items
}

struct Outline<'a> {
    sources: &'a Sources,
    items: Vec<Item>,
    parent: Option<usize>,
    is_in_extern: bool,
}

/// What an item holds.
#[derive(Clone, Copy)]
enum Inside<'t> {
    Nothing,
    Code(&'t tree::Block),
    Contents(&'t Contents),
    Variants(&'t tree::Enum, Kind),
    Members(&'t [tree::Field], &'t [tree::Member]),
    Extern(&'t tree::ExternRecord),
}

impl Outline<'_> {
    fn declaration(&mut self, declaration: &tree::Declaration) {
        use DeclarationKind as Is;
        let titled = |word: &str, span| {
            let text = format!("{word} {}", self.sources.slice(span));
            Some(Name { text, span })
        };
        let mut name = declaration.kind.name().cloned();
        let (kind, inside) = match &declaration.kind {
            Is::Constant(_) => (Kind::Constant, Inside::Nothing),
            Is::Struct(it) => (Kind::Struct, Inside::Contents(&it.contents)),
            Is::Resource(it) => (Kind::Resource, Inside::Contents(&it.contents)),
            Is::Component(it) => (Kind::Component, Inside::Contents(&it.contents)),
            Is::Trait(it) => (Kind::Trait, Inside::Contents(&it.contents)),
            Is::Event(it) => (Kind::Event, Inside::Contents(&it.contents)),
            Is::Enum(it) => (Kind::Enum, Inside::Variants(it, Kind::Variant)),
            Is::Switch(it) => (Kind::Component, Inside::Variants(it, Kind::Component)),
            Is::Function(it) => {
                let kind = match it.kind {
                    FunctionKind::Plain => Kind::Function,
                    FunctionKind::Test => Kind::TestFunction,
                    FunctionKind::Script(_) => Kind::Script,
                };
                (kind, Inside::Code(&it.body))
            }
            Is::Archetype(_) => (Kind::Archetype, Inside::Nothing),
            Is::System(it) => (Kind::System, Inside::Code(&it.body)),
            Is::Machine(it) => (Kind::Machine, Inside::Members(&[], &it.members)),
            Is::Action(_) => (Kind::Action, Inside::Nothing),
            Is::Extern(it) => match &it.kind {
                ExternKind::Type(it) => (Kind::Struct, Inside::Extern(it)),
                ExternKind::Component(it) => (Kind::Component, Inside::Extern(it)),
                ExternKind::Resource(it) => (Kind::Resource, Inside::Extern(it)),
                ExternKind::Enum(it) => (Kind::Enum, Inside::Variants(it, Kind::Variant)),
                ExternKind::Function { .. } => (Kind::Function, Inside::Nothing),
            },
            Is::Handler(it) => {
                let (Trigger::Event(Name { span, .. })
                | Trigger::Despawn(span)
                | Trigger::Cleanup(span)) = it.trigger;
                name = titled("on", span);
                (Kind::Handler, Inside::Code(&it.body))
            }
            Is::Extension(it) => {
                name = titled("extend", it.path.span);
                (Kind::Extension, Inside::Members(&[], &it.members))
            }
            Is::Test(it) => {
                name = titled("test", it.name.span);
                (Kind::Test, Inside::Code(&it.body))
            }
            Is::Group(it) => return it.declarations.iter().for_each(|it| self.declaration(it)),
            Is::Use(_) | Is::Settings(_) | Is::Implementation(_) | Is::Context(_) => return,
            Is::Invalid { .. } => return,
        };
        let Some(name) = &name else { return };
        self.is_in_extern = matches!(declaration.kind, Is::Extern(_));
        self.item(name, kind, &declaration.header, declaration.span, inside);
    }

    fn item(&mut self, name: &Name, kind: Kind, header: &Header, extent: Span, inside: Inside) {
        let extent = extent.to(name.span);
        let end = match inside {
            Inside::Code(block) => block.span.start,
            Inside::Members(_, [first, ..]) => {
                let before = &self.sources.text(extent.file)[..first.span.start as usize];
                let head = before.get(name.span.end as usize..).unwrap_or_default();
                name.span.end + head.rfind('{').unwrap_or(0) as u32
            }
            _ => extent.end,
        };
        self.items.push(Item {
            name: name.text.clone(),
            kind,
            span: name.span,
            extent,
            parent: self.parent,
            head: extent.with(extent.start, end.max(name.span.end)),
            docs: header.docs.clone(),
            is_public: header.public.is_some(),
            is_extern_member: self.is_in_extern && self.parent.is_some(),
        });
        let outer = self.parent.replace(self.items.len() - 1);
        self.inside(inside);
        self.parent = outer;
    }

    fn inside(&mut self, inside: Inside) {
        match inside {
            Inside::Contents(Contents::Fields(fields)) => self.fields(fields),
            Inside::Nothing | Inside::Code(_) | Inside::Contents(_) => {}
            Inside::Variants(written, kind) => {
                for it in &written.variants {
                    let inside = Inside::Contents(&it.contents);
                    self.item(&it.name, kind, &it.header, it.span, inside);
                }
            }
            Inside::Members(fields, members) => {
                self.fields(fields);
                members.iter().for_each(|member| self.member(member));
            }
            Inside::Extern(record) => {
                self.fields(&record.fields);
                for it in &record.methods {
                    let name = &it.signature.name;
                    self.item(name, Kind::Method, &it.header, it.span, Inside::Nothing);
                }
            }
        }
    }

    fn member(&mut self, member: &tree::Member) {
        match &member.kind {
            MemberKind::Field(field) => self.fields(std::slice::from_ref(field)),
            MemberKind::State(it) => {
                let inside = Inside::Members(&it.fields, &it.members);
                self.item(&it.name, Kind::State, &it.header, member.span, inside);
            }
            _ => {}
        }
    }

    fn fields(&mut self, fields: &[tree::Field]) {
        for it in fields {
            self.item(&it.name, Kind::Field, &it.header, it.span, Inside::Nothing);
        }
    }
}

impl Item {
    pub(super) fn holds_states(&self) -> bool {
        matches!(self.kind, Kind::Machine | Kind::State | Kind::Extension)
    }

    /// Its declaration as written, without code, indentation or more than a screenful.
    pub(super) fn declaration(&self, sources: &Sources) -> String {
        const MOST_LINES: usize = 16;
        let start = sources.line_start(self.head.file, sources.line(self.head));
        let first = &sources.text(self.head.file)[start..];
        let indent = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
        let mut lines = sources.slice(self.head).trim_end().lines();
        let shown = lines.by_ref().take(MOST_LINES);
        let mut shown = Vec::from_iter(shown.map(|line| line.strip_prefix(indent).unwrap_or(line)));
        shown.extend(lines.next().map(|_| "    …"));
        shown.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::tests::analyse;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        let analysis = analyse(text);
        let items = analysis.outline();
        let shown = items.iter().map(|item| match item.parent {
            Some(parent) => format!("{:?} {}/{}", item.kind, items[parent].name, item.name),
            None => format!("{:?} {}", item.kind, item.name),
        });
        assert_eq!(Vec::from_iter(shown).join(", "), expected);
    }

    #[test]
    fn members_follow_their_owners() {
        check("enum E { A(n: Int) }", "Enum E, Variant E/A, Field A/n");
        check(
            "machine M { default state A { n: Int } }\nextend M { state B }",
            "Machine M, State M/A, Field A/n, Extension extend M, State extend M/B",
        );
    }

    #[test]
    fn units_are_listed_among_errors_and_inside_groups() {
        check(
            "in M.A { system s { } }\nconst = 1\non despawn for (A) { }\ntest \"t\" { }",
            "System s, Handler on despawn, Test test \"t\"",
        );
        check(
            "in M.A { script s() { } }\ntest fn f() { }",
            "Script s, TestFunction f",
        );
    }
}
