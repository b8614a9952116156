//! Files with a right checksum that no game could have written.

use std::sync::Arc;

use gamelang_builtins::schema::{Definition, Field, Role, Schema, Shape, Variant};

use super::{SAVE, Writer, decode, encode, save_to_json};
use crate::EntityId;
use crate::data::{Codecs, EventImage, Image, Outline, Value};

/// The first type is the one resource.
fn outline(types: Vec<Definition>) -> Outline {
    Outline {
        schema: Arc::new(Schema {
            types,
            resources: vec![0],
            ..Schema::default()
        }),
        ..Outline::default()
    }
}

fn holder(shape: Shape) -> Definition {
    Definition::record("Holder", &[Field::required("held", shape)])
}

/// A file up to where the resource's value begins, and then `rest`.
fn file(types: Vec<Definition>, rest: &[u8]) -> Vec<u8> {
    let mut out = Writer::default();
    out.outline(&outline(types)).unwrap();
    out.put(&(0u64, 0, 0u64, 0usize, true));
    out.bytes.extend(rest);
    SAVE.seal(&out.bytes).unwrap()
}

fn file_of(types: Vec<Definition>, value: Value, image: Image) -> Vec<u8> {
    encode(
        &outline(types),
        &Image {
            resources: vec![Some(value)],
            ..image
        },
        &Codecs::default(),
    )
    .unwrap()
}

