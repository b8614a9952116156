//! Plans each loop over a query: which components it takes along with each entity, so that its
//! body need not look them up, and how it learns of deaths.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::types::Traits;
use crate::facts::lanes::Sieve;
use crate::facts::{Effect, Facts, Owner, Reason};
use crate::program::*;
use crate::source::Span;

/// As many as the runtime has tuples for.
pub(super) const MOST_GATHERED: usize = 4;

pub(super) struct Loops {
    /// By function and by the loop's variable.
    plans: HashMap<(FunctionId, LocalId), Loop>,
    /// For each filter, each set of components that some loop gathers from it.
    pub(super) gathers: HashMap<FilterId, BTreeSet<Vec<Column>>>,
}

pub(super) struct Loop {
    /// What the body reads of each entity, and nothing in it writes.
    pub(super) gathered: Vec<Column>,
    pub(super) deaths: Deaths,
    /// For a loop that takes components along from a plain query.
    pub(super) sieve: Option<Result<Sieve, Reason>>,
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
        let (mut plans, mut gathers) = (HashMap::new(), HashMap::<_, BTreeSet<_>>::new());
        for (id, function) in program.functions.iter() {
            let outermost = function.body.nodes_outside(|it| it.is_loop());
            let outermost =
                HashSet::<_>::from_iter(outermost.filter_map(entity_loop).map(|it| it.0));
            for found in function.body.nodes().filter_map(entity_loop) {
                let (element, index, list, body) = found;
                let is_repeated = !once.contains(&id) || !outermost.contains(&element);
                let mut plan =
                    Loop::plan(program, facts, traits, (element, list, body), is_repeated);
                if let ExprKind::Query(filter, None) = list.unviewed().kind
                    && !plan.gathered.is_empty()
                {
                    let sets = gathers.entry(filter).or_default();
                    sets.insert(plan.gathered.clone());
                    let (round, rows) = ((index, element, body), (filter, &plan.gathered[..]));
                    plan.sieve = Some(facts.sieve(program, (id, list.span), round, rows));
                }
                if let ExprKind::Query(filter, Some(_)) = list.kind {
                    gathers
                        .entry(filter)
                        .or_default()
                        .insert(plan.gathered.clone());
                }
                plans.insert((id, element), plan);
            }
        }
        Self { plans, gathers }
    }

    pub(super) fn get(&self, function: FunctionId, element: LocalId) -> &Loop {
        &self.plans[&(function, element)]
    }
}

/// Each loop over a query that runs many times in a tick, by its function, with why it has no sieve.
pub fn sieves(program: &Program, facts: &Facts) -> Vec<(FunctionId, Span, Option<Reason>)> {
    let plans = Loops::plan(program, facts, &Traits::new(program))
        .plans
        .into_iter();
    let mut all = Vec::from_iter(plans.filter_map(|((function, element), plan)| {
        let span = program.functions[function].locals[element].span;
        Some((function, span, plan.sieve?.err()))
    }));
    all.sort_by_key(|it| it.1);
    all
}

/// The column, if the place starts at a component of the entity in this local.
pub(super) fn column_of(place: &Place, element: LocalId) -> Option<Column> {
    let (Origin::Component(component), buffer) = place.start()? else {
        return None;
    };
    (place.root.handle()?.plain_local() == Some(element)).then_some((component, buffer))
}

/// The variable, the index, the list and the body of a loop over entities.
fn entity_loop(node: Node<'_>) -> Option<(LocalId, Option<LocalId>, &Expr, &Block)> {
    if let Node::Statement(statement) = node
        && let StatementKind::For { walk, body } = &statement.kind
        && let Walk::Entities {
            index,
            element,
            list,
        } = walk
    {
        return Some((*element, *index, list, body));
    }
    None
}

impl Loop {
    /// A loop that `is_repeated` may run many times in a tick, which repays a copy.
    fn plan(
        program: &Program,
        facts: &Facts,
        traits: &Traits,
        (element, list, body): (LocalId, &Expr, &Block),
        is_repeated: bool,
    ) -> Self {
        let effects = facts.block_effects(program, body);
        let replaces = effects.any(|it| matches!(it, Effect::AddNow(_) | Effect::DriveGame));
        let deaths = if replaces || effects.any(|it| matches!(it, Effect::Spawn(_))) {
            Deaths::Any
        } else if effects.any(|it| matches!(it, Effect::Despawn(_))) {
            Deaths::Marked
        } else {
            Deaths::None
        };
        let reads = body.places().filter(|it| it.1 == Usage::Read);
        let columns = BTreeSet::from_iter(reads.filter_map(|it| column_of(it.0, element)));
        let is_at_hand = |column: &Column| match &list.unviewed().kind {
            ExprKind::Query(filter, near) => {
                (near.is_some() || is_repeated || body.nodes().any(Node::is_loop))
                    && program.filters[*filter].all.contains(&column.0)
                    && traits.is_copy(&program.components[column.0].ty)
            }
            _ => false,
        };
        let is_steady = |column: &Column| {
            !(replaces
                || effects.writes(Owner::Own, *column)
                || effects.writes(Owner::Other, *column))
        };
        let gathered = columns.into_iter().filter(is_at_hand).filter(is_steady);
        let gathered = gathered.take(MOST_GATHERED).collect();
        Self {
            gathered,
            deaths,
            sieve: None,
        }
    }
}
