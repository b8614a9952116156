//! Finds the locals that may share a collection, and gives one to each copy that has no name: what
//! a loop walks, and the parts of a `match`'s subject that no pattern binds.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::memory::{Memory, Survey, bit};
use super::{bound_by, hoist, moved};
use crate::program::visit::{Rewrite, Visit, rewrite};
use crate::program::*;

#[derive(Default)]
pub struct Holders {
    /// The locals that own their value to the end of their scope.
    pub owners: HashSet<LocalId>,
    /// For the variables of a loop that may let go of its collection, the local that holds that.
    pub walked: HashMap<LocalId, LocalId>,
}

pub fn expose(survey: &mut Survey, body: &mut Block) -> Holders {
    let holders = Holders::default();
    let mut finder = Finder { survey, holders };
    finder.block(body);
    finder.holders
}

struct Finder<'f, 'a> {
    survey: &'f mut Survey<'a>,
    holders: Holders,
}

impl Rewrite for Finder<'_, '_> {
    fn statement(&mut self, statement: &mut Statement) {
        if let StatementKind::For { walk, body } = &mut statement.kind
            && let Some((element, collection)) = walked(walk)
        {
            let shared = self.survey.shared_by(collection);
            self.survey.note_source(element, shared.roots);
            let mut before = self.prepare_loop(walk, body, shared);
            if !before.is_empty() {
                before.iter_mut().for_each(|it| self.statement(it));
                rewrite::walk_statement(self, statement);
                let span = statement.span;
                let hole = build::scope(Vec::new(), span);
                before.push(mem::replace(statement, hole));
                *statement = build::scope(before, span);
                return;
            }
        }
        rewrite::walk_statement(self, statement);
        match &statement.kind {
            StatementKind::Let { local, value } => self.own(*local, self.survey.shared_by(value)),
            StatementKind::Assign { place, value, .. } if let Root::Local(local) = place.root => {
                // Appending copies the new elements, and shares only what is in them.
                let is_flat = self.survey.contents(&place.ty) == bit(&place.ty);
                if !matches!(statement.kind, StatementKind::Assign { operator: Some(_), .. } if is_flat)
                {
                    let shared = self.survey.shared_by(value);
                    self.survey.note_source(local, shared.roots);
                }
            }
            _ => {}
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Unary(Unary::Move, value) if let Some(local) = value.plain_local() => {
                self.holders.owners.remove(&local);
            }
            ExprKind::Match(subject, arms) if self.survey.contents(&subject.ty) != 0 => {
                let shared = self.survey.shared_by(subject);
                // A stored subject is tested where it lies, unless a pattern takes a collection.
                let mut bound = arms.iter().flat_map(|arm| bound_by(&arm.pattern));
                let is_copied = !matches!(subject.kind, ExprKind::Read(_))
                    || bound.any(|it| self.survey.contents(&self.survey.locals[it].ty) != 0);
                for arm in arms {
                    let changed = self.survey.changed_by(|it| it.block(&arm.body)).found;
                    if is_copied && shared.meets(changed) {
                        self.fill(&mut arm.pattern, &subject.ty, subject);
                    }
                    for local in bound_by(&arm.pattern) {
                        self.own(local, shared);
                    }
                }
            }
            _ => {}
        }
        rewrite::walk_expr(self, expr);
    }
}

impl Finder<'_, '_> {
    fn own(&mut self, local: LocalId, shared: Memory) {
        self.survey.note_source(local, shared.roots);
        self.holders.owners.insert(local);
    }

    /// Binds each collection that would stay in the subject's copy, which outlasts the arm.
    fn fill(&mut self, pattern: &mut Pattern, ty: &Type, subject: &Expr) {
        let (patterns, variant) = match (&mut *pattern, ty) {
            _ if self.survey.contents(ty) == 0 => return,
            (Pattern::Any, _) => {
                let local = build::declare(self.survey.locals, "unused", ty.clone(), subject.span);
                return *pattern = Pattern::Bind(local);
            }
            (Pattern::Present(inner), Type::Optional(ty)) => return self.fill(inner, ty, subject),
            (Pattern::Record(patterns), Type::Record(_)) => (patterns, 0),
            (Pattern::Variant(variant, patterns), Type::Enum(_)) => (patterns, *variant),
            _ => return,
        };
        let fields = self.survey.program.variant_fields(ty, variant);
        for (position, field) in fields.iter().enumerate() {
            if self.survey.contents(&field.ty) != 0 && patterns.iter().all(|it| it.0 != position) {
                patterns.push((position, Pattern::Any));
            }
        }
        for (field, pattern) in patterns {
            self.fill(pattern, &fields[*field].ty, subject);
        }
    }

