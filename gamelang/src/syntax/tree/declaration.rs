//! What may stand at the top of a file.

use super::*;
use crate::source::Request;

#[derive(Clone, Debug)]
pub struct Declaration {
    pub header: Header,
    pub kind: DeclarationKind,
    /// From the first keyword on, without the header.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum DeclarationKind {
    Use(Use),
    /// `settings { tickRate = 60 }`
    Settings(Vec<Binding>),
    Constant(Constant),
    Struct(Record),
    Enum(Enum),
    Resource(Record),
    Function(Function),
    Component(Record),
    /// `switch component Graphical { … }`
    Switch(Enum),
    /// `component trait StatusEffect { … }`
    Trait(Record),
    Implementation(Implementation),
    Archetype(Archetype),
    System(System),
    /// `event Hit(damage: Int)`. An event with `=` is an [`Action`].
    Event(Record),
    Handler(Handler),
    Group(Group),
    Machine(Machine),
    Extension(Extension),
    Action(Action),
    Context(Context),
    Extern(Extern),
    Test(Test),
    /// A declaration that could not be read.
    Invalid {
        /// What it seems to declare, in either namespace. Uses of these are not to be reported.
        /// A broken `switch component` gives its variants too.
        names: Vec<Name>,
    },
}

/// `use "../health" as shields in Menu.Gameplay`
#[derive(Clone, Debug)]
pub struct Use {
    pub request: Request,
    /// That of the request.
    pub span: Span,
    pub alias: Option<Name>,
    /// One for each `in`.
    pub states: Vec<StateSet>,
}

/// `name = value`
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Name,
    pub value: Expression,
    pub span: Span,
}

/// `const NAME: Type = value`
#[derive(Clone, Debug)]
pub struct Constant {
    pub name: Name,
    pub ty: Option<Type>,
    pub value: Expression,
}

/// A name and the data that goes with it.
#[derive(Clone, Debug)]
pub struct Record {
    pub name: Name,
    pub type_parameters: Vec<TypeParameter>,
    pub contents: Contents,
}

/// The grammar allows all of these wherever it allows one.
#[derive(Clone, Debug)]
pub enum Contents {
    /// Nothing follows the name.
    Unit,
    /// `(Int)`
    Wrapper(Type),
    /// `{ hp: Int }` or `(hp: Int)`
    Fields(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: Name,
    pub type_parameters: Vec<TypeParameter>,
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub header: Header,
    pub name: Name,
    pub contents: Contents,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub kind: FunctionKind,
    pub signature: Signature,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum FunctionKind {
    /// `fn`
    Plain,
    /// `test fn`
    Test,
    /// `script`
    Script(Vec<Clause>),
}

/// `name(parameters) -> Result`
#[derive(Clone, Debug)]
pub struct Signature {
    pub name: Name,
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
}

/// `mut at: Vec2 = default`, of a function or an archetype.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub mutable: bool,
    pub name: Name,
    pub ty: Type,
    pub default: Option<Expression>,
    pub span: Span,
}

/// `StatusEffect for Poison { icon = "skull" }`
#[derive(Clone, Debug)]
pub struct Implementation {
    pub trait_name: Name,
    pub component: Path,
    pub bindings: Vec<Binding>,
}

/// `archetype Boss(home: Vec2) extends Enemy(home) in Menu.Gameplay { Health(2) }`
#[derive(Clone, Debug)]
pub struct Archetype {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    /// After `extends`.
    pub base: Option<Segment>,
    /// One for each `in`.
    pub states: Vec<StateSet>,
    pub components: Vec<Construction>,
}

#[derive(Clone, Debug)]
pub struct System {
    pub phase: Phase,
    pub name: Name,
    /// Present exactly for an `entity system`.
    pub parameters: Option<Vec<ComponentParameter>>,
    pub clauses: Vec<Clause>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Tick,
    Startup,
    Render,
}

/// `mut Health`, `Regeneration (regen)`, `!Frozen`
#[derive(Clone, Debug)]
pub struct ComponentParameter {
    pub access: Access,
    pub component: Path,
    pub alias: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// `mut`
    Write,
    /// `!`
    Without,
}

/// The grammar allows every clause on systems, handlers and machines alike.
pub type Clause = Spanned<ClauseKind>;

#[derive(Clone, Debug)]
pub enum ClauseKind {
    In(StateSet),
    If(Expression),
    Every(Duration),
    Before(Vec<Name>),
    After(Vec<Name>),
    Raises(Vec<Name>),
    Adds(Vec<Path>),
    Removes(Vec<Path>),
}

/// `on Hit for (mut Health) if … { … }`
#[derive(Clone, Debug)]
pub struct Handler {
    pub trigger: Trigger,
    /// Present exactly when there is a `for`.
    pub parameters: Option<Vec<ComponentParameter>>,
    pub clauses: Vec<Clause>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    Event(Name),
    Despawn(Span),
    Cleanup(Span),
}

/// `in Menu.Gameplay { declarations }`. The grammar allows any declaration inside.
#[derive(Clone, Debug)]
pub struct Group {
    pub states: StateSet,
    pub declarations: Vec<Declaration>,
}

#[derive(Clone, Debug)]
pub struct Extern {
    pub kind: ExternKind,
    /// The Rust item's path, not yet known to be one.
    pub rust_path: Text,
}

#[derive(Clone, Debug)]
pub enum ExternKind {
    Type(ExternRecord),
    Component(ExternRecord),
    Resource(ExternRecord),
    Enum(Enum),
    Function { pure: bool, signature: Signature },
}

#[derive(Clone, Debug)]
pub struct ExternRecord {
    pub name: Name,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
}

/// `mut fn put(at: Vec2)`
#[derive(Clone, Debug)]
pub struct Method {
    pub header: Header,
    pub mutable: bool,
    pub signature: Signature,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: Text,
    pub body: Block,
}

/// A string in which braces are only text, with its escapes resolved.
#[derive(Clone, Debug)]
pub struct Text {
    pub value: String,
    pub span: Span,
}

impl DeclarationKind {
    /// The name that it declares, if it has one.
    pub fn name(&self) -> Option<&Name> {
        Some(match self {
            Self::Struct(it) | Self::Resource(it) | Self::Component(it) => &it.name,
            Self::Trait(it) | Self::Event(it) => &it.name,
            Self::Enum(it) | Self::Switch(it) => &it.name,
            Self::Constant(it) => &it.name,
            Self::Function(it) => &it.signature.name,
            Self::System(it) => &it.name,
            Self::Machine(it) => &it.name,
            Self::Action(it) => &it.name,
            Self::Archetype(it) => &it.name,
            Self::Extern(it) => match &it.kind {
                ExternKind::Enum(it) => &it.name,
                ExternKind::Type(it) | ExternKind::Resource(it) | ExternKind::Component(it) => {
                    &it.name
                }
                ExternKind::Function { signature, .. } => &signature.name,
            },
            _ => return None,
        })
    }

    /// Those written after its name, whether or not it may have any.
    pub fn type_parameters(&self) -> &[TypeParameter] {
        match self {
            Self::Struct(it) | Self::Resource(it) | Self::Component(it) => &it.type_parameters,
            Self::Trait(it) | Self::Event(it) => &it.type_parameters,
            Self::Enum(it) => &it.type_parameters,
            Self::Function(it) => &it.signature.type_parameters,
            _ => &[],
        }
    }
}
