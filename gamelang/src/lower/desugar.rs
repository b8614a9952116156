//! The walk that replaces each sugar node, from the leaves up.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::assertion::{self, Describer, Descriptions};
use super::defers::{self, End};
use super::sequence::Sequence;
use super::{Lowering, conditions, patterns, script, selection};
use crate::program::build::Draft;
use crate::program::checked::*;
use crate::program::visit::{Rewrite, rewrite};
use crate::source::Span;

/// How deeply archetypes and machine types are copied into copies of one another. Deeper ones
/// become calls, which is what ends the copying of one that mentions itself.
const COPY_DEPTH: usize = 3;

impl Lowering<'_> {
    pub(super) fn desugar(&mut self) {
        let mut loose = Vec::from_iter(self.program.loose_expressions().map(|it| it.clone()));
        let mut it = Desugar {
            lowering: self,
            locals: Locals::default(),
            descriptions: Descriptions::new(),
            outlined: HashMap::new(),
            is_loose: true,
            in_test: false,
            depth: 0,
        };
        loose.iter_mut().for_each(|expr| it.loose(expr));
        let slots = it.lowering.program.loose_expressions();
        slots.zip(loose).for_each(|(slot, expr)| *slot = expr);
        it.is_loose = false;

        // Desugaring adds functions, which have sugar of their own.
        let tests = HashSet::<_>::from_iter(it.lowering.program.tests().map(|it| it.function));
        let mut next = 0;
        while next < it.lowering.program.functions.len() {
            let id = FunctionId::new(next);
            it.in_test = it.lowering.program.functions[id].is_test || tests.contains(&id);
            let Function { locals, body, .. } = &mut it.lowering.program.functions[id];
            let mut body = mem::take(body);
            it.locals = mem::take(locals);
            it.block(&mut body);
            let function = &mut it.lowering.program.functions[id];
            (function.locals, function.body) = (mem::take(&mut it.locals), body);
            next += 1;
        }
    }
}

struct Desugar<'a, 'program> {
    lowering: &'a mut Lowering<'program>,
    locals: Locals,
    descriptions: Descriptions,
    /// The functions that stand for expressions nested too deeply to be written out in place.
    outlined: HashMap<(Span, Type), FunctionId>,
    /// The code stands outside functions, where the back ends and saves want literals.
    is_loose: bool,
    in_test: bool,
    /// How many copies of declarations enclose the code at hand.
    depth: usize,
}

impl Rewrite<Checked> for Desugar<'_, '_> {
    fn block(&mut self, block: &mut Block) {
        // What stands in a default, a guard or a gate has kept its `defer`s so far.
        defers::protect(block, &mut self.locals, End::Unknown);
        for mut statement in mem::take(&mut block.statements) {
            self.test_inside_loop(&mut statement);
            conditions::scope_in_loop(&mut statement, &mut self.locals);
            rewrite::walk_statement(self, &mut statement);
            match statement.kind {
                StatementKind::Sugar(it) => {
                    (block.statements).extend(self.expand(it, statement.span))
                }
                _ => block.statements.push(statement),
            }
        }
        rewrite::walk(self, &mut block.value);
    }

    fn expr(&mut self, expr: &mut Expr) {
        conditions::scope(expr, &mut self.locals);
        rewrite::walk_expr(self, expr);
        if let (ExprKind::Sugar(Sugar::NewMachine(target)), false) = (&expr.kind, self.is_loose)
            && let Some(call) = self.lowering.constructor_call(target)
        {
            return expr.kind = ExprKind::Call(call);
        }
        let copies = match &expr.kind {
            ExprKind::Sugar(Sugar::SpawnWith { extras, .. }) => !extras.is_empty(),
            kind => matches!(kind, ExprKind::Sugar(Sugar::NewMachine(_))),
        };
        if copies && self.depth >= COPY_DEPTH {
            return self.outline(expr);
        }
        expr.kind = match mem::replace(&mut expr.kind, ExprKind::Null) {
            ExprKind::Sugar(sugar) => self.expand_expr(sugar, expr.ty.clone(), expr.span),
            ExprKind::Match(subject, arms) => {
                let (locals, errors) = (&mut self.locals, &mut *self.lowering.diagnostics);
                let arms = patterns::without_strings(arms, locals, expr.span, errors);
                ExprKind::Match(subject, arms)
            }
            core => core,
        };
    }

    fn place(&mut self, place: &mut Place, usage: Usage) {
        if let Root::Component {
            component, buffer, ..
        } = place.root
        {
            self.lowering.program.components[component].keeps_previous |=
                buffer == Buffer::Previous;
        }
        rewrite::walk_place(self, place, usage);
    }
}

impl Desugar<'_, '_> {
    /// An expression that may not have locals moves to a function if it needs some.
    fn loose(&mut self, expr: &mut Expr) {
        self.expr(expr);
        let mut draft = Draft::new("default value".to_owned(), expr.span);
        draft.locals = mem::take(&mut self.locals);
        if expr.nodes().any(|it| !it.declared().is_empty()) {
            draft.outline(self.lowering.program, expr);
        }
    }

