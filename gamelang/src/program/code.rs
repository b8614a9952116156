//! Functions, statements and expressions. Whatever a node holds is evaluated in the order listed.

use gamelang_builtins::Note;
pub use gamelang_builtins::text::Format;

use super::checked::{StringPattern, Sugar, SugarStatement};
use super::*;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Function<S: Stage = Core> {
    pub header: Header,
    /// It runs for an entity, and may use [`ExprKind::SelfEntity`].
    pub has_self: bool,
    /// It is made of a rule, so its code is the author's though its header is synthetic.
    pub is_rule: bool,
    /// A `test fn`.
    pub is_test: bool,
    /// Only a game that has been loaded into an edited program calls it.
    pub is_cold: bool,
    /// The statements of a script, or of a `test fn` that waits. Lowering makes it the function
    /// that resumes the script's frame.
    pub script: Option<Vec<ScriptLine>>,
    pub locals: Locals,
    /// A mutable one is a `mut` parameter, and takes an [`Argument::Place`].
    pub parameters: Vec<LocalId>,
    pub result: Type,
    pub body: Block<S>,
}

pub type Locals = Arena<LocalId, Local>;

/// A parameter or a variable. Each is declared once, so no name hides another.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub ty: Type,
    pub mutable: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Block<S: Stage = Core> {
    pub statements: Vec<Statement<S>>,
    /// Present only where the value is used. A block that has none where one is needed never
    /// reaches its end.
    pub value: Option<Box<Expr<S>>>,
}

#[derive(Clone, Debug)]
pub struct Statement<S: Stage = Core> {
    pub kind: StatementKind<S>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind<S: Stage = Core> {
    Let {
        local: LocalId,
        value: Expr<S>,
    },
    /// With an operator, `place = place operator value`, where the place is read after `value`.
    Assign {
        place: Place<S>,
        operator: Option<Binary>,
        value: Expr<S>,
    },
    /// Drops the value, if there is one.
    Evaluate(Expr<S>),
    While {
        condition: Expr<S>,
        body: Block<S>,
    },
    For {
        walk: Walk<S>,
        body: Block<S>,
    },
    /// Added by lowering.
    Borrow(Box<Borrow<S>>),
    /// Never directly in a `while`'s condition, nor leaving a rule.
    Break(LoopLabel),
    Continue(LoopLabel),
    /// Never inside a rule.
    Return(Option<Expr<S>>),
    /// Ends the body of the innermost [`ExprKind::Protect`], with its value.
    Leave(Option<Expr<S>>),
    /// Without a target it reaches all.
    Raise {
        event: EventId,
        value: Expr<S>,
        target: Option<Expr<S>>,
    },
    Despawn {
        entity: Expr<S>,
        death: Death,
    },
    /// `value` has the component's own type.
    Add {
        component: ComponentId,
        value: Expr<S>,
        entity: Expr<S>,
        timing: Timing,
    },
    /// When the unit has visited all its entities. With a variant, only if the switch holds it then.
    Remove {
        component: ComponentId,
        variant: Option<usize>,
        entity: Expr<S>,
    },
    /// Evaluates the arguments and the entity now, and makes the call later, as a turn of `unit`.
    /// The call is dropped if the entity is dead by then.
    Defer {
        moment: Moment,
        unit: UnitId,
        call: Call<S>,
    },
    /// Makes the call. A fault in it is logged, and ends only the call. Then the block runs, with the
    /// `mut` arguments back in their places.
    Contain(Call<S>, Block<S>),
    /// Gives a game-wide machine its first value.
    Install {
        resource: ResourceId,
        value: Expr<S>,
    },
    /// A fault, with a `String` that says why.
    Fail(Failure, Expr<S>),
    /// In a test: applies `add`s and `remove`s, and works the queue off.
    Settle,
    /// Added by lowering. A fault if the turn cannot pay.
    Spend(Box<Spend<S>>),
    /// Stands only in a traced program. It tells the runtime a `String`, and changes nothing in the
    /// game.
    Trace(Note, Expr<S>),
    Sugar(S::Sugar<SugarStatement>),
}

/// The loop that a `break` or a `continue` applies to. The default is the innermost.
#[derive(Clone, Debug, Default)]
pub struct LoopLabel {
    /// How many loops' bodies lie between the jump and that loop.
    pub depth: usize,
    /// As written, if the depth is not 0.
    pub name: String,
}

/// A jump out of a loop's body.
pub struct LoopExit<'a> {
    pub is_break: bool,
    /// 0 if it applies to that very loop.
    pub depth: usize,
    pub label: &'a LoopLabel,
}

