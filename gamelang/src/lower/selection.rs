//! Component lists: what storage can answer becomes a filter, and the rest a test in code.

use crate::program::checked::*;

/// The filter for a component list, and what of the list the filter leaves undecided.
pub fn split(program: &mut Program, selection: &Selection) -> (FilterId, Selection) {
    let is_whole = |part: &Part| matches!(part, Part::Component(_));
    let mut filter = Filter::default();
    let mut rest = Selection::default();
    for &part in &selection.with {
        let choices = choices(program, part);
        if choices.is_empty() || !choices.iter().all(is_whole) {
            rest.with.push(part);
        }
        let stores = choices.iter().filter_map(|part| storage(program, *part));
        filter.any.push(stores.collect());
    }
    for part in (selection.without.iter()).flat_map(|part| choices(program, *part)) {
        match part {
            Part::Component(component) => filter.none.push(component),
            _ => rest.without.push(part),
        }
    }
    (intern(program, filter), rest)
}

/// The id of the filter's simplest form. An empty list in `any` asks for nothing.
pub fn intern(program: &mut Program, mut filter: Filter) -> FilterId {
    fn make_set<T: Ord>(items: &mut Vec<T>) {
        items.sort();
        items.dedup();
    }

    filter.any.iter_mut().for_each(make_set);
    let forced = filter.any.iter().filter(|choices| choices.len() == 1);
    filter.all.extend(forced.flatten());
    filter.any.retain(|choices| {
        !choices.is_empty() && !choices.iter().any(|choice| filter.all.contains(choice))
    });
    make_set(&mut filter.all);
    make_set(&mut filter.none);
    make_set(&mut filter.any);
    let id = program.filter_ids.entry(filter);
    *id.or_insert_with_key(|filter| program.filters.push(filter.clone()))
}

/// Whether the entity, a local or `self`, matches a list that is not empty. It is written with `has`.
pub fn test(selection: &Selection, entity: &Expr) -> Option<Expr> {
    let has = |part: &Part| {
        let has = Sugar::Has(Box::new(entity.clone()), *part);
        Expr::new(ExprKind::Sugar(has), Type::Boolean, entity.span)
    };
    let lacks = selection.without.iter().map(has).map(build::not);
    build::join(Binary::And, selection.with.iter().map(has).chain(lacks))
}

/// `entity has part`, in the core. For a trait the entity must be a local or `self`.
pub fn has(program: &Program, entity: Expr, part: Part) -> Expr {
    let place = match part {
        Part::Component(component) => build::component(program, entity, component),
        Part::Variant(component, variant) => {
            let switch = build::component(program, entity, component);
            let ty = program.step_type(&switch.ty, &Step::Variant(variant));
            switch.then(Step::Variant(variant), ty)
        }
        Part::State(state) => {
            let component =
                storage(program, part).expect("a part's state is a machine component's");
            let root = build::component(program, entity, component);
            program.state_place(root, state, Presence::Active)
        }
        Part::Trait(_) => {
            let parts = choices(program, part).into_iter();
            let tests = parts.map(|part| has(program, entity.clone(), part));
            return build::join(Binary::Or, tests).unwrap_or(build::boolean(false, entity.span));
        }
    };
    build::exists(place)
}

/// A trait's implementations, or any other part itself.
pub fn choices(program: &Program, part: Part) -> Vec<Part> {
    match part {
        Part::Trait(id) => program.traits[id].implementations.clone(),
        _ => vec![part],
    }
}

/// The one component that holds the part. A trait has none.
pub fn storage(program: &Program, part: Part) -> Option<ComponentId> {
    match part {
        Part::Component(component) | Part::Variant(component, _) => Some(component),
        Part::State(state) => (program.machines[program.states[state].machine].kind).component(),
        Part::Trait(_) => None,
    }
}