    /// Gives the statements that must come before the loop, if it has been rewritten.
    fn prepare_loop(
        &mut self,
        walk: &mut Walk,
        body: &mut Block,
        shared: Memory,
    ) -> Vec<Statement> {
        let Some((element, collection)) = walked(walk).filter(|_| shared.roots != 0) else {
            return Vec::new();
        };
        let changes = self.survey.changed_by(|it| it.block(body));
        let (all, staying) = (changes.found, changes.staying);
        let of_types = |types| Memory { types, ..shared };
        let elements = of_types(self.survey.contents(&self.survey.locals[element].ty));
        if staying.meets(elements) && staying.meets(of_types(bit(&collection.ty))) {
            self.consume(walk, body)
        } else if all.meets(shared) && !staying.meets(shared) {
            self.let_go(walk, body, shared)
        } else {
            Vec::new()
        }
    }

    /// The loop changes the elements of what it walks. So it takes each out of a list of its own,
    /// which costs no more than the copy that the first change would make.
    fn consume(&mut self, walk: &mut Walk, body: &mut Block) -> Vec<Statement> {
        let (locals, mut before) = (&mut *self.survey.locals, Vec::new());
        let (element, collection) = walked(walk).expect("it walks a collection");
        let (ty, span) = (locals[element].ty.clone(), collection.span);
        let mut collection = build::take(collection);
        let method = |builtin, of: &Expr, ty| build::method(builtin, of.clone(), ty);
        let mut rest = collection.clone();
        if let Walk::Map { key, .. } = *walk {
            hoist(&mut collection, "entries", locals, &mut before);
            let mut list = method(Builtin::Keys, &collection, locals[key].ty.clone().list());
            hoist(&mut list, "keys", locals, &mut before);
            rest = method(Builtin::Values, &collection, ty.clone().list());
            let (index, element) = (None, key);
            *walk = Walk::List {
                index,
                element,
                list,
            };
        }
        let local = hoist(&mut rest, "rest", locals, &mut before);
        locals[local].mutable = true;
        if let (Walk::List { index, .. }, Type::List(_)) = (&*walk, &collection.ty) {
            *walk = Walk::Range {
                local: index.unwrap_or_else(|| build::declare(locals, "index", Type::Int, span)),
                start: build::int(0, span),
                end: method(Builtin::Len, &rest, Type::Int),
                inclusive: false,
            };
        }
        let rest = build::local(locals, local, span);
        let reverse = build::mutate(Builtin::Reverse, rest.clone(), Vec::new(), Type::Nothing);
        before.push(build::evaluate(reverse));
        let next = build::pop(rest, ty);
        body.statements.insert(0, build::bind(element, next));
        before
    }

    /// The loop changes what it walks only on its way out, where it can drop its copy first.
    fn let_go(&mut self, walk: &mut Walk, body: &mut Block, shared: Memory) -> Vec<Statement> {
        let (locals, mut before) = (&mut *self.survey.locals, Vec::new());
        let (variables, collection) = match walk {
            Walk::List { element, list, .. } => (vec![element], list),
            Walk::Map { key, value, map } => (vec![value, key], map),
            _ => unreachable!("it walks a collection"),
        };
        let span = collection.span;
        let walked = hoist(collection, "walked", locals, &mut before);
        for variable in variables {
            let ty = locals[*variable].ty.clone();
            // Any other may be a reference into the collection.
            if !matches!(ty, numeric!() | Type::Boolean | Type::Entity(_)) {
                let named = mem::replace(variable, build::declare(locals, "next", ty, span));
                let value = moved(locals, *variable, span);
                body.statements.insert(0, build::bind(named, value));
                self.holders.walked.insert(*variable, walked);
            }
        }
        self.holders.walked.insert(walked, walked);
        let variables = self.holders.walked.iter().filter(|it| *it.1 == walked);
        variables.for_each(|(it, _)| self.survey.note_source(*it, shared.roots));
        before
    }
}

/// The element and the collection, unless it walks a range or a query.
fn walked(walk: &mut Walk) -> Option<(LocalId, &mut Expr)> {
    match walk {
        Walk::List { element, list, .. } => Some((*element, list)),
        Walk::Map { value, map, .. } => Some((*value, map)),
        Walk::Range { .. } | Walk::Entities { .. } => None,
    }
}
