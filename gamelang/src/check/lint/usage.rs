//! Locals that are never used, or only written.

use std::collections::BTreeMap;

use crate::check::prelude::*;

/// How the locals are used.
#[derive(Default)]
pub struct LocalUsage {
    variables: BTreeMap<LocalId, Counts>,
    /// Those that the author chose to name, and that no code has mentioned yet.
    unused: BTreeMap<LocalId, Binder>,
    /// Some of the code could not be read, and may have used any of them.
    has_unreadable_code: bool,
    /// The names that have stood in the pattern of an `is`.
    pub tested: HashMap<String, Span>,
}

/// A way to name a local that the code could do without. Parameters, bound components, events,
/// and the elements of loops and rules need a name whether they are used or not.
#[derive(Clone, Copy)]
pub enum Binder {
    Statement,
    IfLet,
    Pattern,
    /// The pattern of an `is`, where a name may only say what the part is.
    Test,
    LoopIndex,
}

#[derive(Default)]
struct Counts {
    mentions: usize,
    /// The mentions that only write.
    writes: usize,
}

impl super::Lints {
    pub fn note_unused(&mut self, name: &str, span: Span, remedy: &str) {
        if !name.starts_with('_') {
            let help = format!("{remedy}, or name it `_{name}` if that is on purpose");
            let warning =
                Diagnostic::new(Code::UNUSED_LOCAL, span, format!("`{name}` is never used"));
            self.unused_locals.push(warning.help(help));
        }
    }
}

impl LocalUsage {
    pub fn watch(&mut self, variable: LocalId) {
        self.variables.insert(variable, Counts::default());
    }

    pub fn expect_use(&mut self, local: LocalId, binder: Binder) {
        self.unused.insert(local, binder);
    }

    pub fn is_only_tested(&self, local: LocalId) -> bool {
        matches!(self.unused.get(&local), Some(Binder::Test))
    }

    pub fn note_unreadable_code(&mut self) {
        self.has_unreadable_code = true;
    }

    pub fn note_mention(&mut self, place: &Place) {
        if let Root::Local(local) = place.root {
            self.unused.remove(&local);
        }
        if let Some(counts) = self.counts(place) {
            counts.mentions += 1;
        }
    }

    pub fn note_write(&mut self, place: &Place) {
        if let Some(counts) = self.counts(place) {
            counts.writes += 1;
        }
    }

    pub fn warn(&self, locals: &Locals, checker: &mut Checker) {
        for (local, counts) in self.variables.iter().filter(|_| !self.has_unreadable_code) {
            let Local { name, span, .. } = &locals[*local];
            if counts.writes > 0 && counts.writes == counts.mentions {
                let message = format!("`{name}` is changed but never read");
                (checker.emit(Code::LOST_WRITE, *span, message))
                    .note("a variable holds a copy, so changing it leaves the original as it was")
                    .help("change the original itself, or store the variable back");
            }
        }
        for (local, binder) in &self.unused {
            let Local { name, span, .. } = &locals[*local];
            let remedy = match binder {
                Binder::Test => continue,
                Binder::Statement => "remove it",
                Binder::IfLet => "test with `!= null`",
                Binder::Pattern => "write `_` in its place",
                Binder::LoopIndex => "leave the index out",
            };
            checker.lints.note_unused(name, *span, remedy);
        }
    }

    fn counts(&mut self, place: &Place) -> Option<&mut Counts> {
        let Root::Local(local) = place.root else {
            return None;
        };
        self.variables.get_mut(&local)
    }
}
