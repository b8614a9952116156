use std::collections::BTreeMap;
use std::fmt;

use gamelang_builtins::{Cause, MAX_LENGTH, random};
use glam::{vec2, vec3};

use super::*;

fn ok<T>(value: T) -> Result<T, Cause> {
    Ok(value)
}

#[test]
fn values_cross_threads() {
    fn crosses<T: Send + Sync + Default + PartialEq + fmt::Debug>(value: T) {
        std::thread::scope(|scope| {
            scope.spawn(|| assert_eq!(value, T::default()));
        });
    }
    crosses(Map::<Text, List<f32>>::new());
}

#[test]
fn a_list_is_copied_only_when_a_clone_changes() {
    let mut a = List::from([1, 2, 3]);
    let address = a.as_ptr();
    let mut b = a.clone();
    assert_eq!(b.as_ptr(), address);
    *b.item_mut(0).unwrap() = 9;
    *a.item_mut(1).unwrap() = 7;
    assert_eq!(a.as_ptr(), address);
    assert!(a == [1, 7, 3] && b == [9, 2, 3]);
    b = a.clone();
    b.clear();
    assert!(b.is_empty() && a.count() == 3);
}

#[test]
fn list_methods_check_their_positions() {
    let mut list = List::from([1, 2]);
    let bad = |index| Cause::BadIndex { index, length: 2 };
    assert_eq!(list.item(-1), Err(bad(-1)));
    assert_eq!(list.item_mut(2), Err(bad(2)));
    assert_eq!(list.insert(3, 0), Err(bad(3)));
    assert_eq!(list.remove_at(i32::MIN), Err(bad(i32::MIN)));
    for (start, end) in [(-1, 1), (2, 1), (0, 3)] {
        assert_eq!(
            list.slice(start, end),
            Err(Cause::BadSlice {
                start,
                end,
                length: 2
            })
        );
    }
    list.insert(2, 3).unwrap();
    list.append(&[4, 2]).unwrap();
    assert_eq!((list.index_of(&2), list.index_of(&9)), (Some(1), None));
    assert_eq!((list.remove_at(0), list.pop()), (Ok(1), Some(2)));
    list.reverse();
    assert_eq!(
        list.slice(1, 3).unwrap().plus(&list).unwrap(),
        [3, 2, 4, 3, 2]
    );
    assert_eq!(
        (list.slice(3, 3), List::<i32>::new().pop()),
        (Ok(List::new()), None)
    );
}

#[test]
fn nothing_grows_past_the_limit() {
    let limit = MAX_LENGTH as i32;
    assert_eq!(List::filled(0_u8, -1), Err(Cause::BadLength(-1)));
    assert_eq!(List::filled(0_u8, limit + 1), Err(Cause::TooLarge));
    let mut list = List::filled(0_u8, limit).unwrap();
    let mut text = Text::from("é".repeat(MAX_LENGTH - 1));
    text.append("é").unwrap();
    let results = [
        list.push(1),
        list.insert(0, 1),
        list.append(&[1]),
        list.plus(&[1]).map(drop),
        text.append("a"),
        text.plus("a").map(drop),
        Text::format(format_args!(
            "{:9}",
            show(&List::filled(text.clone(), 1000).unwrap())
        ))
        .map(drop),
    ];
    assert_eq!(results, [const { Err(Cause::TooLarge) }; 7]);
    assert_eq!((list.count(), text.count()), (limit, limit));
}

#[test]
fn loops_see_a_collection_as_it_was() {
    let mut list = List::from([1, 2]);
    for element in list.values() {
        list.push(element).unwrap();
    }
    assert_eq!(Vec::from(list), [1, 2, 1, 2]);
    let mut map = Map::from([(2, 20), (1, 10)]);
    for (key, value) in &map.clone() {
        map.set(key + 1, *value).unwrap();
    }
    assert_eq!(BTreeMap::from(map), [(1, 10), (2, 10), (3, 20)].into());
}

#[test]
fn a_collection_with_nan_differs_from_its_clone() {
    let (list, map) = (List::from([f32::NAN]), Map::from([(1, f32::NAN)]));
    assert!(list != list.clone() && map != map.clone());
}

#[test]
fn sorting_is_stable_with_nan_last() {
    let mut numbers = List::from([-f32::NAN, 0.0_f32, 2.0, f32::NAN, -0.0, -1.0]);
    numbers.sort();
    assert_eq!(format!("{numbers:?}"), "[-1.0, 0.0, -0.0, 2.0, NaN, NaN]");
    let cells = List::from([(2, 'a'), (1, 'b'), (2, 'c'), (1, 'd')]);
    let cells = cells.sorted_by_rule(|cell| ok(cell.0)).unwrap();
    assert_eq!(cells.map(|cell| ok(cell.1)).unwrap(), ['b', 'd', 'a', 'c']);
    assert_eq!(cells.max_by(|cell| ok(cell.1 as i32)), Ok(Some((1, 'd'))));
}

#[test]
fn the_first_best_number_wins() {
    let best = |keys: &[f32]| {
        let positions = List::from_iter(0..keys.len());
        let rule = |&position: &usize| ok(keys[position]);
        (
            positions.min_by(rule).unwrap(),
            positions.max_by(rule).unwrap(),
        )
    };
    assert_eq!(
        best(&[f32::NAN, 3.0, 1.0, f32::NAN, 3.0, 1.0]),
        (Some(2), Some(1))
    );
    assert_eq!(best(&[f32::NAN, f32::NAN]), (Some(0), Some(0)));
    assert_eq!(best(&[]), (None, None));
}

