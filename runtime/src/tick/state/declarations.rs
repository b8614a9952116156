//! What the program has declared. It changes only with the program, or by the host's `keep_` calls.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use gamelang_builtins::Retention;
use gamelang_builtins::schema::Schema;

use crate::data::{Codecs, Outline, Patcher};
use crate::inspection::{Printer, VariantNamer};

/// The program's `settings`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub tick_rate: u32,
    pub fuel: u32,
    pub budget: u32,
    pub max_entities: u32,
}

/// What a program runs that is an interpreter. A compiled one has none.
pub type Code = Option<Arc<dyn Any + Send + Sync>>;

#[derive(Default)]
pub(crate) struct Declarations {
    pub(crate) settings: Settings,
    pub(crate) code: Code,
    pub(crate) schema: Arc<Schema>,
    /// The schema again, with the actions. Each version of a live program has its own.
    pub(crate) outline: Arc<Outline>,
    pub(crate) codecs: Arc<Codecs>,
    /// By the position of each extern enum in the schema.
    pub(crate) variant_namers: HashMap<usize, VariantNamer>,
}

/// An extern component or resource that is state, and whose Rust type cannot be kept.
pub(crate) struct UnstorableExtern {
    pub(crate) name: String,
    /// The declaration, and what to do about it.
    pub(crate) advice: String,
    pub(crate) holder: Holder,
}

pub(crate) enum Holder {
    Component(usize),
    Resource(usize),
}

impl Declarations {
    pub(crate) fn patcher(&self) -> Patcher<'_> {
        Patcher::new(&self.schema, &self.codecs)
    }

    pub(crate) fn printer(&self) -> Printer<'_> {
        Printer {
            schema: &self.schema,
            externs: &self.variant_namers,
        }
    }

    /// The state that snapshots cannot hold, or that files cannot.
    pub(crate) fn unstorable_externs(
        &self,
        needs_bytes: bool,
    ) -> impl Iterator<Item = UnstorableExtern> {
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
            Some(UnstorableExtern { name, advice, holder })
        })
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
