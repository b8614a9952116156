//! The function that is being written for a machine, and the places that it works on.

use std::mem;

use super::construct::{Constructor, field_name};
use super::{Machines, parent_of};
use crate::lower::{Lowering, trace};
use crate::program::build::Draft;
use crate::program::checked::*;
use crate::source::Span;

/// Writes the code of one machine, and of the values that it runs.
pub struct Emitter<'a> {
    pub program: &'a mut Program,
    pub machines: &'a mut Machines,
    pub draft: Draft,
    pub site: Site,
}

/// A machine, as the function at hand reaches it.
#[derive(Clone)]
pub struct Site {
    pub root: StateId,
    pub kind: MachineKind,
    pub place: Place,
    /// For tracing, the pieces of the path by which a program would name it.
    pub name: Vec<Expr>,
}

/// With a state, what tells apart the functions that are written once.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Purpose {
    Step,
    Hear(EventId),
    /// Exits the suspended children, down to a depth.
    LeaveCovered,
    /// For tracing, names the active state.
    Name,
    /// A `goto`, an `add` or a constructor, with the states that it enters afresh and the fields
    /// that it gives.
    Request(&'static str, Vec<StateId>, Vec<(StateId, usize)>),
}

impl Purpose {
    /// That of the function that does something with such a target, and the arguments for it.
    pub fn request(verb: &'static str, target: &Target) -> (Self, Vec<Expr>) {
        let values = target.values.iter();
        let (fields, arguments) = values.map(|it| ((it.0, it.1), it.2.clone())).unzip();
        (Self::Request(verb, target.fresh.clone(), fields), arguments)
    }
}

impl Lowering<'_> {
    /// For a game-wide machine, or the machine component of `self`.
    pub(super) fn emitter(&mut self, machine: MachineId) -> Emitter<'_> {
        let program = &mut *self.program;
        let machine = &program.machines[machine];
        let (root, kind, span) = (machine.root, machine.kind, machine.header.span);
        let ty = program.state_type(root);
        let place = match kind {
            MachineKind::GameWide(resource, _) => Place::new(Root::Resource(resource), ty, span),
            MachineKind::Component(id, _) => {
                build::component(program, build::self_entity(span), id)
            }
            MachineKind::Value => unreachable!("a value is reached through its holder"),
        };
        let name = vec![build::string(&machine.header.name, span)];
        Emitter {
            program,
            machines: &mut self.machines,
            draft: Draft::new(String::new(), span),
            site: Site {
                root,
                kind,
                place,
                name,
            },
        }
    }
}

impl Site {
    pub fn has_self(&self) -> bool {
        matches!(self.kind, MachineKind::Component(..))
    }

    pub fn is_value(&self) -> bool {
        self.kind == MachineKind::Value
    }
}

/// Functions.
impl Emitter<'_> {
    /// Has `write` give the code of a new function of the machine, whose draft comes back with it.
    pub fn write<T>(
        &mut self,
        name: String,
        span: Span,
        write: impl FnOnce(&mut Self) -> T,
    ) -> (Draft, T) {
        let (mut draft, mut site) = (Draft::new(name, span), self.site.clone());
        draft.has_self = site.has_self();
        if site.is_value() {
            let value = draft.parameter(self.program.path_name(site.root), site.place.ty);
            draft.locals[value].mutable = true;
            site.place = build::local(&draft.locals, value, span);
            site.name.clear();
            if self.program.is_traced {
                let path = draft.parameter("path", Type::String);
                (site.name).push(build::local(&draft.locals, path, span).read());
            }
        }
        let outer = mem::replace(&mut self.draft, draft);
        let code = self.at(site, write);
        (mem::replace(&mut self.draft, outer), code)
    }

    /// Adds a function that gives nothing.
    pub fn define(
        &mut self,
        name: String,
        span: Span,
        write: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> FunctionId {
        let (draft, body) = self.write(name, span, write);
        draft.define(self.program, body)
    }

    /// The function that `define` added the first time.
    pub fn once(
        &mut self,
        purpose: Purpose,
        state: StateId,
        define: impl FnOnce(&mut Self) -> FunctionId,
    ) -> FunctionId {
        let key = (purpose, state);
        let known = self.machines.functions.get(&key).copied();
        let function = known.unwrap_or_else(|| define(self));
        *self.machines.functions.entry(key).or_insert(function)
    }

    /// A call of one of the machine's functions, with the arguments that follow the machine.
    pub fn call(&self, function: FunctionId, more: Option<Argument>, span: Span) -> Call {
        let mut arguments = Vec::new();
        if self.site.is_value() {
            arguments.push(Argument::Place(self.state(self.site.root, span)));
            if self.program.is_traced {
                arguments.push(Argument::Value(trace::text(self.site.name.clone(), span)));
            }
        }
        Call {
            function,
            arguments: arguments.into_iter().chain(more).enumerate().collect(),
            entity: (self.site.has_self()).then(|| Box::new(build::self_entity(span))),
        }
    }

    /// The same, as an expression.
    pub fn invoke(&self, function: FunctionId, more: Option<Argument>, span: Span) -> Expr {
        let call = ExprKind::Call(self.call(function, more, span));
        Expr::new(call, self.program.functions[function].result.clone(), span)
    }

    /// A function's name, such as `enter Menu.Options`.
    pub fn name(&self, verb: &str, state: StateId) -> String {
        format!("{verb} {}", self.program.path_name(state))
    }

    /// Declares a local of the function at hand.
    pub fn declare(&mut self, name: &str, ty: Type, span: Span) -> (LocalId, Place) {
        let local = build::declare(&mut self.draft.locals, name, ty, span);
        (local, self.local(local, span))
    }

    pub fn local(&self, local: LocalId, span: Span) -> Place {
        build::local(&self.draft.locals, local, span)
    }

    pub fn constructor(&mut self) -> Constructor<'_> {
        Constructor {
            program: self.program,
            machines: self.machines,
            locals: &mut self.draft.locals,
            root: Some(&self.site.place),
        }
    }
}

