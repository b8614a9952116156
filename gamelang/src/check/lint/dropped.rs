//! Statements that work out a value, drop it, and do nothing else.

use crate::check::body::Meaning;
use crate::check::prelude::*;

pub fn unused_value(body: &mut Body, value: &Expr) {
    if value.ty == Type::Nothing || is_invalid(&value.ty) || !is_complete(&value.ty) {
        return;
    }
    let calls = match only_computes(value) {
        true => Some(Vec::new()),
        false => only_calls(value, Scope::Statement, &body.checker.program),
    };
    let dropped = calls.map(|calls| (describe(body, value), calls));
    body.checker.lints.dropped.extend(dropped);
}

fn describe(body: &Body, value: &Expr) -> Diagnostic {
    let warning = |message: &str| Diagnostic::new(Code::UNUSED_VALUE, value.span, message);
    let (program, text) = (&body.checker.program, body.quote(value.span));
    let help = match (&value.kind, &value.ty) {
        (ExprKind::Binary(Binary::Equal, ..), _) => {
            return warning("the result of this comparison is dropped")
                .help("to assign, write `=`");
        }
        (ExprKind::Record(_), Type::Record(record))
            if program.events.values().any(|it| it.record == *record) =>
        {
            return warning("this event is built, but not raised")
                .help("write `raise` before it")
                .fix_before(value.span, "raise ");
        }
        (ExprKind::Record(_), ty) if program.components.values().any(|it| it.ty == *ty) => {
            return warning("this component is built, but not added to an entity")
                .help("write `add` before it, and `to` with the entity after it");
        }
        _ if text == "wait" && body.context.may_wait => {
            return warning("`wait` is a value's name here, so this does not wait")
                .help("write `wait 1 ticks`, or rename the value");
        }
        (ExprKind::Unary(Unary::Negate, _), _) if text.starts_with("--") => {
            let help = format!("to count down, write `{} -= 1`", text[2..].trim_start());
            return warning("`--` negates twice, and changes nothing").help(help);
        }
        _ => (first_operand(value).filter(|it| it.ty == value.ty))
            .and_then(|operand| how_to_assign(body, operand, &text))
            .unwrap_or_else(|| "use it, or drop it on purpose with `let _ = …`".to_owned()),
    };
    let warning = warning("this value is dropped, and nothing comes of it").help(help);
    if body.context.kind == CodeKind::Function && body.context.result == Type::Nothing {
        return warning.note("a function gives a value only if it declares one with `->`");
    }
    warning
}

/// Nothing unless the operand is a variable.
fn how_to_assign(body: &Body, operand: &Expr, value: &str) -> Option<String> {
    let ExprKind::Read(place) = &operand.kind else {
        return None;
    };
    let target = body.quote(operand.span);
    let first = match (&place.root, read_only_name(body, place, &target)) {
        (Root::Local(local), _) if !body.scopes.locals[*local].mutable => return None,
        (Root::Value(_) | Root::Constant(_), _) => return None,
        (_, Some(ReadOnly::Listed(listed))) => {
            format!("list `mut {}` and ", body.quote(listed))
        }
        (_, Some(_)) => return None,
        (_, None) => String::new(),
    };
    Some(format!(
        "`{target}` stays as it is; to change it, {first}write `{target} = {value}`"
    ))
}

/// Why the name that the place's text starts with forbids a write to the place.
fn read_only_name(body: &Body, place: &Place, text: &str) -> Option<ReadOnly> {
    let Meaning::Place(named) = body.scopes.get(text.split(['.', '[', '!']).next()?)? else {
        return None;
    };
    // What is reached through a handle belongs to another entity.
    let is_through_handle = place.root.handle().is_some_and(|it| !it.is_self());
    named.read_only.filter(|_| !is_through_handle)
}

/// The values in this span are dropped only because of an error that has been reported.
pub fn excuse_dropped_values(body: &mut Body, span: Span) {
    body.checker.diagnostics.allow(Code::UNUSED_VALUE, span);
    body.checker.diagnostics.allow(Code::LOOSE_LINE, span);
}

