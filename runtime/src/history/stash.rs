//! What a live edit could not keep, stashed in case a later edit has a place for it again.
//!
//! It comes back by a three-way merge. The game from before the edit is carried to the newest
//! program twice: directly, and through each version between. The difference is what those versions
//! dropped, and it is restored wherever the game has not changed since.

use std::collections::BTreeMap;
use std::sync::Arc;

use gamelang_builtins::schema::{Field, Role, Schema, Shape};

use super::save::{Losses, migrated};
use crate::Program;
use crate::data::{ComponentImage, EntityImage, Image, Outline, Parts, Value};
use crate::saving::{Loss, machines};
use crate::tick::{Context, Stash};

/// Each costs every later edit two more migrations.
const MAX_STASHES: usize = 4;

/// Puts back into `now`, which an edit has made of `before`, what the stashes hold and this
/// program has a place for. Gives the stashes for the next edit, latest first.
pub(crate) fn unstash<P: Program>(
    game: &mut Context<'_, P>,
    stashes: &[Stash],
    before: (Arc<Outline>, Image),
    (now, losses): (&mut Image, &[Loss]),
) -> Vec<Stash> {
    let own = game.state().declarations.outline.clone();
    let is_lossy = |old: &Outline, losses: &[Loss]| {
        !losses.is_empty()
            || old.timers().count() > own.timers().count()
            || old.schema.scripts.len() > own.schema.scripts.len()
    };
    let (previous, mut remaining) = (before.0.clone(), Vec::new());
    for stash in stashes {
        let (outline, image) = &*stash.before;
        let (Ok((kept, losses)), Ok((base, _))) = (
            migrated(game, outline, image, Losses::Accept),
            migrated(game, &previous, &stash.carried, Losses::Accept),
        ) else {
            continue;
        };
        let merge = Merge {
            schema: &own.schema,
            elapsed: now.tick.wrapping_sub(base.tick),
        };
        merge.image(now, &base, &kept);
        remaining.extend(is_lossy(outline, &losses).then(|| Stash {
            before: stash.before.clone(),
            carried: kept,
        }));
    }
    let latest = is_lossy(&previous, losses).then(|| Stash {
        before: Arc::new(before),
        carried: now.clone(),
    });
    latest
        .into_iter()
        .chain(remaining)
        .take(MAX_STASHES)
        .collect()
}

/// Each method takes what the game has now, what the edits left of it, and what could have been kept.
struct Merge<'a> {
    schema: &'a Schema,
    /// The ticks since the edit.
    elapsed: i32,
}

