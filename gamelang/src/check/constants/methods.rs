//! The operators and the built-ins that take strings, lists, maps and sets, as the folder runs them.

use std::cmp::Ordering;
use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;
use std::rc::Rc;

use gamelang_builtins::{Cause, MAX_LENGTH, Plain, strings};

use super::budget::Budget;
use super::fold::{Folded, Stop};
use super::literal::{Items, Literal};
use crate::check::prelude::*;

/// Any operator but `&&` and `||`.
pub(super) fn operate(
    budget: &mut Budget,
    tick_rate: i32,
    mut left: Literal,
    operator: Binary,
    right: Literal,
) -> Folded {
    match (operator, &mut left, &right) {
        (Binary::Add, Literal::String(one), Literal::String(other)) => {
            let copied = if Rc::strong_count(one) > 1 {
                one.len()
            } else {
                0
            };
            budget.spend(copied + other.len())?;
            Rc::make_mut(one).push_str(other);
            budget.check_characters(one)?;
        }
        (Binary::Add, Literal::List(one), Literal::List(other)) => {
            budget.make(other.len())?;
            budget.edit(one)?.extend(other.iter().cloned());
        }
        (Binary::Equal | Binary::NotEqual, ..) => {
            left = (budget.equal(&left, &right)? == (operator == Binary::Equal)).into();
        }
        _ if let Some(builtin) = operator.builtin() => {
            left = apply(budget, tick_rate, builtin, &[left, right])?
        }
        _ => {
            budget.spend(Budget::to_order(&left).min(Budget::to_order(&right)))?;
            let holds = |order: Ordering| match operator {
                Binary::Less => order.is_lt(),
                Binary::LessOrEqual => order.is_le(),
                Binary::Greater => order.is_gt(),
                _ => order.is_ge(),
            };
            left = left.compare(&right).is_some_and(holds).into();
        }
    }
    Ok(left)
}

pub(super) fn apply(
    budget: &mut Budget,
    tick_rate: i32,
    builtin: Builtin,
    arguments: &[Literal],
) -> Folded {
    match (builtin, arguments) {
        (Builtin::Repeat, [item, Literal::Plain(Plain::Int(count))]) => {
            match usize::try_from(*count) {
                Ok(times @ ..=MAX_LENGTH) => {
                    budget.make(1)?;
                    Ok(Literal::List(Items::repeat(item.clone(), times)))
                }
                Ok(_) => Err(Cause::TooLarge.into()),
                Err(_) => Err(Cause::BadLength(*count).into()),
            }
        }
        (Builtin::VariantIndex, [Literal::Fields(variant, _)]) => Ok(count(*variant)),
        (Builtin::DirectionVector, [Literal::Fields(variant, _)]) => Ok(direction(*variant).into()),
        (_, [Literal::String(text), rest @ ..]) => of_string(budget, builtin, text, rest),
        (_, [Literal::List(items), rest @ ..]) => of_list(budget, builtin, items, rest),
        (_, [Literal::Map(items), rest @ ..]) => of_map(budget, builtin, items, rest),
        _ => {
            let arguments = Vec::from_iter(arguments.iter().map_while(Literal::plain));
            Ok(Literal::Plain(
                builtin
                    .fold(&arguments, tick_rate)
                    .ok_or(Stop::Reported)??,
            ))
        }
    }
}

