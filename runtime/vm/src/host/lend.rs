//! Turning loans into references, for the length of one call.

use std::any::Any;

use gamelang_runtime::Cause;

use super::Boxed;
use super::binding::Binding;
use super::loan::{Argument, Base, Loan, needs_clone};
use crate::Context;

/// What one argument is borrowed from.
pub(crate) enum Source {
    Temporary(Boxed),
    Read(Loan),
    Written(Loan),
}

/// What is left to lend of the game.
pub(crate) enum Lender<'a, 'g> {
    Whole(&'a mut Context<'g>),
    Shared(&'a Context<'g>),
    Spent,
}

impl Lender<'_, '_> {
    /// Once something in the world has been lent to read, nothing there can be lent to write.
    fn shared_for(self, base: &Base) -> Self {
        match (self, base) {
            (Self::Whole(game), Base::Resource(_) | Base::Column(..)) => Self::Shared(game),
            (lender, _) => lender,
        }
    }
}

impl Binding {
    /// Borrows each of the sources, after those in `lent`, and gives them all to `work`.
    pub(crate) fn lend<'a, T>(
        &self,
        sources: &'a mut [Source],
        game: Lender<'a, '_>,
        lent: Vec<Argument<'a>>,
        work: impl FnOnce(Vec<Argument<'_>>) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let Some((source, rest)) = sources.split_first_mut() else {
            return work(lent);
        };
        let (cell, reading, mut writing);
        let (argument, game) = match source {
            Source::Temporary(value) => (Argument::Exclusive(&mut **value), game),
            Source::Read(Loan { base, hops }) => {
                let (root, game): (&dyn Any, _) = match (&*base, game.shared_for(base)) {
                    (Base::Shared(value), game) => (value.get(), game),
                    (Base::Confined(ticket), game) => {
                        cell = ticket.cell().ok_or_else(needs_clone)?;
                        reading = cell.try_borrow().map_err(|_| needs_clone())?;
                        (&*reading, game)
                    }
                    (_, Lender::Shared(game)) => (self.in_world(base, game)?, Lender::Shared(game)),
                    _ => return Err(needs_clone()),
                };
                let end = hops.iter().try_fold(root, |from, hop| (hop.get)(from));
                (Argument::Shared(end.ok_or(Cause::Null)?), game)
            }
            Source::Written(Loan { base, hops }) => {
                let (root, game): (&mut dyn Any, _) = match (base, game) {
                    (Base::Shared(value), game) => (value.get_mut().ok_or_else(needs_clone)?, game),
                    (Base::Confined(ticket), game) => {
                        cell = ticket.cell().ok_or_else(needs_clone)?;
                        writing = cell.try_borrow_mut().map_err(|_| needs_clone())?;
                        (&mut *writing, game)
                    }
                    (base, Lender::Whole(game)) => (self.in_world_mut(base, game)?, Lender::Spent),
                    _ => return Err(needs_clone()),
                };
                let end = hops.iter().try_fold(root, |from, hop| (hop.get_mut)(from));
                (Argument::Exclusive(end.ok_or(Cause::Null)?), game)
            }
        };
        let mut lent: Vec<Argument<'_>> = lent;
        lent.push(argument);
        self.lend(rest, game, lent, work)
    }

    /// Borrows one value to read.
    pub(crate) fn look_at<T>(
        &self,
        loan: Loan,
        game: Lender<'_, '_>,
        work: impl FnOnce(&dyn Any) -> T,
    ) -> Result<T, Cause> {
        let work = |lent: Vec<Argument<'_>>| Ok(work(lent[0].any()));
        self.lend(&mut [Source::Read(loan)], game, Vec::new(), work)
    }

    fn in_world<'a>(&self, base: &Base, game: &'a Context<'_>) -> Result<&'a dyn Any, Cause> {
        let found = match *base {
            Base::Resource(resource) => self.global(resource).and_then(|it| (it.get)(game)),
            Base::Column(column, Some(entity)) => {
                (self.column(column)).and_then(|it| (it.get)(game, entity))
            }
            _ => None,
        };
        found.ok_or_else(|| self.missing(base))
    }

    fn in_world_mut<'a>(
        &self,
        base: &Base,
        game: &'a mut Context<'_>,
    ) -> Result<&'a mut dyn Any, Cause> {
        let found = match *base {
            Base::Resource(resource) => (self.global(resource)).and_then(|it| (it.get_mut)(game)),
            Base::Column(column, Some(entity)) => {
                (self.column(column)).and_then(|it| (it.get_mut)(game, entity))
            }
            _ => None,
        };
        found.ok_or_else(|| self.missing(base))
    }

    fn missing(&self, base: &Base) -> Cause {
        match *base {
            Base::Resource(resource) => {
                Cause::MissingResource(self.resources[resource].name.clone().into())
            }
            Base::Column(column, _) => {
                Cause::MissingComponent(self.components[column / 2].name.clone().into())
            }
            Base::Shared(_) | Base::Confined(_) => unreachable!("it is not in the world"),
        }
    }
}
