//! A file without syntax errors as a row of tokens, each with the part that the grammar gives it.
//! Unlike the tree, it keeps every bracket and comma.

use super::grammar::{self, Node, Rule};
use super::report::Report;
use super::scan::{self, Scan};
use super::tree::Comment;
use crate::source::{FileId, Span};

pub(crate) struct Concrete<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub comments: Vec<Comment>,
    /// What the grammar made of the tokens, outermost first. Spacing leaves no trace in it.
    pub structure: Vec<Match>,
}

/// A number is one token, and so is a string with all that it holds.
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
    pub role: Role,
    /// Whether a declaration, statement, field or other item between braces starts here.
    /// What follows an attribute starts anew.
    pub starts_item: bool,
}

/// What a token's text does not tell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Plain,
    /// The `-` or `!` before an operand.
    Prefix,
    /// The `!` after an operand, or the `?` after a type.
    Postfix,
    /// A `(` or `[` that is no part of the word before it: it starts a value, or is an aside as in
    /// `Health (hp)` and `event back (Menu)`.
    Detached,
    /// A `{` or an `else`, with the index of the first token of what it is a part of.
    PartOf(usize),
    /// A brace of `Menu.{Main, Options}`.
    StateBrace,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Match {
    rule: Rule,
    /// The index of the match around this one.
    parent: Option<usize>,
    pub first_token: usize,
}

impl<'a> Concrete<'a> {
    /// The grammar skips what it cannot read, so this finds only some syntax errors.
    pub fn read(text: &'a str) -> Option<Self> {
        let mut report = Report::new(FileId::default());
        let scan = scan::scan(text, &mut report);
        let nodes = grammar::parse(Rule::file, &scan.outline, report.span(0, text.len())).ok()?;
        if !report.errors().is_empty() {
            return None;
        }
        let mut found = Vec::new();
        for node in &nodes {
            flatten(node, None, &mut found);
        }
        let mut file = Self {
            text,
            tokens: tokens(&scan, &found),
            comments: scan.comments,
            structure: Vec::with_capacity(found.len()),
        };
        for (rule, parent, span) in found {
            file.add(rule, parent, span);
        }
        Some(file)
    }

    /// Notes a match, and what it says about its tokens.
    fn add(&mut self, rule: Rule, parent: Option<usize>, span: Span) {
        let first_token = self.token_from(span.start);
        let around = parent.map(|parent| self.structure[parent]);
        self.structure.push(Match {
            rule,
            parent,
            first_token,
        });
        let item = match (rule, around.map(|it| it.rule)) {
            (Rule::attribute | Rule::label, _) => Some(self.token_from(span.end)),
            (Rule::statement, Some(Rule::arm)) => None,
            (Rule::construction, Some(Rule::components))
            | (Rule::declaration | Rule::statement | Rule::arm | Rule::member, _)
            | (Rule::field | Rule::variant | Rule::binding, _)
            | (Rule::context_item | Rule::extern_member, _) => Some(first_token),
            (Rule::path, Some(Rule::state_set)) => {
                Some(first_token).filter(|&it| Some(it) != around.map(|set| set.first_token))
            }
            _ => None,
        };
        if let Some(token) = item.and_then(|item| self.tokens.get_mut(item)) {
            token.starts_item = true;
        }
        if let (Rule::local_name, Some(Rule::component_parameter))
        | (Rule::path, Some(Rule::member)) = (rule, around.map(|it| it.rule))
        {
            self.tokens[first_token - 1].role = Role::Detached;
        }
        if let Some(role) = around.and_then(|around| self.role(rule, around, first_token)) {
            self.tokens[first_token].role = role;
        }
    }

    fn role(&self, rule: Rule, around: Match, token: usize) -> Option<Role> {
        Some(match rule {
            Rule::negate | Rule::not => Role::Prefix,
            Rule::unwrap | Rule::question_mark => Role::Postfix,
            Rule::parenthesized | Rule::collection | Rule::input_binding => Role::Detached,
            Rule::type_list | Rule::lambda | Rule::binder_list | Rule::part_patterns => {
                Role::Detached
            }
            Rule::open_brace | Rule::close_brace if around.rule == Rule::state_set => {
                Role::StateBrace
            }
            Rule::keyword_else => Role::PartOf(around.first_token),
            Rule::open_brace if self.tokens[token - 1].text == "else" => Role::PartOf(token - 1),
            // A `match` has its braces itself. A function has a block, which starts with them.
            Rule::open_brace if around.first_token < token => Role::PartOf(around.first_token),
            Rule::open_brace => Role::PartOf(self.structure[around.parent?].first_token),
            _ => return None,
        })
    }

    fn token_from(&self, offset: u32) -> usize {
        (self.tokens).partition_point(|token| token.span.start < offset)
    }
}

/// A rule, the index of its parent, and its place.
type Found = (Rule, Option<usize>, Span);

fn flatten(node: &Node, parent: Option<usize>, found: &mut Vec<Found>) {
    let index = found.len();
    found.push((node.rule(), parent, node.span()));
    if !is_one_token(node.rule()) {
        for child in node.children() {
            flatten(&child, Some(index), found);
        }
    }
}

/// The scanner cuts these elsewhere: `1.5` into three, and the `??` of `Int??` not at all.
fn is_one_token(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::string | Rule::plain_string | Rule::number | Rule::question_mark
    )
}

fn tokens<'a>(scan: &Scan<'a>, found: &[Found]) -> Vec<Token<'a>> {
    let wholes = found.iter().filter(|(rule, ..)| is_one_token(*rule));
    let mut spans = Vec::from_iter(wholes.map(|&(.., span)| span));
    spans.extend(scan.tokens.iter().map(|token| token.span));
    // The sort is stable, so a whole comes before its pieces.
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|piece, whole| piece.start < whole.end);
    let token = |span: Span| Token {
        text: &scan.text[span.range()],
        span,
        role: Role::Plain,
        starts_item: false,
    };
    spans.into_iter().map(token).collect()
}
