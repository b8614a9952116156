//! Walks over code, in the order of evaluation. A visitor overrides the nodes that it cares about,
//! and calls the `walk_` function of the same name to go on inside them.

use super::{
    Argument, Attachment, Block, Call, Expr, ExprKind, LocalId, Pattern, Piece, Place, Root,
    Statement, StatementKind, Step, Target, Transition, Walk,
};

/// What is done with a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Read,
    /// Only asked whether it exists.
    Test,
    /// Assigned, changed by a method, or passed as `mut`.
    Write,
}

macro_rules! visitor {
    ($module:ident, $visitor:ident $(, $mutable:tt)?) => {
        pub use $module::$visitor;

        pub mod $module {
            use super::*;

            pub trait $visitor: Sized {
                fn block(&mut self, block: &$($mutable)? Block) {
                    walk_block(self, block);
                }

                fn statement(&mut self, statement: &$($mutable)? Statement) {
                    walk_statement(self, statement);
                }

                fn expr(&mut self, expr: &$($mutable)? Expr) {
                    walk_expr(self, expr);
                }

                fn place(&mut self, place: &$($mutable)? Place, usage: Usage) {
                    walk_place(self, place, usage);
                }

                fn call(&mut self, call: &$($mutable)? Call) {
                    walk_call(self, call);
                }

                /// Every mention of a local, its declaration included.
                fn local(&mut self, _local: &$($mutable)? LocalId) {}
            }

            pub fn walk_block(visitor: &mut impl $visitor, block: &$($mutable)? Block) {
                for statement in &$($mutable)? block.statements {
                    visitor.statement(statement);
                }
                if let Some(value) = &$($mutable)? block.value {
                    visitor.expr(value);
                }
            }

            pub fn walk_statement(visitor: &mut impl $visitor, statement: &$($mutable)? Statement) {
                match &$($mutable)? statement.kind {
                    StatementKind::Let { local, value } => {
                        visitor.expr(value);
                        visitor.local(local);
                    }
                    StatementKind::Assign { place, value, .. } => {
                        visitor.place(place, Usage::Write);
                        visitor.expr(value);
                    }
                    StatementKind::Evaluate(value)
                    | StatementKind::Return(Some(value))
                    | StatementKind::Fail(_, value)
                    | StatementKind::Trace(_, value)
                    | StatementKind::Install { value, .. }
                    | StatementKind::Despawn { entity: value, .. }
                    | StatementKind::Remove { entity: value, .. }
                    | StatementKind::Detach { entity: value, .. } => visitor.expr(value),
                    StatementKind::While { condition, body } => {
                        visitor.expr(condition);
                        visitor.block(body);
                    }
                    StatementKind::For { walk, body } => {
                        loop_head(visitor, walk);
                        visitor.block(body);
                    }
                    StatementKind::Raise { value: first, target: second, .. }
                    | StatementKind::Assert { condition: first, message: second, .. } => {
                        visitor.expr(first);
                        if let Some(second) = second {
                            visitor.expr(second);
                        }
                    }
                    StatementKind::Add { value, entity, .. } => {
                        visitor.expr(value);
                        visitor.expr(entity);
                    }
                    StatementKind::Spend(spend) => {
                        if let Some([start, end]) = &$($mutable)? spend.rounds {
                            visitor.expr(start);
                            visitor.expr(end);
                        }
                        visitor.expr(&$($mutable)? spend.amount);
                    }
                    StatementKind::Defer { call, .. } | StatementKind::Contain(call) => {
                        visitor.call(call);
                    }
                    StatementKind::Attach { attachment, entity } => {
                        walk_attachment(visitor, attachment);
                        visitor.expr(entity);
                    }
                    StatementKind::Transition(Transition::To { target, over }) => {
                        walk_target(visitor, target);
                        if let Some(over) = over {
                            visitor.expr(over);
                        }
                    }
                    StatementKind::Goto { target, entity } => {
                        walk_target(visitor, target);
                        if let Some(entity) = entity {
                            visitor.expr(entity);
                        }
                    }
                    StatementKind::Transition(Transition::Back(_))
                    | StatementKind::Break
                    | StatementKind::Continue
                    | StatementKind::Return(None)
                    | StatementKind::Settle => {}
                }
            }

            pub fn walk_expr(visitor: &mut impl $visitor, expr: &$($mutable)? Expr) {
                match &$($mutable)? expr.kind {
                    ExprKind::Int(_)
                    | ExprKind::Float(_)
                    | ExprKind::Boolean(_)
                    | ExprKind::String(_)
                    | ExprKind::Null
                    | ExprKind::SelfEntity
                    | ExprKind::Invalid => {}
                    ExprKind::Read(place) => visitor.place(place, Usage::Read),
                    ExprKind::Exists(place) => visitor.place(place, Usage::Test),
                    ExprKind::Unary(_, operand)
                    | ExprKind::Has(operand, _)
                    | ExprKind::Narrow(operand, _) => visitor.expr(operand),
                    ExprKind::Binary(_, left, right) | ExprKind::Coalesce(left, right) => {
                        visitor.expr(left);
                        visitor.expr(right);
                    }
                    ExprKind::Record(fields) | ExprKind::Variant(_, fields) => {
                        for (_, value) in fields {
                            visitor.expr(value);
                        }
                    }
                    ExprKind::List(values)
                    | ExprKind::Builtin(_, values)
                    | ExprKind::Test(_, values) => {
                        for value in values {
                            visitor.expr(value);
                        }
                    }
                    ExprKind::Map(entries) => {
                        for (key, value) in entries {
                            visitor.expr(key);
                            visitor.expr(value);
                        }
                    }
                    ExprKind::Format(pieces) => {
                        for piece in pieces {
                            if let Piece::Value { value, .. } = piece {
                                visitor.expr(value);
                            }
                        }
                    }
                    ExprKind::Mutate(_, place, values) => {
                        visitor.place(place, Usage::Write);
                        for value in values {
                            visitor.expr(value);
                        }
                    }
                    ExprKind::Rule(rule) => {
                        walk_argument(visitor, &$($mutable)? rule.list);
                        visitor.local(&$($mutable)? rule.element);
                        visitor.expr(&$($mutable)? rule.body);
                    }
                    ExprKind::Call(call) => visitor.call(call),
                    ExprKind::CallHost { receiver, arguments, .. } => {
                        if let Some(receiver) = receiver {
                            walk_argument(visitor, receiver);
                        }
                        for (_, argument) in arguments {
                            walk_argument(visitor, argument);
                        }
                    }
                    ExprKind::Block(block) => visitor.block(block),
                    ExprKind::If(branches, otherwise) => {
                        for (condition, block) in branches {
                            visitor.expr(condition);
                            visitor.block(block);
                        }
                        if let Some(block) = otherwise {
                            visitor.block(block);
                        }
                    }
                    ExprKind::Match(subject, arms) => {
                        visitor.expr(subject);
                        for arm in arms {
                            walk_pattern(visitor, &$($mutable)? arm.pattern);
                            if let Some(guard) = &$($mutable)? arm.guard {
                                visitor.expr(guard);
                            }
                            visitor.block(&$($mutable)? arm.body);
                        }
                    }
                    ExprKind::Spawn(components) => {
                        for (_, value) in components {
                            visitor.expr(value);
                        }
                    }
                    ExprKind::Query(_, near) | ExprKind::Select(_, near) => {
                        if let Some(near) = near {
                            visitor.expr(&$($mutable)? near.at);
                            visitor.expr(&$($mutable)? near.radius);
                        }
                    }
                    ExprKind::SpawnWith { archetype, extras } => {
                        if let Some((_, arguments)) = archetype {
                            for (_, value) in arguments {
                                visitor.expr(value);
                            }
                        }
                        for attachment in extras {
                            walk_attachment(visitor, attachment);
                        }
                    }
                    ExprKind::NewMachine(target) => walk_target(visitor, target),
                }
            }

            pub fn walk_place(visitor: &mut impl $visitor, place: &$($mutable)? Place, usage: Usage) {
                match &$($mutable)? place.root {
                    Root::Local(local) => visitor.local(local),
                    Root::Component { entity: value, .. } | Root::Value(value) => {
                        visitor.expr(value);
                    }
                    Root::OneOf { selector, places } => {
                        visitor.local(selector);
                        for place in places {
                            visitor.place(place, usage);
                        }
                    }
                    Root::Constant(_) | Root::Resource(_) | Root::Machine => {}
                }
                for step in &$($mutable)? place.steps {
                    if let Step::Index(index) = step {
                        visitor.expr(index);
                    }
                }
            }

            pub fn walk_call(visitor: &mut impl $visitor, call: &$($mutable)? Call) {
                for (_, argument) in &$($mutable)? call.arguments {
                    walk_argument(visitor, argument);
                }
                if let Some(entity) = &$($mutable)? call.entity {
                    visitor.expr(entity);
                }
            }

            pub fn walk_argument(visitor: &mut impl $visitor, argument: &$($mutable)? Argument) {
                match argument {
                    Argument::Value(value) => visitor.expr(value),
                    Argument::Place(place) => visitor.place(place, Usage::Write),
                }
            }

            pub fn walk_attachment(visitor: &mut impl $visitor, attachment: &$($mutable)? Attachment) {
                match attachment {
                    Attachment::Value(_, value) => visitor.expr(value),
                    Attachment::Machine(_, target) => walk_target(visitor, target),
                }
            }

            pub fn walk_target(visitor: &mut impl $visitor, target: &$($mutable)? Target) {
                for (_, _, value) in &$($mutable)? target.values {
                    visitor.expr(value);
                }
            }

            pub fn walk_pattern(visitor: &mut impl $visitor, pattern: &$($mutable)? Pattern) {
                match pattern {
                    Pattern::Bind(local) => visitor.local(local),
                    Pattern::Present(inner) => walk_pattern(visitor, inner),
                    Pattern::Variant(_, fields) | Pattern::Record(fields) => {
                        for (_, field) in fields {
                            walk_pattern(visitor, field);
                        }
                    }
                    Pattern::Or(alternatives) => {
                        for alternative in alternatives {
                            walk_pattern(visitor, alternative);
                        }
                    }
                    Pattern::Any
                    | Pattern::Int(_)
                    | Pattern::Boolean(_)
                    | Pattern::String(_)
                    | Pattern::Null => {}
                }
            }

            fn loop_head(visitor: &mut impl $visitor, walk: &$($mutable)? Walk) {
                match walk {
                    Walk::Range { local, start, end, .. } => {
                        visitor.expr(start);
                        visitor.expr(end);
                        visitor.local(local);
                    }
                    Walk::List { index, element, list } | Walk::Entities { index, element, list } => {
                        visitor.expr(list);
                        if let Some(index) = index {
                            visitor.local(index);
                        }
                        visitor.local(element);
                    }
                    Walk::Map { key, value, map } => {
                        visitor.expr(map);
                        visitor.local(key);
                        visitor.local(value);
                    }
                }
            }
        }
    };
}

visitor!(read, Visit);
visitor!(rewrite, Rewrite, mut);
