//! Which Rust functions there are, and their signatures.
//!
//! A function is printed once for turns that look components and resources up, and once for
//! those that hand them in as references, if both reach it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use proc_macro2::{Ident, TokenStream};

use super::Generator;
use super::body::{Access, Body, Needs};
use super::names::{Case, Names};
use super::print::Printer;
use crate::facts::{Facts, Plan};
use crate::program::visit::{Visit, read};
use crate::program::{
    Audience, Call, Column, ComponentId, Expr, ExprKind, FilterId, FunctionId, Mutation, PassId,
    Program, ResourceId, ResourceKind, RuleKind, Statement, StatementKind, Type,
};
use crate::schema::Stored;
use crate::source::Span;

/// A function, and what a pass lends to it.
pub(super) type Key = (FunctionId, Option<Loan>);

/// What a pass looks up once, and hands to its turns as references: the plain resources that they
/// use, and perhaps components.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Loan {
    /// The entity's components that are in this filter.
    row: Option<FilterId>,
    /// Tallies go to the resource itself, where a column loop sums them up first.
    has_tallies: bool,
}

pub(super) struct Instances {
    pub(super) all: BTreeMap<Key, Instance>,
    /// The functions that a column loop can reach.
    pub(super) frozen: BTreeSet<FunctionId>,
    /// The functions that put off a call.
    deferring: BTreeSet<FunctionId>,
    /// The types that the program sorts by or uses as keys, and those inside them.
    pub(super) keys: HashSet<Type>,
    /// Each filter that `near` narrows, with the component that it goes by.
    pub(super) searches: BTreeSet<(FilterId, ComponentId)>,
}

pub(super) struct Instance {
    pub(super) name: Ident,
    /// The columns that it takes after its parameters, and whether it writes each.
    pub(super) row: Vec<(Column, bool)>,
    /// The same for the resources that it takes after those.
    pub(super) resources: Vec<(ResourceId, bool)>,
    /// Whether a column loop runs it, and it is small enough to be copied into each caller.
    pub(super) is_inlined: bool,
    /// Last it takes `entity` and `game`, if it needs them.
    pub(super) needs: Needs,
}

/// The printed functions.
pub(super) struct Functions {
    game: Vec<(Span, TokenStream)>,
    pub(super) tests: BTreeMap<FunctionId, TokenStream>,
}

impl Instances {
    pub(super) fn find(
        program: &Program,
        facts: &Facts,
        stored: &Stored,
        names: &mut Names,
    ) -> Self {
        let mut finder = Finder {
            program,
            facts,
            row: None,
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
        finder.search();
        let keys: BTreeSet<_> = finder.seen.iter().map(|(key, _)| *key).collect();
        let frozen: BTreeSet<_> = finder
            .seen
            .iter()
            .filter(|(_, is_frozen)| *is_frozen)
            .map(|(key, _)| key.0)
            .collect();
        let mut ordered: Vec<_> = keys.iter().copied().collect();
        ordered.sort_by_key(|(function, _)| program.functions[*function].header.synthetic);
        let all = ordered.into_iter().map(|key @ (function, loan)| {
            let mut name = program.functions[function].header.name.clone();
            if loan.is_some() && keys.contains(&(function, None)) {
                name.push_str(" borrowing");
            }
            let needs = if facts.is_recursive(function) {
                let entity = program.functions[function].has_self;
                Needs {
                    game: Access::Exclusive,
                    faults: true,
                    entity,
                    ..Needs::default()
                }
            } else {
                Needs::default()
            };
            let name = names.module.claim(&name, Case::Snake);
            (
                key,
                Instance {
                    name,
                    row: row(program, facts, key),
                    resources: resources(program, facts, key),
                    is_inlined: frozen.contains(&function)
                        && !facts.is_recursive(function)
                        && is_small(program, function),
                    needs,
                },
            )
        });
        Self {
            all: all.collect(),
            frozen,
            deferring: finder.deferring,
            keys: finder.keys,
            searches: finder.searches,
        }
    }
}

impl Functions {
    pub(super) fn print_game(&self, out: &mut Printer) {
        for (span, function) in &self.game {
            out.marked(*span, function.clone());
        }
    }
}

impl Generator<'_> {
    /// Prints callees first, since what a function needs includes what they need.
    pub(super) fn functions(&mut self) -> Functions {
        let tests: BTreeSet<_> = self.program.tests().map(|test| test.function).collect();
        let mut printed = BTreeMap::new();
        for &function in &self.facts.callees_first {
            let from_here = self
                .instances
                .all
                .range((function, None)..)
                .map(|(key, _)| *key);
            for key in from_here
                .take_while(|key| key.0 == function)
                .collect::<Vec<_>>()
            {
                if !tests.contains(&function) {
                    let (item, needs) = Body::function(self, key);
                    self.instances
                        .all
                        .entry(key)
                        .and_modify(|instance| instance.needs = needs);
                    printed.insert(key, item);
                }
            }
        }
        // A call that is put off may be to a function whose signature was not yet known.
        let game = printed.into_iter().map(|(key, item)| {
            let item = if self.instances.deferring.contains(&key.0) {
                Body::function(self, key).0
            } else {
                item
            };
            (self.program.functions[key.0].header.span, item)
        });
        let tests = tests
            .into_iter()
            .map(|test| (test, Body::test(self, (test, None))));
        let mut functions = Functions {
            game: game.collect(),
            tests: tests.collect(),
        };
        functions.game.sort_by_key(|(span, _)| *span);
        functions
    }

