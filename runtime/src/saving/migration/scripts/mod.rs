//! Carries a waiting script over to a later version of itself.
//!
//! | Module | Job |
//! | --- | --- |
//! | `chart`, `progress` | one version's places, and which statements are behind them |
//! | `diff`, `edit` | which statement and which wait continues which |
//! | `route` | where each strand goes on |
//! | `plan` | what each of its variables becomes |
//! | `members` | which of a state's scripts continues which |

mod chart;
mod diff;
mod edit;
mod members;
mod plan;
mod progress;
mod route;

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use gamelang_builtins::schema::{Body, Fallback, Held, Schema, Shape, StopKind};

use self::chart::Chart;
pub(super) use self::chart::Site;
pub(super) use self::edit::Edit;
pub(super) use self::members::pair_scripts;
use self::plan::Fill;
pub(super) use self::plan::Plan;
use super::{Carried, Migration, names};
use crate::EntityId;
use crate::data::{Frame, Value, present, script_in, stop_fields, stop_record, variable_name};

/// The positions of an old script and a new one.
pub(super) type Versions = (usize, usize);

impl<'a> Migration<'a> {
    pub(super) fn frame(&mut self, frame: Frame<'_>, versions: Versions) -> Carried {
        let strands = frame.strands();
        let site = |it: &Frame| Site {
            entry: it.entry(),
            ..Site::new(it.strand, it.variant)
        };
        let plan = self.script_plan(versions, strands.iter().map(site).collect());
        let name = &frame.script.name.current;
        plan.losses.iter().for_each(|it| self.lose(name, it));
        self.has_edited |= plan.is_edited;
        let strands = strands.into_iter().map(|it| (it.strand, it)).collect();
        if let Some(carried) = self.strand(&plan, versions.1, 0, &strands)? {
            return Ok(Some(carried));
        }
        self.lose(
            name,
            "it needs a value that only the host can make, so it would end",
        );
        self.has_edited = true;
        let plan = self.script_plan(versions, Vec::new());
        self.strand(&plan, versions.1, 0, &strands)
    }

    fn script_plan(&mut self, versions: Versions, sites: Vec<Site>) -> Arc<Plan> {
        let key = (versions, sites);
        if let Some(plan) = self.known.frames.get(&key) {
            return plan.clone();
        }
        let (old, new) = (self.old, self.new);
        let callees = (self.callees).get_or_insert_with(|| Rc::new(pair_callees(old, new)));
        let edit = self.edits.entry(versions).or_insert_with(|| {
            let callees = callees.clone();
            let is_renamed = move |o: usize, n: usize| {
                let names = [&old.scripts[o], &new.scripts[n]].map(|it| &*it.name.current);
                // A generic script's name holds those of its types, which may change.
                let [was, is] = names.map(|it| it.split_once('[').map_or(it, |(name, _)| name));
                let is_it = callees.get(&o).map_or(was == is, |it| *it == n);
                is_it.then_some(was != is)
            };
            let charts = (Chart::new(old, versions.0), Chart::new(new, versions.1));
            Edit::new(charts.0, charts.1, Box::new(is_renamed))
        });
        let plan = Arc::new(Plan::new(edit, &key.1));
        self.known.frames.insert(key, plan.clone());
        plan
    }

    fn strand(
        &mut self,
        plan: &Plan,
        script: usize,
        strand: usize,
        saved: &HashMap<usize, Frame<'_>>,
    ) -> Carried {
        let (new, (stop, fills)) = (self.new, &plan.strands[&strand]);
        let own = &new.scripts[script].strands[strand];
        let Some(record) = stop_record(new, own, *stop) else {
            return Ok(Some(Value::variant(*stop as u32, &[])));
        };
        let is_edited = own.stops[*stop].kind == StopKind::Edited;
        let mut values = Vec::with_capacity(fills.len());
        for (index, field) in stop_fields(new, own, *stop).iter().enumerate() {
            let value = match fills[index] {
                Fill::Strand(inner) => match self.strand(plan, script, inner, saved)? {
                    None => return Ok(None),
                    built => built,
                },
                Fill::Saved(strand, position) => {
                    let frame = saved[&strand];
                    let from = &frame.fields()[position];
                    let place =
                        format_args!("{}.{}", frame.script.name.current, variable_name(from));
                    // There null would stand for no value, and not for one that is lost.
                    let (value, is_plain) =
                        (&frame.values[position], &from.shape == present(&from.shape));
                    let to = if is_edited && is_plain {
                        present(&field.shape)
                    } else {
                        &field.shape
                    };
                    self.value(value, &from.shape, to, &place)?
                }
                Fill::Initial => None,
                Fill::Entry(line) => Some(Value::Int(line.map_or(-1, |it| it as i32))),
                Fill::Null => matches!(field.shape, Shape::Optional(_)).then_some(Value::Null),
            };
            let value = match (value, field.fallback) {
                (Some(value), _) => Some(value),
                (None, Fallback::Computed) => Some(self.destination.default(record, 0, index)?),
                (None, Fallback::None) if is_edited => self.zero(present(&field.shape))?,
                (None, _) => self.stand_in(&field.shape)?,
            };
            match value {
                Some(value) => values.push(value),
                None if is_edited => values.push(Value::Null),
                None => return Ok(None),
            }
        }
        let record = Value::Record(values.into());
        Ok(Some(Value::variant(*stop as u32, &[record])))
    }

    /// For a variable whose loss has been named.
    fn zero(&mut self, shape: &Shape) -> Carried {
        let was_muted = std::mem::replace(&mut self.is_muted, true);
        let fresh = self.fresh(shape);
        self.is_muted = was_muted;
        fresh
    }

    /// The zero value, or else one in which each handle names no entity.
    fn stand_in(&mut self, shape: &Shape) -> Carried {
        let (new, ty) = match (self.zero(shape)?, shape) {
            (None, Shape::Entity) => return Ok(Some(Value::Entity(EntityId::unplaced(0)))),
            (None, &Shape::Named(ty)) => (self.new, ty),
            (fresh, _) => return Ok(fresh),
        };
        let variant = match new.types[ty].body {
            Body::Record(_) => None,
            Body::Choice { default, .. } => Some(default),
            Body::Host => return Ok(None),
        };
        let fields = new.fields(ty, variant.unwrap_or(0)).iter();
        let values: Result<Option<_>, _> = fields.map(|it| self.stand_in(&it.shape)).collect();
        Ok(values?.map(|values| match variant {
            None => Value::Record(values),
            Some(variant) => Value::Variant(variant as u32, values),
        }))
    }
}

/// For each old script that another calls, the new one that continues it.
fn pair_callees(old: &Schema, new: &Schema) -> HashMap<usize, usize> {
    let called = |schema: &Schema| {
        let mut called = BTreeSet::new();
        for strand in schema.scripts.iter().flat_map(|it| &it.strands) {
            for (index, stop) in strand.stops.iter().enumerate() {
                let fields = stop.fields.iter().zip(stop_fields(schema, strand, index));
                let callees = fields.filter(|(held, _)| **held == Held::Callee);
                called.extend(callees.filter_map(|(_, it)| script_in(schema, &it.shape)));
            }
        }
        Vec::from_iter(called)
    };
    let (olds, news) = (called(old), called(new));
    let successors = names::successors(
        &Vec::from_iter(olds.iter().map(|it| &old.scripts[*it].name)),
        &Vec::from_iter(news.iter().map(|it| &new.scripts[*it].name)),
    );
    let pairs = olds.into_iter().zip(successors);
    (pairs.filter_map(|(o, n)| Some((o, news[n?])))).collect()
}
