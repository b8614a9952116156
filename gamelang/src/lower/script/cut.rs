//! Cuts a script into its points.
//!
//! Each strand is cut twice. The first time, what does not wait stays in one piece. The second
//! gives the *cold* code, with a point for each statement, from which a script goes on when an edit
//! has taken its place away. Both lead to the same waits.

use std::collections::HashMap;
use std::{mem, ptr};

use super::graph::{Graph, Group, Kind, Point, PointId, Source, StrandPoints, line_at, target};
use super::loops::{self, Counted};
use super::operands::Operands;
use super::survey::{is_divided, sugar};
use super::{Context, START, Scripts};
use crate::lower::machine::at_least_one;
use crate::program::checked::*;
use crate::source::Span;

/// Where a `break` and a `continue` go.
#[derive(Clone, Copy)]
struct Loop {
    after: PointId,
    next: PointId,
}

struct Cutter<'a, 'program> {
    scripts: &'a mut Scripts<'program>,
    locals: &'a mut Locals,
    source: &'a Source,
    context: Context,
    graph: Graph,
    /// The strands around the code at hand, outermost first.
    nest: Vec<usize>,
    loops: Vec<Loop>,
    is_cold: bool,
    exits: HashMap<(usize, PointId), PointId>,
    /// What both cuts share: the exit for a transition, the code that begins a wait, and the
    /// variables of a `for`.
    requests: HashMap<Span, PointId>,
    beginnings: HashMap<*const Statement, Vec<Statement>>,
    counted: HashMap<*const Statement, Counted>,
}

pub fn cut(
    scripts: &mut Scripts,
    locals: &mut Locals,
    source: &mut Source,
    context: Context,
) -> Graph {
    let (span, mut body) = (scripts.owner.header.span, mem::take(&mut source.body));
    body.edit(|node| match node {
        NodeMut::Expr(it) if matches!(sugar(it), Some(ScriptSugar::Hurrying)) => {
            *it = build::read(locals, context.hurrying, it.span);
        }
        _ => {}
    });
    let mut operands = Operands {
        program: scripts.program,
        locals,
        machine: scripts.owner.machine,
    };
    operands.block(&mut body, source.result);
    let result = source
        .result
        .map(|it| build::evaluate(build::read(locals, it, span)));
    let mut cutter = Cutter {
        scripts,
        locals,
        source,
        context,
        graph: Graph::default(),
        nest: Vec::new(),
        loops: Vec::new(),
        is_cold: false,
        exits: HashMap::new(),
        requests: HashMap::new(),
        beginnings: HashMap::new(),
        counted: HashMap::new(),
    };
    cutter.strand(&body.statements, Vec::from_iter(result), None, span);
    cutter.graph
}

fn jump(point: PointId, span: Span) -> Statement {
    build::statement(StatementKind::Sugar(SugarStatement::Jump(point)), span)
}

impl Cutter<'_, '_> {
    /// `after` runs outside the strand when it has ended.
    fn strand(
        &mut self,
        body: &[Statement],
        after: Vec<Statement>,
        line: Option<usize>,
        span: Span,
    ) -> usize {
        let id = self.graph.strands.len();
        let first_line = self.first_lines(body, line).into_iter().flatten().next();
        self.nest.push(id);
        let end = self.point(Kind::Exit, after, span);
        self.graph.strands.push(StrandPoints {
            frame: self.scripts.new_frame(id),
            start: end,
            end,
            first_line,
            entries: Vec::new(),
        });
        let code = self.sequence(body, vec![jump(end, span)], line);
        self.graph.strands[id].start = self.point(Kind::Start, code, span);
        if self.source.lines.is_some() {
            self.is_cold = true;
            self.sequence(body, vec![jump(end, span)], line);
            self.is_cold = false;
        }
        self.nest.pop();
        id
    }

    fn point(&mut self, kind: Kind, code: Vec<Statement>, span: Span) -> PointId {
        let strand = self.nest[self.nest.len() - 1];
        self.graph.points.push(Point {
            kind,
            strand,
            span,
            code,
        });
        self.graph.points.len() - 1
    }