impl super::Lints {
    /// Needs the code of all functions.
    pub fn warn_of_dropped_values(&mut self, program: &Program, sink: &mut Diagnostics) {
        let has_calls = self.dropped.iter().any(|(_, calls)| !calls.is_empty());
        let acting = has_calls.then(|| functions_with_effects(program));
        for (warning, calls) in self.dropped.drain(..) {
            if !(acting.iter()).any(|acting| calls.iter().any(|it| acting.contains(it))) {
                sink.report(warning);
            }
        }
    }
}

/// Whether the last step is of no use but for its value, whatever its operands do.
fn only_computes(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Binary(operator, ..) => !matches!(operator, Binary::And | Binary::Or),
        ExprKind::Unary(Unary::Negate | Unary::Not, _)
        | ExprKind::Builtin(..)
        | ExprKind::Record(_)
        | ExprKind::Variant(..)
        | ExprKind::List(_)
        | ExprKind::Map(_)
        | ExprKind::Format(_) => true,
        _ => false,
    }
}

/// What the author may have meant to change.
fn first_operand(value: &Expr) -> Option<&Expr> {
    let argument = match &value.kind {
        ExprKind::Binary(_, left, _) | ExprKind::Unary(_, left) => return Some(left),
        ExprKind::Builtin(_, arguments) => return arguments.first(),
        ExprKind::Rule(rule) => &rule.list,
        ExprKind::Call(call) => &call.arguments.first()?.1,
        _ => return None,
    };
    match argument {
        Argument::Value(value) => Some(value),
        Argument::Place(_) => None,
    }
}

fn functions_with_effects(program: &Program) -> HashSet<FunctionId> {
    let mut callers = HashMap::<_, Vec<_>>::new();
    let mut pending = Vec::new();
    for (id, function) in program.functions.iter() {
        let calls = only_calls(&function.body, Scope::Function, program);
        pending.extend(calls.is_none().then_some(id));
        for callee in calls.into_iter().flatten() {
            callers.entry(callee).or_default().push(id);
        }
    }
    let mut acting = HashSet::new();
    while let Some(function) = pending.pop() {
        acting.insert(function);
        pending.extend(callers.remove(&function).unwrap_or_default());
    }
    acting
}

#[derive(PartialEq)]
enum Scope {
    Statement,
    /// Its locals and jumps have no effect outside it. A write to a `mut` parameter counts at the call.
    Function,
}

/// The functions that the code calls, unless it does something on purpose apart from those calls and
/// from giving a value.
fn only_calls(
    code: &impl Tree<Checked>,
    scope: Scope,
    program: &Program,
) -> Option<Vec<FunctionId>> {
    use crate::program::StatementKind::{
        Assign, Break, Continue, Evaluate, For, Let, Return, Settle, While,
    };
    let has_effect = |node: Node<Checked>| match node {
        Node::Statement(statement) => match statement.kind {
            Let { .. } | Assign { .. } | Evaluate(_) | While { .. } | For { .. } | Settle => false,
            Break(_) | Continue(_) | Return(_) => scope == Scope::Statement,
            _ => true,
        },
        Node::Expr(expr) => match expr.kind {
            ExprKind::CallHost { function, .. } => !program.externs[function].is_pure,
            ExprKind::Builtin(Builtin::Print, _) | ExprKind::Spawn(_) | ExprKind::Test(..) => true,
            ExprKind::Sugar(Sugar::SpawnWith { .. } | Sugar::Invalid) => true,
            ExprKind::Sugar(Sugar::Script(ref it)) => {
                !matches!(**it, ScriptSugar::Hurrying | ScriptSugar::Finished(_))
            }
            _ => expr.ty == Type::Invalid || program.waits(node),
        },
        Node::Place(place, Usage::Write) => {
            scope == Scope::Statement || !matches!(place.root, Root::Local(_))
        }
        _ => false,
    };
    (!code.nodes().any(has_effect)).then(|| code.calls().map(|call| call.function).collect())
}
