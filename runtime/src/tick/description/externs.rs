//! The extern components and resources that are part of the game's state.

use std::any::{TypeId, type_name};
use std::sync::Arc;

use bevy_ecs::component::{Component, Mutable};
use bevy_ecs::resource::Resource;
use gamelang_builtins::Retention;
use gamelang_builtins::schema::Body;

use super::Description;
use crate::data::{Codec, Equal, HostType};
use crate::history::Capture;
use crate::tick::context::Context;
use crate::tick::program::Program;
use crate::tick::state::State;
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
        Arc::make_mut(&mut self.state.codecs).declare(position, ty, retention);
        if let Some((copies, id)) = column.zip(self.world.components().get_valid_id(ty.id)) {
            Notices::cover_one(self.world, id, copies.0());
        }
        if retention.is_state() {
            for it in (self.state.columns.iter_mut()).filter(|it| it.type_id == ty.id) {
                it.store = column.map(|copies| copies.0());
            }
            for it in (self.state.globals.iter_mut()).filter(|it| it.type_id == ty.id) {
                it.copier = global.map(|copies| copies.0());
            }
        }
    }

    /// Makes a cell resource stand for an extern one, in a game without a host. It holds the bytes
    /// that a file has for it, so the checksums agree with those of the game that wrote the file.
    pub fn unplug(&mut self, resource: usize) {
        let schema = Arc::make_mut(&mut self.state.schema);
        schema.types[schema.resources[resource]].body = Body::Host;
    }
}

/// An extern component or resource that is state, and whose Rust type cannot be kept.
pub(crate) struct Unfit {
    pub(crate) name: String,
    /// The declaration, and what to do about it.
    pub(crate) advice: String,
    holder: Holder,
}

enum Holder {
    Component(usize),
    Resource(usize),
}

impl<P: Program> State<P> {
    /// The state that snapshots cannot hold, or that files cannot.
    pub(crate) fn unfit_externs(&self, needs_bytes: bool) -> impl Iterator<Item = Unfit> {
        let schema = &self.schema;
        let components = (schema.components.iter().enumerate())
            .map(|(number, ty)| (*ty, "component", Holder::Component(number)));
        let resources = (schema.resources.iter().enumerate())
            .map(|(number, ty)| (*ty, "resource", Holder::Resource(number)));
        components.chain(resources).filter_map(move |(ty, kind, holder)| {
            let (host, _) = self.codecs.declared(ty).filter(|it| it.1.is_state())?;
            let (fix, name) = (host.lack(needs_bytes)?, schema.types[ty].name.current.clone());
            let advice = format!(
                "the extern {kind} `{name}`, which ticks use: {fix}, or mark the declaration `@transient` if it is not part of the game's state"
            );
            Some(Unfit { name, advice, holder })
        })
    }

    /// Whether it is an extern that the game did not keep when it took the snapshot. That then
    /// says nothing of it.
    pub(crate) fn is_outside(&self, id: TypeId, snapshot: &Capture) -> bool {
        self.codecs.is_extern(id) && !snapshot.codecs.is_kept(id)
    }

    /// Whether a component or a resource of this name is declared not to be state.
    pub(crate) fn is_transient(&self, name: &str) -> bool {
        self.schema
            .types
            .iter()
            .enumerate()
            .any(|(ty, definition)| {
                let names = &definition.name;
                (self.codecs.declared(ty)).is_some_and(|it| it.1 == Retention::Transient)
                    && (names.current == name || names.former.iter().any(|it| it == name))
            })
    }
}

impl<P: Program> Context<'_, P> {
    /// Those of [`State::unfit_externs`] that the game has at present.
    pub(crate) fn present_unfit_externs(&mut self, needs_bytes: bool) -> Vec<Unfit> {
        let mut unfit = Vec::from_iter(self.state().unfit_externs(needs_bytes));
        unfit.retain(|it| match it.holder {
            Holder::Resource(resource) => self.resource_value(resource).is_some(),
            Holder::Component(component) => (self.everyone().iter())
                .any(|entity| self.component_value(*entity, component).is_some()),
        });
        unfit
    }
}
