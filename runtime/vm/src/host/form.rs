//! Between the VM's values and the Rust types that the native adapters take and give.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use gamelang_runtime::__private::{Data, ExternType, HostValue, Value};
use gamelang_runtime::values::SortKey;
use gamelang_runtime::{List, Map};

use super::Boxed;
use super::loan::{Hop, Loan};

/// One of the program's types. A conversion gives nothing if it needs a `Clone` that is not there.
pub trait Cross: Copy + Send + Sync + 'static {
    type Own: 'static;

    fn copy(self, own: &Self::Own) -> Option<Value>;

    fn keep(self, own: Self::Own) -> Option<Value> {
        self.copy(&own)
    }

    /// Moves a value of the host's that cannot be cloned.
    fn make(self, value: &Value) -> Option<Self::Own>;

    fn lending(self) -> Lending {
        Lending::Never
    }
}

/// A [`Cross`] whose type is known only when the game runs.
pub trait Form: Send + Sync {
    fn shared(&self) -> Arc<dyn Form>;
    fn read(&self, own: &dyn Any) -> Option<Value>;
    fn wrap(&self, own: Boxed) -> Option<Value>;
    fn build(&self, value: &Value) -> Option<Boxed>;
    fn assign(&self, place: &mut dyn Any, own: Boxed);
    fn how_lent(&self) -> Lending;
}

/// Whether a value can be lent where it lies. The hop leads into an optional of the extern type.
#[derive(Clone, Copy)]
pub enum Lending {
    Never,
    Itself(Hop),
    Optional(Hop),
}

/// A type that converts by [`Data`], which is implemented for the marker `G`.
pub struct Plain<T, G>(PhantomData<fn() -> (T, G)>);

/// The result of a function that gives none.
#[derive(Clone, Copy)]
pub struct Nothing;

/// An extern type, with whichever of these traits it has.
pub struct Extern<T> {
    pub clone: Option<fn(&T) -> T>,
    pub equal: Option<fn(&T, &T) -> bool>,
    pub share: Option<fn(T) -> HostValue>,
    pub stored: ExternType,
}

#[derive(Clone, Copy)]
pub struct OptionOf<S>(pub S);

#[derive(Clone, Copy)]
pub struct ListOf<S>(pub S);

#[derive(Clone, Copy)]
pub struct MapOf<K, V>(pub K, pub V);

/// How a field is reached.
#[derive(Clone, Copy)]
pub enum Access {
    /// The host keeps it as the program's own type.
    Direct(Hop),
    Converted {
        read: fn(&dyn Any) -> Option<Boxed>,
        write: fn(&mut dyn Any, Boxed) -> Option<()>,
    },
}

/// How a variant is built and taken apart.
#[derive(Clone, Copy)]
pub struct VariantGlue {
    pub build: fn(&mut dyn Iterator<Item = Boxed>) -> Option<Boxed>,
    pub open: fn(&dyn Any) -> Option<Vec<Boxed>>,
}

/// Stands for a type whose traits [`probes`](super::probes) ask about.
pub struct Probe<T>(pub PhantomData<T>);

/// What the VM knows of an extern type.
#[derive(Clone)]
pub(crate) struct Facts {
    pub(crate) is_clone: bool,
    pub(crate) is_comparable: bool,
    pub(crate) is_shared: bool,
    pub(crate) unwrap: Hop,
    /// Gives nothing for values of another type, or without `PartialEq`.
    pub(crate) equal: Arc<Equal>,
}

type Equal = dyn Fn(&dyn Any, &dyn Any) -> Option<bool> + Send + Sync;

pub fn plain<T, G>() -> Plain<T, G> {
    Plain(PhantomData)
}

impl<S: Cross> Form for S {
    fn shared(&self) -> Arc<dyn Form> {
        Arc::new(*self)
    }

    fn read(&self, own: &dyn Any) -> Option<Value> {
        self.copy(own.downcast_ref()?)
    }

    fn wrap(&self, own: Boxed) -> Option<Value> {
        self.keep(*own.downcast().ok()?)
    }

    fn build(&self, value: &Value) -> Option<Boxed> {
        Some(Box::new(self.make(value)?))
    }

