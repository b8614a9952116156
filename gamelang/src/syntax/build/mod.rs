//! Makes the syntax tree from the grammar's matches.

mod declaration;
mod expression;
mod input;
mod literal;
mod machine;
mod operator;
mod pattern;
mod statement;
mod system;

use unicode_normalization::UnicodeNormalization;

use super::grammar::{self, Node, Rule};
use super::recover;
use super::report::Report;
use super::scan::Scan;
use super::tree::{
    Attribute, CommentKind, Declaration, Duration, Header, Marked, Name, Path, StateSet, TimeUnit,
    Type, TypeKind,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

pub(super) fn declarations(
    scan: &Scan,
    report: &mut Report,
    marked: &mut Vec<Marked>,
) -> Vec<Declaration> {
    let whole = report.span(0, scan.text.len());
    let Ok(nodes) = grammar::parse(Rule::file, &scan.outline, whole) else {
        // The grammar can skip anything whose brackets balance, so pest's stack guard has stopped it.
        let message = "this file is nested too deeply for the stack that is left to read it";
        report.push(Diagnostic::new(
            Code::NESTED_TOO_DEEPLY,
            report.span(0, 0),
            message,
        ));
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

impl<'a> Builder<'a> {
    /// Builds the children that match `rule`, and reports those that were skipped.
    fn items<T>(
        &mut self,
        list: &Node,
        rule: Rule,
        lone: Rule,
        build: fn(&mut Self, &Node) -> T,
    ) -> Vec<T> {
        let mut items = Vec::new();
        for child in list.children() {
            if child.rule() == rule {
                items.push(build(self, &child));
            } else if child.rule() == Rule::broken_item {
                self.report_broken(&child, lone);
                self.incomplete = true;
            }
        }
        items
    }

    /// Builds the children that match `rule`.
    fn each<T>(&mut self, node: &Node, rule: Rule, build: fn(&mut Self, &Node) -> T) -> Vec<T> {
        node.all(rule).map(|child| build(self, &child)).collect()
    }

    /// Builds the child that matches `rule`, if there is one.
    fn optional<T>(
        &mut self,
        node: &Node,
        rule: Rule,
        build: fn(&mut Self, &Node) -> T,
    ) -> Option<T> {
        node.find(rule).map(|child| build(self, &child))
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
        let Some(stumble) = recover::explain(self.scan, item, lone) else {
            return;
        };
        let place = stumble.error.span;
        self.report.push_stumble(stumble);
        // A mistake in a head does not hide those in the body.
        if let Some(rule) = recover::body_rule(self.scan, item)
            && let Some(body) = item
                .all(Rule::skipped_braces)
                .next_back()
                .map(|body| body.span())
            && body.start >= place.start
            && let Ok(nodes) = grammar::parse(rule, &self.scan.outline, body)
        {
            match rule {
                Rule::block => drop(self.block(&nodes[0])),
                _ => drop(self.members(&nodes[0])),
            }
        }
    }

    fn header(&mut self, node: &Node) -> Header {
        let attributes = self.each(node, Rule::attribute, Self::attribute);
        let first_word = node
            .children()
            .find(|child| child.rule() != Rule::attribute);
        let end = first_word.unwrap_or_else(|| node.clone()).span().start;
        let start = self.scan.outline[..node.span().start as usize]
            .trim_ascii_end()
            .len() as u32;
        let comments = &self.scan.comments;
        let docs = comments[comments.partition_point(|comment| comment.span.start < start)..]
            .iter()
            .take_while(|comment| comment.span.start < end)
            .filter(|comment| comment.kind == CommentKind::Doc)
            .map(|comment| &self.text(comment.span)["///".len()..])
            .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned())
            .collect();
        Header { docs, attributes }
    }

    /// Notes the attributes before a statement or a member.
    fn mark(&mut self, node: &Node) {
        let extent = node.span();
        for attribute in self.each(node, Rule::attribute, Self::attribute) {
            self.marked.push(Marked { attribute, extent });
        }
    }

    fn attribute(&mut self, node: &Node) -> Attribute {
        let arguments = self.each(node, Rule::expression, Self::expression);
        Attribute {
            name: self.name_in(node),
            arguments,
            span: node.span(),
        }
    }

    fn type_name(&mut self, node: &Node) -> Type {
        let path = self.path(&node.get(Rule::path));
        let arguments = self.each(node, Rule::type_name, Self::type_name);
        let end = node
            .find(Rule::close_bracket)
            .map_or(path.span, |bracket| bracket.span());
        let named = Type {
            span: path.span.to(end),
            kind: TypeKind::Named { path, arguments },
        };
        if node.has(Rule::question_mark) {
            Type {
                kind: TypeKind::Optional(Box::new(named)),
                span: node.span(),
            }
        } else {
            named
        }
    }

    fn duration(&mut self, node: &Node) -> Duration {
        let unit = if node.has(Rule::keyword_ticks) {
            TimeUnit::Ticks
        } else {
            TimeUnit::Seconds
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
        let text = self.text(span);
        Name {
            text: if text.is_ascii() {
                text.to_owned()
            } else {
                text.nfc().collect()
            },
            span,
        }
    }

    fn text(&self, span: Span) -> &'a str {
        &self.scan.text[span.range()]
    }
}
