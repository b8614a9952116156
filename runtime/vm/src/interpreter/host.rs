//! The operations that touch the host's values.

use std::any::Any;

use gamelang::bytecode::{Hop, Library, Operation, Passed, PathId, Site, Slot, Start, Timing};
use gamelang_runtime::__private::Value;
use gamelang_runtime::{Cause, EntityId};

use super::frame::Frame;
use super::word::{self, mistyped};
use crate::glue::{Access, Argument, Lending};
use crate::host::loan::{Base, Lender, Loan, Source, needs_clone};
use crate::host::{Form, Insertion};
use crate::{Context, Script};

impl<'a> Frame<'a, '_> {
    #[inline(never)]
    pub(super) fn operate(&mut self, operation: u32, at: Slot) -> Result<(), Cause> {
        let script = self.script;
        *self.slot(at) = match &script.module.externs.operations[operation as usize] {
            Operation::Read(site) => self.read_site(site)?,
            Operation::ReadIfThere(site) => self.read_site(site).unwrap_or_default(),
            Operation::Reach(site) => self.reach(site)?,
            Operation::Find(site) => self.reach(site).unwrap_or_default(),
            Operation::Write(site) => {
                let [value] = self.operands(at);
                self.write_site(site, &value)?;
                Value::Null
            }
            Operation::Call(function, arguments) => {
                let (result, error) = match self.call_host(*function, arguments)? {
                    Ok(result) => (result, Value::Null),
                    Err(error) => (Value::Null, Value::Text(error.into())),
                };
                *self.slot(Slot(at.0 + 1)) = error;
                result
            }
            Operation::Check => match self.operands(at) {
                [Value::Text(error)] => return Err(Cause::Host(String::from(error).into())),
                _ => Value::Null,
            },
            Operation::Build { ty, variant } => self.build(*ty, *variant, at)?,
            Operation::Open { ty } => script.open(*ty, self.slot(at)),
            Operation::Compare(function) => self.compare(*function, at)?,
            Operation::Spawn(components) => Value::Entity(self.spawn_hosted(components, at)?),
            Operation::Add(timing, component) => {
                let [value, entity] = self.operands(at);
                let (entity, insertion) =
                    (word::entity(&entity), script.insertion(*component, &value)?);
                let add = move |game: &mut Context<'_>| game.add_hosted_now(entity, insertion);
                match timing {
                    Timing::Now => add(&mut self.game),
                    Timing::AfterUnit => self.game.after_unit(add),
                }
                Value::Null
            }
        };
        Ok(())
    }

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
            Start::Own(column) => Loan::at(Base::Column(column as usize, self.entity)),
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
        self.script.look_at(loan, Lender::Shared(&self.game), work)
    }

    fn reach(&self, site: &Site) -> Result<Value, Cause> {
        match (site.start, &site.hops[..]) {
            (Start::Path(path), []) => self.read_unboxed(path).map(|_| Value::Boolean(true)),
            _ => self.look_at(self.loan(site)?, |_| Value::Boolean(true)),
        }
    }

    fn read_site(&self, site: &Site) -> Result<Value, Cause> {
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

    fn write_site(&mut self, site: &Site, value: &Value) -> Result<(), Cause> {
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
        let outcome = (self.script).lend(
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

    /// The inner error is the host's own, after which `mut` arguments still come back.
    fn call_host(
        &mut self,
        function: usize,
        arguments: &[Passed],
    ) -> Result<Result<Value, String>, Cause> {
        let script = self.script;
        let function = &script.binding.functions[function];
        let mut sources = Vec::with_capacity(arguments.len());
        let prepared =
            (arguments.iter().zip(&function.parameters)).try_for_each(|(passed, form)| {
                sources.push(self.source(passed, &**form)?);
                Ok(())
            });
        let outcome = prepared.and_then(|()| {
            let (game, lent) = (
                Lender::Whole(&mut self.game),
                Vec::with_capacity(arguments.len()),
            );
            script.lend(&mut sources, game, lent, |lent: Vec<Argument<'_>>| {
                Ok((function.call)(lent))
            })
        });
        for ((passed, form), source) in arguments.iter().zip(&function.parameters).zip(sources) {
            if passed.is_mutable {
                self.take_back(&passed.site, &**form, source)?;
            }
        }
        match outcome? {
            Ok(result) => function.result.wrap(result).map(Ok).ok_or_else(needs_clone),
            Err(Cause::Host(error)) => Ok(Err(error.into_owned())),
            Err(other) => Err(other),
        }
    }

    fn source(&mut self, passed: &Passed, form: &dyn Form) -> Result<Source, Cause> {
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

    fn take_back(&mut self, site: &Site, form: &dyn Form, source: Source) -> Result<(), Cause> {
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

    fn build(&mut self, ty: usize, variant: usize, at: Slot) -> Result<Value, Cause> {
        let bound = &self.script.binding.types[ty];
        let variant = &bound.variants[variant];
        let values = self.drain(at, variant.forms.len()).zip(&variant.forms);
        let built = (variant.shape.build)(&mut values.map_while(|(it, form)| form.build(&it)));
        (built.and_then(|own| bound.ty.form.wrap(own))).ok_or_else(needs_clone)
    }

    fn compare(&mut self, function: Library, at: Slot) -> Result<Value, Cause> {
        let [left, right] = self.operands(at);
        let position = match (function, &left) {
            (Library::Equal, _) => return self.are_equal(&left, &right).map(Value::Boolean),
            (_, Value::List(list)) => (0..)
                .zip(list)
                .map(|(position, it)| Ok(self.are_equal(it, &right)?.then_some(position)))
                .find_map(Result::<_, Cause>::transpose)
                .transpose()?,
            _ => mistyped(),
        };
        Ok(match function {
            Library::Contains => Value::Boolean(position.is_some()),
            _ => position.map_or(Value::Null, Value::Int),
        })
    }

    fn are_equal(&self, one: &Value, other: &Value) -> Result<bool, Cause> {
        let all = |pairs: &mut dyn Iterator<Item = (&Value, &Value)>| {
            let mut verdicts = pairs.map(|(one, other)| self.are_equal(one, other));
            verdicts.find(|it| *it != Ok(true)).unwrap_or(Ok(true))
        };
        match (one, other) {
            (Value::Variant(one, _), Value::Variant(other, _)) if one != other => Ok(false),
            (Value::List(one), Value::List(other)) => {
                Ok(one.len() == other.len() && all(&mut one.iter().zip(other))?)
            }
            (Value::Record(one), Value::Record(other))
            | (Value::Variant(_, one), Value::Variant(_, other)) => all(&mut one.iter().zip(other)),
            (Value::Map(one), Value::Map(other)) => {
                Ok(one.keys().eq(other.keys()) && all(&mut one.values().zip(other.values()))?)
            }
            (Value::Host(one), Value::Host(other)) => {
                let mut sources = [one, other].map(|it| Source::Read(Loan::of(it.clone())));
                let mut types = self.script.binding.types.iter();
                (self.script).lend(&mut sources, Lender::Shared(&self.game), Vec::new(), |lent| {
                    let verdict = types.find_map(|it| (it.ty.facts.equal)(lent[0].any(), lent[1].any()));
                    let why = "this compares values of an extern type, and its Rust type lacks `PartialEq`";
                    verdict.ok_or(Cause::Host(why.into()))
                })
            }
            _ => Ok(one == other),
        }
    }

    fn spawn_hosted(&mut self, components: &[usize], at: Slot) -> Result<EntityId, Cause> {
        let script = self.script;
        let values = components
            .iter()
            .copied()
            .zip(self.drain(at, components.len()));
        let (hosted, cells): (Vec<_>, Vec<_>) =
            values.partition(|(component, _)| script.hosted_column(2 * component).is_some());
        let insertions = hosted
            .iter()
            .map(|(it, value)| script.insertion(*it, value));
        let insertions = insertions.collect::<Result<Vec<_>, _>>()?;
        let entity = match self.game.spawn_cells(cells.into_iter()) {
            Ok(entity) => entity,
            Err(refused) => return Ok(refused),
        };
        for insertion in insertions {
            self.game.add_hosted_now(entity, insertion);
        }
        for component in components {
            script.start_machine(&mut self.game, *component, entity);
        }
        Ok(entity)
    }
}

impl Script {
    /// A value of an extern enum as one of the VM's own. An unlisted variant comes after the others.
    pub(super) fn open(&self, ty: usize, value: &Value) -> Value {
        let (Value::Host(value), variants) = (value, &self.binding.types[ty].variants) else {
            mistyped()
        };
        let opened = self.look_at(Loan::of(value.clone()), Lender::Spent, |own| {
            (0..).zip(variants).find_map(|(position, variant)| {
                let fields = (variant.shape.open)(own)?.into_iter().zip(&variant.forms);
                let fields: Option<_> = fields.map(|(own, form)| form.wrap(own)).collect();
                Some(Value::Variant(position, fields?))
            })
        });
        (opened.ok().flatten()).unwrap_or_else(|| Value::variant(variants.len() as u32, &[]))
    }

    fn insertion(&self, component: usize, value: &Value) -> Result<Insertion, Cause> {
        let keeps_previous = self.module.components[component].keeps_previous;
        let column = self.hosted_column(2 * component + usize::from(keeps_previous));
        let own = self.hosted_type(self.module.externs.components[component]);
        let own = own.and_then(|ty| ty.form.build(value));
        (column.zip(own).and_then(|(it, own)| (it.insertion)(own))).ok_or_else(needs_clone)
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
