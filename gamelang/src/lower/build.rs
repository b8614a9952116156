//! Short ways to write core code. A node takes its span from its first part, where it has one.

use super::Locals;
use crate::program::{
    Argument, Binary, Block, Buffer, Builtin, Call, ComponentId, Expr, ExprKind, Failure, Function,
    FunctionId, Header, Local, LocalId, Place, Program, Root, Statement, StatementKind, Type,
    Unary,
};
use crate::source::Span;

/// A function that is being written.
pub struct Draft {
    pub header: Header,
    pub has_self: bool,
    pub locals: Locals,
    pub parameters: Vec<LocalId>,
}

impl Draft {
    pub fn new(name: String, span: Span) -> Self {
        Self {
            header: Header::synthetic(name, span),
            has_self: false,
            locals: Locals::default(),
            parameters: Vec::new(),
        }
    }

    pub fn parameter(&mut self, name: &str, ty: Type) -> LocalId {
        let local = declare(&mut self.locals, name, ty, self.header.span);
        self.parameters.push(local);
        local
    }

    /// Adds it to the program, as a function that gives nothing.
    pub fn define(self, program: &mut Program, body: Vec<Statement>) -> FunctionId {
        self.define_giving(program, Type::Nothing, block(body))
    }

    pub fn define_giving(self, program: &mut Program, result: Type, body: Block) -> FunctionId {
        let Self {
            header,
            has_self,
            locals,
            parameters,
        } = self;
        program.functions.push(Function {
            header,
            has_self,
            locals,
            parameters,
            result,
            body,
        })
    }
}

pub fn declare(locals: &mut Locals, name: &str, ty: Type, span: Span) -> LocalId {
    locals.push(Local {
        name: name.to_owned(),
        ty,
        mutable: false,
        span,
    })
}

pub fn local(locals: &Locals, local: LocalId, span: Span) -> Place {
    Place::new(Root::Local(local), locals[local].ty.clone(), span)
}

pub fn component(program: &Program, entity: Expr, component: ComponentId) -> Place {
    let span = entity.span;
    let root = Root::Component {
        entity: Box::new(entity),
        component,
        buffer: Buffer::Current,
    };
    Place::new(root, program.components[component].ty.clone(), span)
}

pub fn int(value: i32, span: Span) -> Expr {
    Expr::new(ExprKind::Int(value), Type::Int, span)
}

pub fn boolean(value: bool, span: Span) -> Expr {
    Expr::new(ExprKind::Boolean(value), Type::Boolean, span)
}

pub fn string(value: &str, span: Span) -> Expr {
    Expr::new(ExprKind::String(value.to_owned()), Type::String, span)
}

pub fn null(ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Null, ty, span)
}

pub fn self_entity(span: Span) -> Expr {
    Expr::new(ExprKind::SelfEntity, Type::ENTITY, span)
}

pub fn exists(place: Place) -> Expr {
    let span = place.span;
    Expr::new(ExprKind::Exists(Box::new(place)), Type::Boolean, span)
}

pub fn unary(operator: Unary, operand: Expr, ty: Type) -> Expr {
    let span = operand.span;
    Expr::new(ExprKind::Unary(operator, Box::new(operand)), ty, span)
}

pub fn not(condition: Expr) -> Expr {
    match condition.kind {
        ExprKind::Unary(Unary::Not, operand) => *operand,
        _ => unary(Unary::Not, condition, Type::Boolean),
    }
}

pub fn some(value: Expr) -> Expr {
    let ty = value.ty.clone().optional();
    unary(Unary::ToOptional, value, ty)
}

/// An operation that gives its left operand's type.
pub fn binary(left: Expr, operator: Binary, right: Expr) -> Expr {
    let (ty, span) = (left.ty.clone(), left.span);
    Expr::new(
        ExprKind::Binary(operator, Box::new(left), Box::new(right)),
        ty,
        span,
    )
}

pub fn compare(left: Expr, operator: Binary, right: Expr) -> Expr {
    Expr {
        ty: Type::Boolean,
        ..binary(left, operator, right)
    }
}

