//! Reading, writing and lending the places that hold the host's values.

use std::any::Any;

use gamelang_bytecode::{Hop, Passed, PathId, Site, Start};
use gamelang_runtime::__private::Value;
use gamelang_runtime::Cause;

use super::Frame;
use super::word::{self, mistyped};
use crate::glue::{Access, Lending};
use crate::host::Form;
use crate::host::lend::{Lender, Source};
use crate::host::loan::{Base, Loan, needs_clone};

impl<'a> Frame<'a, '_> {
    fn read_unboxed(&self, path: PathId) -> Result<&Value, Cause> {
        self.read(path).map_err(|cause| *cause)
    }

    fn write_unboxed<T>(
        &mut self,
        path: PathId,
        change: impl FnOnce(&mut Value) -> T,
    ) -> Result<T, Cause> {
        self.write(path, change).map_err(|cause| *cause)
    }

    /// The way to the site, or to the owner of its last field if that is converted.
    fn loan(&self, site: &Site) -> Result<Loan, Cause> {
        let mut loan = match site.start {
            Start::Resource(resource) => Loan::at(Base::Resource(resource as usize)),
            Start::Own(column) => Loan::at(Base::Column(column as usize, self.game.entity())),
            Start::Other(column, entity) => {
                let entity = word::entity(&self.slots[entity.0 as usize]);
                Loan::at(Base::Column(column as usize, Some(entity)))
            }
            Start::Path(path) => match self.read_unboxed(path)? {
                Value::Host(value) => Loan::of(value.clone()),
                _ => mistyped(),
            },
        };
        let types = &self.script.binding.types;
        loan.hops
            .extend(site.hops.iter().filter_map(|hop| match *hop {
                Hop::Unwrap { ty } => Some(types[ty].ty.facts.unwrap),
                Hop::Field { ty, field } => match types[ty].fields[field].access {
                    Access::Direct(hop) => Some(hop),
                    Access::Converted { .. } => None,
                },
            }));
        Ok(loan)
    }

    /// The same, to write. A value of the VM's own leaves its place until [`Self::give_back`].
    fn exclusive_loan(&mut self, site: &Site) -> Result<Loan, Cause> {
        let Start::Path(path) = site.start else {
            return self.loan(site);
        };
        let ty = &self.script.binding.types[site.ty].ty;
        self.write_unboxed(path, |place| {
            if let Value::Host(value) = place
                && ty.facts.is_clone
                && value.get_mut().is_none()
                && let Some(copy) = ty.form.build(place).and_then(|own| ty.form.wrap(own))
            {
                *place = copy;
            }
        })?;
        let loan = self.loan(site)?;
        if let (Base::Shared(_), true) = (&loan.base, ty.facts.is_clone) {
            self.write_unboxed(path, std::mem::take)?;
        }
        Ok(loan)
    }

    fn give_back(&mut self, site: &Site, loan: Loan) -> Result<(), Cause> {
        match (site.start, loan.base) {
            (Start::Path(path), Base::Shared(value)) => self.write_unboxed(path, |place| {
                if matches!(place, Value::Null) {
                    *place = Value::Host(value);
                }
            }),
            _ => Ok(()),
        }
    }

    /// The form of the site's value, and its access if it is a field.
    fn end_of(&self, site: &Site) -> (&'a dyn Form, Option<Access>) {
        let types = &self.script.binding.types;
        match site.hops.last() {
            None => (&*types[site.ty].ty.form, None),
            Some(&Hop::Unwrap { ty }) => (&*types[ty].ty.form, None),
            Some(&Hop::Field { ty, field }) => {
                let field = &types[ty].fields[field];
                (&*field.form, Some(field.access))
            }
        }
    }

    fn look_at<T>(&self, loan: Loan, work: impl FnOnce(&dyn Any) -> T) -> Result<T, Cause> {
        self.script
            .binding
            .look_at(loan, Lender::Shared(&self.game), work)
    }

    pub(super) fn reach(&self, site: &Site) -> Result<Value, Cause> {
        match (site.start, &site.hops[..]) {
            (Start::Path(path), []) => self.read_unboxed(path).map(|_| Value::Boolean(true)),
            _ => self.look_at(self.loan(site)?, |_| Value::Boolean(true)),
        }
    }

    pub(super) fn read_site(&self, site: &Site) -> Result<Value, Cause> {
        match self.end_of(site) {
            (form, Some(Access::Converted { read, .. })) => {
                let own = self.look_at(self.loan(site)?, read)?;
                own.and_then(|own| form.wrap(own)).ok_or_else(needs_clone)
            }
            (form, _) => self.read_loan(self.loan(site)?, form),
        }
    }

    /// A copy, or else the loan itself.
    fn read_loan(&self, mut loan: Loan, form: &dyn Form) -> Result<Value, Cause> {
        if let Some(copy) = self.look_at(loan.clone(), |own| form.read(own))? {
            return Ok(copy);
        }
        match form.how_lent() {
            Lending::Never => return Err(needs_clone()),
            Lending::Itself(_) => {}
            Lending::Optional(unwrap) => loan.hops.push(unwrap),
        }
        Ok(loan.into_value())
    }

    pub(super) fn write_site(&mut self, site: &Site, value: &Value) -> Result<(), Cause> {
        let (form, access) = self.end_of(site);
        let Some(own) = form.build(value) else {
            // A `mut` parameter that is still the loan of its place has been changed there.
            let address =
                |loan| self.look_at(loan, |it| (std::ptr::from_ref(it).addr(), it.type_id()));
            let lent = lendable(value, form).ok_or_else(needs_clone)?;
            let is_home = address(lent)? == address(self.loan(site)?)?;
            return if is_home { Ok(()) } else { Err(needs_clone()) };
        };
        let mut sources = [Source::Written(self.exclusive_loan(site)?)];
        let outcome = self.script.binding.lend(
            &mut sources,
            Lender::Whole(&mut self.game),
            Vec::new(),
            |mut lent| {
                let place = lent.remove(0).any_mut();
                match access {
                    Some(Access::Converted { write, .. }) => drop(write(place, own)),
                    _ => form.assign(place, own),
                }
                Ok(())
            },
        );
        if let [Source::Written(loan)] = sources {
            self.give_back(site, loan)?;
        }
        outcome
    }

    /// What an argument of a host's function is borrowed from.
    pub(super) fn source(&mut self, passed: &Passed, form: &dyn Form) -> Result<Source, Cause> {
        let site = &passed.site;
        if let (Start::Path(path), []) = (site.start, &site.hops[..]) {
            let value = self.read_unboxed(path)?;
            if lendable(value, form).is_none() {
                return form
                    .build(value)
                    .map(Source::Temporary)
                    .ok_or_else(needs_clone);
            }
        }
        let mut loan = match passed.is_mutable {
            true => self.exclusive_loan(site)?,
            false => self.loan(site)?,
        };
        if is_held_optional(site, form) {
            loan.hops.pop();
        }
        Ok(match passed.is_mutable {
            true => Source::Written(loan),
            false => Source::Read(loan),
        })
    }

    /// Puts a `mut` argument back after the call.
    pub(super) fn take_back(
        &mut self,
        site: &Site,
        form: &dyn Form,
        source: Source,
    ) -> Result<(), Cause> {
        let value = match source {
            Source::Temporary(own) => form.wrap(own).ok_or_else(needs_clone)?,
            Source::Written(loan) if is_held_optional(site, form) => self.read_loan(loan, form)?,
            Source::Written(loan) | Source::Read(loan) => return self.give_back(site, loan),
        };
        let Start::Path(path) = site.start else {
            mistyped()
        };
        self.write_unboxed(path, |place| *place = value)
    }
}

/// The way to a Rust value of this very form, if the VM's value is or names one.
fn lendable(value: &Value, form: &dyn Form) -> Option<Loan> {
    let Value::Host(value) = value else {
        return None;
    };
    let mut loan = Loan::of(value.clone());
    match form.how_lent() {
        Lending::Never => None,
        Lending::Itself(_) => Some(loan),
        Lending::Optional(_) => loan.hops.pop()?.is_unwrap.then_some(loan),
    }
}

/// Whether the site is an optional of the VM's, whose loan leads past the `Option` that Rust takes.
fn is_held_optional(site: &Site, form: &dyn Form) -> bool {
    site.hops.is_empty() && matches!(form.how_lent(), Lending::Optional(_))
}