    fn assign(&self, place: &mut dyn Any, own: Boxed) {
        if let (Some(place), Ok(own)) = (place.downcast_mut::<S::Own>(), own.downcast()) {
            *place = *own;
        }
    }

    fn how_lent(&self) -> Lending {
        self.lending()
    }
}

impl<T: Data<G> + 'static, G: 'static> Cross for Plain<T, G> {
    type Own = T;

    fn copy(self, own: &T) -> Option<Value> {
        Some(own.to_value())
    }

    fn make(self, value: &Value) -> Option<T> {
        T::from_value(value)
    }
}

impl Cross for Nothing {
    type Own = ();

    fn copy(self, (): &()) -> Option<Value> {
        Some(Value::Null)
    }

    fn make(self, _: &Value) -> Option<()> {
        Some(())
    }
}

impl<T: 'static> Extern<T> {
    pub(super) fn facts(self) -> Facts {
        Facts {
            is_clone: self.clone.is_some(),
            is_comparable: self.equal.is_some(),
            is_shared: self.share.is_some(),
            unwrap: Hop::unwrap::<T>(),
            equal: Arc::new(move |one, other| {
                Some(self.equal?(one.downcast_ref()?, other.downcast_ref()?))
            }),
        }
    }
}

impl<T: 'static> Cross for Extern<T> {
    type Own = T;

    fn copy(self, own: &T) -> Option<Value> {
        self.keep(self.clone?(own))
    }

    fn keep(self, own: T) -> Option<Value> {
        Some(match self.share {
            Some(share) if self.clone.is_some() => Value::Host(share(own)),
            _ => Loan::confine(own).into_value(),
        })
    }

    fn make(self, value: &Value) -> Option<T> {
        let Value::Host(value) = value else {
            return None;
        };
        match value.get().downcast_ref::<Loan>() {
            Some(loan) => loan.withdraw(self.clone),
            None => Some(self.clone?(value.get().downcast_ref()?)),
        }
    }

    fn lending(self) -> Lending {
        Lending::Itself(Hop::unwrap::<T>())
    }
}

impl<S: Cross> Cross for OptionOf<S> {
    type Own = Option<S::Own>;

    fn copy(self, own: &Self::Own) -> Option<Value> {
        own.as_ref().map_or(Some(Value::Null), |it| self.0.copy(it))
    }

    fn keep(self, own: Self::Own) -> Option<Value> {
        own.map_or(Some(Value::Null), |it| self.0.keep(it))
    }

    fn make(self, value: &Value) -> Option<Self::Own> {
        match value {
            Value::Null => Some(None),
            held => self.0.make(held).map(Some),
        }
    }

    fn lending(self) -> Lending {
        match self.0.lending() {
            Lending::Itself(unwrap) => Lending::Optional(unwrap),
            _ => Lending::Never,
        }
    }
}

impl<S: Cross> Cross for ListOf<S> {
    type Own = List<S::Own>;

    fn copy(self, own: &Self::Own) -> Option<Value> {
        let values: Option<_> = own.iter().map(|it| self.0.copy(it)).collect();
        values.map(Value::List)
    }

    fn make(self, value: &Value) -> Option<Self::Own> {
        let Value::List(values) = value else {
            return None;
        };
        values.iter().map(|it| self.0.make(it)).collect()
    }
}

impl<K: Cross<Own: SortKey + Clone>, V: Cross> Cross for MapOf<K, V> {
    type Own = Map<K::Own, V::Own>;

    fn copy(self, own: &Self::Own) -> Option<Value> {
        let entry = |(key, value)| Some((self.0.copy(key)?, self.1.copy(value)?));
        own.iter().map(entry).collect::<Option<_>>().map(Value::Map)
    }

    fn make(self, value: &Value) -> Option<Self::Own> {
        let Value::Map(entries) = value else {
            return None;
        };
        let entry = |(key, value)| Some((self.0.make(key)?, self.1.make(value)?));
        entries.iter().map(entry).collect()
    }
}

impl<T, G> Clone for Plain<T, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, G> Copy for Plain<T, G> {}

impl<T> Clone for Extern<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Extern<T> {}