/// Runs the arm for a state's active child, which borrows that child.
///
/// A place in an arm still has all its steps, so whoever asks what code reads or writes need not
/// know of borrows. A back end may begin it at the child instead, until something reaches the child
/// in another way.
#[derive(Clone, Debug)]
pub struct Borrow<S: Stage = Core> {
    /// The enum of the children. It has no index, and any handle is `self`. If it is not there,
    /// nothing runs.
    pub place: Place<S>,
    /// By variant.
    pub arms: Vec<(usize, Block<S>)>,
    /// For the variants without an arm.
    pub otherwise: Block<S>,
}

impl<S: Stage> Borrow<S> {
    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block<S>> {
        let arms = self.arms.iter_mut().map(|(_, block)| block);
        arms.chain([&mut self.otherwise])
    }
}

/// A payment from the turn's budget.
#[derive(Clone, Debug)]
pub struct Spend<S: Stage = Core> {
    pub account: Account,
    /// An `Int` that is not negative.
    pub amount: Expr<S>,
    /// A range of `Int`s, without its end. The amount is due for each.
    pub rounds: Option<[Expr<S>; 2]>,
}

/// What a `for` walks: the range or the collection as it is when the loop begins. The checker
/// turns `for mut`, and a loop over a trait, into a range.
#[derive(Clone, Debug)]
pub enum Walk<S: Stage = Core> {
    Range {
        local: LocalId,
        start: Expr<S>,
        end: Expr<S>,
        inclusive: bool,
    },
    List {
        index: Option<LocalId>,
        element: LocalId,
        list: Expr<S>,
    },
    /// Directly over a query, so it skips those that have died since. `index` counts them too.
    Entities {
        index: Option<LocalId>,
        element: LocalId,
        list: Expr<S>,
    },
    /// Over a set, `value` is a `Boolean` that nothing reads.
    Map {
        key: LocalId,
        value: LocalId,
        map: Expr<S>,
    },
}

