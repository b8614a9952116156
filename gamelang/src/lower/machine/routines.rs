//! Entering, leaving, suspending and resuming. Each is written once, and only if it does something.

use super::Instance;
use crate::lower::import::Import;
use crate::lower::{Locals, Lowering, build, selection};
use crate::program::checked::{
    Death, Expr, ExprKind, Filter, Member, Place, StateId, Statement, StatementKind, Step, Trigger,
    Type, Walk,
};
use crate::source::Span;

/// Something that is done to a state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Routine {
    /// Runs one member: an `enter`, `exit`, `suspend` or `resume` block.
    Block(usize),
    /// Marks a root as started, and enters it.
    Start,
    /// Enters the state and the active states inside it.
    Enter,
    /// Exits all that is inside the state, and then the state.
    Leave,
    /// Exits the active child, whichever it is.
    LeaveChild,
    /// Exits the suspended children, from the top down.
    LeaveCovered,
    /// Exits or suspends the siblings of this stack state, which is about to be entered.
    MakeWay,
    /// Suspends the active states inside the state, and then the state.
    Suspend,
    /// Suspends the active child, whichever it is.
    SuspendChild,
    /// Resumes the state and the states inside it.
    Resume,
    /// Resumes the active child, whichever it is.
    ResumeChild,
}