    /// A point from which the code runs.
    fn join(&mut self, code: Vec<Statement>, span: Span) -> PointId {
        match &code[..] {
            [only] if let Some(point) = target(only) => point,
            _ => self.point(
                if self.is_cold { Kind::Cold } else { Kind::Join },
                code,
                span,
            ),
        }
    }

    /// A jump to a point of this strand, or by way of exits to one of a strand around it.
    fn leave_for(&mut self, mut point: PointId, span: Span) -> Statement {
        let own = self.graph.points[point].strand;
        let nest = self.nest.clone();
        for &strand in nest.iter().skip_while(|it| **it != own).skip(1) {
            let key = (strand, point);
            point = self.exits.get(&key).copied().unwrap_or_else(|| {
                let exit = self.point(Kind::Exit, vec![jump(point, span)], span);
                self.graph.points[exit].strand = strand;
                exit
            });
            self.exits.insert(key, point);
        }
        jump(point, span)
    }

    fn line_of(&self, statement: &Statement) -> Option<usize> {
        line_at(self.source.lines.as_ref()?, statement.span)
    }

    /// For each statement, the line of which it is the first part.
    fn first_lines(&self, body: &[Statement], mut last: Option<usize>) -> Vec<Option<usize>> {
        let first = |statement| {
            let line = self.line_of(statement).filter(|it| Some(*it) > last);
            last = line.or(last);
            line
        };
        body.iter().map(first).collect()
    }

    /// Lets the strand go on at a point after an edit.
    fn enter(&mut self, number: usize, point: PointId) {
        let strand = self.nest[self.nest.len() - 1];
        self.graph.strands[strand].entries.push((number, point));
    }

    /// The code for statements that stand in a line, followed by `rest`.
    fn sequence(
        &mut self,
        body: &[Statement],
        rest: Vec<Statement>,
        line: Option<usize>,
    ) -> Vec<Statement> {
        let is_cleanup =
            |it: &Statement| matches!(it.kind, StatementKind::Sugar(SugarStatement::Cleanup(_)));
        let count = body
            .iter()
            .position(is_cleanup)
            .map_or(body.len(), |it| it + 1);
        let first_lines = self.first_lines(&body[..count], line);
        // The strand's start serves for its first line, unless that takes parameters.
        let strand = self.nest[self.nest.len() - 1];
        let first = (self.graph.strands[strand].first_line)
            .filter(|_| strand > 0 || self.source.parameters.is_empty());
        let mut backwards = Vec::from_iter(rest.into_iter().rev());
        for (position, statement) in body[..count].iter().enumerate().rev() {
            let is_opened = self.is_cold && has_blocks(statement);
            if is_opened || is_divided(self.scripts.program, statement) {
                backwards.reverse();
                backwards = self.divide(statement, &body[position + 1..], backwards);
                backwards.reverse();
            } else {
                let whole = self.whole(statement);
                let leaves = |it: &Statement| {
                    target(it).is_some() || matches!(it.kind, StatementKind::Fail(..))
                };
                if whole.last().is_some_and(leaves) {
                    backwards.clear();
                }
                backwards.extend(whole.into_iter().rev());
            }
            if let Some(line) = first_lines[position].filter(|_| self.is_cold)
                && (Some(line) != first || Node::Statement(statement).is_loop())
            {
                backwards.reverse();
                let point = self.join(backwards, statement.span);
                self.enter(line, point);
                backwards = vec![jump(point, statement.span)];
            }
        }
        backwards.reverse();
        backwards
    }

    /// A statement that stays in one piece, with jumps for its ways out.
    fn whole(&mut self, statement: &Statement) -> Vec<Statement> {
        let mut block = build::block(vec![statement.clone()]);
        self.redirect(NodeMut::Block(&mut block), 0);
        block.statements
    }

