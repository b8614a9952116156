//! What a program has declared so far.

use std::rc::Rc;

use crate::scope::Power;
use crate::types::{Field, Record, Type};

/// An item of a component list.
#[derive(Clone)]
pub struct Part {
    pub name: String,
    pub kind: PartKind,
    /// The switch or machine of which an entity has one variant or state; else its own name.
    pub group: String,
}

#[derive(Clone)]
pub enum PartKind {
    Tag,
    Wrapper(Type),
    Record(Rc<Record>),
    Trait,
    /// A machine component, or one of its states.
    Machine,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    /// Whether another function has its name.
    pub is_shared: bool,
    pub is_script: bool,
    /// Whether it is a script that reaches a `defer`.
    pub defers: bool,
    pub type_parameters: Vec<Type>,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    pub power: Power,
    pub work: u32,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub is_mutable: bool,
    pub has_default: bool,
    /// Its argument's own type chooses the function or a type argument, so it must not need a conversion.
    pub is_exact: bool,
}

#[derive(Clone)]
pub struct Archetype {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MachineKind {
    GameWide,
    Component,
    Value,
}

pub struct Machine {
    pub kind: MachineKind,
    pub root: State,
    /// Of all the states below the root.
    pub paths: Vec<StatePath>,
}

pub struct State {
    pub name: String,
    pub fields: Vec<Field>,
    /// The first is the default.
    pub children: Vec<State>,
    pub is_stack: bool,
}

#[derive(Clone)]
pub struct StatePath {
    /// From a child of the root down.
    pub text: String,
    pub fields: Vec<Field>,
    pub has_stack: bool,
}

/// A trait with a writable `Int` and a computed `String`.
pub struct Trait {
    pub name: String,
    pub count: String,
    pub label: String,
}

#[derive(Default)]
pub struct Model {
    /// The structs and enums that anything may hold.
    pub types: Vec<Type>,
    /// The generic ones, each with its own parameters as its arguments.
    pub generics: Vec<Type>,
    /// Those that only a local may hold.
    pub extern_types: Vec<Type>,
    pub constants: Vec<Field>,
    /// Statements for the test, which hold a constant to the value that its code has at run time.
    pub constant_checks: Vec<String>,
    pub resources: Vec<Rc<Record>>,
    /// Code that hears of one raises only those after it.
    pub events: Vec<Rc<Record>>,
    pub input_events: Vec<String>,
    /// What reads an action, with its type.
    pub readings: Vec<Field>,
    pub parts: Vec<Part>,
    /// The wrapper of a `Vec2` that `near` searches by.
    pub position: String,
    /// The wrapper of an integer vector, which `near` searches by too.
    pub cell: Option<Part>,
    pub component_trait: Option<Trait>,
    pub archetypes: Vec<Archetype>,
    pub functions: Vec<Function>,
    pub machines: Vec<Rc<Machine>>,
    pub systems: Vec<String>,
    pub has_externs: bool,
}

impl Function {
    /// The type of the rule that its name stands for, if it does.
    pub fn as_rule(&self) -> Option<Type> {
        let is_plain = |it: &Parameter| !it.is_mutable && !it.is_exact;
        let fits =
            !self.is_script && !self.parameters.is_empty() && self.parameters.iter().all(is_plain);
        let result = Some(self.result.clone().unwrap_or(Type::NOTHING))
            .filter(|it| fits && !it.is_extern())?;
        let parameters = self.parameters.iter().map(|it| it.ty.clone());
        Some(Type::Rule(parameters.collect(), Rc::new(result)))
    }
}

impl Part {
    /// That of `e[Part]`, where code reads it as a value.
    pub fn ty(&self) -> Option<Type> {
        match &self.kind {
            PartKind::Wrapper(ty) => Some(ty.clone()),
            PartKind::Record(record) => Some(Type::Record(record.clone())),
            _ => None,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.name == self.group
    }
}
