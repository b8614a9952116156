//! Plans each loop over a query: which components it takes along with each entity, so that its
//! body need not look them up, and how it learns of deaths.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::types::Traits;
use crate::facts::{Effect, Facts, Owner};
use crate::program::visit::{Usage, Visit, read};
use crate::program::{
    Audience, Block, Buffer, Column, Expr, ExprKind, FilterId, FunctionId, LocalId, Near, Place,
    Program, Root, Statement, StatementKind, Unary, Walk,
};

/// As many as the runtime has tuples for.
const MOST_GATHERED: usize = 4;

pub(super) struct Loops {
    /// By function and by the loop's variable.
    plans: HashMap<(FunctionId, LocalId), Loop>,
    /// For each filter, each set of components that some loop gathers from it.
    pub(super) gathers: HashMap<FilterId, BTreeSet<Vec<Column>>>,
}

pub(super) struct Loop {
    /// The filter, if the loop is directly over a plain `query`.
    filter: Option<FilterId>,
    /// What the body reads of each entity, and nothing in it writes. For a `near`, that is at most
    /// the vector that it searches by.
    pub(super) gathered: Vec<Column>,
    pub(super) deaths: Deaths,
}

/// Whether entities can die while a loop runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deaths {
    None,
    /// Only by `despawn`, which leaves a mark.
    Marked,
    /// Also at the hands of the host's observers, or of a test's ticks.
    Any,
}

impl Loops {
    pub(super) fn plan(program: &Program, facts: &Facts, traits: &Traits) -> Self {
        let once = (program.passes.values()).filter(|pass| pass.audience == Audience::Once);
        let once: HashSet<_> = once.map(|pass| pass.function).collect();
        let mut loops = HashMap::new();
        for (function, code) in program.functions.iter() {
            let mut planner = Planner {
                program,
                facts,
                traits,
                function,
                is_repeated: !once.contains(&function),
                loops: &mut loops,
            };
            planner.block(&code.body);
        }
        let mut gathers = HashMap::<_, BTreeSet<_>>::new();
        for plan in loops.values().filter(|it| !it.gathered.is_empty()) {
            if let Some(filter) = plan.filter {
                gathers
                    .entry(filter)
                    .or_default()
                    .insert(plan.gathered.clone());
            }
        }
        Self {
            plans: loops,
            gathers,
        }
    }

    pub(super) fn get(&self, function: FunctionId, element: LocalId) -> &Loop {
        &self.plans[&(function, element)]
    }
}

/// A loop that takes components along has no use for a view.
pub(super) fn unviewed(list: &Expr) -> &Expr {
    match &list.kind {
        ExprKind::Unary(Unary::View, query) => query,
        _ => list,
    }
}

/// The column, if the place starts at a component of the entity in this local.
pub(super) fn column_of(place: &Place, element: LocalId) -> Option<Column> {
    let Root::Component {
        entity,
        component,
        buffer,
    } = &place.root
    else {
        return None;
    };
    let ExprKind::Read(handle) = &entity.kind else {
        return None;
    };
    let is_element = matches!(handle.root, Root::Local(local) if local == element);
    (is_element && handle.steps.is_empty()).then_some((*component, *buffer))
}

struct Planner<'a> {
    program: &'a Program,
    facts: &'a Facts,
    traits: &'a Traits,
    function: FunctionId,
    /// The code at hand may run many times in a tick, which repays a copy.
    is_repeated: bool,
    loops: &'a mut HashMap<(FunctionId, LocalId), Loop>,
}

impl Visit for Planner<'_> {
    fn statement(&mut self, statement: &Statement) {
        if let StatementKind::For { walk, body } = &statement.kind
            && let Walk::Entities { element, list, .. } = walk
        {
            let query = match &unviewed(list).kind {
                ExprKind::Query(filter, near) => Some((*filter, near.as_deref())),
                _ => None,
            };
            let plan = self.plan(*element, query, body);
            self.loops.insert((self.function, *element), plan);
        }
        let was_repeated = self.is_repeated;
        self.is_repeated |= is_loop(statement);
        read::walk_statement(self, statement);
        self.is_repeated = was_repeated;
    }
}

impl Planner<'_> {
    fn plan(
        &self,
        element: LocalId,
        query: Option<(FilterId, Option<&Near>)>,
        body: &Block,
    ) -> Loop {
        let effects = self.facts.block_effects(self.program, body);
        let does = |test: fn(&Effect) -> bool| effects.iter().any(|(effect, _)| test(effect));
        let replaces = does(|it| matches!(it, Effect::AddNow(_) | Effect::DriveGame));
        let deaths = if replaces || does(|it| matches!(it, Effect::Spawn(_))) {
            Deaths::Any
        } else if does(|it| matches!(it, Effect::Despawn(_))) {
            Deaths::Marked
        } else {
            Deaths::None
        };
        let mut uses = Uses {
            element,
            columns: BTreeSet::new(),
            has_loop: false,
        };
        uses.block(body);
        let is_at_hand = |column: &Column| match query {
            Some((_, Some(near))) => *column == (near.component, Buffer::Current),
            Some((filter, None)) => {
                (self.is_repeated || uses.has_loop)
                    && self.program.filters[filter].all.contains(&column.0)
                    && self.traits.is_copy(&self.program.components[column.0].ty)
            }
            None => false,
        };
        let is_steady = |column: &Column| {
            !replaces
                && !effects.writes(Owner::Own, *column)
                && !effects.writes(Owner::Other, *column)
        };
        let gathered = uses
            .columns
            .iter()
            .copied()
            .filter(is_at_hand)
            .filter(is_steady);
        Loop {
            filter: query.and_then(|(filter, near)| near.is_none().then_some(filter)),
            gathered: gathered.take(MOST_GATHERED).collect(),
            deaths,
        }
    }
}

/// Finds the components that a loop's body reads through its variable.
struct Uses {
    element: LocalId,
    columns: BTreeSet<Column>,
    has_loop: bool,
}

impl Visit for Uses {
    fn statement(&mut self, statement: &Statement) {
        self.has_loop |= is_loop(statement);
        read::walk_statement(self, statement);
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        (self.columns).extend(column_of(place, self.element).filter(|_| usage == Usage::Read));
        read::walk_place(self, place, usage);
    }
}

fn is_loop(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::For { .. } | StatementKind::While { .. }
    )
}
