//! What a program has declared so far.

use std::fmt::{self, Display};
use std::rc::Rc;

use crate::scope::Power;

#[derive(Clone, PartialEq)]
pub enum Type {
    Int,
    Float,
    Boolean,
    String,
    Vec2,
    Vec3,
    Entity,
    Optional(Rc<Type>),
    List(Rc<Type>),
    Map(Rc<Type>, Rc<Type>),
    Record(Rc<Record>),
    Enum(Rc<Enum>),
    /// Of a name that is taken, and that no code uses as a value.
    Reserved,
}

/// Anything with fields. Each of them has a default or a zero value.
#[derive(PartialEq)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
    /// The host's function that makes one of an `Int`, if it is an extern type.
    pub maker: Option<&'static str>,
    pub is_struct: bool,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

#[derive(PartialEq)]
pub struct Enum {
    pub name: String,
    pub variants: Vec<Record>,
    pub is_extern: bool,
}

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
    /// Those that only a local may.
    pub extern_types: Vec<Type>,
    pub constants: Vec<Field>,
    pub resources: Vec<Rc<Record>>,
    /// Code that hears of one raises only those after it.
    pub events: Vec<Rc<Record>>,
    pub input_events: Vec<String>,
    /// What reads an action, with its type.
    pub readings: Vec<Field>,
    pub parts: Vec<Part>,
    /// The wrapper of a `Vec2` that `near` searches by.
    pub position: String,
    pub component_trait: Option<Trait>,
    pub archetypes: Vec<Archetype>,
    pub functions: Vec<Function>,
    pub machines: Vec<Rc<Machine>>,
    pub systems: Vec<String>,
    pub has_externs: bool,
}

impl Type {
    pub fn optional(&self) -> Self {
        match self {
            Self::Optional(_) => self.clone(),
            _ => Self::Optional(Rc::new(self.clone())),
        }
    }

    pub fn list(&self) -> Self {
        Self::List(Rc::new(self.clone()))
    }

    /// Whether it, or any type inside it, passes the test.
    pub fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let in_fields = |record: &Record| record.fields.iter().any(|it| it.ty.holds(test));
        test(self)
            || match self {
                Self::Optional(inner) | Self::List(inner) => inner.holds(test),
                Self::Map(key, value) => key.holds(test) || value.holds(test),
                Self::Record(record) => in_fields(record),
                Self::Enum(choice) => choice.variants.iter().any(in_fields),
                _ => false,
            }
    }

    pub fn is_extern(&self) -> bool {
        match self {
            Self::Record(record) => record.maker.is_some(),
            Self::Enum(choice) => choice.is_extern,
            _ => false,
        }
    }

    pub fn is_key(&self) -> bool {
        use Type::{Boolean, Entity, Enum, Int, Record, String};
        let is_other =
            |ty: &Self| !matches!(ty, Int | Boolean | String | Entity | Record(_) | Enum(_));
        !self.is_extern() && !self.holds(&is_other)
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

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => out.write_str("Int"),
            Self::Float => out.write_str("Float"),
            Self::Boolean => out.write_str("Boolean"),
            Self::String => out.write_str("String"),
            Self::Vec2 => out.write_str("Vec2"),
            Self::Vec3 => out.write_str("Vec3"),
            Self::Entity => out.write_str("Entity"),
            Self::Optional(inner) => write!(out, "{inner}?"),
            Self::List(element) => write!(out, "List[{element}]"),
            Self::Map(key, value) => write!(out, "Map[{key}, {value}]"),
            Self::Record(record) => out.write_str(&record.name),
            Self::Enum(choice) => out.write_str(&choice.name),
            Self::Reserved => unreachable!("no value has this type"),
        }
    }
}
