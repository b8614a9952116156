//! Cuts the core loose from its host, for `gamelang test` and `gamelang run`.

use std::collections::HashSet;
use std::mem;

use super::build;
use super::sequence::is_constant;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::visit::{Rewrite, rewrite};
use crate::program::{
    Arena, Argument, EnumKind, Expr, ExprKind, ExternFunction, ExternId, Failure, Field, Header,
    Place, Program, Resource, ResourceId, ResourceKind, Root, Stage, Statement, StatementKind,
    Type,
};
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
    program
        .records
        .values_mut()
        .for_each(|record| record.host_path = None);
    for declared in program.enums.values_mut() {
        if matches!(declared.kind, EnumKind::Host(_)) {
            declared.kind = EnumKind::Plain;
        }
    }
    let externs = mem::take(&mut program.externs);
    let mut unplug = Unplug {
        externs,
        resources: program.resources.clone(),
    };
    program
        .loose_expressions()
        .for_each(|expr| unplug.expr(expr));
    program
        .functions
        .values_mut()
        .for_each(|function| unplug.block(&mut function.body));
    Ok(())
}

/// The declaration of an extern type that a value of this type is, or holds.
pub(crate) fn extern_in<'a, S: Stage>(program: &'a Program<S>, ty: &'a Type) -> Option<&'a Header> {
    let mut seen = HashSet::new();
    let mut pending = vec![ty];
    while let Some(ty) = pending.pop() {
        if !seen.insert(ty) {
            continue;
        }
        match ty {
            Type::Record(id) => {
                let record = &program.records[*id];
                if record.host_path.is_some() {
                    return Some(&record.header);
                }
                pending.extend(record.fields.iter().map(|field| &field.ty));
            }
            Type::Enum(id) => {
                let declared = &program.enums[*id];
                if matches!(declared.kind, EnumKind::Host(_)) {
                    return Some(&declared.header);
                }
                let fields = declared.variants.iter().flat_map(|variant| &variant.fields);
                pending.extend(fields.map(|field| &field.ty));
            }
            Type::Optional(inner) | Type::List(inner) => pending.push(inner),
            Type::Map(key, value) => pending.extend([&**key, &**value]),
            _ => {}
        }
    }
    None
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
        match component.ty {
            Type::Record(id) if program.records[id].host_path.is_some() => {
                let Header { name, span, .. } = &component.header;
                return Some(refusal(
                    *span,
                    format!("the extern component `{name}` needs the host"),
                ));
            }
            Type::Record(id) => stored.push(id),
            Type::Enum(id) => {
                let fields = program.enums[id]
                    .variants
                    .iter()
                    .flat_map(|variant| &variant.fields);
                stored.extend(fields.filter_map(|field| match field.ty {
                    Type::Record(id) => Some(id),
                    _ => None,
                }));
            }
            _ => {}
        }
    }
    let resources = program
        .resources
        .values()
        .filter(|resource| resource.kind != ResourceKind::Host);
    stored.extend(resources.map(|resource| resource.record));
    stored.extend(program.events.values().map(|event| event.record));
    stored.extend(program.states.values().map(|state| state.record));

    for record in stored.into_iter().map(|id| &program.records[id]) {
        // A synthetic field holds only states, each of which is judged by itself.
        let is_judged = |field: &&Field| record.is_wrapper || !field.header.synthetic;
        for field in record.fields.iter().filter(is_judged) {
            if let Some(Header { name, span, .. }) = extern_in(program, &field.ty) {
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
struct Unplug {
    externs: Arena<ExternId, ExternFunction>,
    resources: Arena<ResourceId, Resource>,
}

impl Unplug {
    /// The name of the extern resource that the place lies in.
    fn host_of(&self, place: &Place) -> Option<&str> {
        let Root::Resource(id) = place.root else {
            return None;
        };
        let resource = &self.resources[id];
        (resource.kind == ResourceKind::Host).then_some(&resource.header.name)
    }

    fn host_of_argument(&self, argument: &Argument) -> Option<&str> {
        match argument {
            Argument::Place(place) => self.host_of(place),
            Argument::Value(_) => None,
        }
    }

    /// The name of the extern that this very node uses.
    fn used_by(&self, expr: &Expr) -> Option<&str> {
        match &expr.kind {
            ExprKind::CallHost { function, .. } => Some(&self.externs[*function].header.name),
            ExprKind::Read(place) | ExprKind::Exists(place) | ExprKind::Mutate(_, place, _) => {
                self.host_of(place)
            }
            ExprKind::Rule(rule) => self.host_of_argument(&rule.list),
            ExprKind::Call(call) => call
                .arguments
                .iter()
                .find_map(|(_, argument)| self.host_of_argument(argument)),
            _ => None,
        }
    }
}

impl Rewrite for Unplug {
    fn statement(&mut self, statement: &mut Statement) {
        rewrite::walk_statement(self, statement);
        if let StatementKind::Assign { place, .. } = &statement.kind
            && let Some(name) = self.host_of(place)
        {
            let mut operands = Operands::default();
            rewrite::walk_statement(&mut operands, statement);
            *statement = build::evaluate(operands.then_fail(name, Type::Never, statement.span));
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        rewrite::walk_expr(self, expr);
        if let Some(name) = self.used_by(expr) {
            let mut operands = Operands::default();
            // A read and a rule meet the missing resource before they evaluate anything.
            if !matches!(expr.kind, ExprKind::Read(_) | ExprKind::Rule(_)) {
                rewrite::walk_expr(&mut operands, expr);
            }
            *expr = operands.then_fail(name, expr.ty.clone(), expr.span);
        }
    }
}

/// Takes a node's operands out of it, as statements that still have their effects.
#[derive(Default)]
struct Operands(Vec<Statement>);

impl Operands {
    fn then_fail(mut self, name: &str, ty: Type, span: Span) -> Expr {
        self.0.push(build::fail(Failure::NoHost, name, span));
        build::failing(self.0, ty, span)
    }
}

impl Rewrite for Operands {
    fn expr(&mut self, operand: &mut Expr) {
        if !is_constant(operand) {
            self.0.push(build::evaluate(build::take(operand)));
        }
    }
}
