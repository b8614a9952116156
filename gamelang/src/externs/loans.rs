//! Which arguments of a call of the host are lent where they lie. Such a place is reached after the
//! other arguments have been evaluated, so both back ends must choose the same ones.

use super::requirements::{innermost, named};
use crate::program::{Argument, Place, Program, Root, Type};

#[derive(Clone, Copy)]
pub(crate) struct Loan<'p> {
    /// Among the arguments as they are evaluated.
    pub(crate) position: usize,
    pub(crate) place: &'p Place,
    pub(crate) is_written: bool,
}

/// The receiver and the arguments in the order of evaluation, each with its parameter's position.
pub(crate) fn listed<'p>(
    receiver: Option<&'p Argument>,
    arguments: &'p [(usize, Argument)],
) -> Vec<(usize, &'p Argument)> {
    let skipped = usize::from(receiver.is_some());
    (receiver.map(|it| (0, it)).into_iter())
        .chain(arguments.iter().map(|(index, it)| (index + skipped, it)))
        .collect()
}

/// Whether the place holds a value of the host's, which may not be `Clone`.
pub(crate) fn is_hosted(program: &Program, place: &Place) -> bool {
    match &place.ty {
        Type::Enum(_) => false,
        Type::Optional(held) if matches!(**held, Type::Enum(_)) => false,
        ty => program.is_extern(innermost(ty)),
    }
}

/// As many of the `mut` arguments and the host's own values as Rust can borrow together. The
/// host's come first, and the receiver before all.
pub(crate) fn loans<'p>(
    program: &Program,
    listed: &[(usize, &'p Argument)],
    is_converted: impl Fn(&Place) -> bool,
    is_in_game: impl Fn(&Place) -> bool,
) -> Vec<Loan<'p>> {
    let mut wanted: Vec<_> = (listed.iter().enumerate())
        .filter_map(|(position, (_, argument))| {
            let (place, is_written) = (named(argument)?, argument.place().is_some());
            let is_stored = !matches!(place.root, Root::Value(_) | Root::OneOf { .. });
            let is_wanted = is_stored && (is_written || is_hosted(program, place));
            (is_wanted && !is_converted(place)).then_some(Loan {
                position,
                place,
                is_written,
            })
        })
        .collect();
    wanted.sort_by_key(|loan| !is_hosted(program, loan.place));
    let go_together = |one: Loan, other: Loan| {
        let only_read = !one.is_written && !other.is_written;
        let (one, other) = (one.place, other.place);
        let are_disjoint = !one.may_share_root(other) || one.is_other_field_than(other);
        only_read || (are_disjoint && !(is_in_game(one) && is_in_game(other)))
    };
    let mut granted: Vec<Loan> = Vec::new();
    for loan in wanted {
        if granted.iter().all(|other| go_together(loan, *other)) {
            granted.push(loan);
        }
    }
    granted
}
