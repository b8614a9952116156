//! Whether two pieces of code can get at the same memory.

use super::Effects;
use crate::program::visit::{Usage, Visit, read};
use crate::program::{Call, Expr, Place, Root, Step};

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
