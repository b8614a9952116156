//! Entering, leaving, suspending and resuming. Each is written once, and only if it does something.

use super::{Instance, parent_of, variant_of};
use crate::lower::import::Import;
use crate::lower::{Locals, Lowering, build, selection};
use crate::program::{
    Arm, Binary, Builtin, Death, Expr, ExprKind, Filter, Member, Mutation, Pattern, Place, StateId,
    Statement, StatementKind, Step, Trigger, Type, Walk,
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
    Suspend,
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
        mut code: impl FnMut(&mut Self, StateId) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let span = self.program.states[parent].header.span;
        let children = self.program.states[parent].children.clone();
        let is_between = self.is_between(instance, parent, span);
        if let ([only], None) = (&children[..], &is_between) {
            return code(self, *only);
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

    /// Puts the active child of `parent` on top of the suspended ones.
    pub(super) fn push_child(&self, instance: &Instance, parent: StateId, span: Span) -> Statement {
        let covered = instance
            .covered(self.program, parent, span)
            .expect("it has a stack child");
        let child = instance.child(self.program, parent, span).read();
        let push = ExprKind::Mutate(Mutation::Push, Box::new(covered), vec![child]);
        build::evaluate(Expr::new(push, Type::Nothing, span))
    }

    fn started(&self, instance: &Instance, span: Span) -> Place {
        let field = self.machines.hidden[instance.root]
            .started
            .expect("it is not game-wide");
        instance.field(self.program, instance.root, field, span)
    }

    /// Whether `parent` is without a child, if it ever can be.
    fn is_between(&self, instance: &Instance, parent: StateId, span: Span) -> Option<Expr> {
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
                (
                    "uncover",
                    vec![own, self.routine(instance, Routine::ResumeChild, state)],
                )
            }
            Routine::ResumeChild => {
                let between = match self.machines.hidden[state].pending {
                    Some(_) => self.enter_default_child(instance, state, state, locals, span),
                    None => Vec::new(),
                };
                let resume =
                    |this: &mut Self, child| this.routine(instance, Routine::Resume, child);
                (
                    "uncover child of",
                    vec![self.dispatch(instance, state, between, resume)],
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
        let archetypes = self.program.archetypes.values();
        let tags: Vec<_> = archetypes
            .filter(|archetype| archetype.ends_with.contains(&state))
            .map(|archetype| archetype.tag)
            .collect();
        if tags.is_empty() {
            return Vec::new();
        }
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

    fn make_way(
        &mut self,
        instance: &Instance,
        state: StateId,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let span = self.program.states[state].header.span;
        let parent = parent_of(self.program, state);

        let is_active = instance.is_active(self.program, state, span);
        let replace = self.routine(instance, Routine::Leave, state);

        let is_suspended = build::exists(instance.state(self.program, state, span));
        let mut unwind = self.routine(instance, Routine::LeaveChild, parent);
        unwind.extend(self.leave_covered(instance, parent, Some(state), locals));

        let mut cover = self.for_child(instance, Routine::Suspend, parent);
        cover.push(self.push_child(instance, parent, span));
        if let Some(is_between) = self.is_between(instance, parent, span) {
            cover = vec![build::when(build::not(is_between), cover)];
        }
        build::choose(vec![(is_active, replace), (is_suspended, unwind)], cover)
    }

    /// Exits the suspended children of `parent` from the top down. With `last` it stops after that
    /// one, and drops from the list those that it has exited.
    fn leave_covered(
        &mut self,
        instance: &Instance,
        parent: StateId,
        last: Option<StateId>,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let span = self.program.states[parent].header.span;
        let Some(covered) = instance.covered(self.program, parent, span) else {
            return Vec::new();
        };
        let arm = |pattern, body| Arm {
            pattern,
            guard: None,
            body: build::block(body),
        };
        let mut arms = Vec::new();
        for child in self.program.states[parent].children.clone() {
            let mut body = self.routine(instance, Routine::Leave, child);
            body.extend(
                (last == Some(child)).then(|| build::statement(StatementKind::Break, span)),
            );
            if !body.is_empty() {
                arms.push(arm(
                    Pattern::Variant(variant_of(self.program, child), Vec::new()),
                    body,
                ));
            }
        }
        if arms.is_empty() {
            return Vec::new();
        }
        if arms.len() < self.program.states[parent].children.len()
            || self.machines.hidden[parent].pending.is_some()
        {
            arms.push(arm(Pattern::Any, Vec::new()));
        }

        // A `for` burns no fuel, so an `exit` block that has used it all cannot stop the transition.
        let depth = build::declare(locals, "depth", Type::Int, span);
        locals[depth].mutable = true;
        let counter = build::local(locals, depth, span);
        let element = instance.child(self.program, parent, span).ty;
        let top = covered
            .clone()
            .then(Step::Index(counter.clone().read()), element)
            .read();
        let body = build::block(vec![
            build::count(counter.clone(), Binary::Subtract),
            build::evaluate(Expr::new(
                ExprKind::Match(Box::new(top), arms),
                Type::Nothing,
                span,
            )),
        ]);
        let local = build::declare(locals, "round", Type::Int, span);
        let walk = Walk::Range {
            local,
            start: build::int(0, span),
            end: counter.clone().read(),
            inclusive: false,
        };
        let mut statements = vec![
            build::bind(
                depth,
                build::builtin(Builtin::Len, vec![covered.clone().read()], Type::Int, span),
            ),
            build::statement(StatementKind::For { walk, body }, span),
        ];
        if last.is_some() {
            let arguments = vec![covered.clone().read(), build::int(0, span), counter.read()];
            let below = build::builtin(Builtin::Slice, arguments, covered.ty.clone(), span);
            statements.push(build::assign(covered, below));
        }
        statements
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
