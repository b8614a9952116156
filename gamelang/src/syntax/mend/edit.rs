//! Changes to a text, and the way back from a place in the changed text.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// Stands for an expression or a type that is not there. The checker's error about it is dropped.
pub(super) const HOLE: &str = "missing__";

/// One mistake: what to say about it, and how to put it right.
pub(super) struct Fix {
    pub error: Diagnostic,
    /// In order, and at least one.
    pub edits: Vec<Edit>,
    /// Something else may have been meant, so other errors on the same lines are not to be trusted.
    pub is_guess: bool,
}

#[derive(Clone)]
pub(super) struct Edit {
    pub range: Range<usize>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone)]
pub(super) enum Piece {
    New(String),
    Kept(Range<usize>),
}

/// Where each part of a changed text came from.
#[derive(Default)]
pub(super) struct Rewrite {
    stretches: Vec<Stretch>,
}

struct Stretch {
    start: usize,
    /// What it is a copy of, or else what it replaced.
    origin: Range<usize>,
    is_new: bool,
}

impl Fix {
    pub fn plain(error: Diagnostic, edits: impl Into<Vec<Edit>>) -> Self {
        Self {
            error,
            edits: edits.into(),
            is_guess: false,
        }
    }

    pub fn guess(error: Diagnostic, edit: Edit) -> Self {
        let mut fix = Self::plain(error, [edit]);
        fix.is_guess = true;
        fix
    }

    /// Puts the edits into the error. Those that only get the text past the parser, by a stand-in
    /// or by dropping what the author wrote, are no use to a tool.
    pub fn offer_to_tools(&mut self, text: &str) {
        let extent = self.extent();
        let (padded, _) = apply(text, extent.clone(), &self.edits);
        let bare = padded.trim_matches(' ');
        let is_stand_in = ["", "\"\""].contains(&bare) || bare.contains(HOLE) || bare.contains('§');
        if is_stand_in || self.error.fix.is_some() {
            return;
        }
        let hugs = |it: char| it.is_whitespace() || ")],:;.".contains(it);
        let is_apart_before = padded.starts_with(' ')
            && !bare.starts_with(hugs)
            && !text[..extent.start].ends_with(char::is_whitespace);
        let is_apart_after = padded.ends_with(' ')
            && !bare.ends_with(['.', '!'])
            && !text[extent.end..].starts_with(hugs);
        let space = |is_apart| if is_apart { " " } else { "" };
        self.error.fix = Some(crate::diagnostic::Fix {
            span: Span::new(self.error.span.file, extent),
            replacement: [space(is_apart_before), bare, space(is_apart_after)].concat(),
        });
    }

    pub fn extent(&self) -> Range<usize> {
        self.edits[0].range.start..self.edits[self.edits.len() - 1].range.end
    }
}

impl Edit {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        let pieces = vec![Piece::New(text.into())];
        Self { range, pieces }
    }

    pub fn insert(offset: u32, text: impl Into<String>) -> Self {
        Self::replace(offset as usize..offset as usize, text)
    }

    pub fn swap(first: Span, second: Span) -> Self {
        let space = || Piece::New(" ".into());
        let (left, right) = (Piece::Kept(second.range()), Piece::Kept(first.range()));
        Self {
            range: first.to(second).range(),
            pieces: vec![space(), left, space(), right, space()],
        }
    }
}

/// The part `within` of a text, with edits that lie in it in order.
pub(super) fn apply<'e>(
    text: &str,
    within: Range<usize>,
    edits: impl IntoIterator<Item = &'e Edit>,
) -> (String, Rewrite) {
    let (mut changed, mut stretches) = (String::new(), Vec::new());
    let mut push = |piece: &Piece, replaced: &Range<usize>| {
        let (part, origin) = match piece {
            Piece::New(part) => (part.as_str(), replaced.clone()),
            Piece::Kept(range) => (&text[range.clone()], range.clone()),
        };
        if !part.is_empty() {
            let is_new = matches!(piece, Piece::New(_));
            stretches.push(Stretch {
                start: changed.len(),
                origin,
                is_new,
            });
            changed.push_str(part);
        }
    };
    let mut offset = within.start;
    for edit in edits {
        push(&Piece::Kept(offset..edit.range.start), &edit.range);
        for piece in &edit.pieces {
            push(piece, &edit.range);
        }
        offset = edit.range.end;
    }
    push(&Piece::Kept(offset..within.end), &within);
    (changed, Rewrite { stretches })
}

impl Rewrite {
    /// Whether the span starts or ends in new text.
    pub fn wrote(&self, span: Span) -> bool {
        self.ends(span)
            .is_some_and(|(first, last)| first.is_new || last.is_new)
    }

    pub fn origin(&self, span: Span) -> Span {
        let Some((first, last)) = self.ends(span) else {
            return span.with(0, 0);
        };
        let place = |stretch: &Stretch, offset: u32, if_new: usize| match stretch.is_new {
            true => if_new as u32,
            false => (stretch.origin.start + offset as usize - stretch.start) as u32,
        };
        let start = place(first, span.start, first.origin.start);
        let end = place(last, span.end, last.origin.end);
        span.with(start.min(end), start.max(end))
    }

    fn ends(&self, span: Span) -> Option<(&Stretch, &Stretch)> {
        let at = |offset: u32| {
            let after = (self.stretches).partition_point(|it| it.start <= offset as usize);
            self.stretches.get(after.checked_sub(1)?)
        };
        at(span.start).zip(at(span.end.saturating_sub(1).max(span.start)))
    }
}
