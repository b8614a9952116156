//! The walk that replaces each sugar node, from the leaves up.

use std::mem;

use super::assertion::{self, Describer, Descriptions};
use super::build::{self, Draft};
use super::import::Declarations;
use super::sequence::Sequence;
use super::{Locals, Lowering, patterns, selection};
use crate::program::checked::{
    Argument, Attachment, Block, Buffer, Checked, Expr, ExprKind, Failure, FunctionId, Id, Near,
    Part, Place, Root, Rule, RuleKind, Selection, Statement, StatementKind, Sugar, SugarStatement,
    Timing, Type, UnitKind, Walk,
};
use crate::program::visit::{Rewrite, Usage, Visit, rewrite};
use crate::source::Span;

/// How deeply archetypes and machine types are copied into copies of one another. Deeper ones
/// become calls, which is what ends the copying of one that mentions itself.
const COPY_DEPTH: usize = 3;

impl Lowering<'_> {
    pub(super) fn desugar(&mut self) {
        let mut loose: Vec<_> = self
            .program
            .loose_expressions()
            .map(|expr| expr.clone())
            .collect();
        let mut descriptions = Descriptions::new();
        for expr in &mut loose {
            self.desugar_loose(expr, &mut descriptions);
        }
        self.program
            .loose_expressions()
            .zip(loose)
            .for_each(|(slot, expr)| *slot = expr);

        // Desugaring adds functions, which have sugar of their own.
        let mut next = 0;
        while next < self.program.functions.len() {
            self.desugar_function(FunctionId::new(next), &mut descriptions);
            next += 1;
        }
    }

    fn desugar_function(&mut self, id: FunctionId, descriptions: &mut Descriptions) {
        let in_test = self
            .program
            .units
            .values()
            .any(|unit| unit.kind == UnitKind::Test(id));
        let function = &mut self.program.functions[id];
        let (mut locals, mut body) = (
            mem::take(&mut function.locals),
            mem::take(&mut function.body),
        );
        Desugar {
            lowering: self,
            locals: &mut locals,
            descriptions,
            in_test,
            depth: 0,
        }
        .block(&mut body);
        let function = &mut self.program.functions[id];
        (function.locals, function.body) = (locals, body);
    }

    /// Desugars an expression that may not have locals, moving it to a function if it needs some.
    fn desugar_loose(&mut self, expr: &mut Expr, descriptions: &mut Descriptions) {
        let mut draft = Draft::new("default value".to_owned(), expr.span);
        Desugar {
            lowering: self,
            locals: &mut draft.locals,
            descriptions,
            in_test: false,
            depth: 0,
        }
        .expr(expr);
        let mut declarations = Declarations::default();
        declarations.expr(expr);
        if !declarations.0.is_empty() {
            let body = build::block_giving(Vec::new(), expr.clone());
            let function = draft.define_giving(self.program, expr.ty.clone(), body);
            expr.kind = ExprKind::Call(build::call(function, Vec::new(), None));
        }
    }
}

struct Desugar<'a, 'program> {
    lowering: &'a mut Lowering<'program>,
    locals: &'a mut Locals,
    descriptions: &'a mut Descriptions,
    in_test: bool,
    /// How many copies of declarations enclose the code at hand.
    depth: usize,
}