    fn redirected<T: Tree<Checked> + Clone>(&mut self, code: &T) -> T {
        let mut copy = code.clone();
        copy.each_node_mut(&mut |node| self.redirect(node, 0));
        copy
    }

    /// `depth` counts the loops around the node that stay loops.
    fn redirect(&mut self, node: NodeMut<Checked>, depth: usize) {
        let NodeMut::Block(block) = node else {
            let is_loop = matches!(&node, NodeMut::Statement(it) if Node::Statement(it).is_loop());
            return node.children(&mut |child| {
                let is_body = is_loop && matches!(child, NodeMut::Block(_));
                self.redirect(child, depth + usize::from(is_body));
            });
        };
        for mut statement in mem::take(&mut block.statements) {
            self.redirect(NodeMut::Statement(&mut statement), depth);
            self.way_out(statement, depth, &mut block.statements);
        }
        (block.value.iter_mut()).for_each(|it| self.redirect(NodeMut::Expr(it), depth));
    }

    fn way_out(&mut self, mut statement: Statement, depth: usize, out: &mut Vec<Statement>) {
        use crate::program::StatementKind::{Break, Continue, Return};
        let (span, is_break) = (statement.span, matches!(statement.kind, Break(_)));
        let is_in_test = self.scripts.owner.is_in_test;
        let point = match &mut statement.kind {
            Break(label) | Continue(label) if label.depth >= depth => {
                label.depth -= depth;
                let divided = self.loops.iter().rev().nth(label.depth);
                label.depth = label.depth.saturating_sub(self.loops.len());
                divided.map(|it| if is_break { it.after } else { it.next })
            }
            Return(value) if !is_in_test => {
                out.extend(value.take().map(|value| match self.source.result {
                    Some(result) => build::bind(result, value),
                    None => build::evaluate(value),
                }));
                Some(self.graph.strands[0].end)
            }
            Return(_) | StatementKind::Sugar(SugarStatement::Transition(_)) => None,
            _ => return out.push(statement),
        };
        // The rest is left to whatever runs the script.
        let point = point
            .or(self.requests.get(&span).copied())
            .unwrap_or_else(|| {
                let held = out.len();
                for operand in NodeMut::Statement(&mut statement).operands() {
                    if !operand.is_inert(self.locals) {
                        build::hoist(operand, "given value", self.locals, out);
                    }
                }
                let exit = self.point(Kind::Exit, vec![statement], span);
                self.graph.points[exit].strand = 0;
                self.requests
                    .extend((out.len() == held).then_some((span, exit)));
                exit
            });
        out.push(self.leave_for(point, span));
    }

    /// The code for a statement and then `rest`. A `defer` takes the statements `later` in its block.
    fn divide(
        &mut self,
        statement: &Statement,
        later: &[Statement],
        rest: Vec<Statement>,
    ) -> Vec<Statement> {
        let (span, line) = (statement.span, self.line_of(statement));
        match &statement.kind {
            StatementKind::While { condition, body } => {
                let after = self.join(rest, span);
                let head = self.join(Vec::new(), span);
                let round = self.round(&[], body, Loop { after, next: head }, line, span);
                self.graph.points[head].code = self.branch(condition, round, after, line);
                vec![jump(head, span)]
            }
            StatementKind::For { walk, body } => {
                let known = self.counted.entry(ptr::from_ref(statement));
                let it = known
                    .or_insert_with(|| loops::count(walk, self.locals, span))
                    .clone();
                let after = self.join(rest, span);
                let head = self.join(Vec::new(), span);
                let last = it
                    .is_last
                    .map(|it| build::when(it, vec![jump(after, span)]));
                let advance = last.into_iter().chain(it.advance).chain([jump(head, span)]);
                let next = self.join(advance.collect(), span);
                let round = self.round(&it.opening, body, Loop { after, next }, line, span);
                let test = it.test.expect("each walk has one");
                self.graph.points[head].code = self.branch(&test, round, after, line);
                [self.redirected(&it.setup), vec![jump(head, span)]].concat()
            }
            StatementKind::Evaluate(choice) if has_blocks(statement) => {
                self.choose(choice, rest, line)
            }
            _ if self.is_cold => self.beginnings[&ptr::from_ref(statement)].clone(),
            _ => {
                let beginning = self.wait(statement, later, rest);
                (self.beginnings).insert(ptr::from_ref(statement), beginning.clone());
                beginning
            }
        }
    }

