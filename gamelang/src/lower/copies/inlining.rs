//! Brings the assignment in `x = f(x)` and `x = if … { x + y } …` to where the value is made, so
//! that the other rewrites see both.

use std::collections::HashMap;

use super::appends::{Appends, are_alike, has_effect, head, runs_in_order};
use crate::lower::import::Import;
use crate::program::checked::*;

/// The most expressions in a function that is written out at its calls.
const LONGEST: usize = 100;

/// The short functions that build a larger or changed collection, and have no effect.
pub fn builders(program: &Program) -> HashMap<FunctionId, Function> {
    let candidates = program.functions.iter().filter(|(_, function)| {
        let mut types = function.locals.values().map(|it| &it.ty);
        !function.has_self
            && function.result != Type::Nothing
            && !program.is_flat(&function.result)
            && !types.any(|it| is_hosted(program, it))
    });
    let builders = candidates.filter_map(|(id, function)| {
        let mut function = function.clone();
        let body = &mut function.body;
        if let Some(StatementKind::Return(value)) = body.statements.last().map(|it| &it.kind) {
            body.value = value.clone().map(Box::new);
            body.statements.pop();
        }
        let is_short = body.expressions().count() <= LONGEST;
        (is_short && body.nodes().any(builds) && body.nodes().all(is_plain))
            .then_some((id, function))
    });
    builders.collect()
}

impl Appends<'_> {
    /// What stands for `place = value`, if the value is built from the place further in.
    pub(super) fn inline(&mut self, place: &mut Place, value: &mut Expr) -> Option<Statement> {
        let is_sum = head(value).is_some();
        if is_sum
            || self.program.is_flat(&place.ty)
            || !self.is_built_from(place, value)
            || !runs_in_order(value)
        {
            return None;
        }
        let (written, mut statements) = (place.clone(), Vec::new());
        self.settle_indices(place, &mut statements);
        let mut value = build::take(value);
        if let ExprKind::Call(call) = value.kind {
            let function = &self.builders[&call.function];
            let mut import = Import::new(&function.locals);
            for (position, argument) in call.arguments {
                let Argument::Value(argument) = argument else {
                    unreachable!("it takes only values")
                };
                let parameter = function.parameters[position];
                let local = self.locals.push(function.locals[parameter].clone());
                import.alias(parameter, local);
                if self.is_copy_of(&written, &argument) {
                    self.note_source(local, &place.clone().read());
                }
                statements.push(build::bind(local, argument));
            }
            let mut body = import.copy(&function.body, self.locals);
            if function.header.span.file.is_built_in() {
                // Its faults are reported at the call.
                body.edit(|node| match node {
                    NodeMut::Statement(Statement { span, .. })
                    | NodeMut::Expr(Expr { span, .. })
                    | NodeMut::Place(Place { span, .. }, _) => *span = value.span,
                    _ => {}
                });
            }
            value.kind = ExprKind::Block(body);
        }
        statements.push(assign_in_branches(place, value));
        Some(build::scope(statements, place.span))
    }

    fn is_built_from(&self, place: &Place, value: &mut Expr) -> bool {
        if let ExprKind::Call(call) = &value.kind {
            let mut values = call.values().into_iter().flatten();
            return self.builders.contains_key(&call.function)
                && values.any(|(_, it)| self.is_copy_of(place, it));
        }
        head(value).is_some_and(|first| self.is_copy_of(place, first))
            || (NodeMut::Expr(value).blocks().into_iter())
                .filter_map(|block| block.value.as_deref_mut())
                .any(|it| self.is_built_from(place, it))
    }

    fn is_copy_of(&self, place: &Place, value: &Expr) -> bool {
        self.source(value).is_some_and(|it| are_alike(&it, place))
    }
}

/// The place's handle and indices are inert.
fn assign_in_branches(place: &Place, mut value: Expr) -> Statement {
    if value.ty == Type::Never {
        return build::evaluate(value);
    }
    let blocks = NodeMut::Expr(&mut value).blocks();
    if blocks.is_empty() {
        return build::assign(place.clone(), value);
    }
    for block in blocks {
        let assignment = block.value.take().map(|it| assign_in_branches(place, *it));
        block.statements.extend(assignment);
    }
    value.ty = Type::Nothing;
    build::evaluate(value)
}

/// A parameter of such a type may only be lent.
fn is_hosted(program: &Program, ty: &Type) -> bool {
    match ty {
        Type::Optional(inner) | Type::List(inner) | Type::Map(_, inner) => {
            is_hosted(program, inner)
        }
        _ => program.is_extern(ty),
    }
}

/// Whether the node makes or changes a collection.
fn builds(node: Node<Checked>) -> bool {
    match node {
        Node::Expr(Expr {
            kind: ExprKind::Binary(Binary::Add, ..) | ExprKind::Format(_),
            ty,
            ..
        }) => ty.has_length(),
        Node::Place(place, Usage::Write) => place.ty.has_length() || place.has_index(),
        _ => false,
    }
}

/// Whether the node is no effect, call or early `return`.
fn is_plain(node: Node<Checked>) -> bool {
    use crate::program::StatementKind::*;
    match node {
        Node::Statement(it) => match &it.kind {
            Sugar(sugar) => matches!(sugar, SugarStatement::Assert { .. }),
            Let { .. } | Assign { .. } | Evaluate(_) | Break(_) | Continue(_) => true,
            _ => node.is_loop(),
        },
        Node::Expr(expr) => !has_effect(expr),
        Node::Place(place, Usage::Write) => matches!(place.root, Root::Local(_)),
        _ => true,
    }
}
