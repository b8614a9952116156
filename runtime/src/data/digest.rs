//! How a value enters a checksum. Recordings depend on these bits.

use gamelang_builtins::random::{absorb, name_hash};
use gamelang_builtins::schema::Schema;

use super::{Codecs, Value, vector};
use crate::values::{double_bits, float_bits};

/// What the digests of these types' values start from.
pub(crate) fn name_hashes(schema: &Schema, types: &[usize]) -> Vec<u64> {
    let hash = |ty: &usize| name_hash(&schema.types[*ty].name.current);
    types.iter().map(hash).collect()
}

/// Adds a value to a hash.
pub(crate) fn digest(hash: u64, value: &Value, codecs: &Codecs) -> u64 {
    let bytes = |bytes: &[u8]| {
        let words = bytes.chunks(8).map(|chunk| {
            chunk
                .iter()
                .fold(0, |word, byte| word << 8 | u64::from(*byte))
        });
        words.fold(absorb(hash, bytes.len() as u64), absorb)
    };
    let all = |first: usize, values: &mut dyn Iterator<Item = &Value>| {
        values.fold(absorb(hash, first as u64), |hash, value| {
            digest(hash, value, codecs)
        })
    };
    match value {
        // No other value begins with this word.
        Value::Null => absorb(hash, u64::MAX),
        Value::Int(number) => absorb(hash, *number as u32 as u64),
        Value::Float(number) => absorb(hash, float_bits(*number)),
        Value::Long(number) => absorb(absorb(hash, *number as u32 as u64), *number as u64 >> 32),
        Value::Double(number) => absorb(hash, double_bits(*number)),
        Value::Boolean(value) => absorb(hash, u64::from(*value)),
        Value::Text(text) => bytes(text.as_bytes()),
        Value::Vec2(it) => absorb(absorb(hash, float_bits(it.x)), float_bits(it.y)),
        #[allow(
            unreachable_patterns,
            reason = "the commonest vector has a shorter way"
        )]
        vector!() => value
            .axes()
            .fold(hash, |hash, it| digest(hash, &it, codecs)),
        Value::Entity(entity) => absorb(hash, entity.number()),
        Value::List(values) => all(values.len(), &mut values.iter()),
        Value::Record(values) => all(values.len(), &mut values.iter()),
        Value::Map(entries) => all(
            entries.len(),
            &mut entries.iter().flat_map(|(key, value)| [key, value]),
        ),
        Value::Variant(variant, values) => all(*variant as usize, &mut values.iter()),
        Value::Host(value) => bytes(
            &codecs
                .encode(value)
                .and_then(Result::ok)
                .unwrap_or_default(),
        ),
    }
}
