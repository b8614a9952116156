//! Makes the syntax tree from the grammar's matches.

mod declaration;
mod expression;
mod input;
mod literal;
mod machine;
mod operator;
mod pattern;
mod statement;
mod string;
mod system;

use unicode_normalization::UnicodeNormalization;

use super::grammar::{self, Node, Rule};
use super::recover;
use super::report::Report;
use super::scan::Scan;
use super::tree::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Request, Span};

pub(super) fn declarations(
    scan: &Scan,
    report: &mut Report,
    marked: &mut Vec<Marked>,
) -> Vec<Declaration> {
    let whole = report.span(0, scan.text.len());
    let Ok(nodes) = grammar::parse(Rule::file, &scan.outline, whole) else {
        // The grammar can skip anything whose brackets balance, so pest's stack guard has stopped it.
        let message = "this file is nested too deeply for the stack that is left to read it";
        let start = whole.prefix(0);
        report.push(Diagnostic::new(Code::NESTED_TOO_DEEPLY, start, message));
        return Vec::new();
    };
    Builder {
        scan,
        report,
        marked,
        incomplete: false,
        depth: 0,
    }
    .declarations(nodes.into_iter())
}

struct Builder<'a> {
    scan: &'a Scan<'a>,
    report: &'a mut Report,
    marked: &'a mut Vec<Marked>,
    /// A list has lost an item for which the tree has no `Invalid` node. The declaration or
    /// expression around it becomes one instead.
    incomplete: bool,
    /// The depth of the deepest expression made since the enclosing one was begun.
    depth: usize,
}

/// Makes a node of the tree from a match.
type Build<'a, T> = fn(&mut Builder<'a>, &Node) -> T;

/// The rule that reads one item of a list by itself, to find the error in it.
fn lone(item: Rule) -> Rule {
    match item {
        Rule::field => Rule::lone_field,
        Rule::variant => Rule::lone_variant,
        Rule::binding => Rule::lone_binding,
        Rule::extern_member => Rule::lone_extern_member,
        Rule::context_item => Rule::lone_context_item,
        Rule::construction => Rule::lone_construction,
        rule => unreachable!("{rule:?} is no item of a list"),
    }
}

impl<'a> Builder<'a> {
    /// Builds the children that match `rule`, and reports those that were skipped.
    fn items<T>(&mut self, list: &Node, rule: Rule, build: Build<'a, T>) -> Vec<T> {
        let mut items = Vec::new();
        for child in list.children() {
            if child.rule() == rule {
                items.push(build(self, &child));
            } else if child.rule() == Rule::broken_item {
                self.report_broken(&child, lone(rule));
                self.incomplete = true;
            }
        }
        items
    }

    /// Builds the children that match `rule`.
    fn each<T>(&mut self, node: &Node, rule: Rule, build: Build<'a, T>) -> Vec<T> {
        node.all(rule).map(|child| build(self, &child)).collect()
    }

    /// Builds the child that matches `rule`, if there is one.
    fn optional<T>(&mut self, node: &Node, rule: Rule, build: Build<'a, T>) -> Option<T> {
        node.find(rule).map(|child| build(self, &child))
    }

    /// Builds the child that matches `rule`, which is a list. Without one, the list is empty.
    fn list<T>(&mut self, node: &Node, rule: Rule, build: Build<'a, Vec<T>>) -> Vec<T> {
        self.optional(node, rule, build).unwrap_or_default()
    }

