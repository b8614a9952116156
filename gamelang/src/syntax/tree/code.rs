//! Statements, expressions and patterns.

use super::*;

/// `{ statements }`. If the last one is an expression, it is the block's value, with or without `;`.
#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

pub type Statement = Spanned<StatementKind>;

#[derive(Clone, Debug)]
pub enum StatementKind {
    /// `let` or, when mutable, `var`.
    Let {
        mutable: bool,
        binder: Binder,
        ty: Option<Type>,
        value: Expression,
    },
    /// `place = value`, or `place += value` with an operator. The place may be any expression.
    Assign {
        place: Expression,
        operator: Option<BinaryOperator>,
        value: Expression,
    },
    Expression(Expression),
    While {
        label: Option<Name>,
        round: Box<Branch>,
    },
    For {
        label: Option<Name>,
        head: Box<For>,
    },
    /// With the label of its loop.
    Break(Option<Name>),
    Continue(Option<Name>),
    Return(Option<Expression>),
    /// `add Poison { timer = 60 } to boss`
    Add {
        component: Construction,
        to: Option<Expression>,
    },
    /// `remove Frozen from boss`
    Remove {
        component: Path,
        from: Option<Expression>,
    },
    Despawn(Expression),
    /// `raise Hit(1) to enemy`
    Raise {
        event: Segment,
        to: Option<Recipient>,
    },
    /// `goto Brain.Holding for e`
    Goto {
        target: StatePath,
        entity: Option<Expression>,
    },
    /// `-> Target`
    Transition(Box<Transition>),
    Assert {
        condition: Expression,
        message: Option<Expression>,
    },
    /// `wait 2 seconds`. A plain `wait` is a name, since only the checker knows if anything has it.
    WaitFor(Duration),
    WaitUntil(Expression),
    Defer(Block),
    /// A statement that could not be read. It may have returned, or used any local.
    Invalid {
        /// The local that it seems to declare.
        name: Option<Name>,
    },
}

/// What a `let` or a `for` declares.
#[derive(Clone, Debug)]
pub enum Binder {
    Name(Name),
    /// `(a, (b, _))`
    Tuple(Spanned<Vec<Binder>>),
}

impl Binder {
    pub fn span(&self) -> Span {
        match self {
            Self::Name(name) => name.span,
            Self::Tuple(parts) => parts.span,
        }
    }
}

/// `for x in list`, `for mut x in list`, `for i, x in list`, `for i in 0..n`
#[derive(Clone, Debug)]
pub struct For {
    /// The first of two names: an index or a key.
    pub key: Option<Binder>,
    pub mutable: bool,
    pub element: Binder,
    pub iterable: Iterable,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum Iterable {
    Range {
        start: Expression,
        end: Expression,
        inclusive: bool,
    },
    Value(Expression),
    /// `for t over 2 seconds`
    Time(Duration),
}

#[derive(Clone, Debug)]
pub enum Recipient {
    All,
    Entity(Expression),
}

/// A component with its values: `Frozen`, `Health(5)`, `Brain.Diving(300)`, `Poison { timer = 60 }`.
/// Values between braces are named arguments.
pub type Construction = StatePath;

pub type Expression = Spanned<ExpressionKind>;

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    /// A minus directly before a decimal literal is part of it. `0xFFFFFFFF` is -1.
    Int(i32),
    /// One that is too large for an `Int`.
    Long(i64),
    /// Finite, and never negative.
    Float(f32),
    /// One that is too large or too small for a `Float`.
    Double(f64),
    Boolean(bool),
    Null,
    /// No two `Text` parts are adjacent and none is empty, so `""` has no parts.
    String(Vec<StringPart>),
    List(Vec<Expression>),
    /// Two parts or more.
    Tuple(Vec<Expression>),
    /// `[value; count]`
    Repeat {
        value: Box<Expression>,
        count: Box<Expression>,
    },
    Map(Vec<(Expression, Expression)>),
    Name(Name),
    SelfEntity,
    /// Kept because parentheses end a `?.` chain.
    Parenthesized(Box<Expression>),
    /// `new Round()`
    New(Box<Expression>),
    /// `base.name`, or `base?.name` when optional. A tuple's part has its position as its name.
    Field {
        base: Box<Expression>,
        name: Name,
        optional: bool,
    },
    /// A method call is a call of a `Field`. In `query(A, !B)`, `!B` is a `Unary`.
    Call {
        callee: Box<Expression>,
        arguments: Vec<Argument>,
    },
    /// `xs[i]`, `e[Health]`
    Index {
        base: Box<Expression>,
        index: Box<Expression>,
    },
    /// `value!`
    Unwrap(Box<Expression>),
    Unary {
        operator: UnaryOperator,
        operand: Box<Expression>,
    },
    Binary {
        operator: BinaryOperator,
        operator_span: Span,
        left: Box<Expression>,
        right: Box<Expression>,
    },
    /// `value is Bee`, `Menu is Options.Controls`
    Is {
        value: Box<Expression>,
        pattern: Box<Pattern>,
    },
    /// `e has Health`
    Has {
        entity: Box<Expression>,
        component: Path,
    },
    /// `e => body`, `(a, b) => body`. It stands only as an argument.
    Rule {
        parameters: Vec<Name>,
        body: Box<Expression>,
    },
    /// `Heap[Int]`. It stands only as what a call calls.
    Instance {
        name: Name,
        types: Vec<Type>,
    },
    /// `do { … }`, or the body of a rule.
    Block(Block),
    /// A whole `if … else if … else` chain.
    If {
        branches: Vec<Branch>,
        otherwise: Option<Block>,
    },
    /// `optional else { … }`. It stands only as the value of a `let` or a `var`.
    OrElse {
        value: Box<Expression>,
        otherwise: Block,
    },
    Match {
        value: Box<Expression>,
        arms: Vec<Arm>,
    },
    /// `spawn Boss(at) { Health(5) }`, with at least one of the two parts written.
    Spawn {
        archetype: Option<Box<Segment>>,
        components: Vec<Construction>,
    },
    /// `wait event Hit if guard`
    Hear {
        event: Name,
        guard: Option<Box<Expression>>,
    },
    /// Each statement is a branch, as in the next.
    Together(Block),
    Race(Block),
    /// `hurry if condition { … }`
    Hurry {
        condition: Box<Expression>,
        body: Block,
    },
    /// `start walk(goal) for owner`. The grammar allows any operand as the call.
    Start {
        call: Box<Expression>,
        owner: Option<Box<Expression>>,
    },
    Invalid,
}

