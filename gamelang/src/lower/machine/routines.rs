//! Entering, leaving, suspending and resuming. Each is written once, and only if it does something.

use super::emitter::{Emitter, is_one_call};
use crate::lower::import::Import;
use crate::lower::selection;
use crate::program::checked::*;
use crate::source::Span;

/// Something that is done to a state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Routine {
    /// Runs one member: an `enter`, `exit`, `suspend` or `resume` block.
    Block(usize),
    /// Enters the root of a component or a value, unless it has started.
    Start,
    /// Exits all that is inside the state, and then the state.
    Leave,
    /// Exits the active child, whichever it is.
    LeaveChild,
    /// Exits or suspends the siblings of this stack state, which is about to be entered.
    MakeWay,
    /// `-> back`, out of the active child.
    Back,
    /// Suspends the active states inside the state, and then the state.
    Suspend,
    /// Suspends the active child, whichever it is.
    SuspendChild,
    /// Resumes the active child, whichever it is.
    ResumeChild,
    /// Starts the new values that the active states inside the state run, innermost first.
    StartInnerValues,
}

/// What a routine has turned out to be.
#[derive(Clone, Copy)]
pub enum Form {
    Empty,
    /// One statement, as short as a call.
    Inline,
    Function(FunctionId),
}

impl Emitter<'_> {
    /// The statement that does it, if there is anything to do.
    pub fn routine(&mut self, routine: Routine, state: StateId) -> Vec<Statement> {
        let form = match self.machines.routines.get(&(routine, state)) {
            Some(known) => *known,
            None => self.define_routine(routine, state),
        };
        match (form, routine) {
            (Form::Empty, _) => Vec::new(),
            (Form::Inline, _) => self.routine_body(routine, state),
            (Form::Function(function), Routine::Block(member)) => {
                let span = self.program.states[state].members[member].span;
                let call = self.call(function, None, span);
                let contained = StatementKind::Contain(call, Block::default());
                vec![build::statement(contained, span)]
            }
            (Form::Function(function), _) => {
                let span = self.site.place.span;
                vec![build::evaluate(self.invoke(function, None, span))]
            }
        }
    }

    /// Does a routine to the active child of `parent`.
    fn for_child(&mut self, routine: Routine, parent: StateId) -> Vec<Statement> {
        self.dispatch(parent, Vec::new(), |it, child| it.routine(routine, child))
    }

    /// Enters the state and the active states inside it.
    pub fn enter(&mut self, state: StateId) -> Vec<Statement> {
        let own = self.enter_alone(state);
        [own, self.dispatch(state, Vec::new(), Self::enter)].concat()
    }

    /// Resumes the state and the states inside it.
    fn resume(&mut self, state: StateId) -> Vec<Statement> {
        let own = self.blocks(state, "resume");
        // The timed transition that it was suspended in has been replaced.
        let between = match self.machines.hidden[state].pending {
            Some(_) => self.enter_default_child(state, self.program.states[state].header.span),
            None => Vec::new(),
        };
        [own, self.dispatch(state, between, Self::resume)].concat()
    }

    /// Runs a state's `enter` blocks and starts its values, but does not enter its child.
    pub fn enter_alone(&mut self, state: StateId) -> Vec<Statement> {
        [self.blocks(state, "enter"), self.start_values(state)].concat()
    }

    pub fn start_values(&mut self, holder: StateId) -> Vec<Statement> {
        let values = self.values(holder).into_iter();
        Vec::from_iter(values.flat_map(|value| self.at(value, Self::start)))
    }

    /// Whether a component or a value has yet to run its first `enter` blocks.
    pub fn is_new(&self) -> Expr {
        build::not(self.started().read())
    }

    /// Runs those blocks, if it has.
    pub fn start(&mut self) -> Vec<Statement> {
        self.routine(Routine::Start, self.site.root)
    }

    fn started(&self) -> Place {
        let (root, span) = (self.site.root, self.site.place.span);
        let field = self.machines.hidden[root].started;
        self.field(root, field.expect("it is not game-wide"), span)
    }

    fn define_routine(&mut self, routine: Routine, state: StateId) -> Form {
        let declared = &self.program.states[state];
        let mut span = declared.header.span;
        let verb = match routine {
            Routine::Block(member) => {
                span = declared.members[member].span;
                declared.members[member].trigger.keyword()
            }
            Routine::Start => "start",
            Routine::Leave => "leave",
            Routine::LeaveChild => "leave child of",
            Routine::MakeWay => "make way for",
            Routine::Back => "go back in",
            Routine::Suspend => "suspend all of",
            Routine::SuspendChild => "suspend child of",
            Routine::ResumeChild => "resume child of",
            Routine::StartInnerValues => "start values in",
        };
        let name = self.name(verb, state);
        let (draft, body) = self.write(name, span, |it| it.routine_body(routine, state));
        let is_short = is_one_call(&body)
            || matches!(&body[..], [only] if matches!(only.kind, StatementKind::Assign { .. }));
        let form = match &body[..] {
            [] => Form::Empty,
            _ if is_short && !matches!(routine, Routine::Block(_)) => Form::Inline,
            _ => Form::Function(draft.define(self.program, body)),
        };
        self.machines.routines.insert((routine, state), form);
        form
    }

    fn routine_body(&mut self, routine: Routine, state: StateId) -> Vec<Statement> {
        let span = self.program.states[state].header.span;
        match routine {
            Routine::Block(member) => {
                let member = self.program.states[state].members[member].clone();
                self.action(state, &mut Import::new(&member.locals), &member)
            }
            Routine::Start => {
                let mark = build::assign(self.started(), build::boolean(true, span));
                match self.enter(state) {
                    entries if entries.is_empty() => vec![mark],
                    entries => vec![build::when(self.is_new(), [vec![mark], entries].concat())],
                }
            }
            Routine::Leave => [
                self.routine(Routine::LeaveChild, state),
                self.leave_covered(state, build::int(0, span)),
                self.blocks(state, "exit"),
                Vec::from_iter(self.end_entities(state, span)),
            ]
            .concat(),
            Routine::LeaveChild => self.for_child(Routine::Leave, state),
            Routine::MakeWay => self.make_way(state),
            Routine::Back => self.back(state, span),
            Routine::Suspend => {
                let inner = self.for_child(routine, state);
                [inner, self.blocks(state, "suspend")].concat()
            }
            Routine::SuspendChild => self.for_child(Routine::Suspend, state),
            Routine::ResumeChild => self.dispatch(state, Vec::new(), Self::resume),
            Routine::StartInnerValues => self.dispatch(state, Vec::new(), |it, child| {
                [it.routine(routine, child), it.start_values(child)].concat()
            }),
        }
    }

    /// Runs the state's members that begin with this word.
    fn blocks(&mut self, state: StateId, keyword: &str) -> Vec<Statement> {
        let members = self.program.states[state].members.iter().enumerate();
        let wanted = members.filter(|(_, member)| member.trigger.keyword() == keyword);
        (Vec::from_iter(wanted.map(|(index, _)| index)).into_iter())
            .flat_map(|index| self.routine(Routine::Block(index), state))
            .collect()
    }

    /// Ends the entities whose archetypes are `in` the state.
    fn end_entities(&mut self, state: StateId, span: Span) -> Option<Statement> {
        let filter = Filter {
            any: vec![self.machines.ending_tags.get(&state)?.clone()],
            ..Filter::default()
        };
        let query = ExprKind::Query(selection::intern(self.program, filter), None);
        let (element, entity) = self.declare("entity", Type::ENTITY, span);
        let walk = Walk::Entities {
            index: None,
            element,
            list: Expr::new(query, Type::ENTITY.list(), span),
        };
        let (entity, death) = (entity.read(), Death::Ended);
        let end = build::statement(StatementKind::Despawn { entity, death }, span);
        Some(build::for_each(walk, vec![end], span))
    }
}
