//! Walks over code, in the order of evaluation.
//!
//! A search or a local change uses the methods of [`Tree`]. Where context matters, a visitor
//! overrides the nodes that it cares about, and calls the `walk_` function of the same name to go on
//! inside them.

pub use self::read::Node;
pub use self::rewrite::Node as NodeMut;
use super::{Block, Call, Core, Expr, LocalId, Place, Root, Stage, Statement};

macro_rules! nodes_of_kind {
    ($name:ident -> $item:ty, $pattern:pat => $found:expr) => {
        fn $name(&self) -> impl Iterator<Item = $item> {
            self.nodes().filter_map(|node| match node {
                $pattern => Some($found),
                _ => None,
            })
        }
    };
}

/// Any part of a function's body. [`super::structure`] says what each consists of.
pub trait Tree<S: Stage> {
    /// Hands over the outermost nodes in it, which for a node is itself.
    fn each_node<'a>(&'a self, each: &mut dyn FnMut(read::Node<'a, S>));
    fn each_node_mut<'a>(&'a mut self, each: &mut dyn FnMut(rewrite::Node<'a, S>));

    /// The nodes in it, outer ones first, but for those inside a node that is `closed`.
    fn nodes_outside(&self, closed: impl Fn(Node<S>) -> bool) -> impl Iterator<Item = Node<'_, S>> {
        let mut pending = Vec::new();
        self.each_node(&mut |node| pending.push(node));
        pending.reverse();
        std::iter::from_fn(move || {
            let (node, rest) = (pending.pop()?, pending.len());
            if !closed(node) {
                node.children(&mut |child| pending.push(child));
                pending[rest..].reverse();
            }
            Some(node)
        })
    }

    /// All the nodes in it, outer ones first.
    fn nodes(&self) -> impl Iterator<Item = Node<'_, S>> {
        self.nodes_outside(|_| false)
    }

    /// Lets `edit` change each node in it, inner ones first.
    fn edit(&mut self, mut edit: impl FnMut(NodeMut<S>)) {
        self.each_node_mut(&mut |node| node.edit(&mut edit));
    }

