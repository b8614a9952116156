//! Postcard's bytes for a host's value, with the entries of each hash map and hash set sorted, so
//! that equal values give equal checksums.

use std::any::type_name;
use std::fmt::{self, Display};

use serde::ser::{self, Serialize};

pub(super) fn to_bytes(value: &impl Serialize) -> Result<Vec<u8>, Refusal> {
    let mut out = Stable(Vec::new());
    value.serialize(&mut out)?;
    Ok(out.0)
}

/// Why a value has no bytes.
#[derive(Debug)]
pub(super) struct Refusal(pub(super) String);

type Done = Result<(), Refusal>;

struct Stable(Vec<u8>);

impl Stable {
    fn put(&mut self, item: &(impl Serialize + ?Sized)) -> Done {
        let bytes = postcard::to_extend(item, std::mem::take(&mut self.0));
        self.0 = bytes.map_err(ser::Error::custom)?;
        Ok(())
    }

    fn begin(&mut self, count: Option<usize>) -> Result<&mut Self, Refusal> {
        let unknown = || Refusal("it does not tell serde its length, as with `flatten`".into());
        self.put(&count.ok_or_else(unknown)?)?;
        Ok(self)
    }

    /// Serde does not say whether a collection has an order, so only its name can tell.
    fn collect<I: IntoIterator<Item: Serialize>>(&mut self, items: I) -> Done {
        let name = type_name::<I>().split('<').next().unwrap_or_default();
        if name.ends_with("::HashMap") || name.ends_with("::HashSet") {
            let items = items.into_iter().map(|item| to_bytes(&item));
            let mut items = items.collect::<Result<Vec<_>, _>>()?;
            items.sort_unstable();
            self.put(&items.len())?;
            self.0.extend(items.concat());
            return Ok(());
        }
        let items = Vec::from_iter(items);
        self.put(&items.len())?;
        items.iter().try_for_each(|item| item.serialize(&mut *self))
    }
}

macro_rules! plain {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Done {
            self.put(&value)
        }
    )*};
}

type Name = &'static str;

impl ser::Serializer for &mut Stable {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    plain!(
        serialize_bool: bool, serialize_char: char, serialize_str: &str, serialize_bytes: &[u8],
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64,
        serialize_i128: i128, serialize_u128: u128, serialize_f32: f32, serialize_f64: f64
    );

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_none(self) -> Done {
        self.put(&false)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.put(&true)?;
        value.serialize(self)
    }

    fn serialize_unit(self) -> Done {
        Ok(())
    }

    fn serialize_unit_struct(self, _: Name) -> Done {
        Ok(())
    }

    fn serialize_unit_variant(self, _: Name, variant: u32, _: Name) -> Done {
        self.put(&variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: Name, variant: u32, _: Name, value: &T) -> Done
    where
        T: Serialize + ?Sized,
    {
        self.put(&variant)?;
        value.serialize(self)
    }

    fn serialize_seq(self, count: Option<usize>) -> Result<Self, Refusal> {
        self.begin(count)
    }

    fn serialize_map(self, count: Option<usize>) -> Result<Self, Refusal> {
        self.begin(count)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Done {
        self.collect(items)
    }

    fn collect_map<K: Serialize, V: Serialize, I>(self, entries: I) -> Done
    where
        I: IntoIterator<Item = (K, V)>,
    {
        self.collect(entries)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Refusal> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Self, Refusal> {
        Ok(self)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, Refusal> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: Name, at: u32, _: Name, _: usize) -> Result<Self, Refusal> {
        self.begin(Some(at as usize))
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        at: u32,
        _: Name,
        _: usize,
    ) -> Result<Self, Refusal> {
        self.begin(Some(at as usize))
    }
}

macro_rules! parts {
    ($($trait:ident { $($method:ident($($name:ty)?))* })*) => {$(
        impl ser::$trait for &mut Stable {
            type Ok = ();
            type Error = Refusal;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Done {
                value.serialize(&mut **self)
            })*

            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(Name) }
    SerializeStructVariant { serialize_field(Name) }
}

impl ser::Error for Refusal {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

impl Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, HashMap, HashSet};

    use serde::Serialize;

    use super::to_bytes;

    #[derive(Serialize)]
    enum Sample {
        Unit,
        Wrapper(Option<i64>),
        Pair(char, Option<u128>),
        Named {
            list: Vec<f32>,
            map: BTreeMap<i32, String>,
        },
    }

    #[test]
    fn ordered_values_have_the_bytes_that_postcard_gives() {
        let map = [(-300, "é".to_owned()), (2, String::new())].into();
        let value = (
            [Sample::Unit, Sample::Wrapper(Some(-70_000))],
            Sample::Pair('跳', None),
            Sample::Named {
                list: vec![0.5, -0.0],
                map,
            },
            std::time::Duration::from_millis(1500),
            std::net::Ipv4Addr::LOCALHOST,
            std::ffi::CString::new("bytes").unwrap(),
        );
        assert_eq!(
            to_bytes(&value).unwrap(),
            postcard::to_allocvec(&value).unwrap()
        );
    }

    #[test]
    fn equal_hash_tables_have_equal_bytes() {
        type Tables = Vec<HashMap<u32, HashSet<u32>>>;
        let tables = || -> Tables { vec![(0..200).map(|key| (key, (0..9).collect())).collect()] };
        let bytes = to_bytes(&tables()).unwrap();
        assert_eq!(to_bytes(&tables()).unwrap(), bytes);
        assert_eq!(postcard::from_bytes::<Tables>(&bytes).unwrap(), tables());
    }
}
