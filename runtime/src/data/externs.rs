//! Values of the host's types, and how the host has said that they become bytes.

use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Value;

/// A copy of a value of an extern type.
#[derive(Clone)]
pub struct HostValue(Arc<dyn Any + Send + Sync>);

/// The extern types that the host has let into save files and checksums.
#[derive(Clone, Default)]
pub struct Codecs {
    by_type: HashMap<TypeId, Codec>,
    /// The Rust type behind each `Body::Host` of the schema that is stored.
    declared: HashMap<usize, TypeId>,
}

#[derive(Clone, Copy)]
struct Codec {
    encode: fn(&dyn Any) -> Result<Vec<u8>, String>,
    decode: fn(&[u8]) -> Result<HostValue, String>,
}

impl HostValue {
    pub fn new<T: Send + Sync + 'static>(value: T) -> Self {
        Self(Arc::new(value))
    }

    pub fn get(&self) -> &dyn Any {
        &*self.0
    }

    /// There unless another copy shares it.
    pub fn get_mut(&mut self) -> Option<&mut dyn Any> {
        Some(Arc::get_mut(&mut self.0)?)
    }

    pub fn wrap<T: Clone + Send + Sync + 'static>(value: &T) -> Value {
        Value::Host(Self(Arc::new(value.clone())))
    }

    pub fn unwrap<T: Clone + 'static>(value: &Value) -> Option<T> {
        if let Value::Host(value) = value {
            value.0.downcast_ref().cloned()
        } else {
            None
        }
    }
}

/// Two are equal only if they are one copy: the host's type need not have an `==`.
impl PartialEq for HostValue {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for HostValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("extern")
    }
}

impl Codecs {
    /// Gives nothing if the host has not opted the value's type in.
    pub fn encode(&self, value: &HostValue) -> Option<Result<Vec<u8>, String>> {
        let value: &dyn Any = &*value.0;
        self.by_type
            .get(&value.type_id())
            .map(|codec| (codec.encode)(value))
    }

    /// `ty` is a position in the running program's schema. Gives nothing if it is not opted in.
    pub fn decode(&self, ty: usize, bytes: &[u8]) -> Option<Result<HostValue, String>> {
        self.by_type
            .get(self.declared.get(&ty)?)
            .map(|codec| (codec.decode)(bytes))
    }

    /// Whether the value is of the Rust type that stands behind one of the schema's.
    pub(crate) fn is_of(&self, ty: usize, value: &HostValue) -> bool {
        self.declared.get(&ty) == Some(&value.get().type_id())
    }

    /// Opts in all the types that another does.
    pub(crate) fn inherit(&mut self, other: &Self) {
        self.by_type.extend(&other.by_type);
    }

    pub(crate) fn declare<T: 'static>(&mut self, ty: usize) {
        self.declared.insert(ty, TypeId::of::<T>());
    }

    pub(crate) fn admit<T: Serialize + DeserializeOwned + Send + Sync + 'static>(&mut self) {
        let codec = Codec {
            encode: |value| {
                let value: &T = value.downcast_ref().ok_or(type_name::<T>())?;
                postcard::to_allocvec(value).map_err(|error| error.to_string())
            },
            decode: |bytes| match postcard::from_bytes::<T>(bytes) {
                Ok(value) => Ok(HostValue(Arc::new(value))),
                Err(error) => Err(error.to_string()),
            },
        };
        self.by_type.insert(TypeId::of::<T>(), codec);
    }
}