/// States and values.
impl Emitter<'_> {
    /// Writes code for another machine.
    pub fn at<T>(&mut self, site: Site, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.site, site);
        let code = write(self);
        self.site = outer;
        code
    }

    /// The value in a field of a state. Its place has the span.
    pub fn value(&self, holder: StateId, field: usize, machine: MachineId, span: Span) -> Site {
        let own = [".", field_name(self.program, holder, field)];
        let mut name = self.path(holder, span);
        name.extend(own.map(|it| build::string(it, span)));
        Site {
            root: self.program.machines[machine].root,
            kind: MachineKind::Value,
            place: self.field(holder, field, span),
            name,
        }
    }

    /// All the values that a state runs, each with the span of its `run`.
    pub fn values(&self, holder: StateId) -> Vec<Site> {
        if !self.machines.hearing.is_holder(holder) {
            return Vec::new();
        }
        let members = self.program.states[holder].members.iter();
        let values = members.filter_map(|member| match member.trigger {
            Trigger::Run { field, machine } => {
                Some(self.value(holder, field, machine, member.span))
            }
            _ => None,
        });
        values.collect()
    }

    /// The record of a state that is active or suspended.
    pub fn state(&self, state: StateId, span: Span) -> Place {
        let mut root = self.site.place.clone();
        root.span = span;
        self.program.state_place(root, state, Presence::Kept)
    }

    pub fn field(&self, state: StateId, field: usize, span: Span) -> Place {
        let ty = self.program.state_field(state, field).ty.clone();
        self.state(state, span).then(Step::Field(field), ty)
    }

    /// The enum that holds a parent's active child.
    pub fn child(&self, parent: StateId, span: Span) -> Place {
        let children = self.program.states[parent].layout.children;
        self.field(parent, children.expect("it is a parent").0, span)
    }

    /// The list of a parent's suspended children, if it can have any.
    pub fn covered(&self, parent: StateId, span: Span) -> Option<Place> {
        Some(self.field(parent, self.program.states[parent].layout.covered?, span))
    }

    /// Sets the machine's `progress` to a `Float`, or else to null.
    pub fn set_progress(&self, value: Option<Expr>, span: Span) -> Statement {
        let field = self.program.states[self.site.root].layout.progress;
        let place = self.field(self.site.root, field.expect("it is a root"), span);
        let null = build::null(place.ty.clone(), span);
        build::assign(place, value.map_or(null, build::some))
    }

    /// Whether a state is its parent's active child.
    pub fn is_active(&self, state: StateId, span: Span) -> Expr {
        let parent = self.state(parent_of(self.program, state), span);
        build::exists(self.program.child_place(parent, state, Presence::Active))
    }

    /// Whether `parent` is without a child, if it ever can be.
    pub fn is_between(&self, parent: StateId, span: Span) -> Option<Expr> {
        let next = self.field(parent, self.machines.hidden[parent].pending?.next, span);
        let children = self.child(parent, span).ty;
        Some(build::exists(next.then(Step::Unwrap, children)))
    }

    /// Runs the code for the active child of `parent`, or `between` during a timed transition.
    pub fn dispatch(
        &mut self,
        parent: StateId,
        between: Vec<Statement>,
        code: impl FnMut(&mut Self, StateId) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let state = &self.program.states[parent];
        let is_between = self.is_between(parent, state.header.span);
        let otherwise = is_between.filter(|_| !between.is_empty());
        let otherwise = Vec::from_iter(otherwise.map(|test| build::when(test, between)));
        self.dispatch_among(parent, state.children.clone(), otherwise, code)
    }

    /// Runs the code for the one of these `children` that is active. If that has none, or none is
    /// active, it runs `otherwise`.
    pub fn dispatch_among(
        &mut self,
        parent: StateId,
        children: Vec<StateId>,
        otherwise: Vec<Statement>,
        mut code: impl FnMut(&mut Self, StateId) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let arms = children.into_iter().filter_map(|child| {
            let body = code(self, child);
            (!body.is_empty()).then(|| (self.program.variant_of(child), build::block(body)))
        });
        let arms = Vec::from_iter(arms);
        let state = &self.program.states[parent];
        let span = state.header.span;
        match &arms[..] {
            [] => return otherwise,
            // A lone call that takes nothing has no use for a borrow.
            [(child, Block { statements, .. })]
                if otherwise.is_empty()
                    && is_one_call(statements)
                    && statements.places().count() == 0 =>
            {
                let is_active = self.is_active(state.children[*child], span);
                return vec![build::when(is_active, statements.clone())];
            }
            _ => {}
        }
        let borrow = Box::new(Borrow {
            place: self.child(parent, span),
            arms,
            otherwise: build::block(otherwise),
        });
        vec![build::statement(StatementKind::Borrow(borrow), span)]
    }
}

pub fn is_one_call(code: &[Statement]) -> bool {
    match Vec::from_iter(code.iter().map(|it| &it.kind))[..] {
        [StatementKind::Evaluate(value)] => matches!(value.kind, ExprKind::Call(_)),
        [StatementKind::Contain(_, recovery)] => recovery.statements.is_empty(),
        _ => false,
    }
}
