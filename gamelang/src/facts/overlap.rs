//! Whether two pieces of code can get at the same memory.

use std::collections::BTreeSet;

use super::{Effects, Facts};
use crate::program::visit::{Usage, Visit, read};
use crate::program::{Argument, Call, Expr, FunctionId, Place, Program, Root, Step};

/// Whether the places of a call's `mut` arguments may stand empty while the callee has their values.
/// While a place shares a list with its copy, the callee's first write copies every element.
pub(crate) fn can_vacate(program: &Program, facts: &Facts, call: &Call) -> bool {
    let arguments = || call.arguments.iter().map(|(_, argument)| argument);
    let places = || {
        arguments().filter_map(|argument| match argument {
            Argument::Place(place) => Some(place),
            Argument::Value(_) => None,
        })
    };
    places().all(|place| {
        let is_seen = observes(&facts.functions[call.function], place)
            && touches(program, call.function, place);
        // If a place vanished, the fault would keep the others from being stored again.
        let may_vanish =
            !has_only_fields(place) && arguments().any(|other| changes(program, other, place));
        let is_alone = places().all(|other| std::ptr::eq(place, other) || are_apart(place, other));
        !is_seen && !may_vanish && is_alone
    })
}

/// Whether a callee could read or write what the place is part of.
pub(crate) fn observes(effects: &Effects, place: &Place) -> bool {
    match &place.root {
        Root::Local(_) => false,
        Root::Resource(resource) => [&effects.resource_reads, &effects.resource_writes]
            .iter()
            .any(|used| used.contains_key(resource)),
        Root::Component {
            component, buffer, ..
        } => [
            &effects.own_reads,
            &effects.own_writes,
            &effects.other_reads,
            &effects.other_writes,
        ]
        .iter()
        .any(|used| used.contains_key(&(*component, *buffer))),
        _ => true,
    }
}

/// Whether the two can never overlap.
pub(crate) fn are_apart(one: &Place, other: &Place) -> bool {
    let fields = |place: &Place| -> Vec<usize> {
        place
            .steps
            .iter()
            .map_while(|step| {
                if let Step::Field(field) = step {
                    Some(*field)
                } else {
                    None
                }
            })
            .collect()
    };
    !may_share_root(one, other)
        || fields(one)
            .iter()
            .zip(fields(other))
            .any(|(one, other)| *one != other)
            && !matches!(one.root, Root::OneOf { .. })
            && !matches!(other.root, Root::OneOf { .. })
}

pub(crate) fn may_share_root(one: &Place, other: &Place) -> bool {
    match (&one.root, &other.root) {
        (Root::Local(one), Root::Local(other)) => one == other,
        (Root::Resource(one), Root::Resource(other)) => one == other,
        (
            Root::Component { component: one, .. },
            Root::Component {
                component: other, ..
            },
        ) => one == other,
        (Root::OneOf { .. }, Root::OneOf { .. } | Root::Component { .. })
        | (Root::Component { .. }, Root::OneOf { .. }) => true,
        _ => false,
    }
}

pub(crate) fn mentions_root(expr: &Expr, place: &Place) -> bool {
    struct Search<'p>(&'p Place, bool);

    impl Visit for Search<'_> {
        fn place(&mut self, place: &Place, usage: Usage) {
            self.1 |= may_share_root(self.0, place);
            read::walk_place(self, place, usage);
        }

        /// A callee with `self` borrows the lent columns, and any may borrow a lent resource.
        fn call(&mut self, call: &Call) {
            self.1 |= call.entity.is_some() || matches!(self.0.root, Root::Resource(_));
            read::walk_call(self, call);
        }
    }

    let mut search = Search(place, false);
    search.expr(expr);
    search.1
}

pub(crate) fn has_only_fields(place: &Place) -> bool {
    place
        .steps
        .iter()
        .all(|step| matches!(step, Step::Field(_)))
}

/// Like [`observes`], but it tells the fields of a resource or a component apart.
fn touches(program: &Program, function: FunctionId, place: &Place) -> bool {
    let mut search = Touch::new(program, place, |_| true);
    search.waiting.push(function);
    search.finish()
}

/// Whether evaluating the argument can write to the place, or to what holds it.
fn changes(program: &Program, argument: &Argument, place: &Place) -> bool {
    let mut search = Touch::new(program, place, |usage| usage == Usage::Write);
    match argument {
        Argument::Value(expr) => search.expr(expr),
        Argument::Place(other) => read::walk_place(&mut search, other, Usage::Read),
    }
    search.finish()
}

/// Looks for a use of a place, through calls too.
struct Touch<'p> {
    program: &'p Program,
    place: &'p Place,
    counts: fn(Usage) -> bool,
    seen: BTreeSet<FunctionId>,
    waiting: Vec<FunctionId>,
    found: bool,
}

impl<'p> Touch<'p> {
    fn new(program: &'p Program, place: &'p Place, counts: fn(Usage) -> bool) -> Self {
        Self {
            program,
            place,
            counts,
            seen: BTreeSet::new(),
            waiting: Vec::new(),
            found: false,
        }
    }

    fn finish(mut self) -> bool {
        let is_local = matches!(self.place.root, Root::Local(_));
        while !self.found
            && !is_local
            && let Some(function) = self.waiting.pop()
        {
            if self.seen.insert(function) {
                self.block(&self.program.functions[function].body);
            }
        }
        self.found
    }
}

impl Visit for Touch<'_> {
    fn place(&mut self, place: &Place, usage: Usage) {
        self.found |= (self.counts)(usage) && !are_apart(self.place, place);
        read::walk_place(self, place, usage);
    }

    fn call(&mut self, call: &Call) {
        self.waiting.push(call.function);
        read::walk_call(self, call);
    }
}