    /// What stands for a statement whose parts have no sugar.
    fn expand(&mut self, sugar: SugarStatement, span: Span) -> Vec<Statement> {
        let (lowering, locals) = (&mut *self.lowering, &mut self.locals);
        let kind = match sugar {
            SugarStatement::Assert {
                condition,
                text,
                message,
            } => {
                let describer = Describer {
                    program: lowering.program,
                    known: &mut self.descriptions,
                };
                return assertion::expand(describer, locals, condition, &text, message);
            }
            SugarStatement::Attach { attachment, entity } => match attachment {
                Attachment::Value(component, value) => StatementKind::Add {
                    component,
                    value,
                    entity,
                    timing: Timing::AfterUnit,
                },
                Attachment::Machine(component, target) => {
                    let mut kind = lowering.add_machine(locals, component, target, entity);
                    rewrite::walk(self, &mut kind);
                    kind
                }
            },
            SugarStatement::Detach { part, entity } => return self.detach(part, entity, span),
            SugarStatement::Goto { target, entity } => lowering.goto(target, entity),
            SugarStatement::Transition(_) => unreachable!("its machine has replaced it"),
            SugarStatement::Wait(_) | SugarStatement::Cleanup(_) | SugarStatement::Jump(_) => {
                unreachable!("an earlier step has replaced it")
            }
        };
        vec![Statement { kind, span }]
    }

    /// The same for an expression.
    fn expand_expr(&mut self, sugar: Sugar, ty: Type, span: Span) -> ExprKind {
        let (lowering, locals) = (&mut *self.lowering, &mut self.locals);
        let mut copy = match sugar {
            Sugar::Select(selection, near) => return self.select(&selection, near, ty, span),
            Sugar::Has(entity, part) => {
                let (first, entity) = self.hold(*entity, matches!(part, Part::Trait(_)));
                return build::after(first, selection::has(self.lowering.program, entity, part))
                    .kind;
            }
            Sugar::Narrow(entity, parts) => return self.narrow(*entity, &parts),
            Sugar::SpawnWith { archetype, extras } => {
                lowering.spawn(locals, archetype, extras, ty, span)
            }
            Sugar::NewMachine(target) => lowering.constructor(locals).new_machine(target),
            Sugar::Script(sugar) => match *sugar {
                ScriptSugar::Finished(state) => {
                    return script::finished(lowering.program, state).kind;
                }
                ScriptSugar::Start(call, owner) => {
                    return lowering.started.start(lowering.program, call, owner);
                }
                _ => unreachable!("an earlier step has replaced it"),
            },
            Sugar::Generic(_) | Sugar::Invalid => {
                unreachable!("a program with errors is only sketched")
            }
        };
        // What is copied from declarations still has its sugar.
        self.depth += 1;
        self.expr(&mut copy);
        self.depth -= 1;
        copy.kind
    }

    /// Replaces the node by a call, with its operands, of a function that all its copies share.
    fn outline(&mut self, expr: &mut Expr) {
        let program = &mut *self.lowering.program;
        let mut draft = Draft::new(format!("new {}", program.type_name(&expr.ty)), expr.span);
        let arguments = Vec::from_iter(expr.operands().into_iter().map(|operand| {
            let parameter = draft.parameter("value", operand.ty.clone());
            mem::replace(operand, build::read(&draft.locals, parameter, operand.span))
        }));
        let define = || draft.define_giving(program, expr.ty.clone(), build::giving(expr.clone()));
        let known = self.outlined.entry((expr.span, expr.ty.clone()));
        expr.kind = ExprKind::Call(build::call(*known.or_insert_with(define), arguments, None));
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
            if let Some(test) =
                selection::test(&rest, &build::read(&self.locals, *element, list.span))
            {
                let skip =
                    build::statement(StatementKind::Continue(LoopLabel::default()), list.span);
                (body.statements).insert(0, build::when(build::not(test), vec![skip]));
            }
        }
    }

    fn select(
        &mut self,
        wanted: &Selection,
        near: Option<Box<Near>>,
        ty: Type,
        span: Span,
    ) -> ExprKind {
        let (filter, rest) = selection::split(self.lowering.program, wanted);
        let query = Expr::new(ExprKind::Query(filter, near), ty, span);
        if rest == Selection::default() {
            return query.kind;
        }
        let handle = Type::Entity(wanted.with.clone());
        let (element, entity) = build::fresh(&mut self.locals, "entity", handle, span);
        let mut test = selection::test(&rest, &entity).expect("the list is not empty");
        self.expr(&mut test);
        build::rule(query, RuleKind::Filter, element, test)
    }

    /// If the handle `is_repeated`, gives what evaluates it once, and what reads it then.
    fn hold(&mut self, mut entity: Expr, is_repeated: bool) -> (Vec<Statement>, Expr) {
        let mut first = Sequence::default();
        if is_repeated {
            entity = first.hold(&mut self.locals, "entity", entity);
        }
        (first.into_statements(), entity)
    }

    fn narrow(&mut self, entity: Expr, parts: &[Part]) -> ExprKind {
        let (mut statements, entity) = self.hold(entity, true);
        let program = &*self.lowering.program;
        for &part in parts {
            let lacks = build::not(selection::has(program, entity.clone(), part));
            let (name, span) = (program.part_name(part), entity.span);
            let fault = build::fail(Failure::MissingComponent, name, span);
            statements.push(build::when(lacks, vec![fault]));
        }
        build::after(statements, entity).kind
    }

    fn detach(&mut self, part: Part, entity: Expr, span: Span) -> Vec<Statement> {
        let parts = selection::choices(self.lowering.program, part);
        let (mut statements, entity) = self.hold(entity, parts.len() != 1);
        for part in parts {
            let (component, variant) = match part {
                Part::Component(component) => (component, None),
                Part::Variant(component, variant) => (component, Some(variant)),
                Part::State(_) | Part::Trait(_) => unreachable!("no state can be removed"),
            };
            let entity = entity.clone();
            let kind = StatementKind::Remove {
                component,
                variant,
                entity,
            };
            statements.push(Statement { kind, span });
        }
        statements
    }
}