impl Rewrite<Checked> for Desugar<'_, '_> {
    fn block(&mut self, block: &mut Block) {
        for mut statement in mem::take(&mut block.statements) {
            self.test_inside_loop(&mut statement);
            rewrite::walk_statement(self, &mut statement);
            block.statements.extend(self.expand_statement(statement));
        }
        if let Some(value) = &mut block.value {
            self.expr(value);
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        rewrite::walk_expr(self, expr);
        let copies = match &expr.kind {
            ExprKind::Sugar(Sugar::SpawnWith { extras, .. }) => !extras.is_empty(),
            kind => matches!(kind, ExprKind::Sugar(Sugar::NewMachine(_))),
        };
        if copies && self.depth >= COPY_DEPTH {
            self.outline(expr);
        } else {
            *expr = self.expand_expr(build::take(expr));
        }
    }

    fn place(&mut self, place: &mut Place, usage: Usage) {
        if let Root::Component {
            component,
            buffer: Buffer::Previous,
            ..
        } = place.root
        {
            self.lowering.program.components[component].keeps_previous = true;
        }
        rewrite::walk_place(self, place, usage);
    }
}

impl Desugar<'_, '_> {
    /// The core for a statement whose parts are core.
    fn expand_statement(&mut self, statement: Statement) -> Vec<Statement> {
        let span = statement.span;
        let kind = match statement.kind {
            StatementKind::Sugar(SugarStatement::Assert {
                condition,
                text,
                message,
            }) => {
                let describer = Describer {
                    program: self.lowering.program,
                    known: self.descriptions,
                };
                return assertion::expand(describer, self.locals, condition, &text, message);
            }
            StatementKind::Sugar(SugarStatement::Attach {
                attachment: Attachment::Value(component, value),
                entity,
            }) => StatementKind::Add {
                component,
                value,
                entity,
                timing: Timing::AfterUnit,
            },
            StatementKind::Sugar(SugarStatement::Attach {
                attachment: Attachment::Machine(component, target),
                entity,
            }) => {
                let kind = self
                    .lowering
                    .add_machine(self.locals, component, target, entity);
                let mut statement = build::statement(kind, span);
                rewrite::walk_statement(self, &mut statement);
                return vec![statement];
            }
            StatementKind::Sugar(SugarStatement::Detach { part, entity }) => {
                return self.detach(part, entity, span);
            }
            StatementKind::Sugar(SugarStatement::Goto { target, entity }) => {
                self.lowering.goto(target, entity)
            }
            core => core,
        };
        vec![build::statement(kind, span)]
    }

    /// The core for an expression whose parts are core.
    fn expand_expr(&mut self, expr: Expr) -> Expr {
        let Expr { kind, ty, span } = expr;
        let kind = match kind {
            ExprKind::Sugar(Sugar::Select(selection, near)) => {
                self.select(&selection, near, &ty, span)
            }
            ExprKind::Sugar(Sugar::Has(entity, part)) => self.has(*entity, part).kind,
            ExprKind::Sugar(Sugar::Narrow(entity, parts)) => self.narrow(*entity, &parts).kind,
            ExprKind::Sugar(Sugar::SpawnWith { archetype, extras }) => {
                let copy = self
                    .lowering
                    .spawn(self.locals, archetype, extras, ty.clone(), span);
                self.desugar_copy(copy)
            }
            ExprKind::Sugar(Sugar::NewMachine(target)) => {
                let copy = self.lowering.constructor().new_machine(self.locals, target);
                self.desugar_copy(copy)
            }
            ExprKind::Match(subject, arms) => ExprKind::Match(
                subject,
                patterns::without_strings(arms, self.locals, span, self.lowering.diagnostics),
            ),
            core => core,
        };
        Expr { kind, ty, span }
    }

    fn desugar_copy(&mut self, mut copy: Expr) -> ExprKind {
        self.depth += 1;
        self.expr(&mut copy);
        self.depth -= 1;
        copy.kind
    }

    /// Replaces the node by a call, with its operands, of a function that all its copies share.
    fn outline(&mut self, expr: &mut Expr) {
        struct Operands(Draft, Vec<Expr>);

        impl Rewrite<Checked> for Operands {
            fn expr(&mut self, operand: &mut Expr) {
                let parameter = self.0.parameter("value", operand.ty.clone());
                let read = build::local(&self.0.locals, parameter, operand.span).read();
                self.1.push(mem::replace(operand, read));
            }
        }

        let Lowering {
            program, outlined, ..
        } = &mut *self.lowering;
        let name = format!("new {}", program.type_name(&expr.ty));
        let mut operands = Operands(Draft::new(name, expr.span), Vec::new());
        rewrite::walk_expr(&mut operands, expr);
        let Operands(draft, arguments) = operands;
        let function = *outlined
            .entry((expr.span, expr.ty.clone()))
            .or_insert_with(|| {
                draft.define_giving(
                    program,
                    expr.ty.clone(),
                    build::block_giving(Vec::new(), expr.clone()),
                )
            });
        expr.kind = ExprKind::Call(build::call(function, arguments, None));
    }

