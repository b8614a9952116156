//! Cuts the core loose from its host, for `gamelang test` and `gamelang run`.

use crate::diagnostic::{Code, Diagnostic};
use crate::program::*;
use crate::source::Span;

/// Rewrites the core so that it names nothing of the host: render systems do not run, extern types
/// become ordinary ones, and using an extern function or resource is a fault.
///
/// # Errors
///
/// If the game's state holds an extern value. The program is then unchanged.
#[expect(clippy::result_large_err, reason = "it is called once for a program")]
pub fn without_host(program: &mut Program) -> Result<(), Diagnostic> {
    if let Some(refusal) = stored_extern(program) {
        return Err(refusal);
    }

    program.schedule.render.clear();
    (program.records.values_mut()).for_each(|record| record.host_path = None);
    for declared in program.enums.values_mut() {
        if matches!(declared.kind, EnumKind::Host(_)) {
            declared.kind = EnumKind::Plain;
        }
    }
    program.edit_loose(|program, expr| expr.edit(|it| unplug(program, it)));
    for id in program.functions.ids() {
        program.edit_function(id, |program, _, body| body.edit(|it| unplug(program, it)));
    }
    program.externs = Arena::default();
    Ok(())
}

/// The error for the first place where the game's state holds an extern value.
fn stored_extern(program: &Program) -> Option<Diagnostic> {
    let refusal = |span, message: String| {
        Diagnostic::new(Code::NEEDS_HOST, span, message)
            .note("this command runs a program without its host")
            .help("run its tests with `cargo test` in the game's crate")
    };

    let mut stored = Vec::new();
    for component in program.components.values() {
        let (Header { name, span, .. }, ty) = (&component.header, &component.ty);
        if program.is_extern(ty) {
            let message = format!("the extern component `{name}` needs the host");
            return Some(refusal(*span, message));
        }
        // A switch stores the record of a variant.
        let variants = program.fields_of(ty).into_iter().map(|it| &it.ty);
        let records = std::iter::once(ty).chain(variants.filter(|_| matches!(ty, Type::Enum(_))));
        stored.extend(records.filter_map(|ty| match ty {
            Type::Record(id) => Some(*id),
            _ => None,
        }));
    }
    let resources = (program.resources.values()).filter(|it| it.kind != ResourceKind::Host);
    stored.extend(resources.map(|resource| resource.record));
    stored.extend(program.events.values().map(|event| event.record));
    stored.extend(program.states.values().map(|state| state.record));

    for record in stored.into_iter().map(|id| &program.records[id]) {
        // A synthetic field holds only states, each of which is judged by itself.
        let is_judged = |field: &&Field| record.is_wrapper || !field.header.synthetic;
        for field in record.fields.iter().filter(is_judged) {
            if let Some(Header { name, span, .. }) = program.extern_in(&field.ty) {
                let holder = &record.header.name;
                let message =
                    format!("`{holder}` stores the extern type `{name}`, which needs the host");
                return Some(refusal(field.header.span, message).related(*span, "declared here"));
            }
        }
    }
    None
}

/// Turns each use of an extern function or resource into a fault.
fn unplug(program: &Program, node: NodeMut) {
    match node {
        NodeMut::Statement(it)
            if let Some(fault) = fault(program, Node::Statement(it), &Type::Never, it.span) =>
        {
            *it = build::evaluate(fault)
        }
        NodeMut::Expr(it) if let Some(fault) = fault(program, Node::Expr(it), &it.ty, it.span) => {
            *it = fault
        }
        _ => {}
    }
}

/// Gives what faults in the node's stead, after its operands, if this very node uses an extern.
fn fault(program: &Program, node: Node, ty: &Type, span: Span) -> Option<Expr> {
    let (mut name, mut is_lazy) = (None, false);
    if let Node::Expr(expr) = node {
        match expr.kind {
            ExprKind::CallHost { function, .. } => {
                name = Some(&program.externs[function].header.name)
            }
            // These meet the missing resource before they evaluate anything.
            ExprKind::Read(_) | ExprKind::Rule(_) => is_lazy = true,
            _ => {}
        }
    }
    let name = name.or_else(|| resource_used_by(program, node))?;
    let mut operands = node.operands();
    operands.retain(|it| !is_lazy && !it.is_constant());
    let mut statements = Vec::from_iter(operands.into_iter().cloned().map(build::evaluate));
    statements.push(build::fail(Failure::NoHost, name, span));
    Some(build::failing(statements, ty.clone(), span))
}

/// The first extern resource in which one of the node's own places lies.
fn resource_used_by<'a>(program: &'a Program, node: Node) -> Option<&'a String> {
    let mut found = None;
    node.children(&mut |child| {
        found = found.or_else(|| match child {
            Node::Call(_) => resource_used_by(program, child),
            Node::Place(place, _) if let Root::Resource(id) = place.root => {
                let resource = &program.resources[id];
                (resource.kind == ResourceKind::Host).then_some(&resource.header.name)
            }
            _ => None,
        });
    });
    found
}