#[derive(Clone, Debug)]
pub struct Expr<S: Stage = Core> {
    pub kind: ExprKind<S>,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind<S: Stage = Core> {
    Int(i32),
    Long(i64),
    /// Like the next, it may be infinite or NaN, after constants are folded.
    Float(f32),
    Double(f64),
    Boolean(bool),
    String(String),
    Null,
    SelfEntity,
    Read(Box<Place<S>>),
    /// Whether reading the place would succeed. Its steps hold no index. Only the root's own
    /// expression can fault.
    Exists(Box<Place<S>>),
    Unary(Unary, Box<Expr<S>>),
    /// The operands have one type, unless a vector meets a number or a rotation.
    Binary(Binary, Box<Expr<S>>, Box<Expr<S>>),
    /// `a ?? b`. It has `b`'s type, which is `a`'s or what `a` holds.
    Coalesce(Box<Expr<S>>, Box<Expr<S>>),
    /// Builds the record that is this expression's type. Every field is there, by index.
    Record(Vec<(usize, Expr<S>)>),
    /// Builds a variant of the enum that is this expression's type. Every field is there, by index.
    Variant(usize, Vec<(usize, Expr<S>)>),
    List(Vec<Expr<S>>),
    /// A later entry replaces an earlier one with its key.
    Map(Vec<(Expr<S>, Expr<S>)>),
    Format(Vec<Piece<S>>),
    Builtin(Builtin, Vec<Expr<S>>),
    /// A method that changes its receiver. The place is evaluated as in an assignment.
    Mutate(Builtin, Box<Place<S>>, Vec<Expr<S>>),
    Rule(Box<Rule<S>>),
    Call(Call<S>),
    /// A method's receiver is an [`Argument::Place`] if the method is `mut`.
    CallHost {
        function: ExternId,
        receiver: Option<Box<Argument<S>>>,
        arguments: Vec<(usize, Argument<S>)>,
    },
    Block(Block<S>),
    /// Added by lowering. Gives the first block's value, and runs the second after it, even after a
    /// fault. If both fault, the first fault is logged and the second goes on. The second may
    /// overdraw the budget a little, which is a fault only at its end. No jump leaves either.
    Protect(Block<S>, Block<S>),
    /// `if`, any number of `else if`, and perhaps `else`.
    If(Vec<(Expr<S>, Block<S>)>, Option<Block<S>>),
    /// Exhaustive. `if let`, `?.` and `is` are matches too. Before lowering, what an `is` binds
    /// lasts for the rest of its `&&`s, and for the code that they are the condition of.
    Match(Box<Expr<S>>, Vec<Arm<S>>),
    /// Each component is there once, with a value of its own type.
    Spawn(Vec<(ComponentId, Expr<S>)>),
    /// The living entities that pass the filter, as a list in spawn order.
    Query(FilterId, Option<Box<Near<S>>>),
    /// Stands only in a test, or in a function that `is_test`.
    Test(TestCommand, Vec<Expr<S>>),
    Sugar(S::Sugar<Sugar>),
}

#[derive(Clone, Debug)]
pub struct Call<S: Stage = Core> {
    pub function: FunctionId,
    /// One for each parameter, by index.
    pub arguments: Vec<(usize, Argument<S>)>,
    /// The callee's `self`, if it has one. [`ExprKind::SelfEntity`] hands on the caller's.
    pub entity: Option<Box<Expr<S>>>,
}

#[derive(Clone, Debug)]
pub enum Argument<S: Stage = Core> {
    Value(Expr<S>),
    /// Its handles and indices are evaluated once, in its turn, and it must be there. In the core
    /// nothing else writes it from then on, and the callee reaches it only by the parameter. So it
    /// may be moved out, and back when the call ends, by a fault too.
    Place(Place<S>),
}

impl<S: Stage> Argument<S> {
    pub fn place(&self) -> Option<&Place<S>> {
        match self {
            Self::Place(place) => Some(place),
            Self::Value(_) => None,
        }
    }
}

impl<S: Stage> Call<S> {
    /// The arguments, unless one is `mut` or always leaves.
    pub fn values(&self) -> Option<Vec<(usize, &Expr<S>)>> {
        let values = self
            .arguments
            .iter()
            .map(|(index, argument)| match argument {
                Argument::Value(value) if value.ty != Type::Never => Some((*index, value)),
                _ => None,
            });
        values.collect()
    }
}

/// Narrows a query to the entities whose `component`, a wrapped vector, is near `at`.
#[derive(Clone, Debug)]
pub struct Near<S: Stage = Core> {
    pub at: Expr<S>,
    pub radius: Expr<S>,
    pub component: ComponentId,
}

/// A list method with a rule, as in `xs.minBy(x => x.cost)`.
#[derive(Clone, Debug)]
pub struct Rule<S: Stage = Core> {
    pub kind: RuleKind,
    /// A place exactly for `sortBy`, which writes the sorted list back unless the rule faults.
    pub list: Argument<S>,
    pub element: LocalId,
    pub body: Expr<S>,
}

#[derive(Clone, Debug)]
pub enum Piece<S: Stage = Core> {
    Text(String),
    Value { value: Expr<S>, format: Format },
}

#[derive(Clone, Debug)]
pub struct Arm<S: Stage = Core> {
    pub pattern: Pattern<S>,
    pub guard: Option<Expr<S>>,
    pub body: Block<S>,
}

#[derive(Clone, Debug)]
pub enum Pattern<S: Stage = Core> {
    Any,
    /// Binds a copy. Alternatives bind the same locals.
    Bind(LocalId),
    /// Of an `Int` or a `Long`.
    Int(i64),
    Boolean(bool),
    Null,
    /// An optional that is not null.
    Present(Box<Pattern<S>>),
    /// Patterns for some of the variant's fields, by index.
    Variant(usize, Vec<(usize, Pattern<S>)>),
    /// Patterns for some of a record's fields, by index.
    Record(Vec<(usize, Pattern<S>)>),
    Or(Vec<Pattern<S>>),
    Sugar(S::Sugar<StringPattern>),
}

impl<S: Stage> Expr<S> {
    pub fn new(kind: ExprKind<S>, ty: Type, span: Span) -> Self {
        Self { kind, ty, span }
    }

