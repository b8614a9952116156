//! Systems and handlers, and the parameters and clauses that machines share with them.

use super::*;

impl Builder<'_> {
    pub(super) fn system(&mut self, node: &Node) -> System {
        let phase = match node.first().rule() {
            Rule::keyword_render => Phase::Render,
            Rule::keyword_startup => Phase::Startup,
            _ => Phase::Tick,
        };
        System {
            phase,
            name: self.name_in(node),
            parameters: self.component_parameters(node),
            clauses: self.each(node, Rule::clause, Self::clause),
            body: self.block(&node.last()),
        }
    }

    pub(super) fn handler(&mut self, node: &Node) -> Handler {
        let word = node.get(Rule::trigger).first();
        let trigger = match word.rule() {
            Rule::keyword_despawn => Trigger::Despawn(word.span()),
            Rule::keyword_cleanup => Trigger::Cleanup(word.span()),
            _ => Trigger::Event(self.name(&word)),
        };
        Handler {
            trigger,
            parameters: self.component_parameters(node),
            clauses: self.each(node, Rule::clause, Self::clause),
            body: self.block(&node.last()),
        }
    }

    pub(super) fn component_parameters(&mut self, owner: &Node) -> Option<Vec<ComponentParameter>> {
        let list = owner.find(Rule::component_parameters)?;
        Some(self.each(&list, Rule::component_parameter, Self::component_parameter))
    }

    fn component_parameter(&mut self, node: &Node) -> ComponentParameter {
        let access = match node.first().rule() {
            Rule::keyword_mut => Access::Write,
            Rule::not => Access::Without,
            _ => Access::Read,
        };
        ComponentParameter {
            access,
            component: self.path(&node.get(Rule::path)),
            alias: self.optional(node, Rule::local_name, Self::name),
        }
    }

    pub(super) fn clause(&mut self, node: &Node) -> Clause {
        let kind = match node.first().rule() {
            Rule::keyword_in => ClauseKind::In(self.state_set(&node.last())),
            Rule::keyword_if => ClauseKind::If(self.expression(&node.last())),
            Rule::keyword_every => ClauseKind::Every(self.duration(&node.last())),
            Rule::keyword_before => ClauseKind::Before(self.each(node, Rule::name, Self::name)),
            Rule::keyword_after => ClauseKind::After(self.each(node, Rule::name, Self::name)),
            Rule::keyword_raises => ClauseKind::Raises(self.each(node, Rule::name, Self::name)),
            Rule::keyword_adds => ClauseKind::Adds(self.each(node, Rule::path, Self::path)),
            Rule::keyword_removes => ClauseKind::Removes(self.each(node, Rule::path, Self::path)),
            rule => unreachable!("{rule:?} starts no clause"),
        };
        node.spanned(kind)
    }
}
