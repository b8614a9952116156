//! Stands in for lowering when the checker has found errors, so that the mistakes which show only
//! through calls are reported in the same run.
//!
//! A sketch has the effects and the calls of the code that could be checked, and nothing else of
//! the core: it is not typed and cannot run. It counts on nothing but that ids are valid. What it
//! leaves out can hide an error, and can never make one up.

use std::mem;

use super::{order, selection};
use crate::diagnostic::Diagnostic;
use crate::program;
use crate::program::build::Draft;
use crate::program::checked::*;
use crate::source::Span;

/// Lowers any checked program just enough for [`crate::facts::verify_sketch`].
pub fn sketch(mut checked: Program, diagnostics: &mut Vec<Diagnostic>) -> program::Program {
    let program = &mut checked;
    order::of_systems(program, diagnostics);
    gather_archetypes(program);
    gather_machines(program);
    let queued = Draft::new("goto".to_owned(), Span::default()).define(program, Vec::new());
    for id in program.functions.ids() {
        program.edit_function(id, |program, _, body| {
            body.edit(|node| reduce(program, queued, node))
        });
    }
    // Nothing asks about these.
    (program.loose_expressions()).for_each(|it| it.kind = ExprKind::Null);
    checked.into_core()
}

/// Gives each archetype a function that evaluates its components.
fn gather_archetypes(program: &mut Program) {
    for id in program.archetypes.ids() {
        let it = &mut program.archetypes[id];
        let draft = Draft::new(format!("spawn {}", it.header.name), it.header.span);
        let (archetype, extras) = (it.base.take(), mem::take(&mut it.attachments));
        let spawn = ExprKind::Sugar(Sugar::SpawnWith { archetype, extras });
        let spawn = untyped(spawn, it.header.span);
        program.archetypes[id].spawn = Some(draft.define(program, vec![build::evaluate(spawn)]));
    }
}

/// Gives each machine one function with the code of all its states.
fn gather_machines(program: &mut Program) {
    let mut functions = Arena::<MachineId, FunctionId>::default();
    for id in program.machines.ids() {
        let header = &program.machines[id].header;
        let function = Draft::new(header.name.clone(), header.span).define(program, Vec::new());
        functions.push(function);
        if let Some(unit) = program.machines[id].kind.unit() {
            let condition = program.units[unit].condition.take();
            let body = &mut program.functions[function].body.statements;
            body.extend(condition.map(|it| build::evaluate(it.value)));
            program.passes.push(Pass {
                unit,
                gate: None,
                audience: Audience::Once,
                function,
            });
        }
    }
    for state in program.states.values_mut() {
        let body = &mut program.functions[functions[state.machine]].body.statements;
        for member in mem::take(&mut state.members) {
            let first = match member.trigger {
                Trigger::When(condition) => Some(condition),
                Trigger::After(ticks) | Trigger::Every(ticks) => Some(ticks.value),
                Trigger::Event { guard, .. } => guard,
                Trigger::Run { machine, .. } => Some(call(functions[machine], member.span)),
                _ => None,
            };
            let action = untyped(ExprKind::Block(member.action), member.span);
            body.extend(first.into_iter().chain([action]).map(build::evaluate));
        }
    }
}

/// Replaces sugar by its operands and its effects. `queued` is an empty function, for what a `goto`
/// leaves to its machine.
fn reduce(program: &Program, queued: FunctionId, node: NodeMut<Checked>) {
    let operands =
        |it: NodeMut<Checked>| Vec::from_iter(it.operands().into_iter().map(build::take));
    match node {
        NodeMut::Block(block) => {
            for mut statement in mem::take(&mut block.statements) {
                let (effects, span) = (effects(program, queued, &statement), statement.span);
                if let StatementKind::Sugar(_) = statement.kind {
                    let operands = operands(NodeMut::Statement(&mut statement));
                    statement = build::evaluate(untyped(ExprKind::List(operands), span));
                }
                block.statements.push(statement);
                (block.statements).extend(effects.into_iter().map(|kind| Statement { kind, span }));
            }
        }
        NodeMut::Expr(expr) if matches!(expr.kind, ExprKind::Sugar(_)) => {
            let mut parts = operands(NodeMut::Expr(expr));
            if let ExprKind::Sugar(Sugar::SpawnWith { archetype, .. }) = &expr.kind {
                parts.push(untyped(ExprKind::Spawn(Vec::new()), expr.span));
                let spawn = (archetype.iter()).flat_map(|it| program.archetypes[it.0].spawn);
                parts.extend(spawn.map(|function| call(function, expr.span)));
            }
            if let ExprKind::Sugar(Sugar::Script(node)) = &expr.kind
                && let ScriptSugar::Start(..) = **node
            {
                parts.push(untyped(ExprKind::Spawn(Vec::new()), expr.span));
            }
            expr.kind = ExprKind::List(parts);
        }
        NodeMut::Expr(Expr {
            kind: ExprKind::Match(_, arms),
            ..
        }) => arms.iter_mut().for_each(|arm| arm.pattern = Pattern::Any),
        NodeMut::Place(place, _) if matches!(place.root, Root::Sugar(_)) => {
            place.root = Root::Value(Box::new(untyped(ExprKind::Null, place.span)));
        }
        _ => {}
    }
}

/// Core statements that have the effects of a sugar statement.
fn effects(program: &Program, queued: FunctionId, statement: &Statement) -> Vec<StatementKind> {
    let unknown = || untyped(ExprKind::Null, statement.span);
    let StatementKind::Sugar(sugar) = &statement.kind else {
        return Vec::new();
    };
    match *sugar {
        SugarStatement::Attach { ref attachment, .. } => vec![StatementKind::Add {
            component: attachment.component(),
            value: unknown(),
            entity: unknown(),
            timing: Timing::AfterUnit,
        }],
        SugarStatement::Detach { part, .. } => {
            let remove = |part: Part| {
                Some(StatementKind::Remove {
                    component: selection::storage(program, part)?,
                    variant: None,
                    entity: unknown(),
                })
            };
            let parts = selection::choices(program, part);
            parts.into_iter().filter_map(remove).collect()
        }
        SugarStatement::Goto { ref target, .. } => {
            let machine = &program.machines[program.states[target.state].machine];
            Vec::from_iter(machine.kind.unit().map(|unit| StatementKind::Defer {
                moment: Moment::Queue,
                unit,
                call: build::call(queued, Vec::new(), None),
            }))
        }
        _ => Vec::new(),
    }
}

fn call(function: FunctionId, span: Span) -> Expr {
    let call = build::call(function, Vec::new(), None);
    untyped(ExprKind::Call(call), span)
}

fn untyped(kind: ExprKind, span: Span) -> Expr {
    Expr::new(kind, Type::Invalid, span)
}
