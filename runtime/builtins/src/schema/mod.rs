//! What a program stores, by name: all that is needed to read its state without its code.

mod period;
mod recipe;
mod script;

pub use period::Period;
pub use recipe::{Kit, Recipe};
pub use script::{Entry, Held, Line, Script, Stop, StopKind, Strand};

use crate::Numeric;

/// A program's types, and which of them are its components, resources and events.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    pub types: Vec<Definition>,
    /// For each component, its position in `types`. The type has the component's name.
    pub components: Vec<usize>,
    /// The same for each resource and game-wide machine.
    pub resources: Vec<usize>,
    /// The same for each event.
    pub events: Vec<usize>,
    /// Those whose frames are among the types, in the order of their bodies' frames.
    pub scripts: Vec<Script>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub name: Name,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// A wrapper has the one field `value`. A state's record also has the machine's own fields.
    Record(Vec<Field>),
    /// An enum, a switch or the children of a state. `default` is the variant of its zero value,
    /// or the default state.
    Choice {
        variants: Vec<Variant>,
        default: usize,
    },
    /// An extern type or enum, which only the host can look into.
    Host,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: Name,
    pub role: Role,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Name,
    pub shape: Shape,
    pub fallback: Fallback,
    pub role: Role,
    /// What a timer says. A save of version 1 does not tell.
    pub wording: Option<Wording>,
}

/// Hashes of the tokens of something that has no name, by which a later program finds it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wording {
    /// For a timer, of its duration.
    pub head: u32,
    /// For a timer, of its action.
    pub body: u32,
}

/// What a field or a variant is to its machine. Save files hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An ordinary one, which the program declares.
    Written = 0,
    /// The variant of a stack state.
    Stack = 1,
    /// The variant that stands for no child, during a timed transition.
    Between = 2,
    Age = 3,
    /// The active child.
    Child = 4,
    /// The suspended children, lowest first.
    Covered = 5,
    Progress = 6,
    /// Whether the first `enter` blocks have run.
    Started = 7,
    /// The age at which an `after` fires, or 0 once it has.
    Deadline = 8,
    /// The [`Period`] of an `every` which is not constant.
    Period = 9,
    /// The child that a timed transition will enter.
    Next = 10,
    /// Its steps so far.
    Waited = 11,
    /// Its steps in all.
    Delay = 12,
    /// The ticks in which the `in` of the system with this name did not hold, which its `every`
    /// does not count.
    Idle = 13,
    /// The frame of a state's script, or of a started one.
    Frame = 14,
    /// The age of a started script, with the steps that it has yet to sleep.
    Lifetime = 15,
    /// Those steps, in a component of their own.
    Sleep = 16,
    /// The entity whose death cancels a started script, in a component of its own.
    Owner = 17,
}

impl Role {
    /// In the order of their numbers.
    pub const ALL: [Self; 18] = [
        Self::Written,
        Self::Stack,
        Self::Between,
        Self::Age,
        Self::Child,
        Self::Covered,
        Self::Progress,
        Self::Started,
        Self::Deadline,
        Self::Period,
        Self::Next,
        Self::Waited,
        Self::Delay,
        Self::Idle,
        Self::Frame,
        Self::Lifetime,
        Self::Sleep,
        Self::Owner,
    ];

    /// The role of a field that a machine keeps. The name of a second timer or script has a number
    /// after a space.
    pub fn of_machine_field(name: &str) -> Self {
        match name.split_once(' ').map_or(name, |(word, _)| word) {
            "age" => Self::Age,
            "state" => Self::Child,
            "covered" => Self::Covered,
            "progress" => Self::Progress,
            "started" => Self::Started,
            "deadline" => Self::Deadline,
            "period" => Self::Period,
            "next" => Self::Next,
            "waited" => Self::Waited,
            "delay" => Self::Delay,
            "script" => Self::Frame,
            _ => unreachable!("a machine keeps no field `{name}`"),
        }
    }

    pub fn is_timer(self) -> bool {
        matches!(self, Self::Deadline | Self::Period)
    }
}

/// What a field holds when nothing gives it a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallback {
    /// It must be given one.
    None,
    /// Zero, false, null or empty.
    Zero,
    /// The program computes it.
    Computed,
}

/// A name, and those that `@was` says it had before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub current: String,
    pub former: Vec<String>,
}

