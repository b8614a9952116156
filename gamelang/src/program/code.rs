//! Functions, statements and expressions. Whatever a node holds is evaluated in the order listed.

use gamelang_builtins::Note;
use gamelang_builtins::terms::{Account, Death, Failure, Moment, Timing};

use super::{
    ArchetypeId, Arena, Binary, Buffer, Builtin, ComponentId, EventId, ExternId, FilterId,
    FunctionId, Header, LocalId, Mutation, Part, Place, ResourceId, RuleKind, Selection, Target,
    TestCommand, Transition, Type, Unary, UnitId,
};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Function {
    pub header: Header,
    /// It runs for an entity, and may use [`ExprKind::SelfEntity`].
    pub has_self: bool,
    pub locals: Arena<LocalId, Local>,
    /// A mutable one is a `mut` parameter, and takes an [`Argument::Place`].
    pub parameters: Vec<LocalId>,
    pub result: Type,
    pub body: Block,
}

/// A parameter or a variable. Each is declared once, so no name hides another.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub ty: Type,
    pub mutable: bool,
    pub span: Span,
}

/// Code with locals of its own, which lowering copies into the functions that need it.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub locals: Arena<LocalId, Local>,
    pub value: Expr,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// Present only where the value is used. A block that has none where one is needed never
    /// reaches its end.
    pub value: Option<Box<Expr>>,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Let {
        local: LocalId,
        value: Expr,
    },
    /// With an operator, `place = place operator value`, where the place is read after `value`.
    Assign {
        place: Place,
        operator: Option<Binary>,
        value: Expr,
    },
    /// Drops the value, if there is one.
    Evaluate(Expr),
    While {
        condition: Expr,
        body: Block,
    },
    For {
        walk: Walk,
        body: Block,
    },
    /// Never directly in a `while`'s condition, nor leaving a rule.
    Break,
    Continue,
    /// Never inside a rule.
    Return(Option<Expr>),
    /// Without a target it reaches all.
    Raise {
        event: EventId,
        value: Expr,
        target: Option<Expr>,
    },
    Despawn {
        entity: Expr,
        death: Death,
    },
    /// `value` has the component's own type.
    Add {
        component: ComponentId,
        value: Expr,
        entity: Expr,
        timing: Timing,
    },
    /// When the unit has visited all its entities. With a variant, only if the switch holds it then.
    Remove {
        component: ComponentId,
        variant: Option<usize>,
        entity: Expr,
    },
    /// Evaluates the arguments and the entity now, and makes the call later, as a turn of `unit`.
    /// The call is dropped if the entity is dead by then.
    Defer {
        moment: Moment,
        unit: UnitId,
        call: Call,
    },
    /// Makes the call. A fault in it is logged, and ends only the call.
    Contain(Call),
    /// Gives a game-wide machine its first value.
    Install {
        resource: ResourceId,
        value: Expr,
    },
    /// A fault, with a `String` that says why.
    Fail(Failure, Expr),
    /// In a test: applies `add`s and `remove`s, and works the queue off.
    Settle,
    /// Added by lowering. A fault if the turn cannot pay.
    Spend(Box<Spend>),
    /// Stands only in a traced program. It tells the runtime a `String`, and changes nothing in the
    /// game.
    Trace(Note, Expr),
    /// **Sugar.** `text` is the condition's source.
    Assert {
        condition: Expr,
        text: String,
        message: Option<Expr>,
    },
    /// **Sugar.** `add`.
    Attach {
        attachment: Attachment,
        entity: Expr,
    },
    /// **Sugar.** `remove`, of anything but a state.
    Detach {
        part: Part,
        entity: Expr,
    },
    /// **Sugar.** `-> Target`.
    Transition(Transition),
    /// **Sugar.** The entity is there exactly for a machine component.
    Goto {
        target: Target,
        entity: Option<Expr>,
    },
}

/// A payment from the turn's budget.
#[derive(Clone, Debug)]
pub struct Spend {
    pub account: Account,
    /// An `Int` that is not negative.
    pub amount: Expr,
    /// A range of `Int`s, without its end. The amount is due for each.
    pub rounds: Option<[Expr; 2]>,
}

/// What a `for` walks: the range or the collection as it is when the loop begins. The checker
/// turns `for mut`, and a loop over a trait, into a range.
#[derive(Clone, Debug)]
pub enum Walk {
    Range {
        local: LocalId,
        start: Expr,
        end: Expr,
        inclusive: bool,
    },
    List {
        index: Option<LocalId>,
        element: LocalId,
        list: Expr,
    },
    /// Directly over a query, so it skips those that have died since. `index` counts them too.
    Entities {
        index: Option<LocalId>,
        element: LocalId,
        list: Expr,
    },
    Map {
        key: LocalId,
        value: LocalId,
        map: Expr,
    },
}