impl Merge<'_> {
    fn image(&self, now: &mut Image, base: &Image, kept: &Image) {
        for (index, ty) in self.schema.resources.iter().enumerate() {
            let all = [&*now, base, kept].map(|it| it.resources[index].as_ref());
            now.resources[index] = self.optional(all, &Shape::Named(*ty));
        }
        for base in &base.entities {
            let find = |it: &Image| {
                it.entities
                    .binary_search_by_key(&base.number, |it| it.number)
            };
            if let (Ok(index), Ok(kept)) = (find(now), find(kept).map(|it| &kept.entities[it]))
                && base != kept
            {
                now.entities[index].components = self.entity([&now.entities[index], base, kept]);
            }
        }
    }

    fn entity(&self, all: [&EntityImage; 3]) -> Vec<ComponentImage> {
        let part = |(component, ty): (usize, &usize)| {
            let all = all.map(|it| it.components.iter().find(|it| it.component == component));
            let shape = &Shape::Named(*ty);
            Some(ComponentImage {
                component,
                value: self.optional(all.map(|it| Some(&it?.value)), shape)?,
                previous: self.optional(all.map(|it| it?.previous.as_ref()), shape),
            })
        };
        let components = self.schema.components.iter().enumerate();
        components.filter_map(part).collect()
    }

    fn optional(&self, all: [Option<&Value>; 3], shape: &Shape) -> Option<Value> {
        match all {
            [Some(now), Some(base), Some(kept)] => Some(self.value([now, base, kept], shape)),
            _ => choose(all).cloned(),
        }
    }

    fn value(&self, all @ [now, base, kept]: [&Value; 3], shape: &Shape) -> Value {
        match (all, shape) {
            _ if now == base || base == kept => choose(all).clone(),
            (_, Shape::Optional(inner)) => self.value(all, inner),
            ([Value::Record(now), Value::Record(base), Value::Record(kept)], Shape::Named(ty)) => {
                Value::Record(self.fields([now, base, kept], self.schema.fields(*ty, 0)))
            }
            (
                [
                    Value::Variant(a, now),
                    Value::Variant(b, base),
                    Value::Variant(c, kept),
                ],
                Shape::Named(ty),
            ) if a == b && b == c => {
                let fields = self.schema.fields(*ty, *a as usize);
                Value::Variant(*a, self.fields([now, base, kept], fields))
            }
            // An element that has changed may be another one.
            ([Value::List(now), Value::List(base), Value::List(kept)], _)
                if base.iter().len() == kept.iter().len() =>
            {
                let mut earlier = base.iter().zip(kept.iter());
                let element = |now| earlier.next().map_or(now, |it| choose([now, it.0, it.1]));
                Value::List(Vec::from_iter(now.iter().map(element).cloned()).into())
            }
            ([Value::Map(now), Value::Map(base), Value::Map(kept)], Shape::Map(_, shape)) => {
                let all = [now, base, kept].map(|it| BTreeMap::from_iter(it.iter()));
                let entry = |key: &&Value| {
                    let values = all.each_ref().map(|it| it.get(key).copied());
                    Some(((*key).clone(), self.optional(values, shape)?))
                };
                let keys = all[0].keys().chain(all[2].keys());
                Value::Map(BTreeMap::from_iter(keys.filter_map(entry)).into())
            }
            _ => now.clone(),
        }
    }

    fn fields(&self, all @ [now, base, _]: [&Parts; 3], fields: &[Field]) -> Parts {
        let aged = ticks_between(fields, base, now);
        // A state that has been entered again has nothing to do with its earlier self.
        if aged.is_some_and(|ticks| ticks < 0) {
            return now.clone();
        }
        let merged = fields.iter().enumerate().map(|(index, field)| {
            let all @ [now, _, kept] = all.map(|it| &it[index]);
            match field.role {
                role if role.is_timer() && aged != Some(self.elapsed) => now.clone(),
                // The parts of two frames do not mix.
                Role::Frame if aged.is_none_or(|it| it == self.elapsed) => choose(all).clone(),
                Role::Frame => now.clone(),
                Role::Child if self.is_stranded(all, &field.shape) => kept.clone(),
                _ => self.value(all, &field.shape),
            }
        });
        let merged = Parts::from_iter(merged);
        match machines::contradiction(fields, &merged, self.schema) {
            None => merged,
            Some(_) => now.clone(),
        }
    }

    /// Whether a machine has lost its state to an edit, and stayed where that left it.
    fn is_stranded(&self, all: [&Value; 3], shape: &Shape) -> bool {
        let (
            [
                Value::Variant(a, now),
                Value::Variant(b, base),
                Value::Variant(c, _),
            ],
            Shape::Named(ty),
        ) = (all, shape)
        else {
            return false;
        };
        let record = self.schema.fields(*ty, *a as usize).first();
        match (record.map(|it| &it.shape), now.first(), base.first()) {
            (Some(Shape::Named(ty)), Some(Value::Record(now)), Some(Value::Record(base)))
                if a == b && b != c =>
            {
                ticks_between(self.schema.fields(*ty, 0), base, now) == Some(self.elapsed)
            }
            _ => false,
        }
    }
}

fn choose<T: PartialEq>([now, base, kept]: [T; 3]) -> T {
    if now == base { kept } else { now }
}

/// How much older a state has become, if these are a state's fields.
fn ticks_between(fields: &[Field], earlier: &[Value], later: &[Value]) -> Option<i32> {
    let age = machines::position(fields, Role::Age)?;
    match (&earlier[age], &later[age]) {
        (Value::Int(earlier), Value::Int(later)) => Some(later.wrapping_sub(*earlier)),
        _ => None,
    }
}
