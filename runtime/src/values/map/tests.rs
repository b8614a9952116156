use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;

use fastrand::Rng;

use super::Map;
use super::table::FEW;
use crate::Text;
use crate::data::Value;
use crate::values::SortKey;

fn assert_same<K: SortKey + Ord + Hash + Clone + Debug>(
    map: &Map<K, u32>,
    model: &BTreeMap<K, u32>,
) {
    assert_eq!(Vec::from_iter(map), Vec::from_iter(model));
    assert_eq!(map.iter().len(), model.len());
    assert_eq!(format!("{map:?}"), format!("{model:?}"));
    assert_eq!(*map, Map::from(model.clone()));
    assert_eq!(BTreeMap::from(map.clone()), *model);
}

/// Grows and shrinks a map across `FEW`, and walks it often, seldom or hardly ever.
fn follows_the_model<K: SortKey + Ord + Hash + Clone + Debug>(key_of: impl Fn(i32) -> K) {
    for seed in 0..36 {
        let mut dice = Rng::with_seed(seed);
        let range = [FEW / 2, FEW * 2, FEW * 8][seed as usize % 3] as i32;
        let walks = [4, 40, 400][seed as usize / 3 % 3];
        let (mut map, mut model) = (Map::new(), BTreeMap::new());
        let mut copies = Vec::new();
        for step in 0..1500 {
            let grows = step / 300 % 2 == 0;
            // Keys that come and go at the end leave the entries sorted.
            let number = match seed / 9 {
                0 => model.len() as i32 - i32::from(!grows),
                _ => dice.i32(0..range),
            };
            let key = key_of(number);
            match dice.u32(0..200) {
                0 => copies.push((map.clone(), model.clone())),
                1 => {
                    let more = (0..9).map(|value| (key_of(dice.i32(0..range)), value));
                    let all = Vec::from_iter(model.clone().into_iter().chain(more));
                    model.extend(all.clone());
                    map = Map::from_iter(all);
                }
                2..20 => assert_eq!(
                    map.get_mut(&key).map(|value| *value += 1),
                    model.get_mut(&key).map(|value| *value += 1)
                ),
                roll if grows == (roll >= 30) => {
                    assert_eq!(map.insert(key.clone(), step), model.insert(key, step));
                }
                _ => assert_eq!(map.remove(&key), model.remove(&key)),
            }
            let key = key_of(dice.i32(0..range));
            assert_eq!((map.get(&key), map.len()), (model.get(&key), model.len()));
            if dice.u32(0..walks) == 0 {
                assert_eq!(map.key_after(&key), model.keys().find(|it| **it > key));
                assert_same(&map, &model);
            }
        }
        copies.push((map, model));
        for (map, model) in &copies {
            assert_same(map, model);
            assert!(model.iter().all(|(key, value)| map.get(key) == Some(value)));
        }
    }
}

#[test]
fn a_map_of_numbers_acts_as_an_ordered_one() {
    follows_the_model(|number| number - 20);
}

#[test]
fn a_map_of_texts_acts_as_an_ordered_one() {
    follows_the_model(|number| Text::from(number.to_string()));
}

#[test]
fn a_map_of_values_acts_as_an_ordered_one() {
    // A damaged save can hold keys that no program has.
    follows_the_model(|number| match number % 8 {
        0 => Value::Null,
        1 => Value::Float(0.5),
        2 | 3 => Value::record(&[Value::Int(number / 8), Value::Boolean(number % 2 == 0)]),
        4 | 5 => Value::variant(number as u32 % 2, &[Value::Int(number / 8)]),
        _ => Value::Int(number),
    });
}

#[test]
fn a_value_finds_its_position_as_any_key_does() {
    let keys: [fn(i32) -> Value; 3] = [
        Value::Int,
        |n| Value::Text(n.to_string().into()),
        |n| Value::record(&[Value::Int(n)]),
    ];
    for (seed, key_of) in (0..).zip(keys) {
        let (mut dice, mut map) = (Rng::with_seed(seed), Map::new());
        for step in 0..600 {
            let key = key_of(dice.i32(0..4 * FEW as i32));
            let found = key.position_in(&map).and_then(|it| map.entry_at(it));
            assert_eq!(found.map(|(_, value)| value), map.get(&key));
            match dice.u8(0..3) {
                0 => map.remove(&key),
                _ => map.insert(key, Value::Int(step)),
            };
        }
    }
}
