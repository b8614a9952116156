//! Every name in a program, with what it stands for.

use std::collections::{HashMap, HashSet};

use super::outline::{self, Item};
use super::{Cursor, Kind};
use crate::check::recording::{self, Known, Referent};
use crate::source::{Sources, Span};
use crate::stack::with_room;
use crate::syntax::{self, tree};

pub(super) struct Index {
    pub items: Vec<Item>,
    /// Uses and declarations, in the order of the source. A name has several only where one text
    /// serves several owners, as a trait's default does.
    pub mentions: Vec<(Span, Known)>,
    /// What each `use` asks for, and the start of its library.
    pub uses: Vec<(Span, Span)>,
    pub comments: Vec<Span>,
    positions: HashMap<Span, usize>,
}

impl Index {
    pub fn new(sources: &Sources) -> Self {
        with_room(|| {
            let (tree, _) = syntax::parse(sources);
            let mut mentions = recording::mentions(sources, &tree);
            let items = outline::items(sources, &tree, mentions.iter().map(|it| it.1.referent));
            let noted: HashSet<Span> = mentions.iter().map(|(span, _)| *span).collect();
            for item in items.iter().filter(|item| item.kind.is_named()) {
                if !noted.contains(&item.span) && !item.span.file.is_built_in() {
                    let known = Known {
                        name: item.name.clone(),
                        referent: Referent::Declared(item.span),
                        signature: String::new(),
                    };
                    mentions.push((item.span, known));
                }
            }
            mentions.sort_by_key(|(span, known)| (*span, known.referent.declaration()));
            mentions.dedup_by_key(|(span, known)| (*span, known.referent));
            let named = (items.iter().enumerate()).filter(|(_, item)| item.kind.is_named());
            Self {
                positions: named.map(|(index, item)| (item.span, index)).collect(),
                items,
                uses: tree
                    .declarations
                    .iter()
                    .filter_map(|it| link(sources, it))
                    .collect(),
                mentions,
                comments: tree.comments.iter().map(|comment| comment.span).collect(),
            }
        })
    }

    pub fn mention_at(&self, cursor: Cursor) -> Option<&(Span, Known)> {
        let is_before = |span: &Span| (span.file, span.end) < (cursor.file, cursor.offset);
        let next = self.mentions.partition_point(|(span, _)| is_before(span));
        (self.mentions.get(next)).filter(|(span, _)| cursor.touches(*span))
    }

    /// The names that stand for what is declared at this place, or for its value.
    pub fn mentions_of(&self, declaration: Span) -> impl Iterator<Item = &(Span, Known)> {
        let mentions = self.mentions.iter();
        mentions.filter(move |(_, known)| known.referent.declaration() == Some(declaration))
    }

    /// The item whose name stands here. A local is none.
    pub fn item(&self, name: Span) -> Option<&Item> {
        Some(&self.items[*self.positions.get(&name)?])
    }

    /// The items that a name stands for: one, or a component and the archetype of its name.
    pub fn declarations(&self, declaration: Span) -> Vec<Span> {
        let spans = self.mentions_of(declaration).map(|(span, _)| *span);
        let is_archetype = |span| self.item(span).is_some_and(|it| it.kind == Kind::Archetype);
        let namesakes = spans.filter(|span| *span != declaration && is_archetype(*span));
        std::iter::once(declaration).chain(namesakes).collect()
    }
}

fn link(sources: &Sources, declaration: &tree::Declaration) -> Option<(Span, Span)> {
    let tree::DeclarationKind::Use(written) = &declaration.kind else {
        return None;
    };
    let library = sources.linked(written.span.file, &written.request)?.ok()?;
    let first = || sources.files().find(|it| sources.library(*it) == library);
    Some((
        written.span,
        Span::new(library.built_in_file().or_else(first)?, 0..0),
    ))
}
