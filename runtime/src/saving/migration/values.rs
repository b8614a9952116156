//! Carries one value over. Types are paired by where they stand, so renaming a struct costs nothing.

use std::collections::BTreeMap;
use std::fmt::Display;

use gamelang_builtins::Plain;
use gamelang_builtins::schema::{Body, Fallback, Field, Name, Role, Schema, Shape, Variant};

use super::{Carried, Migration, Pairs, UNDECLARED, names, scripts};
use crate::Map;
use crate::data::{Frame, Parts, Value};
use crate::saving::text::{Member, TypeName};
use crate::saving::{FileError, machines};

/// A type and its variant, which is 0 for a record.
pub(super) type Owner = (usize, usize);

type Fields = Result<Option<Parts>, FileError>;

impl Migration<'_> {
    /// Every loss is noted where it is found. `place` is the field that holds the value.
    pub(super) fn value(
        &mut self,
        value: &Value,
        from: &Shape,
        to: &Shape,
        place: &dyn Display,
    ) -> Carried {
        match (value, from, to) {
            (Value::Null, _, Shape::Optional(_) | Shape::Nothing) => Ok(Some(Value::Null)),
            (Value::Null, ..) => self.retyped(from, to, place),
            (_, Shape::Optional(from), _) => self.value(value, from, to, place),
            (_, _, Shape::Optional(to)) => {
                Ok(self.value(value, from, to, place)?.or(Some(Value::Null)))
            }
            _ if let Some((saved, numeric)) = value.as_plain().zip(to.numeric())
                && let Some(wide) = saved.widened(numeric) =>
            {
                if saved.scalars().zip(wide.scalars()).any(is_rounded) {
                    let article = if *from == Shape::Long { "a" } else { "an" };
                    let reason = format_args!(
                        "it was saved as {article} `{from:?}` that a `{to:?}` must round"
                    );
                    self.lose(place, reason);
                }
                Ok(Some(wide.into()))
            }
            (Value::List(values), Shape::List(from), Shape::List(to)) => {
                self.list(values, from, to, place)
            }
            (Value::List(values), Shape::List(from), _) if to.of_set().is_some() => {
                let set = Map::of_keys(values);
                if set.len() < values.len() {
                    self.lose(place, "it was saved as a list that repeats an element");
                }
                self.value(&Value::Map(set), &from.clone().set(), to, place)
            }
            (Value::Map(set), _, Shape::List(to)) if let Some(from) = from.of_set() => {
                self.list(&set.key_list(), from, to, place)
            }
            (Value::Map(marks), Shape::Map(key, mark), _)
                if **mark == Shape::Boolean && to.of_set().is_some() =>
            {
                let marked = marks.iter().filter(|it| *it.1 == Value::Boolean(true));
                let set = Map::from_iter(marked.map(|it| (it.0.clone(), Value::Null)));
                if set.len() < marks.len() {
                    self.lose(place, "it was saved as a map in which a key is `false`");
                }
                self.value(&Value::Map(set), &key.clone().set(), to, place)
            }
            (
                Value::Map(entries),
                Shape::Map(old_key, old_value),
                Shape::Map(new_key, new_value),
            ) if from.of_set().is_some() == to.of_set().is_some() => {
                self.map(entries, [old_key, old_value], [new_key, new_value], place)
            }
            (_, Shape::Named(from), Shape::Named(to)) => self.named(value, *from, *to, place),
            _ if from == to => Ok(Some(value.clone())),
            _ => self.retyped(from, to, place),
        }
    }

    /// The zero value, with the defaults of any fields and the default states of any machine.
    pub(super) fn fresh(&mut self, shape: &Shape) -> Carried {
        let &Shape::Named(ty) = shape else {
            return Ok(Value::zero(shape));
        };
        let variant = match self.new.types[ty].body {
            Body::Record(_) => None,
            Body::Choice { default, .. } => Some(default),
            Body::Host => return Ok(None),
        };
        let owner = (ty, variant.unwrap_or(0));
        let mut fields = Vec::new();
        for field in 0..self.new.fields(owner.0, owner.1).len() {
            let Some(value) = self.default(owner, field)? else {
                return Ok(None);
            };
            fields.push(value);
        }
        Ok(Some(match variant {
            None => Value::Record(fields.into()),
            Some(variant) => Value::Variant(variant as u32, fields.into()),
        }))
    }

    fn default(&mut self, (ty, variant): Owner, field: usize) -> Carried {
        let new = self.new;
        let declared = &new.fields(ty, variant)[field];
        match (declared.fallback, declared.role) {
            (Fallback::Zero, Role::Deadline | Role::Period) => {
                let reason = "a new timer's duration is not constant, so it would be one tick";
                self.lose(&new.types[ty].name.current, reason);
                Ok(Some(Value::Int(1)))
            }
            (Fallback::Computed, _) => self.destination.default(ty, variant, field).map(Some),
            // If it has a zero value and no fallback, it is a state's, and reads what is around it.
            (Fallback::None, Role::Written) if matches!(new.types[ty].body, Body::Record(_)) => {
                let zero = self.fresh(&declared.shape)?;
                if zero.is_some() {
                    let reason =
                        "its default is known only on entering the state, so it would be zero";
                    self.lose(Member(new, (ty, variant), Some(field)), reason);
                }
                Ok(zero)
            }
            _ => self.fresh(&declared.shape),
        }
    }

    pub(super) fn retyped(&mut self, from: &Shape, to: &Shape, place: &dyn Display) -> Carried {
        let (from, to) = (TypeName(from, self.old), TypeName(to, self.new));
        self.lose(
            place,
            format_args!("it was saved as `{from}`, and is now `{to}`"),
        );
        Ok(None)
    }

    /// A lost element becomes a zero value if there is one, so that the others keep their positions.
    fn list(&mut self, values: &[Value], from: &Shape, to: &Shape, place: &dyn Display) -> Carried {
        let mut carried = Vec::with_capacity(values.len());
        for value in values {
            match self.value(value, from, to, place)? {
                Some(value) => carried.push(value),
                None if self.is_state(to) => {}
                None => carried.extend(self.fresh(to)?),
            }
        }
        Ok(Some(Value::List(carried.into())))
    }

    /// Whether it is the children of a state that has a stack.
    fn is_state(&self, shape: &Shape) -> bool {
        matches!(shape, Shape::Named(ty) if variants(self.new, *ty).iter().any(|it| it.role == Role::Stack))
    }

    fn map(
        &mut self,
        entries: &Map<Value, Value>,
        from: [&Shape; 2],
        to: [&Shape; 2],
        place: &dyn Display,
    ) -> Carried {
        let mut carried = BTreeMap::new();
        for (key, value) in entries {
            let Some(key) = self.value(key, from[0], to[0], place)? else {
                continue;
            };
            let Some(value) = self.value(value, from[1], to[1], place)? else {
                continue;
            };
            if carried.insert(key, value).is_some() {
                self.lose(place, "two keys have become one");
            }
        }
        Ok(Some(Value::Map(carried.into())))
    }

    fn named(&mut self, value: &Value, from: usize, to: usize, place: &dyn Display) -> Carried {
        let (old, new) = (self.old, self.new);
        match (value, &new.types[to].body) {
            _ if let Some(script) = new.script_of(to) => {
                let shapes = (Shape::Named(from), Shape::Named(to));
                match Frame::of(old, &shapes.0, value).zip(old.script_of(from)) {
                    Some((frame, from)) => self.frame(frame, (from, script)),
                    None => self.retyped(&shapes.0, &shapes.1, place),
                }
            }
            (Value::Record(values), Body::Record(_)) => {
                Ok(self.fields(values, (from, 0), (to, 0))?.map(Value::Record))
            }
            (Value::Variant(variant, values), Body::Choice { .. }) => {
                let variant = *variant as usize;
                let Some(successor) = self.successors(from, to)[variant] else {
                    let lost = &variants(old, from)[variant];
                    if lost.role == Role::Between {
                        self.lose(place, "its timed transition is no longer declared");
                    } else {
                        self.lose(Member(old, (from, variant), None), UNDECLARED);
                    }
                    return Ok(None);
                };
                let fields = self.fields(values, (from, variant), (to, successor))?;
                Ok(fields.map(|fields| Value::Variant(successor as u32, fields)))
            }
            (Value::Host(_), Body::Host) => Ok(self
                .destination
                .host_value(to, value)
                .map_err(|reason| self.lose(place, reason))
                .ok()),
            _ => self.retyped(&Shape::Named(from), &Shape::Named(to), place),
        }
    }

    fn fields(&mut self, values: &[Value], from: Owner, to: Owner) -> Fields {
        let (old, new) = (self.old, self.new);
        let (old_fields, new_fields) = (old.fields(from.0, from.1), new.fields(to.0, to.1));
        let (plan, lost_before) = (self.plan(from, to), self.lost);
        let plan = self.pair_timers(plan, values, from, to)?;
        if plan.iter().flatten().count() < old_fields.len() {
            for (index, field) in old_fields.iter().enumerate() {
                if !plan.contains(&Some(index)) && matters(field, &values[index]) {
                    self.lose(Member(old, from, Some(index)), UNDECLARED);
                }
            }
        }
        let mut carried = Vec::with_capacity(new_fields.len());
        for (index, field) in new_fields.iter().enumerate() {
            let mut value = None;
            if let Some(source) = plan[index] {
                let place = Member(old, from, Some(source));
                value = self.value(
                    &values[source],
                    &old_fields[source].shape,
                    &field.shape,
                    &place,
                )?;
            }
            if value.is_none() {
                value = self.default(to, index)?;
            }
            let Some(value) = value else {
                self.lose(
                    Member(new, to, None),
                    format_args!("its field `{}` has no default", field.name.current),
                );
                return Ok(None);
            };
            carried.push(value);
        }
        self.repair_machine(carried, to, lost_before)
    }

    /// States that were each carried over may no longer fit together.
    fn repair_machine(
        &mut self,
        mut values: Vec<Value>,
        owner: Owner,
        lost_before: usize,
    ) -> Fields {
        let new = self.new;
        let fields = new.fields(owner.0, owner.1);
        // The active state is given up last.
        for role in [
            Role::Covered,
            Role::Next,
            Role::Child,
            Role::Delay,
            Role::Period,
        ] {
            let Some(why) = machines::contradiction(fields, &values, new) else {
                break;
            };
            for index in (0..fields.len()).filter(|index| fields[*index].role == role) {
                let Some(value) = self.default(owner, index)? else {
                    self.lose(Member(new, owner, None), "its default state needs a value");
                    return Ok(None);
                };
                if std::mem::replace(&mut values[index], value) != values[index] {
                    self.lose(
                        Member(new, owner, Some(index)),
                        format_args!("it no longer fits, as {why}"),
                    );
                }
            }
        }
        if self.lost > lost_before
            && let Some(progress) = machines::position(fields, Role::Progress)
            && !machines::is_in_transition(fields, &values, new)
        {
            values[progress] = Value::Null;
        }
        Ok(Some(values.into()))
    }

    pub(super) fn plan(&mut self, from: Owner, to: Owner) -> Pairs {
        let keys = |fields: &[Field]| {
            Vec::from_iter(fields.iter().map(|field| key(&field.name, field.role)))
        };
        let plan = self.known.plans.entry((from, to)).or_insert_with(|| {
            let (old, new) = (self.old.fields(from.0, from.1), self.new.fields(to.0, to.1));
            let mut plan = names::pair(&Vec::from_iter(&keys(old)), &Vec::from_iter(&keys(new)));
            scripts::pair_scripts(&mut plan, (self.old, old), (self.new, new));
            plan.into()
        });
        plan.clone()
    }

    pub(super) fn successors(&mut self, from: usize, to: usize) -> Pairs {
        let keys = |schema, ty| {
            Vec::from_iter(variants(schema, ty).iter().map(|it| key(&it.name, it.role)))
        };
        let successors = self.known.successors.entry((from, to)).or_insert_with(|| {
            let (old, new) = (keys(self.old, from), keys(self.new, to));
            names::successors(&Vec::from_iter(&old), &Vec::from_iter(&new)).into()
        });
        successors.clone()
    }
}

/// Whether a number has changed in widening.
fn is_rounded(pair: (Plain, Plain)) -> bool {
    match pair {
        (Plain::Int(saved), Plain::Float(wide)) => i64::from(saved) != wide as i64,
        (Plain::Long(saved), Plain::Double(wide)) => i128::from(saved) != wide as i128,
        _ => false,
    }
}

fn variants(schema: &Schema, ty: usize) -> &[Variant] {
    if let Body::Choice { variants, .. } = &schema.types[ty].body {
        variants
    } else {
        &[]
    }
}

/// Keeps what a machine has for itself apart from what the program declares under the same name.
fn key(name: &Name, role: Role) -> Name {
    match role {
        Role::Written | Role::Stack => name.clone(),
        _ => format!("${}", name.current).as_str().into(),
    }
}

/// Whether dropping it is a loss. The count of a timer that is no longer declared is none.
fn matters(field: &Field, value: &Value) -> bool {
    match field.role {
        Role::Written | Role::Child => true,
        Role::Covered => !matches!(value, Value::List(states) if states.is_empty()),
        // The first two stops are those of a script that has not begun, and of one that has ended.
        Role::Frame => matches!(value, Value::Variant(2.., _)),
        _ => false,
    }
}
