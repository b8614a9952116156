//! The functions that every program has, and that are written in GameLang. They are read when one
//! is first needed, so that a program without them pays nothing.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::functions;
use crate::check::prelude::*;
use crate::source::BUILT_IN;

impl Checker<'_> {
    /// Tells without parsing it.
    pub(in crate::check) fn prelude_names(&self) -> &'static BTreeSet<String> {
        static NAMES: OnceLock<BTreeSet<String>> = OnceLock::new();
        NAMES.get_or_init(|| {
            let lines = BUILT_IN[0].1.lines();
            let names = lines.filter_map(|it| it.strip_prefix("pub fn ")?.split(['[', '(']).next());
            names.map(str::to_owned).collect()
        })
    }

    pub(in crate::check) fn is_in_prelude(&self, name: &str) -> bool {
        self.prelude_names().contains(name)
    }

    /// Each function is a template, even without type parameters, so only those in use are checked.
    pub(in crate::check) fn load_prelude(&mut self) {
        if std::mem::replace(&mut self.on_demand.has_prelude, true) {
            return;
        }
        let file = (LibraryId::PRELUDE.built_in_file()).expect("the prelude is built in");
        for declaration in &crate::syntax::built_in(file).0.declarations {
            let tree::DeclarationKind::Function(written) = &declaration.kind else {
                continue;
            };
            let (signature, sink) = (&written.signature, &mut self.diagnostics);
            let header = attributes::declaration_header(declaration, &signature.name, sink);
            (self.generics).declare(declaration.span, &signature.type_parameters, sink);
            let (is_public, id) = (header.is_public, self.program.new_function(header));
            (self.symbols).declare_function(&signature.name, id, is_public, sink);
            functions::define(self, id, written);
        }
    }
}
