//! The generated parser, and a view of what it gives.

use std::sync::LazyLock;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use super::tree::Spanned;
use crate::source::Span;

#[derive(pest_derive::Parser)]
#[grammar = "syntax/grammar.pest"]
struct Grammar;

const REQUIRED: &str = "the grammar requires this child";

/// A match of a named rule.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pair: Pair<'a, Rule>,
    /// The stretch of the file that was parsed.
    within: Span,
}

/// The furthest place that the parser reached, and the rules that it tried there.
pub(super) struct Failure {
    pub offset: u32,
    pub expected: Vec<Rule>,
}

/// Parses the part of an outline that `within` covers.
pub(super) fn parse(rule: Rule, outline: &str, within: Span) -> Result<Vec<Node<'_>>, Failure> {
    match Grammar::parse(rule, &outline[within.range()]) {
        Ok(pairs) => Ok(pairs.map(|pair| Node { pair, within }).collect()),
        Err(error) => {
            let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
            let expected = match error.variant {
                ErrorVariant::ParsingError { positives, .. } => positives,
                ErrorVariant::CustomError { .. } => Vec::new(),
            };
            let offset = within.start + offset as u32;
            Err(Failure { offset, expected })
        }
    }
}

/// The word that a rule matches, if it is a keyword's.
pub(super) fn keyword(rule: Rule) -> Option<String> {
    Some(format!("{rule:?}").strip_prefix("keyword_")?.to_owned())
}

pub(super) fn keywords() -> &'static [String] {
    static ALL: LazyLock<Vec<String>> =
        LazyLock::new(|| Vec::from_iter(Rule::all_rules().iter().filter_map(|it| keyword(*it))));
    &ALL
}

pub(super) fn is_keyword(word: &str) -> bool {
    keywords().iter().any(|it| it == word)
}

impl<'a> Node<'a> {
    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    /// Without the blanks that pest keeps after an optional part that is absent.
    pub fn span(&self) -> Span {
        let start = self.within.start + self.pair.as_span().start() as u32;
        let end = start + self.pair.as_str().trim_ascii_end().len() as u32;
        self.within.with(start, end)
    }

    /// A node of the tree at this place.
    pub fn spanned<Kind>(&self, kind: Kind) -> Spanned<Kind> {
        let span = self.span();
        Spanned { kind, span }
    }

    pub fn children(&self) -> impl DoubleEndedIterator<Item = Node<'a>> + use<'a> {
        let within = self.within;
        (self.pair.clone().into_inner()).map(move |pair| Node { pair, within })
    }

    /// The children that match a rule.
    pub fn all(&self, rule: Rule) -> impl DoubleEndedIterator<Item = Node<'a>> + use<'a> {
        self.children().filter(move |child| child.rule() == rule)
    }

    pub fn find(&self, rule: Rule) -> Option<Node<'a>> {
        self.all(rule).next()
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.find(rule).is_some()
    }

    /// A child that the grammar requires.
    pub fn get(&self, rule: Rule) -> Node<'a> {
        self.find(rule).expect(REQUIRED)
    }

    pub fn first(&self) -> Node<'a> {
        self.children().next().expect(REQUIRED)
    }

    pub fn last(&self) -> Node<'a> {
        self.children().next_back().expect(REQUIRED)
    }
}
