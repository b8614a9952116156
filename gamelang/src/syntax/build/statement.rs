//! Blocks and statements.

use super::*;

impl Builder<'_> {
    pub(super) fn block(&mut self, node: &Node) -> Block {
        let mut statements = Vec::new();
        for child in node.children() {
            match child.rule() {
                Rule::statement => statements.push(self.statement(&child)),
                Rule::broken_statement => {
                    self.report_broken(&child, Rule::lone_statement);
                    statements.push(self.invalid_statement(&child));
                }
                _ => {}
            }
        }
        let span = node.span();
        Block { statements, span }
    }

    pub(super) fn statement(&mut self, node: &Node) -> Statement {
        if node.first().rule() == Rule::attribute {
            self.mark(node);
            return self.statement(&node.last());
        }
        // A function for each kind keeps the stack frames of this recursion small.
        let build: fn(&mut Self, &Node) -> StatementKind = match node.first().rule() {
            Rule::expression => Self::expression_or_assignment,
            Rule::keyword_let | Rule::keyword_var => Self::local,
            Rule::label | Rule::while_loop | Rule::for_loop => Self::repetition,
            Rule::keyword_break => {
                |builder, node| StatementKind::Break(builder.optional(node, Rule::name, Self::name))
            }
            Rule::keyword_continue => |builder, node| {
                StatementKind::Continue(builder.optional(node, Rule::name, Self::name))
            },
            Rule::keyword_return => |builder, node| StatementKind::Return(builder.operand_of(node)),
            Rule::keyword_add => |builder, node| StatementKind::Add {
                component: builder.construction(&node.get(Rule::construction)),
                to: builder.operand_of(node),
            },
            Rule::keyword_remove => |builder, node| StatementKind::Remove {
                component: builder.path(&node.get(Rule::path)),
                from: builder.operand_of(node),
            },
            Rule::keyword_despawn => {
                |builder, node| StatementKind::Despawn(builder.expression(&node.last()))
            }
            Rule::keyword_raise => |builder, node| StatementKind::Raise {
                event: builder.segment(&node.get(Rule::segment)),
                to: builder.operand_of(node).map(recipient),
            },
            Rule::keyword_goto => |builder, node| StatementKind::Goto {
                target: builder.state_path(&node.get(Rule::state_path)),
                entity: builder.operand_of(node),
            },
            Rule::keyword_assert => |builder, node| {
                builder.refuse_assert_macro(node.first().span());
                let mut operands = builder.each(node, Rule::expression, Self::expression);
                StatementKind::Assert {
                    condition: operands.remove(0),
                    message: operands.pop(),
                }
            },
            Rule::keyword_defer => {
                |builder, node| StatementKind::Defer(builder.block(&node.last()))
            }
            Rule::keyword_wait => |builder, node| match builder.operand_of(node) {
                Some(condition) => StatementKind::WaitUntil(condition),
                None => StatementKind::WaitFor(builder.duration(&node.last())),
            },
            Rule::transition => |builder, node| {
                StatementKind::Transition(Box::new(builder.transition(&node.first())))
            },
            rule => unreachable!("{rule:?} starts no statement"),
        };
        match self.complete(|builder| build(builder, node)) {
            Some(kind) => node.spanned(kind),
            None => self.invalid_statement(node),
        }
    }

    pub(super) fn invalid_statement(&self, node: &Node) -> Statement {
        let name = recover::declared_local(self.scan, node).map(|span| self.name_at(span));
        node.spanned(StatementKind::Invalid { name })
    }

    /// Rust's `assert!(a)` would silently assert the opposite.
    fn refuse_assert_macro(&mut self, keyword: Span) {
        if self.scan.text[keyword.range().end..].starts_with("!(") {
            let span = keyword.with(keyword.start, keyword.end + 1);
            let help = "write `assert condition`, or `assert !(condition)` for its opposite";
            (self.report).error(Code::UNEXPECTED_TEXT, span, "GameLang has no macros", help);
        }
    }

    pub(super) fn operand_of(&mut self, statement: &Node) -> Option<Expression> {
        self.optional(statement, Rule::expression, Self::expression)
    }

    fn expression_or_assignment(&mut self, node: &Node) -> StatementKind {
        let first = self.expression(&node.first());
        let Some(assignment) = node.find(Rule::assignment) else {
            return StatementKind::Expression(first);
        };
        let symbol = self.text(assignment.span()).trim_end_matches('=');
        let operator = BinaryOperator::from_symbol(symbol);
        StatementKind::Assign {
            place: first,
            operator,
            value: self.expression(&node.last()),
        }
    }

    fn local(&mut self, node: &Node) -> StatementKind {
        StatementKind::Let {
            mutable: node.has(Rule::keyword_var),
            binder: self.binders(node).remove(0),
            ty: self.optional(node, Rule::type_name, Self::type_name),
            value: self.first_value(node),
        }
    }

    pub(super) fn binders(&mut self, node: &Node) -> Vec<Binder> {
        let binder = |child: Node| match child.rule() {
            Rule::local_name => Some(Binder::Name(self.name(&child))),
            Rule::binder_list => Some(Binder::Tuple(child.spanned(self.binders(&child)))),
            _ => None,
        };
        node.children().filter_map(binder).collect()
    }

    /// What follows the `=` of a `let` or a `var`.
    fn first_value(&mut self, node: &Node) -> Expression {
        let value = self.expression(&node.get(Rule::expression));
        let Some(otherwise) = self.optional(node, Rule::block, Self::block) else {
            return value;
        };
        let (span, value) = (value.span.to(otherwise.span), Box::new(value));
        let kind = ExpressionKind::OrElse { value, otherwise };
        Expression { kind, span }
    }

    fn repetition(&mut self, node: &Node) -> StatementKind {
        let label = node.find(Rule::label).map(|it| self.name(&it.first()));
        let node = node.last();
        if node.rule() == Rule::while_loop {
            let round = Box::new(self.branch(&node));
            return StatementKind::While { label, round };
        }
        let head = Box::new(self.for_loop(&node));
        StatementKind::For { label, head }
    }

    fn for_loop(&mut self, node: &Node) -> For {
        let mut names = self.binders(node);
        let element = names.remove(names.len() - 1);
        let mut operands = self.each(node, Rule::expression, Self::expression);
        let iterable = match (operands.pop(), node.find(Rule::range)) {
            (Some(end), Some(range)) => Iterable::Range {
                start: operands.remove(0),
                end,
                inclusive: self.text(range.span()) == "..=",
            },
            (Some(collection), None) => Iterable::Value(collection),
            (None, _) => Iterable::Time(self.duration(&node.get(Rule::duration))),
        };
        For {
            key: names.pop(),
            mutable: node.has(Rule::keyword_mut),
            element,
            iterable,
            body: self.block(&node.last()),
        }
    }

    pub(super) fn components(&mut self, node: &Node) -> Vec<Construction> {
        self.items(node, Rule::construction, Self::construction)
    }

    fn construction(&mut self, node: &Node) -> Construction {
        let mut path = self.state_path(&node.first());
        if let Some(braces) = node.find(Rule::bindings)
            && let Some(last) = path.segments.last_mut()
        {
            let named = self.bindings(&braces).into_iter().map(|binding| Argument {
                name: Some(binding.name),
                value: binding.value,
                span: binding.span,
            });
            last.arguments.get_or_insert_default().extend(named);
            last.span = last.span.to(braces.span());
            path.span = node.span();
        }
        path
    }
}

fn recipient(expression: Expression) -> Recipient {
    match &expression.kind {
        ExpressionKind::Name(name) if name.text == "all" => Recipient::All,
        _ => Recipient::Entity(expression),
    }
}
