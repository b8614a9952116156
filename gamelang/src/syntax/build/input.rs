//! Input actions and contexts.

use super::Builder;
use crate::syntax::grammar::{Node, Rule};
use crate::syntax::tree::{Action, ActionKind, Context, Input, InputBinding, InputBindingKind};

impl Builder<'_> {
    pub(super) fn action(&mut self, node: &Node) -> Action {
        let kind = match node.first().rule() {
            Rule::keyword_event => ActionKind::Event,
            Rule::keyword_button => ActionKind::Button,
            Rule::keyword_axis => ActionKind::Axis,
            Rule::keyword_fullaxis => ActionKind::FullAxis,
            Rule::keyword_direction => ActionKind::Direction,
            Rule::keyword_vector => ActionKind::Vector,
            Rule::keyword_repeat => ActionKind::Repeat {
                after: Box::new(self.duration(&node.get(Rule::duration))),
                every: Box::new(self.duration(&node.last())),
            },
            rule => unreachable!("{rule:?} starts no action"),
        };
        let bindings = self.each(node, Rule::input_binding, Self::input_binding);
        Action {
            kind,
            name: self.name_in(node),
            bindings,
        }
    }

    fn input_binding(&mut self, node: &Node) -> InputBinding {
        let mut inputs = self.each(node, Rule::input, Self::input);
        let kind = match inputs.len() {
            _ if node.has(Rule::open_paren) => InputBindingKind::Tuple(inputs),
            1 => InputBindingKind::Single(inputs.remove(0)),
            _ => InputBindingKind::Chord(inputs),
        };
        InputBinding {
            kind,
            span: node.span(),
        }
    }

    fn input(&mut self, node: &Node) -> Input {
        let threshold = self.optional(node, Rule::operand, Self::expression);
        Input {
            path: self.path(&node.first()),
            threshold,
            span: node.span(),
        }
    }

    pub(super) fn context(&mut self, node: &Node) -> Context {
        let items = self.items(
            node,
            Rule::context_item,
            Rule::lone_context_item,
            |builder, node| {
                (
                    builder.optional(node, Rule::name, Self::name),
                    builder.optional(node, Rule::context, Self::context),
                )
            },
        );
        let (actions, children): (Vec<_>, Vec<_>) = items.into_iter().unzip();
        Context {
            states: self.state_set(&node.get(Rule::state_set)),
            actions: actions.into_iter().flatten().collect(),
            children: children.into_iter().flatten().collect(),
            span: node.span(),
        }
    }
}
