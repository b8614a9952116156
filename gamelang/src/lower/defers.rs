//! `defer` outside scripts: the rest of its block becomes the body of an [`ExprKind::Protect`].
//!
//! No jump may leave that body. One that would only end the block anyway becomes a `Leave`. Any
//! other stores its operands, leaves with its number, and is made after the cleanup.

use std::mem::{self, discriminant};

use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::*;
use crate::program::visit::{Rewrite, rewrite};
use crate::source::Span;

/// How many may be in force at once in one body, since each nests the code after it.
const MOST_IN_FORCE: usize = 128;

pub fn lower(program: &mut Program, diagnostics: &mut Vec<Diagnostic>) {
    let functions = program.functions.values_mut();
    let functions = functions.map(|it| (&mut it.locals, &mut it.body, &it.result));
    let members = program.states.values_mut().flat_map(|it| &mut it.members);
    let members = members.map(|it| (&mut it.locals, &mut it.action, &Type::Nothing));
    for (locals, body, result) in functions.chain(members) {
        protect(body, locals, End::Return(result));
        let mut defers = Defers {
            locals,
            diagnostics,
            in_force: 0,
        };
        defers.block(body);
    }
}

pub fn is_defer(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::Sugar(SugarStatement::Cleanup(_))
    )
}

/// The jump that does the same as coming to a block's end, with the type of the block's value.
#[derive(Clone, Copy)]
pub enum End<'a> {
    Unknown,
    Continue,
    Return(&'a Type),
    Leave(&'a Type),
}

struct Defers<'a> {
    locals: &'a mut Locals,
    diagnostics: &'a mut Vec<Diagnostic>,
    in_force: usize,
}

impl Rewrite<Checked> for Defers<'_> {
    fn block(&mut self, block: &mut Block) {
        protect(block, self.locals, End::Unknown);
        rewrite::walk_block(self, block);
    }

    fn statement(&mut self, statement: &mut Statement) {
        if let StatementKind::While { body, .. } | StatementKind::For { body, .. } =
            &mut statement.kind
        {
            protect(body, self.locals, End::Continue);
        }
        rewrite::walk_statement(self, statement);
    }

    fn expr(&mut self, expr: &mut Expr) {
        let ExprKind::Protect(body, _) = &mut expr.kind else {
            return rewrite::walk_expr(self, expr);
        };
        if self.in_force == MOST_IN_FORCE {
            let message = format!("more than {MOST_IN_FORCE} `defer`s are in force here");
            let error = Diagnostic::new(Code::NESTED_TOO_DEEPLY, expr.span, message);
            (self.diagnostics).push(error.help("put several statements in one `defer`"));
            return *expr = build::failing(Vec::new(), expr.ty.clone(), expr.span);
        }
        protect(body, self.locals, End::Leave(&expr.ty));
        self.in_force += 1;
        rewrite::walk_expr(self, expr);
        self.in_force -= 1;
    }
}

/// Replaces the block's first `defer`, if it has one. That takes locals only if a jump leaves it.
pub fn protect(block: &mut Block, locals: &mut Locals, end: End) {
    let Some(position) = block.statements.iter().position(is_defer) else {
        return;
    };
    let mut body = Block {
        statements: block.statements.split_off(position + 1),
        value: block.value.take(),
    };
    let Some(Statement {
        kind: StatementKind::Sugar(SugarStatement::Cleanup(cleanup)),
        span,
    }) = block.statements.pop()
    else {
        unreachable!("it is the `defer`")
    };
    let last = body
        .value
        .take_if(|it| matches!(it.ty, Type::Nothing | Type::Never));
    body.statements.extend(last.map(|it| build::evaluate(*it)));

    let mut only_ends = true;
    each_jump(&mut body, |jump| {
        only_ends &= end.is(&jump.kind);
        None
    });
    if !only_ends {
        return Exits::new(locals, span).protect(block, body, cleanup);
    }
    each_jump(&mut body, |mut jump| {
        let value = operands(&mut jump).pop().map(build::take);
        Some(vec![build::statement(
            StatementKind::Leave(value),
            jump.span,
        )])
    });
    let ty = match (end, &body.value) {
        (End::Return(ty) | End::Leave(ty), _) => ty.clone(),
        (_, Some(value)) => value.ty.clone(),
        (_, None) => Type::Nothing,
    };
    match Expr::new(ExprKind::Protect(body, cleanup), ty, span) {
        whole if whole.ty == Type::Nothing => block.statements.push(build::evaluate(whole)),
        whole => block.value = Some(Box::new(whole)),
    }
}

