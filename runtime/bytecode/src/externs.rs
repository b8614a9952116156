//! What a module needs of its host, and the operations that reach it.

use gamelang_builtins::Builtin;
use gamelang_builtins::Retention;

use super::{PathId, Slot, Timing};

/// A program's extern declarations. A type is named by its position in `types`.
#[derive(Debug, Default)]
pub struct Externs {
    pub types: Vec<ExternType>,
    /// Functions and methods.
    pub functions: Vec<Declaration>,
    /// The program's own types that the host takes or gives.
    pub crossing: Vec<Declaration>,
    /// For each component, its type if it is an extern one.
    pub components: Vec<Option<usize>>,
    /// The same for each resource.
    pub resources: Vec<Option<usize>>,
    /// The resources that were extern, in a program that has been cut loose from its host.
    pub unplugged: Vec<usize>,
    /// Those of each [`Instruction::Host`](super::Instruction::Host).
    pub operations: Vec<Operation>,
}

/// Two are equal if the Rust that was generated for one will do for the other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    /// Such as `extern type Texture.size`.
    pub name: String,
    pub signature: String,
}

/// An extern type, enum, component or resource.
#[derive(Debug)]
pub struct ExternType {
    pub declaration: Declaration,
    pub name: String,
    /// Each with whether the program writes it.
    pub fields: Vec<(Declaration, bool)>,
    /// Each with its own name.
    pub variants: Vec<(Declaration, String)>,
    /// Its position in the schema, if it has one.
    pub position: Option<usize>,
    pub retention: Retention,
    pub is_copied: bool,
    pub is_compared: bool,
    /// One of the program's own types holds it.
    pub is_stored: bool,
}

/// Each takes its operands from the slots at hand, and leaves its result in the first.
#[derive(Debug)]
pub enum Operation {
    Read(Site),
    /// Gives null in the place of a fault.
    ReadIfThere(Site),
    /// Gives true, and copies nothing.
    Reach(Site),
    /// The same, with null in the place of a fault.
    Find(Site),
    Write(Site),
    /// Leaves the text of the host's error, or null, in the second slot.
    Call(usize, Vec<Passed>),
    /// A fault if it is given such a text.
    Check,
    Build {
        ty: usize,
        variant: usize,
    },
    /// Turns a value of an extern enum into a variant that a pattern can test.
    Open {
        ty: usize,
    },
    /// `Equal`, `Contains` or `IndexOf`, for values that may hold the host's.
    Compare(Builtin),
    Spawn(Vec<usize>),
    /// Takes the value and the entity.
    Add(Timing, usize),
}

/// An argument, by its parameter's position.
#[derive(Debug)]
pub struct Passed {
    pub site: Site,
    pub is_mutable: bool,
}

/// A place, whose last steps may be through the host's values.
#[derive(Clone, Debug)]
pub struct Site {
    pub start: Start,
    /// The type at the start. It means nothing for an argument that is not of an extern type.
    pub ty: usize,
    pub hops: Vec<Hop>,
}

/// An extern resource or column, as in a [`Root`](super::Root), or a value of the VM's.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    Resource(u32),
    Own(u32),
    Other(u32, Slot),
    Path(PathId),
}

#[derive(Clone, Copy, Debug)]
pub enum Hop {
    Field {
        ty: usize,
        field: usize,
    },
    /// Into a field that is an optional of this type.
    Unwrap {
        ty: usize,
    },
}