/// `value` or `name = value`
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expression,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StringPart {
    /// With its escapes resolved.
    Text(String),
    /// `{value}`, `{value:06.2}`
    Value {
        value: Expression,
        format: Option<Format>,
    },
}

/// What follows the colon in `{score:06}` or `{time:8.2}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// The width starts with `0`.
    pub zero_padded: bool,
    pub width: Option<u8>,
    pub precision: Option<u8>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitXor,
    BitOr,
    /// `??`
    Coalesce,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

/// `if condition { }`, or `if let binding = condition { }`, and the same after `while`.
#[derive(Clone, Debug)]
pub struct Branch {
    pub binding: Option<Binder>,
    pub condition: Expression,
    pub body: Block,
}

/// `pattern if guard => body`
#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expression>,
    /// An expression or a statement without braces is a block of that one statement.
    pub body: Block,
}

pub type Pattern = Spanned<PatternKind>;

#[derive(Clone, Debug)]
pub enum PatternKind {
    /// `_`
    Wildcard,
    /// What it is as an `Int`, if it fits, and as a `Long`.
    Int(Option<i32>, i64),
    Boolean(bool),
    String(String),
    Null,
    /// `Bee`, `Kind.Boss(hp)`, `Options.Controls`. A single name without parentheses may be a new binding.
    Named {
        path: Path,
        fields: Option<Vec<Pattern>>,
    },
    /// Two parts or more.
    Tuple(Vec<Pattern>),
    /// `Bee | Moth`: two or more.
    Alternatives(Vec<Pattern>),
    Invalid,
}

impl BinaryOperator {
    /// Each operator as it is written. The levels of precedence go from loose to tight.
    pub const LEVELS: [&[(Self, &str)]; 10] = [
        &[(Self::Or, "||")],
        &[(Self::And, "&&")],
        &[
            (Self::Equal, "=="),
            (Self::NotEqual, "!="),
            (Self::Less, "<"),
            (Self::LessOrEqual, "<="),
            (Self::Greater, ">"),
            (Self::GreaterOrEqual, ">="),
        ],
        &[(Self::Coalesce, "??")],
        &[(Self::BitOr, "|")],
        &[(Self::BitXor, "^")],
        &[(Self::BitAnd, "&")],
        &[(Self::ShiftLeft, "<<"), (Self::ShiftRight, ">>")],
        &[(Self::Add, "+"), (Self::Subtract, "-")],
        &[
            (Self::Multiply, "*"),
            (Self::Divide, "/"),
            (Self::Remainder, "%"),
        ],
    ];

    pub fn from_symbol(symbol: &str) -> Option<Self> {
        let mut all = Self::LEVELS.into_iter().flatten();
        all.find(|it| it.1 == symbol).map(|it| it.0)
    }

    pub fn symbol(self) -> &'static str {
        let mut all = Self::LEVELS.into_iter().flatten();
        all.find(|it| it.0 == self).map_or("", |it| it.1)
    }

    pub fn level(self) -> usize {
        let is_looser = |level: &&[(Self, &str)]| level.iter().all(|it| it.0 != self);
        Self::LEVELS.into_iter().take_while(is_looser).count()
    }
}