impl Lowering<'_> {
    /// The call that does it, or nothing if there is nothing to do.
    pub(super) fn routine(
        &mut self,
        instance: &Instance,
        routine: Routine,
        state: StateId,
    ) -> Vec<Statement> {
        let key = (instance.holders.clone(), routine, state);
        if let Some(known) = self.machines.routines.get(&key) {
            return known.clone();
        }
        let call = match routine {
            Routine::Block(member) => self.block_routine(instance, state, member),
            _ => self.composite_routine(instance, routine, state),
        };
        self.machines.routines.insert(key, call.clone());
        call
    }

    /// Runs a state's `enter` blocks and starts its values, but does not enter its child.
    pub(super) fn enter_alone(&mut self, instance: &Instance, state: StateId) -> Vec<Statement> {
        let mut body = self.blocks(instance, state, |trigger| matches!(trigger, Trigger::Enter));
        for (value, span) in instance.values(self.program, state) {
            body.push(self.start_if_new(&value, span));
        }
        body
    }

    /// Whether a component or a value has yet to run its first `enter` blocks.
    pub(super) fn is_new(&self, instance: &Instance, span: Span) -> Expr {
        build::not(self.started(instance, span).read())
    }

    pub(super) fn start_if_new(&mut self, instance: &Instance, span: Span) -> Statement {
        build::when(
            self.is_new(instance, span),
            self.routine(instance, Routine::Start, instance.root),
        )
    }

    /// Does a routine to the active child of `parent`.
    pub(super) fn for_child(
        &mut self,
        instance: &Instance,
        routine: Routine,
        parent: StateId,
    ) -> Vec<Statement> {
        self.dispatch(instance, parent, Vec::new(), |this, child| {
            this.routine(instance, routine, child)
        })
    }

    /// Runs the code for the active child of `parent`, or `between` during a timed transition.
    pub(super) fn dispatch(
        &mut self,
        instance: &Instance,
        parent: StateId,
        between: Vec<Statement>,
        code: impl FnMut(&mut Self, StateId) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let children = self.program.states[parent].children.clone();
        self.dispatch_among(instance, parent, children, between, code)
    }

    /// The same, where only some `children` can have any code.
    pub(super) fn dispatch_among(
        &mut self,
        instance: &Instance,
        parent: StateId,
        children: impl IntoIterator<Item = StateId>,
        between: Vec<Statement>,
        mut code: impl FnMut(&mut Self, StateId) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let span = self.program.states[parent].header.span;
        let is_between = self.is_between(instance, parent, span);
        if let (&[only], None) = (&self.program.states[parent].children[..], &is_between) {
            return code(self, only);
        }
        let mut branches = Vec::new();
        for child in children {
            let span = self.program.states[child].header.span;
            branches.push((
                instance.is_active(self.program, child, span),
                code(self, child),
            ));
        }
        branches.extend(is_between.map(|condition| (condition, between)));
        branches.retain(|(_, body)| !body.is_empty());
        build::choose(branches, Vec::new())
    }

    fn started(&self, instance: &Instance, span: Span) -> Place {
        let field = self.machines.hidden[instance.root]
            .started
            .expect("it is not game-wide");
        instance.field(self.program, instance.root, field, span)
    }

    /// Whether `parent` is without a child, if it ever can be.
    pub(super) fn is_between(
        &self,
        instance: &Instance,
        parent: StateId,
        span: Span,
    ) -> Option<Expr> {
        let next = instance.field(
            self.program,
            parent,
            self.machines.hidden[parent].pending?.next,
            span,
        );
        Some(build::exists(next.then(
            Step::Unwrap,
            instance.child(self.program, parent, span).ty,
        )))
    }

    fn blocks(
        &mut self,
        instance: &Instance,
        state: StateId,
        is_wanted: fn(&Trigger) -> bool,
    ) -> Vec<Statement> {
        let members = self.program.states[state].members.iter().enumerate();
        let wanted: Vec<_> = members
            .filter(|(_, member)| is_wanted(&member.trigger))
            .map(|(index, _)| index)
            .collect();
        wanted
            .into_iter()
            .flat_map(|index| self.routine(instance, Routine::Block(index), state))
            .collect()
    }

    fn block_routine(
        &mut self,
        instance: &Instance,
        state: StateId,
        index: usize,
    ) -> Vec<Statement> {
        let Member {
            locals,
            trigger,
            action,
            span,
            ..
        } = self.program.states[state].members[index].clone();
        let verb = match trigger {
            Trigger::Enter => "enter",
            Trigger::Exit => "exit",
            Trigger::Suspend => "suspend",
            _ => "resume",
        };
        let mut draft = instance.draft(
            format!("{verb} {}", instance.name_of(self.program, state)),
            span,
        );
        let body = self.member_block(
            instance,
            state,
            &mut Import::new(&locals),
            &action,
            &mut draft.locals,
        );
        if body.is_empty() {
            return body;
        }
        let call = instance.call(draft.define(self.program, body), Vec::new(), span);
        vec![build::statement(StatementKind::Contain(call), span)]
    }

    fn composite_routine(
        &mut self,
        instance: &Instance,
        routine: Routine,
        state: StateId,
    ) -> Vec<Statement> {
        let span = self.program.states[state].header.span;
        let mut draft = instance.draft(String::new(), span);
        let locals = &mut draft.locals;
        let (verb, parts) = match routine {
            Routine::Block(_) => unreachable!("a block has a function of its own"),
            Routine::Start => {
                let mark = build::assign(self.started(instance, span), build::boolean(true, span));
                let own = self.enter_alone(instance, state);
                (
                    "start",
                    vec![
                        vec![mark],
                        own,
                        self.for_child(instance, Routine::Enter, state),
                    ],
                )
            }
            Routine::Enter => (
                "activate",
                vec![
                    self.enter_alone(instance, state),
                    self.for_child(instance, routine, state),
                ],
            ),
            Routine::Leave => {
                let child = self.routine(instance, Routine::LeaveChild, state);
                let covered = self.routine(instance, Routine::LeaveCovered, state);
                let own = self.blocks(instance, state, |trigger| matches!(trigger, Trigger::Exit));
                (
                    "leave",
                    vec![child, covered, own, self.end_entities(state, locals, span)],
                )
            }
            Routine::LeaveChild => (
                "leave child of",
                vec![self.for_child(instance, Routine::Leave, state)],
            ),
            Routine::SuspendChild => (
                "cover child of",
                vec![self.for_child(instance, Routine::Suspend, state)],
            ),
            Routine::ResumeChild => (
                "uncover child of",
                vec![self.for_child(instance, Routine::Resume, state)],
            ),
            Routine::LeaveCovered => (
                "leave covered of",
                vec![self.leave_covered(instance, state, None, locals)],
            ),
            Routine::MakeWay => ("make way for", vec![self.make_way(instance, state, locals)]),
            Routine::Suspend => {
                let child = self.for_child(instance, routine, state);
                (
                    "cover",
                    vec![
                        child,
                        self.blocks(instance, state, |trigger| {
                            matches!(trigger, Trigger::Suspend)
                        }),
                    ],
                )
            }
            Routine::Resume => {
                let own = self.blocks(instance, state, |trigger| {
                    matches!(trigger, Trigger::Resume)
                });
                // The timed transition that it was suspended in has been replaced.
                let between = match self.machines.hidden[state].pending {
                    Some(_) => self.enter_default_child(instance, state, state, locals, span),
                    None => Vec::new(),
                };
                let resume =
                    |this: &mut Self, child| this.routine(instance, Routine::Resume, child);
                (
                    "uncover",
                    vec![own, self.dispatch(instance, state, between, resume)],
                )
            }
        };

        let body = parts.concat();
        if body.len() <= 1 && body.iter().all(is_simple) {
            return body;
        }
        draft.header.name = format!("{verb} {}", instance.name_of(self.program, state));
        vec![instance.invoke(draft.define(self.program, body), span)]
    }

    /// Ends the entities whose archetypes are `in` the state.
    fn end_entities(&mut self, state: StateId, locals: &mut Locals, span: Span) -> Vec<Statement> {
        let Some(tags) = self.machines.ending_tags.get(&state).cloned() else {
            return Vec::new();
        };
        let filter = selection::intern(
            self.program,
            Filter {
                any: vec![tags],
                ..Filter::default()
            },
        );
        let element = build::declare(locals, "entity", Type::ENTITY, span);
        let list = Expr::new(ExprKind::Query(filter, None), Type::ENTITY.list(), span);
        let entity = build::local(locals, element, span).read();
        let end = build::statement(
            StatementKind::Despawn {
                entity,
                death: Death::Ended,
            },
            span,
        );
        let walk = Walk::Entities {
            index: None,
            element,
            list,
        };
        vec![build::statement(
            StatementKind::For {
                walk,
                body: build::block(vec![end]),
            },
            span,
        )]
    }
}

/// Whether a statement is as short as the call of a function that held it.
fn is_simple(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Contain(_) | StatementKind::Assign { .. } => true,
        StatementKind::Evaluate(value) => matches!(value.kind, ExprKind::Call(_)),
        _ => false,
    }
}