/// **Sugar.** One item of an archetype, a `spawn` or an `add`.
#[derive(Clone, Debug)]
pub enum Attachment {
    /// The value has the component's own type: a wrapper is wrapped, a variant is in its switch.
    Value(ComponentId, Expr),
    /// A machine component, in the states that the target chooses.
    Machine(ComponentId, Target),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i32),
    /// May be infinite or NaN, after constants are folded.
    Float(f32),
    Boolean(bool),
    String(String),
    Null,
    SelfEntity,
    Read(Box<Place>),
    /// Whether reading the place would succeed. Its steps hold no index. Only the root's own
    /// expression can fault.
    Exists(Box<Place>),
    Unary(Unary, Box<Expr>),
    /// The operands have one type, except that a vector and a `Float` may meet in `*` and `/`.
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// `a ?? b`. It has `b`'s type, which is `a`'s or what `a` holds.
    Coalesce(Box<Expr>, Box<Expr>),
    /// Builds the record that is this expression's type. Every field is there, by index.
    Record(Vec<(usize, Expr)>),
    /// Builds a variant of the enum that is this expression's type. Every field is there, by index.
    Variant(usize, Vec<(usize, Expr)>),
    List(Vec<Expr>),
    /// A later entry replaces an earlier one with its key.
    Map(Vec<(Expr, Expr)>),
    Format(Vec<Piece>),
    Builtin(Builtin, Vec<Expr>),
    /// A method that changes its receiver. The place is evaluated as in an assignment.
    Mutate(Mutation, Box<Place>, Vec<Expr>),
    Rule(Box<Rule>),
    Call(Call),
    /// A method's receiver is an [`Argument::Place`] if the method is `mut`.
    CallHost {
        function: ExternId,
        receiver: Option<Box<Argument>>,
        arguments: Vec<(usize, Argument)>,
    },
    Block(Block),
    /// `if`, any number of `else if`, and perhaps `else`.
    If(Vec<(Expr, Block)>, Option<Block>),
    /// Exhaustive. `if let` and `?.` are matches too.
    Match(Box<Expr>, Vec<Arm>),
    /// Each component is there once, with a value of its own type.
    Spawn(Vec<(ComponentId, Expr)>),
    /// The living entities that pass the filter, as a list in spawn order.
    Query(FilterId, Option<Box<Near>>),
    /// Stands only directly in a test.
    Test(TestCommand, Vec<Expr>),
    /// **Sugar.** `query` and `near`.
    Select(Selection, Option<Box<Near>>),
    /// **Sugar.** `has`.
    Has(Box<Expr>, Part),
    /// **Sugar.** The handle, or a fault if it lacks one of the parts.
    Narrow(Box<Expr>, Vec<Part>),
    /// **Sugar.** `spawn`. Every parameter of the archetype has a value, by index.
    SpawnWith {
        archetype: Option<(ArchetypeId, Vec<(usize, Expr)>)>,
        extras: Vec<Attachment>,
    },
    /// **Sugar.** A value of a `machine type`, in the states that the target chooses.
    NewMachine(Target),
    /// Its error has been reported.
    Invalid,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub function: FunctionId,
    /// One for each parameter, by index.
    pub arguments: Vec<(usize, Argument)>,
    /// The callee's `self`, if it has one. [`ExprKind::SelfEntity`] hands on the caller's.
    pub entity: Option<Box<Expr>>,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Value(Expr),
    /// Its handles and indices are evaluated once, in its turn, and it must be there. In the core
    /// nothing else writes it from then on, and the callee reaches it only by the parameter. So it
    /// may be moved out, and back when the call ends, by a fault too.
    Place(Place),
}

impl Argument {
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Place(place) => Some(place),
            Self::Value(_) => None,
        }
    }
}

/// Narrows a query to the entities whose `component`, a wrapped vector, is near `at`.
#[derive(Clone, Debug)]
pub struct Near {
    pub at: Expr,
    pub radius: Expr,
    pub component: ComponentId,
}

/// A list method with a rule, as in `xs.minBy(x => x.cost)`.
#[derive(Clone, Debug)]
pub struct Rule {
    pub kind: RuleKind,
    /// A place exactly for `sortBy`, which writes the sorted list back unless the rule faults.
    pub list: Argument,
    pub element: LocalId,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Value {
        value: Expr,
        width: Option<u16>,
        zero_padded: bool,
        precision: Option<u16>,
    },
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Any,
    /// Binds a copy. Alternatives bind the same locals.
    Bind(LocalId),
    Int(i32),
    Boolean(bool),
    /// **Sugar.** Becomes a guard.
    String(String),
    Null,
    /// An optional that is not null.
    Present(Box<Pattern>),
    /// Patterns for some of the variant's fields, by index.
    Variant(usize, Vec<(usize, Pattern)>),
    /// Patterns for some of a record's fields, by index.
    Record(Vec<(usize, Pattern)>),
    Or(Vec<Pattern>),
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { kind, ty, span }
    }

    pub fn is_self(&self) -> bool {
        matches!(self.kind, ExprKind::SelfEntity)
    }
}

/// One stored value of an entity: a component's current or previous value.
pub type Column = (ComponentId, Buffer);
