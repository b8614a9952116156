//! The expressions that operators work on.

use super::*;
use crate::syntax::scan::Token;

/// How many branches of an `if` count as one level of an expression's depth.
const BRANCHES_IN_A_LEVEL: usize = 8;

impl Builder<'_> {
    pub(super) fn primary(&mut self, node: &Node) -> Expression {
        let kind = match node.rule() {
            Rule::name => ExpressionKind::Name(self.name(node)),
            Rule::primary => ExpressionKind::Instance {
                name: self.name_in(node),
                types: self.each(node, Rule::type_name, Self::type_name),
            },
            Rule::number => self.number(node.span()),
            Rule::string => self.string(node),
            Rule::parenthesized if node.all(Rule::expression).nth(1).is_some() => {
                ExpressionKind::Tuple(self.each(node, Rule::expression, Self::expression))
            }
            Rule::parenthesized => {
                ExpressionKind::Parenthesized(Box::new(self.expression(&node.first())))
            }
            Rule::collection => self.collection(node),
            Rule::conditional => self.conditional(node),
            Rule::selection => self.selection(node),
            Rule::spawn => self
                .complete(|builder| builder.spawn(node))
                .unwrap_or(ExpressionKind::Invalid),
            Rule::scripted => self.scripted(node),
            Rule::keyword_true => ExpressionKind::Boolean(true),
            Rule::keyword_false => ExpressionKind::Boolean(false),
            Rule::keyword_null => ExpressionKind::Null,
            Rule::keyword_self => ExpressionKind::SelfEntity,
            rule => unreachable!("{rule:?} is no expression"),
        };
        node.spanned(kind)
    }

    pub(super) fn arguments(&mut self, node: &Node) -> Vec<Argument> {
        self.each(node, Rule::argument, |builder, node| {
            let last = node.last();
            let value = match last.rule() {
                Rule::lambda => builder.rule(&last),
                _ => builder.expression(&last),
            };
            Argument {
                name: builder.optional(node, Rule::name, Self::name),
                value,
                span: node.span(),
            }
        })
    }

    fn rule(&mut self, node: &Node) -> Expression {
        let outer = std::mem::take(&mut self.depth);
        let body = Box::new(match node.find(Rule::block) {
            Some(block) => block.spanned(ExpressionKind::Block(self.block(&block))),
            None => self.expression(&node.last()),
        });
        self.depth = outer.max(self.depth + 1);
        let parameters = self.each(node, Rule::local_name, Self::name);
        node.spanned(ExpressionKind::Rule { parameters, body })
    }

    fn collection(&mut self, node: &Node) -> ExpressionKind {
        let elements = self.each(node, Rule::expression, Self::expression);
        let is_map = node.has(Rule::colon);
        if !is_map && !node.has(Rule::semicolon) {
            node.all(Rule::expression)
                .for_each(|element| self.refuse_loose_sign(&element));
            return ExpressionKind::List(elements);
        }
        let mut elements = elements.into_iter();
        let mut pairs = std::iter::from_fn(|| elements.next().zip(elements.next()));
        if is_map {
            return ExpressionKind::Map(pairs.collect());
        }
        let pair = (pairs.next()).expect("a semicolon stands between two expressions");
        let (value, count) = (Box::new(pair.0), Box::new(pair.1));
        ExpressionKind::Repeat { value, count }
    }

    /// After a forgotten comma, a row that starts with `-1` would be subtracted from the row above.
    fn refuse_loose_sign(&mut self, element: &Node) {
        let mut before = element.span();
        for child in element.children() {
            let is_loose = |first: &Token| first.starts_line && first.is_sign(self.scan.text);
            let span = child.span();
            if child.rule() == Rule::infix
                && (self.scan.tokens_from(span.start).first()).is_some_and(is_loose)
            {
                let message = "this `-` may start an element, or subtract from the one before";
                let help =
                    "end the line before with `,`; or to subtract, put a space after the `-`";
                let error = Diagnostic::new(Code::LOOSE_LINE, span, message);
                self.report.push(error.help(help).fix_after(before, ","));
            }
            before = span;
        }
    }

    pub(super) fn branch(&mut self, node: &Node) -> Branch {
        Branch {
            binding: self.binders(node).pop(),
            condition: self.expression(&node.get(Rule::expression)),
            body: self.block(&node.last()),
        }
    }

    fn conditional(&mut self, node: &Node) -> ExpressionKind {
        let branches = self.each(node, Rule::branch, Self::branch);
        let otherwise = self.optional(node, Rule::block, Self::block);
        // In Rust each branch stands inside the one before it, and an `if let` does so in the core too.
        let bindings = branches.iter().filter(|branch| branch.binding.is_some());
        self.depth += bindings.count().saturating_sub(1) + branches.len() / BRANCHES_IN_A_LEVEL;
        ExpressionKind::If {
            branches,
            otherwise,
        }
    }

    fn selection(&mut self, node: &Node) -> ExpressionKind {
        let value = Box::new(self.expression(&node.get(Rule::expression)));
        let mut arms = Vec::new();
        for child in node.children() {
            match child.rule() {
                Rule::arm => arms.push(self.arm(&child)),
                Rule::broken_item => arms.push(self.broken_arm(&child)),
                _ => {}
            }
        }
        ExpressionKind::Match { value, arms }
    }

    fn arm(&mut self, node: &Node) -> Arm {
        let last = node.last();
        let body = match last.rule() {
            Rule::block => self.block(&last),
            _ => alone(self.statement(&last), &last),
        };
        Arm {
            pattern: self.pattern(&node.first()),
            guard: self.optional(node, Rule::expression, Self::expression),
            body,
        }
    }

    fn broken_arm(&mut self, node: &Node) -> Arm {
        self.report_broken(node, Rule::lone_arm);
        Arm {
            pattern: node.spanned(PatternKind::Invalid),
            guard: None,
            body: alone(self.invalid_statement(node), node),
        }
    }

    fn scripted(&mut self, node: &Node) -> ExpressionKind {
        let last = node.last();
        match node.first().rule() {
            Rule::keyword_race => ExpressionKind::Race(self.block(&last)),
            Rule::keyword_together => ExpressionKind::Together(self.block(&last)),
            Rule::keyword_do => ExpressionKind::Block(self.block(&last)),
            Rule::keyword_hurry => ExpressionKind::Hurry {
                condition: Box::new(self.expression(&node.get(Rule::expression))),
                body: self.block(&last),
            },
            Rule::keyword_wait => ExpressionKind::Hear {
                event: self.name_in(node),
                guard: self.operand_of(node).map(Box::new),
            },
            _ => ExpressionKind::Start {
                call: Box::new(self.expression(&node.get(Rule::operand))),
                owner: self.operand_of(node).map(Box::new),
            },
        }
    }

    fn spawn(&mut self, node: &Node) -> ExpressionKind {
        ExpressionKind::Spawn {
            archetype: (self.optional(node, Rule::segment, Self::segment)).map(Box::new),
            components: self.list(node, Rule::components, Self::components),
        }
    }
}

/// The body of an arm without braces.
fn alone(statement: Statement, node: &Node) -> Block {
    let (statements, span) = (vec![statement], node.span());
    Block { statements, span }
}
