//! Scripts: the sugar that waits, and the frames that lowering makes of it.

pub use gamelang_builtins::schema::Held;
use gamelang_builtins::schema::Wording;

use gamelang_builtins::schema::Entry;

use super::checked::{Block, Call, Expr};
use super::*;
use crate::source::Span;

/// One statement of a script as written, at any depth. A script lists them in source order, so one
/// comes before those inside it. The expression that ends a block is one too, and so is a branch.
#[derive(Clone, Debug)]
pub struct ScriptLine {
    pub span: Span,
    /// The statement that it stands in, and in which of that one's blocks or arms.
    pub parent: Option<(usize, usize)>,
    /// `head` is of its tokens outside the statements in it, and `body` of those statements.
    pub wording: Wording,
}

#[derive(Clone, Debug)]
pub enum Wait {
    Step,
    /// An `Int`, which lowering raises to at least 1.
    Ticks(Expr),
    Until(Expr),
    /// Waits a step and adds 1 to `step`, or makes it `steps` if it is hurried. `for t over` is
    /// `let steps = max(ticks, 1); var step = 0; while step < steps { <this>; let t = …; … }`.
    Round {
        step: LocalId,
        steps: LocalId,
    },
}

/// A call of a script is an ordinary [`Call`].
#[derive(Clone, Debug)]
pub enum ScriptSugar {
    /// `wait event`, which gives the event. Only the guard sees `binding`.
    Hear {
        event: EventId,
        binding: LocalId,
        guard: Option<Expr>,
    },
    Together(Vec<Block>),
    /// If it gives a value, each branch that ends does.
    Race(Vec<Block>),
    Hurry(Expr, Block),
    Hurrying,
    /// `start`, with the entity after `for`.
    Start(Call, Option<Expr>),
    /// `finished`, of the record of a state that has scripts.
    Finished(Expr),
}

/// How a script is stored. That is all that a later program needs to find its places again.
#[derive(Clone, Debug)]
pub struct Script {
    /// That of the declaration, or of the state that it is a member of.
    pub header: Header,
    pub lines: Vec<ScriptLine>,
    /// The first is the script's body.
    pub strands: Vec<Strand>,
}

/// Code that is at one place at a time: a script's body, a branch, the body of a `hurry`, or the rest
/// of a block after a `defer`.
#[derive(Clone, Debug)]
pub struct Strand {
    /// A wrapping enum. A variant that holds nothing has no record.
    pub frame: EnumId,
    /// By variant. The first is [`StopKind::Start`], and the second [`StopKind::Ended`].
    pub stops: Vec<Stop>,
}

impl<S: Stage> Program<S> {
    /// Whether it is the frame of a strand. Those of tests are in no [`Script`].
    pub fn is_frame(&self, ty: &Type) -> bool {
        matches!(*ty, Type::Enum(id) if self.enums[id].kind == EnumKind::Wrapping
            && (self.enums[id].variants.first()).is_some_and(|it| it.header.synthetic && it.header.name == "Start"))
    }
}

impl<S: Stage> Variant<S> {
    /// Whether it is a frame's [`StopKind::Edited`].
    pub fn is_edited_stop(&self) -> bool {
        self.header.synthetic && self.header.name == "Edited"
    }
}

/// A place at which a strand can be.
#[derive(Clone, Debug)]
pub struct Stop {
    pub kind: StopKind,
    /// The statement that waits, or for a start the strand's first. The stops of one statement
    /// are in the order in which it comes to them.
    pub line: Option<usize>,
    /// By field of the variant's record.
    pub fields: Vec<Held>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StopKind {
    /// A script's has all its parameters.
    Start,
    /// A strand that gives a value has a second, which holds it.
    Ended,
    Step,
    Ticks,
    Until,
    Event(EventId),
    /// In a `for … over`.
    Round,
    Call,
    Together,
    Race,
    Hurry,
    /// After a `defer`.
    Cleanup,
    /// Where ways through the code meet, or a jump leaves the strand. No turn ends here.
    Passing,
    /// Only a load comes here. In its next step the strand goes on ahead of one of these lines, or
    /// ends if [`Held::Line`] is none of them. Its variables are optional, but for numbers.
    Edited(Vec<Entry>),
}
