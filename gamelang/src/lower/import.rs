//! Copies code, with new locals, so that each local is still declared once.

use std::collections::HashMap;

use super::Locals;
use crate::program::checked::{Arm, Block, Checked, Expr, Place};
use crate::program::visit::{Rewrite, Visit, read, rewrite};
use crate::program::{self as core, ExprKind, LocalId, Pattern, Stage, StatementKind, Walk};

/// Copies code that has locals of its own into a function.
pub struct Import<'a> {
    source: &'a Locals,
    renamed: HashMap<LocalId, LocalId>,
}

impl<'a> Import<'a> {
    pub fn new(source: &'a Locals) -> Self {
        Self {
            source,
            renamed: HashMap::new(),
        }
    }

    /// Lets a local that the function already has stand for one of the source.
    pub fn alias(&mut self, source: LocalId, local: LocalId) {
        self.renamed.insert(source, local);
    }

    pub fn expr(&mut self, expr: &Expr, locals: &mut Locals) -> Expr {
        let mut copy = expr.clone();
        self.renamer(locals).expr(&mut copy);
        copy
    }

    pub fn block(&mut self, block: &Block, locals: &mut Locals) -> Block {
        let mut copy = block.clone();
        self.renamer(locals).block(&mut copy);
        copy
    }

    fn renamer(&mut self, locals: &mut Locals) -> impl Rewrite<Checked> {
        Rename(|local| {
            *self
                .renamed
                .entry(local)
                .or_insert_with(|| locals.push(self.source[local].clone()))
        })
    }
}

/// A second copy of an expression, for the same function.
pub fn duplicate(expr: &Expr, locals: &mut Locals) -> Expr {
    let mut declarations = Declarations::default();
    declarations.expr(expr);
    let mut copy = expr.clone();
    declarations.renamer(locals).expr(&mut copy);
    copy
}

/// The same for a place.
pub fn duplicate_place(place: &Place, locals: &mut Locals) -> Place {
    match duplicate(&place.clone().read(), locals).kind {
        ExprKind::Read(copy) => *copy,
        _ => unreachable!("it is a copy"),
    }
}

/// A second copy of an arm, for the same function.
pub fn duplicate_arm(arm: &Arm, locals: &mut Locals) -> Arm {
    let mut declarations = Declarations::default();
    declarations.pattern(&arm.pattern);
    arm.guard.iter().for_each(|guard| declarations.expr(guard));
    declarations.block(&arm.body);

    let mut copy = arm.clone();
    let mut renamer = declarations.renamer(locals);
    rewrite::walk(&mut renamer, &mut copy.pattern);
    copy.guard.iter_mut().for_each(|guard| renamer.expr(guard));
    renamer.block(&mut copy.body);
    copy
}

/// Lists a local each time that the visited code declares it.
#[derive(Default)]
pub struct Declarations(pub Vec<LocalId>);

impl Declarations {
    fn pattern<S: Stage>(&mut self, pattern: &Pattern<S>) {
        match pattern {
            Pattern::Bind(local) => self.0.push(*local),
            Pattern::Present(inner) => self.pattern(inner),
            Pattern::Variant(_, fields) | Pattern::Record(fields) => {
                fields.iter().for_each(|(_, field)| self.pattern(field));
            }
            // Alternatives bind the same locals.
            Pattern::Or(alternatives) => alternatives
                .iter()
                .take(1)
                .for_each(|first| self.pattern(first)),
            _ => {}
        }
    }

    fn renamer(self, locals: &mut Locals) -> impl Rewrite<Checked> + use<> {
        let renamed: HashMap<_, _> = self
            .0
            .into_iter()
            .map(|local| (local, locals.push(locals[local].clone())))
            .collect();
        Rename(move |local| renamed.get(&local).copied().unwrap_or(local))
    }
}

impl<S: Stage> Visit<S> for Declarations {
    fn statement(&mut self, statement: &core::Statement<S>) {
        match &statement.kind {
            StatementKind::Let { local, .. } => self.0.push(*local),
            StatementKind::For { walk, .. } => match walk {
                Walk::Range { local, .. } => self.0.push(*local),
                Walk::List { index, element, .. } | Walk::Entities { index, element, .. } => {
                    self.0.extend(index.iter().chain([element]));
                }
                Walk::Map { key, value, .. } => self.0.extend([key, value]),
            },
            _ => {}
        }
        read::walk_statement(self, statement);
    }

    fn expr(&mut self, expr: &core::Expr<S>) {
        match &expr.kind {
            ExprKind::Rule(rule) => self.0.push(rule.element),
            ExprKind::Match(_, arms) => arms.iter().for_each(|arm| self.pattern(&arm.pattern)),
            _ => {}
        }
        read::walk_expr(self, expr);
    }
}

struct Rename<F>(F);

impl<F: FnMut(LocalId) -> LocalId> Rewrite<Checked> for Rename<F> {
    fn local(&mut self, local: &mut LocalId) {
        *local = self.0(*local);
    }
}