/// A method that changes its receiver.
pub(super) fn mutate(
    budget: &mut Budget,
    method: Builtin,
    receiver: &mut Literal,

    arguments: &[Literal],
) -> Folded {
    let list = match (method, receiver, arguments) {
        (Builtin::Clear, Literal::List(items) | Literal::Map(items), _) => {
            *items = Items::from_iter([]);
            return Ok(Literal::Null);
        }
        (Builtin::Insert, Literal::Map(set), [key]) => {
            return Ok(insert_key(budget, set, key)?.into());
        }
        (Builtin::RemoveKey, Literal::Map(items), [key]) => {
            let Ok(at) = budget.find(items, key)? else {
                return Ok(Literal::Null);
            };
            budget.skim(items.len() - at)?;
            return Ok(budget
                .edit(items)?
                .drain(at..at + 2)
                .next_back()
                .unwrap_or_default());
        }
        (_, Literal::List(items), _) => budget.edit(items)?,
        _ => return Err(Stop::Reported),
    };
    let length = list.len();
    match (method, arguments) {
        (Builtin::Push, [value]) => {
            budget.make(1)?;
            list.push(value.clone());
        }
        (Builtin::Pop, _) => return Ok(list.pop().unwrap_or_default()),
        (Builtin::Insert, [index, value]) => {
            let at = position(index, length, 1)?;
            budget.make(1).and_then(|()| budget.skim(length - at))?;
            list.insert(at, value.clone());
        }
        (Builtin::RemoveAt, [index]) => {
            let at = position(index, length, 0)?;
            return budget.skim(length - at).map(|()| list.remove(at));
        }
        (Builtin::Swap, [one, other]) => {
            list.swap(position(one, length, 0)?, position(other, length, 0)?)
        }
        (Builtin::Reverse, _) => budget.spend(length).map(|()| list.reverse())?,
        (Builtin::Sort, _) => budget.sort(list, |it| it)?,
        _ => return Err(Stop::Reported),
    }
    Ok(Literal::Null)
}

/// Gives a map or a set the key, and tells whether that is new.
pub(super) fn insert_key(budget: &mut Budget, items: &mut Items, key: &Literal) -> Folded<bool> {
    let Err(at) = budget.find(items, key)? else {
        return Ok(false);
    };
    budget
        .make(2)
        .and_then(|()| budget.skim(items.len() - at))?;
    (budget.edit(items)?).splice(at..at, [key.clone(), true.into()]);
    Ok(true)
}

/// An index into a list of this length, which may be up to `beyond` past its last element.
pub(super) fn position(index: &Literal, length: usize, beyond: usize) -> Folded<usize> {
    let index = index.whole().ok_or(Stop::Reported)? as i32;
    let position = usize::try_from(index)
        .ok()
        .filter(|it| *it < length + beyond);
    let length = length as i32;
    Ok(position.ok_or(Cause::BadIndex { index, length })?)
}

fn of_string(budget: &mut Budget, method: Builtin, text: &str, arguments: &[Literal]) -> Folded {
    use Builtin::*;
    fn parsed<T: Into<Plain>>(number: Option<T>) -> Literal {
        number.map_or(Literal::Null, Literal::from)
    }
    budget.skim(text.len())?;
    Ok(match (method, arguments) {
        (Len, _) => count(text.chars().count()),
        (IsEmpty, _) => text.is_empty().into(),
        (Split, [Literal::String(separator)]) if !separator.is_empty() => {
            pieces(budget, text.split(&**separator))?
        }
        (Chars | Split, _) => pieces(budget, text.split_inclusive(|_| true))?,
        (Contains, [Literal::String(part)]) => text.contains(&**part).into(),
        (StartsWith, [Literal::String(part)]) => text.starts_with(&**part).into(),
        (EndsWith, [Literal::String(part)]) => text.ends_with(&**part).into(),
        (IndexOf, [Literal::String(part)]) => {
            (text.find(&**part)).map_or(Literal::Null, |it| count(text[..it].chars().count()))
        }
        (ParseInt, _) => parsed::<i32>(strings::to_whole(text)),
        (ParseLong, _) => parsed::<i64>(strings::to_whole(text)),
        (ParseFloat, _) => parsed::<f32>(strings::to_float(text)),
        (ParseDouble, _) => parsed::<f64>(strings::to_float(text)),
        (Trim, _) => budget.string(strings::trim(text))?,
        (Upper, _) => budget.string(strings::upper(text))?,
        (Lower, _) => budget.string(strings::lower(text))?,
        (Replace, [Literal::String(old), Literal::String(new)]) => {
            join(budget, text.split(&**old), new)?
        }
        (Slice, [start, end]) => {
            let range = range(start, end, text.chars().count())?;
            budget.string(String::from_iter(
                text.chars().skip(range.start).take(range.len()),
            ))?
        }
        _ => return Err(Stop::Reported),
    })
}

