//! Checks what a back end may assume of the core.

use std::collections::HashSet;

use crate::lower::import::Declarations;
use crate::program::visit::{Usage, Visit, read};
use crate::program::{
    Argument, Call, Expr, ExprKind, LocalId, Place, Program, Root, Statement, StatementKind, Step,
    Type,
};

/// Panics, naming the function, unless the program is a well-formed core.
pub fn core(program: &Program) {
    for function in program.functions.values() {
        let name = &function.header.name;
        let mut declarations = Declarations(function.parameters.clone());
        declarations.block(&function.body);
        let declared: HashSet<_> = declarations.0.iter().copied().collect();
        assert_eq!(
            declared.len(),
            declarations.0.len(),
            "`{name}` declares a local twice"
        );
        let has_values =
            |local: &LocalId| !matches!(function.locals[*local].ty, Type::Nothing | Type::Never);
        assert!(
            declared.iter().all(has_values),
            "`{name}` has a local of a type without values"
        );
        let locals = declared
            .into_iter()
            .map(|local| (local, &function.locals[local].ty))
            .collect();
        Validator {
            program,
            name,
            locals,
            has_self: function.has_self,
        }
        .block(&function.body);
    }
    for expr in program.clone().loose_expressions() {
        Validator {
            program,
            name: "a default",
            locals: Vec::new(),
            has_self: false,
        }
        .expr(expr);
    }
    assert!(
        program
            .archetypes
            .values()
            .all(|archetype| archetype.spawn.is_some())
    );
    assert!(
        program
            .components
            .values()
            .all(|component| component.start.is_some() == component.machine.is_some())
    );
    assert_eq!(program.schedule.listeners.len(), program.events.len());
}

struct Validator<'a> {
    program: &'a Program,
    name: &'a str,
    locals: Vec<(LocalId, &'a Type)>,
    has_self: bool,
}

impl Validator<'_> {
    fn require(&self, holds: bool, problem: &str) {
        assert!(holds, "`{}` has {problem}", self.name);
    }

    fn same(&self, found: &Type, wanted: &Type) {
        let fits = *found == Type::Never || erased(found) == erased(wanted);
        assert!(fits, "`{}` has a {found:?} for a {wanted:?}", self.name);
    }

    fn type_of(&self, local: LocalId) -> &Type {
        let found = self.locals.iter().find(|(declared, _)| *declared == local);
        found
            .unwrap_or_else(|| panic!("`{}` uses a local that it does not declare", self.name))
            .1
    }

    /// The type that a step leads to, if it can be taken from a `ty`.
    fn step(&self, ty: &Type, step: &Step) -> Option<Type> {
        let program = self.program;
        Some(match (ty, step) {
            (Type::Record(id), Step::Field(field)) => {
                program.records[*id].fields.get(*field)?.ty.clone()
            }
            (Type::Vec2 | Type::Vec3, Step::Field(_)) => Type::Float,
            (Type::Enum(id), Step::Variant(variant)) => program.enums[*id]
                .variants
                .get(*variant)?
                .fields
                .first()?
                .ty
                .clone(),
            (Type::Record(id), Step::Kept(child)) => {
                let parent = program
                    .states
                    .values()
                    .find(|state| state.record == *id && state.layout.covered.is_some())?;
                Type::Record(program.states[parent.children[*child]].record)
            }
            (Type::Optional(inner), Step::Unwrap)
            | (Type::List(inner) | Type::Map(_, inner), Step::Index(_)) => (**inner).clone(),
            _ => return None,
        })
    }
}

impl Visit for Validator<'_> {
    fn statement(&mut self, statement: &Statement) {
        use StatementKind::{Assign, Let};
        match &statement.kind {
            Let { local, value } => self.same(&value.ty, self.type_of(*local)),
            Assign {
                place,
                operator: None,
                value,
            } => self.same(&value.ty, &place.ty),
            _ => {}
        }
        read::walk_statement(self, statement);
    }

    fn expr(&mut self, expr: &Expr) {
        match (&expr.kind, &expr.ty) {
            (ExprKind::SelfEntity, _) => self.require(self.has_self, "no `self`"),
            (ExprKind::Record(values), Type::Record(id)) => {
                let fields = &self.program.records[*id].fields;
                let given: HashSet<_> = values.iter().map(|(field, _)| field).collect();
                self.require(
                    given.len() == values.len() && given.len() == fields.len(),
                    "a record without each field once",
                );
                values
                    .iter()
                    .for_each(|(field, value)| self.same(&value.ty, &fields[*field].ty));
            }
            (ExprKind::Spawn(values), _) => {
                let given: HashSet<_> = values.iter().map(|(component, _)| component).collect();
                self.require(
                    given.len() == values.len(),
                    "a spawn with a component twice",
                );
                values
                    .iter()
                    .for_each(|(id, value)| self.same(&value.ty, &self.program.components[*id].ty));
            }
            _ => {}
        }
        read::walk_expr(self, expr);
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        let root = match &place.root {
            Root::Local(local) => self.type_of(*local).clone(),
            Root::Constant(id) => self.program.constants[*id].value.ty.clone(),
            Root::Resource(id) => Type::Record(self.program.resources[*id].record),
            Root::Component { component, .. } => self.program.components[*component].ty.clone(),
            Root::Value(value) => value.ty.clone(),
            Root::OneOf { places, .. } => places[0].ty.clone(),
            Root::Sugar(never) => match *never {},
        };
        let end = place
            .steps
            .iter()
            .try_fold(root, |ty, step| self.step(&ty, step));
        self.require(
            end.as_ref().map(erased) == Some(erased(&place.ty)),
            "a place whose steps do not fit",
        );
        read::walk_place(self, place, usage);
    }

    fn call(&mut self, call: &Call) {
        let callee = &self.program.functions[call.function];
        self.require(
            call.entity.is_some() == callee.has_self,
            "a call with the wrong `self`",
        );
        self.require(
            call.arguments.len() == callee.parameters.len(),
            "a call with the wrong arguments",
        );
        for (index, argument) in &call.arguments {
            let parameter = &callee.locals[callee.parameters[*index]];
            self.require(
                matches!(argument, Argument::Place(_)) == parameter.mutable,
                "an argument of the wrong kind",
            );
        }
        read::walk_call(self, call);
    }

    fn local(&mut self, local: &LocalId) {
        self.type_of(*local);
    }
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
