//! Machines, their states and their transitions.

use super::*;

impl Builder<'_> {
    pub(super) fn machine(&mut self, node: &Node) -> Machine {
        let kind = if node.has(Rule::keyword_component) {
            MachineKind::Component(self.component_parameters(node).unwrap_or_default())
        } else if node.has(Rule::keyword_type) {
            MachineKind::Type
        } else {
            MachineKind::Global
        };
        Machine {
            kind,
            name: self.name_in(node),
            clauses: self.each(node, Rule::clause, Self::clause),
            members: self.members(&node.last()),
        }
    }

    pub(super) fn members(&mut self, node: &Node) -> Vec<Member> {
        let mut members = Vec::new();
        for child in node.children() {
            let kind = match child.rule() {
                Rule::member if child.first().rule() == Rule::state => self.state(&child.first()),
                Rule::member => self.member(&child),
                Rule::broken_member => {
                    self.report_broken(&child, Rule::lone_member);
                    let name = recover::declared_member(self.scan, &child);
                    let name = name.map(|span| self.name_at(span));
                    MemberKind::Invalid { name }
                }
                _ => continue,
            };
            members.push(child.spanned(kind));
        }
        members
    }

    fn member(&mut self, node: &Node) -> MemberKind {
        let last = node.last();
        match node.first().rule() {
            Rule::attribute => {
                self.mark(node);
                self.member(&last)
            }
            Rule::field => MemberKind::Field(self.field(&last)),
            Rule::keyword_enter => MemberKind::Enter(self.block(&last)),
            Rule::keyword_exit => MemberKind::Exit(self.block(&last)),
            Rule::keyword_suspend => MemberKind::Suspend(self.block(&last)),
            Rule::keyword_resume => MemberKind::Resume(self.block(&last)),
            Rule::keyword_update => MemberKind::Update(self.block(&last)),
            Rule::keyword_script => MemberKind::Script(self.block(&last)),
            Rule::keyword_when => MemberKind::When {
                condition: self.expression(&node.get(Rule::expression)),
                reaction: self.reaction(&last),
            },
            Rule::keyword_after => MemberKind::After {
                duration: self.duration(&node.get(Rule::duration)),
                reaction: self.reaction(&last),
            },
            Rule::keyword_every => MemberKind::Every {
                duration: self.duration(&node.get(Rule::duration)),
                reaction: self.reaction(&last),
            },
            Rule::keyword_event => MemberKind::Event {
                event: self.name_in(node),
                scope: self.optional(node, Rule::path, Self::path),
                guard: self.optional(node, Rule::expression, Self::expression),
                reaction: self.reaction(&last),
            },
            Rule::keyword_run => MemberKind::Run(self.name(&last)),
            rule => unreachable!("{rule:?} starts no member"),
        }
    }

    fn state(&mut self, node: &Node) -> MemberKind {
        MemberKind::State(State {
            header: self.header(node),
            default: node.find(Rule::keyword_default).map(|word| word.span()),
            stack: node.find(Rule::keyword_stack).map(|word| word.span()),
            name: self.name_in(node),
            fields: self.list(node, Rule::paren_fields, Self::fields),
            members: self.list(node, Rule::members, Self::members),
        })
    }

    fn reaction(&mut self, node: &Node) -> Reaction {
        match node.rule() {
            Rule::block => Reaction::Block(self.block(node)),
            _ => Reaction::Transition(self.transition(node)),
        }
    }

    pub(super) fn transition(&mut self, node: &Node) -> Transition {
        let target = node.get(Rule::target).first();
        let target = match target.rule() {
            Rule::keyword_back => Target::Back(target.span()),
            _ => Target::State(self.state_path(&target)),
        };
        Transition {
            target,
            over: self.optional(node, Rule::duration, Self::duration),
            span: node.span(),
        }
    }

    pub(super) fn state_path(&mut self, node: &Node) -> StatePath {
        StatePath {
            segments: self.each(node, Rule::segment, Self::segment),
            span: node.span(),
        }
    }

    pub(super) fn segment(&mut self, node: &Node) -> Segment {
        Segment {
            name: self.name_in(node),
            arguments: self.optional(node, Rule::arguments, Self::arguments),
            span: node.span(),
        }
    }
}
