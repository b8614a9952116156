//! Builds each machine's tree of states, and their records.

use std::rc::Rc;

use crate::check::declarations::{Parameters, Role, define_fields};
use crate::check::prelude::*;
use crate::syntax::tree::MemberKind;

/// How many states may enclose one. `extend` could otherwise nest them without end.
const DEEPEST: usize = 24;

/// The states as written, beside the program's rows for them.
#[derive(Default)]
pub(in crate::check) struct StateTree<'a> {
    pub(super) written: Arena<StateId, WrittenState<'a>>,
}

/// A state's own text together with that of its extensions.
#[derive(Default)]
pub(super) struct WrittenState<'a> {
    fields: Vec<&'a tree::Field>,
    /// Without the fields and the states.
    pub members: Vec<&'a tree::Member>,
    children: Vec<(&'a tree::State, StateId)>,
    pub by_name: HashMap<&'a str, StateId>,
    /// The parameters of a machine component, in its root.
    pub parameters: &'a [tree::ComponentParameter],
    pub checked_parameters: Option<Rc<Parameters>>,
    /// The names in members that could not be read. Any such member may have been a state.
    pub unreadable: Vec<Option<&'a Name>>,
    /// Whether each field has a default or a zero value.
    pub defaults: Vec<Lazy<Option<&'a Expression>, bool>>,
}

impl<'a> StateTree<'a> {
    /// Declares all of a machine's states, and gives its root.
    pub fn declare(
        &mut self,
        machine: MachineId,
        header: Header,
        written: &'a tree::Machine,
        program: &mut Program,
        sink: &mut Diagnostics,
    ) -> StateId {
        let root = self.new_state(machine, None, header, program);
        if let tree::MachineKind::Component(parameters) = &written.kind {
            self.written[root].parameters = parameters;
        }
        self.add_members(root, &written.members, program, sink);
        root
    }

    pub fn child(&self, state: StateId, name: &str) -> Option<StateId> {
        self.written[state].by_name.get(name).copied()
    }

    pub fn has_script(&self, state: StateId) -> bool {
        (self.written[state].members.iter()).any(|it| matches!(it.kind, MemberKind::Script(_)))
    }

    /// The `finished` of the state at this place, if it has a script.
    pub fn finished(&self, state: StateId, place: impl FnOnce() -> Place) -> Option<Place> {
        let state = self.has_script(state).then(place)?.read();
        let span = state.span;
        let value = build::script(ScriptSugar::Finished(state), Type::Boolean, span);
        Some(PlaceExpr::value(value).place)
    }

    /// Whether the name may be that of a member with a syntax error.
    pub fn is_unreadable(&self, state: StateId, name: &Name) -> bool {
        (self.written[state].unreadable.iter().flatten()).any(|other| other.text == name.text)
    }

    pub fn report_unknown_child(
        &self,
        state: StateId,
        name: &Name,
        program: &Program,
        sink: &mut Diagnostics,
    ) {
        if !self.is_unreadable(state, name) {
            let children = &self.written[state].children;
            let children = Vec::from_iter(children.iter().map(|it| &it.0.name.text));
            let message = format!("`{}` has no state `{name}`", program.path_name(state));
            sink.emit(Code::UNKNOWN_STATE, name.span, message)
                .related(program.states[state].header.span, "declared here")
                .help(format!(
                    "add `state {name}` to it, or end the path before this"
                ))
                .with(|error| error.one_of(&name.text, &children));
        }
    }

    fn new_state(
        &mut self,
        machine: MachineId,
        parent: Option<StateId>,
        header: Header,
        program: &mut Program,
    ) -> StateId {
        let mut whole_path = header.clone();
        if let Some(parent) = parent {
            let outer = &program.records[program.states[parent].record].header;
            whole_path = whole_path.named_after(outer, |path| format!("{path}.{}", header.name));
            whole_path.synthetic = true;
        }
        let record = program.new_record(whole_path);
        self.written.push(WrittenState::default());
        program.states.push(State {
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
        })
    }

    fn add_members(
        &mut self,
        state: StateId,
        members: &'a [tree::Member],
        program: &mut Program,
        sink: &mut Diagnostics,
    ) {
        for member in members {
            let written = &mut self.written[state];
            match &member.kind {
                MemberKind::Field(field) => written.fields.push(field),
                MemberKind::Invalid { name } => written.unreadable.push(name.as_ref()),
                MemberKind::State(it) => self.add_child(state, it, member.span, program, sink),
                _ => written.members.push(member),
            }
        }
    }

    fn add_child(
        &mut self,
        parent: StateId,
        written: &'a tree::State,
        extent: Span,
        program: &mut Program,
        sink: &mut Diagnostics,
    ) {
        let name = &written.name;
        let header = attributes::header(&written.header, name, extent, sink);
        if let Some(first) = self.child(parent, &name.text) {
            let error = duplicate(name, program.states[first].header.span);
            sink.report(error.help("to add to a state from elsewhere, use `extend`"));
            return self.written[parent].unreadable.push(None);
        }
        if program.state_path(parent).len() > DEEPEST {
            let message = format!("states nest more than {DEEPEST} deep here");
            sink.emit(Code::DECLARATIONS_TOO_DEEP, name.span, message)
                .help("move the inner states into a `machine type`, and `run` it");
            return self.written[parent].unreadable.push(Some(name));
        }
        let machine = program.states[parent].machine;
        let state = self.new_state(machine, Some(parent), header, program);
        program.states[state].is_stack = written.stack.is_some();
        program.states[parent].children.push(state);
        self.written[parent].children.push((written, state));
        self.written[parent].by_name.insert(&name.text, state);
        self.written[state].fields.extend(&written.fields);
        self.add_members(state, &written.members, program, sink);
    }
}