    nodes_of_kind!(statements -> &Statement<S>, Node::Statement(it) => it);
    nodes_of_kind!(expressions -> &Expr<S>, Node::Expr(it) => it);
    nodes_of_kind!(places -> (&Place<S>, Usage), Node::Place(it, usage) => (it, usage));
    nodes_of_kind!(calls -> &Call<S>, Node::Call(it) => it);
    nodes_of_kind!(locals -> LocalId, Node::Local(it) => *it);
}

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
    ($(#[$derive:meta])? $module:ident, $visitor:ident, $nodes:ident $(, $mut:tt)?) => {
        pub use $module::$visitor;

        pub mod $module {
            use super::*;

            /// The parts of code at which a visitor can stop.
            $(#[$derive])?
            pub enum Node<'a, S: Stage = Core> {
                Block(&'a $($mut)? Block<S>),
                Statement(&'a $($mut)? Statement<S>),
                Expr(&'a $($mut)? Expr<S>),
                Place(&'a $($mut)? Place<S>, Usage),
                Call(&'a $($mut)? Call<S>),
                /// Every mention of a local, its declaration included.
                Local(&'a $($mut)? LocalId),
            }

            impl<'a, S: Stage> Node<'a, S> {
                pub fn children(self, each: &mut dyn FnMut(Self)) {
                    match self {
                        Self::Block(Block { statements, value }) => {
                            statements.$nodes(each);
                            value.$nodes(each);
                        }
                        Self::Statement(statement) => statement.kind.$nodes(each),
                        Self::Expr(expr) => expr.kind.$nodes(each),
                        Self::Place(Place { root, steps, .. }, usage) => {
                            match root {
                                Root::OneOf { selector, places } => {
                                    each(Self::Local(selector));
                                    for place in places {
                                        each(Self::Place(place, usage));
                                    }
                                }
                                _ => root.$nodes(each),
                            }
                            steps.$nodes(each);
                        }
                        Self::Call(Call { arguments, entity, .. }) => {
                            arguments.$nodes(each);
                            entity.$nodes(each);
                        }
                        Self::Local(_) => {}
                    }
                }

                /// The outermost expressions inside it.
                pub fn operands(self) -> Vec<&'a $($mut)? Expr<S>> {
                    let mut found = Vec::new();
                    self.children(&mut |child| match child {
                        Self::Expr(operand) => found.push(operand),
                        _ => found.extend(child.operands()),
                    });
                    found
                }

                /// The blocks directly in it, such as the branches of an `if` or a `match`.
                pub fn blocks(self) -> Vec<&'a $($mut)? Block<S>> {
                    let mut found = Vec::new();
                    self.children(&mut |child| {
                        if let Self::Block(block) = child {
                            found.push(block);
                        }
                    });
                    found
                }

                pub fn visit(self, visitor: &mut impl $visitor<S>) {
                    match self {
                        Self::Block(block) => visitor.block(block),
                        Self::Statement(statement) => visitor.statement(statement),
                        Self::Expr(expr) => visitor.expr(expr),
                        Self::Place(place, usage) => visitor.place(place, usage),
                        Self::Call(call) => visitor.call(call),
                        Self::Local(local) => visitor.local(local),
                    }
                }

                fn walk(self, visitor: &mut impl $visitor<S>) {
                    self.children(&mut |child| child.visit(visitor));
                }
            }

            pub trait $visitor<S: Stage = Core>: Sized {
                fn block(&mut self, block: &$($mut)? Block<S>) {
                    walk_block(self, block);
                }

                fn statement(&mut self, statement: &$($mut)? Statement<S>) {
                    walk_statement(self, statement);
                }

                fn expr(&mut self, expr: &$($mut)? Expr<S>) {
                    walk_expr(self, expr);
                }

                fn place(&mut self, place: &$($mut)? Place<S>, usage: Usage) {
                    walk_place(self, place, usage);
                }

                fn call(&mut self, call: &$($mut)? Call<S>) {
                    walk_call(self, call);
                }

                fn local(&mut self, _local: &$($mut)? LocalId) {}
            }

            /// Visits a part that has no method of its own, such as a pattern or an argument.
            pub fn walk<S: Stage>(visitor: &mut impl $visitor<S>, code: &$($mut)? impl Tree<S>) {
                code.$nodes(&mut |node| node.visit(visitor));
            }

            pub fn walk_block<S: Stage>(visitor: &mut impl $visitor<S>, it: &$($mut)? Block<S>) {
                Node::Block(it).walk(visitor);
            }

            pub fn walk_statement<S: Stage>(
                visitor: &mut impl $visitor<S>,
                it: &$($mut)? Statement<S>,
            ) {
                Node::Statement(it).walk(visitor);
            }

            pub fn walk_expr<S: Stage>(visitor: &mut impl $visitor<S>, it: &$($mut)? Expr<S>) {
                Node::Expr(it).walk(visitor);
            }

            pub fn walk_place<S: Stage>(
                visitor: &mut impl $visitor<S>,
                it: &$($mut)? Place<S>,
                usage: Usage,
            ) {
                Node::Place(it, usage).walk(visitor);
            }

            pub fn walk_call<S: Stage>(visitor: &mut impl $visitor<S>, it: &$($mut)? Call<S>) {
                Node::Call(it).walk(visitor);
            }
        }
    };
}

visitor! { #[derive(Clone, Copy)] read, Visit, each_node }
visitor! { rewrite, Rewrite, each_node_mut, mut }

impl<S: Stage> NodeMut<'_, S> {
    fn edit(mut self, edit: &mut dyn FnMut(NodeMut<S>)) {
        let again = match &mut self {
            Self::Block(it) => NodeMut::Block(it),
            Self::Statement(it) => NodeMut::Statement(it),
            Self::Expr(it) => NodeMut::Expr(it),
            Self::Place(it, usage) => NodeMut::Place(it, *usage),
            Self::Call(it) => NodeMut::Call(it),
            Self::Local(it) => NodeMut::Local(it),
        };
        again.children(&mut |child| child.edit(edit));
        edit(self);
    }
}
