//! Builds each machine's tree of states, and their records.

use super::WrittenState;
use crate::check::declarations::Role;
use crate::check::lazy::Lazy;
use crate::check::names::{Case, Namespace, duplicate};
use crate::check::{Checker, Owner, Symbol};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Enum, EnumKind, Expr, ExprKind, Field, Header, Layout, MachineId, MachineKind, State, StateId,
    Type, Variant,
};
use crate::syntax::tree::{self, MemberKind};

/// How many states may enclose one. `extend` could otherwise nest them without end.
const DEEPEST: usize = 24;

impl<'a> Checker<'a> {
    /// Declares all of a machine's states, and gives its root.
    pub(in crate::check) fn declare_root(
        &mut self,
        machine: MachineId,
        header: Header,
        written: &'a tree::Machine,
    ) -> StateId {
        let root = self.new_state(machine, None, header);
        if let tree::MachineKind::Component(parameters) = &written.kind {
            self.machines.written[root].parameters = parameters;
        }
        self.add_members(root, &written.members);
        root
    }

    pub(in crate::check) fn extend_machines(&mut self, extensions: &[&'a tree::Extension]) {
        // One may extend a state that another adds, and then has the longer path.
        let mut extensions = extensions.to_vec();
        extensions.sort_by_key(|extension| extension.path.segments.len());
        for extension in extensions {
            let segments = &extension.path.segments;
            let root = self.find(&segments[0], "machine", |checker, symbol| match symbol {
                Symbol::Machine(machine) => Some(checker.program.machines[machine].root),
                _ => None,
            });
            if let Some(state) = root.and_then(|root| self.descendant(root, &segments[1..])) {
                self.add_members(state, &extension.members);
            }
        }
    }

    /// The state that these names lead to from `state`, each a child of the one before.
    pub(super) fn descendant(&mut self, state: StateId, names: &[tree::Name]) -> Option<StateId> {
        names.iter().try_fold(state, |state, name| {
            self.note(name, |search| search.children(state));
            let child = self.child_state(state, &name.text);
            if child.is_none() {
                self.report_unknown_child(state, name);
            }
            child
        })
    }

    /// Gives every state its fields, its layout and its default child.
    pub(in crate::check) fn define_states(&mut self) {
        for state in self.program.states.ids() {
            self.define_state_fields(state);
            self.lay_out(state);
            self.choose_default(state);
        }
    }

    fn new_state(
        &mut self,
        machine: MachineId,
        parent: Option<StateId>,
        header: Header,
    ) -> StateId {
        let record = self.new_record(match parent {
            Some(parent) => Header {
                name: format!("{}.{}", self.path_name(parent), header.name),
                synthetic: true,
                ..header.clone()
            },
            None => header.clone(),
        });
        let state = self.program.states.push(State {
            header,
            machine,
            parent,
            is_stack: false,
            record,
            layout: Layout {
                age: 0,
                children: None,
                covered: None,
                progress: None,
            },
            children: Vec::new(),
            default_child: None,
            defaults: Vec::new(),
            members: Vec::new(),
            timers: Vec::new(),
        });
        self.machines.written.push(WrittenState::default());
        self.machines.by_record.insert(record, state);
        state
    }

    fn add_members(&mut self, state: StateId, members: &'a [tree::Member]) {
        for member in members {
            let written = &mut self.machines.written[state];
            match &member.kind {
                MemberKind::Field(field) => written.fields.push(field),
                MemberKind::Invalid { name } => written.unreadable.push(name.as_ref()),
                MemberKind::State(child) => self.add_child(state, child, member),
                _ => written.members.push(member),
            }
        }
    }

    fn add_child(&mut self, parent: StateId, written: &'a tree::State, member: &tree::Member) {
        let name = &written.name;
        let header = self.header(&written.header, name, member.span);
        if let Some(first) = self.child_state(parent, &name.text) {
            let error = duplicate(name, self.program.states[first].header.span);
            self.machines.written[parent].unreadable.push(None);
            return self.report(error.help("to add to a state from elsewhere, use `extend`"));
        }
        if self.program.state_path(parent).len() > DEEPEST {
            let message = format!("states nest more than {DEEPEST} deep here");
            self.machines.written[parent].unreadable.push(Some(name));
            return self.report(
                Diagnostic::new(Code::DECLARATIONS_TOO_DEEP, name.span, message)
                    .help("move the inner states into a `machine type`, and `run` it"),
            );
        }
        let state = self.new_state(self.program.states[parent].machine, Some(parent), header);
        self.program.states[state].is_stack = written.stack.is_some();
        let position = self.program.states[parent].children.len();
        self.program.states[parent].children.push(state);
        self.machines.written[parent]
            .children
            .push((written, state));
        self.machines.written[parent]
            .positions
            .insert(&name.text, position);
        self.machines.written[state].position = position;
        self.machines.written[state].fields.extend(&written.fields);
        self.add_members(state, &written.members);
    }

    fn define_state_fields(&mut self, state: StateId) {
        let record = self.program.states[state].record;
        let role = match self.kind_of(state) {
            MachineKind::Component(..) => Role::Component,
            _ => Role::Other,
        };
        let mut written = std::mem::take(&mut self.machines.written[state].fields);
        let owner = Owner::Record(record);
        self.program.records[record].fields = self.define_fields(owner, written.clone(), role);
        // Of two fields with one name, only the first has a slot.
        let slots = self.slots(owner);
        written.retain(|field| {
            let index = self.field_index(owner, &field.name.text);
            index.is_some_and(|index| slots[index].span == field.name.span)
        });
        for field in &written {
            if let Some(child) = self.child_state(state, &field.name.text) {
                self.report(duplicate(
                    &field.name,
                    self.program.states[child].header.span,
                ));
            }
        }
        let defaults = written.iter().map(|it| Lazy::Waiting(it.default.as_ref()));
        self.machines.written[state].defaults = defaults.collect();
        self.program.states[state].defaults = vec![None; written.len()];
    }

    fn lay_out(&mut self, state: StateId) {
        let State { record, parent, .. } = self.program.states[state];
        let span = self.program.states[state].header.span;
        let children = self.children_enum(state);
        let states = &self.program.states;
        let has_stack = states[state].children.iter().any(|it| states[*it].is_stack);
        let fields = &mut self.program.records[record].fields;
        let mut add = |name: &str, ty: Type, default: Option<ExprKind>| {
            fields.push(Field {
                header: Header::synthetic(name, span),
                default: default.map(|kind| Expr::new(kind, ty.clone(), span)),
                ty,
            });
            fields.len() - 1
        };
        self.program.states[state].layout = Layout {
            age: add("age", Type::Int, Some(ExprKind::Int(0))),
            children: children.map(|id| (add("state", Type::Enum(id), None), id)),
            covered: children.filter(|_| has_stack).map(|id| {
                add(
                    "covered",
                    Type::Enum(id).list(),
                    Some(ExprKind::List(Vec::new())),
                )
            }),
            progress: parent
                .is_none()
                .then(|| add("progress", Type::Float.optional(), Some(ExprKind::Null))),
        };
    }

    fn children_enum(&mut self, state: StateId) -> Option<crate::program::EnumId> {
        let mut names = Namespace::new(Case::UpperCamel);
        let mut variants = Vec::new();
        for (written, child) in self.machines.written[state].children.clone() {
            names.claim(self, &written.name);
            let child = &self.program.states[child];
            variants.push(Variant::wrapping(child.header.clone(), child.record));
        }
        let name = format!("{}.State", self.path_name(state));
        let header = Header::synthetic(name, self.program.states[state].header.span);
        (!variants.is_empty()).then(|| {
            self.program.enums.push(Enum {
                header,
                variants,
                kind: EnumKind::Wrapping,
            })
        })
    }

    fn choose_default(&mut self, state: StateId) {
        let children = self.machines.written[state].children.clone();
        let path = self.path_name(state).to_owned();
        let mut first = None;
        for &(written, child) in &children {
            let Some(span) = written.default else {
                continue;
            };
            if let Some(stack) = written.stack {
                let message = "the default state cannot be a stack state";
                self.report(
                    Diagnostic::new(Code::DEFAULT_STATE, stack, message)
                        .help("remove `stack`, or make another state the default")
                        .note("`-> back` needs an ordinary state to fall back on"),
                );
            }
            if let Some(first) = first {
                let message = format!("`{path}` has more than one default state");
                self.report(
                    Diagnostic::new(Code::DEFAULT_STATE, span, message)
                        .help("keep `default` only on the state to start in")
                        .fix(span, "")
                        .related(first, "this is the default too"),
                );
                continue;
            }
            first = Some(span);
            self.program.states[state].default_child = Some(child);
        }
        if let Some((child, _)) = children.first()
            && first.is_none()
            && self.machines.written[state].unreadable.is_empty()
        {
            let span = self.program.states[state].header.span;
            let help = format!(
                "mark the one to start in: `default state {}`",
                child.name.text
            );
            let message = format!("`{path}` has no default state");
            let error = Diagnostic::new(Code::DEFAULT_STATE, span, message).help(help);
            self.report(match self.keyword_before(child.name.span, "state") {
                Some(keyword) if child.stack.is_none() => error.fix_before(keyword, "default "),
                _ => error,
            });
        }
    }
}