macro_rules! define_shape {
    ($([$($numeric:ident)*])*) => {
        /// The type of a stored value.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Shape {
            $($($numeric,)*)*
            Boolean,
            Text,
            Entity,
            Optional(Box<Shape>),
            List(Box<Shape>),
            Map(Box<Shape>, Box<Shape>),
            /// Of the values of a map that is a set, which are null. It stands nowhere else.
            Nothing,
            /// A position in [`Schema::types`].
            Named(usize),
        }

        impl Shape {
            #[inline]
            pub fn numeric(&self) -> Option<Numeric> {
                match self {
                    $($(Self::$numeric => Some(Numeric::$numeric),)*)*
                    _ => None,
                }
            }
        }

        impl From<Numeric> for Shape {
            fn from(numeric: Numeric) -> Self {
                match numeric {
                    $($(Numeric::$numeric => Self::$numeric,)*)*
                }
            }
        }
    };
}

crate::with_numeric_names!(define_shape);

impl Schema {
    /// Whether it is the resource that counts idle ticks, which no program declares. Checksums leave
    /// it out, since it shows in what the systems do.
    pub fn counts_idle_ticks(&self, ty: usize) -> bool {
        matches!(&self.types[ty].body, Body::Record(fields) if fields.first().is_some_and(|it| it.role == Role::Idle))
    }

    /// Whether it is one of the components of a started script, which no program declares.
    pub fn is_of_started_script(&self, ty: usize) -> bool {
        let is_kept = |it: &Field| matches!(it.role, Role::Lifetime | Role::Sleep | Role::Owner);
        matches!(&self.types[ty].body, Body::Record(fields) if fields.iter().any(is_kept))
    }

    /// The position of the script whose frame this is.
    pub fn script_of(&self, ty: usize) -> Option<usize> {
        (self
            .scripts
            .binary_search_by_key(&ty, |it| it.strands[0].frame))
        .ok()
    }

    /// Whether it is a tuple: a record whose fields are named by their positions.
    pub fn is_tuple(&self, ty: usize) -> bool {
        matches!(&self.types[ty].body, Body::Record(fields) if fields.first().is_some_and(|it| it.name.current == "0"))
    }

    /// The fields of a record, or of one variant of a choice.
    pub fn fields(&self, ty: usize, variant: usize) -> &[Field] {
        match &self.types[ty].body {
            Body::Record(fields) => fields,
            Body::Choice { variants, .. } => &variants[variant].fields,
            Body::Host => &[],
        }
    }
}

impl Definition {
    pub fn record(name: impl Into<Name>, fields: &[Field]) -> Self {
        Self {
            name: name.into(),
            body: Body::Record(fields.to_vec()),
        }
    }

    pub fn choice(name: impl Into<Name>, default: usize, variants: &[Variant]) -> Self {
        Self {
            name: name.into(),
            body: Body::Choice {
                variants: variants.to_vec(),
                default,
            },
        }
    }
}

impl Variant {
    pub fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn new(name: impl Into<Name>, fields: &[Field]) -> Self {
        Self {
            name: name.into(),
            role: Role::Written,
            fields: fields.to_vec(),
        }
    }
}

impl Field {
    pub fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn required(name: impl Into<Name>, shape: Shape) -> Self {
        Self {
            name: name.into(),
            shape,
            fallback: Fallback::None,
            role: Role::Written,
            wording: None,
        }
    }
}

impl Name {
    pub fn renamed(current: &str, former: &[&str]) -> Self {
        Self {
            current: current.to_owned(),
            former: former.iter().map(|name| (*name).to_owned()).collect(),
        }
    }
}

impl From<&str> for Name {
    fn from(current: &str) -> Self {
        Self::renamed(current, &[])
    }
}

impl Shape {
    pub fn optional(self) -> Self {
        Self::Optional(Box::new(self))
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn set(self) -> Self {
        self.map_to(Self::Nothing)
    }

    /// That of its elements, if it is a set.
    pub fn of_set(&self) -> Option<&Self> {
        match self {
            Self::Map(key, value) if **value == Self::Nothing => Some(key),
            _ => None,
        }
    }

    /// A map with this key.
    pub fn map_to(self, value: Self) -> Self {
        Self::Map(Box::new(self), Box::new(value))
    }
}
