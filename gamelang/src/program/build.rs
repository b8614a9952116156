//! Short ways to write code of either stage. A node takes its span from its first part, where it has one.

use std::mem;

use gamelang_builtins::Plain;

use super::*;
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
    pub fn define<S: Stage>(self, program: &mut Program<S>, body: Vec<Statement<S>>) -> FunctionId {
        self.define_giving(program, Type::Nothing, block(body))
    }

    /// Adds it as a function that gives the value, and calls it without arguments instead.
    pub fn outline<S: Stage>(self, program: &mut Program<S>, value: &mut Expr<S>) {
        let function = self.define_giving(program, value.ty.clone(), giving(value.clone()));
        value.kind = ExprKind::Call(call(function, Vec::new(), None));
    }

    pub fn define_giving<S: Stage>(
        self,
        program: &mut Program<S>,
        result: Type,
        body: Block<S>,
    ) -> FunctionId {
        program.functions.push(Function {
            header: self.header,
            has_self: self.has_self,
            is_rule: false,
            is_test: false,
            is_cold: false,
            script: None,
            locals: self.locals,
            parameters: self.parameters,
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

/// A new mutable local, and its place.
pub fn variable<S: Stage>(
    locals: &mut Locals,
    name: &str,
    ty: Type,
    span: Span,
) -> (LocalId, Place<S>) {
    let id = declare(locals, name, ty, span);
    locals[id].mutable = true;
    (id, local(locals, id, span))
}

pub fn local<S: Stage>(locals: &Locals, local: LocalId, span: Span) -> Place<S> {
    Place::new(Root::Local(local), locals[local].ty.clone(), span)
}

pub fn read<S: Stage>(locals: &Locals, id: LocalId, span: Span) -> Expr<S> {
    local(locals, id, span).read()
}

/// A new local, and an expression that reads it.
pub fn fresh<S: Stage>(
    locals: &mut Locals,
    name: &str,
    ty: Type,
    span: Span,
) -> (LocalId, Expr<S>) {
    let id = declare(locals, name, ty, span);
    (id, read(locals, id, span))
}

/// Evaluates the operand in a `let`, which it then reads.
pub fn hoist<S: Stage>(
    operand: &mut Expr<S>,
    name: &str,
    locals: &mut Locals,
    lets: &mut Vec<Statement<S>>,
) -> LocalId {
    let (local, read) = fresh(locals, name, operand.ty.clone(), operand.span);
    lets.push(bind(local, mem::replace(operand, read)));
    local
}

pub fn component<S: Stage>(
    program: &Program<S>,
    entity: Expr<S>,
    component: ComponentId,
) -> Place<S> {
    let span = entity.span;
    let root = Root::Component {
        entity: Box::new(entity),
        component,
        buffer: Buffer::Current,
    };
    Place::new(root, program.components[component].ty.clone(), span)
}

pub fn int<S: Stage>(value: i32, span: Span) -> Expr<S> {
    Expr::new(ExprKind::Int(value), Type::Int, span)
}

/// A literal, or a vector of literals.
pub fn plain<S: Stage>(value: Plain, span: Span) -> Expr<S> {
    let kind = match value {
        Plain::Boolean(truth) => ExprKind::Boolean(truth),
        Plain::Int(number) => ExprKind::Int(number),
        Plain::Long(number) => ExprKind::Long(number),
        // Processors differ in the NaN that they make, and the compiler's output must not.
        Plain::Float(number) => ExprKind::Float(if number.is_nan() { f32::NAN } else { number }),
        Plain::Double(number) => ExprKind::Double(if number.is_nan() { f64::NAN } else { number }),
        vector => {
            let constructor = vector.numeric().and_then(Builtin::constructor);
            let axes = vector.axes().map(|axis| plain(axis, span));
            ExprKind::Builtin(constructor.expect("each vector has one"), axes.collect())
        }
    };
    Expr::new(
        kind,
        value.numeric().map_or(Type::Boolean, Type::from),
        span,
    )
}

pub fn boolean<S: Stage>(value: bool, span: Span) -> Expr<S> {
    Expr::new(ExprKind::Boolean(value), Type::Boolean, span)
}

pub fn string<S: Stage>(value: &str, span: Span) -> Expr<S> {
    Expr::new(ExprKind::String(value.to_owned()), Type::String, span)
}

pub fn null<S: Stage>(ty: Type, span: Span) -> Expr<S> {
    Expr::new(ExprKind::Null, ty, span)
}

pub fn self_entity<S: Stage>(span: Span) -> Expr<S> {
    Expr::new(ExprKind::SelfEntity, Type::ENTITY, span)
}

pub fn exists<S: Stage>(place: Place<S>) -> Expr<S> {
    let span = place.span;
    Expr::new(ExprKind::Exists(Box::new(place)), Type::Boolean, span)
}

pub fn unary<S: Stage>(operator: Unary, operand: Expr<S>, ty: Type) -> Expr<S> {
    let span = operand.span;
    Expr::new(ExprKind::Unary(operator, Box::new(operand)), ty, span)
}

pub fn not<S: Stage>(condition: Expr<S>) -> Expr<S> {
    match condition.kind {
        ExprKind::Unary(Unary::Not, operand) => *operand,
        _ => unary(Unary::Not, condition, Type::Boolean),
    }
}

pub fn some<S: Stage>(value: Expr<S>) -> Expr<S> {
    let ty = value.ty.clone().optional();
    unary(Unary::ToOptional, value, ty)
}

/// An operation that gives its left operand's type.
pub fn binary<S: Stage>(left: Expr<S>, operator: Binary, right: Expr<S>) -> Expr<S> {
    let (ty, span) = (left.ty.clone(), left.span);
    let kind = ExprKind::Binary(operator, Box::new(left), Box::new(right));
    Expr { kind, ty, span }
}

pub fn compare<S: Stage>(left: Expr<S>, operator: Binary, right: Expr<S>) -> Expr<S> {
    Expr {
        ty: Type::Boolean,
        ..binary(left, operator, right)
    }
}

/// The operands with the operator between them, unless there are none.
pub fn join<S: Stage>(
    operator: Binary,
    operands: impl IntoIterator<Item = Expr<S>>,
) -> Option<Expr<S>> {
    let combine = |left, right| binary(left, operator, right);
    operands.into_iter().reduce(combine)
}

pub fn builtin<S: Stage>(
    builtin: Builtin,
    arguments: Vec<Expr<S>>,
    ty: Type,
    span: Span,
) -> Expr<S> {
    Expr::new(ExprKind::Builtin(builtin, arguments), ty, span)
}

/// A built-in with one argument.
pub fn method<S: Stage>(method: Builtin, receiver: Expr<S>, ty: Type) -> Expr<S> {
    let span = receiver.span;
    builtin(method, vec![receiver], ty, span)
}

/// A method that changes its receiver.
pub fn mutate<S: Stage>(method: Builtin, place: Place<S>, with: Vec<Expr<S>>, ty: Type) -> Expr<S> {
    let span = place.span;
    Expr::new(ExprKind::Mutate(method, Box::new(place), with), ty, span)
}

/// Takes the last element, a `ty`, off a list that is not empty.
pub fn pop<S: Stage>(list: Place<S>, ty: Type) -> Expr<S> {
    let (optional, span) = (ty.clone().optional(), list.span);
    let popped = mutate(Builtin::Pop, list, Vec::new(), optional.clone());
    if optional == ty {
        return popped;
    }
    let popped = Place::new(Root::Value(Box::new(popped)), optional, span);
    popped.then(Step::Unwrap, ty).read()
}

pub fn length<S: Stage>(collection: Expr<S>) -> Expr<S> {
    method(Builtin::Len, collection, Type::Int)
}

/// `list.kind(element => body)`.
pub fn rule<S: Stage>(
    list: Expr<S>,
    kind: RuleKind,
    element: LocalId,
    body: Expr<S>,
) -> ExprKind<S> {
    let list = Argument::Value(list);
    ExprKind::Rule(Box::new(Rule {
        kind,
        list,
        element,
        body,
    }))
}

pub fn call<S: Stage>(
    function: FunctionId,
    arguments: Vec<Expr<S>>,
    entity: Option<Expr<S>>,
) -> Call<S> {
    let arguments = (0..)
        .zip(arguments.into_iter().map(Argument::Value))
        .collect();
    Call {
        function,
        arguments,
        entity: entity.map(Box::new),
    }
}

pub fn block<S: Stage>(statements: Vec<Statement<S>>) -> Block<S> {
    Block {
        statements,
        value: None,
    }
}

pub fn block_giving<S: Stage>(statements: Vec<Statement<S>>, value: Expr<S>) -> Block<S> {
    Block {
        statements,
        value: Some(Box::new(value)),
    }
}

pub fn arm<S: Stage>(pattern: Pattern<S>, body: Block<S>) -> Arm<S> {
    let guard = None;
    Arm {
        pattern,
        guard,
        body,
    }
}

pub fn giving<S: Stage>(value: Expr<S>) -> Block<S> {
    block_giving(Vec::new(), value)
}

/// The block that gives the expression's value, or only evaluates it if it has none.
pub fn ending_in<S: Stage>(last: Expr<S>) -> Block<S> {
    match last.ty {
        Type::Nothing | Type::Never => block(vec![evaluate(last)]),
        _ => giving(last),
    }
}

/// `if condition { value } else { otherwise }`, with the type and the span of `otherwise`.
pub fn either<S: Stage>(condition: Expr<S>, value: Expr<S>, otherwise: Expr<S>) -> Expr<S> {
    let (ty, span) = (otherwise.ty.clone(), otherwise.span);
    let choice = ExprKind::If(vec![(condition, giving(value))], Some(giving(otherwise)));
    Expr::new(choice, ty, span)
}

/// The value, after the statements have run.
pub fn after<S: Stage>(statements: Vec<Statement<S>>, value: Expr<S>) -> Expr<S> {
    if statements.is_empty() {
        return value;
    }
    let (ty, span) = (value.ty.clone(), value.span);
    Expr::new(ExprKind::Block(block_giving(statements, value)), ty, span)
}

/// Stands where a `ty` is needed, for statements that end in a fault.
pub fn failing<S: Stage>(statements: Vec<Statement<S>>, ty: Type, span: Span) -> Expr<S> {
    Expr::new(ExprKind::Block(block(statements)), ty, span)
}

/// Moves the expression out, for code that puts another in its place.
pub fn take<S: Stage>(expr: &mut Expr<S>) -> Expr<S> {
    let hole = null(Type::Nothing, expr.span);
    mem::replace(expr, hole)
}

pub fn statement<S: Stage>(kind: StatementKind<S>, span: Span) -> Statement<S> {
    Statement { kind, span }
}

pub fn bind<S: Stage>(local: LocalId, value: Expr<S>) -> Statement<S> {
    let span = value.span;
    statement(StatementKind::Let { local, value }, span)
}

pub fn evaluate<S: Stage>(value: Expr<S>) -> Statement<S> {
    let span = value.span;
    statement(StatementKind::Evaluate(value), span)
}

/// One statement that runs these, whose locals end with it.
pub fn scope<S: Stage>(statements: Vec<Statement<S>>, span: Span) -> Statement<S> {
    let kind = ExprKind::Block(block(statements));
    evaluate(Expr::new(kind, Type::Nothing, span))
}

pub fn assign<S: Stage>(place: Place<S>, value: Expr<S>) -> Statement<S> {
    update(place, None, value)
}

/// `place operator= value`.
pub fn update<S: Stage>(
    place: Place<S>,
    operator: impl Into<Option<Binary>>,
    value: Expr<S>,
) -> Statement<S> {
    let (span, operator) = (place.span, operator.into());
    let kind = StatementKind::Assign {
        place,
        operator,
        value,
    };
    Statement { kind, span }
}

pub fn for_each<S: Stage>(walk: Walk<S>, body: Vec<Statement<S>>, span: Span) -> Statement<S> {
    let body = block(body);
    statement(StatementKind::For { walk, body }, span)
}

/// `place += 1` or `place -= 1`, for a hidden counter. It wraps, since nobody could mend a fault.
pub fn count<S: Stage>(place: Place<S>, operator: Binary) -> Statement<S> {
    let one = int(1, place.span);
    match operator {
        Binary::Add => update(place, Binary::WrappingAdd, one),
        _ => update(place, Binary::WrappingSubtract, one),
    }
}

pub fn fail<S: Stage>(failure: Failure, name: &str, span: Span) -> Statement<S> {
    statement(StatementKind::Fail(failure, string(name, span)), span)
}

pub fn return_with<S: Stage>(value: Option<Expr<S>>, span: Span) -> Statement<S> {
    statement(StatementKind::Return(value), span)
}

pub fn when<S: Stage>(condition: Expr<S>, body: Vec<Statement<S>>) -> Statement<S> {
    choose(vec![(condition, body)], Vec::new()).remove(0)
}

/// `if !condition { return }`.
pub fn require<S: Stage>(condition: Expr<S>) -> Statement<S> {
    let span = condition.span;
    when(not(condition), vec![return_with(None, span)])
}

/// An `if` chain, or just `otherwise` when there are no branches.
pub fn choose<S: Stage>(
    branches: Vec<(Expr<S>, Vec<Statement<S>>)>,
    otherwise: Vec<Statement<S>>,
) -> Vec<Statement<S>> {
    let Some(span) = branches.first().map(|(condition, _)| condition.span) else {
        return otherwise;
    };
    let branches = branches.into_iter().map(|(test, body)| (test, block(body)));
    let otherwise = (!otherwise.is_empty()).then(|| block(otherwise));
    let kind = ExprKind::If(branches.collect(), otherwise);
    vec![evaluate(Expr::new(kind, Type::Nothing, span))]
}