    /// The instance that a call reaches from code that was lent `row`.
    pub(super) fn callee(&self, call: &Call, row: Option<Loan>) -> &Instance {
        &self.instances.all[&callee_key(self.program, self.facts, call, row)]
    }

    pub(super) fn turn_of(&self, pass: PassId) -> &Instance {
        &self.instances.all[&pass_key(self.program, self.facts, pass)]
    }
}

fn pass_key(program: &Program, facts: &Facts, id: PassId) -> Key {
    let (pass, is_in_order) = (&program.passes[id], facts.plans[id] != Plan::Columns);
    let loan = Loan {
        row: match pass.audience {
            Audience::Entities(filter) => Some(filter),
            Audience::Once | Audience::GameWide => None,
        },
        has_tallies: is_in_order,
    };
    let loan = (!is_in_order || facts.borrows(program, id)).then_some(loan);
    simplest(program, facts, (pass.function, loan))
}

fn callee_key(program: &Program, facts: &Facts, call: &Call, loan: Option<Loan>) -> Key {
    let keeps_self = call.entity.as_ref().is_some_and(|entity| entity.is_self());
    let loan = loan.map(|loan| Loan {
        row: loan.row.filter(|_| keeps_self),
        ..loan
    });
    simplest(program, facts, (call.function, loan))
}

/// Leaves out what makes no difference to the function, so that it is printed less often.
fn simplest(program: &Program, facts: &Facts, key @ (function, loan): Key) -> Key {
    let loan = loan.map(|loan| Loan {
        row: loan.row.filter(|_| !row(program, facts, key).is_empty()),
        has_tallies: loan.has_tallies && !facts.functions[function].resource_tallies.is_empty(),
    });
    let borrows = |loan: &Loan| loan.row.is_some() || !resources(program, facts, key).is_empty();
    (function, loan.filter(borrows))
}

fn resources(program: &Program, facts: &Facts, (function, loan): Key) -> Vec<(ResourceId, bool)> {
    let (Some(loan), effects) = (loan, &facts.functions[function]) else {
        return Vec::new();
    };
    let is_written = |id| {
        effects.resource_writes.contains_key(&id)
            || (loan.has_tallies && effects.resource_tallies.contains_key(&id))
    };
    (effects.resources())
        .filter(|id| program.resources[*id].kind == ResourceKind::Plain)
        .map(|id| (id, is_written(id)))
        .filter(|(id, is_written)| *is_written || effects.resource_reads.contains_key(id))
        .collect()
}

/// Whether it has few expressions and calls nothing of the program's, so copies cannot multiply.
fn is_small(program: &Program, function: FunctionId) -> bool {
    const LARGEST: usize = 64;

    struct Size(usize);

    impl Visit for Size {
        fn expr(&mut self, expr: &Expr) {
            self.0 += 1;
            read::walk_expr(self, expr);
        }

        fn call(&mut self, _: &Call) {
            self.0 += LARGEST;
        }
    }

    let mut size = Size(0);
    size.block(&program.functions[function].body);
    size.0 < LARGEST
}

fn row(program: &Program, facts: &Facts, (function, loan): Key) -> Vec<(Column, bool)> {
    let Some(filter) = loan.and_then(|loan| loan.row) else {
        return Vec::new();
    };
    let effects = &facts.functions[function];
    let columns: BTreeSet<_> = effects
        .own_reads
        .keys()
        .chain(effects.own_writes.keys())
        .collect();
    (columns.into_iter())
        .filter(|(component, _)| program.filters[filter].all.contains(component))
        .map(|column| (*column, effects.own_writes.contains_key(column)))
        .collect()
}

/// Follows calls from everything that the runtime or the host can start.
struct Finder<'a> {
    program: &'a Program,
    facts: &'a Facts,
    row: Option<Loan>,
    is_frozen: bool,
    seen: BTreeSet<(Key, bool)>,
    waiting: Vec<(Key, bool)>,
    /// Of the function being searched.
    defers: bool,
    deferring: BTreeSet<FunctionId>,
    keys: HashSet<Type>,
    searches: BTreeSet<(FilterId, ComponentId)>,
}

impl Finder<'_> {
    fn search(&mut self) {
        let program = self.program;
        for pass in program.passes.ids() {
            let is_frozen = matches!(self.facts.plans[pass], Plan::Columns);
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
        while let Some(((function, row), is_frozen)) = self.waiting.pop() {
            (self.row, self.is_frozen) = (row, is_frozen);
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
        match ty {
            Type::Record(id) => program.records[*id]
                .fields
                .iter()
                .for_each(|field| self.key(&field.ty)),
            Type::Enum(id) => {
                let fields = program.enums[*id]
                    .variants
                    .iter()
                    .flat_map(|variant| &variant.fields);
                fields.for_each(|field| self.key(&field.ty));
            }
            _ => {}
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
            callee_key(self.program, self.facts, call, self.row),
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
