//! Which standard traits the program's use of each extern type calls for.

use std::collections::HashSet;

use crate::program::*;

/// Types by what is done with them. Those of the program's own are in here too, and do no harm.
#[derive(Default)]
pub(crate) struct Requirements {
    stored: HashSet<Type>,
    copied: HashSet<Type>,
    compared: HashSet<Type>,
}

impl Requirements {
    pub(crate) fn of(program: &Program) -> Self {
        let mut found = Self::default();
        let fields = (program.declared_types().filter(|ty| !program.is_extern(ty)))
            .flat_map(|ty| program.fields_of(&ty));
        let parameters = (program.archetypes.values()).flat_map(Archetype::parameter_locals);
        let stored = fields.map(|it| &it.ty).chain(parameters.map(|it| &it.ty));
        found.stored.extend(stored.map(innermost).cloned());
        let buffered = program.components.values().filter(|it| it.keeps_previous);
        found.copied.extend(buffered.map(|it| it.ty.clone()));
        for function in program.functions.values() {
            function.body.nodes().for_each(|node| match node {
                Node::Statement(statement) => found.statement(statement),
                Node::Expr(expr) => found.expr(expr),
                _ => {}
            });
        }
        found
    }

    /// The functions of the runtime's `require` module that must compile for this extern type.
    pub(crate) fn functions(&self, ty: &Type) -> impl Iterator<Item = &'static str> {
        let (is_enum, is_stored) = (matches!(ty, Type::Enum(_)), self.stored.contains(ty));
        [
            ("copy", is_enum),
            ("storable", is_stored),
            ("clone", !is_stored && !is_enum && self.copied.contains(ty)),
            ("partial_eq", !is_stored && self.compared.contains(ty)),
        ]
        .into_iter()
        .filter_map(|(function, is_needed)| is_needed.then_some(function))
    }

    fn statement(&mut self, statement: &Statement) {
        if let StatementKind::Let { value, .. }
        | StatementKind::Assign { value, .. }
        | StatementKind::Add { value, .. }
        | StatementKind::Leave(Some(value))
        | StatementKind::Return(Some(value)) = &statement.kind
        {
            self.keep(value);
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Binary(Binary::Equal | Binary::NotEqual, left, right)
                if !matches!(right.kind, ExprKind::Null) =>
            {
                self.compared.insert(innermost(&left.ty).clone());
            }
            ExprKind::CallHost {
                receiver: Some(receiver),
                arguments,
                ..
            } if matches!(&**receiver, Argument::Place(place) if matches!(place.root, Root::Resource(_))) =>
            {
                // While the game lends a resource to change, it can lend nothing else.
                for place in arguments.iter().filter_map(|(_, it)| named(it)) {
                    if matches!(place.root, Root::Resource(_) | Root::Component { .. }) {
                        self.copied.insert(innermost(&place.ty).clone());
                    }
                }
            }
            ExprKind::Spawn(components) => components.iter().for_each(|(_, it)| self.keep(it)),
            _ if matches!(expr.ty, Type::List(_) | Type::Map(..)) => {
                self.copied.insert(innermost(&expr.ty).clone());
            }
            _ => {}
        }
    }

    /// Notes a value that gets a new home, which is a copy if it has one already.
    fn keep(&mut self, value: &Expr) {
        if matches!(value.kind, ExprKind::Read(_)) {
            self.copied.insert(innermost(&value.ty).clone());
        }
    }
}

/// The place that an argument is, or only reads.
pub(super) fn named(argument: &Argument) -> Option<&Place> {
    match argument {
        Argument::Place(place) => Some(place),
        Argument::Value(value) if let ExprKind::Read(place) = &value.kind => Some(place),
        Argument::Value(_) => None,
    }
}

/// No extern type is a map's key.
pub(crate) fn innermost(ty: &Type) -> &Type {
    match ty {
        Type::Optional(inner) | Type::List(inner) | Type::Map(_, inner) => innermost(inner),
        _ => ty,
    }
}