#[test]
fn rules_run_once_in_order_and_stop_at_a_fault() {
    let list = List::from([3, 2, 0, 1]);
    let mut seen = Vec::new();
    let mut rule = |&divisor: &i32| {
        seen.push(divisor);
        gamelang_builtins::maths::divide(-6, -divisor)
    };
    assert_eq!(list.sorted_by_rule(&mut rule), Err(Cause::DivisionByZero));
    assert_eq!(
        list.any(|element| Ok::<_, Cause>(rule(element)? == 3)),
        Ok(true)
    );
    assert_eq!(seen, [3, 2, 0, 3, 2]);
    assert_eq!(list.filter(|element| ok(element % 2 == 1)).unwrap(), [3, 1]);
}

#[test]
fn every_shuffle_is_equally_likely() {
    let mut draws = 0..;
    let mut draw = || random::draw(1, 1, draws.next().unwrap());
    let mut counts = BTreeMap::new();
    for _ in 0..6000 {
        let mut list = List::from([1, 2, 3]);
        list.shuffle(&mut draw);
        *counts.entry(Vec::from(list)).or_insert(0) += 1;
    }
    assert!(counts.len() == 6 && counts.values().all(|count| (880..1120).contains(count)));
    assert_eq!(List::from([1, 2, 3]).pick(|| u64::MAX), Some(3));
    assert_eq!(
        List::<i32>::new().pick(|| panic!("an empty list draws nothing")),
        None
    );
}

#[test]
fn maps_are_ordered_values() {
    let [pear, apple, fig] = ["pear", "apple", "fig"].map(Text::literal);
    let mut stock = Map::from([(pear.clone(), 0), (apple.clone(), 2), (pear.clone(), 1)]);
    let before = stock.clone();
    assert_eq!(stock.item(&fig), Err(Cause::BadKey("fig".into())));
    assert_eq!(stock.remove(&fig), None);
    stock.set(fig, 3).unwrap();
    *stock.item_mut(&pear).unwrap() += 4;
    assert!(stock.key_list() == ["apple", "fig", "pear"] && stock.value_list() == [2, 3, 5]);
    assert_eq!(
        (stock.remove(&apple), stock.get("fig")),
        (Some(2), Some(&3))
    );
    assert_eq!(show(&before).to_string(), "[apple: 2, pear: 1]");
    let long = stock.item(&"ß".repeat(500).into());
    assert_eq!(long, Err(Cause::BadKey(("ß".repeat(80) + "…").into())));
}

#[test]
fn text_is_counted_in_characters() {
    const SIZE: Text = Text::literal("größe");
    assert_eq!((SIZE.count(), SIZE.plus("🎮").unwrap().count()), (5, 6));
    for whole in ["größe", "plain"] {
        for (start, end) in [(0, 0), (1, 4), (4, 5), (5, 5), (0, 5)] {
            let expected: Text = whole.chars().take(end).skip(start).collect();
            assert_eq!(
                Text::from(whole).slice(start as i32, end as i32),
                Ok(expected)
            );
        }
    }
    assert_eq!(
        SIZE.slice(0, 6),
        Err(Cause::BadSlice {
            start: 0,
            end: 6,
            length: 5
        })
    );
    assert_eq!(SIZE.pieces("").unwrap(), ["g", "r", "ö", "ß", "e"]);
    assert_eq!(Text::literal("a,,b").pieces(",").unwrap(), ["a", "", "b"]);
    assert!(Text::literal("apple") < Text::literal("pear"));
}

#[test]
fn appending_is_in_place_and_leaves_clones_alone() {
    let mut text = Text::from(String::with_capacity(64) + "ab");
    let address = text.as_ptr();
    text.append("ç").unwrap();
    assert_eq!(text.as_ptr(), address);
    let before = text.clone();
    text.append("d").unwrap();
    assert_eq!(
        (before.as_str(), text.count(), String::from(text)),
        ("abç", 4, "abçd".into())
    );
}

#[test]
fn values_as_text() {
    struct Row(&'static str, i32);
    impl Show for Row {
        fn show(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            show_fields(out, "Row", &[&self.0, &self.1])
        }
    }
    let rows = List::from([Some(Row("Bee", 8)), None]);
    assert_eq!(show(&rows).to_string(), "[Row(Bee, 8), null]");
    assert_eq!(show(&Map::<i32, bool>::new()).to_string(), "[:]");
    assert_eq!(
        show(&vec3(1.0, 0.1, f32::NAN)).to_string(),
        "(1.0, 0.1, NaN)"
    );
    assert_eq!(
        format!("{:06}|{:5}", show(&Some(-12)), show(&1.0_f32)),
        "-00012|  1.0"
    );
    assert_eq!(
        format!("{:014.2}|", show(&vec2(1.0, 2.0))),
        "(1.00, 2.00)  |"
    );
    assert_eq!(
        format!("{:6.1}|{:.1}", show("größe"), show(&true)),
        "größe |true"
    );
}

#[test]
fn vector_functions_take_either_size() {
    assert_eq!(
        (
            vector::length(vec2(3.0, 4.0)),
            vector::length(vec3(2.0, 3.0, 6.0))
        ),
        (5.0, 7.0)
    );
    assert_eq!(
        vector::lerp(vec2(0.0, 0.0), vec2(4.0, 8.0), 0.25),
        vec2(1.0, 2.0)
    );
}