pub fn extend<'a>(checker: &mut Checker<'a>, extensions: &[&'a tree::Extension]) {
    // One may extend a state that another adds, and then has the longer path.
    let mut extensions = extensions.to_vec();
    extensions.sort_by_key(|extension| extension.path.segments.len());
    for extension in extensions {
        let segments = &extension.path.segments;
        let root = checker.resolve_machine(&segments[0], "machine", |_| true);
        if let Some(state) = root.and_then(|root| descendant(checker, root, &segments[1..])) {
            let (program, sink) = (&mut checker.program, &mut checker.diagnostics);
            (checker.states).add_members(state, &extension.members, program, sink);
        }
    }
}

/// The state that these names lead to from `state`, each a child of the one before.
pub(super) fn descendant(checker: &mut Checker, state: StateId, names: &[Name]) -> Option<StateId> {
    (names.iter()).try_fold(state, |state, name| checker.resolve_child(state, name))
}

/// Gives every state its fields, its layout and its default child.
pub fn define_states(checker: &mut Checker) {
    for state in checker.program.states.ids() {
        define_state_fields(checker, state);
        let (program, sink) = (&mut checker.program, &mut checker.diagnostics);
        let written = &checker.states.written[state];
        written.lay_out(state, program, sink);
        written.choose_default(state, program, checker.sources, sink);
    }
}

fn define_state_fields(checker: &mut Checker, state: StateId) {
    let record = checker.program.states[state].record;
    let role = match checker.program.machine_kind(state) {
        MachineKind::Component(..) => Role::Component,
        _ => Role::Other,
    };
    let mut written = std::mem::take(&mut checker.states.written[state].fields);
    let fields = define_fields(checker, Owner::Record(record), written.clone(), role);
    checker.program.records[record].fields = fields;
    // Of two fields with one name, only the first has a slot.
    let mut seen = HashSet::new();
    written.retain(|field| seen.insert(&field.name.text));
    for field in &written {
        if let Some(child) = checker.states.child(state, &field.name.text) {
            let first = checker.program.states[child].header.span;
            checker.report(duplicate(&field.name, first));
        }
    }
    let defaults = written.iter().map(|it| Lazy::Waiting(it.default.as_ref()));
    checker.states.written[state].defaults = defaults.collect();
    checker.program.states[state].defaults = vec![None; written.len()];
}

impl WrittenState<'_> {
    fn lay_out(&self, state: StateId, program: &mut Program, sink: &mut Diagnostics) {
        let State { record, parent, .. } = program.states[state];
        let span = program.states[state].header.span;
        let (mut names, mut variants) = (Namespace::default(), Vec::new());
        for (written, child) in &self.children {
            names.claim(&written.name, Case::UpperCamel, sink);
            let child = &program.states[*child];
            variants.push(Variant::wrapping(child.header.clone(), child.record));
        }
        let children = (!variants.is_empty()).then(|| {
            let outer = &program.records[program.states[state].record].header;
            let header = Header::synthetic("", span).named_after(outer, |it| format!("{it}.State"));
            program.enums.push(Enum {
                header,
                variants,
                kind: EnumKind::Wrapping,
            })
        });
        let has_stack = self.children.iter().any(|(it, _)| it.stack.is_some());
        let fields = &mut program.records[record].fields;
        let mut add = |name: &str, ty: Type, default: Option<ExprKind>| {
            fields.push(Field {
                header: Header::synthetic(name, span),
                default: default.map(|kind| Expr::new(kind, ty.clone(), span)),
                ty,
            });
            fields.len() - 1
        };
        let empty = Some(ExprKind::List(Vec::new()));
        program.states[state].layout = Layout {
            age: add("age", Type::Int, Some(ExprKind::Int(0))),
            children: children.map(|id| (add("state", Type::Enum(id), None), id)),
            covered: (children.filter(|_| has_stack))
                .map(|id| add("covered", Type::Enum(id).list(), empty)),
            progress: (parent.is_none())
                .then(|| add("progress", Type::Float.optional(), Some(ExprKind::Null))),
        };
    }

    fn choose_default(
        &self,
        state: StateId,
        program: &mut Program,
        sources: &Sources,
        sink: &mut Diagnostics,
    ) {
        let path = program.path_name(state).to_owned();
        let mut first = None;
        for &(written, child) in &self.children {
            let Some(span) = written.default else {
                continue;
            };
            if let Some(stack) = written.stack {
                let message = "the default state cannot be a stack state";
                sink.emit(Code::DEFAULT_STATE, stack, message)
                    .help("remove `stack`, or make another state the default")
                    .note("`-> back` needs an ordinary state to fall back on");
            }
            if let Some(first) = first {
                let message = format!("`{path}` has more than one default state");
                sink.emit(Code::DEFAULT_STATE, span, message)
                    .help("keep `default` only on the state to start in")
                    .fix(span, "")
                    .related(first, "this is the default too");
                continue;
            }
            first = Some(span);
            program.states[state].default_child = Some(child);
        }
        if let Some((child, _)) = self.children.first()
            && first.is_none()
            && self.unreadable.is_empty()
        {
            let span = program.states[state].header.span;
            let help = format!("mark the one to start in: `default state {}`", child.name);
            let message = format!("`{path}` has no default state");
            let error = Diagnostic::new(Code::DEFAULT_STATE, span, message).help(help);
            sink.report(match sources.keyword_before(child.name.span, "state") {
                Some(keyword) if child.stack.is_none() => error.fix_before(keyword, "default "),
                _ => error,
            });
        }
    }
}
