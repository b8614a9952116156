//! Values of the host's types, how they become bytes, and which of them are the game's state.

use std::any::{Any, TypeId, type_name};
use std::collections::{HashMap, HashSet};

use gamelang_builtins::Retention;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{HostValue, Value, stable};

/// An extern value as it was read. Migration decodes it, once it knows the type that it is to have.
/// A game without a host holds it as it is.
#[derive(Clone)]
pub(crate) struct Encoded(pub Vec<u8>);

/// What a game knows of the extern types that it stores.
#[derive(Clone, Default)]
pub struct Codecs {
    by_type: HashMap<TypeId, HostType>,
    /// By position, each `Body::Host` of the schema that has a Rust type.
    declared: HashMap<usize, (TypeId, Retention)>,
    /// Those that the host has named to `keep_type`, `keep_component` or `keep_resource`.
    chosen_types: HashSet<TypeId>,
    /// Those that it has named to one of the last two.
    chosen_state: HashSet<TypeId>,
}

/// A Rust type, with those of its traits that the runtime has a use for.
#[derive(Clone, Copy)]
pub(crate) struct HostType {
    pub(crate) id: TypeId,
    pub(crate) name: &'static str,
    pub(crate) is_clone: bool,
    pub(crate) equal: Option<Equal>,
    pub(crate) codec: Option<Codec>,
}

pub type Equal = fn(&dyn Any, &dyn Any) -> bool;

#[derive(Clone, Copy)]
pub struct Codec {
    encode: fn(&dyn Any) -> Result<Vec<u8>, String>,
    decode: fn(&[u8]) -> Result<HostValue, String>,
}

impl HostValue {
    pub fn wrap<T: Clone + Send + Sync + 'static>(value: &T) -> Value {
        Value::Host(Self::new(value.clone()))
    }

    pub fn unwrap<T: Clone + 'static>(value: &Value) -> Option<T> {
        if let Value::Host(value) = value {
            value.get().downcast_ref().cloned()
        } else {
            None
        }
    }
}

impl Codec {
    pub(crate) fn of<T: Serialize + DeserializeOwned + Send + Sync + 'static>() -> Self {
        Self {
            encode: |value| {
                let value: &T = value.downcast_ref().ok_or(type_name::<T>())?;
                stable::to_bytes(value).map_err(|refusal| refusal.0)
            },
            decode: |bytes| match postcard::from_bytes::<T>(bytes) {
                Ok(value) => Ok(HostValue::new(value)),
                Err(error) => Err(error.to_string()),
            },
        }
    }
}

impl HostType {
    /// Why its values cannot be in snapshots, or in files too, and what to do about it.
    pub(crate) fn lack(&self, needs_bytes: bool) -> Option<String> {
        let traits = match (self.is_clone, self.codec.is_some() || !needs_bytes) {
            (true, true) => return None,
            (false, true) => "`Clone`",
            (true, false) => "serde's `Serialize` and `Deserialize`",
            (false, false) => "`Clone`, and serde's `Serialize` and `Deserialize`",
        };
        Some(format!("give the Rust type `{}` {traits}", self.name))
    }
}

impl Codecs {
    /// Returns `None` if the value's type lacks serde's traits.
    pub fn encode(&self, value: &HostValue) -> Option<Result<Vec<u8>, String>> {
        match value.get().downcast_ref() {
            Some(Encoded(bytes)) => Some(Ok(bytes.clone())),
            None => Some((self.type_of(value)?.codec?.encode)(value.get())),
        }
    }

    /// Encodes for a file, which must never hold what cannot be read again.
    pub(crate) fn encode_to_keep(&self, value: &HostValue) -> Result<Vec<u8>, String> {
        let ty = self.type_of(value);
        let lack = || ty.and_then(|ty| ty.lack(true)).unwrap_or_default();
        let bytes = self.encode(value).ok_or_else(lack)??;
        match ty.and_then(|ty| ty.codec).map(|it| (it.decode)(&bytes)) {
            Some(Err(why)) => Err(format!(
                "it could not be loaded again, since a file holds no names for serde's `untagged`, `tag` or `skip_serializing_if` to go by ({why})"
            )),
            _ => Ok(bytes),
        }
    }

    /// `ty` is a position in the running program's schema.
    pub(crate) fn decode(&self, ty: usize, bytes: &[u8]) -> Result<HostValue, String> {
        let Some((ty, _)) = self.declared(ty) else {
            return Ok(HostValue::new(Encoded(bytes.to_vec())));
        };
        let lack = || ty.lack(true).unwrap_or_default();
        (ty.codec.ok_or_else(lack)?.decode)(bytes)
    }

    /// Whether `PartialEq` holds two values equal. It is false for a type without it.
    pub(crate) fn are_equal(&self, one: &HostValue, other: &HostValue) -> bool {
        let equal = self.type_of(one).and_then(|ty| ty.equal);
        one == other || equal.is_some_and(|equal| equal(one.get(), other.get()))
    }

    /// Whether the value is of the Rust type that stands behind one of the schema's.
    pub(crate) fn is_of(&self, ty: usize, value: &HostValue) -> bool {
        (self.declared.get(&ty)).is_some_and(|(id, _)| *id == value.get().type_id())
    }

    /// One of the schema's extern types. The host's choice overrules the program.
    pub(crate) fn declared(&self, ty: usize) -> Option<(&HostType, Retention)> {
        let &(id, retention) = self.declared.get(&ty)?;
        let is_chosen = self.chosen_state.contains(&id);
        let retention = if is_chosen {
            Retention::Kept
        } else {
            retention
        };
        Some((&self.by_type[&id], retention))
    }

    /// Whether the value of a component or a resource of this type counts in checksums.
    pub(crate) fn is_checked(&self, ty: usize) -> bool {
        self.declared(ty).is_none_or(|it| it.1 == Retention::Kept)
    }

    pub(crate) fn is_extern(&self, id: TypeId) -> bool {
        self.by_type.contains_key(&id)
    }

    pub(crate) fn is_chosen(&self, id: TypeId) -> bool {
        self.chosen_state.contains(&id)
    }

    /// Whether snapshots hold the extern component or resource of this Rust type.
    pub(crate) fn is_kept(&self, id: TypeId) -> bool {
        let is_state = |it: &(TypeId, Retention)| it.0 == id && it.1.is_state();
        self.is_chosen(id) || self.declared.values().any(is_state) && self.by_type[&id].is_clone
    }

    /// What version 1 of the files knew: only those types that the host has named.
    pub(crate) fn chosen_only(&self) -> Self {
        let mut chosen = self.clone();
        for ty in chosen.by_type.values_mut() {
            ty.codec = ty.codec.filter(|_| self.chosen_types.contains(&ty.id));
        }
        (chosen.declared.values_mut()).for_each(|it| it.1 = Retention::Untouched);
        chosen
    }

    /// Takes over the host's choices.
    pub(crate) fn inherit(&mut self, other: &Self) {
        self.chosen_types.extend(&other.chosen_types);
        self.chosen_state.extend(&other.chosen_state);
    }

    pub(crate) fn declare(&mut self, position: usize, ty: HostType, retention: Retention) {
        self.declared.insert(position, (ty.id, retention));
        self.by_type.insert(ty.id, ty);
    }

    pub(crate) fn choose_type(&mut self, id: TypeId) {
        self.chosen_types.insert(id);
    }

    pub(crate) fn choose_state(&mut self, id: TypeId) {
        self.chosen_types.insert(id);
        self.chosen_state.insert(id);
    }

    fn type_of(&self, value: &HostValue) -> Option<&HostType> {
        self.by_type.get(&value.get().type_id())
    }
}
