//! The operations that touch the host's values.

use gamelang_builtins::Builtin;
use gamelang_bytecode::{Operation, Passed, Slot, Timing};
use gamelang_runtime::__private::Value;
use gamelang_runtime::{Cause, EntityId};

use super::Frame;
use super::word::{self, mistyped};
use crate::glue::Argument;
use crate::host::Insertion;
use crate::host::lend::{Lender, Source};
use crate::host::loan::{Loan, needs_clone};
use crate::{Context, Script};

impl Frame<'_, '_> {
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
                let add =
                    move |game: &mut Context<'_>| _ = game.editor().reshape(entity, insertion);
                match timing {
                    Timing::Now => add(&mut self.game),
                    Timing::AfterUnit => self.game.after_unit(add),
                }
                Value::Null
            }
        };
        Ok(())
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
            script
                .binding
                .lend(&mut sources, game, lent, |lent: Vec<Argument<'_>>| {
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

    fn build(&mut self, ty: usize, variant: usize, at: Slot) -> Result<Value, Cause> {
        let bound = &self.script.binding.types[ty];
        let variant = &bound.variants[variant];
        let values = self.drain(at, variant.forms.len()).zip(&variant.forms);
        let built = (variant.glue.build)(&mut values.map_while(|(it, form)| form.build(&it)));
        (built.and_then(|own| bound.ty.form.wrap(own))).ok_or_else(needs_clone)
    }

    fn compare(&mut self, function: Builtin, at: Slot) -> Result<Value, Cause> {
        let [left, right] = self.operands(at);
        let position = match (function, &left) {
            (Builtin::Equal, _) => return self.are_equal(&left, &right).map(Value::Boolean),
            (_, Value::List(list)) => (0..)
                .zip(list)
                .map(|(position, it)| Ok(self.are_equal(it, &right)?.then_some(position)))
                .find_map(Result::<_, Cause>::transpose)
                .transpose()?,
            _ => mistyped(),
        };
        Ok(match function {
            Builtin::Contains => Value::Boolean(position.is_some()),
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
                self.script.binding.lend(&mut sources, Lender::Shared(&self.game), Vec::new(), |lent| {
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
            values.partition(|(component, _)| script.binding.column(2 * component).is_some());
        let insertions = hosted
            .iter()
            .map(|(it, value)| script.insertion(*it, value));
        let insertions = insertions.collect::<Result<Vec<_>, _>>()?;
        let entity = match self.game.spawn_cells(cells.into_iter()) {
            Ok(entity) => entity,
            Err(refused) => return Ok(refused),
        };
        for insertion in insertions {
            self.game.editor().reshape(entity, insertion);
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
        let opened = self
            .binding
            .look_at(Loan::of(value.clone()), Lender::Spent, |own| {
                (0..).zip(variants).find_map(|(position, variant)| {
                    let fields = (variant.glue.open)(own)?.into_iter().zip(&variant.forms);
                    let fields: Option<_> = fields.map(|(own, form)| form.wrap(own)).collect();
                    Some(Value::Variant(position, fields?))
                })
            });
        (opened.ok().flatten()).unwrap_or_else(|| Value::variant(variants.len() as u32, &[]))
    }

    fn insertion(&self, component: usize, value: &Value) -> Result<Insertion, Cause> {
        let keeps_previous = self.module.components[component].keeps_previous;
        let column = self
            .binding
            .column(2 * component + usize::from(keeps_previous));
        let own = self.binding.component(component);
        let own = own.and_then(|ty| ty.form.build(value));
        (column.zip(own).and_then(|(it, own)| (it.insertion)(own))).ok_or_else(needs_clone)
    }
}
