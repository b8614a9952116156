//! Checks what a back end may assume of the core, and what its types cannot say.

use std::collections::HashSet;

use crate::program::*;

/// Panics, naming the function, unless the program is a well-formed core.
pub fn core(program: &Program) {
    for function in program.functions.values() {
        let declared = function.body.nodes().flat_map(Node::declared);
        let mut scope = HashSet::new();
        for local in declared.chain(function.parameters.iter().copied()) {
            let has_values = !matches!(function.locals[local].ty, Type::Nothing | Type::Never);
            let name = &function.header.name;
            assert!(has_values, "`{name}` has a local without values");
            assert!(scope.insert(local), "`{name}` declares a local twice");
        }
        let checks = |node| check(program, &function.locals, &scope, function.has_self, node);
        let found = function.body.nodes().try_for_each(checks);
        assert_eq!(found, Ok(()), "in `{}`", function.header.name);
    }
    for expr in program.clone().loose_expressions() {
        let checks = |node| check(program, &Locals::default(), &HashSet::new(), false, node);
        assert_eq!(expr.nodes().try_for_each(checks), Ok(()), "in a default");
    }
    assert!(program.archetypes.values().all(|it| it.spawn.is_some()));
    assert!((program.components.values()).all(|it| it.start.is_some() == it.machine.is_some()));
    assert_eq!(program.schedule.listeners.len(), program.events.len());
}

fn check(
    program: &Program,
    locals: &Locals,
    scope: &HashSet<LocalId>,
    has_self: bool,
    node: Node,
) -> Result<(), &'static str> {
    let fits = |value: &Expr, ty: &Type| value.ty == Type::Never || erased(&value.ty) == erased(ty);
    let (holds, problem) = match node {
        Node::Statement(statement) => match &statement.kind {
            StatementKind::Let { local, value } => (fits(value, &locals[*local].ty), "a bad `let`"),
            StatementKind::Assign {
                place,
                operator,
                value,
            } => (
                operator.is_some() || fits(value, &place.ty),
                "a bad assignment",
            ),
            _ => return Ok(()),
        },
        Node::Expr(expr) => match &expr.kind {
            ExprKind::SelfEntity => (has_self, "no `self`"),
            ExprKind::Record(values) => {
                let fields = program.fields_of(&expr.ty);
                let all_fit = values.iter().all(|(at, it)| fits(it, &fields[*at].ty));
                let is_whole = are_distinct(values) && values.len() == fields.len();
                (all_fit && is_whole, "a bad record")
            }
            ExprKind::Spawn(values) => {
                let all_fit = (values.iter()).all(|(id, it)| fits(it, &program.components[*id].ty));
                (all_fit && are_distinct(values), "a bad spawn")
            }
            _ => return Ok(()),
        },
        Node::Place(place, _) => {
            let root = program.root_type(locals, place);
            let end = (place.steps.iter()).fold(root, |ty, step| program.step_type(&ty, step));
            (erased(&end) == erased(&place.ty), "a place of another type")
        }
        Node::Call(call) => {
            let callee = &program.functions[call.function];
            let is_mutable = |at: usize| callee.locals[callee.parameters[at]].mutable;
            let fits = call.entity.is_some() == callee.has_self
                && call.arguments.len() == callee.parameters.len()
                && (call.arguments.iter()).all(|(at, it)| it.place().is_some() == is_mutable(*at));
            (fits, "a call that does not fit its callee")
        }
        Node::Local(local) => (scope.contains(local), "a local that is not declared"),
        Node::Block(_) => return Ok(()),
    };
    if holds { Ok(()) } else { Err(problem) }
}

fn are_distinct<K: Eq + std::hash::Hash>(values: &[(K, Expr)]) -> bool {
    HashSet::<_>::from_iter(values.iter().map(|it| &it.0)).len() == values.len()
}

/// The type without what it knows of handles.
fn erased(ty: &Type) -> Type {
    match ty {
        Type::Entity(_) => Type::ENTITY,
        Type::Optional(inner) => erased(inner).optional(),
        Type::List(element) => erased(element).list(),
        Type::Map(key, value) => Type::Map(Box::new(erased(key)), Box::new(erased(value))),
        other => other.clone(),
    }
}
