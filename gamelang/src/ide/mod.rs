//! What an editor asks of a program, for `gamelang lsp` and `doc`. Each feature has a file.
//!
//! Places are byte offsets, and nothing here knows the protocol. Every answer comes from the real
//! parser and checker, which note what names mean in `check::recording`.

mod built_ins;
mod completion;
mod grouping;
mod hover;
mod index;
mod keywords;
mod navigation;
mod outline;
mod reference;
mod rename;
#[cfg(test)]
mod tests;
mod unfinished;

use std::cell::OnceCell;

pub use crate::check::recording::Kind;
pub use completion::{Completion, Completions};
pub use grouping::belong_together;
pub use hover::Hover;
pub use outline::Item;
pub use reference::fenced;
pub use rename::Edit;

use crate::Compilation;
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Sources, Span};
use index::Index;

/// One version of a program. What is not asked for is not worked out, so an edit costs one
/// compilation, and only a question about names costs another check.
pub struct Analysis {
    sources: Sources,
    compilation: OnceCell<Compilation>,
    index: OnceCell<Index>,
}

/// A place between two characters of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    pub file: FileId,
    pub offset: u32,
}

impl Analysis {
    pub fn new(sources: Sources) -> Self {
        Self {
            sources,
            compilation: OnceCell::new(),
            index: OnceCell::new(),
        }
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The same as those of [`crate::compile`].
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.compilation().diagnostics
    }

    /// All that is declared outside code, each after the item that holds it. The built-in libraries
    /// that the program uses come last.
    pub fn outline(&self) -> &[Item] {
        &self.index().items
    }

    fn compilation(&self) -> &Compilation {
        (self.compilation).get_or_init(|| crate::compile(&self.sources))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.sources))
    }
}

impl Cursor {
    /// Whether it is inside the span or at either end.
    fn touches(self, span: Span) -> bool {
        self.file == span.file && (span.start..=span.end).contains(&self.offset)
    }
}
