//! Which old timer of a state each new one continues.

use gamelang_builtins::schema::{Fallback, Field, Role};

use super::values::Owner;
use super::wording::{Pairing, Source, align};
use super::{Migration, Pairs};
use crate::data::Value;
use crate::saving::{FileError, machines};

impl Migration<'_> {
    /// Corrects a plan that has paired the timers by their places.
    pub(super) fn pair_timers(
        &mut self,
        mut plan: Pairs,
        values: &[Value],
        from: Owner,
        to: Owner,
    ) -> Result<Pairs, FileError> {
        let (old, new) = (self.old.fields(from.0, from.1), self.new.fields(to.0, to.1));
        for (role, word) in [(Role::Deadline, "after"), (Role::Period, "every")] {
            let [olds, news] = [old, new].map(|fields| {
                Vec::from_iter((0..fields.len()).filter(|index| fields[*index].role == role))
            });
            if olds.is_empty() || news.is_empty() {
                continue;
            }
            let wordings = |fields: &[Field], timers: &[usize]| -> Option<Vec<_>> {
                timers.iter().map(|index| fields[*index].wording).collect()
            };
            let sources = match wordings(old, &olds).zip(wordings(new, &news)) {
                Some((old, new)) if old == new => continue,
                Some((old, new)) => align(&old, &new),
                None => {
                    let age = machines::position(old, Role::Age).map_or(0, |it| int(&values[it]));
                    let saved = Vec::from_iter(olds.iter().map(|index| int(&values[*index])));
                    align_by_deadlines(&saved, age, &self.constant_deadlines(to, &news)?)
                }
            };
            let mut corrected = plan.to_vec();
            for (number, (field, source)) in (1..).zip(news.into_iter().zip(sources)) {
                corrected[field] = match source {
                    Source::Old(position) => Some(olds[position]),
                    Source::Nothing => None,
                    Source::Unclear => {
                        self.lose(
                            &self.new.types[to.0].name.current,
                            format_args!(
                                "it is unclear which timer its `{word}` number {number} continues, so that counts as new"
                            ),
                        );
                        None
                    }
                };
            }
            plan = corrected.into();
        }
        Ok(plan)
    }

    fn constant_deadlines(
        &mut self,
        (ty, variant): Owner,
        timers: &[usize],
    ) -> Result<Vec<Option<i32>>, FileError> {
        let fields = self.new.fields(ty, variant);
        let deadline = |&index: &usize| match (fields[index].role, fields[index].fallback) {
            (Role::Deadline, Fallback::Computed) => {
                Ok(Some(int(&self.destination.default(ty, variant, index)?)))
            }
            _ => Ok(None),
        };
        timers.iter().map(deadline).collect()
    }
}

/// Version 1 does not hold what a timer says. But one that is running has its duration as its
/// deadline, and one that has fired, with a deadline of 0, was no longer than its state's age.
fn align_by_deadlines(saved: &[i32], age: i32, durations: &[Option<i32>]) -> Vec<Source> {
    let fits = |old: usize, new: usize| match (saved[old], durations[new]) {
        (_, None) => true,
        (0, Some(duration)) => duration <= age,
        (deadline, Some(duration)) => deadline == duration,
    };
    let mut pairs = Pairing::new(saved.len(), durations.len());
    if saved.len() <= durations.len() && (0..saved.len()).all(|it| fits(it, it)) {
        pairs.join_in_order(|old, new| old == new);
    }
    pairs.join_in_order(|old, new| durations[new] == Some(saved[old]));
    pairs.join_in_order(|old, new| durations[new].is_some() && fits(old, new));
    // If as many are left on each side, their durations have changed or are not constant.
    let (olds, news) = pairs.left_over();
    if olds.len() == news.len() {
        pairs.join_in_order(|_, _| true);
    }
    pairs.finish(|_| !olds.is_empty())
}

fn int(value: &Value) -> i32 {
    if let Value::Int(number) = value {
        *number
    } else {
        0
    }
}
