//! The boxes and arrows of a diagram, in no format yet.

use std::collections::{HashMap, HashSet};

use super::jumps::{self, Jump, JumpKind};
use super::wording::{Wording, label};
use crate::program::checked::{MachineKind, Program, StateId, Trigger};
use crate::source::Sources;

/// Nodes are known by their positions.
#[derive(Default)]
pub struct Chart {
    pub nodes: Vec<Node>,
    /// The outermost nodes.
    pub machines: Vec<usize>,
    pub arrows: Vec<Arrow>,
}

pub struct Node {
    pub kind: NodeKind,
    pub title: String,
    /// The members that make no transition.
    pub notes: Vec<String>,
    /// The nodes inside it.
    pub children: Vec<usize>,
    pub default_child: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NodeKind {
    State,
    StackState,
    /// Stands for the state around it, in a transition that stays inside that state.
    Any,
    /// Stands for the state around it, in a transition from inside that state to itself.
    /// Mermaid would end such an arrow in mid-air.
    Restart,
    /// What a stack state has covered.
    Back,
    /// Where `goto`s come from.
    Outside,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub lines: Vec<String>,
}

struct Builder<'a> {
    program: &'a Program,
    wording: Wording<'a>,
    chart: Chart,
    states: HashMap<StateId, usize>,
    /// The nodes that are no states, each by the state that it serves.
    helpers: HashMap<(NodeKind, StateId), usize>,
    /// Transitions with the same ends share an arrow.
    arrows: HashMap<(usize, usize), usize>,
    labels: HashSet<(usize, Vec<String>)>,
}

impl Chart {
    pub fn of(program: &Program, sources: &Sources, roots: &[StateId]) -> Self {
        let mut builder = Builder {
            program,
            wording: Wording { program, sources },
            chart: Self::default(),
            states: HashMap::new(),
            helpers: HashMap::new(),
            arrows: HashMap::new(),
            labels: HashSet::new(),
        };
        builder.chart.machines = roots.iter().map(|root| builder.state(*root)).collect();
        for state in program.states.ids() {
            builder.members(state);
        }
        for function in program.functions.values() {
            let name = &function.header.name;
            // A handler's name ends in its position among those of its event.
            let handler = name.rsplit_once(' ').filter(|_| name.starts_with("on "));
            if !name.starts_with("test ") && !function.is_test {
                for jump in jumps::within(&function.body, builder.wording) {
                    builder.goto(handler.map_or(name, |(name, _)| name), &jump);
                }
            }
        }
        builder.chart
    }
}

impl Builder<'_> {
    fn state(&mut self, id: StateId) -> usize {
        let state = &self.program.states[id];
        let (kind, words) = match (state.parent, self.program.machine_kind(id)) {
            (Some(_), _) if state.is_stack => (NodeKind::StackState, "stack "),
            (Some(_), _) => (NodeKind::State, ""),
            (None, MachineKind::GameWide(..)) => (NodeKind::State, "machine "),
            (None, MachineKind::Component(..)) => (NodeKind::State, "machine component "),
            (None, MachineKind::Value) => (NodeKind::State, "machine type "),
        };
        let node = self.node(kind, format!("{words}{}", state.header.identity.key));
        self.states.insert(id, node);
        self.chart.nodes[node].children = state.children.iter().map(|it| self.state(*it)).collect();
        self.chart.nodes[node].default_child = state.default_child.map(|it| self.states[&it]);
        node
    }

    /// Those of a machine that is not drawn may still hold a `goto` to one that is.
    fn members(&mut self, state: StateId) {
        let node = self.states.get(&state).copied();
        for member in &self.program.states[state].members {
            let trigger = self.wording.trigger(state, &member.trigger);
            let mut moves = false;
            let guard = Vec::from_iter(self.wording.guard(&member.trigger));
            for mut jump in jumps::within(&member.action, self.wording) {
                jump.conditions.splice(0..0, guard.iter().cloned());
                if let JumpKind::Goto(_) = jump.kind {
                    let name = self.program.path_name(state);
                    self.goto(&format!("{name}, {trigger}"), &jump);
                } else if node.is_some() {
                    moves = true;
                    let lines = jump.label(&trigger);
                    self.transition(state, jump.kind, lines);
                }
            }
            use Trigger::{Enter, Exit, Resume, Suspend, Update};
            let is_routine = matches!(member.trigger, Enter | Exit | Suspend | Resume | Update);
            if let Some(node) = node.filter(|_| !moves && !is_routine) {
                let lines = label(&trigger, &guard, &[]);
                self.chart.nodes[node].notes.extend(lines);
            }
        }
    }

    fn transition(&mut self, source: StateId, jump: JumpKind, lines: Vec<String>) {
        let program = self.program;
        let encloses = |outer, inner| {
            !program.states[outer].children.is_empty() && program.state_path(inner).contains(&outer)
        };
        let (to, stays_inside) = match jump {
            JumpKind::Back(stack) => {
                let parent = program.states[stack].parent.unwrap_or(stack);
                (self.helper(NodeKind::Back, stack, parent), false)
            }
            JumpKind::To(target) | JumpKind::Goto(target) => {
                let to = if encloses(target, source) {
                    self.helper(NodeKind::Restart, target, target)
                } else {
                    self.states[&target]
                };
                (to, encloses(source, target))
            }
        };
        let from = if stays_inside {
            self.helper(NodeKind::Any, source, source)
        } else {
            self.states[&source]
        };
        self.arrow(from, to, lines);
    }

    fn goto(&mut self, origin: &str, jump: &Jump) {
        if let JumpKind::Goto(target) = jump.kind
            && let Some(&to) = self.states.get(&target)
        {
            let root = self.program.state_path(target)[0];
            let from = self.helper(NodeKind::Outside, root, root);
            self.arrow(from, to, jump.label(&format!("goto from {origin}")));
        }
    }

    fn helper(&mut self, kind: NodeKind, served: StateId, parent: StateId) -> usize {
        if let Some(node) = self.helpers.get(&(kind, served)) {
            return *node;
        }
        let title = match kind {
            NodeKind::Any => "any state".to_owned(),
            NodeKind::Restart => format!("{} afresh", self.program.states[served].header.name),
            NodeKind::Back => "back".to_owned(),
            _ => "outside".to_owned(),
        };
        let node = self.node(kind, title);
        self.chart.nodes[self.states[&parent]].children.push(node);
        self.helpers.insert((kind, served), node);
        node
    }

    fn node(&mut self, kind: NodeKind, title: String) -> usize {
        self.chart.nodes.push(Node {
            kind,
            title,
            notes: Vec::new(),
            children: Vec::new(),
            default_child: None,
        });
        self.chart.nodes.len() - 1
    }

    fn arrow(&mut self, from: usize, to: usize, mut lines: Vec<String>) {
        let arrows = &mut self.chart.arrows;
        let arrow = *self.arrows.entry((from, to)).or_insert_with(|| {
            let lines = Vec::new();
            arrows.push(Arrow { from, to, lines });
            arrows.len() - 1
        });
        if self.labels.insert((arrow, lines.clone())) {
            if !arrows[arrow].lines.is_empty() {
                lines[0].insert_str(0, "or ");
            }
            arrows[arrow].lines.extend(lines);
        }
    }
}