impl End<'_> {
    fn is(self, jump: &StatementKind) -> bool {
        matches!(
            (self, jump),
            (
                Self::Continue,
                StatementKind::Continue(LoopLabel { depth: 0, .. })
            ) | (Self::Return(_), StatementKind::Return(_))
                | (Self::Leave(_), StatementKind::Leave(_))
        )
    }
}

/// The jumps that are made after one cleanup.
struct Exits<'a> {
    locals: &'a mut Locals,
    /// Of the `defer`.
    span: Span,
    /// The declarations of the variables in which values wait.
    variables: Vec<Statement>,
    /// Numbered from 1, each with the variables of its operands.
    jumps: Vec<(Statement, Vec<Place>)>,
}

impl<'a> Exits<'a> {
    fn new(locals: &'a mut Locals, span: Span) -> Self {
        Self {
            locals,
            span,
            variables: Vec::new(),
            jumps: Vec::new(),
        }
    }

    /// Ends the block with the protected body, and with what goes on after it.
    fn protect(mut self, block: &mut Block, mut body: Block, cleanup: Block) {
        // The way out at the body's end needs no number.
        let mut ending = None;
        let gives_values = |it| {
            Node::Statement(it)
                .operands()
                .iter()
                .all(|it| it.ty != Type::Never)
        };
        if let Some(position) =
            (body.statements.iter()).position(|it| is_jump(it) && gives_values(it))
        {
            body.statements.truncate(position + 1);
            (ending, body.value) = (body.statements.pop(), None);
        }
        let mut value = body.value.take();
        let last = ending.iter_mut().flat_map(operands);
        for operand in last.chain(value.as_deref_mut()) {
            if !operand.is_constant() {
                let variable = self.variable(&operand.ty);
                body.statements.push(store(&variable, operand));
            }
        }
        each_jump(&mut body, |jump| Some(self.put_off(jump)));

        let span = self.span;
        block.statements.append(&mut self.variables);
        if self.jumps.is_empty() {
            let whole = Expr::new(ExprKind::Protect(body, cleanup), Type::Nothing, span);
            block.statements.push(build::evaluate(whole));
        } else {
            body.value = Some(Box::new(build::int(0, span)));
            let mut exit = Expr::new(ExprKind::Protect(body, cleanup), Type::Int, span);
            build::hoist(&mut exit, "exit", self.locals, &mut block.statements);
            let branches = (1..).zip(self.jumps).map(|(number, (jump, _))| {
                let test = build::compare(exit.clone(), Binary::Equal, build::int(number, span));
                (test, vec![jump])
            });
            (block.statements).extend(build::choose(branches.collect(), Vec::new()));
        }
        block.statements.extend(ending);
        block.value = value;
    }

    /// What stands for the jump in the body.
    fn put_off(&mut self, mut jump: Statement) -> Vec<Statement> {
        let (span, known) = (
            jump.span,
            self.jumps.iter().position(|it| is_like(&it.0, &jump)),
        );
        let mut variables = known.map_or(Vec::new(), |it| self.jumps[it].1.clone());
        let mut statements = Vec::new();
        for (position, operand) in operands(&mut jump).into_iter().enumerate() {
            if operand.ty == Type::Never {
                statements.push(build::evaluate(build::take(operand)));
                return statements;
            }
            if known.is_none() {
                variables.push(self.variable(&operand.ty));
            }
            statements.push(store(&variables[position], operand));
        }
        if known.is_none() {
            self.jumps.push((jump, variables));
        }
        let number = known.map_or(self.jumps.len(), |it| it + 1);
        let leave = StatementKind::Leave(Some(build::int(number as i32, span)));
        statements.push(build::statement(leave, span));
        statements
    }