/// The operands with the operator between them, unless there are none.
pub fn join(operator: Binary, operands: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    operands
        .into_iter()
        .reduce(|left, right| binary(left, operator, right))
}

pub fn builtin(builtin: Builtin, arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Builtin(builtin, arguments), ty, span)
}

pub fn call(function: FunctionId, arguments: Vec<Expr>, entity: Option<Expr>) -> Call {
    let arguments = arguments
        .into_iter()
        .map(Argument::Value)
        .enumerate()
        .collect();
    Call {
        function,
        arguments,
        entity: entity.map(Box::new),
    }
}

pub fn block(statements: Vec<Statement>) -> Block {
    Block {
        statements,
        value: None,
    }
}

pub fn block_giving(statements: Vec<Statement>, value: Expr) -> Block {
    Block {
        statements,
        value: Some(Box::new(value)),
    }
}

/// The value, after the statements have run.
pub fn after(statements: Vec<Statement>, value: Expr) -> Expr {
    if statements.is_empty() {
        return value;
    }
    let (ty, span) = (value.ty.clone(), value.span);
    Expr::new(ExprKind::Block(block_giving(statements, value)), ty, span)
}

/// Stands where a `ty` is needed, for statements that end in a fault.
pub fn failing(statements: Vec<Statement>, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Block(block(statements)), ty, span)
}

/// Moves the expression out, for code that puts another in its place.
pub fn take(expr: &mut Expr) -> Expr {
    let hole = Expr::new(ExprKind::Invalid, Type::Invalid, expr.span);
    std::mem::replace(expr, hole)
}

pub fn statement(kind: StatementKind, span: Span) -> Statement {
    Statement { kind, span }
}

pub fn bind(local: LocalId, value: Expr) -> Statement {
    let span = value.span;
    statement(StatementKind::Let { local, value }, span)
}

pub fn evaluate(value: Expr) -> Statement {
    let span = value.span;
    statement(StatementKind::Evaluate(value), span)
}

/// One statement that runs these, whose locals end with it.
pub fn scope(statements: Vec<Statement>, span: Span) -> Statement {
    let kind = ExprKind::Block(block(statements));
    evaluate(Expr::new(kind, Type::Nothing, span))
}

pub fn assign(place: Place, value: Expr) -> Statement {
    let span = place.span;
    statement(
        StatementKind::Assign {
            place,
            operator: None,
            value,
        },
        span,
    )
}

/// `place += 1` or `place -= 1`, for a hidden counter. It wraps, since nobody could mend a fault.
pub fn count(place: Place, operator: Binary) -> Statement {
    let operator = match operator {
        Binary::Add => Binary::WrappingAdd,
        _ => Binary::WrappingSubtract,
    };
    let (operator, span) = (Some(operator), place.span);
    statement(
        StatementKind::Assign {
            place,
            operator,
            value: int(1, span),
        },
        span,
    )
}

pub fn fail(failure: Failure, name: &str, span: Span) -> Statement {
    statement(StatementKind::Fail(failure, string(name, span)), span)
}

pub fn return_with(value: Option<Expr>, span: Span) -> Statement {
    statement(StatementKind::Return(value), span)
}

pub fn when(condition: Expr, body: Vec<Statement>) -> Statement {
    let span = condition.span;
    evaluate(Expr::new(
        ExprKind::If(vec![(condition, block(body))], None),
        Type::Nothing,
        span,
    ))
}

/// `if !condition { return }`.
pub fn require(condition: Expr) -> Statement {
    let span = condition.span;
    when(not(condition), vec![return_with(None, span)])
}

/// An `if` chain, or just `otherwise` when there are no branches.
pub fn choose(branches: Vec<(Expr, Vec<Statement>)>, otherwise: Vec<Statement>) -> Vec<Statement> {
    let Some(span) = branches.first().map(|(condition, _)| condition.span) else {
        return otherwise;
    };
    let branches = branches
        .into_iter()
        .map(|(condition, body)| (condition, block(body)))
        .collect();
    let otherwise = (!otherwise.is_empty()).then(|| block(otherwise));
    vec![evaluate(Expr::new(
        ExprKind::If(branches, otherwise),
        Type::Nothing,
        span,
    ))]
}