    fn round(
        &mut self,
        opening: &[Statement],
        body: &Block,
        ends: Loop,
        line: Option<usize>,
        span: Span,
    ) -> Vec<Statement> {
        if let (true, Some(line), Some(lines)) = (self.is_cold, line, &self.source.lines) {
            self.enter(lines.len() + line, ends.next);
        }
        self.loops.push(ends);
        let mut code = Vec::from_iter(opening.iter().flat_map(|it| self.whole(it)));
        code.extend(self.sequence(&body.statements, vec![jump(ends.next, span)], line));
        self.loops.pop();
        code
    }

    /// An `if`, a `match` or a block.
    fn choose(
        &mut self,
        choice: &Expr,
        rest: Vec<Statement>,
        line: Option<usize>,
    ) -> Vec<Statement> {
        let span = choice.span;
        let after = vec![jump(self.join(rest, span), span)];
        match &choice.kind {
            ExprKind::If(branches, otherwise) => {
                let mut code = match otherwise {
                    Some(block) => self.sequence(&block.statements, after.clone(), line),
                    None => after.clone(),
                };
                for (condition, block) in branches.iter().rev() {
                    let otherwise = self.join(code, span);
                    let chosen = self.sequence(&block.statements, after.clone(), line);
                    code = self.branch(condition, chosen, otherwise, line);
                }
                code
            }
            ExprKind::Match(subject, arms) => {
                let mut arms = Vec::from_iter(arms.iter().rev().map(|arm| Arm {
                    pattern: arm.pattern.clone(),
                    guard: self.redirected(&arm.guard),
                    body: build::block(self.sequence(&arm.body.statements, after.clone(), line)),
                }));
                arms.reverse();
                let choice = ExprKind::Match(self.redirected(subject), arms);
                vec![build::evaluate(Expr::new(choice, Type::Nothing, span))]
            }
            ExprKind::Block(block) => self.sequence(&block.statements, after, line),
            _ => unreachable!("nothing else has blocks"),
        }
    }

    /// Runs the code if the condition holds, and else goes to the point.
    fn branch(
        &mut self,
        condition: &Expr,
        code: Vec<Statement>,
        otherwise: PointId,
        line: Option<usize>,
    ) -> Vec<Statement> {
        let waits = is_divided(self.scripts.program, condition);
        match &condition.kind {
            ExprKind::Boolean(true) => code,
            ExprKind::Binary(Binary::And, left, right) if waits => {
                let code = self.branch(right, code, otherwise, line);
                self.branch(left, code, otherwise, line)
            }
            ExprKind::Block(block) if waits => {
                let rest = match &block.value {
                    Some(value) => self.branch(value, code, otherwise, line),
                    None => vec![jump(otherwise, condition.span)],
                };
                self.sequence(&block.statements, rest, line)
            }
            _ => {
                let otherwise = vec![jump(otherwise, condition.span)];
                build::choose(vec![(self.redirected(condition), code)], otherwise)
            }
        }
    }