    /// A variable that can hold a `ty`. It is optional, unless the type has a plain first value.
    fn variable(&mut self, ty: &Type) -> Place {
        let first = match ty {
            Type::Int => build::int(0, self.span),
            Type::Float => Expr::new(ExprKind::Float(0.0), Type::Float, self.span),
            Type::Boolean => build::boolean(false, self.span),
            _ => build::null(ty.clone().optional(), self.span),
        };
        let (local, place) = build::variable(self.locals, "value", first.ty.clone(), self.span);
        self.variables.push(build::bind(local, first));
        place
    }
}

/// Evaluates the operand into the variable, which it then reads.
fn store(variable: &Place, operand: &mut Expr) -> Statement {
    let is_optional = |ty: &Type| matches!(ty, Type::Optional(_));
    if is_optional(&variable.ty) == is_optional(&operand.ty) {
        let value = mem::replace(operand, variable.clone().read());
        return build::assign(variable.clone(), value);
    }
    let held = variable.clone().then(Step::Unwrap, operand.ty.clone());
    build::assign(
        variable.clone(),
        build::some(mem::replace(operand, held.read())),
    )
}

fn operands(jump: &mut Statement) -> Vec<&mut Expr> {
    NodeMut::Statement(jump).operands()
}

fn is_jump(statement: &Statement) -> bool {
    use crate::program::StatementKind::{Break, Continue, Leave, Return, Sugar};
    matches!(
        statement.kind,
        Break(_) | Continue(_) | Return(_) | Leave(_) | Sugar(SugarStatement::Transition(_))
    )
}

/// Whether two jumps differ at most in their values.
fn is_like(one: &Statement, other: &Statement) -> bool {
    use crate::program::StatementKind::{Break, Continue, Sugar};
    match (&one.kind, &other.kind) {
        (Break(one), Break(other)) | (Continue(one), Continue(other)) => one.depth == other.depth,
        (Sugar(_), _) => false,
        (one, other) => discriminant(one) == discriminant(other),
    }
}

/// Hands over each jump that leaves the body, as it would be written behind that. What `replace`
/// gives takes its place.
fn each_jump(body: &mut Block, replace: impl FnMut(Statement) -> Option<Vec<Statement>>) {
    struct Jumps<F> {
        loops: usize,
        replace: F,
    }

    impl<F: FnMut(Statement) -> Option<Vec<Statement>>> Rewrite<Checked> for Jumps<F> {
        fn block(&mut self, block: &mut Block) {
            rewrite::walk_block(self, block);
            for statement in mem::take(&mut block.statements) {
                let outside = is_jump(&statement).then(|| statement.clone());
                let outside = outside.and_then(|mut jump| {
                    if let StatementKind::Break(label) | StatementKind::Continue(label) =
                        &mut jump.kind
                    {
                        label.depth = label.depth.checked_sub(self.loops)?;
                    }
                    Some(jump)
                });
                let replacement = outside.and_then(&mut self.replace);
                (block.statements).extend(replacement.unwrap_or_else(|| vec![statement]));
            }
        }

        fn statement(&mut self, statement: &mut Statement) {
            let is_loop = Node::Statement(statement).is_loop();
            NodeMut::Statement(statement).children(&mut |child| {
                let is_body = usize::from(is_loop && matches!(child, NodeMut::Block(_)));
                self.loops += is_body;
                child.visit(self);
                self.loops -= is_body;
            });
        }
    }

    Jumps { loops: 0, replace }.block(body);
}
