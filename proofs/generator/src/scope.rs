//! What the code at one point can name and may do.

use std::rc::Rc;

use crate::model::{Function, Machine, Part};
use crate::types::Type;

/// What code may do. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Power {
    /// What a constant may, which cannot fault, though it may also use variables.
    Constant,
    /// It reads the game, prints and writes locals, as a render system may.
    Read,
    /// It also draws, queues and writes its own components, which the column plan allows.
    Own,
    Anything,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub is_writable: bool,
    /// What it is, for the form of a rule that captures it.
    pub kind: &'static str,
    /// It is a component, and so has a previous value.
    pub is_buffered: bool,
    /// For a handle, what its entity most likely has.
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub power: Power,
    /// How much deeper expressions and blocks may nest.
    pub depth: u32,
    /// How often this point is reached in one run of the body.
    pub rounds: u32,
    /// The first event that may be raised. With none left, it starts and moves no machine either.
    /// That keeps the queue from storms.
    pub first_event: usize,
    /// Whether a `raise` may reach all, and so multiply.
    pub may_broadcast: bool,
    /// What `return` gives, where it may stand.
    pub exit: Option<Option<Type>>,
    pub is_in_loop: bool,
    /// Of the loops around it.
    pub labels: Vec<String>,
    /// Its statements share a line, so that it can stand in a string.
    pub is_in_expression: bool,
    /// It runs for each element of a collection, so it must not make one grow.
    pub is_in_rule: bool,
    /// It writes nothing at all, as the value of an archetype or of a state's field.
    pub is_read_only: bool,
    pub is_render: bool,
    pub may_wait: bool,
    /// Not in the scripts of a machine type.
    pub may_defer: bool,
    pub transitions: Option<Transitions>,
}

/// Where `->` may lead.
#[derive(Clone)]
pub struct Transitions {
    pub machine: Rc<Machine>,
    /// The parents of the stack states around this point.
    pub stack_parents: Vec<String>,
}

impl Variable {
    pub fn new(name: &str, ty: &Type, is_writable: bool) -> Self {
        Self {
            name: name.to_owned(),
            ty: ty.clone(),
            is_writable,
            kind: if name == "self" { "self" } else { "a local" },
            is_buffered: false,
            parts: Vec::new(),
        }
    }

    pub fn handle(name: &str, parts: Vec<Part>) -> Self {
        Self {
            parts,
            ..Self::new(name, &Type::Entity, false)
        }
    }
}

impl Scope {
    pub fn new(power: Power, depth: u32) -> Self {
        Self {
            variables: Vec::new(),
            power,
            depth,
            rounds: 1,
            first_event: usize::MAX,
            may_broadcast: false,
            exit: None,
            is_in_loop: false,
            labels: Vec::new(),
            is_in_expression: false,
            is_in_rule: false,
            is_read_only: false,
            is_render: false,
            may_wait: false,
            may_defer: true,
            transitions: None,
        }
    }

    pub fn deeper(&self) -> Self {
        self.at_most(self.depth.saturating_sub(1))
    }

    pub fn at_most(&self, depth: u32) -> Self {
        Self {
            depth: self.depth.min(depth),
            ..self.clone()
        }
    }

    /// A name hides an earlier one.
    pub fn with(mut self, variable: Variable) -> Self {
        self.variables.retain(|it| it.name != variable.name);
        self.variables.push(variable);
        self
    }

    /// For an expression that is no part of the body around it, such as a default or a rule.
    pub fn detached(&self) -> Self {
        Self {
            exit: None,
            is_in_loop: false,
            labels: Vec::new(),
            may_wait: false,
            transitions: None,
            ..self.clone()
        }
    }

    /// For the body of a rule, but for its parameters.
    pub fn in_rule(&self) -> Self {
        Self {
            rounds: self.rounds * 8,
            is_in_rule: true,
            ..self.detached()
        }
    }

    pub fn repeated(&self, rounds: u32) -> Self {
        Self {
            rounds: self.rounds * rounds,
            may_broadcast: false,
            is_in_loop: true,
            ..self.deeper()
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.variables.iter().map(|it| &it.name)
    }

    pub fn has_self(&self) -> bool {
        self.names().any(|name| name == "self")
    }

    pub fn may_change(&self, ty: &Type) -> bool {
        !(self.is_read_only || self.is_in_rule && ty.can_grow())
    }

    /// As far as waiting goes.
    pub fn may_call(&self, function: &Function) -> bool {
        (self.may_wait || !function.is_script) && (self.may_defer || !function.defers)
    }

    /// The parameters that are rules.
    pub fn rules(&self) -> impl Iterator<Item = &Variable> {
        (self.variables.iter()).filter(|it| matches!(it.ty, Type::Rule(..)))
    }

    /// Whether code here can make a value of the type.
    pub fn can_make(&self, ty: &Type) -> bool {
        // A waiting script is saved, and the host's values cannot be.
        (self.power > Power::Constant || !ty.needs_game()) && !(self.may_wait && ty.is_extern())
    }
}
