//! The search for the functions that a game can reach, and for what they need of its types.

use std::collections::{BTreeSet, HashSet};

use super::loans::{Key, Loan, callee_key, pass_key};
use crate::facts::{Facts, Plan};
use crate::program::*;
use crate::schema::Stored;

/// What can be reached from everything that the runtime or the host can start.
#[derive(Default)]
pub(super) struct Found {
    /// Each with whether a column loop reaches it.
    pub(super) functions: BTreeSet<(Key, bool)>,
    /// The functions that put off a call.
    pub(super) deferring: BTreeSet<FunctionId>,
    /// The types that the program orders or uses as keys, and those inside them.
    pub(super) keys: HashSet<Type>,
    /// Each filter that `near` narrows, with the component that it goes by.
    pub(super) searches: BTreeSet<(FilterId, ComponentId)>,
}

pub(super) fn search(program: &Program, facts: &Facts, stored: &Stored) -> Found {
    let mut finder = Finder {
        program,
        facts,
        waiting: Vec::new(),
        found: Found::default(),
    };
    for (pass, plan) in facts.plans.iter() {
        let is_frozen = *plan == Plan::Columns || plan.counters().is_some();
        let key = pass_key(program, facts, pass);
        finder.waiting.push((key, is_frozen));
    }
    let starts = program.components.values().filter_map(|it| it.start);
    let spawns = program.archetypes.values().filter_map(|it| it.spawn);
    let tests = program.tests().map(|it| it.function);
    let roots = starts.chain(spawns).chain(tests);
    finder.waiting.extend(roots.map(|it| ((it, None), false)));
    let constants = program.constants.values().map(|it| &it.value);
    for value in constants.chain(stored.defaults.iter().map(|it| it.value)) {
        finder.scan(value, None, false);
    }
    for field in (program.declared_types()).flat_map(|ty| program.fields_of(&ty)) {
        finder.maps_in(&field.ty);
    }
    finder.follow_calls();
    // What nothing calls is printed too, for its reader.
    for (id, function) in program.functions.iter() {
        let next = finder.found.functions.range(((id, None), false)..).next();
        if !function.has_self
            && !function.header.synthetic
            && next.is_none_or(|(key, _)| key.0 != id)
        {
            finder.waiting.push(((id, None), false));
            finder.follow_calls();
        }
    }
    finder.found
}

struct Finder<'a> {
    program: &'a Program,
    facts: &'a Facts,
    waiting: Vec<(Key, bool)>,
    found: Found,
}

impl Finder<'_> {
    fn follow_calls(&mut self) {
        while let Some(next @ ((id, loan), is_frozen)) = self.waiting.pop() {
            if self.found.functions.insert(next) {
                let function = &self.program.functions[id];
                function.locals.values().for_each(|it| self.maps_in(&it.ty));
                if self.scan(&function.body, loan, is_frozen) {
                    self.found.deferring.insert(id);
                }
            }
        }
    }

    /// Gives whether the code puts off a call.
    fn scan(&mut self, code: &impl Tree<Core>, loan: Option<Loan>, is_frozen: bool) -> bool {
        let mut deferred = None;
        for node in code.nodes() {
            match node {
                Node::Statement(Statement {
                    kind: StatementKind::Defer { call, .. },
                    ..
                }) => deferred = Some(call),
                // It runs later, as a turn of its own.
                Node::Call(call) if deferred.is_some_and(|it| std::ptr::eq(it, call)) => {
                    self.waiting.push(((call.function, None), false));
                }
                Node::Call(call) => {
                    let callee = callee_key(self.program, self.facts, call, loan);
                    self.waiting.push((callee, is_frozen));
                }
                Node::Expr(expr) => self.note(expr),
                _ => {}
            }
        }
        deferred.is_some()
    }

    fn note(&mut self, expr: &Expr) {
        use Binary::{Greater, GreaterOrEqual, Less, LessOrEqual};
        use RuleKind::{MaxBy, MinBy, SortBy};
        self.maps_in(&expr.ty);
        match &expr.kind {
            ExprKind::Rule(rule) if matches!(rule.kind, SortBy | MinBy | MaxBy) => {
                self.key(&rule.body.ty)
            }
            ExprKind::Mutate(Builtin::Sort, list, _) if let Type::List(element) = &list.ty => {
                self.key(element)
            }
            ExprKind::Binary(Less | LessOrEqual | Greater | GreaterOrEqual, left, _) => {
                self.key(&left.ty)
            }
            ExprKind::Query(filter, Some(near)) => {
                _ = self.found.searches.insert((*filter, near.component))
            }
            _ => {}
        }
    }

    fn maps_in(&mut self, ty: &Type) {
        match ty {
            Type::Optional(inner) | Type::List(inner) => self.maps_in(inner),
            Type::Map(key, value) => {
                self.key(key);
                self.maps_in(value);
            }
            _ => {}
        }
    }

    fn key(&mut self, ty: &Type) {
        if self.found.keys.insert(ty.clone()) {
            for field in self.program.fields_of(ty) {
                self.key(&field.ty);
            }
        }
    }
}
