//! A script as *points*: the places at which it waits or its ways meet, each with the code that runs
//! from there until it jumps to another.

use crate::program::checked::*;
use crate::source::Span;

pub type PointId = usize;

pub struct Source {
    pub body: Block,
    pub parameters: Vec<LocalId>,
    /// Takes the value of the body. Outside a test it takes that of each `return` too.
    pub result: Option<LocalId>,
    /// There if its frames can be saved.
    pub lines: Option<Vec<ScriptLine>>,
    /// A test's locals, which stay where they are.
    pub around: Vec<LocalId>,
}

/// The later a point stands in the source, the lower its id.
pub struct Point {
    pub kind: Kind,
    pub strand: usize,
    pub span: Span,
    pub code: Vec<Statement>,
}

pub enum Kind {
    Start,
    Join,
    Cold,
    /// Leaves the strand. The code runs outside it.
    Exit,
    /// Stands for the cold points. The local says which.
    Edited(LocalId),
    Step,
    /// The local is the age at which it ends.
    Ticks(LocalId),
    Until(Expr),
    Round {
        step: LocalId,
        steps: LocalId,
    },
    Hear {
        event: EventId,
        binding: LocalId,
        guard: Option<Expr>,
        result: Option<LocalId>,
    },
    Call {
        script: FunctionId,
        /// The argument that may be `self`.
        handle: Option<Expr>,
        frame: LocalId,
        result: Option<LocalId>,
    },
    /// Each strand comes with the local for its frame. Only a `together` has code.
    Group(Group, Vec<(usize, LocalId)>),
}

pub enum Group {
    Together,
    Race,
    Hurry(Expr),
    /// The call runs the `defer`.
    Cleanup(Call),
}

pub struct StrandPoints {
    pub frame: EnumId,
    pub start: PointId,
    /// The exit to which it comes if it does not jump out.
    pub end: PointId,
    pub first_line: Option<usize>,
    /// Where it goes on ahead of a line, or of the next round of a loop.
    pub entries: Vec<(usize, PointId)>,
}

#[derive(Default)]
pub struct Graph {
    pub points: Vec<Point>,
    pub strands: Vec<StrandPoints>,
}

/// The innermost statement around the span.
pub fn line_at(lines: &[ScriptLine], span: Span) -> Option<usize> {
    let last = lines
        .partition_point(|it| it.span.start <= span.start)
        .checked_sub(1);
    let mut around = std::iter::successors(last, |it| Some(lines[*it].parent?.0));
    around.find(|it| lines[*it].span.file == span.file && span.start < lines[*it].span.end)
}

pub fn targets(code: &impl Tree<Checked>) -> impl Iterator<Item = PointId> {
    code.statements().filter_map(target)
}

pub fn target(statement: &Statement) -> Option<PointId> {
    match statement.kind {
        StatementKind::Sugar(SugarStatement::Jump(point)) => Some(point),
        _ => None,
    }
}