fn of_list(budget: &mut Budget, method: Builtin, items: &Items, arguments: &[Literal]) -> Folded {
    use Builtin::*;
    let item = |at: usize| items.get(at).cloned().unwrap_or_default();
    Ok(match (method, arguments) {
        (Len, _) => count(items.len()),
        (IsEmpty, _) => (items.len() == 0).into(),
        (First, _) => item(0),
        (Last, _) => item(items.len().wrapping_sub(1)),
        (Contains | IndexOf, [wanted]) => {
            for (at, item) in items.iter().enumerate() {
                if budget.equal(item, wanted)? {
                    return Ok(if method == Contains {
                        true.into()
                    } else {
                        count(at)
                    });
                }
            }
            if method == Contains {
                false.into()
            } else {
                Literal::Null
            }
        }
        (Slice, [start, end]) => budget.list(range(start, end, items.len())?.map(item))?,
        (Join, [Literal::String(separator)]) => {
            let texts = items.iter().filter_map(|it| match it {
                Literal::String(text) => Some(text.as_str()),
                _ => None,
            });
            join(budget, texts, separator)?
        }
        (SetOf, _) => {
            budget.make(items.len())?;
            budget.map(items.iter().map(|it| [it.clone(), true.into()]).collect())?
        }
        _ => return Err(Stop::Reported),
    })
}

fn of_map(budget: &mut Budget, method: Builtin, items: &Items, arguments: &[Literal]) -> Folded {
    use Builtin::*;
    Ok(match (method, arguments) {
        (Len, _) => count(items.entries().len()),
        (IsEmpty, _) => (items.len() == 0).into(),
        (Contains, [key]) => budget.find(items, key)?.is_ok().into(),
        (Get, [key]) => (budget.find(items, key)?.ok())
            .and_then(|it| items.get(it + 1).cloned())
            .unwrap_or_default(),
        (Keys | ToList, _) => budget.list(items.iter().step_by(2).cloned())?,
        (Values, _) => budget.list(items.iter().skip(1).step_by(2).cloned())?,
        _ => return Err(Stop::Reported),
    })
}

fn pieces<'t>(budget: &mut Budget, pieces: impl Iterator<Item = &'t str>) -> Folded {
    let pieces = pieces
        .map(|it| budget.string(it))
        .collect::<Folded<Vec<_>>>()?;
    budget.list(pieces)
}

fn join<'t>(budget: &mut Budget, pieces: impl Iterator<Item = &'t str>, separator: &str) -> Folded {
    let (mut whole, mut gap) = (String::new(), "");
    for piece in pieces {
        budget.spend(1 + gap.len() + piece.len())?;
        whole.extend([gap, piece]);
        gap = separator;
    }
    budget.string(whole)
}

fn range(start: &Literal, end: &Literal, length: usize) -> Folded<Range<usize>> {
    let (start, end) = start.whole().zip(end.whole()).ok_or(Stop::Reported)?;
    let (start, end, length) = (start as i32, end as i32, length as i32);
    if start < 0 || start > end || end > length {
        return Err(Cause::BadSlice { start, end, length }.into());
    }
    Ok(start as usize..end as usize)
}

fn count(number: usize) -> Literal {
    (number as i32).into()
}

/// The variants go clockwise from `Up`, after `None`.
fn direction(variant: usize) -> [f32; 2] {
    const SLANT: f32 = FRAC_1_SQRT_2;
    const SINES: [f32; 8] = [0.0, SLANT, 1.0, SLANT, 0.0, -SLANT, -1.0, -SLANT];
    variant
        .checked_sub(1)
        .map_or([0.0; 2], |it| [SINES[it % 8], SINES[(it + 2) % 8]])
}
