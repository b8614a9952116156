//! The bytecode that GameLang's compiler writes and `gamelang-vm` runs.
//!
//! A function has two files of registers. [`Word`]s hold numbers, `Boolean`s and vectors as bare
//! bits, and the instruction says which. A [`Slot`] holds any value with its tag.
//!
//! It is a part of GameLang's other crates, and may change in any release.

mod externs;
mod instruction;
mod listing;
mod path;

use gamelang_builtins::input::Table;
use gamelang_builtins::schema::{Recipe, Schema, Shape};
use gamelang_builtins::text::Format;

pub use self::externs::*;
pub use self::instruction::*;
pub use self::path::*;
pub use gamelang_builtins::terms::*;

/// A whole program. Components, resources and events are numbered as in its schema.
#[derive(Debug, Default)]
pub struct Module {
    pub settings: Settings,
    pub files: Vec<String>,
    pub schema: Schema,
    pub externs: Externs,
    pub input: Table,
    pub actions: Vec<Action>,
    /// For each input context, a function that tells whether it holds.
    pub contexts: Vec<FunctionId>,
    /// Where each of them is declared.
    pub context_lines: Vec<Line>,
    pub is_traced: bool,
    pub functions: Vec<Function>,
    /// Each needs only those before it.
    pub constants: Vec<Constant>,
    pub looks: Looks,
    pub components: Vec<Component>,
    pub resources: Vec<Resource>,
    pub archetypes: Vec<Archetype>,
    /// Computed defaults, by the positions of their type, variant and field in the schema.
    /// Archetypes come after the types.
    pub defaults: Vec<([usize; 3], FunctionId)>,
    pub units: Vec<Unit>,
    pub filters: Vec<Filter>,
    pub schedule: Schedule,
    pub tests: Vec<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LookId(pub u32);

/// Where in the source something stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub file: u32,
    pub number: u32,
}

#[derive(Debug, Default)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Register>,
    /// There if the result comes in words.
    pub result: Option<Kind>,
    pub words: u32,
    pub slots: u32,
    /// The first slots are the `mut` parameters, which outlast a call for the caller to store.
    pub kept_slots: u32,
    pub code: Vec<Instruction>,
    /// One for each instruction.
    pub lines: Vec<Line>,
    pub paths: Vec<Path>,
    pub calls: Vec<Call>,
    /// Stretches of the code, inner ones first. A fault in one is held up, and the code goes on behind it.
    pub protected: Vec<std::ops::Range<u32>>,
    /// The targets of each [`Instruction::Switch`] and [`Instruction::Select`].
    pub tables: Vec<JumpTable>,
    pub templates: Vec<Vec<Piece>>,
    /// The components of each [`Instruction::Spawn`].
    pub bundles: Vec<Vec<u32>>,
}

/// Where to go for each variant. It lists only some, since most of a machine's states ignore any
/// one event.
#[derive(Debug)]
pub struct JumpTable {
    /// In the order of the variants.
    pub cases: Vec<(u32, Label)>,
    pub otherwise: Label,
}

/// Where a value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    Word(Word, Kind),
    Slot(Slot),
}

/// A call. The callee's registers begin at two of the caller's, where the arguments are.
#[derive(Debug)]
pub struct Call {
    pub function: FunctionId,
    /// The word before it is free, for the way back.
    pub words: Word,
    pub slots: Slot,
    pub result: Option<Register>,
    /// It burns fuel and counts toward the depth.
    pub is_recursive: bool,
    /// Where the caller goes on after a fault in the call, until it rethrows or reports it.
    pub on_fault: Option<Label>,
}

#[derive(Debug)]
pub enum Constant {
    Text(String),
    /// What a function gives that needs no game.
    Computed(FunctionId),
}

/// The types of the values that become text, which need not be stored ones.
#[derive(Debug, Default)]
pub struct Looks {
    /// By [`LookId`].
    pub shapes: Vec<Shape>,
    pub schema: Schema,
    /// For each of that schema's types, its position among the extern types.
    pub externs: Vec<Option<usize>>,
}

/// Part of a string with values between braces.
#[derive(Debug)]
pub enum Piece {
    Text(String),
    Value(LookId, Format),
}

#[derive(Debug)]
pub struct Action {
    pub line: Line,
    /// What it raises, with the player as the one field.
    pub event: Option<usize>,
}

#[derive(Debug)]
pub struct Component {
    pub name: String,
    pub keeps_previous: bool,
    /// It is stored outside bevy's tables.
    pub is_packed: bool,
    /// For a machine, the turn that joins the queue when an entity gets it.
    pub start: Option<(usize, FunctionId)>,
}

#[derive(Debug)]
pub struct Resource {
    pub name: String,
    /// The constant that a plain resource starts as.
    pub first: Option<u32>,
    /// For a game-wide machine, the unit whose boot passes install and enter it.
    pub unit: Option<usize>,
}

#[derive(Debug)]
pub struct Archetype {
    pub recipe: Recipe,
    pub spawn: FunctionId,
}

#[derive(Debug)]
pub struct Unit {
    pub name: String,
    pub line: Line,
    pub draws: bool,
}

#[derive(Debug)]
pub struct Filter {
    pub all: Vec<usize>,
    pub none: Vec<usize>,
    pub any: Vec<Vec<usize>>,
}

/// The core's `Schedule`.
#[derive(Debug, Default)]
pub struct Schedule {
    pub boot: Vec<Pass>,
    pub startup: Vec<Pass>,
    pub tick: Vec<Pass>,
    pub render: Vec<Pass>,
    pub listeners: Vec<Vec<Pass>>,
    pub despawn: Vec<Pass>,
    pub cleanup: Vec<Pass>,
    pub owner: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub unit: usize,
    pub gate: Option<FunctionId>,
    pub audience: Audience,
    pub turn: FunctionId,
}

/// The core's `Audience`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Once,
    GameWide,
    Entities { filter: usize },
    Owned { filter: usize },
}

#[derive(Debug)]
pub struct Test {
    pub name: String,
    pub line: Line,
    pub body: FunctionId,
}

impl Module {
    #[inline]
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }
}
