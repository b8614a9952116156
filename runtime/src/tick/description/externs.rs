//! The extern components and resources that are part of the game's state.

use std::any::{TypeId, type_name};
use std::sync::Arc;

use bevy_ecs::component::{Component, Mutable};
use bevy_ecs::resource::Resource;
use gamelang_builtins::Retention;
use gamelang_builtins::schema::Body;

use crate::data::{Codec, Equal, HostType, Value};
use crate::tick::program::{Description, Program};
use crate::world::{Conversion, Copier, Notices, Store};

/// A Rust type, with what its traits let the runtime do. [`host_type!`](crate::__host_type)
/// makes one.
#[derive(Clone, Copy)]
pub struct ExternType {
    ty: HostType,
    column: Option<ColumnCopies>,
    global: Option<GlobalCopies>,
}

#[derive(Clone, Copy)]
pub struct ColumnCopies(fn() -> Box<dyn Store>);

#[derive(Clone, Copy)]
pub struct GlobalCopies(fn() -> Arc<dyn Copier>);

impl ExternType {
    pub fn new<T: 'static>(
        is_clone: Option<()>,
        equal: Option<Equal>,
        codec: Option<Codec>,
        column: Option<ColumnCopies>,
        global: Option<GlobalCopies>,
    ) -> Self {
        let ty = HostType {
            id: TypeId::of::<T>(),
            name: type_name::<T>(),
            is_clone: is_clone.is_some(),
            equal,
            codec,
        };
        Self { ty, column, global }
    }
}

/// Finds out which traits a type has, by way of [`probes`].
#[doc(hidden)]
#[macro_export]
macro_rules! __host_type {
    ($type:ty) => {{
        use $crate::__private::probes::*;
        let __it = &$crate::__private::Probe::<$type>(::core::marker::PhantomData);
        $crate::__private::ExternType::new::<$type>(
            __it.is_clone(),
            __it.equal(),
            __it.codec(),
            __it.column(),
            __it.global(),
        )
    }};
}

/// For each method, lookup tries the trait that has bounds first, and then the one that has none.
pub mod probes {
    use serde::Serialize;
    use serde::de::DeserializeOwned;

    use super::*;
    use crate::externs::Probe;

    macro_rules! probe {
        ($has:ident, $lacks:ident, $method:ident -> $result:ty, [$($bounds:tt)*] $found:expr) => {
            pub trait $has {
                fn $method(&self) -> Option<$result>;
            }

            pub trait $lacks {
                fn $method(&self) -> Option<$result> {
                    None
                }
            }

            impl<T: $($bounds)*> $has for Probe<T> {
                fn $method(&self) -> Option<$result> {
                    Some($found)
                }
            }

            impl<T> $lacks for &Probe<T> {}
        };
    }

    probe!(IsClone, NotClone, is_clone -> (), [Clone] ());
    probe!(IsEqual, NotEqual, equal -> Equal, [PartialEq + 'static]
        |one, other| one.downcast_ref::<T>() == other.downcast_ref());
    probe!(IsSerde, NotSerde, codec -> Codec, [Serialize + DeserializeOwned + Send + Sync + 'static]
        Codec::of::<T>());
    probe!(IsColumn, NotColumn, column -> ColumnCopies, [Component<Mutability = Mutable> + Clone]
        ColumnCopies(|| Conversion::<T>::host().store()));
    probe!(IsGlobal, NotGlobal, global -> GlobalCopies, [Resource<Mutability = Mutable> + Clone]
        GlobalCopies(|| Arc::new(Conversion::<T>::host())));
}

impl<P: Program> Description<'_, P> {
    /// Says which Rust type stands behind one of the schema's. It comes after the components and
    /// the resources.
    pub fn extern_type(&mut self, position: usize, ty: ExternType, retention: Retention) {
        let ExternType { ty, column, global } = ty;
        Arc::make_mut(&mut self.state.declarations.codecs).declare(position, ty, retention);
        if let Some((copies, id)) = column.zip(self.world.components().get_valid_id(ty.id)) {
            Notices::cover_one(self.world, id, copies.0());
        }
        if retention.is_state() {
            for it in (self.state.storage.columns.iter_mut()).filter(|it| it.type_id == ty.id) {
                it.store = column.map(|copies| copies.0());
            }
            for it in
                (self.state.storage.globals.entries.iter_mut()).filter(|it| it.type_id == ty.id)
            {
                it.copier = global.map(|copies| copies.0());
            }
        }
    }

    /// Says what the variants of one of the schema's extern enums are called.
    pub fn extern_enum<T: 'static>(&mut self, position: usize, name: fn(&T) -> &'static str) {
        self.name_variants(position, move |value| {
            let own = match value {
                Value::Host(value) => value.get().downcast_ref(),
                _ => None,
            };
            own.map(name).unwrap_or_default().to_owned()
        });
    }

    pub fn name_variants(
        &mut self,
        position: usize,
        name: impl Fn(&Value) -> String + Send + Sync + 'static,
    ) {
        self.state
            .declarations
            .variant_namers
            .insert(position, Arc::new(name));
    }

    /// Makes a cell resource stand for an extern one, in a game without a host. It holds the bytes
    /// that a file has for it, so the checksums agree with those of the game that wrote the file.
    pub fn unplug(&mut self, resource: usize) {
        let schema = Arc::make_mut(&mut self.state.declarations.schema);
        schema.types[schema.resources[resource]].body = Body::Host;
    }
}
