mod errors;
mod habits;
mod limits;
mod meaning;
mod slips;

use super::tree::{DeclarationKind, Statement, Tree};
use crate::diagnostic::{Diagnostic, Renderer, Style};
use crate::source::Sources;

/// Every construct of the grammar, though not a program that makes sense.
const EVERYTHING: &str = include_str!("everything.gl");

struct Parsed {
    sources: Sources,
    tree: Tree,
    errors: Vec<Diagnostic>,
}

impl Parsed {
    fn new(text: &str) -> Self {
        let mut sources = Sources::new();
        sources.add("test.gl", text);
        let (tree, errors) = super::parse(&sources);
        Self {
            sources,
            tree,
            errors,
        }
    }

    #[track_caller]
    fn valid(text: &str) -> Self {
        let parsed = Self::new(text);
        assert!(
            parsed.errors.is_empty(),
            "{}",
            parsed.rendered(Style::Plain)
        );
        parsed
    }

    fn rendered(&self, style: Style) -> String {
        let renderer = Renderer::new(&self.sources);
        self.errors
            .iter()
            .map(|error| renderer.render(error, style) + "\n")
            .collect()
    }

    /// The body of the first declaration, a system.
    fn statements(&self) -> &[Statement] {
        match &self.tree.declarations[0].kind {
            DeclarationKind::System(system) => &system.body.statements,
            other => panic!("{other:?} is no system"),
        }
    }
}

fn in_system(body: &str) -> String {
    format!("system s {{\n{body}\n}}")
}
