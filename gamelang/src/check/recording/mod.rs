//! What an editor wants to know of names, which the checker notes as it resolves them.
//!
//! Wherever the checker looks a name up, it tells [`Checker::note`] where it looks. That one
//! description gives both the meaning of a name and all that could stand in its place. In an
//! ordinary compilation there is no recording, and a note costs one test.

mod search;

use std::cell::RefCell;

use super::prelude::*;
use crate::syntax::tree::Tree;

pub(super) use search::Search;

/// What sort of thing a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Action,
    Archetype,
    Component,
    Constant,
    Enum,
    Event,
    Extension,
    Field,
    Function,
    Handler,
    Key,
    Keyword,
    Library,
    Local,
    Machine,
    Method,
    Resource,
    Script,
    State,
    Struct,
    System,
    Test,
    TestFunction,
    Trait,
    Variant,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    /// That which is declared under the same name, at this place.
    Declared(Span),
    /// The value of the component or event that is declared here: `health` for `Health`.
    Bound(Span),
    BuiltIn(Kind),
}

/// A name that is known in some place.
#[derive(Clone, Debug)]
pub struct Known {
    pub name: String,
    pub referent: Referent,
    /// What follows the name in a description: `: Int`, or `(other: Vec2) -> Float`.
    pub signature: String,
}

#[derive(Default)]
pub(super) struct Recording {
    /// The name to list the choices for. Without one, every name's meaning is noted.
    cursor: Option<Span>,
    mentions: Vec<(Span, Known)>,
    choices: Option<Vec<Known>>,
}

/// The meaning of each name that has one. Text that is checked repeatedly is listed as often.
pub fn mentions(sources: &Sources, tree: &Tree) -> Vec<(Span, Known)> {
    let mut mentions = record(sources, tree, None).mentions;
    mentions.retain(|(span, _)| !span.file.is_built_in());
    // Of `health::Damage`, only the last word is the declaration's name.
    for (span, _) in &mut mentions {
        if let Some((_, plain)) = sources.slice(*span).rsplit_once("::") {
            span.start = span.end - plain.trim_start().len() as u32;
        }
    }
    mentions
}

/// All that could stand in place of the name at `cursor`, if the checker looks that name up.
pub fn choices(sources: &Sources, tree: &Tree, cursor: Span) -> Option<Vec<Known>> {
    record(sources, tree, Some(cursor)).choices
}

impl Referent {
    pub fn declaration(self) -> Option<Span> {
        match self {
            Self::Declared(span) | Self::Bound(span) => Some(span),
            Self::BuiltIn(_) => None,
        }
    }
}

impl<'a> Checker<'a> {
    /// The name means the first of its spelling that `look` comes upon.
    pub(super) fn note(&self, name: &Name, look: impl FnOnce(&mut Search<'_, 'a>)) {
        self.note_word(&name.text, name.span, look);
    }

    pub(super) fn note_word(&self, word: &str, span: Span, look: impl FnOnce(&mut Search<'_, 'a>)) {
        let Some(recording) = &self.recording else {
            return;
        };
        if recording.borrow().cursor.is_some() {
            return self.offer(span, look);
        }
        let found = Search::run(self, Some(word), span, look).pop();
        let mentions = &mut recording.borrow_mut().mentions;
        mentions.extend(found.map(|known| (span, known)));
    }

    /// Adds choices for the name at `span`, which say nothing of what it means as it stands.
    pub(super) fn offer(&self, span: Span, look: impl FnOnce(&mut Search<'_, 'a>)) {
        if let Some(recording) = &self.recording
            && self.is_at_cursor(span)
        {
            let found = Search::run(self, None, span, look);
            let choices = &mut recording.borrow_mut().choices;
            choices.get_or_insert_default().extend(found);
        }
    }

    /// Of the functions with this name, a call means this one.
    pub(super) fn note_choice(&self, name: &Name, referent: Referent) {
        if let Some(recording) = self.recording.as_ref().filter(|_| self.is_indexing()) {
            let mentions = &mut recording.borrow_mut().mentions;
            // Only the mentions in its first argument can have come since.
            let is_later =
                |it: &&(Span, Known)| it.0.file == name.span.file && it.0.start >= name.span.start;
            let since = mentions.len() - mentions.iter().rev().take_while(is_later).count();
            mentions
                .extract_if(since.., |it| it.0 == name.span)
                .for_each(drop);
            let (text, signature) = (name.plain().to_owned(), String::new());
            mentions.push((
                name.span,
                Known {
                    name: text,
                    referent,
                    signature,
                },
            ));
        }
    }

    pub(super) fn is_at_cursor(&self, span: Span) -> bool {
        let cursor = self.recording.as_ref().and_then(|it| it.borrow().cursor);
        cursor.is_some_and(|it| {
            it == span
                || it.file == span.file
                    && it.end == span.end
                    && self.sources.slice(span).contains("::")
        })
    }

    /// Whether the meaning of every name is wanted.
    pub(super) fn is_indexing(&self) -> bool {
        (self.recording.as_ref()).is_some_and(|recording| recording.borrow().cursor.is_none())
    }
}

fn record(sources: &Sources, tree: &Tree, cursor: Option<Span>) -> Recording {
    let mut checker = Checker::new(sources);
    checker.recording = Some(RefCell::new(Recording {
        cursor,
        ..Recording::default()
    }));
    super::declarations::check(&mut checker, tree);
    checker.recording.unwrap_or_default().into_inner()
}