    /// Makes the point of a wait, and gives the code that begins it.
    fn wait(
        &mut self,
        statement: &Statement,
        later: &[Statement],
        mut rest: Vec<Statement>,
    ) -> Vec<Statement> {
        let (span, line, mut setup) = (statement.span, self.line_of(statement), Vec::new());
        let (value, result) = match &statement.kind {
            StatementKind::Let { local, value } => (Some(value), Some(*local)),
            StatementKind::Evaluate(value) => (Some(value), None),
            _ => (None, None),
        };
        let mut hold = |locals: &mut Locals, name, value: Expr| {
            let (local, _) = build::variable::<Checked>(locals, name, value.ty.clone(), span);
            setup.push(build::bind(local, value));
            local
        };
        let (group, bodies) = match (&statement.kind, value.and_then(sugar)) {
            (StatementKind::Sugar(SugarStatement::Cleanup(block)), _) => {
                // Code that pays stays a `defer`, which may overdraw the budget.
                let is_spend = |it: &Statement| matches!(it.kind, StatementKind::Spend(_));
                let body = match block.statements().any(is_spend) || block.calls().next().is_some()
                {
                    true => build::block(vec![statement.clone()]),
                    false => block.clone(),
                };
                let call = self.scripts.outline("defer in", self.locals, body);
                (Some(Group::Cleanup(call)), vec![later])
            }
            (_, Some(ScriptSugar::Together(all))) => (Some(Group::Together), statements_of(all)),
            (_, Some(ScriptSugar::Race(all))) => (Some(Group::Race), statements_of(all)),
            (_, Some(ScriptSugar::Hurry(condition, body))) => (
                Some(Group::Hurry(condition.clone())),
                vec![&body.statements[..]],
            ),
            _ => (None, Vec::new()),
        };
        let kind =
            match (&statement.kind, value.map(|it| &it.kind), group) {
                (.., Some(_)) if bodies.is_empty() => return rest,
                (.., Some(group)) => {
                    let mut after = Vec::new();
                    if !matches!(group, Group::Together) {
                        after.push(jump(self.join(mem::take(&mut rest), span), span));
                    }
                    let strands = bodies.into_iter().map(|body| {
                        let strand = self.strand(body, after.clone(), line, span);
                        let ty = Type::Enum(self.graph.strands[strand].frame);
                        let start = Expr::new(ExprKind::Variant(START, Vec::new()), ty, span);
                        (strand, hold(self.locals, "inner strand", start))
                    });
                    Kind::Group(group, strands.collect())
                }
                (StatementKind::Sugar(SugarStatement::Wait(wait)), ..) => match wait.clone() {
                    Wait::Step => Kind::Step,
                    Wait::Until(condition) => Kind::Until(condition),
                    Wait::Round { step, steps } => Kind::Round { step, steps },
                    Wait::Ticks(ticks) => {
                        let now = build::read(self.locals, self.context.now, span);
                        let ticks = at_least_one(self.scripts.program, ticks);
                        let due = build::binary(now, Binary::WrappingAdd, ticks);
                        Kind::Ticks(hold(self.locals, "due at", due))
                    }
                },
                (_, Some(ExprKind::Call(call)), _) => Kind::Call {
                    script: call.function,
                    handle: self.scripts.compiled[&call.function].as_self.and_then(
                        |(position, _)| match call.arguments.iter().find(|it| it.0 == position)? {
                            (_, Argument::Value(handle)) => Some(handle.clone()),
                            (_, Argument::Place(_)) => None,
                        },
                    ),
                    frame: hold(
                        self.locals,
                        "called script",
                        self.scripts.begin(call.clone(), span),
                    ),
                    result,
                },
                _ if let Some(ScriptSugar::Hear {
                    event,
                    binding,
                    guard,
                }) = value.and_then(sugar).cloned() =>
                {
                    Kind::Hear {
                        event,
                        binding,
                        guard,
                        result,
                    }
                }
                _ => unreachable!("`operands` leaves no other wait"),
            };
        let point = self.point(kind, rest, span);
        [self.redirected(&setup), vec![jump(point, span)]].concat()
    }
}

fn statements_of(blocks: &[Block]) -> Vec<&[Statement]> {
    blocks.iter().map(|it| &it.statements[..]).collect()
}

/// Whether it is a loop, a choice or a block.
fn has_blocks(statement: &Statement) -> bool {
    use crate::program::ExprKind::{Block, If, Match};
    matches!(&statement.kind, StatementKind::Evaluate(it) if matches!(it.kind, If(..) | Match(..) | Block(_)))
        || Node::Statement(statement).is_loop()
}