    pub fn is_self(&self) -> bool {
        matches!(self.kind, ExprKind::SelfEntity)
    }

    /// The query in a [`Unary::View`], and otherwise itself.
    pub fn unviewed(&self) -> &Self {
        match &self.kind {
            ExprKind::Unary(Unary::View, query) => query,
            _ => self,
        }
    }

    /// The outermost expressions inside it.
    pub fn operands(&mut self) -> Vec<&mut Self> {
        NodeMut::Expr(self).operands()
    }
}

impl<'a, S: Stage> Node<'a, S> {
    /// The place, the operator and the value, if it is an assignment.
    pub fn assignment(self) -> Option<(&'a Place<S>, Option<Binary>, &'a Expr<S>)> {
        let Self::Statement(it) = self else {
            return None;
        };
        match &it.kind {
            StatementKind::Assign {
                place,
                operator,
                value,
            } => Some((place, *operator, value)),
            _ => None,
        }
    }

    /// The locals that this very node declares.
    pub fn declared(self) -> Vec<LocalId> {
        match self {
            Self::Statement(statement) => match statement.kind {
                StatementKind::Let { local, .. } => vec![local],
                StatementKind::For { ref walk, .. } => (walk.nodes_outside(|_| true))
                    .filter_map(|node| match node {
                        Node::Local(local) => Some(*local),
                        _ => None,
                    })
                    .collect(),
                _ => Vec::new(),
            },
            Self::Expr(expr) => match &expr.kind {
                ExprKind::Rule(rule) => vec![rule.element],
                ExprKind::Match(_, arms) => arms.iter().flat_map(|it| it.pattern.bound()).collect(),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    pub fn is_loop(self) -> bool {
        use StatementKind::{For, While};
        matches!(self, Self::Statement(it) if matches!(it.kind, For { .. } | While { .. }))
    }
}

impl<S: Stage> Block<S> {
    /// The jumps that end a round of a loop with this body.
    pub fn exits(&self) -> Vec<LoopExit<'_>> {
        let (mut exits, mut pending) = (Vec::new(), vec![(Node::Block(self), 0)]);
        while let Some((node, loops)) = pending.pop() {
            if let Node::Statement(Statement { kind, .. }) = node
                && let StatementKind::Break(label) | StatementKind::Continue(label) = kind
                && let Some(depth) = label.depth.checked_sub(loops)
            {
                let is_break = matches!(kind, StatementKind::Break(_));
                exits.push(LoopExit {
                    is_break,
                    depth,
                    label,
                });
            }
            node.children(&mut |child| {
                let is_body = node.is_loop() && matches!(child, Node::Block(_));
                pending.push((child, loops + usize::from(is_body)));
            });
        }
        exits
    }
}

impl<S: Stage> Pattern<S> {
    /// Each once, though every alternative binds it.
    pub fn bound(&self) -> Vec<LocalId> {
        let mut seen = std::collections::HashSet::new();
        self.locals().filter(|it| seen.insert(*it)).collect()
    }
}

/// One stored value of an entity: a component's current or previous value.
pub type Column = (ComponentId, Buffer);

impl<S: Stage> Piece<S> {
    /// `{value}`.
    pub fn plain(value: Expr<S>) -> Self {
        let format = Format::default();
        Self::Value { value, format }
    }
}
