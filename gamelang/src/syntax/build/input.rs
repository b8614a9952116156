//! Input actions and contexts.

use super::*;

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

        Action {
            kind,
            name: self.name_in(node),
            bindings: self.each(node, Rule::input_binding, Self::input_binding),
        }
    }

    fn input_binding(&mut self, node: &Node) -> InputBinding {
        node.spanned(match node.has(Rule::open_paren) {
            true => InputBindingKind::Tuple(self.each(node, Rule::gesture, Self::gesture)),
            false => InputBindingKind::Single(Box::new(self.gesture(&node.first()))),
        })
    }

    fn gesture(&mut self, node: &Node) -> Gesture {
        Gesture {
            steps: self.each(node, Rule::gesture_step, Self::gesture_step),
            within: self.optional(node, Rule::duration, Self::duration),
            span: node.span(),
        }
    }

    fn gesture_step(&mut self, node: &Node) -> GestureStep {
        let chord = self.each(node, Rule::input, |builder, node| Input {
            threshold: builder.optional(node, Rule::operand, Self::expression),
            path: builder.path(&node.first()),
        });
        let held = self.optional(node, Rule::duration, Self::duration);
        GestureStep { chord, held }
    }

    pub(super) fn context(&mut self, node: &Node) -> Context {
        let (actions, children) =
            separate(self.items(node, Rule::context_item, |builder, node| {
                let action = builder.optional(node, Rule::name, Self::name);
                (action, builder.optional(node, Rule::context, Self::context))
            }));
        Context {
            states: self.state_set(&node.get(Rule::state_set)),
            actions,
            children,
        }
    }
}