#[track_caller]
fn check_refused(file: &[u8], words: &str) {
    let message = decode(file).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_type_may_not_contain_itself_or_nest_without_end() {
    // One record, "A", whose one field, "a", has the shape that follows.
    let with_shape = |shape: &[u8]| {
        SAVE.seal(&[&[1, 1, b'A', 0, 0, 1, 1, b'a', 0, 0], shape, &[0; 4]].concat())
            .unwrap()
    };
    check_refused(&with_shape(&[10, 0]), "contains itself");
    check_refused(&with_shape(&[8, 10, 0]), "contains itself");
    check_refused(&with_shape(&[8; 1_000_000]), "nests over 256 deep");
    check_refused(&with_shape(&[10, 1]), "there is no type number 1");
}

#[test]
fn a_schema_that_doubles_at_each_level_unfolds_no_further_than_the_file_goes() {
    let pair = |next| {
        Definition::record(
            "Pair",
            &["a", "b"].map(|name| Field::required(name, Shape::Named(next))),
        )
    };
    let types = (1..250).map(pair).chain([Definition::record("Empty", &[])]);
    check_refused(&file(types.collect(), &[0; 4096]), "ends in the middle");
}

#[test]
fn a_count_of_empty_values_needs_the_bytes_to_match() {
    let types = vec![
        holder(Shape::Named(1).list()),
        Definition::record("Empty", &[]),
    ];
    check_refused(
        &file(types, &[0, 0xFF, 0xFF, 0xFF, 0x03]),
        "counts 8388607 items",
    );
}

#[test]
fn spawn_numbers_and_handles_stay_within_the_counter() {
    let with = |numbers: &[u64], handle: u64, spawned: u64| {
        let steps = numbers.iter().zip([0].iter().chain(numbers));
        let entities = Vec::from_iter(steps.map(|(number, last)| (number - last, 0u8)));
        let mut out = Writer::default();
        out.outline(&outline(vec![holder(Shape::Entity)])).unwrap();
        out.put(&(0u64, 0, spawned, entities, true, 0u8, handle));
        // No events, input or runs.
        out.bytes.extend([0; 21]);
        out.appendix(&Outline::default(), &Image::default())
            .unwrap();
        SAVE.seal(&out.bytes).unwrap()
    };
    assert_eq!(decode(&with(&[1, 3], 2, 3)).unwrap().1.entities.len(), 2);
    check_refused(&with(&[2, 2], 1, 3), "spawn number 2 is repeated");
    check_refused(&with(&[0], 1, 3), "spawn number 0");
    check_refused(&with(&[4], 1, 3), "spawn number 4");
    check_refused(&with(&[1], 4, 3), "`Holder`: it names #4");
    check_refused(&with(&[], 1, 1 << 63), "spawn counter");
}

/// A host can bring in a handle from another run, and so can a replay that has diverged.
#[test]
fn what_would_not_load_is_not_saved() {
    let save = |held, target, spawned| {
        let mut outline = outline(vec![holder(Shape::Entity), Definition::record("Bell", &[])]);
        Arc::make_mut(&mut outline.schema).events = vec![1];
        let held = Value::record(&[Value::Entity(EntityId::unplaced(held))]);
        let image = Image {
            spawned,
            resources: vec![Some(held)],
            inbox: vec![EventImage {
                event: 0,
                value: Value::record(&[]),
                target: Some(EntityId::unplaced(target)),
            }],
            ..Image::default()
        };
        encode(&outline, &image, &Codecs::default())
    };
    let (_, image) = decode(&save(3, 2, 3).unwrap()).unwrap();
    assert_eq!(image.inbox[0].target, Some(EntityId::unplaced(2)));
    for (refused, words) in [
        (save(4, 3, 3), "`Holder`: it names #4"),
        (save(3, 4, 3), "the target of `Bell`: it names #4"),
        (save(3, 3, 1 << 63), "spawn counter"),
    ] {
        let message = refused.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_map_has_each_key_once() {
    let types = vec![holder(Shape::Int.map_to(Shape::Int))];
    check_refused(&file(types, &[0, 2, 4, 0, 4, 0]), "keys are repeated");
}

#[test]
fn a_machines_states_must_agree() {
    let (plain, stack, between) = (0, 1, 2);
    let machine = |active, covered: &[u32], next: Option<u32>| {
        let fields = [
            Field::required("state", Shape::Named(1)).role(Role::Child),
            Field::required("covered", Shape::Named(1).list()).role(Role::Covered),
            Field::required("next", Shape::Named(1).optional()).role(Role::Next),
        ];
        let roles = [Role::Written, Role::Stack, Role::Between];
        let states = Definition::choice(
            "Menu.State",
            0,
            &roles.map(|role| Variant::new("State", &[]).role(role)),
        );
        let state = |variant| Value::variant(variant, &[]);
        let values = [
            state(active),
            Value::List(covered.iter().copied().map(state).collect()),
            next.map_or(Value::Null, state),
        ];
        file_of(
            vec![Definition::record("Menu", &fields), states],
            Value::record(&values),
            Image::default(),
        )
    };
    decode(&machine(stack, &[plain], None)).unwrap();
    decode(&machine(between, &[], Some(plain))).unwrap();
    check_refused(&machine(between, &[], None), "timed transition");
    check_refused(&machine(plain, &[], Some(plain)), "timed transition");
    check_refused(&machine(plain, &[stack], None), "not a stack state");
    check_refused(&machine(stack, &[stack], None), "one state twice");
}

#[test]
fn all_nans_are_saved_as_one() {
    let with = |bits| {
        let value = Value::record(&[Value::Float(f32::from_bits(bits))]);
        file_of(vec![holder(Shape::Float)], value, Image::default())
    };
    assert_eq!(with(0xFFC0_0001), with(0x7FC0_0000));
    assert!(
        save_to_json(&with(0xFFC0_0001))
            .unwrap()
            .contains(r#""Holder": {"held": "NaN"}"#)
    );
}

#[test]
fn the_deepest_value_that_a_file_may_hold_fits_a_threads_stack() {
    let types = (1..255)
        .map(|next| holder(Shape::Named(next)))
        .chain([holder(Shape::Int)]);
    let value = (0..255).fold(Value::Int(7), |value, _| Value::record(&[value]));
    let json = save_to_json(&file_of(types.collect(), value, Image::default())).unwrap();
    let (before, _) = json.split_once(r#""held": 7"#).unwrap();
    let (_, nest) = before.split_once("Holder").unwrap();
    assert_eq!(nest.matches("held").count(), 254);
}
