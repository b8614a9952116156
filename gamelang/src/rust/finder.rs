//! The search for the functions that a game can reach, and for what they need of its types.

use std::collections::{BTreeSet, HashSet};

use super::instances::{Key, Loan, callee_key, pass_key};
use crate::facts::{Facts, Plan};
use crate::program::visit::{Visit, read};
use crate::program::{
    Call, ComponentId, Expr, ExprKind, FilterId, FunctionId, Mutation, Program, RuleKind,
    Statement, StatementKind, Type,
};
use crate::schema::Stored;

/// Follows calls from everything that the runtime or the host can start.
pub(super) struct Finder<'a> {
    program: &'a Program,
    facts: &'a Facts,
    loan: Option<Loan>,
    is_frozen: bool,
    /// Each with whether a column loop reaches it.
    pub(super) seen: BTreeSet<(Key, bool)>,
    waiting: Vec<(Key, bool)>,
    /// Of the function being searched.
    defers: bool,
    pub(super) deferring: BTreeSet<FunctionId>,
    pub(super) keys: HashSet<Type>,
    pub(super) searches: BTreeSet<(FilterId, ComponentId)>,
}

impl<'a> Finder<'a> {
    pub(super) fn search(program: &'a Program, facts: &'a Facts, stored: &Stored) -> Self {
        let mut finder = Self {
            program,
            facts,
            loan: None,
            is_frozen: false,
            seen: BTreeSet::new(),
            waiting: Vec::new(),
            defers: false,
            deferring: BTreeSet::new(),
            keys: HashSet::new(),
            searches: BTreeSet::new(),
        };
        stored
            .defaults
            .iter()
            .for_each(|default| finder.expr(default.value));
        finder.follow_starts();
        finder
    }

    fn follow_starts(&mut self) {
        let program = self.program;
        for pass in program.passes.ids() {
            let plan = &self.facts.plans[pass];
            let is_frozen = *plan == Plan::Columns || plan.counters().is_some();
            self.reach(pass_key(program, self.facts, pass), is_frozen);
        }
        let starts = program
            .components
            .values()
            .filter_map(|component| component.start);
        let spawns = program
            .archetypes
            .values()
            .filter_map(|archetype| archetype.spawn);
        let free = program
            .functions
            .iter()
            .filter(|(_, it)| !it.has_self)
            .map(|(id, _)| id);
        let is_written = |id: &FunctionId| !program.functions[*id].header.synthetic;
        let tests = program.tests().map(|test| test.function);
        for function in starts.chain(spawns).chain(tests) {
            self.reach((function, None), false);
        }
        for constant in program.constants.values() {
            self.expr(&constant.value);
        }
        let variants = program
            .enums
            .values()
            .flat_map(|it| &it.variants)
            .flat_map(|variant| &variant.fields);
        for field in program
            .records
            .values()
            .flat_map(|record| &record.fields)
            .chain(variants)
        {
            self.maps_in(&field.ty);
        }
        self.follow_calls();
        // What nothing calls is printed too, for its reader.
        for function in free.filter(is_written) {
            let mut from_here = self.seen.range(((function, None), false)..);
            if from_here.next().is_none_or(|(key, _)| key.0 != function) {
                self.reach((function, None), false);
                self.follow_calls();
            }
        }
    }

    fn follow_calls(&mut self) {
        let program = self.program;
        while let Some(((function, loan), is_frozen)) = self.waiting.pop() {
            (self.loan, self.is_frozen) = (loan, is_frozen);
            let code = &program.functions[function];
            code.locals
                .values()
                .for_each(|local| self.maps_in(&local.ty));
            self.block(&code.body);
            if std::mem::take(&mut self.defers) {
                self.deferring.insert(function);
            }
        }
    }

    fn reach(&mut self, key: Key, is_frozen: bool) {
        if self.seen.insert((key, is_frozen)) {
            self.waiting.push((key, is_frozen));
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
        let program = self.program;
        if !self.keys.insert(ty.clone()) {
            return;
        }
        for field in program.fields_of(ty) {
            self.key(&field.ty);
        }
    }
}

impl Visit for Finder<'_> {
    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            // It runs later, as a turn of its own.
            StatementKind::Defer { call, .. } => {
                self.reach((call.function, None), false);
                self.defers = true;
                read::walk_call(self, call);
            }
            _ => read::walk_statement(self, statement),
        }
    }

    fn call(&mut self, call: &Call) {
        self.reach(
            callee_key(self.program, self.facts, call, self.loan),
            self.is_frozen,
        );
        read::walk_call(self, call);
    }

    fn expr(&mut self, expr: &Expr) {
        self.maps_in(&expr.ty);
        match &expr.kind {
            ExprKind::Rule(rule)
                if matches!(
                    rule.kind,
                    RuleKind::SortBy | RuleKind::MinBy | RuleKind::MaxBy
                ) =>
            {
                self.key(&rule.body.ty);
            }
            ExprKind::Query(filter, Some(near)) => {
                self.searches.insert((*filter, near.component));
            }
            ExprKind::Mutate(Mutation::Sort, list, _) => {
                if let Type::List(element) = &list.ty {
                    self.key(element);
                }
            }
            _ => {}
        }
        read::walk_expr(self, expr);
    }
}