    /// Gives `None` if a list lost an item on the way.
    fn complete<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outer = std::mem::take(&mut self.incomplete);
        let built = build(self);
        (!std::mem::replace(&mut self.incomplete, outer)).then_some(built)
    }

    fn report_broken(&mut self, item: &Node, lone: Rule) {
        if self.report.is_full() {
            return;
        }
        let Some(skipped) = recover::explain(self.scan, item, lone) else {
            return;
        };
        let place = skipped.error.span;
        self.report.push_skipped(skipped);
        // A mistake in a head does not hide those in the body.
        if let Some(rule) = recover::body_rule(self.scan, item)
            && let Some(body) = item.all(Rule::skipped_braces).next_back()
            && body.span().start >= place.start
            && let Ok(nodes) = grammar::parse(rule, &self.scan.outline, body.span())
        {
            match rule {
                Rule::block => drop(self.block(&nodes[0])),
                _ => drop(self.members(&nodes[0])),
            }
        }
    }

    fn header(&mut self, node: &Node) -> Header {
        let attributes = self.each(node, Rule::attribute, Self::attribute);
        let first_word = node.children().find(|it| it.rule() != Rule::attribute);
        let end = first_word.unwrap_or_else(|| node.clone()).span().start;
        let before = &self.scan.outline[..node.span().start as usize];
        let start = before.trim_ascii_end().len() as u32;
        let comments = &self.scan.comments;
        let docs = comments[comments.partition_point(|comment| comment.span.start < start)..]
            .iter()
            .take_while(|comment| comment.span.start < end)
            .filter(|comment| comment.kind == CommentKind::Doc)
            .map(|comment| &self.text(comment.span)["///".len()..])
            .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned())
            .collect();
        let public = node.find(Rule::keyword_pub).map(|it| it.span());
        Header {
            docs,
            attributes,
            public,
        }
    }

    /// Notes the attributes before a statement or a member.
    fn mark(&mut self, node: &Node) {
        let extent = node.span();
        for attribute in self.each(node, Rule::attribute, Self::attribute) {
            self.marked.push(Marked { attribute, extent });
        }
    }

    fn attribute(&mut self, node: &Node) -> Attribute {
        Attribute {
            name: self.name_in(node),
            arguments: self.each(node, Rule::expression, Self::expression),
            span: node.span(),
        }
    }

    fn type_name(&mut self, node: &Node) -> Type {
        let (first, mark) = (node.first(), node.all(Rule::question_mark).next_back());
        let result = node
            .find(Rule::rule_result)
            .map(|it| self.type_name(&it.last()));
        let end = node.find(Rule::close_bracket).unwrap_or(first.clone());
        let span = first.span().to(end.span());
        let mut types = match first.rule() {
            Rule::type_list => self.each(&first, Rule::type_name, Self::type_name),
            _ => {
                let arguments = self.each(node, Rule::type_name, Self::type_name);
                let path = self.path(&first);
                let kind = TypeKind::Named { path, arguments };
                vec![Type { kind, span }]
            }
        };
        // Only directly before `=>` is a list a rule's parameters.
        if types.len() != 1 && (mark.is_some() || result.is_none()) {
            let kind = TypeKind::Tuple(types);
            types = vec![Type { kind, span }];
        }
        if let Some(mark) = mark {
            let (kind, span) = (
                TypeKind::Optional(Box::new(types.remove(0))),
                span.to(mark.span()),
            );
            types.push(Type { kind, span });
        }
        match result {
            Some(result) => node.spanned(TypeKind::Rule {
                parameters: types,
                result: Box::new(result),
            }),
            None => types.remove(0),
        }
    }

    fn duration(&mut self, node: &Node) -> Duration {
        let unit = match node.last().rule() {
            Rule::keyword_ticks => TimeUnit::Ticks,
            _ => TimeUnit::Seconds,
        };
        Duration {
            amount: self.expression(&node.first()),
            unit,
            span: node.span(),
        }
    }

    fn state_set(&mut self, node: &Node) -> StateSet {
        let mut branches = self.each(node, Rule::path, Self::path);
        StateSet {
            prefix: branches.remove(0),
            branches,
            span: node.span(),
        }
    }

    fn path(&mut self, node: &Node) -> Path {
        Path {
            segments: self.each(node, Rule::name, Self::name),
            span: node.span(),
        }
    }

    /// The node's first child that is a name.
    fn name_in(&self, node: &Node) -> Name {
        self.name_at(node.get(Rule::name).span())
    }

    fn name(&mut self, node: &Node) -> Name {
        self.name_at(node.span())
    }

    fn name_at(&self, span: Span) -> Name {
        let text = match self.text(span) {
            text if text.contains(':') => {
                let tokens = self.scan.tokens_in(span).iter();
                tokens.flat_map(|it| self.text(it.span).nfc()).collect()
            }
            text if text.is_ascii() => text.to_owned(),
            text => text.nfc().collect(),
        };
        Name { text, span }
    }

    fn text(&self, span: Span) -> &'a str {
        &self.scan.text[span.range()]
    }
}

/// The items of a list that holds two kinds.
fn separate<A, B>(items: Vec<(Option<A>, Option<B>)>) -> (Vec<A>, Vec<B>) {
    let (first, second): (Vec<_>, Vec<_>) = items.into_iter().unzip();
    let first = first.into_iter().flatten().collect();
    (first, second.into_iter().flatten().collect())
}