    /// Moves a query's tests of variants and states into the loop over it, so that no list is
    /// built. Only a test can change a variant or a state while its loop goes on.
    fn test_inside_loop(&mut self, statement: &mut Statement) {
        if !self.in_test
            && let StatementKind::For { walk, body } = &mut statement.kind
            && let Walk::Entities {
                index: None,
                element,
                list,
            } = walk
            && let ExprKind::Sugar(Sugar::Select(selection, near)) = &mut list.kind
        {
            let (filter, rest) = selection::split(self.lowering.program, selection);
            list.kind = ExprKind::Query(filter, near.take());
            let entity = build::local(self.locals, *element, list.span).read();
            if let Some(test) = selection::test(&rest, &entity) {
                let skip = build::statement(StatementKind::Continue, list.span);
                body.statements
                    .insert(0, build::when(build::not(test), vec![skip]));
            }
        }
    }

    fn select(
        &mut self,
        selection: &Selection,
        near: Option<Box<Near>>,
        ty: &Type,
        span: Span,
    ) -> ExprKind {
        let (filter, rest) = selection::split(self.lowering.program, selection);
        let query = ExprKind::Query(filter, near);
        if rest == Selection::default() {
            return query;
        }
        let element = build::declare(
            self.locals,
            "entity",
            Type::Entity(selection.with.clone()),
            span,
        );
        let entity = build::local(self.locals, element, span).read();
        let mut body = selection::test(&rest, &entity).expect("the list is not empty");
        self.expr(&mut body);
        let list = Argument::Value(Expr::new(query, ty.clone(), span));
        ExprKind::Rule(Box::new(Rule {
            kind: RuleKind::Filter,
            list,
            element,
            body,
        }))
    }

    fn has(&mut self, mut entity: Expr, part: Part) -> Expr {
        let mut first = Sequence::default();
        if matches!(part, Part::Trait(_)) {
            entity = first.hold(self.locals, "entity", entity);
        }
        build::after(
            first.into_statements(),
            selection::has(self.lowering.program, entity, part),
        )
    }

    fn narrow(&mut self, entity: Expr, parts: &[Part]) -> Expr {
        let program = &*self.lowering.program;
        let mut first = Sequence::default();
        let entity = first.hold(self.locals, "entity", entity);
        let mut statements = first.into_statements();
        for &part in parts {
            let lacks = build::not(selection::has(program, entity.clone(), part));
            let fault = build::fail(
                Failure::MissingComponent,
                program.part_name(part),
                entity.span,
            );
            statements.push(build::when(lacks, vec![fault]));
        }
        build::after(statements, entity)
    }

    fn detach(&mut self, part: Part, mut entity: Expr, span: Span) -> Vec<Statement> {
        let program = &*self.lowering.program;
        let parts = selection::choices(program, part);
        let mut first = Sequence::default();
        if parts.len() != 1 {
            entity = first.hold(self.locals, "entity", entity);
        }
        let mut statements = first.into_statements();
        for part in parts {
            let (component, variant) = match part {
                Part::Component(component) => (component, None),
                Part::Variant(component, variant) => (component, Some(variant)),
                Part::State(_) | Part::Trait(_) => {
                    unreachable!("the checker refuses to remove a state")
                }
            };
            let entity = entity.clone();
            statements.push(build::statement(
                StatementKind::Remove {
                    component,
                    variant,
                    entity,
                },
                span,
            ));
        }
        statements
    }
}
